//! Fits to merged summaries against fits to all the rows.

use mercer_core::testing::conformance;
use mercer_core::testing::strategies::seeded;
use mercer_core::{Result, random};
use mercer_dimred::prelude::{FisherLda, Pca, Standardize};
use mercer_estimators::prelude::*;
use proptest::prelude::*;
use rand::RngExt;
use rand::seq::SliceRandom;
use serde_json::{Value, json};

use crate::{assert_close, uniform};

/// Weighted rows with a target and a class, cut into shards of any sizes.
struct Sharded {
    x: Mat<f64>,
    y: Vec<f64>,
    classes: Vec<usize>,
    weights: Vec<f64>,
    shards: Vec<std::ops::Range<usize>>,
}

impl Sharded {
    /// The columns differ by about `gap`, in units from 10⁻³ to 10³, and lie `offset` spreads from zero.
    fn new(n: usize, d: usize, gap: f64, offset: f64, seed: u64) -> Self {
        let (noise, mut rng) = (uniform(n, d + 2, seed), random::stream(seed, 1));
        // Sorted by class, so that most shards lack some.
        let classes = Vec::from_iter((0..n).map(|i| 3 * i / n));
        let own = |i: usize, j| noise[(i, j)] + (classes[i] == j % 3) as u8 as f64;
        let unit = |j| [1.0, 1e-3, 1e3][j % 3];
        let x = Mat::from_fn(n, d, |i, j| unit(j) * (offset + noise[(i, d)] + gap * own(i, j)));
        let y = (0..n)
            .map(|i| (0..d).map(|j| own(i, j)).sum::<f64>() + 0.1 * noise[(i, d + 1)])
            .collect();
        let mut cuts = Vec::from_iter((0..8).map(|_| rng.random_range(0..n)).chain([0, 1, 2, n]));
        cuts.sort();
        cuts.dedup();
        let mut shards = Vec::from_iter(cuts.windows(2).map(|cut| cut[0]..cut[1]));
        shards.shuffle(&mut rng);
        let weights = (0..n).map(|_| rng.random_range(0.5..5.0)).collect();
        Self { x, y, classes, weights, shards }
    }

    fn parts(
        &self,
    ) -> impl Iterator<Item = (MatRef<'_, f64>, std::ops::Range<usize>, Context<'_>)> {
        self.shards.iter().map(|rows| {
            let context = Context::default().weights(&self.weights[rows.clone()]);
            (self.x.subrows(rows.start, rows.len()), rows.clone(), context)
        })
    }

    /// Each shard's summary is saved and loaded on the way.
    fn summary(&self) -> DataSummary {
        let each = self
            .parts()
            .map(|(x, rows, context)| DataSummary::with_target(x, &self.y[rows], context));
        let loaded =
            each.map(|it| serde_json::from_value::<DataSummary>(json!(it.unwrap())).unwrap());
        let merged = loaded.reduce(|a, b| a.merge(b).unwrap());
        serde_json::from_value(json!(merged)).unwrap()
    }

    fn by_class(&self) -> ClassSummary<usize> {
        let each = self
            .parts()
            .map(|(x, rows, context)| ClassSummary::of(x, &self.classes[rows], context));
        let loaded =
            each.map(|it| serde_json::from_value::<ClassSummary<_>>(json!(it.unwrap())).unwrap());
        loaded.reduce(|a, b| a.merge(b).unwrap()).unwrap()
    }

    fn whole<Y, E: Fit<[Y]>>(&self, estimator: &E, y: &[Y]) -> E::Model {
        estimator.fit_weighted(&self.x, y, &self.weights).unwrap()
    }
}

/// With a gap of 10⁻⁷, sums of squares would keep two digits at most.
fn conditions() -> impl Strategy<Value = (f64, f64)> {
    prop::sample::select(vec![(1.0, 0.0), (1.0, 1e9), (1e-4, 1e3), (1e-7, 0.0)])
}

#[track_caller]
fn assert_each_close(found: &[f64], expected: &[f64], tolerance: f64) {
    assert_eq!(found.len(), expected.len());
    found.iter().zip(expected).for_each(|(&a, &b)| assert_close(&[a], &[b], tolerance));
}

