"""A date for a field that cannot be typed into: its calendar is opened, turned to the month and clicked."""

import re
from datetime import date

from webagent.browser.actions import mouse
from webagent.browser.actions.writing import Field
from webagent.browser.session import Session
from webagent.errors import ActionError, UnconfirmedAction
from webagent.page.controls import describe
from webagent.page.pieces import Pieces
from webagent.page.tree import Node
from webagent.targets.dates import MONTHS, dates_of
from webagent.targets.formats import day_of

MAX_MONTHS = 120  # away from the one that the calendar opens on

_DAY = re.compile(r"[1-9]|[012]\d|3[01]")
_MONTH = re.compile(rf"\b({'|'.join(f'{name[:3]}(?:{name[3:]})?' for name in MONTHS)})\b", re.IGNORECASE)
_YEAR = re.compile(r"(?<!\d)(19|20|21)\d\d(?!\d)")
_BACK = re.compile(r"prev|earlier|left|^[‹<←]$", re.IGNORECASE)
_FORWARD = re.compile(r"next|later|right|^[›>→]$", re.IGNORECASE)
_BY_YEAR = re.compile(r"year|decade|double|super", re.IGNORECASE)


async def pick_day(session: Session, field: Field, text: str) -> None:
    day = day_of(text, field.is_day_first)
    if day is None:
        raise ActionError("it is read-only; a click may open a picker")
    await mouse.click_on(session.page, field.element)
    farthest = MAX_MONTHS
    while True:
        await session.tabs.settle()
        calendar, first = _calendar_in(await session.snapshot())
        distance = (day.year - first.year) * 12 + day.month - first.month
        if not distance:
            break
        arrows = _arrows(calendar, _FORWARD if distance > 0 else _BACK)
        if not arrows or abs(distance) > farthest:
            raise ActionError(f"its calendar shows {first:%B %Y}, and cannot be turned to {day:%B %Y}")
        farthest = abs(distance) - 1  # each turn must bring it nearer
        await _click(session, arrows[0] if distance > 0 else arrows[-1])  # the inner one is for months
    await _click(session, _cell_of(calendar, day))
    await session.tabs.settle()
    held = await field.element.call("content")
    is_held = day in dates_of(held) if dates_of(held) else day.day in map(int, re.findall(r"\d+", held))
    if not is_held:
        raise UnconfirmedAction(f'the day was clicked, but the field holds "{held}"')


def _calendar_in(tree: Node) -> tuple[Node, date]:
    """The smallest part that holds a month's days, its name and its year; and the first of that month."""
    for cell in tree.walk():
        if not any(isinstance(child, str) and child.strip() == "28" for child in cell.children):
            continue
        for calendar in list(cell.ancestors())[:10]:
            if len(_days_in(calendar)) < 28:
                continue
            values = [node.attrs.get("value", "") for node in calendar.walk() if node.tag == "input"]
            heading = " ".join([*(piece.text for piece in Pieces(calendar).all), *values])
            month, year = _MONTH.search(heading), _YEAR.search(heading)
            if month and year and any(_arrows(calendar, way) for way in (_BACK, _FORWARD)):
                number = [name[:3] for name in MONTHS].index(month[0][:3].lower()) + 1
                return calendar, date(int(year[0]), number, 1)
    raise ActionError("it is read-only, and a click on it opened no calendar that can be read")


def _days_in(calendar: Node) -> list[Node]:
    return [piece.holder for piece in Pieces(calendar).all if _DAY.fullmatch(piece.text)]


def _cell_of(calendar: Node, day: date) -> Node:
    """The last days of the month before, and the first of the next, may be shown too."""
    cells = _days_in(calendar)
    numbers = [int(cell.text()) for cell in cells]
    start = numbers.index(1) if 1 in numbers else 0
    if day.day not in numbers[start:]:
        raise ActionError(f"its calendar does not offer {day}")
    return cells[numbers.index(day.day, start)]


def _arrows(calendar: Node, way: re.Pattern[str]) -> list[Node]:
    def names(node: Node) -> list[str]:
        control = describe(node)
        return [control.label, control.icon, node.attrs.get("class", "")]

    controls = [node for node in calendar.walk() if node.ref and not re.search(r"\d", node.text())]
    pointing = [node for node in controls if any(map(way.search, names(node)))]
    return [node for node in pointing if not any(map(_BY_YEAR.search, names(node)))] or pointing


async def _click(session: Session, node: Node) -> None:
    await mouse.click_on(session.page, session.snapshots.element(await session.snapshots.ref_for(node)))
