use mercer_core::Result;
use mercer_tables::{Coding, Column, Encoding, Missing, Selection, Table};

use super::Study;
use super::cells::pick;
use super::goal::Goal;
use super::screening::{self, LeftOut, Reason, Screening};
use crate::{Dataset, Preparation};

/// The rows and columns that a study uses.
pub(super) struct Subject<'a> {
    pub(super) study: &'a Study,
    /// Every column of categories is listed as such, so that none passes for an identifier in a
    /// small sample.
    pub(super) data: Dataset<'a>,
    /// Those that the user listed.
    pub(super) declared: Vec<Column<'a>>,
    pub(super) rows: Vec<usize>,
    /// For each row of the table.
    pub(super) weights: Vec<f64>,
    pub(super) goal: Option<Goal>,
    pub(super) screening: Screening,
}

impl<'a> Subject<'a> {
    /// The roles already drop the `unnamed` columns.
    pub(super) fn new(study: &'a Study, table: &'a Table, unnamed: Vec<String>) -> Result<Self> {
        let mut data = Dataset::new(table, &study.roles)?.drop_unlabelled(true);
        let declared = data.categorical.clone();
        let labelled = data.usable(Selection::All(table.len()), Missing::Mean)?;
        let unlabelled_rows = table.len() - labelled.len();
        let (counted, given) = data.weigh(labelled)?;
        let mut weights = vec![0.0; table.len()];
        counted.iter().zip(given).for_each(|(row, weight)| weights[row] = weight);
        let mut screening = Screening {
            file_rows: table.len(),
            unlabelled_rows,
            weightless_rows: table.len() - unlabelled_rows - counted.len(),
            weights: data.weights.map(|column| column.name().into()),
            poly: study.preparation.poly.filter(|&degree| degree != 1),
            left_out: unnamed
                .into_iter()
                .map(|column| LeftOut { column, reason: Reason::Unnamed })
                .collect(),
            incomplete_rows: 0,
        };

        let chosen = !study.roles.columns.is_empty();
        let faults = screening::faults(&mut data, &Vec::from_iter(counted.iter()), chosen)?;
        screening.leave_out(&mut data, &faults);
        if data.features.is_empty() {
            return Err(table.fault(screening.nothing_left()));
        }
        let rows: Vec<_> =
            data.usable(counted.clone(), study.preparation.missing)?.iter().collect();
        screening.incomplete_rows = counted.len() - rows.len();
        // The command that repeats the study declares no categories but the user's.
        Encoding::learn(
            table,
            &data.features,
            &declared,
            &Selection::Only(rows.clone()),
            Coding::Full,
        )?;
        let goal = Goal::of(&data, &rows, &weights, study.numeric)?;
        let subject = Self { study, data, declared, rows, weights, goal, screening };
        // What would stop every fit, such as too many monomials, stops the study.
        subject.width(&subject.data)?;
        Ok(subject)
    }

    /// The steps before any model of these columns.
    pub(super) fn preparation(&self, data: &Dataset<'_>) -> Preparation {
        let labelled = Selection::Only(data.usable_rows(Missing::Mean));
        let missing = match self.study.preparation.missing {
            Missing::Refuse if labelled.complete(&data.features).len() < labelled.len() => {
                Missing::Mean
            }
            asked => asked,
        };
        Preparation { missing, poly: self.screening.poly, scale: true }
    }

    pub(super) fn weights_of(&self, rows: &[usize]) -> Vec<f64> {
        pick(&self.weights, rows)
    }

    /// The data without its categories if it has `fewest` columns of numbers, for methods that would
    /// otherwise only find the categories again.
    pub(super) fn measurements(&self, fewest: usize) -> Dataset<'a> {
        let mut data = self.data.clone();
        data.features.retain(|column| !self.data.categorical.contains(column));
        let is_chosen = !self.study.roles.columns.is_empty();
        if data.features.len() < fewest || is_chosen { self.data.clone() } else { data }
    }
}
