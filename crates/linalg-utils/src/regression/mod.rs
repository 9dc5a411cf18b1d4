//! Least squares and ridge regression, to the last digit that the data determines.
//!
//! One pass gives the joint scatter of the columns and the targets, and on well-conditioned data
//! solving the normal equations ends the matter. Otherwise the factor comes from QR, and the
//! solution is refined with residuals in twice the working precision.

mod leave_one_out;
mod penalty;
mod refinement;
mod wide;

use faer::Mat;
pub use leave_one_out::PathPoint;
use mercer_core::{Result, RowMajor, Rows, Sample, Weights, check};
pub use penalty::Penalty;
use qd::Quad;
use refinement::Estimate;
pub use wide::WideDesign;

use crate::products::dot;
use crate::{DataSummary, Factor, Moments, Scatter, dense};

/// The accuracy asked of the factor. Standard errors have it; coefficients are refined beyond it.
const FACTOR_ACCURACY: f64 = 1e-10;

/// A solution whose likely relative error is above this is refined.
const GOOD_ENOUGH: f64 = 1e-13;

/// A fitted linear function: `level + coefficients·(x − origin)`, or `intercept + coefficients·x`.
#[derive(Clone, Debug, PartialEq)]
pub struct Line {
    /// The slope along each column.
    pub coefficients: Vec<f64>,
    /// The value at zero.
    pub intercept: f64,
    /// The columns' means, or zero if there is no intercept.
    pub origin: Vec<f64>,
    /// The value at the origin.
    pub level: f64,
}

/// A target's line, and its weighted sums of squares.
#[derive(Clone, Debug)]
pub struct Solution {
    /// The fitted function.
    pub line: Line,
    /// Of the residuals. It is only meaningful without a penalty.
    pub residual_squares: f64,
    /// Of the targets about their mean, or about zero if there is no intercept.
    pub total_squares: f64,
}

/// Weighted rows and their targets, summarised for any number of solves.
#[derive(Debug)]
pub struct Design<'a> {
    rows: Rows<'a>,
    targets: Rows<'a>,
    weights: Weights<'a>,
    /// With a summary, the rows and targets above are those of its root.
    summary: Option<&'a DataSummary>,
    intercept: bool,
    /// Of the columns and then the targets.
    moments: Moments,
    /// What each is taken about: its mean with an intercept, and zero without.
    centers: Vec<Quad>,
    /// Their products: about their means with an intercept, and about zero without.
    gram: Mat<f64>,
    /// A further row in those products, or nothing.
    extra_row: Vec<f64>,
}

impl<'a> Design<'a> {
    /// Summarises a sample, whose values it checks on the way, with a row of checked targets for each row.
    pub fn new(sample: &'a Sample<'a>, targets: Rows<'a>, intercept: bool) -> Result<Self> {
        let design = Self::of_checked(sample.rows(), targets, sample.weights(), intercept)?;
        design.moments.vouch_for(sample)?;
        check::no_overflow("a sum of squares", &[design.gram.diagonal().column_vector().sum()])?;
        Ok(design)
    }

    /// The same for rows, targets and weights that have all been checked.
    pub fn of_checked(
        rows: Rows<'a>,
        targets: Rows<'a>,
        weights: Weights<'a>,
        intercept: bool,
    ) -> Result<Self> {
        let size = rows.width() + targets.width();
        check::memory("the products of the columns", 8 * size, size)?;
        let scatter = Scatter::joint(&[rows, targets], weights);
        let gram = if intercept { scatter.matrix() } else { scatter.about_zero() };
        let moments = scatter.into_moments();
        Ok(Self {
            rows,
            targets,
            weights,
            summary: None,
            intercept,
            centers: centers(&moments, size, intercept),
            moments,
            gram,
            extra_row: Vec::new(),
        })
    }

    /// The same from a summary with targets. It has no [`Self::path`].
    pub fn of_summary(summary: &'a DataSummary, intercept: bool) -> Result<Self> {
        check::at_least("the number of targets in the summary", summary.targets(), 1)?;
        let (size, moments) = (summary.root().ncols(), summary.moments().clone());
        check::memory("the products of the columns", 8 * size, size)?;
        let (rows, targets) = summary.root().split_at_col(summary.width());
        let gram =
            if intercept { summary.scatter() } else { moments.about_zero(summary.scatter()) };
        check::no_overflow("a sum of squares", &[gram.diagonal().column_vector().sum()])?;
        Ok(Self {
            rows: rows.into(),
            targets: targets.into(),
            weights: Weights(None),
            summary: Some(summary),
            intercept,
            centers: centers(&moments, size, intercept),
            moments,
            gram,
            extra_row: Vec::new(),
        })
    }

    /// The number of targets.
    pub fn targets(&self) -> usize {
        self.targets.width()
    }

    fn add_row(&mut self, row: Vec<f64>) {
        dense::add_product(self.gram.as_mut(), 1.0, dense::column(&row), dense::row(&row));
        self.extra_row = row;
    }

    /// The total weight of the rows.
    pub fn weight(&self) -> f64 {
        self.moments.weight()
    }

