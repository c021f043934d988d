"""A field that is asked for: what its name and description say, and the type of its value."""

import re
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from readagent.lexical import words
from webagent.extraction.field_names import name_terms, name_words
from webagent.extraction.schemas import Schema, plain_type

_FORMS = ("address", "price", "date", "hour", "number", "title", "description", "category")
_AFTER_THE_HEAD = re.compile(
    r"(?<!number)(?<!date)\s(?:of|for|in|on|that|which|to|as|it|they|\w+ing(?= it))\s|[,;(]", re.I
)

# Words that say only what form a value has: "comment count" asks for no more than "comments".
FORM_WORDS = frozenset(name_terms("number date title count value level full main many code person"))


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
    def is_measure(self) -> bool:
        """Whether it is a date or a number, which no other text can pass for."""
        return self.is_numeric or self.form == "date"

    @property
    def description(self) -> str:
        return str(self.schema.get("description", ""))

    @cached_property
    def terms(self) -> tuple[str, ...]:
        terms = name_terms(self.name)
        if terms[:2] == ("last", "updated"):  # a page that says "Updated" means the last time
            return terms[1:]
        return terms or tuple(words(self.name))

    @cached_property
    def described(self) -> tuple[str, ...]:
        return name_terms(self.description)

    @cached_property
    def other_name(self) -> tuple[str, ...]:
        """What its description calls it: "price" in "The price of one night"."""
        return name_terms(_AFTER_THE_HEAD.split(self.description)[0])

    @cached_property
    def form(self) -> str:
        """Link, image, email, phone, one of `_FORMS`, or ""."""
        format = self.schema.get("format", "")
        if format in ("date", "date-time"):
            return "date"
        if "image" in self.terms or self.other_name[-2:] == ("image", "link"):
            return "image"
        if format == "uri" or "link" in self.terms or self.other_name[-1:] == ("link",):
            return "link"
        if self.terms == ("street",):  # a part of an address, however it is described
            return ""
        for terms in (self.terms, self.other_name):
            if "fax" in terms or "phone" in terms:
                return "phone"
            if "email" in terms:
                return "email"
            if terms and terms[-1] in _FORMS:
                return terms[-1]
        is_moment = name_words(self.name)[-1:] in (["at"], ["on"]) or self.terms == ("published",)
        return "date" if is_moment or self.other_name[:1] == ("date",) else ""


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
