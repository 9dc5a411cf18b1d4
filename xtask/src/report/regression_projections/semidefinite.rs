use mercer_linalg_utils::dense::symmetric_eigen;

use super::two_classes::TwoClasses;
use crate::report::prelude::*;

pub(super) fn work(inputs: &Inputs, sheet: &mut Sheet) -> Result<()> {
    let TwoClasses { within, between, .. } = TwoClasses::read(inputs)?;
    let spectra = [symmetric_eigen(within.as_ref())?, symmetric_eigen(between.as_ref())?];
    sheet.exact("eigenvalues", spectra.map(|spectrum| spectrum.values));
    sheet.show("asymmetry", [within, between].map(|s| (&s - s.transpose()).norm_max()));
    Ok(())
}
