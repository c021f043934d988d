"""One task file in one tab: each step is replayed if it can be, and decided if it must be."""

import json
from collections.abc import AsyncIterator, Callable, Sequence
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass, field
from typing import Any, TypeVar

from readagent.errors import AgentError, InputError, ModelError, SetupError
from readagent.runner import ENDS_THE_RUN
from webagent.agent.agent import Watcher
from webagent.agent.extraction import keep
from webagent.agent.instructions import TRIES
from webagent.agent.tab import AsyncTab
from webagent.agent.trajectory import Step
from webagent.errors import Mismatch, Stopped
from webagent.language.actions import Action
from webagent.language.data import PLACEHOLDER, fill, stems
from webagent.page.structure import Structure, kind_of
from webagent.page.tree import Node
from webagent.page.version1 import Version1Structure
from webagent.tasks.files.taskfile import TaskStep
from webagent.tasks.replay import fields
from webagent.tasks.replay.fingerprints import Finder, Fingerprint, Spot, brand
from webagent.tasks.replay.healing import Healer
from webagent.tasks.replay.recorder import record_move
from webagent.tasks.replay.recording import Move, Recording, Take, keys_of

T = TypeVar("T")

RECALLED_MOVES = 8  # of a goal that broke halfway, told to the model that finishes it
OPTIONAL_SECONDS = 1.0  # how long an optional step waits for what it is about


@dataclass
class Player:
    tab: AsyncTab
    recording: Recording
    variables: dict[str, str]
    origin: str  # of the start URL
    frozen: bool = False
    takes: Recording = field(default_factory=dict)  # the recording, as this run would leave it
    outage: str | None = None  # the chat server failed, which says nothing of the site

    async def play(self, steps: Sequence[TaskStep]) -> None:
        """The trajectory says how it ended."""
        agent, trajectory = self.tab.agent, self.tab.trajectory
        try:
            async with agent.running():
                for number, (key, step) in enumerate(zip(keys_of(steps), steps, strict=True), 1):
                    trajectory.failed_step = number
                    await self._play_step(number, key, step)
                trajectory.failed_step = None
                if trajectory.steps and not trajectory.steps[-1].screenshot:
                    await agent.photograph(trajectory.steps[-1])
        except (InputError, SetupError):
            raise
        except AgentError:
            pass

    async def _play_step(self, number: int, key: str, step: TaskStep) -> None:
        agent, trajectory = self.tab.agent, self.tab.trajectory
        name = f"step {number} ({fill(str(step), self.variables)})"
        turn, first = _Turn(self, step, self.recording.get(key)), len(trajectory.steps)
        on_step, wait = agent.on_step, agent.wait

        def label_and_show(done: Step) -> object:
            turn.label(done)
            return on_step(done) if on_step else None

        agent.on_step = label_and_show
        agent.wait = min(wait, OPTIONAL_SECONDS) if step.optional else wait
        try:
            await turn.play()
        except ENDS_THE_RUN:
            raise
        except AgentError as error:
            if not (step.optional and isinstance(error, Stopped | Mismatch)):
                raise await self._failure(name, error, first) from error
            self.variables |= dict.fromkeys(step.wanted["properties"].keys() - self.variables, "")
        finally:
            agent.on_step, agent.wait = on_step, wait
        if turn.take:
            self.takes[key] = turn.take
        trajectory.healed += [agent.session.secrets.redact(f"{name}: {why}") for why in turn.healed]

    async def _failure(self, name: str, error: AgentError, first: int) -> Stopped:
        agent = self.tab.agent
        self.outage = str(error) if isinstance(error, ModelError) else None
        failure = Stopped(f"{name}: {error}", error.status if isinstance(error, Stopped) else "failed")
        if len(agent.trajectory.steps) == first:
            with suppress(Stopped):
                async with agent.step(name):
                    raise failure
        await agent.photograph(agent.trajectory.steps[-1])
        return failure


