use mercer_core::Result;
use mercer_document::{Axis, Color, Plot, Series};

use super::marks::{around, bins, paired};
use super::scene::{Scene, columns};
use crate::Question;

const MOST_BARS: usize = 20;

/// The scores along the first components, and each component's share of the variance.
pub(super) fn draw(scene: &Scene<'_>) -> Result<Vec<Plot>> {
    let shares: Vec<f64> = scene.fact("explained_variance_ratio").unwrap_or_default();
    let scores = scene.answer(Question::Projection).transpose()?.map(columns).unwrap_or_default();
    let plot =
        match &scores[..] {
            [first, second, ..] => Plot::new(component(0, &shares), component(1, &shares))
                .with(Series::cloud(paired(first, second), first.len())),
            _ => {
                let only = scores.concat();
                let (range, bins) = (around(only.iter().copied(), 0.0), bins(only.len()));
                Plot::new(component(0, &shares), "share of the rows")
                    .with(Series::weighted_histogram(&only, &scene.weights, range, bins))
            }
        };
    Ok([plot].into_iter().chain((!shares.is_empty()).then(|| scree(&shares))).collect())
}

/// The label of a principal component's axis.
pub(crate) fn component(index: usize, shares: &[f64]) -> String {
    match shares.get(index).filter(|share| share.is_finite()) {
        Some(share) => format!("component {} ({:.0}% of variance)", index + 1, 100.0 * share),
        None => format!("component {}", index + 1),
    }
}

/// Each of the first components' share of the variance, and their running sum.
pub(crate) fn scree(shares: &[f64]) -> Plot {
    let numbers = || (1..).map(f64::from);
    let percents = || shares.iter().take(MOST_BARS).map(|share| 100.0 * share);
    let sums = percents().scan(0.0, |sum, percent| {
        *sum += percent;
        Some(*sum)
    });
    Plot::new(Axis::counts("component"), Axis::linear("% of the variance").limits(0.0..104.0))
        .with(
            Series::bars(numbers().zip(percents()), 0.7).color(Color::Grey).label("each component"),
        )
        .with(Series::path(numbers().zip(sums)).color(Color::Black).thin().label("running total"))
}
