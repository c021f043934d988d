"""What is said about a control besides its name: its kind, its number, and where it stands."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass, field, replace
from itertools import groupby

from webagent.language.phrasing import (
    ADJECTIVES,
    ARTICLES,
    FILLERS,
    KINDS,
    LOGIC,
    PLACES,
    PREPOSITIONS,
    PURPOSE,
    SIDES,
    ordinal,
)
from webagent.language.words import Word, Words

# How a qualifier stands to the name, where no preposition says so.
BEFORE_NAME, AFTER_NAME, OWNER = "before the name", "after the name", "owner"
_PURPOSES = frozenset("save confirm continue submit finish proceed close cancel apply publish send".split())
_WEAK = frozenset(["of", "to", "on", "at", "in", "by"])  # "next to", "to the left of", "on top of"


@dataclass
class Qualifier:
    """Such as "in the second row", "next to Ada", or the "billing" of "the billing city"."""

    relation: str
    name: list[Word] = field(default_factory=list)  # what must be found on the page
    places: set[str] = field(default_factory=set)
    sides: set[str] = field(default_factory=set)
    number: int | None = None  # of the row
    has_article: bool = False

    @property
    def is_data(self) -> bool:
        """Whether it names one thing, as "Ada" and "for bob" do, and "for the project" does not."""
        is_bare = not self.has_article and self.relation not in (BEFORE_NAME, AFTER_NAME)
        return bool(self.name) and (is_bare or any(word.is_data for word in self.name))


@dataclass
class Description:
    kinds: set[str] = field(default_factory=set)
    number: int | None = None  # among the controls that fit
    qualifiers: list[Qualifier] = field(default_factory=list)
    purpose: Words = ()
    is_understood: bool = True
    name_length: int = 0  # in words, without articles
    is_proper: bool = False  # the name is written as one: capitalised, quoted or a code
    is_indirect: bool = False  # the name follows a preposition: "the link to Help"

    @property
    def sides(self) -> set[str]:
        return {side for qualifier in self.qualifiers if not qualifier.is_data for side in qualifier.sides}


def describe(words: Words, named: Collection[int], *, is_aim: bool = False) -> Description:
    """`named`: which of the words are the control's name. In an aim, an object follows it: "Delete Ada"."""
    start = min(named, default=len(words))
    end = _purpose_starts(words, max(named, default=0))
    description = Description(purpose=words[end + 1 :])
    description.is_understood = not any(word.key in ("and", "then", ";", "not") for word in words[end:])
    description.name_length = sum(words[at].key not in ARTICLES for at in named)
    description.is_proper = any(words[at].is_data for at in named)
    description.is_indirect = bool(named) and any(word.key in PREPOSITIONS for word in words[:start])
    is_described = any(word.key in ARTICLES or word.key == "'s" for word in words[:start])
    for relation, run in _runs(words[:end], named):
        is_head = relation in (BEFORE_NAME, AFTER_NAME) and not (is_aim and relation == AFTER_NAME)
        has_article = any(word.key in ARTICLES for word in run) or (is_head and is_described)
        qualifier = Qualifier(relation, has_article=has_article)
        if is_head:
            run = _take_kinds(run, description, qualifier)
        _fill(qualifier, run)
        _add(description.qualifiers, qualifier)
    description.is_understood &= LOGIC.isdisjoint(
        word.key for qualifier in description.qualifiers for word in qualifier.name
    )
    return description


def _purpose_starts(words: Words, after: int) -> int:
    for at in range(after + 1, len(words) - 1):
        word, verb = words[at], words[at + 1]
        is_verb = (
            not verb.is_data and verb.key not in ARTICLES and (at + 2 < len(words) or verb.key in _PURPOSES)
        )
        is_to = word.key == "to" and words[at - 1].key not in ("next", "belonging", "close", "adjacent")
        if word == PURPOSE or word.key == "so" or (is_to and is_verb):
            return at
    return len(words)


def _runs(words: Words, named: Collection[int]) -> Iterator[tuple[str, list[Word]]]:
    """The words between prepositions, each run with the preposition before it."""
    relation, run = BEFORE_NAME, list[Word]()
    for at, word in enumerate(words):
        if at in named:
            yield relation, run
            relation, run = AFTER_NAME, []
        elif word.key == "'s":
            yield OWNER, run
            run = [Word("the")]
        elif word.key in PREPOSITIONS or word.key in (",", ":", "."):
            if run or relation not in PREPOSITIONS or word.key not in _WEAK:
                yield relation, run
                relation, run = word.key if word.key in PREPOSITIONS else "in", []
        else:
            run.append(word)
    yield relation, run