    /// The factor of the normal equations' matrix, without the columns that are dependent.
    pub fn factor(&self, penalty: Penalty<'_>) -> Factor {
        let d = self.rows.width();
        let plain = self.gram.submatrix(0, 0, d, d);
        let penalised = (penalty.lambda > 0.0).then(|| {
            let mut gram = plain.to_owned();
            penalty.add_to(gram.as_mut());
            gram
        });
        let gram = penalised.as_ref().map_or(plain, Mat::as_ref);
        let root = || dense::stack(&[self.root().subcols(0, d), penalty.root(d).as_ref()]);
        let rounding =
            self.summary.map_or_else(|| self.moments.rounding(self.rows), DataSummary::rounding);
        Factor::new(gram, &rounding[..d], FACTOR_ACCURACY, root)
    }

    /// Short vectors, one to a row, that have the same products as the columns and then the targets.
    pub fn compressed(&self) -> RowMajor {
        let exact = vec![0.0; self.gram.nrows()];
        let factor = Factor::new(self.gram.as_ref(), &exact, FACTOR_ACCURACY, || self.root());
        // Constant data has no rank, and vectors need a length.
        match factor.kept() {
            [] => RowMajor::zeros(exact.len(), 1),
            _ => RowMajor::copy_of(factor.echelon().transpose().into()),
        }
    }

    fn root(&self) -> Mat<f64> {
        let centred = match self.summary {
            Some(summary) => summary.root().to_owned(),
            None => Scatter::root(&[self.rows, self.targets], self.weights),
        };
        let offset = dense::row(&self.moments.mean()) * self.weight().sqrt();
        let mut parts = vec![centred.as_ref()];
        parts.extend((!self.intercept).then_some(offset.as_ref()));
        parts.extend((!self.extra_row.is_empty()).then(|| dense::row(&self.extra_row)));
        dense::stack(&parts)
    }

    /// Solves for one target, with the [`Self::factor`] of the same penalty.
    pub fn solve(&self, target: usize, factor: &Factor, penalty: Penalty<'_>) -> Result<Solution> {
        let d = self.rows.width();
        let (products, total_squares) =
            (&self.gram.col_as_slice(d + target)[..d], self.gram[(d + target, d + target)]);
        let mut coefficients = products.to_vec();
        factor.solve(&mut coefficients);
        let mut residual_squares = total_squares - dot(products, &coefficients);

        let mut estimate = self.through_the_means(target, &coefficients);
        if self.needs_refinement(factor, &estimate, residual_squares, total_squares) {
            residual_squares = refinement::refine(self, target, factor, penalty, &mut estimate);
        }
        Ok(Solution {
            line: self.rounded(&estimate)?,
            residual_squares: residual_squares.max(0.0),
            total_squares,
        })
    }

    /// The line with these coefficients and the best intercept for a target.
    pub fn line(&self, target: usize, coefficients: &[f64]) -> Result<Line> {
        self.rounded(&self.through_the_means(target, coefficients))
    }

    fn through_the_means(&self, target: usize, coefficients: &[f64]) -> Estimate {
        let mut estimate = Estimate {
            coefficients: coefficients.iter().map(|&value| value.into()).collect(),
            intercept: Quad::ZERO,
        };
        estimate.intercept =
            self.centers[self.rows.width() + target] - estimate.at(|j| self.centers[j]);
        estimate
    }

    fn rounded(&self, estimate: &Estimate) -> Result<Line> {
        let origin: Vec<f64> = (0..self.rows.width()).map(|j| self.centers[j].0).collect();
        let coefficients: Vec<f64> = estimate.coefficients.iter().map(|value| value.0).collect();
        let (intercept, level) = (estimate.intercept.0, estimate.at(|j| origin[j].into()).0);
        check::no_overflow("a coefficient", &[dot(&coefficients, &origin), intercept, level])?;
        Ok(Line { coefficients, intercept, origin, level })
    }

    /// Whether rounding in the normal equations is likely to show. A coefficient that explains less
    /// than the noise does is judged against one that would explain as much.
    fn needs_refinement(
        &self,
        factor: &Factor,
        estimate: &Estimate,
        residual_squares: f64,
        total_squares: f64,
    ) -> bool {
        // Each is the length of a vector over the rows.
        let effects: Vec<f64> = (0..self.rows.width())
            .map(|j| estimate.coefficients[j].0 * self.gram[(j, j)].sqrt())
            .collect();
        let noise = residual_squares.max(0.0).sqrt();
        let error = f64::EPSILON
            * factor.condition().powi(2)
            * dense::column(&effects).norm_l2().max(total_squares.sqrt());
        let smallest =
            factor.kept().iter().map(|&j| effects[j].abs()).fold(f64::INFINITY, f64::min);

        let offsets: Vec<f64> =
            factor.kept().iter().map(|&j| self.centers[j].0 / self.gram[(j, j)].sqrt()).collect();
        let intercept_error = error * dense::column(&offsets).norm_l2() * self.weight().sqrt();
        let intercept = estimate.intercept.0.abs() * self.weight().sqrt();
        let accurate = error <= GOOD_ENOUGH * smallest.max(noise)
            && intercept_error <= GOOD_ENOUGH * intercept.max(noise);
        !accurate || residual_squares < 1e-5 * total_squares
    }
}

fn centers(moments: &Moments, size: usize, intercept: bool) -> Vec<Quad> {
    (0..size).map(|j| if intercept { moments.precise_mean(j) } else { Quad::ZERO }).collect()
}
