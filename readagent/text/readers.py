"""Questions, responses, and the chat model as a reader."""

import logging
import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Literal

from pydantic import BaseModel, ConfigDict, model_validator
from pydantic_core import from_json

from readagent.errors import BadReply
from readagent.lexical import words
from readagent.loop import Request, Turn
from readagent.models.chat import ChatModel
from readagent.prompts import Prompts
from readagent.view import View

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Question:
    text: str
    options: Sequence[str] = ()


# "answered": by a chat model. "matched": with none, the closest passage or the option that it names.
# "undecided": no option could be chosen, or the model gave no usable reply.
Outcome = Literal["answered", "matched", "not_stated", "undecided"]
NOT_STATED = "The text does not say."


@dataclass(frozen=True)
class Response:
    text: str
    outcome: Outcome
    pages: Sequence[str] = ()  # ids of the pages it rests on
    quotes: Sequence[str] = ()  # not yet checked against the source
    choice: int | None = None  # an index into the options


class _Form(BaseModel):
    model_config = ConfigDict(coerce_numbers_to_str=True)


class _Choice(_Form):
    open: list[str]


class _Answer(_Form):
    answer: str = ""
    pages: list[str] = []
    quotes: list[str] = []
    stated: bool = True

    @model_validator(mode="after")
    def _says_something(self) -> "_Answer":
        if self.stated and not self.answer.strip() and not self.wants_more():
            raise ValueError("the answer is empty")
        return self

    def wants_more(self) -> bool:
        return False


class _AnswerOrMore(_Answer):
    open: list[str] = []
    search: str = ""

    def wants_more(self) -> bool:
        return bool(self.open or self.search) and not (self.stated and self.answer.strip())


async def choose_pages(chat: ChatModel, prompt: str, system: str = "") -> Request:
    """The paper's look-up call. A model that cannot name a page goes on with what it has."""
    try:
        return Request((await chat.fill(_Choice, prompt, system=system, cap=80)).open)
    except BadReply as error:
        if error.was_cut:  # every look-up would end so
            raise
        log.warning("No page was looked up: %s", error)
        return Request()


@dataclass(frozen=True)
class ChatReader:
    chat: ChatModel
    prompts: Prompts
    question: Question

    async def read(self, view: View, turn: Turn) -> Response | Request:
        template = "answer" if turn.may_respond else "choose"
        prompt = self.prompts.render(template, context=view.context, question=self.question, turn=turn)
        if not turn.may_respond:
            return await choose_pages(self.chat, prompt)
        try:
            reply = await self.chat.fill(_AnswerOrMore if turn.may_search else _Answer, prompt)
        except BadReply as error:
            if turn.may_search:
                return Request()
            reply = _salvage(error)
        if isinstance(reply, _AnswerOrMore) and reply.wants_more():
            return Request(reply.open, reply.search)
        if not reply.stated or words(reply.answer) == words(NOT_STATED):
            return Response(NOT_STATED, "not_stated")
        cited = [entry for name in reply.pages if (entry := view.find(name))]
        pages = list(dict.fromkeys(entry.id for entry in cited or view.pages))
        choice = _option_named(reply.answer, self.question.options)
        text = reply.answer if choice is None else self.question.options[choice]
        decided = choice is not None if self.question.options else bool(text)
        return Response(text, "answered" if decided else "undecided", pages, reply.quotes, choice)


def _salvage(error: BadReply) -> _Answer:
    """Prose, or an answer cut at the output cap, is still an answer. Anything else is an empty one."""
    with suppress(ValueError):
        if error.reply.startswith("{"):
            return _Answer.model_validate(from_json(error.reply, allow_partial="trailing-strings"))
        return _Answer(answer=error.reply)
    log.warning("No answer: %s", error)
    return _Answer.model_construct()


def _option_named(answer: str, options: Sequence[str]) -> int | None:
    texts = [option.strip().casefold() for option in options]
    number = re.match(r"\W*(?:(?:option|answer)\W*)?(\d{1,3})\b", answer, re.IGNORECASE)
    if number and 1 <= int(number[1]) <= len(options):
        return int(number[1]) - 1
    return texts.index(said) if (said := answer.strip().casefold()) in texts else None
