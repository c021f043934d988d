"""Deciding the checks of an `expect`, by what a person sees. No model is asked."""

import asyncio
import re
import time
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate
from pathlib import Path
from urllib.parse import unquote, unquote_plus, urlsplit

from readagent.errors import InputError
from readagent.formats import file_text
from webagent.agent.agent import POLL_SECONDS, Agent
from webagent.agent.expect import Expect
from webagent.agent.within import Scope, count_items, scopes_named
from webagent.errors import CheckFailed
from webagent.page.controls import CHECKED_ROLES, Control
from webagent.page.structure import Piece, Structure
from webagent.page.tables import is_cell
from webagent.page.tree import Node
from webagent.targets.data import phrase, same, says

_TICKS = {
    **dict.fromkeys(["checked", "true", "yes", "on"], "checked"),
    **dict.fromkeys(["unchecked", "false", "no", "off"], "unchecked"),
}
_LOADING = re.compile(r"loading\W*|please wait\W*|(loading|fetching|searching)\b.{0,40}(…|\.\.\.)", re.I)
_ERROR_PAGE = re.compile(
    r"(oops\W+|sorry\W+|error\W+|[45]\d\d\W+)*(something went wrong|an? (\w+ )?error (has )?occurred|"
    r"(internal )?server error|service unavailable|bad gateway|page not found)\W*(\(\d+\))?",
    re.I,
)
_FAILURE = re.compile(r"\b(errors?|fail\w*|could ?n.t|cannot|unable|invalid|denied|went wrong)\b", re.I)


@dataclass(frozen=True)
class Sighting:
    """All that checks are decided on."""

    page: Structure
    url: str = ""
    messages: Sequence[str] = ()  # shown since the last action, though they may have gone
    problem: str = ""  # why the browser says that the page is not ready


async def run_checks(agent: Agent, expect: Expect) -> None:
    async with agent.step(str(expect)) as step:
        step.action, step.text = "expect", step.task
        if found := await _wait_for(agent, expect, agent.wait if expect.wait is None else expect.wait):
            raise CheckFailed(agent.session.secrets.redact("; ".join(found)))
        step.result = "ok"


async def holds(agent: Agent, expect: Expect, seconds: float) -> bool:
    """For an `if`. A page that stays unready gives no answer, and so fails."""
    if not await _wait_for(agent, expect, seconds if expect.wait is None else expect.wait):
        return True
    deadline = time.monotonic() + agent.wait
    while not expect.download:
        seen = await _look(agent, expect, ask_if_ready=True)
        if not any(problems(expect, seen)):
            return True
        if not (why := seen.problem or _unready(seen.page, Scope.whole(seen.page))):
            break
        if time.monotonic() >= deadline:
            raise CheckFailed(agent.session.secrets.redact(f"cannot tell whether its `if` holds: {why}"))
        await asyncio.sleep(POLL_SECONDS)
    return False


async def _wait_for(agent: Agent, expect: Expect, seconds: float) -> list[str]:
    """What is still wrong when the time is up."""
    deadline = time.monotonic() + seconds
    while True:
        is_last_try = time.monotonic() >= deadline
        if expect.download:
            found = await _download_problems(agent, expect, expect.download)
        else:
            found = list(problems(expect, await _look(agent, expect)))
        if is_last_try or not found:
            return found
        await asyncio.sleep(POLL_SECONDS)


async def _look(agent: Agent, expect: Expect, ask_if_ready: bool = False) -> Sighting:
    session = agent.session
    # Asked first: a page that was ready after the snapshot may not have been at the time.
    problem = await session.status.problem() if ask_if_ready or _denies(expect) else ""
    return Sighting(Structure(await agent.snapshot()), session.url, session.status.messages(), problem)


def problems(expect: Expect, seen: Sighting) -> Iterator[str]:
    """Each way in which the page is not as expected."""
    page = seen.page
    if expect.url and not is_at(seen.url, expect.url):
        yield f"the URL is {seen.url}, not {expect.url}"
    name = (expect.within or "").strip('"')
    scopes = scopes_named(page, expect.within) if expect.within else [Scope.whole(page)]
    messages = seen.messages if expect.within in (None, "alert", "status") else ()
    unsaid = [words for words in expect.text if not any(says(message, words) for message in messages)]
    if len(scopes) != 1:  # not even `absent` holds of a part that is not there
        if unsaid or not expect.text or expect.absent or expect.field or expect.count is not None:
            yield f'{len(scopes) or "no"} parts of the page go by "{name}"'
        return
    [scope], place = scopes, f'"{name}"' if name else "the page"
    for words in unsaid if expect.count is None else expect.text:
        if problem := _wrong_count(place, words, _times_said(page, scope, words), expect.count):
            yield problem + _nearest(page.text(scope.span), words)
    for words in expect.absent:
        if _times_said(page, scope, words):
            yield f'{place} says "{words}"'
        # "Saving" or "Invoice 7 deleted" may pass and go, but an error has happened.
        elif failure := next((m for m in messages if says(m, words) and _FAILURE.search(m)), None):
            yield f'{place} said "{failure}"'
    if expect.count is not None and not expect.text and (items := count_items(page, scope)) != expect.count:
        yield f"{place} has {items} items, not {expect.count}"
    if expect.field:
        fields = _fields(page, scope, expect.field)
        if len(fields) != 1:
            yield f'{place} has {len(fields) or "no"} fields called "{expect.field}"'
        elif problem := _wrong_value(fields[0], expect.value or ""):
            yield problem
    if _denies(expect) and (why := seen.problem or _unready(page, scope) or _covered(page, scope)):
        yield f"nothing counts as absent while {why}"


