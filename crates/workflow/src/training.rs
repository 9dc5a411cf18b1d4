use mercer_core::{Context, Error, Fit, Observer, Result, Rows, Weights};
use mercer_tables::{Column, Levels, Selection, Table};

use crate::Dataset;
use crate::steps::{Features, Steps};

/// The prepared rows of one fit, with whatever else an [`Estimator`](crate::Estimator) may ask for.
pub(crate) struct Training<'a> {
    pub(crate) data: &'a Dataset<'a>,
    pub(crate) rows: &'a Selection,
    pub(crate) steps: &'a Steps,
    pub(crate) x: Rows<'a>,
    pub(crate) weights: Weights<'a>,
    pub(crate) observer: Option<&'a dyn Observer>,
}

impl Training<'_> {
    pub(crate) fn fit<Y: ?Sized, E: Fit<Y>>(&self, estimator: &E, y: &Y) -> Result<E::Model> {
        let context = Context::from(self.weights);
        estimator.fit_with(self.x, y, self.observer.map_or(context, |it| context.observer(it)))
    }

    pub(crate) fn fit_unsupervised<E: Fit>(&self, estimator: &E) -> Result<E::Model> {
        self.data.refuse_targets("; leave a column out with --drop")?;
        self.fit(estimator, &())
    }

    /// The classes, and each row's position among them.
    pub(crate) fn classes(&self) -> Result<(Levels, Vec<u32>)> {
        self.data.classes(self.rows)
    }

    /// The code and total weight of each class that the libraries count: those with any weight.
    pub(crate) fn class_sizes(&self, levels: &Levels, codes: &[u32]) -> Vec<(usize, f64)> {
        let mut sizes = vec![0.0; levels.names().len()];
        for (row, &code) in codes.iter().enumerate() {
            sizes[code as usize] += self.weights.of(row);
        }
        sizes.into_iter().enumerate().filter(|&(_, size)| size > 0.0).collect()
    }

    /// The values of a regression's one target.
    pub(crate) fn values(&self) -> Result<Vec<f64>> {
        self.values_of(self.data.target()?)
    }

    /// The values of each of one or more targets.
    pub(crate) fn values_of_each(&self) -> Result<Vec<Vec<f64>>> {
        match &self.data.targets[..] {
            [] => Ok(vec![self.values()?]),
            targets => targets.iter().map(|&target| self.values_of(target)).collect(),
        }
    }

    pub(crate) fn target_names(&self) -> Vec<String> {
        self.data.targets.iter().map(|target| target.name().into()).collect()
    }

    fn values_of(&self, target: Column<'_>) -> Result<Vec<f64>> {
        if self.data.categorical.contains(&target) {
            return Err(Error::Input("this model's target is a number, not --categorical".into()));
        }
        target.numbers(self.rows)
    }

    /// Refuses any step that changes the file's numbers. `taker` starts the message.
    pub(crate) fn require_own_numbers(&self, taker: &str) -> Result<()> {
        match self.steps.keep_numbers() {
            true => Ok(()),
            false => Err(Error::Input(format!(
                "{taker} as they are, so it allows no --scale, --poly, --missing mean or text column"
            ))),
        }
    }

    /// Points given in the data's units, in the model's.
    pub(crate) fn points<'t>(&self, file: &'t Table) -> Result<Features<'t>> {
        self.steps.apply(self.steps.encoding.points(file)?)
    }
}
