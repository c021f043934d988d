"""The check before "done": an answer must rest on a page that was seen, and a change on its effect."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from webagent.page.layout import Layout, Line
from webagent.page.markup import without_refs
from webagent.page.tree import Node
from webagent.targets.data import says

# Numbers, addresses and capitalised names: what an answer cannot have made up.
_DATA = re.compile(r"[\w.+-]+@[\w.-]*\w|\d+(?:[.,:]\d+)*|(?<=[\w,] )[A-Z]\w+|^[A-Z]\w+(?=\.?$)")
_VERDICTS = frozenset(["yes", "no", "true", "false", "none", "done", "ok"])
_QUOTATIONS = re.compile(r"\n| \| |…|\.\.\.")


class Objection(NamedTuple):
    text: str
    is_final: bool = True  # False: it is only a doubt, which the model may overrule by insisting


class _SeenPage(NamedTuple):
    text: str  # with the values of its fields
    words: str  # to search for a quotation, whether it kept the view's brackets and roles or not
    shown_words: str  # without the values of its fields


class ClaimChecker:
    def __init__(self, goal: str) -> None:
        self._goal = goal
        self._pages: list[_SeenPage] = []
        self._since_last_action = 0  # the index of the first page seen after it
        self._first_action: int | None = None
        self.had_effect = False
        self.sees_picture = False  # an answer may then come from it, which code cannot check

    def saw(self, layout: Layout, besides: Sequence[str] = ()) -> None:
        """`besides` is what was told outside the page: its URL and title, messages, an action's result."""
        text = "\n".join([*(line.content for line in layout.lines), *besides])
        # A quotation may hold what only the view adds to a link, such as its tooltip.
        fields = {control.node for control in layout.controls.values() if control.typed}
        linked = (line.content for line in layout.lines if _has_controls_outside(fields, line))
        shown = words_of(" ".join([text_outside_fields(layout), *linked, *besides]))
        self._pages.append(_SeenPage(text, words_of(text) + shown, shown))

    def acted(self) -> None:
        self._since_last_action = len(self._pages)
        if self._first_action is None:
            self._first_action = len(self._pages)

    def objection(self, answer: str, evidence: str) -> Objection | None:
        quotations = quotations_in(evidence)
        if self.sees_picture and answer:
            return None
        for quotation in quotations:
            if not any(words_of(quotation) in page.words for page in self._pages):
                return Objection(f'no page that you saw says "{quotation}"; copy its words exactly')
        if not quotations and (invented := self._ungrounded(answer)):
            return Objection(f'no page that you saw says "{invented}"; quote what it rests on in "evidence"')
        has_acted = self._first_action is not None
        if has_acted and not self.had_effect and not (answer and quotations):
            return Objection("none of your actions had any effect")
        if not has_acted and not answer and not quotations:
            return Objection('nothing has been done; if nothing needs to be, prove it in "evidence"')
        if has_acted and quotations and not answer:
            return self._doubt_of_change([words_of(quotation) for quotation in quotations])
        return None

    def _ungrounded(self, answer: str) -> str:
        known = [self._goal, *(page.text for page in self._pages)]
        data = (datum for datum in _DATA.findall(answer) if datum.lower() not in _VERDICTS)
        return next((datum for datum in data if not any(says(text, datum) for text in known)), "")

    def _doubt_of_change(self, quotations: Sequence[str]) -> Objection | None:
        before, after = self._pages[: self._first_action], self._pages[self._since_last_action :]
        if all(any(words in page.words for page in before) for words in quotations):
            problem = "the page said that before you acted"
        elif not any(words in page.shown_words for page in self._pages for words in quotations):
            problem = "that stands only in a field, which may not have been saved"
        elif not any(words in page.words for page in after for words in quotations):
            problem = "the page has not said that since your last action"
        else:
            return None
        return Objection(f"{problem}; check, and say done again if you are sure", is_final=False)


def quotations_in(evidence: str) -> list[str]:
    return [part.strip() for part in _QUOTATIONS.split(evidence) if words_of(part).strip()]


def text_outside_fields(layout: Layout) -> str:
    fields = {control.node for control in layout.controls.values() if control.typed}
    pieces = layout.structure.pieces
    return " ".join(one.text for one in pieces if fields.isdisjoint((one.holder, *one.holder.ancestors())))


def _has_controls_outside(fields: set[Node], line: Line) -> bool:
    around = (node for control in line.controls for node in (control.node, *control.node.ancestors()))
    return bool(line.controls) and fields.isdisjoint(around)


def words_of(text: str) -> str:
    """Between spaces, so that only whole words are found in it."""
    return " " + " ".join(re.findall(r"[^\W_]+(?:[.,]\d+)*", without_refs(text).casefold())) + " "
