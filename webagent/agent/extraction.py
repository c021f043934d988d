"""An extraction as a step: by the page's structure, or by the chat model where no mapping is known yet."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from readagent.errors import AgentError, InputError
from readagent.pages import Scorer
from webagent.agent.agent import Agent
from webagent.agent.paging import ListPage, Pager
from webagent.agent.trajectory import Step
from webagent.browser.polling import tries
from webagent.browser.snapshot.statements import statements_of
from webagent.errors import Mismatch, Stopped
from webagent.extraction.extract import extract
from webagent.extraction.fields import WantedField, WantedList
from webagent.extraction.lists import ListMapping
from webagent.extraction.reader import StructureReader
from webagent.extraction.schemas import Schema, misfit
from webagent.extraction.subject import MainSubject
from webagent.page.layout import lay_out
from webagent.page.structure import Structure
from webagent.reading.brief import Brief
from webagent.reading.look import Look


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
        if problem := misfit(done.values, schema):
            raise AgentError(problem)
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
        reader = await self._first_page()
        for wanted in self.lists:
            if await self._pager(wanted, reader).rewind():
                reader = await self._first_page()
        values, remarks = self.done.values, self.done.remarks
        remarks += [f"{one.name} is not on the page" for one in self.singles if values[one.name] is None]
        for wanted in self.lists:
            rows, pager = values[wanted.name], self._pager(wanted, reader)
            try:
                while not (limit and len(rows) >= limit) and (found := await pager.more(pages)):
                    rows += await self._further_rows(wanted, found, rows)
            except Stopped as error:
                raise Stopped(f"the list breaks off after {len(rows):,} items: {error}") from error
            if pager.goes_on or len(rows) > (limit or len(rows)):
                remarks.append(f"more may follow these {len(rows[:limit]):,} items")
            rows = reader.settled(wanted, rows) if wanted.name in self.done.lists else rows
            values[wanted.name] = rows[:limit]
            remarks += wanted.gaps(values[wanted.name])
        return self.done

    def _pager(self, wanted: WantedList, reader: StructureReader) -> Pager:
        mapping = self.done.lists.get(wanted.name) or reader.main_list() or ListMapping(place="")
        return Pager(
            self.agent, mapping, reader.page, lambda page: StructureReader(page).shows_empty_list(wanted)
        )

    async def _first_page(self) -> StructureReader:
        """What must be there is waited for; what may be missing, only while something is happening."""
        session = self.agent.session
        async for is_last_try in tries(self.agent.wait):
            is_idle = await session.status.is_idle()
            reader = StructureReader(Structure(await session.snapshot(details=True)))
            try:
                await (self._read_by_model(reader) if self.uses_model else self._read_by_structure(reader))
            except Mismatch:
                if is_last_try:
                    raise
                continue
            if any(value not in (None, []) for value in self.done.values.values()):
                break
            if problem := await session.http_error():
                raise Stopped(problem)
            if self.uses_model or (is_idle and not misfit(self.done.values, self.schema)):
                break
        return reader

    async def _read_by_structure(self, reader: StructureReader) -> None:
        if self.singles:
            subject = MainSubject(reader, await statements_of(self.agent.session))
            self.done.values |= {one.name: subject.value(one) for one in self.singles}
        for wanted in self.lists:
            mapping = self.known.get(wanted.name) or reader.find_list(wanted)
            rows = self.done.values[wanted.name] = reader.rows(wanted, mapping) if mapping else []
            if not rows and not reader.shows_empty_list(wanted):
                names = ", ".join(one.name for one in wanted.fields)
                raise Mismatch(f"no list on the page gives {names}" + (" as recorded" if self.known else ""))
            if mapping:
                self.done.lists[wanted.name] = mapping
                lost = [name for name in mapping.fields if not any(wanted.has(row, name) for row in rows)]
                if lost and rows and self.known:
                    raise Mismatch(f"the list no longer gives {', '.join(lost)} as recorded")

    async def _read_by_model(self, reader: StructureReader) -> None:
        self.done.values, may_select = await extract(await self._look(reader), self.schema)
        for wanted in () if may_select else self.lists:
            if mapping := reader.list_giving(wanted, self.done.values[wanted.name]):
                self.done.lists[wanted.name] = mapping
                self.done.values[wanted.name] = reader.rows(wanted, mapping)

    async def _further_rows(self, wanted: WantedList, found: ListPage, earlier: list[Any]) -> list[Any]:
        reader = StructureReader(found.page)
        if mapping := self.done.lists.get(wanted.name):
            mapping = self.done.lists[wanted.name] = reader.completed(wanted, mapping)
            rows = reader.rows(wanted, mapping, found.known)
            if rows or found.known or reader.shows_empty_list(wanted):
                return rows
            raise Stopped("the list is no longer on the page")
        only = {**self.schema, "properties": {wanted.name: self.schema["properties"][wanted.name]}}
        values, _ = await extract(await self._look(reader), only)
        return [row for row in values[wanted.name] if not (found.known and row in earlier)]

    async def _look(self, reader: StructureReader) -> Look[Scorer]:
        about = " ".join(f"{one.name} {one.description}" for one in self.singles)
        return await self.agent.look(Brief(about.replace("_", " ") or "extract"), lay_out(reader.page.root))


def keep(agent: Agent, step: Step, values: dict[str, Any]) -> None:
    agent.trajectory.extracted |= values
    step.result = "; ".join(summarised(values))


def summarised(values: Mapping[str, object]) -> list[str]:
    """Extracted values for people, each list by its length alone."""
    return [
        f"{name} = {len(value):,} items" if isinstance(value, list) else f"{name} = {value}"
        for name, value in values.items()
    ]
