"""Cases as lists of pairs to choose from, with the near misses that can be made of them."""

import random
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace

from benchmarks.judge.corpus import Case, Sample
from readagent.lexical import terms
from webagent.instructions.clauses import splits
from webagent.instructions.evidence import Candidate, Fact, Sentence, candidates_of
from webagent.instructions.judge.inputs import Match, Pair, pair_of, pair_of_texts
from webagent.instructions.judge.model import Encoded, encode
from webagent.instructions.learned import shortlist, verbs_for
from webagent.instructions.words import Word, Words, split_words, text_of
from webagent.page.tree import Node
from webagent.ranker.ranking import Ranker
from webagent.targets.elements import Element, element_of

QUOTING = 0.3  # the share of sentences whose data is put in quotation marks
SPOILING = 0.12  # the share that also yield each kind of near miss
_REFUSALS = ["Do not", "Don't", "Never", "Make sure you do not", "There is no need to", "Verify that you can"]
_CLICKS = ["Click {}", "Click {}", "Press the {} button", "{}", "Hit {}"]
_BYSTANDERS = [
    "Manager",
    "Reports to",
    "Parent",
    "Invited by",
    "Replaces",
    "Deputy",
    "Related to",
    "Blocked by",
]


@dataclass
class Option:
    encoded: Encoded
    verbs: tuple[str, ...]
    right: tuple[str, ...] = ()  # those of its verbs that do what was asked
    hardness: float = 0  # how much a wrong one looks right


@dataclass
class Example:
    options: list[Option]
    value: tuple[int, int] | None = None  # its first and last word


def clause_of(sentence: str) -> Words:
    """Up to its "and press Enter", as the product cuts it."""
    whole = split_words(sentence)
    return min((cut.clause for cut in splits(whole) if cut.is_certain), key=len, default=whole)


def examples_of(sample: Sample, rng: random.Random) -> Iterator[Example]:
    ranker = Ranker(sample.layout, None)
    for case in sample.cases:
        whole, clause = split_words(case.sentence), clause_of(case.sentence)
        if clause[-1] != whole[-1]:
            if not case.enter:
                continue
            case = replace(case, enter=False) if "search" not in terms(text_of(clause)) else case
        if rng.random() < QUOTING:
            clause = _quoted(clause, case, sample)
        yield from _examples(ranker, Sentence(clause), case, sample, rng)


def _examples(
    ranker: Ranker, sentence: Sentence, case: Case, sample: Sample, rng: random.Random
) -> Iterator[Example]:
    page, listed = sample.layout.structure, shortlist(ranker, sentence)
    wrong = [one for one in listed if one.element.node.ref not in case.refs]
    if not case.verb:
        yield Example([_option(one) for one in wrong])
        return
    rights = (
        candidates_of(page, element_of(page, sample.layout.controls[ref].node), sentence) for ref in case.refs
    )
    right = next((one for found in rights for one in found if _right_verbs(one, case)), None)
    value = _span(sentence.words, case.text) if right and not right.option and case.text else None
    if right is None or (case.text and not right.option and value is None):
        return
    if case.text and rng.random() < SPOILING:  # a link that merely goes by the value
        link = replace(right.element, role="link", names=(case.text,), control=None)
        wrong.append(Candidate(sentence, link, [Fact("name", case.text)]))
    yield Example([_option(right, _right_verbs(right, case)), *map(_option, wrong)], value)
    if spoiled := [_option(one) for one in _spoiled(right, sample, rng)]:
        yield Example(spoiled)


def _right_verbs(candidate: Candidate, case: Case) -> tuple[str, ...]:
    element = candidate.element
    if element.role == "select":
        is_right = candidate.option == case.text
        return ("select" if candidate.option else "click",) if is_right else ()
    if element.role in ("checkbox", "switch") and case.verb == "click":
        return ("uncheck" if "checked" in element.states else "check",)
    wanted = {
        "type": ["search" if case.enter else "type" if case.text else "clear"],
        "select": ["select", "type"],
        "check": ["check", "click"],
        "expand": ["expand", "click"],
    }.get(case.verb, [case.verb])
    return tuple(verb for verb in wanted if verb in verbs_for(candidate))


