//! From a model's dual problems to its fitted machines.

use std::ops::Range;

use faer::Mat;
use mercer_core::{Context, Ending, Result, RowMajor, Rows, Sample, Transform, Weights, check};
use mercer_kernels::{FeatureMap, FeatureSpace, Kernel};
use mercer_linalg_utils::parallel;
use mercer_linalg_utils::products::combine;

use crate::Machine;
use crate::machines::{Machines, Planes, joint_support};
use crate::problem::Problem;
use crate::solve::solve;

/// The parameters that all machines have.
#[derive(Clone, Debug)]
pub(crate) struct Settings {
    pub(crate) kernel: Kernel,
    pub(crate) c: f64,
    pub(crate) tol: f64,
    pub(crate) cache_mb: usize,
}

/// One machine's problem, and the sample's rows that it is about.
pub(crate) type Task = (Vec<usize>, Problem);

impl Settings {
    pub(crate) fn new(kernel: Kernel) -> Self {
        Self { kernel, c: 1.0, tol: 1e-3, cache_mb: 1000 }
    }

    /// A row's bound on `α`.
    pub(crate) fn bound(&self, weight: f64) -> Result<f64> {
        let bound = self.c * weight;
        let usable = bound >= 1e-300 && bound.is_finite() == self.c.is_finite();
        check::require(usable, "C times a row's weight", bound, "within the range of f64")?;
        Ok(bound)
    }

    /// Fits a machine for each of `sizes`, the number of rows in its task.
    pub(crate) fn train(
        &self,
        sample: &Sample<'_>,
        context: Context<'_>,
        sizes: &[usize],
        task: impl Fn(usize) -> Result<Task> + Sync,
    ) -> Result<Machines> {
        check::require(self.tol > 0.0 && self.tol < 1.0, "tol", self.tol, "above 0 and below 1")?;
        let space = FeatureSpace::new(&self.kernel, sample.rows(), sample.weights())?;
        let budget = self.cache_mb.saturating_mul(1_000_000 / size_of::<f64>());
        let features = explicit_features(space.kernel(), sample.rows(), budget / 2)?;
        let budget =
            budget - features.as_ref().map_or(0, |features| features.nrows() * features.ncols());
        let rows = features.as_ref().map_or(sample.rows(), Rows::from);
        let working = match features {
            Some(_) => FeatureSpace::new(&Kernel::Linear, rows, Weights::default())?,
            None => space.clone(),
        };

        let fit = |index: usize| {
            let (members, problem) = task(index)?;
            let budget = budget.min(appetite(members.len(), rows.width()));
            Fitted::new(&problem, &working, (rows, &members), budget, context.run(index))
        };
        let mut fitted = Vec::with_capacity(sizes.len());
        for batch in batches(sizes, rows.width(), budget) {
            let chunk = parallel::chunk_for(4 * sizes[batch.start].pow(2) * (rows.width() + 24));
            let fit_some =
                |some: Range<usize>| some.map(|i| fit(batch.start + i)).collect::<Result<Vec<_>>>();
            for some in parallel::map_chunks(batch.len(), chunk, fit_some) {
                fitted.extend(some?);
            }
        }
        assemble(space, &working, sample, fitted)
    }
}

/// A polynomial kernel's features, if they are few enough to solve on directly.
fn explicit_features(kernel: &Kernel, rows: Rows<'_>, budget: usize) -> Result<Option<Mat<f64>>> {
    let n = rows.len() as f64;
    let few = |m: f64| (m <= 256.0 || (n + m) * m * m <= 1e9) && n * m <= budget as f64;
    let polynomial = matches!(kernel, Kernel::Polynomial { .. });
    let worthwhile = polynomial && FeatureMap::dimension(kernel, rows.width()).is_some_and(few);
    worthwhile.then(|| FeatureMap::new(kernel, rows.width())?.transform(rows)).transpose()
}

/// The most kernel values that a machine could make use of.
fn appetite(rows: usize, width: usize) -> usize {
    rows.max(width).saturating_pow(2).saturating_mul(4)
}

/// Runs of machines that can be fitted at the same time within the budget. They depend on the data
/// alone, so that the number of threads changes neither the memory nor a bit of the result.
fn batches(sizes: &[usize], width: usize, budget: usize) -> Vec<Range<usize>> {
    let (mut batches, mut start, mut used) = (Vec::new(), 0, 0usize);
    for (index, &size) in sizes.iter().enumerate() {
        used = used.saturating_add(appetite(size, width));
        if used > budget && index > start {
            batches.push(start..index);
            (start, used) = (index, appetite(size, width));
        }
    }
    batches.push(start..sizes.len());
    batches
}

/// A machine whose support counts the sample's rows, and whose intercept is still an offset.
struct Fitted(Machine);

impl Fitted {
    fn new(
        problem: &Problem,
        space: &FeatureSpace,
        (rows, members): (Rows<'_>, &[usize]),
        budget: usize,
        context: Context<'_>,
    ) -> Result<Self> {
        let rows = rows.pick(members);
        let solution = solve(problem, space, rows, budget, context)?;
        let (beta, squared_norm) = (&solution.coefficients, solution.squared_norm);
        let objective = problem.objective(beta, squared_norm);
        check::no_overflow("the objective", &[objective, solution.offset])?;
        let (support, coefficients) =
            members.iter().zip(beta).filter(|&(_, &beta)| beta != 0.0).unzip();
        let linear = matches!(space.kernel(), Kernel::Linear);
        Ok(Self(Machine {
            support,
            coefficients,
            intercept: solution.offset,
            squared_norm,
            weights: linear
                .then(|| solution.weights.unwrap_or_else(|| combine(rows, space.origin(), beta))),
            ending: Ending { iterations: solution.iterations, objective, converged: true },
        }))
    }
}

fn assemble(
    space: FeatureSpace,
    working: &FeatureSpace,
    sample: &Sample<'_>,
    fitted: Vec<Fitted>,
) -> Result<Machines> {
    let mut each: Vec<Machine> = fitted.into_iter().map(|fitted| fitted.0).collect();
    let linear = matches!(space.kernel(), Kernel::Linear);
    let vectors = RowMajor::copy_of(sample.rows().pick(&if linear {
        Vec::new()
    } else {
        joint_support(&each)
    }));
    let weights: Vec<f64> =
        each.iter().filter_map(|machine| machine.weights.as_deref()).flatten().copied().collect();
    let planes = match working.kernel() {
        Kernel::Linear => Some(Planes {
            weights: RowMajor::new(working.origin().len(), weights)?,
            origin: working.origin().to_vec(),
        }),
        _ => None,
    };
    for machine in &mut each {
        machine.support.iter_mut().for_each(|row| *row = sample.given_index(*row));
        machine.weights = machine.weights.take().filter(|_| linear);
    }
    let offsets = each.iter().map(|machine| machine.intercept).collect();
    let mut machines = Machines { space, each, offsets, vectors, planes };
    // Where the origin was moved, the kernel depends on `x·z` alone, so `Σ βᵢ k(xᵢ, 0) = 0` and `b = f(0)`.
    if working.origin().iter().any(|&coordinate| coordinate != 0.0) {
        let at_zero = machines.decisions((&Mat::<f64>::zeros(1, sample.rows().width())).into())?;
        machines
            .each
            .iter_mut()
            .zip(at_zero.row(0).iter())
            .for_each(|(machine, &value)| machine.intercept = value);
    }
    Ok(machines)
}
