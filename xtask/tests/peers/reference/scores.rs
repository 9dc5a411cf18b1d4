use mercer_simulation::bounds::{Binomial, lower_limit, upper_limit};
use metrics::{Average, ConfusionMatrix, Roc};

use super::*;

pub(super) const CASES: &[Case] = &[
    ("regression_metrics", DIRECT, |p| {
        let (truth, predicted) = (&p.targets, &column(&p.x, 0));
        let errors = [metrics::rmse(truth, predicted)?, metrics::mae(truth, predicted)?];
        Ok(singly(errors.into_iter().chain(metrics::r_squared(truth, predicted)?)))
    }),
    ("classification_metrics", DIRECT, |p| {
        let model = p.classify(GaussianClassifier::new(ClassCovariance::Diagonal))?;
        let table = ConfusionMatrix::new(&p.classes, &model.predict(&p.x)?)?;
        let f1 = [Average::Macro, Average::Weighted, Average::Micro]
            .map(|average| table.average(average, ConfusionMatrix::f1));
        let tied_scores = Vec::from_iter(p.x.col(1).iter().map(|value| value.floor()));
        Ok(vec![
            cells(table.counts()),
            f1.into_iter().flatten().collect(),
            vec![metrics::log_loss(&p.classes, &[0, 1, 2], model.probabilities(&p.x)?.as_ref())?],
            vec![Roc::new(&p.classes, &2, &tied_scores)?.auc()],
        ])
    }),
    ("cluster_scores", DIRECT, |p| {
        let halves = Vec::from_iter(p.x.col(0).iter().map(|&value| value > 1.0));
        Ok(singly([
            silhouette_score(&p.x, &p.classes, Metric::Euclidean)?,
            silhouette_score(&p.x, &p.classes, Metric::Manhattan)?,
            adjusted_rand_index(&p.classes, &halves)?,
        ]))
    }),
    ("cross_validation", DIRECT, |p| {
        let splitters: [&dyn Splitter; 3] =
            [&LeaveOneOut, &LeaveOneGroupOut::new(&p.classes), &ForwardInTime::new(6)];
        let scores = |it| cross_validate(&Ridge::new(5.0), &p.x, &p.targets, it, metrics::rmse);
        splitters.into_iter().map(|splitter| Ok(vec![scores(splitter)?.mean()])).collect()
    }),
    ("quantiles", DIRECT, |p| {
        let quantiles = [0.0, 0.1, 0.5, 0.975, 1.0].map(|share| quantile(&p.targets, share));
        Ok(vec![quantiles.into_iter().collect::<Result<_>>()?])
    }),
    ("binomial", DIRECT, |p| {
        let (hits, trials) = (p.last_class().iter().sum(), p.classes.len());
        Ok(vec![
            vec![Binomial::new(trials, 0.5)?.at_most(hits)],
            vec![Binomial::new(trials, 0.25)?.at_least(hits)],
            vec![lower_limit(hits, trials, 0.05)?, upper_limit(hits, trials, 0.05)?],
        ])
    }),
];
