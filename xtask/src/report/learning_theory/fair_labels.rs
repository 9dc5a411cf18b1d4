use super::screening::tabulate;
use crate::report::prelude::*;

pub(super) fn work(inputs: &Inputs, sheet: &mut Sheet) -> Result<()> {
    tabulate(inputs, sheet, 0.5)
}
