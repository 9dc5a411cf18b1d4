//! The chapter "Gaussians and clusters".

mod alternation;
mod condition;
mod consistency;
mod fisher_axis;
mod four_statistics;
mod mean_shift;
mod medoids;
mod mixture;
mod mixture_moments;
mod nearest_prototype;
mod one_point;
mod outliers;
mod principal_axis;
mod resting_points;
mod trajectories;
mod two_lines;
mod two_points;

use super::chapter::{Chapter, part, source};

pub(super) const CHAPTER: Chapter = Chapter {
    name: "gaussians-clusters",
    title: "Gaussians and clusters",
    summary: "When the nearest prototype is the best guess; bias against consistency; when PCA \
              finds what LDA finds; k-means with medoids and with lines; why mean shift climbs; \
              the kernel smoother of one and two points.",
    cover: "5-basins",
    parts: &[
        part!("1", nearest_prototype),
        part!("2", four_statistics),
        part!("2", consistency),
        part!("3", mixture_moments),
        part!("3", principal_axis),
        part!("3", fisher_axis),
        part!("3", condition),
        part!("4", medoids),
        part!("4", outliers),
        part!("4", alternation),
        part!("4", two_lines),
        part!("5", mean_shift),
        part!("5", trajectories),
        part!("5", resting_points),
        part!("bonus", one_point),
        part!("bonus", two_points),
    ],
    helpers: &[source!(mixture, "rs")],
};
