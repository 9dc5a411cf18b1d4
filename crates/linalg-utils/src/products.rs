//! Products with rows taken from an origin, without making the centred copy.

use faer::{Mat, MatRef};
use mercer_core::Rows;

use crate::parallel;
use crate::simd::{LANES, vectorized};
use crate::tiles::References;

/// `(X − origin) Dᵀ`: each row's dot product with each row of `directions`.
pub fn project(rows: Rows<'_>, origin: &[f64], directions: MatRef<'_, f64>) -> Mat<f64> {
    References::directions(directions.into(), origin.to_vec()).measures(rows)
}

/// The squared length of each row of [`project`], which is never held.
pub fn projected_norms(rows: Rows<'_>, origin: &[f64], directions: MatRef<'_, f64>) -> Vec<f64> {
    let directions = References::<f64>::directions(directions.into(), origin.to_vec());
    let mut norms = vec![0.0; rows.len()];
    parallel::update_chunks(&mut norms, directions.queries_per_task(), |start, norms| {
        directions.compare(rows, start..start + norms.len(), &mut |tile| {
            for lanes in tile.values.iter() {
                let panel = norms[tile.panel * LANES..].iter_mut();
                panel.zip(lanes.iter()).for_each(|(norm, value)| *norm += value * value);
            }
        });
    });
    norms
}

/// `Σᵢ cᵢ (xᵢ − origin)`, with a coefficient for each row.
pub fn combine(rows: Rows<'_>, origin: &[f64], coefficients: &[f64]) -> Vec<f64> {
    let partial_sum = |range: std::ops::Range<usize>| {
        let mut sum = vec![0.0; origin.len()];
        vectorized(
            #[inline(always)]
            || {
                for row in range.filter(|&row| coefficients[row] != 0.0) {
                    let coefficient = coefficients[row];
                    rows.zip(row, sum.iter_mut().zip(origin), |(sum, origin), value| {
                        *sum += coefficient * (value - origin);
                    });
                }
            },
        );
        sum
    };
    let chunk = parallel::chunk_for(8 * origin.len() + 64);
    parallel::reduce_chunks(rows.len(), chunk, partial_sum, |mut sum, other| {
        add(&mut sum, &other);
        sum
    })
}

/// Adds one vector to another.
#[inline(always)]
pub fn add(sum: &mut [f64], terms: &[f64]) {
    sum.iter_mut().zip(terms).for_each(|(sum, term)| *sum += term);
}

/// `a·b`.
#[inline(always)]
pub fn dot(a: &[f64], b: &[f64]) -> f64 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}
