use mercer_core::{Error, Result};
use mercer_tables::{Levels, Nature, Selection, Values};
use serde::Serialize;

use super::cells::{Cells, are_consecutive, are_whole, descending, mean_and_sd, pick, totals};
use crate::picture::classes::positions;
use crate::picture::scene::columns;
use crate::{Dataset, Pipeline, Question};

/// Whole numbers with more different values than this are plainly a quantity.
const FEW_VALUES: usize = 12;
/// A class with fewer rows cannot be both learnt and judged.
const RARE: usize = 10;

/// What to predict.
#[derive(Serialize)]
pub(super) struct Goal {
    pub(super) name: String,
    /// None for a quantity.
    pub(super) classes: Vec<String>,
    reading: Interpretation,
    distinct_values: usize,
    rare_classes: Vec<String>,
    /// For each row of the table, its value or the position of its class.
    #[serde(skip)]
    pub(super) y: Vec<f64>,
    /// The unit in which errors are squared, so that none overflows.
    #[serde(skip)]
    pub(super) unit: f64,
    #[serde(skip)]
    levels: Option<Levels>,
}

/// Why the target is taken as it is.
#[derive(Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "kebab-case")]
enum Interpretation {
    Labels,
    TwoValues,
    Codes,
    Scores,
    Quantity,
}

impl Goal {
    pub(super) fn of(
        data: &Dataset<'_>,
        rows: &[usize],
        weights: &[f64],
        numeric: bool,
    ) -> Result<Option<Self>> {
        let target = match data.targets[..] {
            [] if numeric => return Err(Error::Input("--numeric needs a target".into())),
            [] => return Ok(None),
            [target] => target,
            _ => {
                return Err(Error::Input(
                    "a study takes one target column; run one for each".into(),
                ));
            }
        };
        let (name, selection) = (target.name(), Selection::Only(rows.to_vec()));
        let refuse = |why: &str| Err(data.table.fault(format!("the target {name:?} {why}")));
        let reading = match (data.categorical.contains(&target), numeric) {
            (true, true) => return refuse("cannot be both --numeric and --categorical"),
            (true, false) => Interpretation::Labels,
            (false, true) => Interpretation::Quantity,
            _ if target.numbers(&selection).is_ok()
                && target.nature(&selection) != Nature::Categories =>
            {
                read(&Cells::of(data, target, rows)?.distinct())
            }
            _ => match target.nature(&selection) {
                Nature::Identifier | Nature::Dates => {
                    return refuse(
                        "holds dates or text that hardly repeats; use --categorical if they are classes",
                    );
                }
                Nature::Numbers if data.classes(&selection).is_err() => Interpretation::Quantity,
                _ => Interpretation::Labels,
            },
        };
        let (values, levels) = match reading {
            Interpretation::Scores | Interpretation::Quantity => {
                (target.numbers(&selection)?, None)
            }
            _ => {
                let (levels, codes) = data.classes(&selection)?;
                (codes.into_iter().map(f64::from).collect(), Some(levels))
            }
        };
        let cells = Cells { values, levels };
        let distinct_values = cells.distinct().len();
        if distinct_values < 2 {
            return refuse("has the same value in every row, so there is nothing to predict");
        }
        let Cells { values, levels } = cells;
        let classes = levels.as_ref().map_or(Vec::new(), |levels| levels.names().to_vec());
        let (unit, mut rare_classes) =
            (mean_and_sd(&values, &pick(weights, rows))?.1, classes.clone());
        if levels.is_some() {
            let mut sizes = totals(&values, &vec![1.0; rows.len()], classes.len()).into_iter();
            rare_classes.retain(|_| sizes.next() < Some(RARE as f64));
        }
        let mut y = vec![f64::NAN; data.table.len()];
        rows.iter().zip(values).for_each(|(&row, value)| y[row] = value);
        Ok(Some(Self {
            name: name.into(),
            classes,
            reading,
            distinct_values,
            rare_classes,
            y,
            unit,
            levels,
        }))
    }

    pub(super) fn classifies(&self) -> bool {
        self.levels.is_some()
    }

    /// What a model predicts for some rows, in the terms of [`Self::y`].
    pub(super) fn predictions(
        &self,
        model: &Pipeline,
        data: &Dataset<'_>,
        rows: &[usize],
    ) -> Result<Vec<f64>> {
        let rows = Selection::Only(rows.to_vec());
        let values = model.predict_rows(data.table, rows, Question::Prediction, None)?.values;
        let (Some(all), Values::Classes(seen, codes)) = (&self.levels, &values) else {
            return Ok(columns(values).concat());
        };
        let positions = positions(seen, all);
        Ok(codes.iter().map(|&code| positions[code as usize] as f64).collect())
    }

    /// The best guess that ignores the features: the commonest class, or the mean.
    pub(super) fn guess(&self, rows: &[usize], weights: &[f64]) -> Result<f64> {
        let y = pick(&self.y, rows);
        Ok(match self.classifies() {
            true => descending(&totals(&y, weights, self.classes.len()))[0] as f64,
            false => mean_and_sd(&y, weights)?.0,
        })
    }

    /// 1 for a wrong class, or the squared error.
    pub(super) fn loss(&self, row: usize, prediction: f64) -> f64 {
        match self.classifies() {
            true => f64::from(prediction != self.y[row]),
            false => ((prediction - self.y[row]) / self.unit).powi(2),
        }
    }

    /// The error rate, or the root mean squared error, from a mean loss.
    pub(super) fn error(&self, loss: f64) -> f64 {
        if self.classifies() { loss } else { self.unit * loss.sqrt() }
    }

    /// The label of an axis of errors, and what to multiply them by for it.
    pub(super) fn axis(&self) -> (String, f64) {
        match self.classifies() {
            true => ("error rate (%)".into(), 100.0),
            false => (format!("typical error (RMSE) in {}", self.name), 1.0),
        }
    }
}

/// Codes of classes count from 0, or are 1, 2 and 3. Other runs of whole numbers are usually scores.
fn read(distinct: &[f64]) -> Interpretation {
    match distinct {
        [_, _] => Interpretation::TwoValues,
        _ if distinct.len() > FEW_VALUES || !are_whole(distinct) => Interpretation::Quantity,
        [0.0, ..] | [1.0, _, _] if are_consecutive(distinct) => Interpretation::Codes,
        _ => Interpretation::Scores,
    }
}
