"""The fastest ways to do each workload without Mercer. Each takes a workload and returns its output.

The likely winner is listed first, so that a hopeless peer is known early.
"""

import warnings
from collections.abc import Callable
from importlib import import_module

import numpy as np

from workload import Array, Flags, Formula, Peer, Workload

Options = Callable[[Workload], Flags]


def estimator(path: str, options: Options) -> Peer:
    """A peer with scikit-learn's interface; `options` maps a workload to its parameters."""
    module, name = path.rsplit(".", 1)

    def run(w: Workload) -> Array:
        model = getattr(import_module(module), name)(**options(w)).fit(w.x, w.y)
        return np.asarray(getattr(model, w.verb)(w.query))

    return run


def both(path: str, options: Options) -> dict[str, Peer]:
    return {"oneDAL": estimator(f"sklearnex.{path}", options), "scikit-learn": estimator(f"sklearn.{path}", options)}


def lloyd(w: Workload) -> Flags:
    return {"n_clusters": w.flags["k"], "init": w.files["init"], "n_init": 1, "max_iter": w.flags["max-iter"], "tol": 0}


def svm(w: Workload) -> Flags:
    options = {"C": w.flags["c"], "gamma": w.flags["gamma"], "tol": w.flags["tol"], "cache_size": 2000}
    return options | ({"epsilon": w.flags["epsilon"]} if "epsilon" in w.flags else {})


def linear_svc(**options: str | bool) -> Peer:
    return estimator("sklearn.svm.LinearSVC", lambda w: {"C": w.flags["c"]} | options)


def one_class(w: Workload) -> Flags:
    return {"nu": w.flags["nu"], "gamma": w.flags["gamma"], "tol": w.flags["tol"], "cache_size": 2000}


def faiss_kmeans(w: Workload) -> Array:
    import faiss

    model = faiss.Kmeans(w.x.shape[1], w.flags["k"], niter=w.flags["max-iter"], max_points_per_centroid=len(w.x))
    model.train(w.x, init_centroids=w.files["init"])
    return np.asarray(model.assign(w.query)[1])


def mini_batch(w: Workload) -> Flags:
    start = {"n_clusters": w.flags["k"], "init": w.files["init"], "n_init": 1, "random_state": 0}
    return start | {"batch_size": w.flags["batch-size"], "compute_labels": False}


def faiss_sampled_kmeans(w: Workload) -> Array:
    """faiss has no mini-batches. Its own way with many rows is Lloyd's iteration on 256 for each centre."""
    import faiss

    model = faiss.Kmeans(w.x.shape[1], w.flags["k"])
    model.train(w.x, init_centroids=w.files["init"].astype(np.float32))
    return np.asarray(model.assign(w.query)[1])


def majority(w: Workload, neighbours: Array) -> Array:
    return np.asarray(w.targets[neighbours].mean(1) > 0.5, dtype=np.int64)


def faiss_knn(w: Workload) -> Array:
    import faiss

    return majority(w, faiss.knn(w.query, w.x, w.flags["k"])[1])


def scipy_knn(w: Workload) -> Array:
    from scipy.spatial import KDTree

    return majority(w, KDTree(w.x, balanced_tree=False).query(w.query, w.flags["k"], workers=-1)[1])


def fasterpam(w: Workload) -> Array:
    import kmedoids
    from sklearn.metrics import pairwise_distances

    return np.asarray(kmedoids.fasterpam(pairwise_distances(w.x, squared=True), w.flags["k"], random_state=0).labels)


def sklearn_mixture(w: Workload) -> Array:
    """Given a whole start, it runs no k-means. A tiny variance gives each row to its nearest mean."""
    from sklearn.exceptions import ConvergenceWarning
    from sklearn.mixture import GaussianMixture

    k, d = w.files["init"].shape
    start = {"means_init": w.files["init"], "weights_init": [1 / k] * k, "precisions_init": [1e6 * np.eye(d)] * k}
    model = GaussianMixture(k, max_iter=w.flags["max-iter"], tol=w.flags["tol"], **start)
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        return np.asarray(model.fit(w.x).predict(w.query))


def one_blas_thread(peer: Peer) -> Peer:
    """On narrow matrices, threads can cost more than they save."""

    def run(w: Workload) -> Array:
        from threadpoolctl import threadpool_limits

        with threadpool_limits(1):
            return peer(w)

    return run


