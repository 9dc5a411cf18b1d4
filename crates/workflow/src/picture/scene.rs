use mercer_core::{Result, Rows};
use mercer_document::notation::thousands;
use mercer_tables::{Encoded, Selection, Values};
use serde::de::DeserializeOwned;
use serde_json::Value;

use super::marks::{MOST_POINTS, sample};
use crate::models::Portrait;
use crate::{Dataset, Pipeline, Question};

/// A model, and the rows to draw with it.
pub(super) struct Scene<'a> {
    pub(super) pipeline: &'a Pipeline,
    pub(super) data: &'a Dataset<'a>,
    pub(super) rows: Selection,
    pub(super) weights: Vec<f64>,
    /// The features before any monomials or scaling, and their names.
    encoded: Encoded<'a>,
    pub(super) names: Vec<String>,
    facts: Value,
    total: usize,
}

impl<'a> Scene<'a> {
    pub(super) fn new(pipeline: &'a Pipeline, data: &'a Dataset<'a>, seed: u64) -> Result<Self> {
        let usable = data.usable(Selection::All(data.table.len()), pipeline.missing)?;
        let counted = Vec::from_iter(data.weigh(usable)?.0.iter());
        let rows = Selection::Only(sample(&counted, MOST_POINTS, seed));
        let encoding = &pipeline.steps.encoding;
        Ok(Self {
            pipeline,
            data,
            weights: data.weigh(rows.clone())?.1,
            encoded: encoding.encode(data.table, &rows)?,
            names: encoding.features(),
            facts: pipeline.facts()?.into(),
            total: counted.len(),
            rows,
        })
    }

    pub(super) fn x(&self) -> Rows<'_> {
        self.encoded.rows()
    }

    pub(super) fn portrait(&self) -> Portrait {
        self.pipeline.model.predictor().portrait()
    }

    pub(super) fn title(&self) -> String {
        let [drawn, total] = [self.rows.len(), self.total].map(|count| thousands(count as u64));
        let sampled =
            if drawn == total { String::new() } else { format!(", {drawn} of them drawn") };
        format!("{} fitted to {total} rows{sampled}", self.pipeline.name())
    }

    /// One of the fit's facts, if it has one of this name and shape.
    pub(super) fn fact<T: DeserializeOwned>(&self, name: &str) -> Option<T> {
        T::deserialize(self.facts.get(name)?).ok()
    }

    /// The answers for the rows, if the model has any.
    pub(super) fn answer(&self, question: Question) -> Option<Result<Values>> {
        self.ask(question, self.encoded.borrowed())
    }

    /// The same for other points, given one after another.
    pub(super) fn answer_at(&self, question: Question, points: &[f64]) -> Option<Result<Values>> {
        let width = self.names.len();
        let write = |i: usize, out: &mut [f64]| out.copy_from_slice(&points[i * width..][..width]);
        match self.encoded.derive(points.len() / width, write) {
            Ok(points) => self.ask(question, points),
            Err(error) => Some(Err(error)),
        }
    }

    /// The columns of answers at some points: classes and clusters by their numbers.
    pub(super) fn columns_at(&self, question: Question, points: &[f64]) -> Result<Vec<Vec<f64>>> {
        Ok(self.answer_at(question, points).transpose()?.map(columns).unwrap_or_default())
    }

    fn ask(&self, question: Question, encoded: Encoded<'_>) -> Option<Result<Values>> {
        let x = match self.pipeline.steps.apply(encoded) {
            Ok(x) => x,
            Err(error) => return Some(Err(error)),
        };
        let model = self.pipeline.model.predictor();
        let answers = match question {
            Question::Prediction if model.main_question() == question => {
                model.predictions(x.rows())
            }
            _ => model.answer(question, x.rows())?,
        };
        Some(answers.map(|(_, values)| values))
    }
}

/// Answers as columns of numbers.
pub(crate) fn columns(values: Values) -> Vec<Vec<f64>> {
    match values {
        Values::Numbers(matrix) => crate::facts::rows(matrix.transpose()),
        Values::Clusters(labels) => vec![labels.into_iter().map(|label| label as f64).collect()],
        Values::Classes(_, codes) => vec![codes.into_iter().map(f64::from).collect()],
    }
}
