"""puzzle solve: its forms, statuses and manners."""

import json
import os
import pathlib
import pty
import re
import signal
import subprocess
import time
import xml.etree.ElementTree

import pytest

from boards import EASY, HARDEST, SOLVED, UNSOLVABLE, scrambled, started
from harness import SANITIZED, Daemon, run, wait_until

MIXED = f"{EASY}\n{SOLVED}\n1 1 2/3 4 5/6 7 8\n{UNSOLVABLE}\n{HARDEST}\n"
HARD = scrambled(7)


def test_text_draws_and_explains(daemon: Daemon) -> None:
    done = daemon.run("solve", EASY, "--engine", "bfs")
    assert (done.returncode, done.stderr) == (0, "")
    assert done.stdout.startswith("+-------+\n| 1 _ 3 |\n| 4 2 5 |\n| 7 8 6 |\n+-------+\n"
                                  "3 moves, proven shortest.\nSlide: 2 5 6\nIn whole slides: 3\n"
                                  "Engine: bfs, ")
    assert done.stdout.endswith(f"Goal: last ({SOLVED})\n")
    unsolvable = daemon.run("solve", UNSOLVABLE)
    assert unsolvable.returncode == 0
    assert "parity" in unsolvable.stdout and "--goal snail" in unsolvable.stdout


def test_takes_several_boards_as_arguments(daemon: Daemon) -> None:
    assert daemon.run("solve", EASY, HARDEST, "--print", "length").stdout == "3\n31\n"


def test_a_bad_board_keeps_its_place(daemon: Daemon) -> None:
    done = daemon.run("solve", "--print", "length", stdin=MIXED)
    assert (done.returncode, done.stdout) == (2, "3\n0\nerror\n-1\n31\n")
    assert done.stderr.startswith("puzzle: line 3: tile 1 appears twice")
    moves = daemon.run("solve", "--print", "moves", stdin=MIXED).stdout.split("\n")
    assert moves[:4] == ["2 5 6", "", "error", "unsolvable"]
    lines = daemon.run("solve", "--print", "json", stdin=MIXED).stdout.splitlines()
    answers = [json.loads(line) for line in lines]
    assert [(a["line"], a["outcome"], a.get("length")) for a in answers] == [
        (1, "optimal", 3), (2, "optimal", 0), (3, "error", None), (4, "unsolvable", None),
        (5, "optimal", 31)]
    assert (answers[0]["board"], answers[0]["moves"]) == (EASY, [2, 5, 6])


@pytest.mark.parametrize("words, printed", [
    ([EASY, "--print", "moves", "--notation", "blank"], "DRD"),
    ([EASY, "--print", "moves", "--notation", "tile"], "ULU"),
    ([*"1 0 3 4 2 5 7 8 6".split(), "--print", "length"], "3"),
    (["1 2 0 4 5 3", "--size", "3x2", "--print", "length"], "1"),
    ([SOLVED, "--goal", "first", "--print", "length"], "22"),
    (["1 2 3/0 8 4/7 6 5", "--goal", "snail", "--print", "length"], "1"),
    ([SOLVED, "--goal", "1x3425786", "--print", "moves"], "6 5 2"),
    (["[1,2,3,4,,6,7,5,8]", "--print", "length"], "2"),
    (["[[1,2,3],[4,0,5]]", "--goal", "[[1,2,3],[0,4,5]]", "--print", "moves"], "4"),
    ([EASY, "--known", "[left, right, down, right, down]", "--print", "moves"], "2 5 6"),
    ([EASY, "--time-limit", "none", "--memory-limit", "64MiB", "--print", "length"], "3"),
    ([HARDEST, "--max-length", "11", "--print", "moves"], "unknown"),
])
def test_options(daemon: Daemon, words: list[str], printed: str) -> None:
    done = daemon.run("solve", *words)
    assert (done.returncode, done.stdout) == (0, printed + "\n")


