"""The small problems that Mercer and its peers both solve."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]


@dataclass(frozen=True)
class Problem:
    x: Array
    queries: Array
    targets: Array
    classes: Array
    weights: Array | None = None

    @classmethod
    def draw(cls, seed: int, weighted: bool) -> Self:
        """Three classes that overlap, in three correlated columns, with a curved and noisy target."""
        rng = np.random.default_rng(seed)
        rows, queries = 60, 5
        classes = np.arange(rows + queries) % 3
        centers = np.array([[0.0, 1.0, 0.5], [2.0, 0.0, 1.0], [1.0, 2.5, 2.0]])
        mixing = np.array([[1.0, 0.4, 0.0], [0.0, 1.0, -0.3], [0.0, 0.0, 1.3]])
        x = (centers[classes] + rng.normal(size=(len(classes), 3)) @ mixing).round(3)
        targets = (2 + 1.5 * x[:, 0] - np.sin(x[:, 1]) + 0.5 * rng.normal(size=len(x))).round(3)
        weights = rng.integers(1, 4, rows) if weighted else None
        return cls(x[:rows], x[rows:], targets[:rows], classes[:rows], weights)

    @property
    def last_class(self) -> Array:
        """The labels of a two-class problem."""
        return np.equal(self.classes, 2).astype(int)

    def repeated(self) -> Self:
        """With copies in place of weights, which not every peer takes."""
        rows = np.repeat(np.arange(len(self.x)), 1 if self.weights is None else self.weights)
        return replace(self, x=self.x[rows], targets=self.targets[rows], classes=self.classes[rows], weights=None)


# Numbers or arrays. The test compares each of them on its own scale.
Answer = list[Any]
Case = Callable[[Problem], Answer]

CASES: dict[str, Case] = {}
UNWEIGHTED: set[str] = set()


def case(solve: Case) -> Case:
    """Registers a peer's answer under the function's name."""
    CASES[solve.__name__] = solve
    return solve


def unweighted_case(solve: Case) -> Case:
    """The same for a method that takes no weights, or that leaves out a weighted row whole."""
    UNWEIGHTED.add(solve.__name__)
    return case(solve)
