use crate::report::prelude::*;

pub(super) const MU: f64 = 3.0;
pub(super) const SIGMA: f64 = 2.0;
const CONSTANT: f64 = 7.0;
const N: usize = 10;
const REPLICATES: usize = 20_000;

/// The bias, variance and mean squared error of each statistic.
pub(super) fn formulas(mu: f64, n: usize) -> [[f64; 3]; 4] {
    let v = SIGMA * SIGMA;
    let of_product = (mu * mu - mu, v * v + 2.0 * mu * mu * v);
    [(CONSTANT - mu, 0.0), (0.0, v), (0.0, v / n as f64), of_product]
        .map(|(bias, variance)| [bias, variance, bias * bias + variance])
}

/// Each statistic's values on many samples of `n` points.
pub(super) fn draw(experiment: MonteCarlo, mu: f64, n: usize) -> Result<[Vec<f64>; 4]> {
    let samples = experiment.run(|rng| {
        let x = Normal::new(mu, SIGMA).sample(n, 1, rng)?;
        Ok([CONSTANT, x[(0, 0)], x.sum() / n as f64, x[(0, 0)] * x[(1, 0)]])
    })?;
    Ok([0, 1, 2, 3].map(|i| samples.iter().map(|four| four[i]).collect()))
}

pub(super) fn work(inputs: &Inputs, sheet: &mut Sheet) -> Result<()> {
    sheet.exact("bias_variance_mse", formulas(MU, N));
    let mut simulated = Vec::new();
    for values in draw(inputs.experiment(0, REPLICATES), MU, N)? {
        let Accuracy { bias, variance, mse } = Accuracy::of(&values, MU)?;
        simulated.extend([bias, variance, mse]);
    }
    sheet.simulated("simulated", &simulated);

    let (means, mut biases) = ([0.0, 0.5, 1.0, CONSTANT], Vec::new());
    for (number, mu) in (1..).zip(means) {
        let [.., products] = draw(inputs.experiment(number, REPLICATES), mu, N)?;
        biases.push(Accuracy::of(&products, mu)?.bias);
    }
    sheet.simulated("product_biases", &biases);
    sheet.show("elsewhere", means.map(|mu| json!({ "mu": mu, "exact": formulas(mu, N) })));
    sheet.show("setting", json!({ "mu": MU, "sigma": SIGMA, "n": N, "replicates": REPLICATES }));
    Ok(())
}
