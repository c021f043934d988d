"""Which words of a description name a control, and how well."""

import re
from collections.abc import Iterator
from enum import IntEnum
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

from readagent.lexical import words as words_in
from webagent.language.grammar import VERBS
from webagent.language.labels import is_decisive, names_an_action
from webagent.language.phrasing import (
    ARTICLES,
    FILLERS,
    KINDS,
    LOOKS,
    PLACES,
    PREPOSITIONS,
    PURPOSE,
    UNLIKE,
    is_verb_for,
    sense_of,
    singular,
    terms_of,
    uses_of,
)
from webagent.language.words import Words, text_of
from webagent.ranker.matching.candidates import Candidate
from webagent.targets.data import UNSPACED, plain, says

MAX_NAME_WORDS = 30
SENTENCE = 7  # words
MAX_PARTLY_NAMED = 16  # words of a label that a few of them may stand for

_ORNAMENT = r"[^\w\x00-\x7f$€£¥₹]"
_LEFT_EDGE = rf"[^\w\s]+\s+|#(?=\d)|\*(?=\w)|[+<](?=[{UNSPACED}])|{_ORNAMENT}"
_RIGHT_EDGE = rf"\s+[^\w\s]+|[:*.!?]|(?<=[{UNSPACED}])>|{_ORNAMENT}"
_EDGES = re.compile(rf"^(?:{_LEFT_EDGE})+|(?:{_RIGHT_EDGE})+$")
_QUOTE_MARKS = re.compile(r"""(?<!\w)["']|["'](?!\w)""")
_COUNT = r"\d[\d.,]*[k+]?"
_BRACKETS = re.compile(r"\s*[(\[][^()\[\]]*[)\]]")
_SHORTCUT = re.compile(r"\s*(?:(?:ctrl|alt|shift|cmd|meta)\s?\+|[⌘⌥⇧⌃]).*$")
_PADDING = re.compile(r"\b(?:the|an?|my|your|our|this|now|please)\b(?! *$)|\b(?:now|here|please)$")
_LEADING = re.compile(
    r"^(?:(?:go|proceed|continue|back|return|switch|jump) to|view|show|see|open|read|visit|manage|browse|i)\s"
)
_PROMPT = re.compile(r"^(?:enter|type|write|leave|add|choose|select|pick)\s")
_TRAILING = re.compile(r"\s(?:changes?|files?|items?|selected|page|form|menu|us|address|number|text)$")
_OF_THIS = re.compile(r"\s(?:(?:to|of|for|on|in)\s)?this\s\w+$")  # "Edit this page"
_NEGATION = re.compile(
    r"\b(?:not?|never|don't|without|out|off|stop|confirm|repeat|re-?type|re-?enter|again)\b"
)
_SUPPLEMENT = re.compile(r"\b(?:extended|additional|extra|further|secondary)\b")
_NO_EDGE = FILLERS | PREPOSITIONS - {"in", "on"}  # of a name that is put in other words
_OTHER_MENUS = ("avatar", "bell", "gear", "funnel", "plus", "question mark")
_ACCOUNT = (("login",), ("logout",), ("register",))


class Quality(IntEnum):
    """How a control is named, from the weakest way to the surest."""

    BY_KIND = 0  # "the checkbox"
    BY_MARKUP = 1  # "the email field", for <input type=email>
    IN_PART = 2  # "the terms checkbox", for "I agree to the terms"
    BY_SYNONYM = 3  # "Log in", for "Sign in"
    SHORTENED = 4  # "Save", for "Save changes"; also an icon by its look
    REWORDED = 5  # "Place the order", for "Place order"
    EXACTLY = 6


class Naming(NamedTuple):
    quality: Quality
    used: tuple[int, ...]  # which of the words
    is_by_look: bool = False


class Setting(NamedTuple):
    """What a control's surroundings add to the ways of naming it."""

    is_in_record: bool = False
    row_texts: tuple[str, ...] = ()  # "Delete Ada" in Ada's row is also "Delete"
    title: str = ""  # "Repository name" under "New repository" is also "Name"


@lru_cache(200_000)
def name_key(text: str) -> str:
    """A name as data, without the marks that only adorn it: "Name *", "+ New", "Next »"."""
    text = plain(text).replace(" & ", " and ")
    return _EDGES.sub("", _QUOTE_MARKS.sub("", text)) or text


