"""The benchmark's workloads: data, Mercer's flags, the peers, and what counts as the same work."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np
from numpy.random import Generator
from numpy.typing import DTypeLike

import peers
import reading
from workload import Array, Flags, Formula, Loss, Peers, Workload

# The rows whose geometric mean is the project's target.
CORE = """
kmeans-narrow kmeans-many kmeans-f32 kernel-kmeans kmedoids kde nadaraya-watson svc-fit svc-predict svc-multiclass svr
pca-tall pca-wide lda qda logistic ridge ridge-loo knn-low knn-f32
""".split()


class Row(NamedTuple):
    """A line of the race. Its data is large, so it is built only on request."""

    model: str
    build: Callable[[], Workload]


def blobs(rng: Generator, n: int, d: int, k: int, spread: float) -> tuple[Array, Array]:
    """Overlapping Gaussian classes whose variance decays along randomly rotated axes."""
    labels = rng.integers(k, size=n)
    x = rng.normal(size=(k, d))[labels] * spread + rng.normal(size=(n, d))
    rotation = np.linalg.qr(rng.normal(size=(d, d)))[0]
    return (x * np.arange(1, d + 1) ** -0.35) @ rotation, labels


def curved(rng: Generator, n: int, d: int) -> tuple[Array, Array]:
    x = rng.normal(size=(n, d))
    return x, x[:, 0] * x[:, 1] + np.sin(2 * x[:, 2]) + 0.3 * rng.normal(size=n)


def log_inertia(w: Workload, labels: Array) -> float:
    groups = (w.query[labels == c].astype(float) for c in np.unique(labels))
    return float(np.log(sum(((g - g.mean(0)) ** 2).sum() for g in groups)))


def mixture_surprise(w: Workload, labels: Array) -> float:
    """Minus the queries' mean log density, under the mixture that has a Gaussian fitted to each cluster."""
    from scipy.stats import multivariate_normal

    groups = (w.query[labels == c] for c in np.unique(labels))
    density = sum(len(g) / len(labels) * multivariate_normal(g.mean(0), np.cov(g.T)).pdf(w.query) for g in groups)
    return float(-np.log(density).mean())


def silhouette_error(w: Workload, out: Array) -> float:
    """Against the definition, with each distance taken from differences."""
    from scipy.spatial.distance import cdist

    member = w.targets[:, None] == np.unique(w.targets)
    sums, sizes = peers.in_blocks(lambda w, rows: cdist(rows, w.x) @ member)(w), member.sum(0)
    within = sums[member] / (member @ sizes - 1)
    nearest = np.where(member, np.inf, sums / sizes).min(1)
    return float(abs(out - np.mean((nearest - within) / np.maximum(nearest, within))))


def bootstrap_error(w: Workload, out: Array) -> float:
    """The largest relative error, against 200,000 other resamples. Chance alone gives a few percent."""
    rows = np.random.default_rng(1).integers(len(w.x), size=(200_000, len(w.x)))
    powers = np.vander(w.x[:, 0], w.flags["degree"] + 1, increasing=True)[rows]
    fits = np.linalg.solve(powers.mT @ powers, powers.mT @ w.targets[rows, None])
    return float(np.abs(out / fits[:, 1:, 0].std(0) - 1).max())


def error_rate(w: Workload, out: Array) -> float:
    return float(np.mean(out != w.truth))


def rmse(w: Workload, out: Array) -> float:
    return float(np.sqrt(np.mean((out - w.truth) ** 2)))


def lost_log_variance(w: Workload, out: Array) -> float:
    return float(-np.log(out.var(0).sum()))


def head_error(exact: Formula) -> Loss:
    """The largest error on the first 200 queries, against the plain formula."""
    return lambda w, out: float(np.abs(out[:200] - exact(w, w.query[:200])).max())


def supervised(
    model: str, x: Array, y: Array, held: int, flags: Flags, peers: Peers, loss: Loss, slack: float
) -> Workload:
    return Workload(model, x[held:], x[:held], flags, peers, loss, slack, y=y[held:], truth=y[:held])


