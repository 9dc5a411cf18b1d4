//! How the winner's error depends on its rows: the learning curve, and optimism.

use mercer_core::{Error, Result};
use mercer_document::{Axis, Color, Figure, Marker, Plot, Series};
use mercer_simulation::{Bootstrap, CurvePoint, Estimate, Splitter};
use serde::Serialize;

use super::contest::{Contest, FOLDS};
use super::goal::Goal;
use super::losses::Bounded;
use super::recipes::Recipe;

const RESAMPLES: usize = 20;

#[derive(Serialize)]
pub(super) struct Curve {
    points: Vec<Step>,
    /// Whether the last step lowered the error by more than the folds' spread explains.
    still_falling: bool,
}

#[derive(Serialize)]
struct Step {
    rows: usize,
    training: f64,
    validation: Bounded,
}

impl Curve {
    pub(super) fn new(contest: &Contest<'_>, recipe: &Recipe) -> Result<Self> {
        let (folds, bundles) = (contest.folds(), contest.bundles.len());
        let most = folds.splits(bundles)?.iter().map(|split| split.train.len()).min().unwrap_or(0);
        let sizes: Vec<_> =
            (0..5).rev().map(|halvings| most >> halvings).filter(|&size| size >= 4).collect();
        let seed = contest.subject.study.seed;
        let points = contest.validation().learning_curve(recipe, folds, &sizes, seed)?;
        // Settings that suit all the rows may be impossible with few, and those sizes go undrawn.
        let points: Vec<_> = points.into_iter().flatten().collect();
        let [.., before, last] = &points[..] else {
            return Err(Error::Input("the model cannot be fitted to fewer rows".into()));
        };
        let gains =
            before.test.values.iter().zip(&last.test.values).map(|(before, last)| before - last);
        let gain = Estimate::mean(&Vec::from_iter(gains))?;
        let rows_in_a_bundle = contest.bundles.rows().len() as f64 / bundles as f64;
        let step = |CurvePoint { rows, train, test }: &CurvePoint| {
            let validation = Estimate::mean(&test.values)?;
            let validation = Bounded::around(validation.value, validation.standard_error, FOLDS)?;
            Ok(Step {
                rows: (*rows as f64 * rows_in_a_bundle).round() as usize,
                training: train.mean(),
                validation: validation.map(|error| error.max(0.0)),
            })
        };
        Ok(Self {
            still_falling: Bounded::around(gain.value, gain.standard_error, FOLDS)?.low > 0.0,
            points: points.iter().map(step).collect::<Result<_>>()?,
        })
    }

    pub(super) fn figure(&self, goal: &Goal) -> Figure {
        let (label, factor) = goal.axis();
        let path = |error: fn(&Step) -> f64| {
            Series::path(self.points.iter().map(|step| (step.rows as f64, factor * error(step))))
        };
        let band = self.points.iter().map(|Step { rows, validation, .. }| {
            (*rows as f64, factor * validation.low, factor * validation.high)
        });
        Plot::new(Axis::log("rows learnt from"), label)
            .with(Series::band(band))
            .with(path(|step| step.validation.value).label("on other rows"))
            .with(
                path(|step| step.training)
                    .color(Color::Orange)
                    .marker(Marker::Square)
                    .label("on the rows learnt from"),
            )
            .into()
    }
}

#[derive(Serialize)]
pub(super) struct Optimism {
    training_error: f64,
    optimism: f64,
    corrected: f64,
    resamples: usize,
}

impl Optimism {
    pub(super) fn new(contest: &Contest<'_>, recipe: &Recipe) -> Result<Self> {
        let bootstrap = Bootstrap::new(RESAMPLES).seed(contest.subject.study.seed);
        let found = contest.validation().optimism(recipe, bootstrap)?;
        Ok(Self {
            training_error: found.apparent,
            optimism: found.optimism.value,
            corrected: found.corrected(),
            resamples: RESAMPLES - found.failures.len(),
        })
    }
}
