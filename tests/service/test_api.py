"""Each call, as a client in any language sees it."""

import math
import time

import grpc
import pytest

import boards
from harness import Client, board, enum, message, refusal

EASY = board("1 0 3/4 2 5/7 8 6")
TWO_SOLUTIONS = board("15 14 1 6/9 11 4 12/0 10 7 3/13 8 5 2")


@pytest.mark.parametrize("engine", ["", "auto", "bfs", "bidirectional", "idastar"])
def test_solves_with_every_engine(rpc, engine):
    reply = rpc.Solve(board=board("3 1 2/4 5 6/7 8 0"), engine=engine)
    assert (enum(reply, "outcome"), enum(reply, "limit")) == ("OPTIMAL", "UNSPECIFIED")
    assert boards.solves(board("3 1 2/4 5 6/7 8 0"), reply.blank_moves)
    assert reply.lower_bound == len(reply.blank_moves) == 16
    assert reply.engine == engine or engine in ("", "auto")
    assert reply.statistics.nodes > 0


@pytest.mark.parametrize(
    "text, goal, moves",
    [
        ("0", {}, ""),
        ("1 2/3 0", {}, ""),
        ("0 1 2", {}, "RR"),
        ("1/0/2", {"standard": "STANDARD_GOAL_FIRST"}, "U"),
        ("1 2 3/8 4 0/7 6 5", {"standard": "STANDARD_GOAL_SNAIL"}, "L"),
        ("5 4/3 2/0 1", {"board": board("5 4/0 2/3 1")}, "U"),
        ("2 1/3 0", {}, None),
        ("3 1 2 0", {}, None),
    ],
)
def test_goals_and_unsolvable_boards(rpc, text, goal, moves):
    reply = rpc.Solve(board=board(text), goal=goal)
    assert enum(reply, "outcome") == ("UNSOLVABLE" if moves is None else "OPTIMAL")
    assert reply.blank_moves == (moves or "")


@pytest.mark.parametrize(
    "fields, expected, words",
    [
        ({"board": board("1 1/2 0")}, ("INVALID_BOARD", "board"), "tile 1 appears twice"),
        ({"board": {}}, ("INVALID_BOARD", "board"), "from 1 to 100"),
        (
            {"board": {"width": 101, "height": 1, "tiles": range(101)}},
            ("INVALID_BOARD", "board"),
            "100",
        ),
        ({"board": {"width": 2**31, "height": 2}}, ("INVALID_BOARD", "board"), "2147483648x2"),
        ({"board": {**EASY, "tiles": [1] * 10**6}}, ("INVALID_BOARD", "board"), "not 1000000"),
        ({"goal": {"board": board("1 2/3 0")}}, ("INVALID_GOAL", "goal"), "same shape"),
        ({"metric": 3}, ("INVALID_FIELD", "metric"), "slides"),
        ({"metric": "METRIC_SLIDES", "engine": "idastar"}, ("UNSUPPORTED_FEATURE", "engine"),
         "auto"),
        ({"goal": {"standard": 99}}, ("INVALID_GOAL", "goal"), "snail"),
        ({"limits": {"seconds": math.nan}}, ("INVALID_FIELD", "limits.seconds"), "above 0"),
        ({"limits": {"seconds": 0}}, ("INVALID_FIELD", "limits.seconds"), "above 0"),
        ({"target": {"factor": 0.5}}, ("INVALID_FIELD", "target.factor"), "at least 1"),
        ({"known_blank_moves": "DR"}, ("INVALID_MOVES", "known_blank_moves"), "do not solve"),
        ({"known_blank_moves": "Dé"}, ("INVALID_MOVES", "known_blank_moves"), "move 2"),
    ],
)
def test_bad_requests_name_the_cause(rpc, fields, expected, words):
    *found, text = refusal(lambda: rpc.Solve(**{"board": EASY, **fields}))
    assert found == ["INVALID_ARGUMENT", *expected]
    assert words in text
    assert rpc.Solve(board=EASY).blank_moves == "DRD"


