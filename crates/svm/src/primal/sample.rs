//! A problem on a few of the rows, whose solution is near that of the whole.

use crate::problem::{Bounds, Problem};

/// A sample has one in so many of the rows.
pub(super) const THINNING: usize = 8;

/// Its multiples spread evenly over `[0, 1)`, and keep step with no pattern in the rows' order.
const GOLDEN_RATIO: f64 = 1.618_033_988_749_895;

/// Some rows, ascending, and the problem in which they carry the bounds of all. Two classes get
/// equal numbers of rows, so that a rare one is not missed.
pub(super) fn thinned(problem: &Problem) -> (Vec<usize>, Problem) {
    let class = |row: usize| usize::from(problem.bounds[row].upper > 0.0);
    let tally = |rows: &mut dyn Iterator<Item = usize>| {
        let (mut counts, mut prices) = ([0.0; 2], [0.0; 2]);
        for row in rows {
            counts[class(row)] += 1.0;
            prices[class(row)] += problem.bounds[row].price();
        }
        (counts, prices)
    };
    let (counts, prices) = tally(&mut (0..problem.len()));
    let classes = counts.iter().filter(|&&count| count > 0.0).count();
    let rates = counts.map(|count| (problem.len() / (THINNING * classes)) as f64 / count);

    let mut phases = [0.0; 2];
    let rows = Vec::from_iter((0..problem.len()).filter(|&row| {
        let phase: &mut f64 = &mut phases[class(row)];
        let taken = *phase < rates[class(row)];
        *phase += if *phase < 2.0 - GOLDEN_RATIO { GOLDEN_RATIO - 1.0 } else { GOLDEN_RATIO - 2.0 };
        taken
    }));
    let (_, kept) = tally(&mut rows.iter().copied());
    let widened = |&row: &usize| {
        let Bounds { lower, upper } = problem.bounds[row];
        // Hard margins give NaN, and stay as they are.
        let factor = (prices[class(row)] / kept[class(row)]).max(1.0);
        Bounds { lower: factor * lower, upper: factor * upper }
    };
    let targets = rows.iter().map(|&row| problem.targets[row]).collect();
    let sample = Problem { targets, bounds: rows.iter().map(widened).collect(), ..*problem };
    (rows, sample)
}
