use mercer_estimators::Objective;

use super::bowl::{f, quadratic, random_point};
use crate::report::prelude::*;

const CHORDS: usize = 10_000;

pub(super) fn work(inputs: &Inputs, sheet: &mut Sheet) -> Result<()> {
    let bowl = quadratic()?;
    sheet.exact("hessian", rows(&bowl.hessian().to_owned()));
    sheet.exact("curvatures", bowl.curvatures()?);
    sheet.show("convex", bowl.is_convex()?);

    let chords = inputs.experiment(0, CHORDS).run(|rng| {
        let (x, y, t) = (random_point(rng), random_point(rng), rng.random::<f64>());
        let between = [0, 1].map(|j| t * x[j] + (1.0 - t) * y[j]);
        let height = t * f(&x) + (1.0 - t) * f(&y) - f(&between);
        let step = faer::col![x[0] - y[0], x[1] - y[1]];
        let predicted = t * (1.0 - t) / 2.0 * (step.transpose() * bowl.hessian() * &step);
        Ok((height, (height - predicted).abs().max((f(&x) - bowl.value(&x)).abs())))
    })?;
    sheet.show("chords", CHORDS);
    sheet.show("below", chords.iter().filter(|(height, _)| *height < -1e-12).count());
    sheet.show("gap", chords.iter().map(|(_, gap)| *gap).fold(0.0, f64::max));
    Ok(())
}
