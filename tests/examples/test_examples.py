"""Runs the commands of client/examples/README.md against a real daemon."""

import os
import pathlib
import re
import shutil
import subprocess
import sys
import textwrap
from collections.abc import Callable, Iterator

import pytest

from harness import SOURCE, Daemon

EXAMPLES = SOURCE / "client/examples"
EXPECTED = r"""solve: OUTCOME_OPTIMAL DRD
batch: OUTCOME_OPTIMAL
batch: INVALID_BOARD
batch: OUTCOME_UNSOLVABLE
(progress: at least \d+
)+progress: ended with \d+
deadline: OUTCOME_SOLUTION LIMIT_TIME
error: INVALID_ARGUMENT INVALID_BOARD board
"""
Follow = Callable[[str], str]


@pytest.fixture
def follow(tmp_path: pathlib.Path) -> Iterator[Follow]:
    """Runs, in a copy, the README's block that holds a word. Returns what it printed."""
    copy = tmp_path / "client/examples"
    shutil.copytree(EXAMPLES, copy, ignore=shutil.ignore_patterns("node_modules"))
    (tmp_path / "proto").symlink_to(SOURCE / "proto")
    blocks = re.findall(r"(?:^    .*\n)+", (EXAMPLES / "README.md").read_text(), re.MULTILINE)

    def run_block(word: str) -> str:
        script = textwrap.dedent(next(block for block in blocks if word in block))
        for old, new in [("127.0.0.1:50051", daemon.tcp), ("/tmp/stubs", tmp_path / "stubs"),
                         ("python3", sys.executable)]:
            script = script.replace(old, str(new))
        quiet = {"npm_config_loglevel": "silent", "npm_config_audit": "false",
                 "npm_config_prefer_offline": "true"}
        done = subprocess.run(["sh", "-ec", script], cwd=copy, env={**os.environ, **quiet},
                              text=True, capture_output=True, timeout=300)
        assert done.returncode == 0, done.stderr
        return done.stdout + done.stderr

    with Daemon("--threads", 1, tcp=True) as daemon:
        yield run_block


def test_python(follow: Follow) -> None:
    assert re.match(EXPECTED, follow("example.py"))


@pytest.mark.parametrize("file, messages", [("status", ["Status"]),
                                            ("error_details", ["ErrorInfo", "BadRequest"])])
def test_each_google_message_is_in_the_file_that_upstream_has_it_in(file: str,
                                                                    messages: list[str]) -> None:
    """In any other file, it would be a duplicate symbol beside the real package."""
    text = (SOURCE / f"proto/google/rpc/{file}.proto").read_text()
    assert re.findall(r"^message (\w+)", text, re.MULTILINE) == messages
    assert 'go_package = "google.golang.org/genproto/googleapis/rpc/' in text


@pytest.mark.skipif(not shutil.which("npm"), reason="node and npm are not installed")
def test_node(follow: Follow) -> None:
    assert re.match(EXPECTED, follow("example.js"))


@pytest.mark.skipif(not shutil.which("grpcurl"), reason="grpcurl is not installed")
def test_grpcurl(follow: Follow) -> None:
    printed = follow("grpcurl.sh")
    for words in "PuzzleSolver.Hint", "SERVING", "INVALID_BOARD", '"progress"', "LIMIT_TIME":
        assert words in printed
    assert printed.count('"DRD"') == 2 and "UNKNOWN_ENGINE" in printed
