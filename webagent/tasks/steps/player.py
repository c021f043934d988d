"""One task file in one session: each step is replayed if it can be, and decided if it must be."""

import json
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager
from dataclasses import dataclass, field
from typing import Any

from readagent.errors import AgentError, ModelError
from readagent.runner import ENDS_THE_RUN
from webagent.agent import checks as expect
from webagent.agent.agent import INSTRUCTION_TRIES, Outcome
from webagent.agent.checks import Expect
from webagent.agent.trajectory import Step
from webagent.language.actions import Action
from webagent.language.data import PLACEHOLDER, brief, fill, stems
from webagent.page.layout import Layout
from webagent.page.structure import Structure, kind_of
from webagent.tasks.files.taskfile import TaskStep
from webagent.tasks.replay import fields
from webagent.tasks.replay.fingerprints import Finder, Mismatch, Spot, brand
from webagent.tasks.replay.healing import Healer
from webagent.tasks.replay.recorder import record_move
from webagent.tasks.replay.recording import Move, Recording, Take, keys_of
from webagent.tasks.steps.stage import Failure, Stage

RECALLED_MOVES = 8  # of a goal that broke halfway, told to the model that finishes it


@dataclass
class Player:
    stage: Stage
    recording: Recording
    frozen: bool = False
    takes: Recording = field(default_factory=dict)  # the recording, as this run would leave it
    outage: str | None = None  # the chat server failed, which says nothing of the site

    async def play(self, steps: Sequence[TaskStep]) -> None:
        stage, trajectory = self.stage, self.stage.trajectory
        async with stage.running():
            for number, (key, instruction) in enumerate(zip(keys_of(steps), steps, strict=True), 1):
                trajectory.failed_step, stage.optional = number, instruction.optional
                name = f"step {number} ({fill(str(instruction), stage.variables)})"
                turn = _Turn(stage, instruction, self.recording.get(key), self.frozen)
                first = len(trajectory.steps)
                try:
                    await turn.play()
                except ENDS_THE_RUN:
                    raise
                except AgentError as error:
                    if not (instruction.optional and isinstance(error, Failure | Mismatch)):
                        await self._fail(name, error, first)
                        return
                    stage.variables |= dict.fromkeys(
                        instruction.wanted["properties"].keys() - stage.variables, ""
                    )
                if turn.take:
                    self.takes[key] = turn.take
                trajectory.healed += [stage.session.secrets.redact(f"{name}: {why}") for why in turn.healed]
            trajectory.failed_step = None
            if not trajectory.steps[-1].screenshot:
                await stage.show(trajectory.steps[-1])
            stage.conclude(Outcome("done", answer=trajectory.answer))

    async def _fail(self, name: str, error: AgentError, first: int) -> None:
        stage = self.stage
        self.outage = str(error) if isinstance(error, ModelError) else None
        stage.conclude(Outcome(error.status if isinstance(error, Failure) else "failed", f"{name}: {error}"))
        if len(stage.trajectory.steps) == first:
            async with stage.step(name) as step:
                step.error = stage.trajectory.reason
        await stage.show(stage.trajectory.steps[-1])


