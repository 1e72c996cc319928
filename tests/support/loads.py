"""Loads that ask for far more memory than a daemon has, for tests and the benchmark.

Each returns how its calls ended, as a Counter of outcomes and of the reasons for refusals.
"""

import collections
import itertools
import time

import grpc

import boards
from harness import Client, enum, refusal

LARGEST = boards.goal(100, 100)


def connect(daemon, connections):
    """An endless supply of clients, over so many connections."""
    options = [("grpc.use_local_subchannel_pool", 1)]
    channels = [grpc.insecure_channel(daemon.address, options) for _ in range(connections)]
    return itertools.cycle(map(Client, channels))


def ending(call, describe):
    return refusal(call.result)[1] if call.exception() else describe(call.result())


def large_solves(daemon, random, seconds=0.3, first_solution=False):
    """120 solves of a 100x100 at once."""
    board = boards.uniform(100, 100, random)
    ask = {"board": board, "limits": {"seconds": seconds}, "timeout": 900, "future": True}
    target = {"first_solution": first_solution}
    calls = [daemon.rpc.Solve(**ask, target=target) for _ in range(120)]
    return collections.Counter(ending(call, lambda reply: enum(reply, "outcome")) for call in calls)


def stalled_batches(daemon, seconds=3, connections=1):
    """100 endless batches with 3,000,000 known moves a board, whose replies are not read."""
    request = {
        "board": boards.replay(LARGEST, "UL"),
        "target": {"first_solution": True},
        "known_blank_moves": "LR" * 1_500_000 + "RD",
    }
    streams = [
        rpc.SolveBatch(itertools.repeat({"request": request}))
        for rpc in itertools.islice(connect(daemon, connections), 100)
    ]
    time.sleep(seconds)
    endings = collections.Counter()
    for stream in streams:
        try:
            endings[next(stream).error.reason or "ANSWERED"] += 1
        except grpc.RpcError as error:
            endings[error.code().name] += 1
        stream.cancel()
    return endings


def long_verifies(daemon, moves="LR" * 2_000_000, connections=1, count=256):
    """Many verifies of 4,000,000 moves at once."""
    ask = {"board": LARGEST, "moves": moves, "notation": "NOTATION_BLANK", "future": True}
    ask["limits"] = {"seconds": 0.05}  # For the analysis.
    calls = [rpc.Verify(**ask) for rpc in itertools.islice(connect(daemon, connections), count)]
    return collections.Counter(
        ending(call, lambda reply: "SOLVED" if reply.solved else "UNSOLVED") for call in calls
    )
