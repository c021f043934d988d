"""The checks of an `expect` step. Code decides them; no model is asked."""

import re
from collections import Counter
from collections.abc import Iterator
from typing import Annotated, Self, TypedDict
from urllib.parse import unquote_plus, urlsplit

from pydantic import (
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    NonNegativeInt,
    StringConstraints,
    ValidationError,
    model_validator,
)

from webagent.agent.agent import Agent
from webagent.errors import CheckFailed, Stopped
from webagent.language.data import phrase, same, says
from webagent.page.controls import CHECKED_ROLES, Control
from webagent.page.structure import Structure, kind_of
from webagent.page.tree import Node

_LANDMARKS = {
    "banner": "header",
    "navigation": "nav",
    "contentinfo": "footer",
    "complementary": "aside",
    "alertdialog": "dialog",
    **{name: name for name in "header nav main aside footer form dialog table alert status".split()},
}
_TICKS = {
    **dict.fromkeys(["checked", "true", "yes", "on"], "checked"),
    **dict.fromkeys(["unchecked", "false", "no", "off"], "unchecked"),
}

Part = tuple[Node, tuple[int, int]]  # a node, and those of its pieces that are meant


Text = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1)]
Texts = Annotated[list[Text], BeforeValidator(lambda given: [given] if isinstance(given, str) else given)]


class Checks(TypedDict, total=False):
    """The keywords of `tab.expect`."""

    text: str | list[str]
    absent: str | list[str]
    url: str
    field: str
    value: str
    count: int
    within: str
    wait: float


class Expect(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, defer_build=True)

    text: Texts = Field(default=[])
    absent: Texts = Field(default=[])
    url: Text | None = None
    field: Text | None = None
    value: str | None = None
    count: NonNegativeInt | None = None
    within: Text | None = None
    wait: float | None = Field(default=None, ge=0, allow_inf_nan=False)

    @model_validator(mode="after")
    def _checks_something(self) -> Self:
        if (self.field is None) != (self.value is None):
            raise ValueError("`field` and `value` go together, as in {field: Quantity, value: 2}")
        if self.count is not None and not (self.text or self.within):
            raise ValueError("`count` needs `text` to count, or `within` to count the items of")
        if not (self.text or self.absent or self.url or self.field or self.count is not None):
            raise ValueError("`expect` checks nothing; give it text, absent, url, field and value, or count")
        return self

    @classmethod
    def of(cls, checks: Checks) -> Self:
        try:
            return cls.model_validate(checks)
        except ValidationError as error:
            first = error.errors()[0]
            place = f"`{first['loc'][0]}`: " if first["loc"] else ""
            raise Stopped(place + first["msg"].removeprefix("Value error, ")) from error

    def __str__(self) -> str:
        checks = self.model_dump(exclude_defaults=True).items()
        return ", ".join(
            f"{key}: {', '.join(value) if isinstance(value, list) else value}" for key, value in checks
        )


async def run_checks(agent: Agent, expect: Expect) -> None:
    def check(page: Structure) -> None:
        if found := list(problems(expect, page, agent.session.url)):
            raise CheckFailed(agent.session.secrets.redact("; ".join(found)))

    async with agent.step(str(expect)) as step:
        step.action, step.text = "expect", step.task
        await agent.until(check, agent.wait if expect.wait is None else expect.wait)
        step.result = "ok"


def problems(expect: Expect, page: Structure, url: str) -> Iterator[str]:
    """Each way in which the page is not as expected."""
    if expect.url and not is_at(url, expect.url):
        yield f"the URL is {url}, not {expect.url}"
    parts = _parts(page, expect.within) if expect.within else [(page.root, page.spans[page.root])]
    if len(parts) != 1:  # not even `absent` holds of a part that is not there
        yield f'{len(parts) or "no"} parts of the page go by "{expect.within}"'
        return
    place, text = f'"{expect.within}"' if expect.within else "the page", page.text(parts[0][1])
    for words in expect.text:
        found = len(phrase(words).findall(text))
        if expect.count is not None and found != expect.count:
            yield f'{place} says "{words}" {found} times, not {expect.count}'
        elif expect.count is None and not found:
            yield f'{place} does not say "{words}"{_nearest(text, words)}'
    for words in expect.absent:
        if says(text, words):
            yield f'{place} says "{words}"'
    if expect.count is not None and not expect.text and (items := _items(page, parts[0])) != expect.count:
        yield f"{place} has {items} items, not {expect.count}"
    if expect.field:
        fields = _fields(page, parts[0], expect.field)
        if len(fields) != 1:
            yield f'{place} has {len(fields) or "no"} fields called "{expect.field}"'
        elif problem := _wrong_value(fields[0], expect.value or ""):
            yield problem


