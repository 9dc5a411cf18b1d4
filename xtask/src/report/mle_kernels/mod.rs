//! The chapter "MLEs and kernels".

mod by_hand;
mod comparison;
mod concentration;
mod kernel_kmeans;
mod kernel_machine;
mod kernel_trick;
mod large_c;
mod linear_machine;
mod lloyd;
mod machines;
mod mean_squared_error;
mod mle;
mod plain_kmeans;
mod rings;
mod separating_line;
mod squared_features;
mod starts;
mod two_divisors;
mod variance_estimator;

use super::chapter::{Chapter, part, source};

pub(super) const CHAPTER: Chapter = Chapter {
    name: "mle-kernels",
    title: "MLEs and kernels",
    summary: "The bias and error of maximum-likelihood estimators; k-means and its kernel form on \
              two rings; a support vector machine on chosen features against one with a kernel.",
    cover: "2f-two-kernels",
    parts: &[
        part!("1a", mle),
        part!("1b", two_divisors),
        part!("1c", mean_squared_error),
        part!("2a", by_hand),
        part!("2b", concentration),
        part!("2c", plain_kmeans),
        part!("2d", squared_features),
        part!("2e", kernel_trick),
        part!("2f", kernel_kmeans),
        part!("2g", starts),
        part!("3a", separating_line),
        part!("3b", large_c),
        part!("3c", linear_machine),
        part!("3d", kernel_machine),
        part!("3e", comparison),
    ],
    helpers: &[
        source!(variance_estimator, "rs"),
        source!(lloyd, "rs"),
        source!(rings, "rs"),
        source!(machines, "rs"),
    ],
};
