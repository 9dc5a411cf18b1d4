use super::classifiers::Classifiers;
use crate::report::prelude::*;

pub(super) fn work(inputs: &Inputs, sheet: &mut Sheet) -> Result<()> {
    let Classifiers { tables, .. } = Classifiers::read(inputs, sheet)?;
    let totals = |counts: MatRef<'_, f64>| [counts.row(0).sum(), counts.row(1).sum()];
    let actual: Vec<_> = tables.iter().map(|table| totals(table.counts())).collect();
    let predicted: Vec<_> = tables.iter().map(|table| totals(table.counts().transpose())).collect();
    let agree = |totals: &[[f64; 2]]| totals.iter().all(|pair| *pair == totals[0]);
    sheet.exact("actual_totals", &actual);
    sheet.show("predicted_totals", &predicted);
    sheet.show("consistent", agree(&actual));
    sheet.show("consistent_transposed", agree(&predicted));
    Ok(())
}