def is_at(url: str, wanted: str) -> bool:
    """Whether the path, a parameter or the fragment of `url` ends in `wanted`, where * is anything."""
    if wanted == "/":
        return urlsplit(url).path in ("", "/")
    if not re.search("[?=]", wanted):  # /login?next=/basket is not at /basket
        url = re.sub(r"\?[^#]*", "", url)
    body = ".*".join(map(re.escape, unquote_plus(wanted).removesuffix("/").split("*")))
    start = r"(?<![\w-])" * wanted[0].isalnum()
    return bool(re.search(rf"{start}{body}(/|\.(html?|php|aspx?|jsp))?([?#&]|$)", unquote_plus(url)))


def _parts(page: Structure, name: str) -> list[Part]:
    """The parts that go by `name`, by the first way of naming that any does."""

    def is_called(node: Node) -> bool:
        attrs = node.attrs
        return (
            name == f"#{attrs.get('id')}"
            or name.lower() == _LANDMARKS.get(kind_of(node))
            or (not node.ref and same(attrs.get("aria-label", ""), name))
        )

    def sections(exact: bool) -> list[Part]:
        return [
            (next(above for above in page.around(title) if page.spans[above][1] >= scope[1]), scope)
            for title, scope in page.headings.items()
            if (same if exact else says)(page.text(page.spans[title]), name)
        ]

    def items(exact: bool) -> list[Part]:
        pieces = (piece for piece in page.pieces if (same if exact else says)(piece.text, name))
        rows = (_row_of(page, piece.holder) for piece in pieces)
        return [(row, page.spans[row]) for row in dict.fromkeys(rows) if row]

    called = [(node, span) for node, span in page.spans.items() if is_called(node)]
    return called or sections(True) or items(True) or sections(False) or items(False)


def _row_of(page: Structure, node: Node) -> Node | None:
    rows = (above for above in (node, *page.around(node)) if page.is_item(above))
    return next((row for row in rows if len(page.inside(row)) > 1 or kind_of(row) in ("tr", "li")), None)


def _items(page: Structure, part: Part) -> int:
    """The length of the outermost list or table in `part`; failing those, of its longest run of cards."""
    root, (start, stop) = part
    inside = [
        node
        for node in root.walk()
        if node is not root
        and node in page.spans
        and start <= page.spans[node][0] < page.spans[node][1] <= stop
    ]
    marked = {node for node in inside if kind_of(node) in ("tr", "row", "li", "listitem", "article")}
    if not marked:
        return max(Counter(node.parent for node in inside if page.is_item(node)).values(), default=0)
    return sum(marked.isdisjoint(node.ancestors()) and not _is_header(node) for node in marked)


def _is_header(row: Node) -> bool:
    cells = {kind_of(cell) for cell in row.children if isinstance(cell, Node) and cell.text()}
    in_margin = row.parent is not None and row.parent.tag in ("thead", "tfoot")
    return in_margin or (bool(cells) and cells <= {"th", "columnheader"})


def _fields(page: Structure, part: Part, name: str) -> list[Control]:
    held = (node for node in page.targets_in(part[1]) if part[0] in node.ancestors())
    fields = [control for control in map(page.control, held) if control.is_field]
    exact = [field for field in fields if same(field.label.strip(":* "), name.strip(":* "))]
    return exact or [field for field in fields if says(field.label, name)]


def _wrong_value(field: Control, wanted: str) -> str:
    value = field.value
    if field.role in CHECKED_ROLES:
        value = "checked" if "checked" in field.states else "unchecked"
        wanted = _TICKS.get(wanted.lower(), wanted)
    return "" if value.split() == wanted.split() else f'{field} holds "{value}", not "{wanted}"'


def _nearest(text: str, words: str) -> str:
    """What the page says around the longest of the words, which usually shows what went wrong."""
    longest = max(re.findall(r"\w+", words), key=len, default="")
    at = text.lower().find(longest.lower()) if longest else -1
    return f' (it says "…{text[max(0, at - 25) : at + len(longest) + 25]}…")' if at >= 0 else ""
