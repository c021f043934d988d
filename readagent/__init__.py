"""ReadAgent: skim everything, then read closely only what matters."""

from typing import TYPE_CHECKING

from readagent.errors import AgentError
from readagent.exports import lazy_exports

if TYPE_CHECKING:
    from readagent.loop import Lookup
    from readagent.models.client import ModelClient
    from readagent.models.usage import Usage
    from readagent.pages import Gister, Page, Paginator, Scorer
    from readagent.settings import Settings
    from readagent.text.citations import Citation
    from readagent.text.document import Answer, Document
else:
    __getattr__ = lazy_exports(
        {
            "readagent.loop": ["Lookup"],
            "readagent.models.client": ["ModelClient"],
            "readagent.models.usage": ["Usage"],
            "readagent.pages": ["Gister", "Page", "Paginator", "Scorer"],
            "readagent.settings": ["Settings"],
            "readagent.text.document": ["Answer", "Citation", "Document"],
        }
    )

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
