"""Calls puzzled from Python: example.py ADDRESS. ../README.md says how to make the stubs."""

import sys

import grpc
from google.rpc import error_details_pb2, status_pb2
from puzzle.v1 import puzzle_pb2 as api
from puzzle.v1.puzzle_pb2_grpc import PuzzleSolverStub

EASY = [1, 0, 3, 4, 2, 5, 7, 8, 6]
HARD = [*range(48, 0, -1), 0]  # A 7x7 board in reverse: nobody can prove its shortest solution.


def request(side: int, tiles: list[int]) -> api.SolveRequest:
    return api.SolveRequest(board=api.Board(width=side, height=side, tiles=tiles))


def solve(solver: PuzzleSolverStub) -> None:
    reply = solver.Solve(request(3, EASY))
    print("solve:", api.Outcome.Name(reply.outcome), reply.blank_moves)


def batch(solver: PuzzleSolverStub) -> None:
    """Answers come in order, and a bad board fails alone."""
    boards = [[1, 2, 0, 3], [1, 1, 2, 0], [2, 1, 3, 0]]
    for item in solver.SolveBatch(api.SolveBatchRequest(request=request(2, b)) for b in boards):
        failed = item.HasField("error")
        print("batch:", item.error.reason if failed else api.Outcome.Name(item.response.outcome))


def progress(solver: PuzzleSolverStub) -> None:
    hard = request(7, HARD)
    hard.limits.seconds = 0.5
    for news in solver.WatchSolve(api.WatchSolveRequest(request=hard)):
        if news.HasField("progress"):
            print("progress: at least", news.progress.lower_bound)
        else:
            print("progress: ended with", len(news.response.blank_moves))


def deadline(solver: PuzzleSolverStub) -> None:
    """The search ends just before the deadline, so its best solution still arrives."""
    reply = solver.Solve(request(7, HARD), timeout=1)
    print("deadline:", api.Outcome.Name(reply.outcome), api.Limit.Name(reply.limit))


def error_details(solver: PuzzleSolverStub) -> None:
    try:
        solver.Solve(request(2, [1, 1, 2, 0]))
    except grpc.RpcError as error:
        trailer = dict(error.trailing_metadata())["grpc-status-details-bin"]
        info, bad = error_details_pb2.ErrorInfo(), error_details_pb2.BadRequest()
        for detail in status_pb2.Status.FromString(trailer).details:
            detail.Unpack(info if detail.Is(info.DESCRIPTOR) else bad)
        print("error:", error.code().name, info.reason, bad.field_violations[0].field)


if __name__ == "__main__":
    # Without this option, gRPC sends even loopback calls to the proxy that $http_proxy names.
    with grpc.insecure_channel(sys.argv[1], [("grpc.enable_http_proxy", 0)]) as channel:
        for show in solve, batch, progress, deadline, error_details:
            show(PuzzleSolverStub(channel))
