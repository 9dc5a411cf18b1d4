//! The models that a study tries, and their settings.

use mercer_dimred::FisherLda;
use mercer_estimators::{ClassCovariance, KnnClassifier, KnnRegressor, Shrinkage};
use mercer_kernels::Kernel;
use mercer_svm::{Svc, Svr};

use crate::Estimator;
use crate::models::{
    ClassPriors, GaussianClassifierOptions, LassoOptions, LogisticOptions, OlsOptions,
    RidgeOptions, WeightedSvc,
};

/// A model with one choice of settings.
pub(super) struct Recipe {
    /// The flags of `mercer fit` that give this estimator.
    pub(super) flags: Vec<(&'static str, f64)>,
    pub(super) estimator: Box<dyn Estimator>,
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

/// The simplest come first, and win ties.
pub(super) fn families(sizes: &Sizes) -> Vec<Family> {
    if sizes.classes > 0 { classifiers(sizes) } else { regressors(sizes) }
}

fn classifiers(sizes: &Sizes) -> Vec<Family> {
    let normal = |covariance, shares: &[f64]| {
        along("shrinkage", shares, 1.0, |share| GaussianClassifierOptions {
            covariance,
            shrinkage: Shrinkage::Fixed(share),
            priors: ClassPriors::Shares,
            fisher: FisherLda::new(),
        })
    };
    let (width, classes) = (sizes.width, sizes.classes);
    // A large softmax takes several times as long under a light penalty.
    let is_large = classes > 2 && classes * width > 1000;
    let penalties: &[f64] = if is_large { &[100.0, 10.0] } else { &[100.0, 10.0, 1.0, 0.1] };
    let logistic =
        along("lambda", penalties, sizes.mean_weight, |lambda| LogisticOptions { lambda });
    let svc = machines(sizes, 1.0, |kernel, c| WeightedSvc {
        parameters: Svc::new(kernel).c(c),
        weighting: None,
    });
    vec![
        Family::new("logistic", "logistic regression", logistic).only_if(classes <= 100),
        Family::new(
            "lda",
            "linear discriminants",
            normal(ClassCovariance::Shared, &[0.5, 0.1, 0.001]),
        )
        .only_if(width <= 500),
        Family::new("naive-bayes", "naive Bayes", normal(ClassCovariance::Diagonal, &[0.1, 0.001])),
        Family::new(
            "qda",
            "quadratic discriminants",
            normal(ClassCovariance::PerClass, &[0.5, 0.1, 0.001]),
        )
        .only_if(classes * width * width <= 500_000),
        Family::pairwise("knn", "nearest neighbours", neighbors(sizes, KnnClassifier::new)),
        Family::pairwise("svc", "support vector machine", svc).only_if(classes <= 100),
    ]
}

fn regressors(sizes: &Sizes) -> Vec<Family> {
    let weight = sizes.rows as f64 * sizes.mean_weight;
    let ols = Recipe { flags: Vec::new(), estimator: Box::new(OlsOptions { intercept: true }) };
    let ridge = along("lambda", &[10.0, 1.0, 0.1, 0.01, 0.001], weight, |lambda| RidgeOptions {
        lambdas: vec![lambda],
        matrix: None,
    });
    // Every coefficient is 0 from a share of 2 up.
    let lasso = along("lambda", &[0.6, 0.2, 0.06, 0.02, 0.002], weight * sizes.spread, |lambda| {
        LassoOptions { lambda, l1_ratio: 1.0 }
    });
    let epsilon = rounded(0.1 * sizes.spread);
    let mut svr = machines(sizes, 0.3 * sizes.spread, |kernel, c| {
        Svr::new(kernel).c(c).epsilon(epsilon).tol(rounded(epsilon / 100.0))
    });
    svr.iter_mut().for_each(|recipe| {
        recipe.flags.extend([("epsilon", epsilon), ("tol", rounded(epsilon / 100.0))])
    });
    vec![
        Family::new("ols", "least squares", vec![ols]).only_if(2 * sizes.width <= sizes.rows),
        Family::new("ridge", "ridge regression", ridge),
        Family::new("lasso", "lasso regression", lasso),
        Family::pairwise(
            "knn-regression",
            "nearest neighbours",
            neighbors(sizes, KnnRegressor::new),
        ),
        Family::pairwise("svr", "support vector machine", svr),
    ]
}

impl Family {
    fn new(model: &'static str, title: &'static str, recipes: Vec<Recipe>) -> Self {
        Self { model, title, recipes, compares_pairs: false }
    }

    fn pairwise(model: &'static str, title: &'static str, recipes: Vec<Recipe>) -> Self {
        Self { compares_pairs: true, ..Self::new(model, title, recipes) }
    }

    fn only_if(self, within_reach: bool) -> Self {
        if within_reach { self } else { Self { recipes: Vec::new(), ..self } }
    }
}

/// A recipe for each multiple of a unit.
fn along<E: Estimator + 'static>(
    flag: &'static str,
    multiples: &[f64],
    unit: f64,
    make: impl Fn(f64) -> E,
) -> Vec<Recipe> {
    let recipe = |value| Recipe { flags: vec![(flag, value)], estimator: Box::new(make(value)) };
    multiples.iter().map(|multiple| recipe(rounded(multiple * unit))).collect()
}

/// A row counts towards `k` as often as its weight says.
fn neighbors<E: Estimator + 'static>(sizes: &Sizes, make: fn(usize) -> E) -> Vec<Recipe> {
    let counts = [45.0, 15.0, 5.0, 1.0].into_iter().filter(|&k| 2.0 * k <= sizes.rows as f64);
    let mut counts: Vec<_> = counts.map(|k| (k * sizes.mean_weight).ceil()).collect();
    counts.dedup();
    along("k", &counts, 1.0, |k| make(k as usize))
}

/// Gaussian kernels of three widths, each with two costs.
fn machines<E: Estimator + 'static>(
    sizes: &Sizes,
    unit: f64,
    make: impl Fn(Kernel, f64) -> E,
) -> Vec<Recipe> {
    let with_gamma = |multiple: f64| {
        let gamma = rounded(multiple / sizes.width as f64);
        let costs =
            along("c", &[1.0, 10.0], unit / sizes.mean_weight, |c| make(Kernel::rbf(gamma), c));
        costs.into_iter().map(move |mut recipe| {
            recipe.flags.push(("gamma", gamma));
            recipe
        })
    };
    [0.25, 1.0, 4.0].into_iter().flat_map(with_gamma).collect()
}

/// Two significant digits, which a command shows exactly.
fn rounded(value: f64) -> f64 {
    format!("{value:.1e}").parse().expect("a number reads back")
}
