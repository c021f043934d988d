"""The gist memory: one source as numbered pages that fit a budget, and the gists that stand for them."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property

from readagent.gists import Entry, Gists, SketchedGists, Sketcher, StoredGists
from readagent.models.tokens import count_words
from readagent.pages import Gister, Page, wrap
from readagent.safe_text import as_data

MIN_BUDGET = 200
_TAG_TOKENS = 12  # "<page 123456>" and its newlines


def page_limit(budget: int) -> int:
    """The largest page that can always be opened, with gists of all the others around it."""
    return budget // 2 - _TAG_TOKENS


class Memory:
    """One source at one budget. Gists are made when first needed, then serve every question."""

    def __init__(self, pages: Sequence[Page], budget: int) -> None:
        self.budget = budget
        self.pages = [part for page in pages for part in _fit(page, page_limit(budget))]
        self.leaves = [Entry(number, number, page) for number, page in enumerate(self.pages, 1)]
        self._stored = StoredGists(self.leaves, budget)
        self._smaller: Memory | None = None

    @cached_property
    def tokens(self) -> int:
        """What showing every page would cost."""
        return sum(leaf.opened_tokens for leaf in self.leaves)

    @cached_property
    def words(self) -> int:
        return sum(count_words(page.text) for page in self.pages)

    def named(self, name: str) -> list[Entry]:
        """The pages that a reader means by "7", "page 7" or "12-40"; none if there are no such."""
        ends = [int(number) for number in re.findall(r"\d{1,9}", name)]
        exist = len(ends) in (1, 2) and ends[0] >= 1 and ends[-1] <= len(self.leaves)
        return self.leaves[ends[0] - 1 : ends[-1]] if exist else []

    def within(self, budget: int) -> "Memory":
        """This memory, or one of the same pages for a budget that has shrunk."""
        if budget >= self.budget:
            return self
        if self._smaller is None or self._smaller.budget != budget:
            self._smaller = Memory(self.pages, budget)
        return self._smaller

    async def gists(self, gister: Gister, share: float) -> Gists:
        """Ready to cover every page in at most `share` of the budget."""
        allowance = int(self.budget * share)
        if isinstance(gister, Sketcher):
            return SketchedGists(gister, allowance)
        return await self._stored.within(gister, allowance)

    async def outline(self, gister: Gister, share: float) -> Sequence[Entry]:
        gists = await self.gists(gister, share)
        return gists.cover([self.leaves], gists.tokens) if self.leaves else []


def _fit(page: Page, limit: int) -> Iterator[Page]:
    """Whatever a paginator returns, no page forges a tag or outgrows the budget."""
    text = as_data(page.text)
    if text == page.text and page.tokens <= limit:
        yield page
    else:
        yield from (replace(page, text=piece) for piece in wrap(text, limit))
