"""The loop of a goal: the chat model looks and acts until it can show that the goal is reached."""

import json
from dataclasses import replace
from typing import Any

from pydantic import TypeAdapter

from readagent.models.tokens import clip, count_tokens
from readagent.models.usage import metered
from webagent.agent.agent import Agent
from webagent.agent.batches import EXPECTING, Batch
from webagent.agent.goals.claims import ClaimChecker
from webagent.agent.goals.forecasts import has_come_true
from webagent.agent.goals.hints import hints_for
from webagent.agent.goals.lookups import Lookups
from webagent.agent.goals.past import Past
from webagent.agent.goals.signatures import DONE, ENDINGS, FAILURES, LOOKS, READ, SEARCH, SEE
from webagent.agent.trajectory import Step
from webagent.agent.verbs import VERBS
from webagent.errors import ActionError, Mismatch, Stopped
from webagent.page.layout import Layout
from webagent.ranker import Ranker
from webagent.reading.brief import Brief, Decision
from webagent.reading.look import Look
from webagent.reading.view import retyping_warnings
from webagent.targets.actions import Action, Signature

MAX_REPEATS = 3  # of one action on one unchanged page
MAX_OBJECTIONS = 3  # to a "done"
FEW_LINES = 2  # so small a change is the page's reply to an action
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
    # Of the reply in hand:
    look: Look[Ranker]
    batch: Batch

    def __init__(self, agent: Agent, goal: str, answer_form: TypeAdapter[Any] | None) -> None:
        self.agent, self.session, self.goal = agent, agent.session, goal
        self.past, self.claims = Past(), ClaimChecker(goal, answer_form)
        self.hints = hints_for(goal, agent.session.url, agent.hints) if agent.hints else []
        self.lookups = self._new_lookups()
        self.plan = ""
        self.objections = 0
        self.last_step = len(agent.trajectory.steps) + agent.limits.max_steps

    async def run(self) -> str | None:
        page: Layout | None = None
        while self.steps_left > 0:
            async with self.agent.step(self.goal) as step:
                await self._look(page)
                decision = await self.agent.decide(step, self.look)
                self.plan = decision.plan or self.plan
                await self._begin_batch(step, decision)
            if step.action == DONE.name and not step.error:
                return step.text or None
            self._stop_if_ended(step)
            await self._review(step)
            if await self._finish_batch(decision):
                return None
            page = self.batch.now if self.session.just_taken() is self.batch.now.root else None
        raise Stopped(f"the limit of {self.agent.limits.max_steps} steps ran out", "limit", "out_of_budget")

    @property
    def steps_left(self) -> int:
        return self.last_step - len(self.agent.trajectory.steps)

    def _new_lookups(self) -> Lookups:
        room = int(LOOKUPS_SHARE * self.agent.engine.budget)
        return Lookups(self.session, self.past, self.claims.told, room)

    async def _look(self, page: Layout | None) -> None:
        budget, lookups, facts = self.agent.engine.budget, self.lookups, await self.session.facts()
        brief = Brief(
            self.goal,
            history=self.past.steps(int(STEPS_SHARE * budget)),
            notes=self.past.notes(int(NOTES_SHARE * budget)),
            verbs=self._verbs(),
            performed=tuple(self.past.performed),
            plan=self.plan,
            hints=self.hints,
            recalled="\n".join(lookups.found),
            picture=lookups.picture,
            answer_schema=json.dumps(self.claims.form.json_schema()) if self.claims.form else "",
        )
        look = await self.agent.look(brief, page)
        self.past.add_page(look.memory.pages, self.session.url)
        self.claims.saw(look.layout, facts)
        self.claims.sees_picture = lookups.picture is not None
        spent = count_tokens("\n".join([*brief.notes, *brief.history, brief.recalled]))
        brief = replace(brief, facts=[*facts, *retyping_warnings(look.layout)])
        self.look = replace(look, brief=brief).within(budget - spent)
        self.batch, self.lookups = Batch(self.agent, look.layout), self._new_lookups()

    def _verbs(self) -> dict[str, Signature]:
        verbs: dict[str, Signature] = {**self.agent.offered_verbs, **LOOKS, **ENDINGS}
        if not self.agent.engine.require_chat("a goal").has_vision:
            del verbs[SEE.name]
        if self.lookups.picture:
            verbs |= {name: verb for name, verb in self.agent.verbs.items() if verb.needs_picture}
        return verbs

    async def _begin_batch(self, step: Step, decision: Decision) -> None:
        try:
            if decision.action is None:  # a bad reply, which the model is told of
                raise Mismatch(decision.reason)
            page, action = await self.batch.aim(decision.action)
        except Mismatch as problem:
            step.error = str(problem)
            await self.agent.photograph(step)
            return
        await self._perform(step, page, action)
        if step.action == DONE.name:
            step.result = self.session.secrets.redact(decision.evidence)
            step.error = self.claims.objection(step.text, decision.evidence) or None

    async def _finish_batch(self, decision: Decision) -> bool:
        """The further actions of a reply. Returns whether they have reached the goal."""
        actions, batch = decision.then[: self.steps_left], self.batch
        for index, action in enumerate(actions):
            if action.name in ENDINGS:
                return await self._ends_as_foretold(action, decision.evidence)
            is_free = action.name in LOOKS and not action.ref  # worth taking, whatever has happened
            try:
                if action.name == SEARCH.name:  # which takes none of the steps allowed
                    self.lookups.search(batch.now, action.text)
                    continue
                page, aimed = (batch.now, action) if is_free else await batch.aim(action)
            except Mismatch as reason:
                left = len(actions) - index
                rest = "action was" if left == 1 else f"{left} actions were"
                self.past.amend_step(f"{reason}, so the next {rest} dropped")
                break
            async with self.agent.step(self.goal) as step:
                await self._perform(step, page, aimed)
            await self._review(step)
        return False

    async def _perform(self, step: Step, page: Layout, action: Action) -> None:
        if action.name in self.agent.verbs:
            self.claims.acted()
            await self.batch.act(step, page, action)
            return
        await self.agent.announce(step, page.structure, action)
        if action.name == READ.name and self.batch.now is not self.look.layout:
            self.look = await self.agent.look(self.look.brief)
        try:
            step.result = await self.lookups.carry_out(self.look, action) if action.name in LOOKS else ""
        except (ActionError, Mismatch) as error:
            step.error = str(error)

    async def _ends_as_foretold(self, end: Action, evidence: str) -> bool:
        """No answer can be given before its page is seen."""
        batch, status = self.batch, self.session.status
        if end.name != DONE.name or end.text or self.claims.form or batch.has_unseen_results:
            return False
        typed = " ".join(past.value for past in self.past.performed)
        is_true = has_come_true(evidence, batch.before, batch.now, status.messages(), typed)
        if not is_true or await status.problem():
            return False
        async with self.agent.step(self.goal) as step:
            await self.agent.announce(step, batch.now.structure, end)
            step.result = self.session.secrets.redact(evidence)
        return True

    async def _review(self, step: Step) -> None:
        """Remember a step, with what the model may not see: that nothing happened, or a passing message."""
        batch, past = self.batch, self.past
        past.picture = self.lookups.picture or past.picture
        if past.add_step(step, batch.now, self.session.url) == MAX_REPEATS and step.action != DONE.name:
            raise Stopped(f"repeated without changing anything: {step}", ending="stuck")
        if step.action in LOOKS and not step.error:
            return
        await batch.note(step)
        if step.action not in self.agent.verbs:
            return
        messages = self.session.status.messages()
        self.claims.told += [step.result, *messages]
        new = [line.content for line in batch.changes.added]
        said = messages or (new if len(new) <= FEW_LINES else [])
        if said and (not batch.has_only_prepared or step.action == "hover"):
            past.amend_step(f"it then said: {clip('; '.join(said), REPLY_TOKENS)}")
        is_users_own = step.action not in VERBS and not step.error  # its effect may lie anywhere
        if batch.had_effect or step.result or messages or is_users_own:
            self.claims.had_effect = True
        elif not step.error and step.action not in EXPECTING:
            past.amend_step("the page's text did not change")

    def _stop_if_ended(self, step: Step) -> None:
        if step.action in FAILURES:
            ending, words = FAILURES[step.action]
            raise Stopped(f"{words}: {step.text or step.reason}", ending=ending)
        if step.action == DONE.name:
            self.objections += 1
        if self.objections == MAX_OBJECTIONS:
            raise Stopped(f"the model said that it was done, but {step.error}", ending="unproven")
