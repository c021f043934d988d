"""Each frame's document, reached in an isolated world: it shares the page's DOM, and none of its JavaScript.

So a page that patches its prototypes cannot break or mislead our script, which keeps the elements' ids.
DevTools' own DOMSnapshot is no quicker: it sends every node, hidden or not, and still needs a script beside
it for the kinds of listeners and for what shows on hover.
"""

import asyncio
import json
import secrets
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from playwright.async_api import CDPSession, Error, Frame, Page

from readagent.errors import InputError
from webagent.errors import ActionError
from webagent.page.controls import CONTROL_ROLES, CONTROL_TAGS
from webagent.page.tree import ATTRIBUTES, SILENT_TAGS, collector_paused

MAX_NODES = 3_000_000  # starts, ends and texts in one frame
MAX_CLOSED_DEPTH = 5  # closed shadow roots inside each other

Point = tuple[float, float]

WORLD = "webagent"  # the name of the isolated world, and of what our script makes there

_FOLDER = Path(__file__).parent
_SIGNAL = secrets.token_hex(8)
_VOCABULARY = {
    "attributes": sorted(ATTRIBUTES),
    "silentTags": sorted(SILENT_TAGS),
    "controlTags": list(CONTROL_TAGS),
    "controlRoles": list(CONTROL_ROLES),
    "maxNodes": MAX_NODES,
    "signal": _SIGNAL,
}
_READING = "dom visibility controls names styles editors layers order signs visit pruning snapshot".split()
_FILES = [  # they share one scope
    *(_FOLDER / f"{name}.js" for name in _READING),
    *sorted(_FOLDER.parent.glob("actions/*.js")),  # `calls` is first
    _FOLDER.parent / "events/messages.js",
]
_SOURCE = "\n".join(path.read_text("utf-8") for path in _FILES)
_EXPORTS = "{ call, elementFor, idAt, closedRoots, hosts: () => lastHosts, listen, watchMessages }"
_SCRIPT = f"window.{WORLD} = ((vocabulary) => {{ {_SOURCE}; return {_EXPORTS} }})({json.dumps(_VOCABULARY)})"
_LISTENERS = f"({(_FOLDER / 'listeners.js').read_text('utf-8')})('{_SIGNAL}')"
_ADOPT = "function (...roots) { for (const root of roots) this.closedRoots.set(root.host, root) }"
_WITH_ROOTS = {
    "serialization": "deep",
    "maxDepth": 2,
    "additionalParameters": {"maxNodeDepth": 0, "includeShadowTree": "all"},
}


class Process:
    """A DevTools session with a tab, or with a cross-site frame, which has a process of its own."""

    def __init__(self, devtools: CDPSession, frame_id: str) -> None:
        self.devtools, self.frame_id = devtools, frame_id
        self.page_worlds: dict[str, int] = {}  # the page's own world in each frame
        self._has_script = False
        devtools.on("Runtime.executionContextCreated", self._note)

    @classmethod
    async def attach(cls, frame: Frame) -> "Process":
        devtools = await frame.page.context.new_cdp_session(frame)
        target = await devtools.send("Target.getTargetInfo")  # the browser answers this even for a hung frame
        return cls(devtools, target["targetInfo"]["targetId"])

    async def install(self) -> None:
        """Our script is sent and compiled once, however many documents follow."""
        if not self._has_script:
            await asyncio.gather(self.devtools.send("Page.enable"), self.run_in_every_document(_SCRIPT))
            self._has_script = True

    async def run_in_every_document(self, source: str) -> None:
        script = {"source": source, "worldName": WORLD, "runImmediately": True}
        await self.devtools.send("Page.addScriptToEvaluateOnNewDocument", script)

    def _note(self, event: dict[str, Any]) -> None:
        if (about := event["context"].get("auxData", {})).get("isDefault"):
            self.page_worlds[about["frameId"]] = event["context"]["id"]

    async def run(self, method: str, **parameters: object) -> dict[str, Any]:
        reply = await self.devtools.send(f"Runtime.{method}", parameters)
        if failure := reply.get("exceptionDetails"):
            raise Error(failure.get("exception", {}).get("description", failure["text"]))
        return dict(reply["result"])


@dataclass(repr=False)
class Walk:
    """What snapshot.js found in one document."""

    document: "Document"
    events: list[Any]
    screen: str  # the window's box
    has_possible_hosts: bool  # of closed shadow roots
    more: str  # why the page may hold more than is rendered
    frames: dict[str, dict[str, Any]]  # the options with which to read each, by its element's id
    sheets: dict[str, Any]  # what it found in the linked style sheets that were new to it
    inner: dict[str, "Walk | str"] = field(default_factory=dict)  # of each frame, or why there is none


