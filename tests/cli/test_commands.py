"""Every command but solve."""

import json
import pathlib
import re
import shlex
from typing import Any

import pytest

from boards import EASY, HARDEST, SOLVED, UNSOLVABLE, scrambled
from harness import Daemon, run


def ask(daemon: Daemon, *words: str, stdin: str = "") -> list[Any]:
    done = daemon.run(*words, "--print", "json", stdin=stdin)
    return [json.loads(line) for line in done.stdout.splitlines()]


def test_version_and_bare_usage() -> None:
    assert re.fullmatch(r"puzzle \d+\.\d+\.\d+\n", run("--version").stdout)
    assert run("help").stdout == run("--help").stdout
    assert "--pairs" in run("help", "solve").stdout
    bare = run()
    assert (bare.returncode, bare.stdout) == (2, "") and "Exit status" in bare.stderr


def test_each_commands_example_works(home: pathlib.Path, monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.chdir(home)
    commands = re.findall(r"^  ([a-z]+)  ", run("--help").stdout, re.MULTILINE)
    assert len(commands) == 12 and commands[-1] == "stop"
    with Daemon() as daemon:
        for command in ["tables list", "tables delete", *commands]:
            example = run(*command.split(), "--help").stdout.split("Example:\n  puzzle ")[1]
            done = daemon.run(*shlex.split(example.removesuffix("> parts.jsonl\n")))
            assert example.startswith(command) and done.returncode == 0 and done.stdout, example
            if command == "split":  # It says what it has made, which the example of join needs.
                (home / "parts.jsonl").write_text(done.stdout)
                answers = daemon.run("solve", "parts.jsonl", "--print", "json").stdout
                (home / "answers.jsonl").write_text(answers)
            else:
                assert done.stderr == "", example


def test_hint_rates_each_move(daemon: Daemon) -> None:
    assert "Hint: slide 2 up.\n" in daemon.run("hint", EASY).stdout
    easy, solved, unsolvable = ask(daemon, "hint", stdin=f"{EASY}\n{SOLVED}\n{UNSOLVABLE}")
    assert [(c["tile"], c["upper_bound"], c["best"]) for c in easy["choices"]] == [
        (1, 4, False), (3, 4, False), (2, 2, True)]
    assert (easy["hint"], easy["rest"], easy["next_board"]) == ("2", "5 6", "1 2 3/4 0 5/7 8 6")
    assert (solved["length"], unsolvable["outcome"]) == (0, "unsolvable")


def test_following_hints_never_circles(daemon: Daemon) -> None:
    hint, = ask(daemon, "hint", scrambled(8), "--time-limit", "0.2")
    for _ in range(3):
        following, = ask(daemon, "hint", hint["next_board"], "--known", hint["rest"],
                         "--node-limit", "1000")
        assert following["length"] < hint["length"]
        hint = following
    for known in "7", "2 5", "Q":
        assert daemon.run("hint", EASY, "--known", known).returncode == 2


def test_verify_finds_wasted_moves(daemon: Daemon) -> None:
    verdict, = ask(daemon, "verify", EASY, "lr2LDRD")
    assert [verdict[key] for key in ("solved", "length", "slides", "min_excess", "mistakes")] == [
        True, 7, 6, 4, [1, 3]]
    assert "Wasted: 2 moves.\n" in daemon.run("verify", EASY, *"1 1 2 5 6".split()).stdout
    assert "No move was wasted" in daemon.run("verify", "--moves", "ULU", stdin=EASY).stdout


@pytest.mark.parametrize("words, status, verdict", [
    ([EASY, "2 5"], 1, "Legal, but not solved after 2 moves"),
    ([EASY, "2 7"], 1, "Move 2 is illegal: tile 7 is not next to the blank"),
    ([EASY, "ULU", "--notation", "blank"], 1, "do solve it with --notation tile"),
    ([UNSOLVABLE, "7"], 1, "Unsolvable"),
    ([EASY, "L"], 2, "give the notation"),
    (["1 1/2 0", "1"], 2, "line 1: tile 1 appears twice"),
    ([EASY, "/dev/zero"], 2, "at most 64 MiB"),
])
def test_verify_says_what_fails(daemon: Daemon, words: list[str], status: int,
                                verdict: str) -> None:
    done = daemon.run("verify", *words)
    assert done.returncode == status and verdict in done.stdout + done.stderr


def test_verify_takes_more_text_than_a_message_holds(daemon: Daemon,
                                                     tmp_path: pathlib.Path) -> None:
    moves = tmp_path / "moves"
    moves.write_text(f"1{' ' * 5_000_000}1 2 5 6 1")
    verdict, = ask(daemon, "verify", EASY, str(moves))
    assert (verdict["first_illegal_move"], verdict["reached"]) == (6, SOLVED)
    assert not verdict["solved"]


def test_generate_feeds_solve(daemon: Daemon) -> None:
    words = ["generate", "--size", "3x2", "--count", "5", "--seed", "010", "--goal", "first"]
    boards = daemon.run(*words, "--length", "9").stdout
    assert daemon.run("solve", "--goal", "first", "--print", "length",
                      stdin=boards).stdout == "9\n" * 5
    assert daemon.run(*words).stdout == daemon.run(*[w.lstrip("0") for w in words]).stdout
    assert daemon.run("generate", "--size", "3x1").stdout.startswith("3x1:")
    impossible = daemon.run("generate", "--size", "3x3", "--length", "32")
    assert impossible.returncode == 2 and "31" in impossible.stderr


def test_compare_tabulates(daemon: Daemon) -> None:
    both = ["compare", "--engine", "bidirectional,auto"]
    table = daemon.run(*both, stdin=f"{EASY}\n{HARDEST}").stdout
    assert re.findall(r"^bidirectional +(\d+)", table, re.MULTILINE) == ["3", "31", "2"]
    assert re.search(r"^auto +2 +2 +17\.00 ", table, re.MULTILINE)
    everyone, = ask(daemon, "compare", EASY)
    assert [e["name"] for e in everyone["engines"]] == [e["name"] for e in ask(daemon, "engines")]
    assert daemon.run("compare", EASY, "--engine", "none").returncode == 2


def test_tables_come_and_go() -> None:
    with Daemon() as daemon:
        assert ask(daemon, "tables") == []
        assert daemon.run("prepare", "3x3").stdout.startswith("3x3 is ready")
        first, *rest = ask(daemon, "tables", "list")
        assert first["in_memory"] and first["key"] in daemon.run("tables").stdout
        assert daemon.run("tables", "delete").returncode == 2
        assert daemon.run("tables", "delete", "../nothing").returncode == 2
        assert daemon.run("tables", "delete", first["key"]).stdout.startswith("Deleted 1 table,")
        assert [t["key"] for t in ask(daemon, "tables")] == [t["key"] for t in rest]
