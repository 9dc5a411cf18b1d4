use mercer_dimred::prelude::*;
use mercer_document::Grid;
use mercer_linalg_utils::dense::{column, row, times};

use super::mixture::{MU, Mixture, SIGMA_1, SIGMA_2};
use crate::report::prelude::*;

const CLASSES: [&str; 2] = ["class 1", "class 2"];
const POINTS: usize = 200;
const REPLICATES: usize = 200;
const TEST_POINTS: usize = 20_000;

pub(super) fn work(inputs: &Inputs, sheet: &mut Sheet) -> Result<()> {
    let critical = Mixture::new(SIGMA_2[0])?.0.covariance()[(0, 0)].sqrt();
    sheet.exact("critical_sigma2", critical);
    sheet.show("tied", Mixture::new(critical)?.pca()?.0);
    sheet.show("sigmas", SIGMA_2);
    sheet.show("sizes", [POINTS, REPLICATES, TEST_POINTS]);

    let (mut clouds, mut histograms, mut errors) = (Vec::new(), Vec::new(), Vec::new());
    for (number, sigma_2) in SIGMA_2.into_iter().enumerate() {
        let mixture = Mixture::new(sigma_2)?;
        let (x, labels) = mixture.0.sample(TEST_POINTS, &mut stream(inputs.seed(), number))?;
        let (mean, pca, lda) = (mixture.0.mean(), mixture.pca()?.1, mixture.lda()?);
        let centered = &x - Mat::<f64>::ones(TEST_POINTS, 1) * row(&mean);
        let scores = [&pca, &lda].map(|direction| times(centered.as_ref(), direction));
        for z in &scores {
            let wrong = z.iter().zip(&labels).map(|(z, &label)| usize::from(*z > 0.0) != label);
            errors.push(Share::of(wrong)?.estimate());
        }
        let line = |u: &[f64]| Series::line([-8.0, 8.0].map(|t| (mean[0] + t * u[0], t * u[1])));
        let cloud = Plot::plane("x₁", "x₂")
            .title(format!("σ₂ = {sigma_2}"))
            .with(Series::window(&Grid::new(-9.0..13.0, -9.0..9.0)))
            .with_all(by_class(&x.subrows(0, POINTS).to_owned(), &labels, &CLASSES))
            .with(line(&lda).color(Color::Green).label("LDA"));
        clouds.push(cloud.with(line(&pca).color(Color::Black).dashed().label("PCA")));
        histograms.push(Plot::new("PCA's projection z", "share of the class").with_all(
            [0, 1].map(|k| {
                let own = scores[0].iter().zip(&labels).filter(|(_, label)| **label == k);
                Series::histogram(&Vec::from_iter(own.map(|(z, _)| *z)), -9.0..9.0, 36).class(k)
            }),
        ));
    }
    sheet.simulated("error_after_projection", &errors);
    sheet.figure("both-sides", Figure::panels(2, clouds.into_iter().chain(histograms)));
    sheet.figure("the-switch", switch(inputs, critical)?);
    Ok(())
}

/// The eigenvalues, and the angle between the directions that samples give, as σ₂ grows.
fn switch(inputs: &Inputs, critical: f64) -> Result<Figure> {
    let sigmas = [0.5, 0.7, 0.85, 0.93, 1.0, 1.07, 1.15, 1.3, 1.5].map(|share| share * critical);
    let mut angles = Vec::new();
    for (number, sigma_2) in (1..).zip(sigmas) {
        let Mixture(mixture) = Mixture::new(sigma_2)?;
        angles.push(inputs.experiment(number, REPLICATES).mean(|rng| {
            let (x, labels) = mixture.sample(POINTS, rng)?;
            let u = Pca::new(1).fit(&x)?.components().to_owned();
            let v = &rows(&FisherLda::new().fit(&x, &labels)?.directions().to_owned())[0];
            let cosine = times(u.as_ref(), v)[0].abs() / column(v).norm_l2();
            Ok(cosine.min(1.0).acos().to_degrees())
        })?);
    }
    let (low, high) = (sigmas[0], sigmas[8]);
    let fine = (0..=50).map(|i| low + (high - low) * f64::from(i) / 50.0);
    let first = [low, high].map(|s| (s, SIGMA_1.powi(2) + MU.powi(2) / 4.0));
    let left = Plot::new("σ₂", "eigenvalue of Σ")
        .with(Series::vertical(critical))
        .with(Series::line(first).class(0).label("along x₁"))
        .with(Series::line(fine.map(|s| (s, s * s))).class(1).label("along x₂"));
    let exact = Series::line([(low, 0.0), (critical, 0.0), (critical, 90.0), (high, 90.0)]);
    let right = Plot::new("σ₂", "degrees between PCA and LDA")
        .with(exact.color(Color::Black).thin().label("exact"))
        .with_all(curve_with_errors(&sigmas, &angles, 2, "from samples"));
    Ok(Figure::panels(2, [left, right]))
}
