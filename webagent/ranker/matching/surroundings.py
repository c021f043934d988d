"""Where a control stands: in which row, under which heading, in which part of the page."""

import re
from bisect import bisect_left
from collections.abc import Iterator
from functools import cached_property
from itertools import combinations, islice, takewhile
from typing import NamedTuple

from webagent.language.description import Qualifier
from webagent.language.phrasing import PREPOSITIONS, QUOTING, describes, sense_of
from webagent.language.words import Word, Words, text_of
from webagent.page.regions import heading_level, is_popup, region_of
from webagent.page.structure import Structure
from webagent.page.tables import is_cell, is_row, is_table
from webagent.page.tree import Box, Node
from webagent.ranker.matching.candidates import Candidate, is_open, opens_something
from webagent.ranker.matching.names import name_key
from webagent.targets.data import phrase, runs_on, says
from webagent.targets.dates import dates_of, says_date

NEAR_PIXELS = 48
TITLE = ":title"  # of the page, on its root

_REGIONS = {
    "dialog": ("dialog",),
    "menu": ("menu", "options", "nav"),
    "sidebar": ("aside",),
    "toolbar": ("toolbar",),
    "header": ("header",),
    "footer": ("footer",),
    "nav": ("nav", "header"),
    "form": ("form", "search"),
    "breadcrumb": (),
}
_MARKUP = {
    "breadcrumb": "crumb",
    "dialog": "modal|dialog",
    "sidebar": "side_?-?bar",
    "nav": "nav",
    "menu": "menu|dropdown",
}
_BEFORE, _AFTER = ("above", "over", "before", "left", "top"), ("below", "beneath", "after", "right", "bottom")
BESIDE = ("next", "beside", "near", "alongside")


class Mention(NamedTuple):
    """A text on the page that says what a qualifier says."""

    node: Node
    piece: int  # the index of its piece
    is_whole: bool  # it says nothing else
    is_its_name: bool  # it is the name of the whole node, as an ARIA label is


class Nearness(NamedTuple):
    anchor: Mention
    depth: int  # of the smallest block that holds both
    closeness: int  # minus the texts between them; 0 within a record


