//! A model's answers, as named columns.

use mercer_core::faer::Mat;
use mercer_core::{Result, Rows, Transform};
use mercer_tables::Values;

/// The names of some columns, and their values.
pub(crate) type Answers = (Vec<String>, Values);

pub(crate) fn numbers(name: &str, values: &[f64]) -> Answers {
    (vec![name.into()], Values::Numbers(matrix(&[values])))
}

/// The matrix with these columns, of which there is at least one.
pub(crate) fn matrix(columns: &[impl AsRef<[f64]>]) -> Mat<f64> {
    Mat::from_fn(columns[0].as_ref().len(), columns.len(), |row, j| columns[j].as_ref()[row])
}

/// Each row's coordinates, named by a prefix and a number from 1.
pub(crate) fn projection(prefix: &str, model: &impl Transform, x: Rows<'_>) -> Result<Answers> {
    Ok(numbered(prefix, 1, model.transform(x)?))
}

pub(crate) fn numbered(prefix: &str, first: usize, values: Mat<f64>) -> Answers {
    let names = (first..).take(values.ncols()).map(|j| format!("{prefix}{j}")).collect();
    (names, Values::Numbers(values))
}

pub(crate) fn clusters(labels: Vec<usize>) -> Answers {
    (vec!["cluster".into()], Values::Clusters(labels))
}