@pytest.mark.parametrize("name", ["astar", "../bfs.so", "x" + "é" * 50_000], ids=len)
def test_an_unknown_engine_lists_the_known_ones(rpc, name):
    *found, text = refusal(lambda: rpc.Solve(board=EASY, engine=name))
    assert found == ["NOT_FOUND", "UNKNOWN_ENGINE", "engine"]
    assert "auto, anytime, bfs, bidirectional, colouring, idastar" in text


def test_a_batch_keeps_its_order_and_a_bad_board_fails_alone(rpc, random):
    asked = [boards.walk(*random.choice([(3, 3), (4, 4), (2, 5)]), 24, random) for _ in range(900)]
    asked[500] = board("1 1/2 0")
    replies = list(rpc.SolveBatch({"request": {"board": each}} for each in asked))
    assert replies.pop(500).error.reason == "INVALID_BOARD"
    del asked[500]
    for each, reply in zip(asked, replies, strict=True):
        assert boards.solves(each, reply.response.blank_moves)


def test_a_batch_gives_hints_and_checks_moves_as_single_calls_do(rpc, random):
    def plain(reply):
        """Without what varies from run to run."""
        reply.analysis.ClearField("statistics")
        return reply

    asked = [boards.walk(side, side, 20, random) for side in (3, 4) * 10]
    solutions = [rpc.Solve(board=each).blank_moves for each in asked]
    checks = [dict(board=b, moves=m, notation="NOTATION_BLANK") for b, m in zip(asked, solutions)]
    replies = list(rpc.SolveBatch([{"verify": check} for check in checks]))
    assert [plain(r.verify) for r in replies] == [plain(rpc.Verify(**check)) for check in checks]
    assert all(reply.verify.solved for reply in replies)
    hints = list(rpc.SolveBatch({"hint": {"board": each}} for each in asked))
    assert [len(reply.hint.solution.blank_moves) for reply in hints] == [*map(len, solutions)]
    [both] = rpc.SolveBatch([{"request": {"board": EASY}, "hint": {"board": EASY}}])
    assert both.error.reason == "INVALID_FIELD"


@pytest.mark.parametrize("width, height", [(3, 3), (2, 4), (3, 2), (2, 2)])
def test_an_exact_table_judges_a_game_as_a_search_does(rpc, random, width, height):
    for _ in range(20):
        start, goal = (boards.uniform(width, height, random) for _ in range(2))
        question = {"board": start, "goal": {"board": goal}}
        list(rpc.PrepareTables(width=width, height=height, goal=question["goal"]))
        game = ""
        for move in random.choices("ULRD", k=40):
            legal = rpc.Verify(**question, moves=game + move, notation=2, skip_analysis=True)
            game += "" if legal.first_illegal_move else move
        by_table, by_search = (
            rpc.Verify(**question, moves=game, notation=2, engine=engine).analysis
            for engine in ("idastar", "bidirectional")
        )
        assert by_table.statistics.nodes == 0
        by_table.ClearField("statistics")
        by_search.ClearField("statistics")
        assert by_table == by_search


def test_a_batch_whose_second_board_ends_first_is_answered_on_a_quiet_channel(rpc, random):
    slow = {"board": boards.uniform(7, 7, random), "engine": "idastar", "limits": {"seconds": 0.5}}
    rpc.ListEngines()
    time.sleep(0.5)
    assert (
        len(list(rpc.SolveBatch([{"request": slow}, {"request": {"board": EASY}}], timeout=20)))
        == 2
    )


def test_watching_shows_bounds_that_close_in(rpc, random):
    hard = boards.uniform(6, 6, random)
    *news, last = rpc.WatchSolve(request={"board": hard, "limits": {"seconds": 1.5}})
    bounds = [each.progress.lower_bound for each in news] + [last.response.lower_bound]
    found = [each.progress.blank_moves for each in news if each.progress.blank_moves]
    assert bounds == sorted(bounds)
    assert found and all(boards.solves(hard, moves) for moves in found)
    assert all(len(earlier) > len(later) for earlier, later in zip(found, found[1:]))
    assert any(each.progress.nodes_per_second > 0 for each in news)
    assert len(last.response.blank_moves) <= len(found[-1])
    assert (enum(last.response, "outcome"), enum(last.response, "limit")) == ("SOLUTION", "TIME")


