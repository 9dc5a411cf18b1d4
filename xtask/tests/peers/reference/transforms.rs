use super::*;

pub(super) const CASES: &[Case] = &[
    ("standardize", DIRECT, |p| images(p, p.fit(Standardize)?)),
    ("polynomial_features", DIRECT, |p| images(p, p.fit(PolynomialFeatures::new(3))?)),
    ("pca", DIRECT, |p| {
        let model = p.fit(Pca::new(2).whiten(true))?;
        Ok(vec![
            cells(model.components()),
            model.explained_variance().to_vec(),
            model.explained_variance_ratio(),
            cells(model.transform(&p.queries)?),
        ])
    }),
    ("kernel_pca", TEN_DIGITS, |p| {
        let model = p.fit(KernelPca::new(3, Kernel::rbf(0.3)))?;
        Ok(vec![model.explained_variance().to_vec(), cells(model.transform(&p.queries)?)])
    }),
    ("low_rank", DIRECT, |p| {
        let best = best_rank_approximation(&p.queries, 2)?;
        Ok(vec![best.singular_values, cells(best.matrix)])
    }),
    ("fisher", DIRECT, |p| images(p, p.classify(FisherLda::new())?)),
    ("kernels", DIRECT, |p| {
        let kernels = [Kernel::linear(), cubic(), Kernel::rbf(0.3), Kernel::laplacian(0.3)];
        kernels.iter().map(|it| it.matrix(&p.queries, p.x.subrows(0, 3)).map(cells)).collect()
    }),
    ("feature_map", DIRECT, |p| products(p, FeatureMap::new(&cubic(), p.x.ncols())?)),
    ("nystroem", DIRECT, |p| {
        products(p, Nystroem::new(Kernel::rbf(0.3), 10).fit(p.x.subrows(0, 10))?)
    }),
    ("gaussian", DIRECT, |p| {
        let model = p.fit(Gaussian::new())?;
        Ok(vec![model.mean().to_vec(), cells(model.covariance()), model.predict(&p.queries)?])
    }),
    ("kde", DIRECT, |p| Ok(vec![p.fit(Kde::new().bandwidth(0.8))?.predict(&p.queries)?])),
];

fn cubic() -> Kernel {
    Kernel::polynomial(3, 0.3, 1.0)
}

fn images(p: &Problem, model: impl Transform) -> Answer {
    Ok(vec![cells(model.transform(&p.queries)?)])
}

fn products(p: &Problem, model: impl Transform) -> Answer {
    let features = model.transform(&p.queries)?;
    Ok(vec![cells(&features * features.transpose())])
}
