"""The loop of a goal: the chat model acts until it says that the goal is reached."""

from collections import Counter

from webagent.agent.agent import Agent
from webagent.agent.trajectory import Step
from webagent.browser.hosts import origin_of
from webagent.errors import Stopped
from webagent.language.actions import Signature
from webagent.page.layout import Layout
from webagent.page.markup import without_refs
from webagent.ranker import Ranker
from webagent.reading.brief import Brief
from webagent.reading.fold import answer_from_all
from webagent.reading.look import Look

MAX_REPEATS = 3  # of one action on one unchanged page

READ = Signature(
    "read",
    'go through all closed parts for a question, such as "the cheapest of all"; costly',
    text="required",
)
DONE = Signature("done", "the task is complete; text is the answer, if one was asked for", text="optional")
GIVE_UP = Signature("give_up", "say why", text="optional")


async def run_goal(agent: Agent, goal: str) -> str | None:
    """The answer, if the goal asked for one."""
    agent.engine.require_chat("a goal")
    verbs = {**agent.offered_verbs, **{verb.name: verb for verb in (READ, DONE, GIVE_UP)}}
    history: list[str] = []
    notes: list[str] = []
    repeats = RepeatDetector()
    for _ in range(agent.limits.max_steps):
        async with agent.step(goal) as step:
            look = await agent.look(Brief(step.task, history, notes, await agent.session.facts(), verbs))
            await _take_step(agent, step, look)
        if step.action == DONE.name:
            return step.text or None
        if step.action == GIVE_UP.name:
            raise Stopped(f"the agent gave up: {step.text or step.reason}")
        if step.note and step.note not in notes:
            notes.append(step.note)
        times, times_in_vain = repeats.count(step, look.layout)
        if times_in_vain == MAX_REPEATS:
            raise Stopped(f"repeated without changing anything: {step}")
        history.append(_remembered(step, agent.session.url, repeated=times > 1))
    raise Stopped(f"the limit of {agent.limits.max_steps} steps ran out", "limit")


async def _take_step(agent: Agent, step: Step, look: Look[Ranker]) -> None:
    decision = await agent.decide(step, look)
    action = decision.action
    if action is None:  # a bad reply, which the model is told of
        step.error = decision.reason
        await agent.photograph(step)
    elif action.name in agent.verbs:
        await agent.act(step, look.layout.root, action)
    else:
        await agent.announce(step, look.layout.root, action)
        if action.name == READ.name:
            step.result = await answer_from_all(look, action.text)


def _remembered(step: Step, url: str, *, repeated: bool) -> str:
    """Where it led tells one "Add" link from another."""
    if repeated:
        return f"{step} (you did this before on this same page: is there another way?)"
    if url == step.url or step.action == "goto":
        return str(step)
    return f"{step} (led to {url.removeprefix(origin_of(step.url))})"


class RepeatDetector:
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
        attempt = (page, step.description, place)
        self._ever[attempt] += 1
        self._in_vain[attempt] += 1
        return self._ever[attempt], self._in_vain[attempt]
