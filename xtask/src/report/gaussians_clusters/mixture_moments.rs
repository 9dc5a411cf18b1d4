use mercer_estimators::{Divisor, Gaussian};

use super::mixture::{MU, Mixture, SIGMA_1, SIGMA_2};
use crate::report::prelude::*;

const REPLICATES: usize = 400;
const POINTS: usize = 250;

pub(super) fn work(inputs: &Inputs, sheet: &mut Sheet) -> Result<()> {
    let Mixture(mixture) = Mixture::new(SIGMA_2[0])?;
    sheet.exact("mixture_mean", mixture.mean());
    sheet.exact("mixture_covariance", rows(&mixture.covariance()));

    let fits = inputs.experiment(0, REPLICATES).run(|rng| {
        let fit =
            Gaussian::new().divisor(Divisor::NMinusOne).fit(&mixture.sample(POINTS, rng)?.0)?;
        let (mean, covariance) = (fit.mean(), fit.covariance());
        Ok([mean[0], mean[1], covariance[(0, 0)], covariance[(0, 1)], covariance[(1, 1)]])
    })?;
    let average = |i: usize| Ok(Estimate::mean(&Vec::from_iter(fits.iter().map(|fit| fit[i])))?);
    sheet.simulated("simulated_moments", &(0..5).map(average).collect::<Result<Vec<_>>>()?);
    sheet.show("setting", [MU, SIGMA_1, SIGMA_2[0]]);
    sheet.show("samples", [REPLICATES, POINTS]);
    Ok(())
}
