"""The manual's examples work. `sh` and `python` blocks are run; `console` blocks need a chat model, data
or the internet, so only their commands and flags are checked."""

import os
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import readagent.cli
import webagent.cli
from tests import command_reference
from tests.commands import ROOT
from webagent.cli import tab_commands

PROGRAMS = {"webagent": webagent.cli.app, "readagent": readagent.cli.app}
OUR_COMMAND = re.compile(r"^((?:web|read)agent .*)", re.MULTILINE)
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]


def blocks(page, *languages):
    return re.findall(
        rf"^```({'|'.join(languages)})\n(.*?)^```", page.read_text("utf-8"), re.DOTALL | re.MULTILINE
    )


def each(pages):
    return pytest.mark.parametrize("page", pages, ids=lambda page: page.name)


def parts_of(page):
    """Its examples as command lines. Each of our own commands is a part by itself."""
    for language, code in blocks(page, "sh", "python"):
        if language == "python":
            yield [sys.executable, "-c", code]
            continue
        for part in filter(str.strip, OUR_COMMAND.split(code.replace("\\\n", " "))):
            yield shlex.split(part, comments=True) if OUR_COMMAND.match(part) else ["bash", "-euc", part]


@each([page for page in PAGES if blocks(page, "sh", "python")])
def test_examples_run(page, command, browser, tmp_path):
    for folder in ("tasks", "examples", "docs"):
        shutil.copytree(ROOT / folder, tmp_path / folder, ignore=shutil.ignore_patterns("*.recording.*"))
    shutil.copy(ROOT / "README.md", tmp_path)
    (tmp_path / "bin").mkdir()
    (launcher := tmp_path / "bin/chromium").write_text(f'#!/bin/sh\nexec {shlex.quote(browser.path)} "$@"\n')
    launcher.chmod(0o755)
    path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"], str(tmp_path / "bin")])
    env = os.environ | {"PATH": path, "PYTEST_ADDOPTS": "-p no:playwright"}
    for line in parts_of(page):
        if line[0] in PROGRAMS:
            done = command(*line[1:], cwd=tmp_path, app=PROGRAMS[line[0]])
        else:
            done = subprocess.run(line, cwd=tmp_path, env=env, capture_output=True, text=True, timeout=240)
        assert done.returncode == 0, f"{line}\n{done.stdout}\n{done.stderr}"


@pytest.mark.parametrize("name", ["own_page", "custom_action", "own_agent"])
def test_an_example_program_is_short_and_is_run_by_the_manual(name):
    assert len((ROOT / f"examples/{name}.py").read_text("utf-8").splitlines()) < 25
    assert any(f"python examples/{name}.py" in code for _, code in blocks(ROOT / "docs/python.md", "sh"))


def test_commands_that_cannot_run_here_use_real_flags():
    known = command_reference.commands()
    code = "".join(block for page in PAGES for _, block in blocks(page, "console")).replace("\\\n", " ")
    lines = re.findall(r"^\$ (?:\w+=\S+ )*((?:web|read)agent .*)", code, re.MULTILINE)
    assert lines
    for line in lines:
        if line.startswith("webagent tab "):  # it has a parser of its own
            assert tab_commands.parse(shlex.split(line, comments=True)[2:])
            continue
        [command] = [command for name, command in known.items() if f"{line} ".startswith(f"{name} ")]
        flags = {flag for parameter in command.params for flag in parameter.opts + parameter.secondary_opts}
        assert {word for word in shlex.split(line, comments=True) if word.startswith("--")} <= flags, line


@each(PAGES)
def test_links_lead_somewhere(page):
    for file, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        target = page.parent / file if file else page
        assert target.exists(), file
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text("utf-8"), re.MULTILINE)
            assert anchor in [
                re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings
            ]


def test_the_command_reference_is_current():
    assert command_reference.PATH.read_text("utf-8") == command_reference.reference()
