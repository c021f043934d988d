"""Running coroutines from blocking code, and many at a time."""

import asyncio
import inspect
import sys
from collections.abc import Awaitable, Callable, Coroutine, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from contextvars import copy_context
from typing import Any, TypeVar, cast

T = TypeVar("T")
R = TypeVar("R")


def blocking(work: Coroutine[Any, Any, R]) -> R:
    """Run `work` to its end, even where an event loop is already running (Jupyter)."""
    with loops_that_start_processes():
        if asyncio._get_running_loop() is None:
            return asyncio.run(work)
        with ThreadPoolExecutor(1) as thread:
            return thread.submit(copy_context().run, lambda: asyncio.run(work)).result()


@contextmanager
def loops_that_start_processes() -> Iterator[None]:
    """On Windows only the Proactor loop can start a browser, and Jupyter asks for the Selector loop."""
    if sys.platform == "win32":
        usual = asyncio.get_event_loop_policy()
        asyncio.set_event_loop_policy(asyncio.WindowsProactorEventLoopPolicy())
        try:
            yield
        finally:
            asyncio.set_event_loop_policy(usual)
    else:
        yield


async def resolved(result: T | Awaitable[T]) -> T:
    """What the user's function gave, be it plain or async."""
    return cast(T, await result if inspect.isawaitable(result) else result)


async def map_concurrently(work: Callable[[T], Awaitable[R]], items: Sequence[T], workers: int) -> list[R]:
    """`work` on each item, in order. The first failure cancels the rest and is raised as it is."""
    slots = asyncio.Semaphore(workers)

    async def in_turn(item: T) -> R:
        async with slots:
            return await work(item)

    try:
        async with asyncio.TaskGroup() as group:
            tasks = [group.create_task(in_turn(item)) for item in items]
    except ExceptionGroup as failures:
        raise failures.exceptions[0] from None
    return [task.result() for task in tasks]
