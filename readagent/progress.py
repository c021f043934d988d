"""Progress of long work: a bar in a terminal, and elsewhere a line now and then. Only commands show it."""

import logging
import sys
import time
from collections.abc import Generator, Iterable
from typing import TypeVar

from readagent.safe_text import printable

T = TypeVar("T")

log = logging.getLogger(__name__)

_LOG_SECONDS = 15


def with_progress(items: Iterable[T], label: str, total: int) -> Generator[T, None, None]:
    """An item counts as done when the next is asked for."""
    if total > 1 and log.isEnabledFor(logging.INFO) and sys.stderr.isatty():
        from rich.console import Console
        from rich.markup import escape
        from rich.progress import MofNCompleteColumn, Progress

        columns = (*Progress.get_default_columns(), MofNCompleteColumn())
        with Progress(*columns, console=Console(stderr=True), transient=True, redirect_stdout=False) as bar:
            yield from bar.track(items, total, description=escape(printable(label)))
        return
    logged = time.monotonic()
    for done, item in enumerate(items):
        if time.monotonic() > logged + _LOG_SECONDS:
            log.info("%s %d/%d", printable(label), done, total)
            logged = time.monotonic()
        yield item
