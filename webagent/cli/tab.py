"""`webagent tab` and `webagent skill`."""

from pathlib import Path
from typing import Annotated

import typer

from readagent.cli.common import command, new_app, show
from readagent.overwriting import write_sealed

SKILL = Path(__file__).parents[1] / "tools/SKILL.md"
SKILL_FOLDERS = (Path(".claude/skills"), Path(".agents/skills"))

skill = new_app("Teach a coding agent to use `webagent tab`.")


def tab(words: Annotated[list[str] | None, typer.Argument(metavar="COMMAND...")] = None) -> None:
    """Drive a browser that stays open between commands; see `webagent tab --help`."""
    from webagent.tools.client import send

    raise typer.Exit(send(words or []))


@skill.command()
@command
def install(
    into: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Instead of .claude/skills and .agents/skills.")
    ] = None,
) -> None:
    """Write the skill where coding agents look for it in this project."""
    for folder in [into] if into else SKILL_FOLDERS:
        write_sealed(folder / "webagent/SKILL.md", SKILL.read_text("utf-8"))
        show(str(folder / "webagent/SKILL.md"))
