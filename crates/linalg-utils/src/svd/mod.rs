//! The principal axes of weighted rows: the truncated SVD of their centred matrix.
//!
//! The eigenvectors of the smaller Gram matrix are quickest, or a Krylov method if few are wanted
//! from a large one. Both square the condition number, so if a wanted axis turns out too thin for
//! that, it is found again by an SVD.

mod jacobi;
mod krylov;
mod lines;
mod thin;

use faer::MatRef;
use mercer_core::{Result, Rows, Sample, Weights, check};

use crate::dense::{self, Spectrum};
use crate::lanczos::THINNEST;
use crate::products::centred;
use crate::{DataSummary, Moments, Scatter, parallel};

/// How many axes to find.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Axes {
    /// As many as there are rows or columns, whichever is fewer.
    All,
    /// This many.
    Count(usize),
    /// The fewest that have at least this share of the variance.
    Share(f64),
}

impl Axes {
    fn check(self, most: usize) -> Result<()> {
        match self {
            Self::Count(count) => {
                let range = format_args!("from 1 to {most}, the number of rows or of columns");
                check::require(
                    (1..=most).contains(&count),
                    "the number of components",
                    count,
                    range,
                )?;
            }
            Self::Share(share) => check::require(
                share > 0.0 && share <= 1.0,
                "the share of variance",
                share,
                "above 0 and at most 1",
            )?,
            Self::All => {}
        }
        Ok(())
    }

    fn among(self, squares: &[f64]) -> usize {
        match self {
            Self::All | Self::Share(1.0) => squares.len(),
            Self::Count(count) => count,
            Self::Share(share) => {
                let (needed, mut sum) = (share * squares.iter().sum::<f64>(), 0.0);
                let short = squares.iter().take_while(|&square| {
                    sum += square;
                    sum < needed
                });
                squares.len().min(short.count() + 1)
            }
        }
    }
}

/// The sample's moments, and its axes with the scatter along each. It checks the values on the way.
pub fn principal_axes(sample: &Sample<'_>, axes: Axes) -> Result<(Moments, Spectrum)> {
    let (rows, weights) = (sample.rows(), sample.weights());
    let (n, d) = (rows.len(), rows.width());
    let most = n.min(d);
    axes.check(most)?;
    let few = if let Axes::Count(count) = axes {
        Some(count).filter(|&count| krylov::pays(n, d, count))
    } else {
        None
    };
    if few.is_none() {
        check::memory("the Gram matrix and its eigenvectors", 8 * most, most)?;
    }
    let scatter = (n >= d && few.is_none()).then(|| Scatter::of(rows, weights));
    let moments = scatter
        .as_ref()
        .map_or_else(|| Moments::of(rows, weights), |scatter| scatter.moments().clone());
    moments.vouch_for(sample)?;
    check::no_overflow("the variance", &[moments.total_variance() * moments.weight()])?;
    let mean = moments.mean();

    let leading = |count| {
        parallel::in_pool(24 * n * d * count, || krylov::leading(rows, &mean, weights, count))
    };
    let iterated = few.map(leading).transpose()?.flatten();
    let quick = match iterated {
        Some(spectrum) => spectrum,
        None => {
            let gram = if n >= d {
                scatter.unwrap_or_else(|| Scatter::of(rows, weights)).matrix()
            } else {
                row_products(rows, &mean, weights)?
            };
            let all = dense::symmetric_eigen(gram.as_ref())?;
            let count = axes.among(&all.values);
            all.truncated(count)
        }
    };
    if quick.values[quick.values.len() - 1] > THINNEST * quick.values[0] {
        let spectrum =
            if n >= d { quick } else { krylov::to_right_vectors(rows, &mean, weights, quick) };
        return Ok((moments, spectrum));
    }
    let root = if n >= d {
        Scatter::root(&[rows], weights)
    } else {
        centred(rows, &mean, weights).view().to_owned()
    };
    let spectrum = axes_of_root(root.as_ref(), &moments, &moments.rounding(rows), axes, most)?;
    Ok((moments, spectrum))
}

/// The axes of a summary's columns and any targets, with the scatter along each.
pub fn summary_axes(summary: &DataSummary, axes: Axes) -> Result<Spectrum> {
    let most = summary.rows().min(summary.root().ncols());
    axes.check(most)?;
    axes_of_root(summary.root(), summary.moments(), &summary.rounding(), axes, most)
}

/// By an SVD of any matrix whose Gram matrix is the scatter, which has at `most` so many axes.
fn axes_of_root(
    root: MatRef<'_, f64>,
    moments: &Moments,
    rounding: &[f64],
    axes: Axes,
    most: usize,
) -> Result<Spectrum> {
    let wanted = |all: Spectrum| {
        let mut all = all.truncated(most);
        all.values.iter_mut().for_each(|value| *value *= *value);
        let count = axes.among(&all.values);
        all.truncated(count)
    };
    let spectrum = wanted(dense::right_singular(root)?);
    // Its errors are roundings of the largest value, which the columns' own may be far below.
    let [widest, thinnest] = [0, spectrum.values.len() - 1].map(|i| spectrum.values[i].sqrt());
    let finest = rounding
        .iter()
        .zip(moments.variances())
        .filter(|column| column.1 > 0.0)
        .map(|column| *column.0)
        .fold(f64::INFINITY, f64::min);
    let blurred = thinnest < 1e-7 * widest && finest < f64::EPSILON * widest;
    Ok(if blurred { wanted(jacobi::right_singular(root, rounding)) } else { spectrum })
}

fn row_products(rows: Rows<'_>, mean: &[f64], weights: Weights<'_>) -> Result<faer::Mat<f64>> {
    check::memory("a centred copy of the data", 2 * rows.len(), rows.width())?;
    Ok(Scatter::of(centred(rows, mean, weights).view().transpose().into(), Weights(None))
        .about_zero())
}
