use faer::{Mat, MatRef};
use mercer_core::{Context, Error, Matrix, Result, RowMajor, Rows, Sample, Weights, check};

use super::Moments;
use super::scatter::Rooted;
use crate::dense;

/// All that least squares and PCA need of some rows, in `O(d²)` numbers however many the rows are.
///
/// Summaries of pieces merge into the summary of the whole, in any order. Each holds the means, and
/// a triangular `R` whose `RᵀR` is the scatter about them. `R` comes from QR, in `O(nd²)`, and merges
/// by QR, in `O(d³)`. Nothing is squared, so neither offsets nor collinearity cost extra digits.
///
/// ```
/// use mercer_linalg_utils::{DataSummary, faer::mat};
///
/// let first = DataSummary::of(&mat![[1.0], [2.0]], Default::default())?;
/// let second = DataSummary::of(&mat![[6.0]], Default::default())?;
/// assert_eq!(first.merge(second)?.moments().mean(), [3.0]);
/// # Ok::<(), mercer_linalg_utils::Error>(())
/// ```
#[derive(Clone, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(try_from = "Parts", into = "Parts"))]
pub struct DataSummary(Parts);

#[derive(Clone, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(deny_unknown_fields))]
struct Parts {
    /// How many of the columns, at the end, are targets.
    targets: usize,
    history: History,
    moments: Moments,
    root: RowMajor,
}

/// What the numbers came from, which says how far they can be trusted.
#[derive(Clone, Copy, Debug, Default)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(deny_unknown_fields))]
struct History {
    rows: usize,
    /// Whether any of the rows were stored as `f32`.
    single_precision: bool,
    /// The length of the longest chain of merges.
    merges: usize,
}

impl History {
    fn merge(self, other: Self) -> Self {
        Self {
            rows: self.rows.saturating_add(other.rows),
            single_precision: self.single_precision || other.single_precision,
            merges: self.merges.max(other.merges).saturating_add(1),
        }
    }
}

