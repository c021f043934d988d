"""What each reading of a clause comes to on one page."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace

from webagent.language.actions import Action
from webagent.language.data import says
from webagent.language.dates import dates_of
from webagent.language.instruction import Reading, is_list_of_literals, literal_in
from webagent.language.phrasing import PLACES, PREPOSITIONS, sense_of
from webagent.language.words import Word, Words, split_words, text_of
from webagent.page.controls import CHECKED_ROLES
from webagent.page.regions import heading_level
from webagent.ranker.matching.candidates import Candidate, opens_something
from webagent.ranker.matching.matcher import Found, Matcher, Wanted
from webagent.ranker.matching.names import Quality, is_action, markup_of, name_key
from webagent.ranker.matching.options import option_named

_ON = dict.fromkeys(["on", "yes", "true", "enabled", "checked"], "check")
_SWITCHES = _ON | dict.fromkeys(["off", "no", "false", "disabled", "unchecked"], "uncheck")
_BACKING_OUT = frozenset(["cancel", "close", "not", "back", "later", "keep", "stay", "reject"])
_PAGE_KEYS = ("Enter", "Escape", "Tab", "Space")  # a page may have a button for any other


@dataclass(frozen=True)
class Move:
    """An action, with what it was chosen by."""

    action: Action
    found: Found | None = None  # None: it needs no control
    problem: str = ""  # why it must not be made after all
    then: Words = ()  # what is left of the clause
    is_on_the_way: bool = False  # it only uncovers the target, and the clause is still to do

    @property
    def target(self) -> Candidate | None:
        return self.found.candidates[0] if self.found else None


def _is_shown(one: Candidate) -> bool:
    return one.control is not None and not one.is_hidden


def _takes_text(one: Candidate) -> bool:
    return _is_shown(one) and one.control is not None and one.control.typed


def _is_dropdown(one: Candidate) -> bool:
    return _is_shown(one) and (one.role in ("select", "combobox") or opens_something(one.node))


def _takes_tick(one: Candidate) -> bool:
    is_toggle = "aria-pressed" in one.node.attrs or "aria-checked" in one.node.attrs
    return _is_shown(one) and (one.role in CHECKED_ROLES or is_toggle or one.role in ("option", "menuitem"))


def _is_pressed(one: Candidate) -> bool:
    """Whether naming it says what to do. A field needs a value too."""
    return one.control is not None and (
        one.is_hidden or not (one.control.typed or one.control.options or one.role in ("", "scrollable"))
    )


def _is_choice(one: Candidate) -> bool:
    return one.role in CHECKED_ROLES or one.role in ("option", "menuitem")


ANYTHING = Wanted(lambda one: not one.is_hidden, lambda one: one.role != "scrollable", takes_text=True)
CLICKED = Wanted(
    lambda one: one.role != "scrollable",
    lambda one: not _takes_text(one) and one.role != "clickable",
    takes_text=True,
)
OPENED = CLICKED._replace(suits=lambda one: one.role in ("link", "tab", "treeitem", "menuitem"))
TOGGLED = CLICKED._replace(suits=lambda one: one.role in CHECKED_ROLES)
CHOSEN = Wanted(lambda one: _is_pressed(one) or one.role == "text", _is_choice, takes_text=True)
AIMED = Wanted(_is_pressed, lambda one: one.role != "link", is_aim=True)
TYPED = Wanted(
    lambda one: _takes_text(one) or one.role in ("cell", "combobox"),
    _takes_text,
    is_field=True,
    takes_text=True,
)
TICKED = Wanted(_takes_tick, lambda one: one.role in CHECKED_ROLES, is_field=True)
DROPDOWN = Wanted(lambda one: _is_dropdown(one) or _takes_text(one), _is_dropdown, is_field=True)
SET = Wanted(
    lambda one: one.is_field or _is_dropdown(one) or one.role == "cell",
    lambda one: one.is_field,
    is_field=True,
    takes_text=True,
)
UNFOLDED = Wanted(lambda one: _is_shown(one) and not _takes_text(one), lambda one: opens_something(one.node))
UPLOAD = Wanted(
    lambda one: _is_shown(one) and one.role in ("file", "button", "clickable"),
    lambda one: one.role == "file",
    is_field=True,
)


def moves(matcher: Matcher, reading: Reading) -> Iterator[Move]:
    """What the reading may come to; nothing, if the page has no such control."""
    return _INTENTS.get(reading.intent, _in_the_browser)(matcher, reading)


def _on(found: Found | None, verb: str, text: str = "", enter: bool = False) -> Iterator[Move]:
    if found is None:
        return
    target = found.candidates[0]
    if target.is_hidden:
        yield Move(Action("expand", target.node.ref), found, is_on_the_way=True)
    else:
        yield Move(Action(verb, target.node.ref if target.control else "", text, enter), found)


def _in_the_browser(_: Matcher, reading: Reading) -> Iterator[Move]:
    yield Move(Action(reading.intent, text=reading.value))


# The mouse


def _click(matcher: Matcher, reading: Reading) -> Iterator[Move]:
    found = matcher.find(reading.target, {"open": OPENED, "toggle": TOGGLED}.get(reading.intent, CLICKED))
    if found and _may_be_clicked(matcher, found, reading.target):
        yield from _on(found, "click")


def _may_be_clicked(matcher: Matcher, found: Found, said: Words) -> bool:
    """A heading or a label that is left over from a control must not stand in for it."""
    target = found.candidates[0]
    if (
        target.control
        or target.role == "element"
        or any(word.key in ("text", "heading", "cell", "row") for word in said)
    ):
        return True
    around = (target.node, *target.node.ancestors())
    is_listed = any(map(matcher.page.is_item, around)) or matcher.around.layer_of(target.node) is not None
    is_title = any(heading_level(node) or node.kind in ("label", "th", "nav") for node in around)
    return (
        is_listed and not is_title and not is_action(target.label) and found.merit.quality == Quality.EXACTLY
    )


def _point(matcher: Matcher, reading: Reading) -> Iterator[Move]:
    return _on(matcher.find(reading.target, ANYTHING), reading.intent, reading.value)


def _aim(matcher: Matcher, reading: Reading) -> Iterator[Move]:
    found = matcher.find(reading.target, AIMED)
    return _on(found, "check" if found and found.candidates[0].role == "checkbox" else "click")


def _drag(matcher: Matcher, reading: Reading) -> Iterator[Move]:
    place = matcher.find(reading.other, ANYTHING)
    if place is None:
        return
    onto = place.candidates[0]
    problem = f"{len(place.candidates)} places go by {onto}" if len(place.candidates) > 1 else ""
    for move in _on(
        matcher.find(reading.target, ANYTHING), reading.intent, onto.node.ref if onto.control else onto.label
    ):
        yield replace(move, problem=problem)


def _unfold(matcher: Matcher, reading: Reading) -> Iterator[Move]:
    found = matcher.find(reading.target, UNFOLDED)
    return _on(
        found or matcher.find((Word("the"), Word("arrow"), Word("of"), *reading.target), UNFOLDED),
        reading.intent,
    )


def _scroll(matcher: Matcher, reading: Reading) -> Iterator[Move]:
    if not reading.target:
        yield Move(Action("scroll", text=reading.value))
        return
    scrollers = [
        one
        for one in matcher.controls
        if ":scroll" in one.node.attrs and matcher.around.is_in_reach(one.node)
    ]
    found = matcher.find(reading.target, Wanted(scrollers.__contains__, is_field=True))
    if found:
        yield from _on(found, "scroll", reading.value)
    elif len(scrollers) < 2 and (
        not any(word.is_data for word in reading.target) or matcher.find(reading.target, ANYTHING)
    ):
        yield Move(Action("scroll", scrollers[0].node.ref if scrollers else "", reading.value))


def _submit(matcher: Matcher, _: Reading) -> Iterator[Move]:
    def submits(one: Candidate) -> bool:
        node = one.node
        is_submit = node.attrs.get("type", "submit" if node.tag == "button" else "") == "submit"
        return _is_shown(one) and is_submit and any(above.tag == "form" for above in node.ancestors())

    return _on(matcher.find((), Wanted(submits, is_field=True)), "click")


def _confirm(matcher: Matcher, reading: Reading) -> Iterator[Move]:
    """The one button of the open dialog that does not back out of it."""
    dialog = next(reversed(matcher.page.dialogs), None)

    def goes_ahead(one: Candidate) -> bool:
        backs_out = not _BACKING_OUT.isdisjoint(sense_of(one.label)) or not any(
            map(str.isalpha, one.node.text())
        )
        return one.role == "button" and dialog in one.node.ancestors() and not backs_out

    if dialog and all(says(dialog.text(), word.text) for word in reading.other if word.is_data):
        yield from _on(matcher.find((), Wanted(goes_ahead, is_field=True)), "click")


def _dismiss(matcher: Matcher, _: Reading) -> Iterator[Move]:
    found = matcher.find(split_words("the x in the dialog"), CLICKED._replace(takes_text=False))
    if found and matcher.page.dialogs:
        yield from _on(found, "click")
    elif matcher.around.has_layers:
        yield Move(Action("press", text="Escape"))


# The keyboard


def _press(matcher: Matcher, reading: Reading) -> Iterator[Move]:
    if reading.target:
        yield from _on(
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
    yield Move(Action("press", text=reading.value), problem=problem)


def _type(matcher: Matcher, reading: Reading) -> Iterator[Move]:
    if reading.target:
        yield from _on(matcher.find(reading.target, TYPED), reading.intent, reading.value, reading.enter)
        return
    focused = next((one for one in matcher.controls if ":focus" in one.node.attrs and _is_shown(one)), None)
    if focused and _takes_text(focused):
        # Where there is text already, typing goes on at the caret, or over what is selected.
        is_empty = focused.control is not None and not focused.control.value
        is_whole = is_empty and focused.node.tag == "input" and reading.intent == "type"
        yield Move(Action("type" if is_whole else "insert", focused.node.ref, reading.value, reading.enter))
    else:
        yield from _on(
            matcher.find((), TYPED._replace(takes_text=False)), reading.intent, reading.value, reading.enter
        )


def _select_text(matcher: Matcher, reading: Reading) -> Iterator[Move]:
    if reading.target:
        return _on(matcher.find(reading.target, TYPED), "select_text", reading.value)
    return _in_the_browser(matcher, reading)


def _replace(matcher: Matcher, reading: Reading) -> Iterator[Move]:
    old = literal_in(reading.other)
    if old is None and not all(word.is_data for word in reading.other):
        return
    text = text_of(reading.other) if old is None else old
    holding = Wanted(
        lambda one: _takes_text(one) and one.control is not None and says(one.control.value, text),
        is_field=True,
    )
    found = matcher.find(reading.target, holding)
    if found is None and reading.target:
        found = matcher.find(reading.target, TYPED._replace(takes_text=False))
    for move in _on(found, "select_text", text):
        yield replace(move, then=(Word("insert"), Word(reading.value, "quotation")))


def _search(matcher: Matcher, reading: Reading) -> Iterator[Move]:
    def searches(one: Candidate) -> bool:
        said = f"{' '.join(one.labels)} {markup_of(one)} {' '.join(matcher.page.regions_around(one.node))}"
        return _takes_text(one) and not {"search", "filter"}.isdisjoint(sense_of(said))

    wanted = Wanted(searches, lambda one: "main" in matcher.page.regions_around(one.node), is_field=True)
    found = matcher.find(reading.target, wanted)
    if found is None and not any(word.is_data for word in reading.target[1:]):  # "Search the shop for tea"
        found = matcher.find((), wanted)
    return _on(found, "type", reading.value, enter=True)


def _upload(matcher: Matcher, reading: Reading) -> Iterator[Move]:
    if reading.target:
        return _on(matcher.find(reading.target, UPLOAD), "upload", reading.value)
    found = matcher.find((), UPLOAD._replace(can=lambda one: one.role == "file"))
    return _on(found or matcher.find(split_words("the upload button"), UPLOAD), "upload", reading.value)


# Choices


def _tick(matcher: Matcher, reading: Reading) -> Iterator[Move]:
    found = matcher.find(reading.target, TICKED)
    return _on(found or _box_of_row(matcher, reading.target), reading.intent)


def _tick_all(matcher: Matcher, reading: Reading) -> Iterator[Move]:
    def ticks_all(one: Candidate) -> bool:
        is_for_all = re.search(r"(?:select|check|toggle) all\b", one.label, re.IGNORECASE)
        return _is_shown(one) and one.role == "checkbox" and bool(is_for_all)

    found = matcher.find((), Wanted(ticks_all, is_field=True))
    named = found and found._replace(merit=found.merit._replace(is_named=True, quality=Quality.EXACTLY))
    if (
        not reading.other
        or matcher.around.anchors(list(reading.other), "")
        or reading.other[-1].key in PLACES
    ):
        yield from _on(named, "check")


def _box_of_row(matcher: Matcher, row: Words) -> Found | None:
    return matcher.find((*split_words("the checkbox in the row of"), *row), TICKED)


def _into(found: Found | None, reading: Reading, verb: str = "select") -> Iterator[Move]:
    """Choose the reading's value in a dropdown."""
    control = found.candidates[0].control if found else None
    if control is None or not control.options:
        yield from _on(
            found,
            verb,
            re.sub(r"^the | option$", "", reading.value) if not _is_literal(reading) else reading.value,
        )
        return
    option = option_named(control, reading.value, is_literal=_is_literal(reading))
    for move in _on(found, verb, option or reading.value):
        yield move if option else replace(move, problem=f'{control} has no option "{reading.value}"')


