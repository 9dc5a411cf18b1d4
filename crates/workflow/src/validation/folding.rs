use std::collections::HashMap;

use mercer_core::{Error, Result, check};
use mercer_simulation::{ForwardInTime, KFold, Splits, Splitter};
use mercer_tables::{Coding, Column, Encoding, Missing, Selection};

use crate::{Dataset, Facts};

/// How to deal rows into folds.
#[derive(Clone, Copy, Debug)]
pub struct Folding<'a> {
    /// How many turns there are at being the test.
    pub folds: usize,
    /// The seed of the shuffle.
    pub seed: u64,
    /// What the folds must respect.
    pub order: Order<'a>,
}

/// What ties rows together.
#[derive(Clone, Copy, Debug)]
pub enum Order<'a> {
    /// Nothing.
    Shuffled,
    /// Those with the same value in this column stay in one fold.
    Grouped(Column<'a>),
    /// They are in time order, and each fold is predicted from those before it.
    InTime,
}

/// A dataset, dealt into folds.
#[derive(Clone, Debug)]
pub struct Folds<'a> {
    /// The data, with each column's nature settled, so that no fold judges it from fewer rows.
    pub data: Dataset<'a>,
    /// The splits of its rows.
    pub splits: Splits,
    /// How many rows take part, and how they were dealt.
    pub facts: Facts,
}

impl Folding<'_> {
    /// Deals every row that a fit would count. A fault in the data is found here, once, rather than by
    /// whichever folds happen to meet it.
    pub fn deal<'a>(
        &self,
        data: &Dataset<'a>,
        missing: Missing,
        stratified: bool,
    ) -> Result<Folds<'a>> {
        let mut rows = Selection::All(data.table.len());
        if let (Order::Grouped(column), Missing::Drop) = (self.order, missing) {
            rows = rows.complete(&[column]);
        }
        let rows = data.usable(rows, missing)?;
        let settled = settle(data, &rows, missing)?;
        let facts = Facts::default()
            .with("rows", rows.len())
            .with("dropped_rows", data.table.len() - rows.len());
        let splits = self.splits(data, &Vec::from_iter(data.weigh(rows)?.0.iter()), stratified)?;
        let split = match (self.order, stratified) {
            (Order::InTime, _) => "time-ordered",
            (Order::Grouped(_), true) => "grouped and stratified",
            (Order::Grouped(_), false) => "grouped",
            (Order::Shuffled, true) => "stratified",
            (Order::Shuffled, false) => "shuffled",
        };
        let facts = facts.with("folds", splits.len()).with("split", split);
        Ok(Folds { data: settled, splits, facts })
    }

    /// Splits some rows. If `stratified`, shuffled folds each get their share of every class.
    fn splits(&self, data: &Dataset<'_>, rows: &[usize], stratified: bool) -> Result<Splits> {
        let split = |splitter: &dyn Splitter| {
            splitter
                .splits_of(rows)
                .map_err(|error| Error::Input(format!("--folds {}: {error}", self.folds)))
        };
        let mut folds = KFold::new(self.folds).seed(self.seed);
        match self.order {
            Order::InTime => return split(&ForwardInTime::new(self.folds)),
            Order::Grouped(column) => folds = folds.grouped(&groups(column, data, rows)?),
            Order::Shuffled => {}
        }
        if stratified {
            folds = folds.stratified(&data.strata(rows)?);
        }
        split(&folds)
    }
}

/// Checks the features of some rows, and declares those that are categories.
fn settle<'a>(data: &Dataset<'a>, rows: &Selection, missing: Missing) -> Result<Dataset<'a>> {
    let (table, mut settled) = (data.table, data.clone());
    let learn = |columns: &[Column<'_>]| {
        Encoding::learn(table, columns, &data.categorical, rows, Coding::Full)
    };
    for &column in &data.features {
        if !learn(&[column])?.categories().is_empty() {
            settled.categorical.push(column);
        }
    }
    if missing == Missing::Refuse {
        let encoding = learn(&data.features)?;
        let checked = check::queries(encoding.encode(table, rows)?.rows(), encoding.width());
        checked.map_err(|error| encoding.explain(error, table, rows))?;
    }
    Ok(settled)
}

/// A number for each row of the table. Spellings that differ only in letter case, or that are the same
/// number, are one group: joining two groups costs little, where parting one would leak.
fn groups(column: Column<'_>, data: &Dataset<'_>, rows: &[usize]) -> Result<Vec<usize>> {
    let named = Selection::Only(rows.to_vec()).complete(&[column]);
    let mut named = named.iter().peekable();
    let (mut numbers, mut groups) = (HashMap::new(), vec![0; data.table.len()]);
    for &row in rows {
        if named.next_if_eq(&row).is_none() {
            return Err(column.fault(row, "is a missing group; use --missing drop, or fill it in"));
        }
        let text = column.text(row);
        let key = match (text.parse::<i128>(), text.parse::<f64>()) {
            (Ok(whole), _) => whole.to_string(),
            (_, Ok(number)) => number.to_string(),
            _ => text.to_lowercase(),
        };
        let next = numbers.len();
        groups[row] = *numbers.entry(key).or_insert(next);
    }
    Ok(groups)
}
