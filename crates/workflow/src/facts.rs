use mercer_core::Ending;
use mercer_kernels::Kernel;
use serde_json::{Map, Value};

/// What a command found, as named values in the order in which a person would read them.
#[derive(Clone, Debug, Default)]
pub struct Facts(Vec<(&'static str, Value)>);

impl Facts {
    /// Adds a fact. A number that is not finite becomes null.
    pub fn with(mut self, name: &'static str, value: impl Into<Value>) -> Self {
        self.0.push((name, value.into()));
        self
    }

    /// Adds other facts.
    pub fn and(mut self, other: Self) -> Self {
        self.0.extend(other.0);
        self
    }

    /// The names and values, in order.
    pub fn iter(&self) -> impl Iterator<Item = &(&'static str, Value)> {
        self.0.iter()
    }

    pub(crate) fn with_ending(self, ending: Ending) -> Self {
        self.with("iterations", ending.iterations).with("converged", ending.converged)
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
            Kernel::Custom(..) => self.with("kernel", "custom"),
        }
    }
}

impl From<Facts> for Value {
    fn from(facts: Facts) -> Self {
        facts.0.into_iter().map(|(name, value)| (name.into(), value)).collect::<Map<_, _>>().into()
    }
}
