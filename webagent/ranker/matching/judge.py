"""Whether all that a description says holds of a candidate, or is phrasing that may be passed over."""

import re
from collections import Counter
from collections.abc import Iterator

from webagent.language.description import AFTER_NAME, BEFORE_NAME, OWNER, Qualifier
from webagent.language.labels import is_decisive
from webagent.language.phrasing import (
    FILLERS,
    KINDS,
    PREPOSITIONS,
    STRICT_KINDS,
    describes,
    ordinal,
    sense_of,
    terms_of,
)
from webagent.language.words import Word, text_of
from webagent.page.captions import is_editor
from webagent.page.controls import CHECKED_ROLES
from webagent.page.tables import cells_of, is_row
from webagent.page.tree import Node
from webagent.ranker.matching.candidates import Candidate
from webagent.ranker.matching.kinds import is_among_results, is_lone_result, is_of_the_kind, leads_its_item
from webagent.ranker.matching.merit import Fit, Wanted
from webagent.ranker.matching.names import (
    Quality,
    is_action,
    is_destructive,
    name_key,
)
from webagent.ranker.matching.surroundings import BESIDE, Nearness, Surroundings

MAX_UNKNOWN = 3  # words that the page does not explain; with more, the instruction is about something else
# Whatever their object, a page has one thing that these can be done to.
_COMMITS = frozenset(
    "save submit publish confirm accept reject next finish search run login logout preview pay".split()
)
_GOING_ON = frozenset("continue proceed finish confirm submit".split())
_GENERIC_OBJECTS = frozenset(terms_of("changes edits selection selected it them work"))
# Before a field's name, these tell it from another field.
_CONTRASTS = frozenset("first last middle new old current confirm other second previous start end".split())
_DROPDOWNS = frozenset(kind for kind, roles in KINDS.items() if roles == KINDS["dropdown"])
# What people call the one large field of a page, and the labels that say nothing of what it is for.
_WRITINGS = frozenset("message comment reply body content post".split())
_SOURCES = frozenset("code script query source".split())
_ANY_EDITOR = re.compile(
    r"(?i)^(?:.*\beditor(?: content| area)?|text|text ?area|"
    r"(?:type|write|start) .*\b(?:text|here|typing|writing)\b.*|)$"
)


