use super::*;

#[test]
fn transforms_withstand_hostile_rows() {
    let subjects = [
        subject("standardising", Columns, |t| {
            Ok(column(&t.fit(Standardize)?.transform(&t.queries)?, 0))
        }),
        subject("PCA", Distances, |t| products(t, t.fit(Pca::new(1))?, t.unit)),
        subject("PCA of all components", Distances, |t| products(t, t.fit(Pca::all())?, t.unit)),
        subject("whitening", Distances, |t| products(t, t.fit(Pca::new(1).whiten(true))?, 1.0))
            .refuses(&[Constant], "variance"),
        subject("PCA on a summary", Distances, |t| {
            products(t, Pca::new(1).fit_summary(&DataSummary::of(&t.x, t.context())?)?, t.unit)
        }),
        subject("kernel PCA", Distances, |t| {
            products(t, t.fit(KernelPca::new(2, Kernel::default()))?, 1.0)
        })
        .slow(),
        subject("linear kernel PCA", Distances, |t| {
            products(t, t.fit(KernelPca::new(1, Kernel::linear()))?, t.unit)
        })
        .slow(),
        // Landmarks are drawn from the rows.
        subject("kernel PCA on landmarks", Distances, |t| {
            products(t, t.fit(KernelPca::new(1, rbf(t)).landmarks(8))?, 1.0)
        })
        .altered_by(&[Duplicated]),
        subject("Nyström", Distances, |t| products(t, t.fit(Nystroem::new(rbf(t), 8))?, 1.0))
            .altered_by(&[Duplicated]),
        subject("Fisher", Span, |t| products(t, t.classify(FisherLda::new())?, 1.0))
            .refuses(&[Constant], "no column with any variance"),
        subject("feature map", Products, |t| {
            products(t, FeatureMap::new(&quadratic(t), t.x.ncols())?, 1.0)
        })
        .refuses(&[Huge], "overflowed"),
        subject("polynomial features", Products, |t| {
            let features = t.fit(PolynomialFeatures::new(2))?.transform(&t.queries)?;
            Ok(over(column(&features, t.x.ncols()), t.unit * t.unit))
        })
        .altered_by(&[Collinear, RankOne])
        .refuses(&[Huge], "overflowed"),
        // It takes no weights.
        subject("low rank", Products, |t| {
            let best = best_rank_approximation(&t.x, 1)?;
            Ok(over([best.singular_values[0], best.error, best.matrix.norm_l2()], t.unit))
        })
        .altered_by(&[Duplicated]),
    ];
    withstand(Change::OF_ROWS, &subjects);
}

/// The dot products of the queries' images, which ignore the signs and the number of the new columns.
fn products(t: &Trial, model: impl Transform, unit: f64) -> Answer {
    let images = model.transform(&t.queries)? / unit;
    Ok(cells(&images * images.transpose()))
}
