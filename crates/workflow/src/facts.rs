use mercer_core::Ending;
use mercer_core::faer::MatRef;
use mercer_kernels::Kernel;
use serde_json::{Map, Value};

/// What a command found, as named values in the order in which a person would read them.
#[derive(Clone, Debug, Default)]
pub struct Facts {
    values: Vec<(&'static str, Value)>,
    page: Option<String>,
}

impl Facts {
    /// Adds a fact. A number that is not finite becomes null.
    pub fn with(mut self, name: &'static str, value: impl Into<Value>) -> Self {
        self.values.push((name, value.into()));
        self
    }

    /// Adds other facts.
    pub fn and(mut self, other: Self) -> Self {
        self.values.extend(other.values);
        self
    }

    /// The names and values, in order.
    pub fn iter(&self) -> impl Iterator<Item = &(&'static str, Value)> {
        self.values.iter()
    }

    /// Text for people, to follow the values.
    pub fn page(&self) -> Option<&str> {
        self.page.as_deref()
    }

    /// Sets that text.
    pub fn with_page(self, page: String) -> Self {
        Self { page: Some(page), ..self }
    }

    /// Adds the same facts about each target or class: as lists, unless there is only one.
    pub(crate) fn and_each(self, each: impl IntoIterator<Item = Self>) -> Self {
        let mut each: Vec<_> = each.into_iter().collect();
        if each.len() == 1 {
            return self.and(each.remove(0));
        }
        (0..each.first().map_or(0, |first| first.values.len())).fold(self, |facts, i| {
            let list: Vec<_> = each.iter_mut().map(|one| one.values[i].1.take()).collect();
            facts.with(each[0].values[i].0, list)
        })
    }

    pub(crate) fn with_ending(self, ending: Ending) -> Self {
        self.with_endings([ending])
    }

    /// Adds how several solvers ended, taken together.
    pub(crate) fn with_endings(self, endings: impl IntoIterator<Item = Ending>) -> Self {
        let (iterations, converged) = endings.into_iter().fold((0, true), |(sum, all), ending| {
            (sum + ending.iterations, all && ending.converged)
        });
        self.with("iterations", iterations).with("converged", converged)
    }

    pub(crate) fn with_kernel(self, kernel: &Kernel) -> Self {
        match *kernel {
            Kernel::Linear => self.with("kernel", "linear"),
            Kernel::Polynomial { degree, gamma, coef0 } => self
                .with("kernel", "poly")
                .with("gamma", gamma)
                .with("degree", degree)
                .with("coef0", coef0),
            Kernel::Rbf { gamma } => self.with("kernel", "rbf").with("gamma", gamma),
            Kernel::Laplacian { gamma } => self.with("kernel", "laplacian").with("gamma", gamma),
            Kernel::Precomputed => self.with("kernel", "precomputed"),
            Kernel::Custom(..) => self.with("kernel", "custom"),
        }
    }
}

/// A matrix as a list of its rows.
pub(crate) fn rows(matrix: MatRef<'_, f64>) -> Vec<Vec<f64>> {
    matrix.row_iter().map(|row| row.iter().copied().collect()).collect()
}

impl From<Facts> for Value {
    fn from(facts: Facts) -> Self {
        facts
            .values
            .into_iter()
            .map(|(name, value)| (name.into(), value))
            .collect::<Map<_, _>>()
            .into()
    }
}
