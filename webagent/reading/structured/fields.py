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
    author by username user poster writer wrote creator submitter reporter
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
