"""Clusterings, by scikit-learn and the kmedoids package, or from their definitions."""

from collections.abc import Callable

import numpy as np
from kmedoids import fasterpam
from scipy.spatial.distance import cdist
from scipy.special import softmax
from sklearn.cluster import KMeans
from sklearn.metrics.pairwise import rbf_kernel
from sklearn.mixture import GaussianMixture
from statsmodels.tools import add_constant

from problem import Answer, Array, Problem, case


@case
def kmeans(p: Problem) -> Answer:
    fit = KMeans(3, init=p.queries[:3], tol=0).fit(p.x)
    return [fit.cluster_centers_, fit.inertia_]


@case
def mini_batch_kmeans(p: Problem) -> Answer:
    """The least inertia of many plain runs."""
    return [KMeans(2, n_init=50, tol=0, random_state=0).fit(p.x).inertia_]


@case
def kmedoids(p: Problem) -> Answer:
    matrices = [cdist(p.x, p.x, metric) for metric in ["sqeuclidean", "euclidean", "cityblock"]]
    return [min(fasterpam(matrix, 3, random_state=seed).loss for seed in range(30)) for matrix in matrices]


def alternate(labels: Array, costs: Callable[[Array], Array]) -> float:
    """Moves each row to its cheapest cluster until none moves. `costs` prices every row in a cluster of given rows."""
    while True:
        table = np.array([costs(labels == cluster) for cluster in range(labels.max() + 1)])
        if np.array_equal(table.argmin(axis=0), labels):
            return float(table.min(axis=0).sum())
        labels = table.argmin(axis=0)


@case
def kernel_kmeans(p: Problem) -> Answer:
    gram = rbf_kernel(p.x, gamma=0.3)
    return [alternate(p.classes, lambda rows: 1 - 2 * gram[rows].mean(axis=0) + gram[np.ix_(rows, rows)].mean())]


@case
def klines(p: Problem) -> Answer:
    x = add_constant(p.x)
    return [alternate(p.last_class, lambda rows: (p.targets - x @ np.linalg.lstsq(x[rows], p.targets[rows])[0]) ** 2)]


@case
def mean_shift(p: Problem) -> Answer:
    """The mode that each query climbs to. scikit-learn's MeanShift has a flat kernel."""
    points = p.queries
    for _ in range(5000):
        points = softmax(-cdist(points, p.x, "sqeuclidean") / (2 * 0.8**2), axis=1) @ p.x
    return [points]


def mixture(p: Problem, kind: str) -> Answer:
    """EM from the rows nearest to the first two queries, with no regularisation."""
    nearest = cdist(p.x, p.queries[:2]).argmin(axis=1)
    groups = [p.x[nearest == component] for component in range(2)]
    weights = np.bincount(nearest) / len(p.x)
    covariances = np.array([np.cov(group.T, bias=True) for group in groups])
    variances = np.diagonal(covariances, axis1=1, axis2=2)
    precisions = {
        "full": np.linalg.inv(covariances),
        "tied": np.linalg.inv(np.tensordot(weights, covariances, 1)),
        "diag": 1 / variances,
        "spherical": 1 / variances.mean(axis=1),
    }
    means = [group.mean(axis=0) for group in groups]
    start = {"weights_init": weights, "means_init": means, "precisions_init": precisions[kind]}
    fit = GaussianMixture(2, covariance_type=kind, reg_covar=0, tol=1e-14, max_iter=100_000, **start).fit(p.x)
    return [fit.score(p.x) * len(p.x), fit.bic(p.x), fit.score_samples(p.queries)]


@case
def full_mixture(p: Problem) -> Answer:
    return mixture(p, "full")


@case
def shared_mixture(p: Problem) -> Answer:
    return mixture(p, "tied")


@case
def diagonal_mixture(p: Problem) -> Answer:
    return mixture(p, "diag")


@case
def spherical_mixture(p: Problem) -> Answer:
    return mixture(p, "spherical")
