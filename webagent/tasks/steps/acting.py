"""Playing a `do` or a `goal`: its recorded moves in turn, each healed on its own if it must be."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from functools import partial

from readagent.errors import AgentError
from webagent.agent.ladder import TRIES, Rungs, run_instruction
from webagent.agent.trajectory import Step
from webagent.browser.snapshot.evidence import what_was_set_off
from webagent.errors import Mismatch, Stopped
from webagent.page.structure import Structure
from webagent.page.tree import Node
from webagent.targets.actions import Action
from webagent.targets.data import PLACEHOLDER, fill, names_in, require_values, says
from webagent.targets.elements import Element
from webagent.tasks.replay import guards
from webagent.tasks.replay.healing import Healer
from webagent.tasks.replay.recorder import record_move, what_lies_under, with_locators
from webagent.tasks.replay.recording import RecordedMove, RecordedStep
from webagent.tasks.replay.today import Today
from webagent.tasks.steps.base import BRIEF_SECONDS, PlayedStep

RECALLED_MOVES = 8  # of a goal that broke halfway, told to the model that finishes it

BY_COORDINATES = ("click_at", "drag_at")

Guard = Callable[[Today, Action], str]  # why the action may not be taken, if it may not


class Stale(Mismatch):
    """A recorded choice that may no longer be the right one."""


@dataclass
class ActionStep(PlayedStep):
    _made: list[RecordedMove] = field(default_factory=list)  # the moves that have landed
    _has_tried: bool = False  # to act, with whatever result
    _is_recordable: bool = True
    _about_to: RecordedMove | None = None
    _tab_count: int = 0
    _replaying: RecordedMove | None = None
    _guard: Guard | None = None

    def before(self, tree: Node, action: Action) -> None:
        if self._guard and (objection := self._guard(self.today(Structure(tree)), action)):
            raise Stopped(objection)
        self._has_tried = True

    async def study(self, tree: Node, action: Action) -> None:
        session, replaying = self.agent.session, self._replaying
        today = self.today(Structure(tree))
        self._about_to = None if replaying else await self._as_move(today, action)
        self._tab_count = len(session.tabs.all)
        if action.name in BY_COORDINATES:
            under = await what_lies_under(session, action, today, self.step.wording)
            if replaying and under != replaying.under:
                now, then = (today.fill(" and ".join(things)) for things in (under, replaying.under))
                raise Stopped(f"{now} lies at {action.text}, where {then} was recorded")
            if self._about_to:
                self._about_to.under = under

    def after(self, tree: Node, action: Action) -> None:
        if self._about_to:
            self._about_to.awaits = what_was_set_off(self.agent.session, self._tab_count)
        move = self._replaying or self._about_to
        self._is_recordable = self._is_recordable and move is not None
        self._made.append(move or RecordedMove(action=action.name))

    async def _as_move(self, today: Today, action: Action) -> RecordedMove | None:
        """A password is recorded by the variable that holds it, or failing that by its placeholder."""
        session = self.agent.session
        typed = replace(action, text=session.secrets.with_passwords(action.text))
        move = record_move(replace(today, variables=self.variables), typed, self.step.wording)
        if move and typed.text != action.text and not names_in(move.text):
            move.text = action.text
        return move and await with_locators(move, session, action, today)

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
            except Stale as stale:
                await self._decide_again(stale)
                return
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
        if self._made and self._is_recordable:
            self.recorded = RecordedStep(moves=self._made).bind(self.step.wording, self.variables)

    async def _is_needless_scroll(self, moves: Sequence[RecordedMove], at: int) -> bool:
        """One that was only in search of a row would carry a list past today's row, if that comes sooner."""
        if moves[at].action != "scroll" or not self.step.do or says(self.step.do, "scroll"):
            return False
        sought = next((move for move in moves[at:] if move.action != "scroll"), None)
        return sought is not None and sought.is_on(self.today(Structure(await self.agent.snapshot())))

    async def _reach(self, moves: Sequence[RecordedMove], at: int) -> bool:
        """Make one recorded move. Returns whether the whole step had to be carried out for it."""
        if not self._may_lie_elsewhere(moves, at):
            await self._make(moves[at], self.wait)
            return False
        made = len(self._made)
        try:
            await self.until(lambda today: self._find(moves[at], today), min(self.wait, BRIEF_SECONDS))
        except Stale:
            pass  # the page may still be loading
        except Mismatch:
            target, wording = moves[at].target, self.step.wording
            rungs: Rungs = "all" if target and target.is_counted else "local"
            try:
                with self._guarded(partial(guards.unless_recorded, moves=moves, wording=wording)):
                    await self._follow(wording, self.variables, rungs)
                return True
            except Stopped:
                if any(move.action not in guards.REPEATABLE for move in self._made[made:]):
                    raise
        await self._make(moves[at], self.wait)
        return False

    def _may_lie_elsewhere(self, moves: Sequence[RecordedMove], at: int) -> bool:
        """Today's first row, or the row of today's value, may be one that only the instruction can get to."""
        target = moves[at].target
        if not (self.step.do and target) or self.step.optional:
            return False
        if not all(map(_is_repeatable, moves[:at])):
            return False
        has_a_way = any(move.action in guards.ON_THE_WAY for move in moves[:-1])
        may_have_moved = target.is_counted or target.has_new_values(self.variables)
        return has_a_way or may_have_moved or bool(target.migrated_from)

    async def _follow(self, instruction: str, variables: dict[str, str], rungs: Rungs) -> None:
        with self.agent.watched_by(self.tab.entries):
            await run_instruction(self.agent, instruction, variables, 0, rungs=rungs)

    def _find(self, move: RecordedMove, today: Today) -> list[Element]:
        wording = self.step.wording
        if (move.compared or move.may_be_compared(wording)) and move.compared != today.digest(wording):
            raise Stale(f"{today.fill(str(move))} was chosen by comparing, and the page has changed since")
        if move.action in BY_COORDINATES and not move.under:
            raise Stale(f"{move} was recorded without what lay there")
        return move.find(today)

    async def _decide_again(self, why: Stale) -> None:
        """The moves after a choice follow from it, so they are decided along with it."""
        try:
            if self.step.do and all(map(_is_repeatable, self._made)):
                self._made.clear()
                await self.tab.do(self.step.do, self.variables, wait=self.wait)
            elif self.agent.engine.chat:
                await self._finish_goal(None)
            else:
                raise Stopped("no chat model is named")
        except Stopped as failure:
            raise Stopped(f"{why}; it could not be decided again: {failure}") from failure
        self._keep_moves()

    async def _make(self, move: RecordedMove, seconds: float) -> None:
        async with self.agent.step(self.task) as step:
            step.mode, step.action = "replayed", move.action
            step.target = fill(str(move.target or ""), self.variables)
            self._replaying = move
            try:
                for _ in range(TRIES):
                    step.error = None
                    tree, found = await self.until(lambda on: (on.page.root, self._find(move, on)), seconds)
                    if await self._act(step, tree, move, found):
                        break  # else the page may have been redrawn under us
            finally:
                self._replaying = None
            if step.error:
                raise Stopped(step.error)

    async def _act(self, step: Step, tree: Node, move: RecordedMove, found: Sequence[Element]) -> bool:
        refs = []
        for one, wanted in zip(found, move.targets, strict=True):
            words = fill(wanted.part, self.variables) or one.words
            refs.append(await self.agent.session.snapshots.ref_for(one.node, words))
        text = refs[1] if move.onto else move.filled_text(self.variables | self.passwords, self.origin)
        action = Action(move.action, refs[0] if refs else "", text, move.enter, self.wait)
        with self.agent.watched_by(self.tab.entries):
            return await self.agent.act(step, tree, action)

    async def _heal(self, moves: Sequence[RecordedMove], at: int, why: Mismatch) -> bool:
        """Returns whether the whole step is finished, and not just this move."""
        move, made = moves[at], len(self._made)
        if self.step.optional or not move.target:
            raise why
        today = self.today(Structure(await self.agent.snapshot()))
        healer = Healer(today, move.target, self.step.wording, is_goal=bool(self.step.goal))
        successor = None if move.onto or self.frozen else healer.successor()
        doubt = healer.side_by_side(successor)
        is_finished = False
        async with self.healing(Mismatch(f"{why} ({doubt})") if doubt else why):
            if successor:
                async with self.agent.step(self.task) as step:
                    await self._act(step, today.page.root, move, [successor])
                    if step.error:
                        raise Stopped(step.error)
            elif self.agent.engine.chat:
                is_finished = await self._ask_model(moves, at)
            else:
                raise Stopped("nothing has surely taken its place, and no chat model is named")
        instead = "; ".join(map(str, self._made[made:])) or "nothing"
        self.heals.append(f"{why}; instead: {fill(instead, self.variables)}")
        return is_finished

    async def _ask_model(self, moves: Sequence[RecordedMove], at: int) -> bool:
        move, wording, made = moves[at], self.step.wording, len(self._made)
        if self.step.goal and at == len(moves) - 1:  # no later move would show that it has worked
            await self._finish_goal(move)
            return True
        instruction, variables = (wording, self.variables) if len(moves) == 1 else self._request_for(move)
        self._has_tried = False
        try:
            with self._guarded(lambda today, action: guards.unless_stand_in(today, action, move, wording)):
                await self._follow(instruction, variables, "model")
        except Stopped:
            if self.step.do or self._has_tried:
                raise
            await self._finish_goal(move)
            return True
        if at + 1 < len(moves) and len(self._made) > made:
            today = self.today(Structure(await self.agent.snapshot()))
            if move.is_on(today) and not moves[at + 1].is_on(today):  # the model only cleared the way
                await self._make(move, 0)
        return False

    def _request_for(self, move: RecordedMove) -> tuple[str, dict[str, str]]:
        """An instruction for one move. Its words go in a variable, so that they are not cut into clauses."""
        action = f'{move.action}, with "enter": true,' if move.enter else move.action
        words = f"One move of: {self.task}. Now {action} on whatever has replaced the {move.target}"
        request = PLACEHOLDER.sub(r"\1", fill(words, self.variables))  # only the text may name a secret
        text = f' with the text "{move.text}"' if move.text else ""
        return "{{_request}}" + text, self.variables | self.passwords | {"_request": request}

    async def _finish_goal(self, lost: RecordedMove | None) -> None:
        done = fill("; ".join(map(str, self._made[-RECALLED_MOVES:])), self.variables)
        wording = self.step.wording
        with self._guarded(lambda today, action: guards.if_altered(today, action, lost, wording)):
            await self.tab.goal(f"{self.task} (Already done: {done})" if done else self.task)

    @contextmanager
    def _guarded(self, guard: Guard) -> Iterator[None]:
        self._guard = guard
        try:
            yield
        finally:
            self._guard = None


def _is_repeatable(move: RecordedMove) -> bool:
    return move.action in guards.REPEATABLE and not move.enter
