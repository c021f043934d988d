"""What an English instruction may mean: its clauses, and each reading of a clause."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import lru_cache

from webagent.language.grammar import FORMS, NAME_THEN_VALUE, VERBS, Form, fits
from webagent.language.labels import names_an_action
from webagent.language.phrasing import ARTICLES, FIELDS, KINDS, PREPOSITIONS, PURPOSE, TEXT_NOUNS
from webagent.language.words import Word, Words, split_words, text_of
from webagent.targets.actions import key_combination
from webagent.targets.data import says

MAX_WORDS = 80  # a quotation is one word; anything longer is a story, not an instruction

_OPENERS = [
    split_words(opener)
    for opener in """please|now|then|next ,|first ,|first|finally|and|also|just|,|can you|could you|
    go ahead and|i want to|i need to|i would like to|i would like you to|i want you to|after that|
    afterwards|lastly|when done ,|when finished ,|once done ,|when you are done ,|i""".split("|")
]
_SEPARATORS = frozenset(["and", "then", ",", ";", "."])
_PLAIN_VERBS = frozenset("click press type enter select choose pick tick untick set open".split())
_AFTER_A_PLACE = _PLAIN_VERBS | frozenset("write put paste hit uncheck change".split())
_TYPING_VERBS = frozenset("type enter write paste input insert".split())
_VALUE_VERBS = _TYPING_VERBS | {"select", "choose", "pick", "set", "search"}
_LISTING_VERBS = frozenset("tick untick check uncheck select deselect".split())
_ARROWS = frozenset([">", "->", "→", "›", "»", ">>"])
_QUOTING = frozenset(["saying", "says", "reading"])  # the noun before them names a field
_SEARCHED_NOUNS = frozenset(("word", "words", "keyword", "keywords", "phrase", "term"))
_SUBMITS = re.compile(
    r"(?:(?:press|hit) (?:the )?(?:enter|return)(?: key)?(?: to [a-z ]+)?|submit(?: it)?|search)"
)
_ROW_WITH_BOTH = re.compile(r"\b(?:row|line|entry) (?:with|containing)(?: DATA)+(?: and(?: DATA)+)+$")
_DESCRIBES_A_VALUE = re.compile(
    r"(?:your|something|anything|today's|tomorrow's|the (?:current|cursor|caret))\b"
)
_NAMES_A_PLACE = re.compile(r" (?:in|on|for|under) the (?:\S+ ){0,4}(?:row|section|dialog|form)\b")
_WAYS = {way: way for way in ("up", "down", "left", "right", "top", "bottom")} | {
    "end": "bottom",
    "start": "top",
}
_TIMES = {"twice": 2, "two": 2, "three": 3, "four": 4, "five": 5} | {str(n): n for n in range(2, 21)}


@dataclass(frozen=True)
class Reading:
    """One way to read one clause."""

    intent: str  # as in the grammar; "aim" if the clause starts with a control's own words
    target: Words = ()
    value: str = ""
    value_words: Words = ()
    other: Words = ()
    enter: bool = False


@dataclass(frozen=True)
class Split:
    """One way to cut the first clause off an instruction."""

    clause: Words
    rest: Words = ()
    is_certain: bool = True  # False: `rest` is a clause only if the page has something by that name


def splits(words: Words) -> Iterator[Split]:
    """The whole as one clause, and then ever shorter first clauses."""
    words = without_openers(words)
    if len(words) > MAX_WORDS:
        return
    yield _counted(words)
    for at in reversed(range(1, len(words) - 1)):
        if words[at].key in _ARROWS:
            if not any(word.key in _ARROWS | _SEPARATORS for word in words[:at]):
                yield Split(_as_click(words[:at]), (Word("click"), *words[at + 1 :]))
        elif words[at].key in _SEPARATORS and words[at - 1].key not in _SEPARATORS:
            yield from _cut(words[:at], words[at:])


def first_clause(words: Words, page_text: str) -> Split:
    """The surest cut, for a reader that cannot try each one. Words that the page joins stay together."""
    whole, *others = list(splits(words)) or [Split(words)]
    for split in reversed(others):
        end = len(split.clause)
        joint = text_of(whole.clause[max(end - 1, 0) : end + 2])
        is_in_a_value = any(says(reading.value, joint) for reading in readings(whole.clause))
        is_only_enter = _SUBMITS.fullmatch(" ".join(word.key for word in split.rest))
        has_verbs = all(readings(part)[0].intent != "aim" for part in (split.clause, split.rest))
        if is_only_enter and any(reading.enter for reading in readings(whole.clause)):
            continue
        if (split.is_certain or has_verbs) and not is_in_a_value and not says(page_text, joint):
            return split
    return whole


def _cut(clause: Words, tail: Words) -> Iterator[Split]:
    rest = without_openers(tail[1:])
    if not rest or _names_one_row(clause, tail):
        return
    is_sequence = any(word.key in ("then", ";") for word in tail[: len(tail) - len(rest)])
    # In "Tick Ada and Search history", what follows is first taken for another box.
    is_listing = clause[0].key in _LISTING_VERBS and not is_sequence and rest[0].key not in _PLAIN_VERBS
    if is_listing and (rest[0].is_data or not _starts_with_verb(rest)):
        yield Split(clause, (*_verb_of(clause), *rest), is_certain=False)
    if _starts_with_verb(rest) or is_sequence:
        counted = _counted(clause)
        yield Split(counted.clause, (*counted.rest, Word("then"), *rest) if counted.rest else rest)
    elif not (rest[0].is_data or rest[0].key in ARTICLES) or names_an_action(rest[0].key):
        yield Split(clause, rest, is_certain=False)
    # In "Type the tags red, blue", what follows is more of the value, and not for wherever the cursor is.
    is_bare_value = len(rest) == 1 and _verb_of(clause)[-1].key in _TYPING_VERBS
    has_its_own_verb = _starts_with_verb(rest) or _has_an_object(rest)
    if not (is_listing or is_bare_value or has_its_own_verb):  # "Type A into B and C into D"
        yield Split(clause, (*_verb_of(clause), *rest), is_certain=False)


def _names_one_row(clause: Words, tail: Words) -> bool:
    """In "the row with Ada and Open", one row must have both."""
    said = " ".join("DATA" if word.is_data else word.key for word in (*clause, *tail))
    return not _starts_with_verb(tail[1:]) and bool(_ROW_WITH_BOTH.search(said)) and tail[0].key == "and"


def _verb_of(clause: Words) -> Words:
    """With the place before it, which holds for all that the verb does."""
    clause = _with_comma(clause)
    if comma := _comma(clause):
        return (*clause[: comma + 1], *_verb_of(clause[comma + 1 :]))
    return clause[:2] if clause[1:2] and clause[1].key in ("on", "off", "in", "to") else clause[:1]


def _starts_with_verb(words: Words) -> bool:
    if words[0].key in PREPOSITIONS and (comma := _comma(words)):
        words = words[comma + 1 :]
    return len(words) > 1 and words[0].key in VERBS


def _as_click(step: Words) -> Words:
    """The first step of a menu path, which may come with no verb."""
    named = next((one.target for one in readings(step) if one.intent in ("click", "open", "choose")), step)
    return (Word("click"), *named)


def _counted(words: Words) -> Split:
    """Cuts "Press Tab 3 times" into once, and twice more."""
    length = 1 if words[-1:] and words[-1].key == "twice" else 2
    if len(words) <= length + 1 or (length == 2 and words[-1].key != "times"):
        return Split(words)
    times, once = _TIMES.get(words[-length].key), words[:-length]
    if not times:
        return Split(words)
    return Split(once, once if times == 2 else (*once, Word(str(times - 1)), Word("times")))


def without_openers(words: Words) -> Words:
    """Without "please", "then" and the like."""
    for opener in _OPENERS:
        if len(words) > len(opener) and all(a.key == b.key for a, b in zip(words, opener, strict=False)):
            is_label = opener[0].key == "first" and len(opener) == 1 and words[1].key not in VERBS
            if not is_label:
                return without_openers(words[len(opener) :])
    if len(words) > 1 and words[-1].key in ("please", ",", "again"):
        return without_openers(words[:-1]) if words[-1].key != "again" or len(words) > 2 else words
    return words


def _comma(words: Words) -> int:
    """Where a place at the front ends, as in "In the row of Ada, click Edit"; 0 if there is none."""
    if words[0].key not in PREPOSITIONS:
        return 0
    commas = [at for at, word in enumerate(words[:-1]) if word.key == ","]
    verbs = [at for at in commas if words[at + 1].key in VERBS]
    return next(iter(verbs or commas), 0)


def _with_comma(words: Words) -> Words:
    """Gives "Under Size, pick Large" for "Under Size pick Large"."""
    if words[0].key not in PREPOSITIONS or _comma(words):
        return words
    verbs = (at for at in range(2, len(words) - 1) if words[at].text in _AFTER_A_PLACE and words[at].key)
    at = next((at for at in verbs if words[at - 1].key not in ARTICLES), 0)
    return (*words[:at], Word(",", gap=""), *words[at:]) if at else words


@lru_cache(256)
def readings(clause: Words) -> list[Reading]:
    """Every way to read a clause, in the grammar's order. The last takes its words as they stand."""
    if not clause:
        return []
    place: Words = ()
    clause = _with_comma(clause)
    if comma := _comma(clause):
        place, clause = (Word(clause[0].key), *clause[1:comma]), without_openers(clause[comma + 1 :])
    found = [reading for form in FORMS for reading in _readings_as(form, clause, place)]
    for at in range(2, len(clause) - 1):
        ending = " ".join(word.key for word in without_openers(clause[at + 1 :]))
        if clause[at].key in _SEPARATORS and _SUBMITS.fullmatch(ending):
            typing = (one for form in FORMS for one in _readings_as(form, clause[:at], place))
            found += [
                replace(one, enter=True)
                for one in typing
                if one.intent in ("type", "add", "add_one", "append", "search")
            ]
    verb = clause[0] if clause[0].is_literal else clause[0]._replace(text=clause[0].text.lower())
    return [*dict.fromkeys(found), Reading("aim", (verb, *clause[1:], *place))]


