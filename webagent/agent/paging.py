"""Getting to more of a list, by its pager or by scrolling, and telling its new records from those read."""

import asyncio
import time
from collections.abc import Sequence
from dataclasses import dataclass

from webagent.agent.agent import POLL_SECONDS, Agent
from webagent.errors import Stopped
from webagent.extraction.lists import ListMapping, Record, records_of
from webagent.page.controls import Control
from webagent.page.pager import is_more, pager_of
from webagent.page.structure import Structure
from webagent.page.tree import Node
from webagent.targets.actions import Action

_IDLE_SCROLLS = 200  # that bring nothing new, before we give up
_LOAD_SECONDS = 1.0  # for a list to grow at its end; most do not, so this is always waited


@dataclass
class ListPage:
    """A list as it stands on the page now."""

    page: Structure
    records: list[Record]
    known: int = 0  # how many of the first records have been read before

    @property
    def pager(self) -> Control | None:
        nodes = [node for record in self.records for node in record]
        return pager_of(self.page, nodes) if nodes else None

    @property
    def goes_on(self) -> bool:
        """Whether the page shows a sign of more."""
        holders = self.records[0][0].ancestors() if self.records else ()
        return self.pager is not None or any(":more" in node.attrs for node in holders)


class Pager:
    def __init__(self, agent: Agent, mapping: ListMapping, first: ListPage) -> None:
        self.agent, self.mapping, self.current = agent, mapping, first
        self._seen = [_identities(first.records)]
        self._has_pages = first.pager is not None and not is_more(first.pager)

    async def turn(self) -> ListPage | None:
        """The list once it has new records; None at its end."""
        if self._has_pages and not self.current.goes_on:
            return None  # the last page, which scrolling will not lengthen
        pager = self.current.pager
        found = await (self._click(pager) if pager else self._scroll())
        if found:
            self.current = found
            self._seen.append(_identities(found.records))
        return found

    async def _click(self, pager: Control) -> ListPage | None:
        await self._act(Action("click", pager.ref))
        return await self._new_records(self.agent.wait, is_continued=is_more(pager))

    async def _scroll(self) -> ListPage | None:
        holders = self.current.records[0][0].ancestors() if self.current.records else ()
        ref = next((node.ref for node in holders if ":scroll" in node.attrs), "")
        for _ in range(_IDLE_SCROLLS):
            is_at_end = bool(await self._act(Action("scroll", ref, "down")))
            seconds = min(self.agent.wait, _LOAD_SECONDS) if is_at_end else 0
            found = await self._new_records(seconds, is_continued=True)
            if found or is_at_end:
                return found
        return None

    async def _act(self, action: Action) -> str:
        async with self.agent.step("go to more of the list") as step:
            await self.agent.act(step, self.current.page.root, action)
            if step.error:
                raise Stopped(f"the rest of the list is out of reach: {step.error}")
        return step.result

    async def _new_records(self, seconds: float, *, is_continued: bool) -> ListPage | None:
        """`is_continued`: the list may begin with any of the records that it ended with before."""
        deadline = time.monotonic() + seconds
        while True:
            is_last_try = time.monotonic() >= deadline
            page = Structure(await self.agent.session.snapshot(details=True))
            records = records_of(page, self.mapping)
            now, before = _identities(records), self._seen[-1]
            known = _overlap(before, now)
            if not is_continued and known < len(before):
                known = 0  # a row may well come twice, on either side of a page break
            if known < len(now) and now not in self._seen:
                return ListPage(page, records, known)
            if is_last_try:
                return None
            await asyncio.sleep(POLL_SECONDS)


def _overlap(before: Sequence[str], now: Sequence[str]) -> int:
    sizes = range(min(len(before), len(now)), 0, -1)
    return next((size for size in sizes if before[-size:] == now[:size]), 0)


def _identities(records: Sequence[Record]) -> list[str]:
    return ["".join(map(_identity, record)) for record in records]


def _identity(node: Node | str) -> str:
    """Its words and links, with times as stated, since "a minute ago" moves on."""
    if isinstance(node, str):
        return node.strip()
    return node.attrs.get("datetime") or node.attrs.get("href", "") + "".join(map(_identity, node.children))
