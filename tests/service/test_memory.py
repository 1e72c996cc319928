"""The daemon stays within its memory limit, whatever it is asked."""

import math
import pathlib

import pytest

import boards
import loads
from harness import SANITIZED, Daemon, board, enum, wait_until

MIB = 2**20
pytestmark = pytest.mark.skipif(SANITIZED, reason="a sanitizer takes memory of its own")


@pytest.fixture
def small_daemon():
    with Daemon("--threads", 2, "--memory-limit", "256MiB") as daemon:
        yield daemon
        assert daemon.memory("VmHWM") <= (256 + 64) * MIB
        assert daemon.rpc.Solve(board=board("1 0 3/4 2 5/7 8 6")).blank_moves == "DRD"
        daemon.rpc.DeleteTables(all=True)
        wait_until(lambda: daemon.rpc.GetStatus().memory_bytes < 8 * MIB, seconds=15)


def test_large_solves_wait_for_memory_and_their_threads_then_leave(small_daemon, random):
    def threads():
        return len(list(pathlib.Path(f"/proc/{small_daemon.process.pid}/task").iterdir()))

    before = threads()
    endings = loads.large_solves(small_daemon, random, seconds=math.inf, first_solution=True)
    assert endings == {"SOLUTION": 120}
    assert threads() > before + 8
    wait_until(lambda: threads() <= before + 4)


@pytest.mark.parametrize("connections", [1, 20])
def test_stalled_batches_are_answered_or_refused(small_daemon, connections):
    endings = loads.stalled_batches(small_daemon, connections=connections)
    # A stream whose write is stuck can take no status, so the daemon can only cancel it.
    assert "ANSWERED" in endings
    assert set(endings) <= {"ANSWERED", "BUSY", "UNAVAILABLE", "CANCELLED"}


@pytest.mark.parametrize("connections", [1, 20])
def test_long_verifies_are_answered_or_refused(small_daemon, connections):
    endings = loads.long_verifies(small_daemon, connections=connections)
    assert "SOLVED" in endings and set(endings) <= {"SOLVED", "BUSY"}


def test_short_texts_for_millions_of_moves_wait_their_turn(small_daemon):
    assert loads.long_verifies(small_daemon, moves="L99R99" * 20_000, count=64) == {"SOLVED": 64}


@pytest.mark.parametrize("side", [4, 5, 12])
def test_a_hopeless_search_ends_with_its_bound(small_daemon, side, random):
    hard = boards.uniform(side, side, random)
    reply = small_daemon.rpc.Solve(board=hard, engine="bfs", limits={"seconds": math.inf})
    assert (enum(reply, "outcome"), enum(reply, "limit")) == ("NO_SOLUTION_YET", "MEMORY")
    assert reply.lower_bound > 20 and reply.statistics.memory_bytes > 200 * MIB
