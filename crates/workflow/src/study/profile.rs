//! Each column in use: its figures and its distribution.

use mercer_core::Result;
use mercer_document::{Axis, Color, Figure, Plot, Series};
use mercer_simulation::quantile;
use mercer_tables::Column;
use serde::Serialize;

use super::Figures;
use super::cells::{Cells, are_whole, descending, mean_and_sd, pick, totals};
use super::subject::Subject;
use crate::picture::marks::{bins, extent};

/// The columns in the first figure, and in both.
const SHOWN: usize = 12;
const MOST_DRAWN: usize = 60;
const MOST_BARS: usize = 7;

#[derive(Serialize)]
pub(super) struct Profile {
    name: String,
    is_target: bool,
    missing: usize,
    numbers: Option<Numbers>,
    categories: Option<Categories>,
    is_drawn: bool,
    /// Whether its figure leaves out a long tail.
    is_cut: bool,
}

#[derive(Serialize)]
struct Numbers {
    least: f64,
    mean: f64,
    greatest: f64,
    sd: f64,
}

#[derive(Serialize)]
struct Categories {
    count: usize,
    first: String,
    commonest: String,
    share: f64,
}

pub(super) fn work(subject: &Subject<'_>, figures: &mut Figures) -> Result<Vec<Profile>> {
    let (mut data, weights) = (subject.data.clone(), subject.weights_of(&subject.rows));
    if subject.goal.as_ref().is_some_and(|goal| goal.classifies()) {
        data.categorical.extend(data.targets.clone());
    }
    let (mut profiles, mut plots) = (Vec::new(), Vec::new());
    for &column in data.targets.iter().chain(&data.features) {
        let cells = Cells::of(&data, column, &subject.rows)?;
        let present = cells.values.iter().zip(&weights).filter(|(value, _)| !value.is_nan());
        let (values, weights): (Vec<f64>, Vec<f64>) = present.unzip();
        let mut profile = Profile {
            name: column.name().into(),
            is_target: data.targets.contains(&column),
            missing: cells.missing(),
            numbers: None,
            categories: None,
            is_drawn: profiles.len() < MOST_DRAWN,
            is_cut: false,
        };
        let color = if profile.is_target { Color::Orange } else { Color::Blue };
        if let Some(levels) = &cells.levels {
            let (names, total) = (levels.names(), weights.iter().sum::<f64>());
            let sizes = totals(&values, &weights, names.len());
            let shares: Vec<_> = sizes.iter().map(|size| size / total).collect();
            let top = descending(&shares)[0];
            let (first, commonest) = (names[0].clone(), names[top].clone());
            profile.categories =
                Some(Categories { count: names.len(), first, commonest, share: shares[top] });
            plots.extend(profile.is_drawn.then(|| bars(column, names, &shares, color)));
        } else {
            let (range, (mean, sd)) =
                (extent(values.iter().copied()), mean_and_sd(&values, &weights)?);
            profile.numbers = Some(Numbers { least: range.start, mean, greatest: range.end, sd });
            if profile.is_drawn {
                let (plot, is_cut) = histogram(column, &values, &weights, color)?;
                profile.is_cut = is_cut;
                plots.push(plot);
            }
        }
        profiles.push(profile);
    }
    let others = plots.split_off(plots.len().min(SHOWN));
    let columns = if matches!(plots.len(), 1 | 2 | 4) { plots.len().min(2) } else { 3 };
    figures.insert("distributions", Figure::panels(columns, plots));
    figures.insert("more-distributions", Figure::panels(3, others));
    Ok(profiles)
}

/// The shares of the commonest categories, and of all others together.
fn bars(column: Column<'_>, names: &[String], shares: &[f64], color: Color) -> Plot {
    let mut drawn = descending(shares);
    let others = drawn.split_off(if drawn.len() > MOST_BARS { MOST_BARS - 1 } else { drawn.len() });
    drawn.sort_unstable();
    let (mut names, mut lengths) = (pick(names, &drawn), pick(shares, &drawn));
    if !others.is_empty() {
        names.push(format!("{} others", others.len()));
        lengths.push(pick(shares, &others).iter().sum());
    }
    let bars = Series::level_bars((0..).map(f64::from).zip(lengths.into_iter().rev()), 0.7);
    Plot::new("share of rows", Axis::names_downward("", &names))
        .title(column.name())
        .with(bars.color(color))
}

/// A histogram, and whether it leaves out tails that would take most of its width.
fn histogram(
    column: Column<'_>,
    values: &[f64],
    weights: &[f64],
    color: Color,
) -> Result<(Plot, bool)> {
    let (all, middle) =
        (extent(values.iter().copied()), quantile(values, 0.01)?..quantile(values, 0.99)?);
    let is_cut = !middle.is_empty() && 2.5 * (middle.end - middle.start) < all.end - all.start;
    let (mut range, mut bins) = (if is_cut { middle } else { all }, bins(values.len()));
    if let Some(unit) = rounding(values) {
        // Each bin takes equally many of the possible values, or the bars would form a comb.
        let [first, last] = [range.start, range.end].map(|end| (end / unit).round());
        let step = ((last - first + 1.0) / f64::from(bins.max(12))).ceil();
        bins = ((last - first + 1.0) / step).ceil() as u16;
        range = unit * (first - 0.5)..unit * (first - 0.5 + step * f64::from(bins));
    }
    let axis = if are_whole(values) { Axis::counts("") } else { Axis::linear("") };
    let bars = Series::weighted_histogram(values, weights, range, bins).color(color);
    Ok((Plot::new(axis, "share of rows").title(column.name()).with(bars), is_cut))
}

/// The coarsest usual step that all the values are multiples of.
fn rounding(values: &[f64]) -> Option<f64> {
    let fits = |unit: &f64| {
        let mut multiples = values.iter().map(|value| value / unit);
        multiples.all(|it| (it - it.round()).abs() < 1e-6 && it.abs() < 1e12)
    };
    let is_tiny = values.iter().all(|value| value.abs() < 1e-3);
    [1.0, 0.5, 0.1, 0.05, 0.01, 0.005, 0.001].into_iter().find(fits).filter(|_| !is_tiny)
}
