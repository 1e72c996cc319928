"""What the parts of the benchmark share: boards, daemons and timing."""

import pathlib
import random
import tempfile
import time

import boards
from harness import Daemon, board


def timed(body):
    start = time.perf_counter()
    result = body()
    return time.perf_counter() - start, result


def start(options, threads, *sizes, goal="last", metric="tiles"):
    """A daemon whose tables for `sizes` are ready."""
    daemon = Daemon("--threads", threads, cache=options.cache_dir)
    for size in sizes:
        words = "prepare", size, "--goal", goal, "--metric", metric
        assert daemon.run(*words, timeout=None).returncode == 0
    return daemon


def solve(daemon, lines, *words):
    """The wall time of `puzzle solve FILE`, and its lines of output."""
    with tempfile.NamedTemporaryFile("w") as file:
        print(*lines, sep="\n", file=file, flush=True)
        seconds, done = timed(lambda: daemon.run("solve", file.name, *words, timeout=None))
    assert done.returncode in (0, 1), done.stderr
    return seconds, done.stdout.splitlines()


def prove(daemon, lines, *words):
    seconds, lengths = solve(daemon, lines, "--print", "length", "--time-limit", "none", *words)
    return seconds, [int(length) for length in lengths]


def read_boards(path):
    """The boards of a file, with the shortest lengths that follow them after a tab, if any do."""
    rows = [line.split("\t") for line in pathlib.Path(path).read_text().splitlines() if line]
    return [row[0] for row in rows], [int(row[1]) for row in rows if row[1:] and row[1]]


def seeded(size, count, walk=0):
    width, height = map(int, size.split("x"))
    source = random.Random(f"{size} {walk}")
    return [
        boards.text(
            boards.walk(width, height, walk, source)
            if walk
            else boards.uniform(width, height, source)
        )
        for _ in range(count)
    ]


def size_of(line):
    return "{width}x{height}".format(**board(line))


def board_sets(options, defaults):
    if options.boards:
        return [(pathlib.Path(path).name, *read_boards(path)) for path in options.boards]
    return [
        (
            f"{count} {size} " + (f"walks of {walk}" if walk else "uniform"),
            seeded(size, count, walk),
            [],
        )
        for size, count, walk in defaults
    ]
