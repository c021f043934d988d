"""What every kind of step shares: a look at the page, an action on it, and the record of both."""

import asyncio
import time
from collections.abc import AsyncIterator, Awaitable, Callable, Iterator, Mapping
from contextlib import asynccontextmanager, contextmanager, suppress
from dataclasses import replace
from os import PathLike
from pathlib import Path
from typing import TypeVar

from readagent.errors import AgentError, InputError, LimitReached, ModelRefused
from readagent.models.tokens import count_tokens
from readagent.models.usage import metered
from webagent.agent.limits import Limits
from webagent.agent.looking import decide, look_at
from webagent.agent.seen_chunks import seen_chunks
from webagent.agent.trajectory import SeenChunk, Step, Trajectory
from webagent.agent.verbs import VERBS, Verb
from webagent.browser.polling import tries
from webagent.browser.session import Session
from webagent.browser.sync_bridge import call_users
from webagent.errors import (
    ActionError,
    Declined,
    Ending,
    Mismatch,
    Status,
    Stopped,
    Unanswered,
    UnconfirmedAction,
)
from webagent.page.controls import role_of
from webagent.page.layout import Layout, lay_out
from webagent.page.structure import Structure
from webagent.page.tree import Node
from webagent.ranker import Ranker
from webagent.reading.brief import Brief, Decision
from webagent.reading.look import Look, WebEngine
from webagent.targets.actions import Action
from webagent.targets.elements import element_of
from webagent.targets.resolve import target_of

T = TypeVar("T")
Record = TypeVar("Record", Brief, SeenChunk)

WAIT_SECONDS = 5.0

Hook = Callable[[Step], T | Awaitable[T]]
Ask = Callable[[str, list[str]], str]  # from why a step stopped and its candidates, to what a person says


class Watcher:
    """Sees each action with the page that it was chosen on. Recording and healing are made of these."""

    def before(self, page: Structure, action: Action) -> None:
        """May refuse the action, by raising."""

    async def study(self, page: Structure, action: Action) -> None:
        """May look at the live page before the action, or refuse it."""

    def after(self, page: Structure, action: Action) -> None:
        """The action has landed."""

    def finished(self, step: Step) -> None:
        """A step has ended, and is about to be saved and shown."""


