"""The daemon's defaults under the limits that the system sets."""

import os

import pytest

from harness import SANITIZED, Daemon, board, enum

MIB = 1 << 20
HARD = board("0 12 9 13/15 11 10 14/3 7 2 5/4 8 6 1")
unsanitized = pytest.mark.skipif(SANITIZED, reason="the sanitizers reserve terabytes")


def test_threads_follow_the_affinity_mask():
    with Daemon(wrapper=["taskset", "-c", str(min(os.sched_getaffinity(0)))]) as daemon:
        assert daemon.rpc.GetStatus().threads == 1


@unsanitized
@pytest.mark.parametrize("limit", [f"--as={850 * MIB}", f"--as={300 * MIB}", f"--data={400 * MIB}"])
@pytest.mark.parametrize("options", [[], ["--memory-limit", "8GiB"]])
def test_a_crowd_of_searches_fits_the_address_space(limit, options):
    with Daemon(*options, wrapper=["prlimit", limit]) as daemon:
        assert ("event=memory_limit_lowered" in daemon.log()) == bool(options)
        crowd = [daemon.rpc.Solve(board=HARD, engine="bfs", limits={"seconds": 0.02}, future=True)
                 for _ in range(200)]
        assert {enum(call.result(), "limit") for call in crowd} <= {"TIME", "MEMORY"}
        for engine in "bfs", "bidirectional":
            reply = daemon.rpc.Solve(board=HARD, engine=engine, limits={"seconds": 100})
            assert enum(reply, "limit") == "MEMORY"
        if limit.startswith("--as"):  # The budget ended the searches, and no allocation failed.
            assert daemon.memory("VmPeak") < int(limit.split("=")[1]) - 16 * MIB


@unsanitized
def test_too_little_address_space_is_explained():
    with pytest.raises(RuntimeError, match="allow 256 MiB"):
        Daemon(wrapper=["prlimit", f"--as={200 * MIB}"])
