"""Which slot holds which field. A field needs evidence: a name for it, its form, or values of its kind."""

from collections.abc import Collection, Sequence
from typing import Any, NamedTuple

from readagent.engine import Engine
from webagent.extraction.evidence import SlotEvidence
from webagent.extraction.fields import WantedField
from webagent.extraction.likeness import alike_pairs, may_be_told_by_values
from webagent.extraction.offers import Offer, offers_of
from webagent.extraction.slots import Slots

_NARROWED = ("address", "phone", "email")  # these are cut out of a text that may hold others


class Match(NamedTuple):
    key: str
    weight: float  # of the evidence


class _Pairing(NamedTuple):
    score: float
    field: WantedField
    offer: Offer


def match_fields(
    fields: Sequence[WantedField],
    records: Sequence[Slots],
    context: Collection[str],
    engine: Engine[Any] | None,
) -> dict[str, Match]:
    """For each field that has any evidence. The engine's encoder is loaded only if there is work for it."""
    offers = offers_of(records)
    evidence = SlotEvidence(fields, offers, context)
    assignment = _Assignment(evidence)
    pairings = (_Pairing(evidence.score(field, offer), field, offer) for field in fields for offer in offers)
    assignment.add([pairing for pairing in pairings if pairing.score])

    left = [field for field in fields if assignment.is_open(field) and may_be_told_by_values(field)]
    spare = [offer for offer in offers if left and offer.is_bare_value and not assignment.is_taken(offer)]
    if spare and engine and engine.embed:
        assignment.add([_Pairing(*pair) for pair in alike_pairs(engine.embed, left, spare)])
    return assignment.matched


class _Assignment:
    def __init__(self, evidence: SlotEvidence) -> None:
        self.evidence = evidence
        self.matched: dict[str, Match] = {}
        self._taken: list[Offer] = []
        self._doubtful: set[str] = set()

    def add(self, pairings: Sequence[_Pairing]) -> None:
        """The best first, but prose last, since it is what is left."""

        def turn(pairing: _Pairing) -> tuple[bool, float]:
            return pairing.field.form == "description" and not pairing.offer.is_named, -pairing.score

        for score, field, offer in sorted(pairings, key=turn):
            is_text = field.form not in ("link", "image")
            if not self.is_open(field) or (is_text and field.form not in _NARROWED and self.is_taken(offer)):
                continue
            others = (one.offer for one in pairings if one.field is field and one.offer not in self._taken)
            if any(self._are_rivals(field, offer, other) for other in others):
                self._doubtful.add(field.name)
                continue
            if offer.source == "label":
                offer = self._tightest(field, offer, pairings)
            self.matched[field.name] = Match(offer.key, score)
            if is_text:
                self._taken.append(offer)

    def is_open(self, field: WantedField) -> bool:
        return field.name not in self.matched and field.name not in self._doubtful

    def is_taken(self, offer: Offer) -> bool:
        if offer.is_named:  # the page itself says that it is another value
            return offer in self._taken
        return any(map(offer.holds, self._taken))

    def _tightest(self, field: WantedField, labelled: Offer, pairings: Sequence[_Pairing]) -> Offer:
        """A label's value runs to the end of its line. The markup may say that it ends sooner."""
        inside = [
            one
            for one in pairings
            if one.field is field
            and self.evidence.is_its_class(field, one.offer)
            and one.offer.coverage >= labelled.coverage
            and labelled.holds(one.offer)
        ]
        return max(inside, key=lambda one: one.score).offer if inside else labelled

    def _are_rivals(self, field: WantedField, offer: Offer, other: Offer) -> bool:
        """Whether the page names both as well: "Start date" and "End date", for a field called date."""
        one, two = offer.first, other.first
        if not offer.is_named or one.source != two.source or one.name == two.name:
            return False
        is_tied = self.evidence.page_fit(field, one.name) == self.evidence.page_fit(field, two.name) > 0
        is_as_common = one.source == "column" or other.coverage > offer.coverage / 2
        return is_tied and is_as_common and not offer.holds(other)
