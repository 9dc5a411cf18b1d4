use mercer_core::Result;
use mercer_document::{Color, Plot, Series};
use mercer_tables::Levels;

use super::marks::{paired, rings};
use super::scene::{Scene, columns};
use super::view::{View, field, regions};
use crate::Question;

/// The rows by their true class, with a ring on each mistake, over the classes' regions.
pub(super) fn draw(scene: &Scene<'_>, levels: &Levels, predicted: &[u32]) -> Result<Vec<Plot>> {
    let (names, truth) = (levels.names(), truth(scene, levels)?);
    let view = match fisher(scene)? {
        Some(view) => view,
        None => View::new(scene, (&truth, names), &[], true)?,
    };
    let mut behind = regions(scene, names.len())?;
    if let Some(mut support) = scene.fact::<Vec<usize>>("support")
        && let Some(decision) = field(scene, Question::Decision, 0.06)?
    {
        support.sort_unstable();
        let supports = |i| support.binary_search(&scene.rows.get(i)).is_ok();
        let calibrated = scene.fact::<String>("calibration").is_some();
        let boundary = if calibrated { "uncalibrated boundary" } else { "boundary" };
        behind.push(Series::contours(&decision, &[0.0]).thin().label(boundary));
        behind.push(Series::contours(&decision, &[-1.0, 1.0]).thin().dashed().label("margins"));
        let ringed = rings(&view.points, supports);
        behind.extend(ringed.map(|rings| rings.color(Color::Grey).label("support vector")));
    }
    let mistakes = rings(&view.points, |i| truth[i] != predicted[i] as usize)
        .map(|rings| rings.color(Color::Black).label("misclassified"));
    Ok(vec![view.with_rows(behind, &truth, names).with_all(mistakes)])
}

/// Each row's position among the model's classes.
fn truth(scene: &Scene<'_>, levels: &Levels) -> Result<Vec<usize>> {
    let (drawn, codes) = Levels::of_target(scene.data.targets[0], &scene.rows, true)?;
    let positions = positions(&drawn, levels);
    Ok(codes.into_iter().map(|code| positions[code as usize]).collect())
}

/// Where each class of some rows is among those of more rows.
pub(crate) fn positions(some: &Levels, all: &Levels) -> Vec<usize> {
    if some == all {
        return (0..all.names().len()).collect();
    }
    let position = |name: &String| all.find(name).expect("the rows are among the others") as usize;
    some.names().iter().map(position).collect()
}

/// Wide rows along the model's own first two directions, if it has them.
fn fisher(scene: &Scene<'_>) -> Result<Option<View>> {
    let scores = scene.answer(Question::Projection).transpose()?.map(columns);
    Ok(match scores.as_deref() {
        Some([first, second, ..]) if scene.names.len() > 2 => Some(View {
            plot: Plot::new("Fisher's direction 1", "Fisher's direction 2"),
            points: paired(first, second),
            centers: Vec::new(),
        }),
        _ => None,
    })
}
