"""Keeps every test away from the user's own daemon and cache."""

import pathlib
import tempfile
from collections.abc import Iterator

import pytest

from harness import Daemon


@pytest.fixture(autouse=True)
def home(monkeypatch: pytest.MonkeyPatch) -> Iterator[pathlib.Path]:
    """The folder of the default socket and cache. Its path is short enough for a socket."""
    with tempfile.TemporaryDirectory(prefix="puzzle-") as folder:
        monkeypatch.setenv("XDG_RUNTIME_DIR", folder)
        monkeypatch.setenv("XDG_CACHE_HOME", f"{folder}/cache")
        monkeypatch.setenv("TERM", "xterm")
        monkeypatch.delenv("PUZZLE_SERVER", raising=False)
        monkeypatch.delenv("NO_COLOR", raising=False)
        yield pathlib.Path(folder)


@pytest.fixture(scope="module")
def daemon() -> Iterator[Daemon]:
    with Daemon() as started:
        yield started
