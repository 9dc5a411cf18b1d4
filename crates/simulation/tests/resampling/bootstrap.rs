use mercer_estimators::prelude::*;
use mercer_simulation::prelude::*;
use mercer_simulation::{BootstrapError, jackknife};

use super::{mean_of, message, noisy_line, normals};

#[test]
fn intervals_for_a_normal_mean_reach_their_coverage() {
    let covered = MonteCarlo::new(1000).run(|rng| {
        let (y, all) = (normals(200, rng), Vec::from_iter(0..200));
        let mean = |rows: &[usize]| Ok(mean_of(&y, rows));
        let distribution = Bootstrap::new(600).seed(rng.random()).statistic(200, mean)?;
        let bca = distribution.bca(0.9, mean(&all)?, &jackknife(200, mean)?)?;
        Ok([distribution.percentile(0.9)?.contains(&0.0), bca.contains(&0.0)])
    });
    let covered = covered.unwrap();
    for kind in 0..2 {
        let share = Share::of(covered.iter().map(|both| both[kind])).unwrap();
        assert!(share.interval(3.0).contains(&0.9), "{share:?}");
    }
}

#[test]
fn bca_matches_its_expansion_for_a_skewed_mean() {
    // To second order, the ends are m + s(z + a(2z² + 1)), where a is a sixth of the mean's skewness.
    for n in [300, 3000] {
        let y: Vec<f64> =
            normals(n, &mut stream(1, 0)).iter().map(|z| z.powi(2).powf(1.25)).collect();
        let center = Estimate::mean(&y).unwrap().value;
        let sum = |power| y.iter().map(|y| (y - center).powi(power)).sum::<f64>();
        let (s, a) = (sum(2).sqrt() / n as f64, sum(3) / sum(2).powf(1.5) / 6.0);
        let bootstrap = Bootstrap::new(12_000_000 / n);
        let interval = bootstrap.bca(n, 0.95, |rows| Ok(mean_of(&y, rows))).unwrap();
        for (end, z) in [(interval.start(), -1.96), (interval.end(), 1.96)] {
            let noise = 4.0 * 3.0 * (n as f64 / 12e6).sqrt();
            assert!(
                ((end - center) / s - z - a * (2.0 * z * z + 1.0)).abs() < noise,
                "{n}: {interval:?}"
            );
        }
    }
}

#[test]
fn resampled_residuals_give_the_textbook_standard_error() {
    let (x, y) = noisy_line(12, 2, 2);
    let slope = |model: OlsModel| Ok(model.coefficients()[0]);
    let slopes = Bootstrap::new(20_000).refit_residuals(&Ols::new(), &x, &y, 3, slope).unwrap();
    let textbook =
        Ols::new().fit(&x, &y).unwrap().summary().coefficients[0].standard_error.unwrap();
    assert!(Estimate::variance(&slopes.values).unwrap().interval(4.0).contains(&textbook.powi(2)));
}

#[test]
fn failed_resamples_are_counted_and_widen_an_interval() {
    let with_failures = |failed: usize| {
        let outcome = |i: usize| if i < failed { Err(Error::OneClass) } else { Ok(i as f64) };
        Distribution::new((0..=100).map(outcome).collect())
    };
    let close = |found: std::ops::RangeInclusive<f64>, ends: [f64; 2]| {
        (found.start() - ends[0]).abs() + (found.end() - ends[1]).abs() < 1e-9
    };
    assert!(close(with_failures(0).unwrap().percentile(0.8).unwrap(), [10.0, 90.0]));
    // The three could have been the least values or the greatest.
    let three = with_failures(3).unwrap();
    assert!(three.failures().len() == 3 && close(three.percentile(0.8).unwrap(), [10.0, 93.0]));
    assert!(message(three.percentile(0.95)).starts_with("3 of 101 refits failed"));
    assert!(message(three.standard_error()).starts_with("3 of 101"));
    assert!(message(with_failures(51)).starts_with("51 of 101"));
    assert!(message(with_failures(0).unwrap().percentile(0.999)).contains("at least 1999"));
    assert!(message(three.percentile(95.0)).contains("such as 0.95"));
}

