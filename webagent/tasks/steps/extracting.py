"""Playing an `extract`: its values are read from their recorded places, or else found anew."""

import json
from collections.abc import Mapping
from typing import Any

from webagent.agent.extraction import keep
from webagent.errors import Mismatch, Stopped
from webagent.language.data import fill
from webagent.page.structure import Structure
from webagent.tasks.replay import fields
from webagent.tasks.replay.recording import RecordedStep
from webagent.tasks.steps.base import PlayedStep


class ExtractStep(PlayedStep):
    async def decide(self) -> None:
        if not self.agent.engine.chat:
            raise Stopped("it needs a chat model, and none is named")
        wanted = self.step.wanted
        values = await self.tab.extract({"schema": _filled(wanted, self.variables)})
        assert self.agent.last_tree
        self.recorded = fields.record(self.finder(Structure(self.agent.last_tree)), wanted, values)
        self.variables |= as_variables(values)

    async def replay(self, recorded: RecordedStep) -> None:
        try:
            async with self.noted() as step:
                step.mode = "replayed"
                values = await self.until(lambda finder: fields.replay(finder, self.step.wanted, recorded))
                keep(self.agent, step, values)
            self.variables |= as_variables(values)
        except Mismatch as mismatch:
            async with self.healing(mismatch):
                await self.decide()
            self.heals.append(str(mismatch))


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
