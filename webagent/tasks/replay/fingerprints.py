"""Finding a recorded element again. One match is a match; a near miss or a tie is none."""

import hashlib
import re
from bisect import bisect_left
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import takewhile
from typing import Literal

from pydantic import BaseModel, ConfigDict, Field

from webagent.errors import Mismatch
from webagent.language.data import PLACEHOLDER, fill, names_in, same, says
from webagent.page.controls import role_of
from webagent.page.structure import Piece, Structure, kind_of
from webagent.page.tree import Node

TEXT = "text"  # the role of an extracted value; its label is the text around it
HOLE = "{…}"  # where the value stands in that label
IDENTITY = ("href", "data-testid", "name", "id")  # the marks that can name one element
MAX_SIDE = 60  # characters kept of the text on either side

# An element is in a card with a text, under it as a heading, or just after or before it.
Relation = Literal["with", "under", "after", "before"]

_REGIONS = frozenset("header nav main aside footer dialog banner navigation contentinfo iframe".split())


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

    def __str__(self) -> str:
        anchors = (f'{anchor.relation} "{anchor.text}"' for anchor in self.anchors)
        return " ".join([f'{self.role} "{self.label}"', *anchors])

    def digest_of(self, variables: Mapping[str, str]) -> str:
        return digest(*(variables.get(name, "") for name in names_in(str(self)))) if "{{" in str(self) else ""


def digest(*texts: str) -> str:
    return hashlib.sha256("\n".join(texts).encode(errors="replace")).hexdigest()[:8]


def brand(label: str) -> str:
    """A short digest, by which a recording knows a text without holding it."""
    return digest(label.casefold())[:5]


@dataclass(slots=True, eq=False)
class Spot:
    """A control, or a piece of text, where it stands."""

    node: Node
    start: int
    stop: int
    role: str
    label: str


