use std::ops::{Add, Deref, DerefMut, Div, Mul, Sub};

use bytemuck::Pod;
use mercer_core::Real;
use pulp::Simd;

/// How many rows are compared side by side: two of the widest `f32` registers.
pub const LANES: usize = 32;

/// One value for each of [`LANES`] rows, aligned for vector loads.
#[derive(Clone, Copy, Debug, Default)]
#[repr(C, align(64))]
pub struct Lanes<P>(pub [P; LANES]);

impl<P> Deref for Lanes<P> {
    type Target = [P; LANES];

    #[inline(always)]
    fn deref(&self) -> &Self::Target {
        &self.0
    }
}

impl<P> DerefMut for Lanes<P> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut Self::Target {
        &mut self.0
    }
}

/// A register of `P` on the instruction set `S`, with arithmetic lane by lane.
#[derive(Clone, Copy)]
pub struct Vector<P: Float, S: Simd> {
    simd: S,
    register: P::Register<S>,
}

impl<P: Float, S: Simd> Vector<P, S> {
    /// The number of values in a register.
    pub const WIDTH: usize = size_of::<P::Register<S>>() / size_of::<P>();

    /// One value in every lane.
    #[inline(always)]
    pub fn splat(simd: S, value: P) -> Self {
        Self { simd, register: P::splat(simd, value) }
    }

    /// The first [`Self::WIDTH`] values of a slice.
    #[inline(always)]
    pub fn load(simd: S, values: &[P]) -> Self {
        let bytes = bytemuck::cast_slice(&values[..Self::WIDTH]);
        Self { simd, register: bytemuck::pod_read_unaligned(bytes) }
    }

    /// Overwrites the first [`Self::WIDTH`] values of a slice.
    #[inline(always)]
    pub fn store(self, values: &mut [P]) {
        values[..Self::WIDTH].copy_from_slice(self.values());
    }

    /// The lanes.
    #[inline(always)]
    pub fn values(&self) -> &[P] {
        bytemuck::cast_slice(std::slice::from_ref(&self.register))
    }

    /// `self * factor + addend`, fused where the processor can.
    #[inline(always)]
    pub fn mul_add(self, factor: Self, addend: Self) -> Self {
        self.with(P::mul_add(self.simd, self.register, factor.register, addend.register))
    }

    /// The lesser of each pair.
    #[inline(always)]
    pub fn min(self, other: Self) -> Self {
        self.with(P::min(self.simd, self.register, other.register))
    }

    /// The greater of each pair.
    #[inline(always)]
    pub fn max(self, other: Self) -> Self {
        self.with(P::max(self.simd, self.register, other.register))
    }

    /// The absolute values.
    #[inline(always)]
    pub fn abs(self) -> Self {
        self.with(P::abs(self.simd, self.register))
    }

    /// The square roots.
    #[inline(always)]
    pub fn sqrt(self) -> Self {
        self.with(P::sqrt(self.simd, self.register))
    }

    /// `if self < other { then } else { otherwise }`.
    #[inline(always)]
    pub fn if_less(self, other: Self, then: Self, otherwise: Self) -> Self {
        let branches = (then.register, otherwise.register);
        self.with(P::if_less(self.simd, self.register, other.register, branches))
    }

    /// The register's bits, as another type of its size.
    #[inline(always)]
    pub(super) fn cast<T: Pod>(self) -> T {
        bytemuck::cast(self.register)
    }

    /// The reverse of [`Self::cast`].
    #[inline(always)]
    pub(super) fn recast(self, bits: impl Pod) -> Self {
        self.with(bytemuck::cast(bits))
    }

    /// The register's bits, as values of another type.
    #[inline(always)]
    pub(super) fn bits<T: Pod>(&mut self) -> &mut [T] {
        bytemuck::cast_slice_mut(std::slice::from_mut(&mut self.register))
    }

