"""What may stand in for a recorded element that is gone: another way to the same thing, and nothing else."""

import re
from dataclasses import replace

from webagent.page.controls import TYPED_ROLES
from webagent.page.tree import Node
from webagent.targets.data import names_in, same
from webagent.targets.elements import Element, element_of
from webagent.targets.resolve import resolve
from webagent.targets.scopes import row_of
from webagent.targets.target import Target
from webagent.tasks.replay.fingerprints import short_digest
from webagent.tasks.replay.labels import difference, does_the_same, misfit, words_of
from webagent.tasks.replay.recorded_target import RecordedTarget
from webagent.tasks.replay.today import Today

_PRESSED = frozenset(["button", "link", "clickable", "menuitem", "tab"])
_WRITTEN = TYPED_ROLES - {"password"} | {"combobox"}
_TICKED = frozenset(["checkbox", "switch"])
_CHOSEN = frozenset(["select", "combobox"])


class Healer:
    def __init__(self, today: Today, wanted: RecordedTarget, wording: str, *, is_goal: bool = False) -> None:
        self.today, self.wanted = today, wanted
        self._label, self._instruction = today.fill(wanted.name), today.fill(wording)
        self._has_new_values = wanted.has_new_values(today.variables)
        self._has_new_label = self._has_new_values and bool(names_in(wanted.name))
        self._as_named = replace(wanted, scope=wanted.scope[: wanted.named], marks={})
        # A lone control that an instruction names needs no row. In a goal, the row was the model's choice.
        needs_no_row = wanted.alone and not is_goal and not wanted.is_counted
        place = replace(self._as_named, marks=wanted.marks) if needs_no_row else wanted
        self._groups: dict[tuple[str, str], list[Element]] = {}
        for one in resolve(today.page, Target()):
            self._groups.setdefault((one.role, one.name), []).append(one)
        kin = (alike for alike in self._groups.values() if self._is_kin(alike[0]))
        new = (alike for alike in kin if not self._is_rival(alike[0]))
        self._newcomers = [one for alike in new for one in today.placed(alike, place)]

    def successor(self) -> Element | None:
        """The one control that is new, is in the old one's place, and does the same."""
        if self.wanted.among or self._has_new_label:  # nothing is known of its rivals
            return None
        found = list(filter(self._takes_over, self._newcomers))
        found = self.today.break_tie(found, self.wanted) if len(found) > 1 else found
        return found[0] if len(found) == 1 else None

    def side_by_side(self, successor: Element | None) -> str:
        """The recorded element beside what stands most nearly in its place; "" if nothing does."""
        words = set(words_of(self._label))

        def likeness(one: Element) -> int:
            return self.today.agreement(one, self.wanted) + 2 * len(words.intersection(words_of(one.name)))

        nearest = successor or max(self._newcomers, key=likeness, default=None)
        if nearest is None or not (successor or likeness(nearest) >= 2):
            return ""
        why = "" if successor else misfit(self._label, nearest.name)
        both = f'recorded: {self.wanted.role} "{self._label}" | now: {nearest}'
        return f"{both}, and {why}" if why else both

    def objection(self, node: Node) -> str:
        """Why a model's choice cannot be the recorded element, if it cannot."""
        one = element_of(self.today.page, node)
        if self._is_rival(one):
            return "it was there beside the recorded one"
        if not self.today.says_values(one.name, self.wanted.name):
            return "its label lacks the value"
        if why := difference(self._label, one.name, self._instruction):
            return why
        alike = self._groups.get((one.role, one.name), [one])
        return "" if one in self.today.placed(alike, self._as_named) else "it belongs to something else"

    def alteration(self, node: Node) -> str:
        """How it asks for something else, if it is the recorded control with a changed label."""
        one = element_of(self.today.page, node)
        is_related = not set(words_of(self._label)).isdisjoint(words_of(one.name))
        is_in_place = self.today.same_sides(one, self.wanted) == len(self.wanted.sides)
        if self._is_rival(one) or not (is_related or is_in_place or self.today.is_marked(one, self.wanted)):
            return ""
        return difference(self._label, one.name, self._instruction)

    def _is_rival(self, one: Element) -> bool:
        return not self._has_new_label and short_digest(one.name) in self.wanted.rivals.split()

    def _is_kin(self, one: Element) -> bool:
        roles = {one.role, self.wanted.role}
        is_like = len(roles) == 1 or any(roles <= kind for kind in (_PRESSED, _WRITTEN, _TICKED, _CHOSEN))
        return is_like and one.control is not None

    def _takes_over(self, one: Element) -> bool:
        today, wanted = self.today, self.wanted
        if not today.says_values(one.name, wanted.name):
            return False
        if same(self._label, one.name):
            return bool(wanted.named or today.agreement(one, wanted))
        is_in_place = today.shares(one, wanted, "region") and today.same_sides(one, wanted)
        if not (wanted.named or is_in_place or today.is_marked(one, wanted)):
            return False
        if does_the_same(self._label, one.name, self._instruction):
            return True
        return self._has_same_purpose(one) and not difference(self._label, one.name)

    def _has_same_purpose(self, one: Element) -> bool:
        """Where a link leads and what a field submits can vouch for wholly new words.

        Not with a number or in a row: in another database, /users/1 is someone else.
        """
        trait = "href" if one.role == "link" else "name" if one.role in _WRITTEN | _CHOSEN else ""
        purpose = self.wanted.traits.get(trait, "")
        if not purpose or re.search(r"[\d#?]", purpose) or self._has_new_values:
            return False
        return self.today.shares(one, self.wanted, trait) and not row_of(self.today.page, one.node)