class Agent:
    def __init__(
        self,
        engine: WebEngine,
        session: Session,
        limits: Limits | None = None,
        out: str | PathLike[str] | None = None,
        wait: float = WAIT_SECONDS,
        hints: str | PathLike[str] | None = None,
        on_step: Hook[object] | None = None,
        confirm: Hook[bool] | None = None,
        ask: Ask | None = None,
    ) -> None:
        """The options are those of `TabOptions`."""
        self.engine, self.session, self.wait = engine, session, wait
        self.limits = limits or Limits()
        self.folder, self.hints = (Path(path) if path else None for path in (out, hints))
        self.on_step, self.confirm, self.ask = on_step, confirm, ask
        self.trajectory, self.verbs = Trajectory(""), dict(VERBS)
        # Whether a text affirms a check's words, by a digest of both. A recording keeps these.
        self.verdicts: dict[str, bool] = {}
        self._last_look: tuple[str, Layout] | None = None  # with its URL
        self._watchers: list[Watcher] = []
        self._is_running = False
        self._call = ""  # the words of the call in hand

    @property
    def offered_verbs(self) -> Mapping[str, Verb]:
        """Those that a model can use on a view alone."""
        usable = (verb for verb in self.verbs.values() if not verb.needs_picture)
        is_at_hand = {"upload": bool(self.session.uploads), "page_tool": self.session.has_page_tools}
        return {verb.name: verb for verb in usable if is_at_hand.get(verb.name, True)}

    def verb(self, name: str) -> Verb:
        if name not in self.verbs:
            raise InputError(f"unknown action {name!r}; choose {', '.join(self.verbs)}")
        return self.verbs[name]

    @asynccontextmanager
    async def running(self, call: str = "") -> AsyncIterator[None]:
        """Enforce the limits on what is inside, and save how it ends. Of nested runs, the outermost does."""
        self._call = call
        if self._is_running:
            yield
            return
        trajectory, started = self.trajectory, time.perf_counter()
        trajectory.task = self.session.secrets.redact(trajectory.task)
        trajectory.model = self.engine.chat.name if self.engine.chat else None
        self._conclude("the run did not finish")
        self.save()  # a folder that cannot be written should stop the run before its first action
        self._is_running, self.session.status.is_users_turn = True, False
        self.session.tabs.seen_until = 0  # the user's own code may have changed the page
        try:
            with metered(self.limits.max_tokens, trajectory.usage):
                async with self._time_limit():
                    yield
            self._conclude("", "done")
        except AgentError as error:
            self._conclude(str(error), *_outcome_of(error))
            raise
        except (asyncio.CancelledError, KeyboardInterrupt):
            self._conclude("interrupted")
            raise
        finally:
            self._is_running, self.session.status.is_users_turn = False, True
            trajectory.seconds = round(trajectory.seconds + time.perf_counter() - started, 2)
            self.save()

    @asynccontextmanager
    async def step(self, task: str) -> AsyncIterator[Step]:
        """A step to fill in. It is timed, metered, saved and shown, even if it is cut short."""
        redact = self.session.secrets.redact
        step = Step(len(self.trajectory.steps) + 1, redact(task), self.session.url)
        started = time.perf_counter()
        try:
            with metered() as step.usage:
                yield step
        except BaseException as error:
            step.error = redact(str(error)) or "interrupted"
            raise
        finally:
            step.seconds = round(time.perf_counter() - started, 2)
            for watcher in self._watchers:
                watcher.finished(step)
            step.console = self.session.log.drain()
            self.trajectory.steps.append(step)
            self.save()
            if self.on_step:
                await call_users(self.session.page, self.on_step, step)

    @contextmanager
    def watched_by(self, watcher: Watcher) -> Iterator[None]:
        self._watchers.append(watcher)
        try:
            yield
        finally:
            self._watchers.remove(watcher)

    async def snapshot(self) -> Node:
        return await self.session.snapshot()

    async def layout(self) -> Layout:
        return lay_out(await self.session.snapshot())

    async def look(self, brief: Brief, page: Layout | None = None) -> Look[Ranker]:
        page = page or await self.layout()
        url = self.session.url
        # On another page everything is new, so nothing is worth pinning for being so.
        before = self._last_look[1] if self._last_look and self._last_look[0] == url else None
        look = await look_at(self.engine, page, brief, before)
        self._last_look = (url, look.layout)
        return look

    async def until(self, attempt: Callable[[Structure], T], seconds: float) -> T:
        """Try it on the page again and again, until it raises no Mismatch or the time is up."""
        if tree := self.session.just_taken():  # as by the check before a step
            with suppress(Mismatch):
                return attempt(Structure(tree))
        async for is_last_try in tries(seconds):
            try:
                return attempt(Structure(await self.snapshot()))
            except Mismatch:
                if is_last_try:
                    raise
        raise AssertionError("the last try returns or raises")

    async def decide(self, step: Step, look: Look[Ranker]) -> Decision:
        """The reader's decision. What it saw and said goes into `step`."""
        reading = await decide(replace(look, brief=self._redacted(look.brief)))
        decision, view = reading.response, reading.view
        step.reason, step.note, step.confidence = decision.reason, decision.note, decision.confidence
        step.prompt, step.earlier_prompts = decision.prompt or view.context, list(decision.earlier_prompts)
        step.tokens, step.full_tokens = count_tokens(view.context), view.memory.tokens
        step.looked_up = [request.search or ", ".join(request.pages) for request in reading.requests]
        step.chunks = await seen_chunks(view)
        return decision

    async def act(self, step: Step, page: Structure, action: Action) -> bool:
        """Carry out an action that was chosen on `page`, and put what came of it in `step`.

        Returns whether it may have had an effect, even with an error. Then it must not be tried again.
        """
        node = page.root.with_ref(action.ref)
        if node and ":lent" in node.attrs:  # with a ref, plain text has become a piece of its own
            page = Structure(page.root)
        if _types_a_password(page.root, action):
            action = replace(action, text=self._hide_password(action.text, step))
        for watcher in self._watchers:
            watcher.before(page, action)
        await self.announce(step, page, action)
        for watcher in self._watchers:
            await watcher.study(page, action)
        if self.confirm and not await call_users(self.session.page, self.confirm, step):
            raise Declined("the action was declined")
        try:
            step.result = await self.verbs[action.name].perform(self.session, action, page)
        except ActionError as error:
            step.error = str(error)
            return isinstance(error, UnconfirmedAction)
        for watcher in self._watchers:
            watcher.after(page, action)
        return True

    async def announce(self, step: Step, page: Structure, action: Action) -> None:
        """Write into `step` what is about to be done."""
        step.action, step.ref, step.enter = action.name, action.ref, action.enter
        step.text = self.session.secrets.redact(action.text)
        if step.mode != "replayed":  # which has its target, and a picture takes as long as the action
            node = page.root.with_ref(action.ref)
            step.target = str(target_of(page, element_of(page, node))) if node else ""
            await self.photograph(step, step.ref)

    async def photograph(self, step: Step, ref: str = "") -> None:
        """Give `step` a picture of the page as it is now."""
        if self.folder and (shot := await self.session.screenshot(ref)):
            step.screenshot, step.box = f"screenshots/{step.number}.jpg", shot.target
            (self.folder / "screenshots").mkdir(exist_ok=True)
            (self.folder / step.screenshot).write_bytes(shot.jpeg)

    def save(self) -> None:
        self.trajectory.url = self.session.url
        if self.folder:
            self.trajectory.append_to(self.folder)

    def _hide_password(self, password: str, step: Step) -> str:
        """Its placeholder. Only now is it known for one, so it is taken out of all that was written."""
        secrets, trajectory = self.session.secrets, self.trajectory
        placeholder = secrets.add_password(password, self._call, step.task, step.reason, step.note)
        if placeholder != password:
            trajectory.task = secrets.redact(trajectory.task)
            for one in (*trajectory.steps, step):
                vars(one).update(secrets.redacted(vars(one)))
                one.chunks = list(map(self._redacted, one.chunks))
            if self.folder:
                trajectory.save(self.folder)
        return placeholder

    def _redacted(self, record: Record) -> Record:
        return replace(record, **self.session.secrets.redacted(vars(record)))

    def _conclude(self, reason: str, status: Status = "failed", ending: Ending | None = None) -> None:
        self.trajectory.ending = ending
        self.trajectory.status, self.trajectory.reason = status, self.session.secrets.redact(reason)

    @asynccontextmanager
    async def _time_limit(self) -> AsyncIterator[None]:
        seconds = self.limits.max_seconds
        try:
            async with asyncio.timeout(seconds) as limit:
                yield
        except TimeoutError:
            if limit.expired():
                raise LimitReached(f"the limit of {seconds} seconds ran out") from None
            raise


def _types_a_password(tree: Node, action: Action) -> bool:
    if action.name not in ("type", "append", "insert"):
        return False
    focused = (node for node in tree.walk() if ":focus" in node.attrs)
    field = tree.with_ref(action.ref) if action.ref else next(focused, None)
    return field is not None and role_of(field) == "password"


def _outcome_of(error: BaseException | None) -> tuple[Status, Ending | None]:
    match error:
        case Unanswered() | AgentError(__cause__=Unanswered()):
            return "unknown", None
        case Declined() | ModelRefused():
            return "failed", "refused"
        case LimitReached():
            return "limit", "out_of_budget"
        case Stopped():  # a task file wraps the error of its step
            return error.status, error.ending or _outcome_of(error.__cause__)[1]
    return "failed", None
