"""One job of the sweep, as Mercer and as scikit-learn do it: read, fit, save, load, apply to the same rows, write."""

import json
import multiprocessing
import pickle
import subprocess
import sys
import time
from contextlib import suppress
from dataclasses import dataclass
from multiprocessing.connection import Connection
from pathlib import Path
from typing import NamedTuple

import numpy as np
from sklearn.pipeline import Pipeline
from sklearn.utils.validation import has_fit_parameter

from sweep_models import MODELS, Model

# A child starts with its parent's peak memory, so a small process goes between.
MEASURE = """
import os, sys, time
start = time.perf_counter()
_, status, usage = os.wait4(os.posix_spawn(sys.argv[1], sys.argv[1:], os.environ), 0)
print(time.perf_counter() - start, usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024))
sys.exit(status != 0)
"""


class Refusal(Exception):
    """An entrant gave an error instead of an answer."""


class Times(NamedTuple):
    fit: float
    apply: float
    whole: float  # with the files and, for Mercer alone, the start of two processes
    peak: float = np.nan  # bytes

    @property
    def compute(self) -> float:
        return self.fit + self.apply


@dataclass(frozen=True)
class Job:
    name: str
    folder: Path  # has x.npy, class.npy and quantity.npy
    rows: int
    columns: int
    classes: int
    weighted: bool  # by one more column of x.npy

    @property
    def model(self) -> Model:
        return MODELS[self.name]

    def flags(self) -> list[str]:
        command = self.model.command.format(k=self.classes, gamma=1 / self.columns, lasso=0.04 * self.rows)
        target = [f"--target-file={self.folder / self.model.target}.npy"] if self.model.target else []
        return command.split() + target + ([f"--weights=x{self.columns}"] if self.weighted else [])

    def time_mercer(self, binary: str, threads: int | None = None) -> Times:
        def run(*arguments: str | Path) -> tuple[float, float, float]:
            command = [sys.executable, "-S", "-c", MEASURE, binary, *arguments, "--json"]
            done = subprocess.run(command + [f"--threads={threads}"] * bool(threads), capture_output=True, text=True)
            if done.returncode:
                raise Refusal(done.stderr.strip())
            reply, measured = done.stdout.splitlines()
            seconds, peak = map(float, measured.split())
            return json.loads(reply)["seconds"]["compute"], seconds, peak

        x, saved = self.folder / "x.npy", self.folder / "model.json"
        fit = run("fit", *self.flags(), x, "--save", saved)
        apply = run(self.model.verb, saved, x, "--out", self.folder / "out.npy")
        return Times(fit[0], apply[0], fit[1] + apply[1], max(fit[2], apply[2]))

    def time_peer(self, limit: float) -> Times | None:
        """In a process of its own, which is ended after `limit` seconds; then there are no times."""
        context = multiprocessing.get_context("forkserver")
        context.set_forkserver_preload(["__main__", __name__])
        ours, theirs = context.Pipe()
        process = context.Process(target=self.attempt_peer, args=(theirs,))
        process.start()
        theirs.close()
        attempts: list[Times] = []
        ours.recv()
        deadline = time.monotonic() + limit
        while len(attempts) < 20 and ours.poll(max(0, deadline - time.monotonic())):
            if isinstance(attempt := ours.recv(), Refusal):
                raise attempt
            attempts.append(attempt)
            if len(attempts) > 1 and sum(times.whole for times in attempts) > 0.05:
                break
        process.kill()
        process.join()
        return Times(*np.min(attempts, axis=0)) if attempts else None

    def attempt_peer(self, results: Connection) -> None:
        # A few rows pay for the imports and the threads, before the clock starts.
        with suppress(Exception):
            self.run_peer(slice(0, None, max(1, self.rows // 100)))
        results.send("started")
        try:
            while True:
                results.send(self.run_peer(slice(None)))
        except ValueError as error:
            results.send(Refusal(str(error).splitlines()[0]))

    def run_peer(self, rows: slice) -> Times:
        assert self.model.peer
        estimator, start = self.model.peer(self.columns, self.classes), time.perf_counter()
        # Its jobs take longer to start than a tiny one takes to do.
        if self.rows < 1000 and hasattr(estimator, "n_jobs"):
            estimator.n_jobs = None
        x = np.load(self.folder / "x.npy")[rows]
        y = np.load(self.folder / f"{self.model.target}.npy")[rows] if self.model.target else None
        # A peer that takes no weights runs without them.
        takes_weights = not isinstance(estimator, Pipeline) and has_fit_parameter(estimator, "sample_weight")
        weights = {"sample_weight": x[:, -1].copy()} if self.weighted and takes_weights else {}

        fit = -time.perf_counter()
        estimator.fit(x[:, : self.columns], y, **weights)
        fit += time.perf_counter()
        (saved := self.folder / "model.pickle").write_bytes(pickle.dumps(estimator))

        estimator, x = pickle.loads(saved.read_bytes()), np.load(self.folder / "x.npy")[rows]
        apply = -time.perf_counter()
        out = getattr(estimator, self.model.method)(x[:, : self.columns])
        apply += time.perf_counter()
        np.save(self.folder / "out.npy", out)
        return Times(fit, apply, time.perf_counter() - start)
