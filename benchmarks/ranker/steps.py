"""Steps to learn from: on real pages, and on pages made up around Mind2Web's recorded actions."""

import random
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from html import escape

from benchmarks.ranker.labelled import Task
from webagent.evals.mind2web import target_refs
from webagent.evals.mind2web_files import Label, SavedStep, past_actions
from webagent.page.controls import Control
from webagent.page.layout import Layout, lay_out
from webagent.page.mind2web import parse_mind2web
from webagent.targets.actions import PastAction

SITE_CONTROLS = 35  # on a made-up page, from the site's other tasks
REAL_CONTROLS = 35  # and from a real page, since most controls are ones that no task needs
STAYS = 0.55  # the chance that a control of the same task is on the page too

_TYPED = ("textbox", "searchbox", "input", "textarea", "spinbutton", "combobox", "password")
_TAGS = {"heading": "h3", "listitem": "li", "LabelText": "label", "gridcell": "td", "generic": "div"}
_SUGGESTION_MARKUP = ('li role="option"', 'div role="option"', "li", "a", "button", "span")


@dataclass(frozen=True)
class Step:
    kind: str
    site: str
    layout: Layout
    task: str
    past: Sequence[PastAction]
    targets: Sequence[str]  # refs
    typed: str = ""
    is_real: bool = True  # False: where a control stands on the page means nothing


def recorded_step(saved: SavedStep) -> Step | None:
    """None if its target has no ref."""
    seen, label = saved.observation, saved.label
    layout = lay_out(parse_mind2web(seen.cleaned_html, seen.unshown))
    targets = target_refs(layout, label)
    typed = label.value if label.op == "TYPE" else ""
    return (
        Step("record", saved.website, layout, seen.task, seen.performed, targets, typed) if targets else None
    )


def _as_action(control: Control, step: Label) -> PastAction:
    return PastAction(control.label, step.value, step.op.lower(), control.role or control.node.tag)


def labelled_steps(tasks: Sequence[Task], html: str, dice: random.Random) -> Iterator[Step]:
    """The tasks of one page. They share a layout, so use each step before you ask for the next."""
    layout = lay_out(parse_mind2web(html))
    values = {control: control.value for control in layout.controls.values()}
    for task in tasks:
        past = past_actions(task.earlier)
        for control, value in values.items():
            control.value = value
        for label in task.steps:
            targets = target_refs(layout, label)
            typed = label.value if label.op == "TYPE" else ""
            yield Step(task.kind, task.page, layout, task.text, tuple(past), targets, typed)
            control = layout.controls[targets[0]]
            action = _as_action(control, label)
            # A history often names a control otherwise than the page does, and a saved page may lack a value.
            past.append(replace(action, label="") if dice.random() < 0.15 else action)
            if label.value and dice.random() < 0.75:
                control.value = label.value
            if (
                task.kind == "whole"
                and re.fullmatch(r"[^\W\d]+( [^\W\d]+){0,3}", typed)
                and dice.random() < 0.5
            ):
                suggested = _with_suggestions(html, label, list(layout.controls.values()), dice)
                opened = lay_out(parse_mind2web(suggested))
                first = target_refs(opened, Label(("suggestion0",), "CLICK", ""))
                if first and not re.search("name|subject|message|comment|title", control.label, re.I):
                    yield Step("suggestion", task.page, opened, task.text, tuple(past), first)


def _with_suggestions(html: str, typing: Label, controls: Sequence[Control], dice: random.Random) -> str:
    """A saved page never opens a list of suggestions, though a live one often does."""
    markup = dice.choice(_SUGGESTION_MARKUP)
    endings = [
        " ".join(control.label.split()[:2]) for control in dice.choices(controls, k=dice.randint(1, 5))
    ]
    endings[0] *= dice.random() < 0.5
    items = "".join(
        f'<{markup} backend_node_id="suggestion{number}">'
        f"<text>{escape(typing.value)} {escape(ending)}</text></{markup.split()[0]}>"
        for number, ending in enumerate(endings)
    )
    field = re.search(f'<input backend_node_id="{typing.nodes[0]}"[^>]*>(</input>)?', html)
    place = field.end() if field and dice.random() < 0.6 else html.rindex("</")
    return f"{html[:place]}<ul>{items}</ul>{html[place:]}"


