use crate::check::{LARGEST, SMALLEST};

/// The result of anything in Mercer that can fail.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why there is no answer. Each message names the cause and, where there is one, the way out.
/// Rows and columns count from 0.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message documents its fields")]
pub enum Error {
    /// A value in a matrix is NaN, infinite, or too large to square.
    #[error("row {row}, column {column} of {what} is {}", unusable(*value))]
    Cell { what: &'static str, row: usize, column: usize, value: f64 },

    /// One row's target, label or weight is unusable.
    #[error("the {what} of row {row} is {value}, but must be {requirement}")]
    Entry { what: &'static str, row: usize, value: String, requirement: &'static str },

    /// Every value is too small to square.
    #[error("every value is below {SMALLEST:e} in size, too small to square; rescale the data")]
    Underflow,

    /// A column's spread is too small to square.
    #[error("column {column} varies too little to square; rescale it")]
    TooNarrow { column: usize },

    /// A result is too large for `f64`.
    #[error("{0} overflowed; rescale the data")]
    Overflow(&'static str),

    /// There are no rows, no columns, or none of what the method needs.
    #[error("the data has no {0}")]
    Empty(&'static str),

    /// A matrix has the wrong number of columns.
    #[error("{what} has {found} columns, but {expected} were expected")]
    Width { what: &'static str, expected: usize, found: usize },

    /// A list has the wrong number of items.
    #[error("there are {found} {what}, but {expected} were expected")]
    Length { what: &'static str, expected: usize, found: usize },

    /// A parameter is out of its range, or does not suit the data.
    #[error("{name} is {value}, but must be {requirement}")]
    Parameter { name: &'static str, value: String, requirement: String },

    /// The rows are too few, or weigh too little.
    #[error("too few rows: {what} needs a total weight above {more_than}, but it is {found}")]
    TooFewRows { what: &'static str, more_than: usize, found: f64 },

    /// There are fewer distinct rows than clusters.
    #[error("there are {distinct} distinct rows, too few for {k} clusters; use a smaller k")]
    TooFewDistinctRows { distinct: usize, k: usize },

    /// There are fewer rows than clusters that rounding and the kernel tell apart.
    #[error(
        "fewer than {k} rows are distinct, allowing for rounding and any kernel; use a smaller k, \
         or centre and scale the columns"
    )]
    Indistinct { k: usize },

    /// A classifier was given a single class.
    #[error("every row has the same class; a classifier needs at least two")]
    OneClass,

    /// A class has too few rows to calibrate.
    #[error(
        "class {name} has a single row, and calibration needs one to fit to and another to test on; \
         add rows, or leave the class out"
    )]
    RareClass { class: usize, name: String },

    /// One of calibration's own fits failed.
    #[error("a fit to part of the rows, which calibration needs, failed: {0}")]
    Calibrating(Box<Error>),

    /// A hard margin was asked of classes that overlap.
    #[error(
        "the classes are not separable with this kernel, or only within rounding; use a finite C"
    )]
    NotSeparable,

    /// A covariance matrix has no inverse.
    #[error(
        "the covariance is singular, so there is no density: column {column} is constant or a \
         linear combination of earlier ones; drop it or add rows"
    )]
    Singular { column: usize },

    /// The covariance pooled over the classes has no inverse.
    #[error(
        "the scatter within the classes is singular: column {column}, alone or with earlier ones, is \
         constant within each class; drop it, add rows, or use shrinkage"
    )]
    SingularWithin { column: usize },

    /// One class's covariance has no inverse.
    #[error(
        "the covariance of class {class} is singular: within it, column {column} is constant or a linear \
         combination of earlier ones; drop it, add rows, or, if any column varies in that class, set \
         shrinkage to a number above 0"
    )]
    SingularClass { class: usize, column: usize },

    /// A hyperplane separates the classes, so the likelihood has no maximum.
    #[error("{} separation: a hyperplane separates {}, so no finite fit is best; use a lambda above 0",
        if *completely { "complete" } else { "quasi-complete" },
        if *completely { "the classes" } else { "some rows from the other classes without an error" }
    )]
    Separated { completely: bool },

    /// Gradient descent ran away.
    #[error(
        "descent diverged after {iterations} steps of size {step}; use a smaller step, or check that there is a minimum"
    )]
    Diverged { step: f64, iterations: usize },

    /// An iteration reached the estimator's own limit.
    #[error("no convergence after {iterations} iterations; {advice}")]
    NotConverged { iterations: usize, advice: &'static str },

    /// Rounding would leave no correct digits.
    #[error("rounding would swamp {0}; centre and scale the columns, or change the kernel")]
    Precision(&'static str),

    /// The system will not give the memory.
    #[error("{what} would take {:.1} GB, more memory than there is", bytes / 1e9)]
    TooLarge { what: &'static str, bytes: f64 },

    /// Some fits to resampled data failed.
    #[error("{failed} of {attempted} refits failed; in the first, number {first}: {cause}")]
    Refits { failed: usize, attempted: usize, first: usize, cause: Box<Error> },

    /// The parts of a loaded model do not agree.
    #[error("the model is damaged: {0}")]
    Damaged(String),

    /// The parts of a loaded summary do not agree.
    #[error("the summary is damaged: {0}")]
    DamagedSummary(String),

    /// Two summaries are of different kinds of data.
    #[error(
        "the summaries do not match: the number of {what} is {ours} in one and {theirs} in another"
    )]
    Unmergeable { what: &'static str, ours: usize, theirs: usize },

    /// A summary does not hold enough for this method.
    #[error("{0} needs the rows themselves, which a summary does not hold")]
    NeedsRows(&'static str),

    /// A fault in input from outside the libraries, such as a file or a flag.
    #[error("{0}")]
    Input(String),
}

impl Error {
    /// A parameter whose value does not meet a requirement.
    pub fn parameter(name: &'static str, value: impl ToString, requirement: impl ToString) -> Self {
        let value = value.to_string();
        // `Display` would write out all the zeros of a number such as 1e-300.
        let long_number = value.parse::<f64>().ok().filter(|_| value.len() > 24);
        let value = long_number.map_or(value, |number| format!("{number:e}"));
        Self::Parameter { name, value, requirement: requirement.to_string() }
    }
}

fn unusable(value: f64) -> String {
    match value {
        _ if value.is_nan() => "NaN".into(),
        _ if value.is_infinite() => "infinite".into(),
        _ => format!("{value:e}, too large to square (the limit is {LARGEST:e}); rescale it"),
    }
}

#[cfg(test)]
mod tests {
    use super::Error;

    #[test]
    fn extreme_parameters_are_written_with_an_exponent() {
        let message = |value: f64| Error::parameter("C", value, "larger").to_string();
        assert_eq!(message(-2.5e-301), "C is -2.5e-301, but must be larger");
        assert_eq!(message(0.001), "C is 0.001, but must be larger");
    }
}
