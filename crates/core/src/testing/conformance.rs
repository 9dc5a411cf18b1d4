//! What every estimator must do, checked in one line:
//! `conformance::clusterer(KMeans::new(3), &[KMeans::new(0)])`.
//!
//! Each entry point takes an estimator, and variants of it with bad parameters. It panics unless:
//!
//! - NaN, infinity, no rows, no columns, bad weights, bad targets and bad parameters are errors;
//! - one row gives finite answers or an error, and one column works;
//! - a fitted model refuses another width, and has no answers for no rows;
//! - row-major, strided, reversed and `f32` input give the same answers;
//! - integer weights give the same answers as repeated rows;
//! - the model and its answers have the same bits on 1 and 3 threads, and after saving and loading.

use std::collections::HashSet;

use faer::{Mat, MatRef};
use rand::RngExt;
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::{Context, Error, Fit, Predict, Probabilities, Result, Rows, Stage, Transform, random};

/// Checks an estimator that finds three clusters.
pub fn clusterer<E>(estimator: E, invalid: &[E])
where
    E: Fit<Model: Saved + Predict<Output = usize>> + Sync,
{
    Suite {
        estimator: &estimator,
        fit: |estimator, x, _, context| estimator.fit_with(x, &(), context),
        answer: |model: &E::Model, x| {
            Ok(model.predict(x)?.into_iter().map(|cluster| cluster as f64).collect())
        },
        agree: same_partition,
    }
    .run(invalid);
}

/// Checks an estimator without targets that gives a number for each row.
pub fn density<E>(estimator: E, invalid: &[E])
where
    E: Fit<Model: Saved + Predict<Output = f64>> + Sync,
{
    Suite {
        estimator: &estimator,
        fit: |estimator, x, _, context| estimator.fit_with(x, &(), context),
        answer: |model: &E::Model, x| model.predict(x),
        agree: close,
    }
    .run(invalid);
}

/// Checks a classifier.
pub fn classifier<E>(estimator: E, invalid: &[E])
where
    E: Fit<[f64], Model: Saved + Predict<Output = f64>> + Sync,
{
    supervised(&estimator, invalid, |model, x| model.predict(x), |a, b| a == b);
}

/// Checks a regressor. An iterative one needs a tolerance that is good for six digits.
pub fn regressor<E>(estimator: E, invalid: &[E])
where
    E: Fit<[f64], Model: Saved + Predict<Output = f64>> + Sync,
{
    supervised(&estimator, invalid, |model, x| model.predict(x), close);
}

/// Checks an estimator that gives several values for each row.
pub fn regressor_of_many<E>(estimator: E, invalid: &[E])
where
    E: Fit<[f64], Model: Saved + Predict<Output = Vec<f64>>> + Sync,
{
    supervised(&estimator, invalid, |model, x| Ok(model.predict(x)?.concat()), close);
}

/// Checks a classifier's probabilities, and that it predicts the most probable class.
pub fn probabilistic<E>(estimator: E, invalid: &[E])
where
    E: Fit<[f64], Model: Saved + Probabilities<Output = f64>> + Sync,
{
    let answer: Answer<E::Model> = |model, x| {
        let probabilities = model.probabilities(x)?;
        for (row, label) in probabilities.row_iter().zip(model.predict(x)?) {
            let class =
                model.classes().iter().position(|&class| class == label).expect("a known class");
            assert!((row.sum() - 1.0).abs() < 1e-12, "probabilities do not add up to 1");
            assert!(
                row.iter().all(|p| (0.0..=row[class]).contains(p)),
                "another class is more probable"
            );
        }
        Ok(flatten(probabilities))
    };
    supervised(&estimator, invalid, answer, close);
}

/// Checks a transform, with or without targets.
pub fn transformer<E>(estimator: E, invalid: &[E])
where
    E: Stage<[f64], Model: Saved> + Sync,
{
    let answer: Answer<E::Model> = |model, x| model.transform(x).map(flatten);
    Suite { estimator: &estimator, fit: E::fit_stage, answer, agree: close }.run(invalid);
}

fn flatten(matrix: Mat<f64>) -> Vec<f64> {
    matrix.col_iter().flat_map(|column| column.iter().copied()).collect()
}

/// A model that can be saved and loaded.
pub trait Saved: Serialize + DeserializeOwned {}

impl<M: Serialize + DeserializeOwned> Saved for M {}

type Agreement = fn(&[f64], &[f64]) -> bool;

