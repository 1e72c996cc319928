"""TLS, and batches over several daemons, all on loopback."""

import contextlib
import csv
import json
import pathlib
import re
import shutil
import signal
import subprocess
import textwrap
from collections.abc import Callable, Iterator

import pytest

from boards import EASY, ODD_NAMES, scrambled, started
from harness import SOURCE, Daemon, free_port, make_certificates, run, wait_until

COUNT = 40_000


def test_tls(tmp_path: pathlib.Path, monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.chdir(make_certificates(tmp_path))
    serving = "--tls-cert server.pem --tls-key server.key --tls-client-ca ca.pem"
    client = "--tls-cert client.pem --tls-key client.key"
    with Daemon(*serving.split(), tcp=True) as secure, Daemon(tcp=True) as plain:
        by_name = f"{secure.tcp},{secure.tcp}".replace("127.0.0.1", "localhost")
        for server, options, status, said in [
            (secure.tcp, f"--tls-ca ca.pem {client}", 0, "3 moves"),
            (by_name, f"--tls-ca ca.pem {client}", 0, "3 moves"),
            (secure.tcp, "", 3, "if it speaks TLS"),
            (secure.tcp, f"--tls-ca stranger.pem {client}", 3, "fits --tls-ca"),
            (secure.tcp, f"--tls-ca ca.pem --tls-name other {client}", 3, "--tls-name"),
            (secure.tcp, "--tls-ca ca.pem", 3, "accepts --tls-cert"),
            (secure.tcp, "--tls-ca ca.pem --tls-cert stranger.pem --tls-key stranger.key", 3,
             "accepts --tls-cert"),
            (secure.tcp, "--tls-ca ca.pem --tls-cert client.pem --tls-key ca.key", 3, "--tls-key"),
            (secure.tcp, "--tls-ca /dev/null", 2, "not a PEM file"),
            (plain.tcp, "--tls-ca ca.pem", 3, "give --plaintext"),
        ]:
            done = run("solve", EASY, "--server", server, *options.split())
            assert done.returncode == status and said in done.stdout + done.stderr, done


def test_loopback_ignores_a_proxy_and_gives_no_control() -> None:
    with Daemon(tcp=True) as daemon:
        proxy = {"http_proxy": f"http://127.0.0.1:{free_port()}", "no_proxy": ""}
        assert run("engines", "--server", daemon.tcp, env=proxy).returncode == 0
        refused = run("stop", "--server", daemon.tcp)
        assert refused.returncode == 3 and "Unix socket" in refused.stderr


@pytest.mark.parametrize("name", ODD_NAMES)
def test_a_socket_may_have_any_name(home: pathlib.Path, name: str) -> None:
    address = f"unix:{home}/{name}"
    with Daemon("--listen", address):
        assert (home / name).is_socket()
        for servers in address, f"unix:{home}/absent,{address}":
            assert run("solve", EASY, "--server", servers).returncode == 0
            assert run("solve", EASY, env={"PUZZLE_SERVER": servers}).returncode == 0


@pytest.mark.parametrize("server", ["127.0.0.1:65536", "127.0.0.1:0,0", "unix:"])
def test_a_malformed_server_is_bad_usage(server: str) -> None:
    assert run("engines", "--server", server).returncode == 2


@pytest.fixture
def trio() -> Iterator[list[Daemon]]:
    with contextlib.ExitStack() as stack:
        yield [stack.enter_context(Daemon("--threads", 1, "--grace", 0, tcp=True))
               for _ in range(3)]


def freeze(daemon: Daemon) -> None:
    daemon.process.send_signal(signal.SIGSTOP)


def check_batch_survives(trio: list[Daemon], folder: pathlib.Path, end: Callable[[Daemon], None],
                         *options: str) -> None:
    boards = trio[0].run("generate", "--size", "3x3", "--count", COUNT).stdout
    (folder / "boards").write_text(boards)
    with started("solve", str(folder / "boards"), "--print", "json", *options) as cli:
        # The CLI cannot run far ahead of this pipe, so the daemon ends in the middle.
        lines: list[str] = []
        while not all(daemon.rpc.GetStatus().requests > 500 for daemon in trio):
            lines += [cli.stdout.readline() for _ in range(500)]
            assert len(lines) < COUNT // 2, "a server gets no work"
        end(trio[1])
        lines += cli.stdout.readlines()
        assert (cli.wait(), cli.stderr.read()) == (0, "")
    answers = [json.loads(line) for line in lines]
    assert [answer["board"] for answer in answers] == boards.splitlines()
    lengths = trio[0].run("solve", "--print", "length", stdin=boards).stdout.split()
    assert [str(answer["length"]) for answer in answers] == lengths


@pytest.mark.parametrize("end", [Daemon.kill, lambda daemon: daemon.process.terminate(), freeze])
def test_a_batch_survives_one_of_three(trio: list[Daemon], tmp_path: pathlib.Path,
                                       end: Callable[[Daemon], None]) -> None:
    check_batch_survives(trio, tmp_path, end, "--server", ",".join(str(d.tcp) for d in trio))
    trio[1].kill()


def test_a_frozen_server_is_passed_over_or_named(trio: list[Daemon]) -> None:
    freeze(trio[0])
    both = f"{trio[0].tcp},{trio[1].address}"
    assert run("solve", EASY, "--server", both, "--print", "length").stdout == "3\n"
    alone = trio[0].run("solve", EASY, timeout=60)
    assert alone.returncode == 3 and f"process {trio[0].process.pid} " in alone.stderr
    trio[0].kill()


def test_slow_boards_after_quick_ones_reach_every_server(trio: list[Daemon]) -> None:
    boards = f"{EASY}\n" * 5000 + f"{scrambled(7)}\n\n" * 40
    with started("solve", "--server", ",".join(str(d.tcp) for d in trio), "--time-limit", "none",
                 "--print", "length", stdout=subprocess.DEVNULL) as cli:
        print(boards, file=cli.stdin, flush=True)
        wait_until(lambda: all(daemon.rpc.GetStatus().running for daemon in trio))


def test_a_command_about_daemons_runs_on_each(trio: list[Daemon]) -> None:
    servers = ",".join(daemon.address for daemon in trio)
    assert run("--server", servers, "prepare", "3x2").stdout.count("3x2 is ready") == 3
    rows = csv.DictReader(run("status", "--server", servers, "--print", "csv").stdout.splitlines())
    assert [(row["server"], int(row["pid"])) for row in rows] == [
        (daemon.address, daemon.process.pid) for daemon in trio]


def test_a_dead_proxy_is_named() -> None:
    proxy = {"grpc_proxy": f"http://127.0.0.1:{free_port()}", "no_proxy": ""}
    for servers in "a.invalid:1", "a.invalid:1,b.invalid:1":
        done = run("solve", EASY, "--server", servers, env=proxy)
        assert done.returncode == 3 and "$grpc_proxy names a proxy" in done.stderr


@contextlib.contextmanager
def haproxy(trio: list[Daemon], folder: pathlib.Path, tls: bool = False) -> Iterator[list[str]]:
    """Runs the configuration of docs/deploying.md, and yields the CLI's options to call it."""
    if not shutil.which("haproxy"):
        pytest.skip("haproxy is not installed")
    page = (SOURCE / "docs/deploying.md").read_text()
    [block] = re.findall(r"^    listen puzzle\n(?:    .*\n)+", page, re.MULTILINE)
    config = textwrap.dedent(block)
    front = f"127.0.0.1:{free_port()}"
    options = ["--server", front]
    if tls:
        make_certificates(folder)
        both = (folder / "server.pem").read_text() + (folder / "server.key").read_text()
        (folder / "puzzle.pem").write_text(both)
        [secure] = re.findall("bind .* ssl .*", page)
        config = re.sub("bind .*", secure.replace("/etc/haproxy", str(folder)), config)
        options += ["--tls-ca", str(folder / "ca.pem")]
    config = re.sub(r"bind \S+", f"bind {front}", config)
    daemons = iter(trio)
    config = re.sub(r"(server \w+) \S+:\d+", lambda m: f"{m[1]} {next(daemons).tcp}", config)
    (folder / "haproxy.cfg").write_text(config)
    with subprocess.Popen(["haproxy", "-db", "-n", "100", "-f", folder / "haproxy.cfg"]) as proxy:
        try:
            wait_until(lambda: run("engines", *options).returncode == 0)
            yield options
        finally:
            proxy.kill()


@pytest.mark.parametrize("tls", [False, True])
def test_a_batch_survives_behind_haproxy(trio: list[Daemon], tmp_path: pathlib.Path,
                                         tls: bool) -> None:
    with haproxy(trio, tmp_path, tls) as options:
        check_batch_survives(trio, tmp_path, Daemon.kill, *options, "--streams", "3")


def test_haproxy_passes_on_that_a_caller_has_gone(trio: list[Daemon],
                                                  tmp_path: pathlib.Path) -> None:
    def searching() -> bool:
        return any(daemon.rpc.GetStatus().running for daemon in trio)

    with haproxy(trio, tmp_path) as options:
        with started("hint", scrambled(10), "--time-limit", "100", *options):
            wait_until(searching)
        wait_until(lambda: not searching(), seconds=10)


def test_a_search_moves_on_when_its_daemon_stops(trio: list[Daemon]) -> None:
    def searching() -> list[Daemon]:
        return [daemon for daemon in trio if daemon.rpc.GetStatus().running]

    servers = ",".join([f"127.0.0.1:{free_port()}", *(str(d.tcp) for d in trio)])
    with started("solve", scrambled(10), "--server", servers, "--time-limit", "1.5", "--print",
                 "json") as cli:
        wait_until(searching)[0].process.terminate()
        assert json.loads(cli.stdout.read())["limit"] == "time"
