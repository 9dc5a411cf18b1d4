use super::*;

pub(super) const CASES: &[Case] = &[
    ("kmeans", DIRECT, |p| {
        let model = p.fit(KMeans::new(3).init(p.queries.subrows(0, 3)))?;
        Ok(vec![cells(model.centers()), vec![model.inertia()]])
    }),
    // It stops within 0.005 of the inertia.
    ("mini_batch_kmeans", 0.005, |p| {
        Ok(singly([p.fit(KMeans::new(2).batch_size(32).restarts(50))?.inertia()]))
    }),
    ("kmedoids", DIRECT, |p| {
        let inertia =
            |metric| Ok(vec![p.fit(KMedoids::new(3).metric(metric).restarts(30))?.inertia()]);
        [Metric::SquaredEuclidean, Metric::Euclidean, Metric::Manhattan]
            .into_iter()
            .map(inertia)
            .collect()
    }),
    ("kernel_kmeans", DIRECT, |p| {
        let estimator = KernelKMeans::new(3, Kernel::rbf(0.3)).init_labels(&p.classes);
        Ok(singly([p.fit(estimator)?.inertia()]))
    }),
    ("klines", DIRECT, |p| {
        Ok(singly([p.regress(KLines::new(2).init_labels(&p.last_class()))?.ending().objective]))
    }),
    ("mean_shift", SEVEN_DIGITS, |p| {
        let model = p.fit(MeanShift::new().bandwidth(0.8))?;
        let modes = model.predict(&p.queries)?.into_iter();
        Ok(vec![modes.flat_map(|mode| cells(model.centers().subrows(mode, 1))).collect()])
    }),
    ("full_mixture", SEVEN_DIGITS, |p| mixture(p, Covariance::Full)),
    ("shared_mixture", SEVEN_DIGITS, |p| mixture(p, Covariance::Shared)),
    ("diagonal_mixture", SEVEN_DIGITS, |p| mixture(p, Covariance::Diagonal)),
    ("spherical_mixture", SEVEN_DIGITS, |p| mixture(p, Covariance::Spherical)),
];

fn mixture(p: &Problem, covariance: Covariance) -> Answer {
    let start = p.queries.subrows(0, 2);
    let model = p.fit(GaussianMixture::new(2).covariance(covariance).tol(1e-14).init(start))?;
    let [likelihood, bic] = [model.log_likelihood(), model.bic()].map(Vec::from_iter);
    Ok(vec![likelihood, bic, model.log_density(&p.queries)?])
}
