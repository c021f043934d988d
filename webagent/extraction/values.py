"""A slot's text as the value that a field asks for."""

from typing import Any

from readagent.lexical import words
from webagent.extraction.fields import WantedField
from webagent.extraction.formats import as_boolean, as_datetime, as_number, date_in, narrowed
from webagent.extraction.slots import Slot, Slots


def read(field: WantedField, slots: Slots, key: str) -> Any:
    """None if the slot is not there, or holds no such value. A list takes every slot of that key."""
    if field.type != "array":
        return value_of(field, slots[key]) if key in slots else None
    item = WantedField(field.name, field.schema["items"])
    found = (slot for name, slot in slots.items() if name.partition(" #")[0] == key)
    values = (value_of(item, part) for slot in found for part in _listed_links(slot) or [slot])
    return [value for value in values if value is not None]


def _listed_links(slot: Slot) -> list[Slot]:
    """Each of them, if the slot is only links with commas or the like between them."""
    holder = slot.node.parent if slot.source == "label" and slot.node.parent else slot.node
    links = [
        node for node in holder.walk() if "href" in node.attrs and node.text() and node.text() in slot.text
    ]
    is_all = words(" ".join(link.text() for link in links)) == words(slot.text)
    return [Slot(link.text(), link, slot.source) for link in links] if is_all else []


def value_of(field: WantedField, slot: Slot) -> Any:
    if field.type in ("integer", "number"):
        number = as_number(slot.text)
        return None if field.type == "integer" and isinstance(number, float) else number
    if field.type == "boolean":
        return as_boolean(slot.text)
    if field.type != "string":
        return None
    if field.form == "link":
        return slot.link or (slot.text if slot.text.startswith(("http://", "https://", "www.")) else None)
    if field.form == "image":
        return next((node.attrs.get("src") for node in slot.node.walk() if node.tag == "img"), None)
    if "enum" in field.schema:
        return next(
            (one for one in field.schema["enum"] if str(one).casefold() == slot.text.casefold()), None
        )
    if field.schema.get("format") in ("date", "date-time"):
        return _iso_date(slot, field.schema["format"])
    if field.form == "date" and slot.source != "column":
        return date_in(slot.text) or None
    return narrowed(slot.text, field.form) or None


def _iso_date(slot: Slot, format: str) -> str | None:
    stated = [node for node in slot.node.walk() if "datetime" in node.attrs and node.text() in slot.text]
    moment = as_datetime(stated[0].attrs["datetime"] if len(stated) == 1 else slot.text)
    if moment is None:
        return None
    return moment.date().isoformat() if format == "date" else moment.isoformat()
