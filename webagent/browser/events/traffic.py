"""Counting a page's requests, which tell of an action that had an effect but shows none."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from playwright.async_api import Page, Request


@dataclass
class Traffic:
    requests: int = 0
    writes: int = 0  # those whose method may change something


@contextmanager
def counting_requests(page: Page) -> Iterator[Traffic]:
    traffic = Traffic()

    def count(request: Request) -> None:
        if request.resource_type in ("document", "fetch", "xhr", "ping"):
            traffic.requests += 1
            if request.method not in ("GET", "HEAD", "OPTIONS"):
                traffic.writes += 1

    page.context.on("request", count)
    try:
        yield traffic
    finally:
        page.context.remove_listener("request", count)