def _is_literal(reading: Reading) -> bool:
    return any(word.is_literal for word in reading.value_words)


def _select(matcher: Matcher, reading: Reading) -> Iterator[Move]:
    found = matcher.find(reading.target, DROPDOWN)
    target = found.candidates[0] if found else None
    if target and (_is_dropdown(target) or (found and found.merit.is_named)):
        is_date = bool(dates_of(reading.value)) and _takes_text(target)
        yield from _into(found, reading, "type" if is_date or target.role == "slider" else reading.intent)


def _choose(matcher: Matcher, reading: Reading) -> Iterator[Move]:
    said = reading.target
    yield from _among_options(matcher, said)
    found = matcher.find(said, CHOSEN)
    target = found.candidates[0] if found else None
    is_a_row = target is None or (target.role in ("link", "text") and matcher.around.record_of(target.node))
    if is_a_row and (box := _box_of_row(matcher, said)):
        yield from _on(box, "check")
    elif found and target and _may_be_clicked(matcher, found, said):
        yield from _on(found, "check" if target.role in ("checkbox", "switch") else "click")


def _among_options(matcher: Matcher, said: Words) -> Iterator[Move]:
    """ "France", "size Large" and "2 children": an option, with or without words about its select."""
    cuts = [(said, ()), *((said[:at], said[at:]) for at in range(1, len(said)))]
    cuts += [(said[at:], said[:at]) for at in range(1, len(said))]
    for words, field in cuts:
        if any(word.key in PREPOSITIONS for word in (*field[:1], *field[-1:])):
            continue
        literal = literal_in(words)
        value = text_of(words) if literal is None else literal
        if is_list_of_literals(words):
            value = " | ".join(word.text for word in words if word.is_literal)
        reading = Reading("select", field, value, words)

        def offers(one: Candidate, reading: Reading = reading) -> bool:
            control = one.control
            return bool(
                control
                and control.options
                and option_named(control, reading.value, is_literal=_is_literal(reading))
            )

        if any(map(offers, matcher.selects)) and (
            found := matcher.find(field, Wanted(offers, is_field=True))
        ):
            # The option is named exactly, however its select is.
            merit = found.merit._replace(is_named=True, quality=Quality.EXACTLY, name_length=len(said))
            yield from _into(found._replace(merit=merit), reading)


