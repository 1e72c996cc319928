"""Times the product as users meet it. docs/performance.md has the method and the figures."""

import argparse
import itertools
import json
import math
import pathlib
import random
import re
import shlex
import statistics
import subprocess
import tempfile
import time

import boards
import loads
from features import classes, slides
from harness import BUILD, PUZZLE, Daemon, board
from measuring import board_sets, prove, seeded, size_of, solve, start, timed
from proofs import against, parts

TOOLS = BUILD / "tests/bin"


def shortest(options):
    """Proven lengths on one thread and on two, against the baseline."""
    for name, lines, known in board_sets(options, [("4x4", 1000, 0), ("5x5", 50, 100)]):
        report = []
        for threads in (1, 2):
            with start(options, threads, size_of(lines[0])) as daemon:
                runs = [prove(daemon, lines)]
                while sum(seconds for seconds, _ in runs) < 3:
                    runs.append(prove(daemon, lines))
                report.append(statistics.median(seconds for seconds, _ in runs))
                megabytes = daemon.memory() / 1e6
            known = known or runs[0][1]
            assert all(lengths == known for _, lengths in runs), "a length is wrong"
        one, two = report
        line = (
            f"{name}: mean length {statistics.mean(known):.2f}; {one:.3f} s; two threads "
            f"{one / two:.2f}x; {megabytes:.0f} MB"
        )
        cache = shlex.quote(str(options.cache_dir))
        command = options.baseline.format(side=board(lines[0])["width"], cache=cache)
        if command:
            done = subprocess.run(
                command,
                shell=True,
                input="\n".join(lines) + "\n",
                text=True,
                capture_output=True,
                check=True,
            )
            assert list(map(int, done.stdout.split())) == known, "the baseline disagrees"
            seconds = float(re.search(r"seconds (\S+)", done.stderr)[1])
            line += f"; baseline {seconds:.2f} s: {seconds / one:.1f}x"
        print(line)


def marathon(options):
    """How many of --boards are proven within --time-limit in all, easiest first, on two threads."""
    for name, lines, known in board_sets(options, [("5x5", 50, 0)]):
        with start(options, 2, size_of(lines[0])) as daemon:
            until = time.monotonic() + options.time_limit

            def solve_within(line, **limits):
                return daemon.rpc.Solve(
                    board=board(line), engine="idastar", limits=limits, timeout=None
                )

            def gap(index):
                """What a short search leaves to prove."""
                reply = solve_within(lines[index], nodes=10**7)
                length = known[index] if known else len(reply.blank_moves) or 1000
                return length - reply.lower_bound

            proven = 0
            for index in sorted(range(len(lines)), key=gap):
                reply = solve_within(lines[index], seconds=max(until - time.monotonic(), 1e-3))
                if reply.lower_bound != len(reply.blank_moves):
                    break
                assert not known or reply.lower_bound == known[index], "a length is wrong"
                proven += 1
                print(f"  line {index + 1}: {reply.statistics.search_seconds:.1f} s")
        print(f"{name}: {proven} of {len(lines)} proven in {options.time_limit:.0f} s")


def shapes(options):
    """Other sizes and goals, on one thread."""
    for size, goal, count, length in [
        ("4x3", "last", 1000, 0),
        ("5x3", "last", 300, 0),
        ("8x2", "last", 20, 0),
        ("5x4", "last", 10, 0),
        ("4x4", "snail", 300, 0),
        ("4x4", "1 0 2 3/4 5 6 7/8 9 10 11/12 13 14 15", 300, 0),
        ("5x5", "snail", 10, 70),
    ]:
        with start(options, 1, size, goal=goal) as daemon:
            lines = daemon.run(
                "generate",
                "--size",
                size,
                "--goal",
                goal,
                "--count",
                count,
                "--seed",
                1,
                *(["--length", length] if length else []),
            ).stdout.splitlines()
            seconds, lengths = prove(daemon, lines, "--goal", goal)
        print(
            f"{size} to {goal}: {seconds / len(lines) * 1e3:.2f} ms a board; "
            f"mean length {statistics.mean(lengths):.1f}"
        )


