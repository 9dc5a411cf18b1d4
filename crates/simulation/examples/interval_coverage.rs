//! How often do 90% bootstrap intervals for a mean hold the truth, when the data is skewed?

use mercer_simulation::prelude::*;

fn main() -> Result<(), Error> {
    for n in [10, 100] {
        let coverage = MonteCarlo::new(500).share(|rng| {
            // Exponential waiting times, whose mean is 1.
            let waits = Vec::from_iter((0..n).map(|_| -(1.0 - rng.random::<f64>()).ln()));
            let mean = |rows: &[usize]| {
                Ok(rows.iter().map(|&row| waits[row]).sum::<f64>() / rows.len() as f64)
            };
            let interval =
                Bootstrap::new(1000).seed(rng.random()).statistic(n, mean)?.percentile(0.9)?;
            Ok(interval.contains(&1.0))
        })?;
        let Estimate { value, standard_error } = coverage.estimate();
        println!("{n:3} rows: coverage {value:.2} ± {standard_error:.2}");
    }
    Ok(())
}
