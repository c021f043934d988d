"""The local models as a reader of saved pages, for evaluations: it always names its likeliest action."""

from collections.abc import Collection
from dataclasses import dataclass, replace

from readagent.loop import Request, Turn
from readagent.view import View
from webagent.instructions.local import LocalRungs
from webagent.instructions.moves import Move
from webagent.instructions.words import split_words
from webagent.page.markup import refs_in
from webagent.ranker.learned.spans import likeliest_text
from webagent.ranker.ranking import Ranker
from webagent.ranker.values import likeliest_option
from webagent.reading.brief import Brief, Decision
from webagent.targets.actions import Action


@dataclass(frozen=True)
class LocalReader:
    ranker: Ranker
    brief: Brief

    async def read(self, view: View, turn: Turn) -> Decision | Request:
        decision = self.decide()
        shown = set(refs_in(view.context))
        if not decision.action or decision.action.ref in shown:
            return decision
        holding = [leaf.id for leaf in view.memory.leaves if decision.action.ref in refs_in(leaf.page.text)]
        if holding and turn.max_pages:
            return Request(pages=holding[:1])
        return replace(self._guess(shown), reason="the likeliest control is not in view")

    def decide(self) -> Decision:
        """The action for the whole page, whatever is in view. It is sure if a run would make it."""
        layout = self.ranker.layout
        if not self.ranker.past:  # a task that is under way no longer says what is next
            move = LocalRungs(layout.structure, self.ranker).next_move(split_words(self.brief.task))
            if isinstance(move, Move) and move.action.ref in layout.controls:
                return Decision(move.action, f"the task names {move.element}", confidence=move.confidence)
        return self._guess(layout.controls)

    def _guess(self, refs: Collection[str]) -> Decision:
        ranker, task = self.ranker, self.brief.task
        ranking, controls = ranker.rank(task), ranker.subject.controls
        offered = (index for index, control in enumerate(controls) if control.ref in refs)
        best = max(offered, key=lambda index: ranking.probabilities[index], default=None)
        if best is None:
            return Decision(None, "there is no control to act on", sure=False)
        control = controls[best]
        action = Action("click", control.ref)
        if control.options:
            action = Action("select", control.ref, likeliest_option(control, task)[0])
        elif control.typed:
            action = Action(
                "type", control.ref, likeliest_text(task, ranker.subject.labels[best], ranker.past)
            )
        confidence = ranking.model.confidence(float(ranking.probabilities[best]))
        reason = f"the likeliest control is {control}, at {confidence:.0%}"
        return Decision(action, reason, sure=False, confidence=confidence)
