"""The daemon that the CLI starts by itself."""

import concurrent.futures
import json
import os
import pathlib
import re
import shutil
import signal
import subprocess
from collections.abc import Iterator

import pytest

from boards import EASY, ODD_NAMES, scrambled, started
from harness import ENGINES, PUZZLE, PUZZLED, run, wait_until


@pytest.fixture(autouse=True)
def stop_afterwards(home: pathlib.Path) -> Iterator[None]:
    yield
    assert run("stop").returncode == 0


@pytest.fixture
def prefix(tmp_path: pathlib.Path) -> pathlib.Path:
    """A copy of the programs and one engine, which a test may change."""
    for file in PUZZLE, PUZZLED, ENGINES / "bfs.so":
        copy = tmp_path / file.relative_to(PUZZLE.parents[1])
        copy.parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(file, copy)
    return tmp_path


def solve(program: pathlib.Path = PUZZLE) -> tuple[str, str]:
    done = subprocess.run([program, "solve", EASY, "--print", "length"], text=True,
                          capture_output=True, timeout=120)
    return done.stdout, done.stderr


def daemon_pid() -> int:
    return int(json.loads(run("status", "--print", "json").stdout)["pid"])


def test_only_work_starts_one(home: pathlib.Path) -> None:
    assert run("status").returncode == 3
    assert run("stop").stdout == "No daemon is running.\n"
    assert run("solve", "1 1/1 1").returncode == 2
    assert not list(home.glob("puzzle/*"))


def test_ten_at_once_share_one() -> None:
    with concurrent.futures.ThreadPoolExecutor(10) as pool:
        assert list(pool.map(solve, [PUZZLE] * 10)) == [("3\n", "")] * 10
    status = json.loads(run("status", "--print", "json").stdout)
    assert status["requests"] >= 10 and status["idle_exit_seconds"] == 600
    assert os.getsid(status["pid"]) == status["pid"]
    assert run("stop").stdout == "Stopped.\n"
    assert run("status").returncode == 3


@pytest.mark.parametrize("ending", [signal.SIGTERM, signal.SIGKILL])
def test_one_that_ends_is_replaced_even_within_a_batch(ending: int) -> None:
    with started("solve", "--print", "length") as cli:
        for _ in range(2):
            print(EASY, file=cli.stdin, flush=True)
            assert cli.stdout.readline() == "3\n"
            os.kill(daemon_pid(), ending)
            wait_until(lambda: run("status").returncode == 3)
    assert run("engines").returncode == 0


@pytest.mark.parametrize("changed", ["bin/puzzled", "lib/puzzle/engines/bfs.so"])
def test_a_stale_one_is_replaced(prefix: pathlib.Path, changed: str) -> None:
    pids = []
    for change in False, False, True:
        if change:
            os.utime(prefix / changed, (1, 1))
        assert solve(prefix / "bin/puzzle") == ("3\n", "")
        pids.append(daemon_pid())
    assert pids[0] == pids[1] != pids[2]


def test_an_upgrade_costs_a_running_batch_no_board(prefix: pathlib.Path) -> None:
    program = prefix / "bin/puzzle"
    shutil.copy(ENGINES / "anytime.so", prefix / "lib/puzzle/engines")
    (prefix / "boards").write_text(f"{scrambled(7)}\n" * 40)
    words = ["solve", prefix / "boards", "--engine", "anytime", "--print", "json"]
    words += ["--time-limit", "0.4"]
    with subprocess.Popen([program, *words], stdout=subprocess.PIPE) as batch:
        wait_until(lambda: re.search('"running":[1-9]', run("status", "--print", "json").stdout))
        old = daemon_pid()
        os.utime(prefix / "bin/puzzled", (1, 1))
        subprocess.run([program, "engines"], check=True, capture_output=True)
        answers = [json.loads(line) for line in batch.communicate()[0].splitlines()]
    assert batch.returncode == 0 and daemon_pid() != old
    assert [answer["limit"] for answer in answers] == ["time"] * 40


def test_one_that_is_frozen_or_has_lost_its_socket_is_replaced(home: pathlib.Path) -> None:
    solve()
    for spoil in (lambda: os.kill(daemon_pid(), signal.SIGSTOP),
                  (home / "puzzle/puzzled.sock").unlink):
        old = daemon_pid()
        spoil()
        assert solve() == ("3\n", "") and daemon_pid() != old


def test_a_persons_daemon_without_its_socket_is_named(home: pathlib.Path) -> None:
    with subprocess.Popen([PUZZLED], stderr=subprocess.DEVNULL) as own:
        try:
            wait_until(lambda: run("status").returncode == 0)
            (home / "puzzle/puzzled.sock").unlink()
            assert f"end process {own.pid}" in solve()[1]
        finally:
            own.terminate()


def test_a_persons_daemon_is_never_replaced(prefix: pathlib.Path) -> None:
    solve(prefix / "bin/puzzle")  # Leaves a record of another daemon.
    run("stop")
    with subprocess.Popen([prefix / "bin/puzzled"], stderr=subprocess.DEVNULL) as own:
        try:
            wait_until(lambda: run("status").returncode == 0)
            os.utime(prefix / "bin/puzzled", (1, 1))
            assert solve(prefix / "bin/puzzle") == ("3\n", "")
            assert daemon_pid() == own.pid
        finally:
            own.terminate()


def test_a_failure_to_start_is_explained(prefix: pathlib.Path,
                                         monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.delenv("XDG_CACHE_HOME")
    monkeypatch.delenv("HOME", raising=False)
    assert "did not start: puzzled: neither XDG_CACHE_HOME nor HOME" in solve()[1]
    (prefix / "bin/puzzled").unlink()
    assert "cannot start" in solve(prefix / "bin/puzzle")[1]


@pytest.mark.parametrize("name", ODD_NAMES)
def test_the_sockets_folder_may_have_any_name(home: pathlib.Path, name: str,
                                              monkeypatch: pytest.MonkeyPatch) -> None:
    (home / name).mkdir()
    monkeypatch.setenv("XDG_RUNTIME_DIR", str(home / name))
    assert solve() == ("3\n", "")
    assert (home / name / "puzzle/puzzled.sock").is_socket()


@pytest.mark.skipif(os.geteuid() != 0, reason="only root can become a user who has no daemon")
@pytest.mark.parametrize("runtime", ["", "missing", "puzzle-cli"])
def test_a_runtime_folder_that_is_not_the_users_is_ignored(home: pathlib.Path,
                                                           runtime: str) -> None:
    user = 1_000_000_000 + os.getpid()
    home.chmod(0o777)
    program = shutil.copy(PUZZLE, home / "puzzle-cli")
    os.chown(program, user, user)
    fallback = pathlib.Path(f"/tmp/puzzle-{user}")
    done = subprocess.run([program, "status"], env={"XDG_RUNTIME_DIR": str(home / runtime)},
                          user=user, text=True, capture_output=True)
    assert f"no daemon is running on unix:{fallback}/" in done.stderr
    fallback.rmdir()
    assert not (home / "puzzle").exists()
