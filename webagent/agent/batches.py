"""Several actions that were chosen on one look. Each goes ahead only while what it rests on still holds."""

import re
from collections.abc import Iterable
from dataclasses import replace

from webagent.agent.agent import Agent
from webagent.agent.targets import find_described, has_lost_text, redrawn
from webagent.agent.trajectory import Step
from webagent.errors import Mismatch
from webagent.page.changes import Changes, changes_between
from webagent.page.layout import Layout, Line
from webagent.reading.brief import DescribedAction
from webagent.targets.actions import Action
from webagent.targets.effects import opens_something

FILLING_IN = frozenset(
    ["type", "append", "insert", "select_text", "select", "deselect", "check", "uncheck", "upload"]
)
EXPECTING = frozenset(["wait_for", "wait_gone"])
_SHOWING_MORE = frozenset(["expand", "collapse", "hover", "scroll"])
_ON_ANY_PAGE = frozenset(["goto", "back", "forward", "reload", "switch_tab"])
_CONTROL = re.compile(r"\[e\d+[^]]*\]")


class Batch:
    def __init__(self, agent: Agent, seen: Layout) -> None:
        self._agent, self._seen, self._url = agent, seen, agent.session.url
        self.before = self.now = seen  # the page before and after the last step
        self.changes = Changes((), ())
        self._last: Step | None = None
        self._are_all_preparations = True
        self._typed: set[str] = set()

    async def aim(self, action: Action) -> tuple[Layout, Action]:
        """The action as it is to be made now, and the page that its ref is of. Else raises a Mismatch."""
        if reason := self._reason_to_stop(action):
            raise Mismatch(reason)
        if isinstance(action, DescribedAction):
            self.now, action = await find_described(self._agent, action)
            return self.now, action
        if self._last and action.ref:
            if ref := self._successor_of(action.ref, self.now):
                return self.now, replace(action, ref=ref)
            if action.ref not in self.now.controls:
                raise Mismatch(f"{action.ref} has gone")
        return self._seen, action

    async def act(self, step: Step, chosen_on: Layout, action: Action) -> None:
        """If the control was only drawn anew while the first action was chosen, the new one is taken."""
        is_first_by_ref = self._last is None and chosen_on is self._seen and bool(action.ref)
        if await self._agent.act(step, chosen_on.root, action) or not is_first_by_ref:
            return
        now = await self._agent.layout()
        if ref := self._successor_of(action.ref, now):
            step.error, self.now = None, now
            await self._agent.act(step, now.root, replace(action, ref=ref))

    async def note(self, step: Step) -> None:
        """Call after each step."""
        self._last = step
        self._typed |= _words_in(step.text)
        self.before, self.now = self.now, await self._agent.layout()
        self.changes = changes_between(self.before, self.now)
        self._are_all_preparations = self._are_all_preparations and self.has_only_prepared

    @property
    def has_left_the_page(self) -> bool:
        """With the last step."""
        return self._last is not None and not _is_same_page(self._last.url, self._agent.session.url)

    @property
    def has_only_prepared(self) -> bool:
        """Whether the last step was one that changes text by its nature, as a counter or a preview."""
        last = self._last
        if last is None or last.enter:
            return False
        if last.action == "click" and (control := self.before.controls.get(last.ref)):
            return control.is_field or control.role in ("tab", "option") or opens_something(control.node)
        return last.action in FILLING_IN | EXPECTING | _SHOWING_MORE

    def _reason_to_stop(self, action: Action) -> str:
        if self._last is None:
            return ""
        if self._last.error:
            return "that failed"
        if action.name in EXPECTING:  # it says which change is expected
            return ""
        if any(map(_is_alert, self.changes.added)) and self._last.action not in EXPECTING:
            return "a message appeared"
        if isinstance(action, DescribedAction) or action.name in _ON_ANY_PAGE:
            return ""
        if action.name == "insert" and not action.ref and self._has_new_field_in_focus():
            return ""
        if self.has_left_the_page:
            return "another page opened"
        if self.now.structure.modal is not None and self.before.structure.modal is None:
            return "a dialog appeared"
        return "the page changed" if not self.has_only_prepared and self._has_new_words() else ""

    def _has_new_words(self) -> bool:
        """Counts that change, text that goes and what the batch itself has typed are no news."""
        return bool(_prose_of(self.changes.added) - _prose_of(self.changes.removed) - self._typed)

    def _has_new_field_in_focus(self) -> bool:
        new = (one for one in self.now.controls.values() if one.ref not in self.before.controls)
        return any(one.typed and ":focus" in one.node.attrs for one in new)

    def _successor_of(self, ref: str, now: Layout) -> str:
        """Another ref, where the page has drawn the control anew or given its element to another row."""
        old, new = self._seen.controls.get(ref), now.controls.get(ref)
        if old is None or (new and new.label == old.label):
            return ""
        if not _is_same_page(self._url, self._agent.session.url):
            return ""
        if has_lost_text(self._seen, now) and not (self._last and self._are_all_preparations):
            return ""
        successor = redrawn(ref, self._seen, now)
        return successor if successor != ref else ""


def dropped(reason: Mismatch, count: int) -> str:
    return f"{reason}, so the next {'action was' if count == 1 else f'{count} actions were'} dropped"


def _is_alert(line: Line) -> bool:
    return line.place.alert and not line.is_controls


def _is_same_page(url: str, other: str) -> bool:
    return url.partition("#")[0] == other.partition("#")[0]


def _prose_of(lines: Iterable[Line]) -> set[str]:
    return {word for line in lines for word in _words_in(_CONTROL.sub(" ", line.text))}


def _words_in(text: str) -> set[str]:
    return set(re.findall(r"[^\W\d_]+", text.casefold()))
