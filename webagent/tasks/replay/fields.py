"""Single extracted values, recorded by their place on the page and read from it again with no model."""

import re
from typing import Any

from webagent.errors import Mismatch
from webagent.targets.data import names_in, phrase, says
from webagent.tasks.replay.finder import Finder
from webagent.tasks.replay.fingerprinter import Fingerprinter, telling_words
from webagent.tasks.replay.fingerprints import TEXT, Fingerprint, Located
from webagent.tasks.replay.recording import RecordedStep
from webagent.tasks.replay.version1 import finder_for

MAX_MENTIONS = 40  # of a value, which are looked at
MAX_PLACES = 3  # in which it is read again

_NUMBERS = {"integer": r"-?\d+", "number": r"-?\d+(\.\d+)?"}
_REPLAYABLE = {"type", "description", "title"}  # any other rule of a schema needs the validator
_SUPERLATIVE = re.compile(
    r"\b(most|least|best|worst|(cheap|dear|low|high|larg|small|bigg|new|old|lat|earli|long|short)est)\b", re.I
)


def record(finder: Finder, schema: dict[str, Any], values: dict[str, Any]) -> RecordedStep | None:
    """None unless every value stands on the page as it was extracted."""
    recorded = RecordedStep()
    for name, kind in schema["properties"].items():
        if kind is True or kind.keys() - _REPLAYABLE or kind.get("type") not in ("string", *_NUMBERS):
            return None
        value, about = values[name], f"{name.replace('_', ' ')} {kind.get('description', '')}"
        forms = [str(value), f"{value:.2f}"] if kind["type"] == "number" and value else [str(value)]
        places = next(filter(None, (_places_of(form, Fingerprinter(finder, about)) for form in forms)), None)
        if value is None or not places:
            return None
        recorded.fields[name] = places
        recorded.only_for |= RecordedStep(fields={name: places}).bind(about, finder.variables).only_for
    return recorded


def replay(finder: Finder, schema: dict[str, Any], recorded: RecordedStep) -> dict[str, Any]:
    values: dict[str, Any] = {}
    for name, kind in schema["properties"].items():
        texts = {_read(finder_for(place, finder), place) for place in recorded.fields.get(name, ())}
        if len(texts) != 1:
            raise Mismatch(f"the places that gave {name} no longer agree")
        values[name] = text = texts.pop()
        if form := _NUMBERS.get(kind["type"]):
            if not re.fullmatch(form, text):
                raise Mismatch(f'{name} is now "{text}", which is not a plain number')
            values[name] = float(text) if "." in text else int(text)
    return values


def _places_of(value: str, fingerprinter: Fingerprinter) -> list[Fingerprint]:
    """Where the page says `value` as the step describes it; nowhere if that is in doubt."""
    page, about = fingerprinter.page, fingerprinter.literal
    fields = (control for control in map(page.control, page.targets) if control.typed)
    places = [fingerprinter.control(field.node) for field in fields if field.value == value]
    mentions = [(piece, found) for piece in page.pieces if (found := phrase(value).search(piece.text))]
    places += [fingerprinter.text(Located.of_text(p), *found.span()) for p, found in mentions[:MAX_MENTIONS]]

    def relevance(place: Fingerprint) -> int:
        said = " ".join([str(place).removeprefix(place.role), *place.marks.values()])
        variables = set(names_in(said)) & fingerprinter.own.keys()
        return len(telling_words(said) & telling_words(about)) + 2 * len(variables)

    best = max(map(relevance, places), default=0)
    places = [place for place in places if relevance(place) == best]
    superlative = _SUPERLATIVE.search(about)
    is_worked_out = superlative and not all(says(str(place), superlative[0]) for place in places)
    is_by_chance = len(value) < 4 and not best  # a short figure is on most pages
    if is_worked_out or is_by_chance or len(places) > MAX_PLACES:
        return []
    return places if all(_is_sure(fingerprinter.finder, place) for place in places) else []


def _is_sure(finder: Finder, place: Fingerprint) -> bool:
    try:
        return not place.among and bool(finder.find(place))
    except Mismatch:
        return False


def _read(finder: Finder, place: Fingerprint) -> str:
    one = finder.find(place)
    if place.role != TEXT:
        return finder.page.control(one.node).value
    found = finder.value_pattern(place).fullmatch(one.label)
    assert found
    return found["value"].strip()