def _set(matcher: Matcher, reading: Reading) -> Iterator[Move]:
    found = matcher.find(reading.target, SET)
    target = found.candidates[0] if found else None
    if found and reading.intent == "state" and not found.merit.is_named:
        return
    if target and target.role in ("checkbox", "switch") and reading.value.lower() in _SWITCHES:
        yield from _on(found, _SWITCHES[reading.value.lower()])
    elif target and _is_dropdown(target) and not (_takes_text(target) and dates_of(reading.value)):
        yield from _into(found, reading)
    elif target and (_takes_text(target) or target.role == "cell"):
        yield from _on(found, "type", reading.value, reading.enter)
    else:  # a group of radio buttons
        radios = Wanted(lambda one: one.role in ("radio", "option", "tab") and _is_shown(one))
        article = () if reading.target[0].key == "the" else (Word("the"),)
        yield from _on(
            matcher.find((*reading.value_words, Word("under"), *article, *reading.target), radios), "click"
        )


def _sort(matcher: Matcher, reading: Reading) -> Iterator[Move]:
    yield from _among_options(matcher, reading.value_words)
    yield from _into(matcher.find(reading.target, DROPDOWN._replace(can=_is_dropdown)), reading)
    if reading.target[0].key in ("sort", "order"):

        def heads_a_column(one: Candidate) -> bool:
            return _is_shown(one) and any(
                node.kind in ("th", "columnheader") for node in (one.node, *one.node.ancestors())
            )

        yield from _on(matcher.find(reading.value_words, Wanted(heads_a_column)), "click")


_INTENTS: dict[str, Callable[[Matcher, Reading], Iterator[Move]]] = {
    **dict.fromkeys(["click", "open", "toggle", "start"], _click),
    **dict.fromkeys(["hover", "double_click", "right_click", "click_with"], _point),
    **dict.fromkeys(["drag", "drag_above", "drag_below"], _drag),
    **dict.fromkeys(["expand", "collapse"], _unfold),
    **dict.fromkeys(["type", "append", "insert"], _type),
    **dict.fromkeys(["check", "uncheck"], _tick),
    **dict.fromkeys(["select", "deselect"], _select),
    "aim": _aim,
    "check_all": _tick_all,
    "choose": _choose,
    "confirm": _confirm,
    "dismiss": _dismiss,
    "press": _press,
    "replace": _replace,
    "scroll": _scroll,
    "search": _search,
    "select_text": _select_text,
    "set": _set,
    "state": _set,
    "sort": _sort,
    "submit": _submit,
    "upload": _upload,
}
