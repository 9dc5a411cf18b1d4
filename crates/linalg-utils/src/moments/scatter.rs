use std::ops::Range;

use faer::Mat;
use mercer_core::{Result, RowMajor, Rows, Weights};

use super::Moments;
use super::block::{About, Blocks, Source};
use crate::tiles::Products;
use crate::{dense, parallel};

/// The [`Moments`] of some rows, and their scatter matrix `Σ wᵢ (xᵢ − x̄)(xᵢ − x̄)ᵀ`.
#[derive(Clone, Debug)]
pub struct Scatter {
    moments: Moments,
    products: Products,
}

impl Scatter {
    /// One pass over the rows, on all threads, with no copy of them.
    pub fn of(rows: Rows<'_>, weights: Weights<'_>) -> Self {
        Self::joint(&[rows], weights)
    }

    /// The same for one or more equally long matrices, side by side.
    pub fn joint(parts: &[Rows<'_>], weights: Weights<'_>) -> Self {
        let source = Source { parts, weights };
        let task = |rows| Self::empty(source.width()).extended(source, rows);
        let chunk = rows_per_task(source.len(), source.width());
        parallel::reduce_chunks(source.len(), chunk, task, Self::merge)
    }

    /// The same for rows that are never all held: `fill` writes a few of them at a time.
    pub fn computed(
        (len, width): (usize, usize),
        weights: Weights<'_>,
        fill: impl Fn(Range<usize>, &mut RowMajor) -> Result<()> + Sync,
    ) -> Result<Self> {
        let task = |rows: Range<usize>| {
            let step = Blocks::rows_per_block(width);
            let (mut scatter, mut block) = (Self::empty(width), RowMajor::zeros(0, width));
            for start in rows.clone().step_by(step) {
                let some = start..rows.end.min(start + step);
                if block.len() != some.len() {
                    block = RowMajor::zeros(some.len(), width);
                }
                fill(some.clone(), &mut block)?;
                let weights = Weights(weights.0.map(|weights| &weights[some]));
                scatter =
                    scatter.extended(Source { parts: &[block.rows()], weights }, 0..block.len());
            }
            Ok(scatter)
        };
        parallel::reduce_chunks(len, rows_per_task(len, width), task, |a, b| Ok(a?.merge(b?)))
    }

    /// The first rows replace its moments, which therefore need no columns.
    fn empty(width: usize) -> Self {
        Self { moments: Moments::empty(0), products: Products::new(width) }
    }

    fn extended(self, source: Source<'_>, rows: Range<usize>) -> Self {
        let (mut blocks, mut products) = (Blocks::new(source, rows), self.products);
        if self.moments.weight > 0.0 {
            blocks.moments = self.moments;
        }
        while blocks.advance(About::EarlierRows) {
            let next = blocks.rest.start;
            products.add(&mut blocks.strip, &blocks.excess, &|rows| {
                source.prefetch(next + rows.start..next + rows.end)
            });
        }
        Self { moments: blocks.moments, products }
    }

    /// A triangular `R` whose `RᵀR` is the scatter of [`Self::joint`], by QR: it squares nothing.
    pub fn root(parts: &[Rows<'_>], weights: Weights<'_>) -> Mat<f64> {
        Rooted::of(parts, weights).root
    }

    /// The scatter of both sets of rows together, which must be equally wide.
    pub fn merge(mut self, other: Self) -> Self {
        let (gaps, pull) = self.moments.gaps_to(&other.moments);
        self.products.merge(&other.products, pull, &gaps);
        Self { moments: self.moments.merge(other.moments), ..self }
    }

    /// The weight, means and variances.
    pub fn moments(&self) -> &Moments {
        &self.moments
    }

    /// The same, without the matrix.
    pub(crate) fn into_moments(self) -> Moments {
        self.moments
    }

    /// The scatter matrix.
    pub fn matrix(&self) -> Mat<f64> {
        self.products.matrix()
    }

    /// The products about zero instead of about the mean: `Σ wᵢ xᵢxᵢᵀ`.
    pub fn about_zero(&self) -> Mat<f64> {
        self.moments.about_zero(self.matrix())
    }
}

/// [`Moments`], and the triangular root of the scatter.
pub(super) struct Rooted {
    pub(super) moments: Moments,
    pub(super) root: Mat<f64>,
}

impl Rooted {
    pub(super) fn of(parts: &[Rows<'_>], weights: Weights<'_>) -> Self {
        let source = Source { parts, weights };
        let task = |rows: Range<usize>| {
            let (mut blocks, mut pending) =
                (Blocks::new(source, rows), vec![Mat::zeros(0, source.width())]);
            let fold = |parts: &[Mat<f64>]| {
                dense::qr_triangle(dense::stack(&parts.iter().map(Mat::as_ref).collect::<Vec<_>>()))
            };
            while blocks.advance(About::Itself) {
                pending.push(blocks.deviations().to_owned());
                if pending.iter().map(Mat::nrows).sum::<usize>() > 4 * source.width() {
                    pending = vec![fold(&pending)];
                }
            }
            Self { moments: blocks.moments, root: fold(&pending) }
        };
        let chunk = rows_per_task(source.len(), source.width()).max(4 * source.width());
        parallel::reduce_chunks(source.len(), chunk, task, Self::merge)
    }

    pub(super) fn merge(self, other: Self) -> Self {
        let (gaps, pull) = self.moments.gaps_to(&other.moments);
        let between = dense::row(&gaps) * pull.sqrt();
        let stacked = dense::stack(&[self.root.as_ref(), other.root.as_ref(), between.as_ref()]);
        Self { moments: self.moments.merge(other.moments), root: dense::qr_triangle(stacked) }
    }
}

/// Each task has a matrix of its own to clear and merge, so tasks are few and long.
fn rows_per_task(len: usize, width: usize) -> usize {
    let least = parallel::chunk_for(width * width / 2 + 32 * width + 64).max(512);
    (len / 16).clamp(least, least.max(1 << 14)).next_multiple_of(Blocks::rows_per_block(width))
}
