"""What may stand in for a recorded element that is gone. A look-alike never may."""

from dataclasses import dataclass

from readagent.scorers import Embed
from webagent.language.data import fill, names_in, same
from webagent.language.labels import at_odds, mean_the_same
from webagent.page.controls import TYPED_ROLES
from webagent.tasks.replay.fingerprints import Finder, Fingerprint, Spot, brand

_PRESSED = frozenset(["button", "link", "clickable", "menuitem", "tab"])
_WRITTEN = TYPED_ROLES - {"password"} | {"combobox"}


@dataclass(frozen=True)
class Healer:
    finder: Finder
    wanted: Fingerprint

    def successor(self, embed: Embed | None) -> Spot | None:
        """With no chat model: the one control that is new, is in the old one's card, and means the same."""
        finder, wanted = self.finder, self.wanted
        if wanted.among or self._has_new_label:  # nothing is known of its rivals
            return None
        anchors = [anchor for anchor in wanted.anchors if anchor.named or not wanted.alone]
        heirs = [
            spot
            for twins in finder.by_label.values()
            if self._could_be(twins[0])
            for spot in finder.anchored(twins, wanted, anchors)
            if finder.is_placed(spot, wanted) and self._takes_over(spot, embed)
        ]
        heirs = finder.break_tie(heirs, wanted) if len(heirs) > 1 else heirs
        return heirs[0] if len(heirs) == 1 else None

    def objection(self, spot: Spot) -> str:
        """Why a model's choice cannot be the recorded element, if it cannot."""
        finder, wanted = self.finder, self.wanted
        if wanted.position is None and self._is_rival(spot):  # "the first" is whatever is first today
            return "it was there beside the recorded one"
        if not finder.says_values(spot.label, wanted.label):
            return "its label lacks the value"
        named = [anchor for anchor in wanted.anchors if anchor.named]
        twins = finder.anchored(finder.by_label[spot.role, spot.label], wanted, named)
        return "" if any(twin.node is spot.node for twin in twins) else "it belongs to something else"

    @property
    def _label(self) -> str:
        return fill(self.wanted.label, self.finder.variables)

    @property
    def _has_new_label(self) -> bool:
        return bool(names_in(self.wanted.label)) and self.finder.has_new_values(self.wanted)

    def _is_rival(self, spot: Spot) -> bool:
        return not self._has_new_label and brand(spot.label) in self.wanted.rivals.split()

    def _could_be(self, spot: Spot) -> bool:
        roles = {spot.role, self.wanted.role}
        return (
            (len(roles) == 1 or roles <= _PRESSED or roles <= _WRITTEN)
            and not self._is_rival(spot)
            and self.finder.says_values(spot.label, self.wanted.label)
        )

    def _takes_over(self, spot: Spot, embed: Embed | None) -> bool:
        finder, wanted = self.finder, self.wanted
        if not (any(anchor.named for anchor in wanted.anchors) or finder.agreement(spot, wanted)):
            return False
        if same(self._label, spot.label):
            return True
        # Where a link leads and what a field submits are what they mean.
        purpose = "href" if spot.role == "link" else "name" if spot.role in (*_WRITTEN, "select") else ""
        if purpose in wanted.marks and not finder.has_new_values(wanted):
            return finder.shares(spot, wanted, purpose) and not at_odds(self._label, spot.label)
        return mean_the_same(self._label, spot.label, embed, marked=finder.is_marked(spot, wanted))
