"""How far a run may go. The command line is generated from these."""

from dataclasses import dataclass

from readagent.settings import option, require_positive

_TOKENS_A_STEP = 10_000
_VIEWS_A_STEP = 5  # a look and its look-ups, where the budget is large


@dataclass(frozen=True, kw_only=True)
class Limits:
    max_steps: int = option(30, "Actions allowed for one goal.", "N")
    max_tokens: int | None = option(
        None, "Chat tokens allowed for one task (default for a goal: 10,000 a step).", "N"
    )
    max_seconds: float | None = option(None, "Time allowed for one task.", "SECONDS")

    def __post_init__(self) -> None:
        require_positive(self, "max_steps", "max_tokens", "max_seconds")

    def tokens_for_a_goal(self, budget: int) -> int:
        return self.max_tokens or self.max_steps * max(_TOKENS_A_STEP, _VIEWS_A_STEP * budget)