    #[inline(always)]
    fn with(self, register: P::Register<S>) -> Self {
        Self { register, ..self }
    }
}

impl<S: Simd> Vector<f64, S> {
    /// Shifts each lane's low twelve bits into its sign and exponent.
    #[inline(always)]
    pub(super) fn shift_into_exponent(mut self) -> Self {
        for bits in self.bits::<u64>() {
            *bits <<= 52;
        }
        self
    }
}

macro_rules! operators {
    ($($operator:ident $name:ident),*) => {$(
        impl<P: Float, S: Simd> $operator for Vector<P, S> {
            type Output = Self;

            #[inline(always)]
            fn $name(self, other: Self) -> Self {
                self.with(P::$name(self.simd, self.register, other.register))
            }
        }
    )*};
}
operators!(Add add, Sub sub, Mul mul, Div div);

type Register<P, S> = <P as Float>::Register<S>;

macro_rules! declare {
    ($($name:ident($($operand:ident),*)),*) => {$(
        #[doc(hidden)]
        fn $name<S: Simd>(simd: S, $($operand: Register<Self, S>),*) -> Register<Self, S>;
    )*};
}

/// A precision that tiles are computed in. [`Vector`] is the way to use its operations.
pub trait Float: Real + Pod + Default {
    /// The largest relative error of one rounding.
    const ROUNDING: f64;
    /// The smallest value with full precision.
    const SMALLEST: f64;
    #[doc(hidden)]
    type Register<S: Simd>: Pod;
    #[doc(hidden)]
    fn splat<S: Simd>(simd: S, value: Self) -> Register<Self, S>;
    #[doc(hidden)]
    fn if_less<S: Simd>(
        simd: S,
        a: Register<Self, S>,
        b: Register<Self, S>,
        branches: (Register<Self, S>, Register<Self, S>),
    ) -> Register<Self, S>;
    declare!(add(a, b), sub(a, b), mul(a, b), div(a, b), mul_add(a, b, c));
    declare!(min(a, b), max(a, b), abs(a), sqrt(a));
}

macro_rules! implement {
    ($float:ident, $register:ident, $splat:ident, $less:ident, $select:ident,
     $($name:ident($($operand:ident),*) = $instruction:ident),*) => {
        impl Float for $float {
            const ROUNDING: f64 = $float::EPSILON as f64 / 2.0;
            const SMALLEST: f64 = $float::MIN_POSITIVE as f64;
            type Register<S: Simd> = S::$register;

            #[inline(always)]
            fn splat<S: Simd>(simd: S, value: Self) -> S::$register {
                simd.$splat(value)
            }

            #[inline(always)]
            fn if_less<S: Simd>(
                simd: S,
                a: S::$register,
                b: S::$register,
                (then, otherwise): (S::$register, S::$register),
            ) -> S::$register {
                simd.$select(simd.$less(a, b), then, otherwise)
            }

            $(#[inline(always)]
            fn $name<S: Simd>(simd: S, $($operand: S::$register),*) -> S::$register {
                simd.$instruction($($operand),*)
            })*
        }
    };
}

implement! {
    f32, f32s, splat_f32s, less_than_f32s, select_f32s,
    add(a, b) = add_f32s, sub(a, b) = sub_f32s, mul(a, b) = mul_f32s, div(a, b) = div_f32s,
    min(a, b) = min_f32s, max(a, b) = max_f32s, abs(a) = abs_f32s, sqrt(a) = sqrt_f32s,
    mul_add(a, b, c) = mul_add_e_f32s
}

implement! {
    f64, f64s, splat_f64s, less_than_f64s, select_f64s,
    add(a, b) = add_f64s, sub(a, b) = sub_f64s, mul(a, b) = mul_f64s, div(a, b) = div_f64s,
    min(a, b) = min_f64s, max(a, b) = max_f64s, abs(a) = abs_f64s, sqrt(a) = sqrt_f64s,
    mul_add(a, b, c) = mul_add_e_f64s
}
