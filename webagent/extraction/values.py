"""A slot's text as the value that a field asks for."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise
from typing import Any

from readagent.lexical import words
from webagent.extraction.fields import WantedField
from webagent.extraction.formats import as_boolean, as_datetime, date_in, narrowed
from webagent.extraction.numbers import amount_in, numbers_of
from webagent.extraction.senses import sense_of
from webagent.extraction.slots import Slot, Slots
from webagent.page.tree import Node

STOCK = {"in stock": "InStock", "out of stock": "OutOfStock"}  # as schema.org calls them


def read(field: WantedField, slots: Slots, key: str, language: str = "") -> Any:
    """None if the slot is not there, or holds no such value. A list takes every slot of that key."""
    if field.type != "array":
        return value_of(field, slots[key], language) if key in slots else None
    item = WantedField(field.name, field.schema["items"])
    found = (slot for name, slot in slots.items() if name.partition(" #")[0] == key)
    values = (value_of(item, part, language) for slot in found for part in _listed_links(slot) or [slot])
    return [value for value in values if value is not None]


def _listed_links(slot: Slot) -> list[Slot]:
    """Each of them, if the slot is only links with commas or the like between them."""
    anchors = (node for node in _holder(slot).walk() if "href" in node.attrs)
    links = [node for node in anchors if node.text() and node.text() in slot.text]
    is_all = words(" ".join(link.text() for link in links)) == words(slot.text)
    return [Slot(link.text(), link, slot.source) for link in links] if is_all else []


def value_of(field: WantedField, slot: Slot, language: str = "") -> Any:
    """A number is still an `Amount`, until `settled` has seen its column."""
    text = _figures(field, slot) if field.is_numeric or field.form == "price" else slot.text
    if field.is_numeric:
        return amount_in(text, language)
    if field.sense == "availability" and (field.type == "boolean" or "enum" in field.schema):
        stock = sense_of(text, "phrases")
        options = {sense_of(str(one), "phrases"): one for one in field.schema.get("enum", ())}
        if stock in STOCK and text not in field.schema.get("enum", ()):
            return stock == "in stock" if field.type == "boolean" else options.get(stock)
    if field.type == "boolean":
        return as_boolean(text)
    if field.type != "string":
        return None
    if field.form == "link":
        return slot.link or (slot.text if slot.text.startswith(("http://", "https://", "www.")) else None)
    if field.form == "image":
        sources = (node.attrs.get("src") for node in slot.node.walk() if node.tag == "img")
        return slot.text if slot.node.tag == "meta" else next(sources, None)
    if "enum" in field.schema:
        return next(
            (one for one in field.schema["enum"] if str(one).casefold() == slot.text.casefold()), None
        )
    if field.schema.get("format") in ("date", "date-time"):
        return _iso_date(slot, field.schema["format"])
    if field.form == "date" and slot.source != "column":
        return date_in(slot.text) or None
    return narrowed(text, field.form) or None


def settled(field: WantedField, column: Sequence[Any], usual_mark: str) -> list[Any]:
    """The values of one field, with its amounts as numbers."""
    if field.type == "array":
        item = WantedField(field.name, field.schema["items"])
        return [values and settled(item, values, usual_mark) for values in column]
    return numbers_of(column, usual_mark, whole=field.type == "integer") if field.is_numeric else list(column)


def _figures(field: WantedField, slot: Slot) -> str:
    """Its text without what is struck out, and with raised cents or a footnote apart from the number."""
    text, holder = slot.text, _holder(slot)
    for first, second in pairwise(_texts(holder)):
        if first[-1].isdigit() and second[0].isdigit():
            are_cents = field.form == "price" and re.match(r"\d\d(?!\d)", second)
            text = text.replace(first + second, f"{first}{'.' if are_cents else ' | '}{second}")
    if field.sense == "price: former":
        return text
    current = text
    for struck in (node.text() for node in holder.walk() if node.is_struck and not node.elements()):
        current = re.sub(rf"(?<!\d){re.escape(struck)}(?![.,]?\d)", "", current, count=1).strip()
    return current if field.form == "price" else current or text


def _texts(node: Node) -> Iterator[str]:
    """Its text, cut where an element starts or ends."""
    for owner, run in groupby(node.children, lambda child: child if isinstance(child, Node) else None):
        yield from _texts(owner) if isinstance(owner, Node) else filter(None, ["".join(map(str, run))])


def _holder(slot: Slot) -> Node:
    """The value of a label may be several siblings."""
    return slot.node.parent if slot.source == "label" and slot.node.parent else slot.node


def _iso_date(slot: Slot, format: str) -> str | None:
    stated = [node for node in slot.node.walk() if "datetime" in node.attrs and node.text() in slot.text]
    moment = as_datetime(stated[0].attrs["datetime"] if len(stated) == 1 else slot.text)
    if moment is None:
        return None
    return moment.date().isoformat() if format == "date" else moment.isoformat()
