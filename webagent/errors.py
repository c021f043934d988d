"""What can go wrong on the web."""

from typing import Literal

from readagent.errors import AgentError

Status = Literal["done", "failed", "unsure", "limit", "unknown"]
# Why a task that is not done ended, where that is known.
Ending = Literal["stuck", "refused", "out_of_budget", "needs_person", "unproven"]


class ActionError(AgentError):
    """An action did not land. A goal goes on, with this as the next observation."""


class UnconfirmedAction(ActionError):
    """An action did not do what was asked, but may have had an effect. It must never be repeated blindly."""


class BrowserError(AgentError):
    """The tab hung, crashed or was closed. The run ends."""


class Unanswered(BrowserError):
    """An action sent something, and no answer came. It may have taken effect, so nothing tries it again."""


class Declined(AgentError):
    """`confirm` said no."""


class Stopped(AgentError):
    """An instruction or a goal was not carried out."""

    def __init__(self, reason: str, status: Status = "failed", ending: Ending | None = None) -> None:
        super().__init__(reason)
        self.status: Status = status
        self.ending: Ending | None = ending


class Mismatch(AgentError):
    """The page does not show what was looked for. It may yet, so the step can wait."""


class CheckFailed(Mismatch, AssertionError):
    """An `expect` did not hold."""
