//! The log loss, its gradient and its Gauss–Newton matrix, with a row to each vector lane.
//!
//! `θ` holds each unit's weights and bias, then the output's weights and bias. The output sees
//! `σ − ½`, so that its weights do not all pull on its bias.

use std::ops::Range;

use faer::linalg::matmul::triangular::{BlockStructure, matmul};
use faer::{Accum, Mat, Par};
use mercer_core::{RowMajor, Weights};
use mercer_linalg_utils::parallel;
use mercer_linalg_utils::products::{add, dot};
use mercer_linalg_utils::simd::{LANES, Lanes, exp_scaled, vectorized};

use crate::lanes::each;

/// The panels whose derivatives are held at once.
const BLOCK: usize = 8;

pub(super) struct Likelihood {
    panels: Vec<Panel>,
    units: usize,
    /// The number of columns, and one for the bias.
    stride: usize,
}

/// Some rows. Lanes past the last row have weight 0.
struct Panel {
    inputs: Vec<Lanes<f64>>,
    signs: Lanes<f64>,
    weights: Lanes<f64>,
}

#[derive(Clone, Copy)]
pub(super) struct Loss {
    pub(super) value: f64,
    /// Whether every row is on its own side, by more than rounding could undo.
    pub(super) all_right: bool,
}

/// The quadratic that stands in for the loss near some `θ`.
pub(super) struct Bowl {
    pub(super) gradient: Vec<f64>,
    /// The lower triangle of `Σ weight · p(1 − p) · ∇f ∇fᵀ`, which unlike the Hessian is never indefinite.
    pub(super) curvature: Mat<f64>,
}

impl Likelihood {
    pub(super) fn new(rows: &RowMajor, later: &[bool], weights: Weights<'_>, units: usize) -> Self {
        let panel = |first: usize| {
            let lanes = |value: &dyn Fn(usize) -> f64| {
                each(|k| if first + k < rows.len() { value(first + k) } else { 0.0 })
            };
            let columns = (0..rows.width()).map(|j| lanes(&|row| rows.row(row)[j]));
            Panel {
                inputs: columns.chain([Lanes([1.0; LANES])]).collect(),
                signs: lanes(&|row| if later[row] { 1.0 } else { -1.0 }),
                weights: lanes(&|row| weights.of(row)),
            }
        };
        let panels = (0..rows.len()).step_by(LANES).map(panel).collect();
        Self { panels, units, stride: rows.width() + 1 }
    }

    pub(super) fn loss(&self, theta: &[f64]) -> Loss {
        let part = |range: Range<usize>| {
            let mut units = vec![Lanes::default(); self.units];
            let mut loss = Loss { value: 0.0, all_right: true };
            for panel in &self.panels[range] {
                let margins = self.forward(theta, panel, &mut units);
                for (margin, weight) in
                    margins.iter().zip(panel.weights.iter()).filter(|row| *row.1 > 0.0)
                {
                    loss.value += weight * ((-margin).max(0.0) + (-margin.abs()).exp().ln_1p());
                    loss.all_right &= *margin > 0.01;
                }
            }
            loss
        };
        let chunk = parallel::chunk_for(LANES * (theta.len() + 20 * self.units + 100));
        parallel::reduce_chunks(self.panels.len(), chunk, part, |a, b| Loss {
            value: a.value + b.value,
            all_right: a.all_right && b.all_right,
        })
    }

    pub(super) fn bowl(&self, theta: &[f64]) -> Bowl {
        let size = theta.len();
        let part = |range: Range<usize>| {
            let mut bowl = Bowl { gradient: vec![0.0; size], curvature: Mat::zeros(size, size) };
            for block in self.panels[range].chunks(BLOCK) {
                let roots = self.derivatives(theta, block, &mut bowl.gradient);
                let (lower, full) = (BlockStructure::TriangularLower, BlockStructure::Rectangular);
                let sum = bowl.curvature.as_mut();
                matmul(
                    sum,
                    lower,
                    Accum::Add,
                    roots.transpose(),
                    full,
                    &roots,
                    full,
                    1.0,
                    Par::Seq,
                );
            }
            bowl
        };
        let chunk = parallel::chunk_for(LANES * size * (size / 2 + 16)).max(self.panels.len() / 16);
        parallel::reduce_chunks(
            self.panels.len(),
            chunk.next_multiple_of(BLOCK),
            part,
            |mut a, b| {
                add(&mut a.gradient, &b.gradient);
                a.curvature += b.curvature;
                a
            },
        )
    }

    /// Each row's log odds of its own class. Leaves each unit's `σ − ½` in `units`.
    fn forward(&self, theta: &[f64], panel: &Panel, units: &mut [Lanes<f64>]) -> Lanes<f64> {
        let (hidden, output) = theta.split_at(self.units * self.stride);
        vectorized(
            #[inline(always)]
            || {
                for (unit, weights) in units.iter_mut().zip(hidden.chunks_exact(self.stride)) {
                    *unit = combination(weights, &panel.inputs);
                }
                exp_scaled(units, -1.0);
                for unit in units.iter_mut() {
                    *unit = each(|k| (1.0 + unit[k]).recip() - 0.5);
                }
                let sums = combination(output, units);
                each(|k| (sums[k] + output[self.units]) * panel.signs[k])
            },
        )
    }

    /// Adds some panels' gradient, and gives each row's `∇f` times the root of its curvature.
    fn derivatives(&self, theta: &[f64], block: &[Panel], gradient: &mut [f64]) -> Mat<f64> {
        let mut roots = Mat::zeros(block.len() * LANES, theta.len());
        let mut units = vec![Lanes::default(); self.units];
        for (index, panel) in block.iter().enumerate() {
            let margins = self.forward(theta, panel, &mut units);
            let mut odds = [margins];
            exp_scaled(&mut odds, 1.0);
            vectorized(
                #[inline(always)]
                || {
                    let wrong = each(|k| (1.0 + odds[0][k]).recip());
                    let pull = each(|k| -panel.weights[k] * panel.signs[k] * wrong[k]);
                    let root = each(|k| (panel.weights[k] * wrong[k] * (1.0 - wrong[k])).sqrt());
                    for (parameter, sum) in gradient.iter_mut().enumerate() {
                        let slope = self.slope(parameter, theta, panel, &units);
                        *sum += dot(&*pull, &*slope);
                        let column = &mut roots.col_as_slice_mut(parameter)[index * LANES..];
                        column[..LANES].copy_from_slice(&*each(|k| root[k] * slope[k]));
                    }
                },
            );
        }
        roots
    }

    /// Each row's derivative of the log odds by one parameter, with `σ′ = ¼ − (σ − ½)²`.
    #[inline(always)]
    fn slope(
        &self,
        parameter: usize,
        theta: &[f64],
        panel: &Panel,
        units: &[Lanes<f64>],
    ) -> Lanes<f64> {
        let outputs = self.units * self.stride;
        if let Some(h) = parameter.checked_sub(outputs) {
            return units.get(h).copied().unwrap_or(Lanes([1.0; LANES]));
        }
        let (h, input) = (parameter / self.stride, &panel.inputs[parameter % self.stride]);
        let (unit, weight) = (&units[h], theta[outputs + h]);
        each(|k| weight * (0.25 - unit[k] * unit[k]) * input[k])
    }
}

#[inline(always)]
fn combination(weights: &[f64], terms: &[Lanes<f64>]) -> Lanes<f64> {
    let mut sum = Lanes([0.0; LANES]);
    for (weight, term) in weights.iter().zip(terms) {
        sum = each(|k| sum[k] + weight * term[k]);
    }
    sum
}
