//! The chapter "Regression and projections".

mod accuracy;
mod bowl;
mod classifiers;
mod cloud;
mod components;
mod convexity;
mod counts;
mod cover_hart;
mod descent;
mod discriminant;
mod eckart_young;
mod eigenvector;
mod f1_score;
mod geometry;
mod learning_rates;
mod line_data;
mod minimum;
mod nearest_neighbor;
mod ridge_step;
mod scatter_plot;
mod scatter_ratio;
mod scores;
mod semidefinite;
mod step_size;
mod true_positive_rate;
mod two_classes;
mod two_steps;
mod weighted_ridge;

use super::chapter::{Chapter, part, source};

pub(super) const CHAPTER: Chapter = Chapter {
    name: "regression-projections",
    title: "Regression and projections",
    summary: "Ridge regression with any penalty matrix; why PCA is the best low-rank \
              approximation; Fisher's discriminant; when gradient descent converges; scores of \
              classifiers; the Cover–Hart bounds on the nearest-neighbour rule.",
    cover: "6c-six-rates",
    parts: &[
        part!("1", ridge_step),
        part!("2", weighted_ridge),
        part!("3", eckart_young),
        part!("4a", scatter_plot),
        part!("4b", components),
        part!("4c", scores),
        part!("5a", scatter_ratio),
        part!("5b", semidefinite),
        part!("5c", eigenvector),
        part!("5d", discriminant),
        part!("6a", convexity),
        part!("6b", minimum),
        part!("6c", learning_rates),
        part!("7a", two_steps),
        part!("7b", step_size),
        part!("8", counts),
        part!("8a", true_positive_rate),
        part!("8b", accuracy),
        part!("8c", f1_score),
        part!("9", cover_hart),
        part!("9", nearest_neighbor),
    ],
    helpers: &[
        source!(line_data, "rs"),
        source!(descent, "rs"),
        source!(cloud, "rs"),
        source!(two_classes, "rs"),
        source!(bowl, "rs"),
        source!(classifiers, "rs"),
        source!(geometry, "rs"),
    ],
};
