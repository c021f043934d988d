"""How far a run may go. The command line is generated from these."""

from dataclasses import dataclass

from readagent.settings import option, require_positive


@dataclass(frozen=True, kw_only=True)
class Limits:
    max_steps: int = option(30, "Actions allowed for one goal.", "N")
    max_tokens: int | None = option(None, "Chat tokens allowed for one task.", "N")
    max_seconds: float | None = option(None, "Time allowed for one task.", "SECONDS")

    def __post_init__(self) -> None:
        require_positive(self, "max_steps", "max_tokens", "max_seconds")
