"""Which slot holds which field. A column with its name decides; elsewhere fitted weights do.

benchmarks/extraction/train_matching.py fits them.
"""

import json
from collections import defaultdict
from collections.abc import Collection, Sequence
from functools import cache
from math import exp
from pathlib import Path
from typing import Any, NamedTuple

from webagent.extraction import signals
from webagent.extraction.fields import NameFit, WantedField
from webagent.extraction.senses import OTHER
from webagent.extraction.signals import Signals
from webagent.extraction.slots import Slots
from webagent.extraction.values import read

WEIGHTS = Path(__file__).with_name("matching.json")

_SURE = 0.4  # the least probability of a match
_LINKLESS = 0.01  # the odds that items which all lead somewhere have no link of their own
_MOST = 0.5  # of the records
_NAMED = frozenset(["shown synonym", "phrase synonym", "unit synonym"])  # signals that leave no doubt
_PARTS = ("title", "author", "price", "link", "image")  # forms that may be only a part of their cell
_SHARING = ("link", "image", "phone", "email", "address")  # forms whose slot may give another field too


class FieldValues(NamedTuple):
    """The values that some slots give a field in each record. `key` is the one of them to go by."""

    key: str
    values: list[Any]
    signals: Signals


class FieldMatch(NamedTuple):
    key: str
    weight: float  # the share of the rows that it is expected to get right
    is_named: bool = False  # by the page