def kmeans(rng: Generator, n: int, d: int, k: int, dtype: DTypeLike = np.float64) -> Workload:
    x = blobs(rng, n, d, 2 * k, 1.0)[0].astype(dtype)
    rivals = peers.KMEANS | ({"faiss": peers.faiss_kmeans} if dtype == np.float32 else {})
    flags = {"k": k, "max-iter": 20, "tol": 0}
    return Workload("kmeans", x, x[:20_000], flags, rivals, log_inertia, 2e-3, files={"init": x[:k]})


def mini_batch_kmeans(rng: Generator, n: int, d: int, k: int) -> Workload:
    x, flags = blobs(rng, n, d, 2 * k, 1.0)[0], {"k": k, "batch-size": 1024}
    return Workload("kmeans", x, x[:100_000], flags, peers.MINI_BATCH, log_inertia, 2e-3, files={"init": x[:k]})


def kernel_kmeans(rng: Generator, n: int, d: int, k: int) -> Workload:
    x = blobs(rng, n, d, k, 1.0)[0]
    flags = {"k": k, "kernel": "rbf", "gamma": 1 / d, "max-iter": 20}
    start = {"init-labels": rng.integers(k, size=n)}
    rivals = {"numpy": peers.numpy_kernel_kmeans}
    return Workload("kernel-kmeans", x, x[:1000], flags, rivals, log_inertia, 2e-2, files=start)


def kmedoids(rng: Generator, n: int, d: int, k: int) -> Workload:
    x = blobs(rng, n, d, k, 1.5)[0]
    flags = {"k": k, "restarts": 1}
    return Workload("kmedoids", x, x, flags, {"FasterPAM": peers.fasterpam}, log_inertia, 2e-2)


def mixture(rng: Generator, n: int, d: int, k: int) -> Workload:
    x = blobs(rng, n, d, k, 1.0)[0]
    flags = {"k": k, "covariance": "full", "max-iter": 20, "tol": 0}
    return Workload("mixture", x, x[:20_000], flags, peers.MIXTURE, mixture_surprise, 2e-3, files={"init": x[:k]})


def silhouette(rng: Generator, n: int, d: int, k: int) -> Workload:
    x, labels = blobs(rng, n, d, k, 1.5)
    return Workload("silhouette", x, x, {}, peers.SILHOUETTE, silhouette_error, 1e-12, y=labels, example=True)


def bootstrap(rng: Generator, n: int, resamples: int) -> Workload:
    x = np.linspace(-2, 2, n)
    y, flags = x**3 - x**2 + rng.normal(size=n), {"degree": 3, "resamples": resamples}
    rows = x[:, None]
    return Workload("bootstrap", rows, rows, flags, peers.BOOTSTRAP, bootstrap_error, 0.1, y=y, example=True)


def kde(rng: Generator, n: int, d: int) -> Workload:
    x = blobs(rng, 2 * n, d, 8, 2.0)[0]
    return Workload("kde", x[:n], x[n:], {"bandwidth": 0.3}, peers.KDE, head_error(peers.log_density), 1e-9)


def smoother(rng: Generator, n: int, d: int) -> Workload:
    x, y = curved(rng, 2 * n, d)
    return supervised(
        "nadaraya-watson",
        x,
        y,
        n,
        flags={"bandwidth": 0.3},
        peers={"numpy": peers.numpy_smoother},
        loss=head_error(peers.smooth),
        slack=1e-9,
    )


def svc(rng: Generator, n: int, d: int, held: int, classes: int = 2) -> Workload:
    x, y = curved(rng, n + held, d) if classes == 2 else blobs(rng, n + held, d, classes, 0.45)
    y = (y > 0).astype(np.int64) if classes == 2 else y
    flags = {"kernel": "rbf", "gamma": 1 / d, "c": 1.0, "tol": 1e-3}
    return supervised("svc", x, y, held, flags=flags, peers=peers.SVC, loss=error_rate, slack=3e-3)


def svr(rng: Generator, n: int, d: int) -> Workload:
    x, y = curved(rng, n + 2000, d)
    flags = {"kernel": "rbf", "gamma": 1 / d, "c": 1.0, "epsilon": 0.1, "tol": 1e-3}
    return supervised("svr", x, y, 2000, flags=flags, peers=peers.SVR, loss=rmse, slack=1e-3)


