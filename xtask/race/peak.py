"""Peak resident memory in bytes, which is 0 on a system that does not tell it."""

import subprocess
import sys
from collections.abc import Sequence
from os import PathLike

Command = Sequence[str | PathLike[str]]


def so_far(of_children: bool = False) -> int:
    if sys.platform == "win32":
        return 0
    import resource

    usage = resource.getrusage(resource.RUSAGE_CHILDREN if of_children else resource.RUSAGE_SELF)
    return usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024)


def run(command: Command) -> tuple[str, int]:
    """What a command prints, and its peak. A child starts with its parent's peak, so this small script goes between."""
    printed, _, most = subprocess.check_output([sys.executable, "-S", __file__, *command], text=True).rpartition("\n")
    return printed, int(most)


if __name__ == "__main__":
    subprocess.run(sys.argv[1:], check=True)
    print(f"\n{so_far(of_children=True)}", end="")
