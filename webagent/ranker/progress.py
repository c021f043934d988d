"""A task, and how far its past actions have got through it."""

import re
from collections.abc import Sequence
from functools import cached_property

import numpy as np

from readagent.lexical import STOPWORDS, stem
from webagent.ranker.evidence import Evidence, Signals, column
from webagent.ranker.vectors import Matrix, Texts, split, unit, word_vectors
from webagent.targets.actions import PastAction
from webagent.targets.quotations import QUOTED

OPENING_WORDS = 4  # of a task, which mostly say what to do, while the rest says to what

_CAPITALISED = re.compile(r"(?<=\s)(?!I\b)[A-Z]\w*")
_FIELDS = ("textbox", "searchbox", "combobox", "input", "textarea", "spinbutton", "select", "password")
_CHOICES = ("checkbox", "radio", "label", "option", "gridcell", "switch")


class Progress:
    """Its vectors have a place for each term of the task, in the order of the evidence."""

    def __init__(self, evidence: Evidence, task: str, past: Sequence[PastAction]) -> None:
        self.evidence, self.task, self.past = evidence, task, past
        self.last = past[-1] if past else PastAction("")
        self.said = split(task) or ("",)
        stems = [stem(word) for word in self.said]
        places = [stems.index(term) for term in evidence.terms]
        self.words = [self.said[place] for place in places]
        self.words_before = [self.said[place - 1] if place else "" for place in places]
        self.vectors = word_vectors(self.words)
        self.entered = evidence.find([" ".join(action.value for action in past)])[0]
        self.clicked = evidence.find([" ".join(action.label for action in past if not action.value)])[0]
        self.to_do: Matrix = 1 - np.maximum(self.entered, self.clicked)

    def rest(self) -> str:
        """The words that no action has dealt with."""
        done = {term for term, left in zip(self.evidence.terms, self.to_do, strict=True) if left < 0.5}
        return " ".join(word for word in self.said if word not in STOPWORDS and stem(word) not in done)

    @cached_property
    def meanings(self) -> dict[str, Matrix]:
        texts = {
            "task": self.task,
            "opening": " ".join(self.said[:OPENING_WORDS]),
            "last label": self.last.label,
            "last value": self.last.value,
        }
        found = dict(zip(texts, Texts(list(texts.values())).meanings(), strict=True))
        return found | {"rest": unit(self.to_do @ self.vectors)}

    def term_signals(self) -> Signals:
        evidence, count = self.evidence, len(self.words)
        order = np.arange(count, dtype=np.float32)
        capitalised = set(split(" ".join(_CAPITALISED.findall(self.task))))
        quoted = set(split(" ".join(QUOTED.findall(self.task))))
        actions = [f"{action.label} {action.value}" for action in self.past] or [""]
        in_last = evidence.find(actions[-1:])[0]
        # People mostly work through a task in the order in which they said it.
        reached = order[in_last > 0.5].max(initial=-1)
        is_done = self.to_do < 0.5
        return {
            "share of the way": column(order / count),
            "first": column(order == 0),
            "last": column(order == count - 1),
            "capitalised": column(word in capitalised for word in self.words),
            "quoted": column(word in quoted for word in self.words),
            "number": column(any(map(str.isdigit, word)) for word in self.words),
            "unknown": column(not vector.any() for vector in self.vectors),
            "rarity": evidence.rarity,
            "in some label": evidence.label.max(0),
            "on the page": evidence.lines.max(0),
            "entered": self.entered,
            "clicked": self.clicked,
            "like a past action": Texts(actions).closest(self.vectors).max(0),
            "in the last action": in_last,
            "after the last action's": (order > reached) / np.maximum(order - reached, 1),
            "beside a done term": column(np.convolve(is_done, [1, 0, 1])[1:-1] > 0),
            "terms to do before it": np.log1p(np.cumsum(self.to_do) - self.to_do) / 2,
        }

    def situation(self) -> dict[str, float]:
        last, steps = self.last, len(self.past)
        return {
            "first step": steps == 0,
            "second step": steps == 1,
            "steps": np.log1p(steps) / 2,
            "terms": np.log(len(self.words)) / 3,
            "share to do": float(self.to_do.mean()),
            "terms to do": np.log1p(self.to_do.sum()) / 3,
            "question": "?" in self.task or "？" in self.task,
            "typed before": any(action.verb == "type" for action in self.past),
            "typed two steps ago": steps > 1 and self.past[-2].verb == "type",
            "last typed": last.verb == "type",
            "last selected": last.verb == "select",
            "last hovered": last.verb == "hover",
            "last on a link": last.role in ("link", "a"),
            "last on a button": last.role == "button",
            "last on a field": last.role in _FIELDS,
            "last on a choice": last.role in _CHOICES,
            "last unnamed": steps > 0 and not split(last.label),
            "last value a number": any(map(str.isdigit, last.value)),
        }