impl DataSummary {
    /// Summarises rows, with the context's weights.
    pub fn of<'a>(x: impl Into<Rows<'a>>, context: Context<'a>) -> Result<Self> {
        let sample = Sample::new(x.into(), context)?;
        Self::of_checked(&[sample.rows()], sample.weights())
    }

    /// Summarises rows with a regression's target.
    pub fn with_target<'a>(
        x: impl Into<Rows<'a>>,
        y: &[f64],
        context: Context<'a>,
    ) -> Result<Self> {
        let sample = Sample::new(x.into(), context)?;
        let targets = sample.targets(y)?;
        Self::of_checked(&[sample.rows(), dense::column(&targets).into()], sample.weights())
    }

    /// The same with a column of `y` for each of several targets.
    pub fn with_targets<'a>(
        x: impl Into<Rows<'a>>,
        y: impl Into<Rows<'a>>,
        context: Context<'a>,
    ) -> Result<Self> {
        let sample = Sample::new(x.into(), context)?;
        let targets = sample.target_rows(y.into())?;
        Self::of_checked(&[sample.rows(), targets.rows()], sample.weights())
    }

    /// From the features, and then any targets.
    pub(super) fn of_checked(parts: &[Rows<'_>], weights: Weights<'_>) -> Result<Self> {
        let (x, size) = (parts[0], parts.iter().map(Rows::width).sum());
        check::memory("the summary", 8 * x.len().min(4 * size), size)?;
        let single_precision = matches!(x.matrix(), Matrix::F32(_));
        let history = History { rows: x.len(), single_precision, merges: 0 };
        Self::new(Rooted::of(parts, weights), size - x.width(), history)
    }

    fn new(rooted: Rooted, targets: usize, history: History) -> Result<Self> {
        let Rooted { moments, root } = rooted;
        check::no_overflow("a sum of squares", &[moments.squares.iter().sum(), moments.weight])?;
        let root = RowMajor::copy_of((&root).into());
        Ok(Self(Parts { targets, history, moments, root }))
    }

    /// The summary of both sets of rows together.
    pub fn merge(self, other: Self) -> Result<Self> {
        for (what, ours, theirs) in
            [("columns", self.width(), other.width()), ("targets", self.targets(), other.targets())]
        {
            if ours != theirs {
                return Err(Error::Unmergeable { what, ours, theirs });
            }
        }
        let (targets, history) = (self.targets(), self.0.history.merge(other.0.history));
        Self::new(self.rooted().merge(other.rooted()), targets, history)
    }

    fn rooted(self) -> Rooted {
        Rooted { root: self.root().to_owned(), moments: self.0.moments }
    }

    /// The summary of the same rows and targets with these columns. `None` is a column of zeros,
    /// such as the indicator of a category that only other pieces have.
    pub fn select(&self, columns: &[Option<usize>]) -> Result<Self> {
        check::at_least("the number of columns", columns.len(), 1)?;
        let width = self.width();
        for &column in columns.iter().flatten() {
            check::require(column < width, "a column", column, format_args!("below {width}"))?;
        }
        let targets = (width..width + self.targets()).map(Some);
        self.rearranged(&Vec::from_iter(columns.iter().copied().chain(targets)), self.targets())
    }

    /// The summary of the same rows without their targets.
    pub fn without_targets(&self) -> Result<Self> {
        self.rearranged(&Vec::from_iter((0..self.width()).map(Some)), 0)
    }

    fn rearranged(&self, columns: &[Option<usize>], targets: usize) -> Result<Self> {
        let Moments { weight, origin, offset, squares } = self.moments();
        let pick = |all: &[f64]| columns.iter().map(|j| j.map_or(0.0, |j| all[j])).collect();
        let (origin, offset, squares) = (pick(origin), pick(offset), pick(squares));
        let (old, height) = (self.root(), self.root().nrows().max(self.rows().min(columns.len())));
        check::memory("the summary", 4 * height, columns.len())?;
        let entry =
            |i, j: usize| columns[j].filter(|_| i < old.nrows()).map_or(0.0, |j| old[(i, j)]);
        let rooted = Rooted {
            moments: Moments { weight: *weight, origin, offset, squares },
            root: dense::qr_triangle(Mat::from_fn(height, columns.len(), entry)),
        };
        Self::new(rooted, targets, self.0.history)
    }

    /// The summary that the rows would have after each column became `(x − center) / scale`.
    pub fn rescaled(&self, centers: &[f64], scales: &[f64]) -> Result<Self> {
        check::length("centres", self.width(), centers.len())?;
        check::length("scales", self.width(), scales.len())?;
        check::rows("the centres", dense::row(centers).into(), self.width())?;
        let Rooted { mut moments, mut root } = self.clone().rooted();
        for (j, (&center, &scale)) in centers.iter().zip(scales).enumerate() {
            check::positive("a scale", scale)?;
            moments.origin[j] = (moments.origin[j] - center) / scale;
            moments.offset[j] /= scale;
            root.col_mut(j).iter_mut().for_each(|value| *value /= scale);
            moments.squares[j] = root.col(j).squared_norm_l2();
        }
        check::no_overflow("a mean", &moments.mean())?;
        Self::new(Rooted { moments, root }, self.targets(), self.0.history)
    }

    /// The number of rows of positive weight.
    pub fn rows(&self) -> usize {
        self.0.history.rows
    }

    /// The number of columns, without the targets.
    pub fn width(&self) -> usize {
        self.0.root.width() - self.0.targets
    }

    /// The number of targets.
    pub fn targets(&self) -> usize {
        self.0.targets
    }

    /// The total weight, and the means and variances of the columns and then the targets.
    pub fn moments(&self) -> &Moments {
        &self.0.moments
    }

    /// `R`, for the columns and then the targets. With few rows, it is wider than it is high.
    pub fn root(&self) -> MatRef<'_, f64> {
        self.0.root.view()
    }

    /// [`Moments::rounding`] for the rows that were summarised.
    pub fn rounding(&self) -> Vec<f64> {
        Self::rounding_among(std::slice::from_ref(self), self.moments())
    }

    /// The same for the moments of any of some summaries, or of all of them.
    pub(super) fn rounding_among(all: &[Self], moments: &Moments) -> Vec<f64> {
        let history = all.iter().map(|it| it.0.history).reduce(History::merge).unwrap_or_default();
        moments.rounding_when(history.single_precision, history.merges)
    }

    pub(crate) fn scatter(&self) -> Mat<f64> {
        dense::product(self.root().transpose(), self.root())
    }
}

#[cfg(feature = "serde")]
impl From<DataSummary> for Parts {
    fn from(summary: DataSummary) -> Self {
        summary.0
    }
}

#[cfg(feature = "serde")]
impl TryFrom<Parts> for DataSummary {
    type Error = Error;

    fn try_from(parts: Parts) -> Result<Self> {
        let Parts { history: History { rows, .. }, targets, moments, root } = &parts;
        let (Moments { weight, origin, offset, squares }, size) = (moments, root.width());
        let sized = [origin, offset, squares].iter().all(|values| values.len() == size)
            && *targets < size
            && ((*rows).min(size)..=size).contains(&root.len());
        check::intact_summary(sized, "its parts differ in size")?;
        check::intact_summary(*rows > 0 && *weight > 0.0, "it has no rows")?;
        let finite = moments.means().chain([*weight, squares.iter().sum()]).all(f64::is_finite);
        check::intact_summary(finite, "one of its numbers is not finite")?;
        let triangular = root.iter().enumerate().all(|(i, row)| row[..i].iter().all(|&v| v == 0.0));
        let agreed = root.view().col_iter().zip(squares).all(|(column, squares)| {
            (column.squared_norm_l2() - squares).abs() <= 1e-6 * squares + f64::MIN_POSITIVE
        });
        check::intact_summary(triangular && agreed, "its factor does not match its variances")?;
        Ok(Self(parts))
    }
}
