"""Damaged caches, bad plugins, second daemons and signals."""

import math
import os
import resource
import shutil
import signal
import subprocess
import sys
import threading

import pytest

import boards
from harness import (
    BUILD,
    ENGINES,
    PUZZLE,
    PUZZLED,
    Client,
    Daemon,
    board,
    enum,
    refusal,
    wait_until,
)

HARDEST = board("8 6 7/2 5 4/3 0 1")
FAULTY = BUILD / "tests/service"


def prepare_and_check(daemon):
    *_, last = daemon.rpc.PrepareTables(width=3, height=3, engine="idastar")
    reply = daemon.rpc.Solve(board=HARDEST)
    assert len(reply.blank_moves) == 31 and reply.statistics.table_bytes > 0
    return last.tables


@pytest.mark.parametrize(
    "damage",
    [
        lambda data: data[: len(data) // 2],
        lambda data: b"",
        lambda data: data[:-100] + bytes(byte ^ 255 for byte in data[-100:]),
        lambda data: data[:8] + b"\x02" + data[9:],
    ],
    ids=["truncated", "empty", "corrupted", "another version"],
)
def test_a_damaged_table_is_rebuilt(tmp_path, damage):
    with Daemon(cache=tmp_path) as daemon:
        prepare_and_check(daemon)
    sound = {file: file.read_bytes() for file in tmp_path.glob("*.table")}
    for file, data in sound.items():
        file.write_bytes(damage(data))
    with Daemon(cache=tmp_path) as daemon:
        assert len(daemon.rpc.ListTables().tables) == len(sound)
        prepare_and_check(daemon)
        assert daemon.log().count("event=table_discarded") == len(sound)
    assert all(file.read_bytes() == data for file, data in sound.items())


def test_a_kill_during_a_build_leaves_only_sound_tables(tmp_path):
    with Daemon(cache=tmp_path) as daemon:
        for reply in daemon.rpc.PrepareTables(width=4, height=4, engine="idastar"):
            if building := [table.key for table in reply.tables if 0 < table.progress < 0.5]:
                daemon.kill()
                break
    (tmp_path / ".partial").write_bytes(b"as a kill while storing leaves it")
    with Daemon(cache=tmp_path) as daemon:
        assert building[0] not in [table.key for table in daemon.rpc.ListTables().tables]
        prepare_and_check(daemon)
        reply = daemon.rpc.Solve(
            board=board("15 14 1 6/9 11 4 12/0 10 7 3/13 8 5 2"), limits={"seconds": 100}
        )
        assert len(reply.blank_moves) == 52
        assert "table_discarded" not in daemon.log()
    assert not (tmp_path / ".partial").exists()


def test_a_full_cache_keeps_tables_in_memory():
    with Daemon() as daemon:
        resource.prlimit(daemon.process.pid, resource.RLIMIT_FSIZE, (4096, 4096))
        assert all(table.in_memory and not table.on_disk for table in prepare_and_check(daemon))
        assert "event=table_not_stored" in daemon.log()
        assert [file.name for file in daemon.cache.iterdir()] == [".lock"]


def test_a_read_only_cache_is_read_and_tables_stay_in_memory(tmp_path):
    with Daemon(cache=tmp_path) as daemon:
        prepare_and_check(daemon)
    max(tmp_path.glob("*.table"), key=os.path.getsize).unlink()
    tmp_path.chmod(0o500)
    # Root ignores modes unless it gives that power up.
    mortal = ["setpriv", "--bounding-set=-dac_override"] if os.geteuid() == 0 else []
    with Daemon(cache=tmp_path, wrapper=mortal) as daemon:
        assert sorted(table.on_disk for table in prepare_and_check(daemon)) == [False, True]
        assert "event=table_loaded" in daemon.log()
    tmp_path.chmod(0o700)


def test_two_daemons_share_a_cache(tmp_path):
    with Daemon(cache=tmp_path) as first, Daemon(cache=tmp_path) as second:
        calls = [each.rpc.PrepareTables(width=3, height=3) for each in (first, second)]
        assert all(table.on_disk for call in calls for table in list(call)[-1].tables)
    with Daemon(cache=tmp_path) as third:
        prepare_and_check(third)
        assert "table_built" not in third.log()


def test_unfit_plugins_are_skipped_and_a_third_party_engine_loads(tmp_path):
    for source in (
        ENGINES / "bfs.so",
        FAULTY / "ancient.so",
        BUILD / "engines/example/deepening.so",
    ):
        shutil.copy(source, tmp_path)
    whole = (ENGINES / "bfs.so").read_bytes()
    (tmp_path / "copy.so").write_bytes(whole)
    (tmp_path / "half.so").write_bytes(whole[: len(whole) // 2])
    (tmp_path / "text.so").write_text("not a library\n" * 20)
    (tmp_path / "foreign.so").write_bytes(whole[:18] + b"\x08\x00" + whole[20:])
    with Daemon("--engine-dir", tmp_path) as daemon:
        assert [each.name for each in daemon.rpc.ListEngines().engines] == ["bfs", "deepening"]
        for file, cause in [
            ("ancient", "ABI version 0"),
            ("copy", "duplicate"),
            ("foreign", ""),
            ("half", "truncated"),
            ("text", "not a shared library"),
        ]:
            assert any(
                f"{file}.so" in line and "plugin_skipped" in line and cause in line
                for line in daemon.log().splitlines()
            )
        reply = daemon.rpc.Solve(board=HARDEST, engine="deepening")
        assert (enum(reply, "outcome"), len(reply.blank_moves)) == ("OPTIMAL", 31)
        big = boards.goal(5, 5)
        assert (
            refusal(lambda: daemon.rpc.Solve(board=big, engine="deepening"))[1] == "BOARD_TOO_LARGE"
        )


@pytest.mark.parametrize(
    "engine, cause",
    [("failing", r"ideas\nlevel=fake"), ("lying", "illegal"), ("boasting", "lower bound")],
)
def test_a_faulty_engine_fails_its_request_alone(tmp_path, engine, cause):
    shutil.copy(FAULTY / f"{engine}.so", tmp_path)
    shutil.copy(ENGINES / "bidirectional.so", tmp_path)
    with Daemon("--engine-dir", tmp_path) as daemon:
        moves = daemon.rpc.Solve(board=HARDEST).blank_moves
        code, reason, _, text = refusal(
            lambda: daemon.rpc.Solve(board=HARDEST, engine=engine, known_blank_moves=moves)
        )
        assert (code, reason) == ("INTERNAL", "ENGINE_FAILED") and cause in text
        assert daemon.rpc.Solve(board=HARDEST).blank_moves == moves
        assert all(line.startswith("time=") for line in daemon.log().splitlines())


def test_a_second_daemon_refuses_to_start():
    with Daemon(tcp=True) as daemon:
        for address in (daemon.address, daemon.tcp):
            second = subprocess.run(
                [PUZZLED, "--listen", address, "--cache-dir", daemon.cache],
                capture_output=True,
                text=True,
                timeout=60,
            )
            assert second.returncode == 1 and "another daemon" in second.stderr
        assert daemon.run("engines").returncode == 0


def test_sigterm_gives_grace_and_then_the_best_result(random):
    with Daemon("--grace", 2) as daemon:
        rpc, hard = daemon.rpc, boards.uniform(7, 7, random)
        health = Client(rpc.channel, "grpc.health.v1.Health").Watch()
        assert next(health).status == 1
        endless = rpc.WatchSolve(request={"board": hard, "limits": {"seconds": math.inf}})
        brief = rpc.WatchSolve(request={"board": hard, "limits": {"seconds": 0.4}})
        next(endless), next(brief)
        daemon.process.terminate()
        assert next(health).status == 2
        assert refusal(lambda: rpc.Solve(board=HARDEST))[:2] == ("UNAVAILABLE", "SHUTTING_DOWN")
        assert enum(list(brief)[-1].response, "limit") == "TIME"
        best = list(endless)[-1].response
        assert enum(best, "limit") == "SHUTDOWN" and boards.solves(hard, best.blank_moves)
        assert daemon.process.wait(30) == 0


def test_exits_cleanly_right_after_large_replies(random):
    lines = "\n".join(boards.text(boards.uniform(70, 70, random)) for _ in range(2))
    with Daemon() as daemon:
        done = daemon.run(
            "solve", "--first", "--time-limit", "none", "--print", "length", stdin=lines
        )
        assert done.stdout.count("..") == 2
        daemon.process.terminate()
        assert daemon.process.wait(30) == 0


def test_a_stalled_reader_does_not_spoil_the_exit():
    with Daemon("--grace", 0) as daemon:
        command = [PUZZLE, "generate", "--size", "50x50", "--count", "1000000"]
        command += ["--server", daemon.address]
        with subprocess.Popen(command, stdout=subprocess.PIPE) as cli:
            cli.stdout.read(1)
            cli.send_signal(signal.SIGSTOP)
            wait_until(lambda: daemon.rpc.GetStatus().running == 0)
            daemon.process.terminate()
            status = daemon.process.wait(30)
            cli.kill()
        assert status == 0 and "level=error" not in daemon.log()


def test_an_engine_that_never_polls_is_reported_and_holds_up_neither_others_nor_the_exit(tmp_path):
    shutil.copy(FAULTY / "deaf.so", tmp_path)
    shutil.copy(ENGINES / "bidirectional.so", tmp_path)
    with Daemon("--engine-dir", tmp_path, "--grace", 0, "--threads", 1, status=1) as daemon:
        call = daemon.rpc.Solve(board=HARDEST, engine="deaf", future=True)
        wait_until(lambda: daemon.rpc.GetStatus().running == 1)
        assert len(daemon.rpc.Solve(board=HARDEST).blank_moves) == 31
        assert daemon.rpc.GetStatus().stalled == 1
        assert 'event=job_stalled engine="deaf"' in daemon.log()
        health = Client(daemon.rpc.channel, "grpc.health.v1.Health")
        wait_until(lambda: health.Check(service="puzzle.v1.PuzzleSolver").status == 2)
        daemon.process.terminate()
        assert refusal(call.result)[:2] == ("UNAVAILABLE", "SHUTTING_DOWN")
        assert daemon.process.wait(30) == 1 and "event=stop_forced" in daemon.log()


def test_the_cache_stays_within_its_limit():
    with Daemon("--cache-limit", "0.75MiB") as daemon:
        for width, height in [(3, 3), (4, 2), (3, 2), (5, 2), (3, 3)]:
            list(daemon.rpc.PrepareTables(width=width, height=height))
            wait_until(lambda: daemon.rpc.GetStatus().running == 0)
            assert 0 < sum(file.stat().st_size for file in daemon.cache.iterdir()) <= 0.75 * 2**20
        assert "event=table_removed" in daemon.log()


def test_an_idle_daemon_exits_but_not_under_an_open_stream():
    with Daemon("--idle-exit", 1) as daemon:
        finished = threading.Event()
        replies = daemon.rpc.SolveBatch(
            {"request": {"board": HARDEST}} for wait in (0, 60) if not finished.wait(wait)
        )
        next(replies)
        with pytest.raises(subprocess.TimeoutExpired):
            daemon.process.wait(2.2)
        finished.set()
        assert daemon.process.wait(30) == 0


def test_a_dead_client_frees_its_threads(daemon, random):
    script = (
        "import grpc, harness, sys\n"
        "harness.Client(grpc.insecure_channel(sys.argv[1])).Solve("
        f"board={boards.uniform(6, 6, random)}, engine='idastar', limits={{'seconds': 999}})"
    )
    with subprocess.Popen([sys.executable, "-Bc", script, daemon.address]) as client:
        wait_until(lambda: daemon.rpc.GetStatus().running == 1)
        client.kill()
    wait_until(lambda: daemon.rpc.GetStatus().running == 0)
