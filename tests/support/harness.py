"""Drives the real binaries in end-to-end tests and benchmarks. CTest sets PUZZLE_BUILD_DIR."""

import os
import pathlib
import signal
import socket
import subprocess
import tempfile
import time

import grpc
from google.protobuf import descriptor_pb2, descriptor_pool, message_factory

SOURCE = pathlib.Path(__file__).resolve().parents[2]
BUILD = pathlib.Path(os.environ.get("PUZZLE_BUILD_DIR", SOURCE / "build")).resolve()
PUZZLE = BUILD / "bin/puzzle"
PUZZLED = BUILD / "bin/puzzled"
ENGINES = BUILD / "lib/puzzle/engines"
SANITIZED = "PUZZLE_SANITIZE:STRING=\n" not in (BUILD / "CMakeCache.txt").read_text()


def _load_protos():
    with tempfile.NamedTemporaryFile() as out:
        protos = sorted(SOURCE.glob("proto/**/*.proto"))
        subprocess.run(
            ["protoc", f"-I{SOURCE}/proto", "--include_imports", f"-o{out.name}", *protos],
            check=True,
        )
        files = descriptor_pb2.FileDescriptorSet.FromString(out.read()).file
    pool = descriptor_pool.DescriptorPool()
    for file in files:
        pool.Add(file)
    return pool


_POOL = _load_protos()
_FACTORY = message_factory.MessageFactory(_POOL)


def message(name):
    """The class of a message, by its full name."""
    return _FACTORY.GetPrototype(_POOL.FindMessageTypeByName(name))


def enum(reply, field):
    """The name of an enum field's value, less its prefix: "OPTIMAL", "TIME"."""
    values = reply.DESCRIPTOR.fields_by_name[field].enum_type.values_by_number
    return values[getattr(reply, field)].name.split("_", 1)[1]


class Client:
    """Calls a service with fields as keywords: client.Solve(board=board("1 0/3 2"), timeout=1).

    A streamed request is an iterable of dicts. Pass future=True for a call that runs on.
    """

    def __init__(self, channel, service="puzzle.v1.PuzzleSolver"):
        self.channel = channel
        descriptor = _POOL.FindServiceByName(service)
        proto = descriptor_pb2.ServiceDescriptorProto()
        descriptor.CopyToProto(proto)
        for method in proto.method:
            setattr(self, method.name, self._bind(service, method))

    def _bind(self, service, method):
        request = message(method.input_type[1:])
        kind = "_".join(
            "stream" if streams else "unary"
            for streams in (method.client_streaming, method.server_streaming)
        )
        stub = getattr(self.channel, kind)(
            f"/{service}/{method.name}",
            request.SerializeToString,
            message(method.output_type[1:]).FromString,
        )

        def call(requests=None, *, timeout=120, future=False, **fields):
            sent = request(**fields) if requests is None else (request(**r) for r in requests)
            return (stub.future if future else stub)(sent, timeout=timeout)

        return call


def board(text):
    """The Board message's fields for "1 0 3/4 2 5/7 8 6"."""
    rows = [[int(tile) for tile in row.split()] for row in text.split("/")]
    return {"width": len(rows[0]), "height": len(rows), "tiles": sum(rows, [])}


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


def wait_until(condition, seconds=60):
    """Returns the first true value of condition(), or fails."""
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, "the condition never held"
        time.sleep(0.01)
    return value


def run(*words, stdin="", env=None, timeout=120):
    """Runs the CLI to its end, and returns the CompletedProcess, with text."""
    return subprocess.run(
        [PUZZLE, *map(str, words)],
        input=stdin,
        text=True,
        capture_output=True,
        timeout=timeout,
        env={**os.environ, **(env or {})},
    )


def make_certificates(folder):
    """Writes ca, server (for localhost), client and, from another CA, stranger: .pem and .key."""

    def issue(name, *options):
        subprocess.run(
            [
                "openssl",
                "req",
                "-x509",
                "-newkey",
                "ec",
                "-pkeyopt",
                "ec_paramgen_curve:prime256v1",
                "-nodes",
                "-days",
                "2",
                "-subj",
                f"/CN={name}",
                "-keyout",
                f"{name}.key",
                "-out",
                f"{name}.pem",
                *options,
            ],
            cwd=folder,
            check=True,
            capture_output=True,
        )

    issue("ca")
    issue("stranger")
    signed = ["-CA", "ca.pem", "-CAkey", "ca.key", "-addext", "basicConstraints=CA:FALSE"]
    issue("server", *signed, "-addext", "subjectAltName=DNS:localhost,IP:127.0.0.1")
    issue("client", *signed)
    return pathlib.Path(folder)


class Daemon:
    """A puzzled with a Unix socket and, unless given one, a cache of its own. Use it in `with`.

    address: of the socket. tcp: a loopback address too, with tcp=True. rpc: a Client.
    Leaving the block stops it, and fails unless it exits with `status` or was killed on purpose.
    """

    def __init__(
        self, *options, cache=None, tcp=False, program=PUZZLED, wrapper=(), status=0, **popen
    ):
        self._status = status
        self._folder = tempfile.TemporaryDirectory(prefix="puzzle-")
        self.folder = pathlib.Path(self._folder.name)
        self.cache = pathlib.Path(cache or self.folder / "cache")
        self.address = f"unix:{self.folder}/socket"
        self.tcp = f"127.0.0.1:{free_port()}" if tcp else None
        ready, tell = os.pipe()
        with open(self.folder / "log", "w") as log:
            self.process = subprocess.Popen(
                [
                    *wrapper,
                    program,
                    "--listen",
                    self.address,
                    *(["--listen", self.tcp] if tcp else []),
                    "--cache-dir",
                    self.cache,
                    "--ready-fd",
                    str(tell),
                    *map(str, options),
                ],
                stderr=log,
                pass_fds=[tell],
                **popen,
            )
        os.close(tell)
        with os.fdopen(ready, "rb") as pipe:
            if not pipe.read(1):
                self.process.wait()
                raise RuntimeError(f"puzzled did not start: {self.log()}")
        self.rpc = Client(grpc.insecure_channel(self.address))

    def log(self):
        return (self.folder / "log").read_text()

    def run(self, *words, **options):
        """Runs the CLI against this daemon."""
        env = {"PUZZLE_SERVER": self.address, **options.pop("env", {})}
        return run(*words, env=env, **options)

    def memory(self, field="VmRSS"):
        """Resident bytes now; with "VmHWM", at their peak."""
        status = pathlib.Path(f"/proc/{self.process.pid}/status").read_text()
        return int(status.split(f"{field}:")[1].split()[0]) * 1024

    def kill(self):
        self.process.kill()
        self.process.wait()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.rpc.channel.close()
        self.process.terminate()
        try:
            assert self.process.wait(30) in (self._status, -signal.SIGKILL), self.log()[-4000:]
        finally:
            self.kill()
            self._folder.cleanup()


def refusal(call):
    """The code, ErrorInfo reason, BadRequest field and message with which call() fails."""
    try:
        call()
    except grpc.RpcError as error:
        encoded = dict(error.trailing_metadata()).get("grpc-status-details-bin", b"")
        details = {
            detail.TypeName(): message(detail.TypeName()).FromString(detail.value)
            for detail in message("google.rpc.Status").FromString(encoded).details
        }
        info, bad = details.get("google.rpc.ErrorInfo"), details.get("google.rpc.BadRequest")
        return (
            error.code().name,
            info and info.reason,
            bad and bad.field_violations[0].field,
            error.details(),
        )
    raise AssertionError("the call succeeded")
