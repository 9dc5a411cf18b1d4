use crate::check::{LARGEST, SMALLEST};

/// The result of anything in Mercer that can fail.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why there is no answer. Each message names the cause and, where there is one, the way out.
/// Rows and columns count from 0.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message documents its fields")]
pub enum Error {
    #[error("row {row}, column {column} of {what} is {}", unusable(*value))]
    Cell { what: &'static str, row: usize, column: usize, value: f64 },

    #[error("the {what} of row {row} is {value}, but must be {requirement}")]
    Entry { what: &'static str, row: usize, value: String, requirement: &'static str },

    #[error("every value is below {SMALLEST:e} in size, too small to square; rescale the data")]
    Underflow,

    #[error("column {column} varies too little to square; rescale it")]
    TooNarrow { column: usize },

    #[error("{0} overflowed; rescale the data")]
    Overflow(&'static str),

    #[error("the data has no {0}")]
    Empty(&'static str),

    #[error("{what} has {found} columns, but {expected} were expected")]
    Width { what: &'static str, expected: usize, found: usize },

    #[error("there are {found} {what}, but {expected} were expected")]
    Length { what: &'static str, expected: usize, found: usize },

    #[error("{name} is {value}, but must be {requirement}")]
    Parameter { name: &'static str, value: String, requirement: String },

    #[error("too few rows: {what} needs a total weight above {more_than}, but it is {found}")]
    TooFewRows { what: &'static str, more_than: usize, found: f64 },

    #[error("there are {distinct} distinct rows, too few for {k} clusters; use a smaller k")]
    TooFewDistinctRows { distinct: usize, k: usize },

    #[error(
        "fewer than {k} rows are distinct, allowing for rounding and any kernel; use a smaller k, \
         or centre and scale the columns"
    )]
    Indistinct { k: usize },

    #[error("every row has the same class; a classifier needs at least two")]
    OneClass,

    #[error(
        "class {name} has a single row, and calibration needs one to fit to and another to test on; \
         add rows, or leave the class out"
    )]
    RareClass { class: usize, name: String },

    #[error("a fit to part of the rows, which calibration needs, failed: {0}")]
    Calibrating(Box<Error>),

    #[error(
        "the classes are not separable with this kernel, or only within rounding; use a finite C"
    )]
    NotSeparable,

    #[error(
        "the covariance is singular, so there is no density: column {column} is constant or a \
         linear combination of earlier ones; drop it or add rows"
    )]
    Singular { column: usize },

    #[error(
        "the scatter within the classes is singular: column {column}, alone or with earlier ones, is \
         constant within each class; drop it, add rows, or use shrinkage"
    )]
    SingularWithin { column: usize },

    #[error(
        "the covariance of class {class} is singular: within it, column {column} is constant or a linear \
         combination of earlier ones; drop it, add rows, or, if any column varies in that class, set \
         shrinkage to a number above 0"
    )]
    SingularClass { class: usize, column: usize },

    #[error("{} separation: a hyperplane separates {}, so no finite fit is best; use a lambda above 0",
        if *completely { "complete" } else { "quasi-complete" },
        if *completely { "the classes" } else { "some rows from the other classes without an error" }
    )]
    Separated { completely: bool },

    #[error(
        "descent diverged after {iterations} steps of size {step}; use a smaller step, or check that there is a minimum"
    )]
    Diverged { step: f64, iterations: usize },

    #[error("no convergence after {iterations} iterations; {advice}")]
    NotConverged { iterations: usize, advice: &'static str },

    #[error("rounding would swamp {0}; centre and scale the columns, or change the kernel")]
    Precision(&'static str),

    #[error("{what} would take {:.1} GB, more memory than there is", bytes / 1e9)]
    TooLarge { what: &'static str, bytes: f64 },

    #[error("{failed} of {attempted} refits failed; in the first, number {first}: {cause}")]
    Refits { failed: usize, attempted: usize, first: usize, cause: Box<Error> },

    #[error("the model is damaged: {0}")]
    Damaged(String),

    #[error("the summary is damaged: {0}")]
    DamagedSummary(String),

    #[error(
        "the summaries do not match: the number of {what} is {ours} in one and {theirs} in another"
    )]
    Unmergeable { what: &'static str, ours: usize, theirs: usize },

    #[error("{0} needs the rows themselves, which a summary does not hold")]
    NeedsRows(&'static str),

    /// A fault in input from outside the libraries, such as a file or a flag.
    #[error("{0}")]
    Input(String),
}

impl Error {
    /// A parameter whose value does not meet a requirement.
    pub fn parameter(name: &'static str, value: impl ToString, requirement: impl ToString) -> Self {
        Self::Parameter { name, value: value.to_string(), requirement: requirement.to_string() }
    }
}

fn unusable(value: f64) -> String {
    match value {
        _ if value.is_nan() => "NaN".into(),
        _ if value.is_infinite() => "infinite".into(),
        _ => format!("{value:e}, too large to square (the limit is {LARGEST:e}); rescale it"),
    }
}
