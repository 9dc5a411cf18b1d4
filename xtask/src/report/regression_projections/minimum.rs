use mercer_estimators::{GradientDescent, Objective};

use super::bowl::{f, quadratic, random_point};
use crate::report::prelude::*;

const STARTS: usize = 100;

pub(super) fn work(inputs: &Inputs, sheet: &mut Sheet) -> Result<()> {
    let bowl = quadratic()?;
    let best = bowl.minimizer()?;
    sheet.exact("minimiser_and_minimum", [best[0], best[1], f(&best)]);
    sheet.show("gradient", bowl.gradient(&best));
    let misses = inputs.experiment(0, STARTS).run(|rng| {
        let descent = GradientDescent::line_search().minimize(&bowl, &random_point(rng))?;
        Ok(gap(&descent.point, &best))
    })?;
    sheet.show("misses", misses);
    Ok(())
}