@pytest.mark.parametrize("words, complaint", [
    (["missing.txt"], "neither a file nor a board"),
    (["/"], "is a folder"),
    (["/dev/zero"], "not a text file"),
    ([], "no board on standard input"),
    ([EASY, "--engine", "\x1b[2J"], "no engine"),
    ([EASY, "--goal", "1 2/3 0"], "line 1: the goal is 2x2"),
    ([EASY, "--goal", "spiral"], "last, first, snail"),
    ([EASY, "--size", "101x1"], "from 1 to 100"),
    ([EASY, "--time-limit", "nan"], "--time-limit"),
    ([EASY, "--node-limit", "-1"], "--node-limit"),
    ([EASY, "--known", "2 5"], "do not solve"),
    ([EASY, "--known", "L"], "do not solve"),
    ([EASY, "--first", "--all"], "excludes"),
    ([EASY, "--print", "xml"], "--print"),
    ([EASY, "--play"], "needs a terminal"),
    ([EASY, "--server", "nowhere"], "HOST:PORT"),
])
def test_bad_usage(daemon: Daemon, words: list[str], complaint: str) -> None:
    done = daemon.run("solve", *words)
    assert (done.returncode, done.stdout) == (2, "")
    assert complaint in done.stderr and "\x1b" not in done.stderr


def test_an_unproven_solution_is_never_called_shortest(daemon: Daemon) -> None:
    limited = ["solve", HARD, "--node-limit", "20000"]
    length = daemon.run(*limited, "--print", "length")
    assert length.returncode == 1 and re.fullmatch(r"\d+\.\.\d+\n", length.stdout)
    moves = daemon.run(*limited, "--print", "moves")
    assert (moves.returncode, moves.stderr) == (0, "puzzle: 1 solution not proven shortest\n")
    assert daemon.run("verify", HARD, "--no-analysis", stdin=moves.stdout).returncode == 0
    assert re.search("not proven shortest.*node limit", daemon.run(*limited).stdout)
    nothing = daemon.run(*limited, "--engine", "bfs", "--print", "length")
    assert nothing.returncode == 1 and re.fullmatch(r"\d+\.\.\n", nothing.stdout)
    assert daemon.run("solve", HARD, "--first", "--print", "length").returncode == 0
    assert daemon.run("solve", HARD, "--factor", "20").returncode == 0
    assert daemon.run(*limited, "--factor", "1.01").returncode == 1


def test_all_solutions(daemon: Daemon) -> None:
    board = "0 3/2 1"  # Opposite the goal on the ring of twelve.
    done = daemon.run("solve", "--all", board, "--print", "moves", "--notation", "blank")
    assert (done.returncode, done.stdout) == (0, "DRULDR\nRDLURD\n")
    assert "2 shortest solutions of 6 moves, and there are no others" in done.stderr
    capped = json.loads(daemon.run("solve", "--all", HARDEST, "--max-solutions", "3", "--print",
                                   "json").stdout)
    assert (capped["count"], capped["complete"]) == (3, False)
    assert [len(moves) for moves in capped["solutions"]] == [31] * 3


def test_steps_and_svg(daemon: Daemon, tmp_path: pathlib.Path) -> None:
    picture = tmp_path / "solution.svg"
    steps = daemon.run("solve", EASY, "--steps", "--svg", picture).stdout
    assert re.findall("slide (.*)", steps) == ["2 up", "5 left", "6 up"]
    assert daemon.run("solve", "--print", "length", stdin=steps.split("up\n")[1]
                      .split("Move")[0]).stdout == "2\n"
    texts = xml.etree.ElementTree.parse(picture).iterfind(".//{*}text")
    assert [text.text for text in texts] == [*"13425786", "3 moves, proven shortest"]
    assert daemon.run("solve", "--svg", picture, stdin=MIXED).returncode == 2
    picture.write_text(EASY)
    assert daemon.run("solve", picture, "--svg", picture).returncode == 2
    assert picture.read_text() == EASY
    assert daemon.run("solve", EASY, "--svg", tmp_path / "no/folder.svg").returncode == 3


def test_answers_each_board_before_the_next_comes(daemon: Daemon) -> None:
    with started("solve", "--server", daemon.address, "--print", "length") as cli:
        for board, length in [(EASY, "3"), ("1 2 3\n4 5 6\n7 0 8\n", "1"), ("1/2 0", "error"),
                              ("103425786", "3"), ("[[1,0],[3,2]]", "1"), ("2x2: 1 0 3 2", "1"),
                              ('{"board": [1,0,3,2]}', "1"), ('{"board": 7}', "error")]:
            print(board, file=cli.stdin, flush=True)
            assert cli.stdout.readline() == length + "\n"


