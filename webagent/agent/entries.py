"""What steps have put into a form must still be there when it is sent.

Each action reads its own effect back. But a later step may reload or redraw the form, and so wipe it.
"""

from collections.abc import Callable
from dataclasses import dataclass
from urllib.parse import urlsplit

from webagent.agent.agent import Watcher
from webagent.browser.actions.identity import Identity
from webagent.browser.actions.options import times_shown
from webagent.errors import Stopped
from webagent.page.controls import CHECKED_ROLES, Control, describe
from webagent.page.regions import region_of
from webagent.page.tree import Node
from webagent.targets.actions import Action
from webagent.targets.data import same, says
from webagent.targets.effects import backs_out, opens_something, submits

_TICKING = ("check", "uncheck", "click")


@dataclass(frozen=True)
class _Entry:
    before: Control  # the field, as it was before the action
    text: str  # "" for a tick
    path: str  # of the page

    def is_in(self, node: Node) -> bool:
        """Whether `node` is this field, though it may have been drawn anew."""
        old = self.before.node
        if node.ref == old.ref:
            return True
        is_alike = node.tag == old.tag and node.attrs.get("name") == old.attrs.get("name")
        return bool(node.ref) and is_alike and not Identity.of(old).difference(Identity.of(node))

    def is_wiped(self, now: Control, page: Node) -> bool:
        before = self.before
        if before.role in CHECKED_ROLES:
            return ("checked" in now.states) == ("checked" in before.states)
        # A field may rightly empty itself as its value becomes a tag or a new row.
        if before.options:
            old_page = [*before.node.ancestors()][-1]
            is_listed = times_shown(page, self.text) > times_shown(old_page, self.text)
            return now.value in (before.value, "") and not is_listed
        return now.ref != before.ref and now.value == before.value and not says(page.text(), self.text)


class Entries(Watcher):
    def __init__(self, url: Callable[[], str]) -> None:
        self._url = url
        self._entries: list[_Entry] = []
        self._path = ""  # where the action in hand started

    def before(self, tree: Node, action: Action) -> None:
        self._path = urlsplit(self._url()).path
        self._entries = [entry for entry in self._entries if entry.path == self._path]
        sender = _sender(tree, action) if self._entries else None
        if sender is None or backs_out(describe(sender).label):
            return
        form = _form_of(sender)
        for entry in self._entries:
            fields = [node for node in form.walk() if node.ref and entry.is_in(node)]
            is_set_now = action.enter and fields == [sender]
            if len(fields) == 1 and not is_set_now and entry.is_wiped(describe(fields[0]), tree):
                self._entries.remove(entry)
                raise Stopped(
                    f"{entry.before} was set by an earlier step, but the page has since put it back, "
                    "so the form was not sent; set it after the step that redraws the form"
                )

    def after(self, tree: Node, action: Action) -> None:
        if action.name in ("goto", "back", "forward", "switch_tab") or _sender(tree, action):
            self._entries = []
            return
        node = tree.with_ref(action.ref)
        if node is None or not (control := describe(node)).is_field:
            return
        self._entries = [entry for entry in self._entries if not _is_overruled(entry, control)]
        if _changes(action, control):
            self._entries.append(_Entry(control, action.text, self._path))


def _changes(action: Action, field: Control) -> bool:
    if field.role in CHECKED_ROLES:
        is_ticked = "checked" in field.states
        keeps_state = action.name == ("check" if is_ticked else "uncheck") or (
            is_ticked and field.role == "radio"
        )
        return action.name in _TICKING and not keeps_state
    is_entered = action.name == ("select" if field.options else "type") and field.role != "combobox"
    return is_entered and bool(action.text) and not same(action.text, field.value)


def _is_overruled(entry: _Entry, field: Control) -> bool:
    """Whether an action on `field` may rightly change the entry: by the same field, or by its group."""
    earlier = entry.before
    if entry.is_in(field.node):
        return True
    if earlier.role == field.role == "radio":
        return earlier.node.attrs.get("name") == field.node.attrs.get("name")
    is_for_all = (not box.named or says(box.label, "all") for box in (earlier, field))
    return earlier.role == field.role == "checkbox" and any(is_for_all)


def _sender(tree: Node, action: Action) -> Node | None:
    """The button or the field by which this action sends a form, or drops it."""
    node = tree.with_ref(action.ref)
    if action.enter or (action.name == "press" and action.text.endswith("Enter")):
        return node or next((node for node in tree.walk() if ":focus" in node.attrs), None)
    if node is None or action.name != "click":
        return None
    is_a_command = describe(node).role == "button" and bool(node.text()) and not opens_something(node)
    return node if submits(node) or is_a_command else None


def _form_of(node: Node) -> Node:
    """Failing a form or a dialog, the whole page."""
    around = [node, *node.ancestors()]
    return next(
        (above for above in around if above.tag == "form" or region_of(above) == "dialog"), around[-1]
    )
