#!/usr/bin/env python3
"""Time every model beside scikit-learn, changing one thing at a time about its usual job."""

import argparse
import json
import os
from functools import lru_cache
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

import numpy as np

from sweep_job import Job, Refusal, Times
from sweep_models import MODELS, Model, Shape
from workload import Array
from workloads import blobs

TINY = (150, 4)
FACTORS = ["usual", "f32", "column-major", "weights", "classes", "wide", "tiny", "ten-times", "threads"]


class Data(NamedTuple):
    x: Array
    classes: Array
    quantity: Array


@lru_cache(8)
def generated(shape: Shape, classes: int) -> Data:
    rng = np.random.default_rng(0)
    x, labels = blobs(rng, *shape, classes, 2 / np.sqrt(min(shape[1], 32)))
    return Data(x, labels, x[:, 0] + labels)


def data_for(model: Model, factor: str) -> Data | None:
    """None if the factor does not apply to the model."""
    if factor.endswith(".npy"):
        x, y = np.hsplit(np.load(factor), [-1])
        groups = np.searchsorted(np.unique(np.quantile(y, [1 / 3, 2 / 3])), y[:, 0])
        return Data(np.ascontiguousarray((x - x.mean(0)) / x.std(0)), groups, y[:, 0])
    if factor == "classes":
        return generated(model.shape, 30) if model.has_classes else None
    rows, columns = model.shape
    shapes = {"wide": model.wide, "tiny": TINY, "ten-times": (10 * rows, columns), "threads": (3 * rows, columns)}
    data = generated(shapes.get(factor, model.shape), 3)
    match factor:
        case "f32":
            return data._replace(x=data.x.astype(np.float32))
        case "column-major":
            return data._replace(x=np.asfortranarray(data.x))
        case "weights":
            return data._replace(x=np.column_stack([data.x, 1 + np.arange(rows) % 3]))
    return data


def library_times(benchmarks: Path, name: str) -> Times:
    """What `cargo bench` last found for the tiny job. A new process spends most of so short a time on cold caches."""

    def seconds(step: str) -> float:
        path = benchmarks / f"{name}_{step}_{TINY[0]}x{TINY[1]}/new/estimates.json"
        return float(json.loads(path.read_text())["median"]["point_estimate"]) / 1e9 if path.exists() else np.nan

    return Times(seconds("fit"), seconds("apply"), np.nan)


def beside_peer(job: Job, ours: Times) -> str:
    """The peer's times over ours. It need only be shown slower, so it is stopped once it is far behind."""
    if not job.model.peer:
        return "no peer"
    limit = max(0.3, 3 * ours.whole)
    try:
        peer = job.time_peer(limit)
    except Refusal as refusal:
        return f"scikit-learn refuses: {refusal}"
    if peer is None:
        return f"whole >{limit / ours.whole:.0f}x"
    steps = ("fit", "apply", "compute", "whole")
    return "  ".join(f"{step} {getattr(peer, step) / getattr(ours, step):5.1f}x" for step in steps)


def best_times(job: Job, binary: str, threads: int | None = None) -> Times:
    """A short job gets a second attempt."""
    first = job.time_mercer(binary, threads)
    return Times(*np.minimum(first, job.time_mercer(binary, threads))) if first.whole < 0.3 else first


def measure(job: Job, factor: str, usual: Times | None, args: argparse.Namespace) -> tuple[Times, str]:
    """Mercer's times, and how they compare."""
    ours = best_times(job, args.mercer)
    if factor == "threads":
        return ours, f"{best_times(job, args.mercer, 1).compute / ours.compute:.2f}x as fast as one thread"
    if factor == "ten-times":
        return (
            ours,
            f"{ours.compute / usual.compute:.0f}x the usual time; {10**job.model.power}x is due" if usual else "",
        )
    if factor == "tiny" and args.benchmarks:
        ours = library_times(args.benchmarks, job.name)._replace(whole=ours.whole, peak=ours.peak)
    return ours, "" if args.alone else beside_peer(job, ours)


def sweep(name: str, folder: Path, args: argparse.Namespace) -> None:
    usual = None
    for factor in args.factors:
        if not (data := data_for(MODELS[name], factor)):
            continue
        for file, array in zip(("x", "class", "quantity"), data, strict=True):
            np.save(folder / file, array)
        rows, columns = len(data.x), data.x.shape[1] - (factor == "weights")
        job = Job(name, folder, rows, columns, int(data.classes.max()) + 1, factor == "weights")
        print(f"{name:17}{Path(factor).stem:13}{f'{rows}x{columns}':11}", end="")
        try:
            ours, comparison = measure(job, factor, usual, args)
        except Refusal as refusal:
            print(refusal, flush=True)
            continue
        usual = ours if factor == "usual" else usual
        milliseconds = "".join(f"{1e3 * seconds:10.3f}" for seconds in ours[:3])
        print(f"{milliseconds}{ours.peak / 1e6:7.0f}{data.x.nbytes / 1e6:7.0f}  {comparison}", flush=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("models", nargs="*", help=f"default: all of {', '.join(MODELS)}")
    parser.add_argument("--mercer", required=True, help="path of the release binary")
    parser.add_argument(
        "--factors",
        type=lambda text: text.split(","),
        default=FACTORS,
        help=f"any of {','.join(FACTORS)}, or a .npy file of your own whose last column is the target",
    )
    parser.add_argument("--benchmarks", type=Path, help="criterion's folder, for the library's times on tiny data")
    parser.add_argument("--alone", action="store_true", help="leave scikit-learn out")
    arguments = parser.parse_args()
    known = [*MODELS, *FACTORS]
    if unknown := [word for word in arguments.models + arguments.factors if word not in known and ".npy" not in word]:
        parser.error(f"there is no model or factor called {unknown[0]}")
    # For the peers' processes, which warn of every iteration limit.
    os.environ["PYTHONWARNINGS"] = "ignore"
    print(f"{'':41}{'fit, ms':>10}{'apply':>10}{'whole':>10}{'peak':>7}{'of, MB':>7}  scikit-learn's time over ours")
    with TemporaryDirectory() as scratch:
        for model_name in arguments.models or MODELS:
            sweep(model_name, Path(scratch), arguments)
