"""After typing: what the field holds must mean what was typed."""

from contextlib import suppress
from dataclasses import dataclass

from webagent.browser.actions.identity import ask, find_again
from webagent.browser.actions.writing import Field, read
from webagent.browser.session import Session
from webagent.browser.snapshot.documents import Handle
from webagent.errors import ActionError, UnconfirmedAction
from webagent.page.tree import Node
from webagent.targets.data import says
from webagent.targets.dates import is_date
from webagent.targets.formats import is_reformatted

MAX_QUOTED = 80  # characters of what a field holds

_CHANGED = "the field cut or changed what was typed"


@dataclass(frozen=True)
class Entry:
    """A text for a field, and how things stood before it was typed."""

    field: Field
    text: str
    as_given: str  # with its secrets still as {{NAME}}
    node: Node | None  # by which the field is found again after a reload
    held_before: str
    around_before: str
    is_sent: bool  # Enter is to follow


async def confirm(session: Session, entry: Entry, lines_before: int | None = None) -> str:
    """Once the page has settled, so that what it puts back a moment later is noticed.

    Many pages judge a value only when its field is left. Given how many lines the page had before, the
    field is left and entered again, unless that could close its suggestions or the field itself.
    """
    field = entry.field
    with suppress(ActionError):  # at once, before a dialog can cut this short
        session.secrets.hide_altered(entry.as_given, await field.element.call("content"))
    await session.tabs.settle()
    is_left = lines_before is not None and await _may_be_left(entry, lines_before)
    if is_left:
        await field.element.call("leave", field.range_end)
        await session.tabs.settle()
    element = await find_again(session, field.element, entry.node)
    if element is None:
        return "it was typed, and the field is no longer on the page"
    held = await read(session, field) if element is field.element else await element.call("content")
    told = await _judge(session, entry, element, held)
    if is_left and not is_date(entry.text):  # or its calendar would open again
        await element.call("focus")
    return told


async def confirm_inserted(session: Session, entry: Entry, drawn_before: str) -> None:
    """To ask a code editor for a copy would move its caret, so it is only seen to change."""
    is_code = entry.field.kind == "code"
    await session.tabs.settle()
    if (held := await ask(entry.field.element, "drawnText" if is_code else "content")) is None:
        return
    session.secrets.hide_altered(entry.as_given, held)
    if "".join(entry.text.split()).casefold() in "".join(held.split()).casefold():
        return
    if not is_code or (held and held == drawn_before):
        raise UnconfirmedAction(_CHANGED)


def quoted(session: Session, text: str) -> str:
    text = " ".join(session.secrets.redact(text).split())  # before it is cut: half a secret is not recognised
    return f'"{text[:MAX_QUOTED]}…"' if len(text) > MAX_QUOTED else f'"{text}"'


async def _may_be_left(entry: Entry, lines_before: int) -> bool:
    field = entry.field
    if field.kind != "plain" or field.is_passing or entry.is_sent:
        return False
    with suppress(ActionError):  # typing has made the page draw it anew
        shows_more = await field.element.call("lineCount") > lines_before
        return is_date(entry.text) or not (field.suggests or shows_more)
    return False


async def _judge(session: Session, entry: Entry, element: Handle, held: str) -> str:
    field, text = entry.field, entry.text
    session.secrets.hide_altered(entry.as_given, held)
    if held.rstrip() == text.rstrip() or (field.kind != "code" and is_reformatted(text, held)):
        return ""
    if field.kind == "code" and not held:  # as a terminal
        return "it was typed, but the editor does not tell what it holds"
    around = await element.call("textAround")
    tags = [tag for tag in map(str.strip, text.split(",")) if tag and tag != held.strip()]
    may_be_tags = tags and ("," in text or not held) and around != entry.around_before
    if may_be_tags and all(says(around, tag) for tag in tags):
        return ""
    if held == entry.held_before:
        raise UnconfirmedAction("it did not take the text, or the page put the old one back")
    if field.is_password or session.secrets.named_in(entry.as_given):
        raise UnconfirmedAction(_CHANGED)
    raise UnconfirmedAction(f"{_CHANGED}: it holds {quoted(session, held)}")
