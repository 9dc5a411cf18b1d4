//! The chapter "Learning theory".

mod average_fit;
mod bootstrap;
mod decomposition;
mod epsilon;
mod error_estimates;
mod estimates;
mod folds;
mod least_risk;
mod polynomials;
mod resampled;
mod smoother;
mod ten_fits;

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
    ],
    helpers: &[source!(polynomials, "rs"), source!(smoother, "rs"), source!(resampled, "rs")],
};
