"""An action with what it was chosen by, and what each verb wants of its target."""

from collections.abc import Iterator
from dataclasses import dataclass

from webagent.language.words import Words
from webagent.page.controls import CHECKED_ROLES
from webagent.page.regions import heading_level
from webagent.ranker.matching.candidates import Candidate, opens_something
from webagent.ranker.matching.matcher import Matcher
from webagent.ranker.matching.merit import Found, Wanted
from webagent.ranker.matching.names import Quality, is_action
from webagent.targets.actions import Action


@dataclass(frozen=True)
class Proposal:
    """An action, with what it was chosen by."""

    action: Action
    found: Found | None = None  # None: it needs no control
    problem: str = ""  # why it must not be made after all
    then: Words = ()  # what is left of the clause
    is_on_the_way: bool = False  # it only uncovers the target, and the clause is still to do

    @property
    def target(self) -> Candidate | None:
        return self.found.candidates[0] if self.found else None


def is_shown(one: Candidate) -> bool:
    return one.control is not None and not one.is_hidden


def takes_text(one: Candidate) -> bool:
    return is_shown(one) and one.control is not None and one.control.typed


def is_dropdown(one: Candidate) -> bool:
    return is_shown(one) and (one.role in ("select", "combobox") or opens_something(one.node))


def _takes_tick(one: Candidate) -> bool:
    is_toggle = "aria-pressed" in one.node.attrs or "aria-checked" in one.node.attrs
    return is_shown(one) and (one.role in CHECKED_ROLES or is_toggle or one.role in ("option", "menuitem"))


def _is_pressed(one: Candidate) -> bool:
    """Whether naming it says what to do. A field needs a value too."""
    return one.control is not None and (
        one.is_hidden or not (one.control.typed or one.control.options or one.role in ("", "scrollable"))
    )


def _is_a_frame(one: Candidate) -> bool:
    """Such as a dialog's title bar, which can be dragged, and reads like a command."""
    return one.role == "clickable" and "draggable" in one.states


def _is_choice(one: Candidate) -> bool:
    return one.role in CHECKED_ROLES or one.role in ("option", "menuitem")


ANYTHING = Wanted(lambda one: not one.is_hidden, lambda one: one.role != "scrollable", takes_text=True)
CLICKED = Wanted(
    lambda one: one.role != "scrollable",
    lambda one: not takes_text(one) and one.role != "clickable",
    takes_text=True,
)
OPENED = CLICKED._replace(suits=lambda one: one.role in ("link", "tab", "treeitem", "menuitem"))
TOGGLED = CLICKED._replace(suits=lambda one: one.role in CHECKED_ROLES)
CHOSEN = Wanted(lambda one: _is_pressed(one) or one.role == "text", _is_choice, takes_text=True)
AIMED = Wanted(
    lambda one: _is_pressed(one) and not _is_a_frame(one), lambda one: one.role != "link", is_aim=True
)
TYPED = Wanted(
    lambda one: takes_text(one) or one.role in ("cell", "combobox"),
    takes_text,
    is_field=True,
    takes_text=True,
)
TICKED = Wanted(_takes_tick, lambda one: one.role in ("checkbox", "switch"), is_field=True)
DROPDOWN = Wanted(lambda one: is_dropdown(one) or takes_text(one), is_dropdown, is_field=True)
SET = Wanted(
    lambda one: one.is_field or is_dropdown(one) or one.role == "cell",
    lambda one: one.is_field,
    is_field=True,
    takes_text=True,
)
UNFOLDED = Wanted(lambda one: is_shown(one) and not takes_text(one), lambda one: opens_something(one.node))
UPLOAD = Wanted(
    lambda one: is_shown(one) and one.role in ("file", "button", "clickable"),
    lambda one: one.role == "file",
    is_field=True,
)


def acting_on(found: Found | None, verb: str, text: str = "", enter: bool = False) -> Iterator[Proposal]:
    if found is None:
        return
    target = found.candidates[0]
    if target.is_hidden:
        yield Proposal(Action("expand", target.node.ref), found, is_on_the_way=True)
    else:
        yield Proposal(Action(verb, target.node.ref if target.control else "", text, enter), found)


def may_be_clicked(matcher: Matcher, found: Found, said: Words) -> bool:
    """A heading or a label that is left over from a control must not stand in for it."""
    target = found.candidates[0]
    if (
        target.control
        or target.role == "element"
        or any(word.key in ("text", "heading", "cell", "row") for word in said)
    ):
        return True
    around = (target.node, *target.node.ancestors())
    is_listed = any(map(matcher.page.is_item, around)) or matcher.around.layer_of(target.node) is not None
    is_title = any(heading_level(node) or node.kind in ("label", "th", "nav") for node in around)
    return (
        is_listed and not is_title and not is_action(target.label) and found.merit.quality == Quality.EXACTLY
    )
