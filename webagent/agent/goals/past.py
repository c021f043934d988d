"""A goal's own past, read as a page is: the latest steps in full, gists of the rest, and a look-up."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

from readagent.loop import Lookup, Loop
from readagent.memory import MIN_BUDGET, Memory, page_limit
from readagent.models.tokens import clip, count_tokens
from readagent.pages import Page, Scorer
from readagent.scorers import Bm25Scorer
from readagent.view import View
from webagent.page.markup import plain
from webagent.page.pieces import Pieces
from webagent.page.tree import Node
from webagent.reading.look import Look

NEWS_TOKENS = 40

_CUT = " (cut; recall has the rest)"
_TAG = re.compile(r"<page (\d+)>\n|<gist ([\d-]+)> ")


@dataclass(frozen=True, eq=False)
class _Told(Page):
    """One step, as the model is told of it."""

    place: str = ""  # the path of its page
    verb: str = ""


class _Latest:
    def score(self, query: str, pages: Sequence[Page]) -> Sequence[float]:
        return range(len(pages))


class _StepGister:
    async def gist(self, pages: Sequence[Page], limit: int) -> list[str]:
        return [
            self._gist([step for step in page.parts or [page] if isinstance(step, _Told)]) for page in pages
        ]

    @staticmethod
    def _gist(steps: Sequence[_Told]) -> str:
        if len(steps) == 1:
            return steps[0].text
        verbs, places = (
            dict.fromkeys(step.verb for step in steps),
            dict.fromkeys(step.place for step in steps),
        )
        return f"{', '.join(verbs)} on {', '.join(places)}"


class Past:
    def __init__(self) -> None:
        self._steps: list[_Told] = []
        self._notes: list[str] = []
        self._news: dict[int, Sequence[str]] = {}  # by the step's index
        self._chunks: dict[str, str] = {}  # each chunk that was seen, and where it first was

    @property
    def step_count(self) -> int:
        return len(self._steps)

    def add_step(self, text: str, place: str, verb: str) -> None:
        self._steps.append(_Told(plain(text), place=plain(place), verb=verb or "no action"))

    def amend_step(self, remark: str, index: int = -1) -> None:
        step = self._steps[index]
        self._steps[index] = replace(step, text=f"{step.text} ({plain(remark)})")

    def add_news(self, texts: Sequence[str]) -> None:
        """What the last step made the page say. It is told only if it has gone before the next look."""
        self._news[len(self._steps) - 1] = texts

    def tell_lost_news(self, page: Node) -> None:
        pieces = Pieces(page).all if self._news else []
        shown = "".join(f"|{_letters(piece.text)}" for piece in pieces) + "|"
        for index, texts in self._news.items():
            if lost := [text for text in texts if not _is_among(text, shown)]:
                self.amend_step(f"it then said: {clip('; '.join(lost), NEWS_TOKENS)}", index)
        self._news = {}

    def add_note(self, note: str) -> None:
        if (note := plain(note)) and note not in self._notes:
            self._notes.append(note)

    def add_page(self, look: Look[Scorer], place: str) -> None:
        for chunk in look.memory.pages:
            self._chunks.setdefault(chunk.content, f"(on {plain(place)}, before step {len(self._steps) + 1})")

    def notes(self, budget: int) -> list[str]:
        """The latest that fit. The model is told of whatever is left out."""
        kept: list[str] = []
        for note in reversed(self._notes):
            text = _shortened(note, budget - 10) if not kept else note
            budget -= count_tokens(text) + 2
            if budget < 0:
                return [f"({len(self._notes) - len(kept)} earlier notes; recall finds them)", *kept]
            kept.insert(0, text)
        return kept

    async def steps(self, budget: int) -> list[str]:
        budget = max(budget, MIN_BUDGET)
        pages = [replace(step, text=_shortened(step.text, page_limit(budget))) for step in self._steps]
        loop = Loop(Lookup(gist_share=0.3, scorer=_Latest()), _StepGister(), _Latest())
        view = await loop.first_view(Memory(pages, budget), "the latest")
        numbered = _TAG.sub(lambda tag: f"{tag[1]}. " if tag[1] else f"({tag[2]}, in short) ", view.context)
        return numbered.splitlines()

    def recall(self, wanted: str, budget: int) -> str:
        """The steps with these numbers, or the steps, notes and chunks that best match these words."""
        told = [Page(f"{number}. {step.text}") for number, step in enumerate(self._steps, 1)]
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
    memory = Memory(pages, max(budget, MIN_BUDGET))
    view = View(memory, ())
    view.open(memory.leaves)
    return f"{len(memory.leaves)} found, {len(view.pages)} shown:\n{_TAG.sub('', view.context)}"


def _is_among(text: str, pieces: str) -> bool:
    """As one whole piece or several, so that "Saved" is not found in "Not saved"."""
    letters = _letters(text)
    return not letters or re.search(r"\|" + r"\|*".join(letters) + r"\|", pieces) is not None


def _letters(text: str) -> str:
    return re.sub(r"(?!-\d)\W", "", text)  # a number keeps its sign


def _shortened(text: str, limit: int) -> str:
    return text if count_tokens(text) <= limit else clip(text, limit - 2 - count_tokens(_CUT)) + _CUT
