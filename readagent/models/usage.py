"""What the chat model has cost. Meters nest and follow asyncio tasks, so each job sees its own calls."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass

from readagent.errors import LimitReached


@dataclass
class Usage:
    calls: int = 0
    prompt_tokens: int = 0
    completion_tokens: int = 0
    # What the replies that came from the cache cost when they were made.
    cached_calls: int = 0
    cached_tokens: int = 0
    server_cached_tokens: int = 0  # those of the prompt tokens that the server had cached

    @property
    def tokens(self) -> int:
        return self.prompt_tokens + self.completion_tokens

    def add(self, other: "Usage") -> None:
        for name, amount in vars(other).items():
            setattr(self, name, getattr(self, name) + amount)


_meters: ContextVar[tuple[tuple[Usage, int | None], ...]] = ContextVar("meters", default=())


@contextmanager
def metered(limit: int | None = None, spent: Usage | None = None) -> Iterator[Usage]:
    """Add the calls made inside to `spent`; past `limit` tokens, the next call raises LimitReached."""
    usage = spent or Usage()
    outer = _meters.set((*_meters.get(), (usage, limit)))
    try:
        yield usage
    finally:
        _meters.reset(outer)


def charge(cost: Usage) -> None:
    for usage, _ in _meters.get():
        usage.add(cost)


def check_limits() -> None:
    for usage, limit in _meters.get():
        if limit is not None and usage.tokens >= limit:
            raise LimitReached(f"the limit of {limit:,} tokens is spent")