@lru_cache(200_000)
def wording_key(key: str) -> str:
    """The same for "Log out" and "logout", or "Place the order" and "Place order". "" for codes."""
    if not re.fullmatch(r"(?:[^\W\d_]|[ ,']|-(?=\w))+", key):
        return ""
    return singular(re.sub(r"[ ,'-]", "", _PADDING.sub("", key)))


@lru_cache(200_000)
def index_terms(text: str) -> frozenset[str]:
    """A name and a description can only match if they share one of these."""
    key = name_key(text)
    said = key.split()
    pairs = (singular(one + other) for one, other in pairwise(said))
    terms = [key, *terms_of(key), *sense_of(key), wording_key(key), *pairs, *map(singular, said)]
    return frozenset(filter(None, terms))


@lru_cache(200_000)
def is_action(label: str) -> bool:
    """Whether a label starts with a verb that does something, unlike the name of a page or a record."""
    return names_an_action(" ".join(sense_of(label)[:1]))


def is_destructive(label: str) -> bool:
    return any(
        word in ("delete", "trash", "destroy", "cancel", "discard", "disable") for word in sense_of(label)[:1]
    )


class _Span(NamedTuple):
    used: tuple[int, ...]
    key: str
    is_literal: bool
    is_proper: bool  # written as a name, rather than described: "Save", but "the save button"


