import random as random_module

import pytest

from harness import Daemon


@pytest.fixture(scope="module")
def daemon():
    with Daemon("--threads", 2, "--memory-limit", "1GiB") as running:
        yield running


@pytest.fixture
def rpc(daemon):
    return daemon.rpc


@pytest.fixture
def random():
    return random_module.Random(1)
