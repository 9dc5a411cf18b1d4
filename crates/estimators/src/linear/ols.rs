use faer::{Mat, MatMut};
use mercer_core::{Context, Error, Predict, Result, RowMajor, Rows, Sample, check};
use mercer_linalg_utils::products::projected_norms;
use mercer_linalg_utils::regression::{Design, Line, Penalty, Solution, WideDesign};
use mercer_linalg_utils::{DataSummary, dense};

use super::{LinearModel, OlsSummary, is_wide, linear_estimator};
use crate::inference::{Coefficient, Interval, f_tail, t_radius};

/// Ordinary least squares: minimises `Σᵢ (yᵢ − b − w·xᵢ)²`.
///
/// As in R, a column that is a combination of earlier ones is *aliased*: it gets the coefficient 0
/// and no standard error. Weights count as repeated rows, in the degrees of freedom too.
///
/// # Cost
///
/// One pass of `O(nd²)`, and more only where rounding would otherwise show. The data is copied only
/// if it has more columns than rows.
///
/// # Errors
///
/// Only those of [every estimator](crate#errors). An interval needs more rows than coefficients, or
/// is [`Error::TooFewRows`].
///
/// # Example
///
/// ```
/// use mercer_estimators::prelude::*;
///
/// let x = mat![[1.0, 2.0], [2.0, 4.0], [3.0, 6.0]];
/// let model = Ols::new().fit(&x, &[3.0, 5.0, 7.0])?;
/// assert_eq!((model.intercept(), model.coefficients()), (1.0, &[2.0, 0.0][..]));
/// assert_eq!(model.aliased(), [1]);
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone, Copy, Debug)]
pub struct Ols {
    intercept: bool,
}

impl Default for Ols {
    fn default() -> Self {
        Self { intercept: true }
    }
}

impl Ols {
    /// With an intercept.
    pub fn new() -> Self {
        Self::default()
    }

    /// Whether to fit an intercept.
    pub fn intercept(self, intercept: bool) -> Self {
        Self { intercept }
    }

    /// Fits a model for each of a summary's targets.
    pub fn fit_summary_several(&self, summary: &DataSummary) -> Result<Vec<OlsModel>> {
        self.solve(&Design::of_summary(summary, self.intercept)?, &|j| j, summary.width())
    }

    fn fit_targets(
        &self,
        sample: &Sample<'_>,
        targets: Rows<'_>,
        _: Context<'_>,
    ) -> Result<Vec<OlsModel>> {
        let (rows, d) = (sample.rows(), sample.rows().width());
        if !is_wide(rows) {
            return self.solve(&Design::new(sample, targets, self.intercept)?, &|j| j, d);
        }
        // Most columns are aliased, and finding the rest first spares a d × d matrix.
        let mut columns = WideDesign::new(sample, targets, self.intercept)?.independent_columns();
        columns.resize(columns.len().max(1), 0);
        let all = RowMajor::copy_of(rows);
        let narrow = Mat::from_fn(rows.len(), columns.len(), |i, j| all.row(i)[columns[j]]);
        let sample = Sample::deferred((&narrow).into(), sample.context())?;
        self.solve(&Design::new(&sample, targets, self.intercept)?, &|j| columns[j], d)
    }

    /// Solves a design whose columns each have a `place` in data of this `width`.
    fn solve(
        &self,
        design: &Design<'_>,
        place: &dyn Fn(usize) -> usize,
        width: usize,
    ) -> Result<Vec<OlsModel>> {
        let factor = design.factor(Penalty::default());
        let widen = |values: Vec<f64>| {
            if values.len() == width {
                return values;
            }
            let mut wide = vec![0.0; width];
            values.into_iter().enumerate().for_each(|(j, value)| wide[place(j)] = value);
            wide
        };
        let rank = factor.kept().len();
        let mut whitening = RowMajor::zeros(rank, width);
        let view = MatMut::from_row_major_slice_mut(whitening.values_mut(), rank, width);
        factor.write_whitening(view, place);
        check::no_overflow("the coefficients' covariance", whitening.values())?;
        let model = |(target, whitening)| {
            let Solution { line, residual_squares, total_squares } =
                design.solve(target, &factor, Penalty::default())?;
            Ok(OlsModel {
                line: LinearModel::new(Line {
                    coefficients: widen(line.coefficients),
                    origin: widen(line.origin),
                    ..line
                })?,
                has_intercept: self.intercept,
                whitening,
                weight: design.weight(),
                residual_squares,
                total_squares,
            })
        };
        std::iter::repeat_n(whitening, design.targets()).enumerate().map(model).collect()
    }
}

linear_estimator!(Ols, OlsModel);

