"""Addresses, sockets and the connections on them."""

import contextlib
import os
import resource
import select
import signal
import socket
import struct
import time
import urllib.error
import urllib.request

import grpc
import pytest

from harness import SANITIZED, Client, Daemon, board, free_port, make_certificates, wait_until

EASY = board("1 0 3/4 2 5/7 8 6")
DIRECT = urllib.request.build_opener(urllib.request.ProxyHandler({}))


@pytest.mark.parametrize("option", ["--listen", "--metrics"])
@pytest.mark.parametrize("address", ["127.0.0.1:120023", "127.0.0.1:0,0", "::1:0", "0"])
def test_a_malformed_address_is_refused(option, address):
    with pytest.raises(RuntimeError, match="HOST:PORT"), Daemon(option, address, "--plaintext"):
        pass


@pytest.mark.parametrize("kind", [socket.SOCK_STREAM, socket.SOCK_DGRAM])
def test_only_a_dead_socket_is_replaced(tmp_path, kind):
    path = tmp_path / "s"
    with socket.socket(socket.AF_UNIX, kind) as other:
        other.bind(str(path))
        inode = path.stat().st_ino
        with pytest.raises(RuntimeError, match="taken"), Daemon("--listen", f"unix:{path}"):
            pass
        assert path.stat().st_ino == inode
    with Daemon("--listen", f"unix:{path}"):
        assert Client(grpc.insecure_channel(f"unix:{path}")).Solve(board=EASY).blank_moves == "DRD"
    assert not path.exists()


def test_a_file_is_never_replaced(tmp_path):
    (tmp_path / "s").write_text("notes")
    with pytest.raises(RuntimeError, match="taken"), Daemon("--listen", f"unix:{tmp_path}/s"):
        pass
    assert (tmp_path / "s").read_text() == "notes"


@pytest.mark.parametrize(
    "certificate, key, authority",
    [("server.pem", "ca.key", "ca.pem"), ("ca.key", "ca.key", "ca.pem"),
     ("server.pem", "server.key", "ca.key")],
)
def test_bad_tls_files_stop_the_start(tmp_path, certificate, key, authority):
    options = "--tls-cert", certificate, "--tls-key", key, "--tls-client-ca", authority
    with pytest.raises(RuntimeError, match="TLS files"):
        with Daemon(*options, tcp=True, cwd=make_certificates(tmp_path)):
            pass


@pytest.mark.skipif(SANITIZED, reason="the sanitizers need descriptors of their own")
def test_it_survives_running_out_of_descriptors():
    with Daemon(tcp=True) as daemon:
        most = len(os.listdir(f"/proc/{daemon.process.pid}/fd")) + 10
        resource.prlimit(daemon.process.pid, resource.RLIMIT_NOFILE, (most, most))
        with contextlib.ExitStack() as crowd:
            for _ in range(30):
                crowd.enter_context(socket.create_connection(daemon.tcp.split(":")))
            wait_until(lambda: "event=out_of_descriptors" in daemon.log())
        remote = Client(grpc.insecure_channel(daemon.tcp, [("grpc.enable_http_proxy", 0)]))
        assert remote.Solve(board=EASY).blank_moves == "DRD"


def test_connections_that_are_reset_at_once_leave_nothing_open():
    """A proxy's health checks are of this kind."""
    with Daemon(tcp=True) as daemon:
        descriptors = f"/proc/{daemon.process.pid}/fd"
        before = len(os.listdir(descriptors))
        daemon.process.send_signal(signal.SIGSTOP)
        for _ in range(100):
            with socket.create_connection(daemon.tcp.split(":")) as check:
                check.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, struct.pack("ii", 1, 0))
        daemon.process.send_signal(signal.SIGCONT)
        with socket.create_connection(daemon.tcp.split(":")) as last:
            Http2(last).ping()
        wait_until(lambda: len(os.listdir(descriptors)) <= before + 2, seconds=10)
        assert daemon.log().count("\n") < 20


class Http2:
    """Just enough of a client to send and see pings."""

    SETTINGS, PING, GOAWAY = 4, 6, 7

    def __init__(self, connection):
        self.connection = connection
        connection.setsockopt(socket.SOL_SOCKET, socket.SO_RCVTIMEO, struct.pack("ll", 30, 0))
        connection.sendall(b"PRI * HTTP/2.0\r\n\r\nSM\r\n\r\n")
        self.send(self.SETTINGS)
        self.send(self.SETTINGS, flags=1)

    def send(self, kind, payload=b"", flags=0):
        head = len(payload).to_bytes(3, "big") + bytes([kind, flags, 0, 0, 0, 0])
        self.connection.sendall(head + payload)

    def receive(self):
        """The kind of the next frame."""
        head = self.connection.recv(9, socket.MSG_WAITALL)
        if length := int.from_bytes(head[:3], "big"):
            self.connection.recv(length, socket.MSG_WAITALL)
        return head[3]

    def ping(self):
        self.send(self.PING, bytes(8))
        while (kind := self.receive()) != self.PING:
            assert kind != self.GOAWAY


def test_a_client_may_ping_without_calls():
    with Daemon(tcp=True) as daemon, socket.create_connection(daemon.tcp.split(":")) as connection:
        client = Http2(connection)
        for _ in range(20):
            client.ping()


def test_a_silent_client_is_never_pinged():
    """A suspended client could not answer, and would be dropped. This takes over a minute."""
    with Daemon(tcp=True) as daemon, socket.create_connection(daemon.tcp.split(":")) as connection:
        client = Http2(connection)
        stream = bytes([0, 0, 0, 1])
        fields = {":method": "POST", ":scheme": "http", ":authority": "localhost",
                  ":path": "/puzzle.v1.PuzzleSolver/SolveBatch", "te": "trailers",
                  "content-type": "application/grpc"}
        block = b"".join(bytes([0, len(name), *name.encode(), len(value), *value.encode()])
                         for name, value in fields.items())
        connection.sendall(len(block).to_bytes(3, "big") + bytes([1, 4]) + stream + block)
        start = time.monotonic()
        while select.select([connection], [], [], max(0, start + 65 - time.monotonic()))[0]:
            client.receive()
            assert time.monotonic() < start + 30


@pytest.mark.skipif(not os.path.exists("/proc/net/if_inet6"), reason="there is no IPv6")
def test_metrics_on_ipv6_outlast_bad_clients():
    port = free_port()
    with Daemon("--metrics", f"[::1]:{port}"), socket.create_connection(("::1", port)):
        with socket.create_connection(("::1", port)) as noisy, contextlib.suppress(OSError):
            noisy.sendall(b"x" * 20_000)
        page = DIRECT.open(f"http://[::1]:{port}/metrics", timeout=30).read()
        assert b"puzzle_nodes_total 0" in page
        with pytest.raises(urllib.error.HTTPError, match="404"):
            DIRECT.open(f"http://[::1]:{port}/")
