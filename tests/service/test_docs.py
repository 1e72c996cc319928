"""The documentation's examples and links."""

import os
import re
import subprocess

import pytest

from harness import BUILD, PUZZLE, SOURCE

README = (SOURCE / "README.md").read_text()


@pytest.mark.parametrize("page", ["README.md", "docs/parts.md"])
def test_a_page_prints_what_it_shows(daemon, tmp_path, page):
    text = (SOURCE / page).read_text()
    examples = re.findall(r"^\$ (.*)\n((?:[^$`].*\n)*)", text, re.MULTILINE)
    assert len(examples) == text.count("\n$ ") > 0
    env = {"PATH": f"{PUZZLE.parent}:{os.environ['PATH']}", "PUZZLE_SERVER": daemon.address}
    for command, shown in examples:
        printed = subprocess.check_output(command, shell=True, text=True, env=env, cwd=tmp_path)
        assert printed == shown, command


@pytest.mark.skipif(BUILD != SOURCE / "build", reason="./run uses only the folder build")
def test_run_passes_words_and_input_and_keeps_its_own_output_apart(daemon, tmp_path):
    env = {**os.environ, "PUZZLE_SERVER": daemon.address}
    [board] = re.findall(r'\./run solve "(.*?)"', README)
    command = [SOURCE / "run", "solve", "--print", "moves"]
    for _ in range(2):
        done = subprocess.run(
            command, input=board, env=env, cwd=tmp_path, text=True, capture_output=True
        )
        assert (done.returncode, done.stdout) == (0, "2 5 6\n")
    assert done.stderr == ""


def test_every_link_leads_somewhere():
    for page in [SOURCE / "README.md", *SOURCE.glob("docs/*.md")]:
        for target in re.findall(r"\]\((?!http)([^)#]+)", page.read_text()):
            assert (page.parent / target).exists(), f"{page.name} links to {target}"
