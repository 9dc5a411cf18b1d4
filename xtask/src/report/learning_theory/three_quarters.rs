use mercer_estimators::LogisticRule;
use mercer_simulation::capacity::{Labellings, fitting};

use super::bilinear::*;
use crate::report::prelude::*;

pub(super) fn work(inputs: &Inputs, sheet: &mut Sheet) -> Result<()> {
    let x = eight_points(inputs)?;
    let (reached, terms) = (labellings(&x)?, features(&x));
    let (all, ways) = (Vec::from_iter(splits(&reached)), ways_by_split(&reached));

    let (rows, mut test_errors) = (Rows::from(&terms), Vec::new());
    for split in &all {
        let [train, test] =
            [false, true].map(|side| Vec::from_iter((0..8).filter(|&i| split[i] == side)));
        let predicted =
            LogisticRule.fit(rows.pick(&train), &[false; 4])?.predict(rows.pick(&test))?;
        test_errors.push(1.0 - metrics::accuracy(&[false; 4], &predicted)?);
    }
    let realised = test_errors.iter().filter(|&&error| error == 0.75).count();
    sheet.exact("splits_fixture", [possible(&ways), ways.iter().sum(), realised]);
    sheet.show("test_errors", test_errors);
    let when_told = ways_by_split(&Labellings::of(fitting(&LogisticRule), &terms)?);
    sheet.show("when_told", when_told.iter().sum::<usize>());
    sheet.show("ways", &ways);

    let names = ["no way", "1 way", "2 ways", "3 ways", "4 ways"];
    let colors = [Color::Grey, Color::Blue, Color::Green, Color::Orange, Color::Red];
    let looks = Vec::from_iter((0..5).map(|k| (names[k], colors[k], Marker::nth(k))));
    sheet.figure("all-splits", chart(&all, &ways, &looks));

    let sets = random_labellings(inputs, 8)?;
    let counts = Vec::from_iter(sets.iter().map(|set| possible(&ways_by_split(set)) as f64));
    sheet.estimate("splits_mean", Estimate::mean(&counts)?);
    sheet.show("counts", counts);
    Ok(())
}

/// For each split, how many of its four labellings with just one test point right are reached.
fn ways_by_split(reached: &Labellings) -> Vec<usize> {
    let ways = |test: Vec<bool>| {
        let sparing = |spared| Vec::from_iter((0..8).map(|i| test[i] && i != spared));
        (0..8).filter(|&spared| test[spared] && reached.contains(&sparing(spared))).count()
    };
    splits(reached).map(ways).collect()
}

fn possible(ways: &[usize]) -> usize {
    ways.iter().filter(|&&ways| ways > 0).count()
}
