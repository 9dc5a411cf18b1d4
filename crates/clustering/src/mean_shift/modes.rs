//! From the ends of the climbs to the modes.

use std::collections::HashSet;

use mercer_core::{Predict, Result, RowMajor, Weights};
use mercer_kernels::KdeModel;
use mercer_linalg_utils::{Moments, NearestCenter, Neighbor, NeighborSearch, dense, products};

use super::climb;

/// Differences in log density below this are no slope and no valley.
const LEVEL: f64 = 1e-9;

/// The most that the rounding of large coordinates may add to that.
const MOST_RIPPLE: f64 = 1e-4;

/// In bandwidths: ends this close are one peak, have no room for a valley, and may share a plateau.
const SAME: f64 = 1e-3;
const CLOSE: f64 = 0.05;
const REACH: f64 = 2.5;

pub(super) struct Modes {
    /// The distinct ends, and the mode of each.
    pub(super) peaks: NeighborSearch,
    pub(super) clusters: Vec<usize>,
    /// The modes, highest first, and their log densities.
    pub(super) centers: RowMajor,
    pub(super) heights: Vec<f64>,
}

pub(super) fn gather(density: &KdeModel, ends: &RowMajor) -> Result<Modes> {
    let (h, mut cells) = (density.bandwidth(), HashSet::new());
    let cell = |end: &[f64]| {
        end.iter().map(|value| ((value / (SAME * h)).round() + 0.0).to_bits()).collect::<Vec<_>>()
    };
    let distinct: Vec<usize> =
        (0..ends.len()).filter(|&row| cells.insert(cell(ends.row(row)))).collect();
    let peaks = RowMajor::copy_of(ends.rows().pick(&distinct));
    let (heights, search) = (density.predict(peaks.rows())?, NeighborSearch::new(peaks.rows()));

    let mut groups = vec![Vec::new(); peaks.len()];
    plateaus(density, &peaks, &search, &heights)?
        .into_iter()
        .enumerate()
        .for_each(|(peak, root)| groups[root].push(peak));
    groups.retain(|group| !group.is_empty());
    // Modes of one height, as far as rounding can tell, go by position.
    let key = |group: &[usize]| (-(heights[group[0]] * 1e6).round(), peaks.row(group[0]));
    groups.sort_by(|a, b| key(a).partial_cmp(&key(b)).unwrap_or(std::cmp::Ordering::Equal));

    let (all, mut clusters) = (peaks.rows(), vec![0; peaks.len()]);
    let mut middle = |(cluster, group): (usize, &Vec<usize>)| {
        group.iter().for_each(|&peak| clusters[peak] = cluster);
        let mean = Moments::of(all.pick(group), Weights(None)).mean();
        group[NearestCenter::new(all.pick(group)).labels(dense::row(&mean).into())[0]]
    };
    let middles: Vec<usize> = groups.iter().enumerate().map(&mut middle).collect();
    let (centers, heights) = (
        RowMajor::copy_of(all.pick(&middles)),
        middles.iter().map(|&peak| heights[peak]).collect(),
    );
    Ok(Modes { peaks: search, clusters, centers, heights })
}

/// For each peak, the first of those that level ground joins it to.
///
/// Two adjacent peaks of one height are joined if a climb from halfway between them reaches that
/// height near there. From a valley it would have to go to one of the two. This also follows a ridge
/// that curves.
fn plateaus(
    density: &KdeModel,
    peaks: &RowMajor,
    search: &NeighborSearch,
    heights: &[f64],
) -> Result<Vec<usize>> {
    let (h, mut roots) = (density.bandwidth(), Vec::from_iter(0..peaks.len()));
    let (mut pairs, mut halfway) = (Vec::new(), Vec::new());
    for (a, neighbors) in search.nearest(peaks.rows(), 24).into_iter().enumerate() {
        for Neighbor { row: b, squared_distance } in neighbors {
            // Far from zero, rounding blurs where a peak is, and ripples level ground.
            let both = || peaks.row(a).iter().zip(peaks.row(b));
            let differing = || both().filter(|(a, b)| a != b);
            let beyond_rounding =
                |(a, b): (&f64, &f64)| ((a - b).abs() - 4.0 * f64::EPSILON * a.abs()).max(0.0);
            let grain = differing().fold(0.0, |grain, (a, _)| (f64::EPSILON * a.abs()).max(grain));
            let (apart, level) = (squared_distance.sqrt(), LEVEL + (grain / h).min(MOST_RIPPLE));
            if differing().map(beyond_rounding).fold(0.0, f64::hypot) <= SAME * h {
                join(&mut roots, a, b);
            } else if apart <= REACH * h && (heights[a] - heights[b]).abs() <= level {
                pairs.push(Pair { a, b, apart, level });
                halfway.extend(both().map(|(a, b)| a.midpoint(*b)));
            }
        }
    }
    let halfway = RowMajor::new(peaks.width(), halfway)?;
    // A peak between two others says nothing of the ground on either side of it.
    let between = search.nearest(halfway.rows(), 1);
    let adjacent: Vec<usize> = (0..pairs.len())
        .filter(|&pair| between[pair][0].squared_distance.sqrt() > pairs[pair].apart / 3.0)
        .collect();
    let starts = RowMajor::copy_of(halfway.rows().pick(&adjacent));
    let mut reached = starts.clone();
    climb::all(density, starts.rows(), &mut |row, point| {
        let moved = products::squared_distance(starts.row(row), point).sqrt();
        let apart = pairs[adjacent[row]].apart;
        if apart < CLOSE * h || moved < apart / 4.0 {
            reached.row_mut(row).copy_from_slice(point);
        }
    })?;
    for (pair, height) in adjacent.into_iter().zip(density.predict(reached.rows())?) {
        let Pair { a, b, level, .. } = pairs[pair];
        if (height - heights[a]).abs() <= level {
            join(&mut roots, a, b);
        }
    }
    Ok((0..peaks.len()).map(|peak| root_of(&mut roots, peak)).collect())
}

/// Two peaks whose heights differ by no more than `level`.
struct Pair {
    a: usize,
    b: usize,
    apart: f64,
    level: f64,
}

fn join(roots: &mut [usize], a: usize, b: usize) {
    let (a, b) = (root_of(roots, a), root_of(roots, b));
    roots[a.max(b)] = a.min(b);
}

fn root_of(roots: &mut [usize], mut peak: usize) -> usize {
    while roots[peak] != peak {
        roots[peak] = roots[roots[peak]];
        peak = roots[peak];
    }
    peak
}
