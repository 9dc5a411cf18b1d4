//! Labelled points in the plane, for Exercises 4 to 6.

use mercer_document::{Field, Grid};

use crate::report::prelude::*;

pub(super) fn in_square(n: usize, rng: &mut Rng) -> Result<Mat<f64>, Error> {
    Uniform::new(-1.0, 1.0).sample(n, 2, rng)
}

/// The points by label, over the regions of a function that is positive for label 1, if there is one.
pub(super) fn picture(x: &Mat<f64>, labels: &[bool], grid: &Grid, function: Option<Field>) -> Plot {
    let labels = Vec::from_iter(labels.iter().map(|&label| usize::from(label)));
    Plot::plane("x₁", "x₂")
        .with(Series::window(grid))
        .with_all(function.iter().flat_map(two_regions))
        .with_all(
            by_class(x, &labels, &["label 0", "label 1"]).into_iter().map(|dots| dots.radius(3.4)),
        )
}
