"""Whole slides, and goals with identical tiles or open cells, through every command."""

import json
import pathlib
import re
import xml.etree.ElementTree

import pytest

from boards import EASY, HARDEST, scrambled
from harness import Daemon

PUSHES = "0 1 2/4 5 3/7 8 6"  # Two slides of two tiles each solve it.
PICTURE = "1 1 2/2 3 3/4 4 0"
MIXED = "1 1 2/2 3 3/0 4 4"
GOALS = ["last", "rows", "fringe", "split-fringe", "diagonals", "checkerboard", "top-row", PICTURE,
         "1 2 3/* * */* * *", "1 * 1/* 0 */2 * 2", "10 20 30/* * */* * *"]


def rows(daemon: Daemon, *words: object, stdin: str = "") -> list[dict]:
    done = daemon.run(*words, "--print", "json", stdin=stdin)
    assert done.returncode == 0, done.stderr
    return [json.loads(line) for line in done.stdout.splitlines()]


@pytest.mark.parametrize("words, shown", [
    (["--metric", "slides", "--print", "length"], "2"),
    (["--metric", "mtm", "--print", "moves"], "2 6"),
    (["--metric", "slides", "--print", "moves", "--notation", "blank"], "R2D2"),
    (["--metric", "stm", "--print", "moves", "--notation", "blank"], "RRDD"),
    (["--runs", "--print", "moves"], "R2D2"),
])
def test_slides_are_counted_and_written(daemon: Daemon, words: list[str], shown: str) -> None:
    assert daemon.run("solve", PUSHES, *words).stdout == shown + "\n"


def test_results_give_both_counts(daemon: Daemon) -> None:
    for metric, length in ("tiles", 4), ("slides", 2):
        [row] = rows(daemon, "solve", PUSHES, "--metric", metric)
        assert (row["length"], row["tile_moves"], row["slides"]) == (length, 4, 2)
    text = daemon.run("solve", PUSHES, "--metric", "slides", "--steps").stdout
    assert "2 slides, proven shortest.\nSlide: 2 6\nIn single tiles: 4\n" in text
    assert re.findall("of 2: slide (.*)", text) == ["2 left, 2 tiles in all",
                                                    "6 up, 2 tiles in all"]


def test_verify_counts_and_numbers_slides(daemon: Daemon) -> None:
    text = daemon.run("verify", PUSHES, "2 2 2 6", "--metric", "slides").stdout
    assert "Solved in 4 slides (6 single moves)" in text and "Wasted: 2 slides" in text
    assert "led away from the goal, and cost two each: 2." in text
    [row] = rows(daemon, "verify", "1 0 2/4 5 3/7 8 6", "L R2 D2", "--metric", "slides")
    assert (row["mistakes"], row["mistake_costs"]) == ([1], [1])
    assert "not next to the blank" in daemon.run("verify", PUSHES, "2 6").stdout


@pytest.mark.parametrize("metric", ["tiles", "slides"])
@pytest.mark.parametrize("goal", GOALS)
def test_all_commands_agree(daemon: Daemon, goal: str, metric: str) -> None:
    rules = ["--goal", goal, "--metric", metric]
    made = daemon.run("generate", "--size", "3x3", "--length", 9, "--count", 3, *rules).stdout
    answers = daemon.run("solve", "--print", "json", *rules, stdin=made).stdout
    assert [json.loads(line)["length"] for line in answers.splitlines()] == [9] * 3
    # The answers carry their goal and metric.
    verdicts = rows(daemon, "verify", stdin=answers)
    assert [(row["solved"], row["length"], row["max_excess"]) for row in verdicts] == [
        (True, 9, 0)] * 3
    for row in rows(daemon, "hint", stdin=answers):
        assert {c["upper_bound"] for c in row["choices"] if c["best"]} == {8}
    for row in rows(daemon, "solve", "--all", stdin=answers):
        assert row["complete"] and row["count"] == len(row["solutions"]) > 0
    engines = "bfs,bidirectional,colouring,idastar"
    for row in rows(daemon, "compare", "--engine", engines, stdin=answers):
        is_plain = (goal, metric) == ("last", "tiles")
        assert [engine.get("length", engine["outcome"]) for engine in row["engines"]] == [
            9, 9, 9, 9 if is_plain else "unsupported"]


