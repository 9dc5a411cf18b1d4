//! Climbing the density.
//!
//! Near a point, the mean-shift map is linear, with the Jacobian `J` = the neighbourhood's covariance
//! over `h²`. So `m` plain steps from a shift `s` add up to `(I + J + … + Jᵐ⁻¹) s`. A leap takes the
//! most steps that stay within a radius where this holds. It follows the plain path, and as `m`
//! grows it becomes Newton's step at a maximum, and runs away from a saddle.

use mercer_core::{Error, Result, RowMajor, Rows, check};
use mercer_kernels::{KdeModel, Neighborhood};
use mercer_linalg_utils::parallel;
use mercer_linalg_utils::products::{add, dot};

const MOST_ROUNDS: usize = 20_000;

/// A leap is at most 2⁴⁰ steps: more would only magnify rounding.
const MOST_DOUBLINGS: usize = 40;

/// In bandwidths: a shift that is only rounding, a last leap, and a push off an exact saddle.
const FLAT: f64 = 1e-13;
const LAST_LEAP: f64 = 1e-4;
const NUDGE: f64 = 1e-14;

/// In bandwidths: the push that tells a maximum from a saddle where there is no covariance to ask.
const SHOVE: f64 = 1e-6;

/// Covariances cost `d²` a pair. Up to the first width they always pay, up to the second they pay
/// for climbs that are slow or nearly over, and up to the third for climbs that crawl.
const NARROW: usize = 8;
const WIDE: usize = 64;
const WIDEST: usize = 256;

struct Climber {
    /// The next point to look around from.
    point: Vec<f64>,
    /// The last log density reached, and the plain step's end from there if a leap was tried instead.
    height: f64,
    fallback: Option<Vec<f64>>,
    radius: f64,
    wants_leap: bool,
    shoved: bool,
    arrived: bool,
}

/// Where each row's climb ends, and the rounds that the longest took.
pub(super) fn ends(density: &KdeModel, starts: Rows<'_>) -> Result<(RowMajor, usize)> {
    let cost = starts.len() * density.distinct_rows() * (starts.width() + 16);
    parallel::in_pool(cost, || all(density, starts, &mut |_, _| ()))
}

/// The same, while `visit` sees each row's points.
pub(super) fn all(
    density: &KdeModel,
    starts: Rows<'_>,
    visit: &mut dyn FnMut(usize, &[f64]),
) -> Result<(RowMajor, usize)> {
    let (d, h) = (starts.width(), density.bandwidth());
    density.neighborhoods(starts.pick(&[]), false)?;
    check::queries(starts, d)?;
    // Few rows make a rough density, and can afford short leaps.
    let radius = h * ((density.distinct_rows() as f64).sqrt() / 400.0).clamp(0.05, 0.5);
    let climber = |row| Climber {
        point: starts.row(row),
        height: f64::NEG_INFINITY,
        fallback: None,
        radius,
        wants_leap: d <= NARROW,
        shoved: false,
        arrived: false,
    };
    let mut climbers: Vec<(usize, Climber)> =
        (0..starts.len()).map(|row| (row, climber(row))).collect();
    let mut ends = RowMajor::zeros(starts.len(), d);

    for round in 0..MOST_ROUNDS {
        if climbers.is_empty() {
            return Ok((ends, round));
        }
        climbers.sort_by_key(|(_, climber)| climber.wants_leap);
        let alike = climbers.chunk_by_mut(|a, b| a.1.wants_leap == b.1.wants_leap);
        let batches = alike.flat_map(|alike| {
            let numbers = if alike[0].1.wants_leap { d * d } else { d };
            alike.chunks_mut(((1 << 22) / numbers).max(1))
        });
        for batch in batches {
            let points = RowMajor::new(
                d,
                batch.iter().flat_map(|(_, climber)| &climber.point).copied().collect(),
            )?;
            let around = density.neighborhoods(points.rows(), batch[0].1.wants_leap)?;
            let kept = parallel::update_chunks(batch, 256, |start, batch| {
                batch
                    .iter_mut()
                    .zip(&around[start..])
                    .map(|((_, climber), around)| climber.advance(around, h, round))
                    .collect::<Vec<_>>()
            });
            batch
                .iter()
                .zip(points.iter())
                .zip(kept.concat())
                .filter(|step| step.1)
                .for_each(|(((row, _), point), _)| visit(*row, point));
        }
        for (row, climber) in climbers.extract_if(.., |(_, climber)| climber.arrived) {
            visit(row, &climber.point);
            ends.row_mut(row).copy_from_slice(&climber.point);
        }
    }
    Err(Error::NotConverged {
        iterations: MOST_ROUNDS,
        advice: "change the bandwidth, or use fewer columns",
    })
}

