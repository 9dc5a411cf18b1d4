/// The result of drawing a figure or building a page.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why a figure or a page cannot be made.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message documents its fields")]
pub enum Error {
    #[error("the axis \"{axis}\" cannot show {value:?}: {reason}")]
    Axis { axis: String, value: f64, reason: &'static str },

    #[error("the figure cannot be drawn: {0}")]
    Drawing(String),

    #[error("the formula `{latex}` does not render: {reason}")]
    Formula { latex: String, reason: String },

    #[error("the page shows the figure {0}, but was not given it")]
    MissingFigure(String),

    #[error("the link {0} leads neither to a heading of the page nor to the web")]
    DeadLink(String),
}

impl Error {
    pub(crate) fn drawing(cause: impl ToString) -> Self {
        Self::Drawing(cause.to_string())
    }
}
