use super::variance_estimator::{MLE, REPLICATES, UNBIASED, against_n};
use crate::report::prelude::*;

const N: usize = 10;

pub(super) fn work(inputs: &Inputs, sheet: &mut Sheet) -> Result<()> {
    sheet.exact("unbiased_bias_variance", &UNBIASED.exact(N as f64)[..2]);
    sheet.simulated("unbiased_simulated", &UNBIASED.simulated(inputs, N)?[..2]);
    sheet.show("mle_variance", MLE.exact(N as f64)[1]);
    sheet.show("n", N);
    sheet.show("replicates", REPLICATES);

    let [bias, variance, _] = against_n(inputs)?;
    sheet.figure("bias-and-variance", Figure::panels(2, [bias, variance]));
    Ok(())
}
