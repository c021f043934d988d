"""The loop of a goal: the chat model looks and acts until it can show that the goal is reached."""

import json
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from pydantic import TypeAdapter, ValidationError

from readagent.models.tokens import count_tokens
from webagent.agent.agent import Agent
from webagent.agent.batches import run_rest_of_batch
from webagent.agent.goals.answers import typed_answer
from webagent.agent.goals.claims import ClaimChecker, Objection
from webagent.agent.goals.hints import hints_for
from webagent.agent.goals.past import Past
from webagent.agent.goals.repeats import RepeatDetector
from webagent.agent.goals.signatures import ADDRESS, DONE, ENDINGS, FAILURES, LOOKS, READ, RECALL, SEE
from webagent.agent.trajectory import Step
from webagent.agent.verbs import VERBS
from webagent.browser.hosts import origin_of
from webagent.browser.labelled_picture import labelled_picture
from webagent.browser.links import address_of
from webagent.browser.traffic import Traffic, counting_requests
from webagent.errors import ActionError, Stopped
from webagent.language.actions import Action, Signature
from webagent.page.changes import changes_between
from webagent.page.layout import Layout
from webagent.page.markup import refs_in
from webagent.ranker import Ranker
from webagent.reading.brief import Brief, Decision, PastAction
from webagent.reading.fold import answer_from_all
from webagent.reading.look import Look

MAX_REPEATS = 3  # of one action on one unchanged page
MAX_OBJECTIONS = 3  # to a "done"
# Shares of the budget. What they take is taken from the page's view.
STEPS_SHARE = 0.2
NOTES_SHARE = 0.12
RECALL_SHARE = 0.4


async def run_goal(agent: Agent, goal: str, answer_form: TypeAdapter[Any] | None = None) -> str | None:
    """The answer, if the goal asked for one. With `answer_form`, it is JSON that fits."""
    agent.engine.require_chat("a goal")
    with counting_requests(agent.session.page) as traffic:
        return await _Goal(agent, agent.session.secrets.redact(goal), answer_form, traffic).run()


