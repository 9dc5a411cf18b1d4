//! The majority rule under a bound, for Exercise 3.

use mercer_estimators::Majority;
use mercer_simulation::bounds::{Contingency, Screening, binomial_epsilon, worst_case_epsilon};

use crate::report::prelude::*;

pub(super) const SIZES: [usize; 3] = [3, 5, 7];
/// The chance of failure that each of the two constants is allowed.
pub(super) const DELTA: f64 = 0.025;
pub(super) const BOUNDS: [&str; 2] = ["fair-coin ε", "worst-case ε"];
const REPLICATES: usize = 10_000;

pub(super) fn epsilons(m: usize) -> Result<[f64; 2], Error> {
    Ok([binomial_epsilon(m, 0.5, DELTA)?, worst_case_epsilon(m, DELTA)?])
}

/// The tables for labels that are 1 with probability `p`, for each bound and each size.
pub(super) fn tabulate(inputs: &Inputs, sheet: &mut Sheet, p: f64) -> Result<()> {
    let (mut exact, mut counted): ([Vec<Contingency>; 2], [Vec<Contingency>; 2]) =
        Default::default();
    for m in SIZES {
        let x = Mat::<f64>::zeros(m, 1);
        let runs = inputs.experiment(m, REPLICATES).run(|rng| {
            let y = Vec::from_iter((0..m).map(|_| rng.random_bool(p)));
            let predicted = Majority.fit(&x, &y)?.predict(&x)?;
            Ok((1.0 - metrics::accuracy(&y, &predicted)?, if predicted[0] { 1.0 - p } else { p }))
        })?;
        for (bound, epsilon) in epsilons(m)?.into_iter().enumerate() {
            let screening = Screening { error_below: 0.2, epsilon };
            exact[bound].push(screening.majority_rule(m, p)?);
            counted[bound].push(screening.count(&runs)?);
        }
    }
    let cells = |tables: &Vec<Contingency>| Vec::from_iter(tables.iter().map(|table| table.cells));
    sheet.exact("table_fair_coin_epsilon", cells(&exact[0]));
    sheet.exact("table_worst_case_epsilon", cells(&exact[1]));
    sheet.show("chances", exact.each_ref().map(cells));
    sheet.show("counts", counted.each_ref().map(cells));
    sheet.show("sizes", SIZES);
    sheet.show("replicates", REPLICATES);

    let rates = |rate: fn(&Contingency) -> f64| {
        exact.each_ref().map(|tables| Vec::from_iter(tables.iter().map(rate)))
    };
    let overall = rates(Contingency::violated);
    let if_accepted = rates(|table| table.violated_if_accepted().unwrap_or(0.0));
    let panel = |bound: usize| {
        let bars = |rates: &[f64], shift: f64| {
            Series::bars(
                (0..).zip(rates).map(|(i, rate)| (f64::from(i) + shift, 100.0 * rate)),
                0.36,
            )
        };
        Plot::new(
            Axis::names("sample size m", SIZES.map(|m| m.to_string())),
            "bound violated, in %",
        )
        .title(BOUNDS[bound])
        .with(bars(&overall[bound], -0.19).class(0).label("of all runs"))
        .with(bars(&if_accepted[bound], 0.19).class(1).label("of the accepted runs"))
        .with(Series::horizontal(200.0 * DELTA).dashed().label("the promised 5%"))
    };
    sheet.figure("violations", Figure::panels(2, [0, 1].map(panel)));
    sheet.show("accepted", &rates(Contingency::accepted)[0]);
    sheet.show("overall", overall);
    sheet.show("if_accepted", if_accepted);
    Ok(())
}
