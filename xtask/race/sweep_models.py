"""Each model of the sweep: its usual job, and the scikit-learn estimator that does the same."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Literal

from sklearn import cluster, decomposition, linear_model, mixture, neighbors, svm
from sklearn.covariance import EmpiricalCovariance
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis, QuadraticDiscriminantAnalysis
from sklearn.kernel_approximation import Nystroem
from sklearn.kernel_ridge import KernelRidge
from sklearn.naive_bayes import GaussianNB
from sklearn.pipeline import make_pipeline

Shape = tuple[int, int]
Estimator = Callable[[int, int], Any]  # from the number of columns and of classes


@dataclass(frozen=True)
class Model:
    command: str  # what follows `mercer fit`, with the blanks that `Job.flags` fills
    shape: Shape  # for a fraction of a second
    wide: Shape
    peer: Estimator | None
    target: Literal["class", "quantity"] | None = None
    method: str = "predict"  # the peer's
    power: int = 1  # how the time should grow with the rows

    @property
    def verb(self) -> str:
        return "transform" if self.method == "transform" else "predict"

    @property
    def has_classes(self) -> bool:
        return self.target == "class" or "{k}" in self.command


TALL, WIDE, BROAD = (200_000, 32), (500, 4000), (5000, 400)
PAIRS, WIDE_PAIRS = (4000, 16), (1000, 2000)
PENALTIES = [0.01, 0.1, 1, 10]

MODELS = {
    "gaussian": Model("gaussian", TALL, BROAD, lambda d, k: EmpiricalCovariance(), None, "mahalanobis"),
    "ols": Model("ols", TALL, BROAD, lambda d, k: linear_model.LinearRegression(), "quantity"),
    "ridge": Model("ridge", TALL, WIDE, lambda d, k: linear_model.Ridge(), "quantity"),
    "ridge-loo": Model(
        "ridge --lambda 0.01,0.1,1,10", TALL, WIDE, lambda d, k: linear_model.RidgeCV(PENALTIES), "quantity"
    ),
    "lasso": Model("lasso --lambda {lasso}", TALL, WIDE, lambda d, k: linear_model.Lasso(0.02), "quantity"),
    "logistic": Model("logistic --lambda 0.5", TALL, WIDE, lambda d, k: linear_model.LogisticRegression(), "class"),
    "centroid": Model("centroid --priors equal", TALL, WIDE, lambda d, k: neighbors.NearestCentroid(), "class"),
    "naive-bayes": Model("naive-bayes", TALL, WIDE, lambda d, k: GaussianNB(), "class"),
    "lda": Model("lda", TALL, BROAD, lambda d, k: LinearDiscriminantAnalysis(solver="lsqr"), "class"),
    "qda": Model("qda", TALL, BROAD, lambda d, k: QuadraticDiscriminantAnalysis(solver="eigen"), "class"),
    "pca": Model("pca --components {k}", TALL, WIDE, lambda d, k: decomposition.PCA(k), None, "transform"),
    "kmeans": Model(
        "kmeans --k {k} --restarts 1 --max-iter 20", TALL, WIDE, lambda d, k: cluster.KMeans(k, max_iter=20, tol=0)
    ),
    "minibatch-kmeans": Model(
        "kmeans --k {k} --batch-size 1024 --restarts 1", TALL, WIDE, lambda d, k: cluster.MiniBatchKMeans(k)
    ),
    "mixture": Model(
        "mixture --k {k} --restarts 1 --max-iter 20 --tol 0",
        (30_000, 10),
        (3000, 200),
        lambda d, k: mixture.GaussianMixture(k, max_iter=20, tol=0),
    ),
    "klines": Model("klines --k {k} --restarts 2 --max-iter 20", (50_000, 8), (3000, 200), None, "quantity"),
    "svc-linear": Model(
        "svc --kernel linear", (50_000, 32), WIDE, lambda d, k: svm.LinearSVC(loss="hinge", dual=True), "class"
    ),
    "nystroem-ridge": Model(
        "kernel-ridge --gamma {gamma} --landmarks 100",
        (100_000, 16),
        WIDE_PAIRS,
        lambda d, k: make_pipeline(Nystroem(gamma=1 / d), linear_model.Ridge()),
        "quantity",
    ),
    "knn": Model("knn", (100_000, 4), WIDE_PAIRS, lambda d, k: neighbors.KNeighborsClassifier(n_jobs=-1), "class"),
    "knn-regression": Model(
        "knn-regression",
        (10_000, 32),
        WIDE_PAIRS,
        lambda d, k: neighbors.KNeighborsRegressor(n_jobs=-1),
        "quantity",
        power=2,
    ),
    "kde": Model(
        "kde --bandwidth 1", PAIRS, WIDE_PAIRS, lambda d, k: neighbors.KernelDensity(), None, "score_samples", 2
    ),
    "nadaraya-watson": Model("nadaraya-watson --bandwidth 1", PAIRS, WIDE_PAIRS, None, "quantity", power=2),
    "local-linear": Model("local-linear --bandwidth 1", (4000, 4), (1000, 50), None, "quantity", power=2),
    "mean-shift": Model(
        "mean-shift --bandwidth 0.5", (2000, 3), (1000, 100), lambda d, k: cluster.MeanShift(bandwidth=1), power=2
    ),
    "kmedoids": Model("kmedoids --k {k} --restarts 1", PAIRS, WIDE_PAIRS, None, power=2),
    "kernel-kmeans": Model(
        "kernel-kmeans --k {k} --gamma {gamma} --restarts 1 --max-iter 20", PAIRS, WIDE_PAIRS, None, power=2
    ),
    "kernel-pca": Model(
        "kernel-pca --components {k} --gamma {gamma}",
        (2000, 16),
        WIDE_PAIRS,
        lambda d, k: decomposition.KernelPCA(k, kernel="rbf"),
        None,
        "transform",
        2,
    ),
    "kernel-ridge": Model(
        "kernel-ridge --gamma {gamma}",
        (1500, 16),
        WIDE_PAIRS,
        lambda d, k: KernelRidge(kernel="rbf"),
        "quantity",
        power=3,
    ),
    "svc": Model("svc --gamma {gamma}", PAIRS, WIDE_PAIRS, lambda d, k: svm.SVC(gamma=1 / d), "class", power=2),
    "svr": Model("svr --gamma {gamma}", PAIRS, WIDE_PAIRS, lambda d, k: svm.SVR(gamma=1 / d), "quantity", power=2),
    "one-class": Model(
        "one-class --gamma {gamma}", PAIRS, WIDE_PAIRS, lambda d, k: svm.OneClassSVM(gamma=1 / d), power=2
    ),
}