class Matcher:
    def __init__(self, records: Sequence[Slots], context: Collection[str]) -> None:
        self._records, self._context = records, context
        self._holders: dict[str, list[Slots]] = defaultdict(list)
        for record in records:
            for key in record:
                self._holders[key].append(record)
        self._markup = signals.Markup()
        self._looks = cache(self._looks_of)

    def match(self, fields: Sequence[WantedField]) -> dict[str, FieldMatch]:
        """The surest first, since what one field has taken is no longer another's."""
        matched: dict[str, FieldMatch] = {}
        taken: list[FieldValues] = []
        columns = {field.name: self._columns_for(field) for field in fields}
        weights = {field.name: weights_for(field) for field in fields}
        offered = {field.name: self.candidates(field) for field in fields}

        def choice(field: WantedField) -> tuple[float, FieldValues | None]:
            fit, named = columns[field.name]
            found = [one for one in offered[field.name] if named or not one.signals.get("no page")]
            if fit < NameFit.SAME and field.form not in _SHARING:
                found = [one for one in found if not any(_is_same(one, other) for other in taken)]
            if named:
                found = [_unnamed(one) for one in found if self._holders[one.key][0][one.key].column in named]
                if field.form not in _PARTS:
                    found = [one for one in found if "column" in one.signals] or found
            if not found or len(named) > 1:  # "Start date" and "End date", for a field called date
                return 0, None
            odds = [exp(score(weights[field.name], one.signals)) for one in found]
            best = found[odds.index(max(odds))]
            is_named = named or (best.signals["coverage"] >= _MOST and not _NAMED.isdisjoint(best.signals))
            is_everywhere = best.signals["in every row"] and best.signals["variety"] > _MOST
            absent = _LINKLESS if field.sense == "link" and is_everywhere else 1
            return (1 if is_named else max(odds) / (absent + sum(odds))), best

        for field in sorted(fields, key=lambda field: (-columns[field.name][0], -choice(field)[0])):
            probability, best = choice(field)
            if best and probability > _SURE:
                matched[field.name] = FieldMatch(
                    best.key, probability * best.signals["coverage"], probability == 1
                )
                taken += [] if field.form in _SHARING else [best]
        # An item's own link is that of its title, unless the page has one of that name.
        title = next((matched.get(field.name) for field in fields if field.sense == "title"), None)
        link = next((field for field in fields if field.sense == "link"), None)
        if title and link and self._looks(title.key).get("linked") == 1:
            usual = (one for one in offered[link.name] if one.signals["coverage"] >= _MOST)
            is_named = columns[link.name][1] or any("link wider" in one.signals for one in usual)
            matched |= {} if is_named else {link.name: title}
        return matched

    def candidates(self, field: WantedField) -> list[FieldValues]:
        # A key that few records have is an accident of their markup, unless the page gives it a name.
        fewest = min(len(self._records), 2)
        alike: dict[str, tuple[list[Any], list[str]]] = {}  # values, and the keys that give them
        for key, holders in self._holders.items():
            source = holders[0][key].source
            is_usual = len(holders) >= fewest or source in ("column", "label") or key.startswith("price")
            # A value that is cut out of a text says nothing of the links and pictures round it.
            is_element = source in ("column", "label", "link", "markup")
            if is_usual and (is_element or field.form not in ("link", "image")):
                values = [read(field, record, key) for record in self._records]
                if any(value not in (None, []) for value in values):
                    alike.setdefault(repr(values), (values, []))[1].append(key)
        return [self._candidate(field, values, keys) for values, keys in alike.values()]

    def _candidate(self, field: WantedField, values: list[Any], keys: list[str]) -> FieldValues:
        firsts = {key: self._holders[key][0][key] for key in keys}
        names = {key: signals.of_name(field, slot, self._context) for key, slot in firsts.items()}

        def order(key: str) -> tuple[int, ...]:
            """The best named, then the least tied to a position."""
            slot = firsts[key]
            fit = max(field.fit(name, self._context) for name in (slot.column, slot.name))
            return (
                -fit,
                slot.source != "column",
                key.count("#"),
                slot.source == "form",
                len(slot.text),
                key.count(">"),
            )

        key = min(keys, key=order)
        filled = [
            (value, record)
            for value, record in zip(values, self._records, strict=True)
            if value not in (None, [])
        ]
        texts = [value if isinstance(value, str) else record[key].text for value, record in filled]
        found = signals.best_of([*map(self._looks, keys), *names.values()])
        found["several"] = any(isinstance(value, list) and len(value) > 1 for value in values)
        return FieldValues(key, values, found | signals.of_values(field, texts, len(values)))

    def _looks_of(self, key: str) -> Signals:
        holders = self._holders[key]
        return signals.mean_of([self._markup.of_slot(key, holders[n]) for n in (0, len(holders) // 2, -1)])

    def _columns_for(self, field: WantedField) -> tuple[NameFit, set[str]]:
        """Those whose names fit best, if any fits well."""
        names = {slot.name for record in self._records for slot in record.values() if slot.source == "column"}
        fits = {name: field.fit(name, self._context) for name in names if any(map(str.isalpha, name))}
        best = max(fits.values(), default=NameFit.NONE)
        return best, {name for name, fit in fits.items() if fit == best >= NameFit.DESCRIBED}


def kinds_of(field: WantedField) -> list[str]:
    """Each has its own weights, which add up."""
    kinds = [
        "any",
        field.form,
        *(["numeric"] if field.is_numeric else ["array"] if field.type == "array" else []),
    ]
    return kinds if field.sense == field.form != OTHER else [*kinds, "particular", field.sense]


def weights_for(field: WantedField) -> Signals:
    total: Signals = defaultdict(float)
    for kind in dict.fromkeys(kinds_of(field)):
        for name, weight in _weights().get(kind, {}).items():
            total[name] += weight
    return total


def score(weights: Signals, found: Signals) -> float:
    return sum(weights.get(name, 0) * value for name, value in found.items())


@cache
def _weights() -> dict[str, Signals]:
    return dict(json.loads(WEIGHTS.read_text("utf-8")))


def _unnamed(candidate: FieldValues) -> FieldValues:
    """The name of a column does not say which part of its cells is meant."""
    kept = {
        name: one for name, one in candidate.signals.items() if not name.startswith(("shown ", "column "))
    }
    return candidate._replace(signals=kept)


def _is_same(one: FieldValues, other: FieldValues) -> bool:
    """Two columns may well agree."""
    return one.key == other.key or (one.values == other.values and "column" not in one.signals)
