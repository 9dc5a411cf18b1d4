use std::cell::Cell;

use faer::MatRef;

use crate::simd::SIDE;

/// Rows have room for the inner loop to run past their end. An odd number of lines keeps a column
/// from falling into a few sets of the cache.
#[inline(always)]
fn stride_for(width: usize) -> usize {
    SIDE * ((width.div_ceil(SIDE) + 1) | 1)
}

/// The values in the largest strip that is worth keeping.
const MOST_SPARE: usize = 1 << 13;

thread_local! {
    /// The last strip's memory. In a run of tiny fits, allocating it is a large part of each.
    static SPARE: Cell<Vec<f64>> = const { Cell::new(Vec::new()) };
}

/// A few rows, laid out for [`Products::add`](super::Products::add).
pub(crate) struct Strip {
    values: Vec<f64>,
    /// Where the first row starts, on a line's boundary.
    start: usize,
    height: usize,
    width: usize,
}

impl Strip {
    pub(crate) fn new(height: usize, width: usize) -> Self {
        let mut values = SPARE.take();
        values.clear();
        // One more row takes the excess.
        values.resize((height + 1) * stride_for(width) + SIDE, 0.0);
        Self {
            start: values.as_ptr().align_offset(SIDE * size_of::<f64>()).min(SIDE),
            values,
            height,
            width,
        }
    }

    /// Uses only the first rows.
    pub(crate) fn set_height(&mut self, height: usize) {
        self.height = height;
    }

    #[inline(always)]
    pub(crate) fn row_mut(&mut self, row: usize) -> &mut [f64] {
        &mut self.values[self.start + row * stride_for(self.width)..][..self.width]
    }

    /// [`SIDE`] rows from `top` on, each as some runs of as many values from column `first` on.
    #[inline(always)]
    pub(crate) fn band_mut(
        &mut self,
        top: usize,
        first: usize,
        runs: usize,
    ) -> [&mut [[f64; SIDE]]; SIDE] {
        let stride = stride_for(self.width);
        let mut rest = &mut self.values[self.start + top * stride..];
        std::array::from_fn(
            #[inline(always)]
            |_| {
                let row;
                (row, rest) = std::mem::take(&mut rest).split_at_mut(stride);
                &mut row[first..].as_chunks_mut().0[..runs]
            },
        )
    }

    pub(crate) fn view(&self) -> MatRef<'_, f64> {
        MatRef::from_row_major_slice_with_stride(
            self.padded(),
            self.height,
            self.width,
            stride_for(self.width),
        )
    }

    #[inline(always)]
    pub(super) fn height(&self) -> usize {
        self.height
    }

    #[inline(always)]
    pub(super) fn stride(&self) -> usize {
        stride_for(self.width)
    }

    /// The row after the last, which takes the excess.
    #[inline(always)]
    pub(super) fn excess(&self) -> &[f64] {
        &self.values[self.start + self.height * self.stride()..]
    }

    /// The rows end to end, each with its room.
    #[inline(always)]
    pub(super) fn padded(&self) -> &[f64] {
        &self.values[self.start..][..self.height * stride_for(self.width)]
    }
}

impl Drop for Strip {
    fn drop(&mut self) {
        if self.values.capacity() <= MOST_SPARE {
            SPARE.set(std::mem::take(&mut self.values));
        }
    }
}
