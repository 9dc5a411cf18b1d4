use std::ops::RangeInclusive;

use faer::Mat;
use mercer_core::{Error, Result, Rows, check};
use qd::Quad;

use crate::parallel;
use crate::simd::{LANES, vectorized};

/// The monomials of some degrees in some variables: lowest degree first, then `x₁², x₁x₂, x₂²`.
#[derive(Clone, Debug, PartialEq)]
pub struct Monomials {
    width: usize,
    /// Each monomial after the constant, as an earlier monomial times a variable.
    products: Vec<(usize, usize)>,
    /// How many monomials have too low a degree, and serve only as factors.
    skipped: usize,
}

impl Monomials {
    /// How many monomials in `width` variables have degree at most `degree`.
    pub fn count_up_to(width: usize, degree: u32) -> f64 {
        let (less, more) = (width.min(degree as usize), width.max(degree as usize));
        (1..=less).fold(1.0, |count, i| (count * (more + i) as f64 / i as f64).round())
    }

    /// Lists the monomials, unless there are too many for memory.
    pub fn new(width: usize, degrees: RangeInclusive<u32>) -> Result<Self> {
        check::at_least("the number of columns", width, 1)?;
        check::require(!degrees.is_empty(), "the degrees", format!("{degrees:?}"), "ascending")?;
        check::memory("the monomials", Self::count_up_to(width, *degrees.end()) as usize, 4)?;
        let (mut products, mut skipped) = (Vec::<(usize, usize)>::new(), 0);
        let mut previous_degree = 0..1usize;
        for degree in 1..=*degrees.end() {
            if degree == *degrees.start() {
                skipped = previous_degree.end;
            }
            for factor in previous_degree.clone() {
                let last_variable = factor.checked_sub(1).map_or(0, |i| products[i].1);
                products.extend((last_variable..width).map(|variable| (factor, variable)));
            }
            previous_degree = previous_degree.end..products.len() + 1;
        }
        Ok(Self { width, products, skipped })
    }

    /// The number of monomials, at least 1.
    #[allow(clippy::len_without_is_empty, reason = "there is always one")]
    pub fn len(&self) -> usize {
        self.products.len() + 1 - self.skipped
    }

    /// The number of variables.
    pub fn width(&self) -> usize {
        self.width
    }

    /// The power of each variable in one monomial.
    pub fn exponents(&self, monomial: usize) -> Vec<u32> {
        let (mut exponents, mut rest) = (vec![0; self.width], monomial + self.skipped);
        while rest > 0 {
            let (factor, variable) = self.products[rest - 1];
            exponents[variable] += 1;
            rest = factor;
        }
        exponents
    }

    /// The monomials' values, a column each, for checked rows. Each is rounded once, not once for
    /// each factor: a polynomial fit can lose nine digits to these errors.
    pub fn matrix(&self, x: Rows<'_>) -> Result<Mat<f64>> {
        check::memory("the polynomial features", x.len(), self.len())?;
        let mut matrix = Mat::zeros(x.len(), self.len());
        let chunk = parallel::chunk_for(32 * self.products.len()).max(LANES);
        parallel::update_rows(matrix.as_mut(), chunk, |start, rows| {
            let (mut point, mut values) =
                (vec![0.0; self.width], vec![Quad::ONE; self.products.len() + 1]);
            vectorized(
                #[inline(always)]
                || {
                    for (row, out) in (start..).zip(rows.row_iter_mut()) {
                        x.read(row, &mut point);
                        for (i, &(factor, variable)) in self.products.iter().enumerate() {
                            let (Quad(high, low), by) = (values[factor], point[variable]);
                            values[i + 1] =
                                Quad(high * by, low.mul_add(by, high.mul_add(by, -high * by)));
                        }
                        out.iter_mut()
                            .zip(&values[self.skipped..])
                            .for_each(|(slot, value)| *slot = value.0 + value.1);
                    }
                },
            );
        });
        check::queries((&matrix).into(), self.len())
            .map_err(|_| Error::Overflow("a polynomial feature"))?;
        Ok(matrix)
    }
}
