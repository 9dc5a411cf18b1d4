//! Probabilities from decision values.

mod curve;
mod folds;
mod model;

use std::fmt::Debug;

use curve::{Case, Curve};
use folds::Share;
use mercer_core::{
    Classes, Context, Decisions, Error, Fit, Result, Rows, Sample, check, class_pairs,
};
pub use model::CalibratedModel;

/// The shape of the map from a decision value to a probability.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Calibration {
    /// Platt's logistic curve. With only two parameters, it suits few rows.
    Sigmoid,
    /// The best of all curves that never fall. It needs about a thousand rows to do better.
    Isotonic,
}

/// Probabilities for any classifier that has [`Decisions`]: for each pair of classes, the curve
/// that never falls and has the least log loss on held-out decision values.
///
/// The classifier is fitted once without each fold, so that every row gets decision values from a
/// model that has not seen it, and once more to all the rows. The curves' targets are Platt's, a
/// little short of 0 and 1, so no class is ever certain. With more than two classes, the pairs
/// share that doubt out, and are coupled by Wu, Lin and Weng's second method. The model predicts
/// the most probable class, which near a boundary may not be the classifier's own.
///
/// Every fold gets its share of each class. Copies of a row stay in one fold, as does a row's
/// weight, so oversampling leaks nothing. Only a row that plainly recurs is spread over folds: one
/// that comes with several labels, or makes up a tenth of its class.
///
/// # Cost
///
/// `folds + 1` fits. With `k > 2` classes, a prediction adds `O(k³)` to the classifier's.
///
/// # Errors
///
/// - [`Error::RareClass`] if a class has a single row, and [`Error::OneClass`] if there is one
///   class.
/// - [`Error::Parameter`] if there are fewer than two folds, or over 1,000 classes.
/// - The classifier's own; from a fit without a fold, inside [`Error::Calibrating`].
///
/// # Example
///
/// ```
/// use mercer_estimators::prelude::*;
///
/// let x = Mat::from_fn(20, 1, |i, _| i as f64);
/// let y: Vec<bool> = (0..20).map(|i| i >= 10).collect();
/// let timid = Logistic::new().lambda(1e4);
/// let model = Calibrated::new(timid, Calibration::Isotonic).fit(&x, &y)?;
/// assert!(model.classifier().probabilities(&x)?[(19, 1)] < 0.55);
/// assert!(model.probabilities(&x)?[(19, 1)] > 0.9);
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Calibrated<E> {
    classifier: E,
    calibration: Calibration,
    folds: usize,
    seed: u64,
}

impl<E> Calibrated<E> {
    /// With five folds. The classifier may be a pipeline, all of which is then refitted in each.
    pub fn new(classifier: E, calibration: Calibration) -> Self {
        Self { classifier, calibration, folds: 5, seed: 0 }
    }

    /// Sets the number of folds.
    pub fn folds(self, folds: usize) -> Self {
        Self { folds, ..self }
    }

    /// Seeds the dealing of rows into folds. The default is 0.
    pub fn seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    /// For each pair of classes, its rows' decision values from the fits that left them out.
    fn held_out<L: Clone>(
        &self,
        x: Rows<'_>,
        classes: &Classes<L>,
        shares: &[Share],
    ) -> Result<Vec<Vec<Case>>>
    where
        E: Fit<[L], Model: Decisions>,
    {
        let (Classes { names, codes }, k) = (classes, classes.names.len());
        let mut cases = vec![Vec::new(); class_pairs(k).count()];
        let class_totals = |shares: &[&Share]| {
            let mut totals = vec![0.0; k];
            shares.iter().for_each(|share| totals[codes[share.row] as usize] += share.weight);
            totals
        };
        let totals = class_totals(&Vec::from_iter(shares));
        for fold in 0..self.folds.min(shares.len()) {
            let (test, train): (Vec<&Share>, Vec<&Share>) =
                shares.iter().partition(|share| share.fold == fold);
            let (rows, mut weights): (Vec<usize>, Vec<f64>) = train
                .chunk_by(|a, b| a.row == b.row)
                .map(|parts| (parts[0].row, parts.iter().map(|part| part.weight).sum::<f64>()))
                .unzip();
            // With each class's whole weight, a penalty or a share means what it does in the last fit.
            let kept = class_totals(&train);
            for (weight, &row) in weights.iter_mut().zip(&rows) {
                let class = codes[row] as usize;
                *weight *= totals[class] / kept[class];
            }
            let labels = Vec::from_iter(rows.iter().map(|&row| names[codes[row] as usize].clone()));
            let context = Context::default().weights(&weights);
            let model = self.classifier.fit_with(x.pick(&rows), &labels, context);
            let model = model.map_err(|cause| Error::Calibrating(Box::new(cause)))?;

            for test in test.chunks(model::rows_at_once(k)) {
                let rows = Vec::from_iter(test.iter().map(|share| share.row));
                let values = model::decisions(&model, x.pick(&rows), k)?;
                for (pair, (earlier, later)) in class_pairs(k).enumerate() {
                    for (&&Share { row, weight, .. }, &value) in
                        test.iter().zip(values.col(pair).iter())
                    {
                        let class = codes[row] as usize;
                        if class == earlier || class == later {
                            cases[pair].push(Case { value, later: class == later, weight });
                        }
                    }
                }
            }
        }
        Ok(cases)
    }
}

impl<L, E> Fit<[L]> for Calibrated<E>
where
    L: PartialOrd + Clone + Debug,
    E: Fit<[L], Model: Decisions>,
{
    type Model = CalibratedModel<E::Model, L>;

    fn fit_with(&self, x: Rows<'_>, y: &[L], context: Context<'_>) -> Result<Self::Model> {
        check::at_least("the number of folds", self.folds, 2)?;
        let sample = Sample::new(x, context)?;
        let classes = Classes::to_tell_apart(&sample.keep("labels", y)?)?;
        let k = classes.names.len();
        check::memory("the held-out decision values", sample.rows().len(), 3 * (k - 1))?;
        let shares =
            folds::deal(&sample, &classes.codes, k, self.folds, self.seed).map_err(|class| {
                Error::RareClass { class, name: format!("{:?}", classes.names[class]) }
            })?;

        let classifier = self.classifier.fit_with(x, y, context)?;
        let cases = self.held_out(sample.rows(), &classes, &shares)?;
        let curves = cases.into_iter().map(|cases| Curve::fit(self.calibration, cases, k - 1));
        Ok(CalibratedModel {
            classifier,
            curves: curves.collect::<Result<_>>()?,
            classes: classes.names,
        })
    }
}