def _readings_as(form: Form, clause: Words, place: Words) -> Iterator[Reading]:
    for slots in fits(form, clause):
        target, said, purpose = (slots.get(name, ()) for name in ("TARGET", "VALUE", "PURPOSE"))
        value = _value(form, said, bool(target)) if said else form.value
        if value is None or any(word.key in _SEPARATORS for word in purpose):
            continue
        if form.pattern.endswith(NAME_THEN_VALUE) and any(
            word.key in ("into", "in", "to", "for", "on") for word in target[-1:]
        ):
            continue
        if "PLACE" in slots:
            if not _is_a_place(slots["PLACE"], said):
                continue
            target = (*target, *slots["PLACE"])
        if form.intent == "search" and target[:1] and target[0].key == "for":
            continue
        if form.pattern.startswith("(search for") and target and not _may_be_searched(target):
            continue  # in "Search for shoes in red", the colour is sought too
        is_bare_search = form.intent == "search" and not target and said[0] is clause[1]
        if is_bare_search and any(word.key == "for" for word in said):
            continue  # in "Search the shop for tea", the shop is not looked for
        if form.intent == "start" and target[0].key != "new":
            continue
        if form.intent == "check_all" and any(word.is_data or word.key in PREPOSITIONS for word in purpose):
            continue
        if form.intent == "wait_for" and any(word.is_data for word in purpose):
            continue  # the text would be looked for everywhere, not only there
        if (
            form.intent == "state"
            and clause[0].key in VERBS
            and not any(word.key == ":" for word in clause[1:4])
        ):
            continue
        if (
            form.intent == "click"
            and len(purpose) > 1
            and purpose[0].key in _VALUE_VERBS
            and _is_field(target)
        ):
            continue  # in "Use the Size dropdown to pick Large", a click would drop the value
        if place and not target:  # "In Notes, type hello"
            if form.intent in ("type", "search", "press", "scroll", "upload", "select_text", "replace"):
                yield Reading(form.intent, place[1:], value, said, slots.get("OTHER", ()))
            elif form.intent == "sort":
                yield Reading("sort", (Word(clause[0].key), *place), value, said)
            continue
        if form.intent == "sort":
            target = (Word(clause[0].key),)
        elif form.intent == "click_named" and not any(word.key in KINDS for word in target):
            continue
        if place and form.intent == "choose":  # "In the Size list, choose Large"
            yield Reading("select", place[1:], _value(form, target, True) or "", target)
        if purpose and form.intent.startswith("click"):
            place = (*place, PURPOSE, Word(purpose[0].key or purpose[0].text), *purpose[1:])
        intent = "click" if form.intent == "click_named" else form.intent
        yield Reading(intent, (*target, *place), value, said, slots.get("OTHER", purpose))


