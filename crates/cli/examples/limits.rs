//! The most multiply-adds, and the most bytes read from memory, per second on all cores, as JSON.

use std::array;
use std::hint::black_box;
use std::time::Instant;

use mercer_linalg_utils::simd::{Float, Lanes, Simd, Vector, WithSimd, dispatch};
use serde_json::json;

const ATTEMPTS: usize = 10;

/// Far more than any cache holds.
const BYTES_IN_ALL: usize = 1 << 30;

/// Multiply-adds on registers alone. Gives how many.
struct Arithmetic<P>(P);

impl<P: Float> WithSimd for Arithmetic<P> {
    type Output = usize;

    #[inline(always)]
    fn with_simd<S: Simd>(self, simd: S) -> usize {
        /// Enough independent sums to hide the latency, and few enough for sixteen registers.
        const CHAINS: usize = 12;
        const STEPS: usize = 1 << 22;
        let unknown = || Vector::splat(simd, black_box(self.0));
        let (factor, mut sums) = (unknown(), [(); CHAINS].map(|()| unknown()));
        for _ in 0..STEPS {
            for sum in &mut sums {
                *sum = sum.mul_add(factor, factor);
            }
        }
        black_box(sums);
        STEPS * CHAINS * Vector::<P, S>::WIDTH
    }
}

/// Sums a slice from several places at once, which keeps more reads in flight. Gives the bytes read.
struct Reading<'a, const STREAMS: usize>(&'a [Lanes<f64>]);

impl<const STREAMS: usize> WithSimd for Reading<'_, STREAMS> {
    type Output = usize;

    #[inline(always)]
    fn with_simd<S: Simd>(self, simd: S) -> usize {
        let length = self.0.len() / STREAMS;
        let mut sums: [Vector<f64, S>; STREAMS] = array::from_fn(|_| Vector::splat(simd, 0.0));
        for index in 0..length {
            for (stream, sum) in sums.iter_mut().enumerate() {
                for values in self.0[stream * length + index].chunks_exact(Vector::<f64, S>::WIDTH)
                {
                    *sum = *sum + Vector::load(simd, values);
                }
            }
        }
        black_box(sums);
        STREAMS * length * size_of::<Lanes<f64>>()
    }
}

struct VectorBits;

impl WithSimd for VectorBits {
    type Output = usize;

    fn with_simd<S: Simd>(self, _: S) -> usize {
        64 * Vector::<f64, S>::WIDTH
    }
}

/// The best rate of a job that runs on every thread, takes the thread's index, and counts its work.
fn per_second(job: impl Fn(usize) -> usize + Sync) -> f64 {
    let attempt = |_| {
        let start = Instant::now();
        let done: usize = rayon::broadcast(|thread| job(thread.index())).iter().sum();
        done as f64 / start.elapsed().as_secs_f64()
    };
    (0..ATTEMPTS).map(attempt).fold(0.0, f64::max)
}

fn main() {
    let threads = rayon::current_num_threads();
    let length = BYTES_IN_ALL / threads / size_of::<Lanes<f64>>();
    let data = rayon::broadcast(|_| vec![Lanes([1.0; _]); length]);
    let by_streams = [
        per_second(|thread| dispatch(Reading::<1>(&data[thread]))),
        per_second(|thread| dispatch(Reading::<3>(&data[thread]))),
        per_second(|thread| dispatch(Reading::<7>(&data[thread]))),
    ];
    let limits = json!({
        "float64": per_second(|_| dispatch(Arithmetic(0.5_f64))),
        "float32": per_second(|_| dispatch(Arithmetic(0.5_f32))),
        "bytes": by_streams.into_iter().fold(0.0, f64::max),
    });
    println!(
        "{}",
        json!({ "threads": threads, "vector_bits": dispatch(VectorBits), "limits": limits })
    );
}
