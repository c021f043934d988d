"""What the network is told about each control: by its own words and kind, and by its place on the page."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from itertools import count, pairwise
from typing import Any

import numpy as np

from webagent.page.controls import CHECKED_ROLES, Control
from webagent.page.tree import Node
from webagent.ranker.evidence import Signals, column
from webagent.ranker.progress import Progress
from webagent.ranker.signals import FIELD_SIGNALS, PHONE
from webagent.ranker.values import likeliest_option
from webagent.ranker.vectors import Matrix, Texts, split, word_vectors
from webagent.targets.actions import PastAction

NEAR_LINES = 2  # on each side of a control, that are read for their meaning
PAST_LABEL_WORDS = 6  # a history may cut a long label short

_ROLES = {
    "link": ("link",),
    "button": ("button",),
    "search box": ("searchbox",),
    "combobox": ("combobox",),
    "password": ("password",),
    "tick box": tuple(CHECKED_ROLES),
    "choice": ("option", "menuitem", "treeitem"),
    "tab": ("tab",),
}
_TAGS = {
    "picture": ("img",),
    "icon": ("svg", "i"),
    "heading": ("h1", "h2", "h3", "h4", "h5", "h6"),
    "caption": ("label",),
    "list item": ("li", "td"),
}
_REGIONS = ("header", "nav", "footer", "aside", "form", "dialog")
# The general signals that need nothing but the control and the task.
_OWN = (
    "words in the label",
    "share of the label",
    "first word in the label",
    "length",
    "bare",
    "phone number to call",
    *FIELD_SIGNALS,
)
_DIGIT = re.compile(r"\d")


def _key(text: str) -> tuple[str, ...]:
    return split(text)[:PAST_LABEL_WORDS]


def _share(part: Sequence[object], whole: set[object]) -> float:
    return sum(one in whole for one in part) / (len(part) or 1)


class Inputs:
    """The network's inputs for the controls whose indexes are `chosen`, in page order."""

    def __init__(self, progress: Progress, general: Signals, chosen: Sequence[int]) -> None:
        self.progress, self.evidence, self.subject = progress, progress.evidence, progress.evidence.subject
        self.chosen = list(chosen)
        self.general = {name: values[self.chosen] for name, values in general.items()}
        self.controls = [self.subject.controls[index] for index in chosen]
        self.labels = [self.subject.labels[index] for index in chosen]
        self.words = [split(label) for label in self.labels]
        self.lines = [self.subject.layout.lines[one.line] for one in self.controls]
        self.positions = [line.place.item for line in self.lines]
        # The row or card that holds each control.
        self.items = [at.items[at.number - 1] if at else None for at in self.positions]
        self.options = [
            likeliest_option(one, progress.task)[0] if one.options else "" for one in self.controls
        ]
        self.texts = Texts(self.labels)
        self.meanings = self.texts.meanings()

    def tables(self) -> dict[str, Signals]:
        progress = self.progress
        return {
            "situation": {name: np.array(value, np.float32) for name, value in progress.situation().items()},
            "situation_vectors": progress.meanings,
            "terms": progress.term_signals(),
            "term_vectors": {"term": progress.vectors, "word before": word_vectors(progress.words_before)},
            "label_vectors": {"label": self.meanings},
            "own": self._kind() | self._wording() | self._past(),
            "own_matches": self._own_matches(),
            "place": self._place() | self._beside_the_best() | self._in_its_item() | self._from_last_action(),
            "place_matches": self._place_matches(),
        }

    def _kind(self) -> Signals:
        controls = self.controls
        return {
            **{name: column(one.role in roles for one in controls) for name, roles in _ROLES.items()},
            **{name: column(one.node.tag in tags for one in controls) for name, tags in _TAGS.items()},
            **{name: self.general[name] for name in _OWN},
            "filled": column(one.typed and bool(one.value) for one in controls),
        }

    def _wording(self) -> Signals:
        progress = self.progress
        said, pairs = set[object](progress.said), set[object](pairwise(progress.said))
        sentence = f" {' '.join(progress.said)} "
        return {
            "unnamed": column(not label for label in self.words),
            "has a digit": column(bool(_DIGIT.search(label)) for label in self.labels),
            "phone number": column(bool(PHONE.search(label)) for label in self.labels),
            "only a number": column("".join(label).isdigit() for label in self.words),
            "said outright": column(
                bool(label) and f" {' '.join(label)} " in sentence for label in self.words
            ),
            "share said": column(_share(label, said) for label in self.words),
            "share of pairs said": column(_share(list(pairwise(label)), pairs) for label in self.words),
            "share meant": self.texts.explained(progress.vectors),
            "share meant by the rest": self.texts.explained(progress.vectors * progress.to_do[:, None]),
            **{f"like the {name}": self.meanings @ vector for name, vector in progress.meanings.items()},
        }

    def _past(self) -> Signals:
        past, last = self.progress.past, self.progress.last
        used = {_key(action.label) for action in past} - {()}
        entered = {_key(action.value) for action in past} - {()}
        typed = split(last.value)
        return {
            "used": column(_key(label) in used for label in self.labels),
            "used last": column(bool(label) and _key(label) == _key(last.label) for label in self.labels),
            "holds an entered value": column(_key(one.value) in entered for one in self.controls),
            "offers an entered value": column(_key(option) in entered for option in self.options),
            "offers a change": column(
                bool(option) and option != one.value
                for option, one in zip(self.options, self.controls, strict=True)
            ),
            # As a suggestion does.
            "holds the last value": column(_share(typed, set(label)) for label in self.words),
            "starts with the last value": column(
                bool(typed) and label[:1] == typed[:1] for label in self.words
            ),
            "within the last value": column(_share(label, set(typed)) for label in self.words),
        }

    def _own_matches(self) -> Signals:
        """A row for each control and a column for each term."""
        progress, find = self.progress, self.evidence.find
        has_word_before = [[word in label for word in progress.words_before] for label in self.words]
        return {
            "label": self.evidence.label[self.chosen],
            "closest word of the label": self.texts.closest(progress.vectors),
            "meaning of the label": self.meanings @ progress.vectors.T,
            "word before it in the label": np.array(has_word_before, np.float32),
            "option": find(self.options),
            "value": find([one.value for one in self.controls]),
        }

    def _place(self) -> Signals:
        order = column(self.chosen)
        counters: defaultdict[str, Iterator[int]] = defaultdict(count)
        twins_before = [next(counters[label]) for label in self.labels]
        is_field = column(one.is_field for one in self.subject.controls)
        return {
            **{name: values for name, values in self.general.items() if name not in _OWN},
            **{region: column(region in line.place.region for line in self.lines) for region in _REGIONS},
            "share of the page above": column(order / len(self.subject.controls)),
            "controls above": column(np.log1p(order) / 6),
            "twins above": column(np.log1p(twins_before) / 2),
            "in a heading": column(line.heading > 0 for line in self.lines),
            "in prose": column(not line.is_controls for line in self.lines),
            "after a field": np.roll(is_field, 1)[self.chosen],
            "before a field": np.roll(is_field, -1)[self.chosen],
        }

    def _beside_the_best(self) -> Signals:
        """A weak match is worth more on a page that has no better."""
        signals = {}
        for name in ("words covered", "words in the label", "names and numbers nearby"):
            best = self.general[name].max()
            signals[f"{name}, beside the best"] = self.general[name] / (best + 0.02)
            signals[f"{name}, at best"] = np.full(len(self.chosen), best, np.float32)
        return signals

    def _in_its_item(self) -> Signals:
        items, lengths = self.items, list(map(len, self.labels))
        longest: dict[Node | None, int] = {}
        for item, length in zip(items, lengths, strict=True):
            longest[item] = max(longest.get(item, 0), length)
        in_list = column(item is not None for item in items)
        is_first = column(item is not before for before, item in pairwise([None, *items]))
        covered = self._item_matches @ self.evidence.rarity
        return {
            "in a list": in_list,
            "in the first item": column(bool(at and at.number == 1) for at in self.positions),
            "first in its item": in_list * is_first,
            "longest in its item": in_list * np.equal(lengths, [longest[item] for item in items]),
            "words in its item, beside the best": covered / (covered.max() + 0.1),
        }

    @cached_property
    def _item_matches(self) -> Matrix:
        spans, lines = self.subject.layout.spans, self.evidence.lines
        found = {item: lines[spans[item]].max(0) for item in set(self.items) if item and item in spans}
        none = np.zeros(lines.shape[1], np.float32)
        return np.array([found.get(item, none) if item else none for item in self.items])

    def _from_last_action(self) -> Signals:
        """A form is mostly filled in from top to bottom, and a menu opens after its button."""
        found = (self._index_of(action) for action in reversed(self.progress.past[-2:]))
        last = next((index for index in found if index is not None), None)
        distance = column(self.chosen) - (last or 0)
        controls, is_after = self.subject.controls, distance > 0

        def since(counted: Iterable[bool]) -> Matrix:
            counts = np.cumsum(column(counted))
            return column(is_after / np.maximum(counts[self.chosen] - counts[last or 0], 1))

        signals: dict[str, Any] = {
            "last action is on the page": np.ones_like(distance),
            "just after the last action": is_after / np.sqrt(np.maximum(distance, 1)),
            "just before the last action": (distance < 0) / np.sqrt(np.maximum(-distance, 1)),
            "far from the last action": np.log1p(np.abs(distance)) / 5,
            "fields since the last action": since(one.is_field for one in controls),
            "buttons since the last action": since(one.role == "button" for one in controls),
        }
        return {name: column(0 * values if last is None else values) for name, values in signals.items()}

    def _index_of(self, action: PastAction) -> int | None:
        """The control that it was done to, if the page still shows it."""

        def fit(control: Control, label: str) -> int:
            if action.value and not control.is_field:
                return 0
            is_named = bool(_key(label)) and _key(label) == _key(action.label)
            holds_value = bool(action.value) and _key(control.value) == _key(action.value)
            return [is_named, holds_value].count(True)

        fits = list(map(fit, self.subject.controls, self.subject.labels))
        return fits.index(max(fits)) if any(fits) else None

    def _place_matches(self) -> Signals:
        evidence, vectors = self.evidence, self.progress.vectors
        steps = np.arange(-NEAR_LINES, NEAR_LINES + 1)
        near = np.clip(self.subject.line_of[self.chosen][:, None] + steps, 0, len(self.subject.texts) - 1)
        numbers, places = np.unique(near, return_inverse=True)
        closest = Texts([self.subject.texts[number] for number in numbers]).closest(vectors)
        around = closest[places.reshape(near.shape)]
        headings = [line.place.headings[-1].text if line.place.headings else "" for line in self.lines]
        return {
            "line": evidence.line[self.chosen],
            "item": self._item_matches,
            "near": evidence.near[self.chosen],
            "titles": evidence.titles[self.chosen],
            "before": evidence.before[self.chosen],
            "closed menu": evidence.find([" ".join(one.closed) for one in self.controls]),
            "closest word above": around[:, :NEAR_LINES].max(1),
            "closest word on the line": around[:, NEAR_LINES],
            "closest word below": around[:, NEAR_LINES + 1 :].max(1),
            "closest word of the heading": Texts(headings).closest(vectors),
        }