class Surroundings:
    def __init__(self, page: Structure) -> None:
        self.page = page
        self._records: dict[Node, bool] = {}
        self._anchors: dict[tuple[object, ...], dict[Node, list[Mention]]] = {}

    # Records and layers

    def is_record(self, node: Node) -> bool:
        """Whether it is a row or card about one thing, rather than a list item round a link or buttons."""
        if node not in self._records:
            self._records[node] = self.page.is_item(node) and (is_row(node) or self._has_parts(node))
        return self._records[node]

    def _has_parts(self, item: Node) -> bool:
        controls = list(islice((inner for inner in item.walk() if inner.ref), 8))
        texts = self.page.inside(item)[:8]
        loose = [piece for piece in texts if not any(node.ref for node in _chain(piece.holder, item.parent))]
        if loose:
            return bool(controls) or len(texts) > 1
        roles = {self.page.control(control).role for control in controls}
        return len(controls) > 1 and (len(roles) > 1 or item.ref != "" or item.tag == "li")

    def record_of(self, node: Node) -> Node | None:
        return next(filter(self.is_record, _chain(node)), None)

    def number_of(self, node: Node, number: int) -> bool:
        """Whether it is in the item of that number, counted from 1, or in the last for -1."""
        item = self.record_of(node) or next(filter(self.page.is_item, _chain(node)), None)
        position = self.page.position(item) if item else None
        if position is None:
            return False
        return position.number == (len(position.items) if number == -1 else number)

    def layer_of(self, node: Node) -> Node | None:
        """The open menu or dialog that it lies in."""
        return next(filter(self._layers.__contains__, node.ancestors()), None)

    @cached_property
    def _layers(self) -> set[Node]:
        page, window = self.page, self.page.root.box
        if window is None:  # saved HTML tells only what its markup does
            return {*page.dialogs, *page.popups}
        floating = (node for node in page.root.walk() if ":floats" in node.attrs and node.box)
        return {*page.dialogs, *(node for node in floating if not _is_bar(node, window))}

    @cached_property
    def has_layers(self) -> bool:
        return bool(self._layers)

    def is_in_reach(self, node: Node) -> bool:
        """Under a modal dialog, only the dialog is, and what has opened after it."""
        modal = self._modal
        if modal is None or modal in _chain(node):
            return True
        layer = self.layer_of(node)
        return layer is not None and layer not in self.page.dialogs and self.index(node) >= self.index(modal)

    @cached_property
    def _modal(self) -> Node | None:
        return self.page.modal

    def index(self, node: Node) -> int:
        return next(self.page.spans[above][0] for above in _chain(node) if above in self.page.spans)

    # Places

    def is_in(self, place: str, candidate: Candidate) -> bool:
        node = candidate.node
        around = list(node.ancestors())
        if place in ("row", "list"):
            return any(
                self.page.is_item(above) or is_table(above) or is_popup(above) for above in (node, *around)
            )
        if place not in _REGIONS:
            return True
        if place in ("menu", "dialog") and (self.layer_of(node) or (place == "menu" and candidate.is_hidden)):
            return True
        return self.is_marked_as(place, node) or (place == "sidebar" and self._is_in_margin(node))

    def is_marked_as(self, place: str, node: Node) -> bool:
        """Whether the markup round it calls itself that place, by a landmark or by a name."""
        if place not in _REGIONS:
            return False
        parts = [above for above in node.ancestors() if above.tag not in ("body", "html")]
        pattern = _MARKUP.get(place, place)
        return any(
            region_of(above) in _REGIONS[place] or re.search(pattern, _markup(above)) for above in parts
        )

    def _is_in_margin(self, node: Node) -> bool:
        box, window = node.box, self.page.root.box
        if box is None or window is None or "header" in self.page.regions_around(node):
            return False
        return box.x + box.width < window.width / 3 or box.x > window.width * 2 / 3

    def is_in_corner(self, node: Node, sides: set[str]) -> bool:
        """Whether it lies in the top left or the top right of the window, if that is what was said."""
        box, window = node.box, self.page.root.box
        if box is None or window is None or len(sides) != 2 or "top" not in sides:
            return False
        return box.y < window.height / 4 and (box.x < window.width / 2) == ("left" in sides)

    def is_about(self, said: str, candidate: Candidate) -> bool:
        """Whether the words tell the topic of the control's part of the page: "the issue title"."""
        node = candidate.node
        form = next((above for above in node.ancestors() if region_of(above) in ("form", "dialog")), None)
        buttons = (inner.text() for inner in form.walk() if inner.tag == "button") if form else ()
        texts = [*self.titles_over(node), *buttons, *map(_markup, _chain(node)), node.attrs.get("href", "")]
        return any(describes(said, text) for text in texts)

    @cached_property
    def topic(self) -> str:
        """What the page says that it is about."""
        titles = (heading.text() for heading in self.page.headings if heading_level(heading) == 1)
        return " ".join([self.page.root.attrs.get(TITLE, ""), *titles])

    def is_sent_by(self, said: str, node: Node) -> bool:
        """Whether the words are those of a button of its form."""
        form = next((above for above in node.ancestors() if above.tag == "form"), None)
        controls = (self.page.control(inner) for inner in form.below() if inner.ref) if form else ()
        return any(one.role == "button" and sense_of(one.label) == sense_of(said) != () for one in controls)

    def titles_over(self, node: Node) -> list[str]:
        """Its headings and the names of the parts round it, innermost first."""
        headings = self.page.headings_over(node) if node in self.page.spans else []
        parts = (above for above in node.ancestors() if region_of(above) == "dialog")
        return [*(heading.text() for heading in headings), *map(self.page.name_of, parts)]

    # Anchors

    @cached_property
    def _texts(self) -> list[tuple[str, Mention]]:
        page = self.page
        texts = [(piece.text, Mention(piece.holder, piece.index, True, False)) for piece in page.pieces]
        for node, (start, stop) in page.spans.items():
            names = {node.attrs.get(name, "") for name in ("aria-label", ":name", "title", "placeholder")}
            if node.tag == "input" and page.control(node).typed:
                names.add(page.control(node).value)
            if stop - start > 1 and (is_cell(node) or node.ref or heading_level(node)) and stop - start < 6:
                names.add(node.text())
            if "aria-labelledby" in node.attrs and not node.ref:
                names.add(page.name_of(node))
            texts += [(name, Mention(node, start, True, True)) for name in names if name]
        return sorted(texts, key=lambda text: text[1].piece)

    @cached_property
    def keys(self) -> set[str]:
        """Each whole text of the page."""
        return {name_key(text) for text, _ in self._texts}

    def anchors(self, name: list[Word], relation: str) -> dict[Node, list[Mention]]:
        """The texts that say `name`, listed under each block that holds them."""
        memo = (*name, relation in QUOTING)
        if memo not in self._anchors:
            found = list(self._find(name, is_quoting=relation in QUOTING))
            if any(anchor.is_whole and self.record_of(anchor.node) for anchor in found):
                found = [anchor for anchor in found if anchor.is_whole or not self.record_of(anchor.node)]
            under = self._anchors.setdefault(memo, {})
            for anchor in found:
                for above in _chain(anchor.node):
                    under.setdefault(above, []).append(anchor)
        return self._anchors[memo]

    def row_named_in(self, words: Words) -> Mention | None:
        """The longest run of these words that is a whole text of one row, and of no other."""
        runs = (words[start:end] for start, end in combinations(range(1, len(words) + 1), 2))
        for text in sorted(map(text_of, runs), key=len, reverse=True):
            if name_key(text) in self.keys:
                mentions = self.anchors([Word(text, "quotation")], "").get(self.page.root, [])
                in_rows = [one for one in mentions if one.is_whole and self.record_of(one.node)]
                if len({self.record_of(one.node) for one in in_rows}) == 1:
                    return in_rows[0] if self.is_in_reach(in_rows[0].node) else None
        return None

    def _find(self, name: list[Word], *, is_quoting: bool) -> Iterator[Mention]:
        said = text_of(name)
        key, is_data, is_date = name_key(said), any(word.is_data for word in name), bool(dates_of(said))
        for text, anchor in self._texts if key else ():
            if name_key(text) == key:
                yield anchor
            elif is_data:
                if (
                    (is_quoting and says(text, said))
                    or _stands_alone(said, text, is_exact=name[0].is_literal)
                    or (is_date and says_date(text, said))
                ):
                    yield anchor._replace(is_whole=False)
            elif len(text) < 100 and describes(said, text):
                yield anchor._replace(is_whole=False)

    def nearness(self, candidate: Candidate, name: list[Word], qualifier: Qualifier) -> Nearness | None:
        """How the control stands to the nearest text that says `name`; None if they are unrelated."""
        node, under = candidate.node, self.anchors(name, qualifier.relation)
        if not under:
            return None
        chain = _chain(node)
        depth, block = next((len(chain) - up, above) for up, above in enumerate(chain) if above in under)
        index = self.index(node)
        at = bisect_left(under[block], index, key=lambda anchor: anchor.piece)
        nearby = sorted(
            under[block][max(at - 3, 0) : at + 3], key=lambda one: (not one.is_whole, abs(one.piece - index))
        )
        for anchor in nearby:
            if self._belong_together(candidate, anchor, block, qualifier):
                # A record is one thing, however it is laid out, and is no nearer to a title than the next.
                between = [] if self._is_repeated(node, block) else self._between(node, anchor)
                return Nearness(anchor, depth, -len(between))
        if "row" in qualifier.places or qualifier.relation in _BEFORE:
            return None
        return self._by_title(candidate, under, name_key(text_of(name)))

    def _is_repeated(self, node: Node, block: Node) -> bool:
        return any(map(self.is_record, _chain(node, block.parent)))

    def _by_title(self, candidate: Candidate, under: dict[Node, list[Mention]], key: str) -> Nearness | None:
        """A heading, a column's name or the control that opened a menu speaks for what is far from it."""
        node = candidate.node
        for heading in self.page.headings_over(node) if node in self.page.spans else ():
            if heading in under:
                return Nearness(under[heading][0], 0, 0)
        everywhere = under[self.page.root]
        if name_key(self.page.column(node)) == key and not key.isdecimal():
            return Nearness(everywhere[0], 0, 0)
        layer = self.layer_of(node)
        for anchor in everywhere[:20] if layer else ():
            opener = next((above for above in _chain(anchor.node) if above.ref), None)
            if layer and opener and _has_opened(opener, layer):
                return Nearness(anchor, 0, 0)
        return None

    def _belong_together(
        self, candidate: Candidate, anchor: Mention, block: Node, qualifier: Qualifier
    ) -> bool:
        node, relation = candidate.node, qualifier.relation
        if relation in _BEFORE + _AFTER and not self._lies(relation, node, anchor):
            return False
        ours, theirs = (
            [one for one in _chain(end, block) if self.is_record(one)] for end in (node, anchor.node)
        )
        if ours and theirs and _are_halves_of_a_row(ours[0], theirs[0]):
            return relation not in ("above", "over", "below", "beneath", "before", "after")
        if relation in BESIDE and not ours and len(theirs) == 1 and self._only_wraps_a_field(theirs[0]):
            theirs = []
        if self.is_record(block) and not any(
            is_row(one) or one.tag in ("li", "article") for one in ours + theirs
        ):
            siblings = (
                ours and theirs and self.page.position(ours[-1]) and ours[-1].parent is theirs[-1].parent
            )
            return not (siblings and self._are_alike(candidate, theirs[-1]))
        if block is node or (block is anchor.node and anchor.is_its_name):
            return "row" not in qualifier.places or self.record_of(node) is not None
        if (
            theirs
            or ("row" in qualifier.places and ours)
            or (ours and any(map(is_row, _chain(anchor.node, block))))
        ):
            return False
        is_title = anchor.piece == self.index(block) and block.tag not in ("body", "html", "document", "main")
        if ours:
            return is_title and relation not in (*BESIDE, "for")
        if self._is_under_another_heading(node, anchor, block):
            return False
        if self.layer_of(node) is not None and self.layer_of(node) in _chain(block):
            return True
        loose = [
            holder
            for holder in self._between(node, anchor)
            if not any(one.ref for one in _chain(holder, block))
        ]
        if relation in _BEFORE + _AFTER:
            return len(loose) <= 3
        return (not loose and len(self._between(node, anchor)) <= 6) or (
            is_title and relation not in (*BESIDE, "for") and "row" not in qualifier.places
        )

    def _only_wraps_a_field(self, item: Node) -> bool:
        """A form's fields look like a list of cards, but the button after them belongs to each."""
        controls = [self.page.control(inner) for inner in item.below() if inner.ref]
        return len(controls) == 1 and controls[0].typed and item.tag != "li" and not is_row(item)

    def _are_alike(self, candidate: Candidate, other: Node) -> bool:
        """Whether another part of the same card has such a control of its own."""
        return any(inner.ref and self.page.control(inner).label == candidate.label for inner in other.walk())

    def _is_under_another_heading(self, node: Node, anchor: Mention, block: Node) -> bool:
        if node not in self.page.spans:
            return False
        over = self.page.headings_over(node)[:1]
        start = self.page.spans[over[0]][0] if over else -1
        return start > anchor.piece and block in _chain(over[0])

    def _between(self, node: Node, anchor: Mention) -> list[Node]:
        """What holds the texts between them; no more than a few dozen."""
        start, stop = self.page.spans.get(node, (self.index(node),) * 2)
        low, high = (anchor.piece + 1, start) if anchor.piece < start else (stop, anchor.piece)
        return [piece.holder for piece in self.page.pieces[low : min(high, low + 40)]]

    def _lies(self, relation: str, node: Node, anchor: Mention) -> bool:
        """Whether the control is above or below the text, or to its left or right."""
        record = self.record_of(anchor.node)
        if (
            record is not None
            and record in _chain(node)
            and is_row(record)
            and relation not in ("left", "right")
        ):
            return False  # "the order after 1002" is in another row
        start, stop = self.page.spans.get(node, (self.index(node),) * 2)
        return stop <= anchor.piece if relation in _BEFORE else start > anchor.piece


