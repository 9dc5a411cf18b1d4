use std::ops::Range;

use faer::Mat;
use mercer_core::{Rows, Weights};

use super::Moments;
use super::block::{Blocks, Source};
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
        let task = |rows| {
            let (mut blocks, mut products) =
                (Blocks::new(source, rows), Products::new(source.width()));
            while blocks.advance() {
                let next = blocks.rest.start;
                products.add(&blocks.strip, &|rows| {
                    source.prefetch(next + rows.start..next + rows.end)
                });
            }
            Self { moments: blocks.moments, products }
        };
        parallel::reduce_chunks(source.len(), rows_per_task(source), task, Self::merge)
    }

    /// A triangular `R` whose `RᵀR` is the scatter of [`Self::joint`], by QR: it squares nothing.
    pub fn root(parts: &[Rows<'_>], weights: Weights<'_>) -> Mat<f64> {
        let source = Source { parts, weights };
        let task = |rows: Range<usize>| {
            let (mut blocks, mut pending) =
                (Blocks::new(source, rows), vec![Mat::zeros(0, source.width())]);
            let fold = |parts: &[Mat<f64>]| {
                dense::qr_triangle(dense::stack(&parts.iter().map(Mat::as_ref).collect::<Vec<_>>()))
            };
            while blocks.advance() {
                pending.push(blocks.deviations().to_owned());
                if pending.iter().map(Mat::nrows).sum::<usize>() > 4 * source.width() {
                    pending = vec![fold(&pending)];
                }
            }
            (blocks.moments, fold(&pending))
        };
        let merge = |(a, a_root): (Moments, Mat<f64>), (b, b_root): (Moments, Mat<f64>)| {
            let (gaps, pull) = a.gaps_to(&b);
            let between = dense::row(&gaps) * pull.sqrt();
            (
                a.merge(b),
                dense::qr_triangle(dense::stack(&[
                    a_root.as_ref(),
                    b_root.as_ref(),
                    between.as_ref(),
                ])),
            )
        };
        parallel::reduce_chunks(
            source.len(),
            rows_per_task(source).max(4 * source.width()),
            task,
            merge,
        )
        .1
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
    pub fn into_moments(self) -> Moments {
        self.moments
    }

    /// The scatter matrix.
    pub fn matrix(&self) -> Mat<f64> {
        self.products.matrix()
    }

    /// The products about zero instead of about the mean: `Σ wᵢ xᵢxᵢᵀ`.
    pub fn about_zero(&self) -> Mat<f64> {
        let (mut products, mean) = (self.matrix(), self.moments.mean());
        dense::add_product(
            products.as_mut(),
            self.moments.weight(),
            dense::column(&mean),
            dense::row(&mean),
        );
        products
    }
}

/// Each task has a matrix of its own to clear and merge, so tasks are few and long.
fn rows_per_task(source: Source<'_>) -> usize {
    let width = source.width();
    let least = parallel::chunk_for(width * width / 2 + 32 * width + 64).max(512);
    (source.len() / 16)
        .clamp(least, least.max(1 << 14))
        .next_multiple_of(Blocks::rows_per_block(width))
}
