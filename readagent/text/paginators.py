"""Text cut into pages. The paginators differ only in which of the possible breaks they choose."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import accumulate

from readagent.lexical import terms
from readagent.models.chat import ChatModel
from readagent.models.tokens import count_tokens, count_words
from readagent.pages import Page, split
from readagent.prompts import Prompts
from readagent.safe_text import as_data

# Markdown's, or a short paragraph that is neither a sentence nor a speaker's turn.
_HEADING = re.compile(r"\s*(#{1,6} .*|[^\n:]{0,60}[^\s.!?,;:\"'”’。！？])\s*\n\n\Z")
_FULLNESS = 1.5  # what a full page is worth, where a break before a heading is worth 1
_NEIGHBOURHOOD = 4  # paragraphs compared on each side of a break


@dataclass(frozen=True)
class PageSize:
    min_words: int = 280
    max_words: int = 600


@dataclass(frozen=True)
class UniformPaginator:
    """Pages as full as they can be."""

    size: PageSize

    async def paginate(self, source: str, limit: int) -> list[Page]:
        most = self.size.max_words
        # Paragraphs this short always leave a break between the least and the most words.
        longest = max(most - self.size.min_words, most // 4, 1)
        paragraphs = list(split(source, limit, lambda piece: count_words(piece) <= longest))
        sizes = [(count_words(paragraph), count_tokens(paragraph)) for paragraph in paragraphs]
        pages, start = [], 0
        while start < len(paragraphs):
            ends = self._possible_ends(sizes, start, limit)
            only_one = len(ends) == 1 or ends[-1] == len(paragraphs)
            end = ends[-1] if only_one else await self.choose(paragraphs, start, ends)
            pages.append(Page("".join(paragraphs[start:end]).strip()))
            start = end
        return [page for page in pages if page.text]

    async def choose(self, paragraphs: Sequence[str], start: int, ends: Sequence[int]) -> int:
        """Which of `ends` closes the page that begins with `paragraphs[start]`."""
        return ends[-1]

    def _possible_ends(self, sizes: Sequence[tuple[int, int]], start: int, limit: int) -> list[int]:
        ends, words, tokens, end = [], 0, 0, start
        while end < len(sizes):
            words, tokens = words + sizes[end][0], tokens + sizes[end][1]
            if end > start and (words > self.size.max_words or tokens > limit):
                break
            end += 1
            if words >= self.size.min_words:
                ends.append(end)
        return ends or [end]


class NaturalPaginator(UniformPaginator):
    """Breaks before a heading, or else where the vocabulary changes most."""

    async def choose(self, paragraphs: Sequence[str], start: int, ends: Sequence[int]) -> int:
        first = max(start, ends[0] - _NEIGHBOURHOOD)
        vocabulary = [set(terms(paragraph)) for paragraph in paragraphs[first : ends[-1] + _NEIGHBOURHOOD]]
        lengths = list(accumulate(map(len, paragraphs[start : ends[-1]])))

        def pause(end: int) -> float:
            at = end - first
            before = set().union(*vocabulary[max(0, at - _NEIGHBOURHOOD) : at])
            after = set().union(*vocabulary[at : at + _NEIGHBOURHOOD])
            shared = len(before & after) / (min(len(before), len(after)) + 1)
            ending, following = paragraphs[end - 1], paragraphs[end]
            signs = [(_HEADING.match(following), 1), (ending.endswith("\n"), 1), (_HEADING.match(ending), -2)]
            fullness = lengths[end - start - 1] / lengths[-1]
            return sum(weight for holds, weight in signs if holds) + _FULLNESS * fullness - shared

        return max(ends, key=pause)


@dataclass(frozen=True)
class ModelPaginator(UniformPaginator):
    """The paper's way: the model picks the pause."""

    chat: ChatModel
    prompts: Prompts

    async def choose(self, paragraphs: Sequence[str], start: int, ends: Sequence[int]) -> int:
        labels = {end: str(number) for number, end in enumerate(ends, 1)}
        passage = "".join(
            as_data(paragraphs[end - 1]) + (f"\n<break {labels[end]}>\n" if end in labels else "")
            for end in range(start + 1, ends[-1] + 1)
        )
        prompt = self.prompts.render("paginate", passage=passage, labels=list(labels.values()))
        named = re.findall(r"\d+", await self.chat.write_once(prompt, cap=20))
        return next((end for label in named for end in ends if labels[end] == label), ends[-1])
