//! The winner on the rows that took no part in choosing it.

use mercer_core::Result;
use mercer_document::notation::readable;
use mercer_document::{Axis, Figure, Plot, Series};
use mercer_tables::Selection;
use serde::Serialize;
use serde_json::Value;

use super::Figures;
use super::bundles::Bundles;
use super::cells::{descending, pick};
use super::contest::Contest;
use super::losses::Bounded;
use crate::picture::marks::{MOST_POINTS, sample};
use crate::picture::values::residuals;
use crate::{Pipeline, Score};

const MOST_CLASSES_DRAWN: usize = 12;

#[derive(Serialize)]
pub(super) struct Holdout {
    /// In the file, from 0.
    rows: Vec<usize>,
    pub(super) error: Bounded,
    baseline: Bounded,
    pub(super) beats_baseline: bool,
    metrics: Value,
    drawn_rows: usize,
    /// The largest first.
    classes: Vec<Class>,
    commonest_mistake: Option<Mistake>,
}

#[derive(Serialize)]
struct Class {
    name: String,
    weight: f64,
    recall: Option<f64>,
    precision: Option<f64>,
}

#[derive(Serialize)]
struct Mistake {
    truth: String,
    prediction: String,
    weight: f64,
    is_tied: bool,
}

impl Holdout {
    pub(super) fn new(
        contest: &Contest<'_>,
        model: &Pipeline,
        train: &[usize],
        test: &Bundles,
        figures: &mut Figures,
    ) -> Result<Self> {
        let (goal, rows) = (contest.goal, test.rows());
        let predictions = contest.predict(model, &rows)?;
        let losses = contest.losses(test, &predictions);
        let baseline = contest.losses(test, &contest.guess(train, &rows)?);
        let score = model.score(&contest.data, Selection::Only(rows.clone()))?;
        let drawn = sample(&Vec::from_iter(0..rows.len()), MOST_POINTS, contest.subject.study.seed);
        if !goal.classifies() {
            let truth = pick(&goal.y, &pick(&rows, &drawn));
            let plots = residuals(&goal.name, &truth, &pick(&predictions, &drawn));
            figures.insert("residuals", Figure::panels(2, plots));
        }
        let (classes, commonest_mistake) = confusion(&score, figures).unwrap_or_default();
        Ok(Self {
            error: losses.error(goal)?,
            baseline: baseline.error(goal)?,
            beats_baseline: losses.clearly_below(&baseline, goal)?,
            metrics: Value::from(score.facts())["metrics"].take(),
            drawn_rows: drawn.len(),
            rows,
            classes,
            commonest_mistake,
        })
    }
}

fn confusion(score: &Score, figures: &mut Figures) -> Option<(Vec<Class>, Option<Mistake>)> {
    let matrix = score.confusion.as_ref()?;
    let (names, counts) = (matrix.classes(), matrix.counts());
    let sizes: Vec<_> = counts.row_iter().map(|row| row.sum()).collect();
    let order = descending(&sizes);
    let class = |&i: &usize| Class {
        name: names[i].clone(),
        weight: sizes[i],
        recall: matrix.true_positive_rate(&names[i]),
        precision: matrix.precision(&names[i]),
    };
    let pairs = (0..names.len()).flat_map(|i| (0..names.len()).map(move |j| (i, j)));
    let mistakes = pairs.filter(|&(i, j)| i != j && counts[(i, j)] > 0.0);
    let mistake =
        mistakes.clone().max_by(|&a, &b| counts[a].total_cmp(&counts[b])).map(|(i, j)| Mistake {
            truth: names[i].clone(),
            prediction: names[j].clone(),
            weight: counts[(i, j)],
            is_tied: mistakes.filter(|&other| counts[other] == counts[(i, j)]).count() > 1,
        });

    let mut drawn = order[..order.len().min(MOST_CLASSES_DRAWN)].to_vec();
    drawn.sort_unstable();
    let shown = pick(names, &drawn);
    let mut plot = Plot::new(
        Axis::names("predicted class", &shown),
        Axis::names_downward("true class", &shown),
    );
    for (&i, y) in drawn.iter().rev().zip(0..) {
        for (&j, x) in drawn.iter().zip(0..).filter(|&(&j, _)| counts[(i, j)] > 0.0) {
            let (place, count) = ((f64::from(x), f64::from(y)), counts[(i, j)]);
            let cell =
                Series::cell(place, 0.15 + 0.85 * count / sizes[i]).class(usize::from(i != j));
            plot = plot.with(cell).with(Series::notes([(place, readable(count, 3))]).centered());
        }
    }
    figures.insert("confusion-matrix", plot.into());
    Some((order.iter().map(class).collect(), mistake))
}
