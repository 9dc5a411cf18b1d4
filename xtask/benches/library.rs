//! The library calls, from a toy data set to one that needs threads: `cargo bench -p xtask`.

use std::time::Duration;

use criterion::Criterion;
use mercer_clustering::prelude::*;
use mercer_dimred::prelude::*;
use mercer_estimators::prelude::*;
use mercer_kernels::prelude::*;
use mercer_simulation::prelude::*;
use mercer_svm::prelude::*;

/// Three overlapping blobs.
fn blobs(rows: usize, columns: usize) -> Labelled {
    let rng = &mut stream(0, 0);
    let centers = Normal::new(0.0, 2.0 / (columns as f64).sqrt()).sample(3, columns, rng).unwrap();
    Blobs::new(&centers).sample(rows, rng).unwrap()
}

/// Times a fit, and its model's predictions for the same rows.
fn model<M: Predict>(
    criterion: &mut Criterion,
    name: &str,
    x: &Mat<f64>,
    fit: impl Fn() -> Result<M, Error>,
) {
    let shape = format!("{}x{}", x.nrows(), x.ncols());
    criterion
        .bench_function(&format!("{name}/fit/{shape}"), |bencher| bencher.iter(|| fit().unwrap()));
    criterion.bench_function(&format!("{name}/predict/{shape}"), |bencher| {
        let model = fit().unwrap();
        bencher.iter(|| model.predict(x).unwrap());
    });
}

fn main() {
    let mut criterion = Criterion::default()
        .sample_size(10)
        .warm_up_time(Duration::from_millis(200))
        .measurement_time(Duration::from_secs(1))
        .configure_from_args();
    let c = &mut criterion;

    for (rows, columns) in [(150, 4), (100_000, 32)] {
        let Labelled { x, labels } = &blobs(rows, columns);
        model(c, "gaussian", x, || Gaussian::new().fit(x));
        let y: Vec<f64> =
            x.row_iter().zip(labels).map(|(row, &label)| row[0] + label as f64).collect();
        model(c, "ols", x, || Ols::new().fit(x, &y));
        model(c, "ridge-loo", x, || Ridge::best_of(&[0.01, 0.1, 1.0, 10.0]).fit(x, &y));
        model(c, "lasso", x, || Lasso::new(10.0).fit(x, &y));
        model(c, "logistic", x, || Logistic::new().lambda(0.5).fit(x, labels));
        model(c, "lda", x, || GaussianClassifier::new(ClassCovariance::Shared).fit(x, labels));
        model(c, "qda", x, || GaussianClassifier::new(ClassCovariance::PerClass).fit(x, labels));
        c.bench_function(&format!("pca/fit/{rows}x{columns}"), |bencher| {
            bencher.iter(|| Pca::new(2).fit(x).unwrap())
        });
        model(c, "kmeans", x, || KMeans::new(3).fit(x));
        model(c, "svc-linear", x, || Svc::new(Kernel::linear()).fit(x, labels));
    }
    for (rows, columns) in [(150, 4), (4000, 32)] {
        let Labelled { x, labels } = &blobs(rows, columns);
        let y: Vec<f64> = labels.iter().map(|&label| label as f64).collect();
        model(c, "kernel-kmeans", x, || KernelKMeans::new(3, Kernel::default()).fit(x));
        let ridge = KernelRidge::new(Kernel::default(), 1.0);
        model(c, "kernel-ridge", x, || ridge.fit(x, &y));
        model(c, "nystroem-ridge", x, || ridge.clone().landmarks(rows / 8).fit(x, &y));
        c.bench_function(&format!("kernel-pca/fit/{rows}x{columns}"), |bencher| {
            bencher.iter(|| KernelPca::new(2, Kernel::default()).fit(x).unwrap())
        });
        model(c, "knn", x, || KnnClassifier::new(5).fit(x, labels));
        model(c, "kde", x, || Kde::new().fit(x));
        model(c, "nadaraya-watson", x, || KernelRegression::nadaraya_watson().fit(x, &y));
        model(c, "kmedoids", x, || KMedoids::new(3).fit(x));
        model(c, "mixture", x, || GaussianMixture::new(3).max_iter(20).fit(x));
        model(c, "svc", x, || Svc::new(Kernel::default()).fit(x, labels));
        model(c, "svr", x, || Svr::new(Kernel::default()).fit(x, &y));
        c.bench_function(&format!("gram/{rows}x{columns}"), |bencher| {
            bencher.iter(|| Kernel::default().gram(x).unwrap())
        });
    }
    criterion.final_summary();
}