@dataclass
class Finder:
    page: Structure
    variables: Mapping[str, str]
    origin: str  # of the start URL, which differs from one run to the next

    def find(self, wanted: Fingerprint) -> Spot:
        """The recorded element, or a Mismatch that says why none will do."""
        twins = self.twins(wanted)
        found = [spot for spot in self.anchored(twins, wanted) if self.is_placed(spot, wanted)]
        if wanted.among:
            which, many = wanted.among
            found = found[which : which + 1] if len(found) == many else found * (len(found) > 1)
        if len(found) > 1 and not wanted.among:
            found = self.break_tie(found, wanted)
        name = fill(str(wanted), self.variables)
        if len(found) != 1:
            raise Mismatch(f"{len(found)} elements could be the {name}" if found else f"there is no {name}")
        if not (wanted.anchors or wanted.values or self.agreement(found[0], wanted)):
            raise Mismatch(f"the {name} has nothing but its label in common with the recorded one")
        return found[0]

    def spot(self, node: Node) -> Spot:
        control = self.page.control(node)
        # A label guessed from markup holds row numbers, which say nothing of what the control does.
        label = control.label if control.named else re.sub(r"\d+", "", control.label)
        return Spot(node, *self.page.spans[node], control.role, label)

    @cached_property
    def by_label(self) -> dict[tuple[str, str], list[Spot]]:
        """Every control, with those that have its role and label."""
        groups: dict[tuple[str, str], list[Spot]] = {}
        for spot in map(self.spot, self.page.targets):
            groups.setdefault((spot.role, spot.label), []).append(spot)
        return groups

    def twins(self, wanted: Fingerprint) -> list[Spot]:
        """All that have its role and label."""
        label = fill(wanted.label, self.variables)
        if wanted.role == TEXT:
            pattern = self.value_pattern(wanted)
            pieces = (piece for piece in self.page.pieces if piece.holder.tag == wanted.marks.get("tag"))
            spots = [text_spot(piece) for piece in pieces if pattern.fullmatch(piece.text)]
            return [spot for spot in spots if self.page.column(spot.node) == wanted.marks.get("column", "")]
        spots = [self.spot(node) for node in self.page.targets if role_of(node) in (wanted.role, "")]
        spots = [spot for spot in spots if spot.role == wanted.role]
        if exact := [spot for spot in spots if same(spot.label, label)]:
            return exact
        if wanted.loose and self.has_new_values(wanted):
            alike = (spot for spot in spots if self.says_values(spot.label, wanted.label))
            return [spot for spot in alike if self.shares(spot, wanted, "class", "column", "region")]
        # A counter, as in "Basket (2)", may have moved on.
        counted = [spot for spot in spots if _without_counter(spot.label) == _without_counter(label)]
        return counted if len(counted) == 1 and wanted.alone and self.is_marked(counted[0], wanted) else []

    def value_pattern(self, wanted: Fingerprint) -> re.Pattern[str]:
        def side(template: str) -> str:  # other figures in the same sentence may change too
            parts = PLACEHOLDER.split(template)
            parts[::2] = [
                r"\d[\d.,]*".join(map(re.escape, re.split(r"\d+(?:[.,]\d+)*", p))) for p in parts[::2]
            ]
            parts[1::2] = [re.escape(fill("{{" + name + "}}", self.variables)) for name in parts[1::2]]
            return "".join(parts)

        before, _, after = wanted.label.partition(HOLE)
        return re.compile(f"{side(before)}(?P<value>.+?){side(after)}", re.IGNORECASE)

    def anchored(
        self, twins: Sequence[Spot], wanted: Fingerprint, anchors: Sequence[Anchor] | None = None
    ) -> list[Spot]:
        """Those of `twins` of which every anchor holds."""
        found, crowd = list(twins), self.crowd(twins)
        for anchor in wanted.anchors if anchors is None else anchors:
            text = fill(anchor.text, self.variables).casefold().split()
            pieces = [piece for piece in self.page.pieces if piece.text.casefold().split() == text]
            if not pieces and anchor.loose and self.has_new_values(wanted):
                pieces = [piece for piece in self.page.pieces if self.says_values(piece.text, anchor.text)]
            found = self._near(found, anchor, pieces, crowd)
        return found

    def crowd(self, twins: Sequence[Spot]) -> Counter[Node]:
        """How many of `twins` each node holds."""
        return Counter(node for spot in twins for node in (spot.node, *spot.node.ancestors()))

    def cards(self, spot: Spot, crowd: Counter[Node]) -> Iterator[tuple[Node, int]]:
        """Ever wider nodes around `spot` that hold none of its twins, each with the parts left so far."""
        reach = 0
        for node in takewhile(lambda node: crowd[node] <= 1, (spot.node, *self.page.around(spot.node))):
            yield node, reach
            reach += node is not spot.node and self.page.is_part(node)

    def is_placed(self, spot: Spot, wanted: Fingerprint) -> bool:
        position = wanted.position
        return self.shares(spot, wanted, *wanted.needs) and (
            position is None or position == self.position(spot, from_end=position < 0)
        )

    def position(self, spot: Spot, *, from_end: bool) -> int:
        items = [node for node in (spot.node, *self.page.around(spot.node)) if self.page.is_item(node)]
        rows = [item for item in items if self.page.spans[item] != (spot.start, spot.stop)]
        row = (rows or items or [spot.node])[0]
        siblings = [n for n in row.parent.children if isinstance(n, Node)] if row.parent else [row]
        peers = [node for node in siblings if node.tag == row.tag]
        return peers.index(row) - len(peers) * from_end

    def marks(self, spot: Spot) -> dict[str, str]:
        node = spot.node
        marks = {name: node.attrs.get(name, "") for name in (*IDENTITY, "class")}
        address = re.sub(f"^{re.escape(self.origin)}(?=/)", "", marks["href"])
        marks["href"] = "" if address.endswith(("#", "#!")) or address.startswith("javascript:") else address
        marks["tag"] = node.tag if spot.role == TEXT else ""
        marks["column"] = self.page.column(node)
        marks["region"] = next((kind for up in node.ancestors() if (kind := kind_of(up)) in _REGIONS), "")
        return {name: mark for name, mark in marks.items() if mark}

    def shares(self, spot: Spot, wanted: Fingerprint, *names: str) -> bool:
        marks = self.marks(spot) if names else {}
        return all(marks.get(name, "") == fill(wanted.marks.get(name, ""), self.variables) for name in names)

    def is_marked(self, spot: Spot, wanted: Fingerprint) -> bool:
        """Whether its markup names it as the recorded one was named."""
        return any(self.shares(spot, wanted, name) for name in IDENTITY if name in wanted.marks)

    def sides(self, spot: Spot) -> tuple[str, str]:
        before, after = (max(0, spot.start - 1), spot.start), (spot.stop, spot.stop + 1)
        return self.page.text(before)[-MAX_SIDE:], self.page.text(after)[:MAX_SIDE]

    def agreement(self, spot: Spot, wanted: Fingerprint) -> int:
        """How many marks and sides it shares with the recorded one."""
        marks = sum(self.shares(spot, wanted, name) for name in wanted.marks if name != "region")
        sides = zip(self.sides(spot), wanted.sides, strict=True)
        return marks + sum(same(now, fill(then, self.variables)) for now, then in sides)

    def has_new_values(self, wanted: Fingerprint) -> bool:
        return wanted.values != wanted.digest_of(self.variables)

    def says_values(self, text: str, template: str) -> bool:
        return all(says(text, fill("{{" + name + "}}", self.variables)) for name in names_in(template))

    def _near(
        self, spots: list[Spot], anchor: Anchor, pieces: list[Piece], crowd: Counter[Node]
    ) -> list[Spot]:
        page = self.page
        if anchor.column:  # the same name under "Manager" is not the row of that person
            pieces = [piece for piece in pieces if page.column(piece.holder) == anchor.column]
        at = [piece.index for piece in pieces]

        def among(start: int, stop: int) -> list[Piece]:
            return pieces[bisect_left(at, start) : bisect_left(at, stop)]

        def holds(spot: Spot) -> bool:
            match anchor.relation:
                case "after":
                    return bool(among(spot.start - 1, spot.start))
                case "before":
                    return bool(among(spot.stop, spot.stop + 1))
                case "under":
                    return any(
                        among(*page.spans[title]) for title in page.headings_over(spot.node, spot.start)
                    )
            return any(
                reach + page.depth(piece, card) <= anchor.reach
                for card, reach in takewhile(lambda found: found[1] <= anchor.reach, self.cards(spot, crowd))
                for piece in among(*page.spans[card])
                if not spot.start <= piece.index < spot.stop
            )

        return list(filter(holds, spots)) if at else []

    def break_tie(self, spots: list[Spot], wanted: Fingerprint) -> list[Spot]:
        addresses = {self.marks(spot).get("href") for spot in spots}
        if len(addresses) == 1 and None not in addresses and (wanted.alone or wanted.anchors):
            return [max(spots, key=lambda spot: self.agreement(spot, wanted))]  # they all lead to one place
        if self.has_new_values(wanted):  # the marks are those of another row
            return spots
        for name in IDENTITY:
            # A number in an id may be no more than the row's place.
            if name in wanted.marks and (name == "href" or not re.search(r"\d", wanted.marks[name])):
                marked = [spot for spot in spots if self.shares(spot, wanted, name)]
                if len(marked) == 1:
                    return marked
        return spots


def text_spot(piece: Piece) -> Spot:
    return Spot(piece.holder, piece.index, piece.index + 1, TEXT, piece.text)


def _without_counter(label: str) -> list[str]:
    return re.sub(r"[(\[]\d+[^)\]]*[)\]]", "", label).casefold().split()
