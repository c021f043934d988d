"""What a developer sees behind a page: what went wrong there, and which requests it made."""

from collections import deque
from collections.abc import Callable
from contextlib import suppress
from copy import copy

from playwright.async_api import ConsoleMessage, Error, Page, Request, Response

from readagent.errors import InputError
from webagent.browser.guards.secrets import Secrets

MAX_PROBLEMS = 50  # the latest are kept
MAX_REQUESTS = 200
MAX_LENGTH = 300  # characters of a problem


class PageLog:
    def __init__(self, secrets: Secrets) -> None:
        self._secrets = secrets
        self._problems: deque[tuple[str, str, str]] = deque(maxlen=MAX_PROBLEMS)  # kind, text and URL
        self._requests: deque[tuple[int, Request]] = deque(maxlen=MAX_REQUESTS)

    def handlers(self, page: Page) -> dict[str, Callable[..., None]]:
        """By the event of `page` that each is for."""
        return {
            "console": self._logged,
            "pageerror": lambda error: self._add("exception", f"{error.name or 'Error'}: {error}", page.url),
            "request": self._asked,
            "response": self._answered,
            "requestfailed": self._failed,
        }

    def problems(self) -> list[str]:
        """Console errors, uncaught exceptions and failed requests since the last `drain`, each once."""
        return [f"{kind}: {self._shown(text)} ({self._shown(url)})" for kind, text, url in self._problems]

    def drain(self) -> list[str]:
        problems = self.problems()
        self._problems.clear()
        return problems

    def requests(self) -> list[str]:
        return self._hidden([f"{number} {_summary(request)}" for number, request in self._requests])

    async def details(self, number: int) -> list[str]:
        """A request's line, what it sent and what came back. Never its headers, which hold the login."""
        request = dict(self._requests).get(number)
        if request is None:
            raise InputError(f"there is no request {number}")
        answer = "(not kept: it is still on its way, or the tab has left that page)"
        if (response := request.existing_response) and request.timing["responseEnd"] >= 0:
            with suppress(Error):
                answer = (await response.body()).decode(errors="replace")
        sent = (request.post_data_buffer or b"").decode(errors="replace")
        return self._hidden([_summary(request), *([f"Sent: {sent}"] if sent else []), f"Answer: {answer}"])

    def _logged(self, message: ConsoleMessage) -> None:
        # The browser logs each failed request too, but without its method.
        if message.type == "error" and not message.text.startswith("Failed to load resource"):
            self._add("console", message.text, message.location["url"])

    def _asked(self, request: Request) -> None:
        if request.resource_type in ("document", "fetch", "xhr"):
            self._requests.append((self._requests[-1][0] + 1 if self._requests else 1, request))

    def _answered(self, response: Response) -> None:
        if response.status >= 400 and not response.url.endswith("/favicon.ico"):
            self._add("request", f"{response.request.method} HTTP {response.status}", response.url)

    def _failed(self, request: Request) -> None:
        if request.failure != "net::ERR_ABORTED":  # the page itself lost interest
            self._add("request", f"{request.method} {request.failure}", request.url)

    def _add(self, kind: str, text: str, url: str) -> None:
        if (kind, text, url) not in self._problems:
            self._problems.append((kind, text, url))

    def _shown(self, text: str) -> str:
        """Redacted before it is cut, since half a secret would not be recognised."""
        return " ".join(self._secrets.redact(text).split())[:MAX_LENGTH]

    def _hidden(self, texts: list[str]) -> list[str]:
        """A password like "tea" is just a word on a page, but not in what a form sends."""
        secrets = copy(self._secrets)
        for value, name in secrets.passwords.items():
            secrets.hide(name, value)
        return list(map(secrets.redact, texts))


def _summary(request: Request) -> str:
    response = request.existing_response
    return f"{request.method} {response.status if response else request.failure or 'waiting'} {request.url}"
