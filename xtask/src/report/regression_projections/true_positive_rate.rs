use super::classifiers::{Classifiers, Table};
use crate::report::prelude::*;

pub(super) fn work(inputs: &Inputs, sheet: &mut Sheet) -> Result<()> {
    let all = Classifiers::read(inputs, sheet)?;
    let rates = all.scores(|table| table.true_positive_rate(&true));
    sheet.exact("tpr", &rates);
    sheet.show("verdict", all.verdict(&rates));

    let mut misread = Vec::new();
    for table in &all.tables {
        let transposed = Table::from_counts(table.classes(), table.counts().transpose())?;
        misread.push(transposed.true_positive_rate(&true));
    }
    sheet.show("misread_verdict", all.verdict(&misread));
    sheet.show("misread", misread);
    Ok(())
}
