"""What a person does in the browser, as it happens. The page's half is gestures.js."""

import asyncio
import json
import secrets
from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal, NamedTuple

from playwright.async_api import Error, Frame
from pydantic import BaseModel, ValidationError

from webagent.browser.session import Session
from webagent.browser.snapshot.documents import Document

_SIGNAL = f"gestures{secrets.token_hex(8)}"
# Of the elements with these ids, the innermost that holds the one that gestures.js knows as `element`.
_INNERMOST = """function (signal, element, ids) {
  let path = [];
  const note = (event) => { path = event.composedPath() };
  addEventListener(`${signal}Answer`, note, true);
  dispatchEvent(new CustomEvent(`${signal}Ask`, { detail: element }));
  removeEventListener(`${signal}Answer`, note, true);
  const idOf = new Map();
  for (const id of path.length ? ids : []) {
    try { idOf.set(this.elementFor(id), id) } catch { /* it has gone since the snapshot */ }
  }
  return idOf.get(path.find((node) => idOf.has(node))) ?? 0;
}"""


class _Report(BaseModel):
    kind: Literal[
        "click",
        "double_click",
        "right_click",
        "press",
        "focus",
        "input",
        "point",
        "accept",
        "dismiss",
        "unsupported",
    ]
    element: str = ""
    text: str = ""  # what was clicked, typed or pressed
    row: str = ""  # another text of the row that was pointed at
    offset: tuple[float, float] = (0, 0)  # of a click, in its element
    is_password: bool = False


@dataclass(frozen=True)
class Gesture:
    report: _Report
    frame: Frame


class History(NamedTuple):
    """Of one tab."""

    current: int  # an index into `entries`
    entries: list[dict[str, Any]]


class Gestures:
    """Clicks and some keys are held back from the page until `release` is called."""

    def __init__(self, session: Session) -> None:
        self.session = session
        self.queue: asyncio.Queue[Gesture | None] = asyncio.Queue()  # None: the person has finished

    async def listen(self) -> None:
        """Call it before the first page is opened."""
        context = self.session.page.context
        source = Path(__file__).with_suffix(".js").read_text("utf-8").rstrip().removesuffix(";")
        await context.expose_binding(f"{_SIGNAL}Report", self._receive)
        await context.add_init_script(f"({source})({json.dumps(_SIGNAL)})")
        self.session.page.on("close", lambda _: self.finish())

    def finish(self) -> None:
        self.queue.put_nowait(None)

    def follow(self, gesture: Gesture) -> int | None:
        """Bring its tab to the front. Returns that tab's number, if it was not in front."""
        tabs = self.session.tabs
        tab = tabs.holding(gesture.frame.page)
        if tab is None or tab is tabs.front:
            return None
        tabs.front = tab
        return tabs.all.index(tab) + 1

    async def target(self, gesture: Gesture, refs: Sequence[str]) -> str:
        """Which of these refs of the last snapshot it was made on; "" if none."""
        by_document: defaultdict[Document, dict[int, str]] = defaultdict(dict)
        for ref in refs:
            element = self.session.snapshots.element(ref)
            by_document[element.document][element.id] = ref
        for document, by_id in by_document.items():
            with suppress(Error):  # that frame has gone
                found = await document.process.run(
                    "callFunctionOn",
                    objectId=document.script,
                    functionDeclaration=_INNERMOST,
                    arguments=[{"value": value} for value in (_SIGNAL, gesture.report.element, list(by_id))],
                    returnByValue=True,
                )
                if found["value"]:
                    return by_id[found["value"]]
        return ""

    async def release(self, gesture: Gesture) -> bool:
        """Give the page what was held back. False if its element has gone meanwhile."""
        report, frame = gesture.report, gesture.frame
        point = None if report.kind == "press" else await self._point_of(gesture)
        if report.kind != "press" and point is None:
            return False
        with suppress(Error):  # it may take the page away, or close the tab
            await frame.evaluate(f"{_SIGNAL}.pass(true)")
            if point is None:
                await frame.page.keyboard.press(report.text)
            elif report.kind == "double_click":
                await frame.page.mouse.dblclick(*point)
            else:
                await frame.page.mouse.click(*point, button="left" if report.kind == "click" else "right")
            await frame.evaluate(f"{_SIGNAL}.pass(false)")
        return True

    async def history(self) -> History | None:
        devtools = self.session.tabs.front.devtools
        with suppress(Error):  # it is between two pages, or closed
            if devtools:
                found = await devtools.send("Page.getNavigationHistory")
                return History(found["currentIndex"], found["entries"])
        return None

    async def _point_of(self, gesture: Gesture) -> tuple[float, float] | None:
        report, frame = gesture.report, gesture.frame
        with suppress(Error):
            script = f"place => {_SIGNAL}.pointOf(place)"
            point = await frame.evaluate(script, [report.element, list(report.offset)])
            box = await (await frame.frame_element()).bounding_box() if frame.parent_frame else None
            if point:
                return (point[0] + box["x"], point[1] + box["y"]) if box else (point[0], point[1])
        return None

    def _receive(self, source: dict[str, Any], report: object) -> None:
        with suppress(ValidationError):  # the page itself can call the binding
            self.queue.put_nowait(Gesture(_Report.model_validate(report), source["frame"]))