def _is_a_place(words: Words, value: Words) -> bool:
    """After a value. In "Lunch on Friday" it is more of the value, so it takes a noun such as "row"."""
    if words[0].key not in ("in", "on", "for", "under") or len(words) < 2:
        return False
    is_closed = value[-1].is_literal or (len(value) == 1 and value[0].text[-1].isdigit())
    return is_closed or _NAMES_A_PLACE.search(f" {text_of(words)}") is not None


def _may_be_searched(place: Words) -> bool:
    is_a_thing = place[0].key in ARTICLES or place[0].is_data or _is_field(place)
    is_a_thing |= any(word.key.startswith(("search", "filter")) for word in place)
    return is_a_thing and _SEPARATORS.isdisjoint(word.key for word in place)


def _is_field(target: Words) -> bool:
    return any(KINDS.get(word.key, frozenset()) & FIELDS for word in target)


def _value(form: Form, words: Words, has_target: bool) -> str | None:
    """The text that `words` stand for in this form; None if they cannot be its value."""
    match form.intent:
        case "press" | "click_with":
            keys = [word for word in words if word.key not in ("the", "key", "keys", "shortcut", "keyboard")]
            if form.pattern.startswith("PURPOSE") and len(text_of(keys)) == 1:
                return None  # "with the X" is a button
            return key_combination(text_of(keys)) or None
        case "scroll":
            return _WAYS.get(words[0].key) if len(words) == 1 else None
        case "goto":
            return words[0].text if len(words) == 1 and re.match(r"https?://|/", words[0].text) else None
        case "switch_tab" | "close_tab":
            return words[0].text if len(words) == 1 and words[0].text.isdecimal() else None
    if (literal := literal_in(words)) is not None:
        return literal
    if form.intent in ("select", "set", "deselect") and is_list_of_literals(words):
        return " | ".join(word.text for word in words if word.is_literal)
    if any(word.source in ("quotation", "selector") or word.text[:1] in ('"', "“") for word in words):
        return None
    return _unquoted(form, words, has_target)


