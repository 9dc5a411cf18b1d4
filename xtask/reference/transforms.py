"""Transforms, kernels and densities, by scikit-learn, SciPy and NumPy."""

import numpy as np
from scipy.stats import multivariate_normal
from sklearn.decomposition import PCA, KernelPCA
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.kernel_approximation import Nystroem
from sklearn.metrics.pairwise import laplacian_kernel, linear_kernel, polynomial_kernel, rbf_kernel
from sklearn.neighbors import KernelDensity
from sklearn.preprocessing import PolynomialFeatures, StandardScaler

from problem import Answer, Problem, case, unweighted_case


@case
def standardize(p: Problem) -> Answer:
    return [StandardScaler().fit(p.x).transform(p.queries)]


@unweighted_case
def polynomial_features(p: Problem) -> Answer:
    return [PolynomialFeatures(3, include_bias=False).fit_transform(p.queries)]


@case
def pca(p: Problem) -> Answer:
    fit = PCA(2, whiten=True, svd_solver="full").fit(p.x)
    return [fit.components_, fit.explained_variance_, fit.explained_variance_ratio_, fit.transform(p.queries)]


@case
def kernel_pca(p: Problem) -> Answer:
    fit = KernelPCA(3, kernel="rbf", gamma=0.3, eigen_solver="dense").fit(p.x)
    return [fit.eigenvalues_ / (len(p.x) - 1), fit.transform(p.queries)]


@unweighted_case
def low_rank(p: Problem) -> Answer:
    u, values, vt = np.linalg.svd(p.queries, full_matrices=False)
    return [values, (u[:, :2] * values[:2]) @ vt[:2]]


@case
def fisher(p: Problem) -> Answer:
    """scikit-learn's scores are not centred, and their signs are arbitrary."""
    fit = LinearDiscriminantAnalysis(solver="eigen").fit(p.x, p.classes)
    scores = fit.transform(p.queries) - fit.transform(p.x).mean(axis=0)
    first, *_, last = fit.transform(fit.means_)
    return [scores * np.sign(last - first)]


@unweighted_case
def kernels(p: Problem) -> Answer:
    x, z = p.queries, p.x[:3]
    polynomial = polynomial_kernel(x, z, degree=3, gamma=0.3, coef0=1)
    return [linear_kernel(x, z), polynomial, rbf_kernel(x, z, gamma=0.3), laplacian_kernel(x, z, gamma=0.3)]


@unweighted_case
def feature_map(p: Problem) -> Answer:
    return [polynomial_kernel(p.queries, degree=3, gamma=0.3, coef0=1)]


@unweighted_case
def nystroem(p: Problem) -> Answer:
    """On ten given landmarks. The features are unique only up to a rotation, which their products ignore."""
    features = Nystroem(gamma=0.3, n_components=10, random_state=0).fit(p.x[:10]).transform(p.queries)
    return [features @ features.T]


@case
def gaussian(p: Problem) -> Answer:
    mean, covariance = multivariate_normal.fit(p.x)
    return [mean, covariance, multivariate_normal(mean, covariance).logpdf(p.queries)]


@case
def kde(p: Problem) -> Answer:
    return [KernelDensity(bandwidth=0.8).fit(p.x).score_samples(p.queries)]
