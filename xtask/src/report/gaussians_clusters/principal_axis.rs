use super::mixture::{Mixture, SIGMA_2};
use crate::report::prelude::*;

pub(super) fn work(_: &Inputs, sheet: &mut Sheet) -> Result<()> {
    let (narrow, wide) = (Mixture::new(SIGMA_2[0])?.pca()?, Mixture::new(SIGMA_2[1])?.pca()?);
    sheet.exact("pca_eigenvalues", [narrow.0, wide.0]);
    sheet.exact("pca_directions", [narrow.1, wide.1]);
    sheet.show("sigmas", SIGMA_2);
    Ok(())
}
