"""Single extracted values, recorded by their place on the page and read from it again with no model."""

import re
from typing import Any

from webagent.errors import Mismatch
from webagent.targets.data import names_in, phrase
from webagent.tasks.replay.describing import Describer
from webagent.tasks.replay.recorded_target import RecordedTarget
from webagent.tasks.replay.recording import RecordedStep
from webagent.tasks.replay.today import Today
from webagent.tasks.replay.wording import compares, telling_words

MAX_MENTIONS = 40  # of a value, which are looked at
MAX_PLACES = 3  # in which it is read again

_NUMBERS = {"integer": r"-?\d+", "number": r"-?\d+(\.\d+)?"}
_REPLAYABLE = {"type", "description", "title"}  # any other rule of a schema needs the validator


def record(today: Today, schema: dict[str, Any], values: dict[str, Any]) -> RecordedStep | None:
    """None unless every value stands on the page as it was extracted."""
    recorded = RecordedStep()
    for name, kind in schema["properties"].items():
        if kind is True or kind.keys() - _REPLAYABLE or kind.get("type") not in ("string", *_NUMBERS):
            return None
        value, about = values[name], f"{name.replace('_', ' ')} {kind.get('description', '')}"
        forms = [str(value), f"{value:.2f}"] if kind["type"] == "number" and value else [str(value)]
        places = next(filter(None, (_places_of(form, Describer(today, about)) for form in forms)), None)
        if value is None or not places:
            return None
        recorded.fields[name] = places
        recorded.only_for |= RecordedStep(fields={name: places}).bind(about, today.variables).only_for
    return recorded


def replay(today: Today, schema: dict[str, Any], recorded: RecordedStep) -> dict[str, Any]:
    values: dict[str, Any] = {}
    for name, kind in schema["properties"].items():
        texts = {_read(today, place) for place in recorded.fields.get(name, ())}
        if len(texts) != 1:
            raise Mismatch(f"the places that gave {name} no longer agree")
        values[name] = text = texts.pop()
        if form := _NUMBERS.get(kind["type"]):
            if not re.fullmatch(form, text):
                raise Mismatch(f'{name} is now "{text}", which is not a plain number')
            values[name] = float(text) if "." in text else int(text)
    return values


def _places_of(value: str, describer: Describer) -> list[RecordedTarget]:
    """Where the page says `value` as the step describes it; nowhere if that is in doubt."""
    page, about = describer.page, describer.literal
    fields = (control for control in map(page.control, page.targets) if control.typed)
    found = [describer.element(field.node) for field in fields if field.value == value]
    mentions = [(piece, at) for piece in page.pieces if (at := phrase(value).search(piece.text))]
    found += [describer.value(piece, *at.span()) for piece, at in mentions[:MAX_MENTIONS]]
    places = [place for place in found if place]

    def relevance(place: RecordedTarget) -> int:
        said = " ".join([place.name, *(scope.text for scope in place.scope), *place.traits.values()])
        variables = set(names_in(said)) & describer.own.keys()
        return len(telling_words(said) & telling_words(about)) + 2 * len(variables)

    best = max(map(relevance, places), default=0)
    places = [place for place in places if relevance(place) == best]
    is_worked_out = any(compares(about, str(place)) for place in places)
    is_by_chance = len(value) < 4 and not best  # a short figure is on most pages
    if is_worked_out or is_by_chance or len(places) > MAX_PLACES:
        return []
    return places if all(_is_sure(describer.today, place) for place in places) else []


def _is_sure(today: Today, place: RecordedTarget) -> bool:
    try:
        return not place.among and bool(today.find(place))
    except Mismatch:
        return False


def _read(today: Today, place: RecordedTarget) -> str:
    one = today.find(place)
    if one.control:
        return one.control.value
    found = today.value_pattern(place.name).fullmatch(one.name)
    assert found
    return found["value"].strip()