class Namer:
    """One description, ready to be held against each candidate."""

    def __init__(self, words: Words, *, is_aim: bool, is_field: bool) -> None:
        self.words, self.is_aim = words, is_aim
        self._spans = [span for start in self._starts() for span in self._spans_from(start, is_field)]
        self.terms = {term for span in self._spans for term in index_terms(span.key)}
        if len(words) > 1 and not any(word.is_data and word.text.casefold() == "the" for word in words):
            self.terms.discard("the")  # it names nothing, and would have a third of a page's texts weighed
        self.may_name_by_verb = (
            is_field and bool(words) and not words[0].is_data and words[0].key not in FILLERS
        )
        pictured = (span for span in self._spans if not (is_aim and span.key in VERBS))  # "Tick" is no icon
        self.looks = [(span, LOOKS[span.key]) for span in pictured if span.key in LOOKS]

    def _starts(self) -> Iterator[int]:
        """A name stands before any preposition, unless only a kind does: "the link to Help"."""
        is_generic = True
        for at, word in enumerate(self.words[:1] if self.is_aim else self.words):
            yield at
            if word == PURPOSE or (
                word.key in PREPOSITIONS and not (is_generic and word.key in ("to", "for", "of", "with"))
            ):
                return
            is_generic &= word.key in FILLERS | PREPOSITIONS or word.key in KINDS or word.key in PLACES

    def _spans_from(self, start: int, is_field: bool) -> Iterator[_Span]:
        words = self.words
        has_article = (
            is_field or self.is_aim or any(word.key in ARTICLES or word.key == "'s" for word in words[:start])
        )
        for end in range(start + 1, min(len(words), start + MAX_NAME_WORDS) + 1):
            said = words[start:end]
            key = name_key(text_of(said))
            if key and not (end < len(words) and words[end].key == "'s"):
                is_proper = not has_article or any(word.is_data for word in said)
                yield _Span(tuple(range(start, end)), key, any(word.is_literal for word in said), is_proper)

    def namings(self, candidate: Candidate, setting: Setting) -> Iterator[Naming]:
        names = {name_key(label) for label in candidate.labels}
        exact = {form for name in names for form in (name, _without_count(name, candidate, setting))}
        trimmed = {form for name in exact for form in _trimmed(name, candidate, setting)}
        trimmed |= set(map(name_key, candidate.asides))
        shortened = {form for name in exact | trimmed for form in _shortened(name, candidate, setting)}
        # What names one record of many is data through and through.
        is_data = setting.is_in_record and not candidate.is_field and not is_action(candidate.label)
        for span in self._spans:
            if span.key in exact:
                yield Naming(Quality.EXACTLY, span.used)
            elif span.key in trimmed:
                yield Naming(Quality.SHORTENED, span.used)
            elif not (is_data and span.is_proper) and (
                quality := self._loosely(span, candidate, exact, trimmed | shortened)
            ):
                yield Naming(quality, span.used)
            elif _starts_long_label(span, candidate) and not (
                candidate.is_field and setting.is_in_record and span.is_literal
            ):
                yield Naming(Quality.IN_PART, span.used)
        for name in exact | trimmed | shortened:
            if used := self._with_gaps(name):
                yield Naming(Quality.REWORDED if name in exact else Quality.SHORTENED, used)
        yield from self._by_look(candidate, setting)

    def _loosely(self, span: _Span, candidate: Candidate, exact: set[str], short: set[str]) -> Quality | None:
        said = [self.words[at] for at in span.used]
        if span.is_literal:  # only the words round it may differ
            literals = [word.text for word in said if word.is_literal]
            holding = (name for name in exact if all(says(name, literal) for literal in literals))
            is_same = len(said) > len(literals) and any(
                sense_of(name) == sense_of(span.key) for name in holding
            )
            return Quality.REWORDED if is_same else None
        wording = wording_key(span.key)
        if wording and wording in map(wording_key, exact):
            return Quality.REWORDED
        if span.key in short or (wording and wording in map(wording_key, short)):
            return Quality.SHORTENED
        if any(word.key in _NO_EDGE for word in (said[0], said[-1])):
            return None
        sense = sense_of(span.key)
        may_differ = not span.is_proper or candidate.is_field or len(sense) > 1 or sense in _ACCOUNT
        if sense and may_differ and sense in map(sense_of, exact | short):
            return Quality.BY_SYNONYM
        if candidate.is_field and span.used == (0,) and any(is_verb_for(span.key, name) for name in exact):
            return Quality.BY_SYNONYM
        if span.is_proper or self.is_aim or all(_is_everyday(word.key) for word in said):
            return Quality.BY_MARKUP if wording and _markup_says(candidate, span, is_whole=True) else None
        if any(_is_part_of(span.key, name, candidate) for name in exact):
            return Quality.IN_PART
        return Quality.BY_MARKUP if _markup_says(candidate, span, is_whole=False) else None

    def _with_gaps(self, name: str) -> tuple[int, ...]:
        """The words of "Add to basket" in "Add the kettle to the basket": all of them, and in order."""
        wanted = [word for word in name.split() if word not in FILLERS and word not in ("to", "as", "now")]
        starts = {span.used[0] for span in self._spans}
        used: list[int] = []
        for at, word in enumerate(self.words):
            if word == PURPOSE or len(used) == len(wanted):
                break
            if (used or at in starts) and self._is_same_word(at, wanted[len(used)]):
                used.append(at)
        if len(wanted) < 2 or len(used) < len(wanted) or not (self.is_aim or is_action(name)):
            return ()
        return tuple(used)

    def _is_same_word(self, at: int, wanted: str) -> bool:
        word = self.words[at]
        key = name_key(word.text)
        return key == wanted or (
            not word.is_data and bool(sense_of(key)) and sense_of(key) == sense_of(wanted)
        )

    def _is_the_purpose(self, label: str) -> bool:
        """As "New issue" is in "the plus to create a new issue"."""
        starts = (at + 1 for at, word in enumerate(self.words) if word.key == "to" or word == PURPOSE)
        purposes = (sense_of(text_of(self.words[start:])) for start in starts)
        sense = sense_of(label)
        return bool(sense) and any(purpose[: len(sense)] == sense for purpose in purposes)

    def _is_before_a_kind(self, span: _Span) -> bool:
        return any(word.key in KINDS for word in self.words[span.used[-1] + 1 :][:1])

    def _by_look(self, candidate: Candidate, setting: Setting) -> Iterator[Naming]:
        if candidate.is_hidden or candidate.control is None or candidate.control.typed:
            return
        icon = candidate.icon.split()
        shown = {LOOKS.get(word) for word in (*icon, candidate.icon, plain(candidate.node.text()))} - {None}
        shown |= {f"{way} arrow" for way in icon if "arrow" in shown}
        has_words = candidate.shows_words
        does = {*icon, *([] if has_words or candidate.is_field else words_in(candidate.label))}
        is_illustrated = has_words and bool(self.looks) and candidate.has_picture  # a pencil before "Edit"
        if is_illustrated and not shown:
            does |= set(words_in(candidate.label)[:1])
        for span, look in self.looks:
            if UNLIKE.get(look) in icon:
                continue
            is_it = look in shown or not does.isdisjoint(uses_of(look))
            if look == "three dots" and not (has_words or shown or is_it) and _opens_a_menu(candidate):
                yield Naming(
                    Quality.IN_PART, span.used
                )  # its picture has no name, so any that has comes first
            # In a row that is named, a cross removes it.
            if look == "x" and setting.is_in_record and not shown:
                names_a_row = any(word.is_data for word in self.words[span.used[-1] + 1 :])
                is_it |= names_a_row and not does.isdisjoint(uses_of("trash"))
            if is_it and not span.is_proper and self._is_the_purpose(candidate.label):
                yield Naming(Quality.REWORDED, span.used)
            elif look in shown and not (has_words and span.is_proper):
                yield Naming(Quality.SHORTENED, span.used, is_by_look=True)
            elif is_it and not (has_words and span.is_proper):
                yield Naming(Quality.BY_SYNONYM, span.used, is_by_look=True)
        if icon and not has_words and not candidate.is_field:
            uses = {*icon, *(use for look in shown if look and not candidate.labels for use in uses_of(look))}
            for span in self._spans:
                if span.key in KINDS and not self._is_before_a_kind(span):
                    continue  # "the link icon" names a picture, but "the link" does not
                if (span.key in uses or span.key == candidate.icon) and not (
                    span.is_proper and candidate.labels
                ):
                    yield Naming(Quality.BY_SYNONYM, span.used, is_by_look=True)


