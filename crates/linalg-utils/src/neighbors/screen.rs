//! Every point against every query, in low precision, under a running threshold.

use std::ops::Range;

use mercer_core::{RowMajor, Rows};

use super::{Neighbor, Shortlist};
use crate::products::squared_distance;
use crate::simd::{Float, LANES, Lanes, vectorized};
use crate::tiles::{Frame, References, Tile};

#[derive(Clone, Debug)]
pub(super) struct Screen(References<f32>);

impl Screen {
    pub(super) fn new(points: &RowMajor) -> Self {
        let mut screens = References::screens(points.rows());
        let quickest = screens.next().expect("there is always a screen");
        let finer = blurs(&quickest, points.rows()).then(|| screens.next()).flatten();
        Self(finer.unwrap_or(quickest))
    }

    pub(super) fn queries_per_task(&self) -> usize {
        self.0.queries_per_task().max(8 * LANES)
    }

    pub(super) fn search(
        &self,
        points: &RowMajor,
        queries: Rows<'_>,
        range: Range<usize>,
        k: usize,
        report: &mut dyn FnMut(usize, &[Neighbor]),
    ) {
        let exact = RowMajor::copy_of(queries.pick(&Vec::from_iter(range.clone())));
        let mut lists = vec![Shortlist::VACANT; range.len() * k];
        let open = |panel: usize| {
            Lanes(std::array::from_fn(|lane| {
                if panel * LANES + lane < range.len() { f32::INFINITY } else { -1.0 }
            }))
        };
        let mut thresholds: Vec<Lanes<f32>> = (0..range.len().div_ceil(LANES)).map(open).collect();
        self.0.compare(queries, range.clone(), &mut |tile| {
            let thresholds = &mut thresholds[tile.panel];
            let mut lanes = promising(&tile, thresholds);
            while lanes != 0 {
                let lane = lanes.trailing_zeros() as usize;
                lanes &= lanes - 1;
                let query = tile.panel * LANES + lane;
                if query >= range.len() {
                    break;
                }
                let mut list = Shortlist(&mut lists[query * k..][..k]);
                for (row, screened) in (tile.first..).zip(tile.values.iter()) {
                    if screened[lane] > thresholds[lane] {
                        continue;
                    }
                    let squared_distance = vectorized(
                        #[inline(always)]
                        || squared_distance(exact.row(query), points.row(row)),
                    );
                    list.offer(Neighbor { squared_distance, row });
                    thresholds[lane] = self.threshold(list.reach(), tile.norms[lane]);
                }
            }
        });
        range.zip(lists.chunks(k)).for_each(|(query, list)| report(query, list));
    }

    /// The most that a screened distance can be if the true one is within `reach`; as in
    /// [`NearestCenter`](crate::NearestCenter), in terms of the query's length and the distance.
    fn threshold(&self, reach: f64, norm: f32) -> f32 {
        let Frame { origin, scale } = self.0.frame();
        let error = self.0.error();
        let (reach, underflow) = (reach * scale * scale, origin.len() as f64 * f32::SMALLEST);
        ((reach + error * (3.0 * f64::from(norm) + 2.0 * reach) + underflow) as f32).next_up()
    }
}

/// Whether a screen knows over 1% of the distances, from a few of its points, to worse than a tenth.
/// That happens in tight clusters far apart, and measuring them again would cost more than it saves.
fn blurs(screen: &References<f32>, points: Rows<'_>) -> bool {
    let (n, error, mut blurred) = (points.len(), screen.error() as f32, 0);
    let probes = Vec::from_iter((0..LANES).map(|lane| lane * n / LANES));
    screen.compare(points.pick(&probes), 0..LANES, &mut |tile| {
        let limits = tile.norms.map(|norm| 10.0 * 3.0 * error * norm);
        for values in tile.values.iter() {
            blurred += values.iter().zip(limits).filter(|&(&value, limit)| value < limit).count();
        }
    });
    // Each probe meets itself.
    blurred > LANES * (1 + n / 100)
}

/// A bit for each query that has some point in the tile that is not beyond its threshold.
fn promising(tile: &Tile<f32>, thresholds: &Lanes<f32>) -> u32 {
    vectorized(
        #[inline(always)]
        || {
            let mut least = [f32::INFINITY; LANES];
            for values in tile.values.iter() {
                for (least, &value) in least.iter_mut().zip(values.iter()) {
                    *least = if value < *least { value } else { *least };
                }
            }
            let mut lanes = 0;
            for (lane, (least, threshold)) in least.iter().zip(thresholds.iter()).enumerate() {
                lanes |= u32::from(least <= threshold) << lane;
            }
            lanes
        },
    )
}
