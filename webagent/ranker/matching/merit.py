"""What a verb wants of its target, and how well a candidate fits."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import NamedTuple

from webagent.language.description import Description
from webagent.ranker.matching.candidates import Candidate
from webagent.ranker.matching.names import (
    Naming,
    Quality,
)
from webagent.ranker.matching.surroundings import Nearness


class Wanted(NamedTuple):
    """What the verb needs of its target."""

    can: Callable[[Candidate], bool]
    suits: Callable[[Candidate], bool] = lambda _: True
    is_field: bool = False
    is_aim: bool = False  # the description starts with the verb, which must be in the label
    takes_text: bool = False


class Merit(NamedTuple):
    """How well a candidate fits. The fields are in the order of preference."""

    understood: int  # minus the words that nothing explains
    is_named: bool  # by its whole label, give or take a word
    is_control: bool
    name_length: int
    places: int
    is_shown: bool
    is_of_the_kind: bool
    is_on_top: bool
    quality: Quality
    whole_anchors: int
    nearest_anchors: int
    hints: int
    suits_the_verb: bool


@dataclass(eq=False)
class Fit:
    candidate: Candidate
    naming: Naming
    description: Description
    unknown: int = 0
    places: int = 0
    hints: int = 0
    number: int | None = None
    near: list[Nearness] = field(default_factory=list)


class Found(NamedTuple):
    candidates: list[Candidate]  # several, if they fit equally
    merit: Merit
