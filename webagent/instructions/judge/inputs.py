"""What the judge reads: two runs of words, each word marked by how well the other run bears it out."""

import re
from collections.abc import Iterable, Sequence
from enum import IntEnum
from itertools import pairwise
from typing import NamedTuple

from readagent.lexical import STOPWORDS, stem, terms, words
from webagent.instructions.evidence import OWN, Candidate, Fact
from webagent.ranker.vectors import word_vectors
from webagent.targets.data import phrase
from webagent.targets.elements import Element
from webagent.targets.names import fit

MASKS = "¶§†"  # these stand for quotations and variables, whose words must not sway the judge
_ALIKE = 0.5  # the cosine of two words
_OWN_WORDS, _OTHER_WORDS = 14, 7  # that are read of a fact
_MAX_FACTS = 9


class Match(IntEnum):
    NONE = 0
    ALIKE = 1
    AROUND = 2  # the word stands near the control
    OWN = 3


class Token(NamedTuple):
    text: str
    match: Match


class Pair(NamedTuple):
    said: list[Token]
    shown: list[Token]
    summary: tuple[int, int, int]  # see `_summary`


def pair_of(candidate: Candidate) -> Pair:
    """A sentence, word for word, beside what the page says of a control."""
    sentence = candidate.sentence
    literals = dict(zip((word.text for word in sentence.words if word.is_literal), MASKS, strict=False))
    own, around = [_look_of(candidate.element)], list[str]()
    facts = [fact._replace(text=_masked(fact, literals)) for fact in candidate.facts if fact.text]
    told = [fact for fact in facts if fact.is_essential or _is_spoken_of(fact, sentence.terms)]
    for fact in list({fact.text: fact for fact in reversed(told)}.values())[::-1][:_MAX_FACTS]:
        if fact.kind in OWN:
            own += [
                *([fact.kind] if fact.kind != "name" else []),
                *_excerpt(fact.text, sentence.terms, _OWN_WORDS),
                ";",
            ]
        else:
            around += [
                fact.kind,
                *fact.column.split()[:2],
                ":",
                *_excerpt(fact.text, sentence.terms, _OTHER_WORDS),
            ]
    said = [literals.get(word.text, MASKS[-1]) if word.is_literal else word.text for word in sentence.words]
    for at, (word, following) in enumerate(pairwise(said)):
        if (word, following) == ("next", "to"):  # which does not speak of a Next link
            said[at] = "adjacent"
    marked = _marked(said, own, around)
    phrasing = [token for at, token in enumerate(marked) if at not in candidate.missing]
    name = next((fact.text for fact in facts if fact.kind == "name"), "")
    return Pair(marked, _marked(own + around, said), _summary(phrasing, _marked(name.split(), said)))


def pair_of_texts(question: str, first: str, second: str) -> Pair:
    """`question` is a word that tells the judge what is asked about the two."""
    one, other = first.split()[:_OWN_WORDS], _excerpt(second, frozenset(terms(first)), 2 * _OWN_WORDS)
    said, shown = _marked(one, other), _marked(other, one)
    return Pair([Token(f"{question} ?", Match.NONE), *said], shown, _summary(said, shown))


def _summary(said: Sequence[Token], name: Sequence[Token]) -> tuple[int, int, int]:
    """The sentence's unexplained words, its verb's match, and the name's unsaid words."""

    def unexplained(tokens: Sequence[Token]) -> int:
        return min(sum(token.match == Match.NONE and bool(terms(token.text)) for token in tokens), Match.OWN)

    is_unsaid = all(token.match == Match.NONE for token in name)
    return (
        unexplained(said[1:]),
        said[0].match if said else 0,
        Match.OWN if is_unsaid else min(unexplained(name), 2),
    )


def _look_of(element: Element) -> str:
    if element.is_typed and element.node.tag != "input":
        return "editor"
    is_wordless = element.control and not element.is_field and not any(map(str.isalpha, element.node.text()))
    return "icon" if is_wordless and element.role != "link" and element.node.tag != "input" else element.role


def _masked(fact: Fact, literals: dict[str, str]) -> str:
    text = fact.text
    for literal, mask in literals.items():
        text = mask if fit(text, literal) else phrase(literal).sub(f" {mask} ", text)
    return text


def _is_spoken_of(fact: Fact, spoken: frozenset[str]) -> bool:
    return not spoken.isdisjoint(terms(fact.text)) or any(mask in fact.text for mask in MASKS)


def _excerpt(text: str, spoken: frozenset[str], length: int) -> list[str]:
    """So many of its words, round the first that the sentence has too."""
    found = text.split()
    first = next((at for at, word in enumerate(found) if word in MASKS or spoken & {*terms(word)}), 0)
    start = max(0, min(first - length // 2, len(found) - length))
    return found[start : start + length]


def _marked(run: Sequence[str], own: Sequence[str], around: Sequence[str] = ()) -> list[Token]:
    own_stems, around_stems = _stems(own), _stems(around)
    content = [word for word in words(" ".join(own)) if word not in STOPWORDS]
    vectors = word_vectors(content or [""])

    def match(text: str) -> Match:
        stems = _stems([text])
        if stems and stems <= own_stems:
            return Match.OWN
        if stems and stems <= around_stems:
            return Match.AROUND
        parts = [word for word in words(text) if word not in STOPWORDS]
        return Match.ALIKE if parts and (word_vectors(parts) @ vectors.T).max() >= _ALIKE else Match.NONE

    return [Token(text, match(text)) for text in run]


def _stems(run: Iterable[str]) -> set[str]:
    """With "e-mail" as "email"."""
    texts = (re.sub(r"(?<=\b\w)-", "", text) for text in run)
    return {stem(word) for text in texts for word in ([text] if text in MASKS else words(text))}
