use crate::report::prelude::*;

pub(super) fn work(_: &Inputs, sheet: &mut Sheet) -> Result<()> {
    sheet.exact("epsilon_hoeffding", [3.0, 5.0, 7.0].map(|m| (40f64.ln() / (2.0 * m)).sqrt()));
    Ok(())
}
