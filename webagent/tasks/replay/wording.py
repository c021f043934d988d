"""What the words of a step say of the element that it acted on."""

import re
from collections.abc import Mapping

from readagent.lexical import terms
from webagent.targets.data import PLACEHOLDER, names_in, same, says
from webagent.targets.target import ORDINALS

_COUNTED = r"(?:row|item|line|result|entry|card) (?:number |no\.? )?"
POSITION = re.compile(rf"\b(?:{'|'.join(ORDINALS)}|top|last|bottom|\d+(?:st|nd|rd|th)|{_COUNTED}\d+)\b", re.I)
FROM_THE_END = re.compile(r"\b(?:last|bottom)\b", re.I)
_SUPERLATIVE = re.compile(
    r"\b(most|least|best|worst|fewest"
    r"|(cheap|dear|low|high|larg|small|bigg|new|old|lat|earli|long|short|soon|fast|near)est)\b",
    re.I,
)
_INSTRUCTION_WORDS = frozenset(terms("click button link page row"))


def telling_words(text: str) -> set[str]:
    telling = {term for term in terms(text) if len(term) > 2 or not term.isascii() or term.isdigit()}
    return telling - _INSTRUCTION_WORDS


def compares(wording: str, found: str) -> bool:
    """Whether it asks for the most or least of something, which what was `found` does not say of itself."""
    return any(not says(found, word[0]) for word in _SUPERLATIVE.finditer(wording))


def traceable(wording: str, variables: Mapping[str, str]) -> dict[str, str]:
    """The variables of a step whose values, if met on the page, can only have come from them."""
    own = {name: variables[name] for name in names_in(wording) if variables.get(name, "").strip()}
    literal = PLACEHOLDER.sub(" ", wording)
    counting = re.findall(rf"{_COUNTED}{PLACEHOLDER.pattern}", wording, re.IGNORECASE)  # as in "row {{n}}"
    return {
        name: value
        for name, value in own.items()
        if not says(literal, value) and sum(same(value, other) for other in own.values()) == 1
        if not (name in counting and value.isdigit())
    }
