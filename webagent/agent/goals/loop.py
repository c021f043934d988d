"""The loop of a goal: the chat model looks and acts until it can show that the goal is reached."""

import json
from dataclasses import replace
from typing import Any

from pydantic import TypeAdapter, ValidationError

from readagent.models.tokens import clip, count_tokens
from readagent.models.usage import metered
from webagent.agent.agent import Agent
from webagent.agent.batches import EXPECTING, Batch, dropped
from webagent.agent.goals.answers import typed_answer
from webagent.agent.goals.claims import ClaimChecker, Objection
from webagent.agent.goals.forecasts import UnseenWork, has_come_true
from webagent.agent.goals.hints import hints_for
from webagent.agent.goals.lookups import Lookups
from webagent.agent.goals.past import Past
from webagent.agent.goals.repeats import Repeats
from webagent.agent.goals.signatures import DONE, ENDINGS, FAILURES, LOOKS, READ, SEE
from webagent.agent.trajectory import Step
from webagent.agent.verbs import VERBS
from webagent.browser.events.requests import Traffic
from webagent.browser.guards.hosts import origin_of
from webagent.errors import ActionError, Mismatch, Stopped
from webagent.page.layout import Layout
from webagent.ranker import Ranker
from webagent.reading.brief import Brief, Decision, DescribedAction
from webagent.reading.look import Look
from webagent.reading.replies import SEARCH
from webagent.reading.view import retyping_warnings
from webagent.targets.actions import Action, PastAction, Signature

MAX_REPEATS = 3  # of one action on one unchanged page
MAX_OBJECTIONS = 3  # to a "done"
FEW_TEXTS = 2  # so small a change is the page's reply to an action
REPLY_TOKENS = 40  # of such a reply
# Shares of the budget. What they take is taken from the page's view.
STEPS_SHARE = 0.2
NOTES_SHARE = 0.12
LOOKUPS_SHARE = 0.4


async def run_goal(agent: Agent, goal: str, answer_form: TypeAdapter[Any] | None = None) -> str | None:
    """The answer, if the goal asked for one. With `answer_form`, it is JSON that fits."""
    agent.engine.require_chat("a goal")
    limit = agent.limits.tokens_for_a_goal(agent.engine.budget)
    with metered(limit):
        return await _Goal(agent, agent.session.secrets.redact(goal), answer_form).run()


