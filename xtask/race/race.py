#!/usr/bin/env python3
"""Time Mercer beside its peers on the same data, and check that its answer is as good."""

import argparse
import math
import subprocess
import sys
from pathlib import Path
from statistics import fmean
from tempfile import TemporaryDirectory

import reading
from entrants import Timing, example_path, hand_over, mercers_landmarks, time_mercer, time_peer
from results import Record, Results
from work import textbook
from workload import Workload
from workloads import CORE, catalogue

RESULTS = Path(__file__).resolve().parents[2] / "target/race.json"


def entry(name: str, timing: Timing, w: Workload) -> Record:
    return {"name": name, "seconds": timing.seconds, "peak_bytes": timing.peak_bytes, "loss": w.loss(w, timing.out)}


def describe(entries: list[Record]) -> str:
    return ", ".join(
        f"{each['name']} {each['seconds']:.3f} s ({each['peak_bytes'] / 1e6:.0f} MB, loss {each['loss']:.5g})"
        for each in entries
    )


def race(name: str, args: argparse.Namespace, results: Results | None) -> float:
    """The fastest peer's time over Mercer's; NaN if Mercer did not run or its answer is worse."""
    w = catalogue(args.seed)[name].build()
    peers: list[Record] = []
    with TemporaryDirectory() as scratch:
        folder = Path(scratch)
        if results and "landmarks" in w.flags:
            w.landmarks = mercers_landmarks(args.mercer, w, folder)
        hand_over(w, folder)
        for peer in w.peers:
            if args.peer in (None, peer):
                peers.append(entry(peer, time_peer(folder, peer, peers[0]["seconds"] if peers else math.inf), w))
                peers.sort(key=lambda each: each["seconds"])
        if not results:
            print(f"{name} {w.x.shape}: {describe(peers)}", flush=True)
            return math.nan
        mercer = entry("mercer", time_mercer(args.mercer, w, folder), w)

    work, ratio = textbook(w), float(peers[0]["seconds"] / mercer["seconds"])
    as_good = bool(mercer["loss"] <= peers[0]["loss"] + w.slack)
    share = work.least_seconds(results.limits) / mercer["seconds"]
    verdict = f"{ratio:.2f}x{'' if as_good else ' WORSE ANSWER'}, {share:.0%} of the limit"
    print(f"{name} {w.x.shape}: {verdict}: {describe([mercer, *peers])}", flush=True)
    if w.csv:
        reading.check_memory(mercer["peak_bytes"], w)
    if not args.peer:
        row = {"name": name, "seed": args.seed, "core": name in CORE, "shape": w.x.shape, "work": work._asdict()}
        results.add(row | {"ratio": ratio, "as_good": as_good, "mercer": mercer, "peers": peers})
    return ratio if as_good else math.nan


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


def meets_targets(ratios: dict[str, float], args: argparse.Namespace) -> bool:
    """Prints the geometric means, and the rows that fall short."""
    core = [ratio for name, ratio in ratios.items() if name in CORE]
    groups = {"in all": list(ratios.values())} | ({"core": core} if core else {})
    means = {kind: math.exp(fmean(map(math.log, group))) for kind, group in groups.items()}
    summary = ", ".join(f"{means[kind]:.2f}x ({len(group)} {kind})" for kind, group in groups.items())
    short = [f"{name} {ratio:.2f}x" for name, ratio in ratios.items() if not ratio >= args.at_least]
    print(f"geometric mean {summary}", *short, sep="; ")
    return not short and means.get("core", 0) >= args.mean_at_least


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("workloads", nargs="*", help="default: all whose model the binary has")
    parser.add_argument("--mercer", help="path of the release binary; without it only the peers run")
    parser.add_argument("--seed", type=int, default=0, help="other data and other sizes")
    parser.add_argument("--peer", help="run only this peer, and record nothing")
    parser.add_argument("--at-least", type=float, default=0.0, help="exit 1 if any ratio is lower")
    parser.add_argument("--mean-at-least", type=float, default=0.0, help="exit 1 if the core rows' mean is lower")
    parser.add_argument("--results", type=Path, default=RESULTS, help="the JSON file that results are added to")
    args = parser.parse_args()
    results = Results(args.results, args.mercer) if args.mercer else None
    if results:
        rates = "{float64:.3g} multiply-adds in f64, {float32:.3g} in f32, {bytes:.3g} bytes read"
        print("the limits per second:", rates.format_map(results.limits), flush=True)
    ratios = {name: race(name, args, results) for name in args.workloads or default_rows(args.mercer)}
    if results and not meets_targets(ratios, args):
        sys.exit(1)


if __name__ == "__main__":
    main()
