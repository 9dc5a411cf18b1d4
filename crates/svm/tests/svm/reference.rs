//! Independent statements of what a solution must be.

use clarabel::algebra::CscMatrix;
use clarabel::solver::{
    DefaultSettingsBuilder, DefaultSolver, IPSolver, NonnegativeConeT, SolverStatus, ZeroConeT,
};
use mercer_core::random;
use mercer_svm::prelude::*;
use rand::RngExt;

/// The dual `min ½ βᵀKβ − tᵀβ + ε‖β‖₁` with these bounds and `Σ β = total`.
pub(crate) struct Dual {
    pub(crate) targets: Vec<f64>,
    pub(crate) epsilon: f64,
    pub(crate) bounds: Vec<(f64, f64)>,
    pub(crate) total: f64,
}

impl Dual {
    pub(crate) fn classifier(signs: &[f64], c: f64) -> Self {
        let bounds =
            signs.iter().map(|&sign| if sign > 0.0 { (0.0, c) } else { (-c, 0.0) }).collect();
        Self { targets: signs.to_vec(), epsilon: 0.0, bounds, total: 0.0 }
    }

    pub(crate) fn regressor(targets: &[f64], c: f64, epsilon: f64) -> Self {
        Self {
            targets: targets.to_vec(),
            epsilon,
            bounds: vec![(-c, c); targets.len()],
            total: 0.0,
        }
    }

    pub(crate) fn one_class(n: usize, nu: f64) -> Self {
        Self {
            targets: vec![0.0; n],
            epsilon: 0.0,
            bounds: vec![(0.0, 1.0); n],
            total: nu * n as f64,
        }
    }

    /// Feasibility, and that no row's coefficient could rise or fall with a gain above `tol`.
    pub(crate) fn assert_kkt(&self, machine: &Machine, decisions: &[f64], tol: f64) {
        let mut betas = vec![0.0; decisions.len()];
        machine
            .support()
            .iter()
            .zip(machine.coefficients())
            .for_each(|(&row, &beta)| betas[row] = beta);
        let total: f64 = machine.alphas().iter().sum();
        assert!(
            (betas.iter().sum::<f64>() - self.total).abs() <= 1e-9 * total,
            "the coefficients do not add up to their total"
        );
        for (i, (&beta, &(lower, upper))) in betas.iter().zip(&self.bounds).enumerate() {
            let error = self.targets[i] - decisions[i];
            assert!((lower..=upper).contains(&beta), "row {i} is out of bounds");
            let rise = error - if beta < 0.0 { -self.epsilon } else { self.epsilon };
            let fall = -error - if beta > 0.0 { -self.epsilon } else { self.epsilon };
            assert!(beta == upper || rise <= tol, "row {i} at {beta} would gain {rise} by rising");
            assert!(beta == lower || fall <= tol, "row {i} at {beta} would gain {fall} by falling");
        }
    }

    /// The optimal value by Clarabel, with `β = u − v`; `None` if it is unbounded.
    pub(crate) fn optimum(&self, gram: &Mat<f64>) -> Option<f64> {
        let n = self.targets.len();
        let sides = (0..n).flat_map(|i| [(i, 1.0, self.bounds[i].1), (i, -1.0, -self.bounds[i].0)]);
        let sides: Vec<(usize, f64, f64)> = sides.filter(|side| side.2 > 0.0).collect();
        let quadratic: Vec<Vec<f64>> = sides
            .iter()
            .map(|a| sides.iter().map(|b| a.1 * b.1 * gram[(a.0, b.0)]).collect())
            .collect();
        let linear: Vec<f64> =
            sides.iter().map(|&(i, sign, _)| self.epsilon - sign * self.targets[i]).collect();
        let (mut rows, mut limits) =
            (vec![sides.iter().map(|side| side.1).collect::<Vec<_>>()], vec![self.total]);
        for (variable, &(_, _, bound)) in sides.iter().enumerate() {
            for (sign, limit) in
                [(-1.0, 0.0), (1.0, bound)].into_iter().filter(|side| side.1.is_finite())
            {
                rows.push(
                    (0..sides.len()).map(|j| if j == variable { sign } else { 0.0 }).collect(),
                );
                limits.push(limit);
            }
        }
        let cones = [ZeroConeT(1), NonnegativeConeT(rows.len() - 1)];
        let settings = DefaultSettingsBuilder::default().verbose(false).build().unwrap();
        let (quadratic, rows) = (CscMatrix::from(&quadratic).to_triu(), CscMatrix::from(&rows));
        let mut solver =
            DefaultSolver::new(&quadratic, &linear, &rows, &limits, &cones, settings).unwrap();
        solver.solve();
        match solver.solution.status {
            SolverStatus::Solved => Some(solver.solution.obj_val),
            SolverStatus::DualInfeasible => None,
            status => panic!("the reference solver ended with {status:?}"),
        }
    }
}

pub(crate) fn decisions<L>(model: &SvcModel<L>, x: &Mat<f64>) -> Vec<f64> {
    model.decision_function(x).unwrap().col_as_slice(0).to_vec()
}

/// Uniform rows, and a noisy curved function of them.
pub(crate) fn curved(n: usize, d: usize, seed: u64) -> (Mat<f64>, Vec<f64>) {
    let mut rng = random::stream(seed, 0);
    let x = Mat::<f64>::from_fn(n, d, |_, _| rng.random_range(-2.0..2.0));
    let y = (0..n)
        .map(|i| x[(i, 0)] + (2.0 * x[(i, d - 1)]).sin() + rng.random_range(-1.0..1.0))
        .collect();
    (x, y)
}

/// The signs of some values, with both occurring.
pub(crate) fn signs(values: &[f64]) -> Vec<f64> {
    let mut signs: Vec<f64> = values.iter().map(|value| value.signum()).collect();
    signs[..2].copy_from_slice(&[1.0, -1.0]);
    signs
}
