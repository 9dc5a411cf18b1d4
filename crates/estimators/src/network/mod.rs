//! A neural network with one hidden layer.

mod likelihood;
mod trainer;

use faer::Mat;
use likelihood::Likelihood;
use mercer_core::{
    Context, Decisions, Ending, Error, Fit, Predict, Probabilities, Result, RowMajor, Rows, Sample,
    Stop, check, random,
};
use mercer_linalg_utils::products::dot;
use mercer_linalg_utils::{AffineMap, UnitBox, dense};
use rand::RngExt;

use crate::two_classes::{TwoClasses, by_sign, sigmoid};

/// Each step factors a square matrix of this size.
const MOST_PARAMETERS: usize = 2000;

/// A network with one layer of sigmoid units, for two classes: minimises
/// `Σᵢ −ln p(yᵢ | xᵢ) + λ Σₕ (vₕ² + bₕ² + ‖wₕ‖²)`.
///
/// The log odds of the later class are `c + Σₕ vₕ σ(bₕ + wₕ·x)`, with `σ(t) = 1 / (1 + e⁻ᵗ)` and
/// the columns scaled to run from −1 to 1. It is trained by Levenberg and Marquardt's damped
/// Gauss–Newton method. The minimum is local, and the seed chooses it.
///
/// Training ends when ten steps have gained less than a millionth of the objective. With `λ = 0` it
/// also ends once every row is classified correctly, since no finite weights are then best.
///
/// # Cost
///
/// With `p = units × (d + 2) + 1` parameters, a step takes `O(np² + p³)`. It holds a copy of the
/// rows.
///
/// # Errors
///
/// - [`Error::OneClass`] if all the labels are the same.
/// - [`Error::Parameter`] if there are over two classes, no units or over 2,000 parameters, or if
///   `λ` is negative.
/// - [`Error::NotConverged`] after 20,000 steps, unless [`max_iter`](Self::max_iter) is set.
///
/// # Example
///
/// ```
/// use mercer_estimators::prelude::*;
///
/// let x = mat![[0.0, 0.0], [1.0, 0.0], [0.0, 1.0], [1.0, 1.0]];
/// let model = Network::new(4).lambda(0.0).fit(&x, &["same", "differ", "differ", "same"])?;
/// assert_eq!(model.predict(&x)?, ["same", "differ", "differ", "same"]);
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone, Copy, Debug)]
pub struct Network {
    units: usize,
    lambda: f64,
    seed: u64,
    stop: Stop,
}

impl Network {
    /// With this many hidden units.
    pub fn new(units: usize) -> Self {
        Self { units, lambda: 1e-3, seed: 0, stop: Stop::Guard(20_000) }
    }

    /// Sets the weight decay. The default is 0.001.
    pub fn lambda(self, lambda: f64) -> Self {
        Self { lambda, ..self }
    }

    /// Sets the seed of the starting weights. The default is 0.
    pub fn seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    /// Stops after this many steps, and takes the last as the result.
    pub fn max_iter(self, iterations: usize) -> Self {
        Self { stop: Stop::Requested(iterations), ..self }
    }

    /// Units that face every way, with their steep parts spread over the data. The more of them
    /// share the space, the steeper each is, as Nguyen and Widrow advise.
    fn start(&self, d: usize) -> Vec<f64> {
        let mut rng = random::stream(self.seed, 0);
        let mut draw = |size: f64| size * rng.random_range(-1.0..1.0);
        let steepness = 2.0 * (self.units as f64).powf(1.0 / d as f64);
        let mut theta = Vec::new();
        for _ in 0..self.units {
            let weights = Vec::from_iter((0..d).map(|_| draw(steepness / (d as f64).sqrt())));
            let through = Vec::from_iter((0..d).map(|_| draw(1.0)));
            theta.extend(weights.iter().copied().chain([-dot(&weights, &through)]));
        }
        theta.extend((0..self.units).map(|_| draw(0.5)).chain([0.0]));
        theta
    }