def is_at(url: str, wanted: str) -> bool:
    """Whether the path, a parameter or the fragment of `url` ends in `wanted`, where * is anything."""
    if wanted == "/":
        return urlsplit(url).path in ("", "/")
    if not re.search("[?=]", wanted):  # /login?next=/basket is not at /basket
        url = re.sub(r"\?[^#]*", "", url)
    start = r"(?<![\w-])" if wanted[0].isalnum() else ""
    pattern = rf"{start}{_wildcards(wanted.removesuffix('/'))}(/|\.(html?|php|aspx?|jsp))?([?#&]|$)"
    spellings = (unquote(url), unquote_plus(url), unquote(url.replace("%20", "+")))
    return any(re.search(pattern, spelling) for spelling in spellings)


def _wildcards(wanted: str) -> str:
    return ".*".join(re.escape(unquote(part)) for part in wanted.split("*"))


def _denies(expect: Expect) -> bool:
    return bool(expect.absent) or expect.count == 0


def _unready(page: Structure, scope: Scope) -> str:
    """What the content shows of that, where the browser sees nothing wrong."""
    for piece in page.pieces[slice(*scope.span)]:
        if _LOADING.fullmatch(piece.text) and not piece.holder.ref and not page.row_of(piece.holder):
            return f'the page says "{piece.text}"'
    titles = (title.text() for title in page.headings if page.heading_level(title) <= 2)
    if error := next(filter(_ERROR_PAGE.fullmatch, titles), None):
        return f'the page says "{error}"'
    return "" if page.pieces or page.targets else "the page is blank"


def _covered(page: Structure, scope: Scope) -> str:
    if page.modal is None or page.modal in (scope.node, *scope.node.ancestors()):
        return ""
    return "a dialog is open; answer it, or check `within: dialog`"


def _times_said(page: Structure, scope: Scope, words: str) -> int:
    """Words that run from one cell or item into another count only if they are all that both say."""
    pieces = page.pieces[slice(*scope.span)]
    starts = [0, *accumulate(len(piece.text) + 1 for piece in pieces)]

    def cell_of(piece: Piece) -> Node | None:
        holders = (piece.holder, *piece.holder.ancestors())
        return next((node for node in holders if is_cell(node) or page.is_item(node)), None)

    def is_whole(match: re.Match[str]) -> bool:
        first, last = bisect_right(starts, match.start()) - 1, bisect_right(starts, match.end() - 1) - 1
        if first == last or cell_of(pieces[first]) is cell_of(pieces[last]):
            return True
        return match.span() == (starts[first], starts[last + 1] - 1)

    # Joined by a line break, so that the "No" of one cell does not negate the next.
    return sum(map(is_whole, phrase(words).finditer("\n".join(piece.text for piece in pieces))))


def _wrong_count(place: str, words: str, times: int, wanted: int | None) -> str:
    if wanted is None:
        return "" if times else f'{place} does not say "{words}"'
    return "" if times == wanted else f'{place} says "{words}" {times} times, not {wanted}'


def _nearest(text: str, words: str) -> str:
    """What the page says around the longest of the words, which usually shows what went wrong."""
    longest = max(re.findall(r"\w+", words), key=len, default="")
    at = text.lower().find(longest.lower()) if longest else -1
    return f' (it says "…{text[max(0, at - 25) : at + len(longest) + 25]}…")' if at >= 0 else ""


def _fields(page: Structure, scope: Scope, name: str) -> list[Control]:
    held = (node for node in page.targets_in(scope.span) if scope.node in node.ancestors())
    fields = [control for control in map(page.control, held) if control.is_field]
    exact = [field for field in fields if same(field.label.strip(":* "), name.strip(":* "))]
    return exact or [field for field in fields if says(field.label, name)]


def _wrong_value(field: Control, wanted: str) -> str:
    value = field.value
    if field.role in CHECKED_ROLES:
        value = "checked" if "checked" in field.states else "unchecked"
        wanted = _TICKS.get(wanted.lower(), wanted)
    return "" if value.split() == wanted.split() else f'{field} holds "{value}", not "{wanted}"'


async def _download_problems(agent: Agent, expect: Expect, wanted: str) -> list[str]:
    """A download passes one check only, so that in a loop the first cannot stand for the rest."""
    downloads = agent.session.downloads
    await downloads.finished()
    fitting = [saved for saved in downloads.unchecked if re.fullmatch(_wildcards(wanted), saved.name, re.I)]
    if not fitting:
        others = ", ".join(saved.name for saved in downloads.unchecked)
        return [f'no new download is called "{wanted}"' + (f" (there is {others})" if others else "")]
    found = list(_file_problems(expect, fitting[-1].path))
    if not found:
        downloads.unchecked.remove(fitting[-1])
    return found


def _file_problems(expect: Expect, path: Path | None) -> Iterator[str]:
    if path is None:
        yield "the download was not kept; give the tab a folder with `out`"
    elif not path.stat().st_size:
        yield f"{path.name} is empty"
    elif expect.text or expect.absent:
        try:
            text = file_text(path)
        except InputError as error:
            yield str(error)
            return
        for words in expect.text:
            if problem := _wrong_count(path.name, words, _times_in_file(text, words), expect.count):
                yield problem
        yield from (f'{path.name} says "{words}"' for words in expect.absent if _times_in_file(text, words))


def _times_in_file(text: str, words: str) -> int:
    """In a CSV file, the comma of "A-1,20" parts two cells, not one number."""
    return len(phrase(words).findall(text if "," in words else text.replace(",", "\t")))
