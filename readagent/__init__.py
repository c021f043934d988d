"""ReadAgent: skim everything, then read closely only what matters."""

from typing import TYPE_CHECKING

from readagent.errors import AgentError
from readagent.exports import lazy_exports

if TYPE_CHECKING:
    from readagent.loop import Lookup
    from readagent.models.usage import Usage
    from readagent.pages import Gister, Page, Paginator, Scorer
    from readagent.settings import ModelClient, Settings
    from readagent.text.citations import Citation
    from readagent.text.document import Answer, Document

__all__ = [
    "AgentError",
    "Answer",
    "Citation",
    "Document",
    "Gister",
    "Lookup",
    "ModelClient",
    "Page",
    "Paginator",
    "Scorer",
    "Settings",
    "Usage",
]
__getattr__ = lazy_exports(__all__, "readagent.settings", "readagent.pages", "readagent.text.document")
