"""The candidates that a description fits best. Its data must hold of them; its phrasing only ranks them."""

import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import islice
from typing import NamedTuple

from webagent.language.description import AFTER_NAME, BEFORE_NAME, OWNER, Description, Qualifier, describe
from webagent.language.phrasing import KINDS, PREPOSITIONS, STRICT_KINDS, ordinal, sense_of, terms_of
from webagent.language.words import Word, Words, text_of
from webagent.page.layout import Layout
from webagent.page.tables import cells_of, is_row
from webagent.page.tree import Node
from webagent.ranker.matching.candidates import Candidate, controls_of, opens_something, texts_of
from webagent.ranker.matching.names import (
    Namer,
    Naming,
    Quality,
    Setting,
    index_terms,
    is_action,
    is_destructive,
    markup_of,
    name_key,
)
from webagent.ranker.matching.surroundings import BESIDE, Nearness, Surroundings
from webagent.ranker.matching.twins import without_twins

MAX_UNKNOWN = 3  # words that the page does not explain; with more, the instruction is about something else

# Whatever their object, a page has one thing that these can be done to.
_COMMITS = frozenset(
    "save submit publish confirm accept reject next finish search run login logout preview pay".split()
)
_GENERIC_OBJECTS = frozenset(terms_of("changes edits selection selected it them work"))
# Before a field's name, these tell it from another field.
_CONTRASTS = frozenset("first last middle new old current confirm other second previous start end".split())


class Wanted(NamedTuple):
    """What the verb needs of its target."""

    can: Callable[[Candidate], bool]
    suits: Callable[[Candidate], bool] = lambda _: True
    is_field: bool = False
    is_aim: bool = False  # the description starts with the verb, which must be in the label
    takes_text: bool = False


class Merit(NamedTuple):
    """How well a candidate fits. The fields are in the order of preference."""

    understood: int  # minus the words that nothing explains
    is_named: bool  # by its whole label, give or take a word
    is_control: bool
    name_length: int
    places: int
    is_shown: bool
    is_of_the_kind: bool
    is_on_top: bool
    quality: Quality
    whole_anchors: int
    nearest_anchors: int
    hints: int
    suits_the_verb: bool


_BEYOND_DOUBT = Merit(0, True, True, 1, 0, True, True, False, Quality.EXACTLY, 0, 0, 0, True)


@dataclass(eq=False)
class _Fit:
    candidate: Candidate
    naming: Naming
    description: Description
    unknown: int = 0
    places: int = 0
    hints: int = 0
    number: int | None = None
    near: list[Nearness] = field(default_factory=list)


