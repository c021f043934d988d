"""Scorers for any page: by words, by meaning, and by both."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from readagent.lexical import Index, Scores, terms
from readagent.pages import Page, cut_after, wrap

Embed = Callable[[Sequence[str]], NDArray[np.float32]]

PASSAGE_TOKENS = 150
SHORTLIST = 300  # the most passages that the encoder reads for one query

_SECTION_END = re.compile(r"^(?!#).+\n\n(?=#{1,6} )", re.MULTILINE)

# A subject is named when it comes up and then talked about in other words, so a match counts for the
# passages around it, and for longer after it than before.
_REACH = np.arange(-16, 17)
_SPREAD = np.exp(np.where(_REACH < 0, _REACH / 2, -_REACH / 4))
_SHARPNESS = 0.8  # how far one strong match outweighs several weak ones
_OWN_MATCH = 0.2  # keeps the page that holds a lone match ahead of its neighbours
_SUBSTANCE = 0.2  # a passage of many different words is likelier to matter than one of small talk


def sections(page: str) -> list[str]:
    """`page` cut before its headings, so that no passage runs from one subject or file into the next."""
    return cut_after(_SECTION_END, page)


@lru_cache(8)  # several questions are asked of one text
def _index(texts: tuple[str, ...]) -> Index:
    return Index([terms(text) for text in texts])


@lru_cache(8)
def passages_of(pages: tuple[str, ...]) -> tuple[tuple[str, ...], NDArray[np.intp]]:
    """The pages in pieces that the encoder can read whole, and the index of each page's first."""
    pieces = [
        [piece for section in sections(page) for piece in wrap(section, PASSAGE_TOKENS)] or [""]
        for page in pages
    ]
    starts = np.cumsum([0, *map(len, pieces)])[:-1]
    return tuple(text for texts in pieces for text in texts), starts


@lru_cache(8)
def _substance(passages: tuple[str, ...]) -> Scores:
    return standardised(np.array([len(set(terms(passage))) for passage in passages], float))


def standardised(scores: Scores) -> Scores:
    return np.asarray((scores - scores.mean()) / (scores.std() or 1.0))


def relevance(query: str, passages: Sequence[str], embed: Embed | None) -> Scores:
    """BM25, plus the encoder on the passages that BM25 likes best: its cost stays fixed as the text grows."""
    scores = standardised(_index(tuple(passages)).search(terms(query)))
    if embed:
        best = np.argsort(-scores, kind="stable")[:SHORTLIST]
        meaning = standardised(embed([passages[index] for index in best]) @ embed([query])[0])
        scores[best] += meaning + 1  # a passage that was not read counts as a poor match
    return standardised(scores)


class Bm25Scorer:
    def score(self, query: str, pages: Sequence[Page]) -> list[float]:
        return list(_index(tuple(page.content for page in pages)).search(terms(query)))


@dataclass(frozen=True)
class EncoderScorer:
    """A page scores as its closest passage."""

    embed: Embed

    def score(self, query: str, pages: Sequence[Page]) -> list[float]:
        passages, starts = passages_of(tuple(page.content for page in pages))
        return list(np.maximum.reduceat(self.embed(passages) @ self.embed([query])[0], starts))


@dataclass(frozen=True)
class HybridScorer:
    """For running text: a page scores by the relevance of its own passages and of those nearby."""

    embed: Embed | None

    def score(self, query: str, pages: Sequence[Page]) -> list[float]:
        passages, starts = passages_of(tuple(page.content for page in pages))
        scores = relevance(query, passages, self.embed) + _SUBSTANCE * _substance(passages)
        weights = np.exp(_SHARPNESS * standardised(scores))
        spread = np.convolve(weights, _SPREAD)[_REACH[-1] : -_REACH[-1]]
        around = np.add.reduceat(spread, starts) / np.diff(starts, append=len(passages))
        return list(around + _OWN_MATCH * np.maximum.reduceat(weights, starts))
