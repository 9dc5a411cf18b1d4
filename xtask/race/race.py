#!/usr/bin/env python3
"""Time Mercer beside its peers on the same data, and check that its answer is as good."""

import argparse
import json
import multiprocessing
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import numpy as np

import reading
from workload import Array, Workload
from workloads import catalogue

Run = tuple[float, float]  # seconds, loss
SECONDS_PER_ENTRANT = 4


def best_of(attempt: Callable[[], tuple[float, Array]], w: Workload) -> Run:
    """The fastest of two to five attempts; a peer's first one pays for its imports."""
    deadline = time.monotonic() + SECONDS_PER_ENTRANT
    times: list[float] = []
    while len(times) < 2 or (len(times) < 5 and time.monotonic() < deadline):
        seconds, out = attempt()
        times.append(seconds)
    return min(times), w.loss(w, out)


def time_peer(seed: int, name: str, peer: str) -> Run:
    w = catalogue(seed)[name].build()

    def attempt() -> tuple[float, Array]:
        start = time.perf_counter()
        out = w.peers[peer](w)
        return time.perf_counter() - start, out

    return best_of(attempt, w)


def example_path(binary: str, name: str) -> Path:
    """Where Cargo puts an example that it builds with the binary."""
    return Path(binary).parent / "examples" / (name + Path(binary).suffix)


def run_example(command: list[str | Path]) -> tuple[float, Array]:
    reply = json.loads(subprocess.check_output(command))
    return reply["seconds"]["compute"], np.asarray(reply["value"])


def time_mercer(binary: str, w: Workload) -> Run:
    if w.csv:
        reading.check_memory(binary, w)
        return best_of(lambda: reading.attempt(binary, w), w)

    with tempfile.TemporaryDirectory() as scratch:

        def saved(name: str, array: Array) -> Path:
            np.save(path := Path(scratch, f"{name}.npy"), array)
            return path

        if w.example:
            command: list[str | Path] = [example_path(binary, w.model), saved("x", w.x), saved("y", w.targets)]
            command += (f"--{k}={v}" for k, v in w.flags.items())
            return best_of(lambda: run_example(command), w)

        model, out = Path(scratch, "model.json"), Path(scratch, "out.npy")
        files = w.files | ({} if w.y is None else {"target-file": w.y})
        flags = w.flags | {flag: saved(flag, array) for flag, array in files.items()}
        fit: list[str | Path] = [
            "fit",
            w.model,
            saved("x", w.x),
            "--save",
            model,
            *(f"--{k}={v}" for k, v in flags.items()),
        ]
        apply: list[str | Path] = [w.verb, model, saved("query", w.query), "--out", out]

        def attempt() -> tuple[float, Array]:
            replies = (subprocess.check_output([binary, *step, "--json"]) for step in (fit, apply))
            return sum(json.loads(reply)["seconds"]["compute"] for reply in replies), np.load(out)

        return best_of(attempt, w)


def race(name: str, args: argparse.Namespace) -> float:
    """The fastest peer's time over Mercer's; NaN if Mercer did not run or its answer is worse."""
    w = catalogue(args.seed)[name].build()
    runs = {}
    for peer in w.peers:
        if args.peer in (None, peer):
            # A process each: the peers' thread pools slow one another down.
            # Not a `multiprocessing.Pool`, in whose workers scikit-learn falls back to one job.
            with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
                runs[peer] = pool.submit(time_peer, args.seed, name, peer).result()
    line = ", ".join(f"{peer} {t:.3f} s (loss {loss:.5g})" for peer, (t, loss) in runs.items())
    if not args.mercer:
        print(f"{name} {w.x.shape}: {line}", flush=True)
        return np.nan
    seconds, loss = time_mercer(args.mercer, w)
    best, best_loss = min(runs.values())
    same_work = loss <= best_loss + w.slack
    verdict = f"{best / seconds:.2f}x" + ("" if same_work else " WORSE ANSWER")
    print(f"{name} {w.x.shape}: {verdict}: mercer {seconds:.3f} s (loss {loss:.5g}), {line}", flush=True)
    return best / seconds if same_work else np.nan


def default_rows(binary: str | None) -> list[str]:
    """The rows whose model the binary has, or has an example for; all of them if only the peers run."""

    def has(model: str) -> bool:
        if not binary or example_path(binary, model).exists():
            return True
        return subprocess.run([binary, "fit", model, "--help"], capture_output=True).returncode == 0

    rows = [name for name, row in catalogue(0).items() if has(row.model)]
    if skipped := [name for name in catalogue(0) if name not in rows]:
        print("skipped, because the binary lacks their model:", ", ".join(skipped), flush=True)
    return rows or sys.exit("there is no row to race")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("workloads", nargs="*", help="default: all whose model the binary has")
    parser.add_argument("--mercer", help="path of the release binary; without it only the peers run")
    parser.add_argument("--seed", type=int, default=0, help="other data and other sizes")
    parser.add_argument("--peer", help="run only this peer")
    parser.add_argument("--at-least", type=float, default=0.0, help="exit 1 if any ratio is lower")
    parser.add_argument("--mean-at-least", type=float, default=0.0, help="exit 1 if their geometric mean is lower")
    arguments = parser.parse_args()
    ratios = {name: race(name, arguments) for name in arguments.workloads or default_rows(arguments.mercer)}
    if arguments.mercer:
        mean = np.exp(np.log(list(ratios.values())).mean())
        short = [f"{name} {ratio:.2f}x" for name, ratio in ratios.items() if not ratio >= arguments.at_least]
        print(f"geometric mean {mean:.2f}x", *short, sep="; ")
        sys.exit(bool(short) or not mean >= arguments.mean_at_least)
