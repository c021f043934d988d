"""A task file that grows step by step. Each action is worded so that the local reader finds its target."""

import sys
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace

import yaml

from webagent.agent.agent import Watcher
from webagent.browser.guards.secrets import Secrets
from webagent.language.words import quote, split_words
from webagent.page.layout import lay_out
from webagent.page.tree import Node
from webagent.ranker.matching.matcher import Matcher
from webagent.ranker.matching.planner import next_move
from webagent.ranker.matching.suggestions import instruction_for
from webagent.targets.actions import Action
from webagent.targets.data import names_in, same

# The actions that need no element.
_SENTENCES = {
    "press": "Press {}",
    "goto": "Go to {}",
    "back": "Go back",
    "forward": "Go forward",
    "reload": "Reload the page",
    "switch_tab": "Switch to tab {}",
    "close_tab": "Close tab {}",
    "scroll": "Scroll {}",
    "wait_for": "Wait until {quoted} appears",
    "wait_gone": "Wait until {quoted} disappears",
}
_CLICKS = ("click", "double_click", "right_click")
_WORDED_VERBS = (*_CLICKS, "hover", "type", "append", "select", "check", "uncheck")


@dataclass
class TaskDraft:
    url: str
    name: str = ""
    on_line: Callable[[str], None] = lambda _: None
    secrets: list[str] = field(default_factory=list)
    totp: list[str] = field(default_factory=list)
    gaps: list[str] = field(default_factory=list)  # what was done, but is in no step
    lines: list[str] = field(default_factory=list)

    def add_action(self, tree: Node | None, action: Action) -> None:
        """`tree` is the page as it was before the action."""
        if tree is None or not action.ref:
            sentence = _SENTENCES.get(action.name, "")
            self._add_instruction(
                sentence.format(action.text, quoted=quote(action.text)).strip(), action.name
            )
            return
        node = tree.with_ref(action.ref)
        if node and ":lent" in node.attrs and action.name in _CLICKS:
            self.add_click_on_text(tree, action.name, node.attrs[":lent"])
            return
        matcher = Matcher(lay_out(tree))
        target = next((one for one in matcher.controls if one.node is node), None)
        instruction = (
            instruction_for(matcher, target, action) if target and action.name in _WORDED_VERBS else ""
        )
        self._add_instruction(instruction, f"{action.name} on {target or 'an element'}")

    def add_click_on_text(self, tree: Node, verb: str, text: str) -> None:
        """For plain text, which no control holds."""
        instruction = f"{verb.replace('_', '-').capitalize()} {quote(text)}"
        move = next_move(Matcher(lay_out(tree)), split_words(instruction)) if text else None
        target = move.target if move and not move.problem else None
        is_found = target is not None and target.control is None and same(target.label, text)
        self._add_instruction(instruction if is_found else "", f"{verb} beside the controls")

    def add_check(self, checks: Mapping[str, object]) -> None:
        self._add_line(f"- expect: {_yaml(dict(checks), flow=True)}")

    def add_gap(self, what: str) -> None:
        self.gaps.append(what)
        self._add_line("# Not recorded: " + "".join(one if one.isprintable() else " " for one in what))

    def __str__(self) -> str:
        head = {"name": self.name, "url": self.url, "secrets": self.secrets, "totp": self.totp}
        keys = _yaml({key: value for key, value in head.items() if value})
        return "\n".join([keys, "steps:", *(f"  {line}" for line in self.lines)]) + "\n"

    def _add_instruction(self, instruction: str, what: str) -> None:
        if instruction:
            self._add_line("- " + _as_step(instruction))
        else:
            self.add_gap(f"{what}, since no words pick it out")

    def _add_line(self, line: str) -> None:
        self.lines.append(line)
        self.on_line(line)


@dataclass
class Drafter(Watcher):
    """Writes each action of a tab into a draft. The first address that it opens is where the task starts."""

    draft: TaskDraft
    secrets: Secrets

    def after(self, tree: Node, action: Action) -> None:
        action = replace(action, text=self.secrets.redact(action.text))
        for name in self.secrets.passwords.values():
            if name in names_in(action.text) and name not in self.draft.secrets:
                self.draft.secrets.append(name)
        if action.name == "goto" and not self.draft.url:
            self.draft.url = action.text
        elif action.name != "wait":
            self.draft.add_action(tree, action)


def _as_step(instruction: str) -> str:
    """On one line, even if a text that was typed has several."""
    if instruction.isprintable():
        return _yaml({"do": instruction})
    return (
        "do: " + yaml.safe_dump(instruction, default_style='"', allow_unicode=True, width=sys.maxsize).strip()
    )


def _yaml(value: object, flow: bool = False) -> str:
    text = yaml.safe_dump(
        value, default_flow_style=flow, sort_keys=False, allow_unicode=True, width=sys.maxsize
    )
    return text.strip()
