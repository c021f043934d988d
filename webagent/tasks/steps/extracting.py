"""Playing an `extract`: its values are read from their recorded places, or else found anew."""

import json
from collections.abc import Collection, Mapping
from typing import Any

from webagent.agent.extraction import Extraction, keep, run_extraction
from webagent.errors import Mismatch
from webagent.extraction.lists import ListMapping
from webagent.extraction.schemas import Schema
from webagent.page.structure import Structure
from webagent.targets.data import fill
from webagent.tasks.replay import fields
from webagent.tasks.replay.recording import RecordedStep
from webagent.tasks.steps.base import PlayedStep


class ExtractStep(PlayedStep):
    async def decide(self) -> None:
        done = await self._extract(self.step.wanted, {})
        singles = _only(self.step.wanted, done.values.keys() - done.lists.keys())
        if singles["properties"]:
            page = Structure(await self.agent.snapshot())
            self.recorded = fields.record(self.today(page), singles, done.values)
        else:
            self.recorded = RecordedStep()
        if self.recorded and done.lists:
            self.recorded.lists = done.lists
            self.recorded.bind(self.step.wording, self.variables)

    async def replay(self, recorded: RecordedStep) -> None:
        wanted = self.step.wanted
        singles = _only(wanted, wanted["properties"].keys() - recorded.lists.keys())
        try:
            if singles["properties"]:
                async with self.noted() as step:
                    step.mode = "replayed"
                    values = await self.until(lambda today: fields.replay(today, singles, recorded))
                    keep(self.agent, step, values)
                self.variables |= as_variables(values)
            if recorded.lists:
                await self._extract(_only(wanted, recorded.lists), recorded.lists)
        except Mismatch as mismatch:
            async with self.healing(mismatch):
                await self.decide()
            self.heals.append(str(mismatch))

    async def _extract(self, wanted: Schema, known: Mapping[str, ListMapping]) -> Extraction:
        schema, step = _filled(wanted, self.variables), self.step
        done = await run_extraction(self.agent, schema, pages=step.pages, limit=step.limit, known=known)
        self.variables |= as_variables(done.values)
        return done


def _only(schema: Schema, names: Collection[str]) -> Schema:
    properties = {name: part for name, part in schema["properties"].items() if name in names}
    required = [name for name in schema.get("required", ()) if name in names]
    return {**schema, "properties": properties, "required": required}


def as_variables(values: Mapping[str, object]) -> dict[str, str]:
    def as_text(value: object) -> str:
        if value is None:
            return ""
        return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)

    return {name: as_text(value) for name, value in values.items()}


def _filled(value: Any, variables: dict[str, str]) -> Any:
    if isinstance(value, dict):
        return {key: _filled(part, variables) for key, part in value.items()}
    if isinstance(value, list):
        return [_filled(part, variables) for part in value]
    return fill(value, variables) if isinstance(value, str) else value
