"""Draws docs/anytime.svg, length against time limit, and prints its figures as a table.

Run it with PYTHONPATH=tests/support after a build. It needs python3-matplotlib, and about four
minutes of two idle cores.
"""

import statistics
from concurrent import futures

import harness
from matplotlib import pyplot, ticker  # type: ignore[import]

SIDES = (5, 7, 10, 20, 50, 100)
# Every limit gets the same boards, so the differences along a row are surer than the means.
BOARDS = 16
LIMITS = (0.01, 0.03, 0.1, 0.3, 1.0, 3.0)


def mean_length(daemon: harness.Daemon, boards: str, seconds: float) -> float | None:
    """Returns None if the limit left some board without a solution."""
    options = ("--engine", "anytime", "--time-limit", seconds, "--print", "length")
    result = daemon.run("solve", *options, stdin=boards)
    assert result.returncode in (0, 1), result.stderr
    lengths = [line.split("..")[-1] for line in result.stdout.splitlines()]
    return statistics.mean(map(int, lengths)) if all(lengths) else None


def measure(side: int) -> dict[float, float]:
    """Returns the mean length for each limit that solved all boards."""
    size = f"{side}x{side}"
    with harness.Daemon("--threads", "1") as daemon:
        boards = daemon.run("generate", "--size", size, "--count", BOARDS, "--seed", 1).stdout
        means = {seconds: mean_length(daemon, boards, seconds) for seconds in LIMITS}
    return {seconds: mean for seconds, mean in means.items() if mean is not None}


def draw(curves: dict[int, dict[float, float]]) -> None:
    pyplot.rcParams.update({"svg.fonttype": "none", "svg.hashsalt": "anytime"})
    figure, panels = pyplot.subplots(2, 3, figsize=(9, 5), sharex=True, layout="constrained")
    for panel, (side, means) in zip(panels.flat, curves.items()):
        panel.semilogx(list(means), list(means.values()), marker="o")
        panel.set_title(f"{side}x{side}")
        panel.xaxis.set_major_formatter(ticker.FormatStrFormatter("%g"))
        panel.ticklabel_format(axis="y", style="plain")
        panel.grid(alpha=0.3)
    figure.supxlabel("Time limit in seconds, one thread a board")
    figure.supylabel("Mean length")
    figure.savefig(harness.SOURCE / "docs/anytime.svg", metadata={"Date": None, "Creator": None})


def main() -> None:
    with futures.ThreadPoolExecutor(max_workers=2) as pool:
        curves = dict(zip(SIDES, pool.map(measure, SIDES)))
    draw(curves)
    print("| Board | Boards |", " | ".join(f"{seconds:g} s" for seconds in LIMITS), "|")
    print("|---" * (2 + len(LIMITS)) + "|")
    for side, means in curves.items():
        cells = [f"{means[seconds]:,.0f}" if seconds in means else "none" for seconds in LIMITS]
        print(f"| {side}x{side} | {BOARDS} |", " | ".join(cells), "|")


if __name__ == "__main__":
    main()