class _Goal:
    def __init__(
        self, agent: Agent, goal: str, answer_form: TypeAdapter[Any] | None, traffic: Traffic
    ) -> None:
        self.agent, self.goal, self.answer_form, self.traffic = agent, goal, answer_form, traffic
        self.past, self.claims, self.repeats = Past(), ClaimChecker(goal), RepeatDetector()
        self.hints = hints_for(goal, agent.session.url, agent.hints) if agent.hints else []
        self.plan = ""
        self.performed: list[PastAction] = []
        self.objections: list[Objection] = []
        self.last_step = len(agent.trajectory.steps) + agent.limits.max_steps
        # What the last reply asked for, which the next prompt alone carries.
        self.recalled = ""
        self.picture: bytes | None = None
        self.results: list[str] = []

    async def run(self) -> str | None:
        agent = self.agent
        while self.steps_left > 0:
            async with agent.step(self.goal) as step:
                look = await self._look()
                decision = await agent.decide(step, look)
                self.plan = decision.plan or self.plan
                requests = self.traffic.requests
                await self._carry_out(step, look, decision)
            if step.action == DONE.name and not step.error:
                return step.text or None
            self._stop_if_ended(step)
            self.past.add_note(step.note)
            self._remember(step, look.layout)
            await self._finish_batch(step, look, decision.then)
            await self._note_effect(step, look.layout, self.traffic.requests > requests)
        raise Stopped(f"the limit of {agent.limits.max_steps} steps ran out", "limit", "out_of_budget")

    @property
    def steps_left(self) -> int:
        return self.last_step - len(self.agent.trajectory.steps)

    async def _look(self) -> Look[Ranker]:
        agent, budget = self.agent, self.agent.engine.budget
        facts = await agent.session.facts()
        brief = Brief(
            self.goal,
            notes=self.past.notes(int(NOTES_SHARE * budget)),
            facts=facts,
            verbs=self._verbs(),
            steps=await self.past.steps(int(STEPS_SHARE * budget)),
            performed=tuple(self.performed),
            plan=self.plan,
            hints=self.hints,
            recalled=self.recalled,
            picture=self.picture,
            answer_schema=json.dumps(self.answer_form.json_schema()) if self.answer_form else "",
        )
        look = await agent.look(brief)
        self.past.add_page(look, _path(agent.session.url))
        self.claims.saw(look.layout, [*facts, *self.results])
        self.claims.sees_picture = self.picture is not None
        self.recalled, self.picture, self.results = "", None, []
        spent = count_tokens("\n".join([*brief.notes, *brief.steps, brief.recalled]))
        return look.within(budget - spent)

    def _verbs(self) -> dict[str, Signature]:
        verbs: dict[str, Signature] = {**self.agent.offered_verbs, **LOOKS, **ENDINGS}
        if not self.agent.engine.require_chat("a goal").has_vision:
            del verbs[SEE.name]
        if self.picture:
            verbs |= {name: verb for name, verb in self.agent.verbs.items() if verb.needs_picture}
        return verbs

    async def _carry_out(self, step: Step, look: Look[Ranker], decision: Decision) -> None:
        if decision.action is None:  # a bad reply, which the model is told of
            step.error = decision.reason
            await self.agent.photograph(step)
            return
        await self._perform(step, look, decision.action)
        if step.action == DONE.name:
            step.result = self.agent.session.secrets.redact(decision.evidence)
            step.error = self._objection(step.text, decision.evidence)

    async def _perform(self, step: Step, look: Look[Ranker], action: Action) -> None:
        if action.name in self.agent.verbs:
            self.claims.acted()
            await self.agent.act(step, look.layout.root, action)
            self.results.append(step.result)
            if action.name not in VERBS and not step.error:  # the user's own, whose effect may lie anywhere
                self.claims.had_effect = True
            return
        await self.agent.announce(step, look.layout.root, action)
        try:
            step.result = await self._look_further(look, action) if action.name in LOOKS else ""
        except ActionError as error:
            step.error = str(error)

    async def _look_further(self, look: Look[Ranker], action: Action) -> str:
        session = self.agent.session
        if action.name == READ.name:
            return await answer_from_all(look, action.text)
        if action.name == ADDRESS.name:
            self.results.append(await address_of(session, action.ref))
            return self.results[-1]
        if action.name == RECALL.name:
            self.recalled = self.past.recall(action.text, int(RECALL_SHARE * self.agent.engine.budget))
            return self.recalled.partition(":")[0]
        part = look.memory.entries.get(action.text.strip())
        refs = [action.ref] if action.ref or not part else refs_in(look.memory.pages[part.first - 1].text)
        shot = await labelled_picture(session, next(iter(refs), ""))
        self.picture = shot.jpeg
        return f"a picture of {shot.size[0]} by {shot.size[1]} pixels"

    async def _finish_batch(self, first: Step, look: Look[Ranker], actions: Sequence[Action]) -> None:
        async def take(action: Action) -> Step:
            async with self.agent.step(self.goal) as step:
                await self._perform(step, look, action)
            self._remember(step, look.layout)
            return step

        possible = [action for action in actions if action.name not in ENDINGS]
        if dropped := await run_rest_of_batch(
            self.agent, look.layout, first, possible[: self.steps_left], take
        ):
            self.past.amend_step(dropped)

    async def _note_effect(self, first: Step, before: Layout, made_requests: bool) -> None:
        """Tell the model what it cannot see: that nothing happened, or a message that has gone."""
        if first.action not in self.agent.verbs:
            return
        session = self.agent.session
        after = await self.agent.layout()
        messages = session.status.messages()
        self.results += messages
        if gone := [text for text in messages if not any(text in line.text for line in after.lines)]:
            self.past.amend_step(f"it briefly said: {'; '.join(gone)}")
        if made_requests or any(self.results) or session.url != first.url or changes_between(before, after):
            self.claims.had_effect = True
        elif not first.error:
            self.past.amend_step("the page's text did not change")

    def _remember(self, step: Step, layout: Layout) -> None:
        repeats, url = self.repeats.count(step, layout), self.agent.session.url
        if repeats.in_vain == MAX_REPEATS and step.action != DONE.name:
            raise Stopped(f"repeated without changing anything: {step}", ending="stuck")
        if step.ref in layout.controls and not step.error:
            self.performed.append(PastAction(layout.controls[step.ref].label, step.text))
        told = replace(step, target=_with_its_row(step, layout))
        self.past.add_step(str(told), _path(step.url), step.action)
        if repeats.ever > 1:
            self.past.amend_step("you did this before on this same page: is there another way?")
        elif url != step.url and step.action != "goto":  # it tells one "Add" link from another
            self.past.amend_step(f"led to {url.removeprefix(origin_of(step.url))}")

    def _objection(self, answer: str, evidence: str) -> str | None:
        objection = self._misfit(answer) or self.claims.objection(answer, evidence)
        if objection is None or (not objection.is_final and objection in self.objections):
            return None
        self.objections.append(objection)
        return objection.text

    def _misfit(self, answer: str) -> Objection | None:
        try:
            if self.answer_form:
                typed_answer(self.answer_form, answer)
        except ValidationError as error:
            first = error.errors()[0]
            return Objection(f"the answer must be JSON that fits the schema: {first['loc']} {first['msg']}")
        return None

    def _stop_if_ended(self, step: Step) -> None:
        if step.action in FAILURES:
            ending, words = FAILURES[step.action]
            raise Stopped(f"{words}: {step.text or step.reason}", ending=ending)
        if len(self.objections) == MAX_OBJECTIONS:
            raise Stopped(f"the model said that it was done, but {step.error}", ending="unproven")


def _with_its_row(step: Step, layout: Layout) -> str:
    control = layout.controls.get(step.ref)
    row = control and layout.structure.row_of(control.node)
    if not (control and row):
        return step.target
    texts = (piece.text for piece in layout.structure.inside(row) if piece.text != control.label)
    name = next(texts, "")
    return f'{step.target} in the row of "{name[:60]}"' if name else step.target


def _path(url: str) -> str:
    return url.removeprefix(origin_of(url))[:80]
