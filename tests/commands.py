"""The commands, run as a user runs them."""

import logging
import subprocess
import sys
from contextlib import nullcontext
from pathlib import Path

import pytest
from typer.testing import CliRunner

from webagent.cli import app

ROOT = Path(__file__).parents[1]


def command_line(program, *arguments):
    return [str(Path(sys.executable).with_name(program)), *map(str, arguments)]


def run(program, *arguments, **options):
    """The finished process. No failure may show a traceback."""
    done = subprocess.run(
        command_line(program, *arguments), capture_output=True, text=True, timeout=240, **options
    )
    assert "Traceback" not in done.stderr, done.stderr
    return done


def run_in_process(*arguments, cwd=".", env=None, app=app):
    """As `run("webagent", ...)`, without the seconds that it takes to start Python, models and a browser."""
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(cwd)
        patch.setattr("webagent.browser.launching.driver.driver_while_importing", nullcontext)
        patch.setattr(logging.root, "handlers", [])  # so that warnings go to the command's stderr
        done = CliRunner().invoke(app, list(map(str, arguments)), env=env, catch_exceptions=False)
    assert "Traceback" not in done.stderr, done.stderr
    return subprocess.CompletedProcess(arguments, done.exit_code, done.stdout, done.stderr)