class Judge:
    def __init__(self, around: Surroundings, controls: list[Candidate]) -> None:
        self.page, self.around = around.page, around
        self._label_counts = Counter((one.label, one.role) for one in controls)
        links = {(one.label, one.node.attrs.get("href")) for one in controls if one.role == "link"}
        self._address_counts = Counter(label for label, _ in links)
        self._field_names = {name_key(label) for one in controls if one.is_field for label in one.labels}
        self._text_areas = [one for one in controls if one.is_field and is_of_the_kind(one, {"textarea"})]

    def holds(self, fit: Fit, wanted: Wanted) -> bool:
        description, candidate = fit.description, fit.candidate
        if not description.is_understood or not self._may_be_of_the_kind(fit, wanted):
            return False
        if candidate.is_field and not wanted.is_field and fit.naming.quality == Quality.BY_SYNONYM:
            return False  # "Click Edit" is not the list "Change"
        if self._miscounts(fit):
            return False
        doubted = [one for one in description.qualifiers if not self._is_true(one, fit, wanted)]
        if not all(self._is_phrasing(one, fit, wanted) for one in doubted):
            return False
        if (candidate.is_field or wanted.is_aim) and any(word.is_literal for word in description.purpose):
            return False  # it is a value for a field, which a click would drop
        names = [word for word in description.purpose if word.is_data and self.is_one_of_many(candidate)]
        if not all(self.around.nearness(candidate, [word], Qualifier("containing")) for word in names):
            return False
        if not self._serves_its_purpose(fit):
            return False
        fit.hints += len(terms_of(text_of(description.purpose)) & terms_of(" ".join(candidate.labels)))
        fit.hints += "editor" in description.kinds and is_editor(candidate.node)  # before a plain text area
        return fit.unknown <= MAX_UNKNOWN and not self._may_mean_a_namesake(fit)

    def _may_mean_a_namesake(self, fit: Fit) -> bool:
        """Where a link and a button share a label, the words that we cannot place may say which is meant."""
        candidate = fit.candidate
        if fit.unknown < 2 or fit.near or self.around.layer_of(candidate.node):
            return False
        return candidate.role == "link" and (candidate.label, "button") in self._label_counts

    def _serves_its_purpose(self, fit: Fit) -> bool:
        """In "the box to get the newsletter", only the purpose says which, so the page must bear it out."""
        candidate, description = fit.candidate, fit.description
        said = [word for word in description.purpose if word.key not in FILLERS | PREPOSITIONS]
        if not said or fit.near or fit.number or description.number:
            return True
        if not fit.naming.used:
            texts = [*candidate.labels, candidate.icon, candidate.node.attrs.get("href", "")]
            record = self.around.record_of(candidate.node)
            texts += [record.text()] if record and not candidate.labels else []
            is_only_going_on = (
                len(said) == 1 and said[0].key in _GOING_ON and not is_decisive(candidate.label)
            )
            return is_only_going_on or any(describes(word.text, text) for word in said for text in texts)
        # "The plus to add a coupon" is not the plus on "Add a bill".
        objects = (
            set(sense_of(candidate.label)[1:])
            if candidate.shows_words and is_action(candidate.label)
            else set()
        )
        is_by_look = fit.naming.is_by_look
        return not (is_by_look and objects and len(said) > 1 and objects.isdisjoint(sense_of(text_of(said))))

    def _miscounts(self, fit: Fit) -> bool:
        """In "the last issue", neither the link "Last" nor the link "Issues" is meant."""
        description, label = fit.description, name_key(fit.candidate.label)
        if not fit.naming.used or description.is_proper:
            return False
        if description.number:
            if any(one.relation == AFTER_NAME and "row" in one.places for one in description.qualifiers):
                return not is_action(label) or not self.is_one_of_many(
                    fit.candidate
                )  # "the first search result"
            return (
                not description.kinds and self._label_counts[fit.candidate.label, fit.candidate.role] < 2
            ) or fit.naming.quality == Quality.REWORDED
        return bool(ordinal(label)) and any(
            one.name or "page" not in one.places for one in description.qualifiers
        )

    def _may_be_of_the_kind(self, fit: Fit, wanted: Wanted) -> bool:
        candidate, kinds = fit.candidate, fit.description.kinds
        is_such = is_of_the_kind(candidate, kinds)
        if fit.naming.quality == Quality.BY_KIND:
            return is_such or (not kinds and (wanted.is_field or self._is_a_counted_item(fit)))
        if fit.description.is_indirect and kinds:  # "the checkbox for Ada" is not the link "Ada"
            return is_such
        if candidate.is_field and "link" in kinds:
            return False
        return is_such or kinds.isdisjoint(STRICT_KINDS) or candidate.role == "cell"

    def _is_a_counted_item(self, fit: Fit) -> bool:
        """A menu's link is counted among all its neighbours: "View tickets" is not the first ticket."""
        node, number = fit.candidate.node, fit.description.number
        if any("column" in one.places and not one.name for one in fit.description.qualifiers):
            return False
        is_in_step = not number or self.around.record_of(node) or self.around.number_of(node, number)
        return is_lone_result(self.around, fit.candidate) or bool(
            is_in_step and leads_its_item(self.around, fit.candidate)
        )

    def _is_true(self, qualifier: Qualifier, fit: Fit, wanted: Wanted) -> bool:
        """Whether the page bears the qualifier out. What ranks the candidate is noted in `fit`."""
        candidate, around = fit.candidate, self.around
        if (
            qualifier.relation in ("above", "over", "before", "below", "beneath", "after", "under")
            and not qualifier.name
        ):
            is_outside = around.record_of(candidate.node) is None  # "above the list"
            fit.places += is_outside and "main" in self.page.regions_around(candidate.node)
            return is_outside
        if (
            qualifier.number is not None
            and wanted.is_aim
            and not is_action(candidate.label)
            and not self.is_one_of_many(candidate)
        ):
            return False  # "Open the first ticket" is not the link "Open tickets"
        if qualifier.number is not None and not around.number_of(candidate.node, qualifier.number):
            # What forms no list, as a lone comment, is counted by its controls.
            is_counted = not around.record_of(candidate.node) and not qualifier.is_data
            is_counted &= not wanted.is_aim or is_action(candidate.label)
            fit.number = qualifier.number
            return is_counted and around.is_about(text_of(qualifier.name), candidate)
        in_places = [around.is_in(place, candidate) for place in qualifier.places]
        fit.places += sum(in_places)
        fit.hints += sum(around.is_marked_as(place, candidate.node) for place in qualifier.places)
        if not fit.naming.used and qualifier.places & {"row", "list"} and is_among_results(candidate.node):
            fit.places += 2 - any(in_places)  # before any other list
            in_places = [True]
        if not qualifier.name:
            fit.places += around.is_in_corner(candidate.node, qualifier.sides)
            return all(in_places)
        if "form" in qualifier.places and self.around.is_sent_by(text_of(qualifier.name), candidate.node):
            return True  # "the login form"
        near = next(filter(None, self._nearnesses(qualifier, fit, wanted)), None)
        is_hardly_named = fit.naming.quality == Quality.BY_KIND or (
            fit.naming.quality == Quality.IN_PART and qualifier.relation == BEFORE_NAME
        )
        if (
            near
            and (wanted.is_aim or candidate.is_field or is_hardly_named)
            and self._names_a_neighbour(near, fit, qualifier)
        ):
            return False
        if near:
            fit.near.append(near)
        return near is not None and (all(in_places) or "dialog" not in qualifier.places)

    def _names_a_neighbour(self, near: Nearness, fit: Fit, qualifier: Qualifier) -> bool:
        """Whether the text is another control's own name, which says nothing of this one."""
        node, holder = fit.candidate.node, near.anchor.node
        if (
            qualifier.relation in BESIDE
            or near.depth == 0
            or holder is node
            or self.is_one_of_many(fit.candidate)
        ):
            return False
        if fit.candidate.is_field:
            is_own = name_key(text_of(qualifier.name)) in map(name_key, fit.candidate.labels)
            heads_boxes = fit.candidate.role in CHECKED_ROLES and _labels_nothing(holder)
            is_a_label = (holder.tag == "label" and not heads_boxes) or (
                bool(holder.ref) and self.page.control(holder).is_field
            )
            is_apart = bool(holder.ref) and not self.around.record_of(node)
            return bool(fit.candidate.labels) and not is_own and (is_a_label or is_apart)
        return (
            fit.naming.quality > Quality.BY_KIND
            and bool(holder.ref)
            and not self.page.control(holder).is_field
            and holder not in node.ancestors()
        )

    def _nearnesses(self, qualifier: Qualifier, fit: Fit, wanted: Wanted) -> Iterator[Nearness | None]:
        candidate, name, around = fit.candidate, qualifier.name, self.around
        is_beside_name = qualifier.relation in (BEFORE_NAME, AFTER_NAME) and not wanted.is_aim
        if fit.naming.quality == Quality.BY_KIND and is_beside_name and fit.description.number is None:
            yield self._as_caption(qualifier, fit)
            return
        if is_beside_name and not (candidate.is_field or qualifier.has_article):
            qualifier = Qualifier("in", name, {"row"})  # else "Delete account" would name a mere "Delete"
            if not self.is_one_of_many(candidate):
                return
        if qualifier.relation == OWNER:  # a first name will do: "Ada's order"
            qualifier = Qualifier("containing", name) if name[0].source == "prose" else qualifier
        near = around.nearness(candidate, name, qualifier)
        yield near if near and self._is_its_number(name, near, "") else None
        ways = list(_without_noun(name, qualifier.has_article))  # "order 1002", "the Basic plan"
        if len(name) == 2 and not ways[1:] and around.is_about(name[0].key, candidate):  # "the user bob"
            ways.append((name[0], [name[1]._replace(source="quotation")]))
        for noun, rest in ways:
            near = around.nearness(candidate, rest, qualifier)
            is_sure = near is not None and (
                near.anchor.is_whole or rest[0].is_literal or not around.record_of(candidate.node)
            )
            is_its_own_word = (
                near is not None
                and wanted.is_aim
                and not rest[0].is_data
                and (
                    candidate.node in (near.anchor.node, *near.anchor.node.ancestors())
                    or sense_of(text_of(rest)) == ("add",)
                )
            )
            if (
                near
                and is_sure
                and not is_its_own_word
                and self._is_its_number(rest, near, noun.text)
                and not self._picks_other_rows(noun, near)
            ):
                yield near

    def _as_caption(self, qualifier: Qualifier, fit: Fit) -> Nearness | None:
        """A field with no label of its own goes by the text beside it, and a group's fields by its legend."""
        candidate = fit.candidate
        if name_key(text_of(qualifier.name)) in map(name_key, candidate.labels):
            return None  # it is named so, and is judged as that
        near = self.around.nearness(candidate, qualifier.name, qualifier)
        if near is None or (not candidate.labels and near.closeness > -3):
            return near
        if _is_named_by_its_choice(candidate) and not fit.description.kinds.isdisjoint(_DROPDOWNS):
            is_just_before = near.closeness == 0 and near.anchor.piece < self.around.index(candidate.node)
            if is_just_before:
                return near
        is_row_name = self.is_one_of_many(candidate) and qualifier.is_data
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

    def _is_phrasing(self, qualifier: Qualifier, fit: Fit, wanted: Wanted) -> bool:
        """Whether a qualifier that the page does not bear out may be passed over."""
        candidate, said = fit.candidate, text_of(qualifier.name)
        if qualifier.is_data or "dialog" in qualifier.places:
            return False
        if qualifier.number is not None:  # "of the first bill", in a list of bills
            is_counted = len(qualifier.name) == 1 and self.around.number_of(candidate.node, qualifier.number)
            return is_counted and self.is_one_of_many(candidate) and self.around.is_about(said, candidate)
        is_picked = (
            any(one.is_data or one.number for one in fit.description.qualifiers)
            or bool(fit.near)
            or fit.description.number
        )
        if (self.is_one_of_many(candidate) and not is_picked) or (
            "row" in qualifier.places
            and not self.around.record_of(candidate.node)
            and qualifier.relation not in (BEFORE_NAME, AFTER_NAME)
        ):
            return False
        if not said:
            is_a_guess = is_action(candidate.label) and fit.naming.quality < Quality.SHORTENED
            is_no_command = wanted.is_aim and candidate.role == "tab"  # "Open the menu" is not the tab "Open"
            return not (is_destructive(candidate.label) or is_a_guess or is_no_command)
        if candidate.is_field and qualifier.relation == BEFORE_NAME and name_key(said) in self._field_names:
            return False  # "the owner name" is about the field "Owner"
        if (
            qualifier.relation == BEFORE_NAME
            and (said in _WRITINGS or (said in _SOURCES and is_editor(candidate.node)))
            and self._is_the_only_editor(said, fit, wanted)
        ):
            fit.unknown += 1  # so that a field which does go by the word comes first
            return True
        if (
            said in _WRITINGS
            and not fit.naming.used
            and wanted.is_field
            and candidate not in self._text_areas
        ):
            return False  # a class such as "card-body" does not make a line of text the body
        if said.endswith("being edited") and said.split()[0] in (*_WRITINGS, "being"):
            return wanted.is_field and self._is_being_edited(candidate)
        if wanted.is_aim and sense_of(candidate.label)[:1] == ("add",):
            said = said.removeprefix("new ")  # "Create a new user", with "Add" under "Users"
        if self.around.is_about(said, candidate) and _CONTRASTS.isdisjoint(said.split()):
            fit.hints += 1
            return (
                fit.naming.quality > Quality.BY_KIND
                or fit.description.number is not None
                or not candidate.labels
            )
        if (
            terms_of(said) <= _GENERIC_OBJECTS and qualifier.relation != BEFORE_NAME
        ):  # unlike "the edit button"
            return True
        fit.unknown += len(qualifier.name)
        if (
            candidate.control
            and candidate.control.typed
            and not candidate.labels
            and self._is_alone_in_its_dialog(candidate)
        ):
            return True
        return self._is_harmless(qualifier, fit, wanted, bool(is_picked))

    def _is_the_only_editor(self, said: str, fit: Fit, wanted: Wanted) -> bool:
        is_unnamed = wanted.is_field and fit.naming.quality == Quality.BY_KIND
        label = name_key(fit.candidate.label)
        is_for_any_text = bool(_ANY_EDITOR.match(label)) or (
            label in _WRITINGS and self.around.is_about(said, fit.candidate)
        )
        return is_unnamed and is_for_any_text and self._text_areas == [fit.candidate]

    def _is_being_edited(self, candidate: Candidate) -> bool:
        """The one text area that holds something, unlike the empty one for a new comment."""
        return [one for one in self._text_areas if one.control and one.control.value] == [candidate]

    def _is_alone_in_its_dialog(self, candidate: Candidate) -> bool:
        dialog = self.around.layer_of(candidate.node)
        inside = (self.page.control(node) for node in dialog.below() if node.ref) if dialog else ()
        return sum(control.typed for control in inside) == 1

    def _is_harmless(self, qualifier: Qualifier, fit: Fit, wanted: Wanted, is_picked: bool) -> bool:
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
        if wanted.is_aim and is_destructive(candidate.label):
            # "Delete Ada's photo" must not delete Ada, unless this is a page of photos.
            return is_picked and is_one_noun and describes(qualifier.name[0].text, self.around.topic)
        if wanted.is_aim:
            has_one_use = not is_action(candidate.label) or not _COMMITS.isdisjoint(
                sense_of(candidate.label)[:1]
            )
            is_a_command = (
                bool(candidate.labels) and not candidate.is_field and candidate.role not in ("link", "tab")
            )
            has_one_use &= is_a_command and not fit.naming.is_by_look
            return qualifier.has_article and ((is_picked and is_one_noun) or has_one_use)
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

    def is_one_of_many(self, candidate: Candidate) -> bool:
        """Whether what it does depends on the row that it is in."""
        record = self.around.record_of(candidate.node)
        if record is None:
            return False
        if self._label_counts[candidate.label, candidate.role] > 1 and (
            candidate.role != "link"
            or is_action(candidate.label)
            or self._address_counts[candidate.label] > 2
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


def _labels_nothing(label: Node) -> bool:
    return not label.attrs.get("for") and not any(node.ref for node in label.below())


def _is_named_by_its_choice(candidate: Candidate) -> bool:
    return candidate.role == "combobox" and candidate.labels == (candidate.node.text(),)


def _without_noun(name: list[Word], has_article: bool) -> Iterator[tuple[Word, list[Word]]]:
    """A name without the noun that says what sort of thing it is."""
    if len(name) < 2:
        return
    first, last = name[0], name[-1]
    is_id = len(name) == 2 and not first.is_literal and bool(re.search(r"\d", last.text))
    if name[1].is_data and (not first.is_data or is_id):
        yield first, name[1:]
    if (
        len(name) > 2 and not first.is_data and name[1].key in FILLERS and name[2].is_data
    ):  # "the user named Bob"
        yield first, name[2:]
    if has_article and not last.is_data:
        yield last, name[:-1]
    if len(name) > 2 and name[1].key == "is" and not first.is_literal:  # "whose email is a@b.co"
        yield first, [word._replace(source="quotation") for word in name[2:]]
    nouns = [word for word in name if not word.is_data]
    if len(name) > 2 and len(nouns) == len(name) - 1 and last.is_literal:  # the user account "ada"
        yield name[-2], [last]
