"""A developer's view of the network: the documents and calls that the tabs asked for, by number."""

from collections import deque
from contextlib import suppress
from copy import copy

from playwright.async_api import Error, Request

from readagent.errors import InputError
from webagent.browser.guards.secrets import Secrets

MAX_REQUESTS = 200  # the latest are kept


class NetworkLog:
    def __init__(self, secrets: Secrets) -> None:
        self._secrets = secrets
        self._requests: deque[tuple[int, Request]] = deque(maxlen=MAX_REQUESTS)

    def add(self, request: Request) -> None:
        if request.resource_type in ("document", "fetch", "xhr"):
            self._requests.append((self._requests[-1][0] + 1 if self._requests else 1, request))

    def lines(self) -> list[str]:
        return self._hidden([f"{number} {_summary(request)}" for number, request in self._requests])

    async def details(self, number: int) -> list[str]:
        """Its line, what it sent and what came back. Never its headers, which hold the login."""
        request = dict(self._requests).get(number)
        if request is None:
            raise InputError(f"there is no request {number}")
        answer = "(not kept: it is still on its way, or the tab has left that page)"
        if (response := request.existing_response) and request.timing["responseEnd"] >= 0:
            with suppress(Error):
                answer = (await response.body()).decode(errors="replace")
        sent = (request.post_data_buffer or b"").decode(errors="replace")
        return self._hidden([_summary(request), *([f"Sent: {sent}"] if sent else []), f"Answer: {answer}"])

    def _hidden(self, texts: list[str]) -> list[str]:
        """A password like "tea" is just a word on a page, but not in what a form sends."""
        secrets = copy(self._secrets)
        for value, name in secrets.passwords.items():
            secrets.hide(name, value)
        return list(map(secrets.redact, texts))


def _summary(request: Request) -> str:
    response = request.existing_response
    return f"{request.method} {response.status if response else request.failure or 'waiting'} {request.url}"
