"""The next move of an instruction. Where its words have several readings, the page decides."""

import re
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from typing import NamedTuple

from webagent.language.instruction import Reading, Split, readings, splits
from webagent.language.labels import is_decisive
from webagent.language.phrasing import ARTICLES
from webagent.language.rewording import Rewording, rewordings
from webagent.language.words import Word, Words, split_words, text_of
from webagent.page.controls import CHECKED_ROLES
from webagent.ranker.matching.candidates import Candidate, is_open, opens_something
from webagent.ranker.matching.intents import moves
from webagent.ranker.matching.kinds import is_of_the_kind
from webagent.ranker.matching.matcher import Matcher
from webagent.ranker.matching.merit import Found, Wanted
from webagent.ranker.matching.moves import UNFOLDED, Proposal, acting_on
from webagent.ranker.matching.names import Quality, is_action, name_key
from webagent.ranker.matching.twins import is_in_form_in_use
from webagent.targets.actions import Action

_IN_THE_MENU = split_words("in the open popup")
_OVERFLOWS = [split_words(f"the {name}") for name in ("three dots", "actions menu")]
_HOLDING = ("in", "from", "under", "on", "inside", "for", "of", "next")
_FOR_A_FIELD = ("type", "set", "select", "check", "uncheck")
_FOLDED_AWAY = Wanted(lambda one: one.is_hidden and one.node.tag == "summary", is_field=True)


class _Strength(NamedTuple):
    """How well a reading fits the page. The fields are in the order of preference."""

    understood: int
    is_named: bool
    is_control: bool
    is_possible: bool
    is_shown: bool
    is_on_top: bool
    is_exact: bool


def next_move(matcher: Matcher, words: Words) -> Proposal | None:
    """Its `then` is all that is left of the instruction afterwards. None if nothing on the page fits."""
    move = _first_fitting(matcher, words, _move_for)
    if move is None or _is_a_guess(move, words):
        move = _first_fitting(matcher, words, _reworded_move_for) or move
    return move


def _is_a_guess(move: Proposal, words: Words) -> bool:
    """Whether it types, wherever the cursor is, words that may name their field: "Enter 2.5 hours"."""
    is_unquoted = not any(word.is_literal and word.text == move.action.text for word in words)
    is_unnamed = move.found is None or not move.found.merit.name_length
    return move.action.name in ("type", "insert") and is_unnamed and is_unquoted and " " in move.action.text


def _first_fitting(
    matcher: Matcher, words: Words, move_for: Callable[[Matcher, Words], Proposal | None]
) -> Proposal | None:
    doubtful = None
    for split in splits(words):
        move = move_for(matcher, split.clause)
        if move is None or not (split.is_certain or _is_doable(matcher, split)):
            continue
        left = split.clause if move.is_on_the_way and not move.then else move.then
        move = replace(
            move, then=(*left, Word("then"), *split.rest) if left and split.rest else left or split.rest
        )
        if not move.problem and not _may_hold_a_field(matcher, move, split):
            return move
        doubtful = doubtful or move
    return doubtful


def _may_hold_a_field(matcher: Matcher, move: Proposal, split: Split) -> bool:
    """Whether an unquoted value runs on into the next field's label: "First name: Ada, Last name: King"."""
    is_quoted = any(word.is_literal and word.text == move.action.text for word in split.clause)
    labels = re.findall(r"(?:[,;]| and) ([^,;:]+):", move.action.text) if not is_quoted else []
    fields = {name_key(label) for one in matcher.controls if one.is_field for label in one.labels}
    return not fields.isdisjoint(map(name_key, labels))


def _is_doable(matcher: Matcher, split: Split) -> bool:
    move = next_move(matcher, split.rest)
    return move is not None and not move.problem


def _move_for(matcher: Matcher, clause: Words) -> Proposal | None:
    found = [(reading, move) for reading in readings(clause) for move in moves(matcher, reading)]
    if not found:
        return next((move for reading in readings(clause) for move in _uncovering(matcher, reading)), None)
    if any(reading.intent == "search" for reading, _ in found):  # the button alone would drop what is sought
        found = [(one, move) for one, move in found if one.intent != "aim" or _says_only(move, clause)]
    best = max(_strength(move) for _, move in found)
    (reading, move), *others = [(reading, move) for reading, move in found if _strength(move) == best]
    for other_reading, other in others:
        if other_reading.intent == "aim" and move.action.name in ("click", "expand", "type", "select"):
            if move.found and other.found and other.found.merit.name_length > move.found.merit.name_length:
                move = other  # "Open settings" rather than "Settings"
        elif _are_rivals(reading, move, other_reading, other):
            return replace(move, problem=f"this may mean to {_told(move)}, or to {_told(other)}")
    return _checked(move)


def _says_only(move: Proposal, clause: Words) -> bool:
    """Whether the clause is its control's name and no more."""
    length = sum(word.key not in ARTICLES for word in clause)
    return move.found is not None and move.found.merit.name_length == length


def _reworded_move_for(matcher: Matcher, clause: Words) -> Proposal | None:
    """With a verb set aside, every other word must be borne out by the page."""
    for plain, rewording in rewordings(clause):
        move = _move_for(matcher, plain)
        if move is None or move.found is None or move.target is None or move.target.control is None:
            continue
        merit = move.found.merit
        is_named = (
            merit.is_named
            or rewording.needs == "submit"
            or (move.target.is_field and rewording.needs != "label")
        )
        if merit.understood == 0 and is_named and _is_as_needed(move.target, move.action, clause, rewording):
            return move
    return None


