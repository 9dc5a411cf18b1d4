//! The models that a study tries, and their settings.

use mercer_core::Result;

use super::command::settings;
use crate::Estimator;

/// Flags of `mercer fit`, and their values.
type Setting = Vec<(&'static str, f64)>;

/// A model with one choice of settings.
pub(super) struct Recipe {
    pub(super) flags: Setting,
    /// Made from the flags, so that the command on the page repeats it.
    pub(super) estimator: Result<Estimator>,
}

/// A model with all the settings to try, the most cautious first. It has none if it is out of reach.
pub(super) struct Family {
    pub(super) model: &'static str,
    pub(super) title: &'static str,
    pub(super) recipes: Vec<Recipe>,
    /// Whether its work grows faster than the rows do.
    pub(super) compares_pairs: bool,
}

/// What the settings must be in proportion to.
pub(super) struct Sizes {
    pub(super) rows: usize,
    pub(super) width: usize,
    pub(super) classes: usize,
    pub(super) mean_weight: f64,
    /// The target's standard deviation.
    pub(super) spread: f64,
}

/// A family's model, title and settings.
type Plan = (&'static str, &'static str, Vec<Setting>);

/// The simplest come first, and win ties.
pub(super) fn families(sizes: &Sizes, seed: u64) -> Vec<Family> {
    let (simple, pairwise) = if sizes.classes > 0 { classifiers(sizes) } else { regressors(sizes) };
    let family = |(model, title, tried): Plan, compares_pairs| {
        let recipe = |flags: Setting| Recipe {
            estimator: Estimator::parse(model, settings(&flags), seed),
            flags,
        };
        Family { model, title, recipes: tried.into_iter().map(recipe).collect(), compares_pairs }
    };
    let simple = simple.into_iter().map(|plan| family(plan, false));
    simple.chain(pairwise.map(|plan| family(plan, true))).collect()
}

/// Those whose work grows as the rows do, and those that compare pairs of rows.
fn classifiers(sizes: &Sizes) -> (Vec<Plan>, [Plan; 2]) {
    let &Sizes { width, classes, mean_weight, .. } = sizes;
    // A large softmax takes several times as long under a light penalty.
    let is_large = classes > 2 && classes * width > 1000;
    let penalties: &[f64] = if is_large { &[100.0, 10.0] } else { &[100.0, 10.0, 1.0, 0.1] };
    let logistic = only_if(classes <= 100, along("lambda", penalties, mean_weight));
    let shrunk = || along("shrinkage", &[0.5, 0.1, 0.001], 1.0);
    let simple = vec![
        ("logistic", "logistic regression", logistic),
        ("lda", "linear discriminants", only_if(width <= 500, shrunk())),
        ("naive-bayes", "naive Bayes", along("shrinkage", &[0.1, 0.001], 1.0)),
        ("qda", "quadratic discriminants", only_if(classes * width * width <= 500_000, shrunk())),
    ];
    let svc = only_if(classes <= 100, machines(sizes, 1.0));
    (
        simple,
        [("knn", "nearest neighbours", neighbors(sizes)), ("svc", "support vector machine", svc)],
    )
}

fn regressors(sizes: &Sizes) -> (Vec<Plan>, [Plan; 2]) {
    let weight = sizes.rows as f64 * sizes.mean_weight;
    // Every coefficient is 0 from a share of 2 up.
    let lasso = along("lambda", &[0.6, 0.2, 0.06, 0.02, 0.002], weight * sizes.spread);
    let simple = vec![
        ("ols", "least squares", only_if(2 * sizes.width <= sizes.rows, vec![Setting::new()])),
        ("ridge", "ridge regression", along("lambda", &[10.0, 1.0, 0.1, 0.01, 0.001], weight)),
        ("lasso", "lasso regression", lasso),
    ];
    let (epsilon, mut svr) = (rounded(0.1 * sizes.spread), machines(sizes, 0.3 * sizes.spread));
    for flags in &mut svr {
        flags.extend([("epsilon", epsilon), ("tol", rounded(epsilon / 100.0))]);
    }
    (
        simple,
        [
            ("knn-regression", "nearest neighbours", neighbors(sizes)),
            ("svr", "support vector machine", svr),
        ],
    )
}

fn only_if(within_reach: bool, tried: Vec<Setting>) -> Vec<Setting> {
    if within_reach { tried } else { Vec::new() }
}

/// A setting for each multiple of a unit.
fn along(flag: &'static str, multiples: &[f64], unit: f64) -> Vec<Setting> {
    multiples.iter().map(|multiple| vec![(flag, rounded(multiple * unit))]).collect()
}

/// A row counts towards `k` as often as its weight says.
fn neighbors(sizes: &Sizes) -> Vec<Setting> {
    let counts = [45.0, 15.0, 5.0, 1.0].into_iter().filter(|&k| 2.0 * k <= sizes.rows as f64);
    let mut counts: Vec<_> = counts.map(|k| (k * sizes.mean_weight).ceil()).collect();
    counts.dedup();
    along("k", &counts, 1.0)
}

/// Gaussian kernels of three widths, each with two costs.
fn machines(sizes: &Sizes, unit: f64) -> Vec<Setting> {
    let with_gamma = |multiple: f64| {
        let gamma = ("gamma", rounded(multiple / sizes.width as f64));
        let costs = along("c", &[1.0, 10.0], unit / sizes.mean_weight);
        costs.into_iter().map(move |cost| [cost, vec![gamma]].concat())
    };
    [0.25, 1.0, 4.0].into_iter().flat_map(with_gamma).collect()
}

/// Two significant digits, which a command shows exactly.
fn rounded(value: f64) -> f64 {
    format!("{value:.1e}").parse().expect("a number reads back")
}
