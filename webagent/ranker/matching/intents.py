"""What each reading of a clause comes to on one page."""

import re
from collections.abc import Callable, Iterator
from dataclasses import replace

from webagent.language.instruction import Reading, literal_in
from webagent.language.labels import is_decisive
from webagent.language.phrasing import FILLERS, LOGIC, TEXT_NOUNS, describes, sense_of
from webagent.language.words import Word, Words, split_words, text_of
from webagent.page.captions import is_editor
from webagent.ranker.matching import choices
from webagent.ranker.matching.candidates import Candidate
from webagent.ranker.matching.kinds import is_of_the_kind, leads_its_item, makes_tags
from webagent.ranker.matching.matcher import Matcher
from webagent.ranker.matching.merit import Wanted
from webagent.ranker.matching.moves import (
    AIMED,
    ANYTHING,
    CLICKED,
    OPENED,
    TOGGLED,
    TYPED,
    UNFOLDED,
    UPLOAD,
    Proposal,
    acting_on,
    is_shown,
    may_be_clicked,
    takes_text,
)
from webagent.ranker.matching.names import markup_of, name_key
from webagent.ranker.matching.surroundings import TITLE
from webagent.ranker.matching.twins import is_in_form_in_use
from webagent.targets.actions import Action
from webagent.targets.data import says

_BACKING_OUT = frozenset(["cancel", "close", "not", "back", "later", "keep", "stay", "reject"])
_PAGE_KEYS = ("Enter", "Escape", "Tab", "Space")  # a page may have a button for any other


def moves(matcher: Matcher, reading: Reading) -> Iterator[Proposal]:
    """What the reading may come to; nothing, if the page has no such control."""
    return _INTENTS.get(reading.intent, _in_the_browser)(matcher, reading)


def _in_the_browser(_: Matcher, reading: Reading) -> Iterator[Proposal]:
    yield Proposal(Action(reading.intent, text=reading.value))


def _click(matcher: Matcher, reading: Reading) -> Iterator[Proposal]:
    found = matcher.find(reading.target, {"open": OPENED, "toggle": TOGGLED}.get(reading.intent, CLICKED))
    if found and reading.intent == "open" and found.candidates[0].role == "text":  # "Open ticket 102"
        rows = {matcher.around.record_of(one.node) for one in found.candidates} - {None}
        links = (one for one in matcher.controls if matcher.around.record_of(one.node) in rows)
        found = found._replace(
            candidates=[one for one in links if leads_its_item(matcher.around, one)] or found.candidates
        )
    if found and may_be_clicked(matcher, found, reading.target):
        yield from acting_on(found, "click")
    elif found is None:  # a select that was clicked open
        focused = [one for one in matcher.selects if ":focus" in one.node.attrs]
        yield from (move for move in choices.among_options(matcher, reading.target) if move.target in focused)


def _point(matcher: Matcher, reading: Reading) -> Iterator[Proposal]:
    return acting_on(matcher.find(reading.target, ANYTHING), reading.intent, reading.value)


def _aim(matcher: Matcher, reading: Reading) -> Iterator[Proposal]:
    found = matcher.find(reading.target, AIMED)
    return acting_on(found, "check" if found and found.candidates[0].role == "checkbox" else "click")


def _drag(matcher: Matcher, reading: Reading) -> Iterator[Proposal]:
    place = matcher.find(reading.other, ANYTHING)
    if place is None:
        return
    onto = place.candidates[0]
    problem = f"{len(place.candidates)} places go by {onto}" if len(place.candidates) > 1 else ""
    for move in acting_on(
        matcher.find(reading.target, ANYTHING), reading.intent, onto.node.ref if onto.control else onto.label
    ):
        yield replace(move, problem=problem)


def _unfold(matcher: Matcher, reading: Reading) -> Iterator[Proposal]:
    found = matcher.find(reading.target, UNFOLDED)
    return acting_on(
        found or matcher.find((Word("the"), Word("arrow"), Word("of"), *reading.target), UNFOLDED),
        reading.intent,
    )


def _scroll(matcher: Matcher, reading: Reading) -> Iterator[Proposal]:
    if not reading.target:
        yield Proposal(Action("scroll", text=reading.value))
        return
    scrollers = [
        one
        for one in matcher.controls
        if ":scroll" in one.node.attrs and matcher.around.is_in_reach(one.node)
    ]
    found = matcher.find(reading.target, Wanted(scrollers.__contains__, is_field=True))
    if found:
        yield from acting_on(found, "scroll", reading.value)
    elif not LOGIC.isdisjoint(word.key for word in reading.target):
        return  # "Scroll down and save" goes on to another clause
    elif len(scrollers) < 2 and (
        not any(word.is_data for word in reading.target) or matcher.find(reading.target, ANYTHING)
    ):
        yield Proposal(Action("scroll", scrollers[0].node.ref if scrollers else "", reading.value))