class Found(NamedTuple):
    candidates: list[Candidate]  # several, if they fit equally
    merit: Merit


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
        self._label_counts = Counter(one.label for one in self._controls.all)

    @property
    def controls(self) -> list[Candidate]:
        return self._controls.all

    @cached_property
    def selects(self) -> list[Candidate]:
        return [one for one in self.controls if one.role == "select"]

    @cached_property
    def _field_names(self) -> set[str]:
        return {name_key(label) for one in self.controls if one.is_field for label in one.labels}

    @cached_property
    def _texts(self) -> _Index:
        return _Index(texts_of(self.page))

    def find(self, words: Words, wanted: Wanted) -> Found | None:
        if any(word.source == "selector" for word in words) or [word.key for word in words] == ["it"]:
            return self._pointed_at(words)
        found = self._best(self._controls, words, wanted)
        if wanted.takes_text and not (found and found.merit.is_named and not found.merit.understood):
            found = max(
                filter(None, (found, self._best(self._texts, words, wanted))),
                key=lambda one: one.merit,
                default=None,
            )
        return found

    def _pointed_at(self, words: Words) -> Found | None:
        node = words[0].node
        if node is None or len(words) > 1:
            return None
        control = next((one for one in self.controls if one.node is node), None)
        return Found([control or Candidate(node, "element", ())], _BEYOND_DOUBT)

    def _best(self, index: _Index, words: Words, wanted: Wanted) -> Found | None:
        fits = [fit for fit in self._fits(index, words, wanted) if self._holds(fit, wanted)]
        if not fits:
            return None
        nearest = _nearest_to_each_anchor(fits)
        merits = [self._merit(fit, wanted, nearest) for fit in fits]
        best = max(merits)
        tied = [fit for fit, merit in zip(fits, merits, strict=True) if merit == best]
        if self._is_one_of_many(tied[0].candidate) and not tied[0].near and not best.is_on_top:
            # Nothing says which row, so no mere preference may.
            alike = (fit for fit, merit in zip(fits, merits, strict=True) if merit[:-2] == best[:-2])
            tied += [fit for fit in alike if self._is_one_of_many(fit.candidate) and fit not in tied[:1]]
        candidates = self._pick(list(dict.fromkeys(fit.candidate for fit in tied)), tied[0], wanted)
        return Found(candidates, best) if candidates else None

    def _fits(self, index: _Index, words: Words, wanted: Wanted) -> Iterator[_Fit]:
        namer = Namer(words, is_aim=wanted.is_aim, is_field=wanted.is_field)
        named = index.sharing(namer.terms)
        descriptions: dict[tuple[int, ...], Description] = {}

        def described(used: tuple[int, ...]) -> Description:
            if used not in descriptions:
                descriptions[used] = describe(*self._with_whole_texts(words, used), is_aim=wanted.is_aim)
            return descriptions[used]

        unnamed = described(())
        may_be_unnamed = not wanted.is_aim and bool(wanted.is_field or unnamed.kinds or unnamed.number)
        for candidate in index.all:
            has_look = not candidate.is_hidden and (bool(namer.looks) or not candidate.labels)
            is_named = candidate in named or has_look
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
                yield from (_Fit(candidate, naming, described(naming.used)) for naming in sorted(namings))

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
        is_worth_it = len(words) > 1 and words[0].is_data and words[-1].key not in PREPOSITIONS
        return is_worth_it and name_key(text_of(words)) in self.around.keys

    # What must hold

    def _holds(self, fit: _Fit, wanted: Wanted) -> bool:
        description, candidate = fit.description, fit.candidate
        if not description.is_understood or not self._may_be_of_the_kind(fit, wanted):
            return False
        if self._miscounts(fit):
            return False
        doubted = [one for one in description.qualifiers if not self._is_true(one, fit, wanted)]
        if not all(self._is_phrasing(one, fit, wanted) for one in doubted):
            return False
        names = [word for word in description.purpose if word.is_data and self._is_one_of_many(candidate)]
        if not all(self.around.nearness(candidate, [word], Qualifier("containing")) for word in names):
            return False
        fit.hints += len(terms_of(text_of(description.purpose)) & terms_of(" ".join(candidate.labels)))
        return fit.unknown <= MAX_UNKNOWN

    def _miscounts(self, fit: _Fit) -> bool:
        """In "the last issue", neither the link "Last" nor the link "Issues" is meant."""
        description, label = fit.description, name_key(fit.candidate.label)
        if not fit.naming.used or description.is_proper:
            return False
        if description.number:
            return (
                not description.kinds and self._label_counts[fit.candidate.label] < 2
            ) or fit.naming.quality == Quality.REWORDED
        return bool(ordinal(label)) and any(
            one.name or "page" not in one.places for one in description.qualifiers
        )

    def _may_be_of_the_kind(self, fit: _Fit, wanted: Wanted) -> bool:
        candidate, kinds = fit.candidate, fit.description.kinds
        is_of_the_kind = self._is_of_the_kind(candidate, kinds)
        if fit.naming.quality == Quality.BY_KIND:
            return is_of_the_kind or (not kinds and (wanted.is_field or self._leads_its_item(candidate)))
        if fit.description.is_indirect and kinds:  # "the checkbox for Ada" is not the link "Ada"
            return is_of_the_kind
        if candidate.is_field and "link" in kinds:
            return False
        return is_of_the_kind or kinds.isdisjoint(STRICT_KINDS) or candidate.role == "cell"

    def _is_of_the_kind(self, candidate: Candidate, kinds: set[str]) -> bool:
        node, role = candidate.node, candidate.role
        if kinds & {"editor", "textarea"} or ("cell" in kinds and role == "textbox"):  # a notebook's cell
            return node.tag == "textarea" or ":editor" in node.attrs or "contenteditable" in node.attrs
        if kinds & {"icon", "symbol", "image", "logo", "picture"}:
            return role in KINDS["icon"] and not any(map(str.isalpha, node.text()))
        if kinds & {"menu", "dropdown", "drop-down"} and opens_something(node) and not candidate.is_hidden:
            return True
        if "tab" in kinds and role == "link":
            around = [node, *list(node.ancestors())[:4]]
            is_marked = any(re.search(r"tab(?!le|index)", above.attrs.get("class", "")) for above in around)
            return is_marked or _stands_beside_current(node)
        if "button" in kinds and role in ("link", "clickable"):
            return bool(re.search("button|btn", node.attrs.get("class", "")))
        return any(role in KINDS[kind] for kind in kinds)

    def _leads_its_item(self, candidate: Candidate) -> bool:
        """Whether it is what a click on "the first result" means: the item's longest link, or the item."""
        node = candidate.node
        if candidate.role in ("option", "menuitem", "treeitem") or self.around.is_record(node):
            return True
        item = self.around.record_of(node) or next(filter(self.page.is_item, node.ancestors()), None)
        if (
            item is None
            or candidate.role != "link"
            or {"nav", "header", "footer"} & {*self.page.regions_around(node)}
        ):
            return False
        if item.tag != "li" and not self.around.is_record(item):
            return False
        links = (inner for inner in item.walk() if inner.tag == "a" and inner.ref)
        return node is next(
            (link for link in links if len(link.text()) > 2 and not is_action(link.text())), None
        )

    def _is_true(self, qualifier: Qualifier, fit: _Fit, wanted: Wanted) -> bool:
        """Whether the page bears the qualifier out. What ranks the candidate is noted in `fit`."""
        candidate, around = fit.candidate, self.around
        if (
            qualifier.relation in ("above", "over", "before", "below", "beneath", "after", "under")
            and not qualifier.name
        ):
            is_outside = around.record_of(candidate.node) is None  # "above the list"
            fit.places += is_outside and "main" in self.page.regions_around(candidate.node)
            return is_outside
        if qualifier.number is not None and not around.number_of(candidate.node, qualifier.number):
            # What forms no list, as a lone comment, is counted by its controls.
            is_counted = not around.record_of(candidate.node) and not qualifier.is_data
            is_counted &= not wanted.is_aim or is_action(candidate.label)
            fit.number = qualifier.number
            return is_counted and around.is_about(text_of(qualifier.name), candidate)
        in_places = [around.is_in(place, candidate) for place in qualifier.places]
        fit.places += sum(in_places)
        fit.hints += sum(around.is_marked_as(place, candidate.node) for place in qualifier.places)
        if not qualifier.name:
            return all(in_places)
        near = next(filter(None, self._nearnesses(qualifier, fit, wanted)), None)
        if (
            near
            and (wanted.is_aim or candidate.is_field or fit.naming.quality == Quality.BY_KIND)
            and self._names_a_neighbour(near, fit, qualifier)
        ):
            return False
        if near:
            fit.near.append(near)
        return near is not None and (all(in_places) or "dialog" not in qualifier.places)

    def _names_a_neighbour(self, near: Nearness, fit: _Fit, qualifier: Qualifier) -> bool:
        """Whether the text is another control's own name, which says nothing of this one."""
        node, holder = fit.candidate.node, near.anchor.node
        if (
            qualifier.relation in BESIDE
            or near.depth == 0
            or holder is node
            or self._is_one_of_many(fit.candidate)
        ):
            return False
        if fit.candidate.is_field:
            is_own = name_key(text_of(qualifier.name)) in map(name_key, fit.candidate.labels)
            return bool(fit.candidate.labels) and not is_own and (holder.tag == "label" or bool(holder.ref))
        return (
            fit.naming.quality > Quality.BY_KIND
            and bool(holder.ref)
            and not self.page.control(holder).is_field
            and holder not in node.ancestors()
        )

    def _nearnesses(self, qualifier: Qualifier, fit: _Fit, wanted: Wanted) -> Iterator[Nearness | None]:
        candidate, name, around = fit.candidate, qualifier.name, self.around
        is_beside_name = qualifier.relation in (BEFORE_NAME, AFTER_NAME) and not wanted.is_aim
        if fit.naming.quality == Quality.BY_KIND and is_beside_name and fit.description.number is None:
            yield self._as_caption(qualifier, candidate)
            return
        if is_beside_name and not (candidate.is_field or qualifier.has_article):
            qualifier = Qualifier("in", name, {"row"})  # else "Delete account" would name a mere "Delete"
            if not self._is_one_of_many(candidate):
                return
        if qualifier.relation == OWNER:  # a first name will do: "Ada's order"
            qualifier = Qualifier("containing", name) if name[0].source == "prose" else qualifier
        near = around.nearness(candidate, name, qualifier)
        yield near if near and self._is_its_number(name, near, "") else None
        for noun, rest in _without_noun(name, qualifier.has_article):  # "order 1002", "the Basic plan"
            near = around.nearness(candidate, rest, qualifier)
            is_sure = near is not None and (
                near.anchor.is_whole or rest[0].is_literal or not around.record_of(candidate.node)
            )
            if (
                near
                and is_sure
                and self._is_its_number(rest, near, noun.text)
                and not self._picks_other_rows(noun, near)
            ):
                yield near

    def _as_caption(self, qualifier: Qualifier, candidate: Candidate) -> Nearness | None:
        """A field with no label of its own goes by the text beside it, and a group's fields by its legend."""
        near = self.around.nearness(candidate, qualifier.name, qualifier)
        if near is None or (not candidate.labels and near.closeness > -3):
            return near
        is_row_name = self._is_one_of_many(candidate) and qualifier.is_data
        is_legend = near.anchor.node.tag == "legend" or near.anchor.node.kind in ("group", "radiogroup")
        is_caption = (
            near.anchor.node.tag == "label" and not near.anchor.node.attrs.get("for") and near.closeness == 0
        )
        return (
            near
            if is_row_name or ((is_legend or is_caption) and re.search(r"\d|^$", candidate.label))
            else None
        )

    def _is_its_number(self, name: list[Word], near: Nearness, noun: str) -> bool:
        """A bare number names a row only as its ID, never as its quantity."""
        row = self.around.record_of(near.anchor.node)
        if row is None or not is_row(row) or not text_of(name).isdecimal():
            return True
        column = self.page.column(near.anchor.node)
        first = next((cell for cell in cells_of(row) if cell.text()), row)
        is_id = (
            bool(re.search(r"(?i)\b(?:id|no|number|ref|reference|code)\b|#", column))
            or len(text_of(name)) > 3
        )
        return (
            is_id
            or first in (near.anchor.node, *near.anchor.node.ancestors())
            or bool(terms_of(noun) & terms_of(column))
        )

    def _picks_other_rows(self, noun: Word, near: Nearness) -> bool:
        """In "the Red plate", "plate" is no mere noun if other rows say it and this one does not."""
        record = self.around.record_of(near.anchor.node)
        under = self.around.anchors([noun._replace(text=noun.text.lower())], "")
        position = self.page.position(record) if record else None
        return (
            position is not None
            and record not in under
            and sum(item in under for item in position.items[:200]) > 1
        )

    def _is_phrasing(self, qualifier: Qualifier, fit: _Fit, wanted: Wanted) -> bool:
        """Whether a qualifier that the page does not bear out may be passed over."""
        candidate, said = fit.candidate, text_of(qualifier.name)
        if qualifier.is_data or qualifier.number is not None or "dialog" in qualifier.places:
            return False
        is_picked = (
            any(one.is_data or one.number for one in fit.description.qualifiers)
            or bool(fit.near)
            or fit.description.number
        )
        if (self._is_one_of_many(candidate) and not is_picked) or (
            "row" in qualifier.places
            and not self.around.record_of(candidate.node)
            and qualifier.relation not in (BEFORE_NAME, AFTER_NAME)
        ):
            return False
        if not said:
            return not is_destructive(candidate.label)
        if candidate.is_field and qualifier.relation == BEFORE_NAME and name_key(said) in self._field_names:
            return False  # "the owner name" is about the field "Owner"
        if self.around.is_about(said, candidate) and _CONTRASTS.isdisjoint(said.split()):
            fit.hints += 1
            return (
                fit.naming.quality > Quality.BY_KIND
                or fit.description.number is not None
                or not candidate.labels
            )
        if terms_of(said) <= _GENERIC_OBJECTS:
            return True
        fit.unknown += len(qualifier.name)
        if candidate.is_field and not candidate.labels and self._is_alone_in_its_dialog(candidate):
            return True
        return self._is_harmless(qualifier, fit, wanted, bool(is_picked))

    def _is_alone_in_its_dialog(self, candidate: Candidate) -> bool:
        dialog = self.around.layer_of(candidate.node)
        inside = (self.page.control(node) for node in dialog.below() if node.ref) if dialog else ()
        return sum(control.typed for control in inside) == 1

    def _is_harmless(self, qualifier: Qualifier, fit: _Fit, wanted: Wanted, is_picked: bool) -> bool:
        """Whether unknown words are unlikely to be the name of something that is not there."""
        candidate, quality = fit.candidate, fit.naming.quality
        is_one_noun = len(qualifier.name) == 1
        if quality < Quality.BY_SYNONYM and not (
            quality == Quality.BY_KIND
            and is_picked
            and candidate.is_field
            and qualifier.relation in PREPOSITIONS
        ):
            return False
        if wanted.is_aim:
            has_one_use = not is_action(candidate.label) or not _COMMITS.isdisjoint(
                sense_of(candidate.label)[:1]
            )
            return qualifier.has_article and (
                (is_picked and is_one_noun) or (has_one_use and candidate.role != "link")
            )
        if is_destructive(candidate.label) and not is_picked:
            return False
        if qualifier.relation == AFTER_NAME:  # "the bug label", but not "the Save draft button"
            return is_one_noun and qualifier.has_article and not fit.description.kinds and not wanted.is_field
        if qualifier.relation == BEFORE_NAME:  # "the issue Foo", but not "the middle name" or "user settings"
            return (
                fit.description.is_proper
                and (qualifier.has_article or is_one_noun)
                and _CONTRASTS.isdisjoint(text_of(qualifier.name).split())
            )
        elsewhere = self.around.anchors(qualifier.name, qualifier.relation)
        titles_another = any(heading in elsewhere for heading in self.page.headings)
        return candidate.role == "link" or not (titles_another or "section" in qualifier.places)

    def _is_one_of_many(self, candidate: Candidate) -> bool:
        """Whether what it does depends on the row that it is in."""
        record = self.around.record_of(candidate.node)
        if record is None:
            return False
        if self._label_counts[candidate.label] > 1 and (
            candidate.role != "link" or is_action(candidate.label)
        ):
            return True
        is_first = self.around.index(candidate.node) == self.around.index(record) and bool(
            candidate.node.text()
        )
        if is_first and candidate.node.tag != "button" and candidate.role != "cell":
            return False  # it is the row's name
        is_listed = is_row(record) or record.tag in ("li", "article")
        return (
            is_listed
            and not candidate.is_field
            and (is_action(candidate.label) or not candidate.labels or candidate.role == "cell")
        )

    # What ranks

    def _merit(self, fit: _Fit, wanted: Wanted, nearest: set[int]) -> Merit:
        candidate, naming = fit.candidate, fit.naming
        return Merit(
            understood=-fit.unknown,
            is_named=naming.quality >= Quality.BY_SYNONYM,
            is_control=candidate.control is not None and bool(candidate.role),
            name_length=fit.description.name_length,
            places=fit.places,
            is_shown=not candidate.is_hidden,
            is_of_the_kind=self._is_of_the_kind(candidate, fit.description.kinds),
            is_on_top=self.around.layer_of(candidate.node) is not None,
            quality=naming.quality,
            whole_anchors=sum(near.anchor.is_whole for near in fit.near),
            nearest_anchors=sum(id(near) in nearest for near in fit.near),
            hints=fit.hints,
            suits_the_verb=wanted.suits(candidate),
        )

    def _pick(self, tied: list[Candidate], fit: _Fit, wanted: Wanted) -> list[Candidate]:
        """Among equals, the one that a number or a side picks; and one of each set of twins."""
        inner = {above for one in tied for above in one.node.ancestors()}
        tied = [one for one in tied if one.node not in inner]
        if number := fit.description.number or fit.number:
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
            return tied[-1:] if number == -1 else tied[number - 1 : number]
        for side in fit.description.sides:
            tied = _furthest(tied, side)
        return without_twins(tied, self.around)

    def _list_of(self, candidate: Candidate) -> object:
        item = self.around.record_of(candidate.node) or next(
            filter(self.page.is_item, (candidate.node, *candidate.node.ancestors())), None
        )
        return item.parent if item else candidate.node.parent


def _stands_beside_current(link: Node) -> bool:
    """Links look like tabs where one of a few is marked as the current one."""
    holder = next((above for above in link.ancestors() if len(above.elements()) > 1), link)
    nodes = islice(holder.below(), 100)
    return any(
        "aria-current" in one.attrs
        or re.search(r"\b(?:active|selected|current)\b", one.attrs.get("class", ""))
        for one in nodes
    )


def _without_noun(name: list[Word], has_article: bool) -> Iterator[tuple[Word, list[Word]]]:
    """A name without the noun that says what sort of thing it is."""
    if len(name) < 2:
        return
    first, last = name[0], name[-1]
    is_id = len(name) == 2 and not first.is_literal and bool(re.search(r"\d", last.text))
    if name[1].is_data and (not first.is_data or is_id):
        yield first, name[1:]
    if has_article and not last.is_data:
        yield last, name[:-1]
    nouns = [word for word in name if not word.is_data]
    if len(name) > 2 and len(nouns) == len(name) - 1 and last.is_literal:  # the user account "ada"
        yield name[-2], [last]


def _nearest_to_each_anchor(fits: Sequence[_Fit]) -> set[int]:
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
