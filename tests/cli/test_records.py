"""Files of records through solve, hint, verify and compare, and tables out."""

import csv
import io
import json
import os
import pathlib
import pty
import re
import time

import pytest

from boards import EASY, HARDEST, SOLVED, UNSOLVABLE, started
from harness import SOURCE, Daemon

IDS = [7, "café", '=HYPERLINK("x")', "'+1", "two\nlines, \"quoted\"", "-1"]
RECORDS = [
    {"board": EASY, "moves": "down right down"},
    {"board": SOLVED, "goal": "first", "moves": [8]},
    {"board": "1 1/2 0", "moves": ""},
    {"board": UNSOLVABLE, "moves": ""},
    {"board": EASY, "goal": "1 2 3/4 0 5/7 8 6", "moves": "↓", "notation": "blank"},
    {"board": SOLVED, "moves": "north"},
]
LINES = "".join(json.dumps({"id": id, **record}) + "\n" for id, record in zip(IDS, RECORDS))
COMMANDS = [["solve"], ["solve", "--all"], ["hint"], ["verify"], ["compare"]]


def table(text: str) -> list[dict[str, str]]:
    return list(csv.DictReader(io.StringIO(text)))


@pytest.mark.parametrize("command", COMMANDS, ids=" ".join)
@pytest.mark.parametrize("form", ["json", "csv"])
def test_every_output_keeps_ids_and_goals_and_reads_back(daemon: Daemon, command: list[str],
                                                         form: str) -> None:
    done = daemon.run(*command, "--print", form, stdin=LINES)
    assert done.returncode == 2
    again = daemon.run("solve", "--print", "json", stdin=done.stdout)
    answers = [json.loads(line) for line in again.stdout.splitlines()]
    assert [answer["id"] for answer in answers] == (IDS if form == "json" else [*map(str, IDS)])
    assert [answer.get("length", answer["outcome"]) for answer in answers] == [
        3, 22, "error", "unsolvable", 1, 0]


def test_csv_keeps_text_as_text(daemon: Daemon) -> None:
    rows = table(daemon.run("solve", "--print", "csv", stdin=LINES).stdout)
    assert [row["id"] for row in rows] == [
        "7", "café", "'" + str(IDS[2]), "''+1", IDS[4], "'-1"]
    assert (rows[0]["moves"], rows[1]["goal"], rows[2]["outcome"]) == ("2 5 6", "first", "error")
    odd = json.dumps({"id": "\x1b[2J", "board": EASY})
    for form in "text", "csv", "json":
        assert "\x1b" not in daemon.run("solve", "--print", form, stdin=odd).stdout


@pytest.mark.parametrize("command", ["engines", "status", "tables"])
def test_csv_has_the_fields_of_json(daemon: Daemon, command: str) -> None:
    daemon.run("prepare", "3x2")
    objects = daemon.run(command, "--print", "json").stdout.splitlines()
    rows = table(daemon.run(command, "--print", "csv").stdout)
    assert len(rows) == len(objects) > 0 and set(json.loads(objects[0])) <= set(rows[0])


def test_verify_scores_each_answer(daemon: Daemon) -> None:
    done = daemon.run("verify", "--print", "csv", stdin=LINES + json.dumps({"board": EASY}))
    rows = table(done.stdout)
    assert [row["solved"] for row in rows] == [
        "true", "false", "false", "false", "true", "false", "false"]
    assert [bool(row["error"]) for row in rows] == [False, False, True, False, False, True, True]
    assert "'n' at character 1" in rows[5]["error"] and '"moves"' in rows[6]["error"]
    assert daemon.run("verify", stdin=LINES).stdout.endswith("Solved: 2 of 6 records.\n")


@pytest.mark.parametrize("form, notation", [("json", "numbers"), ("csv", "tile")])
def test_verify_accepts_what_solve_prints(daemon: Daemon, tmp_path: pathlib.Path, form: str,
                                          notation: str) -> None:
    boards = daemon.run("generate", "--size", "3x3", "--count", 3000, "--goal", "snail").stdout
    answers = tmp_path / "answers"
    answers.write_text(daemon.run("solve", "--goal", "snail", "--print", form, "--notation",
                                  notation, stdin=boards).stdout)
    done = daemon.run("verify", answers, "--print", "csv")
    assert (done.returncode, done.stderr) == (0, "")
    assert [(row["board"], row["max_excess"]) for row in table(done.stdout)] == [
        (board, "0") for board in boards.splitlines()]


def test_compare_has_columns_for_each_engine(daemon: Daemon) -> None:
    done = daemon.run("compare", EASY, HARDEST, "--engine", "bfs,auto", "--print", "csv")
    assert [(row["bfs_length"], row["auto_length"]) for row in table(done.stdout)] == [
        ("3", "3"), ("31", "31")]


@pytest.mark.parametrize("command", [*COMMANDS[:3], ["compare"], ["solve", "--print", "length"]])
def test_another_goal_is_advised_once(daemon: Daemon, command: list[str]) -> None:
    done = daemon.run(*command, stdin="1 0/2 3\n2 1/0 3\n1 2/3 0\n1 3/2 0\n")
    assert (done.returncode, done.stderr) == (
        0, "puzzle: line 1 and 2 more: unsolvable, but solvable with --goal first\n")


def test_a_start_and_its_goal(daemon: Daemon) -> None:
    pair = "1 0 2/3 4 5/6 7 8\n0 1 2/3 4 5/6 7 8\n"
    assert "--pairs" in daemon.run("solve", stdin=pair).stderr
    assert daemon.run("solve", "--pairs", "--print", "length", stdin=pair).stdout == "1\n"
    own = daemon.run("solve", "--pairs", "--goal", "snail", stdin=pair)
    assert "Goal: 0 1 2/3 4 5/6 7 8\n" in own.stdout and "not --goal" in own.stderr


def test_a_pause_in_a_pipe_changes_nothing(daemon: Daemon) -> None:
    with started("solve", "--server", daemon.address, "--print", "length") as cli:
        print("1 2 3\n4 5 6\n7 8 0", file=cli.stdin, flush=True)
        time.sleep(1.5)
        assert cli.communicate("10 11 9\n") == ("1\n", "")


@pytest.mark.parametrize("command", ["solve", "hint", "verify", "compare"])
def test_a_batch_shows_a_bar_on_a_terminal(daemon: Daemon, tmp_path: pathlib.Path,
                                           command: str) -> None:
    (tmp_path / "records").write_text("board,moves\n" + f"{EASY},2 5 6\n" * 1_000_000)
    terminal, other_end = pty.openpty()
    with open(os.devnull, "w") as nowhere, \
            started(command, str(tmp_path / "records"), "--server", daemon.address,
                    stdout=nowhere, stderr=other_end):
        os.close(other_end)
        shown = ""
        while not re.search(r"\[#*-+\] +\d+% [\d,]+ boards", shown):
            shown += os.read(terminal, 1 << 16).decode()


def test_the_manuals_examples_are_read_as_it_says(daemon: Daemon) -> None:
    page = (SOURCE / "docs/input.md").read_text()
    examples = re.findall(r"```console\n\$ cat FILE\n(.*?)\$ puzzle (.*?)\n(.*?)```", page, re.S)
    assert len(examples) >= 3
    for text, words, shown in examples:
        assert daemon.run(*words.replace(" FILE", "").split(), stdin=text).stdout == shown
