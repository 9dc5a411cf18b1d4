//! Each model at its best settings, in the order of their cross-validated errors.

use mercer_core::{Error, Result};
use mercer_document::{Axis, Color, Figure, Plot, Series};
use mercer_linalg_utils::parallel;
use serde::Serialize;

use super::Watcher;
use super::command::settings;
use super::contest::Contest;
use super::goal::Goal;
use super::losses::{Bounded, Losses};
use super::recipes::{Family, Recipe};

#[derive(Serialize)]
pub(super) struct Ranking<'a> {
    /// The winner comes first.
    pub(super) models: Vec<Entry<'a>>,
    baseline: Bounded,
    settings_tried: usize,
    absent: Vec<Absent>,
}

#[derive(Serialize)]
pub(super) struct Entry<'a> {
    model: &'static str,
    title: &'static str,
    settings: String,
    pub(super) error: Bounded,
    /// Whether the winner's lead over it is within chance.
    close_to_winner: bool,
    pub(super) beats_baseline: bool,
    #[serde(skip)]
    pub(super) family: &'a Family,
    #[serde(skip)]
    pub(super) recipe: &'a Recipe,
}

/// A model with no place: it failed with every setting, or was not tried.
#[derive(Serialize)]
struct Absent {
    title: &'static str,
    failure: Option<String>,
}

impl<'a> Ranking<'a> {
    pub(super) fn new(
        contest: &Contest<'_>,
        families: &'a [Family],
        watcher: &dyn Watcher,
    ) -> Result<Self> {
        let recipes: Vec<_> = families.iter().flat_map(|family| &family.recipes).collect();
        watcher.stage("comparing models", recipes.len());
        let mut outcomes = parallel::map_chunks(recipes.len(), 1, |one| {
            let losses = contest.cross_validate(Some(recipes[one.start]));
            watcher.advance();
            losses
        })
        .into_iter();

        let (mut tuned, mut absent) = (Vec::<(_, _, Losses)>::new(), Vec::new());
        for family in families {
            let own: Vec<_> = outcomes.by_ref().take(family.recipes.len()).collect();
            let failure = own.iter().find_map(|own| own.as_ref().err().map(Error::to_string));
            let fitted = family
                .recipes
                .iter()
                .zip(own)
                .filter_map(|(recipe, own)| Some((recipe, own.ok()?)));
            let finite = fitted.filter(|(_, losses)| losses.mean() < 1e100);
            match finite.min_by(|a, b| order(&a.1).total_cmp(&order(&b.1))) {
                Some((recipe, losses)) => tuned.push((family, recipe, losses)),
                None => absent.push(Absent { title: family.title, failure }),
            }
        }
        tuned.sort_by(|a, b| order(&a.2).total_cmp(&order(&b.2)));
        let Some((_, _, least)) = tuned.first() else {
            let cause = absent.iter().find_map(|absent| absent.failure.clone()).unwrap_or_default();
            return Err(Error::Input(format!("no model could be fitted in every fold ({cause})")));
        };
        let (goal, baseline) = (contest.goal, contest.cross_validate(None)?);
        let entry = |&(family, recipe, ref losses): &(&'a Family, &'a Recipe, Losses)| {
            Ok(Entry {
                model: family.model,
                title: family.title,
                settings: settings(&recipe.flags).join(" "),
                error: losses.error(goal)?,
                close_to_winner: !least.clearly_below(losses, goal)?,
                beats_baseline: losses.clearly_below(&baseline, goal)?,
                family,
                recipe,
            })
        };
        let models = tuned.iter().map(entry).collect::<Result<_>>()?;
        Ok(Self { models, baseline: baseline.error(goal)?, settings_tried: recipes.len(), absent })
    }

    pub(super) fn figure(&self, goal: &Goal) -> Figure {
        let (label, factor) = goal.axis();
        let titles = self.models.iter().map(|entry| entry.title).chain(["baseline"]);
        let names: Vec<_> = titles.map(String::from).collect();
        // One wild model must not squeeze the others into a corner.
        let end = 2.0 * factor * self.baseline.high.max(self.models[0].error.high);
        let bar = |(place, entry): (usize, &Entry<'_>)| {
            let bar =
                ((self.models.len() - place) as f64, entry.error.times(factor).map(|x| x.min(end)));
            let (color, label) = match (place, entry.close_to_winner) {
                (0, _) => (Color::Red, "winner"),
                (_, true) => (Color::Orange, "too close to call"),
                _ => (Color::Blue, "behind the winner"),
            };
            (bar.1[1] < end).then(|| Series::intervals([bar]).color(color).label(label))
        };
        Plot::list(label, Axis::names_downward("", &names))
            .with(Series::vertical(factor * self.baseline.value).dashed())
            .with_all(self.models.iter().enumerate().filter_map(bar))
            .with(Series::intervals([(0.0, self.baseline.times(factor))]).color(Color::Grey))
            .into()
    }
}

/// The mean loss in single precision, so that the order of a sum breaks no tie.
fn order(losses: &Losses) -> f32 {
    losses.mean() as f32
}
