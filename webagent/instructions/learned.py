"""The learned rung: the ranker proposes controls, data filters them, and the judge verifies each move."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import combinations_with_replacement, islice

import numpy as np

from readagent.lexical import terms
from webagent.instructions.evidence import Candidate, Sentence, candidates_of, options_said
from webagent.instructions.fields import adding
from webagent.instructions.grammar import readings, runs_on
from webagent.instructions.judge.inputs import pair_of
from webagent.instructions.judge.model import Verdict, judge
from webagent.instructions.moves import Doubt, Move
from webagent.instructions.ties import break_tie
from webagent.instructions.words import Word, Words, text_of, wording_of
from webagent.page.structure import Structure
from webagent.ranker.ranking import Ranker, softmax
from webagent.targets.effects import is_grave, is_open, opens_something, submits
from webagent.targets.elements import Element, elements_of
from webagent.targets.resolve import is_in_reach

# The least confidence to act on, by what a mistake would cost.
SURE_TO_LOOK, SURE_TO_CHANGE, SURE_TO_DESTROY = 0.7, 0.8, 0.9
# So many of the ranker's, of those that share most words with the sentence, and of those that finish a form.
SHORTLIST = (8, 5, 3)
_CONSIDERED = 60  # for each of the three
_TIE = 0.2  # a look-alike with this share of the best one's chance is as likely meant

_TAKING_TEXT = ("type", "search", "append")
_OTHER_GESTURES = ("hover", "double_click", "right_click", "click_with")
_MOUSE = ("click", "hover", "double_click", "right_click")


def learned_move(ranker: Ranker, clause: Words) -> Move | Doubt:
    if said := next((one for one in readings(clause) if one.verb in _OTHER_GESTURES and one.target), None):
        # The verb is beyond doubt, so the judge is asked only what it is done to.
        move = learned_move(ranker, (Word("Click"), *said.target))
        return replace(move, verb=said.verb, text=said.value) if isinstance(move, Move) else move
    page = ranker.layout.structure
    moves = _weighed(shortlist(ranker, Sentence(clause)))
    if not moves:
        return Doubt("no control fits the instruction", is_absent=True)
    best = moves[0]
    assert best.element and best.confidence
    alike = {
        move.element: move
        for move in reversed(moves)
        if move.element and _is_like(move, best) and (move.confidence or 0) >= _TIE * best.confidence
    }
    meant = [alike[one] for one in break_tie(page, sorted(alike, key=lambda one: one.span))]
    confidence = sum(move.confidence or 0 for move in alike.values())
    if confidence < _least_confidence(best):
        return Doubt("no control fits the instruction", is_absent=True)
    if len(meant) > 1:
        return Doubt(f"{len(meant)} controls fit equally", meant)
    if best.verb == "type" and clause[0].key == "add":
        return adding(best.element, best.text)
    return replace(meant[0], confidence=confidence)


def likeliest_moves(ranker: Ranker, clause: Words) -> list[Move]:
    """The best on each control, whether or not the page bears out the data."""
    moves = _weighed(shortlist(ranker, Sentence(clause, is_strict=False)))
    return list({move.element: move for move in reversed(moves)}.values())[::-1]


def shortlist(ranker: Ranker, sentence: Sentence) -> list[Candidate]:
    """The likeliest controls, of those whose surroundings hold all the data that is not to be typed."""
    page, chances = ranker.layout.structure, ranker.rank(wording_of(sentence.words)).chances
    listed = (one for one in elements_of(page) if one.node.ref in chances)
    ranked = sorted(listed, key=lambda one: -chances[one.node.ref])
    by_words = sorted(ranked, key=lambda one: -_shared_words(one, sentence))
    finishing = [one for one in ranked if submits(one.node) or (page.modal and one.role == "button")]
    orders = zip((ranked, by_words, finishing), SHORTLIST, strict=True)
    found = (one for order, many in orders for one in islice(_possible(page, order, sentence), many))
    return list({(one.element, one.option): one for one in found}.values())


def verbs_for(candidate: Candidate) -> tuple[str, ...]:
    """What can be done to it. Data that is missing from the page must be the value."""
    element = candidate.element
    if candidate.option:
        return () if candidate.missing else ("select",)
    with_value = (
        *(_TAKING_TEXT if element.is_typed else ()),
        *(["select"] if element.role == "combobox" else []),
    )
    if candidate.missing:
        return with_value
    if element.role in ("checkbox", "switch"):
        return ("check", "uncheck")
    if element.is_field:
        return (*with_value, "click", *(["clear"] if element.is_typed else []))
    return (*_MOUSE, "expand", "collapse") if opens_something(element.node) else _MOUSE


def _possible(page: Structure, elements: list[Element], sentence: Sentence) -> Iterator[Candidate]:
    for element in islice((one for one in elements if is_in_reach(page, one)), _CONSIDERED):
        yield from filter(verbs_for, candidates_of(page, element, sentence))


def _shared_words(element: Element, sentence: Sentence) -> float:
    own = {*terms(element.name), *terms(element.control.icon if element.control and not element.name else "")}
    shared = len(own & sentence.terms)
    return shared + shared / (len(own) + 1) + len(options_said(element, sentence)[:1])


def _weighed(candidates: list[Candidate]) -> list[Move]:
    """The best move on each, likeliest first. They share their chances with that of there being none."""
    verdicts = [judge(pair_of(candidate)) for candidate in candidates]
    choices = [(at, verb) for at, candidate in enumerate(candidates) for verb in verbs_for(candidate)]
    odds = np.array([*(verdicts[at].odds[verb] for at, verb in choices), 0], np.float32)
    moves: dict[tuple[int, str], Move] = {}
    for (at, verb), chance in sorted(
        zip(choices, softmax(odds).tolist(), strict=False), key=lambda one: -one[1]
    ):
        if move := _move(candidates[at], verb, verdicts[at], chance):
            known = moves.setdefault((at, _effect(move)), replace(move, confidence=0))
            moves[at, _effect(move)] = replace(
                known, confidence=(known.confidence or 0) + (move.confidence or 0)
            )
    return sorted(moves.values(), key=lambda move: -(move.confidence or 0))


def _move(candidate: Candidate, verb: str, verdict: Verdict, chance: float) -> Move | None:
    element = candidate.element
    if candidate.option or verb not in (*_TAKING_TEXT, "select"):
        name = "check" if element.role == "radio" else "type" if verb == "clear" else verb
        return Move(name, element, candidate.option, confidence=chance)
    said, missing = candidate.sentence.words, candidate.missing
    starts, ends = softmax(verdict.bounds[:, 0]), softmax(verdict.bounds[:, 1])
    chances = {
        (first, last): float(starts[first] * ends[last])
        for first, last in combinations_with_replacement(range(len(said)), 2)
        if all(first <= at <= last for at in missing)
    }
    first, last = max(chances, key=chances.__getitem__)
    value = said[first : last + 1]
    if runs_on(value) or (len(value) > 1 and any(word.source == "quotation" for word in value)):
        return None
    name = "type" if verb == "search" else verb
    return Move(name, element, text_of(value), verb == "search", confidence=chance * chances[first, last])


def _effect(move: Move) -> str:
    """Moves that come to the same are no rivals: a click on what is shut expands it."""
    assert move.element
    if move.verb == ("collapse" if is_open(move.element.node) else "expand"):
        return "click"
    return "type" if move.verb == "select" and move.element.is_typed else move.verb


def _is_like(move: Move, other: Move) -> bool:
    assert move.element and other.element
    address = move.element.node.attrs.get("href", "#")
    is_one_link = not address.startswith("#") and address == other.element.node.attrs.get("href")
    is_twin = is_one_link or str(move.element) == str(other.element)
    return is_twin and (move.verb, move.text) == (other.verb, other.text)


def _least_confidence(move: Move) -> float:
    element = move.element
    assert element and element.control
    if is_grave(element.name) or (move.verb == "type" and element.control.value):
        return SURE_TO_DESTROY
    return (
        SURE_TO_LOOK if element.role in ("link", "tab") or opens_something(element.node) else SURE_TO_CHANGE
    )
