use faer::Mat;
use mercer_core::{Classes, Context, Fit, Predict, Probabilities, Result, Rows, Sample, check};

use crate::greatest::first_greatest;

/// The majority rule: the constant with the least training error, which is the baseline to beat.
///
/// It ignores the columns, and always predicts the class of greatest weight; of equals, the first.
///
/// # Cost
///
/// One pass, to check the values.
///
/// # Errors
///
/// Only those of [every estimator](crate#errors).
///
/// # Example
///
/// ```
/// use mercer_estimators::prelude::*;
///
/// let model = Majority.fit(&mat![[0.0], [1.0], [2.0]], &["no", "yes", "yes"])?;
/// assert_eq!(model.predict(&mat![[0.0]])?, ["yes"]);
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone, Copy, Debug, Default)]
pub struct Majority;

impl<L: PartialOrd + Clone> Fit<[L]> for Majority {
    type Model = MajorityModel<L>;

    fn fit_with(&self, x: Rows<'_>, y: &[L], context: Context<'_>) -> Result<MajorityModel<L>> {
        let sample = Sample::new(x, context)?;
        let Classes { names, codes } = Classes::of(&sample.keep("labels", y)?)?;
        let mut totals = vec![0.0; names.len()];
        for (row, &class) in codes.iter().enumerate() {
            totals[class as usize] += sample.weights().of(row);
        }
        Ok(MajorityModel { classes: names, totals, width: x.width() })
    }
}

/// A constant classifier. Its probabilities are the classes' shares of the training weight.
#[derive(Clone, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct MajorityModel<L> {
    classes: Vec<L>,
    totals: Vec<f64>,
    width: usize,
}

impl<L> MajorityModel<L> {
    fn check(&self, x: Rows<'_>) -> Result<()> {
        let sized = !self.classes.is_empty() && self.totals.len() == self.classes.len();
        let positive = self.totals.iter().all(|total| *total > 0.0);
        check::intact(sized && positive, "its weights do not match its classes")?;
        check::queries(x, self.width)
    }
}

impl<L: Clone> Predict for MajorityModel<L> {
    type Output = L;

    fn predict<'a>(&self, x: impl Into<Rows<'a>>) -> Result<Vec<L>> {
        let x = x.into();
        self.check(x)?;
        let heaviest = first_greatest(self.totals.len(), |class| self.totals[class]);
        Ok(vec![self.classes[heaviest].clone(); x.len()])
    }
}

impl<L: Clone> Probabilities for MajorityModel<L> {
    fn classes(&self) -> &[L] {
        &self.classes
    }

    fn probabilities<'a>(&self, x: impl Into<Rows<'a>>) -> Result<Mat<f64>> {
        let (x, whole) = (x.into(), self.totals.iter().sum::<f64>());
        self.check(x)?;
        check::memory("the probabilities", x.len(), self.totals.len())?;
        Ok(Mat::from_fn(x.len(), self.totals.len(), |_, class| self.totals[class] / whole))
    }
}