def test_the_best_result_arrives_before_a_deadline_that_many_calls_share(rpc, random):
    request = {"board": boards.uniform(7, 7, random), "limits": {"seconds": math.inf}}
    calls = [rpc.Solve(**request, timeout=4, future=True) for _ in range(100)]
    for reply in (call.result() for call in calls):
        assert (enum(reply, "outcome"), enum(reply, "limit")) == ("SOLUTION", "TIME")


def test_a_message_that_is_not_utf8_fails_alone(rpc):
    good = message("puzzle.v1.SolveRequest")(board=EASY, engine="auto").SerializeToString()
    bad = good.replace(b"auto", b"\xff\xfe\xfd\xfc")
    solve = rpc.channel.unary_unary("/puzzle.v1.PuzzleSolver/Solve")
    code, reason, _, text = refusal(lambda: solve(bad))
    assert (code, reason) == ("INVALID_ARGUMENT", "INVALID_MESSAGE") and "UTF-8" in text
    batch = rpc.channel.stream_stream(
        "/puzzle.v1.PuzzleSolver/SolveBatch",
        response_deserializer=message("puzzle.v1.SolveBatchResponse").FromString,
    )
    replies = batch(b"\x0a" + bytes([len(each)]) + each for each in (good, bad, good, good))
    assert [reply.error.reason for reply in replies] == ["", "INVALID_MESSAGE", "", ""]


def test_a_batch_that_sends_too_large_a_message_does_not_end_well(rpc):
    requests = [{"request": {"board": EASY}}, {"request": {"engine": "x" * 5 * 2**20}}]
    assert refusal(lambda: list(rpc.SolveBatch(requests)))[0] == "RESOURCE_EXHAUSTED"


def test_auto_solves_a_board_that_only_looks_easy(rpc):
    swapped = boards.goal(20, 20)
    swapped["tiles"][:4] = [2, 1, 4, 3]
    reply = rpc.Solve(board=swapped, target={"first_solution": True}, limits={"seconds": math.inf})
    assert boards.solves(swapped, reply.blank_moves)


def test_the_largest_board_fits_a_default_client(rpc):
    worst = {"width": 100, "height": 100, "tiles": [0, *range(9999, 0, -1)]}
    reply = rpc.Solve(board=worst, target={"first_solution": True}, limits={"seconds": 100})
    assert boards.solves(worst, reply.blank_moves)
    check = rpc.Verify(board=worst, moves=reply.blank_moves, skip_analysis=True)
    assert check.solved and check.length == len(reply.blank_moves)


def test_hint_rates_each_move(rpc):
    moves = rpc.Hint(board=EASY).moves
    assert [(m.blank_move, m.tile, m.lower_bound, m.upper_bound, m.best) for m in moves] == [
        ("L", 1, 4, 4, False),
        ("R", 3, 4, 4, False),
        ("D", 2, 2, 2, True),
    ]


def test_verify_finds_waste_illegal_moves_and_the_other_notation(rpc):
    wasteful = rpc.Verify(board=EASY, moves="r l2 r d r d", notation="NOTATION_BLANK")
    assert (wasteful.solved, wasteful.length, wasteful.slides) == (True, 7, 6)
    assert (wasteful.analysis.min_excess, wasteful.analysis.max_excess) == (4, 4)
    assert wasteful.analysis.mistakes == [1, 3]
    illegal = rpc.Verify(board=EASY, moves="2 6")
    assert (illegal.first_illegal_move, illegal.reached.tiles[4]) == (2, 0)
    assert not illegal.HasField("analysis")
    assert rpc.Verify(board=EASY, moves="ULU", notation="NOTATION_BLANK").solves_in_other_notation
    assert not rpc.Verify(board=board("2 1/3 0")).solvable
    assert refusal(lambda: rpc.Verify(board=EASY, moves="D?"))[1:3] == ("INVALID_MOVES", "moves")


