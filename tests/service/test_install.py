"""The installed product and its package."""

import os
import pathlib
import re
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


def test_the_installed_docs_have_no_dead_links(prefix):
    pages = list(prefix.glob("share/doc/**/*.md"))
    assert len(pages) > 5
    for page in pages:
        for target in re.findall(r"\]\((?!http)([^)#]+)", page.read_text()):
            assert (page.parent / target).exists(), f"{page.name} links to {target}"


@pytest.mark.skipif(not shutil.which("systemd-analyze"), reason="systemd is not installed")
def test_the_unit_is_valid_and_lends_the_key_that_the_docs_name(prefix):
    unit = prefix / CONTENTS[4]
    assert "puzzled.service" not in output("systemd-analyze", "verify", unit,
                                           stderr=subprocess.STDOUT)
    [key] = re.findall("^LoadCredential=(.*)", unit.read_text(), re.MULTILINE)
    assert f"/run/credentials/puzzled.service/{key}" in (SOURCE / "docs/deploying.md").read_text()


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


@pytest.fixture(scope="module")
def package(tmp_path_factory):
    folder = tmp_path_factory.mktemp("package")
    output("cpack", "--config", BUILD / "CPackConfig.cmake", "-B", folder)
    [made] = folder.glob("puzzle_*.deb")
    return made


def test_the_package_has_the_files_and_its_dependencies(package, tmp_path):
    output("dpkg-deb", "--extract", package, tmp_path / "root")
    assert [name for name in CONTENTS if not (tmp_path / "root/usr" / name).is_file()] == []
    assert 'ExecStart="/usr/bin/puzzled"' in (tmp_path / "root/usr" / CONTENTS[4]).read_text()
    depends = output("dpkg-deb", "--field", package, "Depends")
    assert all(name in depends for name in ("libgrpc++", "libprotobuf", "libhwy", "libxxhash"))


def test_the_package_upgrades_and_leaves_cleanly(package, tmp_path):
    root, calls = tmp_path / "root", tmp_path / "calls"
    for folder in "var/lib/dpkg", "run/systemd/system", "var/cache/private/puzzle":
        (root / folder).mkdir(parents=True)
    for helper in "systemctl", "deb-systemd-invoke":
        (tmp_path / helper).write_text(f'#!/bin/sh\necho "$@" >>{calls}\n')
        (tmp_path / helper).chmod(0o755)

    def dpkg(*words):
        """Returns what the maintainer scripts asked of systemd."""
        calls.write_text("")
        output("dpkg", f"--root={root}", f"--log={tmp_path}/log",
               "--force-script-chrootless,depends,not-root", *words,
               env={"PATH": f"{tmp_path}:/usr/sbin:/usr/bin:/sbin:/bin"})
        return [call for call in calls.read_text().splitlines() if call != "daemon-reload"]

    dpkg("--install", package)
    settings = root / "etc/default/puzzled"
    assert "PUZZLED_OPTIONS=" in settings.read_text()
    settings.write_text("edited")
    assert dpkg("--install", package) == ["try-restart puzzled.service"]
    assert dpkg("--remove", "puzzle") == ["stop puzzled.service"]
    assert settings.read_text() == "edited"
    (root / "run/systemd/system").rmdir()
    dpkg("--purge", "puzzle")
    assert calls.read_text() == ""
    assert not settings.exists() and not (root / "var/cache/private/puzzle").exists()
