"""An extraction as a step."""

from collections.abc import Mapping
from typing import Any

from readagent.errors import InputError
from webagent.agent.agent import Agent
from webagent.agent.trajectory import Step
from webagent.reading.brief import Brief
from webagent.reading.schemas import Schema


async def run_extraction(agent: Agent, schema: Schema) -> dict[str, Any]:
    from webagent.reading.extract import extract  # jsonschema is slow to import, and a replay needs none

    if not schema.get("properties"):
        raise InputError("there is nothing to extract: give fields, a pydantic model, or a list of them")
    async with agent.step(f"extract {', '.join(schema['properties'])}") as step:
        step.action, step.text = "extract", ", ".join(schema["properties"])
        values = await extract(await agent.look(Brief(step.task)), schema)
        keep(agent, step, values)
        await agent.photograph(step)
    return values


def keep(agent: Agent, step: Step, values: dict[str, Any]) -> None:
    agent.trajectory.extracted |= values
    step.result = "; ".join(summarised(values))


def summarised(values: Mapping[str, object]) -> list[str]:
    """Extracted values for people, each list by its length alone."""
    return [
        f"{name} = {len(value):,} items" if isinstance(value, list) else f"{name} = {value}"
        for name, value in values.items()
    ]
