"""64 clients mix sizes, engines, cancellations and bad requests, and check every answer.

    PYTHONPATH=tests/support /usr/bin/python3 tests/service/soak.py 600
"""

import concurrent.futures
import random as random_module
import statistics
import sys
import time
import types

import grpc

import boards
from harness import Client, Daemon, enum, refusal, wait_until

CLIENTS = 64
SMALL = boards.distances(4, 2)


class Tester:
    """One client. Each try_* method makes one kind of call, and returns the answers checked."""

    def __init__(self, address, seed):
        options = [("grpc.use_local_subchannel_pool", 1)]
        self.rpc = Client(grpc.insecure_channel(address, options))
        self.random = random_module.Random(seed)

    def check(self, board, reply, at_most=10**9):
        outcome = enum(reply, "outcome")
        assert reply.lower_bound <= at_most
        if outcome == "NO_SOLUTION_YET":
            assert enum(reply, "limit") != "UNSPECIFIED"
            return
        assert boards.solves(board, reply.blank_moves)
        assert reply.lower_bound <= len(reply.blank_moves)
        assert (outcome == "OPTIMAL") == (reply.lower_bound == len(reply.blank_moves))

    def try_batch(self):
        asked = [boards.uniform(4, 2, self.random) for _ in range(20)]
        engine = self.random.choice(["auto", "bfs", "bidirectional", "idastar"])
        replies = self.rpc.SolveBatch({"request": {"board": b, "engine": engine}} for b in asked)
        for board, reply in zip(asked, replies, strict=True):
            assert reply.HasField("response")
            self.check(board, reply.response, SMALL[tuple(board["tiles"])])
        return len(asked)

    def try_two_engines(self):
        size = self.random.choice([(3, 3), (4, 4), (6, 5), (3, 9), (12, 12)])
        board = boards.walk(*size, 16, self.random)
        first, second = (self.rpc.Solve(board=board, engine=e) for e in ("auto", "bidirectional"))
        self.check(board, first, len(second.blank_moves) or 16)
        self.check(board, second, len(first.blank_moves))
        return 2

    def try_limited(self):
        side = self.random.choice([3, 4, 4, 6, 10, 25])
        board = boards.uniform(side, side, self.random)
        engine = self.random.choice(["auto", "anytime", "bfs", "bidirectional", "idastar"])
        self.check(board, self.rpc.Solve(board=board, engine=engine, limits={"seconds": 0.02}))
        return 1

    def try_hint(self):
        board = boards.uniform(4, 2, self.random)
        for move in self.rpc.Hint(board=board).moves:
            left = SMALL[tuple(boards.replay(board, move.blank_move)["tiles"])]
            assert move.lower_bound <= left <= move.upper_bound
        return 1

    def try_generate(self):
        length = self.random.randint(5, 30)
        for reply in self.rpc.Generate(width=4, height=2, length=length, count=3):
            assert all(SMALL[tuple(board.tiles)] == length for board in reply.boards)
        return 3

    def try_cancel(self):
        request = {
            "board": boards.uniform(7, 7, self.random),
            "engine": self.random.choice(["auto", "bfs"]),
        }
        call = self.random.choice(
            [
                lambda: self.rpc.Solve(**request, future=True),
                lambda: self.rpc.WatchSolve(request=request),
                lambda: self.rpc.SolveBatch([{"request": request}] * 5),
            ]
        )()
        time.sleep(self.random.random() / 10)
        call.cancel()
        return 0

    def try_bad(self):
        board = boards.uniform(4, 4, self.random)
        board["tiles"][self.random.randrange(16)] = self.random.randint(16, 2**32 - 1)
        assert refusal(lambda: self.rpc.Solve(board=board))[1] == "INVALID_BOARD"
        return 1

    def run(self, until):
        kinds = [getattr(self, name) for name in dir(self) if name.startswith("try_")]
        answers = 0
        while time.monotonic() < until:
            answers += self.random.choice(kinds)()
        return answers


def soak(seconds, limit, prepare=True):
    """Returns the answers checked, and the daemon's resident memory: its median in each minute, its
    peak, and what is left at rest once the tables are deleted."""
    with Daemon("--threads", 2, "--memory-limit", limit) as daemon:
        if prepare:  # Otherwise tables would arrive during the run, and look like a leak.
            for width, height in [(4, 2), (3, 3), (4, 4)]:
                list(daemon.rpc.PrepareTables(width=width, height=height))
        until = time.monotonic() + seconds
        samples = []
        with concurrent.futures.ThreadPoolExecutor(CLIENTS) as pool:
            runs = [pool.submit(Tester(daemon.address, seed).run, until) for seed in range(CLIENTS)]
            for second in range(int(seconds)):
                time.sleep(max(0, until - seconds + second + 1 - time.monotonic()))
                samples.append(daemon.memory())
        answers = sum(run.result() for run in runs)
        wait_until(lambda: daemon.rpc.GetStatus().running == 0, seconds=300)
        daemon.rpc.DeleteTables(all=True)
        wait_until(lambda: daemon.rpc.GetStatus().memory_bytes < 16 << 20)  # The heap keeps some.
        minutes = [statistics.median(samples[i : i + 60]) for i in range(0, len(samples), 60)]
        return types.SimpleNamespace(
            answers=answers, minutes=minutes, peak=daemon.memory("VmHWM"), at_rest=daemon.memory()
        )


if __name__ == "__main__":
    result = soak(float(sys.argv[1]), limit=512 << 20)
    minutes = [int(resident) >> 20 for resident in result.minutes]
    print(f"{result.answers} answers right; median MiB in each minute:", *minutes)
    print(f"peak {result.peak >> 20} MiB; at rest without tables {result.at_rest >> 20} MiB")
