//! The softmax and its log loss for a few rows at once, a row to a vector lane.

use std::f64::consts::{LN_2, SQRT_2};

use mercer_core::RowMajor;
use mercer_linalg_utils::parallel;
use mercer_linalg_utils::simd::{LANES, Lanes, exp_scaled, vectorized};

use crate::lanes::each;

/// Each class's odds against the top one.
pub(super) struct Odds {
    /// How far each class's score is below the top one.
    gaps: Vec<Lanes<f64>>,
    pub(super) by_class: Vec<Lanes<f64>>,
}

/// How each row fares with its own class.
pub(super) struct Verdict {
    pub(super) loss: Lanes<f64>,
    pub(super) own_odds: Lanes<f64>,
    pub(super) other_odds: Lanes<f64>,
}

impl Odds {
    pub(super) fn new(k: usize) -> Self {
        Self { gaps: vec![Lanes::default(); k], by_class: vec![Lanes::default(); k] }
    }

    /// Takes the scores of at most [`LANES`] rows, for every class but the first.
    #[inline(always)]
    pub(super) fn load(&mut self, scores: &[f64]) {
        let (m, mut top) = (self.gaps.len() - 1, Lanes([0.0; LANES]));
        self.gaps.fill(top);
        for (class, lanes) in self.gaps[1..].iter_mut().enumerate() {
            lanes.iter_mut().zip(scores.chunks(m)).for_each(|(lane, row)| *lane = row[class]);
            top = each(|lane| if lanes[lane] > top[lane] { lanes[lane] } else { top[lane] });
        }
        for (gaps, odds) in self.gaps.iter_mut().zip(&mut self.by_class) {
            *gaps = each(|lane| top[lane] - gaps[lane]);
            *odds = *gaps;
        }
        exp_scaled(&mut self.by_class, -1.0);
    }

    /// Writes the probabilities, row after row.
    #[inline(always)]
    fn write_shares(&self, out: &mut [f64]) {
        let mut total = Lanes([0.0; LANES]);
        for odds in &self.by_class {
            total = each(|lane| total[lane] + odds[lane]);
        }
        let (k, share) = (self.by_class.len(), each(|lane| total[lane].recip()));
        for (class, odds) in self.by_class.iter().enumerate() {
            for (lane, row) in (0..LANES).zip(out.chunks_mut(k)) {
                row[class] = odds[lane] * share[lane];
            }
        }
    }

    /// Judges the rows by their own classes. A score that is not finite gives a loss of NaN.
    #[inline(always)]
    pub(super) fn judge(&self, own: &Lanes<f64>) -> Verdict {
        let [mut own_gap, mut own_odds, mut other_odds] = [Lanes([0.0; LANES]); 3];
        for (class, (gaps, odds)) in self.gaps.iter().zip(&self.by_class).enumerate() {
            let is_own = each(|lane| f64::from(own[lane] == class as f64));
            own_gap = each(|lane| own_gap[lane] + is_own[lane] * gaps[lane]);
            own_odds = each(|lane| own_odds[lane] + is_own[lane] * odds[lane]);
            other_odds = each(|lane| other_odds[lane] + (1.0 - is_own[lane]) * odds[lane]);
        }
        // Where the own class is on top, its odds are exactly 1, so a tiny loss keeps its digits.
        let excess = each(|lane| (other_odds[lane] + (own_odds[lane] - 1.0)).abs());
        let mut loss = own_gap;
        for lane in 0..LANES {
            loss[lane] += ln_1p(excess[lane]);
        }
        Verdict { loss, own_odds, other_odds }
    }
}

/// Each row's probability of each of `k` classes, from its scores for all but the first.
pub(super) fn probabilities(k: usize, scores: &[f64]) -> RowMajor {
    let mut probabilities = RowMajor::zeros(scores.len() / (k - 1), k);
    parallel::update_chunks(
        probabilities.values_mut(),
        parallel::chunk_for(128 * k) * k,
        |start, out| {
            let (mut odds, scores) = (Odds::new(k), &scores[start / k * (k - 1)..]);
            for (out, scores) in out.chunks_mut(LANES * k).zip(scores.chunks(LANES * (k - 1))) {
                vectorized(
                    #[inline(always)]
                    || {
                        odds.load(scores);
                        odds.write_shares(out);
                    },
                );
            }
        },
    );
    probabilities
}

/// `ln(1 + x)` for `x ≥ 0`, to a few roundings and with no branch. With `1 + x = 2ᵉ (1 + f)` and `1 + f`
/// within √2 of 1, it is `e ln 2 + 2 artanh(f / (2 + f))`.
#[inline(always)]
fn ln_1p(x: f64) -> f64 {
    const BIAS: u64 = 1023;
    const TERMS: u32 = 11;
    let biased = ((1.0 + x) * SQRT_2).to_bits() >> 52;
    let shrink = f64::from_bits((2 * BIAS).wrapping_sub(biased) << 52);
    let f = x * shrink + (shrink - 1.0);
    let (ratio, mut series) = (f / (2.0 + f), 0.0);
    for term in (0..TERMS).rev() {
        series = series * (ratio * ratio) + 2.0 / f64::from(2 * term + 1);
    }
    f64::from(biased as i32 - BIAS as i32) * LN_2 + ratio * series
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_logarithm_is_right_to_a_few_roundings() {
        for x in (-70_000..2_000).map(|power| (f64::from(power) / 100.0).exp()).chain([0.0]) {
            assert!((super::ln_1p(x) - x.ln_1p()).abs() <= 3.0 * f64::EPSILON * x.ln_1p(), "{x}");
        }
    }
}
