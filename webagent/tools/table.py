"""The tools, each defined once. Their signatures and docstrings are what the calling agent reads.

In a shell, the parameters before the * are arguments and the others are options.
"""

# ruff: noqa: B006 (pydantic copies these defaults)

import asyncio
import json
import re
from collections.abc import Sequence
from contextlib import AsyncExitStack
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, cast

from readagent.errors import AgentError, InputError, SetupError
from readagent.models.tokens import clip, count_tokens
from readagent.settings import Settings
from webagent.agent import run_folder
from webagent.agent.batches import Batch
from webagent.agent.expect import Checks
from webagent.agent.limits import Limits
from webagent.agent.looking import load_ranker
from webagent.agent.tab import AsyncTab
from webagent.agent.verbs import VERBS, Verb
from webagent.browser.actions.page_tools import evaluate
from webagent.browser.launching.launch import Browser, launch
from webagent.browser.session import Session
from webagent.browser.settings import BrowserSettings
from webagent.browser.snapshot.labelled_picture import labelled_picture
from webagent.browser.snapshot.links import address_of
from webagent.browser.snapshot.values import quoted, value_of
from webagent.errors import ActionError, BrowserError
from webagent.instructions.suggestions import Unsure
from webagent.page.layout import Layout
from webagent.page.markup import plain
from webagent.reading.look import web_engine
from webagent.reading.replies import action_of
from webagent.record.exploration import Exploration
from webagent.tools.calls import Call, Ids, Object, ToolReply, Words, checked, form_of
from webagent.tools.tellers import Teller, ViewTeller

# The tools, by what they do to the world.
READING = ("look", "look_up", "search", "expect", "address", "value", "screenshot", "console", "requests")
ADDING = ("open", "extract", "save_task")
CHANGING = ("act", "do", "goal", "page_tool", "eval")
TOOLS = (*ADDING, *READING, *CHANGING)

RESULT_TOKENS = 60
CANDIDATE_TOKENS = 35
LOG_LINES = 20

_ACTING = ("act", "do", "goal")
_MOVING = ("open", *_ACTING)  # after which the page is told
_EVAL = Verb("eval", text="required", handler=evaluate)


@dataclass(frozen=True)
class SessionOptions:
    """What is fixed when a session opens."""

    settings: Settings = field(default_factory=Settings)
    browsing: BrowserSettings = field(default_factory=BrowserSettings)
    limits: Limits = field(default_factory=Limits)
    out: Path | None = None
    allow_eval: bool = False


