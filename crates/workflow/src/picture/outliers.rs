use mercer_core::Result;
use mercer_document::{Plot, Series};

use super::scene::Scene;
use super::view::{View, field};
use crate::Question;

/// The rows inside and outside, with the boundary between them. An outlier's code is 0.
pub(super) fn draw(scene: &Scene<'_>, codes: &[u32]) -> Result<Vec<Plot>> {
    let names = ["inside", "outlier"].map(String::from);
    let groups = Vec::from_iter(codes.iter().map(|&code| usize::from(code == 0)));
    let view = View::new(scene, (&groups, &names), &[], scene.pipeline.steps.scaling.is_some())?;
    let boundary = field(scene, Question::Decision, 0.06)?
        .map(|decision| Series::contours(&decision, &[0.0]).thin().label("boundary"));
    Ok(vec![view.with_rows(Vec::from_iter(boundary), &groups, &names)])
}
