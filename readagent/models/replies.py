"""Replies of a given form: the schema that we send, and its JSON in whatever comes back."""

import json
import re
from itertools import islice
from typing import Any, TypeVar

from pydantic import BaseModel, ValidationError

M = TypeVar("M", bound=BaseModel)

# Some servers leave out the opening tag, and a reply cut at the cap lacks the closing one.
_THINKING = re.compile(r"\A.*</think>|<think>.*\Z", re.DOTALL)
_MAX_STARTS = 50
# Each server refuses some of the other keywords, and we check the reply against them all ourselves.
_SHAPE = {"$defs", "$ref", "anyOf", "const", "description", "enum", "items", "properties", "type"}


def strict_schema(schema: dict[str, Any] | bool) -> dict[str, Any]:
    """The shape of a JSON schema, as OpenAI's strict mode wants it: every field required, and no others."""
    if not isinstance(schema, dict):  # `true` allows anything
        return {}
    strict = {key: value for key, value in schema.items() if key in _SHAPE}
    for key in ("properties", "$defs"):
        if key in strict:
            strict[key] = {name: strict_schema(part) for name, part in strict[key].items()}
    if "items" in strict:
        strict["items"] = strict_schema(strict["items"])
    if "anyOf" in strict:
        strict["anyOf"] = [strict_schema(part) for part in strict["anyOf"]]
    if "properties" in strict:
        strict |= {"required": list(strict["properties"]), "additionalProperties": False}
    return strict


def without_thinking(reply: str) -> str:
    return _THINKING.sub("", reply).strip()


def parse_reply(reply: str, form: type[M]) -> M:
    """The first JSON object in `reply` that is a valid `form`; else a ValueError that says what to mend."""
    fields = {field.alias or name: field for name, field in form.model_fields.items()}
    problems = []
    for brace in islice(re.finditer(r"\{", reply), _MAX_STARTS):
        try:
            found, _ = json.JSONDecoder(strict=False).raw_decode(reply, brace.start())
            if found.keys() & fields.keys():
                # Models write null for a field they have no use for; that means its default.
                unused = {key for key in fields if found.get(key) is None and not fields[key].is_required()}
                return form.model_validate({key: found[key] for key in found.keys() - unused})
            problems.append(f"it lacks the keys {', '.join(fields)}")
        except ValidationError as error:
            first = error.errors()[0]
            problems.append(f"{'.'.join(map(str, first['loc']))} {first['msg']}".strip())
        except (json.JSONDecodeError, RecursionError):
            continue
    raise ValueError(problems[0] if problems else "it holds no complete JSON object")