def cold(options):
    """With an empty cache: the first answer, and the time to build every table."""
    with start(options, 2, "4x4") as daemon:
        hard = daemon.run("generate", "--size", "4x4", "--length", 65, "--count", 5, "--seed", 1)
    times = []
    for line in hard.stdout.splitlines() + seeded("4x4", 5):
        with Daemon("--threads", 2) as daemon:
            times.append(prove(daemon, [line])[0])
    print(f"first 4x4 answer: median {statistics.median(times):.2f} s, slowest {max(times):.2f} s")
    for size in options.sizes or ["4x4", "5x5"]:
        with Daemon("--threads", 2) as daemon:
            seconds, _ = timed(lambda: daemon.run("prepare", size, timeout=None).check_returncode())
            print(f"preparing {size}: {seconds:.1f} s; then {daemon.memory() / 1e6:.0f} MB")


def lengths(options):
    """Mean lengths within a time limit, with the boards spread over two threads."""
    defaults = [
        (size, 4, 0)
        for size in options.sizes or ["5x5", "6x6", "7x7", "10x10", "20x20", "50x50", "100x100"]
    ]
    for name, lines, _ in board_sets(options, defaults):
        with start(options, 2, size_of(lines[0])) as daemon:
            _, output = solve(
                daemon,
                lines,
                "--print",
                "json",
                "--notation",
                "blank",
                "--time-limit",
                options.time_limit,
            )
        answers = [json.loads(line) for line in output]
        assert all(
            boards.solves(board(line), answer["moves"])
            for line, answer in zip(lines, answers, strict=True)
        )
        mean = statistics.mean(len(answer["moves"]) for answer in answers)
        proven = sum(answer["lower_bound"] == len(answer["moves"]) for answer in answers)
        print(
            f"{name} in {options.time_limit} s: {mean:.2f} moves, "
            f"{mean / board(lines[0])['width'] ** 3:.3f} n^3; {proven} proven"
        )


def punctuality(options):
    """How long a first solution takes, and how late a reply comes after its time limit."""
    with start(options, 2) as daemon:
        for size in ("6x6", "10x10", "30x30", "100x100"):
            asked = [board(line) for line in seeded(size, 3)]
            first = max(
                timed(lambda: daemon.rpc.Solve(board=each, target={"first_solution": 1}))[0]
                for each in asked
            )
            late = max(
                timed(lambda: daemon.rpc.Solve(board=each, limits={"seconds": limit}))[0] - limit
                for each, limit in zip(asked, (0.005, 0.3, 2))
            )
            print(f"{size}: first solution {first * 1e3:.1f} ms; at most {late * 1e3:.0f} ms late")


def cli(options):
    """The CLI's own costs."""
    with start(options, 1, "3x3") as daemon:
        pairs = [
            [
                timed(lambda: daemon.run(*words).check_returncode())[0]
                for words in (["solve", "8 6 7/2 5 4/3 0 1"], ["engines"])
            ]
            for _ in range(100)
        ]
        solving, empty = map(statistics.median, zip(*pairs))
        print(
            f"puzzle solve: {solving * 1e3:.1f} ms; puzzle engines {empty * 1e3:.1f} ms: "
            f"{solving / empty:.2f}x"
        )
        known = boards.distances(3, 3)
        lines = [boards.text({"width": 3, "tiles": tiles}) for tiles in known]
        seconds, found = prove(daemon, lines)
        assert found == list(known.values())
        print(f"every 3x3 board: {seconds:.2f} s, {seconds / len(lines) * 1e6:.1f} us each")


