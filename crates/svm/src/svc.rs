use faer::Mat;
use mercer_core::{
    Classes, Context, Decisions, Fit, Predict, Result, Rows, Sample, check, class_pairs, members,
};
use mercer_kernels::Kernel;

use crate::machines::{Machines, kernel_getters};
use crate::problem::{Bounds, Problem, Totals};
use crate::settings::{Settings, shared_settings};
use crate::training::Training;
use crate::{Machine, nu};

/// What each class multiplies `C` by.
#[derive(Clone, Debug, Default, PartialEq)]
pub enum ClassWeights {
    /// 1 for every class.
    #[default]
    Equal,
    /// So that every class has the same total weight, and the total stays the same.
    Balanced,
    /// A weight for each class, in sorted order.
    PerClass(Vec<f64>),
}

/// The support vector classifier: minimises `½‖w‖² + C Σᵢ max(0, 1 − yᵢ f(xᵢ))` over
/// `f(x) = w·φ(x) + b`.
///
/// `yᵢ` is +1 for the later of two classes in sorted order, and −1 for the earlier. With more
/// classes it fits a machine for each pair, and they vote; a tie goes to the first class.
///
/// # Cost
///
/// About `n` kernel values for each support vector, a few times over; with a linear kernel or
/// landmarks, time linear in `n`. Memory is the cache budget and the model, which holds its support
/// vectors in `f64`.
///
/// # Errors
///
/// - [`Error::OneClass`](crate::Error::OneClass) if all the labels are the same.
/// - [`Error::NotSeparable`](crate::Error::NotSeparable) if a hard margin does not exist.
/// - [`Error::Parameter`](crate::Error::Parameter) if `C`, `ν`, `tol`, a class weight or a
///   parameter of the kernel is out of range, or there are over 1,000 classes.
/// - [`Error::Input`](crate::Error::Input) if `ν` leaves no margin, or a precomputed matrix is no
///   kernel.
/// - [`Error::Precision`](crate::Error::Precision) if `C` is so large that rounding would swamp the
///   decision values, and [`Error::NotConverged`](crate::Error::NotConverged) if every solver
///   stalls.
///
/// # Example
///
/// ```
/// use mercer_svm::prelude::*;
///
/// let x = mat![[0.0], [1.0], [5.0]];
/// let model = Svc::new(Kernel::linear()).hard_margin().fit(&x, &['a', 'a', 'b'])?;
/// let machine = &model.machines()[0];
/// assert_eq!(machine.support(), [1, 2]);
/// assert!((machine.margin() - 2.0).abs() < 1e-9);
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Svc {
    settings: Settings,
    class_weights: ClassWeights,
}

impl Svc {
    /// A classifier with `C = 1`.
    pub fn new(kernel: Kernel) -> Self {
        Self { settings: Settings::new(kernel), class_weights: ClassWeights::Equal }
    }

    /// The price of a unit of margin violation. Infinity asks for a hard margin.
    pub fn c(mut self, c: f64) -> Self {
        (self.settings.c, self.settings.nu) = (c, None);
        self
    }

    /// In place of `C`, gives each machine the one at which at most this share of its rows lies inside
    /// the margin, and at least this share are support vectors (Schölkopf and others, 2000). Shares
    /// go by weight. It is an error if `ν` is over twice the smaller class's share, or so small that
    /// overlapping classes leave no margin.
    ///
    /// ```
    /// use mercer_svm::prelude::*;
    ///
    /// let x = mat![[0.0], [1.0], [4.0], [5.0]];
    /// let model = Svc::new(Kernel::linear()).nu(0.75).fit(&x, &[0, 0, 1, 1])?;
    /// assert_eq!(model.machines()[0].support(), [0, 1, 2, 3]);
    /// # Ok::<(), Error>(())
    /// ```
    pub fn nu(mut self, nu: f64) -> Self {
        (self.settings.c, self.settings.nu) = (1.0, Some(nu));
        self
    }

    /// Allows no violation. If the classes are not separable, fitting is an error; so it may be if
    /// their gap is under a billionth of their spread, which rounding can hide.
    pub fn hard_margin(self) -> Self {
        self.c(f64::INFINITY)
    }

    /// The largest violation of the optimality conditions to accept, as in LIBSVM. The default is 0.001.
    /// It narrows with the range of `f` where that is under 1, as at a tiny `C`.
    /// With a `ν`, it holds both before and after `f` is scaled to ±1 on the margin.
    pub fn tol(mut self, tol: f64) -> Self {
        self.settings.tol = tol;
        self
    }

    shared_settings!();

    /// Makes errors on some classes cost more.
    pub fn class_weights(self, class_weights: ClassWeights) -> Self {
        Self { class_weights, ..self }
    }
}

impl ClassWeights {
    fn given(&self, totals: &[f64]) -> Result<Vec<f64>> {
        let mean = totals.iter().sum::<f64>() / totals.len() as f64;
        match self {
            Self::Equal => Ok(vec![1.0; totals.len()]),
            Self::Balanced => Ok(totals.iter().map(|total| mean / total).collect()),
            Self::PerClass(weights) => {
                check::length("class weights", totals.len(), weights.len())?;
                weights.iter().try_for_each(|&weight| check::positive("a class weight", weight))?;
                Ok(weights.clone())
            }
        }
    }
}

