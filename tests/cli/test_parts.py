"""One proof in parts: split, solve and join."""

import json
import os
import pathlib
import random
import shutil
import signal
import subprocess

import pytest

from boards import HARDEST
from harness import PUZZLE, Daemon, run, wait_until

KORF_1 = "13 6 8 12/15 14 0 10/11 7 4 5/9 1 3 2"  # It takes 57 moves.


def split(daemon: Daemon, board: str, *words: object) -> list[str]:
    done = daemon.run("split", board, *words)
    assert done.returncode == 0, done.stderr
    return done.stdout.splitlines()


def answer(daemon: Daemon, parts: list[str]) -> list[str]:
    return daemon.run("solve", "--print", "json", stdin="\n".join(parts)).stdout.splitlines()


def join(folder: pathlib.Path, parts: list[str], *answers: list[str],
         form: str = "json") -> subprocess.CompletedProcess[str]:
    files = [folder / f"{i}.jsonl" for i in range(1 + len(answers))]
    for file, lines in zip(files, [parts, *answers]):
        file.write_text("".join(line + "\n" for line in lines))
    return run("join", *files, "--print", form)


def with_detour(part: str) -> str:
    """The same part, with a solution that makes its first move three times."""
    record = json.loads(part)
    first = record["moves"][0]
    record["moves"] = first + "DRLU"["ULRD".index(first)] + record["moves"]
    return json.dumps(record)


@pytest.mark.parametrize("board, rules", [
    (HARDEST, []),
    (KORF_1, []),
    (HARDEST, ["--goal", "0 2 1/3 4 5/6 8 7"]),
    (HARDEST, ["--metric", "slides"]),
    (HARDEST, ["--goal", "top-row"]),
    ("4 3 2/0 1 1/4 3 2", ["--goal", "1 1 2/2 3 3/4 4 0", "--metric", "slides"]),
])
def test_parts_find_the_shortest_solution_in_any_order(
        daemon: Daemon, tmp_path: pathlib.Path, board: str, rules: list[str]) -> None:
    whole = json.loads(daemon.run("solve", board, *rules, "--print", "json").stdout)
    parts = [with_detour(part) for part in split(daemon, board, "--parts", 30, *rules)]
    assert 30 <= len(parts) <= 34
    answers = answer(daemon, parts)
    assert all(json.loads(line)["outcome"] == "solution" for line in answers)
    random.Random(1).shuffle(answers)
    done = join(tmp_path, parts, answers[:20], answers[10:])
    assert (done.returncode, done.stderr) == (0, "")
    joined = json.loads(done.stdout)
    for field in "board", "goal", "metric", "outcome", "length", "lower_bound":
        assert joined.get(field) == whole.get(field)
    assert daemon.run("verify", "--no-analysis", stdin=done.stdout).returncode == 0


@pytest.mark.parametrize("board, length", [
    ("1 2/3 0", "0"), ("1 2/0 3", "1"), ("2 1/3 0", "-1"), ("4x1:0 1 2 3", "3")])
def test_trivial_boards(daemon: Daemon, tmp_path: pathlib.Path, board: str, length: str) -> None:
    parts = split(daemon, board)
    done = join(tmp_path, parts, answer(daemon, parts), form="length")
    assert (done.returncode, done.stdout) == (0, length + "\n")


def test_join_names_what_is_missing(daemon: Daemon, tmp_path: pathlib.Path) -> None:
    parts = split(daemon, KORF_1, "--parts", 10)
    answers = answer(daemon, parts)
    stopped = daemon.run("solve", "--print", "json", "--node-limit", 1, stdin=parts[0])
    assert stopped.returncode == 1
    foreign = answer(daemon, split(daemon, HARDEST, "--parts", 10))
    cut_short = answers[4][:-2]
    done = join(tmp_path, parts, [stopped.stdout, cut_short, *answers[1:4], *answers[5:]],
                foreign, parts)
    assert done.returncode == 1
    assert f"2 of {len(parts)} parts: 1 5\n" in done.stderr
    assert f"ignored {1 + len(foreign) + len(parts)} records" in done.stderr
    joined = json.loads(done.stdout)
    assert joined["outcome"] == "solution" and joined["lower_bound"] < joined["length"] == 57