def _is_as_needed(target: Candidate, action: Action, clause: Words, rewording: Rewording) -> bool:
    match rewording.needs:
        case "command":
            return target.role == "button" or is_action(target.label) or "WHICH" in rewording.plain
        case "choice":
            return action.name == "select" or target.role in (*CHECKED_ROLES, "option")
        case "link":
            return target.role in ("link", "tab") and not is_action(target.label)
        case "submit":
            return is_in_form_in_use(target) and not is_decisive(target.label)
        case "file":
            return bool(re.fullmatch(r"[A-Z]{3,4}|.+\.\w{2,4}", target.label))
        case "label" if rewording.pattern.startswith("TARGET") and action.name == "type":
            return _gives_text(target, clause, is_bare=rewording.pattern == "TARGET VALUE")
        case "label":
            return target.is_field
    return True


def _gives_text(field: Candidate, clause: Words, *, is_bare: bool) -> bool:
    """Whether a label that may be a verb is followed by its text: not so in "Email Bob" or "Reply to Bob"."""
    if is_bare:
        return clause[-1].is_literal or " " in name_key(field.label) or not clause[-1].text.isalpha()
    is_for_prose = is_of_the_kind(field, {"textarea"}) or name_key(field.label) == clause[0].key
    return not is_for_prose or any(word.key in ("as", "with") for word in clause)


def _strength(move: Proposal) -> _Strength:
    if move.found is None:  # a key or the browser, unless a control goes by exactly these words
        return _Strength(0, True, True, not move.problem, True, False, False)
    merit = move.found.merit
    is_exact = merit.quality >= Quality.REWORDED
    return _Strength(
        merit.understood,
        merit.is_named,
        merit.is_control,
        not move.problem,
        merit.is_shown,
        merit.is_on_top,
        is_exact,
    )


def _are_rivals(reading: Reading, move: Proposal, other_reading: Reading, other: Proposal) -> bool:
    """Otherwise the grammar's order decides, since both readings are after the same thing."""
    if (
        move.action == other.action
        or move.target is None
        or other.target is None
        or move.target is other.target
    ):
        return False
    return other_reading.intent == "aim" or (
        other_reading.intent == reading.intent and other_reading != reading
    )


def _told(move: Proposal) -> str:
    value = f' "{move.action.text}" in' if move.action.text else ""
    return f"{move.action.name}{value} {move.target}"


def _checked(move: Proposal) -> Proposal:
    candidates = move.found.candidates if move.found else []
    if len(candidates) > 1:
        return replace(move, problem=f"{len(candidates)} controls fit equally")
    if candidates and "disabled" in candidates[0].states and move.action.name != "hover":
        return replace(move, problem=f"{candidates[0]} is disabled")
    return move


def _uncovering(matcher: Matcher, reading: Reading) -> Iterator[Proposal]:
    """For "Delete in the Actions menu", where no Delete shows yet: open what should hold it."""
    if reading.intent in _FOR_A_FIELD and reading.target:
        field = matcher.find(reading.target, _FOLDED_AWAY)
        if field and len(field.candidates) == 1 and field.merit.is_named and not field.merit.understood:
            yield from acting_on(field, "expand")
    for name, place in _names_and_places(reading):
        is_a_menu = any(word.key in ("menu", "dropdown") for word in place)
        openers = Wanted(partial(_may_open, is_called_a_menu=is_a_menu), UNFOLDED.suits)
        found = matcher.find(place[1:], openers) if reading.intent != "aim" else None
        is_overflow = found is None
        if is_overflow:
            found = _overflow_of_row(matcher, name, place, openers)
        if found and len(found.candidates) == 1:
            node = found.candidates[0].node
            is_section = node.tag == "summary" or not (
                is_overflow or is_a_menu or "aria-haspopup" in node.attrs
            )
            then = () if is_section else (Word("click"), *name, *_IN_THE_MENU)
            yield Proposal(Action("expand", node.ref), found, then=then, is_on_the_way=True)


def _names_and_places(reading: Reading) -> Iterator[tuple[Words, Words]]:
    said = reading.target
    if reading.intent == "aim" and len(said) > 1 and is_action(said[0].text):
        yield (Word(said[0].text.title()),), (Word("for"), *said[1:])
    elif reading.intent in ("click", "open", "choose"):
        cuts = (at for at in range(1, len(said) - 1) if said[at].key in _HOLDING)
        if (at := next(cuts, 0)) and any(word.is_data for word in said[:at]):
            yield said[:at], said[at:]


def _overflow_of_row(matcher: Matcher, name: Words, row: Words, openers: Wanted) -> Found | None:
    """A row's "⋯", unless other rows show that control openly: then this row just lacks it."""
    key = name_key(text_of(name))
    if any(name_key(one.label) == key and matcher.around.record_of(one.node) for one in matcher.controls):
        return None
    found = (matcher.find((*overflow, *row), openers) for overflow in _OVERFLOWS)
    return next((one for one in found if one and matcher.around.record_of(one.candidates[0].node)), None)


def _may_open(one: Candidate, is_called_a_menu: bool) -> bool:
    if one.control is None or one.is_hidden or is_open(one.node) or one.control.closed:
        return False
    return opens_something(one.node) or (is_called_a_menu and one.role == "menuitem")
