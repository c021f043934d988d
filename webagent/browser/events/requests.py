"""Which requests an action made, and what came of them."""

import asyncio
import re
from collections import Counter
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from urllib.parse import urlsplit

from playwright.async_api import Error, Request, Response

from webagent.browser.guards.hosts import origin_of, site_of

ANSWER_SECONDS = 30
HABIT = 2  # what a page has asked for so often by itself is polling

_READS = ("GET", "HEAD", "OPTIONS")
_GATEWAY_GAVE_UP = (502, 504)
_NEVER_LEFT = re.compile("REFUSED|NOT_RESOLVED|UNREACHABLE|DISCONNECTED|BLOCKED_BY_CLIENT|UNSAFE_PORT|CERT_")
_IS_POLLED = "([method, url]) => window[Symbol.for('webagent.polled')]?.(method, url)"


def kind_of(request: Request) -> str:
    """The same for each round of a poll, whatever its counters and times."""
    return re.sub(r"\d+", "", f"{request.url} {request.post_data_buffer!r:.500}")


@dataclass
class Traffic:
    """A count of all requests, which tells of an action that had an effect but shows none."""

    requests: int = 0
    writes: int = 0


@dataclass
class Exchange:
    request: Request
    status: int = 0
    failure: str = ""

    def __str__(self) -> str:
        return f"{self.request.method} {urlsplit(self.request.url).path}"

    @property
    def is_write(self) -> bool:
        return self.request.method not in _READS

    @property
    def is_unanswered(self) -> bool:
        return self.is_write and not self.status and not _NEVER_LEFT.search(self.failure)

    @property
    def problem(self) -> str:
        if self.status >= 500:
            return f"the server answered HTTP {self.status} to {self}"
        is_lost = not self.status and self.failure not in ("", "net::ERR_ABORTED")
        return (
            f"{self} failed: {self.failure}" if is_lost and not self.request.is_navigation_request() else ""
        )

    def replaces(self, earlier: "Exchange") -> bool:
        """A page may try again by itself, or drop a search for a newer one."""
        if earlier.failure == "net::ERR_ABORTED":
            return str(self) == str(earlier)
        mine, theirs = ((one.request.url, one.request.post_data_buffer) for one in (self, earlier))
        return mine == theirs and not earlier.is_unanswered


class Requests:
    """Those of a session's actions: not a page's polling, nor what it tells other sites."""

    def __init__(self, is_ours: Callable[[Request], bool]) -> None:
        self.last: list[Exchange] = []  # of the action that ended last
        self.traffic = Traffic()
        self._is_ours = is_ours
        self._writes: dict[Request, Exchange] = {}
        self._unjudged: dict[Request, Exchange] = {}
        self._unasked: Counter[str] = Counter()  # by kind: those that this document made by itself
        self._is_acting = self._has_left = False
        self._ended = asyncio.Event()

    @property
    def accepted(self) -> list[str]:
        """The writes that a server has taken, such as "POST /order"."""
        return [str(one) for one in self._writes.values() if 0 < one.status < 400]

    @property
    def unanswered(self) -> list[str]:
        """The writes that may or may not have taken effect."""
        writes = self._writes.values()
        return [str(one) for one in writes if one.is_unanswered or one.status in _GATEWAY_GAVE_UP]

    def begin(self) -> None:
        self._is_acting, self._has_left = True, False

    async def await_answers(self) -> bool:
        """Whether a write kept us waiting."""
        await self._forget_polls()
        has_waited = False
        with suppress(TimeoutError):
            async with asyncio.timeout(ANSWER_SECONDS):
                while any(one.is_unanswered and not one.failure for one in self._unjudged.values()):
                    has_waited = True
                    self._ended.clear()
                    await self._ended.wait()
        return has_waited

    async def close(self) -> None:
        """No more requests are the action's. Polls may have gone on while its answers were awaited."""
        self._is_acting = False
        await self._forget_polls()

    def end(self) -> None:
        made, self._unjudged, self._is_acting = list(self._unjudged.values()), {}, False
        self.last = []
        for index, one in enumerate(made):
            if not (one.failure or one.problem) or not any(
                later.replaces(one) for later in made[index + 1 :]
            ):
                self.last.append(one)
            elif not one.status:
                self._writes.pop(one.request, None)

    def asked(self, request: Request) -> None:
        if request.resource_type in ("document", "fetch", "xhr", "ping"):
            self.traffic.requests += 1
            if request.method not in _READS:
                self.traffic.writes += 1
        is_document = request.resource_type == "document"
        if not (is_document or request.resource_type in ("fetch", "xhr")) or not self._is_ours(request):
            return
        if not self._is_acting or (self._has_left and not is_document):
            self._unasked[kind_of(request)] += 1
        elif is_document or (self._unasked[kind_of(request)] < HABIT and _is_for_own_site(request)):
            exchange = self._unjudged[request] = Exchange(request)
            if exchange.is_write:
                self._writes[request] = exchange

    def answered(self, response: Response) -> None:
        if exchange := self._unjudged.get(response.request) or self._writes.get(response.request):
            exchange.status = response.status
            self._ended.set()

    def failed(self, request: Request, failure: str) -> None:
        if exchange := self._unjudged.get(request) or self._writes.get(request):
            exchange.failure = failure
            self._ended.set()

    def left_page(self) -> None:
        """What the next document fetches is its own doing. What the last one still awaited, it gave up."""
        self._has_left = True
        self._unasked.clear()
        for exchange in list(self._unjudged.values()):
            if not exchange.status and exchange.failure in ("", "net::ERR_ABORTED"):
                del self._unjudged[exchange.request]
        self._ended.set()

    async def _forget_polls(self) -> None:
        for request, exchange in list(self._unjudged.items()):
            if request.resource_type != "document" and (exchange.is_write or exchange.problem):
                with suppress(Error):  # its document has gone
                    if await request.frame.evaluate(_IS_POLLED, [request.method, request.url]):
                        self._unjudged.pop(request, None)
                        self._writes.pop(request, None)


def _is_for_own_site(request: Request) -> bool:
    """An API that lives elsewhere is sent credentials, or on the same host JSON. A beacon has neither."""
    page, headers = request.frame.page.url, request.headers
    if site_of(request.url) == site_of(page) or "authorization" in headers:
        return True
    is_same_host = urlsplit(origin_of(request.url)).hostname == urlsplit(origin_of(page)).hostname
    return is_same_host and "json" in headers.get("content-type", "")
