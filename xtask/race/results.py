"""The file in which results gather, over rows, seeds and runs. `cargo xtask standings` reads it."""

import json
import platform
import re
import subprocess
import sys
from importlib import metadata
from pathlib import Path
from typing import Any, cast

import peak
from entrants import example_path
from work import Limits, Work
from workloads import catalogue

Record = dict[str, Any]
PACKAGES = ["scikit-learn", "scikit-learn-intelex", "faiss-cpu", "kmedoids", "polars", "numpy", "scipy"]


def processor() -> str:
    info = Path("/proc/cpuinfo")
    name = re.search(r"model name\s*: (.+)", info.read_text()) if info.exists() else None
    return name[1] if name else platform.processor()


class Results:
    """Those of one machine and one set of peers; any others in the file are dropped."""

    def __init__(self, path: Path, binary: str) -> None:
        measured = json.loads(subprocess.check_output([example_path(binary, "limits")]))
        versions = {package.name: package.version for package in metadata.distributions() if package.name in PACKAGES}
        self.path = path
        self.setting = {"processor": processor(), "versions": versions, "system": platform.system()}
        self.setting |= {"threads": measured["threads"], "vector_bits": measured["vector_bits"]}
        earlier = json.loads(path.read_text()) if path.exists() else {}
        earlier = earlier if earlier.get("setting") == self.setting else {"limits": {}, "rows": []}
        # Noise can only lower a measured limit.
        highest = {name: max(rate, earlier["limits"].get(name, 0)) for name, rate in measured["limits"].items()}
        self.limits = cast(Limits, highest)
        self.rows: list[Record] = earlier["rows"]
        self.imports_bytes = peak.run([sys.executable, "-c", "import sklearn.linear_model"])[1]

    def add(self, row: Record) -> None:
        """It replaces an earlier result for the same row and seed."""
        order = list(catalogue(0))
        latest = {(each["name"], each["seed"]): each for each in [*self.rows, row] if each["name"] in order}
        self.rows = sorted(latest.values(), key=lambda each: (order.index(each["name"]), each["seed"]))
        for each in self.rows:
            each["share"] = Work(**each["work"]).least_seconds(self.limits) / each["mercer"]["seconds"]
        whole = {"setting": self.setting, "limits": self.limits, "imports_bytes": self.imports_bytes, "rows": self.rows}
        self.path.parent.mkdir(parents=True, exist_ok=True)
        self.path.write_text(json.dumps(whole, indent=1))
