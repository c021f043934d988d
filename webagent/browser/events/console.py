"""What went wrong behind a page: its console's errors, its uncaught exceptions and its failed requests."""

from collections import deque
from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

from playwright.async_api import ConsoleMessage, Error, Page, Request, Response

MAX_PROBLEMS = 50  # the latest are kept
MAX_LENGTH = 300  # characters of each


@dataclass(frozen=True)
class PageProblem:
    kind: Literal["console", "exception", "request"]
    text: str
    url: str  # of the request, or else of the script or the page

    def __str__(self) -> str:
        return f"{self.kind}: {self.text} ({self.url})"


class Console:
    def __init__(self, redact: Callable[[str], str]) -> None:
        self._redact = redact
        self._problems: deque[PageProblem] = deque(maxlen=MAX_PROBLEMS)

    def drain(self) -> list[PageProblem]:
        """Those since the last call, each once."""
        problems = list(self._problems)
        self._problems.clear()
        return [PageProblem(one.kind, self._shown(one.text), self._shown(one.url)) for one in problems]

    def handlers(self, page: Page) -> dict[str, Callable[..., None]]:
        """By the event of `page` that each is for."""

        def crashed(error: Error) -> None:
            self._add(PageProblem("exception", f"{error.name or 'Error'}: {error.message}", page.url))

        return {
            "console": self._logged,
            "pageerror": crashed,
            "response": self._answered,
            "requestfailed": self._failed,
        }

    def _logged(self, message: ConsoleMessage) -> None:
        # The browser logs each failed request too, but without its method.
        if message.type == "error" and not message.text.startswith("Failed to load resource"):
            self._add(PageProblem("console", message.text, message.location["url"]))

    def _answered(self, response: Response) -> None:
        if response.status >= 400 and not response.url.endswith("/favicon.ico"):
            self._add(
                PageProblem("request", f"{response.request.method} HTTP {response.status}", response.url)
            )

    def _failed(self, request: Request) -> None:
        if request.failure != "net::ERR_ABORTED":  # the page itself lost interest
            self._add(PageProblem("request", f"{request.method} {request.failure}", request.url))

    def _add(self, problem: PageProblem) -> None:
        if problem not in self._problems:
            self._problems.append(problem)

    def _shown(self, text: str) -> str:
        """Redacted before it is cut, since half a secret would not be recognised."""
        return " ".join(self._redact(text).split())[:MAX_LENGTH]
