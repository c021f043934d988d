"""Whether what a page, its markup or a link calls a value is the field that is asked for."""

from collections.abc import Collection, Sequence
from urllib.parse import urlsplit

from readagent.lexical import stem
from webagent.extraction.field_names import name_terms, name_words
from webagent.extraction.fields import FORM_WORDS, WantedField
from webagent.extraction.slots import Slot

SAME, _WIDER, _NARROWER, _DESCRIBED, _MENTIONED = 1.0, 0.8, 0.7, 0.75, 0.5  # how well a name fits a field
_STYLE_WORDS = frozenset(name_terms("text label state size link section"))  # as in "text-center"


def name_fit(field: WantedField, name: str, context: Collection[str] = ()) -> float:
    """From 0 to 1: whether what a page calls `name` is the field. `context` is what the page is about."""
    named = name_terms(name.partition("(")[0] or name)
    if field.form in ("link", "image"):  # any column can hold one
        context = {*context, field.form}
    by_name = _fit(field.terms, named, field.described, context)
    if set(field.other_name) <= FORM_WORDS and not field.is_first:  # "the name of its manager"
        return by_name
    return max(by_name, _DESCRIBED * _fit(field.other_name, named, field.described, context))


def mention_fit(field: WantedField, name: str, context: Collection[str]) -> float:
    """Whether the description has all that a name tells: "Expiration date", for "When the bid expires"."""
    telling = set(name_terms(name)) - FORM_WORDS - set(context)
    return _MENTIONED if telling and telling <= {*field.described, *field.terms} else 0.0


def _fit(
    asked: Sequence[str], named: Sequence[str], described: Collection[str], context: Collection[str]
) -> float:
    wanted, offered = set(asked), set(named)
    if not wanted & offered:
        return 0.0
    if wanted == offered:
        return SAME
    lacking, extra = wanted - offered, offered - wanted
    if lacking - FORM_WORDS - set(context):
        return 0.0  # "Date" is no due date
    # "Order total" is a total, and "Total tax" is not.
    telling = [term for term in named if term in wanted or not (term in FORM_WORDS or term.isdigit())]
    if telling[-1] not in wanted and not extra <= set(described):
        return 0.0
    unexplained = extra - FORM_WORDS - set(described) - set(context)
    if lacking and unexplained:
        return 0.0
    return (_NARROWER if lacking else _WIDER) - 0.1 * min(len(unexplained), 2)


def class_fit(field: WantedField, name: str, context: Collection[str]) -> float:
    """From 0 to 1, for a class such as `card__author` or `locationphone`. Its last word says what it is."""
    by_name = _class_fit(field.terms, name, context)
    if set(field.other_name) <= FORM_WORDS:
        return by_name
    return max(by_name, _DESCRIBED * _class_fit(field.other_name, name, context))


def _class_fit(asked: Sequence[str], name: str, context: Collection[str]) -> float:
    wanted = [term for term in asked if term not in context] or asked[-1:]
    wanted = [term for term in wanted if term != "link"]
    wanted = [term for term in wanted if term not in FORM_WORDS] or wanted
    said = name_words(name)
    said = [word for word in said[:-1] if word != "by"] + said[-1:]  # `posted-by`, but not `sort-by-year`
    if not wanted or not all(any(spells(word, term) for word in said) for term in wanted):
        return 0.0
    if any(spells(said[-1], term) for term in wanted):
        return SAME
    return 0.0 if set(wanted) <= _STYLE_WORDS else 0.5


def spells(word: str, term: str) -> bool:
    """Markup runs words together and cuts them short: `postauthor`, `desc`, `cats`."""
    if name_terms(word) == (term,) or (len(term) > 3 and term in word):
        return True
    return len(stem(word)) > 2 and len(term) > len(word) + 2 and term.startswith(word.removesuffix("s"))


def link_fit(field: WantedField, slot: Slot) -> float:
    """Whether a link's words, or else its address, say what the field does: "Datasheet", or `/maps/`."""
    for asked, weight in ((field.terms, SAME), (field.described, _DESCRIBED)):
        wanted = set(asked) - {"link"}
        if wanted and wanted <= set(name_terms(slot.text)):
            return weight
    wanted = set(field.terms) - {"link"}
    return _MENTIONED if wanted and wanted <= set(_path_terms(slot)) else 0.0


def address_fit(field: WantedField, slots: Sequence[Slot]) -> float:
    """Whether each is a link into a folder of the field's name: `/author/ada`, or `/category/news`."""
    is_its_folder = len(field.terms) == 1 and all(field.terms[0] in _path_terms(slot)[:-1] for slot in slots)
    return _NARROWER if is_its_folder else 0.0


def _path_terms(slot: Slot) -> tuple[str, ...]:
    try:
        return name_terms(urlsplit(slot.link).path)
    except ValueError:
        return ()
