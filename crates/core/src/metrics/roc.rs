use super::{checked_weights, ones};
use crate::{Error, Result, check};

/// The rates of calling a row positive when its score is at least the threshold.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct RocPoint {
    /// The least score that is called positive.
    pub threshold: f64,
    /// The share of the negative rows that are called positive.
    pub false_positive_rate: f64,
    /// The share of the positive rows that are.
    pub true_positive_rate: f64,
}

/// The receiver operating characteristic of scores that should be higher for one class.
#[derive(Clone, Debug, PartialEq)]
pub struct Roc {
    points: Vec<RocPoint>,
    auc: f64,
}

impl Roc {
    /// The curve of the class `positive` against all others. Both must occur.
    pub fn new<L: PartialEq>(truth: &[L], positive: &L, scores: &[f64]) -> Result<Self> {
        Self::new_weighted(truth, positive, scores, &ones(truth))
    }

    /// The same with row weights.
    pub fn new_weighted<L: PartialEq>(
        truth: &[L],
        positive: &L,
        scores: &[f64],
        weights: &[f64],
    ) -> Result<Self> {
        let weights = checked_weights(truth.len(), scores.len(), weights)?;
        check::entries("score", scores, "finite", f64::is_finite)?;
        let mut order = Vec::from_iter((0..truth.len()).filter(|&row| weights[row] > 0.0));
        order.sort_by(|&a, &b| scores[b].total_cmp(&scores[a]));

        // At each threshold, the weights of the negative and the positive rows that reach it.
        let (mut steps, mut called) = (vec![(f64::INFINITY, [0.0; 2])], [0.0; 2]);
        for tied in order.chunk_by(|&a, &b| scores[a] == scores[b]) {
            tied.iter()
                .for_each(|&row| called[usize::from(truth[row] == *positive)] += weights[row]);
            steps.push((scores[tied[0]], called));
        }
        let [negatives, positives] = called;
        if called.contains(&0.0) {
            return Err(Error::Empty(if positives == 0.0 {
                "positive rows"
            } else {
                "negative rows"
            }));
        }
        let trapezia = steps.iter().zip(&steps[1..]).map(|((_, before), (_, after))| {
            (after[0] - before[0]) * f64::midpoint(before[1], after[1])
        });
        let auc = (trapezia.sum::<f64>() / (negatives * positives)).min(1.0);
        let point = |(threshold, [false_alarms, hits]): (f64, [f64; 2])| RocPoint {
            threshold,
            false_positive_rate: false_alarms / negatives,
            true_positive_rate: hits / positives,
        };
        Ok(Self { points: steps.into_iter().map(point).collect(), auc })
    }

    /// From (0, 0) to (1, 1), with a point for each distinct score.
    pub fn points(&self) -> &[RocPoint] {
        &self.points
    }

    /// The area under the curve: the chance that a positive row outscores a negative one, with a
    /// tie counting half.
    pub fn auc(&self) -> f64 {
        self.auc
    }
}
