"""Single extracted values, recorded by their place on the page and read from it again with no model."""

import re
from typing import Any

from webagent.errors import Mismatch
from webagent.tasks.replay.fingerprints import TEXT, Finder, Fingerprint
from webagent.tasks.replay.recorder import Recorder
from webagent.tasks.replay.recording import Take

_NUMBERS = {"integer": r"-?\d+", "number": r"-?\d+(\.\d+)?"}
_REPLAYABLE = {"type", "description", "title"}  # any other rule of a schema needs the validator


def record(finder: Finder, schema: dict[str, Any], values: dict[str, Any]) -> Take | None:
    """None unless every value stands on the page as it was extracted."""
    take = Take()
    for name, kind in schema["properties"].items():
        if kind is True or kind.keys() - _REPLAYABLE or kind.get("type") not in ("string", *_NUMBERS):
            return None
        value, about = values[name], f"{name.replace('_', ' ')} {kind.get('description', '')}"
        forms = [str(value), f"{value:.2f}"] if kind["type"] == "number" and value else [str(value)]
        places = next(filter(None, map(Recorder(finder, about).value, forms)), None)
        if value is None or not places:
            return None
        take.fields[name] = places
        take.only_for |= Take(fields={name: places}).bind(about, finder.variables).only_for
    return take


def replay(finder: Finder, schema: dict[str, Any], take: Take) -> dict[str, Any]:
    values: dict[str, Any] = {}
    for name, kind in schema["properties"].items():
        texts = {_read(finder, place) for place in take.fields.get(name, ())}
        if len(texts) != 1:
            raise Mismatch(f"the places that gave {name} no longer agree")
        values[name] = text = texts.pop()
        if form := _NUMBERS.get(kind["type"]):
            if not re.fullmatch(form, text):
                raise Mismatch(f'{name} is now "{text}", which is not a plain number')
            values[name] = float(text) if "." in text else int(text)
    return values


def _read(finder: Finder, place: Fingerprint) -> str:
    spot = finder.find(place)
    if place.role != TEXT:
        return finder.page.control(spot.node).value
    found = finder.value_pattern(place).fullmatch(spot.label)
    assert found
    return found["value"].strip()
