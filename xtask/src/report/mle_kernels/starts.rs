use std::f64::consts::PI;

use mercer_clustering::{Kernel, KernelKMeans};

use super::rings::{ITERATIONS, Rings, kernels};
use crate::report::prelude::*;

const NAMES: [&str; 4] = ["h₁ = 1 + x·z", "h₂ = (1 + x·z)²", "(x·z)²", "Gaussian"];
const GAMMA: f64 = 4.0;
/// h₂ succeeds so rarely that it needs more starts to be seen succeeding at all.
const FAIR_STARTS: [usize; 4] = [2000, 20_000, 2000, 2000];
const OTHER_STARTS: usize = 400;

pub(super) fn work(inputs: &Inputs, sheet: &mut Sheet) -> Result<()> {
    let rings = Rings::read(inputs)?;
    let [h1, h2, squared_dot] = kernels();
    let kernels = [h1, h2, squared_dot, Kernel::rbf(GAMMA)];
    sheet.show(
        "design",
        json!({
            "gamma": GAMMA, "fair": FAIR_STARTS, "other": OTHER_STARTS, "iterations": ITERATIONS,
        }),
    );
    objectives(inputs, &rings, &kernels, sheet)?;
    ideal_rings(&rings, sheet);
    success_rates(inputs, &rings, &kernels, sheet)?;
    basins(inputs, &rings, &kernels, sheet)
}

/// The objective of the rings, against that of other partitions.
fn objectives(inputs: &Inputs, rings: &Rings, kernels: &[Kernel], sheet: &mut Sheet) -> Result<()> {
    let (mut of_rings, mut from_random, mut best, mut plots) = (vec![], vec![], vec![], vec![]);
    for (kernel, name) in kernels.iter().zip(NAMES) {
        of_rings.push(rings.score(kernel, &rings.ring)?.inertia());
        from_random.push(rings.cluster(kernel, &rings.random_label)?.inertia());
        let search = KernelKMeans::new(2, kernel.clone()).restarts(OTHER_STARTS);
        let model = search.seed(inputs.seed()).fit(&rings.x)?;
        let cut = |ring| {
            let members = model.labels().iter().zip(&rings.ring).filter(|pair| *pair.1 == ring);
            members.clone().any(|pair| *pair.0 == 0) && members.clone().any(|pair| *pair.0 == 1)
        };
        best.push(json!({
            "objective": model.inertia(), "cuts_outer": cut(0), "cuts_inner": cut(1),
            "is_rings": rings.found_by(model.labels()),
            "rings_are_fixed": rings.found_by(rings.cluster(kernel, &rings.ring)?.labels()),
        }));
        plots.push(rings.plot(model.labels(), []).title(name));
    }
    sheet.exact("ring_split_objective", &of_rings[..3]);
    sheet.exact("objective_from_random_label", &from_random[..3]);
    sheet.show("of_rings", of_rings);
    sheet.show("from_random", from_random);
    sheet.show("best", best);
    sheet.figure("least-objective", Figure::panels(3, plots.drain(1..)));
    Ok(())
}

/// The gains B that the text derives for noiseless rings of the data's radii.
fn ideal_rings(rings: &Rings, sheet: &mut Sheet) {
    let (n, [outer, inner]) = (rings.x.nrows() as f64, rings.radii());
    let of_rings = n * (outer.powi(2) - inner.powi(2)).powi(2) / 8.0;
    let of_halves = 2.0 * n * ((outer + inner) / PI).powi(2);
    let of_arcs = (of_rings + 2.0 * n * outer.powi(4) / (PI * PI)) / 3.0;
    sheet.exact("ideal_gains", [of_rings, of_halves, of_arcs]);
    sheet.show("radii", [outer, inner]);
    sheet.show("critical", [4.0 / PI, (1.0 - 8f64.sqrt() / PI).sqrt()]);
}

/// Whether kernel k-means ends at the rings, from the true labels with a share of them replaced by
/// tosses of a fair coin.
fn succeeds(rings: &Rings, kernel: &Kernel, tossed: f64, rng: &mut Rng) -> Result<bool, Error> {
    let label = |&ring| if rng.random_bool(tossed) { rng.random_range(0..2) } else { ring };
    let start: Vec<usize> = rings.ring.iter().map(label).collect();
    Ok(rings.found_by(rings.cluster(kernel, &start)?.labels()))
}

fn success_rates(
    inputs: &Inputs,
    rings: &Rings,
    kernels: &[Kernel],
    sheet: &mut Sheet,
) -> Result<()> {
    let names = [
        ["h1_success_rate", "h1_seeded_success_rate"],
        ["h2_success_rate", "h2_seeded_success_rate"],
        ["explicit_map_success_rate", "explicit_map_seeded_success_rate"],
        ["gaussian_success_rate", "gaussian_seeded_success_rate"],
    ];
    for ((kernel, [fair, seeded]), starts) in kernels.iter().zip(names).zip(FAIR_STARTS) {
        let from_coins =
            inputs.experiment(0, starts).share(|rng| succeeds(rings, kernel, 1.0, rng));
        sheet.share(fair, from_coins?);
        let search = KernelKMeans::new(2, kernel.clone()).restarts(1);
        sheet.share(
            seeded,
            inputs.experiment(1, OTHER_STARTS).share(|rng| {
                Ok(rings.found_by(search.clone().seed(rng.random()).fit(&rings.x)?.labels()))
            })?,
        );
    }
    Ok(())
}

/// How good a start each kernel needs.
fn basins(inputs: &Inputs, rings: &Rings, kernels: &[Kernel], sheet: &mut Sheet) -> Result<()> {
    let tossed = [0.0, 0.2, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 1.0];
    let mut plot = Plot::new("share of the true labels replaced by coin tosses", "success rate");
    for (class, (kernel, name)) in kernels.iter().zip(NAMES).enumerate() {
        let rate = |&share: &f64| {
            let experiment = inputs.experiment(2, OTHER_STARTS);
            Ok(experiment.share(|rng| succeeds(rings, kernel, share, rng))?.estimate())
        };
        let rates = tossed.iter().map(rate).collect::<Result<Vec<_>>>()?;
        plot = plot.with_all(curve_with_errors(&tossed, &rates, class, name));
    }
    sheet.figure("basins", plot);
    Ok(())
}
