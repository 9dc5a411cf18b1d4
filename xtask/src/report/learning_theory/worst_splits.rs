use mercer_estimators::LogisticRule;
use mercer_simulation::bounds::{Binomial, cover_count, cover_share};
use mercer_simulation::capacity::Labellings;

use super::bilinear::*;
use super::square::picture;
use crate::report::prelude::*;

pub(super) fn work(inputs: &Inputs, sheet: &mut Sheet) -> Result<()> {
    let x = eight_points(inputs)?;
    let reached = labellings(&x)?;
    // All labels are 0, so the model must give 1 to just the test points.
    let worst = |reached: &Labellings| {
        Vec::from_iter(splits(reached).filter(|test| reached.contains(test)))
    };
    let found = worst(&reached);
    sheet.exact("labellings_of_eight", cover_count(8, 4)?);
    sheet.exact("labellings_fixture", reached.count());
    sheet.exact("splits_fixture", found.len());
    sheet.show("points", rows(&x));

    let all = Vec::from_iter(splits(&reached));
    let kinds = Vec::from_iter(all.iter().map(|test| usize::from(reached.contains(test))));
    let looks = [
        ("impossible", Color::Grey, Marker::Dot),
        ("test error 1 is possible", Color::Red, Marker::nth(1)),
    ];
    sheet.figure("all-splits", chart(&all, &kinds, &looks));

    let (grid, mut plots) = (grid_around(&x, [0.15; 4]), Vec::new());
    for test in found.iter().step_by(found.len().div_ceil(3).max(1)) {
        let model = LogisticRule.fit(&features(&x), test)?;
        let scores = field(&grid, |x| Ok(model.decision_function(&features(x))?))?;
        let names = Vec::from_iter((0..8).filter(|&i| test[i]).map(|i| (i + 1).to_string()));
        let plot = picture(&x, test, &grid, Some(scores)).with(row_numbers(&x));
        plots.push(plot.title(format!("test points {}", names.join(", "))));
    }
    sheet.figure("examples", Figure::panels(3, plots));

    let counts =
        Vec::from_iter(random_labellings(inputs, 8)?.iter().map(|set| worst(set).len() as f64));
    sheet.estimate("splits_mean", Estimate::mean(&counts)?);
    sheet.show("counts", counts);
    sheet.exact(
        "share_of_splits_of_100",
        cover_share(100, 4)? / Binomial::new(100, 0.5)?.exactly(50),
    );
    Ok(())
}
