"""A goal's own past, read as a page is: the latest steps in full, a gist of the rest, and a look-up."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from readagent.memory import MIN_BUDGET, Memory
from readagent.models.tokens import clip
from readagent.pages import Page, Scorer
from readagent.scorers import Bm25Scorer
from readagent.view import View
from webagent.page.markup import plain
from webagent.reading.chat_reader import latest
from webagent.reading.look import Look

_CUT = " (cut; recall has the rest)"
_GIST_TOKENS = 40  # for all the steps that are not told in full


@dataclass
class _Told:
    """One step, as the model is told of it."""

    text: str
    place: str  # the path of its page


class Past:
    def __init__(self) -> None:
        self._steps: list[_Told] = []
        self._notes: list[str] = []
        self._chunks: dict[str, str] = {}  # each chunk that was seen, and where it first was

    @property
    def step_count(self) -> int:
        return len(self._steps)

    def add_step(self, text: str, place: str) -> None:
        self._steps.append(_Told(f"{len(self._steps) + 1}. {plain(text)}", plain(place)))

    def amend_step(self, remark: str) -> None:
        self._steps[-1].text += f" ({plain(remark)})"

    def add_note(self, note: str) -> None:
        if (note := plain(note)) and note not in self._notes:
            self._notes.append(note)

    def add_page(self, look: Look[Scorer], place: str) -> None:
        for chunk in look.memory.pages:
            self._chunks.setdefault(chunk.content, f"(on {plain(place)}, before step {len(self._steps) + 1})")

    def notes(self, budget: int) -> list[str]:
        kept = latest(self._notes, budget, budget - 10, _CUT)
        earlier = len(self._notes) - len(kept)
        return [f"({earlier} earlier notes; recall finds them)", *kept] if earlier else kept

    def steps(self, budget: int) -> list[str]:
        budget = max(budget, MIN_BUDGET)
        kept = latest([step.text for step in self._steps], budget - _GIST_TOKENS, budget // 2, _CUT)
        earlier = self._steps[: len(self._steps) - len(kept)]
        places = ", ".join(dict.fromkeys(step.place for step in earlier))
        gist = clip(f"(1-{len(earlier)}, which recall shows) on {places}", _GIST_TOKENS)
        return [gist, *kept] if earlier else kept

    def recall(self, wanted: str, budget: int) -> str:
        """The steps with these numbers, or the steps, notes and chunks that best match these words."""
        told = [Page(step.text) for step in self._steps]
        if numbers := re.fullmatch(r"(?:steps? )?(\d{1,3})(?:-(\d{1,3}))?", wanted.strip()):
            pages = told[max(int(numbers[1]) - 1, 0) : int(numbers[2] or numbers[1])]
            if pages:
                return _within(pages, budget)
        pages = [Page(f"Your note: {note}") for note in self._notes] + told
        pages += [Page(f"{where}\n{chunk}") for chunk, where in self._chunks.items()]
        scores = Bm25Scorer().score(wanted, pages)
        ranked = sorted(zip(scores, pages, strict=True), key=lambda scored: -scored[0])
        return _within([page for score, page in ranked if score > 0], budget)


def _within(pages: Sequence[Page], budget: int) -> str:
    view = View(memory := Memory(pages, max(budget, MIN_BUDGET)))
    view.open([], memory.leaves)
    shown = [leaf.page.text for leaf in view.pages]
    return "\n".join([f"{len(memory.leaves)} found, {len(shown)} shown:", *shown])
