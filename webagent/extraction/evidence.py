"""How strongly a slot's name and form say that it holds a field."""

from collections.abc import Collection, Sequence
from statistics import fmean
from typing import Any

from webagent.extraction.field_names import name_terms, name_words
from webagent.extraction.fields import FORM_WORDS, WantedField
from webagent.extraction.formats import FORMATS
from webagent.extraction.names import (
    SAME,
    address_fit,
    class_fit,
    link_fit,
    mention_fit,
    name_fit,
    spells,
)
from webagent.extraction.offers import LONG_TITLE, SHORT_VALUE, Offer
from webagent.extraction.slots import FORMER, FORMER_PRICE
from webagent.extraction.values import read

# How far a name is believed, by where it stands. Evidence from a value's form alone is about 1.
_TRUST = {
    "column": 3.0,
    "label": 2.5,
    "unit": 2.0,
    "phrase": 1.0,
    "link": 2.0,
    "in column": 2.1,
    "markup": 0.6,
}
_COVERAGE = 0.7  # what it adds to be there in every record
_FAINT = 0.3  # less of a form, or of the records, is no evidence by itself
_BEST_RATING = 100  # "4,073 ratings" is a count
# Words that ask for no other value than the form does alone: the "current price" is the price.
_IMPLIED = {
    "date": name_terms("published post upload"),
    "price": name_terms("current sale asking unit"),
    "link": name_terms("details page profile"),
    "hour": name_terms("opening business"),
    "address": name_terms("street postal"),
    "phone": name_terms("contact"),
    "email": name_terms("contact"),
}


class SlotEvidence:
    def __init__(
        self, fields: Sequence[WantedField], offers: Sequence[Offer], context: Collection[str]
    ) -> None:
        # The first field says what a record is: after `product_name`, a `product_url` is just its link.
        self._context = {*context, *(set(fields[0].terms) - FORM_WORDS)}
        # What the records are: by the page's headings, the table's header, or a class such as `job-card`.
        card = offers[0].first.node.attrs.get("class", "") if offers else ""
        said = name_terms(" ".join([card, *{offer.first.column for offer in offers}]))
        has_title = any(field.terms == ("title",) for field in fields)
        self._subjects = set() if has_title else {*context, *said}
        self._has_header = any(offer.has_header for offer in offers)

    def score(self, field: WantedField, offer: Offer) -> float:
        """0 for no evidence."""
        if offer.source == "link" and field.form != "link":
            return 0.0
        form = "title" if self._names_the_record(field) else field.form
        named = self._by_name(field, offer)
        if not named and not self._form_will_do(field, form, offer):
            return 0.0
        values = [read(field, slots, offer.key) for slots in offer.records if offer.key in slots]
        filled = fmean(value not in (None, []) for value in values)
        if offer.source == "column" and name_fit(field, offer.first.name, self._context):
            holds_more = form == "title" and offer.lines > 1
            return filled + named * (0.7 if holds_more else 1)
        looks = _by_form(form, offer, values)
        if filled < 0.5 or _is_unlike(field, form, offer, values):
            return 0.0
        if not self._looks_right(field, form, offer, looks, is_named=bool(named)):
            return 0.0
        if form == "title" and offer.source == "markup":
            named = self._title_by_markup(field, offer, named, looks)
        weight = (named + looks) * (1 + offer.coverage) / 2 + offer.coverage * _COVERAGE
        return weight * filled + _tie_break(field, offer, values)

    def page_fit(self, field: WantedField, name: str) -> float:
        """A description's words count only for a date or a number, whose form is checked besides."""
        fit = name_fit(field, name, self._context)
        return fit if fit or not field.is_measure else mention_fit(field, name, self._context)

    def is_its_class(self, field: WantedField, offer: Offer) -> bool:
        return offer.source == "markup" and class_fit(field, offer.first.name, self._context) == SAME

    def _names_the_record(self, field: WantedField) -> bool:
        """A list is asked for with its items' names first: `job_title`, or `job` on a page of jobs."""
        if not field.is_first or field.type != "string":
            return False
        return field.form == "title" or (not field.form and set(field.terms) <= self._subjects)

    def _form_will_do(self, field: WantedField, form: str, offer: Offer) -> bool:
        """Any date on a card will do for "date", but not for "due date"."""
        if offer.source in ("label", "unit", "phrase") or (
            offer.length > LONG_TITLE and form != "description"
        ):
            return False
        if form in ("", "category") or (offer.source == "form" and offer.first.name != form):
            return False
        if form in ("description", "image") or self._names_the_record(field):
            return True
        is_left_to_header = form == "date" and self._has_header
        implied = () if is_left_to_header else _IMPLIED.get(form, ())
        if form not in (*field.terms, "title") and set(field.described) - {*self._context, *implied} == {
            form
        }:
            return True  # `pdf`, "Its link"
        return set(field.terms) <= {form, "link", "number", "full", "main", *implied, *self._context}

    def _looks_right(
        self, field: WantedField, form: str, offer: Offer, looks: float, *, is_named: bool
    ) -> bool:
        if form in ("link", "image"):
            return looks > 0 or (offer.is_named and is_named)
        if not is_named:
            return offer.coverage >= _FAINT and looks > (0 if form == "description" else _FAINT)
        if form not in FORMATS or form == "number" or field.is_numeric:
            return True
        if form == "address":  # many have no house number or no postcode
            return offer.is_words or looks > 0
        is_labelled = offer.is_named and name_fit(field, offer.first.name, self._context) > 0
        return looks > 0 or (is_labelled and form not in ("phone", "email", "price"))

    def _title_by_markup(self, field: WantedField, offer: Offer, named: float, looks: float) -> float:
        if offer.lines > 1:  # a class called "title" is often that of a box round the title
            return named * looks
        is_in_its_column = looks and name_fit(field, offer.first.column, self._context)
        return named * (1 + looks) / 2 + (_TRUST["in column"] if is_in_its_column else 0)

    def _by_name(self, field: WantedField, offer: Offer) -> float:
        slot = offer.first
        if offer.source == "form":
            asks_for_former = not FORMER.isdisjoint(name_words(f"{field.name} {field.description}"))
            return float(slot.name == FORMER_PRICE and field.form == "price" and asks_for_former)
        if offer.source == "markup":
            return float(_TRUST["markup"] * self._by_markup(field, offer) / offer.lines**0.25)
        if offer.source == "link":
            return _TRUST["link"] * link_fit(field, slot)
        if offer.source == "phrase" and offer.coverage < _FAINT:
            return 0.0
        if offer.source == "unit" and (offer.coverage < _FAINT or field.form in ("date", "link")):
            return 0.0  # a phrase of some rows' prose
        if offer.source == "label" and slot.name.islower() and field.type != "string":
            return name_fit(field, slot.name) / 2  # in "4 stars (90)", a unit and no label
        if offer.source == "label" and offer.coverage < 0.5:  # it may be a phrase of a few rows' prose
            return _TRUST["label"] * offer.coverage if name_fit(field, slot.name) == SAME else 0.0
        return _TRUST[offer.source] * self.page_fit(field, slot.name)

    def _by_markup(self, field: WantedField, offer: Offer) -> float:
        if offer.is_picture and field.form not in ("image", "link"):
            return 0.0
        by_class = class_fit(field, offer.first.name, self._context)
        if field.form == "link":
            return max(by_class, link_fit(field, offer.first))
        if not field.is_measure:
            return by_class or address_fit(field, offer.slots)
        telling = set(field.described) - FORM_WORDS - self._context - set(_IMPLIED["date"])
        is_mentioned = any(spells(word, term) for word in name_words(offer.first.name) for term in telling)
        return by_class or (0.5 if is_mentioned else 0.0)


