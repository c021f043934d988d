"""The chat model as a reader of web pages: it sees the task, its past and the view, and picks an action."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import TYPE_CHECKING, Any, ClassVar, Literal

from pydantic import BaseModel, ConfigDict, create_model, model_validator

from readagent.errors import BadReply
from readagent.loop import Request, Turn
from readagent.models.tokens import clip, count_tokens
from readagent.prompts import Prompts
from readagent.text.readers import choose_pages
from readagent.view import View
from webagent.errors import ActionError
from webagent.language.actions import Action, Signature
from webagent.page.markup import plain
from webagent.reading.brief import Brief, Decision

if TYPE_CHECKING:
    from readagent.models.chat import ChatModel

# With the rules, a task and a 2,000-token view, these keep the prompt under 3,300 tokens at any step.
NOTES_TOKENS = 170
HISTORY_TOKENS = 260
FACTS_TOKENS = 150


class _Reply(BaseModel):
    model_config = ConfigDict(coerce_numbers_to_str=True)

    verbs: ClassVar[Mapping[str, Signature]]

    reason: str = ""
    action: str
    ref: str = ""
    text: str = ""
    enter: bool = False
    note: str = ""

    @model_validator(mode="after")
    def _has_its_arguments(self) -> "_Reply":
        try:
            self.meaning()
        except ActionError as error:
            raise ValueError(error) from error
        return self

    def meaning(self) -> Action | Request:
        if self.action == "open":
            return Request(pages=re.findall(r"\d+(?:-\d+)?", self.text or self.ref))
        if self.action == "search":
            return Request(search=self.text)
        return self.verbs[self.action].action(self.ref, self.text, self.enter)


@lru_cache(16)
def _form(verbs: tuple[Signature, ...], may_search: bool) -> type[_Reply]:
    names = [verb.name for verb in verbs] + (["open", "search"] if may_search else [])
    choice: Any = Literal[tuple(names)]
    form = create_model("Reply", __base__=_Reply, action=(choice, ...))
    form.verbs = {verb.name: verb for verb in verbs}
    return form


@dataclass(frozen=True)
class ChatReader:
    chat: "ChatModel"
    prompts: Prompts
    brief: Brief

    async def read(self, view: View, turn: Turn) -> Decision | Request:
        rules, prompt = self.render(view, turn)
        if not turn.may_respond:
            return await choose_pages(self.chat, prompt, rules)
        form = _form(tuple(self.brief.verbs.values()), turn.may_search)
        sent = f"{rules}\n\n{prompt}"
        try:
            reply = await self.chat.fill(form, prompt, system=rules, cap=500)
        except BadReply as error:
            return Decision(None, str(error), prompt=sent)
        meaning = reply.meaning()
        return (
            meaning
            if isinstance(meaning, Request)
            else Decision(meaning, reply.reason, reply.note, prompt=sent)
        )

    def render(self, view: View, turn: Turn) -> tuple[str, str]:
        """The fixed rules, which servers can cache, and the prompt of this step."""
        brief = self.brief
        rules = self.prompts.render("rules", turn=turn, verbs=brief.verbs)
        history = _latest(brief.history, HISTORY_TOKENS, newest=120, older=40)
        return rules, self.prompts.render(
            "step",
            task=brief.task,
            single=brief.single,
            notes=_latest(brief.notes, NOTES_TOKENS, newest=80, older=80),
            history=history,
            omitted=len(brief.history) - len(history),
            facts=clipped_facts(brief.facts),
            context=view.context,
        )


def clipped_facts(facts: Sequence[str]) -> list[str]:
    """The facts within FACTS_TOKENS; the room that short ones leave goes to the long ones."""
    clipped, room = {}, FACTS_TOKENS
    for done, fact in enumerate(sorted(facts, key=len)):
        clipped[fact] = clip(plain(fact), room // (len(facts) - done))
        room -= count_tokens(clipped[fact])
    return [clipped[fact] for fact in facts]


def _latest(entries: Sequence[str], limit: int, *, newest: int, older: int) -> list[str]:
    """The last entries that fit in `limit` tokens, each clipped. They may quote the page."""
    kept: list[str] = []
    for entry in reversed(entries):
        text = clip(plain(entry), older if kept else newest)
        if (limit := limit - count_tokens(text) - 2) < 0:
            break
        kept.append(text)
    return kept[::-1]