def _submit(matcher: Matcher, _: Reading) -> Iterator[Proposal]:
    def submits(one: Candidate) -> bool:
        node = one.node
        is_submit = node.attrs.get("type", "submit" if node.tag == "button" else "") == "submit"
        return is_shown(one) and is_submit and any(above.tag == "form" for above in node.ancestors())

    def sends(one: Candidate) -> bool:
        return not is_decisive(one.label) and "preview" not in sense_of(one.label)

    buttons = list(filter(submits, matcher.controls))
    buttons = list(filter(is_in_form_in_use, buttons)) or buttons
    return acting_on(matcher.find((), Wanted(buttons.__contains__, sends, is_field=True)), "click")


def _confirm(matcher: Matcher, reading: Reading) -> Iterator[Proposal]:
    """The one button of the open dialog that does not back out of it."""
    dialog = next(reversed(matcher.page.dialogs), None)

    def goes_ahead(one: Candidate) -> bool:
        backs_out = not _BACKING_OUT.isdisjoint(sense_of(one.label)) or not any(
            map(str.isalpha, one.node.text())
        )
        return one.role == "button" and dialog in list(one.node.ancestors()) and not backs_out

    if dialog and all(says(dialog.text(), word.text) for word in reading.other if word.is_data):
        yield from acting_on(matcher.find((), Wanted(goes_ahead, is_field=True)), "click")


def _dismiss(matcher: Matcher, _: Reading) -> Iterator[Proposal]:
    found = matcher.find(split_words("the x in the dialog"), CLICKED._replace(takes_text=False))
    if found and matcher.page.dialogs:
        yield from acting_on(found, "click")
    elif matcher.around.has_layers:
        yield Proposal(Action("press", text="Escape"))


def _press(matcher: Matcher, reading: Reading) -> Iterator[Proposal]:
    if reading.target:
        yield from acting_on(
            matcher.find(reading.target, TYPED) or matcher.find(reading.target, ANYTHING),
            "press",
            reading.value,
        )
        return
    is_plain = len(reading.value_words) == 1 and reading.value.isalpha() and reading.value not in _PAGE_KEYS
    buttons = (one for one in matcher.controls if is_plain and one.role == "button" and not one.is_hidden)
    rival = next((one for one in buttons if name_key(one.label).split()[:1] == [reading.value.lower()]), None)
    problem = (
        f'this may mean the key or {rival}; write "Press the {reading.value} key" for the key'
        if rival
        else ""
    )
    yield Proposal(Action("press", text=reading.value), problem=problem)


def _type(matcher: Matcher, reading: Reading) -> Iterator[Proposal]:
    if reading.target:
        yield from acting_on(
            matcher.find(reading.target, TYPED), reading.intent, reading.value, reading.enter
        )
        return
    focused = next((one for one in matcher.controls if ":focus" in one.node.attrs and is_shown(one)), None)
    if _is_for_another_field(matcher, reading, focused):
        return
    if focused and takes_text(focused):
        # Where there is text already, typing goes on at the caret, or over what is selected.
        is_empty = focused.control is not None and not focused.control.value
        is_line = focused.node.tag == "input"
        verb = "type" if is_empty and is_line and reading.intent == "type" else "insert"
        is_prose = " " in reading.value and not all(word.is_data for word in reading.value_words)
        problem = f"{focused} has the cursor, but holds text already; name the field, or quote the text"
        yield Proposal(
            Action(verb, focused.node.ref, reading.value, reading.enter),
            problem=problem if is_line and is_prose and not is_empty else "",
        )
    else:
        yield from acting_on(
            matcher.find((), TYPED._replace(takes_text=False)), reading.intent, reading.value, reading.enter
        )


def _add(matcher: Matcher, reading: Reading) -> Iterator[Proposal]:
    """What is added to a field never replaces what it holds. "Add the title X" only fills one in."""
    for move in acting_on(matcher.find(reading.target, TYPED), "type", reading.value, reading.enter):
        field = move.target
        is_filled = field and field.control and field.control.value and field.role != "combobox"
        if field and makes_tags(field):  # until Enter, the text is no tag, and the next one would replace it
            yield replace(move, action=replace(move.action, enter=True))
        elif not (field and is_filled) or reading.intent == "add_one":
            yield move
        elif is_of_the_kind(field, {"textarea"}):
            gap = "\n" if reading.value[:1] not in " \n.,;:!?" else ""
            yield replace(move, action=replace(move.action, name="append", text=gap + reading.value))
        else:
            yield replace(move, problem=f'{field} holds text already; write "Append … to" or "Set … to"')