class MadeUpPages:
    """Mind2Web's actions are had without their pages. Each gets one of other controls of its site."""

    def __init__(self, tasks: Sequence[dict], real: Sequence[Sequence[Control]], dice: random.Random) -> None:
        self.real, self.dice = real, dice
        self.by_site: dict[str, list[PastAction]] = defaultdict(list)
        for task in tasks:
            self.by_site[task["website"]] += past_actions(task["action_reprs"])

    def steps(self, task: dict, kind: str) -> Iterator[Step]:
        actions = past_actions(task["action_reprs"])
        for index, action in enumerate(actions):
            if action.label.strip() or action.value:  # else the page knew a label that the record has lost
                layout, targets = self._page(task["website"], actions, index)
                typed = action.value if action.verb == "type" else ""
                if targets:
                    text = task["confirmed_task"]
                    yield Step(
                        kind, task["website"], layout, text, actions[:index], targets, typed, is_real=False
                    )

    def _page(self, site: str, actions: Sequence[PastAction], index: int) -> tuple[Layout, list[str]]:
        dice, on_site, wanted = self.dice, self.by_site[site], actions[index]
        of_task = [one for one in actions[max(index - 4, 0) : index + 4] if dice.random() < STAYS]
        distinct = list({_name(one): one for one in on_site}.values())
        others = dice.sample(distinct, min(SITE_CONTROLS, len(distinct)))
        shown = {_name(one): one for one in [*others, *of_task, wanted]}
        entered = {_name(one): one.value for one in actions[:index] if dice.random() < 0.75}
        parts = [
            self._recorded(one, "wanted" if one is wanted else "", entered.get(name, ""), on_site)
            for name, one in shown.items()
        ]
        page = dice.choice(self.real)
        real = dice.sample(page, min(REAL_CONTROLS, len(page)))
        parts += [
            _markup(one.role or one.node.tag, one.label, "", one.value, one.options[:30])
            for one in real
            if one.label.casefold() not in shown
        ]
        dice.shuffle(parts)
        layout = lay_out(parse_mind2web("".join(f"<div>{part}</div>" for part in parts)))
        return layout, target_refs(layout, Label(("wanted",), "CLICK", ""))

    def _recorded(self, action: PastAction, id: str, entered: str, on_site: Sequence[PastAction]) -> str:
        label, role = re.sub(r"\s*\S*\.\.\.$", "", action.label.strip()), action.role
        if action.verb == "select":
            chosen = [one.value for one in on_site if one.verb == "select" and one.label == action.label]
            return _markup(
                "select", label, id, entered, sorted({*chosen, label}, key=lambda one: one != label)
            )
        if action.verb == "type" and role not in _TYPED:
            role = "textbox"
        is_plain = role not in (
            *_TYPED,
            "link",
            "a",
            "button",
            "checkbox",
            "radio",
            "option",
            "tab",
            "menuitem",
        )
        if is_plain and self.dice.random() < 0.55:  # what people click is often the inside of a control
            role = self.dice.choice(["link", "link", "button"])
        return _markup(role, label, id, entered)


def _name(action: PastAction) -> str:
    return " ".join(action.label.casefold().split())


def _markup(role: str, label: str, id: str, value: str, options: Sequence[str] = ()) -> str:
    own, text = f'backend_node_id="{id}"', f"<text>{escape(label)}</text>"
    named = f'{own} aria_label="{escape(label)}"'
    if role == "select":
        listed = (
            f'<option option_selected="{str(one == value).lower()}">{escape(one)}</option>' for one in options
        )
        return f"<select {named}>{''.join(listed)}</select>"
    if role in ("checkbox", "radio", "password"):
        return f'<input {named} type="{role}"/>'
    if role in _TYPED:
        return f'<input {named} role="{role}" input_value="{escape(value)}"/>'
    if role in ("option", "tab", "menuitem"):
        return f'<div {own} role="{role}">{text}</div>'
    if role in ("img", "image"):
        return f'<img {own} alt="{escape(label)}"/>'
    tag = {"link": "a", **_TAGS}.get(role, role)
    if tag not in ("a", "button", "div", "li", "td", "label", "p", "h3", "svg", "i"):
        tag = "span"
    return f"<{tag} {own}>{text if label else ''}</{tag}>"
