"""What a model of the user's own must offer."""

from collections.abc import Awaitable
from typing import Any, Protocol, runtime_checkable


@runtime_checkable
class ModelClient(Protocol):
    """Give one as `Settings(model=...)`, in place of a model's name."""

    def complete(self, messages: list[dict[str, Any]], schema: dict[str, Any] | None) -> str | Awaitable[str]:
        """The reply to `messages`, which are in OpenAI's form. With `schema`, JSON that fits it is wanted."""
