"""How a recording describes an element. The names of these fields are those of the stored JSON."""

import hashlib
import re
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal, Self

from pydantic import BaseModel, ConfigDict, Field

from webagent.page.structure import Piece
from webagent.page.tree import Node
from webagent.targets.data import names_in
from webagent.tasks.replay.markup import Markup

TEXT = "text"  # the role of plain text: an extracted value, or words that were clicked
HOLE = "{…}"  # where the value stands in the label of such a text
CHANGING = "{~}"  # stands for a time or a token, which will differ next time
IDENTITY = ("href", "data-testid", "name", "id")  # the marks that can name one element

_AGO = (
    r"(?:just )?now|yesterday|last (?:week|month|year)"
    r"|(?:\d+|an?|a few|less than an?) (?:second|minute|hour|day|week|month|year)s?(?:, \d+ \w+)? ago"
    r"|\d+ ?(?:[smhdwy]|sec|min|hr|wk|mo|yr)s?\.? ago"
)
_TOKEN = r"[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}|(?=\d*[a-f])(?=[a-f]*\d)[\da-f]{7,64}"
_CHANGING = re.compile(
    rf"\b(?:{_AGO})\b(?: \([^()]*\d:\d\d[^()]*\))?"  # with the tooltip that spells it out
    rf"|\b(?:{_TOKEN})\b"
)

# An element is in a card with a text, under it as a heading, or just after or before it.
Relation = Literal["with", "under", "after", "before"]


class Record(BaseModel):
    model_config = ConfigDict(extra="forbid", defer_build=True)


class Anchor(Record):
    """Text that says which of several look-alikes is meant."""

    text: str
    relation: Relation = "with"
    column: str = ""
    reach: int = 0  # how many rows, cards or sections are left or entered on the way from the element to it
    named: bool = False  # the step itself speaks of it
    loose: bool = False  # with other values, the words around the variable may differ too


class Fingerprint(Record):
    role: str
    label: str
    loose: bool = False
    anchors: list[Anchor] = Field(default=[])
    marks: dict[str, str] = Field(default={})
    needs: list[str] = Field(default=[])  # the marks without which it is not told from a look-alike
    sides: tuple[str, str] = ("", "")
    position: int | None = None  # of its row, where the step says "first" or "last"; negative from the end
    among: tuple[int, int] | None = None  # which of how many, where nothing else tells them apart
    alone: bool = True  # it had no look-alike
    rivals: str = ""  # digests of the labels of other controls, which are thus known not to be this one
    values: str = ""  # a digest of the values that its variables had
    part: str = ""  # of plain text: the words in it that were pointed at, if not all
    markup: Markup | None = None  # for export
    version: int = 1  # of the rules by which its label, row and column were read off the page

    def __str__(self) -> str:
        anchors = (f'{anchor.relation} "{anchor.text}"' for anchor in self.anchors)
        return " ".join([f'{self.role} "{self.label}"', *anchors])

    @property
    def named_anchors(self) -> list[Anchor]:
        return [anchor for anchor in self.anchors if anchor.named]

    def digest_of(self, variables: Mapping[str, str]) -> str:
        names = names_in(str(self))
        return digest(*(variables.get(name, "") for name in names)) if names else ""

    def has_new_values(self, variables: Mapping[str, str]) -> bool:
        return self.values != self.digest_of(variables)


@dataclass(slots=True, eq=False)
class Located:
    """A control, or a piece of text, and the pieces of the page that it covers."""

    node: Node
    start: int
    stop: int
    role: str
    label: str

    @classmethod
    def of_text(cls, piece: Piece) -> Self:
        return cls(piece.holder, piece.index, piece.index + 1, TEXT, piece.text)

    def __str__(self) -> str:
        return f'{self.role} "{self.label}"'


def digest(*texts: str) -> str:
    return hashlib.sha256("\n".join(texts).encode(errors="replace")).hexdigest()[:8]


def short_digest(label: str) -> str:
    """By this a recording knows a text without holding it."""
    return digest(label.casefold())[:5]


def changing_parts(text: str) -> list[str]:
    return _CHANGING.findall(text)


def without_changing(text: str) -> str:
    return _CHANGING.sub(CHANGING, text)
