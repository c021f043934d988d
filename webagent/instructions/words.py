"""An instruction as words. A quotation or a variable is one word, and nothing ever looks inside it."""

import re
from collections.abc import Callable, Iterable
from typing import Literal, NamedTuple

from webagent.targets.data import PLACEHOLDER, plain
from webagent.targets.quotations import QUOTED, WIDE, quote
from webagent.targets.target import Target

Source = Literal["prose", "quotation", "variable", "selector"]

_WORD_END = rf"(?:['’]s)?[,;:]?(?:\s|$)|\.(?:\s|$)|[。!?]$|[，；：]|(?<=[a-z])(?:{WIDE})"
_TOKEN = re.compile(
    rf"(?P<gap>\s*)(?:(?P<quotation>{QUOTED.pattern})|['’]s\b|[,;:，；：]|\S+?(?={_WORD_END}))", re.DOTALL
)
_SELECTOR = re.compile(r"(?:css|xpath|role|text|data-testid)=\S")
_MARK_OF_DATA = re.compile(r"\d|\w[@./_]\w")


class Word(NamedTuple):
    text: str
    source: Source = "prose"
    gap: str = " "  # the space before it
    mark: tuple[str, str] | None = None  # by which a selector, or "it", is found on the page in hand
    stands_for: str = ""  # the name of what "it" is

    @property
    def is_literal(self) -> bool:
        return self.source != "prose"

    @property
    def key(self) -> str:
        """What the grammar sees of it: nothing, if it is a literal."""
        return "" if self.is_literal else plain(self.text).strip("()") or self.text

    @property
    def is_data(self) -> bool:
        """Whether it looks like a name, a number or an address, rather than an everyday word."""
        text = self.text
        if self.is_literal or _MARK_OF_DATA.search(text):
            return True
        return any(letter.isupper() or (letter.isalpha() and not letter.isascii()) for letter in text)

    @property
    def target(self) -> Target | None:
        return Target(marks=dict([self.mark])) if self.mark else None


Words = tuple[Word, ...]


def split_words(wording: str, fill: Callable[[str], str] = str) -> Words:
    """`fill` puts in the variables, a word at a time, so that no value can change how the sentence reads."""
    words = [_word(token, fill) for token in _TOKEN.finditer(PLACEHOLDER.sub(r"{{\1}}", wording.strip()))]
    return tuple(words[:-1] if words and words[-1].key in (".", "。") else words)


def _word(token: re.Match[str], fill: Callable[[str], str]) -> Word:
    text = token["quotation"][1:-1] if token["quotation"] else token[0].strip()
    source: Source = "prose"
    if _SELECTOR.match(text) and not PLACEHOLDER.search(text) and token[0].strip()[0] in "`cx":
        source = "selector"
    elif token["quotation"]:
        source = "quotation"
    elif PLACEHOLDER.search(text):
        source = "variable"
    return Word(fill(text), source, token["gap"] if token.start() else " ")


def text_of(words: Iterable[Word]) -> str:
    """The words as they were written, without their quotation marks."""
    return "".join((word.gap if index else "") + word.text for index, word in enumerate(words))


def wording_of(words: Iterable[Word]) -> str:
    """The words as a sentence, for a person or a model to read."""
    return text_of(word._replace(text=quote(word.text)) if word.is_literal else word for word in words)