def _opens_a_menu(candidate: Candidate) -> bool:
    is_for_something_else = any(
        not uses_of(look).isdisjoint(words_in(candidate.label)) for look in _OTHER_MENUS
    )
    is_a_menu = candidate.node.attrs.get("aria-haspopup") in ("menu", "true") or "menu" in words_in(
        candidate.label
    )
    return is_a_menu and not is_for_something_else


def _is_everyday(key: str) -> bool:
    return key in FILLERS or key in PREPOSITIONS or key in KINDS or key in PLACES


def _without_count(name: str, candidate: Candidate, setting: Setting) -> str:
    """ "Issues 12" and "3 Closed" count something. "Sprint 2" does not."""
    if counted := re.fullmatch(rf"(.+?) ?\({_COUNT}\)", name):
        return name if setting.is_in_record else counted[1]
    if counted := re.fullmatch(rf"(.+?) {_COUNT}", name):
        is_badge = any(re.fullmatch(_COUNT, inner.text()) for inner in candidate.node.below())
        return counted[1] if is_badge or counted[1].endswith("s") or candidate.role == "tab" else name
    counted = re.fullmatch(rf"{_COUNT} (\D+)", name)
    return counted[1] if counted and candidate.role in ("link", "tab") and not setting.is_in_record else name


def _trimmed(name: str, candidate: Candidate, setting: Setting) -> Iterator[str]:
    """A label without its remarks. Even a quotation may leave these out."""
    remarks = " ".join(_BRACKETS.findall(name))
    is_of_a_record = setting.is_in_record and not candidate.is_field and not is_action(name)
    if remarks and not is_of_a_record and not is_decisive(remarks):
        yield name_key(_BRACKETS.sub("", name))
    yield _SHORTCUT.sub("", name)
    if candidate.is_field and candidate.role not in ("checkbox", "radio", "switch"):
        yield from map(name_key, re.split(r" or |\s?/\s?", _BRACKETS.sub("", name)))
        caption, _, advice = name.partition(": ")  # "Notes: you may use Markdown here"
        if len(advice.split()) > 2 and not _NEGATION.search(advice):
            yield caption
    for text in map(name_key, setting.row_texts):
        is_its_verb = name.startswith(text) and is_action(text)  # "Undo rename", in a row that has an "Undo"
        if text != name and says(name, text) and not is_its_verb:
            yield name_key(re.sub(r"\s(?:for|of|to|from|on)$", "", " ".join(name.replace(text, "").split())))


