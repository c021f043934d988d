"""What a recording asks of the live page: a locator for export, and what lies under a point."""

import asyncio
import re
from collections.abc import Awaitable, Callable
from contextlib import suppress
from hashlib import sha256
from secrets import token_hex
from typing import Literal

from playwright.async_api import Error, FloatRect

from webagent.browser.session import Session
from webagent.browser.snapshot.documents import Point
from webagent.browser.snapshot.locators import locator_of
from webagent.errors import ActionError
from webagent.page.tree import PICKED, Node
from webagent.targets.locators import follow

PROOF_SECONDS = 5
PATCH = 16  # pixels on each side of a point in a picture, which must look as they did

Trial = Callable[[str], Awaitable[list[bool]]]  # for each element that a locator finds, whether it is the one

# An editor would save our mark along with its content.
_UNMARK = "(it) => it.parentElement?.isContentEditable && it.removeAttribute('data-webagent-id')"
_PICK = """([x, y, name, mark]) => {
  let hit = document.elementFromPoint(x, y), inner;
  while ((inner = hit?.shadowRoot?.elementFromPoint(x, y)) && inner !== hit) hit = inner;
  hit?.setAttribute(name, mark);
  return Boolean(hit?.closest("canvas, svg, img, video, iframe, embed, object") && !hit.closest("a, button"));
}"""


async def proved_locator(
    session: Session, ref: str, fill: Callable[[str], str], choose: Callable[[str, Trial], Awaitable[str]]
) -> str:
    """What `choose` makes of Playwright's own locator, with a way to try others; "" if nothing reaches it."""
    if session.dialogs.open.is_set():
        return ""
    with suppress(Error, ActionError, TimeoutError):
        async with asyncio.timeout(PROOF_SECONDS):
            marked = await locator_of(session, ref)
            # Older releases of Playwright give no source for it.
            own = str(await marked.normalize()) if hasattr(marked, "normalize") else ""
            it = await marked.element_handle()
            await it.evaluate(_UNMARK)

            def without_secrets(text: str) -> str:
                if session.secrets.redact(text) != text:
                    raise ValueError("it holds a secret")
                return fill(text)

            async def trial(source: str) -> list[bool]:
                with suppress(Error, ValueError):
                    found = follow(source, session.page, without_secrets)
                    return list(await found.evaluate_all("(all, it) => all.map((one) => one === it)", it))
                return []

            return await choose(f"page.{own}" if re.match(r"\w+\(", own) else "", trial)
    return ""


async def under(session: Session, point: Point) -> tuple[Node, Node | None, str]:
    """The page, the node at `point`, and if that is a picture, a digest of how it looks there."""
    (x, y), mark, look = point, token_hex(6), ""
    if await session.evaluate(_PICK, [x, y, PICKED, mark]):
        patch = FloatRect(x=max(x - PATCH, 0), y=max(y - PATCH, 0), width=2 * PATCH, height=2 * PATCH)
        look = sha256(await session.page.screenshot(clip=patch, scale="css")).hexdigest()[:8]
    tree = await session.snapshot()
    return tree, next((node for node in tree.walk() if node.attrs.get(PICKED) == mark), None), look


def what_was_set_off(session: Session, tab_count: int) -> Literal["", "page", "tab", "answer"]:
    """By the last action, before which there were so many tabs."""
    if len(session.tabs.all) > tab_count:
        return "tab"
    answered = [one for one in session.writes.last if one.status and not one.failure]
    if any(one.request.is_navigation_request() and not one.request.frame.parent_frame for one in answered):
        return "page"
    return "answer" if any(one.is_write for one in answered) else ""
