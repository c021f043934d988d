"""A goal's answer as a value of the type that was asked for."""

from typing import Any

from pydantic import PydanticUserError, TypeAdapter, ValidationError

from readagent.errors import InputError


def answer_form(kind: Any) -> TypeAdapter[Any]:
    try:
        form: TypeAdapter[Any] = TypeAdapter(kind)
        form.json_schema()
    except (PydanticUserError, NameError, SyntaxError):
        raise InputError(f"an answer must be of a type that JSON can give, not {kind!r}") from None
    return form


def typed_answer(form: TypeAdapter[Any], answer: str) -> Any:
    try:
        return form.validate_json(answer)
    except ValidationError as error:
        if error.errors()[0]["type"] not in ("json_invalid", "string_type"):
            raise
        return form.validate_python(answer)  # text or a date, without JSON's quotes
