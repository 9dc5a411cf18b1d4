use super::*;

#[test]
fn clusterings_withstand_hostile_rows() {
    let subjects = [
        subject("k-means", Distances, |t| {
            let model = t.fit(KMeans::new(3))?;
            partition(t, &model, model.inertia() / t.unit / t.unit)
        }),
        // Its centres depend on the batches, and so on the rows' number. Its clusters do not.
        subject("mini-batch k-means", Distances, |t| {
            partition(t, &t.fit(KMeans::new(3).batch_size(64))?, 0.0)
        }),
        subject("kernel k-means", Distances, |t| {
            kernel_kmeans(t, KernelKMeans::new(3, Kernel::default()))
        })
        .slow(),
        subject("linear kernel k-means", Distances, |t| {
            let model = t.fit(KernelKMeans::new(3, Kernel::linear()))?;
            partition(t, &model, model.inertia() / t.unit / t.unit)
        })
        .slow(),
        // Landmarks are drawn from the rows.
        subject("kernel k-means on landmarks", Distances, |t| {
            kernel_kmeans(t, KernelKMeans::new(3, Kernel::default()).landmarks(12))
        })
        .altered_by(&[Duplicated]),
        subject("k-medoids", Distances, |t| {
            let model = t.fit(KMedoids::new(3).restarts(2))?;
            partition(t, &model, model.inertia() / t.unit / t.unit)
        })
        .slow(),
        subject("Manhattan k-medoids", Differences, |t| {
            let model = t.fit(KMedoids::new(3).metric(Metric::Manhattan).restarts(2))?;
            partition(t, &model, model.inertia() / t.unit)
        })
        .slow(),
        subject("full mixture", Shapes, |t| mixture(t, Covariance::Full)),
        subject("shared mixture", Shapes, |t| mixture(t, Covariance::Shared)),
        subject("diagonal mixture", Shapes, |t| mixture(t, Covariance::Diagonal))
            .altered_by(&[Collinear, RankOne]),
        subject("spherical mixture", Volumes, |t| mixture(t, Covariance::Spherical)),
    ];
    withstand(Change::OF_ROWS, &subjects.map(|it| it.refuses(&[Constant], "distinct")));
}

#[test]
fn densities_and_their_modes_withstand_hostile_rows() {
    let subjects = [
        subject("Gaussian", Columns, |t| relative(t.fit(Gaussian::new())?.predict(&t.queries)?))
            .refuses(&[ConstantColumn, Collinear, RankOne, Constant], "singular"),
        subject("KDE", Distances, |t| {
            let at_a_row = t.x.ncols() as f64 * (t.unit * std::f64::consts::TAU.sqrt()).ln();
            let logs = t.fit(Kde::new().bandwidth(t.unit))?.predict(&t.queries)?;
            Ok(logs.into_iter().map(|log| log + at_a_row).collect())
        }),
        subject("KDE by the rule", Volumes, |t| relative(t.fit(Kde::new())?.predict(&t.queries)?))
            .refuses(&[Constant], "all the rows are the same"),
        subject("KDE by leave-one-out", Volumes, |t| {
            Ok(vec![t.fit(Kde::new().bandwidth(Bandwidth::LeaveOneOut))?.bandwidth() / t.unit])
        })
        .refuses(&[Constant], "all the rows are the same")
        .slow(),
        subject("mean shift", Distances, |t| {
            let model = t.fit(MeanShift::new().bandwidth(t.unit))?;
            partition(t, &model, model.centers().nrows() as f64)
        })
        .slow(),
        // It takes no weights.
        subject("silhouette", Distances, |t| {
            Ok(vec![silhouette_score(&t.x, &t.classes, Metric::Euclidean)?])
        })
        .altered_by(&[Duplicated])
        .slow(),
    ];
    withstand(Change::OF_ROWS, &subjects);
}

/// For each query, the first in its cluster; and then the logarithm of an objective.
fn partition(t: &Trial, model: &impl Predict<Output = usize>, objective: f64) -> Answer {
    let clusters = model.predict(&t.queries)?;
    let firsts = clusters.iter().filter_map(|it| clusters.iter().position(|other| other == it));
    Ok([numbers(firsts.collect()), vec![objective.ln_1p()]].concat())
}

fn kernel_kmeans(t: &Trial, estimator: KernelKMeans) -> Answer {
    let model = t.fit(estimator.restarts(3))?;
    partition(t, &model, model.inertia())
}

fn mixture(t: &Trial, covariance: Covariance) -> Answer {
    let model = t.fit(GaussianMixture::new(3).covariance(covariance).restarts(2))?;
    Ok([partition(t, &model, 0.0)?, relative(model.log_density(&t.queries)?)?].concat())
}

/// Log densities less the first, which takes the units out.
fn relative(logs: Vec<f64>) -> Answer {
    Ok(logs.iter().map(|log| log - logs[0]).collect())
}
