"""Which slot holds which field. A field needs evidence: the page's name for it, its markup's, or its form."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import takewhile
from statistics import fmean
from typing import NamedTuple

from webagent.page.regions import heading_level
from webagent.page.tree import Node
from webagent.reading.structured.fields import FORM_WORDS, WantedField, terms_of
from webagent.reading.structured.formats import FORMATS
from webagent.reading.structured.slots import Slot, Slots
from webagent.reading.structured.values import read

# How far a name is believed, by where it stands. Evidence from a value's form alone is at most 1.
_TRUST = {"column": 3.0, "label": 2.5, "unit": 2.0, "link": 2.0, "markup": 1.0, "form": 0.0}
_COVERAGE = 0.7  # what it adds to be there in every record
_NARROWED = ("address", "phone", "email")  # these are cut out of a text that may hold others
_NAMED = ("column", "label")
_SAME, _WIDER, _NARROWER, _DESCRIBED = 1.0, 0.8, 0.7, 0.75  # how well a name fits a field
_LONG_TITLE, _SHORT_DESCRIPTION = 200, 25  # characters
_STYLE_WORDS = frozenset(["description", "label", "state", "size", "link"])  # as in "text-center"


def name_fit(field: WantedField, name: str, context: Collection[str] = ()) -> float:
    """From 0 to 1: whether what a page calls `name` is the field. `context` is what the page is about."""
    named = terms_of(name.partition("(")[0] or name)
    if field.form in ("link", "image"):  # any column can hold one
        context = {*context, field.form}
    by_name = _fit(field.terms, named, field.described, context)
    if set(field.other_name) <= FORM_WORDS and not field.is_first:  # "the name of its manager"
        return by_name
    return max(by_name, _DESCRIBED * _fit(field.other_name, named, field.described, context))


def _fit(
    asked: Sequence[str], named: Sequence[str], described: Collection[str], context: Collection[str]
) -> float:
    wanted, offered = set(asked), set(named)
    if not wanted & offered:
        return 0.0
    if wanted == offered:
        return _SAME
    lacking, extra = wanted - offered, offered - wanted
    if lacking - FORM_WORDS - set(context):
        return 0.0  # "Date" is no due date
    # "Order total" is a total, and "Total tax" is not.
    telling = [term for term in named if term in wanted or not (term in FORM_WORDS or term.isdigit())]
    if telling[-1] not in wanted and not extra <= set(described):
        return 0.0
    unexplained = extra - FORM_WORDS - set(described) - set(context)
    if lacking and unexplained:
        return 0.0
    return (_NARROWER if lacking else _WIDER) - 0.1 * min(len(unexplained), 2)


class Match(NamedTuple):
    key: str
    weight: float  # of the evidence


@dataclass(eq=False)
class _Offer:
    """One key's slots, over the records of a list."""

    key: str
    slots: list[Slot]
    records: Sequence[Slots]
    order: float  # from 0 to 1: how far into its record it comes

    @property
    def first(self) -> Slot:
        return self.slots[0]

    @property
    def coverage(self) -> float:
        return len(self.slots) / len(self.records)

    @cached_property
    def variety(self) -> float:
        """From 0, for a label that every row repeats, to 1."""
        texts = {slot.text for slot in self.slots}
        return (len(texts) - 1) / (len(self.slots) - 1) if len(self.slots) > 1 else 1.0

    @cached_property
    def length(self) -> float:
        return fmean(len(slot.text) for slot in self.slots)

    @cached_property
    def lines(self) -> float:
        return fmean(_count_lines(slot.node) for slot in self.slots[:5])

    @cached_property
    def as_title(self) -> float:
        sample = (self.first, self.slots[len(self.slots) // 2], self.slots[-1])
        return fmean(_as_title(self, slot) for slot in sample)

    def overlaps(self, other: "_Offer") -> bool:
        """Whether its text is, or holds, that of the other."""
        both = [slots for slots in self.records if self.key in slots and other.key in slots]
        held = [slots[other.key].text in slots[self.key].text for slots in both]
        return bool(held) and fmean(held) > 0.8


def match_fields(
    fields: Sequence[WantedField], records: Sequence[Slots], context: Collection[str]
) -> dict[str, Match]:
    """For each field that has any evidence."""
    offers = _offers(records)
    scored = [
        (score, field, offer)
        for field in fields
        for offer in offers
        if (score := _score(field, offer, context))
    ]
    scored.sort(
        key=lambda one: (one[1].form == "description" and one[0] < 2, -one[0])
    )  # prose is what is left
    matched: dict[str, Match] = {}
    taken: list[_Offer] = []
    doubtful: set[str] = set()
    for score, field, offer in scored:
        is_text = field.form not in ("link", "image")
        if field.name in matched or field.name in doubtful:
            continue
        if is_text and field.form not in _NARROWED and any(_clash(offer, other) for other in taken):
            continue
        rivals = (rival for s, f, rival in scored if f is field and rival is not offer and rival not in taken)
        if any(_are_rivals(field, offer, rival, context) for rival in rivals):
            doubtful.add(field.name)
            continue
        matched[field.name] = Match(offer.key, score)
        if is_text:
            taken.append(offer)
    return matched


def _offers(records: Sequence[Slots]) -> list[_Offer]:
    offers: dict[str, _Offer] = {}
    for slots in records:
        for number, (key, slot) in enumerate(slots.items()):
            offers.setdefault(key, _Offer(key, [], records, number / len(slots))).slots.append(slot)
    # A key that few records have is an accident of one record's markup, unless the page gives it a name.
    fewest = min(len(records), max(2, len(records) // 10))
    return [one for one in offers.values() if len(one.slots) >= fewest or one.first.source in _NAMED]


def _clash(offer: _Offer, taken: _Offer) -> bool:
    if offer.first.source in _NAMED:  # the page itself says that it is another value
        return offer is taken
    return offer.overlaps(taken)


def _are_rivals(field: WantedField, offer: _Offer, other: _Offer, context: Collection[str]) -> bool:
    """Whether the page names both as well: "Start date" and "End date", for a field called date."""
    one, two = offer.first, other.first
    if one.source not in _NAMED or one.source != two.source or one.name == two.name:
        return False
    is_tied = name_fit(field, one.name, context) == name_fit(field, two.name, context) > 0
    return (
        is_tied
        and (one.source == "column" or other.coverage > offer.coverage / 2)
        and not offer.overlaps(other)
    )


def _score(field: WantedField, offer: _Offer, context: Collection[str]) -> float:
    """0 for no evidence."""
    named = _by_name(field, offer, context)
    is_plain = _asks_for_the_form_alone(field, context)
    if not named and (not is_plain or offer.first.source in ("label", "unit")):
        return 0.0
    if not named and offer.length > _LONG_TITLE and field.form != "description":
        return 0.0
    values = [read(field, slots, offer.key) for slots in offer.records if offer.key in slots]
    filled = fmean(value not in (None, []) for value in values)
    if offer.first.source == "column" and named:
        return named + filled
    form = _by_form(field, offer, values)
    if filled < 0.5 or (form == 0 and (not named or field.form in ("phone", "email", "price"))):
        return 0.0
    if field.form == "title" and offer.first.source == "markup":
        named *= form  # a class called "title" is often that of a box round the title
    is_constant = offer.variety == 0 and offer.first.source == "markup" and field.form != "link"
    is_by_position = offer.key.rpartition(" > ")[2].startswith(("div", "span"))
    return named + form + offer.coverage * filled * _COVERAGE - 0.3 * is_constant - 0.02 * is_by_position


def _by_name(field: WantedField, offer: _Offer, context: Collection[str]) -> float:
    slot = offer.first
    if slot.source == "markup":
        return _by_markup(field, offer, context)
    if slot.source == "link" and field.form != "link":
        return 0.0
    if slot.source == "link":
        wanted = set(field.terms) - {"link"}
        return _TRUST["link"] if wanted and wanted <= set(terms_of(slot.name)) else 0.0
    if slot.source == "unit" and offer.coverage < 0.3:  # a phrase of some rows' prose
        return 0.0
    if slot.source == "label" and slot.name.islower() and field.type != "string":
        return _TRUST["markup"] * name_fit(field, slot.name) / 2  # in "4 stars (90)", a unit and no label
    if slot.source != "column" and offer.coverage < 0.5 and len(offer.slots) < 2 < len(offer.records):
        return 0.0 if name_fit(field, slot.name) < _SAME else 0.5  # it may be a phrase of one row's prose
    return _TRUST[slot.source] * name_fit(field, slot.name, context)


def _by_markup(field: WantedField, offer: _Offer, context: Collection[str]) -> float:
    """A class such as `card__author` or `locationphone`. Its last word says what it is."""
    named = terms_of(offer.first.name)
    wanted = [term for term in field.terms if term not in context and term != "link"]
    wanted = [term for term in wanted if term not in FORM_WORDS] or wanted
    if not named or not wanted:
        return 0.0
    found = [any(word == term or (len(term) > 4 and term in word) for word in named) for term in wanted]
    if not all(found):
        return 0.0
    if any(term in named[-1] for term in wanted):
        return float(0.6 / offer.lines**0.25)
    return 0.0 if set(wanted) <= _STYLE_WORDS else 0.3


def _asks_for_the_form_alone(field: WantedField, context: Collection[str]) -> bool:
    """Any date on a card will do for "date", but not for "due date"."""
    if field.form == "title" and field.is_first:  # "job title" comes first, and "company name" does not
        return True
    others = set(field.terms) - {field.form, "link", "posted", "number", "full", "main", *context}
    if field.form == "link":
        others -= {"detail", "page", "more", "info"}
    return bool(field.form) and not others


def _by_form(field: WantedField, offer: _Offer, values: Sequence[object]) -> float:
    """From 0 to 1: how much the values look like what the field is."""
    if field.form == "title":
        return offer.as_title
    if field.form == "link":
        pages = {value for value in values if value and not str(value).startswith(("tel:", "mailto:"))}
        return len(pages) / len(values) * (0.1 + 0.8 * offer.as_title + 0.1 * (1 - offer.order))
    if field.form == "image":
        return len(set(map(str, values))) / len(values) if offer.first.node.tag == "img" else 0.0
    if field.form == "description":
        is_prose = (
            offer.length >= _SHORT_DESCRIPTION and offer.variety > 0.5 and offer.first.source == "markup"
        )
        return _prose_share(offer) if is_prose else 0.0
    if field.form not in FORMATS:
        return 0.2 / offer.lines
    texts = [
        value if isinstance(value, str) and field.form == "address" else slot.text
        for slot, value in zip(offer.slots, values, strict=True)
    ]
    shares = [
        len(found[0]) / len(text) if (found := FORMATS[field.form].search(text[:_LONG_TITLE])) else 0
        for text in texts
    ]
    if fmean(share > 0 for share in shares) < 0.5:
        return 0.0
    if offer.first.source == "form":  # only for a value that has no element of its own
        return 0.0 if "#" in offer.key else 0.7
    return fmean(shares)


def _as_title(offer: _Offer, slot: Slot) -> float:
    """From 0 to 1. A title is one line that differs from row to row, and a heading, a link, bold or first."""
    if slot.source not in ("markup", "column") or not 1 < offer.length < _LONG_TITLE:
        return 0.0
    if offer.variety < 0.2 or fmean(sum(map(str.isalpha, one.text)) > 1 for one in offer.slots) < 0.5:
        return 0.0
    wrappers = takewhile(lambda node: node.text() == slot.text, slot.node.ancestors())
    around = [*wrappers, *(node for node in slot.node.walk() if node.text() == slot.text)]
    is_heading = any(heading_level(node) or node.tag in ("strong", "b", "th") for node in around)
    is_link = any("href" in node.attrs for node in around)
    links = sum("href" in node.attrs and bool(node.text()) for node in slot.node.walk())
    looks = 0.3 * is_heading + 0.3 * is_link + 0.2 * (1 - offer.order) + 0.2 * offer.variety
    return looks / offer.lines / max(links, 1) ** 2


def _prose_share(offer: _Offer) -> float:
    """How much of its record's text it has, less for each link and button that it drags in."""
    longest = [len(next(iter(slots.values())).text) for slots in offer.records if offer.key in slots]
    share = fmean(
        min(len(slot.text) / (most or 1), 1) for slot, most in zip(offer.slots, longest, strict=True)
    )
    controls = min(sum(bool(node.ref) for node in slot.node.below()) for slot in offer.slots)
    return share / (1 + controls)


def _count_lines(node: Node) -> int:
    blocks = [child for child in node.elements() if child.block and child.text()]
    return max(1, sum(map(_count_lines, blocks)))
