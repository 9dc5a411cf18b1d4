use mercer_clustering::prelude::*;

use super::mean_shift::{SIGMA, iterates};
use crate::report::prelude::*;

const PLACE: f64 = 1.5;
const NUDGE: f64 = 0.01;
const STEPS: usize = 100;

pub(super) fn work(_: &Inputs, sheet: &mut Sheet) -> Result<()> {
    let model = MeanShift::new().bandwidth(SIGMA).fit(&mat![[-PLACE], [PLACE]])?;
    let density = model.density();
    let (stuck, freed) = (iterates(density, &[0.0], STEPS)?, iterates(density, &[NUDGE], STEPS)?);
    let climb = model.path(&[0.0])?;
    sheet.solved(
        "ends",
        [stuck[(STEPS, 0)], freed[(STEPS, 0)], climb[(climb.nrows() - 1, 0)].abs()],
    );
    sheet.exact("local_variance", density.neighborhoods(&mat![[0.0]], true)?[0].covariance[0]);
    sheet
        .show("setting", json!({ "place": PLACE, "sigma": SIGMA, "nudge": NUDGE, "steps": STEPS }));

    let on_curve = |x: &Mat<f64>| -> Result<Vec<(f64, f64)>> {
        Ok(x.col(0).iter().zip(density.predict(x)?).map(|(&x, log)| (x, log.exp())).collect())
    };
    let across = Mat::from_fn(201, 1, |i, _| (i as f64 - 100.0) / 25.0);
    let rest = Series::markers(on_curve(&mat![[stuck[(STEPS, 0)]]])?).marker(Marker::Ring);
    let plot = Plot::new("x", "density p(x)")
        .with(Series::line(on_curve(&across)?).color(Color::Grey))
        .with(Series::markers(on_curve(&freed)?).class(0).label(format!("steps from {NUDGE}")))
        .with(rest.color(Color::Red).radius(7.0).label("every step from 0"));
    sheet.figure("valley", plot);
    Ok(())
}