def sklearn_silhouette(**options: int) -> Peer:
    def run(w: Workload) -> Array:
        from sklearn.metrics import silhouette_score

        return np.asarray(silhouette_score(w.x, w.y, **options))

    return run


def rbf(a: Array, b: Array, gamma: float) -> Array:
    k: Array = (2 * gamma * a) @ b.T
    k -= gamma * (a * a).sum(1)[:, None]
    k -= gamma * (b * b).sum(1)
    np.exp(k, out=k)
    return k


def numpy_kernel_kmeans(w: Workload) -> Array:
    gram, labels = rbf(w.x, w.x, w.flags["gamma"]), w.files["init-labels"]
    for _ in range(w.flags["max-iter"]):
        member = np.eye(w.flags["k"])[labels]
        member /= np.maximum(member.sum(0), 1)
        mean_kernel = (member.T @ gram).T
        previous, labels = labels, ((member * mean_kernel).sum(0) - 2 * mean_kernel).argmin(1)
        if np.array_equal(previous, labels):
            break
    return labels[: len(w.query)]


def sklearn_kernel_ridge(w: Workload) -> Array:
    from sklearn.kernel_ridge import KernelRidge

    model = KernelRidge(alpha=w.flags["lambda"], kernel="rbf", gamma=w.flags["gamma"])
    return np.asarray(model.fit(w.x, w.targets - w.targets.mean()).predict(w.query) + w.targets.mean())


def nystroem_ridge(package: str) -> Peer:
    def run(w: Workload) -> Array:
        from sklearn.kernel_approximation import Nystroem

        features = Nystroem(gamma=w.flags["gamma"], n_components=w.flags["landmarks"], random_state=0)
        features.fit(w.x if w.landmarks is None else w.landmarks)
        model = import_module(f"{package}.linear_model").Ridge(alpha=w.flags["lambda"], copy_X=False)
        return np.asarray(model.fit(features.transform(w.x), w.y).predict(features.transform(w.query)))

    return run


def sklearn_kernel_pca(solver: str) -> Peer:
    return estimator(
        "sklearn.decomposition.KernelPCA",
        lambda w: {
            "n_components": w.flags["components"],
            "kernel": "rbf",
            "gamma": w.flags["gamma"],
            "eigen_solver": solver,
        },
    )


def log_density(w: Workload, query: Array) -> Array:
    h, (n, d) = w.flags["bandwidth"], w.x.shape
    return np.asarray(np.log(rbf(query, w.x, 0.5 / h**2).sum(1) / n) - d / 2 * np.log(2 * np.pi * h * h))


def smooth(w: Workload, query: Array) -> Array:
    weights = rbf(query, w.x, 0.5 / w.flags["bandwidth"] ** 2)
    return np.asarray(weights @ w.targets / weights.sum(1))


