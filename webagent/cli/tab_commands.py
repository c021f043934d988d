"""The words after `webagent tab`, as a call of a tool. A shell adds files to what the tools can do."""

import inspect
import io
import re
from collections.abc import Awaitable, Callable
from contextlib import redirect_stderr, suppress
from dataclasses import replace
from functools import cache
from pathlib import Path
from tempfile import NamedTemporaryFile
from typing import Annotated, Any, NamedTuple

import typer

from readagent.cli.common import Json, command, new_app
from readagent.errors import InputError
from readagent.settings import Settings
from webagent.agent.limits import Limits
from webagent.agent.verbs import VERBS
from webagent.browser.launching.sources import as_url, is_file
from webagent.browser.settings import BrowserSettings
from webagent.tools.replies import ToolReply
from webagent.tools.table import TOOLS, Ids, Object, SessionOptions, Texts, Tools

IDLE_SECONDS = 1800.0

_RENAMED = {"look_up": "read", "page_tool": "page-tool", "save_task": "save"}
_TYPED_AS: list[tuple[object, object]] = [(Ids, list[str]), (Texts, list[str]), (Object, str)]
_ACT = f"""Act on the page, and see what changed.

REF is such as e7, or a control's exact label. Join actions with --then: type e5 ada --then click e7.

\b
{chr(10).join(map(str, VERBS.values()))}"""

SessionName = Annotated[str, typer.Option(metavar="NAME", help="Which session (default: WEBAGENT_SESSION).")]
Vars = Annotated[bool, typer.Option("--vars", help="Typed values as variables.")]


class Call(NamedTuple):
    name: str
    arguments: dict[str, Any]


async def open_(
    tools: Tools,
    cwd: Path,
    settings: Settings,
    browsing: BrowserSettings,
    limits: Limits,
    url: Annotated[str, typer.Argument(help="A URL or a file; with --after, where to start instead.")] = "",
    task: Annotated[
        str, typer.Option(metavar="TEXT", help="What you are after; it picks the parts shown.")
    ] = "",
    after: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Play this task as far as it goes.")
    ] = None,
    var: Annotated[list[str] | None, typer.Option(metavar="NAME=VALUE", help="For --after.")] = None,
    out: Annotated[Path | None, typer.Option(metavar="DIR", help="Where downloads are saved.")] = None,
    allow_eval: Annotated[bool, typer.Option("--allow-eval", help="Let `eval` run scripts.")] = False,
    idle: Annotated[float, typer.Option(min=1, help="Seconds after which it ends by itself.")] = IDLE_SECONDS,
) -> ToolReply:
    """Open a page and see it. The first starts the session, and fixes its options."""
    if not (url or after or tools.options.browsing.tab):
        raise InputError("name a URL to open, or a task file with --after")
    options = SessionOptions(settings, browsing, limits, out, allow_eval)
    if tools.open_tab and (after or options not in (SessionOptions(), tools.options)):
        raise InputError("a session's options and --after are fixed when it starts; `close` it first")
    url = url and as_url(str(cwd / url) if is_file(cwd / url) else url)
    tools.task = task
    if after:
        from webagent.tools.resuming import open_after

        return await open_after(tools, after, url or None, var or [])
    if tools.open_tab is None:  # a secret that names no origin is bound to this URL
        await tools.start(url=url)
        return await tools.see()
    if not url.startswith("file:"):
        return await tools.open(url, task=task)
    await tools.tab.agent.session.open(url)  # no action opens a file
    tools.exploration.done.append(f"opening {url}")
    return await tools.look()


async def screenshot(
    tools: Tools, cwd: Path, file: Annotated[Path | None, typer.Argument()] = None, ref: str = ""
) -> ToolReply:
    """Save a JPEG of the viewport with the refs drawn on it, scrolled to --ref; print its path."""
    if file and file.suffix.lower() not in (".jpg", ".jpeg"):
        raise InputError(f"a screenshot is a JPEG, so {file.name} must end in .jpg")
    reply = await tools.screenshot(ref=ref)
    with (cwd / file).open("wb") if file else NamedTemporaryFile(suffix=".jpg", delete=False) as saved:
        saved.write(reply.jpeg)
    return ToolReply(saved.name)


