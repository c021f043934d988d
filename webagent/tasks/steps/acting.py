"""Playing a `do` or a `goal`: its recorded moves in turn, each healed on its own if it must be."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace

from readagent.errors import AgentError
from webagent.agent.instructions import TRIES
from webagent.agent.trajectory import Step
from webagent.errors import Mismatch, Stopped
from webagent.page.structure import Structure
from webagent.page.tree import Node
from webagent.targets.actions import Action
from webagent.targets.data import PLACEHOLDER, fill, names_in, require_values, says
from webagent.tasks.replay import guards
from webagent.tasks.replay.finder import Finder
from webagent.tasks.replay.fingerprints import TEXT, Located
from webagent.tasks.replay.healing import Healer
from webagent.tasks.replay.recorder import record_move
from webagent.tasks.replay.recording import Move, RecordedStep
from webagent.tasks.steps.base import BRIEF_SECONDS, PlayedStep

RECALLED_MOVES = 8  # of a goal that broke halfway, told to the model that finishes it

Guard = Callable[[Finder, Action], str]  # why the action may not be taken, if it may not


@dataclass
class ActionStep(PlayedStep):
    _made: list[Move] = field(default_factory=list)  # the moves that have landed
    _has_tried: bool = False  # to act, with whatever result
    _replaying: Move | None = None
    _guard: Guard | None = None

    def before(self, tree: Node, action: Action) -> None:
        if self._guard and (objection := self._guard(self.finder(Structure(tree)), action)):
            raise Stopped(objection)
        self._has_tried = True

    def after(self, tree: Node, action: Action) -> None:
        self._made.append(self._replaying or self._as_move(tree, action))

    def _as_move(self, tree: Node, action: Action) -> Move:
        """A password is recorded by the variable that holds it, or failing that by its placeholder."""
        secrets = self.agent.session.secrets
        typed = replace(action, text=secrets.with_passwords(action.text))
        move = record_move(Structure(tree), typed, self.step.wording, self.variables, self.origin)
        if typed.text != action.text and not names_in(move.text):
            move.text = action.text
        return move

    def did_not_apply(self, error: AgentError) -> bool:
        """What it is about was not there. A step that went wrong halfway did apply."""
        if self._has_acted or not isinstance(error, Stopped | Mismatch):
            return False
        return not self._has_tried or isinstance(error, Mismatch) or error.status == "unsure"

    async def decide(self) -> None:
        if self.step.goal and not self.agent.engine.chat:
            raise Stopped("it needs a chat model, and none is named")
        # Taken first: a banner that comes while the model looks must not count as no banner.
        signs = await self.until(self.signs) if self.step.optional else []
        try:
            if self.step.do:
                await self.tab.do(self.step.do, self.variables, wait=self.wait)
            else:
                await self.tab.goal(self.task)
        except Stopped as error:
            if (
                self.step.optional
                and self.did_not_apply(error)
                and not (self.recorded and self.recorded.moves)
            ):
                known = (self.recorded.absent or "").split() if self.recorded else []
                self.recorded = RecordedStep(absent=" ".join(sorted({*known, *signs})))
            raise
        self._keep_moves()

    async def replay(self, recorded: RecordedStep) -> None:
        moves = recorded.moves
        if self.step.do and all(move.action == "wait" for move in moves):  # what for is in its words alone
            await self.decide()
            return
        for move in moves:
            if move.target and move.target.role == "password":  # known now, should its field be gone
                self.agent.session.secrets.add_password(
                    fill(move.text, self.variables | self.passwords), self.task
                )
            require_values(str(move.target or "") + str(move.onto or ""), self.variables)
            if move.action not in self.agent.verbs:
                raise Stopped(f"the recording has the action {move.action!r}, which this run lacks")
        for at in range(len(moves)):
            if await self._is_needless_scroll(moves, at):
                continue
            try:
                is_finished = await self._reach(moves, at)
            except Mismatch as mismatch:
                is_finished = await self._heal(moves, at, mismatch)
            if is_finished:
                break
        if self.heals:
            self._keep_moves()

    @property
    def _has_acted(self) -> bool:
        return any(move.action not in guards.ON_THE_WAY for move in self._made)

    def _keep_moves(self) -> None:
        if self._made:
            self.recorded = RecordedStep(moves=self._made).bind(self.step.wording, self.variables)

    async def _is_needless_scroll(self, moves: Sequence[Move], at: int) -> bool:
        """One that was only in search of a row would carry a list past today's row, if that comes sooner."""
        if moves[at].action != "scroll" or not self.step.do or says(self.step.do, "scroll"):
            return False
        sought = next((move for move in moves[at:] if move.action != "scroll"), None)
        return sought is not None and sought.is_on(self.finder(Structure(await self.agent.snapshot())))

    async def _reach(self, moves: Sequence[Move], at: int) -> bool:
        """Make one recorded move. Returns whether the whole step had to be carried out for it."""
        if not self._may_lie_elsewhere(moves, at):
            await self._make(moves[at], self.wait)
            return False
        made = len(self._made)
        try:
            await self.until(lambda finder: moves[at].find(finder), min(self.wait, BRIEF_SECONDS))
        except Mismatch:
            try:
                with self._guarded(lambda finder, action: guards.unless_recorded(finder, action, moves)):
                    await self.tab.do(self.step.wording, self.variables, wait=0)
                return True
            except Stopped:
                if any(move.action not in guards.REPEATABLE for move in self._made[made:]):
                    raise
        await self._make(moves[at], self.wait)
        return False

    def _may_lie_elsewhere(self, moves: Sequence[Move], at: int) -> bool:
        """Today's first row, or the row of today's value, may be one that only the instruction can get to."""
        target = moves[at].target
        if not (self.step.do and target) or self.step.optional:
            return False
        if any(move.action not in guards.REPEATABLE or move.enter for move in moves[:at]):
            return False
        if self.agent.engine.chat:  # which makes one move, and so would not scroll to it
            return target.position is not None
        has_a_way = any(move.action in guards.ON_THE_WAY for move in moves[:-1])
        return target.position is not None or has_a_way or target.has_new_values(self.variables)

    async def _make(self, move: Move, seconds: float) -> None:
        async with self.agent.step(self.task) as step:
            step.mode, step.action = "replayed", move.action
            step.target = fill(str(move.target or ""), self.variables)
            self._replaying = move
            try:
                for _ in range(TRIES):
                    step.error = None
                    tree, found = await self.until(lambda on: (on.page.root, move.find(on)), seconds)
                    if await self._act(step, tree, move, found):
                        break  # else the page may have been redrawn under us
            finally:
                self._replaying = None
            if step.error:
                raise Stopped(step.error)

    async def _act(self, step: Step, tree: Node, move: Move, found: Sequence[Located]) -> bool:
        refs = []
        for one, wanted in zip(found, filter(None, (move.target, move.onto)), strict=True):
            words = (fill(wanted.part, self.variables) or one.label) if one.role == TEXT else ""
            refs.append(await self.agent.session.snapshots.ref_for(one.node, words))
        text = refs[1] if move.onto else move.filled_text(self.variables | self.passwords, self.origin)
        action = Action(move.action, refs[0] if refs else "", text, move.enter, self.wait)
        with self.agent.watched_by(self.tab.entries):
            return await self.agent.act(step, tree, action)

    async def _heal(self, moves: Sequence[Move], at: int, why: Mismatch) -> bool:
        """Returns whether the whole step is finished, and not just this move."""
        move, made = moves[at], len(self._made)
        assert move.target
        finder = self.finder(Structure(await self.agent.snapshot()))
        healer = Healer(finder, move.target, self.step.wording, is_goal=bool(self.step.goal))
        successor = None if move.onto else healer.successor()
        doubt = healer.side_by_side(successor)
        is_finished = False
        async with self.healing(Mismatch(f"{why} ({doubt})") if doubt and not self.step.optional else why):
            if successor:
                async with self.agent.step(self.task) as step:
                    await self._act(step, finder.page.root, move, [successor])
                    if step.error:
                        raise Stopped(step.error)
            elif self.agent.engine.chat:
                is_finished = await self._ask_model(moves, at)
            else:
                raise Stopped("nothing has surely taken its place, and no chat model is named")
        instead = "; ".join(map(str, self._made[made:])) or "nothing"
        self.heals.append(f"{why}; instead: {fill(instead, self.variables)}")
        return is_finished

    async def _ask_model(self, moves: Sequence[Move], at: int) -> bool:
        move, wording, made = moves[at], self.step.wording, len(self._made)
        if self.step.goal and at == len(moves) - 1:  # no later move would show that it has worked
            await self._finish_goal(move)
            return True
        instruction, variables = (wording, self.variables) if len(moves) == 1 else self._request_for(move)
        self._has_tried = False
        try:
            with self._guarded(lambda finder, action: guards.unless_stand_in(finder, action, move, wording)):
                await self.tab.do(instruction, variables, wait=0)
        except Stopped:
            if self.step.do or self._has_tried:
                raise
            await self._finish_goal(move)
            return True
        if at + 1 < len(moves) and len(self._made) > made:
            finder = self.finder(Structure(await self.agent.snapshot()))
            if move.is_on(finder) and not moves[at + 1].is_on(finder):  # the model only cleared the way
                await self._make(move, 0)
        return False

    def _request_for(self, move: Move) -> tuple[str, dict[str, str]]:
        """An instruction for one move. Its words go in a variable, so that they are not cut into clauses."""
        action = f'{move.action}, with "enter": true,' if move.enter else move.action
        words = f"One move of: {self.task}. Now {action} on whatever has replaced the {move.target}"
        request = PLACEHOLDER.sub(r"\1", fill(words, self.variables))  # only the text may name a secret
        text = f' with the text "{move.text}"' if move.text else ""
        return "{{_request}}" + text, self.variables | self.passwords | {"_request": request}

    async def _finish_goal(self, lost: Move) -> None:
        done = fill("; ".join(map(str, self._made[-RECALLED_MOVES:])), self.variables)
        wording = self.step.wording
        with self._guarded(lambda finder, action: guards.if_altered(finder, action, lost, wording)):
            await self.tab.goal(f"{self.task} (Already done: {done})" if done else self.task)

    @contextmanager
    def _guarded(self, guard: Guard) -> Iterator[None]:
        self._guard = guard
        try:
            yield
        finally:
            self._guard = None
