"""Who may connect and do what, and what an operator can see."""

import json
import os
import re
import shutil
import subprocess
import urllib.request

import grpc
import pytest

from harness import (
    PUZZLED,
    SOURCE,
    Client,
    Daemon,
    board,
    free_port,
    make_certificates,
    message,
    refusal,
    wait_until,
)

EASY = board("1 0 3/4 2 5/7 8 6")


def test_by_default_the_socket_and_cache_are_the_users_alone(tmp_path):
    env = {
        **os.environ,
        "XDG_RUNTIME_DIR": str(tmp_path),
        "XDG_CACHE_HOME": str(tmp_path / "cache"),
    }
    socket = tmp_path / "puzzle/puzzled.sock"
    with subprocess.Popen(
        [PUZZLED], env=env, umask=0, stderr=subprocess.PIPE, text=True
    ) as process:
        try:
            assert f'event=listening address="unix:{socket}"' in process.stderr.readline()
            assert "event=ready" in process.stderr.readline()
            rpc = Client(grpc.insecure_channel(f"unix:{socket}"))
            list(rpc.PrepareTables(width=3, height=3))
            assert list(tmp_path.glob("cache/puzzle/*.table"))
            assert [path for path in tmp_path.rglob("*") if path.stat().st_mode & 0o077] == []
            rpc.Stop()
            assert process.wait(30) == 0
        finally:
            process.kill()
    socket.parent.chmod(0o755)
    refused = subprocess.run([PUZZLED], env=env, capture_output=True, text=True, timeout=60)
    assert refused.returncode == 1 and "mode 0700" in refused.stderr


@pytest.mark.parametrize(
    "options, words",
    [
        (["--listen", "0.0.0.0:0"], "--plaintext"),
        (["--listen", "[::]:0"], "--plaintext"),
        (["--listen", "unix-abstract:puzzle", "--plaintext"], "unix:PATH"),
        (["--metrics", "0.0.0.0:0"], "--plaintext"),
        (["--metrics", "0"], "HOST:PORT"),
        (["--idle-exit", "nan"], "--idle-exit"),
        (["--cache-limit", "-1"], "--cache-limit"),
        (["--memory-limit", "15.9MiB"], "--memory-limit"),
        (["--memory-limit", "lots"], "--memory-limit"),
    ],
)
def test_unsafe_or_bad_options_are_refused(options, words):
    with pytest.raises(RuntimeError, match=words):
        Daemon(*options)


def test_sizes_may_have_fractions_and_the_last_cache_dir_wins(tmp_path):
    with Daemon("--memory-limit", "1.5GiB", "--cache-limit", 0, "--cache-dir", tmp_path) as daemon:
        assert daemon.rpc.GetStatus().memory_limit_bytes == 3 << 29
        assert f'cache="{tmp_path}"' in daemon.log()
        assert daemon.run("solve", "1 0/3 2", "--memory-limit", "0.5GiB").returncode == 0
        assert daemon.run("solve", "1 0/3 2", "--memory-limit", "-1").returncode == 2


@pytest.mark.parametrize("seconds", ["inf", "1e999"])
def test_an_endless_idle_time_means_never(seconds):
    with Daemon("--idle-exit", seconds) as daemon:
        assert json.loads(daemon.run("status", "--print", "json").stdout)["idle_exit_seconds"] == 0


def test_only_the_owners_socket_stops_the_daemon_or_deletes_tables():
    with Daemon(tcp=True) as daemon:
        remote = Client(grpc.insecure_channel(daemon.tcp, [("grpc.enable_http_proxy", 0)]))
        assert remote.Solve(board=EASY).blank_moves == "DRD"
        for call in (remote.Stop, lambda: remote.DeleteTables(all=True)):
            assert refusal(call)[:2] == ("PERMISSION_DENIED", "OWNER_ONLY")
        daemon.rpc.Stop()
        assert daemon.process.wait(30) == 0