def _is_unlike(field: WantedField, form: str, offer: Offer, values: Sequence[Any]) -> bool:
    """Whatever it is called."""
    if form in ("title", "description"):
        return offer.variety == 0
    if field.terms == ("label",) and offer.source == "markup":  # the caption of a field or a button is no tag
        return offer.variety == 0 and not offer.first.link
    if form == "category":
        return offer.source == "markup" and offer.length > SHORT_VALUE and field.type == "string"
    is_rating = field.terms == ("rating",) and field.is_numeric and offer.source == "unit"
    return is_rating and any(value > _BEST_RATING for value in values if value)


def _by_form(form: str, offer: Offer, values: Sequence[object]) -> float:
    """How much the values look like what the field is."""
    if form == "title":
        return offer.as_title
    if form == "description":
        return offer.as_prose
    if form == "link":
        pages = {value for value in values if value and not str(value).startswith(("tel:", "mailto:"))}
        return len(pages) / len(values) * (0.1 + 0.8 * offer.as_title + 0.1 * (1 - offer.order))
    if form == "image":
        return len(set(map(str, values))) / len(values) if offer.first.node.tag == "img" else 0.0
    if form not in FORMATS:
        return 0.2 / offer.lines
    if offer.source != "form":
        return offer.share_of(form)
    if offer.key.startswith("price"):  # it has been told from the other price
        return 1.6
    # Cut out of a text, so worth less than an element of its own. Hours run on past their pattern.
    is_stray = "#" in offer.key or (form in ("price", "date") and offer.coverage < 0.5)
    return 0.0 if is_stray or form == "hour" else 0.7


def _tie_break(field: WantedField, offer: Offer, values: Sequence[Any]) -> float:
    """For a list's several values, and against a fixed text, a place by count and a longer text."""
    is_several = field.type == "array" and any(len(value) > 1 for value in values)
    is_constant = offer.variety == 0 and offer.source == "markup" and field.form != "link"
    is_plain_box = offer.key.rpartition(" > ")[2].startswith(("div", "span"))
    against = 0.3 * is_constant + 0.06 * ("#" in offer.key) + 0.02 * is_plain_box
    return 0.3 * is_several - against - min(offer.length, LONG_TITLE) / 100_000
