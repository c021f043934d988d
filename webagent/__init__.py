"""A web agent that keeps the whole page in reach at a fixed token cost."""

from typing import TYPE_CHECKING

from readagent import AgentError, Settings
from readagent.exports import lazy_exports
from webagent.agent.limits import Limits
from webagent.browser.settings import BrowserSettings

if TYPE_CHECKING:
    from webagent.agent.trajectory import Step, Trajectory
    from webagent.api import do, do_async, run, run_async
else:
    __getattr__ = lazy_exports(
        {
            "webagent.api": ["do", "do_async", "run", "run_async"],
            "webagent.agent.trajectory": ["Step", "Trajectory"],
        }
    )

__all__ = [
    "AgentError",
    "BrowserSettings",
    "Limits",
    "Settings",
    "Step",
    "Trajectory",
    "do",
    "do_async",
    "run",
    "run_async",
]