def _unquoted(form: Form, words: Words, has_target: bool) -> str | None:
    """Without quotes, a value must not swallow a field's name or a second clause."""
    keys = [word.key for word in words]
    joined = [at for at, key in enumerate(keys) if key in _SEPARATORS]
    has_preposition = not {"in", "into", "as", "to", "from", "with", "for"}.isdisjoint(keys)
    if any(keys[at] == "then" or _starts_with_verb((*words[at + 1 :], Word(""))) for at in joined):
        return None
    if keys[0] == ":" or any(_has_an_object(words[at + 1 :]) for at in joined):
        return None
    if joined and has_preposition and form.intent != "sort":
        return None
    if keys[-1] == "next" and has_target:  # "next to"
        return None
    if form.intent == "replace" and has_preposition:
        return None
    if form.intent.startswith("wait"):
        if not {"is", "says", "shows", "to", "has"}.isdisjoint(keys):
            return None
        named = [word for word in words if word.key not in ARTICLES | TEXT_NOUNS and word.key not in KINDS]
        return text_of(named) if any(word.is_data for word in named) else None
    if form.intent == "search" and len(keys) > 2 and keys[0] == "the" and keys[1] in _SEARCHED_NOUNS:
        return text_of(words[2:])
    if form.intent == "type" and keys[0] in ARTICLES and keys[-1] == "," and keys.count(",") == 2:
        return text_of(words[keys.index(",") + 1 : -1])  # "your name, Ada, in"
    if form.intent == "set" and _NAMES_A_PLACE.search(text_of(words)):
        return None
    if form.intent in ("type", "set") and _DESCRIBES_A_VALUE.match(text_of(words)):
        return None
    if form.intent in ("type", "add", "add_one", "insert", "upload"):
        is_one_value = len(words) == 1 and words[0].is_data
        needs_marking = form.pattern.endswith(NAME_THEN_VALUE) or form.pattern.startswith(
            ("add", "use VALUE")
        )
        if (needs_marking or form.intent == "upload") and not is_one_value:
            return None
        if not has_target and (has_preposition or keys[0] in ARTICLES):
            return None
    return text_of(words)


def _has_an_object(words: Words) -> bool:
    """Whether they start as "download it" does, and so are a clause although we do not know the verb."""
    is_plain = len(words) > 1 and not words[0].is_data and words[0].key not in PREPOSITIONS
    return is_plain and names_an_action(words[0].key) and words[1].key in {*ARTICLES, "it", "them", "its"}


def literal_in(words: Words) -> str | None:
    """The one literal of `"x"`, `the word "x"` or `the "x" option`."""
    literals = [word for word in words if word.is_literal]
    others = [word for word in words if not word.is_literal]
    if len(literals) != 1 or literals[0].source == "selector":
        return None
    is_introduced = words[0].key in ARTICLES and len(others) <= 4 and literals[0].source == "quotation"
    are_nouns = not any(word.is_data or word.key in PREPOSITIONS | _SEPARATORS | _QUOTING for word in others)
    if all(word.key in ARTICLES | TEXT_NOUNS for word in others) and (not others or words[0].key in ARTICLES):
        return literals[0].text
    is_labelled = len(others) == 1 and others[0].key in TEXT_NOUNS and literals[0].source == "quotation"
    return literals[0].text if is_labelled or (is_introduced and are_nouns) else None


def is_list_of_literals(words: Words) -> bool:
    return sum(word.is_literal for word in words) > 1 and all(word.key in ("", ",", "and") for word in words)
