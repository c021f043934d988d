"""A field that is asked for: what its name and description say, and the type of its value."""

import re
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import Any

from readagent.lexical import STOPWORDS, stem, words
from webagent.reading.schemas import Schema, plain_type

# Each line is one thing that a field can be; its first word stands for the others.
_SYNONYMS = """link url href permalink website uri hyperlink
    title name headline heading subject
    description summary body content text excerpt snippet message
    author by username user poster writer wrote creator submitter
    phone telephone tel
    email mail
    price cost
    date when timestamp
    posted published publication created creation opened submitted
    updated modified edited
    image img photo picture thumbnail avatar
    type kind category
    label tag
    number id num identifier
    quantity qty
    rating star
    city locality town
    zip postal postcode zipcode
    stock availability inventory"""
_CANONICAL = {stem(word): line.split()[0] for line in _SYNONYMS.splitlines() for word in line.split()}
_FORMS = ("link", "image", "email", "phone", "address", "price", "date", "number", "title", "description")
_CAMEL = re.compile(r"(?<=[a-z])(?=[A-Z])")
_AFTER_THE_HEAD = re.compile(r"(?<!number)(?<!date)\s(?:of|for|in|on|that|which|to|as)\s|[,;(]", re.I)

# Words that say only what form a value has: "comment count" asks for no more than "comments".
FORM_WORDS = frozenset(["number", "date", "title", "count", "valu", "level", "full", "main", "mani", "code"])


@lru_cache(20_000)
def terms_of(text: str) -> tuple[str, ...]:
    """Its telling words in order, synonyms made one: "postedBy" and "Published by" give the same."""
    said = words(_CAMEL.sub(" ", text).replace("#", " number ").replace("-mail", "mail"))
    return tuple(_CANONICAL.get(stem(w), stem(w)) for w in said if w not in STOPWORDS or w in _CANONICAL)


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

    @cached_property
    def terms(self) -> tuple[str, ...]:
        return terms_of(self.name) or tuple(words(self.name))

    @cached_property
    def described(self) -> tuple[str, ...]:
        return terms_of(self.schema.get("description", ""))

    @cached_property
    def other_name(self) -> tuple[str, ...]:
        """What its description calls it: "price" in "The price of one night"."""
        return terms_of(_AFTER_THE_HEAD.split(self.schema.get("description", ""))[0])

    @cached_property
    def form(self) -> str:
        """Link, image, email, phone, address, price, date, number, title, description, or ""."""
        format = self.schema.get("format", "")
        if format in ("date", "date-time"):
            return "date"
        if "image" in self.terms:
            return "image"
        if format == "uri" or "link" in self.terms or self.other_name[-1:] == ("link",):
            return "link"
        for terms in (self.terms, self.other_name):
            if "fax" in terms or "phone" in terms:
                return "phone"
            if "email" in terms:
                return "email"
            if terms and terms[-1] in _FORMS:
                return terms[-1]
        return "date" if self.other_name[:1] == ("date",) else ""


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
