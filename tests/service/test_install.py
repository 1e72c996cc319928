"""The installed product and its package."""

import os
import pathlib
import shutil
import subprocess
import tempfile

import pytest

from harness import BUILD, SANITIZED, SOURCE, Daemon

pytestmark = pytest.mark.skipif(SANITIZED, reason="a sanitized build is not for installing")

CONTENTS = [
    "bin/puzzle",
    "bin/puzzled",
    "include/puzzle_engine.h",
    "lib/puzzle/engines/idastar.so",
    "lib/systemd/system/puzzled.service",
    "share/cmake/Puzzle/PuzzleConfig.cmake",
    "share/puzzle/proto/puzzle/v1/puzzle.proto",
]


def output(*command, **options):
    return subprocess.check_output(command, text=True, **options)


@pytest.fixture(scope="module")
def prefix():
    with tempfile.TemporaryDirectory() as folder:
        os.chmod(folder, 0o755)
        path = pathlib.Path(folder) / "any prefix"
        output("cmake", "--install", BUILD, "--prefix", path, umask=0o022)
        yield path


def test_everything_is_installed_and_nothing_points_at_the_checkout(prefix):
    assert [name for name in CONTENTS if not (prefix / name).is_file()] == []
    assert f'ExecStart="{prefix}/bin/puzzled"' in (prefix / CONTENTS[4]).read_text()
    for file in filter(pathlib.Path.is_file, prefix.rglob("*")):
        assert str(BUILD / "lib").encode() not in file.read_bytes(), file
    assert str(SOURCE) not in (prefix / CONTENTS[5]).read_text()


def test_it_solves_for_a_user_who_is_not_root(prefix):
    home = prefix.parent / "home"
    home.mkdir()
    user = {}
    if os.geteuid() == 0:
        user = {"user": 65534, "group": 65534, "extra_groups": []}
        os.chown(home, 65534, 65534)
    options = {"env": {"HOME": str(home), "XDG_RUNTIME_DIR": str(home)}, "cwd": home, **user}
    puzzle = prefix / "bin/puzzle"
    try:
        assert (
            output(puzzle, "solve", "--print", "moves", "1 0 3/4 2 5/7 8 6", **options) == "2 5 6\n"
        )
        pid = output("pgrep", "-f", f"^{prefix}/bin/puzzled").strip()
        assert str(BUILD) not in pathlib.Path(f"/proc/{pid}/maps").read_text()
    finally:
        output(puzzle, "stop", **options)


def test_the_example_engine_builds_against_the_installed_header(prefix, tmp_path):
    shutil.copytree(SOURCE / "engines/example", tmp_path / "source")
    output(
        "cmake",
        "-S",
        tmp_path / "source",
        "-B",
        tmp_path / "out",
        "-G",
        "Ninja",
        f"-DCMAKE_PREFIX_PATH={prefix}",
    )
    output("cmake", "--build", tmp_path / "out")
    with Daemon("--engine-dir", tmp_path / "out", program=prefix / "bin/puzzled") as daemon:
        assert daemon.run("solve", "3 1 2/4 5 6/7 8 0", "--print", "length").stdout == "16\n"


def test_the_package_has_the_files_and_its_dependencies(tmp_path):
    output("cpack", "--config", BUILD / "CPackConfig.cmake", "-B", tmp_path)
    [package] = tmp_path.glob("puzzle_*.deb")
    output("dpkg-deb", "--extract", package, tmp_path / "root")
    assert [name for name in CONTENTS if not (tmp_path / "root/usr" / name).is_file()] == []
    assert 'ExecStart="/usr/bin/puzzled"' in (tmp_path / "root/usr" / CONTENTS[4]).read_text()
    depends = output("dpkg-deb", "--field", package, "Depends")
    assert all(name in depends for name in ("libgrpc++", "libprotobuf", "libhwy", "libxxhash"))
