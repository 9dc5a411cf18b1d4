//! From a model's dual problems to its fitted machines.

use std::ops::Range;

use faer::Mat;
use mercer_core::{Context, Ending, Result, RowMajor, Rows, Sample, Transform, Weights, check};
use mercer_kernels::{FeatureMap, FeatureSpace, Kernel, NystroemModel};
use mercer_linalg_utils::parallel;

use crate::machines::{Machines, Planes};
use crate::problem::{Problem, Solution};
use crate::settings::Settings;
use crate::solve::{is_tall, solve, solve_on_landmarks};
use crate::source::Source;
use crate::{Machine, joint_support, nu, precomputed};

/// One machine's problem, and the sample's rows that it is about.
pub(crate) type Task = (Vec<usize>, Problem);

/// So many rows tell the size of the variance in feature space.
const PROBES: usize = 16;

/// The data of one fit.
pub(crate) struct Training<'a> {
    pub(crate) sample: &'a Sample<'a>,
    /// The number of rows that the sample was made from.
    pub(crate) given: usize,
    /// Whether the machines' coefficients add up to zero, so that the origin may be moved.
    pub(crate) balanced: bool,
    pub(crate) context: Context<'a>,
}

/// What the solvers work on, in the kernel's place.
enum Form {
    /// The rows, or a polynomial's features of them, in this space.
    Space(FeatureSpace, Option<Mat<f64>>),
    Landmarks(NystroemModel),
    Precomputed,
}

impl Form {
    /// From the kernel's own space, and the columns that stand for the rows if it is precomputed.
    fn source<'a>(&'a self, space: &'a FeatureSpace, columns: &'a [usize]) -> Source<'a> {
        match self {
            Self::Space(working, _) => Source::Computed(working),
            Self::Landmarks(_) => Source::Computed(space),
            Self::Precomputed => Source::Given(columns),
        }
    }
}

