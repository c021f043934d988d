"""Reading with no chat model: the passage that best answers the question, or the admission that none does."""

from bisect import bisect_right
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate, groupby
from typing import NamedTuple

import numpy as np

from readagent.formats.blocks import CELL_SEPARATOR, HEADING_MARK
from readagent.lexical import Scores, terms, words
from readagent.loop import Turn
from readagent.models.tokens import count_tokens
from readagent.pages import SENTENCE_END, Page, cut_after, wrap
from readagent.scorers import PASSAGE_TOKENS, Embed, HybridScorer, passages_of, relevance, sections
from readagent.text.readers import NOT_STATED, Question, Response
from readagent.view import View

Rate = Callable[[str, Sequence[str]], Scores]  # the reranker, given a question and passages

UNDECIDED = "Cannot tell which option is right without a chat model."
RERANKED = 24  # passages of the whole text; half as many of the opened pages
_UNRELATED_RATING = -8.0  # the reranker's
_UNRELATED_COSINE = 0.25  # the encoder's


class _Passage(NamedTuple):
    page: int  # an index into the pages that were searched
    text: str


@dataclass(frozen=True)
class LocalReader:
    """A reader, and the scorer that opens pages for it."""

    question: Question
    embed: Embed | None
    rate: Rate | None

    def score(self, query: str, pages: Sequence[Page]) -> list[float]:
        scores = HybridScorer(self.embed).score(query, pages)
        best, *_ = self._ranked(pages, RERANKED)
        scores[best.page] = max(scores) + 1
        return scores

    async def read(self, view: View, turn: Turn) -> Response:
        pages = [entry.page for entry in view.pages]
        # Passages are cut anywhere, so the runs of sentences around the best ones are tried too.
        candidates = [
            _Passage(page, window)
            for page, text in self._ranked(pages, RERANKED // 2)[:2]
            for window in list(_windows_over(text, pages[page].content)) or [text]
        ]
        best = candidates[int(self._scores([passage.text for passage in candidates]).argmax())]
        ids, options = [view.pages[best.page].id], self.question.options
        if not options:
            if self._is_unrelated(best.text):
                return Response(NOT_STATED, "not_stated")
            return Response(_as_shown(best.text), "matched", ids, [best.text])
        choice = _only_option_in(best.text, self.question)
        if choice is None:
            return Response(UNDECIDED, "undecided", ids, [best.text])
        return Response(options[choice], "matched", ids, [best.text], choice)

    def _ranked(self, pages: Sequence[Page], reranked: int) -> list[_Passage]:
        """The `reranked` most relevant passages, best first."""
        texts, starts = passages_of(tuple(page.content for page in pages))
        order = np.argsort(-relevance(self.question.text, texts, self.embed), kind="stable")[:reranked]
        if self.rate:
            order = order[np.argsort(-self._scores([texts[index] for index in order]), kind="stable")]
        return [_Passage(bisect_right(starts, index) - 1, texts[index]) for index in order]

    def _scores(self, passages: Sequence[str]) -> Scores:
        question = self.question.text
        return self.rate(question, passages) if self.rate else relevance(question, passages, self.embed)

    def _is_unrelated(self, passage: str) -> bool:
        """Only if every judge at hand says so, since a false "does not say" hides the answer."""
        question = self.question.text
        asked = set(terms(question))
        shared = len(asked.intersection(terms(passage)))
        if self.embed and float(self.embed([question])[0] @ self.embed([passage])[0]) > _UNRELATED_COSINE:
            return False
        if self.rate:
            return shared <= len(asked) / 2 and self.rate(question, [passage])[0] < _UNRELATED_RATING
        return not shared


def _as_shown(passage: str) -> str:
    """On one line, but for the rows of a table: a row's last cell must not run into the next row."""
    lines = []
    for is_table, run in groupby(passage.splitlines(), lambda line: CELL_SEPARATOR in line):
        plain = [HEADING_MARK.sub("", line) for line in run]
        lines += plain if is_table else [" ".join(plain)]
    return "\n".join(" ".join(line.split()) for line in lines if line.strip())


def _only_option_in(passage: str, question: Question) -> int | None:
    """The option all of whose own words are in `passage`, if no other's are."""
    said, asked = set(terms(passage)), set(terms(question.text))
    named = []
    for index, option in enumerate(question.options):
        own = set(terms(option)) - asked
        if not own or {"no", "not"} & set(words(option)):  # words alone cannot settle a yes or a no
            return None
        if own <= said:
            named.append(index)
    return named[0] if len(named) == 1 else None


def _windows_over(passage: str, page: str) -> Iterator[str]:
    """Runs of sentences, each as long as a passage may be, that share some of `passage`."""
    section = next((section for section in sections(page) if passage in section), passage)
    first = section.find(passage)
    last = first + len(passage)
    sentences = [part for whole in cut_after(SENTENCE_END, section) for part in wrap(whole, PASSAGE_TOKENS)]
    letters = [0, *accumulate(map(len, sentences))]
    tokens = [0, *accumulate(map(count_tokens, sentences))]
    start = end = 0
    while end < len(sentences):
        end = max(start + 1, bisect_right(tokens, tokens[start] + PASSAGE_TOKENS) - 1)
        window = "".join(sentences[start:end])
        shared = min(last, letters[end]) - max(first, letters[start])
        if shared > 0.3 * min(len(passage), len(window)):
            yield window
        start = min(end, bisect_right(tokens, tokens[start] + PASSAGE_TOKENS * 2 // 5))
