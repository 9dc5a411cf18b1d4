use std::ops::RangeInclusive;

use mercer_core::{Result, check};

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

    /// The monomials' values at a point. They are built in `scratch`, which can be reused.
    pub fn evaluate<'a>(&self, point: &[f64], scratch: &'a mut Vec<f64>) -> &'a [f64] {
        scratch.resize(self.products.len() + 1, 1.0);
        scratch[0] = 1.0;
        for (i, &(factor, variable)) in self.products.iter().enumerate() {
            scratch[i + 1] = scratch[factor] * point[variable];
        }
        &scratch[self.skipped..]
    }
}
