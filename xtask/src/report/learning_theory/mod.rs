//! The chapter "Learning theory".

mod average_fit;
mod bilinear;
mod bootstrap;
mod decomposition;
mod epsilon;
mod error_estimates;
mod estimates;
mod fair_labels;
mod fair_optimism;
mod folds;
mod four_points;
mod least_risk;
mod network;
mod optimism;
mod polygons;
mod polynomials;
mod rare_optimism;
mod resampled;
mod screening;
mod skewed_labels;
mod smoother;
mod square;
mod ten_fits;
mod three_quarters;
mod worst_splits;

use super::chapter::{Chapter, part, source};

pub(super) const CHAPTER: Chapter = Chapter {
    name: "learning-theory",
    title: "Learning theory",
    summary: "Bias, variance and noise; what resampling estimates; why a true bound can mislead; \
              and the VC dimension of lines, conics and a neural network.",
    cover: "4a-hexagon",
    parts: &[
        part!("1a", ten_fits),
        part!("1b", least_risk),
        part!("1c", average_fit),
        part!("1d", decomposition),
        part!("1d", estimates),
        part!("2a", bootstrap),
        part!("2b", folds),
        part!("2c", error_estimates),
        part!("3a", epsilon),
        part!("3b", fair_labels),
        part!("3c", skewed_labels),
        part!("4a", polygons),
        part!("4b", fair_optimism),
        part!("4c", rare_optimism),
        part!("5a", four_points),
        part!("5b", worst_splits),
        part!("5c", three_quarters),
        part!("6", network),
    ],
    helpers: &[
        source!(polynomials, "rs"),
        source!(smoother, "rs"),
        source!(resampled, "rs"),
        source!(screening, "rs"),
        source!(square, "rs"),
        source!(optimism, "rs"),
        source!(bilinear, "rs"),
    ],
};
