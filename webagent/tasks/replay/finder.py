"""Finding a recorded element again. One match is a match; a near miss or a tie is none."""

import re
from bisect import bisect_left
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import takewhile

from webagent.errors import Mismatch
from webagent.language.labels import is_decisive, without_counter
from webagent.page.controls import role_of
from webagent.page.structure import Piece, Structure
from webagent.page.tree import Node
from webagent.targets.data import PLACEHOLDER, fill, names_in, plain, same, says
from webagent.tasks.replay.fingerprints import (
    CHANGING,
    HOLE,
    IDENTITY,
    TEXT,
    Anchor,
    Fingerprint,
    Located,
    without_changing,
)

MAX_SIDE = 60  # characters kept of the text on either side

_REGIONS = frozenset(["header", "nav", "main", "aside", "footer", "dialog", "frame"])


@dataclass
class Finder:
    page: Structure
    variables: Mapping[str, str]
    origin: str  # of the start URL, which differs from one run to the next

    def find(self, wanted: Fingerprint) -> Located:
        """The recorded element, or a Mismatch that says why none will do."""
        found = [
            one for one in self.anchored(self.look_alikes(wanted), wanted) if self.is_placed(one, wanted)
        ]
        if wanted.among:
            which, many = wanted.among
            if len(found) == many:
                found = [found[which]]
            elif len(found) == 1:  # there is no telling which one is left
                found = []
        elif len(found) > 1:
            found = self.break_tie(found, wanted)
        name = self.fill(str(wanted))
        if len(found) != 1:
            raise Mismatch(f"{len(found)} elements could be the {name}" if found else f"there is no {name}")
        if not (wanted.anchors or wanted.values or self.agreement(found[0], wanted)):
            raise Mismatch(f"the {name} has nothing but its label in common with the recorded one")
        return found[0]

    def fill(self, template: str) -> str:
        return fill(template, self.variables)

    # By role and label

    def locate(self, node: Node) -> Located:
        control = self.page.control(node)
        # A hint from the markup holds row numbers, which say nothing of what the control does.
        label = control.label or re.sub(r"\d+", "", control.hint)
        return Located(node, *self.page.spans[node], control.role, label)

    @cached_property
    def by_label(self) -> dict[tuple[str, str], list[Located]]:
        """Every control, with those that have its role and label."""
        groups: dict[tuple[str, str], list[Located]] = {}
        for one in map(self.locate, self.page.targets):
            groups.setdefault((one.role, one.label), []).append(one)
        return groups

    def look_alikes(self, wanted: Fingerprint) -> list[Located]:
        """All that have its role and label."""
        if wanted.role == TEXT:
            return self._texts_like(wanted)
        controls = self.with_role(wanted.role)
        if exact := self.with_label(controls, wanted.label):
            return exact
        if wanted.loose and wanted.has_new_values(self.variables):
            alike = (one for one in controls if self.says_values(one.label, wanted.label))
            return [one for one in alike if self.shares(one, wanted, "class", "column", "region")]
        counted = [one for one in controls if self._only_counter_differs(one, wanted)] if wanted.alone else []
        return counted if len(counted) == 1 else []

    def with_role(self, role: str) -> list[Located]:
        possible = (
            node for node in self.page.targets if role_of(node) in (role, "")
        )  # describing costs more
        return [one for one in map(self.locate, possible) if one.role == role]

    def with_label(self, controls: Sequence[Located], template: str) -> list[Located]:
        return [one for one in controls if self.reads(one.label, template)]

    def value_pattern(self, wanted: Fingerprint) -> re.Pattern[str]:
        def side(template: str) -> str:  # other figures in the same sentence may change too
            parts = PLACEHOLDER.split(template)
            parts[::2] = [
                r"\d[\d.,]*".join(map(re.escape, re.split(r"\d+(?:[.,]\d+)*", part))) for part in parts[::2]
            ]
            parts[1::2] = [re.escape(self.fill("{{" + name + "}}")) for name in parts[1::2]]
            return "".join(parts)

        before, _, after = wanted.label.partition(HOLE)
        return re.compile(f"{side(before)}(?P<value>.+?){side(after)}", re.IGNORECASE)

    def says_values(self, text: str, template: str) -> bool:
        return all(says(text, self.fill("{{" + name + "}}")) for name in names_in(template))

    def reads(self, text: str, template: str) -> bool:
        if CHANGING in template:
            return same(without_changing(text), without_changing(self.fill(template)))
        return plain(text) == plain(self.fill(template) if "{{" in template else template)

    def _texts_like(self, wanted: Fingerprint) -> list[Located]:
        tag, column = wanted.marks.get("tag"), wanted.marks.get("column", "")
        if not wanted.label:  # an empty cell
            empty = (
                node for node, (start, stop) in self.page.spans.items() if node.tag == tag and start == stop
            )
            return [
                Located(node, *self.page.spans[node], TEXT, "")
                for node in empty
                if self.page.column(node) == column
            ]
        pieces = (piece for piece in self.page.pieces if piece.holder.tag == tag)
        if HOLE in wanted.label:
            pattern = self.value_pattern(wanted)
            pieces = (piece for piece in pieces if pattern.fullmatch(piece.text))
        else:
            pieces = (piece for piece in pieces if self.reads(piece.text, wanted.label))
        return [Located.of_text(piece) for piece in pieces if self.page.column(piece.holder) == column]

    def _only_counter_differs(self, one: Located, wanted: Fingerprint) -> bool:
        """As "Basket (2)" becomes "Basket (3)"."""
        if not re.search(r"\d", one.label + wanted.label) or not self.is_marked(one, wanted):
            return False
        navigates = one.role in ("link", "tab")
        same_address = "href" in wanted.marks and self.shares(one, wanted, "href")
        is_data = bool(names_in(wanted.label)) or bool(self.page.column(one.node))
        now, then = (
            without_counter(label, navigates=navigates, same_address=same_address and not is_data)
            for label in (one.label, self.fill(wanted.label))
        )
        return same(now, then)

    # By what stands near it

    def anchored(
        self, alike: Sequence[Located], wanted: Fingerprint, anchors: Sequence[Anchor] | None = None
    ) -> list[Located]:
        """Those of `alike` of which every anchor holds."""
        found, crowd = list(alike), crowd_of(alike)
        for anchor in wanted.anchors if anchors is None else anchors:
            pieces = self._pieces_of(anchor, wanted) if found else []
            found = [one for one in found if pieces and self._is_near(one, anchor, pieces, crowd)]
        return found

    def cards(self, one: Located, crowd: Counter[Node]) -> Iterator[tuple[Node, int]]:
        """Ever wider nodes around it that hold no look-alike, each with the parts left so far."""
        reach = 0
        for node in takewhile(lambda node: crowd[node] <= 1, (one.node, *self.page.around(one.node))):
            yield node, reach
            if node is not one.node and self.page.is_part(node):
                reach += 1

    def _pieces_of(self, anchor: Anchor, wanted: Fingerprint) -> list[Piece]:
        pieces = [piece for piece in self.page.pieces if self.reads(piece.text, anchor.text)]
        if not pieces and anchor.loose and wanted.has_new_values(self.variables):
            pieces = [piece for piece in self.page.pieces if self.says_values(piece.text, anchor.text)]
        if anchor.column:  # the same name under "Manager" is not the row of that person
            pieces = [piece for piece in pieces if self.page.column(piece.holder) == anchor.column]
        return pieces

    def _is_near(self, one: Located, anchor: Anchor, pieces: list[Piece], crowd: Counter[Node]) -> bool:
        page = self.page

        def between(start: int, stop: int) -> list[Piece]:
            first, last = (bisect_left(pieces, index, key=lambda p: p.index) for index in (start, stop))
            return pieces[first:last]

        match anchor.relation:
            case "after":
                return bool(between(one.start - 1, one.start))
            case "before":
                return bool(between(one.stop, one.stop + 1))
            case "under":
                return any(between(*page.spans[title]) for title in page.headings_over(one.node, one.start))
        return any(
            reach + page.depth(piece, card) <= anchor.reach
            for card, reach in takewhile(lambda found: found[1] <= anchor.reach, self.cards(one, crowd))
            for piece in between(*page.spans[card])
            if not one.start <= piece.index < one.stop
        )

    # By its place and markup

    def is_placed(self, one: Located, wanted: Fingerprint) -> bool:
        position = wanted.position
        if position is not None and position != self.position(one, from_end=position < 0):
            return False
        return self.shares(one, wanted, *wanted.needs)

    def position(self, one: Located, *, from_end: bool) -> int:
        """Of its row, from 0 or from -1. What is in no list is counted among its siblings."""
        holders = (self.page.row_of(one.node), one.node, *one.node.ancestors())
        place = next(filter(None, (self.page.position(node) for node in holders if node)), None)
        if place is None:
            return position_among_siblings(one.node, from_end=from_end)
        return place.number - 1 - (len(place.items) if from_end else 0)

    def marks(self, one: Located) -> dict[str, str]:
        node = one.node
        marks = {name: node.attrs.get(name, "") for name in (*IDENTITY, "class")}
        address = re.sub(f"^{re.escape(self.origin)}(?=/)", "", marks["href"])
        marks["href"] = "" if address.endswith(("#", "#!")) or address.startswith("javascript:") else address
        marks["tag"] = node.tag if one.role == TEXT else ""
        marks["column"] = self.page.column(node)
        marks["region"] = self.region(node)
        return {name: mark for name, mark in marks.items() if mark}

    def region(self, node: Node) -> str:
        return next((region for region in self.page.regions_around(node) if region in _REGIONS), "")

    def shares(self, one: Located, wanted: Fingerprint, *names: str) -> bool:
        marks = self.marks(one) if names else {}
        return all(marks.get(name, "") == self.fill(wanted.marks.get(name, "")) for name in names)

    def is_marked(self, one: Located, wanted: Fingerprint) -> bool:
        """Whether its markup names it as the recorded one was named."""
        return any(self.shares(one, wanted, name) for name in IDENTITY if name in wanted.marks)

    def sides(self, one: Located) -> tuple[str, str]:
        before, after = (max(0, one.start - 1), one.start), (one.stop, one.stop + 1)
        return self.page.text(before)[-MAX_SIDE:], self.page.text(after)[:MAX_SIDE]

    def same_sides(self, one: Located, wanted: Fingerprint) -> int:
        sides = zip(self.sides(one), wanted.sides, strict=True)
        return sum(same(without_changing(now), without_changing(self.fill(then))) for now, then in sides)

    def agreement(self, one: Located, wanted: Fingerprint) -> int:
        """How many marks and sides it shares with the recorded one."""
        marks = sum(self.shares(one, wanted, name) for name in wanted.marks if name != "region")
        return marks + self.same_sides(one, wanted)

    def do_the_same(self, links: Sequence[Located]) -> bool:
        """Links that delete, or that stand in the rows of one list, may each run a script of their own."""
        if not self.lead_to_one_page(links):
            return False
        return not is_decisive(links[0].label) and not self.are_in_one_list(links)

    def lead_to_one_page(self, links: Sequence[Located]) -> bool:
        """An address such as "#confirm" is no page."""
        addresses = {self.marks(link).get("href", "") for link in links}
        return len(addresses) == 1 and not re.fullmatch("(#[^/]*)?", addresses.pop())

    def are_in_one_list(self, found: Sequence[Located]) -> bool:
        rows = set(filter(None, (self.page.row_of(one.node) for one in found)))
        return len({row.parent for row in rows}) < len(rows)

    def break_tie(self, found: list[Located], wanted: Fingerprint) -> list[Located]:
        if (wanted.alone or wanted.anchors) and self.do_the_same(found):
            return [max(found, key=lambda one: self.agreement(one, wanted))]
        if wanted.has_new_values(self.variables):  # the marks are those of another row
            return found
        for name in IDENTITY:
            # A number may be no more than the row's place, or belong to another record in another database.
            if name in wanted.marks and not re.search(r"\d", wanted.marks[name]):
                marked = [one for one in found if self.shares(one, wanted, name)]
                if len(marked) == 1:
                    return marked
        return found


def crowd_of(alike: Sequence[Located]) -> Counter[Node]:
    """How many of them each node holds."""
    return Counter(node for one in alike for node in (one.node, *one.node.ancestors()))


def position_among_siblings(node: Node, *, from_end: bool) -> int:
    peers = [peer for peer in node.parent.elements() if peer.tag == node.tag] if node.parent else [node]
    return peers.index(node) - (len(peers) if from_end else 0)
