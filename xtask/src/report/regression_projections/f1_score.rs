use super::classifiers::Classifiers;
use crate::report::prelude::*;

pub(super) fn work(inputs: &Inputs, sheet: &mut Sheet) -> Result<()> {
    let all = Classifiers::read(inputs, sheet)?;
    let measures = [
        all.scores(|table| table.true_positive_rate(&true)),
        all.scores(|table| Some(table.accuracy())),
        all.scores(|table| table.f1(&true)),
        all.scores(|table| table.precision(&true)),
    ];
    sheet.exact("f1", &measures[2]);
    sheet.show("verdicts", measures.each_ref().map(|scores| all.verdict(scores)));

    let axis = Axis::names("measure", ["TPR", "accuracy", "F1", "precision"]);
    let marks = all.names.iter().enumerate().map(|(i, name)| {
        let scores = (0..).zip(&measures).filter_map(|(at, row)| Some((f64::from(at), row[i]?)));
        Series::markers(scores).class(i).radius(4.0).label(format!("classifier {name}"))
    });
    sheet.figure("scores", Plot::new(axis, "score").with_all(marks));
    Ok(())
}
