"""A person's gestures as the steps of a task."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace

from webagent.agent.expect import Checks
from webagent.agent.tab import AsyncTab
from webagent.browser.events.dialogs import dialog_tree
from webagent.browser.events.gestures import Gesture, Gestures, History
from webagent.browser.guards.hosts import origin_of
from webagent.errors import BrowserError, CheckFailed
from webagent.page.controls import CHECKED_ROLES, Control, describe
from webagent.page.tree import Node
from webagent.record.draft import TaskDraft
from webagent.targets.actions import Action

MAX_CHECKED_TEXT = 200  # characters


@dataclass
class _Edit:
    """A field that is being filled in. It becomes a step when the person turns to something else."""

    first: Gesture
    tree: Node
    control: Control | None
    text: str | None = None  # None: it has only been clicked
    is_password: bool = False


class HandRecorder:
    def __init__(self, tab: AsyncTab, draft: TaskDraft) -> None:
        self.tab, self.session, self.draft = tab, tab.agent.session, draft
        self.gestures = Gestures(self.session)
        self._edit: _Edit | None = None
        self._history: History | None = None
        self._secret_names: dict[str, str] = {}  # by their values

    async def start(self) -> None:
        await self.gestures.listen()
        await self.session.open(self.draft.url)
        self._history = await self.gestures.history()

    async def run(self) -> None:
        """Until the window is closed, or `gestures.finish` is called."""
        try:
            with suppress(BrowserError):
                while gesture := await self.gestures.queue.get():
                    await self._note_navigation(gesture)
                    await self._take(gesture)
                    self.gestures.queue.task_done()
                await self._note_navigation(None)
        finally:
            self._finish_edit()

    async def _take(self, gesture: Gesture) -> None:
        edit = self._edit
        is_same_field = edit is not None and edit.first.element == gesture.element
        if gesture.kind in ("focus", "input"):
            await self._edit_field(gesture, is_same_field)
            return
        submits = gesture.kind == "press" and gesture.text == "Enter" and is_same_field
        if submits and edit and edit.text is not None:
            self._finish_edit(enter=True)
            await self._release(gesture)
            return
        self._finish_edit()
        match gesture.kind:
            case "unsupported":
                self.draft.add_gap(gesture.text)
            case "accept" | "dismiss":
                self._note_answer(gesture)
            case "point":
                await self._check(gesture)
            case "press":
                self.draft.add_action(None, Action("press", text=gesture.text))
                await self._release(gesture)
            case _:
                await self._click(gesture)

    async def _look(self, gesture: Gesture) -> tuple[Node, Control | None]:
        tree, nodes = await self.gestures.look(gesture)
        controls = (describe(node) for node in reversed(nodes) if node.ref)
        return tree, next((control for control in controls if control.role != "scrollable"), None)

    async def _click(self, gesture: Gesture) -> None:
        tree, control = await self._look(gesture)
        verb: str = gesture.kind
        if not await self._release(gesture):
            return  # the page never got it
        if control is None:
            self.draft.add_click_on_text(tree, verb, self.session.secrets.redact(gesture.text))
            return
        if verb == "click" and control.role in CHECKED_ROLES:
            verb = "uncheck" if "checked" in control.states and control.role != "radio" else "check"
        self.draft.add_action(tree, Action(verb, control.ref))

    async def _release(self, gesture: Gesture) -> bool:
        was_released = await self.gestures.release(gesture)
        with suppress(BrowserError):  # the step counts, even if the window is closed at once
            await self.session.settle()
        self._history = await self.gestures.history()
        return was_released

    async def _edit_field(self, gesture: Gesture, is_same_field: bool) -> None:
        if not (self._edit and is_same_field):
            self._finish_edit()
            self._edit = _Edit(gesture, *await self._look(gesture))
        if gesture.kind == "input":
            self._edit.text, self._edit.is_password = gesture.text, gesture.is_password

    def _finish_edit(self, enter: bool = False) -> None:
        edit, self._edit = self._edit, None
        if edit is None:
            return
        control, text = edit.control, edit.text
        if text and edit.is_password:
            text = self._as_secret(text, edit.first.frame.url)
        if control is None:
            if text is not None:
                self.draft.add_gap("typing into a field that is not in sight")
        elif text is not None:
            verb = "select" if control.role == "select" else "type"
            text = self.session.secrets.redact(text)
            self.draft.add_action(edit.tree, Action(verb, control.ref, text, enter))
        elif control.role != "select":  # a click may open a list or a calendar
            self.draft.add_action(edit.tree, Action("click", control.ref))

    def _as_secret(self, value: str, url: str) -> str:
        names = self._secret_names
        name = names.setdefault(value, f"PASSWORD_{len(names) + 1}" if names else "PASSWORD")
        self.session.secrets.hide(name, value)
        binding = name if origin_of(url) == origin_of(self.draft.url) else f"{name}@{origin_of(url)}"
        if binding not in self.draft.secrets:
            self.draft.secrets.append(binding)
        return "{{" + name + "}}"

    def _note_answer(self, gesture: Gesture) -> None:
        """The dialog has closed by now, so the steps are worded on a likeness of it."""
        redact, refs = self.session.secrets.redact, {"field": "e1", "ok": "e2", "cancel": "e3"}
        tree = dialog_tree(gesture.dialog, redact(gesture.question), "", refs)
        if gesture.text:
            self.draft.add_action(tree, Action("type", refs["field"], redact(gesture.text)))
        self.draft.add_action(tree, Action("click", refs["ok" if gesture.kind == "accept" else "cancel"]))

    async def _check(self, gesture: Gesture) -> None:
        _, control = await self._look(gesture)
        redact = self.session.secrets.redact
        for checks in _checks_for(control, redact(gesture.text), redact(gesture.row)):
            with suppress(CheckFailed):
                await self.tab.expect(**(checks | Checks(wait=0)))
                self.draft.add_check(checks)
                return
        self.draft.on_line("(no check was added: point at a short text, or at a field with a label)")

    async def _note_navigation(self, gesture: Gesture | None) -> None:
        """What was done outside the page: with the tabs, the address bar, or the Back button."""
        if gesture and gesture.kind == "input" and self._edit:
            return
        number = self.gestures.follow(gesture) if gesture else None
        before, self._history = self._history, await self.gestures.history()
        actions = (
            [Action("switch_tab", text=str(number))] if number else _moves_between(before, self._history)
        )
        for action in actions:
            self._finish_edit()
            self.draft.add_action(None, replace(action, text=self.session.secrets.redact(action.text)))


def _checks_for(control: Control | None, text: str, row: str) -> Iterator[Checks]:
    """The most particular first."""
    if control and control.is_field:
        value = control.value
        if control.role in CHECKED_ROLES:
            value = "checked" if "checked" in control.states else "unchecked"
        if control.label and control.role != "password":
            yield {"field": control.label, "value": value}
    elif 0 < len(text) <= MAX_CHECKED_TEXT:
        if row:
            yield {"within": row, "text": text}
        yield {"text": text}


def _moves_between(before: History | None, now: History | None) -> list[Action]:
    if not (before and now):
        return []
    known = {entry["id"] for entry in before.entries}
    new = [entry for entry in now.entries if entry["id"] not in known]
    if not new:
        return [Action("back" if now.current < before.current else "forward")] * abs(
            now.current - before.current
        )
    typed = (entry for entry in new if entry["transitionType"] in ("typed", "address_bar", "auto_bookmark"))
    return [Action("goto", text=entry["userTypedURL"]) for entry in typed]
