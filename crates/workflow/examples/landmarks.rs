//! Measures kernel ridge's error against its time, exact and on landmarks: `landmarks FIGURE.svg`.

use std::error::Error;
use std::time::Instant;

use mercer_document::{Axis, Color, Figure, Plot, Series};
use mercer_kernels::prelude::*;
use mercer_simulation::{Normal, metrics, stream};

const ROWS: usize = 200_000;
const NOISE: f64 = 0.3;

/// `y = x₁x₂ + sin 2x₃` and noise, with three further columns that do not matter.
fn sample(rows: usize, seed: u64) -> Result<(Mat<f64>, Vec<f64>), Box<dyn Error>> {
    let draws = Normal::STANDARD.sample(rows, 7, &mut stream(seed, 0))?;
    let y = draws.row_iter().map(|x| x[0] * x[1] + (2.0 * x[2]).sin() + NOISE * x[6]).collect();
    Ok((draws.subcols(0, 6).to_owned(), y))
}

fn main() -> Result<(), Box<dyn Error>> {
    let path = std::env::args().nth(1).ok_or("name the SVG file to write")?;
    let ((x, y), (test, truth)) = (sample(ROWS, 0)?, sample(20_000, 1)?);
    let ridge = KernelRidge::new(Kernel::default(), 0.1);
    let measure = |rows: usize, landmarks: Option<usize>| {
        let ridge = landmarks.map_or(ridge.clone(), |count| ridge.clone().landmarks(count));
        let start = Instant::now();
        let model = ridge.fit(x.subrows(0, rows), &y[..rows])?;
        let seconds = start.elapsed().as_secs_f64();
        let error = metrics::rmse(&truth, &model.predict(&test)?)?;
        println!("{rows} rows, landmarks {landmarks:?}: {seconds:.2} s, RMSE {error:.4}");
        Ok((seconds, error))
    };
    let runs = [
        (
            "exact, on 1,000 to 16,000 of the rows",
            [1000, 2000, 4000, 8000, 16_000].map(|n| measure(n, None)),
        ),
        (
            "all 200,000 rows, on 125 to 2,000 landmarks",
            [125, 250, 500, 1000, 2000].map(|m| measure(ROWS, Some(m))),
        ),
    ];
    let floor = Series::horizontal(NOISE).color(Color::Grey).dashed().label("the noise");
    let mut plot = Plot::new(Axis::log("seconds to fit"), "RMSE on new rows").with(floor);
    for (class, (label, runs)) in runs.into_iter().enumerate() {
        let runs = runs.into_iter().collect::<mercer_kernels::Result<Vec<_>>>()?;
        plot = plot.with(Series::path(runs).class(class).label(label));
    }
    Ok(std::fs::write(path, Figure::from(plot).svg()?.as_str())?)
}