def _shortened(name: str, candidate: Candidate, setting: Setting) -> Iterator[str]:
    """A label without the words that add nothing to it."""
    whole, name = name, " ".join(_PADDING.sub("", name).split())
    short = (_PROMPT if candidate.is_field else _LEADING).sub("", name)
    yield short
    if answer := re.fullmatch(r"(yes|no), (.+?)(?: it)?", name):
        yield from answer.groups()
    if is_destructive(name):  # "Delete" is never short for "Delete account"
        return
    yield _TRAILING.sub("", short)
    yield _OF_THIS.sub("", whole)
    if candidate.is_field:
        yield re.sub(r" (?:to|as|for|on)$", "", short)  # "Move to"
    if sense_of(name) in (("accept", "all"), ("reject", "all")):
        yield name.split()[0]
    said, title = short.split(), terms_of(setting.title)
    if len(said) > 1 and candidate.is_field and terms_of(said[0]) <= title and not _NEGATION.search(said[0]):
        yield " ".join(said[1:])
    elif (
        len(said) > 1
        and candidate.role == "button"
        and len(sense_of(name)) > 1
        and is_action(name)
        and terms_of(" ".join(said[1:])) <= title
    ):
        yield said[0]


def _is_part_of(said: str, name: str, candidate: Candidate) -> bool:
    """Whether the label has these words, and none besides that would turn it into something else."""
    if not terms_of(said) or not terms_of(said) <= terms_of(name):
        return False
    if not candidate.is_field and len(name.split()) > MAX_PARTLY_NAMED:
        return False
    if not set(_NEGATION.findall(name)) <= set(_NEGATION.findall(said)):
        return False
    if candidate.is_field:
        return True
    extra = [word for word in sense_of(name) if word not in sense_of(said)]
    is_another_action = is_action(name) and (sense_of(name)[0] in extra or is_destructive(name))
    return not is_another_action and (not is_action(name) or not is_decisive(" ".join(extra)))


def _starts_long_label(span: _Span, candidate: Candidate) -> bool:
    """Nobody writes out a whole sentence beside a checkbox, and a page may cut a long name short."""
    name = plain(candidate.label)
    if name.endswith("...") and len(name) > 15 and span.key.startswith(name[:-3].rstrip()):
        return span.is_literal
    is_sentence = len(name.split()) >= SENTENCE and candidate.role in ("checkbox", "switch")
    is_its_start = len(span.key.split()) >= 3 and name.startswith(f"{span.key} ")
    return is_sentence and is_its_start and _is_part_of(span.key, name, candidate)


def markup_of(candidate: Candidate) -> str:
    """What its author calls a field, or a control that has no label."""
    control, attrs = candidate.control, candidate.node.attrs
    if control is None or candidate.is_hidden:
        return ""
    if not control.is_field:
        return "" if candidate.labels else f"{control.label} {control.hint}"
    kind = {"tel": "phone number", "email": "email address"}.get(attrs.get("type", ""), control.role)
    is_search = control.role == "searchbox" or attrs.get("name") in ("q", "query")
    name = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", attrs.get("name") or attrs.get("id", ""))
    return f"{kind} {name} {'search' if is_search else ''}"


def is_supplemented_as(said: str, field: Candidate, supplement: Candidate) -> bool:
    """Whether markup gives the name to a field that only adds to this one, as a body does to a subject."""
    terms = terms_of(said)
    is_supplement = bool(_SUPPLEMENT.search(plain(supplement.label)))
    is_named = terms <= terms_of(markup_of(supplement)) and not terms <= terms_of(supplement.label)
    return is_supplement and is_named and not terms.isdisjoint(terms_of(markup_of(field)))


def _markup_says(candidate: Candidate, span: _Span, *, is_whole: bool) -> bool:
    if _NEGATION.search(plain(candidate.label)):  # "Confirm email" is not the email field
        return False
    if _SUPPLEMENT.search(plain(candidate.label)):  # it adds to the field that a person means by the name
        return False
    if is_whole:
        names = (re.sub(r"[\W_]", "", candidate.node.attrs.get(name, "")).lower() for name in ("name", "id"))
        is_unlabelled = not candidate.labels or "placeholder" in candidate.node.attrs
        return bool(markup_of(candidate)) and is_unlabelled and wording_key(span.key) in map(singular, names)
    return terms_of(span.key) <= terms_of(markup_of(candidate))
