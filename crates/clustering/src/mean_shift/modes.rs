//! From the ends of the climbs to the modes.

use std::collections::HashSet;

use mercer_core::{Predict, Result, RowMajor, Weights};
use mercer_kernels::KdeModel;
use mercer_linalg_utils::{Moments, NearestCenter, Neighbor, NeighborSearch, dense};

use super::climb;

/// Differences in log density below this are no slope and no valley.
const LEVEL: f64 = 1e-9;

/// In bandwidths: ends this close are one peak, and peaks this close may share a plateau.
const SAME: f64 = 1e-3;
const REACH: f64 = 2.5;

pub(super) struct Modes {
    /// The distinct ends, and the mode of each.
    pub(super) peaks: RowMajor,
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
    let heights = density.predict(peaks.rows())?;

    let mut groups = vec![Vec::new(); peaks.len()];
    plateaus(density, &peaks, &heights)?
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
    Ok(Modes { peaks, clusters, centers, heights })
}

/// For each peak, the first of those that level ground joins it to.
///
/// Two peaks of one height are joined if a climb from halfway between them ends near there, at that
/// height. From a valley it would end at one of the two. This also follows a ridge that curves.
fn plateaus(density: &KdeModel, peaks: &RowMajor, heights: &[f64]) -> Result<Vec<usize>> {
    let (h, mut roots) = (density.bandwidth(), Vec::from_iter(0..peaks.len()));
    let (mut pairs, mut halfway) = (Vec::new(), Vec::new());
    for (a, neighbors) in
        NeighborSearch::new(peaks.rows()).nearest(peaks.rows(), 24).into_iter().enumerate()
    {
        // Far from zero, a peak can only be placed to its own rounding.
        let grain =
            4.0 * f64::EPSILON * peaks.row(a).iter().fold(0.0, |largest, x| x.abs().max(largest));
        for Neighbor { row: b, squared_distance } in neighbors {
            if squared_distance.sqrt() <= SAME * h + grain {
                join(&mut roots, a, b);
            } else if squared_distance.sqrt() <= REACH * h
                && (heights[a] - heights[b]).abs() <= LEVEL
            {
                pairs.push((a, b, squared_distance));
                halfway.extend(peaks.row(a).iter().zip(peaks.row(b)).map(|(a, b)| a.midpoint(*b)));
            }
        }
    }
    let halfway = RowMajor::new(peaks.width(), halfway)?;
    let (ends, _) = climb::all(density, halfway.rows(), &mut |_, _| ())?;
    for (((a, b, apart), height), (from, to)) in
        pairs.into_iter().zip(density.predict(ends.rows())?).zip(halfway.iter().zip(ends.iter()))
    {
        let moved: f64 = from.iter().zip(to).map(|(from, to)| (from - to).powi(2)).sum();
        let close = apart.sqrt() < 0.05 * h;
        if (close || moved < apart / 16.0) && (height - heights[a]).abs() <= LEVEL {
            join(&mut roots, a, b);
        }
    }
    Ok((0..peaks.len()).map(|peak| root_of(&mut roots, peak)).collect())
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
