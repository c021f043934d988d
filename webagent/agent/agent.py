"""The step loop: look at the page, decide, act, and write it down."""

import asyncio
import time
from collections import Counter
from collections.abc import AsyncIterator, Callable, Collection
from contextlib import asynccontextmanager
from dataclasses import dataclass, field
from pathlib import Path

from readagent.errors import AgentError, InputError, LimitReached, SetupError
from readagent.loop import Reading
from readagent.models.tokens import count_tokens
from readagent.models.usage import metered
from webagent.agent.limits import Limits
from webagent.agent.looking import decide, look_at
from webagent.agent.seen_chunks import seen_chunks
from webagent.agent.trajectory import Status, Step, Trajectory
from webagent.agent.verbs import VERBS
from webagent.browser.hosts import origin_of
from webagent.browser.session import Session
from webagent.errors import ActionError, NavigationError
from webagent.language.actions import Action, Signature
from webagent.page.layout import Layout
from webagent.page.markup import without_refs
from webagent.ranker import Ranker
from webagent.reading.brief import Brief, Decision
from webagent.reading.look import Look, WebEngine
from webagent.report.run import write_report

MAX_REPEATS = 3  # of one action on one unchanged page
INSTRUCTION_TRIES = 3  # the page may re-render between the look and the action

_ENDINGS = [
    Signature(
        "read",
        'go through all closed parts for a question, such as "the cheapest of all"; costly',
        text="required",
    ),
    Signature("done", "the task is complete; text is the answer, if one was asked for", text="optional"),
    Signature("give_up", "say why", text="optional"),
]

Watcher = Callable[[Layout, Action], None]


@dataclass(frozen=True)
class Outcome:
    status: Status
    reason: str = ""
    answer: str | None = None


class _Rut:
    """Notices an agent that repeats itself."""

    def __init__(self) -> None:
        self._page = 0
        self._ever: Counter[object] = Counter()
        self._in_vain: Counter[object] = Counter()

    def count(self, step: Step, layout: Layout) -> tuple[int, int]:
        """How often this was done on such a page: ever, and since the page last changed."""
        page = hash((step.url, *(without_refs(line.text) for line in layout.lines)))
        if page != self._page:
            self._page, self._in_vain = page, Counter()
        # A reload renumbers refs, and many controls share a label, so a control is known by its place.
        place = list(layout.controls).index(step.ref) if step.ref in layout.controls else -1
        attempt = (page, step.deed, place)
        self._ever[attempt] += 1
        self._in_vain[attempt] += 1
        return self._ever[attempt], self._in_vain[attempt]