def test_join_refuses_parts_that_do_not_cover_the_board(
        daemon: Daemon, tmp_path: pathlib.Path) -> None:
    parts = split(daemon, HARDEST, "--parts", 10)
    answers = answer(daemon, parts)
    for lost in range(len(parts)):
        done = join(tmp_path, parts[:lost] + parts[lost + 1:], answers)
        assert (done.returncode, done.stdout) == (2, "") and "lacks some parts" in done.stderr
    assert "this is no part" in join(tmp_path, [HARDEST], answers).stderr
    misfit = json.dumps({"board": HARDEST, "goal": "1 2 3/4 5 6/7 7 0", "part_prefix": ""})
    assert "this is no part" in join(tmp_path, [misfit], answers).stderr
    assert "first, and then the answers" in join(tmp_path, answers, parts).stderr


def test_a_failed_split_prints_no_part(daemon: Daemon) -> None:
    done = daemon.run("split", json.dumps({"id": "a", "board": HARDEST}), "--engine", "anytime")
    assert (done.returncode, done.stdout) == (2, "")


@pytest.mark.parametrize("change, words, cause", [
    ({"part_prefix": "DD"}, [], "does not fit this board"),
    ({"part_prefix": "UX"}, [], "must be U, D, L or R"),
    ({"moves": ""}, [], "needs the solution"),
    ({}, ["--first"], "takes no target"),
    ({}, ["--all"], "takes no part"),
    ({}, ["--engine", "anytime"], "does not prove"),
])
def test_bad_parts_are_refused(daemon: Daemon, change: dict, words: list[str], cause: str) -> None:
    [part] = split(daemon, HARDEST, "--parts", 1)
    done = daemon.run("solve", *words, stdin=json.dumps({**json.loads(part), **change}))
    assert done.returncode == 2 and cause in done.stderr


def test_parts_run_on_several_servers(daemon: Daemon, tmp_path: pathlib.Path) -> None:
    parts = split(daemon, KORF_1, "--parts", 40)
    with Daemon() as other:
        done = run("solve", "--print", "json", "--server", f"{daemon.address},{other.address}",
                   stdin="\n".join(parts))
    assert join(tmp_path, parts, done.stdout.splitlines(), form="length").stdout == "57\n"


@pytest.mark.skipif(not shutil.which("parallel"), reason="GNU parallel is not installed")
def test_gnu_parallel_resumes_after_a_worker_is_killed(
        daemon: Daemon, tmp_path: pathlib.Path) -> None:
    parts = split(daemon, KORF_1, "--parts", 12)
    (tmp_path / "parts.jsonl").write_text("\n".join(parts) + "\n")
    # The fifth worker waits to be killed, the first time that it runs.
    worker = (f"if [ {{#}} = 5 ] && [ ! -e pid ]; then echo $$ >pid; exec sleep 600; fi; "
              f"{PUZZLE} solve --server {daemon.address} --print json {{}}")

    def start(option: str) -> subprocess.Popen[bytes]:
        command = ["parallel", "--will-cite", "--jobs", "2", "--joblog", "log", option,
                   "--arg-file", "parts.jsonl", worker]
        with open(tmp_path / "answers.jsonl", "a") as answers:
            return subprocess.Popen(command, cwd=tmp_path, stdout=answers,
                                    env={**os.environ, "HOME": str(tmp_path)})

    def joined() -> subprocess.CompletedProcess[str]:
        return run("join", tmp_path / "parts.jsonl", tmp_path / "answers.jsonl", "--print=length")

    first = start("--resume")
    pid = tmp_path / "pid"
    wait_until(lambda: pid.exists() and pid.read_text().endswith("\n"))
    os.kill(int(pid.read_text()), signal.SIGKILL)
    first.wait(120)
    assert joined().returncode == 1 and joined().stderr.endswith(" parts: 5\n")
    assert start("--resume-failed").wait(120) == 0
    assert (joined().returncode, joined().stdout) == (0, "57\n")
    assert len((tmp_path / "answers.jsonl").read_text().splitlines()) == len(parts)
