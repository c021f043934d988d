"""Readings that tick, choose or set something, on whichever kind of control the page has for it."""

import re
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from itertools import pairwise

from webagent.language.instruction import Reading, is_list_of_literals, literal_in
from webagent.language.phrasing import ARTICLES, FILLERS, KINDS, LOGIC, PLACES, PREPOSITIONS, describes
from webagent.language.words import Word, Words, split_words, text_of
from webagent.page.labels import given_name
from webagent.page.tables import cells_of, is_cell, is_header_row
from webagent.ranker.matching.candidates import Candidate
from webagent.ranker.matching.matcher import Matcher
from webagent.ranker.matching.merit import Found, Wanted
from webagent.ranker.matching.moves import (
    CHOSEN,
    DROPDOWN,
    SET,
    TICKED,
    Proposal,
    acting_on,
    is_dropdown,
    is_shown,
    may_be_clicked,
    takes_text,
)
from webagent.ranker.matching.names import Quality, is_action, markup_of, name_key
from webagent.ranker.matching.options import option_named
from webagent.targets.dates import dates_of

_ON = dict.fromkeys(["on", "yes", "true", "enabled", "checked"], "check")
_SWITCHES = _ON | dict.fromkeys(["off", "no", "false", "disabled", "unchecked"], "uncheck")


def tick(matcher: Matcher, reading: Reading) -> Iterator[Proposal]:
    found = matcher.find(reading.target, TICKED)
    if any(word.key == "as" for word in reading.target):  # "Mark Ada as spam" is more than a tick in her row
        return acting_on(found if found and found.merit.name_length else None, reading.intent)
    return acting_on(found or _box_of_row(matcher, reading.target), reading.intent)


def tick_all(matcher: Matcher, reading: Reading) -> Iterator[Proposal]:
    def ticks_all(one: Candidate) -> bool:
        is_for_all = re.search(r"(?:select|check|toggle) all\b", one.label, re.IGNORECASE)
        return is_shown(one) and one.role == "checkbox" and (bool(is_for_all) or _heads_the_boxes(one))

    found = matcher.find((), Wanted(ticks_all, is_field=True))
    named = found and found._replace(merit=found.merit._replace(is_named=True, quality=Quality.EXACTLY))
    if (
        not reading.other
        or matcher.around.anchors(list(reading.other), "")
        or reading.other[-1].key in PLACES
    ):
        yield from acting_on(named, "check")


def _heads_the_boxes(box: Candidate) -> bool:
    """Whether it stands alone in the first cell of a table's header."""
    cell = next(filter(is_cell, box.node.ancestors()), None)
    row = cell.parent if cell else None
    return bool(cell and row and is_header_row(row) and cells_of(row)[0] is cell and not cell.text())


def _box_of_row(matcher: Matcher, row: Words) -> Found | None:
    return matcher.find((*split_words("the checkbox in the row of"), *row), TICKED)


def _into(found: Found | None, reading: Reading, verb: str = "select") -> Iterator[Proposal]:
    """Choose the reading's value in a dropdown."""
    control = found.candidates[0].control if found else None
    if control is None or not control.options:
        yield from acting_on(
            found,
            verb,
            re.sub(r"^the | option$", "", reading.value) if not _is_literal(reading) else reading.value,
        )
        return
    option = option_named(control, reading.value, is_literal=_is_literal(reading))
    for move in acting_on(found, verb, option or reading.value):
        yield move if option else replace(move, problem=f'{control} has no option "{reading.value}"')


def _is_literal(reading: Reading) -> bool:
    return any(word.is_literal for word in reading.value_words)


def select(matcher: Matcher, reading: Reading) -> Iterator[Proposal]:
    found = _offering(matcher, reading, matcher.find(reading.target, DROPDOWN))
    target = found.candidates[0] if found else None
    is_a_list = target is not None and is_dropdown(target)
    if not is_a_list and reading.intent == "select" and (boxes := list(_in_group(matcher, reading))):
        yield from boxes
    elif target and (is_a_list or (found and found.merit.is_named)):
        is_date = bool(dates_of(reading.value)) and takes_text(target)
        yield from _into(
            found,
            reading,
            "type" if is_date or target.role in ("slider", "password", "spinbutton") else reading.intent,
        )


def _offers(one: Candidate, reading: Reading) -> bool:
    control = one.control
    return bool(
        control and control.options and option_named(control, reading.value, is_literal=_is_literal(reading))
    )


def _offering(matcher: Matcher, reading: Reading, found: Found | None) -> Found | None:
    """The option tells which select is meant: of several that fit, or of those that the words stand near."""
    if found and found.candidates[0].role != "cell":
        offering = [one for one in found.candidates if _offers(one, reading)]
        if offering or found.merit.is_named:
            return found._replace(candidates=offering or found.candidates)
    said = text_of(word for word in reading.target if word.key not in FILLERS and word.key not in KINDS)
    if not LOGIC.isdisjoint(word.key for word in reading.target) or re.search(r"\d", said):
        return found

    def stands_near(one: Candidate) -> bool:
        row, titles = matcher.around.record_of(one.node), matcher.around.titles_over(one.node)
        pieces = matcher.page.inside(row) if row else []
        texts = [*one.labels, *(piece.text for piece in pieces if piece.holder.tag != "select"), *titles[:1]]
        names = (word.text for word in reading.target if word.is_data)
        are_whole = all(name_key(name) in map(name_key, texts) for name in names)
        return _offers(one, reading) and are_whole and describes(said, " ".join(texts))

    return matcher.find((), Wanted(stands_near, is_field=True)) or found


