"""The candidates that a description fits best. Its data must hold of them; its phrasing only ranks them."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import pairwise

from webagent.language.description import Description, describe
from webagent.language.phrasing import FILLERS, PREPOSITIONS
from webagent.language.words import Word, Words, text_of
from webagent.page.layout import Layout
from webagent.page.tree import Node
from webagent.ranker.matching.candidates import Candidate, controls_of, texts_of
from webagent.ranker.matching.judge import Judge
from webagent.ranker.matching.kinds import is_of_the_kind
from webagent.ranker.matching.merit import Fit, Found, Merit, Wanted
from webagent.ranker.matching.names import (
    Namer,
    Naming,
    Quality,
    Setting,
    index_terms,
    is_destructive,
    is_supplemented_as,
    markup_of,
    name_key,
)
from webagent.ranker.matching.surroundings import Surroundings
from webagent.ranker.matching.twins import without_twins

MAX_BETWEEN = 3  # controls, within which one is "next to" another

_BY = ("next", "beside", "above", "below", "under")
_BEYOND_DOUBT = Merit(0, True, True, 1, 0, True, True, False, Quality.EXACTLY, 0, 0, 0, True)


class _Index:
    def __init__(self, candidates: Iterator[Candidate]) -> None:
        self.all = list(candidates)
        self._by_term: dict[str, list[int]] = {}
        for number, candidate in enumerate(self.all):
            texts = [*candidate.labels, *candidate.asides, markup_of(candidate)]
            for term in {term for text in texts if text for term in index_terms(text)}:
                self._by_term.setdefault(term, []).append(number)

    def sharing(self, terms: set[str]) -> set[Candidate]:
        return {self.all[number] for term in terms for number in self._by_term.get(term, ())}


class Matcher:
    def __init__(self, layout: Layout) -> None:
        self.page = layout.structure
        self.around = Surroundings(self.page)
        self._controls = _Index(controls_of(layout))
        self._judge = Judge(self.around, self.controls)

    @property
    def controls(self) -> list[Candidate]:
        return self._controls.all

    @cached_property
    def selects(self) -> list[Candidate]:
        return [one for one in self.controls if one.role == "select"]

    @cached_property
    def _texts(self) -> _Index:
        return _Index(texts_of(self.page))

    def find(self, words: Words, wanted: Wanted) -> Found | None:
        if any(word.is_literal and not word.text.strip() for word in words):
            return None  # an empty variable names nothing
        if any(word.source == "selector" for word in words) or [word.key for word in words] == ["it"]:
            return self._pointed_at(words)
        found = self._best(self._controls, words, wanted)
        last_used = words[-1].node if any(word.key in _BY for word in words[-3:-1]) else None
        if found and len(found.candidates) > 1 and last_used:
            found = found._replace(candidates=self._beside(last_used, words[-2].key, found.candidates))
        if wanted.takes_text and not (found and found.merit.is_named and not found.merit.understood):
            found = max(
                filter(None, (found, self._best(self._texts, words, wanted))),
                key=lambda one: one.merit,
                default=None,
            )
        return found or (self._supplemented(words, wanted) if wanted.is_field else None)

    def _beside(self, node: Node, relation: str, tied: list[Candidate]) -> list[Candidate]:
        """For "the box next to it": the first of them after the control last used, or else the one before."""
        shown = [one for one in self.controls if not one.is_hidden]
        at = next((at for at, one in enumerate(shown) if one.node is node), None)
        if at is None:
            return tied
        before, after = shown[max(at - 1, 0) : at], shown[at + 1 : at + 1 + MAX_BETWEEN]
        near = {"above": before, "below": after, "under": after}.get(relation, after + before)
        return [one for one in near if one in tied][:1] or tied

    def _supplemented(self, words: Words, wanted: Wanted) -> Found | None:
        if not words or any(word.is_data for word in words):
            return None
        typed = (one for one in self.controls if one.is_field and one.control and one.control.typed)
        fields = [one for one, after in pairwise(typed) if is_supplemented_as(text_of(words), one, after)]
        among_them = wanted._replace(can=lambda one: one in fields and wanted.can(one))
        return self._best(self._controls, (), among_them) if fields else None

    def _pointed_at(self, words: Words) -> Found | None:
        node = words[0].node
        if node is None or len(words) > 1:
            return None
        control = next((one for one in self.controls if one.node is node), None)
        return Found([control or Candidate(node, "element", ())], _BEYOND_DOUBT)

    def _best(self, index: _Index, words: Words, wanted: Wanted) -> Found | None:
        fits = [fit for fit in self._fits(index, words, wanted) if self._judge.holds(fit, wanted)]
        if not fits:
            return None
        nearest = _nearest_to_each_anchor(fits)
        merits = [self._merit(fit, wanted, nearest) for fit in fits]
        best = max(merits)
        tied = [fit for fit, merit in zip(fits, merits, strict=True) if merit == best]
        if tied[0].description.sides:  # a side says more than the last preferences do
            tied = [fit for fit, merit in zip(fits, merits, strict=True) if merit[:-2] == best[:-2]]
        if self._judge.is_one_of_many(tied[0].candidate) and not tied[0].near and not best.is_on_top:
            # Nothing says which row, so no mere preference may.
            alike = (fit for fit, merit in zip(fits, merits, strict=True) if merit[:-2] == best[:-2])
            tied += [
                fit for fit in alike if self._judge.is_one_of_many(fit.candidate) and fit not in tied[:1]
            ]
        if (
            not wanted.is_field
            and _says_only_a_kind(tied[0])
            and not self.page.dialogs
            and not self.page.popups
        ):
            # "The green button" may be any button, wherever the cursor is and whatever floats.
            tied = [fit for fit, merit in zip(fits, merits, strict=True) if merit[:7] == best[:7]]
            return Found(list(dict.fromkeys(fit.candidate for fit in tied)), best)
        if not tied[0].near and not tied[0].description.number and not tied[0].number:
            tied = self._outside_rows(tied)
        candidates = self._pick(list(dict.fromkeys(fit.candidate for fit in tied)), tied[0], wanted)
        return Found(candidates, best) if candidates else None

    def _outside_rows(self, tied: list[Fit]) -> list[Fit]:
        """Whoever means one of the rows' controls says which row."""
        apart = [fit for fit in tied if not self._judge.is_one_of_many(fit.candidate)]
        in_rows = {fit.candidate for fit in tied} - {fit.candidate for fit in apart}
        return apart if apart and len(in_rows) > 1 and not is_destructive(apart[0].candidate.label) else tied

    def _fits(self, index: _Index, words: Words, wanted: Wanted) -> Iterator[Fit]:
        namer = Namer(words, is_aim=wanted.is_aim, is_field=wanted.is_field)
        named = index.sharing(namer.terms)
        descriptions: dict[tuple[int, ...], Description] = {}

        def described(used: tuple[int, ...]) -> Description:
            if used not in descriptions:
                descriptions[used] = describe(*self._with_whole_texts(words, used), is_aim=wanted.is_aim)
            return descriptions[used]

        unnamed = described(())
        may_be_unnamed = not wanted.is_aim and bool(wanted.is_field or unnamed.kinds or unnamed.number)
        names_a_picture = bool(namer.looks) or any(word.key in ("icon", "symbol") for word in words)
        for candidate in index.all:
            has_look = not candidate.is_hidden and (names_a_picture or not candidate.labels)
            is_named = candidate in named or has_look or (namer.may_name_by_verb and candidate.is_field)
            if (
                (is_named or may_be_unnamed)
                and wanted.can(candidate)
                and self.around.is_in_reach(candidate.node)
            ):
                namings = (
                    set(namer.namings(candidate, self._setting(candidate, wanted))) if is_named else set()
                )
                if may_be_unnamed and not candidate.is_hidden:
                    namings.add(Naming(Quality.BY_KIND, ()))
                yield from (Fit(candidate, naming, described(naming.used)) for naming in sorted(namings))

    def _setting(self, candidate: Candidate, wanted: Wanted) -> Setting:
        record = self.around.record_of(candidate.node)
        pieces = self.page.inside(record)[:12] if record and " " in candidate.label else []
        texts = tuple(piece.text for piece in pieces if piece.holder is not candidate.node)
        title = "" if wanted.is_aim else " ".join(self.around.titles_over(candidate.node))
        return Setting(record is not None, texts, title)

    def _with_whole_texts(self, words: Words, used: tuple[int, ...]) -> tuple[Words, set[int]]:
        """Words that are one text on this page, as "Lunch on Friday" may be, become one quotation."""
        merged: list[Word] = []
        named, at = set(), 0
        while at < len(words):
            free = next((later for later in used if later >= at), len(words))
            end = next((end for end in range(free, at, -1) if self._is_whole_text(words[at:end])), None)
            if at in used:
                named.add(len(merged))
            merged.append(Word(text_of(words[at:end]), "quotation") if end else words[at])
            at = end or at + 1
        return tuple(merged), named

    def _is_whole_text(self, words: Words) -> bool:
        is_worth_it = len(words) > 1 and words[-1].key not in PREPOSITIONS
        is_worth_it &= words[0].is_data or (len(words) > 2 and words[0].key not in FILLERS | PREPOSITIONS)
        return is_worth_it and name_key(text_of(words)) in self.around.keys

    def _merit(self, fit: Fit, wanted: Wanted, nearest: set[int]) -> Merit:
        candidate, naming = fit.candidate, fit.naming
        return Merit(
            understood=-fit.unknown,
            is_named=naming.quality >= Quality.BY_SYNONYM,
            is_control=candidate.control is not None and bool(candidate.role),
            name_length=fit.description.name_length,
            places=fit.places,
            is_shown=not candidate.is_hidden,
            is_of_the_kind=is_of_the_kind(candidate, fit.description.kinds),
            is_on_top=self.around.layer_of(candidate.node) is not None,
            quality=naming.quality,
            whole_anchors=sum(near.anchor.is_whole for near in fit.near),
            nearest_anchors=sum(id(near) in nearest for near in fit.near),
            hints=fit.hints,
            suits_the_verb=wanted.suits(candidate),
        )

    def _pick(self, tied: list[Candidate], fit: Fit, wanted: Wanted) -> list[Candidate]:
        """Among equals, the one that a number or a side picks; and one of each set of twins."""
        inner = {above for one in tied for above in one.node.ancestors()}
        tied = [one for one in tied if one.node not in inner]
        if number := fit.description.number or fit.number:
            if not fit.naming.used and not fit.description.kinds:  # "the first ticket" is in no menu of links
                tied = [one for one in tied if self.around.record_of(one.node)] or tied
            if wanted.is_field and (
                len(tied) < 2
                or fit.naming.quality in (Quality.IN_PART, Quality.BY_MARKUP)
                or tied[0].role == "cell"
            ):
                return []  # "the first name" is no count
            if (
                not fit.naming.used
                and not fit.description.kinds
                and len({self._list_of(one) for one in tied}) > 1
            ):
                return tied
            picked = tied[-1:] if number == -1 else tied[number - 1 : number]
            if fit.naming.used or fit.description.kinds:
                return picked
            # An item that was not recognised must not shift the count.
            return [
                one
                for one in picked
                if not self.around.record_of(one.node) or self.around.number_of(one.node, number)
            ]
        for side in fit.description.sides:
            tied = _furthest(tied, side)
        return without_twins(tied, self.around)

    def _list_of(self, candidate: Candidate) -> object:
        item = self.around.record_of(candidate.node) or next(
            filter(self.page.is_item, (candidate.node, *candidate.node.ancestors())), None
        )
        return item.parent if item else candidate.node.parent


def _says_only_a_kind(fit: Fit) -> bool:
    description = fit.description
    is_picked = fit.naming.used or fit.near or fit.hints or fit.number or description.number
    return not (is_picked or description.sides or description.kinds & {"editor", "textarea"})


def _nearest_to_each_anchor(fits: Sequence[Fit]) -> set[int]:
    """The identities of those nearnesses that no other candidate betters for the same text."""
    best: dict[object, tuple[int, int]] = {}
    found = [near for fit in fits for near in fit.near]
    for near in found:
        best[near.anchor] = max(best.get(near.anchor, near[1:]), near[1:])
    return {id(near) for near in found if near[1:] == best[near.anchor]}


def _furthest(tied: list[Candidate], side: str) -> list[Candidate]:
    """Those that lie clearly furthest to that side. Without boxes, page order tells top from bottom."""
    boxes = [one.node.box for one in tied]
    if not all(boxes):
        return {"top": tied[:1], "bottom": tied[-1:]}.get(side, tied)
    sign = 1 if side in ("right", "bottom") else -1
    places = [sign * (box.x if side in ("left", "right") else box.y) for box in boxes if box]
    return [one for one, place in zip(tied, places, strict=True) if place > max(places) - 16]