async def save(tools: Tools, cwd: Path, file: Path, vars: Vars = False) -> ToolReply:
    """Write what was done and checked as a task file, with its recording."""
    if (path := cwd / file).suffix not in (".yaml", ".yml"):
        raise InputError(f"the name of a task file ends in .yaml, and {path.name} does not")
    draft = tools.exploration.save(path, "", tools.tab.agent.session.secrets, as_variables=vars)
    variables = "".join(f"{binding.partition('@')[0]}=... " for binding in draft.secrets)
    reply = ToolReply(f"Saved. Run it with: {variables}webagent run {path}", data=str(draft))
    if draft.gaps:
        return replace(reply, text=f"{reply.text}\nNot in it: {'; '.join(draft.gaps)}", status="failed")
    return reply


# These stand in for the tools of those names. Each is given the tools and the shell's folder.
_WITH_FILES: dict[str, Callable[..., Awaitable[ToolReply]]] = {
    "open": open_,
    "screenshot": screenshot,
    "save_task": save,
}


def parse(words: list[str]) -> Call:
    if words[:1] != ["act"]:
        return _parse_one(words)
    parts: list[list[str]] = [[]]
    for word in words[1:]:
        parts.append([]) if word == "--then" else parts[-1].append(word)
    calls = [_parse_one(["act", *part]) for part in parts]
    task = "".join(call.arguments.pop("task") for call in calls)
    first, *then = (_as_meant(call.arguments) for call in calls)
    return Call("act", first | {"task": task, "then": then})


def options_of(call: Call) -> SessionOptions:
    return SessionOptions(**{name: call.arguments[name] for name in SessionOptions.__annotations__})


async def run(tools: Tools, call: Call, cwd: Path) -> ToolReply:
    if function := _WITH_FILES.get(call.name):
        return await tools.in_turn(lambda: function(tools, cwd, **call.arguments))
    return await tools.call(call.name, call.arguments)


def _as_meant(given: dict[str, Any]) -> dict[str, Any]:
    """In `press Enter` and `goto URL`, the one word is the text."""
    verb = VERBS.get(given["action"])
    is_text = (
        verb and verb.ref != "required" and not given["text"] and not re.fullmatch(r"e\d+", given["ref"])
    )
    return given | {"ref": "", "text": given["ref"]} if is_text else given


def _parse_one(words: list[str]) -> Call:
    calls: list[Call] = []
    with redirect_stderr(io.StringIO()) as printed, suppress(SystemExit):
        program()(words, "webagent tab", obj=calls)
    if not calls:
        raise InputError(re.split("[Ee]rror: ", printed.getvalue(), maxsplit=1)[-1].strip())
    return calls[0]


@cache
def program() -> Callable[..., object]:
    app = new_app("Drive a browser that stays open between commands. Exit 1: not done; 2: bad input.")
    for name, tool in TOOLS.items():
        if function := _WITH_FILES.get(name):
            _add(app, name, list(inspect.signature(function).parameters.values())[2:], function.__doc__)
        else:
            parameters = [_for_typer(one) for one in tool.parameters if one.name != "then"]
            _add(app, name, parameters, _ACT if name == "act" else inspect.getdoc(tool.method))
    _add(app, "list", [], "List the sessions, and where each is.")
    _add(app, "close", [], "End the session.")
    return typer.main.get_command(app)


def _add(app: typer.Typer, name: str, parameters: list[inspect.Parameter], about: str | None) -> None:
    def note(
        context: typer.Context, session: SessionName = "default", as_json: Json = False, **given: Any
    ) -> None:
        context.obj.append(Call(name, given))

    shared = list(inspect.signature(note).parameters.values())[:-1]
    keywords = [one.replace(kind=one.KEYWORD_ONLY) for one in (*parameters, *shared)]
    note.__signature__ = inspect.Signature(keywords)  # type: ignore[attr-defined]
    app.command(_RENAMED.get(name, name), help=about)(command(note))


def _for_typer(parameter: inspect.Parameter) -> inspect.Parameter:
    kind = next((plain for ours, plain in _TYPED_AS if parameter.annotation is ours), parameter.annotation)
    is_option = parameter.kind is parameter.KEYWORD_ONLY
    how = typer.Option(f"--{parameter.name}") if is_option else typer.Argument()
    default = None if parameter.default in ([], {}) else parameter.default
    return parameter.replace(annotation=Annotated[kind, how], default=default)
