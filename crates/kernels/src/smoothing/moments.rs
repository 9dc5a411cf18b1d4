//! Kernel-weighted moments of the rows' offsets `u = xᵢ − query`, and of their values.
//!
//! Offsets from the query itself cost no digits, wherever the data lies. A query far from all the
//! rows has them taken from the nearest.

use mercer_linalg_utils::simd::{LANES, Lanes, Simd, Vector, WithSimd, dispatch};

/// Which moments to sum, beside the weights and the values.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Order {
    Zeroth,
    /// Also of `u`.
    First,
    /// Also of `uuᵀ`, and of `u` times the values.
    Second,
}

/// Where the sums are: the weight and the values, and then a block for each column `a`, of `uₐ`,
/// `uₐ` times each value, and `uₐuᵦ` for each `b ≤ a`.
#[derive(Clone, Copy, Debug)]
pub(super) struct Layout {
    pub(super) width: usize,
    pub(super) values: usize,
    pub(super) order: Order,
}

impl Layout {
    fn block(&self, a: usize) -> usize {
        1 + self.values
            + match self.order {
                Order::Zeroth => 0,
                Order::First => a,
                Order::Second => a * (1 + self.values) + a * (a + 1) / 2,
            }
    }

    pub(super) fn len(&self) -> usize {
        self.block(self.width)
    }
}

/// One query's weighted means.
#[derive(Clone, Copy, Debug)]
pub(super) struct Local<'a> {
    /// `ln Σᵢ shareᵢ exp(−‖uᵢ‖² / 2h²)`.
    pub(super) log_total: f64,
    layout: Layout,
    means: &'a [f64],
    /// The offset of the point that the means are about; empty for the query itself.
    origin: &'a [f64],
}

impl Local<'_> {
    pub(super) fn values(&self) -> &[f64] {
        &self.means[1..=self.layout.values]
    }

    pub(super) fn offset(&self, a: usize) -> f64 {
        self.mean(a) + self.origin.get(a).unwrap_or(&0.0)
    }

    pub(super) fn mean_square(&self, a: usize) -> f64 {
        self.covariance(a, a) + self.offset(a).powi(2)
    }

    pub(super) fn covariance(&self, a: usize, b: usize) -> f64 {
        let product = self.means[self.layout.block(a.max(b)) + 1 + self.layout.values + a.min(b)];
        product - self.mean(a) * self.mean(b)
    }

    pub(super) fn covariance_with_value(&self, a: usize, value: usize) -> f64 {
        self.means[self.layout.block(a) + 1 + value] - self.mean(a) * self.values()[value]
    }

    fn mean(&self, a: usize) -> f64 {
        self.means[self.layout.block(a)]
    }
}

/// The running sums of a panel of queries.
pub(super) struct Accumulator {
    layout: Layout,
    sums: Vec<Lanes<f64>>,
    /// Each row's weight, and that times one of its offsets.
    weighted: Vec<Lanes<f64>>,
    scratch: Vec<Lanes<f64>>,
}

impl Accumulator {
    pub(super) fn new(layout: Layout) -> Self {
        Self {
            layout,
            sums: vec![Lanes::default(); layout.len()],
            weighted: vec![Lanes::default(); LANES],
            scratch: vec![Lanes::default(); LANES],
        }
    }

    pub(super) fn clear(&mut self) {
        self.sums.fill(Lanes::default());
    }

    pub(super) fn total(&self, lane: usize) -> f64 {
        self.sums[0][lane]
    }

    pub(super) fn scale(&mut self, factors: &Lanes<f64>) {
        for sums in &mut self.sums {
            sums.iter_mut().zip(factors.iter()).for_each(|(sum, factor)| *sum *= factor);
        }
    }

    /// Adds a tile of kernel values, for rows and loads that are given end to end.
    pub(super) fn add(
        &mut self,
        kernel: &[Lanes<f64>],
        queries: &[Lanes<f64>],
        rows: &[f64],
        loads: &[f64],
    ) {
        dispatch(Add { sums: self, kernel, queries, rows, loads });
    }