type Answer<M> = fn(&M, Rows<'_>) -> Result<Vec<f64>>;

fn supervised<E>(estimator: &E, invalid: &[E], answer: Answer<E::Model>, agree: Agreement)
where
    E: Fit<[f64], Model: Saved> + Sync,
{
    Suite { estimator, fit: E::fit_with, answer, agree }.run(invalid);
    let (x, mut y) = blobs(30);
    let fit = |y: &[f64]| estimator.fit_with((&x).into(), y, Context::default());
    assert!(matches!(fit(&y[1..]), Err(Error::Length { .. })), "a missing target was accepted");
    y[4] = f64::NAN;
    assert!(matches!(fit(&y), Err(Error::Entry { row: 4, .. })), "a NaN target was not named");
}

fn close(a: &[f64], b: &[f64]) -> bool {
    a.len() == b.len() && a.iter().zip(b).all(|(a, b)| (a - b).abs() <= 1e-6 * (1.0 + a.abs()))
}

fn same_partition(a: &[f64], b: &[f64]) -> bool {
    let pairs = |a: &[f64], b: &[f64]| {
        a.iter().zip(b).map(|(a, b)| (a.to_bits(), b.to_bits())).collect::<HashSet<_>>().len()
    };
    a.len() == b.len() && pairs(a, b) == pairs(a, a) && pairs(a, b) == pairs(b, b)
}

const WIDTH: usize = 4;

/// Three blobs and their numbers. Every value is exact in `f32`.
fn blobs(n: usize) -> (Mat<f64>, Vec<f64>) {
    let mut rng = random::stream(0, n);
    let x = Mat::from_fn(n, WIDTH, |i, j| {
        f64::from(((i + j) % 3) as f32 * 4.0 + rng.random_range(-1.0..1.0))
    });
    (x, (0..n).map(|i| (i % 3) as f64).collect())
}

type Fitter<E, M> = fn(&E, Rows<'_>, &[f64], Context<'_>) -> Result<M>;

struct Suite<'a, E, M> {
    estimator: &'a E,
    fit: Fitter<E, M>,
    answer: Answer<M>,
    agree: Agreement,
}

