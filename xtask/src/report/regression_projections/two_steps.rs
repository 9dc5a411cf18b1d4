use mercer_estimators::prelude::*;

use super::descent::{path, values};
use super::line_data::{LineData, RATE, START};
use crate::report::prelude::*;

const KEYS: [&str; 4] = ["steps_sum", "steps_half_sum", "steps_mean", "steps_half_mean"];
const STAGES: [&str; 3] = ["start", "after step 1", "after step 2"];

pub(super) fn work(inputs: &Inputs, sheet: &mut Sheet) -> Result<()> {
    let data = LineData::read(inputs)?;
    let dots: Vec<_> = data.x.col(1).iter().copied().zip(data.y.iter().copied()).collect();
    let ends = [data.x.col(1).min(), data.x.col(1).max()].map(Option::unwrap_or_default);
    let line = |w: &[f64]| Series::line(ends.map(|x| (x, w[0] + w[1] * x)));

    let (mut readings, mut plots) = (Vec::new(), Vec::new());
    for (key, (name, factor)) in KEYS.into_iter().zip(data.scalings()) {
        let loss = data.loss.scaled(factor)?;
        let run = path(&loss, &START, RATE, 2)?;
        let (weights, losses) = (rows(&run), values(&loss, &run));
        let steps: Vec<_> =
            weights.iter().zip(losses).map(|(w, loss)| [w[0], w[1], loss]).collect();
        sheet.exact(key, &steps);
        readings.push(json!({ "name": name, "steps": steps, "least": loss.value(&data.best) }));

        let lines = (0..3).map(|k| line(&weights[k]).class(k).label(STAGES[k]));
        let plot = Plot::new("x", "y").title(format!("Loss: {name}")).with_all(lines).with_all([
            line(&data.best).color(Color::Grey).dashed().label("least squares"),
            Series::markers(dots.clone()).color(Color::Black).label("data"),
        ]);
        plots.push(plot);
    }
    let gradients = rows(&path(&data.loss, &START, RATE, 1)?);
    sheet.show("gradients", gradients.iter().map(|w| data.loss.gradient(w)).collect::<Vec<_>>());
    sheet.show("readings", readings);
    sheet.show("given", json!({ "points": dots, "start": START, "rate": RATE }));
    sheet.show("best", data.best);
    sheet.show("redundant", Ols::new().fit(&data.x, &data.y)?.aliased().contains(&0));
    sheet.figure("lines", Figure::panels(2, plots));
    Ok(())
}
