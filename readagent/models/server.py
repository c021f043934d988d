"""An OpenAI-compatible server. We adapt to what it refuses, never to model names."""

import asyncio
import json
import os
import re
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from itertools import count
from typing import TYPE_CHECKING, Any
from urllib.parse import urlsplit

from pydantic import ValidationError

from readagent.errors import AgentError, ContextOverflow, ModelError, ModelRefused, NoVision, SetupError
from readagent.models.completions import Completion, Fault, Messages, Schema, has_picture, joined_stream
from readagent.models.tokens import clip
from readagent.safe_text import printable

if TYPE_CHECKING:
    import ssl

RETRIES = 3  # of a 5xx, a dropped connection, a silence, or a 429 that says how long to wait
RATE_LIMIT_WAITS = (2, 4, 8, 16, 32)  # seconds, for a 429 that does not: its window is a minute
LONGEST_WAIT = 120
REASONING_ALLOWANCE = 8000

_OVERFLOW = re.compile(r"context[ _](length|size|window)|prompt is too long")
_CAP_USED_UP = re.compile(r"output limit was reached|max completion tokens reached|json_validate_failed")
_NO_CREDIT = re.compile(r"insufficient[_ ](quota|credits|balance)|exceeded your current quota")
_MODERATION = re.compile(r"moderation|flagged|content[_ ](filter|policy|management)")


@dataclass
class _Dialect:
    """How this server wants to be asked, learnt from its refusals."""

    cap_name: str = "max_tokens"  # the only name that Ollama heeds
    temperature: bool = True
    schema: bool = True
    stream: bool = True
    stream_usage: bool = True
    capped: bool = True  # False where the window has no room for a cap that allows for thinking

    def options(self, cap: int, schema: Schema | None) -> dict[str, Any]:
        options: dict[str, Any] = {}
        if self.capped:
            options[self.cap_name] = cap
        if self.temperature:
            options["temperature"] = 0
        if schema and self.schema:
            wanted = {"name": "reply", "strict": True, "schema": schema}
            options["response_format"] = {"type": "json_schema", "json_schema": wanted}
        if self.stream:
            options["stream"] = True
        if self.stream and self.stream_usage:
            options["stream_options"] = {"include_usage": True}
        return options

    def adapt(self, complaint: str, sent: dict[str, Any]) -> bool:
        """Drop the part of the request that `complaint` names; False if it names none."""
        if REASONING_ALLOWANCE in sent.values() and str(REASONING_ALLOWANCE) in complaint:
            self.capped = False
        elif _OVERFLOW.search(complaint):
            return False
        elif "max_tokens" in sent and "max_tokens" in complaint:
            self.cap_name = "max_completion_tokens"
        elif "temperature" in sent and "temperature" in complaint:
            self.temperature = False
        elif "stream_options" in sent and "stream_options" in complaint:
            self.stream_usage = False
        elif "stream" in sent and re.search(r"\bstream", complaint):
            self.stream = False
        elif "response_format" in sent and ("response_format" in complaint or "schema" in complaint):
            self.schema = False
        else:
            return False
        return True


