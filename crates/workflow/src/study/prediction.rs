//! A study with a target: hold rows out, choose a model on the rest, and only then test it.

use mercer_core::{Error, Result};
use mercer_simulation::TrainTest;
use serde::Serialize;
use serde_json::{Value, json};

use super::bundles::Bundles;
use super::cells::{mean_and_sd, pick};
use super::coefficients::Coefficients;
use super::contest::{Contest, FOLDS};
use super::curve::{Curve, Optimism};
use super::goal::Goal;
use super::holdout::Holdout;
use super::leaks::{self, Leak};
use super::losses::Bounded;
use super::ranking::Ranking;
use super::recipes::{self, Family, Recipe, Sizes};
use super::scaled::affordable;
use super::screening::Reason;
use super::subject::Subject;
use super::{FEWEST_ROWS, Figures, Part, Watcher, command};

const HELD_OUT: f64 = 0.2;
/// The most rows of a narrow table on which models are compared.
const COMPARED: usize = 5000;
/// The most to which a winner that compares pairs of rows is fitted.
const PAIRED: usize = 20_000;

#[derive(Serialize)]
pub(super) struct Prediction {
    /// Rows with the features of an earlier one, and whether such rows were never parted.
    repeated_rows: usize,
    repeats_kept_together: bool,
    /// Those that were not held out, and of them, those that the comparison and the final fit used.
    training_rows: usize,
    compared_rows: usize,
    fitted_rows: usize,
    folds: usize,
    baseline_guess: Value,
    ranking: Value,
    held_out: Holdout,
    /// Both in cross-validation and on the held-out rows.
    beats_baseline: bool,
    suspects: Vec<String>,
    error_without_suspects: Option<Bounded>,
    coefficients: Part<Coefficients>,
    learning_curve: Part<Curve>,
    optimism: Part<Optimism>,
    #[serde(skip)]
    pub(super) command: String,
}

/// Also takes copies of the target out of the subject's features.
pub(super) fn work(
    subject: &mut Subject<'_>,
    watcher: &dyn Watcher,
    figures: &mut Figures,
) -> Result<Prediction> {
    let Subject { study, data, rows, goal, screening, .. } = subject;
    let (goal, seed) = (goal.as_ref().ok_or(Error::Empty("targets"))?, study.seed);
    let (bundles, repeated_rows) = Bundles::of(data, rows)?;
    enough(bundles.len())?;
    let split = TrainTest::new(HELD_OUT)
        .seed(seed)
        .stratified(&bundles.strata(goal))
        .split(bundles.len())?;
    let (train, test) = (bundles.select(&split.train), bundles.select(&split.test));

    let found = leaks::find(data, goal, &train.thinned(COMPARED, goal, seed), seed)?;
    let may_drop = study.roles.columns.is_empty() && found.iter().any(|&leak| leak != Leak::Copy);
    let is_dropped = |&leak: &Leak| may_drop && leak == Leak::Copy;
    let kept = data.features.iter().zip(&found).filter(|(_, leak)| !is_dropped(leak));
    let suspects =
        kept.filter(|(_, leak)| **leak != Leak::None).map(|(column, _)| column.name().into());
    let suspects: Vec<String> = suspects.collect();
    let faults: Vec<_> =
        found.iter().map(|leak| is_dropped(leak).then_some(Reason::CopyOfTarget)).collect();
    screening.leave_out(data, &faults);

    let subject = &*subject;
    let goal = subject.goal.as_ref().ok_or(Error::Empty("targets"))?;
    let (data, width) = (subject.data.clone(), subject.width(&subject.data)?);
    let compared = train.thinned(affordable(COMPARED, width), goal, seed);
    let contest =
        Contest { subject, goal, preparation: subject.preparation(&data), data, bundles: compared };
    let families = families(&contest, width)?;
    let ranking = Ranking::new(&contest, &families, watcher)?;
    let winner = &ranking.models[0];
    figures.insert("ranking", ranking.figure(goal));

    watcher.stage("examining the winner", 4);
    let most = if winner.family.compares_pairs { affordable(PAIRED, width) } else { usize::MAX };
    let fitted = train.thinned(most, goal, seed).rows();
    let held_out =
        Holdout::new(&contest, &contest.fit(winner.recipe, &fitted)?, &fitted, &test, figures)?;
    watcher.advance();
    let coefficients = Coefficients::new(subject, goal, &bundles, figures);
    watcher.advance();
    let curve = Curve::new(&contest, winner.recipe);
    figures.extend(curve.iter().map(|curve| ("learning-curve", curve.figure(goal))));
    watcher.advance();
    Ok(Prediction {
        repeated_rows,
        repeats_kept_together: bundles.len() < subject.rows.len(),
        training_rows: train.rows().len(),
        compared_rows: contest.bundles.rows().len(),
        fitted_rows: fitted.len(),
        folds: FOLDS,
        baseline_guess: shown(goal, goal.guess(&fitted, &subject.weights_of(&fitted))?),
        beats_baseline: winner.beats_baseline && held_out.beats_baseline,
        held_out,
        error_without_suspects: error_without(&contest, &suspects, winner.recipe),
        suspects,
        coefficients: coefficients.into(),
        learning_curve: curve.into(),
        optimism: Optimism::new(&contest, winner.recipe).into(),
        command: command::line(subject, &contest.data, winner.family.model, &winner.recipe.flags),
        ranking: json!(ranking),
    })
}

pub(super) fn enough(rows: usize) -> Result<()> {
    match rows < FEWEST_ROWS {
        true => Err(Error::Input(format!(
            "that takes at least {FEWEST_ROWS} different rows, and this data has {rows}"
        ))),
        false => Ok(()),
    }
}

/// Their settings follow from the contest's own rows.
fn families(contest: &Contest<'_>, width: usize) -> Result<Vec<Family>> {
    let rows = contest.bundles.rows();
    let weights = contest.subject.weights_of(&rows);
    let spread = mean_and_sd(&pick(&contest.goal.y, &rows), &weights)?.1;
    let mean_weight = weights.iter().sum::<f64>() / rows.len() as f64;
    let classes = contest.goal.classes.len();
    let sizes = Sizes { rows: rows.len(), width, classes, mean_weight, spread };
    Ok(recipes::families(&sizes, contest.subject.study.seed))
}

/// The cross-validated error without some columns, if there are any and a model can do without them.
fn error_without(contest: &Contest<'_>, columns: &[String], recipe: &Recipe) -> Option<Bounded> {
    let mut contest = (!columns.is_empty()).then(|| contest.clone())?;
    contest.data.features.retain(|column| !columns.iter().any(|name| name == column.name()));
    contest.cross_validate(Some(recipe)).and_then(|losses| losses.error(contest.goal)).ok()
}

fn shown(goal: &Goal, prediction: f64) -> Value {
    if goal.classifies() { json!(goal.classes[prediction as usize]) } else { json!(prediction) }
}