impl<L: PartialOrd + Clone> Fit<[L]> for Svc {
    type Model = SvcModel<L>;

    fn fit_with(&self, x: Rows<'_>, y: &[L], context: Context<'_>) -> Result<SvcModel<L>> {
        let sample = Sample::new(x, context)?;
        let Classes { names, codes } = Classes::to_tell_apart(&sample.keep("labels", y)?)?;
        let training = Training { sample: &sample, given: x.len(), balanced: true, context };
        Ok(SvcModel { machines: self.fit_codes(&training, &codes, names.len())?, classes: names })
    }
}

impl Svc {
    fn fit_codes(
        &self,
        training: &Training<'_>,
        codes: &[u32],
        classes: usize,
    ) -> Result<Machines> {
        let Settings { c, nu, tol, .. } = self.settings;
        check::require(c > 0.0, "C", c, "above 0")?;
        let (members, weights) = (members(codes, classes), training.sample.weights());
        let totals: Vec<f64> =
            members.iter().map(|rows| rows.iter().map(|&row| weights.of(row)).sum()).collect();
        let class_weights = self.class_weights.given(&totals)?;

        let pairs: Vec<(usize, usize)> = class_pairs(classes).collect();
        let sizes: Vec<usize> =
            pairs.iter().map(|&(a, b)| members[a].len() + members[b].len()).collect();
        if let Some(nu) = nu {
            let weighted = totals.iter().zip(&class_weights).map(|(total, weight)| total * weight);
            nu::check_feasible(nu, &Vec::from_iter(weighted))?;
        }
        training.run(&self.settings, &sizes, |machine| {
            let (earlier, later) = pairs[machine];
            let mut rows = [&members[earlier][..], &members[later]].concat();
            rows.sort();
            let sign = |&row: &usize| if codes[row] as usize == later { 1.0 } else { -1.0 };
            let bounds = rows.iter().map(|row| {
                let bound = sign(row)
                    * self
                        .settings
                        .bound(weights.of(*row) * class_weights[codes[*row] as usize])?;
                Ok(Bounds { lower: bound.min(0.0), upper: bound.max(0.0) })
            });
            let bounds = bounds.collect::<Result<_>>()?;
            let problem = match nu {
                Some(nu) => nu::problem(nu, bounds, tol),
                None => Problem::new(rows.iter().map(sign).collect(), bounds, Totals::Zero, tol),
            };
            Ok((rows, problem))
        })
    }
}

/// A fitted classifier. It predicts labels of the type that it was given.
#[derive(Clone, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct SvcModel<L> {
    classes: Vec<L>,
    machines: Machines,
}

impl<L> SvcModel<L> {
    /// The classes, sorted.
    pub fn classes(&self) -> &[L] {
        &self.classes
    }

    /// A machine for each pair of classes, in the order (0, 1), (0, 2), …, (1, 2), ….
    pub fn machines(&self) -> &[Machine] {
        &self.machines.each
    }

    /// The `ν` that it was fitted with, if any.
    pub fn nu(&self) -> Option<f64> {
        self.machines.nu
    }

    kernel_getters!();

    /// Each row's `f(x)`, a column per machine. A positive value is a vote for the later class.
    pub fn decision_function<'a>(&self, x: impl Into<Rows<'a>>) -> Result<Mat<f64>> {
        self.machines.decisions(x.into())
    }
}

impl<L: Clone> Predict for SvcModel<L> {
    type Output = L;

    fn predict<'a>(&self, x: impl Into<Rows<'a>>) -> Result<Vec<L>> {
        let winners = elect(&self.machines, self.classes.len(), x.into())?;
        Ok(winners.into_iter().map(|class| self.classes[class].clone()).collect())
    }
}

impl<L: Clone> Decisions for SvcModel<L> {
    fn pairwise_decisions<'a>(&self, x: impl Into<Rows<'a>>) -> Result<Mat<f64>> {
        self.decision_function(x)
    }
}

fn elect(machines: &Machines, classes: usize, x: Rows<'_>) -> Result<Vec<usize>> {
    let matching = classes * classes.saturating_sub(1) / 2 == machines.each.len();
    check::intact(matching, "its machines do not match its classes")?;
    let mut winners = vec![0; x.len()];
    machines.decide(x, &mut winners, |decisions, winner| {
        if let [decision] = decisions {
            winner[0] = usize::from(*decision > 0.0);
            return;
        }
        let (mut votes, mut rest) = (vec![0; classes], decisions);
        for earlier in 0..classes {
            let mut wins = 0;
            let against_later = rest.split_off(..classes - 1 - earlier).unwrap_or_default();
            for (votes, &decision) in votes[earlier + 1..].iter_mut().zip(against_later) {
                *votes += usize::from(decision > 0.0);
                wins += usize::from(decision <= 0.0);
            }
            votes[earlier] += wins;
        }
        winner[0] = (0..classes)
            .fold(0, |best, class| if votes[class] > votes[best] { class } else { best });
    })?;
    Ok(winners)
}