    pub(super) fn local<'a>(
        &self,
        lane: usize,
        log_scale: f64,
        origin: &'a [f64],
        means: &'a mut [f64],
    ) -> Local<'a> {
        means
            .iter_mut()
            .zip(&self.sums)
            .for_each(|(mean, sums)| *mean = sums[lane] / self.total(lane));
        Local { log_total: self.total(lane).ln() + log_scale, layout: self.layout, means, origin }
    }
}

struct Add<'a> {
    sums: &'a mut Accumulator,
    kernel: &'a [Lanes<f64>],
    queries: &'a [Lanes<f64>],
    rows: &'a [f64],
    loads: &'a [f64],
}

impl WithSimd for Add<'_> {
    type Output = ();

    #[inline(always)]
    fn with_simd<S: Simd>(self, simd: S) {
        let Self {
            sums: Accumulator { layout, sums, weighted, scratch },
            kernel,
            queries,
            rows,
            loads,
        } = self;
        let (d, stride, none) = (layout.width, 1 + layout.values, Lanes::default());
        weigh::<S, true>(simd, &mut sums[0], (kernel, &mut weighted[..]), (loads, stride), &none);
        let kernel = &weighted[..kernel.len()];
        for value in 1..stride {
            weigh::<S, false>(
                simd,
                &mut sums[value],
                (kernel, &mut []),
                (&loads[value..], stride),
                &none,
            );
        }
        for a in 0..if layout.order == Order::Zeroth { 0 } else { d } {
            let block = &mut sums[layout.block(a)..];
            if layout.order == Order::First {
                weigh::<S, false>(
                    simd,
                    &mut block[0],
                    (kernel, &mut []),
                    (&rows[a..], d),
                    &queries[a],
                );
                continue;
            }
            weigh::<S, true>(
                simd,
                &mut block[0],
                (kernel, &mut scratch[..]),
                (&rows[a..], d),
                &queries[a],
            );
            let terms = &scratch[..kernel.len()];
            for value in 1..stride {
                weigh::<S, false>(
                    simd,
                    &mut block[value],
                    (terms, &mut []),
                    (&loads[value..], stride),
                    &none,
                );
            }
            for b in 0..=a {
                weigh::<S, false>(
                    simd,
                    &mut block[stride + b],
                    (terms, &mut []),
                    (&rows[b..], d),
                    &queries[b],
                );
            }
        }
    }
}

/// Adds `Σᵢ weightsᵢ (numbersᵢ − origin)` to `sum`, for numbers a stride apart, and can keep the terms.
#[inline(always)]
fn weigh<S: Simd, const KEEP: bool>(
    simd: S,
    sum: &mut Lanes<f64>,
    (weights, terms): (&[Lanes<f64>], &mut [Lanes<f64>]),
    (numbers, stride): (&[f64], usize),
    origin: &Lanes<f64>,
) {
    const TOGETHER: usize = 4;
    let width = Vector::<f64, S>::WIDTH;
    for group in (0..LANES).step_by(TOGETHER * width) {
        let (mut sums, mut origins) =
            ([Vector::splat(simd, 0.0); TOGETHER], [Vector::splat(simd, 0.0); TOGETHER]);
        for (v, slot) in origins.iter_mut().enumerate() {
            *slot = Vector::load(simd, &origin[group + v * width..]);
        }
        for (i, weights) in weights.iter().enumerate() {
            let number = Vector::splat(simd, numbers[i * stride]);
            for (v, (sum, &origin)) in sums.iter_mut().zip(&origins).enumerate() {
                let (weight, offset) =
                    (Vector::load(simd, &weights[group + v * width..]), number - origin);
                if KEEP {
                    (weight * offset).store(&mut terms[i][group + v * width..]);
                }
                *sum = weight.mul_add(offset, *sum);
            }
        }
        for (v, part) in sums.into_iter().enumerate() {
            (part + Vector::load(simd, &sum[group + v * width..]))
                .store(&mut sum[group + v * width..]);
        }
    }
}
