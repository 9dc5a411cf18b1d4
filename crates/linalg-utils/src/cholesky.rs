//! The Cholesky factor of a large matrix: on all threads, in either precision, in half the memory.

use std::ops::Range;

use faer::linalg::matmul::matmul;
use faer::linalg::triangular_solve as triangular;
use faer::traits::RealField;
use faer::{Accum, Mat, MatMut, MatRef, Par};
use mercer_core::{Real, Result, check};

use crate::{dense, parallel};

/// The columns of a panel: enough for its products to run at the processor's peak.
const PANEL: usize = 256;

/// The lower triangular `L` with `LLᵀ = A`, held as panels of columns from the diagonal down.
#[derive(Clone, Debug)]
pub struct Cholesky<T> {
    panels: Vec<Mat<T>>,
}

impl<T: Real + RealField> Cholesky<T> {
    /// Factors the matrix whose entries `fill` writes, for some rows and columns at a time. Gives
    /// `None` if it is not positive definite in this precision.
    pub fn new(
        size: usize,
        fill: impl Fn(Range<usize>, Range<usize>, MatMut<'_, T>) -> Result<()> + Sync,
    ) -> Result<Option<Self>> {
        check::memory("the factor of the matrix", size, (size + PANEL) * size_of::<T>() / 16)?;
        let panels = parallel::map_chunks(size, PANEL, |columns| {
            let mut panel = Mat::zeros(size - columns.start, columns.len());
            for top in (columns.start..size).step_by(PANEL) {
                let rows = top..size.min(top + PANEL);
                let block = panel.subrows_mut(top - columns.start, rows.len());
                fill(rows, columns.clone(), block)?;
            }
            Ok(panel)
        });
        let mut panels = panels.into_iter().collect::<Result<Vec<_>>>()?;
        let mut definite = panels.first_mut().is_none_or(finish);
        let mut rest = &mut panels[..];
        while definite && let Some((done, later)) = rest.split_first_mut() {
            // The next panel is finished while the others are still being updated.
            let outcomes = parallel::update_chunks(later, 1, |index, panel| {
                let (panel, below) = (&mut panel[0], done.get((index + 1) * PANEL.., ..));
                let beside = below.subrows(0, panel.ncols()).transpose();
                matmul(panel.as_mut(), Accum::Add, below, beside, T::rounded(-1.0), Par::Seq);
                index > 0 || finish(panel)
            });
            (definite, rest) = (!outcomes.contains(&false), later);
        }
        Ok(definite.then_some(Self { panels }))
    }

    /// The same for a matrix that is held, with `adjust` applied to each entry of its diagonal.
    pub fn with_diagonal(
        matrix: MatRef<'_, T>,
        adjust: impl Fn(T) -> T + Sync,
    ) -> Result<Option<Self>> {
        Self::new(matrix.nrows(), |rows, columns, mut out| {
            out.copy_from(matrix.get(rows.clone(), columns.clone()));
            if rows == columns {
                let diagonal = out.diagonal_mut().column_vector_mut();
                diagonal.iter_mut().for_each(|entry| *entry = adjust(*entry));
            }
            Ok(())
        })
    }

    /// Replaces `B` by `A⁻¹B`.
    pub fn solve(&self, mut right: MatMut<'_, T>) {
        forward(&self.panels, right.as_mut());
        for (index, panel) in self.panels.iter().enumerate().rev() {
            let (corner, below) = panel.split_at_row(panel.ncols());
            let (mut top, rest) =
                right.as_mut().get_mut(index * PANEL.., ..).split_at_row_mut(panel.ncols());
            matmul(top.as_mut(), Accum::Add, below.transpose(), rest, T::rounded(-1.0), Par::Seq);
            triangular::solve_upper_triangular_in_place(corner.transpose(), top, Par::Seq);
        }
    }

    /// The diagonal of `A⁻¹`: the squared lengths of the columns of `L⁻¹`.
    pub fn inverse_diagonal(&self) -> Vec<f64> {
        let lengths = parallel::map_chunks(self.panels.len(), 1, |panel| {
            let panels = &self.panels[panel.start..];
            let mut columns = Mat::identity(panels[0].nrows(), panels[0].ncols());
            forward(panels, columns.as_mut());
            columns.col_iter().map(|column| column.squared_norm_l2().into()).collect::<Vec<f64>>()
        });
        lengths.concat()
    }
}

/// Turns a panel that all earlier ones have updated into columns of `L`, if it can.
fn finish<T: RealField>(panel: &mut Mat<T>) -> bool {
    let width = panel.ncols();
    let (mut corner, below) = panel.split_at_row_mut(width);
    let definite = dense::cholesky_in_place(corner.as_mut());
    triangular::solve_lower_triangular_in_place(corner.as_ref(), below.transpose_mut(), Par::Seq);
    definite
}

/// Forward substitution with some last panels.
fn forward<T: Real + RealField>(panels: &[Mat<T>], mut right: MatMut<'_, T>) {
    for panel in panels {
        let (corner, below) = panel.split_at_row(panel.ncols());
        let (mut top, mut rest) = right.split_at_row_mut(panel.ncols());
        triangular::solve_lower_triangular_in_place(corner, top.as_mut(), Par::Seq);
        matmul(rest.as_mut(), Accum::Add, below, top, T::rounded(-1.0), Par::Seq);
        right = rest;
    }
}
