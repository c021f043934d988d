"""The agent as a task file uses it: it waits for the page, and vets a stand-in before it acts."""

import asyncio
import time
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from dataclasses import dataclass, replace
from typing import TypeVar

from readagent.errors import AgentError
from webagent.agent.agent import Agent, Outcome, Watcher
from webagent.agent.trajectory import Status, Step
from webagent.language.actions import Action
from webagent.language.data import fill
from webagent.page.layout import Layout
from webagent.page.structure import Structure
from webagent.page.tree import Node
from webagent.tasks.replay.fingerprints import Finder, Fingerprint, Mismatch, Spot
from webagent.tasks.replay.healing import Healer
from webagent.tasks.replay.recording import Move

T = TypeVar("T")

POLL_SECONDS = 0.1
OPTIONAL_SECONDS = 1.0  # how long an optional step waits for what it is about


class Failure(AgentError):
    """A step of the file did not pass."""

    def __init__(self, reason: str, status: Status = "failed") -> None:
        super().__init__(reason)
        self.status: Status = status


@dataclass(kw_only=True)
class Stage(Agent):
    variables: dict[str, str]
    origin: str  # of the start URL
    wait: float = 5.0
    optional: bool = False  # of the step in hand
    healing: bool = False
    lost: Fingerprint | None = None  # what a model is choosing a stand-in for

    def finder_on(self, tree: Node) -> Finder:
        return Finder(Structure(tree), self.variables, self.origin)

    async def finder(self) -> Finder:
        return self.finder_on(await self.session.snapshot())

    async def until(self, attempt: Callable[[Finder], T], patience: float | None = None) -> T:
        """Try it on the page again and again, until it raises no Mismatch or `patience` has run out."""
        if patience is None:
            patience = min(self.wait, OPTIONAL_SECONDS) if self.optional else self.wait
        deadline = time.monotonic() + patience
        while True:
            is_last = time.monotonic() >= deadline
            try:
                return attempt(await self.finder())
            except Mismatch:
                if is_last:
                    raise
            await asyncio.sleep(POLL_SECONDS)

    async def follow(self, instruction: str, watch: Watcher | None = None) -> Outcome:
        """Where the local model finds nothing to act on, it looks again whenever the page changes."""
        deadline = time.monotonic() + self.wait * (not self.optional and not self.healing)

        def changed(finder: Finder) -> None:
            if self._last_seen and finder.page.root.text() == self._last_seen[1].root.text():
                raise Mismatch

        while (outcome := await super().follow(instruction, watch)).status == "unsure":
            if (patience := deadline - time.monotonic()) <= 0:
                break
            try:
                await self.until(changed, patience)
            except Mismatch:
                break
        return outcome

    async def make(self, step: Step, move: Move, page: Structure, spots: list[Spot]) -> Action:
        """Carry out a recorded move on `spots`: its target, if it has one, and what it is dragged onto."""
        text = spots[1].node.ref if move.onto else fill(move.text, self.variables)
        if move.action == "goto" and text.startswith("/"):
            text = self.origin + text
        action = Action(move.action, spots[0].node.ref if spots else "", text, move.enter)
        controls = {spot.node.ref: page.control(spot.node) for spot in spots}
        await self.act(step, Layout(page.root, controls=controls), action)
        return action

    async def show(self, step: Step) -> None:
        """Give `step` a picture of the page as it is now."""
        shown = replace(step, ref="")
        await super().photograph(shown)
        step.screenshot, step.box = shown.screenshot or step.screenshot, None

    @asynccontextmanager
    async def step(self, task: str) -> AsyncIterator[Step]:
        async with super().step(task) as step:
            try:
                yield step
            except (Failure, Mismatch):
                step.mode = "skipped" if self.optional else step.mode
                raise
            if self.optional and (step.error or step.action in ("", "give_up")):
                step.mode = "skipped"
            elif self.healing and step.action and not step.error:
                step.mode = "healed"

    async def act(self, step: Step, layout: Layout, action: Action) -> None:
        if self.lost:
            if (control := layout.controls.get(action.ref)) is None:
                raise Failure(f"the model chose to {action}, which cannot stand in for it")
            finder = self.finder_on(layout.root)
            if objection := Healer(finder, self.lost).objection(finder.spot(control.node)):
                raise Failure(f"the model chose {control}, but {objection}")
        await super().act(step, layout, action)

    async def photograph(self, step: Step) -> None:
        if step.mode != "replayed":  # a picture takes as long as the action
            await super().photograph(step)
