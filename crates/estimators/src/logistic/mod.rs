//! Logistic regression.

mod curvature;
mod loss;
mod model;
mod odds;
mod rule;
mod solver;
mod start;

use faer::{Mat, MatRef};
use loss::Loss;
use mercer_core::{Classes, Context, Ending, Error, Fit, Result, RowMajor, Rows, Sample, check};
use mercer_linalg_utils::{AffineMap, dense};
use model::Fitted;
pub use model::LogisticModel;
pub use rule::LogisticRule;

/// Logistic regression: minimises `Σᵢ −ln p(yᵢ | xᵢ) + λ ‖w‖²`, with `λ = 0` unless given.
///
/// With two classes, `b + w·x` is the log odds of the later one. With more, each class has its own
/// `b` and `w` in a softmax, and they add up to zero over the classes. No intercept is penalised.
///
/// It is solved to rounding whatever the columns' scales. Without a penalty, a column that is a
/// combination of earlier ones gets the coefficient 0.
///
/// # Cost
///
/// With `k` classes, a step is a pass of `O(ndk)`. A Hessian takes `O(nd²k² + d³k³)`, so it is
/// formed again only once the steps since have cost as much.
///
/// # Errors
///
/// - [`Error::Separated`] if `λ = 0` and a hyperplane separates the classes, even with some rows on
///   it: no finite fit is then best.
/// - [`Error::OneClass`] if all the labels are the same.
/// - [`Error::Parameter`] if `λ` is negative, or there are over 1,000 classes.
/// - [`Error::NotConverged`] if rounding stalls the solver, as on nearly collinear columns.
///
/// # Example
///
/// ```
/// use mercer_estimators::prelude::*;
///
/// let x = mat![[0.0], [0.0], [1.0], [1.0], [1.0], [1.0]];
/// let model = Logistic::new().fit(&x, &["no", "yes", "no", "yes", "yes", "yes"])?;
/// assert!((model.coefficients()[(0, 0)] - 3f64.ln()).abs() < 1e-10);
/// assert!(Logistic::new().fit(&x, &["no", "no", "no", "yes", "yes", "yes"]).is_err());
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone, Copy, Debug, Default)]
pub struct Logistic {
    lambda: f64,
}

impl Logistic {
    /// The maximum-likelihood estimator.
    pub fn new() -> Self {
        Self::default()
    }

    /// Sets the penalty. scikit-learn's `C` is `1 / (2λ)`.
    pub fn lambda(self, lambda: f64) -> Self {
        Self { lambda }
    }

    fn fit_codes(
        &self,
        sample: &Sample<'_>,
        codes: &[u32],
        k: usize,
        context: Context<'_>,
    ) -> Result<Fitted> {
        check::non_negative("lambda", self.lambda)?;
        let mut loss = Loss::new(sample, codes, k, self.lambda)?;
        if self.lambda == 0.0 {
            // Wide data is nearly always separable, which is far quicker to find than its aliases.
            if loss.scatter.is_none() && solver::finds_separation(&loss) {
                return Err(Error::Separated { completely: true });
            }
            loss.find_aliases();
        }
        let (optimum, iterations) = solver::minimize(&mut loss, context)?;
        let d = sample.rows().width();

        // The first class's parameters are held at zero while solving.
        let spread = |by_class: MatRef<'_, f64>, class: usize| -> Mat<f64> {
            let part = |class: usize| by_class.subcols((class - 1) * (d + 1), d + 1);
            let own = if class == 0 {
                Mat::zeros(by_class.nrows(), d + 1)
            } else {
                part(class).to_owned()
            };
            (1..k).filter(|_| k > 2).fold(own, |centred, other| centred - part(other) / k as f64)
        };
        let rows: Vec<Mat<f64>> =
            (0..k).map(|class| spread(dense::row(&optimum.theta), class)).collect();
        let rows = dense::stack(&rows.iter().map(Mat::as_ref).collect::<Vec<_>>());
        let weights = RowMajor::copy_of(rows.subcols(0, d).into());
        let scores = AffineMap {
            origin: loss.origin.clone(),
            weights,
            levels: rows.col_as_slice(d).to_vec(),
        };

        let mut errors = Vec::new();
        if self.lambda == 0.0 {
            let whitening = curvature::factor(&loss, &optimum)?.whitening();
            for class in usize::from(k == 2)..k {
                let part = spread(whitening.as_ref(), class);
                let at_zero = part.col(d)
                    - dense::product(part.subcols(0, d), dense::column(&loss.origin)).col(0);
                errors.push(at_zero.norm_l2());
                errors.extend(part.subcols(0, d).col_iter().map(|column| column.norm_l2()));
            }
        }
        check::no_overflow("a coefficient", &[&scores.intercepts()[..], &errors].concat())?;
        Ok(Fitted {
            scores,
            errors,
            ending: Ending { iterations, objective: optimum.value, converged: true },
        })
    }
}

impl<L: PartialOrd + Clone> Fit<[L]> for Logistic {
    type Model = LogisticModel<L>;

    fn fit_with(&self, x: Rows<'_>, y: &[L], context: Context<'_>) -> Result<LogisticModel<L>> {
        let sample = Sample::deferred(x, context)?;
        let Classes { names, codes } = Classes::to_tell_apart(&sample.keep("labels", y)?)?;
        Ok(LogisticModel {
            fitted: self.fit_codes(&sample, &codes, names.len(), context)?,
            classes: names,
        })
    }
}
