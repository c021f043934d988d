"""Values read off a page by the chat model. Every chunk is read, so that a list comes back whole."""

import json
from collections.abc import Sequence
from typing import Any

from jsonschema import Draft202012Validator
from jsonschema.exceptions import best_match
from pydantic import BaseModel, Field, create_model, model_validator
from referencing import Registry
from referencing.exceptions import Unresolvable

from readagent.errors import AgentError, InputError
from readagent.pages import Scorer
from readagent.safe_text import as_data
from webagent.reading.fold import Part, fold
from webagent.reading.look import Look
from webagent.reading.schemas import Schema

REPLY_SHARE = 3  # rows take this many times as many tokens in JSON as on the page


async def extract(look: Look[Scorer], schema: Schema) -> dict[str, Any]:
    """An object that fits `schema`. Its lists are joined over the parts; other values are carried along."""
    engine = look.engine
    chat, form, properties = engine.require_chat("`extract`"), _form(schema), schema["properties"]
    lists = [name for name, kind in properties.items() if _is_list(kind)]

    def single_values(replies: Sequence[dict[str, Any]]) -> dict[str, Any]:
        given = (pair for reply in replies for pair in reply.items())
        return {name: value for name, value in given if name not in lists and value not in (None, "")}

    async def read(part: Part, earlier: Sequence[dict[str, Any]]) -> dict[str, Any]:
        found = single_values(earlier)
        prompt = engine.prompts.render(
            "extract",
            schema=json.dumps(_for_one_part(schema), ensure_ascii=False),
            lists=bool(lists),
            found=as_data(json.dumps(found, ensure_ascii=False)) if found else "",
            number=part.number,
            parts=part.count,
            context=part.context,
        )
        cap = REPLY_SHARE * engine.budget if lists else 800
        return (await chat.fill(form, prompt, cap=cap)).model_dump(by_alias=True)

    replies = await fold(look, read, engine.settings.workers if len(lists) == len(properties) else 1)
    values = single_values(replies)
    values |= {name: [item for reply in replies for item in reply[name] or ()] for name in lists}
    if missing := [name for name in schema.get("required", ()) if name not in values]:
        values |= dict.fromkeys(missing)
        if problem_with(values, schema):
            raise AgentError(f"the page does not give {', '.join(missing)}")
    if problem := problem_with(values, schema):
        raise AgentError(f"what the page gives does not fit the schema: {problem}")
    return {name: values.get(name) for name in properties}


def problem_with(value: object, schema: Schema) -> str:
    try:  # with an empty registry, a $ref fetches nothing
        error = best_match(Draft202012Validator(schema, registry=Registry()).iter_errors(value))
    except Unresolvable as unresolved:
        raise InputError(f"the schema refers to {unresolved.ref}, which is not in it") from unresolved
    return f"{error.json_path}: {error.message[:200]}" if error else ""


def _is_list(kind: Schema | bool) -> bool:
    return isinstance(kind, dict) and "array" in kind.get("type", "")


def _for_one_part(schema: Schema) -> Schema:
    """A part may hold any of the values, or none, and a list of any length."""
    properties = {
        name: {key: rule for key, rule in kind.items() if key != "minItems"}
        if _is_list(kind)
        else {"anyOf": [kind if isinstance(kind, dict) else {}, {"type": "null"}]}
        for name, kind in schema["properties"].items()
    }
    definitions = {"$defs": schema["$defs"]} if schema.get("$defs") else {}
    return {"type": "object", "properties": properties, **definitions}


def _form(schema: Schema) -> type[BaseModel]:
    """The user's schema as the kind of class that the chat model fills in."""
    partial = _for_one_part(schema)

    class Form(BaseModel):
        @classmethod
        def model_json_schema(cls, *_: Any, **__: Any) -> Schema:
            return partial

        @model_validator(mode="before")
        @classmethod
        def _fits(cls, reply: dict[str, Any]) -> dict[str, Any]:
            for name, kind in schema["properties"].items():
                if (
                    type(reply.get(name)) in (int, float)
                    and kind is not True
                    and kind.get("type") == "string"
                ):
                    reply[name] = str(reply[name])
            if problem := problem_with(reply, partial):
                raise ValueError(problem)
            return reply

    fields: dict[str, Any] = {
        f"field_{number}": (Any, Field(None, alias=name)) for number, name in enumerate(schema["properties"])
    }
    return create_model("Values", __base__=Form, **fields)
