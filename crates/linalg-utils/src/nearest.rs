use std::ops::Range;

use mercer_core::Rows;

use crate::parallel;
use crate::simd::{Float, LANES, Lanes, SIDE, Simd, Vector, WithSimd, dispatch};
use crate::tiles::{MOST_PANELS, References, Tile};

/// The nearest centres of some rows.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Nearest {
    /// Each row's centre; of several equally near, the first.
    pub labels: Vec<u32>,
    /// For each row, a distance (not squared) by which every other centre is at least farther.
    pub leads: Vec<f64>,
}

/// Finds each row's nearest centre, exactly, at the speed of low precision.
///
/// Rows are screened in 16 or 32 bits, with a bound on the error. The few whose two nearest centres
/// are closer than the bound can tell are measured again more finely, at last from differences in `f64`.
#[derive(Clone, Debug)]
pub struct NearestCenter {
    screens: Vec<References<f32>>,
    exact: References<f64>,
}

impl NearestCenter {
    /// The most centres: their numbers are carried in `f32` lanes.
    pub const MOST: usize = 1 << f32::MANTISSA_DIGITS;

    /// Prepares between one and [`Self::MOST`] centres.
    pub fn new(centers: Rows<'_>) -> Self {
        assert!((1..=Self::MOST).contains(&centers.len()), "no centres, or too many");
        Self { screens: References::screens(centers).collect(), exact: References::exact(centers) }
    }

    /// How many rows make one thread's task: enough for its doubtful ones to share a panel.
    pub fn rows_per_task(&self) -> usize {
        self.exact.queries_per_task().max(32 * LANES)
    }

    /// The nearest centre's number for every row, on all threads.
    pub fn labels(&self, rows: Rows<'_>) -> Vec<usize> {
        let mut labels = vec![0; rows.len()];
        parallel::update_chunks(&mut labels, self.rows_per_task(), |start, labels| {
            let found = self.find(rows, start..start + labels.len());
            labels.iter_mut().zip(found.labels).for_each(|(label, found)| *label = found as usize);
        });
        labels
    }

    /// The nearest centre for a range of rows, on this thread.
    pub fn find(&self, rows: Rows<'_>, range: Range<usize>) -> Nearest {
        self.find_after(0, rows, range)
    }

    /// The same without the screens that these rows have already been through.
    fn find_after(&self, passed: usize, rows: Rows<'_>, range: Range<usize>) -> Nearest {
        let Some(screen) = self.screens.get(passed) else {
            let doubt = Doubt { of_norms: 0.0, of_distance: self.exact.error(), largest: 0.0 };
            return search(&self.exact, doubt, rows, range);
        };
        let doubt =
            Doubt { of_norms: screen.error(), of_distance: 0.0, largest: screen.largest_norm() };
        let mut found = search(screen, doubt, rows, range.clone());
        let mut doubtful = Vec::new();
        for (first, leads) in range.clone().step_by(SIDE).zip(found.leads.chunks(SIDE)) {
            if leads.iter().fold(false, |any, &lead| any | (lead == 0.0)) {
                doubtful.extend((first..).zip(leads).filter(|row| *row.1 == 0.0).map(|row| row.0));
            }
        }
        if !doubtful.is_empty() {
            let again = self.find_after(passed + 1, rows.pick(&doubtful), 0..doubtful.len());
            for (i, row) in doubtful.iter().enumerate() {
                found.labels[row - range.start] = again.labels[i];
                found.leads[row - range.start] = again.leads[i];
            }
        }
        found
    }
}

/// A squared distance `s` from `x` to `c` is off by at most `of_norms (‖x‖² + ‖c‖²) + of_distance s`.
#[derive(Clone, Copy)]
struct Doubt {
    of_norms: f64,
    of_distance: f64,
    /// No `‖c‖²` is more.
    largest: f64,
}

/// The two least distances so far for each query of a panel.
#[derive(Clone, Copy)]
struct Podium<P> {
    index: Lanes<P>,
    least: Lanes<P>,
    second: Lanes<P>,
}

