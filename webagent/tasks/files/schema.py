"""The JSON Schema of a task file, for editors. `python -m webagent.tasks.files.schema` prints it."""

import json
from typing import Any

from webagent.browser.settings import CONTEXT_OPTIONS
from webagent.tasks.files.steps import KINDS
from webagent.tasks.files.taskfile import Task


def json_schema() -> dict[str, Any]:
    schema = _as_editors_read_it(Task.model_json_schema())
    schema["properties"]["browser"]["propertyNames"] = {"enum": list(CONTEXT_OPTIONS)}
    schema["$defs"]["TaskStep"]["oneOf"] = [{"required": [kind]} for kind in KINDS]
    return {"$schema": "https://json-schema.org/draft/2020-12/schema", **schema}


def _as_editors_read_it(schema: Any) -> Any:
    """We read 12 and true as text where text is wanted, but an editor's YAML gives them types."""
    if isinstance(schema, list):
        return [_as_editors_read_it(part) for part in schema if part != {"type": "null"}]
    if not isinstance(schema, dict):
        return schema
    kept = {key: _as_editors_read_it(part) for key, part in schema.items() if key not in ("title", "default")}
    if kept.get("type") == "string":
        kept["type"] = ["string", "number", "boolean"]
    if len(kept.get("anyOf", ())) == 1:
        kept |= kept.pop("anyOf")[0]
    return kept


if __name__ == "__main__":
    print(json.dumps(json_schema(), indent=1))