class ChatServer:
    def __init__(
        self, model: str, base_url: str | None, timeout: float, extra_body: Mapping[str, Any]
    ) -> None:
        self.model, self.timeout, self.extra_body = model, timeout, dict(extra_body)
        self.base_url = base_url or os.environ.get("OPENAI_BASE_URL") or "https://api.openai.com/v1"
        if not _is_url(self.base_url):
            raise SetupError(f"the base URL must look like http://localhost:11434/v1, not {self.base_url!r}")
        self._key = os.environ.get("OPENAI_API_KEY", "").strip()
        if not (self._key.isascii() and self._key.isprintable()):
            raise SetupError("OPENAI_API_KEY holds a character that no key has")
        self._dialect = _Dialect()

    async def request(self, messages: Messages, cap: int, schema: Schema | None) -> Completion:
        failures = count()
        while True:
            options = self._dialect.options(cap, schema)
            outcome = await self._post({"model": self.model, "messages": messages, **options})
            if isinstance(outcome, Completion):
                return outcome
            complaint = outcome.complaint
            if outcome.status == 400 and _CAP_USED_UP.search(complaint):
                return Completion.of("", finish_reason="length")
            if outcome.status in (400, 422) and self._dialect.adapt(complaint, options):
                continue
            if lasting := self._lasting_error(outcome, messages):
                raise lasting
            if (seconds := _wait_before_retry(outcome, next(failures))) is None:
                raise ModelError(self._said(outcome))
            await asyncio.sleep(seconds)

    async def _post(self, request: dict[str, Any]) -> Completion | Fault:
        import httpx2
        import openai  # half a second, which a run that makes no call need not pay

        # A client for each call ties nothing to one event loop.
        client = openai.AsyncOpenAI(
            api_key=self._key or "none",  # local servers need no key; the client does
            base_url=self.base_url,
            timeout=self.timeout,  # of a silence: while a reply streams in, it may take as long as it likes
            max_retries=0,
            http_client=openai.DefaultAsyncHttpxClient(verify=_certificates()),
        )
        create = client.chat.completions.with_streaming_response.create
        try:
            async with client, create(**request, extra_body=self.extra_body) as response:
                return self._parsed(await response.text())
        except openai.APIStatusError as error:
            return Fault(error.status_code, error.body or error.message, _retry_after(error.response.headers))
        except (openai.APITimeoutError, httpx2.TimeoutException):
            return Fault(None, f"{self.base_url} did not answer in {self.timeout:g} s (--timeout)")
        except (openai.APIConnectionError, httpx2.TransportError) as error:
            return Fault(
                None, f"cannot reach the chat server at {self.base_url}: {error.__cause__ or error!r}"
            )

    def _parsed(self, text: str) -> Completion | Fault:
        """Some servers ignore the wish for a stream, and some report an error inside a 200."""
        try:
            is_stream = text.lstrip().startswith(("data:", ":", "event:"))
            body = joined_stream(text) if is_stream else json.loads(text)
            if body is None:
                return Fault(None, f"the reply from {self.base_url} broke off")
            return Fault.inside(body) or Completion.model_validate(body)
        except (ValidationError, ValueError, TypeError, AttributeError, LookupError) as error:
            said = clip(printable(text), 40)
            raise ModelError(f"{self.base_url} sent no chat completion; check --base-url: {said}") from error

    def _lasting_error(self, fault: Fault, messages: Messages) -> AgentError | None:
        """What no retry cures. A SetupError also stops an evaluation, since every item would meet it."""
        status, complaint = fault.status, fault.complaint
        if status is None:
            return None
        if _OVERFLOW.search(complaint):
            return ContextOverflow(f"the prompt does not fit the window of {self.model}")
        if status in (400, 403) and _MODERATION.search(complaint):
            return ModelRefused(self._said(fault))
        if has_picture(messages) and (status in (400, 415, 422) or "image" in complaint):
            return NoVision(self._said(fault))
        if status == 401 or (status == 403 and re.search(r"api[ _-]?key", complaint)):  # it may quote the key
            return SetupError(f"{self.base_url} refused the key ({status}); check OPENAI_API_KEY")
        if status == 402 or _NO_CREDIT.search(complaint):
            return SetupError(f"{self._said(fault)}; the account's quota is spent")
        if status == 403:
            return SetupError(self._said(fault))
        if status == 404:
            return SetupError(f"{self._said(fault)}; check --model and --base-url")
        return None

    def _said(self, fault: Fault) -> str:
        if fault.status is None:
            return fault.message
        message = fault.message.replace(self._key, "…") if self._key else fault.message
        return f"{self.base_url} answered {fault.status}: {clip(printable(message), 80)}"


def _wait_before_retry(fault: Fault, earlier_failures: int) -> float | None:
    """In seconds; None if it is not worth another try."""
    if fault.status == 429 and fault.retry_after is None:
        return RATE_LIMIT_WAITS[earlier_failures] if earlier_failures < len(RATE_LIMIT_WAITS) else None
    may_pass = fault.status is None or fault.status in (408, 409, 429) or fault.status >= 500
    if not may_pass or earlier_failures >= RETRIES:
        return None
    return min(0.5 * 2.0**earlier_failures if fault.retry_after is None else fault.retry_after, LONGEST_WAIT)


def _retry_after(headers: Mapping[str, str]) -> float | None:
    for name, unit in (("retry-after-ms", 0.001), ("retry-after", 1.0)):
        if re.fullmatch(r"\d+(\.\d+)?", headers.get(name, "")):
            return float(headers[name]) * unit
    return None


@cache
def _certificates() -> "ssl.SSLContext":
    """Loaded once, since loading them is nearly all that a new client costs."""
    import httpx2

    return httpx2.create_ssl_context()


def _is_url(text: str) -> bool:
    try:
        parts = urlsplit(text)
        return parts.scheme in ("http", "https") and bool(parts.hostname) and parts.port != 0
    except ValueError:
        return False
