"""Gists that cover any runs of closed pages, as finely as the room allows."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Protocol, runtime_checkable

from readagent.errors import InputError
from readagent.models.tokens import clip, count_tokens
from readagent.pages import Gister, Page, merge
from readagent.safe_text import as_data

LEAST_TOKENS = 16  # of a gist with its tag
_SKETCH_TOKENS = 36  # with less, tags would crowd out the words; with more, runs would be too long to open
_UNEVEN = 1.5  # how far a run may outgrow the mean, so that a region stays whole


@dataclass(eq=False)
class Entry:
    """A page, or a section of neighbouring pages. Numbers count pages from 1."""

    first: int
    last: int
    page: Page
    gist: str = ""

    @property
    def id(self) -> str:
        return f"{self.first}-{self.last}" if self.last > self.first else str(self.first)

    @property
    def closed(self) -> str:
        return f"<gist {self.id}> {self.gist}\n"

    @property
    def opened(self) -> str:
        return f"<page {self.id}>\n{self.page.text}\n"

    @property
    def closed_tokens(self) -> int:
        return count_tokens(self.closed)

    @cached_property
    def opened_tokens(self) -> int:
        return count_tokens(f"<page {self.id}>\n\n") + self.page.tokens


Run = Sequence[Entry]  # of neighbours


def section(run: Run, gist: str = "") -> Entry:
    """One entry for them all. Its text is their gists."""
    parts = tuple(part for entry in run for part in entry.page.parts or [entry.page])
    page = Page("\n".join(entry.gist for entry in run), run[0].page.seam, parts=parts)
    return Entry(run[0].first, run[-1].last, page, gist)


class Gists(Protocol):
    @property
    def tokens(self) -> int:
        """The room that they take when every page is closed."""

    def cover(self, runs: Sequence[Run], room: int) -> list[Entry]:
        """Each page of `runs` is in one entry. `room` must hold LEAST_TOKENS for each run."""


@runtime_checkable
class Sketcher(Protocol):
    """A gister so quick that each view can have gists made to its measure."""

    def sketch(self, sections: Sequence[Sequence[Page]], limit: int) -> Sequence[str]:
        """What sets each section apart from the others, within `limit` tokens in all."""


@dataclass(frozen=True)
class SketchedGists:
    sketcher: Sketcher
    tokens: int

    def cover(self, runs: Sequence[Run], room: int) -> list[Entry]:
        entries = [section(group) for group in _groups(runs, room)]
        limit = room - _tokens(entries)
        for entry, gist in zip(
            entries, self.sketcher.sketch([entry.page.parts for entry in entries], limit), strict=True
        ):
            entry.gist = as_data(gist)
        return _clipped(entries, room)


@dataclass(frozen=True)
class _Levels:
    levels: Sequence[Run]  # the pages, then ever larger sections of them

    @property
    def tokens(self) -> int:
        return _tokens(self.levels[-1])

    def cover(self, runs: Sequence[Run], room: int) -> list[Entry]:
        chosen = runs
        for level in self.levels[1:]:
            coarser = [list(_trimmed(level, run)) for run in runs]
            # Runs that are told as one would leave the reader no smaller part to ask for.
            if sum(map(_tokens, chosen)) > room and sum(map(len, coarser)) > len(runs):
                chosen = coarser
        entries = [entry for run in chosen for entry in run]
        if room < min(_tokens(entries), LEAST_TOKENS * len(entries)):
            entries = [section(group, " ".join(one.gist for one in group)) for group in _groups(chosen, room)]
        return _clipped(entries, room)


class StoredGists:
    """Those of a gister that takes time or money: made once, for the pages and for sections of them."""

    def __init__(self, leaves: Run, budget: int) -> None:
        import asyncio  # not at the top: the settings import this module, and `--help` must be quick

        self._leaves, self._budget = leaves, budget
        self._made: dict[int, _Levels] = {}  # by allowance
        self._gisting = asyncio.Lock()

    async def within(self, gister: Gister, allowance: int) -> Gists:
        async with self._gisting:
            if not self._made:
                await self._gist(gister, self._leaves)
            if allowance not in self._made:
                levels = [self._leaves]
                while len(levels[-1]) > 1 and _tokens(levels[-1]) > allowance:
                    levels.append(await self._sections(gister, levels[-1], allowance))
                self._made[allowance] = _Levels(levels)
        return self._made[allowance]

    async def _sections(self, gister: Gister, level: Run, allowance: int) -> list[Entry]:
        sizes = [entry.closed_tokens for entry in level]
        section_size = 1.3 * sum(sizes) / len(sizes)  # a section's gist runs a little longer
        wanted = max(1, int(allowance / section_size))
        # Twice the mean lets a region stay whole. A section's gists must fit in half the budget.
        limit = min(self._budget // 2, 2 * max(sum(sizes) / wanted, *sizes))
        groups = [level[run] for run in merge(sizes, [entry.page.seam for entry in level], limit, wanted)]
        merged = [section(group) if len(group) > 1 else group[0] for group in groups]
        await self._gist(gister, [one for one, group in zip(merged, groups, strict=True) if len(group) > 1])
        return merged

    async def _gist(self, gister: Gister, entries: Run) -> None:
        limit = self._budget // 16
        gists = await gister.gist([entry.page for entry in entries], limit)
        if len(gists) != len(entries):
            raise InputError(f"{type(gister).__name__} gave {len(gists)} gists for {len(entries)} pages")
        for entry, gist in zip(entries, gists, strict=True):
            entry.gist = clip(as_data(gist), limit)


def _tokens(entries: Run) -> int:
    return sum(entry.closed_tokens for entry in entries)


def _trimmed(level: Run, run: Run) -> Iterator[Entry]:
    """The sections of a level, cut to the pages of `run`."""
    start = run[0].first
    for entry in level:
        first, last = max(entry.first, start), min(entry.last, run[-1].last)
        if first <= last:
            yield run[first - start] if first == last else replace(entry, first=first, last=last)


def _groups(runs: Sequence[Run], room: int) -> Iterator[Run]:
    """The runs, cut at their strongest seams into as many groups as there is room to tell of."""
    sizes = [[entry.opened_tokens for entry in run] for run in runs]
    cuts_per_token = (room - LEAST_TOKENS * len(runs)) / _SKETCH_TOKENS / sum(map(sum, sizes))
    for run, tokens in zip(runs, sizes, strict=True):
        wanted = 1 + max(0, int(cuts_per_token * sum(tokens)))
        seams = [entry.page.seam for entry in run]
        yield from (run[part] for part in merge(tokens, seams, _UNEVEN * sum(tokens) / wanted, wanted))


def _clipped(entries: Run, room: int) -> list[Entry]:
    """Within `room`: the longest gists are cut, to one length."""
    fitted = []
    for done, entry in enumerate(sorted(entries, key=lambda entry: entry.closed_tokens)):
        if entry.closed_tokens > (share := room // (len(entries) - done)):
            limit = share - replace(entry, gist="").closed_tokens
            entry = replace(entry, gist=clip(entry.gist, limit) if limit > 2 else "")
        room -= entry.closed_tokens
        fitted.append(entry)
    return sorted(fitted, key=lambda entry: entry.first)
