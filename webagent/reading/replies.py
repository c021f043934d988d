"""The form of the chat model's reply, made from the verbs that it is offered."""

import json
import re
from collections.abc import Mapping
from dataclasses import replace
from functools import lru_cache
from typing import Annotated, Any, ClassVar, Literal, Self

from pydantic import BaseModel, ConfigDict, WithJsonSchema, create_model, model_validator

from readagent.loop import Request, Turn
from webagent.errors import ActionError
from webagent.reading.brief import Decision, DescribedAction
from webagent.targets.actions import Action, Signature

SEARCH = Signature("search", text="required")

_REF = re.compile(r"[\s\[#]*(?:(?:ref\W*)?e\d+\b.*|\d*[\s\]]*)", re.DOTALL)


def action_of(verb: Signature, ref: str, text: str, enter: bool) -> Action:
    """An action of a batch, whose `ref` may be a control's name."""
    if verb.ref == "unused" or _REF.fullmatch(ref):
        return verb.action(ref, text, enter)
    checked = verb.action("e0", text, enter)
    return DescribedAction(checked.name, text=checked.text, enter=checked.enter, target=ref.strip())


class _Move(BaseModel):
    model_config = ConfigDict(coerce_numbers_to_str=True)

    action: str
    ref: str = ""
    text: str = ""
    enter: bool = False
    compared: bool = False

    @model_validator(mode="before")
    @classmethod
    def _as_models_write_it(cls, given: object) -> object:
        """They give null for an unused field, and where the text is to hold JSON, write that in place."""
        if not isinstance(given, dict):
            return given
        fields = {key: value for key, value in given.items() if value is not None}
        if isinstance(fields.get("text"), dict | list | bool):
            fields["text"] = json.dumps(fields["text"], ensure_ascii=False)
        return fields

    def as_action(self, verb: Signature, *, by_label: bool) -> Action:
        read = action_of if by_label else Signature.action
        return replace(read(verb, self.ref, self.text, self.enter), is_compared=self.compared)


class _Reasoned(BaseModel):
    reason: str = ""


class Reply(_Move, _Reasoned):  # in this order, the reason comes first in the schema
    verbs: ClassVar[Mapping[str, Signature]]

    note: str = ""

    @model_validator(mode="after")
    def _has_its_arguments(self) -> Self:
        try:
            self.meaning()
        except ActionError as error:
            raise ValueError(error) from error
        return self

    def meaning(self) -> Decision | Request:
        if self.action == "open":
            return Request(pages=re.findall(r"\d+(?:-\d+)?", self.text or self.ref))
        if self.action == "search":
            return Request(search=self.text)
        return self._decision()

    def _decision(self) -> Decision:
        return Decision(self.as_action(self.verbs[self.action], by_label=False), self.reason)


class _GoalReply(Reply):
    then: list[_Move] = []
    plan: str = ""
    evidence: str = ""

    def _decision(self) -> Decision:
        action = self.as_action(self.verbs[self.action], by_label=True)
        verbs, then = {**self.verbs, SEARCH.name: SEARCH}, []
        for further in self.then:
            if further.action not in verbs:
                raise ActionError(f'"then" cannot hold {further.action!r}')
            if further.ref.strip().isdecimal():  # a ref without its "e", or the label of a pager's link?
                raise ActionError(f"write the ref as e{further.ref}, or put quotes round a label")
            then.append(further.as_action(verbs[further.action], by_label=True))
        return Decision(action, self.reason, then=then, plan=self.plan, evidence=self.evidence)


@lru_cache(16)
def reply_form(verbs: tuple[Signature, ...], turn: Turn, *, is_goal: bool) -> type[Reply]:
    names = [verb.name for verb in verbs]
    names += ["open"] if turn.max_pages else []
    names += [SEARCH.name] if turn.may_search else []
    choice: Any = Literal[tuple(names)]
    if is_goal:  # servers charge for the schema, and the prompt lists the names already
        choice = Annotated[choice, WithJsonSchema({"type": "string"})]
    form = create_model("Reply", __base__=_GoalReply if is_goal else Reply, action=(choice, ...))
    form.verbs = {verb.name: verb for verb in verbs}
    return form
