"""An instruction as words. A quotation or a variable is one word, and no rule ever looks inside it."""

import re
from collections.abc import Callable, Iterable, Iterator
from typing import Literal, NamedTuple

from webagent.page.tree import Node
from webagent.targets.data import PLACEHOLDER, UNSPACED, plain

Source = Literal["prose", "quotation", "variable", "selector"]

_QUOTES = {
    '"': '"',
    "'": "'",
    "“": "”",
    "‘": "’",
    "`": "`",
    "«": "»",
    "„": "“",
    "「": "」",
    "『": "』",
    "＂": "＂",
}
_AFTER_QUOTE = r"(?=(?:['’]s)?[,;:.!?)。！？]*(?:[\s，；：]|$))"
_ANY_QUOTATION = "|".join(f"{start}.*?{end}" for start, end in _QUOTES.items())
# Full-width marks bring their own space, so an English word may touch them: Click「保存」and wait.
_WIDE_QUOTATION = f"「[^」]*」|『[^』]*』|“[{UNSPACED}][^”]*”"
QUOTED = re.compile(
    rf"(?<![^\s(:=，；：])(?:(?:{_WIDE_QUOTATION})(?=[a-z])|(?:{_ANY_QUOTATION}){_AFTER_QUOTE})"
    rf"|(?<=[a-z])(?:{_WIDE_QUOTATION})(?:(?=[a-z])|{_AFTER_QUOTE})",
    re.DOTALL,
)
_WORD_END = rf"(?:['’]s)?[,;:]?(?:\s|$)|\.(?:\s|$)|。$|[，；：]|(?<=[a-z])(?:{_WIDE_QUOTATION})"
_TOKEN = re.compile(
    rf"(?P<gap>\s*)(?:(?P<quotation>{QUOTED.pattern})|['’]s\b|[,;:，；：]|\S+?(?={_WORD_END}))",
    re.DOTALL,
)
_SELECTOR = re.compile(r"(?:css|xpath|role|text|data-testid)=\S")
_MARK_OF_DATA = re.compile(r"\d|\w[@./_]\w")


class Word(NamedTuple):
    text: str
    source: Source = "prose"
    gap: str = " "  # the space before it
    node: Node | None = None  # what a selector, or "it", stands for on the page in hand

    @property
    def is_literal(self) -> bool:
        return self.source != "prose"

    @property
    def key(self) -> str:
        """What the grammar sees of it: nothing, if it is a literal."""
        return "" if self.is_literal else plain(self.text).strip("()!?") or self.text

    @property
    def is_data(self) -> bool:
        """Whether it looks like a name, a number or an address, rather than an everyday word."""
        text = self.text
        return (
            self.is_literal or not text.isascii() or text != text.lower() or bool(_MARK_OF_DATA.search(text))
        )


Words = tuple[Word, ...]


def split_words(wording: str, fill: Callable[[str], str] = str) -> Words:
    """`fill` puts in the variables, a word at a time, so that no value can change how the sentence reads."""
    wording = PLACEHOLDER.sub(r"{{\1}}", wording.strip())
    words = list(_words(wording, fill))
    return tuple(words[:-1] if words and words[-1].key in (".", "。") else words)


def _words(wording: str, fill: Callable[[str], str]) -> Iterator[Word]:
    for token in _TOKEN.finditer(wording):
        text = token["quotation"][1:-1] if token["quotation"] else token[0].strip()
        source: Source = "prose"
        if _SELECTOR.match(text) and not PLACEHOLDER.search(text) and token[0].strip()[0] in "`cx":
            source = "selector"
        elif token["quotation"]:
            source = "quotation"
        elif PLACEHOLDER.search(text):
            source = "variable"
        yield Word(fill(text), source, token["gap"] if token.start() else " ")


def text_of(words: Iterable[Word]) -> str:
    """The words as they were written, without their quotation marks."""
    return "".join((word.gap if index else "") + word.text for index, word in enumerate(words))


def wording_of(words: Iterable[Word]) -> str:
    """The words as a sentence, for a person or a model to read."""
    return text_of(word._replace(text=quote(word.text)) if word.is_literal else word for word in words)


def quote(text: str) -> str:
    """`text` between quotation marks that it does not hold itself."""
    start = next((start for start, end in _QUOTES.items() if start not in text and end not in text), '"')
    return f"{start}{text}{_QUOTES[start]}"
