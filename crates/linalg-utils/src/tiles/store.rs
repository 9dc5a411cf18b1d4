//! The step that keeps every tile.

use std::ops::Range;

use faer::Mat;
use mercer_core::{Result, Rows, check};

use super::{Frame, Measure, References, Tile};
use crate::parallel;
use crate::simd::LANES;

impl References<f64> {
    /// Compares every query with every reference, on all threads, and stores the tiles after
    /// `finish` has seen them. `out` has a slice per reference, with a value per query.
    pub fn store(
        &self,
        queries: Rows<'_>,
        finish: impl Fn(&mut Tile<f64>, Range<usize>) + Sync,
        out: &mut [&mut [f64]],
    ) {
        let chunk = self.queries_per_task();
        let mut tasks: Vec<Vec<&mut [f64]>> = Vec::new();
        tasks.resize_with(queries.len().div_ceil(chunk), || Vec::with_capacity(out.len()));
        for row in out {
            tasks.iter_mut().zip(row.chunks_mut(chunk)).for_each(|(task, part)| task.push(part));
        }
        parallel::update_chunks(&mut tasks, 1, |index, task| {
            let range = index * chunk..queries.len().min((index + 1) * chunk);
            self.compare(queries, range.clone(), &mut |mut tile| {
                finish(&mut tile, range.clone());
                let start = tile.panel * LANES;
                let count = LANES.min(range.len() - start);
                for (part, lanes) in task[0][tile.first..].iter_mut().zip(tile.values.iter()) {
                    part[start..start + count].copy_from_slice(&lanes[..count]);
                }
            });
        });
    }

    /// What [`Self::store`] gives, as a matrix with a row per query and a column per reference.
    pub fn matrix(
        &self,
        queries: Rows<'_>,
        finish: impl Fn(&mut Tile<f64>, Range<usize>) + Sync,
    ) -> Mat<f64> {
        let mut matrix = Mat::zeros(queries.len(), self.len());
        let columns = matrix.col_iter_mut().filter_map(|column| column.try_as_col_major_mut());
        self.store(
            queries,
            finish,
            &mut columns.map(|column| column.as_slice_mut()).collect::<Vec<_>>(),
        );
        matrix
    }

    /// The matrix of the measure itself: a row per query and a column per reference.
    pub fn measures(&self, queries: Rows<'_>) -> Mat<f64> {
        self.matrix(queries, |_, _| ())
    }

    /// References for squared distances from differences, which are accurate wherever the rows lie.
    pub fn exact(rows: Rows<'_>) -> Self {
        Self::new(rows, Measure::Squared, Frame::identity(rows.width()))
    }
}

/// The matrix of `‖xᵢ − zⱼ‖²`.
pub fn squared_distances<'a>(x: impl Into<Rows<'a>>, z: impl Into<Rows<'a>>) -> Result<Mat<f64>> {
    let (x, z) = (x.into(), z.into());
    check::pair(x, z)?;
    Ok(References::exact(z).measures(x))
}
