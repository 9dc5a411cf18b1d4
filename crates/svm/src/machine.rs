use mercer_core::Ending;

/// One decision function `f(x) = Σᵢ βᵢ k(xᵢ, x) + b`, and what the solver found on the way to it.
/// With landmarks, `k` is the approximate kernel.
#[derive(Clone, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Machine {
    pub(crate) support: Vec<usize>,
    pub(crate) coefficients: Vec<f64>,
    pub(crate) intercept: f64,
    pub(crate) squared_norm: f64,
    pub(crate) weights: Option<Vec<f64>>,
    pub(crate) ending: Ending,
}

impl Machine {
    /// The support vectors: the training rows, from 0 and ascending, whose `βᵢ` is not zero.
    pub fn support(&self) -> &[usize] {
        &self.support
    }

    /// The support vectors' signed coefficients `βᵢ`; for a classifier, `yᵢαᵢ`.
    pub fn coefficients(&self) -> &[f64] {
        &self.coefficients
    }

    /// The support vectors' multipliers `αᵢ = |βᵢ|`.
    pub fn alphas(&self) -> Vec<f64> {
        self.coefficients.iter().map(|beta| beta.abs()).collect()
    }

    /// `b`.
    pub fn intercept(&self) -> f64 {
        self.intercept
    }

    /// `1 / ‖w‖`: the distance in feature space from `f = 0` to `f = ±1`. Infinite if `f` is constant.
    pub fn margin(&self) -> f64 {
        self.squared_norm.max(0.0).sqrt().recip()
    }

    /// For a linear kernel, the `w` of `f(x) = w·x + b`.
    pub fn weights(&self) -> Option<Vec<f64>> {
        self.weights.clone()
    }

    /// How the solver ended. The objective is the dual in LIBSVM's sign: for a classifier,
    /// `½ αᵀQα − Σ αᵢ`, and for a machine with a `ν`, `½ αᵀQα`.
    pub fn ending(&self) -> Ending {
        self.ending
    }
}

/// The training rows that support any of the machines, ascending.
pub fn joint_support(machines: &[Machine]) -> Vec<usize> {
    let mut rows: Vec<usize> =
        machines.iter().flat_map(|machine| machine.support.iter().copied()).collect();
    rows.sort_unstable();
    rows.dedup();
    rows
}
