"""Finding words in text as a person would, and the {{variables}} that stand for them."""

import re
from collections.abc import Mapping
from functools import lru_cache

PLACEHOLDER = re.compile(r"\{\{\s*(\w+)\s*\}\}")
_UNSPACED = "\u0e00-\u0eff\u3040-\u30ff\u3400-\u9fff"  # scripts that put no spaces between words
_LETTER = rf"[^\W{_UNSPACED}]"
_TOKEN = re.compile(rf"{_LETTER}+|\S")
_QUOTES = {**dict.fromkeys("'‘’", "['‘’]"), **dict.fromkeys('"“”', '["“”]')}


@lru_cache(maxsize=1024)
def phrase(words: str) -> re.Pattern[str]:
    """Matches `words` in any case and spacing, but never a part of a word or of a number."""
    tokens = _TOKEN.findall(words)
    if not tokens:
        return re.compile("(?!)")
    pattern, after_word = "", False
    for token in tokens:
        is_word = bool(re.match(_LETTER, token))
        gap = "" if not pattern else r"\s+" if is_word and after_word else r"\s*"
        pattern, after_word = pattern + gap + _QUOTES.get(token, re.escape(token)), is_word
    start = f"(?<!{_LETTER})" * bool(re.match(_LETTER, tokens[0]))
    end = f"(?!{_LETTER})" * after_word
    if re.match(r"[$€£¥]?\d", "".join(tokens)):  # 5 is not 1.5, 1,005 or -5
        start += r"(?<!\d[.,])(?<!(?<!\w)[-−])"
    if tokens[-1][-1].isdigit():
        end += r"(?![.,]\d)"
    return re.compile(start + pattern + end, re.IGNORECASE)


def says(text: str, words: str) -> bool:
    return bool(phrase(words).search(text))


def same(one: str, other: str) -> bool:
    return one.casefold().split() == other.casefold().split()


def stems(text: str) -> set[str]:
    """The telling words of `text`, cut short so that "cookie" and "cookies" are one."""
    words = re.findall(rf"{_LETTER}{{3,}}|\d+|[{_UNSPACED}]", text.casefold())
    return {word if word.isdigit() else word.removesuffix("s")[:5] for word in words} - _FILLER


_FILLER = frozenset("the and for with into from that thi click butto link page row".split())


def names_in(template: str) -> list[str]:
    return PLACEHOLDER.findall(template)


def fill(template: str, variables: Mapping[str, str]) -> str:
    """Other placeholders are secrets, which only the browser fills in."""
    return PLACEHOLDER.sub(lambda found: variables.get(found[1], "{{" + found[1] + "}}"), template)


def unfill(text: str, variables: Mapping[str, str]) -> str:
    """`text` with each value of a variable turned back into its placeholder."""
    for name in sorted(variables, key=lambda name: -len(variables[name])):
        parts = re.split(r"(\{\{\w+\}\})", text)
        parts[::2] = [phrase(variables[name]).sub("{{" + name + "}}", part) for part in parts[::2]]
        text = "".join(parts)
    return text