def in_blocks(formula: Formula) -> Peer:
    """The formula over cache-sized blocks of queries, on every core."""

    def run(w: Workload) -> Array:
        from concurrent.futures import ThreadPoolExecutor
        from os import cpu_count

        from threadpoolctl import threadpool_limits

        blocks = np.array_split(w.query, len(w.query) // 32)
        with threadpool_limits(1), ThreadPoolExecutor(cpu_count()) as pool:
            return np.concatenate(list(pool.map(lambda block: formula(w, block), blocks)))

    return run


def sklearn_kde(w: Workload) -> Array:
    from sklearn.neighbors import KernelDensity

    return np.asarray(KernelDensity(bandwidth=w.flags["bandwidth"], rtol=1e-9).fit(w.x).score_samples(w.query))


def bootstrap(refit: Callable[[Array, Array], Array]) -> Peer:
    """The coefficients' standard errors. The powers and the resamples are made once, outside the loop."""

    def run(w: Workload) -> Array:
        powers = np.vander(w.x[:, 0], w.flags["degree"] + 1, increasing=True)
        resamples = np.random.default_rng(0).integers(len(powers), size=(w.flags["resamples"], len(powers)))
        return np.asarray(np.std([refit(powers[rows], w.targets[rows]) for rows in resamples], axis=0, ddof=1))

    return run


def sklearn_refit(powers: Array, y: Array) -> Array:
    from sklearn.linear_model import LinearRegression

    return np.asarray(LinearRegression().fit(powers[:, 1:], y).coef_)


def penalties(w: Workload) -> list[float]:
    return [float(p) for p in w.flags["lambda"].split(",")]


def lasso(w: Workload) -> Flags:
    return {"alpha": w.flags["lambda"] / (2 * len(w.x))}


def discriminant(name: str, **options: str) -> Peer:
    return estimator(f"sklearn.discriminant_analysis.{name}DiscriminantAnalysis", lambda w: options)


def sklearn_pca(solver: str) -> Peer:
    return estimator(
        "sklearn.decomposition.PCA", lambda w: {"n_components": w.flags["components"], "svd_solver": solver}
    )


numpy_smoother = in_blocks(smooth)
KMEANS = both("cluster.KMeans", lloyd) | {
    "scikit-learn elkan": estimator("sklearn.cluster.KMeans", lambda w: lloyd(w) | {"algorithm": "elkan"})
}
MINI_BATCH = {"faiss": faiss_sampled_kmeans, "scikit-learn": estimator("sklearn.cluster.MiniBatchKMeans", mini_batch)}
BOOTSTRAP = {
    "numpy lstsq": bootstrap(lambda a, y: np.linalg.lstsq(a, y)[0][1:]),
    "numpy normal equations": bootstrap(lambda a, y: np.linalg.solve(a.T @ a, a.T @ y)[1:]),
    "scikit-learn": bootstrap(sklearn_refit),
}
KDE = {"numpy": in_blocks(log_density), "scikit-learn": sklearn_kde}
MIXTURE = {"scikit-learn": sklearn_mixture, "scikit-learn 1 thread": one_blas_thread(sklearn_mixture)}
SILHOUETTE = {
    "scikit-learn": sklearn_silhouette(),
    "scikit-learn jobs": sklearn_silhouette(working_memory=128, n_jobs=-1),
}
KERNEL_RIDGE = {"scikit-learn": sklearn_kernel_ridge}
NYSTROEM_RIDGE = {"scikit-learn": nystroem_ridge("sklearn"), "oneDAL": nystroem_ridge("sklearnex")}
KERNEL_PCA = {"scikit-learn": sklearn_kernel_pca("randomized"), "scikit-learn arpack": sklearn_kernel_pca("arpack")}
SVC = both("svm.SVC", svm)
SVR = both("svm.SVR", svm)
SVC_LINEAR = {"scikit-learn": linear_svc(dual=False), "scikit-learn hinge": linear_svc(loss="hinge", dual=True)}
ONE_CLASS = {"scikit-learn": estimator("sklearn.svm.OneClassSVM", one_class)}
PCA_TALL = both("decomposition.PCA", lambda w: {"n_components": w.flags["components"]})
PCA_WIDE = {"scikit-learn": sklearn_pca("randomized"), "scikit-learn arpack": sklearn_pca("arpack")}
LDA = {"scikit-learn lsqr": discriminant("Linear", solver="lsqr"), "scikit-learn": discriminant("Linear")}
QDA = {"scikit-learn": discriminant("Quadratic"), "scikit-learn eigen": discriminant("Quadratic", solver="eigen")}
LOGISTIC = both("linear_model.LogisticRegression", lambda w: {"C": 0.5 / w.flags["lambda"]})
RIDGE = both("linear_model.Ridge", lambda w: {"alpha": penalties(w)[0]})
LASSO = {
    "scikit-learn": estimator("sklearn.linear_model.Lasso", lasso),
    "oneDAL": estimator("daal4py.sklearn.linear_model.Lasso", lasso),
    "scikit-learn precompute": estimator("sklearn.linear_model.Lasso", lambda w: lasso(w) | {"precompute": True}),
    "scikit-learn lars": estimator("sklearn.linear_model.LassoLars", lasso),
}
RIDGE_LOO = {"scikit-learn": estimator("sklearn.linear_model.RidgeCV", lambda w: {"alphas": penalties(w)})}
KNN_BRUTE = both("neighbors.KNeighborsClassifier", lambda w: {"n_neighbors": w.flags["k"], "n_jobs": -1})
KNN_TREE = KNN_BRUTE | {"scipy": scipy_knn}
