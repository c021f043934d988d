"""Letting a person sign in by hand."""

import asyncio
import os
import sys
import threading
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from playwright.async_api import Error

from webagent.browser.launching.launch import launch
from webagent.browser.launching.state import State, save_state
from webagent.browser.settings import BrowserSettings
from webagent.errors import BrowserError


def on_enter(callback: Callable[[], None]) -> None:
    """Call back, on this event loop, when the person presses Enter in the terminal."""
    loop = asyncio.get_running_loop()

    def wait() -> None:
        if os.read(sys.stdin.fileno(), 1):  # a buffered read would hold a lock that Python needs to exit
            loop.call_soon_threadsafe(callback)

    threading.Thread(target=wait, daemon=True).start()


async def log_in(url: str, path: Path, settings: BrowserSettings, on_ready: Callable[[], None]) -> State:
    """Show `url`, and save the login once the person presses Enter or closes the window."""
    finished = asyncio.Event()
    async with launch(replace(settings, headed=True)) as browser, browser.session(url) as session:
        session.page.on("close", lambda _: finished.set())
        on_ready()
        on_enter(finished.set)
        await finished.wait()
        try:
            state = await session.storage()
        except Error as error:
            raise BrowserError(
                "the browser quit before the login was saved; press Enter here instead"
            ) from error
    save_state(path, state)
    return state
