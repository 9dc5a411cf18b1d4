use std::ops::Range;

use mercer_core::{Result, Rows, check};
use mercer_linalg_utils::parallel;

use super::Labeller;

/// Each further point doubles the work, and this many make a million labellings.
const MOST_POINTS: usize = 20;

/// The labellings that one task tries.
const CHUNK: usize = 32;

/// Which of all `2ⁿ` labellings of up to 20 points a learner reproduces.
#[derive(Clone, Debug, PartialEq)]
pub struct Labellings {
    points: usize,
    /// By the number whose bit `i` is the label of point `i`.
    reached: Vec<bool>,
}

impl Labellings {
    /// Tries them all, in parallel.
    pub fn of<'a>(learner: impl Labeller, x: impl Into<Rows<'a>>) -> Result<Self> {
        let x = x.into();
        Ok(Self { points: x.len(), reached: try_codes(&learner, x, 0..total(x)?)? })
    }

    /// How many are reproduced.
    pub fn count(&self) -> usize {
        self.reached.iter().filter(|&&reached| reached).count()
    }

    /// Whether all are.
    pub fn is_shattered(&self) -> bool {
        !self.reached.contains(&false)
    }

    /// Whether this one is.
    pub fn contains(&self, labels: &[bool]) -> bool {
        let code = || labels.iter().rev().fold(0, |code, &label| 2 * code + usize::from(label));
        labels.len() == self.points && self.reached[code()]
    }

    /// Those that are reproduced.
    pub fn reached(&self) -> impl Iterator<Item = Vec<bool>> {
        self.all().filter(|labels| self.contains(labels))
    }

    /// Those that are not.
    pub fn missed(&self) -> impl Iterator<Item = Vec<bool>> {
        self.all().filter(|labels| !self.contains(labels))
    }

    /// Both kinds, in the order of binary numbers whose lowest digit is the first point's label.
    pub fn all(&self) -> impl Iterator<Item = Vec<bool>> {
        (0..self.reached.len()).map(|code| labelling(code, self.points))
    }
}

/// Whether a learner reproduces every labelling of up to 20 points. It stops soon after a miss.
pub fn shatters<'a>(learner: impl Labeller, x: impl Into<Rows<'a>>) -> Result<bool> {
    let x = x.into();
    let (total, mut done) = (total(x)?, 0);
    while done < total {
        let end = total.min(2 * done + CHUNK);
        if try_codes(&learner, x, done..end)?.contains(&false) {
            return Ok(false);
        }
        done = end;
    }
    Ok(true)
}

fn total(x: Rows<'_>) -> Result<usize> {
    let (n, requirement) =
        (x.len(), format_args!("from 1 to {MOST_POINTS} to try every labelling"));
    check::require((1..=MOST_POINTS).contains(&n), "the number of points", n, requirement)?;
    check::queries(x, x.width())?;
    Ok(1 << n)
}

fn try_codes(learner: &impl Labeller, x: Rows<'_>, codes: Range<usize>) -> Result<Vec<bool>> {
    let tasks = parallel::map_chunks(codes.len(), CHUNK, |range| {
        range.map(|offset| learner(x, &labelling(codes.start + offset, x.len()))).collect()
    });
    Ok(tasks.into_iter().collect::<Result<Vec<Vec<bool>>>>()?.concat())
}

fn labelling(code: usize, points: usize) -> Vec<bool> {
    (0..points).map(|point| code >> point & 1 == 1).collect()
}