impl Climber {
    /// Moves on from what its point sees. False if a leap went downhill, and the point is given up.
    fn advance(&mut self, around: &Neighborhood, h: f64, round: usize) -> bool {
        let fell = around.log_density < self.height - 1e-13 * (1.0 + self.height.abs());
        if let Some(plain) = self.fallback.take().filter(|_| fell) {
            (self.point, self.radius) = (plain, self.radius / 2.0);
            return false;
        }
        self.height = around.log_density;
        let (d, plain) = (self.point.len(), length(&around.shift));
        // No move finer than the point's own rounding is possible.
        let grain = 2.0
            * f64::EPSILON
            * self
                .point
                .iter()
                .zip(&around.shift)
                .map(|(x, s)| if *s == 0.0 { 0.0 } else { x.abs() })
                .fold(0.0, f64::max);
        let mut stepped = self.point.clone();
        add(&mut stepped, &around.shift);
        if !self.wants_leap {
            self.wants_leap = (d <= WIDE && (round >= 30 || plain < 1e-4 * h + grain))
                || (d <= WIDEST && round >= 500);
            self.point = stepped;
            if d > WIDE && plain <= 1e-10 * h + grain {
                self.arrived = std::mem::replace(&mut self.shoved, true);
                if !self.arrived {
                    self.point.iter_mut().enumerate().for_each(|(j, x)| *x += SHOVE * h * askew(j));
                }
            }
            return true;
        }
        // More steps than this would follow the ripples that the rows' own rounding makes.
        let doublings = (((h / grain).log2() - 4.0) as usize).clamp(8, MOST_DOUBLINGS);
        let (leap, whole) = leap(around, h, self.radius.max(4.0 * grain), doublings);
        self.arrived =
            whole && (length(&leap) <= LAST_LEAP * h + grain || plain <= FLAT * h + grain / 4.0);
        if self.arrived && length(&leap) > LAST_LEAP * h + grain {
            return true;
        }
        add(&mut self.point, &leap);
        self.fallback = Some(stepped);
        true
    }
}

/// A coordinate of a direction that no symmetry of the rows is likely to share.
fn askew(j: usize) -> f64 {
    (j as f64 + 1.0).sin()
}

fn length(vector: &[f64]) -> f64 {
    dot(vector, vector).sqrt()
}

/// The sum of as many steps as fit in the radius, by doubling, and whether that is all of them.
fn leap(around: &Neighborhood, h: f64, radius: f64, doublings: usize) -> (Vec<f64>, bool) {
    let d = around.shift.len();
    let mut power: Vec<f64> =
        around.covariance.iter().map(|covariance| covariance / (h * h)).collect();
    let pushed = |(j, shift): (usize, &f64)| {
        shift + if power[j * d + j] > 0.0 { NUDGE * h * askew(j) } else { 0.0 }
    };
    let mut sum: Vec<f64> = around.shift.iter().enumerate().map(pushed).collect();
    let (mut next, mut square) = (sum.clone(), power.clone());
    for _ in 0..doublings {
        next.iter_mut()
            .zip(power.chunks(d))
            .zip(&sum)
            .for_each(|((next, row), own)| *next = own + dot(row, &sum));
        let (near, far) = (length(&sum), length(&next));
        if far > radius || far.is_nan() {
            // Part of the way to the next doubling uses up the radius.
            let part =
                Some((radius - near) / (far - near)).filter(|part| *part > 0.0).unwrap_or(0.0);
            sum.iter_mut()
                .zip(next)
                .filter(|_| part > 0.0)
                .for_each(|(sum, next)| *sum += part * (next - *sum));
            return (sum, false);
        }
        std::mem::swap(&mut sum, &mut next);
        // The powers are symmetric, so rows serve as columns.
        square.iter_mut().enumerate().for_each(|(entry, slot)| {
            *slot = dot(&power[entry / d * d..][..d], &power[entry % d * d..][..d])
        });
        std::mem::swap(&mut power, &mut square);
        if dot(&power, &power) < 1e-20 {
            break;
        }
    }
    (sum, true)
}
