"""The parts of the benchmark that compare one proof with another way to make it."""

import contextlib
import json
import pathlib
import tempfile

from harness import Daemon, run
from measuring import board_sets, prove, size_of, start, timed


def against(options):
    """Proofs on one thread, against the puzzled of another build, which --against names."""
    if not options.against:
        return print("skipped: give --against")
    sets = [("4x4", 1000, 0), ("5x5", 50, 140), ("6x5", 10, 60), ("6x6", 10, 60)]
    for name, lines, known in board_sets(options, sets):
        with contextlib.ExitStack() as stack:
            ours = stack.enter_context(start(options, 1, size_of(lines[0])))
            other = stack.enter_context(Daemon("--threads", 1, program=options.against,
                                               cache=f"{options.cache_dir}-against"))
            other.run("prepare", size_of(lines[0]), timeout=None).check_returncode()
            # The two take turns, so that a change in the machine's speed falls on both.
            totals, rounds = [0.0, 0.0], 0
            while sum(totals) < 5:
                rounds += 1
                for side, daemon in enumerate([ours, other]):
                    seconds, lengths = prove(daemon, lines)
                    assert lengths == (known := known or lengths), "a length is wrong"
                    totals[side] += seconds
            print(f"{name}: {totals[0] / rounds:.3f} s against {totals[1] / rounds:.3f}: "
                  f"{totals[1] / totals[0]:.2f}x; {ours.memory() / 1e6:.0f} MB")


def parts(options):
    """Each board's proof in 200 parts, against the whole, on one thread."""
    for name, lines, _ in board_sets(options, [("5x5", 1, 300)]):
        with start(options, 1, size_of(lines[0])) as daemon:
            for line in lines:
                whole, [length] = prove(daemon, [line])
                splitting, split = timed(lambda: daemon.run("split", line, "--parts", 200))
                solving, answers = timed(lambda: daemon.run(
                    "solve", "--print", "json", stdin=split.stdout, timeout=None))
                with tempfile.TemporaryDirectory() as folder:
                    files = [pathlib.Path(folder, "parts"), pathlib.Path(folder, "answers")]
                    for file, done in zip(files, [split, answers]):
                        file.write_text(done.stdout)
                    assert run("join", *files, "--print", "length").stdout == f"{length}\n"
                rows = [json.loads(row) for row in answers.stdout.splitlines()]
                first = len(json.loads(split.stdout.splitlines()[0])["moves"])
                print(f"{name}, {length} moves: whole {whole:.1f} s; split {splitting:.1f} s, to "
                      f"{first} moves; parts {solving:.1f} s, the longest "
                      f"{max(row['seconds'] for row in rows):.1f}; together "
                      f"{(splitting + solving) / whole:.2f}x")
