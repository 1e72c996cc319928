"""The parts of the benchmark for whole slides and for goals with classes."""

import json
import statistics

from harness import Daemon
from measuring import board_sets, prove, seeded, size_of, solve, start, timed

TOP_AND_LEFT = "1 2 3 4 5/6 * * * */11 * * * */16 * * * */21 * * * *"


def median_proof(daemon, lines, *words):
    """The median seconds of three runs, and the lengths."""
    runs = [prove(daemon, lines, *words) for _ in range(3)]
    return statistics.median(seconds for seconds, _ in runs), runs[0][1]


def answers(daemon, lines, *words):
    return [json.loads(row) for row in solve(daemon, lines, "--print", "json", *words)[1]]


def slides(options):
    """Proofs in whole slides, from an empty cache too; short solutions against those in tiles."""
    metric = "--metric", "slides"
    sizes = [("4x4", 1000, 0), ("4x3", 20_000, 0), ("5x3", 1000, 0), ("8x2", 300, 0)]
    for name, lines, known in board_sets(options, sizes):
        times = []
        for threads in 1, 2:
            with start(options, threads, size_of(lines[0]), metric="slides") as daemon:
                seconds, lengths = median_proof(daemon, lines, *metric)
            assert lengths == (known := known or lengths), "a length is wrong"
            times.append(seconds)
        print(f"{name}: mean length {statistics.mean(known):.2f}; "
              f"{times[0] / len(lines) * 1e3:.3f} ms a board; two threads "
              f"{times[0] / times[1]:.2f}x")
    if options.boards:
        return
    times = []
    for line in seeded("4x4", 10):
        with Daemon("--threads", 1) as daemon:
            times.append(prove(daemon, [line], *metric)[0])
    print(f"first 4x4: median {statistics.median(times):.2f} s, slowest {max(times):.2f} s")
    with Daemon("--threads", 1) as daemon:
        seconds, done = timed(lambda: daemon.run("prepare", "4x4", *metric, timeout=None))
        print(f"{done.stdout.strip()} That took {seconds:.1f} s on one thread.")
    for size in "5x5", "7x7", "10x10":
        with start(options, 1) as daemon:
            in_tiles, in_slides = (
                statistics.mean(row["slides"] for row in answers(
                    daemon, seeded(size, 6), "--time-limit", 2, "--metric", each))
                for each in ("tiles", "slides"))
        print(f"{size} in 2 s: {in_slides:.1f} slides; the solution in tiles has {in_tiles:.1f}: "
              f"{1 - in_slides / in_tiles:.0%} fewer")


def classes(options):
    """Proofs for goals with classes on one thread, counted in 3x3 solves."""
    small = seeded("3x3", 50_000)
    exact = [("4x4", goal) for goal in ("rows", "fringe", "checkerboard", "top-row")]
    for size, goal, count in [*((*each, 50_000) for each in [*exact, ("5x5", "top-row")]),
                              ("4x4", "split-fringe", 2000), ("4x4", "diagonals", 2000)]:
        lines = seeded(size, count)
        for metric in "tiles", "slides":
            with start(options, 1, size, goal=goal, metric=metric) as daemon:
                daemon.run("prepare", "3x3").check_returncode()
                runs = [(prove(daemon, lines, "--goal", goal, "--metric", metric),
                         prove(daemon, small)[0] / len(small)) for _ in range(3)]
            seconds = statistics.median(seconds / count for (seconds, _), _ in runs)
            ratio = statistics.median(seconds / count / unit for (seconds, _), unit in runs)
            print(f"{size} {goal} in {metric}: mean length {statistics.mean(runs[0][0][1]):.1f}; "
                  f"{seconds * 1e6:.1f} us a board, {ratio:.1f}x")
    for metric in "tiles", "slides":
        with start(options, 1, "5x5", goal=TOP_AND_LEFT, metric=metric) as daemon:
            rows = answers(daemon, seeded("5x5", 40), "--goal", TOP_AND_LEFT, "--metric", metric)
        print(f"5x5 top row and left column in {metric}: "
              f"{sum(row['outcome'] == 'optimal' for row in rows)} of {len(rows)} proven; "
              f"median {statistics.median(row['seconds'] for row in rows):.2f} s; "
              f"mean length {statistics.mean(row['length'] for row in rows):.1f}")
