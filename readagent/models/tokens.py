"""Token counts without a tokenizer, so that pages are cut the same way on every machine.

The estimate follows GPT-2, which is dearer than today's tokenizers. It never falls as a text grows, and never
exceeds the sum over the parts of a text, so a budget can be kept by adding up parts. Both hold because the
pattern takes the longest token it can, and every part of a token is a token.
"""

import re
from functools import cache, lru_cache

# The letters that can follow each letter inside a token, fitted to GPT-2's counts. English words mostly
# hold together, while other languages and random strings fall apart, as they do there.
_FOLLOWERS = """
    a:bcdefgilmnpqrtvwxy b:acdehilmoprsuwy c:acefghiklorstuvwy d:cdefgilmnorsuvy e:acdefgmnpqrstvwxy
    f:abcefijlmortu g:acehilnoprsuy h:abcefimnoprstuy i:abcdfgilmnopstuvx j:oqu k:bdehins l:adefikloprstuvwy
    m:abcdehimnoprsy n:cdefghijklmopqrstuvy o:abcdfgjklmnoprtuvwxyz p:abcdeghilmoprstuvy q:u
    r:abcdefghikmnopstuvwy s:bcdefhiklmopqstuwy t:bcdefhilmnorstuwy u:abcdegilnprst v:ei w:abdefhilnorsw
    x:aceimpt y:beimnoprstz z:eh
"""
_JOINS = "(?<={})".format("|".join(f"[{row[0].upper()}{row[0]}][{row[2:]}]" for row in _FOLLOWERS.split()))
_TOKEN = (
    rf" ?(?:[A-Z](?:[A-Z]{_JOINS.upper()}){{1,2}}|[A-Za-z](?:[a-z]{_JOINS}){{0,10}}"
    r"|[0-5]?[0-9]{1,2}|[-!\"'(),./:;=?\]]{1,2}|[^\x00- \x7f])|[\x00-\x7f]"
)
LONGEST_TOKEN = 12
# Tenths of a token for a character outside ASCII, beyond its first token. Any other costs one a byte.
_SURCHARGES = {
    range(0xA0, 0x100): 2,  # Western Europe
    range(0x370, 0x530): 3,  # Greek, Cyrillic
    range(0x590, 0x700): 4,  # Hebrew, Arabic
    range(0x900, 0x980): 10,  # Devanagari
    range(0xE00, 0xE80): 10,  # Thai
    range(0x2010, 0x2027): 6,  # dashes and quotes
    range(0x3000, 0x3100): 0,  # kana
    range(0x4E00, 0xA000): 12,  # Han
}
_LONGEST_REMEMBERED = 60

UNSPACED = "\u0e00-\u0e7f\u3040-\u30ff\u3400-\u9fff"  # Thai, kana and Han
_WORD = f"[{UNSPACED}]|[^\\s{UNSPACED}]+"  # compiled on first use, since that takes 4 ms


def count_tokens(text: str) -> int:
    first, *rest = text.split(" ")
    tenths = _OPENING[first] + sum(map(_AFTER_SPACE.__getitem__, rest))
    return -(-tenths // 10)


@cache
def _token_pattern() -> re.Pattern[str]:
    return re.compile(_TOKEN)  # on first use, since it takes some milliseconds


class _Costs(dict[str, int]):
    """Tenths of a token for each word that follows `lead`. Most words recur, which makes counting quick."""

    def __init__(self, lead: str) -> None:
        self._lead = lead

    def __missing__(self, word: str) -> int:
        cost = 10 * len(_token_pattern().findall(self._lead + word))
        if not word.isascii():
            cost += sum(map(_surcharge, word))
        if len(self) > 50_000:
            self.clear()
        if len(word) <= _LONGEST_REMEMBERED:
            self[word] = cost
        return cost


_OPENING, _AFTER_SPACE = _Costs(""), _Costs(" ")


@lru_cache(20_000)
def _surcharge(character: str) -> int:
    by_bytes = 10 * (len(character.encode(errors="surrogatepass")) - 1)
    return next((tenths for block, tenths in _SURCHARGES.items() if ord(character) in block), by_bytes)


def count_words(text: str) -> int:
    """Words between spaces; in scripts without spaces, characters."""
    return len(text.split() if text.isascii() else re.findall(_WORD, text))


def is_unspaced(text: str) -> bool:
    """Whether it holds a script without spaces, in which a word costs several tokens."""
    return not text.isascii() and re.search(f"[{UNSPACED}]", text) is not None


def fitting_prefix(text: str, limit: int) -> str:
    """The longest start of `text` within `limit` tokens."""
    left = 10 * limit  # in tenths
    for token in _token_pattern().finditer(text):
        cost = 10 + (0 if token[0].isascii() else _surcharge(token[0][-1]))
        if cost > left:
            space_fits = left >= 10 and token[0][0] == " "  # alone, it bears no surcharge
            return text[: token.start() + (1 if space_fits else 0)]
        left -= cost
    return text


def clip(text: str, limit: int) -> str:
    """`text` on one line within `limit` tokens; an ellipsis shows that it was cut."""
    text = " ".join(text.split())
    if count_tokens(text[: limit * LONGEST_TOKEN + 1]) <= limit:
        return text
    start = fitting_prefix(text, limit - count_tokens("…"))
    whole_words = start.rpartition(" ")[0]
    return (whole_words if len(whole_words) > len(start) / 2 else start) + "…"
