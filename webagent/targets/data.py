"""The one way to compare data: whole, in order, and with its signs, digits and negation.

Only case, spacing and typography (curly quotes, long dashes, full-width letters) may differ.
Variables are data too.
"""

import re
import unicodedata
from collections.abc import Iterator, Mapping
from functools import cache, lru_cache
from itertools import pairwise

from webagent.errors import Stopped

PLACEHOLDER = re.compile(r"\{\{\s*(\w+)\s*\}\}")
UNSPACED = "\u0e00-\u0eff\u3040-\u30ff\u3400-\u9fff"  # scripts that put no spaces between words

_LETTER = rf"(?-i:[^\W{UNSPACED}])"  # folding the case of all these is slow, and changes nothing
_TOKEN = re.compile(rf"{_LETTER}+|\S")
_ASCII_RUN = re.compile("[a-z0-9]+")
_JOINERS = "-./@+"  # between two words they make one name of them
_LOOKALIKES = ("'‘’", '"“”', "-‐‑–−")
_INVISIBLE = "\u00ad\u200b\u200e\u200f\u2060\ufeff"
_PLAIN = str.maketrans(
    {mark: marks[0] for marks in _LOOKALIKES for mark in marks} | dict.fromkeys(_INVISIBLE, "") | {"…": "..."}
)
_OTHER_WIDTH = re.compile("[\uff01-\uff9f]+")  # full-width ASCII and half-width kana
_LETTER_SPACING = re.compile(f"(?<=[{UNSPACED}]) (?=[{UNSPACED}])")  # as in the button "登 录"
_UNSPACED_JOINT = re.compile(rf"[{UNSPACED}]\w|[{UNSPACED}]{{2}}")

_STARTS_A_NAME = rf"(?<!{_LETTER})(?<!{_LETTER}[-‐‑./@+'’])"
_ENDS_A_NAME = rf"(?!{_LETTER})(?![-‐‑.@+]{_LETTER})(?!['’](?!s\b){_LETTER})"
_STARTS_A_NUMBER = r"(?<!\d[.,:])(?<!(?<!\w)[-−])"  # 5 is not 1.5, 1,005, 10:5 or -5
_NOT_NEGATED = r"(?<!\bnot )(?<!\bno )(?<!\bnever )(?<!n['’]t )(?<!\bnot yet )(?<!\bnot be )(?<!\bnot been )"


def plain(text: str) -> str:
    """`text` without the differences that do not count."""
    if not text.isascii():
        text = _OTHER_WIDTH.sub(lambda found: unicodedata.normalize("NFKC", found[0]), text)
        text = unicodedata.normalize("NFC", text).translate(_PLAIN)
        text = _LETTER_SPACING.sub("", " ".join(text.split()))
    return " ".join(text.casefold().split())


def same(one: str, other: str) -> bool:
    return plain(one) == plain(other)


def says(text: str, value: str) -> bool:
    """Whether `value` stands whole in `text`. An empty value stands nowhere."""
    folded = text.replace("İ", "i").replace("ı", "i").casefold()  # as a pattern that ignores case sees it
    if not all(map(folded.__contains__, _ASCII_RUN.findall(value.lower()))):
        return False  # far quicker than compiling the phrase
    return bool(phrase(value).search(text))


class Phrase:
    """A pattern with conditions at its ends. These are slow to compile, so all phrases share them."""

    def __init__(self, start: str, body: str, end: str) -> None:
        self._start, self._body, self._end = start, re.compile(body, re.IGNORECASE), end

    def finditer(self, text: str) -> Iterator[re.Match[str]]:
        at = 0
        while found := self._body.search(text, at):
            if _edge(self._start).match(text, found.start()) and _edge(self._end).match(text, found.end()):
                yield found
                at = found.end()
            else:
                at = found.start() + 1

    def search(self, text: str) -> re.Match[str] | None:
        return next(self.finditer(text), None)

    def findall(self, text: str) -> list[str]:
        return [found[0] for found in self.finditer(text)]

    def sub(self, new: str, text: str, count: int | None = None) -> str:
        for found in reversed(list(self.finditer(text))[:count]):
            text = text[: found.start()] + new + text[found.end() :]
        return text