proptest! {
    #![proptest_config(seeded(48))]

    #[test]
    fn merged_shards_equal_one_regression(n in 30..700usize, d in 1..7usize, (gap, offset) in conditions(), intercept: bool, seed: u64) {
        let data = Sharded::new(n, d, gap, offset, seed);
        // Without an intercept, an offset makes the columns collinear too.
        let tolerance = 1e-11 / gap * if intercept { 1.0 } else { 1.0 + offset / 1e3 };
        let (summary, ols) = (data.summary(), Ols::new().intercept(intercept));
        let (merged, whole) = (ols.fit_summary(&summary).unwrap(), data.whole(&ols, &data.y));
        let errors = |model: &OlsModel| {
            Vec::from_iter(model.summary().coefficients.iter().map(|term| term.standard_error.unwrap()))
        };
        assert_close(merged.coefficients(), whole.coefficients(), tolerance);
        assert_each_close(&errors(&merged), &errors(&whole), tolerance.max(1e-9));
        assert_close(&merged.predict(&data.x).unwrap(), &whole.predict(&data.x).unwrap(), tolerance);

        let (ridge, lasso) = (Ridge::new(0.1).intercept(intercept), Lasso::new(0.1));
        let (merged, whole) = (ridge.fit_summary(&summary).unwrap(), data.whole(&ridge, &data.y));
        assert_close(&merged.predict(&data.x).unwrap(), &whole.predict(&data.x).unwrap(), tolerance);
        let (merged, whole) = (lasso.fit_summary(&summary).unwrap(), data.whole(&lasso, &data.y));
        assert_close(&[merged.ending().objective], &[whole.ending().objective], 1e-8);
    }

    #[test]
    fn merged_shards_equal_one_pca(n in 30..700usize, d in 1..7usize, (gap, offset) in conditions(), seed: u64) {
        let data = Sharded::new(n, d, gap, offset, seed);
        let merged = Pca::all().fit_summary(&data.summary()).unwrap();
        let whole = Pca::all().fit_weighted(&data.x, &data.weights).unwrap();
        assert_each_close(merged.explained_variance(), whole.explained_variance(), 1e-7);
        for (j, (ours, theirs)) in merged.mean().iter().zip(whole.mean()).enumerate() {
            prop_assert!((ours - theirs).abs() < 1e-14 * data.x.col(j).norm_max());
        }
        prop_assert!((merged.components() - whole.components()).norm_max() < 1e-6);
    }

    #[test]
    fn merged_shards_equal_one_discriminant(n in 60..700usize, d in 1..7usize, (gap, offset) in conditions(), shrinkage in prop::sample::select(vec![0.0, 0.1]), seed: u64) {
        use ClassCovariance::{Diagonal, Isotropic, PerClass, Shared};
        let data = Sharded::new(n, d, gap, offset, seed);
        // The models hold their means in one `f64`, which the two may round differently.
        let (summary, tolerance) = (data.by_class(), (1e-9 + 1e-14 * offset).max(1e-13 * (1.0 + offset / 10.0) / gap));
        for covariance in [Isotropic, Diagonal, Shared, PerClass] {
            let classifier = GaussianClassifier::new(covariance).shrinkage(Shrinkage::Fixed(shrinkage));
            let models = [classifier.fit_summary(&summary).unwrap(), data.whole(&classifier, &data.classes)];
            let [merged, whole] = models.map(|model| model.probabilities(&data.x).unwrap());
            prop_assert!((merged - whole).norm_max() < tolerance);
        }
        let (merged, whole) = (FisherLda::new().fit_summary(&summary).unwrap(), data.whole(&FisherLda::new(), &data.classes));
        assert_close(merged.criteria(), whole.criteria(), tolerance.max(1e-6));
    }

    #[test]
    fn with_more_columns_than_rows_too(n in 4..12usize, d in 12..30usize, seed: u64) {
        let data = Sharded::new(n, d, 1.0, 10.0, seed);
        let summary = data.summary();
        prop_assert_eq!(Ols::new().fit_summary(&summary).unwrap().aliased(), data.whole(&Ols::new(), &data.y).aliased());
        let ridge = Ridge::new(1.0);
        assert_close(ridge.fit_summary(&summary).unwrap().coefficients(), data.whole(&ridge, &data.y).coefficients(), 1e-9);
        let whole = Pca::all().fit_weighted(&data.x, &data.weights).unwrap();
        assert_close(Pca::all().fit_summary(&summary).unwrap().explained_variance(), whole.explained_variance(), 1e-9);
    }

    #[test]
    fn a_rescaled_summary_is_that_of_the_standardised_rows(n in 30..200usize, d in 1..7usize, seed: u64) {
        let data = Sharded::new(n, d, 1.0, 1e3, seed);
        let scaling = Standardize.fit_summary(&data.summary()).unwrap();
        let scaled = data.summary().rescaled(scaling.means(), scaling.scales()).unwrap();
        let whole = data.whole(&Standardize.then(Ridge::new(50.0)), &data.y).last;
        assert_close(Ridge::new(50.0).fit_summary(&scaled).unwrap().coefficients(), whole.coefficients(), 1e-10);
    }
}

