"""What the race, the workloads and the peers share."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from numpy.typing import NDArray

Array = NDArray[Any]
Flags = dict[str, Any]
Peer = Callable[["Workload"], Array]
Peers = Mapping[str, Peer]
Formula = Callable[["Workload", Array], Array]  # the exact output for some queries
Loss = Callable[["Workload", Array], float]  # of an output; lower is better


@dataclass
class Workload:
    """One job. Its time is fit plus apply (predict or transform on `query`)."""

    model: str
    x: Array
    query: Array
    flags: Flags
    peers: Peers
    loss: Loss
    slack: float  # how far Mercer's loss may exceed the fastest peer's
    y: Array | None = None
    truth: Array | None = None
    verb: str = "predict"
    files: dict[str, Array] = field(default_factory=dict)
    example: bool = False  # whether `model` is an example binary, which gives one value for `x` and `y`
    csv: Path | None = None  # `x` as text, if the job is only to read that
    landmarks: Array | None = None  # those that Mercer draws, if it draws any

    @property
    def targets(self) -> Array:
        """The `y` of a supervised job."""
        assert self.y is not None
        return self.y