@dataclass
class _Turn:
    """One step of the file. `take` starts as what was recorded for it, and ends as what should be."""

    stage: Stage
    instruction: TaskStep
    take: Take | None
    frozen: bool
    healed: list[str] = field(default_factory=list)

    def __post_init__(self) -> None:
        self.wording = self.instruction.wording
        self.task = fill(self.wording, self.stage.variables)

    async def play(self) -> None:
        take = self.take
        if self.instruction.expect:
            await self._expect(self.instruction.expect)
        elif take is None or not take.serves(self.stage.variables):
            await self._decide()
        elif take.absent is not None:
            await self._await_signs(take.absent.split())
            await self._decide()
        elif self.instruction.extract:
            await self._replay_fields(take)
        else:
            await self._replay_moves(take)

    async def _decide(self, earlier: Sequence[Move] = ()) -> None:
        """Have a model carry out the step, or what is left of a goal after the `earlier` moves."""
        stage, take, task = self.stage, Take(moves=list(earlier)), self.task
        if not self.instruction.do and not stage.engine.chat:
            raise Failure("it needs a chat model, and none is named")
        if self.instruction.extract:
            await self._extract()
            return

        def watch(layout: Layout, action: Action) -> None:
            take.moves.append(self._recorded(Structure(layout.root), action))

        if earlier:
            task += (
                f" (Already done: {fill('; '.join(map(str, earlier[-RECALLED_MOVES:])), stage.variables)})"
            )
        # Taken first: a banner that comes while the model looks must not count as no banner.
        signs = self._signs(await stage.finder()) if stage.optional else []
        outcome = await (stage.pursue if self.instruction.goal else stage.follow)(task, watch)
        if take.moves and outcome.status == "done":
            self.take = take.bind(self.wording, stage.variables)
        elif stage.optional and not take.moves and not (self.take and self.take.moves):
            known = (self.take.absent or "").split() if self.take else []
            self.take = Take(absent=" ".join(sorted({*known, *signs})))
        if outcome.status != "done":
            raise Failure(outcome.reason, outcome.status)
        stage.trajectory.answer = outcome.answer or stage.trajectory.answer

    async def _replay_moves(self, take: Take) -> None:
        moves = list(take.moves)
        for at, move in enumerate(take.moves):
            try:
                await self._replay(move)
            except Mismatch as mismatch:
                async with self._healing(mismatch):
                    if heir := await self._pass_on(move):
                        moves[at] = heir
                        continue
                    self.stage.lost = move.target if self.instruction.do else None
                    await self._decide(moves[:at])
                    return
        self.take = take.model_copy(update={"moves": moves})

    async def _replay(self, move: Move) -> None:
        def find(finder: Finder) -> tuple[Structure, list[Spot]]:
            return finder.page, [finder.find(wanted) for wanted in (move.target, move.onto) if wanted]

        async with self.stage.step(self.task) as step:
            step.mode, step.action = "replayed", move.action
            step.target = fill(str(move.target or ""), self.stage.variables)
            for _ in range(INSTRUCTION_TRIES):
                step.error = None
                await self.stage.make(step, move, *await self.stage.until(find))
                if self.stage.landed:  # else the page may have been redrawn under us
                    break
            if step.error:
                raise Failure(step.error)

    @asynccontextmanager
    async def _healing(self, why: Mismatch) -> AsyncIterator[None]:
        if self.stage.optional:
            raise why
        if self.frozen:
            raise Failure(f"{why}; the recording is frozen, so it was not healed")
        self.stage.healing = True
        try:
            yield
        except Failure as failure:
            raise Failure(f"{why}; healing failed: {failure}") from failure
        except ModelError as error:
            raise ModelError(f"{why}; healing failed: {error}") from error
        finally:
            self.stage.healing, self.stage.lost = False, None
        self.healed.append(str(why))

    async def _pass_on(self, move: Move) -> Move | None:
        """With no chat model: make the move on what has taken over from its target. None: decide anew."""
        stage = self.stage
        if stage.engine.chat or not move.target or move.target.position is not None:
            return None
        finder = await stage.finder()
        if move.onto or not (heir := Healer(finder, move.target).successor(stage.engine.embed)):
            raise Failure("nothing has surely taken its place, and no chat model is named")
        async with stage.step(self.task) as step:
            action = await stage.make(step, move, finder.page, [heir])
            if step.error:
                raise Failure(step.error)
        return self._recorded(finder.page, action)

    async def _expect(self, template: Expect) -> None:
        checks = Expect.model_construct(**_filled(dict(template), self.stage.variables))

        def check(finder: Finder) -> None:
            if problems := list(expect.problems(checks, finder.page, self.stage.session.url)):
                raise Mismatch("; ".join(problems))

        async with self._noted() as step:
            await self.stage.until(check, checks.wait)
            step.result = "ok"

    async def _extract(self) -> None:
        from webagent.reading.extract import (
            extract,  # jsonschema is slow to import, and replay needs none
        )

        stage, wanted = self.stage, self.instruction.wanted
        async with self._noted() as step:
            sight = await stage.look(self.task)
            values = await extract(sight, _filled(wanted, stage.variables))
            self.take = fields.record(stage.finder_on(sight.layout.root), wanted, values)
            self._keep(step, values)
            await stage.show(step)

    async def _replay_fields(self, take: Take) -> None:
        wanted = self.instruction.wanted
        try:
            async with self._noted() as step:
                step.mode = "replayed"
                self._keep(step, await self.stage.until(lambda finder: fields.replay(finder, wanted, take)))
        except Mismatch as mismatch:
            async with self._healing(mismatch):
                await self._decide()

    def _keep(self, step: Step, values: dict[str, Any]) -> None:
        self.stage.trajectory.extracted |= values
        step.result = "; ".join(brief(values))
        for name, value in values.items():
            text = value if isinstance(value, str) else "" if value is None else json.dumps(value)
            # A page that says {{PASSWORD}} must not get the password typed for it.
            self.stage.variables[name] = PLACEHOLDER.sub(lambda found: found[1], text)

    async def _await_signs(self, known: Sequence[str]) -> None:
        """An optional step that has never applied is worth a model's look only on new signs of it."""

        def check(finder: Finder) -> None:
            if set(self._signs(finder)) <= set(known):
                raise Mismatch("it does not apply")

        try:
            await self.stage.until(check)
        except Mismatch:
            async with self._noted():
                raise

    def _signs(self, finder: Finder) -> list[str]:
        """Digests of the dialogs, and of the texts and labels that share a word with the step."""
        page, words = finder.page, stems(self.task)
        texts = [piece.text for piece in page.pieces] + [page.control(node).label for node in page.targets]
        dialogs = [node.text() for node in page.spans if "dialog" in kind_of(node)]
        return [brand(sign) for sign in (*dialogs, *(text for text in texts if stems(text) & words))]

    def _recorded(self, page: Structure, action: Action) -> Move:
        return record_move(page, action, self.wording, self.stage.variables, self.stage.origin)

    @asynccontextmanager
    async def _noted(self) -> AsyncIterator[Step]:
        """A step of the trajectory for what is not a browser action."""
        async with self.stage.step(self.task) as step:
            step.action, step.text = self.instruction.kind, self.task.removeprefix("{").removesuffix("}")
            yield step


def _filled(value: Any, variables: dict[str, str]) -> Any:
    if isinstance(value, dict):
        return {key: _filled(part, variables) for key, part in value.items()}
    if isinstance(value, list):
        return [_filled(part, variables) for part in value]
    return fill(value, variables) if isinstance(value, str) else value
