use statrs::distribution::{Continuous, ContinuousCDF};

use super::least_risk::best;
use super::polynomials::*;
use super::smoother::{Smoother, mean_square};
use crate::report::prelude::*;

const SETS: usize = 2000;

/// The points of the drawing grid at 0 and 2.
const SHOWN: [usize; 2] = [40, 80];

pub(super) fn work(inputs: &Inputs, sheet: &mut Sheet) -> Result<()> {
    let (process, x, experiment) = (process(), drawing_grid(), inputs.experiment(0, SETS));
    let normal = statrs::distribution::Normal::standard();
    let (tail, z) = ((1.0 - LEVEL) / 2.0, normal.inverse_cdf((1.0 + LEVEL) / 2.0));
    // The standard error of half the distance between two sample quantiles, in standard deviations.
    let imprecision = (tail * LEVEL / 2.0 / SETS as f64).sqrt() / normal.pdf(z);

    let (mut panels, mut half_widths, mut table) = (vec![], vec![], vec![]);
    let mut close_ups = vec![];
    let mut approach =
        Plot::new(Axis::log("training sets averaged"), Axis::log("distance from f*"));
    for (class, degree) in DEGREES.into_iter().enumerate() {
        let fits = process.predictions(&polynomial(degree), &x, experiment)?;
        let (band, exact) = (band(&x, &fits)?, Smoother::new(degree, &x)?);
        let least = best(degree)?.predict(&x)?;
        half_widths.push(SHOWN.map(|j| Estimate {
            value: (band[j].2 - band[j].1) / 2.0,
            standard_error: imprecision * exact.sd(j),
        }));
        let distances = running_distances(&fits, &least)?;
        table.push(json!({
            "degree": degree, "half_widths": SHOWN.map(|j| z * exact.sd(j)),
            "distance": mean_square(&fits.mean(), &least)?.sqrt(),
            "limit": mean_square(&exact.mean(), &least)?.sqrt(),
        }));
        approach =
            approach.with(Series::path(distances).class(class).label(format!("degree {degree}")));
        let offsets = fits.mean().into_iter().zip(&least).map(|(mean, least)| mean - least);
        close_ups.push(close_up("less f*").with_all([
            Series::band(about(&band, &least)).class(class),
            Series::line(curve(&x, &offsets.collect::<Vec<_>>())).class(class),
        ]));
        panels.push(frame(format!("degree {degree}")).with_all([
            Series::band(band).class(class),
            Series::line(curve(&x, &fits.mean())).class(class),
            Series::line(curve(&x, &least)).color(Color::Red).thin().label("least risk, f*"),
            true_curve(),
        ]));
    }
    let lines = experiment.run(|rng| {
        let (x, y) = process.sample(rng)?;
        Ok(coefficients(&polynomial(1).fit(&x, &y)?))
    })?;
    let average = |j: usize| Estimate::mean(&lines.iter().map(|line| line[j]).collect::<Vec<_>>());
    sheet.simulated("average_line", &[average(0)?, average(1)?]);
    let noiseless = polynomial(1).fit(&training_grid(), &process.truth(&training_grid()))?;
    sheet.exact("exact_average_line", coefficients(&noiseless));
    sheet.show("best_line", coefficients(&best(1)?));
    sheet.simulated_rows("band_half_width", &half_widths);
    sheet.show("table", table);
    sheet.show("sets", SETS);
    sheet.show("z", z);
    sheet.figure("bands", Figure::panels(3, [panels, close_ups].concat()));
    sheet.figure("approach", approach);
    Ok(())
}

/// How far the average of the first 1, 2, 4, … fits is from a function, as a root mean square.
fn running_distances(fits: &Predictions, from: &[f64]) -> Result<Vec<(f64, f64)>> {
    let (mut mean, mut distances) = (vec![0.0; from.len()], vec![]);
    for (count, fit) in (1u32..).zip(fits.fits()) {
        mean.iter_mut().zip(fit).for_each(|(mean, new)| *mean += (new - *mean) / f64::from(count));
        if count.is_power_of_two() || count as usize == SETS {
            distances.push((count.into(), mean_square(&mean, from)?.sqrt()));
        }
    }
    Ok(distances)
}
