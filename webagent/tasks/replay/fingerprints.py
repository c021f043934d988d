"""How a recording knows a text again: by a digest, or without the parts that will differ next time."""

import hashlib
import re

CHANGING = "{~}"  # stands for a time or a token

_AGO = (
    r"(?:just )?now|yesterday|last (?:week|month|year)"
    r"|(?:\d+|an?|a few|less than an?) (?:second|minute|hour|day|week|month|year)s?(?:, \d+ \w+)? ago"
    r"|\d+ ?(?:[smhdwy]|sec|min|hr|wk|mo|yr)s?\.? ago"
)
_TOKEN = r"[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}|(?=\d*[a-f])(?=[a-f]*\d)[\da-f]{7,64}"
_CHANGING = re.compile(
    rf"\b(?:{_AGO})\b(?: \([^()]*\d:\d\d[^()]*\))?"  # with the tooltip that spells it out
    rf"|\b(?:{_TOKEN})\b"
)


def digest(*texts: str) -> str:
    return hashlib.sha256("\n".join(texts).encode(errors="replace")).hexdigest()[:8]


def short_digest(label: str) -> str:
    return digest(label.casefold())[:5]


def changing_parts(text: str) -> list[str]:
    return _CHANGING.findall(text)


def without_changing(text: str) -> str:
    return _CHANGING.sub(CHANGING, text)
