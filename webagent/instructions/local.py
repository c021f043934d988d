"""The next move of an instruction, by the rungs that need no chat model."""

from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property
from typing import TYPE_CHECKING

from webagent.instructions.clauses import Split, joined, splits
from webagent.instructions.exact import exact_move
from webagent.instructions.grammar import Reading, readings
from webagent.instructions.moves import NOTHING_FITS, Doubt, Move
from webagent.instructions.uncovering import opening_a_menu
from webagent.instructions.words import Word, Words
from webagent.page.layout import Layout, lay_out
from webagent.page.structure import Structure

if TYPE_CHECKING:
    from webagent.ranker.ranking import Ranker


class LocalRungs:
    """On one page. Its layout, the ranker and the judge are made only if the exact reading fails."""

    def __init__(self, page: Structure, ranker: "Ranker | None" = None) -> None:
        self.page, self._given = page, ranker

    @cached_property
    def layout(self) -> Layout:
        return self._given.layout if self._given else lay_out(self.page.root)

    @cached_property
    def ranker(self) -> "Ranker":
        from webagent.ranker.ranking import Ranker

        return self._given or Ranker(self.layout, None)

    def next_move(self, words: Words) -> Move | Doubt:
        """Its `then` is all that is left of the instruction afterwards."""
        cuts = list(splits(words))
        doubts = []
        # The judge reads one action, so it is not given a clause that surely holds another.
        single = min((len(cut.clause) for cut in cuts if cut.is_certain), default=0)
        tries = [(self._exact, cut) for cut in cuts]
        tries += [(self.judged, cut) for cut in cuts if len(cut.clause) <= single]
        for rung, cut in tries:
            outcome = rung(cut.clause)
            if isinstance(outcome, Move) and (cut.is_certain or self._may_go_on(outcome, cut)):
                return _checked(with_rest(outcome, cut.rest))
            if isinstance(outcome, Doubt) and cut.is_certain:
                doubts.append(outcome)
                if not outcome.is_absent:  # no model can tell equals apart
                    break
        return next((doubt for doubt in doubts if not doubt.is_absent), doubts[0] if doubts else NOTHING_FITS)

    def _exact(self, clause: Words) -> Move | Doubt | None:
        return exact_move(self.page, clause) or opening_a_menu(self.layout, clause)

    def judged(self, clause: Words) -> Move | Doubt:
        from webagent.instructions.learned import learned_move

        if all(word.is_literal for word in clause) or any(map(_names_nothing, clause)):
            return NOTHING_FITS
        return learned_move(self.ranker, clause)

    def nearest(self, words: Words) -> list[Move]:
        """What the first clause may mean, if its data was misspelt or said in part."""
        from webagent.instructions.learned import likeliest_moves

        clause = min((cut.clause for cut in splits(words) if cut.is_certain), key=len, default=())
        return likeliest_moves(self.ranker, clause) if clause else []

    def _may_go_on(self, move: Move, cut: Split) -> bool:
        """Whether a cut that only the page can confirm is right. "Type salt and pepper" has none."""
        is_at_cursor = move.text and not any(one.target or one.is_quoted for one in readings(cut.clause))
        if is_at_cursor and move.confidence is None:
            return False
        following = self.next_move(cut.rest)
        return isinstance(following, Move) and following.confidence is None


def _names_nothing(word: Word) -> bool:
    """A selector that the exact reading has not found, or an empty variable."""
    return word.source == "selector" or not word.text.strip()


def with_rest(move: Move, rest: Words) -> Move:
    """A text and the Enter that follows it are one action, since some fields react when they are left."""
    if move.verb in ("type", "append", "insert") and not move.then:
        for after in _after_enter(rest):
            return replace(move, enter=True, then=after)
    return replace(move, then=joined(move.then, rest))


def _after_enter(words: Words) -> Iterator[Words]:
    for cut in splits(words) if words else ():
        if any(_is_enter(reading) for reading in readings(cut.clause)):
            yield cut.rest


def _is_enter(reading: Reading) -> bool:
    return (reading.verb, reading.value, reading.target) == ("press", "Enter", ())


def _checked(move: Move) -> Move | Doubt:
    if move.element and "disabled" in move.element.states and move.verb != "hover":
        return Doubt(f"{move.element} is disabled")
    return move
