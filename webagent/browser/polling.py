"""Looking again and again, until something is so or the time is up."""

import asyncio
import time
from collections.abc import AsyncIterator

POLL_SECONDS = 0.1


async def tries(seconds: float, pause: float = POLL_SECONDS) -> AsyncIterator[bool]:
    """Yields whether this try is the last. That one starts after the time is up, however slow the others."""
    deadline = time.monotonic() + seconds
    while time.monotonic() < deadline:
        yield False
        await asyncio.sleep(pause)
    yield True
