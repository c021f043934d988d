"""`webagent export`."""

from pathlib import Path
from typing import Annotated

import typer

from readagent.cli.common import tell
from webagent.tasks.suite.options import ScriptOptions


def export(
    task: Annotated[Path, typer.Argument(help="A task file that has been run, and so has a recording.")],
    out: Annotated[
        Path | None, typer.Option("--out", "-o", metavar="FILE", help="Where to save (default: print it).")
    ] = None,
    url: Annotated[str | None, typer.Option("--url", metavar="URL", help="Where to start.")] = None,
    var: Annotated[list[str] | None, typer.Option(metavar="NAME=VALUE", help="Set a variable.")] = None,
    data: Annotated[Path | None, typer.Option(metavar="FILE", help="A test for each row of this.")] = None,
) -> None:
    """Write a recorded task as a plain test for pytest-playwright."""
    from readagent.overwriting import sealed, write_sealed
    from webagent.browser.launching.sources import as_url
    from webagent.export import script

    options = ScriptOptions(var=tuple(var or ()), data=data)
    source = script.export(task, options, url and as_url(url), out.parent if out else Path())
    if out:
        write_sealed(out, source)
        tell(f"Saved. Run it with: pytest {out}")
    else:
        typer.echo(sealed(source).encode(), nl=False)
