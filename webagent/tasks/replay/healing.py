"""What may stand in for a recorded element that is gone: another way to the same thing, and nothing else."""

import re

from webagent.language.labels import difference, mean_the_same, meaning
from webagent.page.controls import TYPED_ROLES
from webagent.page.tree import Node
from webagent.targets.data import names_in, same
from webagent.tasks.replay.finder import Finder
from webagent.tasks.replay.fingerprints import TEXT, Fingerprint, Located, short_digest
from webagent.tasks.replay.version1 import finder_for

_PRESSED = frozenset(["button", "link", "clickable", "menuitem", "tab"])
_WRITTEN = TYPED_ROLES - {"password"} | {"combobox"}
_TICKED = frozenset(["checkbox", "switch"])
_CHOSEN = frozenset(["select", "combobox"])


class Healer:
    def __init__(self, finder: Finder, wanted: Fingerprint, wording: str, *, is_goal: bool = False) -> None:
        self.finder, self.wanted = finder_for(wanted, finder), wanted
        self._label, self._instruction = finder.fill(wanted.label), finder.fill(wording)
        self._has_new_values = wanted.has_new_values(finder.variables)
        self._has_new_label = self._has_new_values and bool(names_in(wanted.label))
        # A lone control that an instruction names needs no row. In a goal, the row was the model's choice.
        self._anchors = wanted.named_anchors if wanted.alone and not is_goal else wanted.anchors

    def successor(self) -> Located | None:
        """The one control that is new, is in the old one's place, and means the same."""
        if self.wanted.among or self._has_new_label:  # nothing is known of its rivals
            return None
        found = list(filter(self._takes_over, self._newcomers()))
        found = self.finder.break_tie(found, self.wanted) if len(found) > 1 else found
        return found[0] if len(found) == 1 else None

    def side_by_side(self, successor: Located | None) -> str:
        """The recorded element beside what stands most nearly in its place; "" if nothing does."""
        finder, wanted, words = self.finder, self.wanted, set(meaning(self._label))

        def likeness(one: Located) -> int:
            return finder.agreement(one, wanted) + 2 * len(words & set(meaning(one.label)))

        nearest = successor or max(self._newcomers(), key=likeness, default=None)
        if nearest is None or not (successor or likeness(nearest) >= 2):
            return ""
        why = difference(self._label, nearest.label, self._instruction)
        return f'recorded: {wanted.role} "{self._label}" | now: {nearest}' + (f", and {why}" if why else "")

    def objection(self, node: Node) -> str:
        """Why a model's choice cannot be the recorded element, if it cannot."""
        finder, wanted = self.finder, self.wanted
        one = finder.locate(node)
        if self._is_rival(one):
            return "it was there beside the recorded one"
        if not finder.says_values(one.label, wanted.label):
            return "its label lacks the value"
        if why := difference(self._label, one.label, self._instruction):
            return why
        anchored = finder.anchored(finder.by_label[one.role, one.label], wanted, wanted.named_anchors)
        return "" if any(other.node is node for other in anchored) else "it belongs to something else"

    def alteration(self, node: Node) -> str:
        """How it asks for something else, if it is the recorded control with a changed label."""
        one = self.finder.locate(node)
        is_related = not set(meaning(self._label)).isdisjoint(meaning(one.label))
        if self._is_rival(one) or not (is_related or self.finder.is_marked(one, self.wanted)):
            return ""
        return difference(self._label, one.label, self._instruction)

    def _newcomers(self) -> list[Located]:
        """The controls of its kind in its row or card that were not there when it was recorded."""
        finder, wanted = self.finder, self.wanted
        return [
            one
            for alike in finder.by_label.values()
            if wanted.role != TEXT and self._is_of_its_kind(alike[0]) and not self._is_rival(alike[0])
            for one in finder.anchored(alike, wanted, self._anchors)
            if finder.is_placed(one, wanted)
        ]

    def _is_rival(self, one: Located) -> bool:
        return not self._has_new_label and short_digest(one.label) in self.wanted.rivals.split()

    def _is_of_its_kind(self, one: Located) -> bool:
        roles = {one.role, self.wanted.role}
        return len(roles) == 1 or any(roles <= kind for kind in (_PRESSED, _WRITTEN, _TICKED, _CHOSEN))

    def _takes_over(self, one: Located) -> bool:
        finder, wanted = self.finder, self.wanted
        if not finder.says_values(one.label, wanted.label):
            return False
        if same(self._label, one.label):
            return bool(wanted.named_anchors or finder.agreement(one, wanted))
        is_in_place = finder.shares(one, wanted, "region") and finder.same_sides(one, wanted)
        if not (wanted.named_anchors or is_in_place or finder.is_marked(one, wanted)):
            return False
        if mean_the_same(self._label, one.label, self._instruction):
            return True
        return self._has_same_purpose(one) and not difference(self._label, one.label)

    def _has_same_purpose(self, one: Located) -> bool:
        """Where a link leads and what a field submits can vouch for wholly new words.

        Not with a number or in a row: in another database, /users/1 is someone else.
        """
        mark = "href" if one.role == "link" else "name" if one.role in _WRITTEN | _CHOSEN else ""
        purpose = self.wanted.marks.get(mark, "")
        if not purpose or re.search(r"[\d#?]", purpose) or self._has_new_values:
            return False
        return self.finder.shares(one, self.wanted, mark) and not self.finder.page.row_of(one.node)
