use faer::MatRef;

use super::check_lengths;
use crate::{Error, Result, check};

/// The mean of `−ln p`, where `p` is the probability given to a row's true class. It is infinite if
/// any of those is 0: nothing is clipped. The matrix has a column for each of `classes`.
pub fn log_loss<L: PartialEq>(
    truth: &[L],
    classes: &[L],
    probabilities: MatRef<'_, f64>,
) -> Result<f64> {
    check_lengths(truth.len(), probabilities.nrows())?;
    check::rows("the probabilities", probabilities.into(), classes.len())?;
    let loss = |(row, label): (usize, &L)| {
        let fault =
            |what, value: String, requirement| Error::Entry { what, row, value, requirement };
        let given = probabilities.row(row);
        if given.iter().any(|&p| p < 0.0) || (given.sum() - 1.0).abs() > 1e-5 {
            return Err(fault(
                "sum of the probabilities",
                given.sum().to_string(),
                "1, with none negative",
            ));
        }
        let class = classes.iter().position(|class| class == label);
        Ok(-given[class.ok_or_else(|| fault("label", "unknown".into(), "one of the classes"))?]
            .ln())
    };
    Ok(truth.iter().enumerate().map(loss).sum::<Result<f64>>()? / truth.len() as f64)
}

/// The rates of calling a row positive when its score is at least the threshold.
#[derive(Clone, Copy, Debug, PartialEq)]
#[allow(missing_docs, reason = "the names are the usual ones")]
pub struct RocPoint {
    pub threshold: f64,
    pub false_positive_rate: f64,
    pub true_positive_rate: f64,
}

/// The receiver operating characteristic of scores that should be higher for one class.
#[derive(Clone, Debug, PartialEq)]
pub struct Roc(Vec<RocPoint>);

impl Roc {
    /// The curve of the class `positive` against all others. Both must occur.
    pub fn new<L: PartialEq>(truth: &[L], positive: &L, scores: &[f64]) -> Result<Self> {
        check_lengths(truth.len(), scores.len())?;
        check::entries("score", scores, "finite", f64::is_finite)?;
        let mut rows: Vec<(f64, bool)> =
            scores.iter().zip(truth).map(|(&score, label)| (score, label == positive)).collect();
        rows.sort_unstable_by(|a, b| b.0.total_cmp(&a.0));
        let positives = rows.iter().filter(|row| row.1).count();
        if positives == 0 || positives == rows.len() {
            return Err(Error::Empty(if positives == 0 {
                "positive rows"
            } else {
                "negative rows"
            }));
        }
        let point = |threshold, called: usize, hits: usize| RocPoint {
            threshold,
            false_positive_rate: (called - hits) as f64 / (rows.len() - positives) as f64,
            true_positive_rate: hits as f64 / positives as f64,
        };
        let (mut points, mut called, mut hits) = (vec![point(f64::INFINITY, 0, 0)], 0, 0);
        for tied in rows.chunk_by(|a, b| a.0 == b.0) {
            (called, hits) = (called + tied.len(), hits + tied.iter().filter(|row| row.1).count());
            points.push(point(tied[0].0, called, hits));
        }
        Ok(Self(points))
    }

    /// From (0, 0) to (1, 1), with a point for each distinct score.
    pub fn points(&self) -> &[RocPoint] {
        &self.0
    }

    /// The area under the curve: the chance that a positive row outscores a negative one, with a
    /// tie counting half.
    pub fn auc(&self) -> f64 {
        let trapezium = |pair: &[RocPoint]| {
            (pair[1].false_positive_rate - pair[0].false_positive_rate)
                * pair[0].true_positive_rate.midpoint(pair[1].true_positive_rate)
        };
        self.0.windows(2).map(trapezium).sum()
    }
}