def test_a_stalled_reader_costs_no_memory_and_a_closed_pipe_ends_quietly(daemon: Daemon) -> None:
    with subprocess.Popen(["yes", EASY], stdout=subprocess.PIPE) as endless, \
            started("solve", "--server", daemon.address, "--print", "json",
                    stdin=endless.stdout, restore_signals=False) as cli:
        def served() -> int:
            return int(daemon.rpc.GetStatus().requests)

        def stalled() -> bool:
            count = served()
            time.sleep(0.5)
            return served() <= count + 1  # Asking is a request too.

        before = served()
        assert '"length":3' in cli.stdout.readline()
        wait_until(stalled, seconds=20)
        ahead = served() - before
        assert ahead < 20_000
        for _ in range(ahead + 100):  # Reading lets it go on.
            assert '"length":3' in cli.stdout.readline()
        peak = pathlib.Path(f"/proc/{cli.pid}/status").read_text().split("VmHWM:")[1].split()[0]
        assert SANITIZED or int(peak) < 48 * 1024
        cli.stdout.close()
        assert (cli.wait(), cli.stderr.read()) == (-signal.SIGPIPE, "")
        endless.kill()


def test_a_full_disk_is_a_failure(daemon: Daemon) -> None:
    with open("/dev/full", "w") as full, \
            started("solve", EASY, "--server", daemon.address, stdout=full) as cli:
        assert cli.wait() == 3 and "cannot write the output" in cli.stderr.read()


def read_until(terminal: int, words: str) -> str:
    shown = ""
    while words not in shown:
        shown += os.read(terminal, 1 << 16).decode()
    return shown


@pytest.mark.parametrize("ending", [signal.SIGINT, signal.SIGTERM])
def test_an_interrupt_prints_the_best_known(daemon: Daemon, ending: int) -> None:
    terminal, other_end = pty.openpty()
    with started("solve", "--server", daemon.address, "--time-limit", "none", "--print", "json",
                 stderr=other_end) as cli:
        print(HARD, end="\n\n", file=cli.stdin, flush=True)
        read_until(terminal, "best")
        cli.send_signal(ending)
        answer = json.loads(cli.stdout.read())
        assert cli.wait() == -ending
    assert answer["outcome"] == "solution" and 0 < answer["lower_bound"] < answer["length"]
    assert daemon.run("verify", HARD, "--no-analysis", str(answer["moves"])).returncode == 0


@pytest.mark.parametrize("no_color", ["", "1"])
def test_a_terminal_gets_playback_and_colour(daemon: Daemon, no_color: str) -> None:
    terminal, other_end = pty.openpty()
    with started("solve", EASY, "--server", daemon.address, "--play", "--speed", "100",
                 stdout=other_end, env={**os.environ, "NO_COLOR": no_color}) as cli:
        shown = read_until(terminal, "Move 3 of 3: slide 6 up")
        assert cli.wait() == 0
    assert shown.count("\x1b[6F") == 3
    assert ("\x1b[32m" in shown) == (not no_color)


def test_a_closed_standard_input_is_a_failure(daemon: Daemon) -> None:
    with started("solve", "--server", daemon.address, preexec_fn=lambda: os.close(0)) as cli:
        assert cli.wait(30) == 3 and "cannot read the input" in cli.stderr.read()


def test_a_terminal_answers_what_is_typed(daemon: Daemon) -> None:
    terminal, other_end = pty.openpty()
    with started("solve", "--server", daemon.address, "--print", "length", stdin=other_end) as cli:
        for typed, length in ("1 2 3\n4 5 6\n7 0 8\n", "1\n"), ("help me\n", "error\n"):
            os.write(terminal, typed.encode())
            assert cli.stdout.readline() == length


def test_known_moves_are_never_lengthened(daemon: Daemon) -> None:
    first = daemon.run("solve", HARD, "--time-limit", "0.3", "--print", "json").stdout
    known = json.loads(first)
    for words, stdin in ([HARD, "--known", str(known["moves"])], ""), ([], first):
        again = daemon.run("solve", *words, "--node-limit", "1", "--print", "json", stdin=stdin)
        assert json.loads(again.stdout)["length"] <= known["length"]


def test_no_server_is_a_failure(home: pathlib.Path) -> None:
    done = run("solve", EASY, "--server", f"unix:{home}/none")
    assert done.returncode == 3 and "nothing is listening" in done.stderr