/// A least-squares fit. Its inference assumes independent normal errors of one variance.
#[derive(Clone, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct OlsModel {
    line: LinearModel,
    has_intercept: bool,
    /// `R⁻ᵀ`, so that the coefficients' covariance is `σ²` times its Gram matrix.
    whitening: RowMajor,
    weight: f64,
    residual_squares: f64,
    total_squares: f64,
}

impl OlsModel {
    /// The columns that are combinations of earlier ones, or of the intercept.
    pub fn aliased(&self) -> Vec<usize> {
        let lengths = self.whitening.view().col_iter().map(|column| column.norm_max());
        lengths.enumerate().filter(|&(_, length)| length == 0.0).map(|(j, _)| j).collect()
    }

    /// The coefficients' tests, and the measures of fit. It prints as R's `summary` does.
    pub fn summary(&self) -> OlsSummary {
        let (sd, degrees_of_freedom) = (self.residual_sd(), self.degrees_of_freedom());
        let term = |estimate, length: f64| Coefficient {
            estimate,
            standard_error: sd.filter(|_| length > 0.0).map(|sd| sd * length),
            degrees_of_freedom,
        };
        let lengths = self.whitening.view().col_iter().map(|column| column.norm_l2());
        let zero = vec![0.0; self.whitening.width()];
        let at_zero = self.leverage(dense::row(&zero)).map_or(0.0, |leverage| leverage[0].sqrt());

        let (rank, explained) =
            (self.whitening.len() as f64, (self.total_squares - self.residual_squares).max(0.0));
        let r_squared = (self.total_squares > 0.0).then(|| explained / self.total_squares);
        let f = sd.map(|sd| explained / rank / (sd * sd)).filter(|f| rank > 0.0 && !f.is_nan());
        OlsSummary {
            names: Vec::new(),
            intercept: self.has_intercept.then(|| term(self.intercept(), at_zero)),
            coefficients: self
                .coefficients()
                .iter()
                .zip(lengths)
                .map(|(&w, length)| term(w, length))
                .collect(),
            residual_sd: sd,
            degrees_of_freedom,
            rank: self.whitening.len(),
            r_squared,
            adjusted_r_squared: sd
                .and(r_squared)
                .map(|r| 1.0 - (1.0 - r) * (degrees_of_freedom + rank) / degrees_of_freedom),
            f_statistic: f,
            f_p_value: f.map(|f| f_tail(f, rank, degrees_of_freedom)),
        }
    }

    /// Each row's `xᵀ(XᵀWX)⁻¹x`. For a training row, that times its weight is its share in its own
    /// fitted value, and those shares add up to the number of coefficients.
    pub fn leverage<'a>(&self, x: impl Into<Rows<'a>>) -> Result<Vec<f64>> {
        let (x, origin) = (x.into(), &self.line.map.origin);
        check::queries(x, origin.len())?;
        check::intact(
            self.whitening.width() == origin.len(),
            "its covariance does not match its coefficients",
        )?;
        let of_intercept = f64::from(self.has_intercept) / self.weight;
        let leverages: Vec<f64> = projected_norms(x, origin, self.whitening.view())
            .iter()
            .map(|norm| norm + of_intercept)
            .collect();
        check::no_overflow("a leverage", &leverages)?;
        Ok(leverages)
    }

    /// For each row, the interval that holds its mean target with a probability such as 0.95.
    pub fn confidence_intervals<'a>(
        &self,
        x: impl Into<Rows<'a>>,
        level: f64,
    ) -> Result<Vec<Interval>> {
        self.intervals(x.into(), level, 0.0)
    }

    /// For each row, the interval that holds one new target with a probability such as 0.95.
    pub fn prediction_intervals<'a>(
        &self,
        x: impl Into<Rows<'a>>,
        level: f64,
    ) -> Result<Vec<Interval>> {
        self.intervals(x.into(), level, 1.0)
    }

    fn intervals(&self, x: Rows<'_>, level: f64, noise: f64) -> Result<Vec<Interval>> {
        let more_than = self.whitening.len() + usize::from(self.has_intercept);
        let sd = self.residual_sd().ok_or(Error::TooFewRows {
            what: "an interval",
            more_than,
            found: self.weight,
        })?;
        let radius = sd * t_radius(level, self.degrees_of_freedom())?;
        let rows = self.predict(x)?.into_iter().zip(self.leverage(x)?);
        Ok(rows
            .map(|(center, leverage)| Interval::around(center, radius * (noise + leverage).sqrt()))
            .collect())
    }

    fn degrees_of_freedom(&self) -> f64 {
        (self.weight - self.whitening.len() as f64 - f64::from(self.has_intercept)).max(0.0)
    }

    fn residual_sd(&self) -> Option<f64> {
        (self.degrees_of_freedom() > 1e-9)
            .then(|| (self.residual_squares.max(0.0) / self.degrees_of_freedom()).sqrt())
    }
}
