"""Values read off a page by the chat model. Every chunk is read, so that a list comes back whole."""

import json
import re
from collections.abc import Sequence
from typing import Any

from pydantic import BaseModel, Field, create_model, model_validator

from readagent.pages import Scorer
from readagent.safe_text import as_data
from webagent.extraction.fields import WantedField
from webagent.extraction.fold import Part, fold
from webagent.extraction.schemas import Schema, plain_type, problem_with
from webagent.reading.look import Look

REPLY_SHARE = 3  # rows take this many times as many tokens in JSON as on the page
_REF = re.compile(r"\[?(e\d+)(?: .*)?]?")


async def extract(look: Look[Scorer], schema: Schema) -> dict[str, Any]:
    """The values of `schema`, unchecked. Lists are joined over the parts; other values are carried along."""
    engine = look.engine
    chat, form, properties = engine.require_chat("`extract`"), _form(schema), schema["properties"]
    fields = {field.name: field for field in WantedField.all_of(schema, schema)}
    lists = [name for name, field in fields.items() if field.type == "array"]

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
    return {name: _with_addresses(values.get(name), field, schema, look) for name, field in fields.items()}


def _with_addresses(value: Any, field: WantedField, root: Schema, look: Look[Scorer]) -> Any:
    """A model sees no addresses, so it gives a link's ref. A field that it left out becomes null."""
    if isinstance(value, list):
        item = WantedField(field.name, plain_type(field.schema.get("items", True), root))
        return [_with_addresses(one, item, root, look) for one in value]
    if isinstance(value, dict):
        inner = WantedField.all_of(field.schema, root)
        return value | {one.name: _with_addresses(value.get(one.name), one, root, look) for one in inner}
    ref = _REF.fullmatch(value) if isinstance(value, str) and field.form == "link" else None
    if not ref:
        return value
    control = look.layout.controls.get(ref[1])
    return control.node.attrs.get("href") if control else None


def _for_one_part(schema: Schema) -> Schema:
    """A part may hold any of the values, or none, and a list of any length."""
    properties = {
        name: _lenient({key: rule for key, rule in kind.items() if key != "minItems"})
        if isinstance(kind, dict) and "array" in kind.get("type", "")
        else _or_null(kind)
        for name, kind in schema["properties"].items()
    }
    definitions = {name: _lenient(part) for name, part in schema.get("$defs", {}).items()}
    return {"type": "object", "properties": properties, **({"$defs": definitions} if definitions else {})}


def _lenient(part: Schema | bool) -> Schema:
    """Strict servers make every field required, so each may be null: else the model must invent it."""
    if not isinstance(part, dict):
        return {}
    part = dict(part)
    if "items" in part:
        part["items"] = _lenient(part["items"])
    if "anyOf" in part:
        part["anyOf"] = list(map(_lenient, part["anyOf"]))
    if "properties" in part:
        part["properties"] = {name: _or_null(inner) for name, inner in part["properties"].items()}
    return part


def _or_null(part: Schema | bool) -> Schema:
    return {"anyOf": [_lenient(part), {"type": "null"}]}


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
                if type(reply.get(name)) in (int, float) and plain_type(kind, schema).get("type") == "string":
                    reply[name] = str(reply[name])
            if problem := problem_with(reply, partial):
                raise ValueError(problem)
            return reply

    fields: dict[str, Any] = {
        f"field_{number}": (Any, Field(None, alias=name)) for number, name in enumerate(schema["properties"])
    }
    return create_model("Values", __base__=Form, **fields)
