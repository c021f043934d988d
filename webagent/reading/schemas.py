"""What a user asks to extract, as the JSON schema of an object, and the values back in that shape."""

from collections.abc import Mapping
from typing import Any

from pydantic import PydanticUserError, TypeAdapter, ValidationError

from readagent.errors import AgentError, InputError

Schema = dict[str, Any]


def schema_of(wanted: Any) -> Schema:
    """`wanted` is {field: description}, {"schema": a JSON schema}, or a type. A list becomes `items`."""
    if not isinstance(wanted, Mapping):
        schema = _schema_of_type(wanted)
    elif isinstance(wanted.get("schema"), dict):
        schema = wanted["schema"]
    else:
        properties = {name: {"type": "string", "description": about} for name, about in wanted.items()}
        schema = {"type": "object", "properties": properties, "required": list(wanted)}
    if schema.get("type") == "array":
        return {"type": "object", "properties": {"items": schema}, "$defs": schema.get("$defs", {})}
    return schema


def shaped(values: dict[str, Any], wanted: Any) -> Any:
    if isinstance(wanted, Mapping):
        return values
    adapter: TypeAdapter[Any] = TypeAdapter(wanted)
    try:
        if adapter.json_schema().get("type") == "array":
            return adapter.validate_python(values["items"])
        required = adapter.json_schema().get("required", ())
        given = {name: value for name, value in values.items() if value is not None or name in required}
        return adapter.validate_python(given)
    except ValidationError as error:
        first = error.errors()[0]
        place = ".".join(map(str, first["loc"]))
        raise AgentError(f"what the page gives does not fit {place or 'the type'}: {first['msg']}") from error


def _schema_of_type(wanted: Any) -> Schema:
    try:
        return TypeAdapter(wanted).json_schema()
    except (PydanticUserError, NameError, SyntaxError):
        raise InputError(
            f"extract takes a pydantic model, a list of them, or {{field: description}}, not {wanted!r}"
        ) from None
