"""The local model as a reader: one instruction, one action, and how sure it is."""

from collections.abc import Collection
from dataclasses import dataclass, replace

from readagent.loop import Request, Turn
from readagent.view import View
from webagent.language.actions import Action
from webagent.language.instruction import Meaning, meanings
from webagent.page.controls import Control
from webagent.page.markup import refs_in
from webagent.ranker.doubts import doubt, qualified
from webagent.ranker.literal import Fit, can, fit
from webagent.ranker.ranking import Ranker
from webagent.ranker.values import likeliest_option, likeliest_text, option_named
from webagent.reading.brief import Brief, Decision

SURE = 0.7  # the least confidence to act on


@dataclass(frozen=True)
class LocalReader:
    ranker: Ranker
    brief: Brief

    async def read(self, view: View, turn: Turn) -> Decision | Request:
        decision = self.decide()
        shown = set(refs_in(view.context))
        if not decision.action or not decision.action.ref or decision.action.ref in shown:
            return decision
        holding = [leaf.id for leaf in view.memory.leaves if decision.action.ref in refs_in(leaf.page.text)]
        if holding and turn.max_pages:
            return Request(pages=holding[:1])
        return replace(self._guess(shown), reason="the likeliest control is not in view", sure=False)

    def decide(self) -> Decision:
        """The action for the whole page, whatever is in view."""
        first = meanings(self.brief.task)[0]
        if (
            first.verb
            and not first.name
            and first.verb in ("goto", "back", "wait", "switch_tab", "close_tab")
        ):
            return self._allowed(Decision(Action(first.verb, text=first.value)))
        ranking = self.ranker.rank(self.brief.task)
        return self._allowed(
            self._named(ranking.fit) if ranking.fit else self._guess(self.ranker.layout.controls)
        )

    def _named(self, found: Fit) -> Decision:
        chances = self.ranker.rank(self.brief.task).chances
        control, *others = sorted(found.controls, key=lambda control: -chances[control.ref])
        meaning = found.meaning
        if meaning.verb == "drag":
            onto = fit(self.ranker.subject, Meaning("click", meaning.value))
            if onto is None or len(onto.controls) > 1:
                return Decision(None, f"no one control is {meaning.value}", sure=False)
            meaning = replace(meaning, value=onto.controls[0].ref)
        action = self._action(control, meaning)
        if others:
            listed = ", ".join(f"{other.ref} {other}" for other in found.controls[:3])
            reason = f"{len(found.controls)} controls fit equally: {listed}{', …' * (len(others) > 2)}"
            return Decision(action, reason, sure=False)
        problem = qualified(meaning.name, control)
        return Decision(action, problem or f"the instruction names {control}", sure=not problem)

    def _guess(self, refs: Collection[str]) -> Decision:
        """The model's choice among `refs`, for a task that names no control outright."""
        ranking = self.ranker.rank(self.brief.task)
        controls = self.ranker.subject.controls
        offered = [index for index, control in enumerate(controls) if control.ref in refs]
        if not offered:
            return Decision(None, "there is no control to act on", sure=False)
        first = ranking.meanings[0]
        able = [index for index in offered if can(controls[index], first)] if first.verb == "type" else []
        best = max(able or offered, key=lambda index: ranking.probabilities[index])
        control = controls[best]
        meaning = min(
            (m for m in ranking.meanings if can(control, m)), key=lambda m: (not m.verb, len(m.value))
        )
        action = self._action(control, meaning)
        if ranking.meanings[-1].names_a_control or first.verb not in ("", "check"):
            problem = "no control fits the instruction"
        else:
            problem = doubt(self.ranker.subject, control, self.brief.task, action.text, ranking.cosine(best))
        if problem:
            return Decision(action, f"{problem}; the nearest is {control}", sure=False)
        confidence = ranking.model.confidence(float(ranking.probabilities[best]))
        reason = f"the likeliest control is {control}, at {confidence:.0%}"
        return Decision(action, reason, sure=confidence >= SURE, confidence=confidence)

    def _action(self, control: Control, meaning: Meaning) -> Action:
        task, verb, value = self.brief.task, meaning.verb, meaning.value
        if verb == "select" and control.options:
            return Action(verb, control.ref, option_named(control, value) or value)
        if verb == "" and control.options:
            return Action("select", control.ref, likeliest_option(control, task)[0])
        if verb == "" and control.typed:
            label = self.ranker.subject.labels[self.ranker.subject.controls.index(control)]
            text = likeliest_text(f"{label} {control.node.attrs.get('type')}", task, self.ranker.typed)
            return Action("type", control.ref, text, meaning.enter)
        return Action(verb or "click", control.ref, value, meaning.enter and verb == "type")

    def _allowed(self, decision: Decision) -> Decision:
        action, verbs = decision.action, self.brief.verbs
        if action is None or not verbs or action.name in verbs:
            return decision
        if action.ref and "click" in verbs:  # the nearest that is allowed, which an evaluation scores
            click = Action("click", action.ref)
            return replace(decision, action=click, reason=f"{action.name} is not allowed here", sure=False)
        return Decision(None, f"{action.name} is not allowed here", sure=False)
