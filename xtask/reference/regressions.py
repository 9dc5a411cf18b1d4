"""Regressions, by statsmodels, scikit-learn and the LIBSVM inside it."""

import numpy as np
from sklearn.kernel_ridge import KernelRidge
from sklearn.linear_model import ElasticNet, Ridge, RidgeCV
from sklearn.neighbors import KNeighborsRegressor
from sklearn.svm import SVR
from statsmodels.nonparametric.kernel_regression import KernelReg
from statsmodels.regression.linear_model import OLS
from statsmodels.tools import add_constant

from problem import Answer, Problem, case, unweighted_case


@case
def ols(p: Problem) -> Answer:
    fit = OLS(p.targets, add_constant(p.x)).fit()
    new = fit.get_prediction(add_constant(p.queries, has_constant="add"))
    tests = [fit.params, fit.bse, fit.pvalues]
    return [*tests, fit.rsquared, fit.rsquared_adj, fit.fvalue, new.conf_int(), new.conf_int(obs=True)]


@case
def ols_without_intercept(p: Problem) -> Answer:
    fit = OLS(p.targets, p.x).fit()
    return [fit.params, fit.rsquared, fit.rsquared_adj, fit.fvalue]


@unweighted_case
def gradient_descent(p: Problem) -> Answer:
    return [OLS(p.targets, p.x).fit().params]


@case
def ridge(p: Problem) -> Answer:
    fit = Ridge(alpha=5, solver="svd").fit(p.x, p.targets)
    return [fit.coef_, fit.intercept_]


@unweighted_case
def ridge_by_leave_one_out(p: Problem) -> Answer:
    fit = RidgeCV(alphas=[0.01, 1, 100]).fit(p.x, p.targets)
    return [fit.alpha_, -fit.best_score_, fit.coef_]


def penalised(p: Problem, penalty: float, share: float) -> Answer:
    """scikit-learn divides the squared error by 2n, and halves the squared penalty."""
    l1, l2 = penalty * share / (2 * len(p.x)), penalty * (1 - share) / len(p.x)
    fit = ElasticNet(alpha=l1 + l2, l1_ratio=l1 / (l1 + l2), tol=1e-14, max_iter=100_000).fit(p.x, p.targets)
    return [fit.coef_, fit.intercept_]


@case
def lasso(p: Problem) -> Answer:
    return penalised(p, 30, 1)


@case
def elastic_net(p: Problem) -> Answer:
    return penalised(p, 30, 0.5)


@case
def knn_regressor(p: Problem) -> Answer:
    return [KNeighborsRegressor(5).fit(p.x, p.targets).predict(p.queries)]


@case
def kernel_ridge(p: Problem) -> Answer:
    """scikit-learn's does not centre the targets."""
    mean = p.targets.mean()
    return [mean + KernelRidge(alpha=0.5, kernel="rbf", gamma=0.3).fit(p.x, p.targets - mean).predict(p.queries)]


def smoothed(p: Problem, kind: str) -> Answer:
    width = p.x.shape[1]
    return [KernelReg(p.targets, p.x, "c" * width, kind, bw=np.full(width, 1.2), rng=0).fit(p.queries)[0]]


@case
def nadaraya_watson(p: Problem) -> Answer:
    return smoothed(p, "lc")


@case
def local_linear(p: Problem) -> Answer:
    return smoothed(p, "ll")


@case
def svr(p: Problem) -> Answer:
    return [SVR(gamma=0.3, C=2, epsilon=0.2, tol=1e-9).fit(p.x, p.targets).predict(p.queries)]


@case
def linear_svr(p: Problem) -> Answer:
    return [SVR(kernel="linear", tol=1e-9).fit(p.x, p.targets).predict(p.queries)]
