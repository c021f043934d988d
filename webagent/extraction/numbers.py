"""Numbers as pages write them. 2.750 is two numbers, and its column, its page or its language says which."""

import re
import sys
import unicodedata
from collections.abc import Iterable, Sequence
from contextlib import suppress
from decimal import Decimal
from functools import cache, lru_cache
from typing import NamedTuple

from babel import Locale, UnknownLocaleError
from babel.numbers import NumberFormatError, get_decimal_symbol, list_currencies, parse_decimal

_SIGNS = "".join(sign for sign in map(chr, range(0x10000)) if unicodedata.category(sign) == "Sc")
_UNITS = "kr|zł|Kč|lei|Ft|kn|Rs|Rp|руб|р|грн|лв|тг|元|円|ر.س"
_CODES = "|".join(sorted(list_currencies()))
CURRENCY = rf"(?:(?:\b[A-Z]{{1,2}})?[{_SIGNS}]|(?<![^\W\d])(?:{_UNITS}|{_CODES})\b)"
DIGITS = r"\d{1,3}(?:[ '’]\d{3})+(?:[.,]\d+)?(?!\d)|\d+(?:[.,]\d+)*"

_NUMBER = re.compile(
    rf"(?P<open>^\()?(?P<minus>(?<!\w)[-−–])?(?P<before>{CURRENCY}\.? ?)?(?P<late_minus>(?<!\w)[-−])?"
    rf"(?P<digits>{DIGITS}|(?<![\w.])\.\d+)(?P<last_minus>[-−]$)?(?=(?P<gap> ?)(?P<word>[^\W\d]*))"
)
_OUT_OF = re.compile(r"(?<=\d) ?(?:out of|/) ?(?:5|10|100)\b(?!/).*")  # of "4.6 out of 5 stars"
_INEXACT = re.compile(r"[<>≤≥] ?\W?\d|[¼-¾⅐-⅞]|\d[²³¹⁰-⁹]|\d ?[CD][Rr]\b")
_LOCALES = {".": ("en", "en_IN"), ",": ("de",)}  # that write numbers with each decimal mark
_FURTHER_SCALES = {"k": 10**3, "mn": 10**6, "bn": 10**9, "lakh": 10**5, "crore": 10**7}


class Amount(NamedTuple):
    """What a number is with each decimal mark; None where it cannot be read so."""

    by_point: Decimal | None
    by_comma: Decimal | None
    is_bracketed: bool = False  # "(14)" is a count beside a name, and a loss among other figures


@lru_cache(20_000)
def amount_in(text: str, language: str = "") -> Amount | None:
    """The one number in `text`. None if there are several."""
    found = list(_NUMBER.finditer(_OUT_OF.sub("", text)))
    if len(found) != 1 or _INEXACT.search(text):
        return None
    number, is_money = found[0], bool(re.search(CURRENCY, text))
    word = number["word"].casefold()
    # "5 m" and "512 B" are a length and a size, but "$5m" and "5M" are millions.
    is_scale = (
        len(word) > 1 or is_money or not (number["gap"] or number["word"] in "mbt") or not word.isascii()
    )
    factor = _scales(language).get(word, 1) if is_scale else 1
    is_bracketed = bool(number["open"]) and text.endswith(")") and (is_money or not word or factor > 1)
    if number["minus"] or number["late_minus"] or number["last_minus"] or (is_bracketed and is_money):
        factor, is_bracketed = -factor, False
    by_point, by_comma = (_parsed(number["digits"], mark, factor) for mark in ".,")
    return None if by_point is by_comma is None else Amount(by_point, by_comma, is_bracketed)


def marks_in(amounts: Iterable[Amount | None]) -> set[str]:
    """The decimal marks that are proved by the amounts which can be read in only one way."""
    return {"," if one.by_point is None else "." for one in amounts if one and None in one[:2]}


def usual_mark(prices: Iterable[str], language: str) -> str:
    """That of a page: as its prices prove, or else as its language has it."""
    marks = marks_in(map(amount_in, prices))
    return marks.pop() if len(marks) == 1 else get_decimal_symbol(_locale(language))


def numbers_of(column: Sequence[Amount | None], usual: str, *, whole: bool) -> list[int | float | None]:
    """Each in the notation of the column. `usual` is the mark for a column that proves none."""
    marks = marks_in(column) or {usual}
    are_counts = whole and all(one.is_bracketed for one in column if one)

    def number_of(amount: Amount) -> int | float | None:
        readings = {mark: one for mark, one in zip(".,", amount[:2], strict=True) if one is not None}
        meant = {one for mark, one in readings.items() if mark in marks}
        if len(meant) != 1:
            return None
        number = -meant.pop() if amount.is_bracketed and not are_counts else meant.pop()
        return int(number) if number == int(number) else None if whole else float(number)

    return [number_of(amount) if amount else None for amount in column]


def _parsed(digits: str, mark: str, factor: int) -> Decimal | None:
    grouped = re.sub("[ '’]", "," if mark == "." else ".", digits)
    for locale in _LOCALES[mark] if len(digits) < sys.float_info.dig * 2 else ():
        with suppress(NumberFormatError, ArithmeticError):
            return parse_decimal(grouped, locale, strict=True) * factor
    return None


@cache
def _locale(language: str) -> Locale:
    try:
        return Locale.parse(language.replace("-", "_"))
    except (ValueError, UnknownLocaleError):
        return Locale("en")


@cache
def _scales(language: str) -> dict[str, int]:
    """Words such as "million" and "Mio", in English and in the page's language."""
    scales = dict(_FURTHER_SCALES)
    for locale in (Locale("en"), _locale(language)):
        for forms in (one for style in locale.compact_decimal_formats.values() for one in style.values()):
            for size, form in forms.items():
                if written := re.fullmatch(r"0\s?([^\W\d]+)(?:'\.')?", form.pattern):
                    scales[written[1].casefold()] = int(size)
    return scales
