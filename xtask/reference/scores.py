"""Metrics, validation and intervals, by scikit-learn, statsmodels, SciPy and NumPy."""

import numpy as np
from scipy.stats import binom
from sklearn import metrics
from sklearn.linear_model import Ridge
from sklearn.model_selection import LeaveOneGroupOut, LeaveOneOut, TimeSeriesSplit, cross_val_score
from sklearn.naive_bayes import GaussianNB
from statsmodels.stats.proportion import proportion_confint

from problem import Answer, Problem, unweighted_case


@unweighted_case
def regression_metrics(p: Problem) -> Answer:
    scores = [metrics.root_mean_squared_error, metrics.mean_absolute_error, metrics.r2_score]
    return [score(p.targets, p.x[:, 0]) for score in scores]


@unweighted_case
def classification_metrics(p: Problem) -> Answer:
    fit = GaussianNB(var_smoothing=0).fit(p.x, p.classes)
    predicted = fit.predict(p.x)
    return [
        metrics.confusion_matrix(p.classes, predicted),
        [metrics.f1_score(p.classes, predicted, average=average) for average in ["macro", "weighted", "micro"]],
        metrics.log_loss(p.classes, fit.predict_proba(p.x)),
        metrics.roc_auc_score(p.last_class, np.floor(p.x[:, 1])),
    ]


@unweighted_case
def cluster_scores(p: Problem) -> Answer:
    silhouettes = [metrics.silhouette_score(p.x, p.classes, metric=metric) for metric in ["euclidean", "manhattan"]]
    return [*silhouettes, metrics.adjusted_rand_score(p.classes, p.x[:, 0] > 1)]


@unweighted_case
def cross_validation(p: Problem) -> Answer:
    splits = [LeaveOneOut().split(p.x), LeaveOneGroupOut().split(p.x, groups=p.classes), TimeSeriesSplit(6).split(p.x)]
    scoring = "neg_root_mean_squared_error"
    return [-cross_val_score(Ridge(alpha=5), p.x, p.targets, cv=cv, scoring=scoring).mean() for cv in splits]


@unweighted_case
def quantiles(p: Problem) -> Answer:
    return [np.quantile(p.targets, [0, 0.1, 0.5, 0.975, 1])]


@unweighted_case
def binomial(p: Problem) -> Answer:
    hits, trials = p.last_class.sum(), len(p.x)
    limits = proportion_confint(hits, trials, alpha=0.1, method="beta")
    return [binom.cdf(hits, trials, 0.5), binom.sf(hits - 1, trials, 0.25), limits]
