use super::classifiers::Classifiers;
use crate::report::prelude::*;

pub(super) fn work(inputs: &Inputs, sheet: &mut Sheet) -> Result<()> {
    let all = Classifiers::read(inputs, sheet)?;
    let scores = all.scores(|table| Some(table.accuracy()));
    sheet.exact("accuracy", &scores);
    sheet.show("verdict", all.verdict(&scores));
    let errors = all.scores(|table| {
        Some((table.accuracy() * (1.0 - table.accuracy()) / table.counts().sum()).sqrt())
    });
    sheet.show("standard_errors", errors);
    Ok(())
}