@dataclass(eq=False)
class Document:
    process: Process
    frame_id: str
    script: str  # the id of the object that our script made
    world: int
    holder: "Handle | None"  # its iframe
    refs: dict[int, str] = field(default_factory=dict)  # by the script's ids
    frames: dict[int, "Document"] = field(default_factory=dict)

    @classmethod
    async def open(cls, process: Process, frame_id: str, holder: "Handle | None" = None) -> "Document":
        if frame_id != process.frame_id and not process.page_worlds:
            await process.devtools.send("Runtime.enable")
        await process.install()
        wanted = {"frameId": frame_id, "worldName": WORLD}
        world = (await process.devtools.send("Page.createIsolatedWorld", wanted))["executionContextId"]
        script = await process.run("evaluate", expression=f"{WORLD}.listen(), {WORLD}", contextId=world)
        return cls(process, frame_id, script["objectId"], world, holder)

    async def invoke(self, function: str, *values: object, **options: object) -> dict[str, Any]:
        """Call a function whose `this` is what our script exports. The options are those of DevTools."""
        options.setdefault("arguments", [{"value": value} for value in values])
        return await self.process.run(
            "callFunctionOn", objectId=self.script, functionDeclaration=function, **options
        )

    async def call(self, verb: str, id: int = 0, *values: object) -> Any:
        """One of the `calls` of actions/calls.js, on the element with this id."""
        options = {"returnByValue": True, "awaitPromise": True, "userGesture": verb == "activate"}
        reply = await self.invoke(
            "function () { return this.call(...arguments) }", verb, id, *values, **options
        )
        if refusal := reply["value"].get("refusal"):
            raise ActionError(refusal)
        return reply["value"].get("value")

    async def id_at(self, event: int, text: str) -> int:
        """An id for the element that the last reading started at this event; 0 if it has gone."""
        reply = await self.invoke("function () { return this.idAt(...arguments) }", event, text)
        return int(reply["value"])

    async def read(self, **options: object) -> Walk:
        # One trip: DevTools runs them in order.
        _, walk = await asyncio.gather(self._report_listeners(), self._walk(options))
        for _ in range(MAX_CLOSED_DEPTH):
            if not walk.has_possible_hosts or not await self._open_closed_roots():
                break
            walk = await self._walk(options)
        return walk

    async def _report_listeners(self) -> None:
        with suppress(Error, KeyError):  # a page that breaks this loses only what its listeners would tell
            is_inner = self.frame_id != self.process.frame_id
            world = {"contextId": self.process.page_worlds[self.frame_id]} if is_inner else {}
            await self.process.run("evaluate", expression=_LISTENERS, includeCommandLineAPI=True, **world)

    async def _walk(self, options: dict[str, object]) -> Walk:
        text = await self.call("take", 0, options)
        with collector_paused():
            walk = Walk(self, **json.loads(text))
        if walk.events is None:
            raise InputError(f"the page is larger than the limit of {MAX_NODES // 3:,} elements")
        return walk

    async def _open_closed_roots(self) -> bool:
        """No script can reach them, but DevTools can. False if the last walk's suspects have none."""
        hosts = await self.invoke("function () { return this.hosts() }", serializationOptions=_WITH_ROOTS)
        found = []
        for host in hosts["deepSerializedValue"]["value"]:
            root = (host.get("value", {}).get("shadowRoot") or {}).get("value", {})
            if root.get("mode") == "closed":
                wanted = {"backendNodeId": root["backendNodeId"], "executionContextId": self.world}
                node = await self.process.devtools.send("DOM.resolveNode", wanted)
                found.append({"objectId": node["object"]["objectId"]})
        if found:
            await self.invoke(_ADOPT, arguments=found)
        return bool(found)


@dataclass(frozen=True)
class Handle:
    document: Document
    id: int

    async def call(self, verb: str, *values: object) -> Any:
        try:
            return await self.document.call(verb, self.id, *values)
        except Error as error:
            if "context" not in error.message and "object" not in error.message:
                raise
            raise ActionError("it is no longer on the page") from None

    async def on_screen(self, point: Point) -> tuple[Point, str]:
        """A point of its frame as a point of the tab, and what is in the way there."""
        if (holder := self.document.holder) is None:
            return point, ""
        found = await holder.call("through", point)
        point, problem = await holder.on_screen(found["point"])
        return point, problem or found.get("problem", "")

    async def show(self) -> tuple[float, float, float, float]:
        """Scroll to it, and return its x, y, width and height in the tab."""
        corners = await self.call("show")
        (left, top), (right, bottom) = [(await self.on_screen(corner))[0] for corner in corners]
        return left, top, right - left, bottom - top


class Frames:
    """Finds the document in an iframe, which may be in another process."""

    def __init__(self) -> None:
        self._known: dict[Frame, Process] = {}

    async def within(self, page: Page, iframe: Handle) -> Document | None:
        outer = iframe.document
        node = await outer.invoke("function (id) { return this.elementFor(id) }", iframe.id)
        reply = await outer.process.devtools.send("DOM.describeNode", {"objectId": node["objectId"]})
        described = reply["node"]
        if not (frame_id := described.get("frameId")):
            return None
        if "contentDocument" in described:
            return await Document.open(outer.process, frame_id, iframe)
        for frame in page.frames[1:]:
            with suppress(Error):  # it has no process of its own, or no longer has that one
                process = self._known.get(frame) or await self._attach(frame)
                if process.frame_id == frame_id:
                    return await Document.open(process, frame_id, iframe)
        return None

    async def close(self) -> None:
        detaching = [process.devtools.detach() for process in self._known.values()]
        with suppress(TimeoutError):  # a hung frame never answers
            await asyncio.wait_for(asyncio.gather(*detaching, return_exceptions=True), 1)

    async def _attach(self, frame: Frame) -> Process:
        self._known[frame] = process = await Process.attach(frame)
        process.devtools.on("close", lambda _: self._forget(frame))
        return process

    def _forget(self, frame: Frame) -> None:
        self._known.pop(frame, None)
