"""Writes fixtures/reference: other libraries' answers, with which xtask/tests/peers compares Mercer's.

pip install --requirement xtask/reference/requirements.txt
python xtask/reference/make.py
"""

import json
from pathlib import Path

import numpy as np

import classifiers  # noqa: F401
import clusterings  # noqa: F401
import regressions  # noqa: F401
import scores  # noqa: F401
import transforms  # noqa: F401
from problem import CASES, UNWEIGHTED, Problem


def answers(problem: Problem) -> dict[str, list[list[float]]]:
    """Matrices go row by row. Thirteen digits are more than any test asks for."""
    return {
        name: [[float(f"{value:.13g}") for value in np.ravel(part)] for part in solve(problem.repeated())]
        for name, solve in sorted(CASES.items())
        if problem.weights is None or name not in UNWEIGHTED
    }


def write(problem: Problem, path: Path) -> None:
    def lines(fields: dict[str, object]) -> str:
        return ",\n".join(f'    "{name}": {json.dumps(value, allow_nan=False)}' for name, value in fields.items())

    data = lines({name: array.tolist() for name, array in vars(problem).items() if array is not None})
    path.write_text(f'{{\n  "problem": {{\n{data}\n  }},\n  "answers": {{\n{lines(dict(answers(problem)))}\n  }}\n}}\n')


if __name__ == "__main__":
    folder = Path(__file__).resolve().parents[2] / "fixtures" / "reference"
    write(Problem.draw(seed=0, weighted=False), folder / "plain.json")
    write(Problem.draw(seed=1, weighted=True), folder / "weighted.json")
