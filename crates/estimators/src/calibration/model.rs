use faer::{Mat, MatMut};
use mercer_core::{Decisions, Error, Predict, Probabilities, Result, Rows, check, class_pairs};
use mercer_linalg_utils::{Cholesky, parallel};

use super::Calibration;
use super::curve::Curve;
use crate::greatest::first_greatest;

/// The least probability that a pair gives either of its classes, which keeps the log loss finite.
const LEAST: f64 = 1e-12;

/// A classifier with calibrated probabilities. It predicts the most probable class; of equals, the first.
#[derive(Clone, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct CalibratedModel<M, L> {
    pub(super) classifier: M,
    pub(super) classes: Vec<L>,
    /// One for each pair of classes.
    pub(super) curves: Vec<Curve>,
}

impl<M, L> CalibratedModel<M, L> {
    /// The classifier, fitted to all the rows.
    pub fn classifier(&self) -> &M {
        &self.classifier
    }

    /// The shape of its curves.
    pub fn calibration(&self) -> Calibration {
        match self.curves.first() {
            Some(Curve::Isotonic(_)) => Calibration::Isotonic,
            _ => Calibration::Sigmoid,
        }
    }
}

impl<M: Decisions, L: Clone> Predict for CalibratedModel<M, L> {
    type Output = L;

    fn predict<'a>(&self, x: impl Into<Rows<'a>>) -> Result<Vec<L>> {
        let probabilities = self.probabilities(x)?;
        let likeliest =
            |row: faer::RowRef<'_, f64>| first_greatest(row.ncols(), |class| row[class]);
        Ok(probabilities.row_iter().map(|row| self.classes[likeliest(row)].clone()).collect())
    }
}

impl<M: Decisions, L: Clone> Probabilities for CalibratedModel<M, L> {
    fn classes(&self) -> &[L] {
        &self.classes
    }

    fn probabilities<'a>(&self, x: impl Into<Rows<'a>>) -> Result<Mat<f64>> {
        let (x, k, curves) = (x.into(), self.classes.len(), &self.curves[..]);
        let sound = k >= 2 && curves.len() == k * (k - 1) / 2 && curves.iter().all(Curve::is_sound);
        check::intact(sound, "it needs a rising curve for each pair of classes")?;
        // Checked whole, so that an error has the row's own number.
        check::queries(x, x.width())?;
        check::memory("the probabilities", x.len(), k)?;
        let mut probabilities = Mat::zeros(x.len(), k);
        for start in (0..x.len().max(1)).step_by(rows_at_once(k)) {
            let rows = Vec::from_iter((start..x.len()).take(rows_at_once(k)));
            let values = decisions(&self.classifier, x.pick(&rows), k)?;
            let (out, chunk) =
                (probabilities.subrows_mut(start, rows.len()), parallel::chunk_for(256 * k * k));
            let tasks = parallel::update_rows(out, chunk, |first, out| {
                (first..).zip(out.row_iter_mut()).try_for_each(|(row, out)| {
                    let coupled = couple(k, |pair| curves[pair].at(values[(row, pair)]))?;
                    out.iter_mut().zip(coupled).for_each(|(slot, probability)| *slot = probability);
                    Ok(())
                })
            });
            tasks.into_iter().collect::<Result<()>>()?;
        }
        Ok(probabilities)
    }
}

/// Many classes have so many pairs that only some rows' decision values are held at a time.
pub(super) fn rows_at_once(classes: usize) -> usize {
    (1usize << 23).div_ceil(classes * classes)
}

pub(super) fn decisions(model: &impl Decisions, x: Rows<'_>, classes: usize) -> Result<Mat<f64>> {
    let values = model.pairwise_decisions(x)?;
    check::length("rows of decision values", x.len(), values.nrows())?;
    check::length("decision values for a row", classes * (classes - 1) / 2, values.ncols())?;
    if values.is_all_finite() { Ok(values) } else { Err(Error::Overflow("a decision value")) }
}

/// The `p` with sum 1 that minimises `Σ (rᵢⱼ pⱼ − rⱼᵢ pᵢ)²`, where `rᵢⱼ` is the probability of `i`
/// given that the class is `i` or `j`. If some `p` has exactly those ratios, it is that one.
fn couple(k: usize, later_given_pair: impl Fn(usize) -> f64) -> Result<Vec<f64>> {
    let of_later = |pair| later_given_pair(pair).clamp(LEAST, 1.0 - LEAST);
    if k == 2 {
        return Ok(vec![1.0 - of_later(0), of_later(0)]);
    }
    // Adding (Σ p)², which is constant, makes the quadratic form positive definite.
    let mut form = Mat::full(k, k, 1.0);
    for (pair, (i, j)) in class_pairs(k).enumerate() {
        let later = of_later(pair);
        let earlier = 1.0 - later;
        form[(i, i)] += later * later;
        form[(j, j)] += earlier * earlier;
        form[(i, j)] -= earlier * later;
        form[(j, i)] -= earlier * later;
    }
    let mut shares = vec![1.0; k];
    Cholesky::with_diagonal(form.as_ref(), |entry| entry)?
        .ok_or(Error::Precision("the probabilities"))?
        .solve(MatMut::from_column_major_slice_mut(&mut shares, k, 1));
    shares.iter_mut().for_each(|share| *share = share.max(LEAST));
    let total: f64 = shares.iter().sum();
    Ok(shares.into_iter().map(|share| share / total).collect())
}
