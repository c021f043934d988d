"""A web agent that keeps the whole page in reach at a fixed token cost."""

from typing import TYPE_CHECKING

from readagent import AgentError
from readagent.exports import lazy_exports

if TYPE_CHECKING:
    from readagent import ModelClient, Settings
    from webagent.agent.limits import Limits
    from webagent.agent.sync_tab import Tab
    from webagent.agent.tab import AsyncTab
    from webagent.agent.trajectory import Step, Trajectory
    from webagent.api import browse, browse_async, do, do_async, run, run_async, run_file, run_file_async
    from webagent.browser.settings import BrowserSettings
    from webagent.reading.view import PageView

__all__ = [
    "AgentError",
    "AsyncTab",
    "BrowserSettings",
    "Limits",
    "ModelClient",
    "PageView",
    "Settings",
    "Step",
    "Tab",
    "Trajectory",
    "browse",
    "browse_async",
    "do",
    "do_async",
    "run",
    "run_async",
    "run_file",
    "run_file_async",
]
__getattr__ = lazy_exports(
    __all__,
    "readagent.settings",
    "webagent.agent.limits",
    "webagent.browser.settings",
    "webagent.agent.trajectory",
    "webagent.api",
    "webagent.reading.view",
)
