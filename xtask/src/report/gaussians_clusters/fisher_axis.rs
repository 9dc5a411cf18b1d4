use mercer_linalg_utils::dense::symmetric_eigen;

use super::mixture::{Mixture, SIGMA_2, whitening};
use crate::report::prelude::*;

pub(super) fn work(_: &Inputs, sheet: &mut Sheet) -> Result<()> {
    let mixture = Mixture::new(SIGMA_2[0])?;
    let [within, between] = mixture.scatters();
    sheet.exact("scatter_within_between", [rows(&within), rows(&between)]);
    sheet.exact("lda_eigenvalues", eigenvalues(&within, &between)?);
    sheet.exact("lda_directions", [mixture.lda()?, Mixture::new(SIGMA_2[1])?.lda()?]);
    sheet.show("sum_gap", (within + between - mixture.0.covariance()).norm_max());
    sheet.show("sigmas", SIGMA_2);

    let (means, own) = (mixture.0.means(), mixture.0.covariances());
    let difference = means.subrows(1, 1) - means.subrows(0, 1);
    let unweighted = eigenvalues(&(&own[0] + &own[1]), &(difference.transpose() * &difference))?;
    sheet.exact("unweighted_eigenvalues", unweighted);
    Ok(())
}

/// Those of `S_W⁻¹S_B`, which is similar to the symmetric `W S_B Wᵀ`.
fn eigenvalues(within: &Mat<f64>, between: &Mat<f64>) -> Result<Vec<f64>> {
    let w = whitening(within)?;
    Ok(symmetric_eigen((&w * between * w.transpose()).as_ref())?.values)
}