def one_class(rng: Generator, n: int, d: int) -> Workload:
    """The last tenth of the queries is twice as spread as the training rows, and counts as outliers."""
    x, truth = blobs(rng, n + 2000, d, 8, 1.0)[0], np.repeat([1, -1], [1800, 200])
    query = x[:2000] * np.where(truth == 1, 1, 2)[:, None]
    flags = {"kernel": "rbf", "gamma": 1 / d, "nu": 0.1, "tol": 1e-3}
    return Workload("one-class", x[2000:], query, flags, peers.ONE_CLASS, error_rate, 1e-3, truth=truth)


def kernel_ridge(rng: Generator, n: int, d: int) -> Workload:
    x, y = curved(rng, n + 2000, d)
    flags = {"gamma": 1 / d, "lambda": 0.1}
    return supervised("kernel-ridge", x, y, 2000, flags=flags, peers=peers.KERNEL_RIDGE, loss=rmse, slack=1e-8)


def nystroem_ridge(rng: Generator, n: int, d: int, landmarks: int) -> Workload:
    """The peers get Mercer's landmarks, since the luck of the draw moves the error by about 0.01."""
    x, y = curved(rng, n + 20_000, d)
    flags = {"gamma": 1 / d, "lambda": 0.1, "landmarks": landmarks}
    return supervised("kernel-ridge", x, y, 20_000, flags=flags, peers=peers.NYSTROEM_RIDGE, loss=rmse, slack=5e-3)


def kernel_pca(rng: Generator, n: int, d: int, k: int) -> Workload:
    x, flags = blobs(rng, n, d, 8, 1.0)[0], {"components": k, "gamma": 1 / d}
    return Workload("kernel-pca", x, x[:2000], flags, peers.KERNEL_PCA, lost_log_variance, 1e-4, verb="transform")


def pca(rng: Generator, n: int, d: int, k: int) -> Workload:
    rank = min(d, 200)
    x = (rng.normal(size=(n, rank)) / np.arange(1, rank + 1) ** 0.7) @ rng.normal(size=(rank, d))
    x += 0.3 * rng.normal(size=(n, d))
    rivals = peers.PCA_TALL if n > 10 * d else peers.PCA_WIDE
    return Workload("pca", x, x[:2000], {"components": k}, rivals, lost_log_variance, 1e-4, verb="transform")


def classifier(
    model: str,
    rivals: Peers,
    flags: Flags,
    rng: Generator,
    n: int,
    d: int,
    k: int,
    held: int = 5000,
    dtype: DTypeLike = np.float64,
) -> Workload:
    x, y = blobs(rng, n + held, d, k, 2.0 / np.sqrt(d))
    return supervised(model, x.astype(dtype), y, held, flags=flags, peers=rivals, loss=error_rate, slack=3e-3)


def ridge(rng: Generator, n: int, d: int, penalties: Sequence[float] | Array) -> Workload:
    x = blobs(rng, n + 2000, d, 4, 1.0)[0]
    y = x @ rng.normal(size=d) + rng.normal(size=len(x))
    flags = {"lambda": ",".join(f"{p:.6g}" for p in penalties)}
    rivals = peers.RIDGE if len(penalties) == 1 else peers.RIDGE_LOO
    return supervised("ridge", x, y, 2000, flags=flags, peers=rivals, loss=rmse, slack=1e-4)


