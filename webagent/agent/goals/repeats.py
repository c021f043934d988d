"""Noticing a model that repeats itself."""

from collections import Counter
from typing import NamedTuple

from webagent.agent.trajectory import Step
from webagent.page.layout import Layout


class Repeats(NamedTuple):
    """How often a step has been taken on such a page."""

    ever: int
    in_vain: int  # since the page last changed


class RepeatDetector:
    def __init__(self) -> None:
        self._page = self._picture = 0
        self._ever: Counter[object] = Counter()
        self._in_vain: Counter[object] = Counter()

    def saw_picture(self, jpeg: bytes) -> None:
        """What is drawn may change though no text does."""
        self._picture = hash(jpeg)

    def count(self, step: Step, layout: Layout) -> Repeats:
        page = hash((step.url, self._picture, *(line.content for line in layout.lines)))
        if page != self._page:
            self._page, self._in_vain = page, Counter()
        # A reload renumbers refs, and many controls share a label, so a control is known by its place.
        place = list(layout.controls).index(step.ref) if step.ref in layout.controls else -1
        attempt = (page, step.description, place)
        self._ever[attempt] += 1
        self._in_vain[attempt] += 1
        return Repeats(self._ever[attempt], self._in_vain[attempt])
