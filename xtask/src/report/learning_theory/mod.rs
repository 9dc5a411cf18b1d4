//! The chapter "Learning theory".

mod epsilon;

use super::chapter::{Chapter, part};

pub(super) const CHAPTER: Chapter = Chapter {
    name: "learning-theory",
    title: "Learning theory",
    summary: "Bias, variance and noise; what resampling estimates; why a true bound can mislead; \
              and the VC dimension of lines, conics and a neural network.",
    cover: "4a-hexagon",
    parts: &[part!("3a", epsilon)],
    helpers: &[],
};