@pytest.mark.parametrize("text, words", [
    (f"{MIXED}\n{MIXED}", ["--goal", PICTURE]),
    ("1 1 2\n2 3 3\n0 4 4\n1 1 2\n2 3 3\n_ 4 4\n", ["--goal", PICTURE.replace("/", "\n")]),
    ("112233044\n1,1,2,2,3,3,0,4,4", ["--goal", "112/233/440"]),
    (f"{MIXED}\n{PICTURE}\n" * 2, ["--pairs"]),
    ("1 1 2\n2 3 3\n0 4 4\n\n1 1 2\n2 3 3\n4 4 0\n\n" * 2, ["--pairs", "--size", "3x3"]),
    (f"goal: {PICTURE}\n{MIXED}\n{MIXED}", []),
    (f"board,goal\n{MIXED},{PICTURE}\n1 2 3/4 5 6/0 7 8,* * */* * */7 8 0", []),
    ('{"board": [1,1,2,2,3,3,0,4,4], "goal": [[1,"*",2],[2,3,3],[4,4,0]]}\n'
     '{"board": "1 2 3/4 5 6/0 7 8", "goal": "Split_Fringe", "metric": "tiles"}', []),
    ("1 2 3/4 5 6/0 7 8\n" * 2, ["--goal", "* * *\n* * *\n7 8 *"]),
    ("start: 2 1 3/4 5 6/0 7 8\ngoal: rows\n" * 2, []),
    ("2 1 3/4 5 6/0 7 8\nRows\n" * 2, ["--pairs"]),
    ('{"board": "0 1/3 2", "goal": "last"}\n{"board": "%s"}' % MIXED, ["--goal", PICTURE]),
    # A board that counts from 0 has a sign for its blank, and so may its goal.
    ("0 1 2/3 4 5/* 6 7\n" * 2, ["--goal", "0 1 2/3 4 5/6 7 *"]),
])
def test_every_form_of_input_takes_them(daemon: Daemon, text: str, words: list[str]) -> None:
    done = daemon.run("solve", "--print", "length", *words, stdin=text)
    assert (done.returncode, done.stdout) == (0, "2\n2\n"), done.stderr


@pytest.mark.parametrize("words, cause", [
    ([MIXED], "tile 1 appears twice"),
    (["0 1 2/3 4 5/6 7 _", "--goal", "* * */3 4 5/* * *"], "counts its tiles from 1"),
    ([MIXED, "--goal", "rows"], "only if the goal is written out"),
    ([EASY, "--goal", "1 2 3/? ? ?/? ? ?"], "* is any tile"),
    (['{"board": "%s", "metric": "slide"}' % EASY], "must be tiles or slides"),
    ([EASY, "--goal", PICTURE], "the goal has 2 of tile 1 but the board has 1"),
    ([MIXED, "--goal", PICTURE, "--notation", "numbers"], "give --notation blank or tile"),
    ([HARDEST, "--metric", "slides", "--engine", "idastar"], "takes no board in the metric slides"),
    ([HARDEST, "--metric", "clicks"], "give tiles or slides"),
    ([HARDEST, "--goal", "columns"], "split-fringe"),
])
def test_refusals_name_the_cause(daemon: Daemon, words: list[str], cause: str) -> None:
    done = daemon.run("solve", *words)
    assert done.returncode == 2 and cause in done.stderr


def test_help_lists_them_among_the_commands_own_options(daemon: Daemon) -> None:
    text = daemon.run("solve", "--help").stdout
    assert text.index("--metric") < text.index("Server:")


def test_identical_tiles_are_drawn_apart(daemon: Daemon, tmp_path: pathlib.Path) -> None:
    picture = tmp_path / "solution.svg"
    done = daemon.run("solve", MIXED, "--goal", PICTURE, "--metric", "slides", "--svg", picture)
    assert "Move the blank: R2\n" in done.stdout
    texts = xml.etree.ElementTree.parse(picture).iterfind(".//{*}text")
    assert [text.text for text in texts] == [*"11223344", "1 slide, proven shortest"]
    assert len(set(re.findall(r"@keyframes t\d", picture.read_text()))) == 2


@pytest.mark.parametrize("goal", ["last", "rows", "top-row"])
def test_a_large_board_gets_a_solution_and_a_bound(daemon: Daemon, goal: str) -> None:
    words = ["--goal", goal, "--metric", "slides", "--first", "--notation", "blank"]
    [row] = rows(daemon, "solve", *words, stdin=scrambled(100))
    assert 0 < row["lower_bound"] < row["length"] < row["tile_moves"]
    assert rows(daemon, "verify", "--no-analysis", stdin=json.dumps(row))[0]["solved"]