impl<E: Sync, M: Saved> Suite<'_, E, M> {
    fn run(&self, invalid: &[E]) {
        let (x, y) = blobs(60);
        for (index, estimator) in invalid.iter().enumerate() {
            let outcome = (self.fit)(estimator, (&x).into(), &y, Context::default());
            assert!(outcome.is_err(), "bad parameter set {index} was accepted");
        }
        self.refuses_bad_data(x.as_ref(), &y);
        self.handles_the_smallest_shapes(x.as_ref(), &y);
        self.ignores_storage(x.as_ref(), &y);
        self.weights_equal_repeated_rows(x.as_ref(), &y);
        self.is_reproducible();
    }

    fn fit<'a>(&self, x: impl Into<Rows<'a>>, y: &[f64]) -> Result<M> {
        (self.fit)(self.estimator, x.into(), y, Context::default())
    }

    fn fit_weighted(&self, x: MatRef<'_, f64>, y: &[f64], weights: &[f64]) -> Result<M> {
        (self.fit)(self.estimator, x.into(), y, Context::default().weights(weights))
    }

    fn predict<'a>(&self, model: &M, x: impl Into<Rows<'a>>) -> Result<Vec<f64>> {
        let answers = (self.answer)(model, x.into())?;
        assert!(answers.iter().all(|answer| answer.is_finite()), "an answer is not finite");
        Ok(answers)
    }

    fn answers<'a>(&self, x: impl Into<Rows<'a>> + Copy, y: &[f64]) -> Result<Vec<f64>> {
        self.predict(&self.fit(x, y)?, x)
    }

    fn refuses_bad_data(&self, x: MatRef<'_, f64>, y: &[f64]) {
        let model = self.fit(x, y).expect("ordinary data fits");
        for value in [f64::NAN, f64::INFINITY, f64::NEG_INFINITY] {
            let mut bad = x.to_owned();
            bad[(17, 3)] = value;
            for error in [self.fit(&bad, y).err(), self.predict(&model, &bad).err()] {
                let named = matches!(error, Some(Error::Cell { row: 17, column: 3, .. }));
                assert!(named, "{value} in the data gave {error:?}");
            }
        }
        assert!(self.fit(x.subrows(0, 0), &[]).is_err(), "no rows were accepted");
        assert!(self.fit(x.subcols(0, 0), y).is_err(), "no columns were accepted");
        for width in [WIDTH - 1, WIDTH + 1] {
            let error = self.predict(&model, &Mat::<f64>::zeros(2, width)).err();
            assert!(matches!(error, Some(Error::Width { .. })), "width {width} gave {error:?}");
        }
        let n = y.len();
        let one_bad = |bad| (0..n).map(|i| if i == 5 { bad } else { 1.0 }).collect();
        for weights in [one_bad(-1.0), one_bad(f64::NAN), vec![0.0; n], vec![1.0; n - 1]] {
            assert!(self.fit_weighted(x, y, &weights).is_err(), "bad weights were accepted");
        }
    }

    fn handles_the_smallest_shapes(&self, x: MatRef<'_, f64>, y: &[f64]) {
        if let Ok(answers) = self.answers(x.subrows(0, 1), &y[..1]) {
            assert!(!answers.is_empty(), "one row has no answer");
        }
        let answers = self.answers(x.subcols(0, 1), y).expect("one column fits");
        assert!(
            !answers.is_empty() && answers.len().is_multiple_of(y.len()),
            "each row has its answers"
        );
        let model = self.fit(x, y).expect("ordinary data fits");
        assert_eq!(self.predict(&model, x.subrows(0, 0)), Ok(vec![]), "no rows have no answers");
    }

    fn ignores_storage(&self, x: MatRef<'_, f64>, y: &[f64]) {
        let n = x.nrows();
        let transposed = x.transpose().to_owned();
        let reversed = x.reverse_rows_and_cols().to_owned();
        let single = Mat::from_fn(n, WIDTH, |i, j| x[(i, j)] as f32);
        let mut padded = vec![f64::NAN; n * WIDTH * 3];
        (0..n).for_each(|i| (0..WIDTH).for_each(|j| padded[(i * 3) * WIDTH + j] = x[(i, j)]));
        let strided = MatRef::from_row_major_slice_with_stride(&padded, n, WIDTH, 3 * WIDTH);
        let with_gaps = Rows::from(MatRef::from_row_major_slice(&padded, 3 * n, WIDTH));
        let every_third: Vec<usize> = (0..n).map(|i| 3 * i).collect();

        let expected = self.answers(x, y).expect("ordinary data fits");
        for (layout, rows) in [
            ("row-major", transposed.transpose().into()),
            ("reversed", reversed.as_ref().reverse_rows_and_cols().into()),
            ("strided", strided.into()),
            ("picked", with_gaps.pick(&every_third)),
            ("f32", (&single).into()),
        ] {
            let found = self.answers(rows, y).expect(layout);
            assert!((self.agree)(&expected, &found), "{layout} input changes the answers");
        }
    }

    fn weights_equal_repeated_rows(&self, x: MatRef<'_, f64>, y: &[f64]) {
        let copies = |i: usize| i % 4;
        // Rows of weight 0 lie far away, and rows of weight 1 have the wrong target, so that
        // ignoring the weights shows.
        let data = Mat::from_fn(x.nrows(), WIDTH, |i, j| match copies(i) {
            0 => x[(i, j)] + 50.0,
            _ => x[(i, j)],
        });
        let y: Vec<f64> = (0..y.len()).map(|i| if copies(i) == 1 { 0.0 } else { y[i] }).collect();
        let weights: Vec<f64> = (0..y.len()).map(|i| copies(i) as f64).collect();
        let repeats: Vec<usize> = (0..y.len()).flat_map(|i| vec![i; copies(i)]).collect();
        let repeated_y: Vec<f64> = repeats.iter().map(|&i| y[i]).collect();

        let weighted = self.fit_weighted(data.as_ref(), &y, &weights).expect("weights fit");
        let repeated = self.fit(Rows::from(&data).pick(&repeats), &repeated_y).expect("copies fit");
        let [a, b] = [weighted, repeated].map(|model| self.predict(&model, x).expect("predicts"));
        assert!((self.agree)(&a, &b), "weights differ from repeated rows: {a:?} and {b:?}");
    }

    fn is_reproducible(&self) {
        // Enough rows to be split among threads.
        let (x, y) = blobs(9000);
        let [one, three] = [1, 3].map(|threads| {
            let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build();
            pool.expect("threads start").install(|| {
                let model = self.fit(&x, &y).expect("ordinary data fits");
                (serde_json::to_string(&model).expect("saves"), self.predict(&model, &x))
            })
        });
        assert!(one == three, "1 and 3 threads give different bits");
        let loaded: M = serde_json::from_str(&one.0).expect("loads");
        assert!(self.predict(&loaded, &x) == one.1, "saving and loading changes the answers");
    }
}
