"""What a person does in the browser, as it happens. The page's half is gestures.js."""

import asyncio
import json
import secrets
from contextlib import suppress
from pathlib import Path
from typing import Any, Literal, NamedTuple

from playwright.async_api import Error, Frame
from pydantic import BaseModel, ValidationError

from webagent.browser.session import Session
from webagent.page.tree import PICKED, Node

_SIGNAL = f"gestures{secrets.token_hex(8)}"


class Gesture(BaseModel, arbitrary_types_allowed=True):
    frame: Frame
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
    x: float = 0  # of a click, in its element
    y: float = 0
    is_password: bool = False
    dialog: str = ""  # the kind that was answered
    question: str = ""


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

    async def look(self, gesture: Gesture) -> tuple[Node, list[Node]]:
        """The page, and those of its nodes that the gesture was made on, from the outermost in."""
        if not self.session.dialogs.open.is_set():
            with suppress(Error):  # that frame has gone
                await gesture.frame.evaluate(f"{_SIGNAL}.mark", [gesture.element, PICKED])
        tree = await self.session.snapshot()
        return tree, [node for node in tree.walk() if node.attrs.get(PICKED) == gesture.element]

    async def release(self, gesture: Gesture) -> bool:
        """Give the page what was held back. False if its element has gone meanwhile."""
        frame, element = gesture.frame, None
        with suppress(Error):  # that frame has gone
            element = (await frame.evaluate_handle(f"{_SIGNAL}.shown", gesture.element)).as_element()
        if element is None and gesture.kind != "press":
            return False
        with suppress(Error):  # it may take the page away, or close the tab
            await frame.evaluate(f"{_SIGNAL}.pass(true)")
            if element is None or gesture.kind == "press":
                await frame.page.keyboard.press(gesture.text)
            else:
                await element.click(
                    position={"x": gesture.x, "y": gesture.y},
                    button="right" if gesture.kind == "right_click" else "left",
                    click_count=2 if gesture.kind == "double_click" else 1,
                    force=True,
                    timeout=0,  # a person takes their time over a dialog
                )
        with suppress(Error):
            await frame.evaluate(f"{_SIGNAL}.pass(false)")
        return True

    async def history(self) -> History | None:
        devtools = self.session.tabs.front.devtools
        with suppress(Error):  # it is between two pages, or closed
            if devtools:
                found = await devtools.send("Page.getNavigationHistory")
                return History(found["currentIndex"], found["entries"])
        return None

    def _receive(self, source: dict[str, Any], report: Any) -> None:
        with suppress(ValidationError, TypeError):  # the page itself can call the binding
            self.queue.put_nowait(Gesture(**report, frame=source["frame"]))
