"""What a reader is told about a page besides its content, and what it answers."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from webagent.language.actions import Action, Signature


@dataclass(frozen=True)
class Brief:
    task: str
    history: Sequence[str] = ()  # past actions and their results, oldest first
    notes: Sequence[str] = ()
    facts: Sequence[str] = ()  # the URL, the tabs, the secrets' names
    verbs: Mapping[str, Signature] = field(default_factory=dict)  # empty: the local reader may use any
    single: bool = False  # the task is one instruction


@dataclass(frozen=True)
class Decision:
    """A reader's response to a page."""

    action: Action | None  # None: it found nothing to do
    reason: str = ""
    note: str = ""  # to be remembered on later pages
    sure: bool = True  # a run stops rather than act unsurely; an evaluation scores the action anyway
    confidence: float | None = None  # the local model's
    prompt: str = ""  # the chat model's, exactly as sent
