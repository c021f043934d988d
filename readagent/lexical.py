"""Words as search terms, and BM25 over them."""

import re
import unicodedata
from collections.abc import Sequence
from functools import lru_cache

import numpy as np
import Stemmer
from numpy.typing import NDArray

from readagent.models.tokens import UNSPACED

Scores = NDArray[np.float64]

# Scripts without spaces are matched by overlapping pairs of characters.
_WORD = re.compile(f"[^\\W_{UNSPACED}]+|[{UNSPACED}]")
_PAIR = re.compile(f"(?=([{UNSPACED}]{{2}}))")
_ACCENT = re.compile("[\u0300-\u036f]")
# The usual English list (NLTK's). bm25s has it too, but is slow to import.
STOPWORDS = frozenset(
    """
    a about above after again against ain all am an and any are aren aren't as at be because been before
    being below between both but by can couldn couldn't d did didn didn't do does doesn doesn't doing don
    don't down during each few for from further had hadn hadn't has hasn hasn't have haven haven't having he
    her here hers herself him himself his how i if in into is isn isn't it it's its itself just ll m ma me
    mightn mightn't more most mustn mustn't my myself needn needn't no nor not now o of off on once only or
    other our ours ourselves out over own re s same shan shan't she she's should should've shouldn shouldn't
    so some such t than that that'll the their theirs them themselves then there these they this those
    through to too under until up ve very was wasn wasn't we were weren weren't what when where which while
    who whom why will with won won't wouldn wouldn't y you you'd you'll you're you've your yours yourself
    yourselves
    """.split()
)


def looks_english(text: str) -> bool:
    """By its letters alone, so a language that is spelled with the same ones passes."""
    letters = [letter.isascii() for letter in text if letter.isalpha()]
    return sum(letters) >= 0.9 * len(letters)


def folded(text: str) -> str:
    """In lower case and without accents."""
    return _ACCENT.sub("", unicodedata.normalize("NFKD", text.casefold()))


def words(text: str) -> list[str]:
    """Lower-case words without accents."""
    if text.isascii():
        return _WORD.findall(text.lower())
    text = folded(text)
    return _WORD.findall(text) + _PAIR.findall(text)


@lru_cache(200_000)
def stem(word: str) -> str:
    return str(Stemmer.Stemmer("english", 0).stemWord(word))  # a stemmer must not be shared by threads


def terms(text: str) -> list[str]:
    """The stems of the words that carry meaning."""
    return [stem(word) for word in words(text) if word not in STOPWORDS]


class Index:
    """BM25 over documents that are lists of terms."""

    def __init__(self, documents: Sequence[list[str]]) -> None:
        import bm25s

        self._size = len(documents)
        self._bm25 = bm25s.BM25() if any(documents) else None
        if self._bm25:
            self._bm25.index(list(documents), show_progress=False)

    def search(self, query: list[str]) -> Scores:
        if not self._bm25 or not query:
            return np.zeros(self._size)
        return np.asarray(self._bm25.get_scores(query), np.float64)
