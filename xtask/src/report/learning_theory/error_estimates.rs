use mercer_linalg_utils::{Scatter, Weights};

use super::decomposition::exact;
use super::folds::interleaved;
use super::polynomials::*;
use super::smoother::{Smoother, mean_square};
use crate::report::prelude::*;

const SETS: usize = 400;
const RESAMPLES: usize = 40;
const DRAWN: usize = 200;
const NAMES: [&str; 6] = [
    "the fit's own risk",
    "training error",
    "training error + average optimism",
    "7-fold cross-validation",
    "bootstrap, out of bag",
    "bootstrap, .632+",
];

/// `2σ² tr(H) / n`.
fn average_optimism(degree: u32) -> Result<f64> {
    let hat = Smoother::new(degree, &training_grid())?.0;
    Ok(2.0 * SIGMA * SIGMA * hat.diagonal().column_vector().sum() / hat.nrows() as f64)
}

/// A row for each training set: the quantities of `NAMES`, and then the optimism that it shows.
fn errors(degree: u32, experiment: MonteCarlo) -> Result<Mat<f64>> {
    let (process, test, estimator) = (process(), test_grid(), polynomial(degree));
    let optimism = average_optimism(degree)?;
    let runs = experiment.run(|rng| {
        let (x, y) = process.sample(rng)?;
        let model = estimator.fit(&x, &y)?;
        let risk = |at| Ok(mean_square(&model.predict(at)?, &process.truth(at))? + SIGMA * SIGMA);
        let folds = cross_validate(&estimator, &x, &y, interleaved(7), mean_square)?.mean();
        let bootstrap = Bootstrap::new(RESAMPLES).seed(rng.random());
        let bag = bootstrap.error(&estimator, &x, &y, |truth, said| (truth - said).powi(2))?;
        let (own, training): (mercer_simulation::Result<f64>, _) = (risk(&test), bag.apparent);
        let estimates = [training, training + optimism, folds, bag.out_of_bag, bag.point632_plus()];
        Ok([&[own?], &estimates[..], &[risk(&x)? - training]].concat())
    })?;
    Ok(Mat::from_fn(SETS, NAMES.len() + 1, |set, column| runs[set][column]))
}

pub(super) fn work(inputs: &Inputs, sheet: &mut Sheet) -> Result<()> {
    let by_degree = DEGREES.map(|degree| errors(degree, inputs.experiment(0, SETS)));
    let by_degree = by_degree.into_iter().collect::<Result<Vec<_>>>()?;
    let cubic = &by_degree[1];
    let products = Scatter::joint(&[cubic.into()], Weights(None)).matrix();

    let (mut table, mut means) = (vec![], vec![]);
    for (column, name) in NAMES.into_iter().enumerate() {
        let medians = by_degree.iter().map(|errors| quantile(errors.col_as_slice(column), 0.5));
        let wins =
            |set| by_degree.iter().all(|errors| cubic[(set, column)] <= errors[(set, column)]);
        table.push(json!({
            "name": name,
            "medians": medians.collect::<Result<Vec<_>, _>>()?,
            "sd": (products[(column, column)] / (SETS - 1) as f64).sqrt(),
            "correlation": products[(0, column)] / (products[(0, 0)] * products[(column, column)]).sqrt(),
            "chooses_cubic": Share::of((0..SETS).map(wins))?.estimate(),
        }));
        means.push(Estimate::mean(cubic.col_as_slice(column))?);
    }
    sheet.show("table", table);
    sheet.show("means", means);
    let expected = exact(3)?[3];
    sheet.show("expected", expected);
    let shown = by_degree.iter().map(|errors| Estimate::mean(errors.col_as_slice(NAMES.len())));
    sheet.simulated("optimism_simulated", &shown.collect::<Result<Vec<_>, _>>()?);
    sheet.exact(
        "average_optimism",
        DEGREES.map(average_optimism).into_iter().collect::<Result<Vec<_>>>()?,
    );
    sheet.show("degrees", DEGREES);
    sheet.show("effort", json!({ "sets": SETS, "resamples": RESAMPLES, "drawn": DRAWN }));

    let panel = |(column, title): (usize, &str)| {
        let points = cubic.row_iter().take(DRAWN).map(|row| (row[0], row[column]));
        Plot::new("risk of this fit", Axis::linear("estimate").limits(0.0..4.0))
            .title(title)
            .with_all([
                Series::markers(points).radius(1.5).class(1),
                Series::line([(1.0, 1.0), (1.8, 1.8)])
                    .color(Color::Black)
                    .label("estimate = risk of this fit"),
                Series::horizontal(expected).color(Color::Blue).label("average risk"),
            ])
    };
    let shown = [(2, "with optimism"), (3, "7 folds"), (5, "bootstrap, .632+")];
    sheet.figure("estimates-against-risk", Figure::panels(3, shown.map(panel)));
    Ok(())
}