def _spoiled(right: Candidate, sample: Sample, rng: random.Random) -> Iterator[Candidate]:
    """The right control, after the sentence or the page has changed so that it is wrong."""
    sentence, facts = right.sentence, right.facts
    said = sentence.words
    if rng.random() < SPOILING / 3 and said[0].text.isalpha():
        refusal = (*split_words(rng.choice(_REFUSALS)), Word(said[0].text.lower()), *said[1:])
        yield replace(right, sentence=Sentence(refusal))
    key = next((fact for fact in facts if fact.kind == "row" and _is_said(fact, sentence)), None)
    if key and right.element.role != "link" and rng.random() < 4 * SPOILING:
        other = rng.choice(sample.layout.structure.pieces).text
        aside = rng.choice(
            [Fact("with", key.text, False, rng.choice(_BYSTANDERS)), Fact("page", key.text, False), None]
        )
        if not _is_said(Fact("row", other), sentence):
            kept = [
                fact._replace(text=other) if fact is key else fact for fact in facts if fact.kind != "with"
            ]
            yield replace(right, facts=[*kept, *filter(None, [aside])])


def _is_said(fact: Fact, sentence: Sentence) -> bool:
    own = set(terms(fact.text))
    return bool(own) and own <= sentence.terms


def _option(candidate: Candidate, right: tuple[str, ...] = ()) -> Option:
    pair = pair_of(candidate)
    return Option(encode(pair), verbs_for(candidate) or ("click",), right, _hardness(pair))


def _hardness(pair: Pair) -> float:
    worth = {Match.NONE: 0, Match.ALIKE: 1, Match.AROUND: 0.5, Match.OWN: 2}
    return sum(worth[token.match] for token in pair.said if terms(token.text)) - 3


def _span(said: Words, text: str) -> tuple[int, int] | None:
    spans = ((first, last) for first in range(len(said)) for last in range(first, len(said)))
    return next(((first, last) for first, last in spans if text_of(said[first : last + 1]) == text), None)


def _quoted(clause: Words, case: Case, sample: Sample) -> Words:
    """With its value, and the longest text of the page that it says, as quotations."""
    texts = (piece.text for piece in sample.layout.structure.pieces if _span(clause[1:], piece.text))
    for text in (case.text, max(texts, key=len, default="")):
        if span := _span(clause, text):
            clause = (*clause[: span[0]], Word(text, "quotation"), *clause[span[1] + 1 :])
    return clause


def text_examples(question: str, answer: str, pairs: Iterable[tuple[str, str, bool]]) -> Iterator[Example]:
    for first, second, is_so in pairs:
        yield Example(
            [Option(encode(pair_of_texts(question, first, second)), (answer,), (answer,) if is_so else ())]
        )


def renamed_buttons(labels: Iterable[tuple[str, str, bool]], rng: random.Random) -> Iterator[Example]:
    """`Click Save` may mean "Save changes", but not "Save draft"."""
    for old, new, is_same in labels:
        if not set(terms(old)).isdisjoint(terms(new)):
            button = Element(Node("button"), (0, 0), rng.choice(["button", "button", "link"]), (new,))
            sentence = Sentence(split_words(rng.choice(_CLICKS).format(rng.choice([old, old.lower()]))))
            yield Example(
                [_option(Candidate(sentence, button, [Fact("name", new)]), ("click",) if is_same else ())]
            )


def plain_statements(samples: Iterable[Sample], rng: random.Random) -> Iterator[tuple[str, str, bool]]:
    """Most of a page's text denies nothing: a few of its words are simply there."""
    for sample in samples:
        texts = [
            piece.text.split() for piece in sample.layout.structure.pieces if 1 < piece.text.count(" ") < 30
        ]
        plain = [
            text for text in texts if {"not", "no", "never", "will", "be"}.isdisjoint(map(str.lower, text))
        ]
        for text in rng.sample(plain, min(3, len(plain))):
            start = rng.randrange(len(text))
            yield " ".join(text[start : start + rng.randint(1, 3)]), " ".join(text), True
