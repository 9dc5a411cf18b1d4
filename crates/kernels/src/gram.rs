use std::ops::Range;

use faer::{Mat, MatRef};
use mercer_core::{Result, Rows};
use mercer_linalg_utils::{dense, parallel};

use crate::FeatureSpace;

/// The side of a block, which then fits in the second-level cache.
const BLOCK: usize = 192;

/// The most kernel values that are kept between products: a gigabyte.
const MOST_KEPT: usize = 125_000_000;

/// Up to this width, computing a value again is about as quick as fetching it from beyond the caches.
const NARROW: usize = 24;

/// The Gram matrix of some checked rows, as something to multiply by. It need not fit in memory.
#[derive(Debug)]
pub struct Gram<'a> {
    space: &'a FeatureSpace,
    rows: Rows<'a>,
    /// For each of the first strips of rows, its blocks down to the diagonal, one above another.
    kept: Vec<Mat<f64>>,
}

impl<'a> Gram<'a> {
    /// Computes the part that is worth keeping.
    pub fn new(space: &'a FeatureSpace, rows: Rows<'a>) -> Result<Self> {
        let mut gram = Self { space, rows, kept: Vec::new() };
        if rows.width() > NARROW || rows.len() <= 2 * BLOCK || space.kernel.is_custom() {
            let height = rows.len().min((2 * MOST_KEPT).isqrt() / BLOCK * BLOCK);
            let strips =
                parallel::map_chunks(height, BLOCK, |strip| space.block(rows, 0..strip.end, strip));
            gram.kept = strips.into_iter().collect::<Result<_>>()?;
        }
        Ok(gram)
    }

    /// Some rows and columns.
    pub fn block(&self, rows: Range<usize>, columns: Range<usize>) -> Result<Mat<f64>> {
        if rows.end.max(columns.end) > self.kept.len() * BLOCK {
            return self.space.block(self.rows, rows, columns);
        }
        Ok(Mat::from_fn(rows.len(), columns.len(), |i, j| {
            let (i, j) = (rows.start + i, columns.start + j);
            self.kept[i.max(j) / BLOCK][(i.min(j), i.max(j) % BLOCK)]
        }))
    }

    /// The product with some columns. Each block below the diagonal also serves as its mirror image.
    pub fn times(&self, vectors: MatRef<'_, f64>) -> Result<Mat<f64>> {
        let task = |strip: Range<usize>| {
            let mut sum = Mat::zeros(strip.end, vectors.ncols());
            for columns in left_of(&strip) {
                let fresh;
                let block = match self.kept.get(strip.start / BLOCK) {
                    Some(blocks) => blocks.get(columns.clone(), ..).transpose(),
                    None => {
                        fresh = self.space.block(self.rows, strip.clone(), columns.clone())?;
                        fresh.as_ref()
                    }
                };
                let (ours, theirs) =
                    (vectors.get(strip.clone(), ..), vectors.get(columns.clone(), ..));
                dense::add_product(sum.get_mut(strip.clone(), ..), 1.0, block, theirs);
                if columns != strip {
                    dense::add_product(sum.get_mut(columns, ..), 1.0, block.transpose(), ours);
                }
            }
            Ok(sum)
        };
        parallel::reduce_chunks(self.rows.len(), BLOCK, task, |earlier, later| {
            let (earlier, mut later): (Mat<f64>, Mat<f64>) = (earlier?, later?);
            let mut top = later.subrows_mut(0, earlier.nrows());
            top += earlier;
            Ok(later)
        })
    }
}

/// The columns of each of a strip's blocks, up to the diagonal.
fn left_of(strip: &Range<usize>) -> impl Iterator<Item = Range<usize>> + use<> {
    let end = strip.end;
    (0..end).step_by(BLOCK).map(move |start| start..end.min(start + BLOCK))
}
