"""The local model: it ranks a page's controls for a task, scores their chunks, and picks an action."""

from webagent.ranker.ranking import Ranker
from webagent.ranker.weights import Weights

__all__ = ["Ranker", "Weights"]
