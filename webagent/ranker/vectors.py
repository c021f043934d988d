"""What words mean, from a table that ships with the package. It is quick enough to read a whole page.

The table holds English and, in the same space, common words of other languages. So what the ranker has
learned of "search" holds for "Suche" and "搜索".
"""

import re
from collections.abc import Sequence
from functools import cache, lru_cache
from itertools import chain
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from readagent.lexical import STOPWORDS, folded, stem, words
from readagent.models.tokens import UNSPACED
from webagent.page.markup import REMEMBERED

Matrix = NDArray[np.float32]

TABLE = Path(__file__).with_name("word_vectors.npz")
DIMENSIONS = 128
TEXT_WORDS = 24  # of a text, that are read for its meaning
STOPWORD_WEIGHT = 0.4  # enough to tell "sign in" from "sign up"

_UNKNOWN = 0  # the row of zeros
_RUN = re.compile(f"([{UNSPACED}]+)")


class _Table(NamedTuple):
    rows: dict[str, int]  # by stem, or by the word itself where it means something else
    vectors: NDArray[np.int8]


@cache
def load_table() -> _Table:
    with np.load(TABLE) as stored:
        keys = stored["words"].tobytes().decode().split("\n")
        vectors = np.pad(stored["vectors"], ((1, 0), (0, 0)))
    return _Table({key: row for row, key in enumerate(keys, 1)}, vectors)


@lru_cache(REMEMBERED)
def split(text: str) -> tuple[str, ...]:
    """Its words in order. A script without spaces is cut into the words that the table knows."""
    if text.isascii():
        return tuple(words(text))
    found: list[str] = []
    for index, part in enumerate(_RUN.split(folded(text))):
        found += cut_unspaced(part) if index % 2 else words(part)
    return tuple(found)


def cut_unspaced(run: str) -> list[str]:
    known, found, start = load_table().rows, [], 0
    while start < len(run):
        found.append(pair if (pair := run[start : start + 2]) in known else run[start])
        start += len(found[-1])
    return found


@lru_cache(200_000)
def _row(word: str) -> int:
    rows = load_table().rows
    return rows.get(word) or rows.get(stem(word), _UNKNOWN)


def unit(vectors: Matrix) -> Matrix:
    return np.asarray(vectors / np.maximum(np.linalg.norm(vectors, axis=-1, keepdims=True), 1e-6))


def word_vectors(said: Sequence[str]) -> Matrix:
    """A unit vector for each word, and zeros for one that the table lacks."""
    return unit(load_table().vectors[[_row(word) for word in said]].astype(np.float32))


class Texts:
    """Several texts, word by word."""

    def __init__(self, texts: Sequence[str]) -> None:
        said = [split(text)[:TEXT_WORDS] or ("",) for text in texts]
        numbers: dict[str, int] = {}
        self._places = np.array([numbers.setdefault(word, len(numbers)) for word in chain(*said)])
        self._starts = np.cumsum([0, *map(len, said[:-1])])
        self._vectors = word_vectors(list(numbers))
        self._is_content = np.array([word not in STOPWORDS for word in numbers], np.float32)

    def meanings(self) -> Matrix:
        """A unit vector for each text."""
        weighted = self._vectors * np.maximum(self._is_content, STOPWORD_WEIGHT)[:, None]
        return unit(np.add.reduceat(weighted[self._places], self._starts))

    def closest(self, wanted: Matrix) -> Matrix:
        """For each text and each wanted vector, the cosine of the text's closest word."""
        return np.asarray(np.maximum.reduceat(self._cosines(wanted)[self._places], self._starts))

    def explained(self, wanted: Matrix) -> Matrix:
        """For each text, how close its words come on average to any of the wanted vectors."""
        total = np.add.reduceat(self._cosines(wanted).max(1)[self._places], self._starts)
        count = np.add.reduceat(self._is_content[self._places], self._starts)
        return np.asarray(total / np.maximum(count, 1))

    def _cosines(self, wanted: Matrix) -> Matrix:
        return np.asarray((self._vectors @ wanted.T) * self._is_content[:, None])
