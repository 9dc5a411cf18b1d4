use std::ops::Range;

use mercer_core::Rows;

use crate::parallel;
use crate::simd::{Float, LANES, Lanes, Simd, Vector, WithSimd, dispatch};
use crate::tiles::{Frame, Measure, References, Tile};

/// A row's nearest centre.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Nearest {
    /// Which centre; of several equally near, the first.
    pub index: u32,
    /// Every other centre is farther by at least this distance (not squared).
    pub lead: f64,
}

/// Finds each row's nearest centre, exactly, at the speed of single precision.
///
/// Rows are screened in `f32` with a bound on the error. The few whose two nearest centres are
/// closer than the bound can tell are measured again from differences in `f64`.
#[derive(Clone, Debug)]
pub struct NearestCenter {
    screen: References<f32>,
    exact: References<f64>,
}

impl NearestCenter {
    /// The most centres: their numbers are carried in `f32` lanes.
    pub const MOST: usize = 1 << f32::MANTISSA_DIGITS;

    /// Prepares between one and [`Self::MOST`] centres.
    pub fn new(centers: Rows<'_>) -> Self {
        assert!((1..=Self::MOST).contains(&centers.len()), "no centres, or too many");
        let frame = Frame::amid(centers).scaled_to(centers);
        Self {
            screen: References::new(centers, Measure::Expanded, frame),
            exact: References::exact(centers),
        }
    }

    /// How many rows make one thread's task: enough for its doubtful ones to share a panel.
    pub fn rows_per_task(&self) -> usize {
        self.screen.queries_per_task().max(32 * LANES)
    }

    /// The nearest centre's number for every row, on all threads.
    pub fn labels(&self, rows: Rows<'_>) -> Vec<usize> {
        let mut labels = vec![0; rows.len()];
        parallel::update_chunks(&mut labels, self.rows_per_task(), |start, labels| {
            let found = self.find(rows, start..start + labels.len());
            labels.iter_mut().zip(found).for_each(|(label, found)| *label = found.index as usize);
        });
        labels
    }

    /// The nearest centre for a range of rows, on this thread.
    pub fn find(&self, rows: Rows<'_>, range: Range<usize>) -> Vec<Nearest> {
        let error = Measure::expansion_error::<f32>(rows.width());
        // As ‖c‖² ≤ 2‖x‖² + 2‖x − c‖², the bound can be put in terms that a far centre leaves alone.
        let doubt = Doubt { of_norm: 3.0 * error, of_distance: 2.0 * error };
        let mut found = search(&self.screen, doubt, rows, range.clone());

        let doubtful: Vec<usize> =
            range.clone().zip(&found).filter(|(_, f)| f.lead == 0.0).map(|(row, _)| row).collect();
        let doubt =
            Doubt { of_norm: 0.0, of_distance: Measure::expansion_error::<f64>(rows.width()) };
        let rechecked = search(&self.exact, doubt, rows.pick(&doubtful), 0..doubtful.len());
        for (row, nearest) in doubtful.iter().zip(rechecked) {
            found[row - range.start] = nearest;
        }
        found
    }
}

/// A squared distance `s` from `x` is off by at most `of_norm * ‖x‖² + of_distance * s`.
#[derive(Clone, Copy)]
struct Doubt {
    of_norm: f64,
    of_distance: f64,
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
) -> Vec<Nearest> {
    if range.is_empty() {
        return Vec::new();
    }
    let far = Lanes([P::rounded(f64::INFINITY); LANES]);
    let empty = Podium { index: Lanes::default(), least: far, second: far };
    let panels = range.len().div_ceil(LANES);
    let mut podiums = vec![empty; panels];
    let mut found = vec![[Nearest::default(); LANES]; panels];
    centers.compare(rows, range.clone(), &mut |tile| {
        let last = tile.first + tile.values.len() == centers.len();
        let found = last.then_some(&mut found[tile.panel]);
        dispatch(Rank { podium: &mut podiums[tile.panel], tile, doubt, centers, found });
    });
    let mut found = found.into_flattened();
    found.truncate(range.len());
    found
}

/// Enters a tile on its panel's podium and, after the last tile, gives the verdicts.
struct Rank<'a, P> {
    podium: &'a mut Podium<P>,
    tile: Tile<'a, P>,
    doubt: Doubt,
    centers: &'a References<P>,
    found: Option<&'a mut [Nearest; LANES]>,
}

impl<P: Float> WithSimd for Rank<'_, P> {
    type Output = ();

    #[inline(always)]
    fn with_simd<S: Simd>(self, simd: S) {
        let Self { podium, tile, doubt, centers, found } = self;
        let one = Vector::splat(simd, P::rounded(1.0));
        for lane in (0..LANES).step_by(Vector::<P, S>::WIDTH) {
            let mut index = Vector::load(simd, &podium.index[lane..]);
            let mut least = Vector::load(simd, &podium.least[lane..]);
            let mut second = Vector::load(simd, &podium.second[lane..]);
            let mut center = Vector::splat(simd, P::rounded(tile.first as f64));
            for distances in tile.values.iter() {
                let distance = Vector::load(simd, &distances[lane..]);
                index = distance.if_less(least, center, index);
                second = second.min(least.max(distance));
                least = least.min(distance);
                center = center + one;
            }
            index.store(&mut podium.index[lane..]);
            least.store(&mut podium.least[lane..]);
            second.store(&mut podium.second[lane..]);
        }
        let Some(found) = found else { return };

        let zero = Vector::splat(simd, P::default());
        let underflow =
            Vector::splat(simd, P::rounded(centers.frame().width() as f64 * P::SMALLEST));
        let of_norm = Vector::splat(simd, P::rounded(doubt.of_norm));
        let of_distance = Vector::splat(simd, P::rounded(doubt.of_distance));
        let mut leads = Lanes::<P>::default();
        for lane in (0..LANES).step_by(Vector::<P, S>::WIDTH) {
            let error = Vector::load(simd, &tile.norms[lane..]).mul_add(of_norm, underflow);
            let upper = Vector::load(simd, &podium.least[lane..]).mul_add(one + of_distance, error);
            let lower = Vector::load(simd, &podium.second[lane..]) * (one - of_distance) - error;
            let lead = lower.sqrt() - upper.sqrt();
            // NaN, from overflow or from a negative lower bound, also counts as no lead.
            zero.if_less(lead, lead, zero).store(&mut leads[lane..]);
        }
        let unit = centers.frame().scale.recip();
        for ((found, index), lead) in found.iter_mut().zip(*podium.index).zip(*leads) {
            // The low bits of 2⁵² + i are i, which spares a saturating conversion.
            let index = (index.into() + (1u64 << 52) as f64).to_bits() as u32;
            *found = Nearest { index, lead: lead.into() * unit };
        }
    }
}
