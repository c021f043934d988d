"""The command reference, read as a user reads it, against what `--help` prints."""

import re

import pytest
from typer.testing import CliRunner

import readagent.cli
import webagent.cli
from tests import command_reference

PROGRAMS = {"webagent": webagent.cli.app, "readagent": readagent.cli.app}


def documented_defaults(page, command):
    """A command's own table outranks those of the groups that it links to."""
    sections = dict(part.split("\n", 1) for part in page.split("\n## ")[1:])
    groups = [sections[title.capitalize()] for title in re.findall(r"\[([a-z ]+)\]\(#", sections[command])]
    return dict(
        re.findall(r"^\| `(--[\w-]+) [^/].* \| (.*) \|$", "".join([*groups, sections[command]]), re.M)
    )


def printed_defaults(command):
    program, *words = command.split()
    printed = CliRunner().invoke(PROGRAMS[program], [*words, "--help"], terminal_width=1000).output
    defaults = {}
    for option in re.split(r"\n  (?=-)", printed)[1:]:
        if takes_a_value := re.match(r"(--[\w-]+) [^\s/]", option):
            stated = re.search(r"\[(?:default: ([^\];]*)|.*(required))", " ".join(option.split()))
            defaults[takes_a_value[1]] = stated[1] or stated[2] if stated else ""
    return defaults


def wrong_defaults(page, command):
    documented = documented_defaults(page, command)
    return {flag for flag, default in printed_defaults(command).items() if documented.get(flag) != default}


@pytest.mark.parametrize("command", command_reference.commands())
def test_each_default_is_the_real_one(command):
    assert wrong_defaults(command_reference.reference(), command) == set()


def test_a_wrong_default_is_noticed():
    page = command_reference.reference().replace("one goal. | 30 |", "one goal. | 60 |")
    assert wrong_defaults(page, "webagent run") == {"--max-steps"}
