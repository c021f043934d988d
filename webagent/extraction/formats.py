"""Values that are known by their form: dates, prices, phone numbers, addresses and opening hours."""

import re
from contextlib import suppress
from datetime import datetime, time

from webagent.extraction.numbers import CURRENCY, DIGITS
from webagent.targets.dates import dates_of
from webagent.targets.formats import for_picker

_MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]{0,6}\.?"
_DAY = r"\d{1,2}(?:st|nd|rd|th)?"
_CLOCK = r"(?:,? (?:at )?(?P<clock>\d{1,2}(?::\d\d){1,2}(?: ?[ap]\.?m\b\.?)?))?"
_WEEKDAY = r"(?:mon|tues?|wed(?:nes)?|thu(?:rs)?|fri|sat(?:ur)?|sun)(?:day)?"
_HOUR = r"\d{1,2}(?::\d\d)? ?(?:[ap]\.?m\b\.?)?"
_DATES = [
    r"\d{4}-\d\d-\d\d",
    r"\d{1,2}[/.-]\d{1,2}[/.-](?:\d{4}|\d\d)",
    rf"{_DAY} {_MONTH},?(?: \d{{4}})?",
    rf"{_MONTH} {_DAY}(?:,? \d{{4}})?",
    rf"{_MONTH} \d{{4}}",
    r"(?:\d+|an?) ?[a-z]{1,7}(?:, \d+ [a-z]+)? ago|yesterday|today|just now|last (?:week|month|year)",
]
_STREET = r"(?:\d[\d/-]*[A-Za-z]? [^\W\d]|\d[\w/-]* \d+(?:st|nd|rd|th) |P\.? ?O\.? Box )"
_PROPER = r"[A-Z][\w.'’-]{0,30}(?: [A-Z][\w.'’-]{0,30}){0,3}"
_PERSON = rf"(?P<author>{_PROPER}|[\w.-]{{2,30}})(?= (?:on|in|at|[|·•–-])\W|,? \d| ?$)"
_POSTCODE = r"(?:\d{4,6}(?:-\d{4})?|[A-Z]{1,2}\d[A-Z\d]? ?\d[A-Z][A-Z\d])"

FORMATS = {
    "date": re.compile(rf"\b(?:{_WEEKDAY}\.?,? )?(?P<day>{'|'.join(_DATES)})(?!\w){_CLOCK}", re.I),
    "price": re.compile(rf"[-−]?(?:{CURRENCY}\.? ?(?:{DIGITS})|(?:{DIGITS})(?:[.,]-+)? ?{CURRENCY})"),
    "email": re.compile(r"[\w.+-]{1,64}@[\w-]+(?:\.[\w-]+)+"),
    "phone": re.compile(
        r"(?<![\w/-])(?:\+\d{1,3}(?:[ .()-]{0,2}\d){7,12}"
        r"|(?:1[ .-])?(?:\(\d{2,5}\) ?|\d{2,5}[ .-])\d{3,4}[ .-]?\d{3,4})(?:,? (?:ext\.? ?|x)\d+)?"
        r"(?![\w-]|\.\d)"
    ),
    "address": re.compile(rf"(?<![\w.,-]){_STREET}.{{5,140}}[ ,]{_POSTCODE}(?![\w-]|\.\d)"),
    "hour": re.compile(rf"\b(?:{_WEEKDAY}s?|daily)\b.{{0,20}}?{_HOUR} ?(?:[-–—]|to) ?{_HOUR}", re.I),
    "number": re.compile(r"#\d+\b"),
}
# Values that their place in a phrase names, each in a group of that name.
PHRASES = [
    re.compile(r"(?:^|[|·•,] ?|\b(?:[Pp]osted|[Ww]ritten|[Ss]ubmitted|\d{4}|ago) )[Bb]y:? " + _PERSON, re.M),
    re.compile(
        rf"(?:^|, )(?P<city>{_PROPER}), (?P<state>{_PROPER}),? (?P<postcode>\d{{5}}(?:-\d{{4}})?)\b", re.M
    ),
    re.compile(r"(?:^|\s)(?:Fax|F)[:.]? ?" + f"(?P<fax>{FORMATS['phone'].pattern})", re.M),
]

_CONTACT = re.compile(rf"(?:\b\w+: ?|\b(?:phone|tel|fax|call)\.? )?(?:{FORMATS['phone'].pattern}).*", re.I)
_DATED = re.compile(rf"\b{_MONTH}(?: {_DAY})?,? (?:19|20)\d\d\b", re.I)
_ROUND_A_DATE = 15  # characters beside a date that may still belong to it, such as a time zone
_TRUTHS = dict.fromkeys(["yes", "true", "on", "checked", "✓", "✔"], True)
_TRUTHS |= dict.fromkeys(["no", "false", "off", "unchecked", "✗", "✘"], False)


def values_in(text: str, format: str) -> list[str]:
    """No address runs through a date, whose day and year would pass for a house number and a postcode."""
    parts = _DATED.split(text) if format == "address" else [text]
    return [found[0] for part in parts for found in FORMATS[format].finditer(part)]


def narrowed(text: str, format: str) -> str:
    """A phone number or email without the words round it, and an address without the numbers to call."""
    if format == "address":
        return _CONTACT.sub("", text).strip(" ,|·")
    found = FORMATS[format].search(text) if format in ("phone", "email") else None
    if found:
        return found[0]
    may_be_phone = re.search(r"\d{3}", text) and not _DATED.search(text)
    is_other = (format == "phone" and not may_be_phone) or format == "email"
    return "" if is_other else text


def date_in(text: str) -> str:
    """The one date in a text that says much else. Any other text is unchanged."""
    found = values_in(text, "date")
    return found[0] if len(found) == 1 and len(text) - len(found[0]) > _ROUND_A_DATE else text


def as_boolean(text: str) -> bool | None:
    return _TRUTHS.get(text.casefold())


def as_datetime(text: str) -> datetime | None:
    """None for "2 days ago", and for 03/04/2025, which is one day in Leeds and another in Ohio."""
    with suppress(ValueError):
        return datetime.fromisoformat(text)
    found = list(FORMATS["date"].finditer(text))
    days = dates_of(found[0]["day"]) if len(found) == 1 else set()
    if len(days) != 1:
        return None
    clock = for_picker("time", found[0]["clock"] or "00:00", day_first=False)
    with suppress(ValueError):
        return datetime.combine(days.pop(), time.fromisoformat(clock))
    return None
