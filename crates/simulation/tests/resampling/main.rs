//! The theorems of splits, validation, the bootstrap and the decomposition.

mod bias_variance;
mod bootstrap;
mod splits;
mod validation;

use mercer_simulation::prelude::*;

fn normals(n: usize, rng: &mut Rng) -> Vec<f64> {
    Normal::STANDARD.sample(n, 1, rng).unwrap().col_as_slice(0).to_vec()
}

fn mean_of(values: &[f64], rows: &[usize]) -> f64 {
    rows.iter().map(|&row| values[row]).sum::<f64>() / rows.len() as f64
}

/// Rows, and targets that are their first column plus standard normal noise.
fn noisy_line(n: usize, width: usize, seed: u64) -> (Mat<f64>, Vec<f64>) {
    Process::new(|rng| Normal::STANDARD.sample(n, width, rng), |x| x[0])
        .sd(1.0)
        .sample(&mut stream(seed, 0))
        .unwrap()
}

fn mse(truth: &[f64], predicted: &[f64]) -> Result<f64, Error> {
    Ok(metrics::rmse(truth, predicted)?.powi(2))
}

fn message<T>(outcome: Result<T, Error>) -> String {
    outcome.err().expect("an error").to_string()
}

#[test]
fn one_seed_gives_the_same_bits_on_any_number_of_threads() {
    use mercer_estimators::prelude::*;

    let (x, y) = noisy_line(60, 3, 0);
    let work = || {
        let validation = Validation::new(&x, &y, mse).unwrap();
        let (ridges, folds) = ([0.1, 10.0].map(Ridge::new), KFold::new(4).seed(3));
        let process = Process::new(|rng| Normal::STANDARD.sample(20, 3, rng), |x| x[1]).sd(1.0);
        let score = |y: &[f64]| Ok(cross_validate(&ridges[0], &x, y, &folds, mse)?.mean());
        (
            validation.nested(&ridges, &folds, &folds, Best::Least).unwrap(),
            validation.learning_curve(&ridges[0], &folds, &[10, 30], 1).unwrap(),
            validation.optimism(&ridges[0], Bootstrap::new(300)).unwrap(),
            Bootstrap::new(300).error(&ridges[0], &x, &y, |a, b| (a - b).abs()).unwrap(),
            process.decompose(&ridges[0], &x, MonteCarlo::new(300)).unwrap(),
            PermutationTest::new(30).run(&y, Best::Least, score).unwrap(),
        )
    };
    let on = |threads| {
        rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap().install(work)
    };
    assert!(on(1) == on(2) && on(1) == on(5));
}
