use super::polynomials::*;
use super::smoother::Smoother;
use crate::report::prelude::*;

const SETS: usize = 1000;

/// The test points at −1.9, 0.1 and 1.9.
const SHOWN: [usize; 3] = [0, 10, 19];

pub(super) fn work(inputs: &Inputs, sheet: &mut Sheet) -> Result<()> {
    let (process, test, fine) = (process(), test_grid(), drawing_grid());
    let truth = process.truth(&test);
    let (mut curves, mut bands, mut means, mut table) = (vec![], vec![], vec![], vec![]);
    let mut close_ups = vec![];
    for (class, degree) in DEGREES.into_iter().enumerate() {
        // One experiment's number, so every degree sees the same training sets.
        let fit =
            |at, sets| process.predictions(&polynomial(degree), at, inputs.experiment(0, sets));
        let line = |fit| Series::line(curve(&fine, fit)).thin().class(class);
        let plot = frame(format!("degree {degree}"));
        curves.push(plot.clone().with_all(fit(&fine, 10)?.fits().map(line)).with(true_curve()));

        let fits = fit(&test, SETS)?;
        let band = band(&test, &fits)?;
        let covered = band.iter().zip(&truth).filter(|(band, f)| (band.1..=band.2).contains(f));
        let exact = Smoother::new(degree, &test)?;
        let widths = SHOWN.map(|j| band[j].2 - band[j].1);
        table.push(json!({
            "degree": degree, "covered": covered.count(), "widths": widths,
            "means": SHOWN.map(|j| exact.mean()[j]),
        }));
        let at = |j: usize| Estimate::mean(&fits.fits().map(|fit| fit[j]).collect::<Vec<_>>());
        means.push(SHOWN.map(at).into_iter().collect::<Result<Vec<_>, _>>()?);
        close_ups.push(
            close_up("less x³ − x²").with_all([
                Series::band(about(&band, &truth)).class(class),
                Series::horizontal(0.0),
            ]),
        );
        let mean = Series::markers(curve(&test, &fits.mean())).radius(2.0).class(class);
        bands.push(plot.with(Series::band(band).class(class)).with(true_curve()).with(mean));
    }
    sheet.simulated_rows("mean_prediction", &means);
    sheet.show("table", table);
    sheet.show("truth", SHOWN.map(|j| truth[j]));
    sheet.show("sets", SETS);
    sheet.figure("ten-fits", Figure::panels(3, curves));
    sheet.figure("test-bands", Figure::panels(3, [bands, close_ups].concat()));
    Ok(())
}
