//! The library calls, from a toy data set to one that needs threads: `cargo bench -p xtask`.
//!
//! Models that `cargo xtask sweep` also times have the same names and settings there.

use std::time::Duration;

use criterion::Criterion;
use mercer_clustering::prelude::*;
use mercer_dimred::prelude::*;
use mercer_estimators::prelude::*;
use mercer_kernels::prelude::*;
use mercer_simulation::prelude::*;
use mercer_svm::prelude::*;

const TINY: (usize, usize) = (150, 4);

/// Three overlapping blobs, whose spread falls from column to column.
struct Data {
    x: Mat<f64>,
    labels: Vec<usize>,
    y: Vec<f64>,
}

impl Data {
    fn new((rows, columns): (usize, usize)) -> Self {
        let rng = &mut stream(0, 0);
        let centers = Normal::new(0.0, 2.0 / (columns as f64).sqrt()).sample(3, columns, rng);
        let Labelled { x, labels } = Blobs::new(&centers.unwrap()).sample(rows, rng).unwrap();
        let x = Mat::from_fn(rows, columns, |i, j| x[(i, j)] * (j as f64 + 1.0).powf(-0.35));
        let y = x.row_iter().zip(&labels).map(|(row, &label)| row[0] + label as f64).collect();
        Self { x, labels, y }
    }
}

/// Times fits to some rows, and each model's answers for the same rows.
struct Bench<'a> {
    criterion: &'a mut Criterion,
    x: &'a Mat<f64>,
}

impl Bench<'_> {
    fn predictor<M: Predict>(&mut self, name: &str, fit: impl Fn() -> Result<M, Error>) {
        self.model(name, fit, |model, x| model.predict(x));
    }

    fn transformer<M: Transform>(&mut self, name: &str, fit: impl Fn() -> Result<M, Error>) {
        self.model(name, fit, |model, x| model.transform(x));
    }

    fn model<M, T>(
        &mut self,
        name: &str,
        fit: impl Fn() -> Result<M, Error>,
        apply: impl Fn(&M, &Mat<f64>) -> Result<T, Error>,
    ) {
        let id = |step| format!("{name}/{step}/{}x{}", self.x.nrows(), self.x.ncols());
        self.criterion.bench_function(&id("fit"), |bencher| bencher.iter(|| fit().unwrap()));
        self.criterion.bench_function(&id("apply"), |bencher| {
            let model = fit().unwrap();
            bencher.iter(|| apply(&model, self.x).unwrap());
        });
    }
}

/// The models whose time is linear in the rows.
fn linear(criterion: &mut Criterion, Data { x, labels, y }: &Data) {
    let mut bench = Bench { criterion, x };
    bench.predictor("gaussian", || Gaussian::new().fit(x));
    bench.predictor("ols", || Ols::new().fit(x, y));
    bench.predictor("ridge", || Ridge::new(1.0).fit(x, y));
    bench.predictor("ridge-loo", || Ridge::best_of(&[0.01, 0.1, 1.0, 10.0]).fit(x, y));
    bench.predictor("lasso", || Lasso::new(0.04 * x.nrows() as f64).fit(x, y));
    bench.predictor("logistic", || Logistic::new().lambda(0.5).fit(x, labels));
    for (name, covariance) in [
        ("centroid", ClassCovariance::Isotropic),
        ("naive-bayes", ClassCovariance::Diagonal),
        ("lda", ClassCovariance::Shared),
        ("qda", ClassCovariance::PerClass),
    ] {
        bench.predictor(name, || GaussianClassifier::new(covariance).fit(x, labels));
    }
    bench.predictor("majority", || Majority.fit(x, labels));
    bench.transformer("standardize", || Standardize.fit(x));
    bench.transformer("pca", || Pca::new(3).fit(x));
    bench.transformer("fisher", || FisherLda::new().fit(x, labels));
    bench.predictor("kmeans", || KMeans::new(3).restarts(1).max_iter(20).fit(x));
    bench.predictor("minibatch-kmeans", || KMeans::new(3).restarts(1).batch_size(1024).fit(x));
    bench.predictor("mixture", || GaussianMixture::new(3).restarts(1).max_iter(20).tol(0.0).fit(x));
    bench.predictor("klines", || KLines::new(3).restarts(2).max_iter(20).fit(x, y));
    bench.predictor("svc-linear", || Svc::new(Kernel::linear()).fit(x, labels));
    let rbf = Kernel::rbf(1.0 / x.ncols() as f64);
    bench.transformer("nystroem", || Nystroem::new(rbf.clone(), 100).fit(x));
    bench.predictor("nystroem-ridge", || {
        KernelRidge::new(rbf.clone(), 1.0).landmarks(100).fit(x, y)
    });
}

/// Those that compare every row with every other, or are as slow.
fn quadratic(criterion: &mut Criterion, Data { x, labels, y }: &Data) {
    let mut bench = Bench { criterion, x };
    let rbf = || Kernel::rbf(1.0 / x.ncols() as f64);
    bench.predictor("knn", || KnnClassifier::new(5).fit(x, labels));
    bench.predictor("knn-regression", || KnnRegressor::new(5).fit(x, y));
    bench.predictor("kde", || Kde::new().bandwidth(1.0).fit(x));
    for (name, smoother) in [
        ("nadaraya-watson", KernelRegression::nadaraya_watson()),
        ("local-linear", KernelRegression::local_linear()),
    ] {
        bench.predictor(name, || smoother.bandwidth(1.0).fit(x, &y[..]));
    }
    bench.predictor("mean-shift", || MeanShift::new().bandwidth(0.5).fit(x));
    bench.predictor("kmedoids", || KMedoids::new(3).restarts(1).fit(x));
    bench
        .predictor("kernel-kmeans", || KernelKMeans::new(3, rbf()).restarts(1).max_iter(20).fit(x));
    bench.transformer("kernel-pca", || KernelPca::new(3, rbf()).fit(x));
    bench.predictor("kernel-ridge", || KernelRidge::new(rbf(), 1.0).fit(x, y));
    bench.predictor("svc", || Svc::new(rbf()).fit(x, labels));
    bench.predictor("svr", || Svr::new(rbf()).fit(x, y));
    bench.predictor("one-class", || OneClass::new(rbf()).fit(x));
    let calibrated = Calibrated::new(Svc::new(rbf()), Calibration::Sigmoid);
    bench.predictor("calibrated-svc", || calibrated.fit(x, labels));

    let first: Vec<bool> = labels.iter().map(|&label| label == 0).collect();
    bench.predictor("network", || Network::new(4).max_iter(20).fit(x, &first));
    let plane = &x.subcols(0, 2).to_owned();
    Bench { x: plane, ..bench }.predictor("best-line", || BestLine.fit(plane, &first));
}

fn main() {
    let mut criterion = Criterion::default()
        .sample_size(10)
        .warm_up_time(Duration::from_millis(200))
        .measurement_time(Duration::from_secs(1))
        .configure_from_args();
    for shape in [TINY, (100_000, 32)] {
        linear(&mut criterion, &Data::new(shape));
    }
    for shape in [TINY, (2000, 16)] {
        quadratic(&mut criterion, &Data::new(shape));
    }
    criterion.final_summary();
}