def _in_group(matcher: Matcher, reading: Reading) -> Iterator[Proposal]:
    """A radio button or a box, under the caption that the reading names."""
    roles = ("radio", "checkbox", "option", "tab")
    caption = (word for word in reading.target if word.key not in ARTICLES)
    found = matcher.find(
        (*reading.value_words, Word("under"), Word("the"), *caption),
        Wanted(lambda one: one.role in roles and is_shown(one)),
    )
    if found and found.candidates[0].role != "checkbox":
        yield from acting_on(found, "click")
    elif found and found.merit.is_named and not found.merit.understood:
        yield from acting_on(found, "check")


def choose(matcher: Matcher, reading: Reading) -> Iterator[Proposal]:
    said = reading.target
    yield from among_options(matcher, said)
    found = matcher.find(said, CHOSEN)
    target = found.candidates[0] if found else None
    is_a_row = target is None or (target.role in ("link", "text") and _names_its_row(matcher, target))
    box = _box_of_row(matcher, said) if is_a_row else None
    if (
        is_a_row
        and not box
        and found
        and target
        and len(found.candidates) == 1
        and not is_action(target.label)
    ):
        box = _box_of_row(matcher, (Word(target.label, "quotation"),))  # "Select the run baseline"
    if box:
        yield from acting_on(box, "check")
    elif found and target and may_be_clicked(matcher, found, said):
        yield from acting_on(found, "check" if target.role in ("checkbox", "switch") else "click")


def _names_its_row(matcher: Matcher, one: Candidate) -> bool:
    """Unlike one of the row's commands, or an entry of the menu that the row has open."""
    row, layer = matcher.around.record_of(one.node), matcher.around.layer_of(one.node)
    is_in_its_menu = row is not None and layer is not None and row in layer.ancestors()
    is_a_command = is_action(one.label) and len(one.label.split()) < 3
    return row is not None and not is_in_its_menu and not is_a_command


def among_options(matcher: Matcher, said: Words) -> Iterator[Proposal]:
    """ "France", "size Large" and "2 children": an option, with or without words about its select."""
    cuts = [(said, ()), *((said[:at], said[at:]) for at in range(1, len(said)))]
    cuts += [(said[at:], said[:at]) for at in range(1, len(said))]
    if place := next((at for at in range(2, len(said)) if said[at].key in PREPOSITIONS), 0):
        # "the size Large under Shirt"
        cuts += [(said[at:place], said[:at] + said[place:]) for at in range(1, place) if said[at].is_data]
    for words, field in cuts:
        if any(word.key in PREPOSITIONS for word in (*field[:1], *field[-1:])):
            continue
        literal = literal_in(words)
        value = text_of(words) if literal is None else literal
        if is_list_of_literals(words):
            value = " | ".join(word.text for word in words if word.is_literal)
        reading = Reading("select", field, value, words)
        offers = partial(_offers, reading=reading)
        if any(map(offers, matcher.selects)) and (
            found := matcher.find(field, Wanted(offers, is_field=True))
        ):
            # The option is named exactly, however its select is.
            merit = found.merit._replace(is_named=True, quality=Quality.EXACTLY, name_length=len(said))
            yield from _into(found._replace(merit=merit), reading)


def set_value(matcher: Matcher, reading: Reading) -> Iterator[Proposal]:
    found = _offering(matcher, reading, matcher.find(reading.target, SET))
    target = found.candidates[0] if found else None
    if found and reading.intent == "state" and not found.merit.is_named:
        return
    if target and target.role in ("checkbox", "switch") and reading.value.lower() in _SWITCHES:
        yield from acting_on(found, _SWITCHES[reading.value.lower()])
    elif found and target and (field := _free_text_half(matcher, target, reading)):
        yield from acting_on(
            found._replace(candidates=[field, *found.candidates[1:]]), "type", reading.value, reading.enter
        )
    elif target and is_dropdown(target) and not (takes_text(target) and dates_of(reading.value)):
        yield from _into(found, reading)
    elif found and target and (takes_text(target) or (target.role == "cell" and found.merit.name_length)):
        yield from acting_on(found, "type", reading.value, reading.enter)
    else:
        yield from _in_group(matcher, reading)


def _free_text_half(matcher: Matcher, target: Candidate, reading: Reading) -> Candidate | None:
    """Where one caption stands over a dropdown and a text field, what is no option belongs in the field."""
    spans = matcher.page.spans
    for dropdown, field in pairwise(filter(is_shown, matcher.controls)):
        if target not in (dropdown, field) or field.labels or not takes_text(field):
            continue
        control = dropdown.control
        if control is None or control.typed or dropdown.role not in ("select", "combobox"):
            continue
        is_next = dropdown.node in spans and spans[dropdown.node][1] == matcher.around.index(field.node)
        shares_caption = bool(control.options) and not given_name(dropdown.node)
        is_option = option_named(control, reading.value, is_literal=_is_literal(reading))
        if is_next and (target is field or shares_caption) and not is_option:
            return field
    return None


def sort(matcher: Matcher, reading: Reading) -> Iterator[Proposal]:
    verb = reading.target[0].key.replace("order", "sort")
    for move in among_options(matcher, reading.value_words):
        label = f"{move.target.label} {markup_of(move.target)}".lower() if move.target else ""
        uses = {use for use in ("sort", "filter", "group") if use in label.replace("order", "sort")}
        if verb in uses or not uses:  # a list of filters may offer the same columns
            yield move
    yield from _into(matcher.find(reading.target, DROPDOWN._replace(can=is_dropdown)), reading)
    if reading.target[0].key in ("sort", "order"):

        def heads_a_column(one: Candidate) -> bool:
            return is_shown(one) and any(
                node.kind in ("th", "columnheader") for node in (one.node, *one.node.ancestors())
            )

        yield from acting_on(matcher.find(reading.value_words, Wanted(heads_a_column)), "click")
