mod encoded;
mod union;

use std::collections::HashSet;
use std::ops::Range;

use mercer_core::{Error, Result, Weights, check};
use serde::{Deserialize, Serialize};

pub use self::encoded::Encoded;
use crate::locate::Wanted;
use crate::message::quoted;
use crate::{Column, Levels, Selection, Table};

/// What to do about missing cells.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Missing {
    /// Stop with an error.
    #[default]
    Refuse,
    /// Leave the row out.
    Drop,
    /// Put the training mean in its place; for a category, each level's share.
    Mean,
}

/// Which levels of a category get a feature. A level that gets none is the *reference*.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Coding {
    /// Every level.
    Full,
    /// All but the first, which an intercept stands for.
    Reference,
    /// The same, except that the first category has every level, in place of an intercept.
    FirstFull,
}

/// How columns become features: a number stays as it is, and a category is one-hot encoded.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Encoding {
    columns: Vec<Input>,
    /// Whether the training file named its columns, and how many it had.
    file_header: bool,
    file_width: usize,
    /// For each feature, what replaces a missing value.
    means: Option<Vec<f64>>,
    #[serde(skip)]
    unseen_as_missing: bool,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Input {
    name: String,
    position: usize,
    levels: Option<Levels>,
    /// Whether the first level has no feature.
    reference: bool,
    /// Whether its numbers are dates.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    dates: bool,
}

impl Input {
    /// Dates that were saved as numbers may count from any day, as a spreadsheet's do from 1900.
    fn check_numbers(&self, column: Column<'_>, rows: &Selection) -> Result<()> {
        column.refuse_words("correct it")?;
        if column.holds_dates() == self.dates {
            return Ok(());
        }
        let message = match self.dates {
            true => "is a number, but the fit had dates here; write it like 2024-02-13",
            false => "is a date, but the fit had numbers here",
        };
        let first = rows.iter().find(|&row| !column.is_missing(row));
        first.map_or(Ok(()), |row| Err(column.fault(row, message)))
    }

    /// The levels that have a feature.
    fn coded_levels(&self) -> Option<&[String]> {
        self.levels.as_ref().map(|levels| &levels.names()[usize::from(self.reference)..])
    }

    fn width(&self) -> usize {
        self.coded_levels().map_or(1, <[String]>::len)
    }
}

