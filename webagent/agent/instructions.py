"""The loop of one instruction, read by the chat model if there is one, and else by the local reader."""

import time
from collections.abc import Mapping

from webagent.agent.agent import Agent
from webagent.agent.goals import GIVE_UP
from webagent.agent.looking import decide
from webagent.agent.trajectory import Step
from webagent.errors import Mismatch, Stopped
from webagent.language.actions import Signature
from webagent.language.data import fill
from webagent.page.structure import Structure
from webagent.reading.brief import Brief, Decision

TRIES = 3  # the page may be drawn anew between the look and the action

_POINT = Signature("hover", "point at the one element that is described", ref="required")


async def run_instruction(agent: Agent, wording: str, variables: Mapping[str, str], wait: float) -> Step:
    """Its last step. Where the local reader is unsure, it looks again whenever the page changes."""
    instruction = fill(wording, variables)
    verbs = {**agent.offered_verbs, GIVE_UP.name: GIVE_UP}
    deadline = time.monotonic() + wait
    failures: list[str] = []
    while len(failures) < TRIES:
        async with agent.step(instruction) as step:
            brief = Brief(step.task, failures, (), await agent.session.facts(), verbs, single=True)
            look = await agent.look(brief)
            decision = await agent.decide(step, look)
            action, tree, landed = decision.action, look.layout.root, False
            if action is None or not decision.sure:
                step.error = decision.reason if decision.sure else None
                await agent.photograph(step)
            elif action.name == GIVE_UP.name:
                await agent.announce(step, tree, action)
            else:
                landed = await agent.act(step, tree, action)
        if step.action == GIVE_UP.name:
            raise Stopped(f"the agent gave up: {step.text or step.reason}")
        if not decision.sure:
            if not await _page_changes(agent, tree.text(), deadline):
                raise await _unsure(agent, decision)
        elif not step.error:
            return step
        elif landed:  # another try might submit a form twice
            break
        else:
            failures.append(str(step))
    raise Stopped(str(step))


async def find_control(agent: Agent, description: str, wait: float) -> str:
    """The ref of the one control that `description` names."""
    verbs = {verb.name: verb for verb in (_POINT, GIVE_UP)}
    task = agent.session.secrets.redact(f"Hover over {description}")
    deadline = time.monotonic() + wait
    while True:
        look = await agent.look(Brief(task, verbs=verbs, single=True))
        decision = (await decide(look)).response
        if decision.sure and decision.action and decision.action.ref:
            return decision.action.ref
        if not await _page_changes(agent, look.layout.root.text(), deadline):
            raise await _unsure(agent, decision)


async def _page_changes(agent: Agent, text: str, deadline: float) -> bool:
    def changed(page: Structure) -> None:
        if page.root.text() == text:
            raise Mismatch

    if time.monotonic() >= deadline:
        return False
    try:
        await agent.until(changed, deadline - time.monotonic())
    except Mismatch:
        return False
    return True


async def _unsure(agent: Agent, decision: Decision) -> Stopped:
    problem = await agent.session.http_error()
    return Stopped(f"{decision.reason} ({problem})" if problem else decision.reason, "unsure")
