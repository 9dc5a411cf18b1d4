"""Classifiers, by statsmodels, scikit-learn and the LIBSVM inside it, or from their definitions."""

from itertools import combinations, product
from typing import Any

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit
from sklearn.calibration import CalibratedClassifierCV
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis, QuadraticDiscriminantAnalysis
from sklearn.dummy import DummyClassifier
from sklearn.frozen import FrozenEstimator
from sklearn.isotonic import IsotonicRegression
from sklearn.linear_model import LogisticRegression
from sklearn.naive_bayes import GaussianNB
from sklearn.neighbors import KNeighborsClassifier, NearestCentroid
from sklearn.preprocessing import minmax_scale
from sklearn.svm import SVC, NuSVC, OneClassSVM
from statsmodels.discrete.discrete_model import Logit, MNLogit
from statsmodels.tools import add_constant

from problem import Answer, Array, Problem, case


def probabilities(p: Problem, estimator: Any) -> Answer:  # noqa: ANN401
    return [estimator.fit(p.x, p.classes).predict_proba(p.queries)]


def logit(p: Problem) -> Any:  # noqa: ANN401
    return Logit(p.last_class, add_constant(p.x)).fit(tol=1e-12, disp=False)


@case
def logistic(p: Problem) -> Answer:
    fit = logit(p)
    return [fit.params, fit.bse, fit.pvalues, -fit.llf]


@case
def logistic_rule(p: Problem) -> Answer:
    return [logit(p).params[1:]]


@case
def softmax(p: Problem) -> Answer:
    fit = MNLogit(p.classes, add_constant(p.x)).fit(tol=1e-12, disp=False)
    return [fit.predict(add_constant(p.queries, has_constant="add"))]


def penalised_logistic() -> Any:  # noqa: ANN401
    """With λ = 2: C is 1 / 2λ."""
    return LogisticRegression(C=0.25, solver="newton-cholesky", tol=1e-12)


@case
def penalised_softmax(p: Problem) -> Answer:
    return probabilities(p, penalised_logistic())


@case
def sigmoid_calibration(p: Problem) -> Answer:
    """Of a classifier that is not refitted, so that the folds do not matter."""
    frozen = FrozenEstimator(penalised_logistic().fit(p.x, p.last_class))
    return [CalibratedClassifierCV(frozen, method="sigmoid").fit(p.x, p.last_class).predict_proba(p.queries)]


@case
def isotonic_calibration(p: Problem) -> Answer:
    """The levels of the steps. They are fitted to Platt's targets, where CalibratedClassifierCV takes 0 and 1."""
    decide = penalised_logistic().fit(p.x, p.last_class).decision_function
    doubts = 1 / (np.bincount(p.last_class) + 2)
    levels = IsotonicRegression().fit_transform(decide(p.x), np.where(p.last_class, 1 - doubts[1], doubts[0]))
    return [np.unique(levels.round(13))]


@case
def knn_classifier(p: Problem) -> Answer:
    return probabilities(p, KNeighborsClassifier(7))


@case
def majority(p: Problem) -> Answer:
    return probabilities(p, DummyClassifier())


@case
def nearest_centroid(p: Problem) -> Answer:
    return [NearestCentroid().fit(p.x, p.classes).predict(p.queries)]


@case
def naive_bayes(p: Problem) -> Answer:
    return probabilities(p, GaussianNB(var_smoothing=0))


@case
def lda(p: Problem) -> Answer:
    return probabilities(p, LinearDiscriminantAnalysis(solver="lsqr"))


@case
def shrunk_lda(p: Problem) -> Answer:
    return probabilities(p, LinearDiscriminantAnalysis(solver="lsqr", shrinkage=0.3))


@case
def qda(p: Problem) -> Answer:
    return probabilities(p, QuadraticDiscriminantAnalysis(solver="eigen"))


@case
def ledoit_wolf_qda(p: Problem) -> Answer:
    return probabilities(p, QuadraticDiscriminantAnalysis(solver="eigen", shrinkage="auto"))


def decisions(p: Problem, machine: Any) -> Answer:  # noqa: ANN401
    """In LIBSVM, a positive value favours the earlier class of a pair."""
    machine.set_params(tol=1e-9, decision_function_shape="ovo")
    return [-machine.fit(p.x, p.classes).decision_function(p.queries)]


@case
def svc(p: Problem) -> Answer:
    return decisions(p, SVC(gamma=0.3, C=2))


@case
def linear_svc(p: Problem) -> Answer:
    return decisions(p, SVC(kernel="linear"))


@case
def polynomial_svc(p: Problem) -> Answer:
    return decisions(p, SVC(kernel="poly", degree=2, gamma=0.1, coef0=1))


@case
def balanced_svc(p: Problem) -> Answer:
    return decisions(p, SVC(gamma=0.3, class_weight="balanced"))


@case
def nu_svc(p: Problem) -> Answer:
    return decisions(p, NuSVC(gamma=0.3, nu=0.6))


@case
def one_class(p: Problem) -> Answer:
    return [OneClassSVM(gamma=0.3, nu=0.3, tol=1e-9).fit(p.x).decision_function(p.queries)]


@case
def best_line(p: Problem) -> Answer:
    """The fewest errors of a line through two points of the first two columns, each of which may go to either side."""
    points, at = np.unique(p.x[:, :2], axis=0, return_inverse=True)
    errors = []
    for a, b in combinations(range(len(points)), 2):
        along = points[b] - points[a]
        above = (points - points[a]) @ [-along[1], along[0]] > 0
        for above[a], above[b] in product([False, True], repeat=2):
            wrong = np.sum(above[at] != p.last_class)
            errors += [wrong, len(p.x) - wrong]
    return [min(errors)]


@case
def network(p: Problem) -> Answer:
    """The least objective of two sigmoid units with λ = 0.05, from several starts."""
    x = add_constant(minmax_scale(p.x, (-1, 1)))

    def objective(w: Array) -> float:
        odds = w[0] + expit(x @ w[3:].reshape(-1, 2)) @ w[1:3]
        return float(np.sum(np.logaddexp(0, odds) - p.last_class * odds) + 0.05 * w[1:] @ w[1:])

    starts = np.random.default_rng(0).normal(size=(10, 3 + 2 * x.shape[1]))
    return [min(minimize(objective, start, jac="3-point", tol=1e-8).fun for start in starts)]
