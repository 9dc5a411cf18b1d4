use mercer_simulation::bounds::{Binomial, hoeffding_epsilon};

use super::screening::{BOUNDS, DELTA, SIZES, epsilons};
use crate::report::prelude::*;

pub(super) fn work(_: &Inputs, sheet: &mut Sheet) -> Result<()> {
    let (mut table, mut plots): ([Vec<f64>; 4], Vec<Plot>) = Default::default();
    for m in SIZES {
        let ([fair, worst], hoeffding) = (epsilons(m)?, hoeffding_epsilon(m, DELTA)?);
        let coins = Binomial::new(m, 0.5)?;
        let at_fair = coins.at_most(coins.quantile(DELTA)?);
        table
            .iter_mut()
            .zip([fair, worst, hoeffding, at_fair])
            .for_each(|(row, value)| row.push(value));

        let mut plot = Plot::new("risk R", "chance, in %").title(format!("m = {m}"));
        let names = [BOUNDS[0], BOUNDS[1], "Hoeffding's ε"];
        for (class, epsilon) in [fair, worst, hoeffding].into_iter().enumerate() {
            plot = plot.with(Series::line(tails(m, epsilon)?).class(class).label(names[class]));
        }
        plots.push(plot.with(Series::horizontal(100.0 * DELTA).dashed().label("2.5%")));
    }
    let [fair, worst, hoeffding, at_fair] = table;
    sheet.exact("epsilon_fair_coin", fair);
    sheet.exact("epsilon_worst_case", worst);
    sheet.exact("epsilon_hoeffding", hoeffding);
    sheet.exact("tail_at_fair_coin_epsilon", at_fair);
    sheet.show("sizes", SIZES);
    sheet.figure("tails", Figure::panels(3, plots));
    Ok(())
}

/// The chance of an optimism of `epsilon` or more, in %, against the risk. It jumps wherever one more
/// training error is allowed.
fn tails(m: usize, epsilon: f64) -> Result<Vec<(f64, f64)>> {
    let mut curve = vec![(0.25, 0.0), (epsilon, 0.0)];
    for (k, step) in (0..m).flat_map(|k| (0..=16).map(move |step| (k, f64::from(step) / 16.0))) {
        let risk = epsilon + (k as f64 + step) / m as f64;
        if risk <= 1.0 {
            curve.push((risk, 100.0 * Binomial::new(m, risk)?.at_most(k)));
        }
    }
    curve.push((1.0, 0.0));
    Ok(curve)
}
