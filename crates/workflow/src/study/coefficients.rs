//! What each feature is worth in a linear model, whichever model wins.

use mercer_core::{Context, Error, Fit, Result};
use mercer_document::{Axis, Color, Figure, Plot, Series};
use mercer_estimators::{Logistic, Ols};
use mercer_simulation::{Estimate, KFold, Splitter};
use mercer_tables::Coding;
use serde::Serialize;

use super::Figures;
use super::bundles::Bundles;
use super::cells::{descending, pick};
use super::goal::Goal;
use super::losses::Bounded;
use super::scaled::Scaled;
use super::subject::Subject;

/// The jackknife leaves out this many groups of bundles in turn.
const GROUPS: usize = 40;
const MOST_ROWS: usize = 50_000;
/// The most work for one fit: rows times parameters squared.
const WORK: usize = 300_000_000;
/// A standard normal prior on each standardised coefficient, which keeps separated classes finite.
const PENALTY: f64 = 0.5;
const MOST_DRAWN: usize = 16;

#[derive(Serialize)]
pub(super) struct Coefficients {
    rows: usize,
    /// Those that stand furthest from 0, by the widths of their intervals, come first.
    terms: Vec<Term>,
    drawn: usize,
    /// Features that are combinations of earlier ones.
    aliased: Vec<String>,
}

#[derive(Clone, Serialize)]
struct Term {
    feature: String,
    class: Option<String>,
    is_category: bool,
    /// For one standard deviation of a number, or a category against its column's first.
    effect: Bounded,
    /// For one of the column's own units.
    per_unit: Bounded,
    excludes_zero: bool,
}

impl Coefficients {
    pub(super) fn new(
        subject: &Subject<'_>,
        goal: &Goal,
        bundles: &Bundles,
        figures: &mut Figures,
    ) -> Result<Self> {
        let (width, seed) = (subject.width(&subject.data)?, subject.study.seed);
        let parameters = width * goal.classes.len().saturating_sub(1).max(1);
        let bundles = bundles.thinned((WORK / parameters.pow(2)).min(MOST_ROWS), goal, seed);
        if bundles.len() < 2 * width + 2 || parameters.pow(2) * bundles.len() > 2 * WORK {
            let reason = format!("{parameters} coefficients are too many to estimate one by one");
            return Err(Error::Input(format!("{reason} from this data")));
        }
        let rows = bundles.rows();
        let scaled = subject.scaled(&subject.data, &rows, Coding::Reference)?;
        let y = pick(&goal.y, &rows);
        let (estimates, aliased) = fit(goal, &scaled, &y, &scaled.weights)?;
        let groups = KFold::new(GROUPS.min(bundles.len())).seed(seed).splits(bundles.len())?;
        let refits = groups.run(|split| {
            let mut weights = scaled.weights.clone();
            for row in bundles.select(&split.test).rows() {
                // A trace of a class keeps its line in the model.
                weights[rows.partition_point(|&other| other < row)] *=
                    if goal.classifies() { 1e-6 } else { 0.0 };
            }
            Ok(fit(goal, &scaled, &y, &weights)?.0)
        })?;
        let refits = refits.complete()?;

        let (names, categories) = (scaled.steps.names()?, scaled.steps.encoding.categories());
        let per_unit = scaled.steps.units().linear(&vec![1.0; names.len()], 0.0).0;
        let classes = &goal.classes[usize::from(goal.classes.len() == 2)..];
        let term = |i: usize| {
            let (line, j) = (i / names.len(), i % names.len());
            let spread = Estimate::mean(&Vec::from_iter(refits.iter().map(|refit| refit[i])))?;
            let jackknife = spread.standard_error * (refits.len() - 1) as f64;
            let standardised = Bounded::around(estimates[i], jackknife, refits.len())?;
            let per_unit = standardised.map(|value| value * per_unit[j]);
            let is_category = categories.iter().any(|levels| levels.contains(&j));
            Ok(Term {
                feature: names[j].clone(),
                class: classes.get(line).cloned(),
                is_category,
                effect: if is_category { per_unit } else { standardised },
                per_unit,
                excludes_zero: per_unit.low > 0.0 || per_unit.high < 0.0,
            })
        };
        let kept = (0..estimates.len()).filter(|i| !aliased.contains(i));
        let terms: Vec<_> = kept.map(term).collect::<Result<_>>()?;
        let clarity =
            |Term { effect, .. }: &Term| (effect.value.abs() / (effect.high - effect.low)).max(0.0);
        let terms = pick(&terms, &descending(&Vec::from_iter(terms.iter().map(clarity))));
        let drawn = terms.len().min(MOST_DRAWN);
        figures.insert("coefficients", figure(&terms[..drawn], goal));
        Ok(Self { rows: rows.len(), terms, drawn, aliased: pick(&names, &aliased) })
    }
}

/// The coefficients, line after line, and the positions of the aliased ones.
fn fit(goal: &Goal, scaled: &Scaled, y: &[f64], weights: &[f64]) -> Result<(Vec<f64>, Vec<usize>)> {
    let (x, context) = ((&scaled.x).into(), Context::default().weights(weights));
    if goal.classifies() {
        let model = Logistic::new().lambda(PENALTY).fit_with(x, y, context)?;
        return Ok((crate::facts::rows(model.coefficients()).concat(), Vec::new()));
    }
    let model = Ols::new().fit_with(x, y, context)?;
    Ok((model.coefficients().to_vec(), model.aliased()))
}

fn figure(terms: &[Term], goal: &Goal) -> Figure {
    let mut terms = terms.to_vec();
    terms.sort_by(|a, b| b.effect.value.total_cmp(&a.effect.value));
    let name = |Term { feature, class, .. }: &Term| match class {
        Some(class) if goal.classes.len() > 2 => format!("{class}: {feature}"),
        _ => feature.clone(),
    };
    let label = match &goal.classes[..] {
        [] => format!("change in {}", goal.name),
        [_, later] => format!("change in the log odds of {} = {later}", goal.name),
        _ => "change in the class's score".into(),
    };
    let bar = |(term, height): (&Term, u16)| {
        let bar = Series::intervals([(f64::from(height), term.effect.times(1.0))]);
        if term.excludes_zero { bar } else { bar.color(Color::Grey).label("could be 0") }
    };
    Plot::list(label, Axis::names_downward("", &Vec::from_iter(terms.iter().map(name))))
        .with(Series::vertical(0.0).color(Color::Black))
        .with_all(terms.iter().rev().zip(0..).map(bar))
        .into()
}
