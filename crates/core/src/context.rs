use std::sync::{Mutex, PoisonError};

use faer::{Mat, MatRef};

/// What a fit may be given beside its data: row weights and an observer.
#[derive(Clone, Copy, Default)]
pub struct Context<'a> {
    pub(crate) weights: Option<&'a [f64]>,
    observer: Option<&'a dyn Observer>,
    run: usize,
}

impl<'a> Context<'a> {
    /// Counts each row as often as its weight says. A weight of 0 leaves the row out.
    pub fn weights(self, weights: &'a [f64]) -> Self {
        Self { weights: Some(weights), ..self }
    }

    /// Hands each step of an iterative fit to `observer`.
    pub fn observer(self, observer: &'a dyn Observer) -> Self {
        Self { observer: Some(observer), ..self }
    }

    /// For estimators: the context of one of several runs.
    pub fn run(self, run: usize) -> Self {
        Self { run, ..self }
    }

    /// For estimators: shows a [`Step`] to the observer, if there is one.
    pub fn report(
        &self,
        iteration: usize,
        objective: &dyn Fn() -> f64,
        labels: &[u32],
        parameters: Option<MatRef<'_, f64>>,
    ) {
        if let Some(observer) = self.observer {
            observer.observe(Step { run: self.run, iteration, objective, labels, parameters });
        }
    }
}

/// One step of an iterative fit.
#[derive(Clone, Copy)]
pub struct Step<'a> {
    /// Which restart, or which machine of a many-class model, from 0. Runs may be concurrent.
    pub run: usize,
    /// The step's number within its run, from 1.
    pub iteration: usize,
    /// The objective after the step. It can cost a pass over the data, so it is computed on request.
    pub objective: &'a dyn Fn() -> f64,
    /// For clusterings, the cluster that the step gave each row of positive weight.
    pub labels: &'a [u32],
    /// The parameters after the step, where they form a matrix: for k-means, the centres.
    pub parameters: Option<MatRef<'a, f64>>,
}

/// Something that watches a fit, such as a progress bar, a [`Trace`] or a closure.
pub trait Observer: Sync {
    /// Called after each step, from any thread.
    fn observe(&self, step: Step<'_>);
}

impl<F: Fn(Step<'_>) + Sync> Observer for F {
    fn observe(&self, step: Step<'_>) {
        self(step);
    }
}

/// An [`Observer`] that keeps every step.
#[derive(Debug, Default)]
pub struct Trace(Mutex<Vec<RecordedStep>>);

/// An owned copy of a [`Step`].
#[derive(Clone, Debug)]
pub struct RecordedStep {
    /// [`Step::run`].
    pub run: usize,
    /// [`Step::iteration`].
    pub iteration: usize,
    /// [`Step::objective`].
    pub objective: f64,
    /// [`Step::labels`].
    pub labels: Vec<usize>,
    /// [`Step::parameters`].
    pub parameters: Option<Mat<f64>>,
}

impl Trace {
    /// The steps, by run and then by iteration.
    pub fn into_steps(self) -> Vec<RecordedStep> {
        let mut steps = self.0.into_inner().unwrap_or_else(PoisonError::into_inner);
        steps.sort_by_key(|step| step.run);
        steps
    }
}

impl Observer for Trace {
    fn observe(&self, step: Step<'_>) {
        let recorded = RecordedStep {
            run: step.run,
            iteration: step.iteration,
            objective: (step.objective)(),
            labels: step.labels.iter().map(|&label| label as usize).collect(),
            parameters: step.parameters.map(|view| view.to_owned()),
        };
        self.0.lock().unwrap_or_else(PoisonError::into_inner).push(recorded);
    }
}