impl Training<'_> {
    /// Fits a machine for each of `sizes`, the number of rows in its task.
    pub(crate) fn run(
        &self,
        settings: &Settings,
        sizes: &[usize],
        task: impl Fn(usize) -> Result<Task> + Sync,
    ) -> Result<Machines> {
        settings.check()?;
        let mut budget = settings.cache_mb.saturating_mul(1_000_000 / size_of::<f64>());
        let (space, form) = self.prepare(settings, budget / 2)?;
        let rows = match &form {
            Form::Space(_, Some(features)) => {
                budget -= features.nrows() * features.ncols();
                features.into()
            }
            _ => self.sample.rows(),
        };
        let width = match &form {
            Form::Space(..) => rows.width(),
            Form::Landmarks(map) => map.landmarks().nrows(),
            Form::Precomputed => 1,
        };

        let linear = matches!(&form, Form::Space(it, _) if matches!(it.kernel(), Kernel::Linear));
        let appetites = Vec::from_iter(sizes.iter().map(|&size| appetite(size, width, linear)));

        let probes = Vec::from_iter((0..rows.len()).step_by(rows.len().div_ceil(PROBES)));
        let variance =
            form.source(&space, &self.columns(&form, &probes)).variance(rows.pick(&probes))?;

        let fit = |index: usize| {
            let (members, mut problem) = task(index)?;
            let budget = budget.min(appetites[index]);
            let (rows, context, columns) =
                (rows.pick(&members), self.context.run(index), self.columns(&form, &members));
            let source = form.source(&space, &columns);
            problem.nudge = problem.mean_price() * variance;
            if settings.nu.is_some() {
                problem.scale = nu::scale(&problem, &source.diagonal(rows)?);
            }
            let solution = match &form {
                Form::Landmarks(map) => solve_on_landmarks(&problem, map, rows, budget, context),
                _ => solve(&problem, source, rows, budget, context),
            }?;
            match settings.nu {
                Some(nu) => machine(
                    &problem,
                    &members,
                    nu::conclude(nu, space.kernel(), &problem, solution)?,
                ),
                None => machine(&problem, &members, solution),
            }
        };
        let mut each = Vec::with_capacity(sizes.len());
        for batch in batches(&appetites, budget) {
            let chunk = parallel::chunk_for(4 * sizes[batch.start].pow(2) * (width + 24));
            let fit_some =
                |some: Range<usize>| some.map(|i| fit(batch.start + i)).collect::<Result<Vec<_>>>();
            for some in parallel::map_chunks(batch.len(), chunk, fit_some) {
                each.extend(some?);
            }
        }
        Ok(Machines { nu: settings.nu, ..assemble(space, &form, self.sample, each)? })
    }

    /// The kernel's own space, and the form in which to solve. Features may take up the budget.
    fn prepare(&self, settings: &Settings, budget: usize) -> Result<(FeatureSpace, Form)> {
        let (kernel, rows, weights) = (&settings.kernel, self.sample.rows(), self.sample.weights());
        let space_of = if self.balanced { FeatureSpace::new } else { FeatureSpace::at_zero };
        match (kernel, settings.landmarks) {
            (Kernel::Precomputed, _) => {
                precomputed::check(self.sample, self.given)?;
                Ok((FeatureSpace::precomputed(self.given), Form::Precomputed))
            }
            (Kernel::Linear, _) | (_, None) => {
                let space = space_of(kernel, rows, weights)?;
                let features = explicit_features(space.kernel(), rows, budget)?;
                let working = match &features {
                    Some(it) => space_of(&Kernel::Linear, it.into(), Weights::default())?,
                    None => space.clone(),
                };
                Ok((space, Form::Space(working, features)))
            }
            (_, Some(count)) => {
                let space = FeatureSpace::at_zero(kernel, rows, weights)?;
                let map = NystroemModel::draw(&space, self.sample, count, settings.seed)?;
                Ok((space, Form::Landmarks(map)))
            }
        }
    }

    /// The columns of a precomputed kernel that stand for some of the sample's rows.
    fn columns(&self, form: &Form, members: &[usize]) -> Vec<usize> {
        match form {
            Form::Precomputed => members.iter().map(|&row| self.sample.given_index(row)).collect(),
            _ => Vec::new(),
        }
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

/// The most numbers that a machine could make use of. The primal solver holds no kernel values.
fn appetite(rows: usize, width: usize, linear: bool) -> usize {
    match linear && is_tall(rows, width) {
        true => 16 * rows + 4 * width * width,
        false => rows.max(width).saturating_pow(2).saturating_mul(4),
    }
}

/// Runs of machines that can be fitted at the same time within the budget. They depend on the data
/// alone, so that the number of threads changes neither the memory nor a bit of the result.
fn batches(appetites: &[usize], budget: usize) -> Vec<Range<usize>> {
    let (mut batches, mut start, mut used) = (Vec::new(), 0, 0usize);
    for (index, &appetite) in appetites.iter().enumerate() {
        used = used.saturating_add(appetite);
        if used > budget && index > start {
            batches.push(start..index);
            (start, used) = (index, appetite);
        }
    }
    batches.push(start..appetites.len());
    batches
}

/// A machine whose support counts the sample's rows, and whose intercept is still an offset.
fn machine(problem: &Problem, members: &[usize], solution: Solution) -> Result<Machine> {
    let Solution { coefficients, offsets: [intercept, _], squared_norm, weights, iterations } =
        solution;
    let objective = problem.objective(&coefficients, squared_norm);
    check::no_overflow("the objective", &[objective, intercept])?;
    let (support, coefficients) =
        members.iter().zip(coefficients).filter(|&(_, beta)| beta != 0.0).unzip();
    let ending = Ending { iterations, objective, converged: true };
    Ok(Machine { support, coefficients, intercept, squared_norm, weights, ending })
}

fn assemble(
    space: FeatureSpace,
    form: &Form,
    sample: &Sample<'_>,
    mut each: Vec<Machine>,
) -> Result<Machines> {
    let linear = matches!(space.kernel(), Kernel::Linear);
    let kept =
        if matches!(form, Form::Space(..)) && !linear { joint_support(&each) } else { Vec::new() };
    let vectors = RowMajor::copy_of(sample.rows().pick(&kept));
    let weights = |width| {
        let all = each.iter().filter_map(|machine| machine.weights.as_deref());
        RowMajor::new(width, all.flatten().copied().collect())
    };
    let (mut planes, mut landmarks, mut moved) = (None, None, false);
    match form {
        Form::Space(working, _) => {
            let origin = working.origin().to_vec();
            moved = origin.iter().any(|&coordinate| coordinate != 0.0);
            if matches!(working.kernel(), Kernel::Linear) {
                planes = Some(Planes { weights: weights(origin.len())?, origin });
            }
        }
        Form::Landmarks(map) => {
            landmarks = Some(map.expansion(weights(map.landmarks().nrows())?.view().transpose()));
        }
        Form::Precomputed => {}
    }
    for machine in &mut each {
        machine.support.iter_mut().for_each(|row| *row = sample.given_index(*row));
        machine.weights = machine.weights.take().filter(|_| linear);
    }
    let offsets = each.iter().map(|machine| machine.intercept).collect();
    let mut machines = Machines { space, each, offsets, vectors, planes, landmarks, nu: None };
    // Where the origin was moved, the kernel depends on `x·z` alone, so `Σ βᵢ k(xᵢ, 0) = 0` and `b = f(0)`.
    if moved {
        let at_zero = machines.decisions((&Mat::<f64>::zeros(1, sample.rows().width())).into())?;
        machines
            .each
            .iter_mut()
            .zip(at_zero.row(0).iter())
            .for_each(|(machine, &value)| machine.intercept = value);
    }
    Ok(machines)
}
