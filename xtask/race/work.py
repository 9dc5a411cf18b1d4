"""The work in each job by the textbook, and the least time that the machine's limits allow for it."""

from math import log2
from typing import NamedTuple, TypedDict

from workload import Workload


class Limits(TypedDict):
    """Per second, on all cores: multiply-adds in each precision, and bytes read from memory."""

    float64: float
    float32: float
    bytes: float


class Work(NamedTuple):
    multiply_adds: float
    precision: str
    bytes: float
    stand_in: str | None  # what is counted in place of an algorithm whose work depends on the values

    def least_seconds(self, limits: Limits) -> float:
        peak = limits["float32"] if self.precision == "float32" else limits["float64"]
        return max(self.multiply_adds / peak, self.bytes / limits["bytes"])


def textbook(w: Workload) -> Work:
    """A symmetric product counts half. Exponentials and comparisons count nothing."""
    (n, d), q = w.x.shape, len(w.query)
    k: int = w.flags.get("k") or w.flags.get("components", 0)
    steps: int = w.flags.get("max-iter", 0)
    scatter, gram = n * d * d / 2, n * n * d / 2

    def work(multiply_adds: float, passes: int = 1, stand_in: str | None = None) -> Work:
        queries = 0 if w.example else w.query.nbytes
        return Work(multiply_adds, w.x.dtype.name, passes * w.x.nbytes + queries, stand_in)

    if w.csv:
        return Work(0, w.x.dtype.name, w.csv.stat().st_size, None)
    match w.model:
        case "kmeans" if "batch-size" in w.flags:
            return work(q * k * d, stand_in="one pass")
        case "logistic" | "svc" if w.flags.get("kernel") != "rbf":
            return work((n + q) * d, stand_in="one pass")
        case "pca" if d > n:
            return work((n + q) * d * k, stand_in="one pass")
        case "knn" if 2**d < n:
            return work((n + q) * d * log2(n), stand_in="one descent of a tree for each row")
        case "kernel-kmeans" | "kernel-pca" | "kmedoids" | "svc" | "svr" | "one-class":
            return work(gram + q * (k if w.model == "kmedoids" else n) * d, stand_in="one evaluation of all pairs")
        case "kmeans":
            return work((steps * n + q) * k * d, steps)
        case "mixture":
            return work((2 * steps * n + q) * k * d * d / 2, steps)
        case "kernel-ridge" if m := w.flags.get("landmarks"):
            return work((n + q) * m * d + n * m * m / 2 + m**3 / 6)
        case "kernel-ridge":
            return work(gram + n**3 / 6 + q * n * d)
        case "silhouette":
            return work(gram)
        case "kde" | "nadaraya-watson" | "knn":
            return work(q * n * d)
        case "pca":
            return work(scatter + q * d * k)
        case "qda":
            return work(scatter + q * len(set(w.targets)) * d * d / 2)
        case "ridge" if commas := w.flags["lambda"].count(","):
            return work(3 * scatter + 2 * n * d * (commas + 1), passes=2)
        case "ridge" | "lasso" | "lda":
            return work(scatter)
        case "bootstrap":
            p = w.flags["degree"] + 1
            return work(w.flags["resamples"] * (n * p * p / 2 + p**3 / 6))
    raise ValueError(f"no formula gives the work of {w.model}")