class Tools:
    """One tab, opened on first use."""

    tab: AsyncTab
    teller: Teller

    def __init__(self, options: SessionOptions, *, brief: bool = False) -> None:
        self.options, self.engine = options, web_engine(options.settings)
        if not self.engine.lookup.bounded:
            raise InputError("--lookup full would break the budget that every reply keeps to")
        if options.allow_eval and (options.browsing.secret or options.browsing.totp):
            raise InputError("--allow-eval cannot go with secrets, since a script could read them")
        self.resources = AsyncExitStack()
        self.is_open = False
        self.exploration = Exploration(options.browsing)
        self._teller_of = Teller if brief else ViewTeller
        self._turn = asyncio.Lock()
        self._batch: Batch | None = None
        self._shown_earlier: dict[str, Layout] = {}  # than the page that the batch starts on

    async def open(self, url: str = "", *, task: str = "") -> ToolReply:
        """Open an http(s) URL and see the page. `task` says what you are after, and picks the parts shown."""
        if not self.is_open:
            await self.start()
        self._batch = None
        if not url and self.options.browsing.tab:
            return ToolReply()
        return ToolReply((await self.tab.act("goto", text=url)).result)

    async def look(self, *, task: str = "") -> ToolReply:
        """See the whole page as it is now, with the parts that matter to `task` (default: the last task)."""
        return ToolReply(await self.teller.view(task))

    async def look_up(self, ids: Ids) -> ToolReply:
        """Open gists of the last view by id, such as 7 and 12-40. A very long range gives finer gists."""
        return ToolReply(await self.teller.read(ids))

    async def search(self, words: Words, *, max: int | None = None) -> ToolReply:
        """Find the lines that have all the `words`, in any form; or else the nearest."""
        if not words.strip(" |") or (max or 0) < 0:
            raise InputError("name the words to find, and a `max` of 0 or more, if any")
        return ToolReply(await self.teller.search(words, max))

    async def act(
        self, action: str, ref: str = "", text: str = "", *, enter: bool = False, task: str = ""
    ) -> ToolReply:
        """Act on the page, and see what changed."""
        agent, chosen = self.tab.agent, action_of(VERBS[action], ref, text, enter)
        batch = await self._batch_so_far()
        async with self.tab.running(action):
            page, aimed = await batch.aim(chosen)
            if aimed == chosen and text not in page.controls:  # a drag's two refs must be of one page
                page = self._shown_earlier.get(aimed.ref, page)
            async with agent.step(action) as step:
                await batch.act(step, page, aimed)
            if step.error:
                raise ActionError(step.error)
        return ToolReply(step.result)

    async def do(self, instruction: str, *, task: str = "") -> ToolReply:
        """Carry out a plain instruction, such as 'Click Ship in the row of A-7'. If unsure, it lists refs."""
        await self._batch_so_far()
        return ToolReply(str(await self.tab.do(instruction)))

    async def goal(self, goal: str) -> ToolReply:
        """Hand a whole job to the session's own chat model, and see where it ends."""
        answer = await self.tab.goal(goal)
        return ToolReply(answer or "done", data=answer)

    async def expect(self, **checks: Any) -> ToolReply:
        """Wait until the page says `text`, lacks `absent`, is at `url`, has `value` in `field`, or has
        `count` of `text` or of items. `within` names a row, heading or region. If not, it is an error."""
        given = {name: _one_or_all(one) for name, one in checks.items() if one not in ("", [], None)}
        if "field" in given:
            given.setdefault("value", "")
        await self.tab.expect(**cast(Checks, given))
        self.exploration.done.append(given)
        self._batch = None  # what has happened so far is no surprise
        return ToolReply("It holds.")

    async def extract(self, fields: Object, *, pages: int = 1) -> ToolReply:
        """Values as JSON. `fields` is {"total": "The total"}, or for a list {"rows": [{"name": "Its name"}]}.
        `pages` above 1 follows a list's "next"."""
        found = await self.tab.extract(fields, pages=pages)
        return ToolReply(self._within_budget(json.dumps(found, ensure_ascii=False)), data=found)

    async def address(self, ref: str) -> ToolReply:
        """Where a link leads."""
        return ToolReply(self._within_budget(plain(await address_of(self._session, _as_ref(ref)))))

    async def value(self, ref: str) -> ToolReply:
        """All that a field or an editor holds, with its line breaks, as a JSON string."""
        return ToolReply(quoted(await value_of(self._session, _as_ref(ref)), self.engine.budget))

    async def screenshot(self, *, ref: str = "") -> ToolReply:
        """A picture of the viewport with the refs drawn on it, scrolled to `ref` if one is given."""
        return ToolReply(jpeg=(await labelled_picture(self._session, _as_ref(ref))).jpeg)

    async def console(self) -> ToolReply:
        """The page's latest console errors, uncaught exceptions and failed requests."""
        earlier = [problem for step in self.tab.trajectory.steps for problem in step.console]
        return self._latest(self._session.secrets.redacted(earlier) + self._session.log.problems())

    async def requests(self, number: int | None = None) -> ToolReply:
        """The latest documents and calls, with their status. Given a `number`, that one's bodies."""
        if number is None:
            return self._latest(self._session.log.requests())
        parts = await self._session.log.details(number)
        share = self.engine.budget // (len(parts) - 1)
        return ToolReply("\n".join(clip(plain(part), share) for part in parts))

    async def page_tool(self, name: str = "", arguments: Object = {}) -> ToolReply:
        """Call one of the page's own WebMCP tools. With no name, describe them."""
        if not name:
            return ToolReply(self._within_budget(plain(json.dumps(await self._session.page_tools()))))
        step = await self.tab.act("page_tool", text=f"{name} {json.dumps(arguments, ensure_ascii=False)}")
        return ToolReply(self._within_budget(plain(step.result)))

    async def eval(self, script: str) -> ToolReply:
        """Run a JavaScript expression in the page, and get its value as JSON."""
        if not self.options.allow_eval:
            raise InputError("eval needs a session that was opened with --allow-eval")
        result = await _EVAL.perform(self._session, _EVAL.action("", script, enter=False))
        self.exploration.done.append("a script")
        return ToolReply(self._within_budget(result))

    async def save_task(self, name: str, *, vars: bool = False) -> ToolReply:
        """What has been done and checked so far, as a task file that replays with no model.
        `vars` makes a variable of each value that was typed."""
        stem = re.sub(r"[^\w-]+", "-", name).strip("-")[:60] or "task"
        path = self.options.out / f"{stem}.yaml" if self.options.out else None
        return ToolReply(str(self.exploration.save(path, name, self._session.secrets, as_variables=vars)))

    async def run(self, *calls: Call) -> ToolReply:
        """What is raised is an AgentError of one short line. After a crash, `open` starts afresh."""
        async with self._turn:
            try:
                return await self._in_order(calls)
            except AgentError as error:
                if type(error) is BrowserError:
                    self.is_open = False
                error.args = (clip(plain(str(error)), 3 * RESULT_TOKENS),)
                raise
            except Exception as error:  # its message might quote a secret, and would tell the caller nothing
                raise AgentError(f"it failed unexpectedly ({type(error).__name__})") from error
            finally:
                self._batch = None
                if not self.is_open:
                    await self.resources.aclose()

    async def browser(self) -> Browser:
        if self.options.out:
            run_folder.claim(self.options.out)
        return await self.resources.enter_async_context(launch(self.options.browsing))

    async def start(self, browser: Browser | None = None, url: str = "", **how: Any) -> None:
        """`url` and `how` are as `Browser.session` takes them."""
        opening = (browser or await self.browser()).session(url, folder=self.options.out, **how)
        loading = asyncio.create_task(asyncio.to_thread(load_ranker))  # while the browser starts
        try:
            session = await self.resources.enter_async_context(opening)
        finally:
            await loading
        self.tab = AsyncTab.of(session, self.engine, limits=self.options.limits)
        self.teller, self.is_open = self._teller_of(self.tab), True
        self.exploration = Exploration(self.options.browsing, url or session.url.removeprefix("about:blank"))
        self.resources.enter_context(self.tab.agent.watched_by(self.exploration))

    async def _in_order(self, calls: Sequence[Call]) -> ToolReply:
        """Until one fails. The page is told at the end, unless the caller has asked for a part of it."""
        said: list[str] = []
        results: list[str] = []  # of the moves that have not been told yet
        for number, call in enumerate(calls, 1):
            reply = await self._reply_to(call, number, len(calls))
            if reply.status != "done":
                break
            if call.name not in _MOVING:
                if results:
                    said += [_summary(results), await self.teller.headline()]
                    results.clear()
                said.append(reply.text)
                continue
            results.append(reply.text)
            if number < len(calls):
                await self._note_the_page()
        task, trouble = call.arguments.get("task", ""), reply.text if reply.status != "done" else ""
        said += [trouble, _summary(results)]
        if call.name == "open":
            said.append(await self.teller.view(task))
        elif results or (trouble and call.name in _MOVING):
            words = call.arguments.get("ref") or str(call.arguments.get("text") or "")
            said.append(await self.teller.news(task, trouble, words if trouble else ""))
        return replace(reply, text="\n".join(filter(None, said)))

    async def _reply_to(self, call: Call, number: int, count: int) -> ToolReply:
        """Once the page may have changed, a failure is a reply, since the page must be told with it."""
        step = f"step {number} of {count} failed: " if count > 1 else ""
        if call.name != "open" and not self.is_open:
            raise InputError("there is no page yet: call `open` first")
        try:
            return cast(ToolReply, await getattr(self, call.name)(**call.arguments))
        except Unsure as unsure:
            return _stop(step, unsure)
        except AgentError as error:
            error.args = (f"{step}{error}",)
            has_tried = call.name in _ACTING and not isinstance(error, InputError | SetupError)
            if isinstance(error, BrowserError) or not (number > 1 or has_tried):
                raise
            return ToolReply(clip(plain(str(error)), 2 * RESULT_TOKENS), "failed")

    async def _batch_so_far(self) -> Batch:
        if self._batch is None:
            seen = self.teller.page or await self.tab.agent.layout()
            self._batch = Batch(self.tab.agent, seen)
            self._shown_earlier = {
                ref: page for ref, page in self.teller.shown_on.items() if page is not seen
            }
        return self._batch

    async def _note_the_page(self) -> None:
        if self._batch:
            await self._batch.note(self.tab.trajectory.steps[-1])
        self.teller.note(self._batch.now if self._batch else await self.tab.agent.layout())

    @property
    def _session(self) -> Session:
        return self.tab.agent.session

    def _within_budget(self, text: str) -> str:
        if count_tokens(text) <= self.engine.budget:
            return text
        return f"Cut at the budget; ask for less:\n{clip(text, self.engine.budget)}"

    def _latest(self, lines: Sequence[str]) -> ToolReply:
        shown = [clip(plain(line), self.engine.budget // LOG_LINES) for line in lines[-LOG_LINES:]]
        earlier = [f"({len(lines) - LOG_LINES} earlier ones are left out)"] if len(lines) > LOG_LINES else []
        return ToolReply("\n".join(earlier + shown) or "There are none.", data=list(lines))


def call_of(name: str, arguments: dict[str, Any]) -> Call:
    """Raises what is wrong with it, so that no batch stops halfway for a slip of the pen."""
    given = checked(form_of(getattr(Tools, name)), arguments)
    if name == "act":
        if given["action"] not in VERBS:
            raise InputError(f"unknown action {given['action']!r}; choose {', '.join(VERBS)}")
        try:
            action_of(VERBS[given["action"]], given["ref"], given["text"], given["enter"])
        except ActionError as error:
            raise InputError(str(error)) from error
    return Call(name, given)


def _stop(step: str, unsure: Unsure) -> ToolReply:
    """The caller is the ladder's top rung, and picks by ref."""
    candidates = [
        {"ref": one.move.action.ref, "element": str(one.move.element), "instruction": one.instruction}
        for one in unsure.candidates
    ]
    lines = [
        f"{one['ref'] or '-'} {clip(plain(one['instruction'] or one['element']), CANDIDATE_TOKENS)}"
        for one in candidates
    ]
    reason = f"{step}unsure: {clip(plain(unsure.reason), RESULT_TOKENS)}"
    return ToolReply("\n".join([reason, *lines]), "unsure", candidates)


def _summary(results: Sequence[str]) -> str:
    return clip(plain("; ".join(filter(None, reversed(results)))), RESULT_TOKENS)


def _one_or_all(check: object) -> object:
    return check[0] if isinstance(check, list) and len(check) == 1 else check


def _as_ref(ref: str) -> str:
    return f"e{ref}" if ref.isdecimal() else ref.strip("[] ")
