"""A progress bar for long work, shown only to someone who runs a command in a terminal."""

import logging
import sys
from collections.abc import Iterable
from typing import TypeVar

from readagent.safe_text import printable

T = TypeVar("T")

log = logging.getLogger(__name__)


def with_progress(items: Iterable[T], description: str, total: int | None = None) -> Iterable[T]:
    if not (log.isEnabledFor(logging.INFO) and sys.stderr.isatty()):
        return items
    from rich.console import Console
    from rich.markup import escape
    from rich.progress import track

    return track(items, escape(printable(description)), total, console=Console(stderr=True), transient=True)


def show_progress() -> None:
    logging.getLogger("readagent").setLevel(logging.INFO)