def _is_for_another_field(matcher: Matcher, reading: Reading, focused: Candidate | None) -> bool:
    """As `Enter the coupon "X"` is, while the cursor is in the field "Name". An editor takes anything."""
    said = reading.value_words
    nouns = [word.text for word in said if not word.is_literal and word.key not in FILLERS | TEXT_NOUNS]
    if not nouns or not any(word.is_literal for word in said):
        return False
    fields = [focused] if focused and takes_text(focused) else list(filter(takes_text, matcher.controls))

    def may_take_it(field: Candidate) -> bool:
        is_for_anything = not field.labels or is_editor(field.node) or "search" in markup_of(field)
        is_named = describes(nouns[-1], f"{' '.join(field.labels)} {markup_of(field)}")
        return is_for_anything or is_named or matcher.around.is_about(nouns[-1], field)

    return not any(map(may_take_it, fields))


def _select_text(matcher: Matcher, reading: Reading) -> Iterator[Proposal]:
    if reading.target:
        return acting_on(matcher.find(reading.target, TYPED), "select_text", reading.value)
    return _in_the_browser(matcher, reading)


def _replace(matcher: Matcher, reading: Reading) -> Iterator[Proposal]:
    old = literal_in(reading.other)
    if old is None and not all(word.is_data for word in reading.other):
        return
    text = text_of(reading.other) if old is None else old
    holding = Wanted(
        lambda one: takes_text(one) and one.control is not None and says(one.control.value, text),
        is_field=True,
    )
    found = matcher.find(reading.target, holding)
    if found is None and reading.target:  # "the first cell" is counted among all fields
        named = matcher.find(reading.target, TYPED._replace(takes_text=False))
        found = named if named and holding.can(named.candidates[0]) else None
    for move in acting_on(found, "select_text", text):
        yield replace(move, then=(Word("insert"), Word(reading.value, "quotation")))


def _search(matcher: Matcher, reading: Reading) -> Iterator[Proposal]:
    def searches(one: Candidate) -> bool:
        if not takes_text(one):
            return False
        said = f"{' '.join(one.labels)} {markup_of(one)} {' '.join(matcher.page.regions_around(one.node))}"
        return not {"search", "filter"}.isdisjoint(sense_of(said))

    wanted = Wanted(searches, lambda one: "main" in matcher.page.regions_around(one.node), is_field=True)
    found = matcher.find(reading.target, wanted)
    is_described = not any(word.is_data for word in reading.target[1:])  # "Search the shop for tea"
    if found is None and (is_described or _names_the_site(matcher, reading.target)):
        found = matcher.find((), wanted)
    said, value = reading.value_words, reading.value
    if found and len(said) > 2 and said[0].key == "the" and not any(word.is_literal for word in said):
        box = found.candidates[0]  # in "Search for the user maria", only maria is sought
        topics = [*box.labels, *matcher.around.titles_over(box.node)]
        value = text_of(said[2:]) if any(describes(said[1].key, topic) for topic in topics) else value
    return acting_on(found, "type", value, enter=True)


def _names_the_site(matcher: Matcher, said: Words) -> bool:
    """By one whole part of the page's title, as in "Newest questions - Stack Overflow"."""
    name = text_of(word for word in said if word.key not in ("the", "site", "website"))
    parts = re.split(r" [-–—|·•»:/]+ |: ", matcher.page.root.attrs.get(TITLE, ""))
    return name_key(name) in map(name_key, parts)


def _upload(matcher: Matcher, reading: Reading) -> Iterator[Proposal]:
    if reading.target:
        return acting_on(matcher.find(reading.target, UPLOAD), "upload", reading.value)
    found = matcher.find((), UPLOAD._replace(can=lambda one: one.role == "file"))
    return acting_on(found or matcher.find(split_words("the upload button"), UPLOAD), "upload", reading.value)


_INTENTS: dict[str, Callable[[Matcher, Reading], Iterator[Proposal]]] = {
    **dict.fromkeys(["click", "open", "toggle", "start"], _click),
    **dict.fromkeys(["hover", "double_click", "right_click", "click_with"], _point),
    **dict.fromkeys(["drag", "drag_above", "drag_below"], _drag),
    **dict.fromkeys(["expand", "collapse"], _unfold),
    **dict.fromkeys(["type", "append", "insert"], _type),
    **dict.fromkeys(["check", "uncheck"], choices.tick),
    **dict.fromkeys(["select", "deselect"], choices.select),
    **dict.fromkeys(["add", "add_one"], _add),
    "aim": _aim,
    "check_all": choices.tick_all,
    "choose": choices.choose,
    "confirm": _confirm,
    "dismiss": _dismiss,
    "press": _press,
    "replace": _replace,
    "scroll": _scroll,
    "search": _search,
    "select_text": _select_text,
    "set": choices.set_value,
    "state": choices.set_value,
    "sort": choices.sort,
    "submit": _submit,
    "upload": _upload,
}
