use mercer_document::Grid;
use mercer_estimators::prelude::*;
use mercer_linalg_utils::squared_distances;

use crate::report::prelude::*;

const SIGMA: f64 = 2.0;
const CLASSES: [usize; 3] = [0, 1, 2];
const UNEQUAL: [f64; 3] = [0.8, 0.1, 0.1];
const REACH: f64 = 6.0;
const DRAWS: usize = 20_000;

pub(super) fn work(inputs: &Inputs, sheet: &mut Sheet) -> Result<()> {
    let means = mat![[1.0, 2.0], [-3.0, 0.0], [2.0, -3.0]];
    let classifier = |priors: [f64; 3], covariance: Mat<f64>| {
        GaussianClassifierModel::from_parameters(&CLASSES, &priors, means.as_ref(), &[covariance])
    };
    let round = |sigma: f64| Mat::<f64>::identity(2, 2) * sigma.powi(2);
    let (equal, tilted) = ([1.0 / 3.0; 3], mat![[4.0, 3.0], [3.0, 4.0]]);
    let models = [
        classifier(equal, round(SIGMA))?,
        classifier(equal, round(SIGMA / 10.0))?,
        classifier(UNEQUAL, round(SIGMA))?,
        classifier(equal, tilted.clone())?,
    ];
    let (w, w0) = models[0].linear_discriminants().expect("the classes share a covariance");
    let discriminants = CLASSES.map(|k| [w[(k, 0)], w[(k, 1)], w0[k] - equal[k].ln()]);
    sheet.exact("discriminant", discriminants[0]);
    sheet.show("discriminants", discriminants);
    sheet.show("means", rows(&means));
    sheet.show("sigma", SIGMA);
    sheet.show("unequal", UNEQUAL);
    sheet.show("tilted", rows(&tilted));

    let mut rng = stream(inputs.seed(), 0);
    let x = Mat::from_fn(DRAWS, 2, |_, _| rng.random_range(-REACH..REACH));
    let distances = squared_distances(&x, &means)?;
    let names = ["as_proved", "narrower", "with_priors", "with_tilt"];
    for (name, model) in names.into_iter().zip(&models) {
        let chosen = model.predict(&x)?.into_iter().zip(distances.row_iter());
        sheet.share(name, Share::of(chosen.map(|(k, row)| Some(row[k]) != row.min()))?);
    }
    sheet.show("draws", DRAWS);

    let grid = Grid::new(-REACH..REACH, -REACH..REACH);
    let mut plots = Vec::new();
    for (title, model) in [("As proved", 0), ("Unequal priors", 2), ("Tilted covariance", 3)] {
        let mut plot = Plot::plane("x₁", "x₂").title(title);
        for k in CLASSES {
            let wins = field(&grid, |z| Ok(lead(&models[model].probabilities(z)?, k)))?;
            let nearest = field(&grid, |z| Ok(lead(&-squared_distances(z, &means)?, k)))?;
            let bisectors = Series::contours(&nearest, &[0.0]).thin().label("nearest prototype");
            plot = plot.with(Series::above(&wins, 0.0).class(k)).with(bisectors);
        }
        let prototypes = by_class(&means, &CLASSES, &["class 1", "class 2", "class 3"]);
        plots.push(plot.with_all(prototypes.into_iter().map(|dot| dot.radius(4.0))));
    }
    sheet.figure("decision-regions", Figure::panels(3, plots));
    Ok(())
}

/// How far the score of class `k` is above the better of the other two.
fn lead(scores: &Mat<f64>, k: usize) -> Vec<f64> {
    scores.row_iter().map(|row| row[k] - row[(k + 1) % 3].max(row[(k + 2) % 3])).collect()
}
