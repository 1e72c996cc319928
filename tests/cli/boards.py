"""Boards for the CLI's tests, and a way to start it that leaves it running."""

import contextlib
import random
import subprocess
from collections.abc import Iterator
from typing import Any

from harness import PUZZLE

EASY = "1 0 3/4 2 5/7 8 6"
HARDEST = "8 6 7/2 5 4/3 0 1"
SOLVED = "1 2 3/4 5 6/7 8 0"
UNSOLVABLE = "1 2 3/4 5 6/8 7 0"
ODD_NAMES = ["a,b", "a#b", "a?b", "a%20b", "a b"]  # For files. Each means something in a URI.


def scrambled(side: int) -> str:
    """A solvable board that nobody can solve in the fewest moves, if `side` is 6 or more."""
    tiles = [*range(1, side * side), 0]
    choose = random.Random(side)
    for _ in range(2 * side * side):  # An even number of swaps.
        a, b = choose.sample(range(len(tiles) - 1), 2)
        tiles[a], tiles[b] = tiles[b], tiles[a]
    return " ".join(map(str, tiles))


@contextlib.contextmanager
def started(*words: str, **options: Any) -> Iterator[Any]:
    """The CLI's process, with text pipes unless `options` say otherwise."""
    pipes = {name: subprocess.PIPE for name in ("stdin", "stdout", "stderr")}
    with subprocess.Popen([PUZZLE, *words], text=True, **{**pipes, **options}) as process:
        try:
            yield process
        finally:
            process.kill()