def lasso(rng: Generator, n: int, d: int) -> Workload:
    """A tenth of the correlated columns matter, and the penalty is a hundredth of the one that keeps none."""
    x = blobs(rng, n + 2000, d, 4, 1.0)[0]
    y = x[:, : d // 10] @ rng.normal(size=d // 10) + rng.normal(size=len(x))
    flags = {"lambda": 0.02 * np.abs((y - y.mean()) @ x).max()}
    return supervised("lasso", x, y, 2000, flags=flags, peers=peers.LASSO, loss=rmse, slack=1e-4)


def catalogue(seed: int) -> dict[str, Row]:
    """Seed 0 gives the round shapes below; any other seed moves every size by up to a quarter."""
    rng = np.random.default_rng(seed)

    def s(size: int) -> int:
        return max(2, round(size * rng.uniform(0.75, 1.25))) if seed else size

    linear = {"kernel": "linear", "c": 1.0}
    knn_f32 = peers.KNN_BRUTE | {"faiss": peers.faiss_knn}
    return {
        "read-csv": Row("gaussian", lambda: reading.workload(rng, s(1_000_000), s(30))),
        "kmeans-narrow": Row("kmeans", lambda: kmeans(rng, s(1_000_000), s(8), s(16))),
        "kmeans-many": Row("kmeans", lambda: kmeans(rng, s(200_000), s(64), s(256))),
        "kmeans-f32": Row("kmeans", lambda: kmeans(rng, s(60_000), s(784), s(100), np.float32)),
        "minibatch-kmeans": Row("kmeans", lambda: mini_batch_kmeans(rng, s(1_000_000), s(32), s(100))),
        "kernel-kmeans": Row("kernel-kmeans", lambda: kernel_kmeans(rng, s(10_000), s(16), s(8))),
        "kernel-ridge": Row("kernel-ridge", lambda: kernel_ridge(rng, s(10_000), s(10))),
        "nystroem-ridge": Row("kernel-ridge", lambda: nystroem_ridge(rng, s(200_000), s(10), s(1000))),
        "kernel-pca": Row("kernel-pca", lambda: kernel_pca(rng, s(10_000), s(16), s(10))),
        "kmedoids": Row("kmedoids", lambda: kmedoids(rng, s(10_000), s(16), s(20))),
        "mixture": Row("mixture", lambda: mixture(rng, s(100_000), s(10), s(8))),
        "silhouette": Row("silhouette", lambda: silhouette(rng, s(20_000), s(16), s(8))),
        "bootstrap": Row("bootstrap", lambda: bootstrap(rng, s(21), s(10_000))),
        "kde": Row("kde", lambda: kde(rng, s(20_000), 3)),
        "nadaraya-watson": Row("nadaraya-watson", lambda: smoother(rng, s(20_000), 3)),
        "svc-fit": Row("svc", lambda: svc(rng, s(20_000), s(20), 2000)),
        "svc-predict": Row("svc", lambda: svc(rng, s(4000), s(20), s(100_000))),
        "svc-multiclass": Row("svc", lambda: svc(rng, s(15_000), s(100), 2000, classes=10)),
        "svc-linear": Row(
            "svc", lambda: classifier("svc", peers.SVC_LINEAR, linear, rng, s(300_000), s(50), 2, 50_000)
        ),
        "one-class": Row("one-class", lambda: one_class(rng, s(20_000), s(20))),
        "svr": Row("svr", lambda: svr(rng, s(12_000), s(12))),
        "pca-tall": Row("pca", lambda: pca(rng, s(200_000), s(256), s(16))),
        "pca-wide": Row("pca", lambda: pca(rng, s(3000), s(10_000), s(20))),
        "lda": Row("lda", lambda: classifier("lda", peers.LDA, {}, rng, s(300_000), s(100), s(10))),
        "qda": Row("qda", lambda: classifier("qda", peers.QDA, {}, rng, s(200_000), s(50), s(10), 50_000)),
        "logistic": Row(
            "logistic", lambda: classifier("logistic", peers.LOGISTIC, {"lambda": 0.5}, rng, s(300_000), s(50), 2)
        ),
        "ridge": Row("ridge", lambda: ridge(rng, s(500_000), s(128), [1.0])),
        "ridge-loo": Row("ridge", lambda: ridge(rng, s(100_000), s(128), np.logspace(-3, 4, 50))),
        "lasso": Row("lasso", lambda: lasso(rng, s(100_000), s(500))),
        "knn-low": Row("knn", lambda: classifier("knn", peers.KNN_TREE, {"k": 5}, rng, s(300_000), 4, 2, 100_000)),
        "knn-f32": Row(
            "knn", lambda: classifier("knn", knn_f32, {"k": 5}, rng, s(60_000), s(128), 2, 10_000, np.float32)
        ),
    }