fn search<P: Float>(
    centers: &References<P>,
    doubt: Doubt,
    rows: Rows<'_>,
    range: Range<usize>,
) -> Nearest {
    let far = Lanes([P::rounded(f64::INFINITY); LANES]);
    let empty = Podium { index: Lanes::default(), least: far, second: far };
    let (mut podiums, room) = ([empty; MOST_PANELS], range.len().next_multiple_of(LANES));
    let mut found = Nearest { labels: Vec::with_capacity(room), leads: Vec::with_capacity(room) };
    centers.compare(rows, range.clone(), &mut |tile| {
        // Few panels are under way at a time, and they end in order.
        let podium = &mut podiums[tile.panel % MOST_PANELS];
        if tile.first == 0 {
            *podium = empty;
        }
        let last = tile.first + tile.values.len() == centers.len();
        dispatch(Rank { podium, tile, doubt, centers, found: last.then_some(&mut found) });
    });
    found.labels.truncate(range.len());
    found.leads.truncate(range.len());
    found
}

/// Enters a tile on its panel's podium and, after the last tile, gives the verdicts.
struct Rank<'a, P> {
    podium: &'a mut Podium<P>,
    tile: Tile<'a, P>,
    doubt: Doubt,
    centers: &'a References<P>,
    found: Option<&'a mut Nearest>,
}

impl<P: Float> WithSimd for Rank<'_, P> {
    type Output = ();

    #[inline(always)]
    fn with_simd<S: Simd>(self, simd: S) {
        let Self { podium, tile, doubt, centers, found } = self;
        let one = Vector::splat(simd, P::rounded(1.0));
        let width = Vector::<P, S>::WIDTH;
        // Two registers at a time, so that neither waits for its own last result.
        for first in (0..LANES).step_by(2 * width) {
            let lanes = [first, first + width];
            let [mut index, mut least, mut second] = [[one; 2]; 3];
            for (v, &lane) in lanes.iter().enumerate() {
                index[v] = Vector::load(simd, &podium.index[lane..]);
                least[v] = Vector::load(simd, &podium.least[lane..]);
                second[v] = Vector::load(simd, &podium.second[lane..]);
            }
            let mut center = Vector::splat(simd, P::rounded(tile.first as f64));
            for distances in tile.values.iter() {
                for (v, &lane) in lanes.iter().enumerate() {
                    let distance = Vector::load(simd, &distances[lane..]);
                    index[v] = distance.if_less(least[v], center, index[v]);
                    second[v] = second[v].min(least[v].max(distance));
                    least[v] = least[v].min(distance);
                }
                center = center + one;
            }
            for (v, &lane) in lanes.iter().enumerate() {
                index[v].store(&mut podium.index[lane..]);
                least[v].store(&mut podium.least[lane..]);
                second[v].store(&mut podium.second[lane..]);
            }
        }
        let Some(found) = found else { return };

        let zero = Vector::splat(simd, P::default());
        let underflow =
            Vector::splat(simd, P::rounded(centers.frame().width() as f64 * P::SMALLEST));
        let of_norms = Vector::splat(simd, P::rounded(doubt.of_norms));
        let of_distance = Vector::splat(simd, P::rounded(doubt.of_distance));
        let largest = Vector::splat(simd, P::rounded(doubt.largest));
        let mut leads = Lanes::<P>::default();
        for lane in (0..LANES).step_by(Vector::<P, S>::WIDTH) {
            let norm = Vector::load(simd, &tile.norms[lane..]);
            let least = Vector::load(simd, &podium.least[lane..]);
            let second = Vector::load(simd, &podium.second[lane..]);
            // As ‖c‖² ≤ 2‖x‖² + 2‖x − c‖², a centre far from the two nearest does not widen the bound.
            let center = largest.min((norm + second) * Vector::splat(simd, P::rounded(2.1)));
            let error = (norm + center).mul_add(of_norms, underflow);
            let upper = least.mul_add(one + of_distance, error);
            let lower = second * (one - of_distance) - error;
            let lead = lower.sqrt() - upper.sqrt();
            // NaN, from overflow or from a negative lower bound, also counts as no lead.
            zero.if_less(lead, lead, zero).store(&mut leads[lane..]);
        }
        let unit = centers.frame().scale.recip();
        let (mut labels, mut distances) = ([0; LANES], [0.0; LANES]);
        for lane in 0..LANES {
            // The low bits of 2⁵² + i are i, which spares a saturating conversion.
            labels[lane] = (podium.index[lane].into() + (1u64 << 52) as f64).to_bits() as u32;
            distances[lane] = leads[lane].into() * unit;
        }
        found.labels.extend_from_slice(&labels);
        found.leads.extend_from_slice(&distances);
    }
}
