"""The one job whose time is that of reading a file, and which has a limit on memory."""

import json
import os
import subprocess
import sys
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import cast

import numpy as np
from numpy.random import Generator

from workload import Array, Workload

MOST_MATRICES = 2.5

# A child starts with its parent's peak, so a small process goes between.
PRINT_PEAK = """
import resource, subprocess, sys
subprocess.run(sys.argv[1:], check=True, stdout=subprocess.DEVNULL)
print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss * (1 if sys.platform == "darwin" else 1024))
"""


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


def command(binary: str, w: Workload) -> list[str]:
    return [binary, "fit", w.model, str(w.csv), "--json"]


def attempt(binary: str, w: Workload) -> tuple[float, Array]:
    reply = json.loads(subprocess.check_output(command(binary, w)))
    return reply["seconds"]["read"], np.asarray([reply["mean"]])


def check_memory(binary: str, w: Workload) -> None:
    if os.name != "posix":
        return
    matrices = int(subprocess.check_output([sys.executable, "-c", PRINT_PEAK, *command(binary, w)])) / w.x.nbytes
    print(f"peak memory: {matrices:.2f} times the matrix", flush=True)
    if matrices >= MOST_MATRICES:
        sys.exit(f"that is over the limit of {MOST_MATRICES}")