def _take_kinds(run: list[Word], description: Description, qualifier: Qualifier) -> list[Word]:
    """Note the kind and number among the words round the name. Returns the others."""
    left = []
    for at, word in enumerate(run):
        following = run[at + 1].key if at + 1 < len(run) else ""
        is_plain = qualifier.has_article or not word.is_data  # "Click Add Link" names no kind
        if word.key in KINDS and is_plain:
            description.kinds.add(
                "checkbox" if word.key == "box" and run[at - 1].key in ("check", "tick") else word.key
            )
        elif ordinal(word.key) and qualifier.relation == BEFORE_NAME and (is_plain or word.key[0].isdigit()):
            description.number = ordinal(word.key)
        elif word.key == "top" and PLACES.get(following) == "row" and qualifier.relation == BEFORE_NAME:
            description.number = 1
        elif (word.key, following) in (("text", "area"), ("drop", "down")):
            description.kinds.add("textarea" if word.key == "text" else "dropdown")
        elif word.key in ADJECTIVES and qualifier.has_article and not word.is_data:
            continue
        elif not (
            word.key in ("text", "check", "tick", "down") and (following in KINDS or description.kinds)
        ):
            left.append(word if is_plain else word._replace(source="quotation"))
    return left


def _fill(qualifier: Qualifier, run: list[Word]) -> None:
    """Peel the everyday words off both ends of the run. What is left is its name."""
    keys = [word.key for word in run if word.key not in FILLERS and word.key != "number"]
    if len(keys) == 2 and keys[0] in ("row", "line") and run[-1].text.lstrip("#").isdecimal():
        qualifier.places, qualifier.number = {"row"}, int(run[-1].text.lstrip("#"))
        return
    while run and _note(qualifier, run[0], is_last=False):
        run.pop(0)
    length = len(run)
    # In "the Group field", the noun has been said, so a word with a capital is a name.
    while run and not (len(run) < length and run[-1].is_data) and _note(qualifier, run[-1], is_last=True):
        run.pop()
    qualifier.name = run


def _note(qualifier: Qualifier, word: Word, *, is_last: bool) -> bool:
    key = word.key
    if key in FILLERS:
        return not (word.is_data and key == "a")  # "Plan A"
    if word.is_data and not (qualifier.has_article and is_last and key in PLACES) and not ordinal(key):
        return False
    if key in ("end", "start", "beginning") and qualifier.relation == "at":  # but not "the end date"
        qualifier.places.add("section")
    elif key in PLACES:
        qualifier.places.add(PLACES[key])
    elif sides := {SIDES[part] for part in key.split("-") if part in SIDES}:
        qualifier.sides |= sides
    elif ordinal(key) and not is_last:
        qualifier.number = ordinal(key)
    else:
        return key in ("open", "main", "same", "current") or (key in KINDS and is_last)
    return True


def _add(qualifiers: list[Qualifier], qualifier: Qualifier) -> None:
    """Joins "in the row" and "of Ada" into one qualifier."""
    last = qualifiers[-1] if qualifiers else None
    if last and not last.name and qualifier.relation in ("of", "for", "with", "containing", "whose", "where"):
        if last.sides and not last.places and qualifier.name:  # "to the left of Ada"
            qualifier.relation = next(iter(last.sides))
            qualifiers.pop()
        elif last.places and last.number is None and qualifier.name:
            has_cells = "row" in last.places and qualifier.relation in ("with", "containing")
            qualifier.has_article |= "row" not in last.places  # "the list of users"
            qualifier.places |= last.places
            qualifier.sides |= last.sides
            qualifier.relation = qualifier.relation if qualifier.relation == "containing" else "in"
            qualifiers[-1:] = _one_for_each_cell(qualifier) if has_cells else [qualifier]
            return
    if qualifier.name or qualifier.places or qualifier.sides or qualifier.number is not None:
        qualifiers.append(qualifier)


def _one_for_each_cell(row: Qualifier) -> list[Qualifier]:
    """The row "with Ada and Open" must have both."""
    parts = [list(run) for is_and, run in groupby(row.name, lambda word: word.key == "and") if not is_and]
    are_names = len(parts) > 1 and all(word.is_data for part in parts for word in part)
    return [replace(row, name=part) for part in parts] if are_names else [row]
