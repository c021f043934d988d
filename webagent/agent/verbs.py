"""What can be done in a browser. Each verb is defined here once; the model's help is generated from it."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass, field

from webagent.browser.session import Session
from webagent.language.actions import Action, Signature

Handler = Callable[[Session, Action], Awaitable[str]]


@dataclass(frozen=True)
class Verb(Signature):
    handler: Handler = field(default=Session.perform, kw_only=True)

    async def perform(self, session: Session, action: Action) -> str:
        """Returns what is worth telling. Raises an ActionError if it did not land."""
        return await self.handler(session, action)


_VERBS = [
    Verb("click", ref="required"),
    Verb(
        "type",
        'replace a field\'s content; "enter": true submits it. Dates are YYYY-MM-DD',
        ref="required",
        text="optional",
    ),
    Verb(
        "select",
        'find and choose an option of a select or combobox by label; several as "a | b"',
        ref="required",
        text="required",
    ),
    Verb("check", ref="required"),
    Verb("uncheck", ref="required"),
    Verb("hover", ref="required"),
    Verb("press", 'a key, such as "Escape" or "Control+a"', ref="optional", text="required"),
    Verb("drag", 'onto the ref or the words in text, or by "x,y" pixels', ref="required", text="required"),
    Verb("upload", "one of the listed files", ref="required", text="required"),
    Verb(
        "scroll",
        '"down", "up" or "40%"; only to make a page or list load more',
        ref="optional",
        text="optional",
    ),
    Verb("goto", "an http(s) URL", text="required"),
    Verb("back"),
    Verb("switch_tab", "by its number", text="required"),
    Verb("close_tab", text="optional"),
    Verb("wait", "for the page to change"),
]
VERBS = {verb.name: verb for verb in _VERBS}
