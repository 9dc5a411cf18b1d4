//! Sums of products: of vectors, and of rows taken from an origin.

use std::ops::Range;

use faer::{Mat, MatRef};
use mercer_core::{RowMajor, Rows, Weights};

use crate::parallel;
use crate::simd::{Float, LANES, prefetch, vectorized};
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
    let partial_sum = |range: Range<usize>| {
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

/// The rows less `origin`, each times the root of its weight.
pub fn centred(rows: Rows<'_>, origin: &[f64], weights: Weights<'_>) -> RowMajor {
    let (d, mut copy) = (rows.width(), RowMajor::zeros(rows.len(), rows.width()));
    parallel::update_chunks(copy.values_mut(), parallel::chunk_for(16 * d) * d, |start, values| {
        centre_into(rows, start / d..(start + values.len()) / d, origin, weights, values);
    });
    copy
}

/// Writes a range of the rows of [`centred`], end to end.
pub fn centre_into(
    rows: Rows<'_>,
    range: Range<usize>,
    origin: &[f64],
    weights: Weights<'_>,
    out: &mut [f64],
) {
    // Short rows may lie far apart, where the processor does not think to look.
    let ahead = if origin.len() <= 256 { 8 } else { rows.len() };
    vectorized(
        #[inline(always)]
        || {
            for (row, out) in range.zip(out.chunks_exact_mut(origin.len())) {
                if row + ahead < rows.len() {
                    prefetch(rows, row + ahead);
                }
                let root = weights.0.map_or(1.0, |weights| weights[row].sqrt());
                rows.zip(row, out.iter_mut().zip(origin), |(slot, origin), value| {
                    *slot = (value - origin) * root
                });
            }
        },
    );
}

/// Adds one vector to another.
#[inline(always)]
pub fn add(sum: &mut [f64], terms: &[f64]) {
    sum.iter_mut().zip(terms).for_each(|(sum, term)| *sum += term);
}

/// `‖a − b‖²`, from the differences themselves, so that no offset costs digits.
#[inline(always)]
pub fn squared_distance(a: &[f64], b: &[f64]) -> f64 {
    sum_of(a, b, |a, b| (a - b) * (a - b))
}

/// `a·b`, of equally long vectors, with partial sums that the compiler can keep in vector registers.
#[inline(always)]
pub fn dot(a: &[f64], b: &[f64]) -> f64 {
    sum_of(a, b, |a, b| a * b)
}

/// `Σ v²`, with partial sums that the compiler can keep in a vector register.
#[inline(always)]
pub fn squared_length<P: Float>(values: &[P]) -> f64 {
    let square = |&value: &P| value.into() * value.into();
    let (groups, rest) = values.as_chunks::<8>();
    let mut sums = [0.0; 8];
    for group in groups {
        sums.iter_mut().zip(group).for_each(|(sum, value)| *sum += square(value));
    }
    sums.iter().sum::<f64>() + rest.iter().map(square).sum::<f64>()
}

#[inline(always)]
fn sum_of(a: &[f64], b: &[f64], term: impl Fn(f64, f64) -> f64) -> f64 {
    let ((a_groups, a_rest), (b_groups, b_rest)) = (a.as_chunks::<16>(), b.as_chunks::<16>());
    let rest = a_rest.iter().zip(b_rest).map(|(&a, &b)| term(a, b)).sum::<f64>();
    if a_groups.is_empty() {
        return rest;
    }
    let mut sums = [0.0; 16];
    for (a, b) in a_groups.iter().zip(b_groups) {
        for lane in 0..16 {
            sums[lane] += term(a[lane], b[lane]);
        }
    }
    sums.iter().sum::<f64>() + rest
}
