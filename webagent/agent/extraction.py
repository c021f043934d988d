"""An extraction as a step: by the page's structure, or by the chat model where no mapping is known yet."""

import asyncio
import time
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from readagent.errors import InputError
from webagent.agent.agent import POLL_SECONDS, Agent
from webagent.agent.paging import ListPage, Pager
from webagent.agent.trajectory import Step
from webagent.errors import Mismatch
from webagent.extraction.extract import extract
from webagent.extraction.fields import WantedField, WantedList
from webagent.extraction.lists import ListMapping
from webagent.extraction.reader import StructureReader
from webagent.extraction.schemas import Schema, check_values
from webagent.page.structure import Structure
from webagent.reading.brief import Brief


@dataclass
class Extraction:
    values: dict[str, Any] = field(default_factory=dict)
    lists: dict[str, ListMapping] = field(default_factory=dict)  # those that can be read again with no model
    remarks: list[str] = field(default_factory=list)  # what is missing, and where a list was cut


async def run_extraction(
    agent: Agent,
    schema: Schema,
    *,
    pages: int = 1,
    limit: int | None = None,
    known: Mapping[str, ListMapping] | None = None,
) -> Extraction:
    """The lists in `known` are read with no model; if one no longer fits the page, that is a Mismatch."""
    if not schema.get("properties"):
        raise InputError("there is nothing to extract: give fields, a pydantic model, or a list of them")
    if pages < 1 or (limit is not None and limit < 1):
        raise InputError("pages and limit must be 1 or more")
    extractor = _Extractor(agent, schema, known or {})
    if pages > 1 and len(extractor.lists) != 1:
        raise InputError(f"pages can be followed for one list, and {len(extractor.lists)} are asked for")
    async with agent.step(f"extract {', '.join(schema['properties'])}") as step:
        step.action, step.text = "extract", ", ".join(schema["properties"])
        step.mode = "replayed" if known else ""
        try:
            done = await extractor.run(pages, limit)
        finally:
            step.number = len(agent.trajectory.steps) + 1  # after the steps that turned the pages
        check_values(done.values, schema)
        keep(agent, step, done.values)
        step.note = "; ".join(done.remarks)
        step.result = "; ".join([step.result, *done.remarks])
        await agent.photograph(step)
    return done


class _Extractor:
    def __init__(self, agent: Agent, schema: Schema, known: Mapping[str, ListMapping]) -> None:
        self.agent, self.schema, self.known = agent, schema, known
        fields = WantedField.all_of(schema, schema)
        self.singles = [one for one in fields if one.type != "array"]
        self.lists = [WantedList.of(one, schema) for one in fields if one.type == "array"]
        self.uses_model = bool(agent.engine.chat) and not known
        self.done = Extraction(dict.fromkeys(schema["properties"]))

    async def run(self, pages: int, limit: int | None) -> Extraction:
        reader = await (self._first_page_by_model() if self.uses_model else self._first_page())
        self.done.remarks += [f"{one.name} is not on the page" for one in self.singles if self._lacks(one)]
        for wanted in self.lists:
            rows = self.done.values[wanted.name]
            goes_on = await self._follow(wanted, reader, pages, limit)
            if goes_on or len(rows) > (limit or len(rows)):
                self.done.remarks.append(f"more may follow these {len(rows[:limit]):,} items")
            self.done.values[wanted.name] = rows[:limit]
            self.done.remarks += wanted.gaps(rows[:limit])
        return self.done

    def _lacks(self, single: WantedField) -> bool:
        return self.done.values[single.name] is None

    async def _reader(self) -> StructureReader:
        return StructureReader(Structure(await self.agent.session.snapshot(details=True)), self.agent.engine)

    async def _first_page(self) -> StructureReader:
        """Waits for a page that has nothing to give yet."""
        deadline = time.monotonic() + self.agent.wait
        while True:
            is_last_try = time.monotonic() >= deadline
            reader = await self._reader()
            self.done.values |= {one.name: reader.single_value(one) for one in self.singles}
            try:
                for wanted in self.lists:
                    self.done.values[wanted.name] = self._read_list(reader, wanted)
            except Mismatch:
                if is_last_try:
                    raise
            else:
                has_rows = any(self.done.values[wanted.name] for wanted in self.lists)
                if is_last_try or has_rows or not all(map(self._lacks, self.singles)):
                    return reader
            await asyncio.sleep(POLL_SECONDS)

    def _read_list(self, reader: StructureReader, wanted: WantedList) -> list[Any]:
        mapping = self.known.get(wanted.name) or reader.find_list(wanted)
        rows = reader.rows(wanted, mapping, reader.records(mapping)) if mapping else []
        if not rows and not reader.shows_empty_list(wanted):
            names = ", ".join(one.name for one in wanted.fields)
            raise Mismatch(f"no list on the page gives {names}" + (" as recorded" if self.known else ""))
        if mapping:
            self.done.lists[wanted.name] = mapping
            lost = [
                name for name in mapping.fields if rows and not any(wanted.has(row, name) for row in rows)
            ]
            if lost and self.known:
                raise Mismatch(f"the list no longer gives {', '.join(lost)} as recorded")
        return rows

    async def _first_page_by_model(self) -> StructureReader:
        reader = await self._reader()
        self.done.values = await self._ask_model(reader, self.schema)
        for wanted in self.lists:
            if mapping := reader.list_giving(wanted, self.done.values[wanted.name]):
                self.done.lists[wanted.name] = mapping
        return reader

    async def _ask_model(self, reader: StructureReader, schema: Schema) -> dict[str, Any]:
        return await extract(await self.agent.look(Brief("extract"), reader.page.root), schema)

    async def _follow(
        self, wanted: WantedList, reader: StructureReader, pages: int, limit: int | None
    ) -> bool:
        """Add the rows of further pages. Returns whether the list goes on after them."""
        rows = self.done.values[wanted.name]
        mapping = self.done.lists.get(wanted.name)
        followed = mapping or (reader.main_list() if pages > 1 else None)
        if followed is None:
            return False
        pager = Pager(self.agent, followed, ListPage(reader.page, reader.records(followed)))
        for _ in range(pages - 1):
            if limit and len(rows) >= limit:
                break
            offered = pager.current.pager
            if (found := await pager.turn()) is None:
                if offered:
                    self.done.remarks.append(f"{offered} led to no new items")
                return False
            reader = StructureReader(found.page, self.agent.engine)
            if mapping:
                mapping = self.done.lists[wanted.name] = reader.completed(wanted, mapping)
                rows += reader.rows(wanted, mapping, found.records[found.known :])
            else:
                rows += await self._more_by_model(wanted, reader, rows if found.known else [])
        return pager.current.goes_on

    async def _more_by_model(
        self, wanted: WantedList, reader: StructureReader, shown_again: list[Any]
    ) -> list[Any]:
        only = {**self.schema, "properties": {wanted.name: self.schema["properties"][wanted.name]}}
        values = await self._ask_model(reader, only)
        return [row for row in values[wanted.name] if row not in shown_again]


def keep(agent: Agent, step: Step, values: dict[str, Any]) -> None:
    agent.trajectory.extracted |= values
    step.result = "; ".join(summarised(values))


def summarised(values: Mapping[str, object]) -> list[str]:
    """Extracted values for people, each list by its length alone."""
    return [
        f"{name} = {len(value):,} items" if isinstance(value, list) else f"{name} = {value}"
        for name, value in values.items()
    ]
