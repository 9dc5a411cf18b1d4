use mercer_estimators::KnnClassifier;
use mercer_estimators::metrics::accuracy;

use super::cover_hart::{BAYES_ERROR, CLASSES, guessing, upper_bound};
use crate::report::prelude::*;

const SIZES: [usize; 5] = [20, 80, 300, 1200, 5000];
const LARGEST: usize = SIZES[SIZES.len() - 1];
const REPLICATES: usize = 120;
const TEST_POINTS: usize = 500;

/// How far the noise is gathered into a part of each cell, from not at all to wholly.
const KINDS: [(&str, f64); 3] = [("even noise", 0.0), ("halfway", 0.5), ("gathered noise", 1.0)];

/// The unit interval, with a cell for each class. In a part of each cell, a label is another
/// class's with the probability `noise`.
struct Cells {
    classes: usize,
    bayes: f64,
    noise: f64,
}

impl Cells {
    fn new(classes: usize, bayes: f64, gathered: f64) -> Self {
        Self { classes, bayes, noise: bayes + gathered * (guessing(classes) - bayes) }
    }

    fn limit(&self) -> f64 {
        self.bayes * (2.0 - self.noise / guessing(self.classes))
    }

    fn sample(&self, n: usize, rng: &mut Rng) -> (Mat<f64>, Vec<usize>) {
        let x = Mat::from_fn(n, 1, |_, _| rng.random::<f64>());
        let label = |x: &f64| {
            let place = x * self.classes as f64;
            let wrong = place.fract() < self.bayes / self.noise && rng.random_bool(self.noise);
            let shift = if wrong { rng.random_range(1..self.classes) } else { 0 };
            (place as usize + shift) % self.classes
        };
        let labels = x.col(0).iter().map(label).collect();
        (x, labels)
    }

    /// The error of 1-NN, over fresh training sets of `n` points.
    fn error(&self, n: usize, experiment: MonteCarlo) -> Result<Estimate> {
        Ok(experiment.mean(|rng| {
            let ((x, y), (queries, truth)) = (self.sample(n, rng), self.sample(TEST_POINTS, rng));
            Ok(1.0 - accuracy(&truth, &KnnClassifier::new(1).fit(&x, &y)?.predict(&queries)?)?)
        })?)
    }
}

pub(super) fn work(inputs: &Inputs, sheet: &mut Sheet) -> Result<()> {
    let (mut table, mut firsts, mut lasts, mut plots) = (vec![], vec![], vec![], vec![]);
    let mut number = 0;
    let mut experiment = |replicates| {
        number += 1;
        inputs.experiment(number, replicates)
    };
    for classes in CLASSES {
        let bound = upper_bound(classes, BAYES_ERROR);
        let band = [SIZES[0], LARGEST].map(|n| (n as f64, BAYES_ERROR, bound));
        let mut plot = Plot::new(Axis::log("training points N"), "error of 1-NN")
            .title(format!("M = {classes}"))
            .with(between_bounds(band));
        for (class, (kind, gathered)) in KINDS.into_iter().enumerate() {
            let cells = Cells::new(classes, BAYES_ERROR, gathered);
            let errors = SIZES.iter().map(|&n| cells.error(n, experiment(REPLICATES)));
            let errors = errors.collect::<Result<Vec<_>>>()?;
            plot = plot.with_all(curve_with_errors(&SIZES.map(|n| n as f64), &errors, class, kind));
            firsts.push(errors[0]);
            lasts.push(errors[SIZES.len() - 1]);
            let limit = cells.limit();
            table.push(json!({ "classes": classes, "kind": kind, "limit": limit, "bound": bound }));
        }
        plots.push(plot);
    }
    sheet.simulated("error_with_few_points", &firsts);
    sheet.simulated("error_with_many_points", &lasts);
    sheet.show("table", table);
    sheet.show("sizes", SIZES);
    sheet.show("bayes", BAYES_ERROR);
    sheet.show("effort", json!({ "replicates": REPLICATES, "tests": TEST_POINTS }));
    sheet.figure("approach", Figure::panels(3, plots));
    let regions = CLASSES.iter().map(|&classes| region(classes, &mut experiment));
    sheet.figure("region", Figure::panels(3, regions.collect::<Result<Vec<_>>>()?));
    Ok(())
}

/// The bounds at every Bayes error, with simulated errors at some.
fn region(classes: usize, mut experiment: impl FnMut(usize) -> MonteCarlo) -> Result<Plot> {
    let curve = (0..=50).map(|i| guessing(classes) * f64::from(i) / 50.0);
    let band = between_bounds(curve.map(|bayes| (bayes, bayes, upper_bound(classes, bayes))));
    let mut plot = Plot::plane("Bayes error R*", "error of 1-NN").with(band);
    let levels = [0.2, 0.4, 0.6, 0.8].map(|share| share * guessing(classes));
    for (class, (kind, gathered)) in KINDS.into_iter().enumerate() {
        let error = |&bayes| Cells::new(classes, bayes, gathered).error(LARGEST, experiment(12));
        let errors = levels.iter().map(error).collect::<Result<Vec<_>>>()?;
        plot = plot.with(with_errors(levels, &errors).class(class).label(kind));
    }
    Ok(plot.title(format!("M = {classes}")))
}

fn between_bounds(band: impl IntoIterator<Item = (f64, f64, f64)>) -> Series {
    Series::band(band).color(Color::Grey).label("between the bounds")
}
