use std::ops::{Add, Div, Mul, Sub};

use qd::Quad;

/// A precision to solve in.
pub(super) trait Number:
    Copy
    + From<f64>
    + PartialOrd
    + Add<Output = Self>
    + Sub<Output = Self>
    + Mul<Output = Self>
    + Div<Output = Self>
{
    const ZERO: Self;
    /// A bound on the relative error of one operation.
    const ROUNDING: f64;
    /// A vector with less than this outside a span is taken to lie in it.
    const NEGLIGIBLE: f64;

    fn root(self) -> Self;
    fn wide(self) -> Quad;

    fn rounded(self) -> f64 {
        self.wide().0
    }
}

impl Number for f64 {
    const ZERO: Self = 0.0;
    const ROUNDING: f64 = f64::EPSILON;
    const NEGLIGIBLE: f64 = 1e-12;

    fn root(self) -> Self {
        self.sqrt()
    }

    fn wide(self) -> Quad {
        self.into()
    }
}

impl Number for Quad {
    const ZERO: Self = Quad(0.0, 0.0);
    const ROUNDING: f64 = 4.0 * f64::EPSILON * f64::EPSILON;
    const NEGLIGIBLE: f64 = 1e-24;

    fn root(self) -> Self {
        if self.0 > 0.0 { self.sqrt() } else { self }
    }

    fn wide(self) -> Quad {
        self
    }
}

#[inline(always)]
pub(super) fn dot<T: Number, U: Copy + Into<T>>(a: &[T], b: &[U]) -> T {
    a.iter().zip(b).fold(T::ZERO, |sum, (&a, &b)| sum + a * b.into())
}

#[inline(always)]
pub(super) fn add_multiple<T: Number>(sum: &mut [T], factor: T, terms: &[T]) {
    sum.iter_mut().zip(terms).for_each(|(sum, &term)| *sum = *sum + factor * term);
}
