"""What a chat server sends: a completion, whole or as a stream, or a fault."""

import json
from dataclasses import dataclass
from typing import Any, Self

from pydantic import BaseModel, Field

Messages = list[dict[str, Any]]
Schema = dict[str, Any]

_TEXTS = ("content", "reasoning_content", "refusal")


class _Message(BaseModel):
    content: str | None = None
    reasoning_content: str | None = None
    refusal: str | None = None


class _Choice(BaseModel):
    message: _Message = _Message()
    finish_reason: str | None = None


class _PromptDetails(BaseModel):
    cached_tokens: int | None = None


class _Usage(BaseModel):
    prompt_tokens: int | None = None
    completion_tokens: int | None = None
    prompt_tokens_details: _PromptDetails | None = None


class Completion(BaseModel):
    """The client checks nothing that a server sends; this checks the parts that we use."""

    choices: list[_Choice] = Field(min_length=1)
    usage: _Usage | None = None

    @classmethod
    def of(cls, text: str, finish_reason: str = "stop") -> Self:
        return cls(choices=[_Choice(message=_Message(content=text), finish_reason=finish_reason)])

    @property
    def prompt_tokens(self) -> int:
        """By the server's count; 0 if it gives none."""
        return (self.usage and self.usage.prompt_tokens) or 0

    @property
    def completion_tokens(self) -> int:
        return (self.usage and self.usage.completion_tokens) or 0

    @property
    def cached_tokens(self) -> int:
        details = self.usage and self.usage.prompt_tokens_details
        return (details and details.cached_tokens) or 0


@dataclass(frozen=True)
class Fault:
    status: int | None  # None: there was no answer
    body: object
    retry_after: float | None = None  # seconds

    @classmethod
    def inside(cls, body: dict[str, Any]) -> Self | None:
        """The error that a reply with status 200 reports, if it does."""
        choice: dict[str, Any] = next(iter(body.get("choices") or ()), {})
        if not (error := body.get("error") or choice.get("error")):
            return None
        code = str(error.get("code")) if isinstance(error, dict) else ""
        return cls(int(code) if code.isdecimal() else 200, error)

    @property
    def message(self) -> str:
        return str(self.body.get("message", self.body) if isinstance(self.body, dict) else self.body)

    @property
    def complaint(self) -> str:
        """All that it says, codes and types too, to search in."""
        return str(self.body).lower()


def joined_stream(text: str) -> dict[str, Any] | None:
    """The events of a stream as the completion that they add up to; None if it stops before its end."""
    message = dict.fromkeys(_TEXTS, "")
    usage = finish_reason = None
    events = [line.removeprefix("data:").strip() for line in text.split("\n") if line.startswith("data:")]
    for event in (json.loads(event) for event in events if event != "[DONE]"):
        if Fault.inside(event):
            return dict(event)
        usage = event.get("usage") or usage
        for choice in event.get("choices") or ():
            finish_reason = choice.get("finish_reason") or finish_reason
            for name in _TEXTS:
                message[name] += (choice.get("delta") or {}).get(name) or ""
    if finish_reason is None and "[DONE]" not in events:
        return None
    return {"choices": [{"message": message, "finish_reason": finish_reason}], "usage": usage}


def has_picture(messages: Messages) -> bool:
    return any(isinstance(message["content"], list) for message in messages)
