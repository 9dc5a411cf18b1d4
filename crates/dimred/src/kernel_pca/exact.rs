//! From the Gram matrix. With `s` the roots of the weights, `S = diag(s)` and `P = I − ssᵀ/‖s‖²`, the
//! matrix `PSKSP` has the scatter's eigenvalues `μ`, and its eigenvector `u` gives the direction
//! `Σᵢ sᵢuᵢ φ(xᵢ) / √μ`.

use faer::{Mat, MatRef};
use mercer_core::{Result, Sample, check};
use mercer_kernels::{Expansion, FeatureSpace, Gram};
use mercer_linalg_utils::dense;
use mercer_linalg_utils::products::dot;

use super::{Axes, greatest};

pub(super) fn axes(
    space: &FeatureSpace,
    sample: &Sample<'_>,
    count: usize,
    trace: f64,
) -> Result<Axes> {
    let (rows, n) = (sample.rows(), sample.rows().len());
    let roots = Vec::from_iter((0..n).map(|row| sample.weights().of(row).sqrt()));
    let weight = dot(&roots, &roots);
    let centred = |mut columns: Mat<f64>| {
        let along = dense::product(dense::row(&roots), columns.as_ref());
        dense::add_product(
            columns.as_mut(),
            -weight.recip(),
            dense::column(&roots),
            along.as_ref(),
        );
        columns
    };
    let weighted =
        |columns: Mat<f64>| Mat::from_fn(n, columns.ncols(), |i, j| roots[i] * columns[(i, j)]);

    check::memory("the components of kernel PCA without landmarks", n, 32 * count.min(n / 4) + 1)?;
    let gram = Gram::new(space, rows)?;
    let times = |vectors: MatRef<'_, f64>| {
        Ok(centred(weighted(gram.times(weighted(centred(vectors.to_owned())).as_ref())?)))
    };
    let whole = || {
        check::memory("the matrices of kernel PCA without landmarks", 8 * n, n)?;
        let half = centred(weighted(gram.block(0..n, 0..n)?));
        Ok(centred(weighted(half.transpose().to_owned())))
    };
    let spectrum = greatest((n, count), trace, times, whole)?;
    let (squares, vectors) = (spectrum.values, centred(spectrum.vectors));

    let unit = |j: usize| if squares[j] > 0.0 { squares[j].sqrt().recip() } else { 0.0 };
    let coefficients = Mat::from_fn(n, count, |i, j| roots[i] * vectors[(i, j)] * unit(j));
    let shares = Vec::from_iter(roots.iter().map(|root| root * root / weight));
    // Scores from the eigenvectors would be mere rounding at a row of tiny weight.
    let products = gram.times(faer::concat![[coefficients, dense::column(&shares)]].as_ref())?;
    let with_mean = products.col_as_slice(count);
    let levels = Vec::from_iter((0..count).map(|j| -dot(coefficients.col_as_slice(j), with_mean)));
    Ok(Axes {
        mean_length: dot(&shares, with_mean),
        mean: shares,
        scores: Mat::from_fn(n, count, |i, j| products[(i, j)] + levels[j]),
        functions: Expansion::new(space, rows, coefficients.as_ref()).at_levels(levels),
        squares,
    })
}