def _chain(node: Node, top: Node | None = None) -> list[Node]:
    """The node and its ancestors, up to but without `top`."""
    return list(takewhile(lambda above: above is not top, (node, *node.ancestors())))


def _are_halves_of_a_row(one: Node, other: Node) -> bool:
    """A grid with pinned columns draws each row in parts, which only their height on the screen joins."""
    if not (is_row(one) and is_row(other)) or one.parent is other.parent:
        return False
    tables = [next(filter(is_table, row.ancestors()), None) for row in (one, other)]
    ours, theirs = (next((node.box for node in row.walk() if node.box), None) for row in (one, other))
    if tables[0] is None or tables[0] is not tables[1] or ours is None or theirs is None:
        return False
    apart = abs(ours.y + ours.height / 2 - theirs.y - theirs.height / 2)
    return apart < min(ours.height, theirs.height) / 2


def _markup(node: Node) -> str:
    return " ".join(node.attrs.get(name, "") for name in ("class", "id", "aria-label")).lower()


def _is_bar(node: Node, window: Box) -> bool:
    """A header that stays in place floats too, but nobody has opened it."""
    box = node.box
    is_wide = box is not None and box.width > 0.9 * window.width and box.height < window.height / 3
    return is_wide or region_of(node) in ("header", "footer", "nav", "aside", "main")