#[test]
fn a_constant_statistic_has_an_interval_of_one_point() {
    assert_eq!(Bootstrap::new(100).bca(5, 0.9, |_| Ok(7.0)), Ok(7.0..=7.0));
}

#[test]
fn the_out_of_bag_error_matches_its_definition() {
    let ((x, y), bootstrap) = (noisy_line(15, 1, 3), Bootstrap::new(70).seed(9));
    let loss = |truth: &f64, said: &f64| (truth - said).powi(2);
    let fit = |rows: &[usize]| {
        Ols::new()
            .fit(Rows::from(&x).pick(rows), &rows.iter().map(|&i| y[i]).collect::<Vec<_>>())?
            .predict(&x)
    };
    let bags = bootstrap.pairs(15, |rows| Ok((rows.to_vec(), fit(rows)?))).unwrap().values;
    let unseen = |i: usize| {
        let losses =
            bags.iter().filter(|bag| !bag.0.contains(&i)).map(|bag| loss(&y[i], &bag.1[i]));
        Estimate::mean(&losses.collect::<Vec<_>>()).unwrap().value
    };
    let fitted = fit(&Vec::from_iter(0..15)).unwrap();
    let every_pair = y.iter().flat_map(|y| fitted.iter().map(|said| loss(y, said)));
    let found = bootstrap.error(&Ols::new(), &x, &y, loss).unwrap();
    assert!((found.out_of_bag - (0..15).map(unseen).sum::<f64>() / 15.0).abs() < 1e-12);
    assert!((found.no_information - every_pair.sum::<f64>() / 225.0).abs() < 1e-12);
}

#[test]
fn point632_plus_runs_from_point632_to_the_out_of_bag_error() {
    let error = |apparent, out_of_bag| BootstrapError {
        apparent,
        out_of_bag,
        no_information: 0.5,
        failures: vec![],
    };
    assert!((error(0.0, 0.5).point632() - 0.316).abs() < 1e-12);
    assert!((error(0.0, 0.5).point632_plus() - 0.5).abs() < 1e-12);
    // Half-way overfitted, the weight is 0.632 / (1 − 0.368 / 2).
    assert!((error(0.1, 0.3).point632_plus() - (0.1 + 0.2 * 0.632 / 0.816)).abs() < 1e-12);
    assert_eq!(error(0.6, 0.7).point632_plus(), error(0.6, 0.7).point632());
}

#[test]
fn fits_that_fail_out_of_bag_are_listed() {
    let (x, y) = (noisy_line(10, 1, 4).0, Vec::from_iter((0..10).map(|row| row < 2)));
    let wrong = |truth: &bool, said: &bool| f64::from(truth != said);
    let found = Bootstrap::new(1000).error(&Logistic::new().lambda(1.0), &x, &y, wrong).unwrap();
    let failed =
        Share::of((0..1000).map(|i| found.failures.iter().any(|failure| failure.replicate == i)));
    assert!(failed.unwrap().interval(4.0).contains(&0.8f64.powi(10)));
}

#[test]
fn ties_give_one_bca_interval_in_any_units() {
    let ends = |origin: f64, unit: f64| {
        let y = [0, 0, 0, 0, 0, 0, 0, 1, 1, 2].map(|count| origin + unit * f64::from(count));
        let excess = |rows: &[usize]| Ok((mean_of(&y, rows) - origin) / unit - 0.4);
        let interval = Bootstrap::new(20_000).bca(10, 0.9, excess).unwrap();
        [*interval.start(), *interval.end()]
    };
    for origin in [0.0, 0.1, 36.6, 1000.1] {
        let (found, exact) = (ends(origin, 0.1), ends(0.0, 10.0));
        assert!((0..2).all(|end| (found[end] - exact[end]).abs() < 1e-9), "{found:?}, {exact:?}");
    }
}
