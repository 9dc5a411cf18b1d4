use mercer_core::Result;
use mercer_document::Plot;

use super::marks::{numbered, stars};
use super::scene::Scene;
use super::view::{View, regions};
use crate::models::Portrait;

/// The rows by cluster, with the centres, over the clusters' regions.
pub(super) fn draw(scene: &Scene<'_>, labels: &[usize]) -> Result<Vec<Plot>> {
    let centers: Vec<Vec<f64>> = scene.fact("centers").or(scene.fact("means")).unwrap_or_default();
    let count = labels.iter().map(|label| label + 1).fold(centers.len(), usize::max);
    let names = numbered("cluster", count);
    let steps = &scene.pipeline.steps;
    // Centres among monomials are no points of the picture's plane.
    let placed = if steps.poly.is_some() { &[] } else { &centers[..] };
    let view = View::new(scene, (labels, &names), placed, steps.scaling.is_some())?;
    let has_regions = scene.portrait() != Portrait::RowsOnly;
    let behind = if has_regions { regions(scene, count)? } else { Vec::new() };
    let plot = view.with_rows(behind, labels, &names);
    Ok(vec![plot.with_all((!placed.is_empty()).then(|| stars(view.centers)))])
}