impl Encoding {
    /// Learns the categories of `columns` from some rows of their table. Text columns have
    /// categories, and so have those in `categorical`.
    pub fn learn(
        table: &Table,
        columns: &[Column<'_>],
        categorical: &[Column<'_>],
        rows: &Selection,
        coding: Coding,
    ) -> Result<Self> {
        let input = |&column: &Column<'_>| {
            let levels = Levels::of_feature(column, rows, categorical.contains(&column))?;
            if levels.as_ref().is_some_and(|levels| levels.names().is_empty()) {
                return Err(table.fault(format!("column {} has no values", quoted(column.name()))));
            }
            let dates = levels.is_none() && column.holds_dates();
            Ok(Input {
                name: column.name().into(),
                position: column.index,
                levels,
                reference: false,
                dates,
            })
        };
        let columns = columns.iter().map(input).collect::<Result<_>>()?;
        let encoding = Self {
            columns,
            file_header: table.has_header(),
            file_width: table.width(),
            means: None,
            unseen_as_missing: false,
        };
        encoding.coded(coding).map_err(|error| table.fault(error))
    }

    /// The same columns and categories, with another choice of reference levels.
    pub fn coded(mut self, coding: Coding) -> Result<Self> {
        let mut has_constant = coding == Coding::Reference;
        for input in self.columns.iter_mut().filter(|input| input.levels.is_some()) {
            input.reference = has_constant;
            has_constant |= coding == Coding::FirstFull;
        }
        let fault = "each column in use has a single level, which leaves no feature";
        if self.width() == 0 { Err(Error::Input(fault.into())) } else { Ok(self) }
    }

    /// Learns to fill missing cells with the weighted means of these rows.
    pub fn with_means(self, table: &Table, rows: &Selection, weights: Weights<'_>) -> Result<Self> {
        let encoded = self.encode(table, rows)?;
        // Running means, which stay exact on a constant column.
        let mut running = vec![(0.0, 0.0); self.width()];
        for row in (0..rows.len()).filter(|&row| weights.of(row) > 0.0) {
            encoded.rows().zip(row, &mut running, |(mean, total), value| {
                if value.abs() <= check::LARGEST {
                    *total += weights.of(row);
                    *mean += (value - *mean) * (weights.of(row) / *total);
                }
            });
        }
        if let Some(feature) = running.iter().position(|&(_, total)| total == 0.0) {
            let name = quoted(&self.features()[feature]);
            return Err(table.fault(format!("column {name} has no values to take the mean of")));
        }
        Ok(Self { means: Some(running.into_iter().map(|(mean, _)| mean).collect()), ..self })
    }

    /// Takes a category that was not seen for a missing cell, as a fold must. This is not saved.
    pub fn with_unseen_as_missing(self) -> Self {
        Self { unseen_as_missing: true, ..self }
    }

    /// The number of features.
    pub fn width(&self) -> usize {
        self.columns.iter().map(Input::width).sum()
    }

    /// The names of the columns in use.
    pub fn columns(&self) -> Vec<String> {
        self.columns.iter().map(|input| input.name.clone()).collect()
    }

    /// The names of the features: a column's own, or `column=level`.
    pub fn features(&self) -> Vec<String> {
        let names = |input @ Input { name, .. }: &Input| match input.coded_levels() {
            Some(levels) => levels.iter().map(|level| format!("{name}={level}")).collect(),
            None => vec![name.clone()],
        };
        self.columns.iter().flat_map(names).collect()
    }

    /// For each category, the positions of its features.
    pub fn categories(&self) -> Vec<Range<usize>> {
        let mut end = 0;
        let range = |input: &Input| {
            end += input.width();
            input.levels.as_ref().map(|_| end - input.width()..end)
        };
        self.columns.iter().filter_map(range).collect()
    }

    /// Whether missing cells are filled in.
    pub fn has_means(&self) -> bool {
        self.means.is_some()
    }

    /// Finds the columns in a table: by name where both files have a header, otherwise by position.
    pub fn locate<'t>(&self, table: &'t Table) -> Result<Vec<Column<'t>>> {
        let wanted = self.columns.iter().map(|input| (input.name.as_str(), input.position));
        Wanted { columns: wanted.collect(), header: self.file_header, width: self.file_width }
            .locate(table)
    }

    /// The features of some rows, borrowed if they are adjacent columns of numbers, in full.
    ///
    /// Missing cells that are not filled in become NaN. Every estimator looks for that, so it is not
    /// looked for twice: pass the estimator's error to [`Self::explain`].
    pub fn encode<'t>(&self, table: &'t Table, rows: &Selection) -> Result<Encoded<'t>> {
        let columns = self.locate(table)?;
        let code = |(input, &column): (&Input, &Column<'_>)| match &input.levels {
            Some(levels) => levels.codes(column, rows, self.unseen_as_missing).map(Some),
            None => input.check_numbers(column, rows).map(|()| None),
        };
        let codes: Vec<_> = self.columns.iter().zip(&columns).map(code).collect::<Result<_>>()?;
        let first = columns.first().map_or(0, |column| column.index);
        let adjacent = table.columns().skip(first).take(columns.len()).eq(columns.iter().copied());
        if adjacent && codes.iter().all(Option::is_none) && self.means.is_none() {
            let all = Encoded::Borrowed(&table.contents.numbers, first..first + columns.len());
            if rows.iter().eq(0..table.len()) {
                return Ok(all);
            }
            let numbers = all.rows();
            return all.derive(rows.len(), |i, features| numbers.read(rows.get(i), features));
        }
        let write = |i: usize, features: &mut [f64]| {
            let mut start = 0;
            for ((input, column), codes) in self.columns.iter().zip(&columns).zip(&codes) {
                let slots = &mut features[start..][..input.width()];
                match codes.as_ref().map(|codes| codes[i]) {
                    None => slots[0] = column.number(rows.get(i)),
                    Some(None) => slots.fill(f64::NAN),
                    Some(Some(level)) => {
                        slots.fill(0.0);
                        if let Some(slot) = level.checked_sub(input.reference.into()) {
                            slots[slot as usize] = 1.0;
                        }
                    }
                }
                start += slots.len();
            }
            let gaps = features.iter_mut().zip(self.means.iter().flatten());
            gaps.filter(|(value, _)| value.is_nan()).for_each(|(value, &mean)| *value = mean);
        };
        table.contents.numbers.derive(rows.len(), self.width(), write).map(Encoded::Owned)
    }

    /// Reads points, such as starting centres, from a file that has either the data's columns or a
    /// number for each feature.
    pub fn points<'t>(&self, table: &'t Table) -> Result<Encoded<'t>> {
        let (features, rows) = (self.features(), Selection::All(table.len()));
        let has_columns = self.columns.iter().all(|input| table.find(&input.name).is_some());
        let input = |(position, name)| Input {
            name,
            position,
            levels: None,
            reference: false,
            dates: false,
        };
        let of_features = Self {
            columns: features.into_iter().enumerate().map(input).collect(),
            file_header: self.file_header,
            file_width: self.width(),
            means: None,
            unseen_as_missing: false,
        };
        let encoding = if table.has_header() && has_columns { self } else { &of_features };
        let points = encoding.encode(table, &rows)?;
        check::queries(points.rows(), self.width())
            .map_err(|error| encoding.explain(error, table, &rows))?;
        Ok(points)
    }

    /// Rewords an estimator's error about an encoded row in terms of its file.
    pub fn explain(&self, error: Error, table: &Table, rows: &Selection) -> Error {
        let source = |feature: usize| {
            let columns = self.locate(table).ok()?.into_iter().zip(&self.columns);
            columns
                .flat_map(|(column, input)| std::iter::repeat_n(column, input.width()))
                .nth(feature)
        };
        match error {
            Error::Cell { what: "the data", row, column, .. } if row < rows.len() => {
                match source(column) {
                    Some(column) if column.is_missing(rows.get(row)) => {
                        column.missing(rows.get(row), "fit with --missing mean")
                    }
                    Some(column) => column.too_large(rows.get(row)),
                    None => error,
                }
            }
            Error::Entry { what, row, value, requirement } if row < rows.len() => {
                let place = table.place(rows.get(row));
                table.fault(format!("{place}: the {what} is {value}, but must be {requirement}"))
            }
            _ => error,
        }
    }

    /// Checks that the parts of a loaded encoding agree.
    pub fn check(&self) -> Result<()> {
        let names: HashSet<_> = self.columns.iter().map(|input| &input.name).collect();
        let positions = self.columns.iter().map(|input| input.position);
        let positions: HashSet<_> = positions.filter(|&at| at < self.file_width).collect();
        let count = self.columns.len();
        check::intact(count > 0 && names.len() == count, "its columns need a name each")?;
        check::intact(positions.len() == count, "its columns need a position each")?;
        let means = self.means.as_ref().map_or(self.width(), Vec::len);
        check::intact(means == self.width(), "its means do not match its columns")
    }
}
