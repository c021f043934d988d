"""The gist memory: numbered pages, and sections of them where their gists alone would crowd the budget."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from readagent.errors import InputError
from readagent.models.tokens import clip, count_tokens, count_words
from readagent.pages import Gister, Page, merge, wrap
from readagent.safe_text import as_data

MIN_BUDGET = 200
_TAG_TOKENS = 12  # "<page 123456>" and its newlines


def page_limit(budget: int) -> int:
    """The largest page that can always be opened: gists take at most the other half of the budget."""
    return budget // 2 - _TAG_TOKENS


@dataclass(eq=False)
class Entry:
    """A page, or a section of neighbouring entries. Numbers count pages from 1."""

    first: int
    last: int
    page: Page
    children: Sequence["Entry"] = ()
    gist: str = ""

    @property
    def id(self) -> str:
        return f"{self.first}-{self.last}" if self.children else str(self.first)

    @cached_property
    def depth(self) -> int:
        """How many sections may have to be opened, this one included, before a page's gist shows."""
        return max((child.depth + 1 for child in self.children), default=0)

    @property
    def closed(self) -> str:
        return f"<gist {self.id}> {self.gist}\n"

    @property
    def opened(self) -> str:
        return f"<page {self.id}>\n{self.page.text}\n"

    @cached_property
    def closed_tokens(self) -> int:
        return count_tokens(self.closed)

    @cached_property
    def opened_tokens(self) -> int:
        """A section opens to its children's gists."""
        if self.children:
            return sum(child.closed_tokens for child in self.children)
        return count_tokens(f"<page {self.id}>\n\n") + self.page.tokens


class Memory:
    """One source at one budget. Gists are made when first needed, then serve every question."""

    def __init__(self, pages: Sequence[Page], budget: int) -> None:
        import asyncio  # not at the top: the settings import this module, and `--help` must be quick

        self.budget = budget
        fitted = [part for page in pages for part in _fit(page, page_limit(budget))]
        self.leaves = [Entry(number, number, page) for number, page in enumerate(fitted, 1)]
        self.pages = [leaf.page for leaf in self.leaves]
        self.entries = {leaf.id: leaf for leaf in self.leaves}
        self._outlines: dict[float, Sequence[Entry]] = {}
        self._smaller: Memory | None = None
        self._gisting = asyncio.Lock()
        self._gisted = False

    @cached_property
    def tokens(self) -> int:
        """What showing every page would cost."""
        return sum(leaf.opened_tokens for leaf in self.leaves)

    @cached_property
    def words(self) -> int:
        return sum(count_words(page.text) for page in self.pages)

    def within(self, budget: int) -> "Memory":
        """This memory, or one of the same pages for a budget that has shrunk."""
        if budget >= self.budget:
            return self
        if self._smaller is None or self._smaller.budget != budget:
            self._smaller = Memory(self.pages, budget)
        return self._smaller

    async def outline(self, gister: Gister, share: float) -> Sequence[Entry]:
        """Entries that cover every page, with gists that take at most `share` of the budget."""
        async with self._gisting:
            if not self._gisted:
                await self._gist(gister, self.leaves)
                self._gisted = True
            if share not in self._outlines:
                level: Sequence[Entry] = self.leaves
                allowance = self.budget * share
                while len(level) > 1 and sum(entry.closed_tokens for entry in level) > allowance:
                    level = await self._sections(gister, level, allowance)
                self._outlines[share] = level
        return self._outlines[share]

    async def _sections(self, gister: Gister, level: Sequence[Entry], allowance: float) -> list[Entry]:
        sizes = [entry.closed_tokens for entry in level]
        section_size = 1.3 * sum(sizes) / len(sizes)  # a section's gist runs a little longer
        wanted = max(1, int(allowance / section_size))
        # Twice the mean lets a region stay whole. A section must open within half the budget.
        limit = min(self.budget // 2, 2 * max(sum(sizes) / wanted, *sizes))
        groups = [level[run] for run in merge(sizes, [entry.page.seam for entry in level], limit, wanted)]
        merged = [self._section(group) if len(group) > 1 else group[0] for group in groups]
        new = [entry for entry, group in zip(merged, groups, strict=True) if len(group) > 1]
        await self._gist(gister, new)
        self.entries |= {entry.id: entry for entry in new}
        return merged

    def _section(self, children: Sequence[Entry]) -> Entry:
        first, last = children[0].first, children[-1].last
        gists = "\n".join(child.gist for child in children)
        page = Page(gists, seam=children[0].page.seam, parts=tuple(self.pages[first - 1 : last]))
        return Entry(first, last, page, children)

    async def _gist(self, gister: Gister, entries: Sequence[Entry]) -> None:
        limit = self.budget // 16
        gists = await gister.gist([entry.page for entry in entries], limit)
        if len(gists) != len(entries):
            raise InputError(f"{type(gister).__name__} gave {len(gists)} gists for {len(entries)} pages")
        for entry, gist in zip(entries, gists, strict=True):
            entry.gist = clip(as_data(gist), limit)


def _fit(page: Page, limit: int) -> Iterator[Page]:
    """Whatever a paginator returns, no page forges a tag or outgrows the budget."""
    text = as_data(page.text)
    if text == page.text and page.tokens <= limit:
        yield page
    else:
        yield from (replace(page, text=piece) for piece in wrap(text, limit))
