"""Deciding the checks of an `expect`, by what a person sees. No chat model is asked."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from urllib.parse import unquote, unquote_plus, urlsplit

from readagent.errors import InputError
from readagent.formats import file_text
from webagent.agent.agent import Agent
from webagent.agent.checks.controls import control_problems, has_value
from webagent.agent.checks.order import out_of_order
from webagent.agent.checks.sayings import Sayings
from webagent.agent.checks.virtual_lists import fill_in, lists_at
from webagent.agent.checks.within import Extent, columns_named, controls_in, items_in, parts_named
from webagent.agent.expect import Expect
from webagent.browser.actions.saving import save_open_pdf
from webagent.browser.polling import tries
from webagent.errors import ActionError, CheckFailed
from webagent.page.structure import Structure
from webagent.targets.data import phrase, same, says

_MAX_QUOTED = 80  # characters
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
    verdicts: dict[str, bool] = field(default_factory=dict)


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
    if expect.download:
        return False
    async for _ in tries(agent.wait):
        seen = await _look(agent, expect, ask_if_ready=True)
        if not any(problems(expect, seen)) and not await _in_whole_lists(agent, expect, seen, []):
            return True
        if not (why := seen.problem or _unready(seen.page, Extent.of(seen.page, seen.page.root))):
            return False
    raise CheckFailed(agent.session.secrets.redact(f"cannot tell whether its `if` holds: {why}"))


async def _wait_for(agent: Agent, expect: Expect, seconds: float) -> list[str]:
    """What is still wrong when the time is up."""
    async for is_last_try in tries(seconds):
        if expect.download:
            found = await _download_problems(agent, expect, expect.download)
        else:
            seen = await _look(agent, expect)
            found = list(problems(expect, seen))
            # What is only to be there is first waited for, and then sought further down.
            if _speaks_for_all(expect) or (found and is_last_try and expect.given != {"url"}):
                found = await _in_whole_lists(agent, expect, seen, found)
        if not found:
            break
    return found


async def _look(agent: Agent, expect: Expect, ask_if_ready: bool = False) -> Sighting:
    session = agent.session
    # Asked first: a page that was ready after the snapshot may not have been at the time.
    problem = await session.status.problem() if ask_if_ready or _denies(expect) else ""
    page = Structure(await agent.snapshot())
    return Sighting(page, session.url, session.status.messages(), problem, agent.verdicts)


async def _in_whole_lists(agent: Agent, expect: Expect, seen: Sighting, found: list[str]) -> list[str]:
    """The problems once virtual lists have all their rows. `found` are those with the rows that are drawn."""
    page = seen.page
    lists = lists_at(page, parts_named(page, expect.within) if expect.within else [])
    try:
        for node in lists:
            await fill_in(agent.session, node)
    except ActionError as error:
        if not _speaks_for_all(expect):
            return found
        raise CheckFailed(f"a list could not be gone through: {error}") from None
    return list(problems(expect, replace(seen, page=Structure(page.root)))) if lists else found


def problems(expect: Expect, seen: Sighting) -> Iterator[str]:
    """Each way in which the page is not as expected."""
    page, said = seen.page, Sayings(seen.page, seen.verdicts)
    if expect.url and not is_at(seen.url, expect.url):
        yield f"the URL is {seen.url}, not {expect.url}"
    name = (expect.within or "").strip('"')
    parts = parts_named(page, expect.within) if expect.within else [Extent.of(page, page.root)]
    messages = seen.messages if expect.within in (None, "alert", "status") and not expect.column else ()
    unsaid = [words for words in expect.text if not any(said.is_stated_in(one, words) for one in messages)]
    if len(parts) != 1:  # not even `absent` holds of a part that is not there
        if unsaid or expect.given - {"text", "url", "within"}:
            yield f'{len(parts) or "no"} parts of the page go by "{name}"'
        return
    [part], place = parts, f'"{name}"' if name else "the page"
    if expect.column:
        if len(columns := columns_named(page, part, expect.column)) != 1:
            yield f'{place} has {len(columns) or "no"} columns called "{expect.column}"'
            return
        [parts], place = columns, f'the column "{expect.column}" of {place}'
    yield from _unstated(said, parts, place, unsaid if expect.count is None else expect.text, expect.count)
    yield from _mentioned(said, parts, place, expect.absent, messages)
    if expect.has_order or expect.given & {"count", "column"}:
        items = parts if expect.column else items_in(page, part)
        yield from (f"{place} {problem}" for problem in _item_problems(expect, said, items))
    if expect.field or expect.control:
        yield from control_problems(expect, place, controls_in(page, part))
    if _denies(expect) and (why := seen.problem or _unready(page, part) or _covered(page, part)):
        yield f"nothing counts as absent while {why}"


def _unstated(
    said: Sayings, parts: list[Extent], place: str, texts: Sequence[str], count: int | None
) -> Iterator[str]:
    for words in texts:
        if problem := _wrong_count(place, words, sum(said.times_stated(one, words) for one in parts), count):
            yield problem + _nearest(" ".join(said.page.text(one.span) for one in parts), words)


def _mentioned(
    said: Sayings, parts: list[Extent], place: str, texts: Sequence[str], messages: Sequence[str]
) -> Iterator[str]:
    for words in texts:
        if any(said.is_mentioned(one, words) for one in parts):
            yield f'{place} says "{words}"'
        # "Saving" or "Invoice 7 deleted" may pass and go, but an error has happened.
        elif failure := next((m for m in messages if says(m, words) and _FAILURE.search(m)), None):
            yield f'{place} said "{failure}"'


def _item_problems(expect: Expect, said: Sayings, items: list[Extent]) -> Iterator[str]:
    """`items` are rows, list items or cards, or else the cells of a column."""
    page = said.page
    if expect.count is not None and not expect.text and len(items) != expect.count:
        yield f"has {len(items)} items, not {expect.count}"
    value = None if expect.field else expect.value
    if not items:
        yield from ["has no items"] if expect.has_order or value is not None else []
        return
    for end, words, item in (("starts", expect.first, items[0]), ("ends", expect.last, items[-1])):
        if words and not said.times_stated(item, words):
            yield f'{end} with "{page.text(item.span)[:_MAX_QUOTED]}", not "{words}"'
    for cell in items if value is not None else ():
        fields = [control for control in controls_in(page, cell) if control.is_field]
        held = page.text(cell.span)
        if not same(held, value or "") and not any(has_value(one, value or "") for one in fields):
            yield f'holds "{held}", not "{value}"'
            break
    if expect.sorted:  # an item goes by its first text
        spans = (item.span if expect.column else (item.span[0], item.span[0] + 1) for item in items)
        texts = list(filter(None, map(page.text, spans)))
        if pair := out_of_order(texts, descending=expect.sorted == "descending"):
            yield f'is not {expect.sorted}: "{pair[0]}" comes before "{pair[1]}"'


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


def _speaks_for_all(expect: Expect) -> bool:
    """Whether a row that is not drawn could prove it wrong."""
    return expect.has_order or bool(expect.given & {"absent", "count"}) or {"column", "value"} <= expect.given


def _unready(page: Structure, part: Extent) -> str:
    """Why the page's content looks unready, or an empty string."""
    for piece in page.pieces[slice(*part.span)]:
        if _LOADING.fullmatch(piece.text) and not piece.holder.ref and not page.row_of(piece.holder):
            return f'the page says "{piece.text}"'
    titles = (title.text() for title in page.headings if page.heading_level(title) <= 2)
    if error := next(filter(_ERROR_PAGE.fullmatch, titles), None):
        return f'the page says "{error}"'
    return "" if page.pieces or page.targets else "the page is blank"


def _covered(page: Structure, part: Extent) -> str:
    if page.modal is None or page.modal in (part.node, *part.node.ancestors()):
        return ""
    return "a dialog is open; answer it, or check `within: dialog`"


def _wrong_count(place: str, words: str, times: int, wanted: int | None) -> str:
    if wanted is None:
        return "" if times else f'{place} does not say "{words}"'
    return "" if times == wanted else f'{place} says "{words}" {times} times, not {wanted}'


def _nearest(text: str, words: str) -> str:
    """What the page says around the longest of the words, which usually shows what went wrong."""
    longest = max(re.findall(r"\w+", words), key=len, default="")
    at = text.lower().find(longest.lower()) if longest else -1
    return f' (it says "…{text[max(0, at - 25) : at + len(longest) + 25]}…")' if at >= 0 else ""


async def _download_problems(agent: Agent, expect: Expect, wanted: str) -> list[str]:
    """A download passes one check only, so that in a loop the first cannot stand for the rest."""
    downloads = agent.session.downloads
    await downloads.finished(due=await save_open_pdf(agent.session))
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
