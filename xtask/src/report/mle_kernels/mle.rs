use mercer_estimators::Gaussian;

use super::variance_estimator::{MLE, REPLICATES};
use crate::report::prelude::*;

const N: usize = 10;

pub(super) fn work(inputs: &Inputs, sheet: &mut Sheet) -> Result<()> {
    let mean = inputs.experiment(N, REPLICATES).accuracy(0.0, |rng| {
        Ok(Gaussian::new().fit(&Normal::STANDARD.sample(N, 1, rng)?)?.mean()[0])
    })?;
    sheet.exact("mean_bias_variance", [0.0, 1.0 / N as f64]);
    sheet.simulated("mean_simulated", &[mean.bias, mean.variance]);
    sheet.exact("mle_bias_variance", &MLE.exact(N as f64)[..2]);
    sheet.simulated("mle_simulated", &MLE.simulated(inputs, N)?[..2]);
    sheet.show("n", N);
    sheet.show("replicates", REPLICATES);
    Ok(())
}
