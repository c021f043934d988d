"""Letting a person point at an element with a click that the page never gets."""

import asyncio
from secrets import token_hex

from playwright.async_api import Error

from webagent.browser.session import Session
from webagent.errors import Stopped
from webagent.page.tree import PICKED

PATIENCE_SECONDS = 120

_CATCH = """([name, mark]) => new Promise((resolve) => {
  const catching = (window[Symbol.for(mark)] = new AbortController());
  catching.signal.onabort = resolve;
  for (const type of ["pointerdown", "mousedown", "pointerup", "mouseup", "click"]) {
    addEventListener(type, (event) => {
      event.preventDefault();
      event.stopImmediatePropagation();
      if (type === "pointerdown") event.composedPath()[0].setAttribute(name, mark);
      if (type === "click") catching.abort();
    }, { capture: true, signal: catching.signal });
  }
}).then(() => true)"""
_RELEASE = "(mark) => window[Symbol.for(mark)]?.abort()"


async def picked_by_a_click(session: Session) -> str:
    """Waits for the click, in any frame. Returns the mark that its element then bears."""
    mark, frames = token_hex(6), session.page.frames
    catches = [asyncio.ensure_future(frame.evaluate(_CATCH, [PICKED, mark])) for frame in frames]
    try:
        await next(asyncio.as_completed(catches, timeout=PATIENCE_SECONDS))
    except (TimeoutError, Error):
        raise Stopped("nothing was clicked", "unsure") from None
    finally:
        await asyncio.gather(
            *(frame.evaluate(_RELEASE, mark) for frame in frames), *catches, return_exceptions=True
        )
    return mark