def _has_opened(opener: Node, layer: Node) -> bool:
    if is_open(opener) or opener in layer.ancestors():
        return True
    one, other = opener.box, layer.box
    if one is None or other is None or opener.attrs.get("aria-expanded") == "false":
        return False
    is_level = (
        abs(one.x - other.x) < NEAR_PIXELS / 4
        or abs(one.x + one.width - other.x - other.width) < NEAR_PIXELS / 4
    )
    is_below = abs(one.y + one.height - other.y) < NEAR_PIXELS / 2
    return is_below and (is_level or (opens_something(opener) and other.x <= one.x <= other.x + NEAR_PIXELS))


def _stands_alone(name: str, text: str, *, is_exact: bool) -> bool:
    """Whether `text` says `name`, and no word beside it makes a longer name: "Pro" is not "Pro Plus"."""
    is_code = bool(re.fullmatch(r"\S*\d\S*", name)) and not name.isdecimal()  # as in "Order A-2718"
    ends_itself = name[-1].isdigit() and not is_exact  # as in "Invoice 7 due today"
    for found in phrase(name).finditer(text):
        before = "".join(re.findall(r"(\w+) $", text[: found.start()]))
        after = "".join(re.findall(r"^ (\w+)", text[found.end() :]))
        starts = (
            not before
            or before.lower() in PREPOSITIONS
            or is_code
            or (before.islower() and name[0].isupper())
        )
        ends = not after or after in PREPOSITIONS or (after.islower() and ends_itself)
        if ("@" in name or (starts and ends)) and not runs_on(found):
            return True
    return False