@cache
def _edge(condition: str) -> re.Pattern[str]:
    return re.compile(condition, re.IGNORECASE)


@lru_cache(maxsize=1024)
def phrase(value: str) -> Phrase:
    """Matches `value`, but never as a part of a word, a number or a name, and never after a "not"."""
    tokens = _TOKEN.findall(value)
    if not tokens:
        return Phrase("", "(?!)", "")
    body = _any_typography(tokens[0])
    for before, token in pairwise(tokens):
        body += (r"\s+" if _is_word(before) and _is_word(token) else r"\s*") + _any_typography(token)
    return Phrase(_start_of(value.strip()), body, _end_of(value.strip()))


def runs_on(found: re.Match[str]) -> bool:
    """Whether a phrase in an unspaced script is only a part of its run of letters, as 张三 is of 张三丰.

    Such a text says the phrase, but is not its name.
    """
    text, start, end = found.string, found.start(), found.end()
    before, after = text[max(start - 1, 0) : start + 1], text[end - 1 : end + 1]
    return bool(_UNSPACED_JOINT.match(before[::-1]) or _UNSPACED_JOINT.match(after))


def _is_word(token: str) -> bool:
    return bool(re.match(_LETTER, token))


def _any_typography(token: str) -> str:
    widths = (pair for pair in ("(（", ")）", ":：", ",，", "!！", "?？") if token in pair)
    alike = (marks for marks in (*_LOOKALIKES, *widths) if token in marks)
    return next((f"[{marks}]" for marks in alike), re.escape(token))


def _start_of(value: str) -> str:
    if re.match(r"[$€£¥]?\d", value):
        in_thousands = r"(?<!\d\s)" if re.match(r"\d{3}[,.]\d", value) else ""  # 250,00 is not 1 250,00
        return (_STARTS_A_NAME if _is_word(value) else "") + _STARTS_A_NUMBER + in_thousands
    if _is_word(value):
        return _STARTS_A_NAME + _NOT_NEGATED
    if re.match(f"[{UNSPACED}]", value):
        return "(?<![不未没沒无無非])(?<!没有)(?<!ไม่)"  # these negate what follows
    return f"(?<!{_LETTER})" if value[0] in _JOINERS else ""


def _end_of(value: str) -> str:
    if value[-1].isdigit():  # but "5" is in "5/month"
        return _ENDS_A_NAME + r"(?![,:/]\d)"
    if _is_word(value[-1]):  # A is not A+, A- or A/B, and C is not C#
        return _ENDS_A_NAME + rf"(?!/{_LETTER})(?![-−+#](?!\w))"
    return rf"(?![./]?{_LETTER}|[-+#])" if value[-1] in "-+#@" else ""


def names_in(template: str) -> list[str]:
    return PLACEHOLDER.findall(template)


def fill(template: str, variables: Mapping[str, str]) -> str:
    """Other placeholders are secrets, which only the browser fills in."""
    return PLACEHOLDER.sub(lambda found: variables.get(found[1], "{{" + found[1] + "}}"), template)


def require_values(template: str, variables: Mapping[str, str]) -> None:
    """An empty variable names nothing, so it must not be left to match anything."""
    for name in names_in(template):
        if name in variables and not variables[name].strip():
            raise Stopped(f"{{{{{name}}}}} is empty, so it names nothing")


def unfill(text: str, variables: Mapping[str, str]) -> str:
    """`text` with each value of a variable turned back into its placeholder."""
    for name in sorted(variables, key=lambda name: -len(variables[name])):
        parts = re.split(r"(\{\{\w+\}\})", text)
        parts[::2] = [phrase(variables[name]).sub("{{" + name + "}}", part) for part in parts[::2]]
        text = "".join(parts)
    return text
