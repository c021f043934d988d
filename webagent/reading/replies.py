"""The form of the chat model's reply, made from the verbs that it is offered."""

import json
import re
from collections.abc import Mapping
from functools import lru_cache
from typing import Any, ClassVar, Literal, Self

from pydantic import BaseModel, ConfigDict, create_model, field_validator, model_validator

from readagent.loop import Request
from webagent.errors import ActionError
from webagent.language.actions import Action, Signature
from webagent.reading.brief import Decision


class _Form(BaseModel):
    model_config = ConfigDict(coerce_numbers_to_str=True)

    @field_validator("text", mode="before", check_fields=False)
    @classmethod
    def _json_as_text(cls, text: object) -> object:
        """Where the text is to hold JSON, models often write it in place."""
        return json.dumps(text, ensure_ascii=False) if isinstance(text, dict | list | bool) else text


class _Further(_Form):
    action: str
    ref: str | None = ""
    text: str | None = ""
    enter: bool | None = False


class Reply(_Form):
    verbs: ClassVar[Mapping[str, Signature]]

    reason: str = ""
    action: str
    ref: str = ""
    text: str = ""
    enter: bool = False
    note: str = ""

    @model_validator(mode="after")
    def _has_its_arguments(self) -> Self:
        try:
            if isinstance(meaning := self.meaning(), Action):
                self.decision(meaning)
        except ActionError as error:
            raise ValueError(error) from error
        return self

    def meaning(self) -> Action | Request:
        if self.action == "open":
            return Request(pages=re.findall(r"\d+(?:-\d+)?", self.text or self.ref))
        if self.action == "search":
            return Request(search=self.text)
        return self.verbs[self.action].action(self.ref, self.text, self.enter)

    def decision(self, action: Action) -> Decision:
        return Decision(action, self.reason)


class _GoalReply(Reply):
    then: list[_Further] = []
    plan: str = ""
    evidence: str = ""

    def decision(self, action: Action) -> Decision:
        then = []
        for further in self.then:
            if further.action not in self.verbs:
                raise ActionError(f'"then" cannot hold {further.action!r}')
            verb = self.verbs[further.action]
            then.append(verb.action(further.ref or "", further.text or "", bool(further.enter)))
        return Decision(action, self.reason, then=then, plan=self.plan, evidence=self.evidence)


@lru_cache(16)
def reply_form(verbs: tuple[Signature, ...], *, may_search: bool, is_goal: bool) -> type[Reply]:
    names = [verb.name for verb in verbs] + (["open", "search"] if may_search else [])
    choice: Any = Literal[tuple(names)]
    form = create_model("Reply", __base__=_GoalReply if is_goal else Reply, action=(choice, ...))
    form.verbs = {verb.name: verb for verb in verbs}
    return form
