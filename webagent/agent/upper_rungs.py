"""The rungs for a step that the local ones are unsure of: a chat model, and the person at the terminal."""

import asyncio
from collections.abc import Sequence
from dataclasses import replace

from webagent.agent.agent import Agent
from webagent.agent.goals import GIVE_UP
from webagent.agent.looking import decide
from webagent.agent.trajectory import Step
from webagent.browser.events.picking import picked_by_a_click
from webagent.errors import Stopped
from webagent.instructions.clauses import first_clause
from webagent.instructions.local import LocalRungs, with_rest
from webagent.instructions.moves import Move
from webagent.instructions.suggestions import Unsure
from webagent.instructions.words import Words, wording_of
from webagent.page.layout import lay_out
from webagent.page.structure import Structure
from webagent.page.tree import PICKED
from webagent.reading.brief import Brief
from webagent.targets.actions import Signature
from webagent.targets.elements import element_of

_POINT = Signature("hover", "point at the one element that is described", ref="required")


async def by_chat_model(
    agent: Agent, step: Step, page: Structure, words: Words, failures: Sequence[str]
) -> Move:
    """A model answers with one action, so it is given one clause."""
    cut = first_clause(words, page.root.text())
    task = f"{wording_of(cut.clause)} (for now only this part of: {step.task})" if cut.rest else step.task
    verbs = {**agent.offered_verbs, GIVE_UP.name: GIVE_UP}
    brief = Brief(task, failures, (), await agent.session.facts(), verbs, single=True)
    decision = await agent.decide(step, await agent.look(brief, lay_out(page.root)))
    action = decision.action
    if action is None:
        return Move("", text=decision.reason)
    if action.name == GIVE_UP.name:
        await agent.announce(step, page, action)
        raise Stopped(f"the agent gave up: {step.text or step.reason}")
    node = page.root.with_ref(action.ref)
    if action.ref and node is None:
        return Move("", text=f"there is no {action.ref} on the page")
    element = element_of(page, node) if node else None
    move = Move(action.name, element, action.text, action.enter, is_compared=action.is_compared)
    return with_rest(move, cut.rest)


async def pointed_at(agent: Agent, page: Structure, description: str) -> str:
    """The ref that a chat model gives for a description, if any."""
    verbs = {verb.name: verb for verb in (_POINT, GIVE_UP)}
    look = await agent.look(Brief(f"Hover over {description}", verbs=verbs, single=True), lay_out(page.root))
    action = (await decide(look)).response.action
    return action.ref if action else ""


async def by_person(agent: Agent, stop: Unsure, rungs: LocalRungs, words: Words) -> tuple[LocalRungs, Move]:
    """The move that they pick, and the page that it is on. Raises `stop` if there is nobody, or no pick."""
    choices = [agent.session.secrets.redact(str(one)) for one in stop.candidates]
    answer = await asyncio.to_thread(agent.ask, stop.reason, choices) if agent.ask else ""
    moves, rest = [one.move for one in stop.candidates], first_clause(words, rungs.page.root.text()).rest
    if answer.isdecimal() and 0 < int(answer) <= len(moves):
        return rungs, with_rest(replace(moves[int(answer) - 1], then=()), rest)
    if answer.lower() != "c":
        raise stop
    mark = await picked_by_a_click(agent.session)
    page = Structure(await agent.snapshot())
    clicked = next((node for node in page.root.walk() if node.attrs.get(PICKED) == mark), None)
    if clicked is None:
        raise stop
    element = element_of(page, next((node for node in (clicked, *clicked.ancestors()) if node.ref), clicked))
    # The step keeps its verb and value, if they suit such an element.
    suiting = (move for move in moves if move.element and move.element.is_field == element.is_field)
    return LocalRungs(page), with_rest(replace(next(suiting, Move("click")), element=element, then=()), rest)
