"""Many callers, and callers who ask too much."""

import itertools
import math
import threading
import time

import pytest

import boards
import soak
from harness import SANITIZED, Daemon, board, enum, refusal, wait_until

MIB = 2**20
ENDLESS = {"seconds": math.inf}
EASY = board("1 0 3/4 2 5/7 8 6")


def occupy(daemon, count, random):
    calls = [
        daemon.rpc.Solve(
            board=boards.uniform(7, 7, random), engine="idastar", limits=ENDLESS, future=True
        )
        for _ in range(count)
    ]
    wait_until(lambda: daemon.rpc.GetStatus().running == count)
    return calls


def has_stalled(daemon):
    before = daemon.rpc.GetStatus()
    time.sleep(0.3)
    after = daemon.rpc.GetStatus()
    return before.running == after.running == 0 and after.requests <= before.requests + 1


def test_small_requests_pass_endless_ones_which_end_when_cancelled(random):
    with Daemon("--threads", 1) as daemon:
        calls = occupy(daemon, 6, random)
        for engine in ("auto", "bidirectional"):
            reply = daemon.rpc.Solve(board=boards.walk(4, 4, 20, random), engine=engine)
            assert enum(reply, "outcome") == "OPTIMAL"
        assert not any(call.done() for call in calls) and daemon.rpc.GetStatus().running >= 6
        assert all(call.cancel() for call in calls)
        wait_until(lambda: daemon.rpc.GetStatus().running == 0)


def test_a_full_queue_refuses_at_once_and_recovers(random):
    with Daemon("--threads", 1, "--queue-limit", 3) as daemon:
        calls = occupy(daemon, 3, random)
        ask = {"board": EASY, "engine": "bfs"}
        assert refusal(lambda: daemon.rpc.Solve(**ask))[:2] == ("UNAVAILABLE", "BUSY")
        assert next(daemon.rpc.SolveBatch([{"request": ask}])).error.reason == "BUSY"
        calls.pop().cancel()
        wait_until(lambda: daemon.rpc.GetStatus().running == 2)
        assert daemon.rpc.Solve(**ask).blank_moves == "DRD"


def test_idle_and_stalled_streams_lock_nobody_out_and_show_in_the_status():
    with Daemon("--queue-limit", 2) as daemon:
        ended = threading.Event()
        idle = [daemon.rpc.SolveBatch(iter(ended.wait, True)) for _ in range(5)]
        stalled = []
        for _ in range(3):
            stalled.append(daemon.rpc.Generate(width=9, height=9, count=10**12))
            next(stalled[-1])
            wait_until(lambda: has_stalled(daemon))
        wait_until(lambda: daemon.rpc.GetStatus().open_calls == 8)
        assert "8 open" in daemon.run("status").stdout
        assert daemon.run("solve", "1 0 3/4 2 5/7 8 6", "--print", "length").stdout == "3\n"
        ended.set()
        assert [list(stream) for stream in idle] == [[]] * 5


def test_the_operator_sets_the_default_time_limit_and_a_cap(random):
    with Daemon("--default-time-limit", 0.05, "--max-time-limit", 0.5) as daemon:
        default, capped = (
            daemon.rpc.Solve(board=boards.uniform(7, 7, random), engine="idastar", limits=limits)
            for limits in ({}, ENDLESS)
        )
        assert enum(default, "limit") == enum(capped, "limit") == "TIME"
        assert default.statistics.nodes < capped.statistics.nodes
        assert capped.statistics.search_seconds >= 0.5
        *_, last = daemon.rpc.Generate(width=100, height=100, count=2**60)
        assert enum(last, "limit") == "TIME"


def test_tables_that_do_not_fit_are_refused_and_boards_are_still_solved():
    with Daemon("--memory-limit", "64MiB") as daemon:
        _, reason, _, text = refusal(lambda: list(daemon.rpc.PrepareTables(width=4, height=4)))
        assert reason == "OUT_OF_MEMORY" and "--memory-limit" in text
        reply = daemon.rpc.Solve(
            board=board("15 14 1 6/9 11 4 12/0 10 7 3/13 8 5 2"), limits=ENDLESS
        )
        assert len(reply.blank_moves) == reply.lower_bound == 52


@pytest.mark.parametrize(
    "start",
    [
        lambda rpc: rpc.Generate(width=30, height=30, count=10**12),
        lambda rpc: rpc.SolveBatch(
            itertools.repeat(
                {
                    "request": {
                        "board": boards.replay(boards.goal(40, 40), "UL"),
                        "target": {"factor": 1e6},
                        "known_blank_moves": "LR" * 200_000 + "RD",
                    }
                }
            )
        ),
    ],
    ids=["generate", "batch"],
)
def test_a_stalled_reader_holds_bounded_memory_and_no_thread(start):
    with Daemon("--threads", 1) as daemon:
        stream = start(daemon.rpc)
        next(stream)
        wait_until(lambda: has_stalled(daemon))
        assert SANITIZED or daemon.memory("VmHWM") < 64 * MIB
        assert daemon.rpc.Solve(board=EASY, engine="bfs").blank_moves == "DRD"
        next(stream)


def test_oversized_input_is_refused_under_a_cap_on_memory():
    with Daemon("--memory-limit", "16MiB") as daemon:
        rpc = daemon.rpc
        assert refusal(lambda: rpc.Solve(engine="x" * 5 * MIB))[0] == "RESOURCE_EXHAUSTED"
        assert refusal(lambda: rpc.Solve(board={**EASY, "tiles": [1] * 4_000_000}))[2] == "board"
        assert refusal(lambda: rpc.Verify(board=EASY, moves="R999999999"))[2] == "moves"
        assert rpc.Verify(board=EASY, moves="LR" * 1_900_000, notation=2).length == 3_800_000
        assert refusal(lambda: next(rpc.Generate(width=2**32 - 1, height=2)))[2] == "width"
        assert refusal(lambda: next(rpc.Generate(width=9, height=9, length=2**31)))[2] == "length"
        assert SANITIZED or daemon.memory("VmHWM") < (16 + 64) * MIB


def test_a_short_soak():
    result = soak.soak(seconds=8, limit=256 * MIB, prepare=False)
    assert result.answers > 64
    assert SANITIZED or result.peak <= (256 + 64) * MIB
    assert SANITIZED or result.at_rest <= 64 * MIB
