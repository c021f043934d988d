"""A field that is asked for: what its name and description mean, and the type of its value."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from enum import IntEnum
from functools import cached_property
from typing import Any

from webagent.extraction.schemas import Schema, plain_type
from webagent.extraction.senses import OTHER, core_of, form_of, sense_of, share_said, telling_words

_FORMATS = {"date": "date", "date-time": "date", "uri": "link", "email": "email"}  # the form of each
_EXCLUSIVE = ("address", "phone", "email", "date", "price", "rating")


class NameFit(IntEnum):
    """How well what a page calls a value fits a field. The examples are for `total`."""

    NONE = 0
    MENTIONED = 1  # "Total tax"
    DESCRIBED = 2  # "Due", if its description is "The amount due"
    WIDER = 3  # "Grand total"
    SYNONYM = 4  # "Sum"
    SAME = 5


@dataclass(frozen=True)
class WantedField:
    name: str
    schema: Schema  # with no $ref and no null
    is_first: bool = False

    @classmethod
    def all_of(cls, record: Schema, root: Schema) -> list["WantedField"]:
        properties = record.get("properties", {}).items()
        return [cls(name, plain_type(part, root), n == 0) for n, (name, part) in enumerate(properties)]

    @property
    def type(self) -> Any:
        return self.schema.get("type", "string")

    @property
    def is_numeric(self) -> bool:
        return self.type in ("integer", "number")

    @property
    def description(self) -> str:
        return str(self.schema.get("description", ""))

    @cached_property
    def sense(self) -> str:
        """By its name, or else by its description. A list's first field names its items."""
        named, described = sense_of(self.name), sense_of(self.description)
        sense = described if named in (OTHER, "thing") and described != OTHER else named
        if form := _FORMATS.get(self.schema.get("format", "")):
            return sense if form_of(sense) in (form, "image") else f"{form}: {OTHER}"
        if form_of(sense) not in ("title", "thing") or named == "title":
            return sense
        return "title" if self.is_first else OTHER

    @property
    def form(self) -> str:
        return form_of(self.sense)

    def fit(self, name: str, context: Collection[str] = (), *, is_markup: bool = False) -> NameFit:
        """`context` has the words for what the page is about, which may go without saying."""
        if not name:
            return NameFit.NONE
        own, said = telling_words(self.name), telling_words(name.partition("(")[0] or name)
        known = [*own, *telling_words(self.description)]

        def has(wanted: Sequence[str]) -> bool:
            needed = [word for word in wanted if not self._is_implied(word, context)] or wanted[-1:]
            return share_said(needed, said, is_markup=is_markup) == 1

        if own == said and own:
            return NameFit.SAME
        sense = sense_of(name)
        if sense == self.sense and not sense.endswith(OTHER):
            return NameFit.SYNONYM
        if sense == sense_of(self.description) and form_of(sense) == self.form and not sense.endswith(OTHER):
            return NameFit.DESCRIBED
        if self.form in _EXCLUSIVE and form_of(sense) not in (self.form, OTHER, "thing", "description"):
            return NameFit.NONE  # an email address is no address, and "90 ratings" no rating
        is_its_head = share_said(core_of(name)[-1:], known, is_markup=is_markup) == 1
        if has(own) and is_its_head:
            return NameFit.SYNONYM if share_said(said, own) == 1 else NameFit.WIDER
        if is_its_head and has(core_of(self.description)) and (self.is_first or sense_of(name) != "title"):
            return NameFit.DESCRIBED
        return NameFit.MENTIONED if has(own) or share_said(said, known) == 1 else NameFit.NONE

    def _is_implied(self, word: str, context: Collection[str]) -> bool:
        """As "url" is in `order_url`, and "count" in `van_count`."""
        return (
            sense_of(word) == ("number" if self.is_numeric else self.form) != OTHER
            or share_said([word], context) == 1
        )


@dataclass(frozen=True)
class WantedList:
    name: str
    fields: list[WantedField]
    about: str  # what the user calls it
    is_plain: bool  # its items are values, not objects

    @classmethod
    def of(cls, field: WantedField, root: Schema) -> "WantedList":
        item = field.schema["items"]
        names = ["" if field.name == "items" else field.name, item.get("title", "")]
        about = " ".join([*names, field.schema.get("description", "")])
        if "properties" in item:
            return cls(field.name, WantedField.all_of(item, root), about, is_plain=False)
        described = {"description": field.schema.get("description", ""), **item}
        return cls(field.name, [WantedField(field.name, described, is_first=True)], about, is_plain=True)

    def value(self, row: Any, name: str) -> Any:
        return row if self.is_plain else row.get(name)

    def has(self, row: Any, name: str) -> bool:
        return self.value(row, name) not in (None, [])

    def gaps(self, rows: list[Any]) -> list[str]:
        """A remark for each field that some rows lack."""
        counts = {one.name: sum(not self.has(row, one.name) for row in rows) for one in self.fields}
        return [f"{name} is missing from {n:,} of {len(rows):,} items" for name, n in counts.items() if n]
