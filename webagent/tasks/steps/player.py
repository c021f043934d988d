"""One task in one tab: the order of its steps, their variables, and what the recording should become."""

from collections import Counter
from collections.abc import Awaitable, Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field

from readagent.errors import AgentError, InputError, ModelError, SetupError
from readagent.runner import ENDS_THE_RUN
from webagent.agent.checks import holds
from webagent.agent.expect import Expect
from webagent.agent.tab import AsyncTab
from webagent.errors import BrowserError, CheckFailed, Stopped
from webagent.targets.data import fill, names_in
from webagent.tasks.files.steps import TaskStep, every_step
from webagent.tasks.replay.recording import RecordedStep, Recording, key_of, key_of_check, keys_of
from webagent.tasks.replay.secrecy import passwords_in, sealed_key, stored_key
from webagent.tasks.steps.acting import ActionStep
from webagent.tasks.steps.base import BRIEF_SECONDS, PlayedStep
from webagent.tasks.steps.extracting import ExtractStep, as_variables
from webagent.tasks.steps.passwords import MissedField


@dataclass
class Player:
    tab: AsyncTab
    recording: Recording  # as it was found
    variables: dict[str, str]
    origin: str  # of the start URL
    frozen: bool = False
    prefix: str = ""  # of its keys, where several tasks share a recording
    recorded: Recording = field(init=False)  # as this run would leave it
    checks: int = 0  # that have passed
    failure: AgentError | None = None  # what ended the task
    failed_at: str | None = None  # the file and line of that step
    sent: list[str] = field(default_factory=list)  # the requests of its main steps that the site accepted
    _settled: int = 0  # how many of them were followed by more than a failing check
    _unchecked: Recording = field(default_factory=dict)  # heals that no check has followed yet
    _keys: dict[int, str] = field(default_factory=dict)  # by the id of each step
    _times_met: Counter[str] = field(default_factory=Counter)

    def __post_init__(self) -> None:
        self.recorded = dict(self.recording)

    @property
    def has_gone_past_a_request(self) -> bool:
        """The site accepted one, and it was not the very next check that failed the task."""
        return bool(self.sent[: self._settled])

    @property
    def _accepted(self) -> list[str]:
        return self.tab.agent.session.writes.accepted

    async def play(self, steps: Sequence[TaskStep], teardown: Sequence[TaskStep] = ()) -> None:
        """A whole task. The trajectory says how it ended; only bad input and bad set-up are raised."""
        everything = list(every_step([*steps, *teardown]))
        self._keys = {id(step): key for step, key in zip(everything, keys_of(everything), strict=True)}
        checks = (check for step in everything for check in (step.condition, step.expect) if check)
        stored = [*keys_of(everything, self.recording), *map(key_of_check, checks)]
        self.recorded = {key: self.recording[key] for key in stored if key in self.recording}
        trajectory = self.tab.trajectory
        await self._run(lambda: self._play_task(steps))
        self.sent = list(self._accepted)
        if not isinstance(self.failure, CheckFailed):
            self._settled = len(self.sent)
        if self._unchecked and not self.failure:
            trajectory.healed[-1] += "; no check followed, so the recording was left as it was"
        if teardown and not isinstance(self.failure, BrowserError):
            await self._tear_down(teardown)
        self.tab.agent.save()
        if isinstance(self.failure, InputError | SetupError):
            raise self.failure

    async def play_step(self, step: TaskStep) -> None:
        """The next step of a caller who has no list of them. It raises what goes wrong."""
        self._keys = {id(inner): self.prefix + key_of(inner, self._times_met) for inner in every_step([step])}
        async with self.tab.running(str(step)):
            await self._play(step, "")

    def accept_heals(self) -> None:
        """A check has passed, so what was healed before it may be written back."""
        self.recorded |= self._unchecked
        self._unchecked = {}

    async def _run(self, play: Callable[[], Awaitable[None]]) -> None:
        try:
            async with self.tab.agent.running():
                await play()
        except AgentError as error:
            self.failure = self.failure or error

    async def _play_task(self, steps: Sequence[TaskStep]) -> None:
        trajectory = self.tab.trajectory
        for number, step in enumerate(steps, 1):
            trajectory.failed_step = number
            await self._play(step, f"step {number}")
        trajectory.failed_step = None
        if trajectory.steps and not trajectory.steps[-1].screenshot:
            await self.tab.agent.photograph(trajectory.steps[-1])

    async def _tear_down(self, steps: Sequence[TaskStep]) -> None:
        """It can fail a task, but neither mend one nor vouch for its heals."""
        trajectory = self.tab.trajectory
        status, reason, ending, checks = trajectory.status, trajectory.reason, trajectory.ending, self.checks
        self._unchecked = {}
        await self._run(lambda: self._play_all(steps, "teardown step "))
        self.checks = checks
        if status != "done":
            trajectory.status, trajectory.ending = status, ending
            trajectory.reason = f"{reason}; then {trajectory.reason}" if trajectory.reason else reason

    async def _play_all(self, steps: Sequence[TaskStep], prefix: str) -> None:
        for number, step in enumerate(steps, 1):
            await self._play(step, f"{prefix}{number}")

    async def _play(self, step: TaskStep, number: str) -> None:
        with self._blamed(step, number):
            rounds = self._rounds(step)
        for count, values in enumerate(rounds, 1):
            with self._scope(values), self._scope({n: fill(v, self.variables) for n, v in step.vars.items()}):
                await self._play_once(step, number if step.for_each is None else f"{number}[{count}]")

    async def _play_once(self, step: TaskStep, number: str) -> None:
        agent, first = self.tab.agent, len(self.tab.trajectory.steps)
        watcher = MissedField(agent.session.secrets, step.do or "", self.variables)
        try:
            with self._blamed(step, number), agent.watched_by(watcher):
                applies = not step.condition or await self._holds(step.condition)
                if applies and not step.steps:
                    await self._play_single(step, number)
        except (Stopped, CheckFailed) as failure:
            if len(agent.trajectory.steps) == first:
                with suppress(AgentError):
                    async with agent.step(self._name(step, number)):
                        raise failure
            await agent.photograph(agent.trajectory.steps[-1])
            raise
        await self._play_all((step.steps or ()) if applies else step.otherwise, f"{number}.")

    async def _holds(self, condition: Expect) -> bool:
        agent = self.tab.agent
        expect = Expect.of(agent.session.secrets.redacted(condition.filled(self.variables)))
        async with agent.step(str(expect)) as step:
            step.action, step.text = "if", step.task
            with self._judged_once(condition):
                applies = await holds(agent, expect, min(agent.wait, BRIEF_SECONDS))
            step.result = "yes" if applies else "no"
        return applies

    async def _play_single(self, step: TaskStep, number: str) -> None:
        known = {*self.variables, *self.tab.agent.session.secrets.names}
        if missing := [name for name in names_in(step.wording) if name not in known]:
            raise Stopped(f"{{{{{missing[0]}}}}} has no value")
        if step.expect:
            await self._check(step.expect, step.optional)
            return
        self._note_progress()
        words = self._keys[id(step)]
        key = stored_key(words, self.recorded)
        before = self._unchecked.get(key) or self.recorded.get(key)
        kind = ExtractStep if step.extract else ActionStep
        played: PlayedStep = kind(
            self.tab, step, self.variables, self.origin, self.frozen, before, passwords_in(words, key)
        )
        try:
            await played.play()
        except AgentError as error:
            if not (step.optional and played.did_not_apply(error)):
                raise
            self.variables |= dict.fromkeys(step.wanted["properties"].keys() - self.variables, "")
        finally:
            redact, name = self.tab.agent.session.secrets.redact, self._name(step, number)
            self.tab.trajectory.healed += [redact(f"{name}: {heal}") for heal in played.heals]
        if played.recorded is None or played.recorded is before:
            return
        if (sealed := sealed_key(words, played.passwords)) != key:
            self.recorded.pop(key, None)
            key = sealed
        if played.heals:
            self._unchecked[key] = played.recorded
        elif not (self.frozen and before and before.absent is None):
            self.recorded[key] = played.recorded

    async def _check(self, expect: Expect, is_optional: bool) -> None:
        checks = expect.filled(self.variables)
        if is_optional:  # it cannot fail, so it proves nothing
            await self._holds(expect)
            return
        with self._judged_once(expect):
            await self.tab.expect(**checks)
        self.checks += 1
        self._note_progress()
        self.accept_heals()

    @contextmanager
    def _judged_once(self, check: Expect) -> Iterator[None]:
        """So a replay loads no model for it, unless the page words things anew."""
        key, agent = key_of_check(check), self.tab.agent
        agent.verdicts = dict(self.recorded.get(key, RecordedStep()).verdicts)
        yield
        if agent.verdicts and not self.frozen:
            self.recorded.setdefault(key, RecordedStep(verdicts=agent.verdicts))

    def _note_progress(self) -> None:
        if not self.failure:  # else this is the teardown
            self._settled = len(self._accepted)

    def _rounds(self, step: TaskStep) -> list[dict[str, str]]:
        """The variables of each time that it is played."""
        if step.for_each is None:
            return [{}]
        if isinstance(step.for_each, list):
            rows = [item if isinstance(item, dict) else {step.item: item} for item in step.for_each]
            return [{name: fill(value, self.variables) for name, value in row.items()} for row in rows]
        items = self.tab.trajectory.extracted.get(step.for_each)
        if not isinstance(items, list):
            raise Stopped(f"no list called {step.for_each} was extracted")
        return [as_variables(item if isinstance(item, dict) else {step.item: item}) for item in items]

    @contextmanager
    def _scope(self, values: Mapping[str, str]) -> Iterator[None]:
        outer = {name: self.variables[name] for name in values if name in self.variables}
        self.variables |= values
        try:
            yield
        finally:
            for name in values:
                del self.variables[name]
            self.variables |= outer

    @contextmanager
    def _blamed(self, step: TaskStep, number: str) -> Iterator[None]:
        """Put the step's name in front of what goes wrong inside."""
        try:
            yield
        except AgentError as error:
            self.failed_at = self.failed_at or step.place or None
            if isinstance(error, ENDS_THE_RUN) or not number:
                raise
            reason = f"{self._name(step, number)}: {error}"
            for kind in (CheckFailed, BrowserError, ModelError):
                if isinstance(error, kind):
                    raise kind(reason) from error
            raise Stopped(reason, error.status if isinstance(error, Stopped) else "failed") from error

    def _name(self, step: TaskStep, number: str) -> str:
        words = fill(str(step), self.variables)
        if step.kind == "steps":
            return number
        return f"{number} ({words})" if number else words