def bulk(options):
    """verify and hint on files against solve, each input format, and memory on a long stream."""
    source = random.Random(1)

    def seconds(daemon, command, text, *words):
        with tempfile.NamedTemporaryFile("w") as file:
            print(text, file=file, flush=True)
            call = [PUZZLE, command, file.name, "--server", daemon.address, *words]
            runs = [timed(lambda: subprocess.run(call, stdout=subprocess.DEVNULL)) for _ in "123"]
        assert all(done.returncode in (0, 1) for _, done in runs)
        return min(seconds for seconds, _ in runs)

    for size, count in ("3x3", 100_000), ("4x4", 2000):
        with start(options, 2, size) as daemon:
            lines = seeded(size, count)
            rows = solve(daemon, lines, "--print", "json")[1]
            shortest = [{"board": r["board"], "moves": r["moves"]} for r in map(json.loads, rows)]
            # Each of these slides one tile there and back.
            wasteful = [{**row, "moves": row["moves"][:at] + row["moves"][at - 1:at] * 2
                         + row["moves"][at:]}
                        for row in shortest for at in [source.randint(1, len(row["moves"]) or 1)]]
            # Each of these is the first solution that anytime finds.
            rows = solve(daemon, lines, "--print", "json", "--engine", "anytime", "--first")[1]
            unit = seconds(daemon, "solve", "\n".join(lines), "--print", "json")
            print(f"{count} {size}: solve {unit:.3f} s")
            for name, command, text, form in [
                ("solve from JSON", "solve", [json.dumps({"board": b}) for b in lines], "json"),
                ("solve from and to CSV", "solve", ["id,board", *(f"a,{b}" for b in lines)], "csv"),
                ("hint", "hint", lines, "json"),
                ("verify shortest answers", "verify", map(json.dumps, shortest), "json"),
                ("verify wasteful answers", "verify", map(json.dumps, wasteful), "json"),
                ("verify first solutions", "verify", rows, "json"),
            ]:
                ratio = seconds(daemon, command, "\n".join(text), "--print", form) / unit
                print(f"  {name}: {ratio:.2f}x")
    with start(options, 2, "3x3") as daemon:
        for count in 100_000, 10_000_000:
            make = [PUZZLE, "generate", "--size", "3x3", "--count", str(count)]
            server = ["--server", daemon.address]
            with subprocess.Popen(make + server, stdout=subprocess.PIPE) as maker:
                solver = subprocess.Popen([PUZZLE, "solve", "--print", "length", *server],
                                          stdin=maker.stdout, stdout=subprocess.PIPE)
                peak = 0
                answers = 0
                while chunk := solver.stdout.read(count // 10):
                    answers += chunk.count(b"\n")
                    status = pathlib.Path(f"/proc/{solver.pid}/status").read_text()
                    peak = max([peak, *map(int, re.findall(r"VmHWM:\s*(\d+)", status))])
            assert (solver.wait(), answers) == (0, count)
            print(f"{count} boards through a pipe: the CLI's peak is {peak / 1024:.1f} MiB")


def uniformity(options):
    """The mean shortest length of generated 4x4 boards, which is 52.59 over all of them."""
    with start(options, 2, "4x4") as daemon:
        made = daemon.run("generate", "--size", "4x4", "--count", 10_000, "--seed", 1).stdout
        print(f"mean of 10,000: {statistics.mean(prove(daemon, made.splitlines())[1]):.2f}")


def overhead(options):
    """A 3x3 against an empty call and an empty stream."""
    with start(options, 1, "3x3") as daemon:
        address = f"unix:{daemon.folder}/empty"
        with subprocess.Popen([TOOLS / "empty_server", address], stdout=subprocess.PIPE) as empty:
            empty.stdout.read()
            try:
                subprocess.run(
                    [TOOLS / "rpc_bench", "overhead", daemon.address, address], check=True
                )
            finally:
                empty.kill()


def memory(options):
    """Peak resident memory under loads that ask for gigabytes, with --memory-limit 256MiB."""
    for name, load in [
        ("120 solves of a 100x100", lambda daemon: loads.large_solves(daemon, random.Random(1))),
        ("100 stalled batches", loads.stalled_batches),
        ("256 verifies of 4 MB", loads.long_verifies),
        ("the same on 20 connections", lambda daemon: loads.long_verifies(daemon, connections=20)),
        ("256 verifies of 120 KB", lambda daemon: loads.long_verifies(daemon, "L99R99" * 20_000)),
    ]:
        with Daemon("--threads", 2, "--memory-limit", "256MiB") as daemon:
            endings = dict(load(daemon))
            print(f"{name}: {daemon.memory('VmHWM') >> 20} MiB; {endings}")


def deadlines(options):
    """How many calls from Python, on one channel, get a result before their deadline."""
    ask = {"board": board(seeded("7x7", 1)[0]), "limits": {"seconds": math.inf}, "future": True}
    with start(options, 2) as daemon:
        for seconds in options.deadlines:
            for together in (1, 100):
                calls = []
                for _ in range(max(1, round(min(options.time_limit / seconds, 300 / together)))):
                    calls += [daemon.rpc.Solve(**ask, timeout=seconds) for _ in range(together)]
                    replies = [call.result() for call in calls if not call.exception()]
                solutions = sum(bool(reply.blank_moves) for reply in replies)
                print(
                    f"{seconds} s, {together} at once: {len(replies)} of {len(calls)} answered, "
                    f"{solutions} with a solution"
                )


def sharing(options):
    """The length that anytime reaches in 1 s, alone and beside three endless searches."""
    endless = {"board": board(seeded("7x7", 1)[0]), "limits": {"seconds": math.inf}}
    for threads, size in itertools.product((1, 2), options.sizes or ["10x10", "50x50", "100x100"]):
        with start(options, threads) as daemon:

            def mean_length():
                ask = {"engine": "anytime", "limits": {"seconds": 1}}
                replies = [daemon.rpc.Solve(board=board(line), **ask) for line in seeded(size, 2)]
                return statistics.mean(len(reply.blank_moves) for reply in replies)

            alone = mean_length()
            others = [daemon.rpc.Solve(**endless, engine="idastar", future=True) for _ in range(3)]
            shared = mean_length()
            assert all(call.cancel() for call in others)
        print(f"{size}, {threads} threads: {alone:.0f} moves alone; shared, {shared / alone:.3f}x")


def compiled_part(name, threads, description):
    def part(options):
        with start(options, threads, "3x3", "4x4") as daemon:
            subprocess.run([TOOLS / "rpc_bench", name, daemon.address], check=True)

    part.__name__, part.__doc__ = name, description
    return part


PARTS = {
    part.__name__: part
    for part in [
        shortest,
        against,
        parts,
        marathon,
        shapes,
        cold,
        slides,
        classes,
        lengths,
        punctuality,
        cli,
        bulk,
        uniformity,
        overhead,
        memory,
        deadlines,
        sharing,
        compiled_part("breadth", 1, "bfs against a std::map search, and against bidirectional."),
        compiled_part("features", 1, "Hints, analysis and generating, counted in 4x4 solves."),
        compiled_part("fairness", 2, "Small requests while long searches hold every thread."),
        compiled_part("flood", 2, "An easy 4x4 beside 200 callers who repeat one request."),
    ]
}


def main():
    parser = argparse.ArgumentParser(
        prog="tests/bench/run",
        formatter_class=argparse.RawDescriptionHelpFormatter,
        epilog="parts:\n"
        + "\n".join(f"  {name:12} {part.__doc__}" for name, part in PARTS.items()),
    )
    parser.add_argument(
        "parts", nargs="*", choices=[*PARTS, []], metavar="PART", help="default: all"
    )
    parser.add_argument(
        "--boards",
        nargs="+",
        metavar="FILE",
        help="for the parts that prove or shorten: lines of BOARD, or BOARD TAB LENGTH",
    )
    parser.add_argument(
        "--baseline",
        metavar="COMMAND",
        default=shlex.quote(str(TOOLS / "textbook_idastar")) + " {side} {cache}/textbook",
        help="reads boards, prints lengths, and writes 'seconds S' to standard error; {side} "
        "stands for the width (default: textbook_idastar; empty for none)",
    )
    parser.add_argument("--against", metavar="PUZZLED", help="the daemon of another build")
    parser.add_argument("--sizes", nargs="+", metavar="WxH", help="for cold, lengths and sharing")
    parser.add_argument(
        "--deadlines", nargs="+", type=float, default=[0.05, 0.2, 1, 10], metavar="SECONDS"
    )
    parser.add_argument(
        "--time-limit", type=float, default=5, help="for lengths, marathon and each deadline"
    )
    parser.add_argument("--cache-dir", default=BUILD / "bench-cache")
    options = parser.parse_args()
    for name in options.parts or PARTS:
        print(f"# {name}")
        PARTS[name](options)


if __name__ == "__main__":
    main()