class _Turn(Watcher):
    """One step of the file. `take` starts as what was recorded for it, and ends as what should be."""

    def __init__(self, player: Player, step: TaskStep, take: Take | None) -> None:
        self.player, self.step, self.take = player, step, take
        self.tab, self.agent, self.variables = player.tab, player.tab.agent, player.variables
        self.wording = step.wording
        self.task = fill(self.wording, self.variables)
        self.healed: list[str] = []
        self._is_healing = False
        self._lost: Fingerprint | None = None  # what a model is choosing a stand-in for
        self._moves: list[Move] = []

    async def play(self) -> None:
        take = self.take
        if self.step.expect:
            await self.tab.expect(**_filled(self.step.expect.model_dump(exclude_unset=True), self.variables))
        elif take is None or not take.serves(self.variables):
            await self._decide()
        elif take.absent is not None:
            await self._await_signs(take.absent.split())
            await self._decide()
        elif self.step.extract:
            await self._replay_fields(take)
        else:
            await self._replay_moves(take)

    def label(self, step: Step) -> None:
        if self.step.optional and (step.error or step.action in ("", "give_up")):
            step.mode = "skipped"
        elif self._is_healing and step.action and not step.error:
            step.mode = "healed"

    def before(self, tree: Node, action: Action) -> None:
        if not self._lost:
            return
        if (node := tree.with_ref(action.ref)) is None:
            raise Stopped(f"the model chose to {action.name}, which cannot stand in for it")
        finder = self._finder(Structure(tree))
        if objection := Healer(finder, self._lost).objection(finder.spot(node)):
            raise Stopped(f"the model chose {finder.page.control(node)}, but {objection}")

    def after(self, tree: Node, action: Action) -> None:
        self._moves.append(self._recorded(Structure(tree), action))

    async def _decide(self, earlier: Sequence[Move] = ()) -> None:
        """Have a model carry out the step, or what is left of a goal after the `earlier` moves."""
        if not self.step.do and not self.agent.engine.chat:
            raise Stopped("it needs a chat model, and none is named")
        if self.step.extract:
            await self._extract()
            return
        self._moves = list(earlier)
        # Taken first: a banner that comes while the model looks must not count as no banner.
        signs = await self._until(self._signs) if self.step.optional else []
        try:
            with self.agent.watched_by(self):
                await self._instruct(earlier)
        except Stopped:
            if self.step.optional and not self._moves and not (self.take and self.take.moves):
                known = (self.take.absent or "").split() if self.take else []
                self.take = Take(absent=" ".join(sorted({*known, *signs})))
            raise
        if self._moves:
            self.take = Take(moves=self._moves).bind(self.wording, self.variables)

    async def _instruct(self, earlier: Sequence[Move]) -> None:
        if self.step.do:
            await self.tab.do(self.wording, self.variables)
        elif earlier:
            done = fill("; ".join(map(str, earlier[-RECALLED_MOVES:])), self.variables)
            await self.tab.goal(f"{self.task} (Already done: {done})")
        else:
            await self.tab.goal(self.task)

    async def _replay_moves(self, take: Take) -> None:
        moves = list(take.moves)
        for at, move in enumerate(take.moves):
            try:
                await self._replay(move)
            except Mismatch as mismatch:
                async with self._healing(mismatch):
                    if replacement := await self._pass_on(move):
                        moves[at] = replacement
                        continue
                    self._lost = move.target if self.step.do else None
                    await self._decide(moves[:at])
                    return
        self.take = take.model_copy(update={"moves": moves})

    async def _replay(self, move: Move) -> None:
        def find(finder: Finder) -> tuple[Structure, list[Spot]]:
            return finder.page, [finder.find(wanted) for wanted in (move.target, move.onto) if wanted]

        async with self.agent.step(self.task) as step:
            step.mode, step.action = "replayed", move.action
            step.target = fill(str(move.target or ""), self.variables)
            for _ in range(TRIES):
                step.error = None
                page, spots = await self._until(find)
                if await self.agent.act(step, page.root, self._action(move, spots)):
                    break  # else the page may have been redrawn under us
            if step.error:
                raise Stopped(step.error)

    @asynccontextmanager
    async def _healing(self, why: Mismatch) -> AsyncIterator[None]:
        if self.step.optional:
            raise why
        if self.player.frozen:
            raise Stopped(f"{why}; the recording is frozen, so it was not healed")
        self._is_healing, self.agent.wait = True, 0  # the replay has waited already
        try:
            yield
        except Stopped as failure:
            raise Stopped(f"{why}; healing failed: {failure}") from failure
        except ModelError as error:
            raise ModelError(f"{why}; healing failed: {error}") from error
        finally:
            self._is_healing, self._lost = False, None
        self.healed.append(str(why))

    async def _pass_on(self, move: Move) -> Move | None:
        """With no chat model: make the move on what has taken over from its target. None: decide anew."""
        engine = self.agent.engine
        if engine.chat or not move.target or move.target.position is not None:
            return None
        finder = self._finder(Structure(await self.agent.snapshot()))
        if move.onto or not (successor := Healer(finder, move.target).successor(engine.embed)):
            raise Stopped("nothing has surely taken its place, and no chat model is named")
        action = self._action(move, [successor])
        async with self.agent.step(self.task) as step:
            await self.agent.act(step, finder.page.root, action)
            if step.error:
                raise Stopped(step.error)
        return self._recorded(finder.page, action)

    async def _extract(self) -> None:
        wanted = self.step.wanted
        values = await self.tab.extract({"schema": _filled(wanted, self.variables)})
        assert self.agent.last_tree
        self.take = fields.record(self._finder(Structure(self.agent.last_tree)), wanted, values)
        self._set_variables(values)

    async def _replay_fields(self, take: Take) -> None:
        wanted = self.step.wanted
        try:
            async with self._noted() as step:
                step.mode = "replayed"
                values = await self._until(lambda finder: fields.replay(finder, wanted, take))
                keep(self.agent, step, values)
            self._set_variables(values)
        except Mismatch as mismatch:
            async with self._healing(mismatch):
                await self._decide()

    def _set_variables(self, values: dict[str, Any]) -> None:
        for name, value in values.items():
            text = value if isinstance(value, str) else "" if value is None else json.dumps(value)
            # A page that says {{PASSWORD}} must not get the password typed for it.
            self.variables[name] = PLACEHOLDER.sub(lambda found: found[1], text)

    async def _await_signs(self, known: Sequence[str]) -> None:
        """An optional step that has never applied is worth a model's look only on new signs of it."""

        def check(finder: Finder) -> None:
            if set(self._signs(finder)) <= set(known):
                raise Mismatch("it does not apply")

        try:
            await self._until(check)
        except Mismatch:
            async with self._noted():
                raise

    def _signs(self, finder: Finder) -> list[str]:
        """Digests of the dialogs, and of the texts and labels that share a word with the step."""
        page, words = finder.page, stems(self.task)
        texts = [piece.text for piece in page.pieces] + [page.control(node).label for node in page.targets]
        dialogs = [node.text() for node in page.spans if "dialog" in kind_of(node)]
        return [brand(sign) for sign in (*dialogs, *(text for text in texts if stems(text) & words))]

    def _action(self, move: Move, spots: list[Spot]) -> Action:
        """A recorded move on `spots`: its target, if it has one, and what it is dragged onto."""
        text = spots[1].node.ref if move.onto else fill(move.text, self.variables)
        if move.action == "goto" and text.startswith("/"):
            text = self.player.origin + text
        return Action(move.action, spots[0].node.ref if spots else "", text, move.enter)

    def _finder(self, page: Structure) -> Finder:
        return Finder(Version1Structure(page.root), self.variables, self.player.origin)

    async def _until(self, attempt: Callable[[Finder], T]) -> T:
        return await self.agent.until(lambda page: attempt(self._finder(page)), self.agent.wait)

    def _recorded(self, page: Structure, action: Action) -> Move:
        return record_move(
            Version1Structure(page.root), action, self.wording, self.variables, self.player.origin
        )

    @asynccontextmanager
    async def _noted(self) -> AsyncIterator[Step]:
        """A step of the trajectory for what is not a browser action."""
        async with self.agent.step(self.task) as step:
            step.action, step.text = self.step.kind, self.task.removeprefix("{").removesuffix("}")
            yield step


def _filled(value: Any, variables: dict[str, str]) -> Any:
    if isinstance(value, dict):
        return {key: _filled(part, variables) for key, part in value.items()}
    if isinstance(value, list):
        return [_filled(part, variables) for part in value]
    return fill(value, variables) if isinstance(value, str) else value
