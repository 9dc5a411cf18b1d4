//! The map from one pair's decision value to the probability of its later class.

use mercer_core::{Result, Supervised};
use mercer_linalg_utils::dense;

use super::Calibration;
use crate::Logistic;
use crate::two_classes::sigmoid;

/// No count of rows takes a target nearer to 0 or 1 than this many would.
const MOST_EVIDENCE: f64 = 1e7;

/// A held-out row.
#[derive(Clone, Copy)]
pub(super) struct Case {
    pub(super) value: f64,
    pub(super) later: bool,
    pub(super) weight: f64,
}

#[derive(Clone, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(rename_all = "lowercase"))]
pub(super) enum Curve {
    Sigmoid {
        slope: f64,
        intercept: f64,
    },
    /// Straight between these (value, probability) knots, and level beyond them.
    Isotonic(Vec<(f64, f64)>),
}

impl Curve {
    /// The curve of one pair, whose classes each have so many `rivals`.
    pub(super) fn fit(calibration: Calibration, cases: Vec<Case>, rivals: usize) -> Result<Self> {
        // Laplace's rule of succession. A class's rivals share its one imagined error, as their doubts
        // add up. However small its weight, a row is one piece of evidence.
        let doubt = |later: bool| {
            let weights = cases.iter().filter(|case| case.later == later).map(|case| case.weight);
            let count = weights.clone().sum::<f64>().max(weights.count() as f64);
            ((count * rivals as f64).min(MOST_EVIDENCE) + 2.0).recip()
        };
        let targets = [doubt(false), 1.0 - doubt(true)];
        let pools = cases.iter().map(|&Case { value, later, weight }| Pool {
            from: value,
            to: value,
            weight,
            mean: targets[usize::from(later)],
        });
        match calibration {
            Calibration::Sigmoid => logistic(&Vec::from_iter(pools)),
            Calibration::Isotonic => Ok(isotonic(pools.collect())),
        }
    }

    pub(super) fn at(&self, value: f64) -> f64 {
        match self {
            Self::Sigmoid { slope, intercept } => sigmoid(slope * value + intercept),
            Self::Isotonic(knots) => {
                let next = knots.partition_point(|knot| knot.0 <= value);
                let (left, right) =
                    (knots[next.saturating_sub(1)], knots[next.min(knots.len() - 1)]);
                let along =
                    if right.0 > left.0 { (value - left.0) / (right.0 - left.0) } else { 0.0 };
                (left.1 + along * (right.1 - left.1)).min(right.1)
            }
        }
    }

    pub(super) fn is_sound(&self) -> bool {
        match self {
            Self::Sigmoid { slope, intercept } => *slope >= 0.0 && (slope + intercept).is_finite(),
            Self::Isotonic(knots) => {
                !knots.is_empty()
                    && knots.is_sorted_by(|a, b| a.0 < b.0 && a.1 <= b.1)
                    && knots
                        .iter()
                        .all(|knot| knot.0.abs() < 1e300 && (0.0..=1.0).contains(&knot.1))
            }
        }
    }
}

/// The cases within a range of decision values, and their mean target.
#[derive(Clone, Copy)]
struct Pool {
    from: f64,
    to: f64,
    weight: f64,
    mean: f64,
}

impl Pool {
    fn join(self, next: Self) -> Self {
        let weight = self.weight + next.weight;
        let mean = self.mean + (next.mean - self.mean) * (next.weight / weight);
        Self { from: self.from, to: next.to, weight, mean }
    }

    fn of(cases: &[Self]) -> Self {
        cases[1..].iter().copied().fold(cases[0], Self::join)
    }
}

/// Logistic regression, with each case as a row of either class in proportion to its target.
fn logistic(cases: &[Pool]) -> Result<Curve> {
    let values = Vec::from_iter(cases.iter().flat_map(|case| [case.from; 2]));
    let weights = cases.iter().flat_map(|it| [it.weight * (1.0 - it.mean), it.weight * it.mean]);
    let labels = [false, true].repeat(cases.len());
    let model =
        Logistic::new().fit_weighted(dense::column(&values), &labels, &Vec::from_iter(weights))?;
    Ok(match model.coefficients()[(0, 0)] {
        slope if slope > 0.0 => Curve::Sigmoid { slope, intercept: model.intercepts()[0] },
        // Values that tell nothing often fall by chance, and following them would invert the classifier.
        _ => Curve::Sigmoid { slope: 0.0, intercept: log_odds(Pool::of(cases).mean) },
    })
}

/// Pools adjacent violators, which gives the least squared error and the least log loss at once.
fn isotonic(mut cases: Vec<Pool>) -> Curve {
    cases.sort_by(|a, b| a.from.total_cmp(&b.from));
    let mut pools: Vec<Pool> = Vec::new();
    for mut pool in cases.chunk_by(|a, b| a.from == b.from).map(Pool::of) {
        while let Some(last) = pools.pop_if(|last| last.mean >= pool.mean) {
            pool = last.join(pool);
        }
        pools.push(pool);
    }
    let mut knots = Vec::new();
    for pool in pools {
        let first = (pool.from, pool.mean);
        knots.extend(knots.last().copied().into_iter().flat_map(|last| bridge(last, first)));
        knots.extend([first, (pool.to, pool.mean)]);
    }
    knots.dedup_by_key(|knot| knot.0);
    Curve::Isotonic(knots)
}

/// Knots between two others, at most 1 apart on a straight line in the log odds.
///
/// No held-out row lies there, so any rise fits them equally well. But one that is straight in the
/// probability is in real doubt just past the last row of a class, and over many pairs that adds up.
fn bridge(left: (f64, f64), right: (f64, f64)) -> impl Iterator<Item = (f64, f64)> {
    let (start, rise) = (log_odds(left.1), log_odds(right.1) - log_odds(left.1));
    let steps = rise.ceil() as u32;
    let knot = move |step: u32| {
        let along = f64::from(step) / f64::from(steps);
        (left.0 + along * (right.0 - left.0), sigmoid(start + along * rise))
    };
    (1..steps).map(knot).filter(move |knot| knot.0 < right.0)
}

fn log_odds(probability: f64) -> f64 {
    (probability / (1.0 - probability)).ln()
}