def test_lists_all_shortest_solutions_up_to_a_cap(rpc):
    *both, end = rpc.ListSolutions(board=TWO_SOLUTIONS, limits={"seconds": 100})
    assert (end.summary.count, end.summary.complete) == (2, True)
    assert both[0].blank_moves < both[1].blank_moves
    assert all(
        len(each.blank_moves) == 52 and boards.solves(TWO_SOLUTIONS, each.blank_moves)
        for each in both
    )
    *one, end = rpc.ListSolutions(board=TWO_SOLUTIONS, max_solutions=1, limits={"seconds": 100})
    assert (one, end.summary.complete) == (both[:1], False)
    [end] = rpc.ListSolutions(board=board("2 1/3 0"))
    assert (end.summary.count, end.summary.complete) == (0, True)
    assert refusal(lambda: list(rpc.ListSolutions(board=EASY, engine="anytime")))[2] == "engine"


def generated(rpc, **fields):
    return [list(each.tiles) for reply in rpc.Generate(**fields) for each in reply.boards]


def test_a_seed_always_gives_the_same_boards(rpc):
    assert generated(rpc, width=3, height=3, seed=1) == [[0, 4, 2, 3, 8, 1, 5, 7, 6]]
    assert generated(rpc, width=4, height=4, seed=1, length=30) == [
        [2, 3, 4, 13, 1, 0, 5, 7, 6, 9, 12, 8, 10, 14, 11, 15]
    ]
    [reply] = rpc.Generate(width=5, height=5)
    assert generated(rpc, width=5, height=5, seed=reply.seed) == [reply.boards[0].tiles]
    assert len(generated(rpc, width=4, height=4, count=5000)) == 5000


@pytest.mark.parametrize(
    "side, length, words",
    [
        (3, 32, "more than 31"),
        (4, 81, "more than 80"),
        (4, 0, "at least 1"),
        (1, 1, "always solved"),
    ],
)
def test_an_impossible_length_is_refused(rpc, side, length, words):
    code, reason, _, text = refusal(lambda: generated(rpc, width=side, height=side, length=length))
    assert (code, reason) == ("INVALID_ARGUMENT", "IMPOSSIBLE_LENGTH") and words in text


def test_tables_are_prepared_listed_and_deleted(rpc):
    *_, last = rpc.PrepareTables(width=2, height=4, engine="idastar")
    keys = [table.key for table in last.tables]
    assert keys and all(table.in_memory and table.on_disk for table in last.tables)
    assert set(keys) <= {table.key for table in rpc.ListTables().tables}
    assert len(rpc.DeleteTables(keys=keys).tables) == len(keys)
    assert not set(keys) & {table.key for table in rpc.ListTables().tables}
    assert refusal(lambda: rpc.DeleteTables(keys=["../log"]))[:2] == ("NOT_FOUND", "UNKNOWN_TABLE")


def test_engines_status_and_health(daemon, rpc):
    assert [(each.name, each.proves_shortest) for each in rpc.ListEngines().engines] == [
        ("anytime", False),
        ("bfs", True),
        ("bidirectional", True),
        ("colouring", True),
        ("idastar", True),
    ]
    status = rpc.GetStatus()
    assert (status.pid, status.threads, status.memory_limit_bytes) == (
        daemon.process.pid,
        2,
        2**30,
    )
    health = Client(rpc.channel, "grpc.health.v1.Health")
    for service in ("", "puzzle.v1.PuzzleSolver"):
        assert health.Check(service=service).status == 1
        watch = health.Watch(service=service)
        assert next(watch).status == 1 and watch.cancel()
    with pytest.raises(grpc.RpcError, match="NOT_FOUND"):
        health.Check(service="other")
    watch = health.Watch(service="other")
    assert next(watch).status == 3 and watch.cancel()
