"""Noticing a model that repeats itself."""

from webagent.agent.trajectory import Step
from webagent.page.layout import Layout


class Repeats:
    def __init__(self) -> None:
        self.picture = b""  # the last one; what is drawn may change though no text does
        self._attempts: list[tuple[int, str, int]] = []
        self._page_since = 0  # the first attempt since the page last changed

    def count(self, step: Step, layout: Layout) -> tuple[int, int]:
        """How often this step has been taken on such a page: ever, and since the page last changed."""
        page = hash((step.url, self.picture, *(line.content for line in layout.lines)))
        if self._attempts and self._attempts[-1][0] != page:
            self._page_since = len(self._attempts)
        # A reload renumbers refs, and many controls share a label, so a control is known by its place.
        place = list(layout.controls).index(step.ref) if step.ref in layout.controls else -1
        self._attempts.append(attempt := (page, step.description, place))
        return self._attempts.count(attempt), self._attempts[self._page_since :].count(attempt)
