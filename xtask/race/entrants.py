"""Timing one entrant, in processes of its own that load the data from a folder."""

import base64
import json
import math
import os
import sys
import time
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import cloudpickle
import numpy as np

import peak
from workload import Array, Workload

SECONDS_PER_ENTRANT = 4
HOPELESS_RATIO = 3
MOST_SECONDS_OF_IMPORTS = 8


class Timing(NamedTuple):
    seconds: float
    peak_bytes: int
    out: Array


def best_of(attempt: Callable[[], Timing], fastest: float = math.inf) -> Timing:
    """The best time of two to five attempts, or of fewer if it is hopeless beside `fastest`; the first one's memory."""
    deadline, first = time.monotonic() + SECONDS_PER_ENTRANT, attempt()
    best = first.seconds
    for done in range(1, 5):
        hopeless = best - (MOST_SECONDS_OF_IMPORTS if done == 1 else 0) > HOPELESS_RATIO * fastest
        if hopeless or (done > 1 and time.monotonic() > deadline):
            break
        best = min(best, attempt().seconds)
    return first._replace(seconds=best)


def hand_over(w: Workload, folder: Path) -> None:
    """The arrays go in .npy files: unpickled, they would lack the huge pages that NumPy asks for."""
    arrays = {} if w.csv else {"x": w.x, "query": w.query} | ({} if w.y is None else {"y": w.y}) | w.files
    for name, array in arrays.items():
        if name == "query" and array is w.x:
            os.link(folder / "x.npy", folder / "query.npy")
        else:
            np.save(folder / f"{name}.npy", array)
    rest = replace(w, x=np.empty(0), query=np.empty(0), y=None, truth=None)
    (folder / "workload.pickle").write_bytes(cloudpickle.dumps(rest))


def take_over(folder: Path) -> Workload:
    w: Workload = cloudpickle.loads((folder / "workload.pickle").read_bytes())
    paths = {name: folder / f"{name}.npy" for name in ("x", "query", "y")}
    if paths["x"].exists() and paths["x"].samefile(paths["query"]):
        del paths["query"]
    arrays = {name: np.load(path) for name, path in paths.items() if path.exists()}
    return replace(w, **({"query": arrays.get("x", w.query)} | arrays))


def time_peer(folder: Path, peer: str, fastest: float) -> Timing:
    """A process each: the peers' thread pools slow one another down."""
    printed, _ = peak.run([sys.executable, __file__, folder, peer, str(fastest)])
    seconds, peak_bytes = json.loads(printed.splitlines()[-1])
    return Timing(seconds, peak_bytes, np.load(folder / "out.npy"))


def be_peer(folder: Path, peer: str, fastest: float) -> None:
    w = take_over(folder)

    def attempt() -> Timing:
        start = time.perf_counter()
        out = w.peers[peer](w)
        return Timing(time.perf_counter() - start, peak.so_far(), out)

    seconds, peak_bytes, out = best_of(attempt, fastest)
    np.save(folder / "out.npy", out)
    print(json.dumps([seconds, peak_bytes]))


def example_path(binary: str, name: str) -> Path:
    """Where Cargo puts an example that it builds with the binary."""
    return Path(binary).parent / "examples" / (name + Path(binary).suffix)


def mercers_landmarks(binary: str, w: Workload, folder: Path) -> Array:
    """From the model file of a fit like the timed ones, which draw the same."""
    x, y, model = (folder / name for name in ("x.npy", "y.npy", "model.json"))
    np.save(x, w.x)
    np.save(y, w.targets)
    flags = [f"--{flag}={value}" for flag, value in w.flags.items()]
    peak.run([binary, "fit", w.model, x, f"--target-file={y}", "--save", model, *flags])
    rows = json.loads(model.read_text())["pipeline"]["model"][w.model]["models"][0]["function"]["rows"]
    return np.frombuffer(base64.b64decode(rows["values"]), "<f8").reshape(-1, rows["width"])


def time_mercer(binary: str, w: Workload, folder: Path) -> Timing:
    x, y, query, out, model = (folder / name for name in ("x.npy", "y.npy", "query.npy", "out.npy", "model.json"))
    flags = [f"--{flag}={value}" for flag, value in w.flags.items()]
    flags += (f"--{flag}={folder / flag}.npy" for flag in w.files)

    def read() -> Timing:
        printed, peak_bytes = peak.run([binary, "fit", w.model, str(w.csv), "--json"])
        reply = json.loads(printed)
        return Timing(reply["seconds"]["read"], peak_bytes, np.asarray([reply["mean"]]))

    def example() -> Timing:
        printed, peak_bytes = peak.run([example_path(binary, w.model), x, y, *flags])
        reply = json.loads(printed)
        return Timing(reply["seconds"]["compute"], peak_bytes, np.asarray(reply["value"]))

    def fit_and_apply() -> Timing:
        target = [] if w.y is None else [f"--target-file={y}"]
        steps = [
            peak.run([binary, "fit", w.model, x, "--save", model, *target, *flags, "--json"]),
            peak.run([binary, w.verb, model, query, "--out", out, "--json"]),
        ]
        seconds = sum(json.loads(printed)["seconds"]["compute"] for printed, _ in steps)
        return Timing(seconds, max(peak_bytes for _, peak_bytes in steps), np.load(out))

    return best_of(read if w.csv else example if w.example else fit_and_apply)


if __name__ == "__main__":
    be_peer(Path(sys.argv[1]), sys.argv[2], float(sys.argv[3]))