    fn train(&self, sample: &Sample<'_>, later: &[bool], context: Context<'_>) -> Result<Layers> {
        let (rows, d) = (sample.rows(), sample.rows().width());
        check::at_least("the number of units", self.units, 1)?;
        check::non_negative("lambda", self.lambda)?;
        let size = self.units.saturating_mul(d + 2).saturating_add(1);
        let requirement = format_args!("at most {MOST_PARAMETERS}; use fewer units or columns");
        check::require(size <= MOST_PARAMETERS, "the number of parameters", size, requirement)?;

        let frame = UnitBox::around(rows);
        let likelihood = Likelihood::new(&frame.scale(rows), later, sample.weights(), self.units);
        let (theta, ending) =
            trainer::minimize(&likelihood, self.lambda, self.start(d), self.stop, context)?;

        let (hidden, output) = theta.split_at(self.units * (d + 1));
        let weights = hidden.chunks(d + 1).flat_map(|unit| &unit[..d]).copied().collect();
        let levels = hidden.chunks(d + 1).map(|unit| unit[d]).collect();
        let hidden =
            AffineMap { origin: vec![0.0; d], weights: RowMajor::new(d, weights)?, levels };
        let output = AffineMap {
            origin: vec![0.5; self.units],
            weights: RowMajor::new(self.units, output[..self.units].to_vec())?,
            levels: vec![output[self.units]],
        };
        Ok(Layers { hidden: frame.unscale(hidden)?, output, ending })
    }
}

impl<L: PartialOrd + Clone> Fit<[L]> for Network {
    type Model = NetworkModel<L>;

    fn fit_with(&self, x: Rows<'_>, y: &[L], context: Context<'_>) -> Result<NetworkModel<L>> {
        let sample = Sample::new(x, context)?;
        let TwoClasses { names, later } = TwoClasses::of(&sample, y)?;
        let classes = names.try_into().map_err(|_| Error::OneClass)?;
        Ok(NetworkModel { layers: self.train(&sample, &later, context)?, classes })
    }
}

#[derive(Clone, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
struct Layers {
    hidden: AffineMap,
    output: AffineMap,
    ending: Ending,
}

/// A trained [`Network`]. It predicts the more probable class; of equals, the first.
#[derive(Clone, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct NetworkModel<L> {
    classes: [L; 2],
    layers: Layers,
}

impl<L> NetworkModel<L> {
    /// Each row's log odds of the later class.
    pub fn decision_function<'a>(&self, x: impl Into<Rows<'a>>) -> Result<Vec<f64>> {
        let Layers { hidden, output, .. } = &self.layers;
        let joined = output.levels.len() == 1 && output.origin.len() == hidden.levels.len();
        check::intact(joined, "its layers do not match")?;
        let mut units = hidden.apply(x.into())?;
        units.col_iter_mut().flat_map(|unit| unit.iter_mut()).for_each(|t| *t = sigmoid(*t));
        Ok(output.apply((&units).into())?.col_as_slice(0).to_vec())
    }

    /// How training ended. The objective includes the penalty.
    pub fn ending(&self) -> Ending {
        self.layers.ending
    }
}

impl<L: Clone> Predict for NetworkModel<L> {
    type Output = L;

    fn predict<'a>(&self, x: impl Into<Rows<'a>>) -> Result<Vec<L>> {
        by_sign(&self.classes, &self.decision_function(x)?)
    }
}

impl<L: Clone> Decisions for NetworkModel<L> {
    fn pairwise_decisions<'a>(&self, x: impl Into<Rows<'a>>) -> Result<Mat<f64>> {
        Ok(dense::column(&self.decision_function(x)?).to_owned())
    }
}

impl<L: Clone> Probabilities for NetworkModel<L> {
    fn classes(&self) -> &[L] {
        &self.classes
    }

    fn probabilities<'a>(&self, x: impl Into<Rows<'a>>) -> Result<Mat<f64>> {
        let odds = self.decision_function(x)?;
        Ok(Mat::from_fn(odds.len(), 2, |row, class| sigmoid([-odds[row], odds[row]][class])))
    }
}