/// Lets a fit to a summary face the conformance suite.
struct Summarised<E>(E);

impl Fit<[f64]> for Summarised<Ols> {
    type Model = OlsModel;

    fn fit_with(&self, x: Rows<'_>, y: &[f64], context: Context<'_>) -> Result<OlsModel> {
        self.0.fit_summary(&DataSummary::with_target(x, y, context)?)
    }
}

impl Fit<[f64]> for Summarised<GaussianClassifier> {
    type Model = GaussianClassifierModel<f64>;

    fn fit_with(&self, x: Rows<'_>, y: &[f64], context: Context<'_>) -> Result<Self::Model> {
        self.0.fit_summary(&ClassSummary::of(x, y, context)?)
    }
}

#[test]
fn conforms() {
    conformance::regressor(Summarised(Ols::new()), &[]);
    conformance::probabilistic(Summarised(GaussianClassifier::new(ClassCovariance::PerClass)), &[]);
}

#[test]
fn redundant_columns_stay_aliased_through_many_merges() {
    let (n, free) = (50_000, uniform(50_000, 3, 0));
    let row = |i| {
        let [a, b] = [0, 1].map(|j| f64::round(free[(i, j)] * 1e6));
        mat![[a, 7.0, b, a + 3.0 * b]]
    };
    let each =
        (0..n).map(|i| DataSummary::with_target(&row(i), &[free[(i, 2)]], Context::default()));
    let summary = each.reduce(|a, b| a?.merge(b?)).unwrap().unwrap();
    assert_eq!(Ols::new().fit_summary(&summary).unwrap().aliased(), [1, 3]);
}

#[test]
fn a_column_that_is_redundant_in_single_precision_is_aliased() {
    let free = uniform(100, 3, 0);
    let x = Mat::from_fn(100, 2, |i, j| (free[(i, 0)] * [1.0, 0.3][j]) as f32);
    let summary = DataSummary::with_target(&x, free.col_as_slice(2), Context::default()).unwrap();
    assert_eq!(Ols::new().fit_summary(&summary).unwrap().aliased(), [1]);
}

#[test]
fn what_a_summary_cannot_tell_is_refused_by_name() {
    let [data, wider] = [2, 3].map(|d| Sharded::new(60, d, 1.0, 0.0, 0));
    let (summary, bare) = (data.summary(), data.summary().without_targets().unwrap());
    let automatic =
        GaussianClassifier::new(ClassCovariance::Shared).shrinkage(Shrinkage::LedoitWolf);
    let one_class = ClassSummary::of(&data.x, &[0; 60], Context::default()).unwrap();
    for (error, cause) in [
        (summary.clone().merge(wider.summary()).err(), "columns is 2 in one and 3 in another"),
        (data.by_class().merge(wider.by_class()).err(), "columns is 2 in one and 3 in another"),
        (summary.clone().merge(bare.clone()).err(), "targets is 1 in one and 0 in another"),
        (Ols::new().fit_summary(&bare).err(), "0 targets in the summary"),
        (Ridge::best_of(&[1.0, 2.0]).fit_summary(&summary).err(), "leave-one-out needs the rows"),
        (automatic.fit_summary(&data.by_class()).err(), "shrinkage needs the rows"),
        (automatic.fit_summary(&one_class).err(), "every row has the same class"),
        (summary.select(&[Some(2)]).err(), "a column is 2"),
    ] {
        assert!(error.as_ref().is_some_and(|it| it.to_string().contains(cause)), "{error:?}");
    }
}

#[test]
fn a_damaged_summary_does_not_load() {
    let good = json!(Sharded::new(60, 2, 1.0, 0.0, 0).by_class());
    for (place, value) in [
        ("/classes", json!([0, 2, 1])),
        ("/classes", json!([0, 1])),
        ("/each", json!([])),
        ("/each/0/history/rows", json!(0)),
        ("/each/0/targets", json!(1)),
        ("/each/0/targets", json!(2)),
        ("/each/0/moments/weight", json!(-1.0)),
        ("/each/0/moments/origin", json!([1.0])),
        ("/each/0/root/values", json!([])),
        ("/each/0/root/values/0", json!(1.0)),
        ("/each/0/root/values/2", json!(1e-30)),
    ] {
        let mut bad: Value = good.clone();
        *bad.pointer_mut(place).unwrap() = value;
        let error = serde_json::from_value::<ClassSummary<usize>>(bad).expect_err(place);
        assert!(error.to_string().starts_with("the summary is damaged"), "{error}");
    }
}
