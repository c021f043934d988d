"""What one key's slots look like over the records of a list: a title, prose, a date or a category."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import takewhile
from statistics import fmean

from webagent.extraction.field_names import name_terms
from webagent.extraction.formats import FORMATS, narrowed, values_in
from webagent.extraction.slots import Slot, Slots, lines_of
from webagent.page.cards import class_names
from webagent.page.regions import heading_level
from webagent.page.tables import is_cell
from webagent.page.tree import Node

LONG_TITLE, SHORT_VALUE, _SHORT_PROSE = 200, 80, 25  # characters


@dataclass(eq=False)
class Offer:
    key: str
    slots: list[Slot]
    records: Sequence[Slots]
    order: float  # from 0 to 1: how far into its record it comes

    @property
    def first(self) -> Slot:
        return self.slots[0]

    @property
    def source(self) -> str:
        return self.first.source

    @property
    def is_named(self) -> bool:
        """Whether the page shows a name for it."""
        return self.source in ("column", "label")

    @property
    def has_header(self) -> bool:
        """Whether it is a cell, or part of one, in a column with a name."""
        return bool(self.first.column) and not self.first.column.isdigit()

    @property
    def is_bare_value(self) -> bool:
        """Whether it is a few words that most records have, and that the page gives no name."""
        if (
            self.source != "markup"
            or self.coverage < 0.5
            or len(self.texts) == 1
            or self.length > SHORT_VALUE
        ):
            return False
        return self.lines == 1 and self.is_words and not self.is_picture and not self._fills_a_named_cell()

    def _fills_a_named_cell(self) -> bool:
        cells = filter(is_cell, (self.first.node, *self.first.node.ancestors()))
        return self.has_header and next(cells).text() == self.first.text

    @property
    def coverage(self) -> float:
        return len(self.slots) / len(self.records)

    @cached_property
    def texts(self) -> list[str]:
        """Each one once."""
        return list(dict.fromkeys(slot.text for slot in self.slots))

    @property
    def variety(self) -> float:
        """From 0, for a label that every row repeats, to 1."""
        return (len(self.texts) - 1) / (len(self.slots) - 1) if len(self.slots) > 1 else 1.0

    @cached_property
    def length(self) -> float:
        return fmean(len(slot.text) for slot in self.slots)

    @cached_property
    def lines(self) -> float:
        if self.source in ("unit", "phrase", "form") or self.key.partition(" #")[0].endswith(" > text"):
            return 1.0
        return fmean(max(len(lines_of(slot.node)), 1) for slot in self._sample)

    @cached_property
    def is_picture(self) -> bool:
        """Whether its words are only what stands in for an image."""
        return self.source == "markup" and all(_is_picture(slot.node) for slot in self._sample)

    @cached_property
    def is_words(self) -> bool:
        """Whether it is more than a number or a value of a known form."""
        has_letters = fmean(sum(map(str.isalpha, slot.text)) > 1 for slot in self.slots) >= 0.5
        return has_letters and all(self.share_of(form) < 0.6 for form in FORMATS)

    def share_of(self, form: str) -> float:
        """How much of its text has that form; 0 unless most rows have some."""
        texts = [narrowed(slot.text, form) if form == "address" else slot.text for slot in self.slots]
        found = [(values_in(text[:LONG_TITLE], form), text) for text in texts]
        shares = [len(values[0]) / len(text) for values, text in found if values]
        return sum(shares) / len(found) if len(shares) >= len(found) / 2 else 0.0

    @cached_property
    def as_title(self) -> float:
        """From 0 to 1. A title is one line that differs by row, and a heading, a link, bold or first."""
        if self.source not in ("markup", "column") or not 1 < self.length < LONG_TITLE:
            return 0.0
        if self.variety < 0.2 or not self.is_words:
            return 0.0
        marked = fmean(map(_marks_of_a_title, self._sample))
        looks = marked + 0.2 * (1 - self.order) + 0.2 * self.variety
        links = fmean(_count_links(slot) for slot in self._sample)
        is_box = all(_count_parts(slot) > 2 for slot in self._sample)
        return looks / max(self.lines, 1 + is_box) / max(links, 1) ** 2 / (3 if self.is_picture else 1)

    @cached_property
    def as_prose(self) -> float:
        """From 0 to 1: its share of its record's text, less for each control that it drags in."""
        if self.source != "markup" or self.length < _SHORT_PROSE or self.variety <= 0.5 or self.is_picture:
            return 0.0
        wholes = [len(next(iter(slots.values())).text) for slots in self.records if self.key in slots]
        share = fmean(
            min(len(one.text) / (whole or 1), 1) for one, whole in zip(self.slots, wholes, strict=True)
        )
        has_heading = any(heading_level(node) for node in self.first.node.below())
        return share / (1 + min(map(_count_links, self.slots)) + has_heading) if self.is_words else 0.0

    def holds(self, other: "Offer") -> bool:
        """Whether its text is, or holds, that of the other."""
        both = [slots for slots in self.records if self.key in slots and other.key in slots]
        held = [slots[other.key].text in slots[self.key].text for slots in both]
        return bool(held) and fmean(held) > 0.8

    @property
    def _sample(self) -> list[Slot]:
        return [self.first, self.slots[len(self.slots) // 2], self.slots[-1]]


def offers_of(records: Sequence[Slots]) -> list[Offer]:
    offers: dict[str, Offer] = {}
    for slots in records:
        for number, (key, slot) in enumerate(slots.items()):
            offers.setdefault(key, Offer(key, [], records, number / len(slots))).slots.append(slot)
    # A key that few records have is an accident of one record's markup, unless the page gives it a name.
    fewest = min(len(records), max(2, len(records) // 10))
    return [offer for offer in offers.values() if len(offer.slots) >= fewest or offer.is_named]


def usual_keys(records: Sequence[Slots]) -> set[str]:
    """Those of the markup that most records have."""
    counts = Counter(_markup_keys(records))
    return {key for key, count in counts.items() if count > len(records) / 2}


def regularity(records: Sequence[Slots]) -> float:
    """From 0 to 1: the share of their slots that are usual. The parts of a page have few in common."""
    usual = usual_keys(records)
    return fmean([key in usual for key in _markup_keys(records)] or [1])


def _markup_keys(records: Sequence[Slots]) -> list[str]:
    return [key for slots in records for key, slot in slots.items() if slot.source == "markup"]


def _marks_of_a_title(slot: Slot) -> float:
    wrappers = takewhile(lambda node: node.text() == slot.text, slot.node.ancestors())
    around = [*wrappers, *(node for node in slot.node.walk() if node.text() == slot.text)]
    is_heading = any(heading_level(node) for node in around)
    is_bold = any(node.tag in ("strong", "b", "th") for node in around)
    is_called_so = any(
        "title" in name_terms(name)[-1:]
        for node in around
        for name in class_names(node.attrs.get("class", ""))
    )
    opened = takewhile(lambda node: node.text().startswith(slot.text), slot.node.ancestors())
    is_link = any("href" in node.attrs for node in (*around, *opened))
    return max(0.35 * is_heading, 0.25 * is_bold, 0.25 * is_called_so) + 0.25 * is_link


def _count_parts(slot: Slot) -> int:
    """Its elements that have words and a class of their own."""
    return sum(
        "class" in node.attrs and not node.elements() and node.text() != ""
        for node in slot.node.below()
        if node.text() in slot.text
    )


def _count_links(slot: Slot) -> int:
    links = (node.text() for node in slot.node.walk() if "href" in node.attrs)
    return sum(text in slot.text for text in links if text)


def _is_picture(node: Node) -> bool:
    return not node.text() and any(inner.tag == "img" for inner in node.walk())
