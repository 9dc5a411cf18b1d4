use mercer_document::Grid;
use mercer_estimators::prelude::*;
use mercer_simulation::bounds::{least_dimension, lower_limit, sauer_share, upper_limit};
use mercer_simulation::capacity::{VcEstimate, VcSearch, fitting, hyperplanes_after};

use super::optimism::CLASSES;
use super::square::{in_square, picture};
use crate::report::prelude::*;

const UNITS: usize = 20;
const TRIALS: usize = 20;
const DELTA: f64 = 0.05;
const TABULATED: [usize; 7] = [20, 40, 60, 80, 100, 150, 200];
/// The trainer's steps. The last gives the answer, and the others show what the trainer decides.
const BUDGETS: [usize; 3] = [20, 100, 1000];
/// About the bound's standard deviation over seeds. Another processor acts as another seed would.
const SPREAD: f64 = 2.5;

pub(super) fn work(inputs: &Inputs, sheet: &mut Sheet) -> Result<()> {
    let threshold = upper_limit(0, TRIALS, DELTA)?;
    sheet.exact("success_threshold", threshold);
    let rates = [
        ("d_after_20_failures", threshold),
        ("d_lower_bound_one_success", lower_limit(1, TRIALS, DELTA)?),
        ("d_lower_bound_all_successes", lower_limit(TRIALS, TRIALS, DELTA)?),
    ];
    for (key, rate) in rates {
        sheet.exact(
            key,
            TABULATED
                .map(|n| least_dimension(n, rate))
                .into_iter()
                .collect::<Result<Vec<_>, _>>()?,
        );
    }
    sheet.show("rates", rates.map(|(_, rate)| rate));
    sheet.show("tabulated", TABULATED);

    let sizes = Vec::from_iter((20..=300).step_by(20));
    let search = |sizes: Vec<usize>| {
        VcSearch::new(sizes).trials(TRIALS).confidence(1.0 - DELTA).seed(inputs.seed())
    };
    let summary = |estimate: &VcEstimate| -> Result<_> {
        let intended = estimate.failed_at().map(|n| least_dimension(n, threshold)).transpose()?;
        Ok(
            json!({ "failed_at": estimate.failed_at(), "intended": intended, "at_least": estimate.at_least }),
        )
    };
    let network = |steps| Network::new(UNITS).lambda(0.0).max_iter(steps);
    let (mut estimates, mut known) = (Vec::new(), Vec::new());
    for steps in BUDGETS {
        estimates.push(search(sizes.clone()).run(fitting(&network(steps)), in_square)?);
    }
    for (_, degree, _) in CLASSES {
        let features = PolynomialFeatures::new(degree).for_width(2)?;
        known.push(summary(
            &search((2..=30).step_by(2).collect()).run(hyperplanes_after(&features), in_square)?,
        )?);
    }
    let answer = &estimates[BUDGETS.len() - 1];
    sheet.estimate(
        "lower_bound",
        Estimate { value: answer.at_least as f64, standard_error: SPREAD },
    );
    sheet.show("rounds", &answer.rounds);
    sheet.show("networks", estimates.iter().map(summary).collect::<Result<Vec<_>>>()?);
    sheet.show("known", known);
    sheet.show("classes", CLASSES);
    sheet.show("budgets", BUDGETS);
    sheet.show("sizes", sizes);
    sheet.figure("successes", successes(&estimates, answer)?);

    let (rng, grid) = (&mut stream(inputs.seed(), 0), Grid::new(-1.05..1.05, -1.05..1.05));
    let (mut plots, steps) = (Vec::new(), BUDGETS[BUDGETS.len() - 1]);
    for n in [40, 100] {
        let (x, y) = (in_square(n, rng)?, Vec::from_iter((0..n).map(|_| rng.random())));
        let model = network(steps).fit(&x, &y)?;
        let right = n as f64 * metrics::accuracy(&y, &model.predict(&x)?)?;
        let scores = field(&grid, |x| Ok(model.decision_function(x)?))?;
        plots.push(picture(&x, &y, &grid, Some(scores)).title(format!("{right:.0} of {n} right")));
    }
    sheet.figure("memorised", Figure::panels(2, plots));
    Ok(())
}

/// Each trainer's rate of success, beside the most that the greatest rejected dimension would allow.
fn successes(estimates: &[VcEstimate], answer: &VcEstimate) -> Result<Plot> {
    let curve = |(class, (estimate, steps)): (usize, (&VcEstimate, usize))| {
        let rates = estimate
            .rounds
            .iter()
            .map(|round| (round.points as f64, round.fitted.estimate().value));
        Series::path(rates).class(class).label(format!("{steps} steps"))
    };
    let rejected = answer.at_least.saturating_sub(1);
    let sizes = answer.rounds[0].points..=answer.rounds[answer.rounds.len() - 1].points;
    let cap =
        sizes.map(|n| Ok((n as f64, sauer_share(n, rejected)?))).collect::<Result<Vec<_>>>()?;
    Ok(Plot::new("points n", "share of the labellings fitted")
        .with(
            Series::line(cap)
                .color(Color::Black)
                .dashed()
                .label(format!("Sauer's cap for d = {rejected}")),
        )
        .with_all(estimates.iter().zip(BUDGETS).enumerate().map(curve)))
}
