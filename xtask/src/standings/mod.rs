//! `cargo xtask standings`: the race's results as the table and the chart of `docs/performance.md`.

use std::collections::BTreeSet;
use std::fs;

use anyhow::{Context, Result, ensure};
use mercer_document::{Axis, Color, Figure, Marker, Plot, Series, notation, template};
use minijinja::{Value, context, value::Serde};
use serde::{Deserialize, Serialize};

use crate::in_workspace;

/// The lines of the page between which the table stands.
const MARKS: [&str; 2] = ["<!-- standings -->\n", "<!-- /standings -->"];

/// What `xtask/race/results.py` writes.
#[derive(Deserialize)]
struct Results {
    rows: Vec<Run>,
    #[serde(flatten)]
    machine: serde_json::Value,
}

/// One row with one seed.
#[derive(Deserialize, Serialize)]
struct Run {
    name: String,
    seed: u64,
    core: bool,
    ratio: f64,
    as_good: bool,
    #[serde(flatten)]
    details: serde_json::Value,
}

/// A row with seed 0, and its lowest ratio with the other seeds.
#[derive(Serialize)]
struct Standing<'a> {
    run: &'a Run,
    lowest: Option<f64>,
}

pub(crate) fn run() -> Result<()> {
    let json =
        fs::read(in_workspace("target/race.json")).context("run `cargo xtask race` first")?;
    let results: Results = serde_json::from_slice(&json)?;
    let standings = standings(&results.rows)?;
    let (table, path) = (table(&results, &standings)?, in_workspace("docs/performance.md"));
    print!("{table}");
    fs::write(in_workspace("docs/figures/race.svg"), chart(&standings).svg()?.as_str())?;

    let (page, [open, close]) = (fs::read_to_string(&path)?, MARKS);
    let ((before, _), (_, after)) = (page.split_once(open).zip(page.split_once(close)))
        .with_context(|| format!("{} lacks the lines {MARKS:?}", path.display()))?;
    Ok(fs::write(path, [before, open, &table, close, after].concat())?)
}

fn standings(runs: &[Run]) -> Result<Vec<Standing<'_>>> {
    for Run { name, seed, as_good, .. } in runs {
        ensure!(*as_good, "Mercer's answer is worse in {name} with seed {seed}");
    }
    let standing = |run| Standing { run, lowest: other_ratios(runs, run).reduce(f64::min) };
    let standings = Vec::from_iter(runs.iter().filter(|run| run.seed == 0).map(standing));
    ensure!(!standings.is_empty(), "no row has been raced with seed 0");
    Ok(standings)
}

fn other_ratios(runs: &[Run], first: &Run) -> impl Iterator<Item = f64> {
    runs.iter().filter(|run| run.name == first.name && run.seed != 0).map(|run| run.ratio)
}

fn geometric_mean<'a>(runs: impl Iterator<Item = &'a Run>) -> Value {
    let logs = Vec::from_iter(runs.map(|run| run.ratio.ln()));
    context! { rows => logs.len(), ratio => (logs.iter().sum::<f64>() / logs.len() as f64).exp() }
}

fn table(results: &Results, standings: &[Standing<'_>]) -> Result<String> {
    let means = |seed| {
        let runs = || results.rows.iter().filter(move |run| run.seed == seed);
        let core = geometric_mean(runs().filter(|run| run.core));
        context! { seed, core, all => geometric_mean(runs()) }
    };
    let seeds = BTreeSet::from_iter(results.rows.iter().map(|run| run.seed));
    let means = Vec::from_iter(seeds.into_iter().map(means));
    let values =
        context! { machine => Serde(&results.machine), standings => Serde(standings), means };

    let mut environment = template::environment();
    environment.add_filter("fixed", notation::fixed);
    environment.add_filter("whole", |value: f64| notation::thousands(value.round() as u64));
    environment.add_filter("listed", |items: Vec<String>| notation::listed(&items));
    Ok(environment.render_named_str("table.md", include_str!("table.md"), values)?)
}

fn chart(standings: &[Standing<'_>]) -> Figure {
    let mut rising = Vec::from_iter(standings);
    rising.sort_by(|a, b| a.run.ratio.total_cmp(&b.run.ratio));
    let markers = |ratio: fn(&Standing<'_>) -> Option<f64>| {
        let points = (0..).zip(&rising).filter_map(|(y, row)| Some((ratio(row)?, f64::from(y))));
        Series::markers(points).radius(4.0)
    };
    let names = Axis::names("", rising.iter().map(|row| &row.run.name));
    let plot = Plot::list(Axis::log("the fastest peer's time over Mercer's"), names).with_all([
        Series::vertical(1.0).color(Color::Black),
        Series::vertical(2.0).dashed().label("twice as fast"),
        markers(|row| Some(row.run.ratio)).label("seed 0"),
        markers(|row| row.lowest)
            .marker(Marker::Ring)
            .color(Color::Orange)
            .label("the lowest with other seeds"),
    ]);
    plot.into()
}
