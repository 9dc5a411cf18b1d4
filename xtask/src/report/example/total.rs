use crate::report::prelude::*;

pub(super) fn work(inputs: &Inputs, sheet: &mut Sheet) -> Result<()> {
    let x = inputs.fixture("five-points.csv")?.matrix(&["x1", "x2"])?;
    sheet.exact("total", x.sum()); // for the template and results.json
    sheet.show("n", x.nrows()); // for the template only
    sheet.share("heads", inputs.experiment(0, 1000).share(|rng| Ok(rng.random_bool(0.5)))?);
    sheet.figure("points", Plot::plane("x₁", "x₂").with(Series::markers(points(&x))));
    Ok(())
}