@dataclass
class Agent:
    engine: WebEngine
    session: Session
    trajectory: Trajectory
    limits: Limits = field(default_factory=Limits)
    folder: Path | None = None  # for the trajectory, its screenshots and its report
    on_step: Callable[[Step], None] = lambda _: None
    confirm: Callable[[Step], bool] = lambda _: True
    landed: bool = field(default=False, init=False)  # the last action did, even if it led to an error
    _notes: list[str] = field(default_factory=list)
    _last_seen: tuple[str, Layout] | None = None

    async def run(self) -> Trajectory:
        """The trajectory's task: a goal for the chat model, or one instruction for the local one."""
        async with self.running():
            self.conclude(await (self.pursue if self.engine.chat else self.follow)(self.trajectory.task))
        return self.trajectory

    @asynccontextmanager
    async def running(self) -> AsyncIterator[None]:
        """Enforce the limits on what is inside, and save the trajectory however it ends."""
        trajectory, started = self.trajectory, time.perf_counter()
        trajectory.task, trajectory.model = (
            self.session.secrets.redact(trajectory.task),
            self.engine.settings.model,
        )
        self._save()  # a folder that cannot be written should stop the run before its first action
        try:
            with metered(self.limits.max_tokens) as trajectory.usage:
                async with asyncio.timeout(self.limits.max_seconds):
                    yield
        except TimeoutError:
            self.conclude(Outcome("limit", f"the limit of {self.limits.max_seconds} seconds ran out"))
        except AgentError as error:
            self.conclude(Outcome("limit" if isinstance(error, LimitReached) else "failed", str(error)))
            if isinstance(error, InputError | SetupError):
                raise
        except (asyncio.CancelledError, KeyboardInterrupt):
            self.conclude(Outcome("failed", "interrupted"))
            raise
        finally:
            trajectory.seconds = round(time.perf_counter() - started, 2)
            self._save()
            if self.folder:
                write_report(trajectory, self.folder)

    def conclude(self, outcome: Outcome) -> None:
        trajectory = self.trajectory
        trajectory.status, trajectory.answer = outcome.status, outcome.answer
        trajectory.reason = self.session.secrets.redact(outcome.reason)

    async def pursue(self, goal: str, watch: Watcher | None = None) -> Outcome:
        """As many actions as `goal` takes. `watch` sees each one that landed, and its page."""
        self.engine.require_chat("a goal")
        return await self._loop(goal, watch, single=False)

    async def follow(self, instruction: str, watch: Watcher | None = None) -> Outcome:
        """One instruction, one action; "done" means that the action landed."""
        return await self._loop(instruction, watch, single=True)

    async def look(self, task: str, history: Collection[str] = (), *, single: bool = False) -> Look[Ranker]:
        tree = await self.session.snapshot()
        unwanted = {"done", "read"} if single else set()
        verbs = {
            verb.name: verb
            for verb in (*VERBS.values(), *_ENDINGS)
            if verb.name not in unwanted and (verb.name != "upload" or self.session.uploads)
        }
        brief = Brief(task, list(history), self._notes, await self.session.facts(), verbs, single)
        # On another page everything is new, so nothing is worth pinning for being so.
        before = self._last_seen[1] if self._last_seen and self._last_seen[0] == self.session.url else None
        sight = await look_at(self.engine, tree, brief, before)
        self._last_seen = (self.session.url, sight.layout)
        return sight

    @asynccontextmanager
    async def step(self, task: str) -> AsyncIterator[Step]:
        """A step to fill in. It is timed, metered, saved and shown, even if it is cut short."""
        step = Step(len(self.trajectory.steps) + 1, self.session.secrets.redact(task), self.session.url)
        started = time.perf_counter()
        try:
            with metered() as step.usage:
                yield step
        except BaseException as error:
            step.error = self.session.secrets.redact(str(error)) or "interrupted"
            raise
        finally:
            step.seconds = round(time.perf_counter() - started, 2)
            self.trajectory.steps.append(step)
            self._save()
            self.on_step(step)

    async def act(self, step: Step, layout: Layout, action: Action) -> None:
        """Carry out a browser action, and put what came of it in `step`."""
        await self._announce(step, layout, action)
        if not self.confirm(step):
            raise AgentError("the action was declined")
        try:
            step.result, self.landed = await VERBS[action.name].perform(self.session, action), True
        except ActionError as error:
            step.error, self.landed = str(error), isinstance(error, NavigationError)

    async def photograph(self, step: Step) -> None:
        if self.folder and (shot := await self.session.screenshot(step.ref)):
            step.screenshot, step.box = f"screenshots/{step.number}.jpg", shot.target
            (self.folder / "screenshots").mkdir(exist_ok=True)
            (self.folder / step.screenshot).write_bytes(shot.jpeg)

    async def _loop(self, task: str, watch: Watcher | None, *, single: bool) -> Outcome:
        if not task.strip():
            raise InputError("the task is empty")
        task = self.session.secrets.redact(task)
        history: list[str] = []
        rut = _Rut()
        for _ in range(INSTRUCTION_TRIES if single else self.limits.max_steps):
            async with self.step(task) as step:
                sight = await self.look(task, history, single=single)
                outcome = await self._take(step, sight)
            if outcome:
                return outcome
            if not step.error and step.action != "read":
                if watch:
                    watch(sight.layout, Action(step.action, step.ref, step.text, step.enter))
                if single:
                    return Outcome("done")
            if single and step.action and self.landed:  # another try might submit a form twice
                break
            ever, in_vain = rut.count(step, sight.layout)
            if in_vain == MAX_REPEATS:
                return Outcome("failed", f"repeated without changing anything: {step}")
            history.append(self._remembered(step, repeated=ever > 1))
        if single:
            return Outcome("failed", str(step))
        return Outcome("limit", f"the limit of {self.limits.max_steps} steps ran out")

    def _remembered(self, step: Step, repeated: bool) -> str:
        """Where it led tells one "Add" link from another."""
        if repeated:
            return f"{step} (you did this before on this same page: is there another way?)"
        if (url := self.session.url) == step.url or step.action == "goto":
            return str(step)
        return f"{step} (led to {url.removeprefix(origin_of(step.url))})"

    async def _take(self, step: Step, sight: Look[Ranker]) -> Outcome | None:
        """Decide and act; an Outcome if the reader has ended the task."""
        reading = await decide(sight)
        await self._note(step, reading)
        decision = reading.response
        if (action := decision.action) is None or not decision.sure:
            await self.photograph(step)
            if decision.sure:  # a bad reply, which the model is told of
                step.error = decision.reason
                return None
            problem = await self.session.http_error()
            return Outcome("unsure", f"{decision.reason} ({problem})" if problem else decision.reason)
        if action.name not in ("done", "give_up", "read"):
            await self.act(step, sight.layout, action)
            return None
        await self._announce(step, sight.layout, action)
        if action.name == "read":
            step.result = await sight.scan(action.text)
            return None
        if action.name == "done":
            return Outcome("done", answer=action.text or None)
        return Outcome("failed", f"the agent gave up: {action.text or decision.reason}")

    async def _note(self, step: Step, reading: Reading[Decision]) -> None:
        decision, view = reading.response, reading.view
        step.reason, step.note, step.confidence = decision.reason, decision.note, decision.confidence
        step.prompt = decision.prompt or view.context
        step.tokens, step.full_tokens = count_tokens(view.context), view.memory.tokens
        step.looked_up = [request.search or ", ".join(request.pages) for request in reading.requests]
        step.chunks = await seen_chunks(view)
        if decision.note and decision.note not in self._notes:
            self._notes.append(decision.note)

    async def _announce(self, step: Step, layout: Layout, action: Action) -> None:
        step.action, step.ref, step.enter = action.name, action.ref, action.enter
        step.text = self.session.secrets.redact(action.text)
        step.target = str(layout.controls.get(action.ref, ""))
        await self.photograph(step)

    def _save(self) -> None:
        self.trajectory.url = self.session.url
        if self.folder:
            self.trajectory.save(self.folder)
