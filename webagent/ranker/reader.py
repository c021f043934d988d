"""The local model as a reader: the next action of one instruction, and how sure it is."""

from dataclasses import dataclass, replace

from readagent.loop import Request, Turn
from readagent.view import View
from webagent.language.instruction import readings, splits
from webagent.language.words import Words, split_words
from webagent.page.markup import refs_in
from webagent.ranker.aims import guess
from webagent.ranker.matching.candidates import Candidate
from webagent.ranker.matching.moves import Proposal
from webagent.ranker.matching.suggestions import offers
from webagent.ranker.ranking import Ranker
from webagent.reading.brief import Brief, Decision
from webagent.targets.actions import Action

OFFERED = 3  # candidates that a stop lists


@dataclass(frozen=True)
class LocalReader:
    ranker: Ranker
    brief: Brief

    @property
    def _words(self) -> Words:
        return self.brief.words or split_words(self.brief.task)

    async def read(self, view: View, turn: Turn) -> Decision | Request:
        decision = self.decide()
        shown = set(refs_in(view.context))
        if not decision.action or not decision.action.ref or decision.action.ref in shown:
            return decision
        holding = [leaf.id for leaf in view.memory.leaves if decision.action.ref in refs_in(leaf.page.text)]
        if holding and turn.max_pages:
            return Request(pages=holding[:1])
        in_view = guess(self.ranker, self.brief.task, self._words, shown)
        return replace(in_view, reason="the likeliest control is not in view", sure=False)

    def decide(self) -> Decision:
        """The action for the whole page, whatever is in view."""
        move = self.ranker.move_for(self._words)
        return self._allowed(self._named(move) if move else self._guessed())

    def _named(self, move: Proposal) -> Decision:
        action, target = move.action, move.target
        if move.problem:
            tied = move.found.candidates if move.found else []
            likeliest = self._likeliest(tied)
            action = replace(action, ref=likeliest[0].node.ref) if action.ref else action
            listed = offers(self.ranker.matcher, tied[:OFFERED], move.action) if len(tied) > 1 else ""
            return Decision(action, move.problem + listed, sure=False)
        return Decision(
            action,
            f"the instruction names {target}" if target else "the instruction needs no control",
            rest=move.then,
            is_on_the_way=move.is_on_the_way,
            text_target=(target.node, target.text) if target and target.control is None else None,
        )

    def _guessed(self) -> Decision:
        decision = guess(self.ranker, self.brief.task, self._words, self.ranker.layout.controls)
        if decision.sure or decision.action is None or not self.brief.single:
            return decision
        intents = [reading for split in splits(self._words) for reading in readings(split.clause)[:1]]
        wanted = next((one for one in intents if one.intent != "aim"), None)
        action = Action(wanted.intent, text=wanted.value) if wanted else Action("click")
        needs_field = action.name in (
            "type",
            "select",
            "set",
            "check",
            "uncheck",
            "add",
            "add_one",
            "append",
            "search",
        )
        shown = [
            one for one in self.ranker.matcher.controls if not one.is_hidden and one.is_field >= needs_field
        ]
        nearest = self._likeliest(shown)[:OFFERED]
        reason = decision.reason + offers(self.ranker.matcher, nearest, action, "the nearest")
        return replace(decision, reason=reason, is_absent=True)

    def _likeliest(self, candidates: list[Candidate]) -> list[Candidate]:
        chances = self.ranker.rank(self.brief.task).chances
        return sorted(candidates, key=lambda one: -chances.get(one.node.ref, 0))

    def _allowed(self, decision: Decision) -> Decision:
        action, verbs = decision.action, self.brief.verbs
        if action is None or not verbs or action.name in verbs:
            return decision
        if action.ref and "click" in verbs:  # the nearest that is allowed, which an evaluation scores
            click = Action("click", action.ref)
            return replace(decision, action=click, reason=f"{action.name} is not allowed here", sure=False)
        return Decision(None, f"{action.name} is not allowed here", sure=False)
