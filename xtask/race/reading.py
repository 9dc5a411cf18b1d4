"""The one job whose time is that of reading a file, and which has a limit on memory."""

import sys
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import cast

import numpy as np
from numpy.random import Generator

from workload import Array, Workload

MOST_MATRICES = 2.5


@cache
def scratch() -> TemporaryDirectory[str]:
    """A folder that lasts as long as the process."""
    return TemporaryDirectory()


def workload(rng: Generator, n: int, d: int) -> Workload:
    """Normal numbers with all their digits, as pandas and polars write them."""
    import polars

    x, path = rng.normal(size=(n, d)), Path(scratch().name, "x.csv")
    polars.DataFrame(x, orient="row").write_csv(path)
    return Workload("gaussian", x, x, {}, {"polars": polars_frame}, mean_error, 1e-14, csv=path)


def polars_frame(w: Workload) -> Array:
    """It is not charged for turning its columns into a matrix."""
    import polars

    return cast(Array, polars.read_csv(w.csv))


def mean_error(w: Workload, out: Array) -> float:
    return float(np.abs(np.asarray(out).mean(0) - w.x.mean(0)).max())


def check_memory(peak_bytes: int, w: Workload) -> None:
    matrices = peak_bytes / w.x.nbytes
    print(f"peak memory: {matrices:.2f} times the matrix", flush=True)
    if matrices >= MOST_MATRICES:
        sys.exit(f"that is over the limit of {MOST_MATRICES}")
