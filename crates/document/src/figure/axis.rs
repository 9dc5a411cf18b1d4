use std::ops::Range;

/// An axis. It always has a label; a plain string converts to a linear axis that fits the data.
#[derive(Clone, Debug)]
pub struct Axis {
    pub(super) label: String,
    pub(super) kind: Kind,
    pub(super) limits: Option<Range<f64>>,
}

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Kind {
    Linear,
    Counts,
    Log,
    Names(Vec<String>),
}

impl Axis {
    /// An evenly spaced axis.
    pub fn linear(label: impl Into<String>) -> Self {
        Self { label: label.into(), kind: Kind::Linear, limits: None }
    }

    /// An evenly spaced axis with ticks at whole numbers only.
    pub fn counts(label: impl Into<String>) -> Self {
        Self { kind: Kind::Counts, ..Self::linear(label) }
    }

    /// A logarithmic axis. Every value on it must be above zero.
    pub fn log(label: impl Into<String>) -> Self {
        Self { kind: Kind::Log, ..Self::linear(label) }
    }

    /// An axis of categories, which stand at 0, 1, 2 and so on.
    pub fn names(label: impl Into<String>, names: impl IntoIterator<Item: Into<String>>) -> Self {
        let names: Vec<String> = names.into_iter().map(Into::into).collect();
        let limits = -0.6..names.len() as f64 - 0.4;
        Self { kind: Kind::Names(names), ..Self::linear(label) }.limits(limits)
    }

    /// An upright axis of categories that read from the top down, so the last one stands at 0.
    pub fn names_downward(label: impl Into<String>, names: &[String]) -> Self {
        Self::names(label, names.iter().rev())
    }

    /// Shows exactly this range, and hides what lies outside it.
    pub fn limits(self, limits: Range<f64>) -> Self {
        Self { limits: Some(limits), ..self }
    }
}

impl From<String> for Axis {
    fn from(label: String) -> Self {
        Self::linear(label)
    }
}

impl From<&str> for Axis {
    fn from(label: &str) -> Self {
        Self::linear(label)
    }
}
