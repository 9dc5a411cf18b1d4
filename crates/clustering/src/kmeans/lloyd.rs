use mercer_core::{Context, Ending, Result, RowMajor, Stop, check};

use super::Points;
use super::assignment::Assignment;
use super::means::Means;

/// Lloyd's iteration: assign each row to its nearest centre, then move each centre to the mean of
/// its rows. Neither step can raise the inertia, so the loop ends at a local minimum.
pub(super) fn lloyd(
    points: Points<'_>,
    start: RowMajor,
    stop: Stop,
    least_move: f64,
    context: Context<'_>,
) -> Result<(RowMajor, Ending)> {
    let mut means = Means::new(points, start);
    let mut assignment = Assignment::new(&mut means)?;
    let (iterations, converged) = stop.iterate(|iteration| {
        let shifts = means.update(assignment.labels(), assignment.moves());
        let (labels, centers) = (assignment.labels(), means.centers.view());
        context.report(iteration, &|| means.inertia(labels), labels, Some(centers));
        assignment.refresh(&mut means, &shifts)?;
        // Running sums gather rounding error, so only freshly counted means can be final.
        let at_rest = assignment.moves().is_some_and(<[_]>::is_empty) && means.are_fresh();
        Ok(at_rest || shifts.iter().map(|shift| shift * shift).sum::<f64>() < least_move)
    })?;
    let objective = means.inertia(assignment.labels());
    check::no_overflow("the inertia", &[objective])?;
    Ok((means.centers, Ending { iterations, objective, converged }))
}
