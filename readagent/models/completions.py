"""What a chat server sends: a completion, whole or as a stream, or a fault."""

import json
from collections.abc import AsyncIterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import Any

from pydantic import AliasChoices, AliasPath, BaseModel, Field

from readagent.models.replies import without_thinking
from readagent.models.tokens import count_tokens

Messages = list[dict[str, Any]]
Schema = dict[str, Any]

MAX_EVENTS = 32_000  # of a stream, each about a token: a model that thinks for longer is going in circles
_CHECK_EVERY = 100  # events


class _Part(BaseModel):
    text: str = ""  # a part that holds thinking has none


class _Message(BaseModel):
    content: str | list[_Part] | None = None
    reasoning: str | None = Field(
        default=None, validation_alias=AliasChoices("reasoning_content", "reasoning")
    )
    refusal: str | None = None


class _Choice(BaseModel):
    message: _Message | None = Field(default=None, validation_alias=AliasChoices("message", "delta"))
    finish_reason: str | None = None
    error: object = None


class Counts(BaseModel):
    """The server's own, where it gives them."""

    prompt_tokens: int | None = None
    completion_tokens: int | None = None
    cached_tokens: int | None = Field(
        default=None, validation_alias=AliasPath("prompt_tokens_details", "cached_tokens")
    )


class _Event(BaseModel):
    """A whole reply, or a piece of a stream. The client checks nothing; this checks the parts that we use."""

    choices: list[_Choice] | None = None
    usage: Counts | None = None
    error: object = None


class Fault(Exception):
    def __init__(self, status: int | None, body: object, headers: Mapping[str, str] | None = None) -> None:
        self.status = status  # None: there was no answer
        self.complaint = str(body).lower()  # all that it says, codes and types too, to search in
        self.retry_after = 0.0  # seconds
        with suppress(ValueError):
            self.retry_after = float((headers or {}).get("retry-after", 0))
        super().__init__(_message_in(body))


@dataclass
class Completion:
    content: str = ""
    reasoning: str = ""
    refusal: str = ""
    finish_reason: str | None = None
    counts: Counts = field(default_factory=Counts)

    @property
    def is_cut(self) -> bool:
        return self.finish_reason == "length"

    def add(self, sent: bytes) -> None:
        event = _Event.model_validate(json.loads(sent))
        [choice, *_] = event.choices or [_Choice()]
        if error := event.error or choice.error:  # inside a 200
            code = str(error.get("code")) if isinstance(error, dict) else ""
            raise Fault(int(code) if code.isdecimal() else 200, error)
        self.counts = event.usage or self.counts
        self.finish_reason = choice.finish_reason or self.finish_reason
        if message := choice.message:
            content = message.content or ""
            self.content += content if isinstance(content, str) else "".join(part.text for part in content)
            self.reasoning += message.reasoning or ""
            self.refusal += message.refusal or ""


async def receive(chunks: AsyncIterator[bytes], longest: int) -> Completion:
    """The reply, which is broken off once its text is past `longest` tokens. A ValueError if it is none."""
    completion, other, events = Completion(), b"", 0
    async for line in _lines(chunks):
        if not line.startswith(b"data:"):
            other += line
        elif (event := line.removeprefix(b"data:").strip()) == b"[DONE]":
            return completion
        else:
            completion.add(event)
            events += 1
            if events % _CHECK_EVERY == 0 and (
                events >= MAX_EVENTS or count_tokens(without_thinking(completion.content)) > longest
            ):
                return replace(completion, finish_reason="length")
    if not events:  # some servers ignore the wish for a stream
        with suppress(ValueError):
            completion.add(other)
            if json.loads(other).get("choices"):
                return completion
        raise ValueError(other.decode(errors="replace"))
    if not completion.finish_reason:
        raise Fault(None, "the reply broke off")
    return completion


def has_picture(messages: Messages) -> bool:
    return any(isinstance(message["content"], list) for message in messages)


async def _lines(chunks: AsyncIterator[bytes]) -> AsyncIterator[bytes]:
    """The client's own lines also end at U+2028, which JSON may hold."""
    rest = b""
    async for chunk in chunks:
        *lines, rest = (rest + chunk).split(b"\n")
        for line in lines:
            yield line
    yield rest


def _message_in(body: object) -> str:
    match body:
        case [inner, *_] | {"message": inner} | {"error": inner}:
            return _message_in(inner)
    return str(body)