class _Goal:
    def __init__(self, agent: Agent, goal: str, answer_form: TypeAdapter[Any] | None) -> None:
        self.agent, self.goal, self.answer_form = agent, goal, answer_form
        self.traffic = agent.session.writes.traffic
        self.past, self.claims, self.repeats = Past(), ClaimChecker(goal), Repeats()
        self.hints = hints_for(goal, agent.session.url, agent.hints) if agent.hints else []
        self.plan = ""
        self.performed: list[PastAction] = []
        self.objections: list[Objection] = []
        self.last_step = len(agent.trajectory.steps) + agent.limits.max_steps
        self.lookups = self._new_lookups()
        self.results: list[str] = []  # of the actions since the last look
        self.unseen = UnseenWork()

    async def run(self) -> str | None:
        agent = self.agent
        while self.steps_left > 0:
            async with agent.step(self.goal) as step:
                look = await self._look()
                batch, self.unseen = Batch(agent, look.layout), UnseenWork()
                decision = await agent.decide(step, look)
                self.plan = decision.plan or self.plan
                traffic = replace(self.traffic)
                await self._carry_out(step, look, batch, decision)
            if step.action == DONE.name and not step.error:
                return step.text or None
            self._stop_if_ended(step)
            self.past.add_note(step.note)
            await self._review(step, batch, traffic)
            if await self._finish_batch(look, batch, decision):
                return None
        raise Stopped(f"the limit of {agent.limits.max_steps} steps ran out", "limit", "out_of_budget")

    @property
    def steps_left(self) -> int:
        return self.last_step - len(self.agent.trajectory.steps)

    def _new_lookups(self) -> Lookups:
        return Lookups(self.agent.session, self.past, int(LOOKUPS_SHARE * self.agent.engine.budget))

    async def _look(self) -> Look[Ranker]:
        agent, budget = self.agent, self.agent.engine.budget
        facts, lookups = await agent.session.facts(), self.lookups
        brief = Brief(
            self.goal,
            notes=self.past.notes(int(NOTES_SHARE * budget)),
            facts=facts,
            verbs=self._verbs(),
            steps=self.past.steps(int(STEPS_SHARE * budget)),
            performed=tuple(self.performed),
            plan=self.plan,
            hints=self.hints,
            recalled="\n".join(lookups.found),
            search=lookups.search,
            picture=lookups.picture,
            answer_schema=json.dumps(self.answer_form.json_schema()) if self.answer_form else "",
        )
        look = await agent.look(brief)
        self.past.add_page(look, _path(agent.session.url))
        self.claims.saw(look.layout, [*facts, *self.results, lookups.quotable])
        self.claims.sees_picture = lookups.picture is not None
        self.lookups, self.results = self._new_lookups(), []
        spent = count_tokens("\n".join([*brief.notes, *brief.steps, brief.recalled]))
        brief = replace(brief, facts=[*facts, *retyping_warnings(look.layout)])
        return replace(look, brief=brief).within(budget - spent)

    def _verbs(self) -> dict[str, Signature]:
        verbs: dict[str, Signature] = {**self.agent.offered_verbs, **LOOKS, **ENDINGS}
        if not self.agent.engine.require_chat("a goal").has_vision:
            del verbs[SEE.name]
        if self.lookups.picture:
            verbs |= {name: verb for name, verb in self.agent.verbs.items() if verb.needs_picture}
        return verbs

    async def _carry_out(self, step: Step, look: Look[Ranker], batch: Batch, decision: Decision) -> None:
        """The first action of a reply."""
        try:
            if decision.action is None:  # a bad reply, which the model is told of
                raise Mismatch(decision.reason)
            page, action = await batch.aim(decision.action)
        except Mismatch as problem:
            step.error = str(problem)
            await self.agent.photograph(step)
            return
        await self._perform(step, look, batch, page, action)
        if step.action == DONE.name:
            step.result = self.agent.session.secrets.redact(decision.evidence)
            step.error = self._objection(step.text, decision.evidence)

    async def _finish_batch(self, look: Look[Ranker], batch: Batch, decision: Decision) -> bool:
        """The further actions of a reply. Returns whether they have reached the goal."""
        actions = decision.then[: self.steps_left]
        for index, action in enumerate(actions):
            if action.name in ENDINGS:
                return await self._ends_as_foretold(action, decision.evidence, batch)
            try:
                page, aimed = (batch.now, action) if _is_free_look(action) else await batch.aim(action)
                if action.name not in LOOKS:
                    self.lookups.search_in_passing(batch.now)
            except Mismatch as reason:
                self.past.amend_step(dropped(reason, len(actions) - index))
                break
            if action.name == SEARCH.name:
                self.lookups.search = action.text
                continue
            traffic = replace(self.traffic)
            async with self.agent.step(self.goal) as step:
                await self._perform(step, look, batch, page, aimed)
            await self._review(step, batch, traffic)
        return False

    async def _perform(
        self, step: Step, look: Look[Ranker], batch: Batch, page: Layout, action: Action
    ) -> None:
        if action.name in self.agent.verbs:
            self.claims.acted()
            await batch.act(step, page, action)
            self.results.append(step.result)
            if action.name not in VERBS and not step.error:  # the user's own, whose effect may lie anywhere
                self.claims.had_effect = True
            return
        await self.agent.announce(step, page.root, action)
        if action.name == READ.name and batch.now is not look.layout:
            look = await self.agent.look(look.brief)
        try:
            step.result = await self.lookups.carry_out(look, action) if action.name in LOOKS else ""
        except (ActionError, Mismatch) as error:
            step.error = str(error)

    async def _ends_as_foretold(self, end: Action, evidence: str, batch: Batch) -> bool:
        """No answer can be given before its page is seen."""
        session = self.agent.session
        if end.name != DONE.name or end.text or self.answer_form or self.unseen.exists:
            return False
        typed = " ".join(past.value for past in self.performed)
        if not has_come_true(evidence, batch.before, batch.now, session.status.messages(), typed):
            return False
        if await session.status.problem():
            return False
        async with self.agent.step(self.goal) as step:
            await self.agent.announce(step, batch.now.root, end)
            step.result = session.secrets.redact(evidence)
        return True

    async def _review(self, step: Step, batch: Batch, earlier: Traffic) -> None:
        """Remember a step, with what the model may not see: that nothing happened, or a passing message."""
        session = self.agent.session
        self.repeats.picture = self.lookups.picture or self.repeats.picture
        self._remember(step, batch.now)
        if step.action in LOOKS and not step.error:
            return
        await batch.note(step)
        self.unseen.note(step, batch, self.traffic.writes > earlier.writes)
        if step.action not in self.agent.verbs:
            return
        messages = session.status.messages()
        self.results += messages
        if (not batch.has_only_prepared or step.action == "hover") and (said := messages or _reply_to(batch)):
            self.past.amend_step(f"it then said: {clip('; '.join(said), REPLY_TOKENS)}")
        has_changed = session.url != step.url or batch.changes
        if self.traffic.requests > earlier.requests or any(self.results) or has_changed:
            self.claims.had_effect = True
        elif not step.error and step.action not in EXPECTING:
            self.past.amend_step("the page's text did not change")

    def _remember(self, step: Step, layout: Layout) -> None:
        ever, in_vain = self.repeats.count(step, layout)
        url = self.agent.session.url
        if in_vain == MAX_REPEATS and step.action != DONE.name:
            raise Stopped(f"repeated without changing anything: {step}", ending="stuck")
        if step.ref in layout.controls and not step.error:
            control = layout.controls[step.ref]
            self.performed.append(PastAction(control.label, step.text, step.action, control.role))
        told = replace(step, text=step.text.replace("\n", "\\n"))
        self.past.add_step(str(told), _path(step.url))
        if ever > 1:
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


def _is_free_look(action: Action) -> bool:
    """One that rests on nothing in the page, and so is worth taking whatever has happened."""
    is_look = action.name in LOOKS or action.name == SEARCH.name
    return is_look and not action.ref and not isinstance(action, DescribedAction)


def _reply_to(batch: Batch) -> list[str]:
    known = {piece.text for piece in batch.before.structure.pieces}
    new = [piece.text for piece in batch.now.structure.pieces if piece.text not in known]
    return new if len(new) <= FEW_TEXTS else []


def _path(url: str) -> str:
    return url.removeprefix(origin_of(url))[:80]