def test_tls_with_client_certificates(tmp_path):
    files = make_certificates(tmp_path)

    def solve(name):
        own = [(files / f"{name}.{kind}").read_bytes() for kind in ("key", "pem")] if name else []
        credentials = grpc.ssl_channel_credentials((files / "ca.pem").read_bytes(), *own)
        channel = grpc.secure_channel(daemon.tcp, credentials, [("grpc.enable_http_proxy", 0)])
        return Client(channel).Solve(board=EASY).blank_moves

    with Daemon(
        "--tls-cert",
        files / "server.pem",
        "--tls-key",
        files / "server.key",
        "--tls-client-ca",
        files / "ca.pem",
        tcp=True,
    ) as daemon:
        assert solve("client") == "DRD"
        assert refusal(lambda: solve("stranger"))[0] == "UNAVAILABLE"
        assert refusal(lambda: solve(None))[0] == "UNAVAILABLE"


def other_lines(log):
    """The lines that are not key=value pairs."""
    pair = r'\w+=("([^"\\\x00-\x1f]|\\.)*"|[\w.:-]+)'
    return [line for line in log.splitlines() if not re.fullmatch(f"{pair}( {pair})*", line)]


def test_the_libraries_log_in_the_same_form():
    with Daemon("--log-level", "debug", env={**os.environ, "GRPC_VERBOSITY": "debug"}) as daemon:
        number = message("puzzle.v1.SolveRequest").DESCRIPTOR.fields_by_name["engine"].number
        solve = daemon.rpc.channel.unary_unary("/puzzle.v1.PuzzleSolver/Solve")
        refusal(lambda: solve(bytes([number << 3 | 2, 1, 0xFF])))
        assert re.search("event=library .*UTF-8", daemon.log())
        assert other_lines(daemon.log()) == []


def test_logs_a_line_for_each_request_and_keeps_text_as_text():
    with Daemon("--log-level", "debug") as daemon:
        daemon.rpc.Solve(board=EASY, engine="bfs")
        refusal(lambda: daemon.rpc.Solve(board=EASY, engine='"\nlevel=error \x1b[2J'))
        wait_until(lambda: daemon.log().count("event=request ") == 2)
        assert other_lines(daemon.log()) == []
        assert re.search("method=Solve .* status=OK .* length=3 ", daemon.log())
        assert "status=UNKNOWN_ENGINE" in daemon.log()


def test_metrics():
    address = f"127.0.0.1:{free_port()}"
    with Daemon("--metrics", address, "--memory-limit", "1GB") as daemon:
        nodes = daemon.rpc.Solve(board=EASY, engine="bfs").statistics.nodes
        direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))

        def scrape():
            lines = direct.open(f"http://{address}/metrics").read().decode().splitlines()
            return {name: float(value) for name, value in (x.split() for x in lines if x[0] != "#")}

        wait_until(lambda: scrape().get('puzzle_request_seconds_count{method="Solve"}') == 1)
        metrics = scrape()
        assert metrics['puzzle_requests_total{method="Solve",status="OK"}'] == 1
        assert metrics["puzzle_nodes_total"] == nodes
        assert metrics["puzzle_memory_limit_bytes"] == 10**9
        assert metrics["puzzle_queued_jobs"] == metrics["puzzle_memory_bytes"] == 0


@pytest.mark.skipif(not shutil.which("grpcurl"), reason="grpcurl is not installed")
def test_reflection_and_health_work_with_grpcurl(daemon):
    def grpcurl(*words):
        return subprocess.check_output(["grpcurl", "-plaintext", daemon.address, *words], text=True)

    assert "puzzle.v1.PuzzleSolver" in grpcurl("list")
    assert "SERVING" in grpcurl("grpc.health.v1.Health/Check")


@pytest.mark.skipif(not shutil.which("buf"), reason="buf is not installed")
def test_the_protos_pass_buf_lint():
    subprocess.run(["buf", "lint"], cwd=SOURCE / "proto", check=True)
