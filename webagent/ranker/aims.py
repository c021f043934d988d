"""The learned model's choice, for a task that names no control outright, and the reasons to doubt it.

The model shares all its belief among the controls that are there, so it cannot tell that the wanted one is
absent. The doubts can: they ask whether the control accounts for what was said.
"""

from collections.abc import Collection

from readagent.lexical import STOPWORDS, terms
from webagent.language.instruction import readings, splits
from webagent.language.labels import names_an_action
from webagent.language.phrasing import LOGIC, PLACES, sense_of, terms_of
from webagent.language.words import Words
from webagent.page.controls import Control
from webagent.ranker.learned.spans import likeliest_text
from webagent.ranker.matching.names import is_destructive
from webagent.ranker.ranking import Ranker
from webagent.ranker.values import likeliest_option
from webagent.reading.brief import Decision
from webagent.targets.actions import Action
from webagent.targets.data import says

SURE = 0.8  # the least confidence to act on
SYNONYM = 0.55  # the encoder's cosine from which a link may stand for other words
TERSE = 6  # words; a longer task tells a story, and the page need not repeat all of it

_GOING = terms_of("open go to see show me view find read visit get learn about browse page")


def guess(ranker: Ranker, task: str, words: Words, refs: Collection[str]) -> Decision:
    """The likeliest of `refs`."""
    ranking, controls = ranker.rank(task), ranker.subject.controls
    offered = [index for index, control in enumerate(controls) if control.ref in refs]
    if not offered:
        return Decision(None, "there is no control to act on", sure=False)
    first = readings(next(splits(words)).clause)[0] if any(splits(words)) and not ranker.past else None
    needs_field = first is not None and _needs_a_field(first.intent, words)
    typed = [index for index in offered if needs_field and controls[index].typed]
    best = max(typed or offered, key=lambda index: ranking.probabilities[index])
    control = controls[best]
    if typed and first:
        return Decision(Action("type", control.ref, first.value), "no field fits the instruction", sure=False)
    action = _action(ranker, best, task)
    if first and first.intent not in ("aim", "open", "check"):
        return Decision(action, "no control fits the instruction", sure=False)
    if problem := _doubt(ranker, control, words, ranking.cosine(best)):
        return Decision(action, problem, sure=False)
    confidence = ranking.model.confidence(float(ranking.probabilities[best]))
    reason = f"the likeliest control is {control}, at {confidence:.0%}"
    return Decision(action, reason, sure=confidence >= SURE, confidence=confidence)


def _needs_a_field(intent: str, words: Words) -> bool:
    """What is to be found may lie behind a link as well, and a long search may start anywhere."""
    return intent == "type" or (intent == "search" and len(words) <= TERSE and words[0].key != "find")


def _action(ranker: Ranker, index: int, task: str) -> Action:
    control = ranker.subject.controls[index]
    if control.options:
        return Action("select", control.ref, likeliest_option(control, task)[0])
    if control.typed:
        return Action("type", control.ref, likeliest_text(task, ranker.subject.labels[index], ranker.past))
    return Action("click", control.ref)


def _doubt(ranker: Ranker, control: Control, words: Words, cosine: float) -> str:
    """The reason not to act, or "". A guess may follow a link, but changes nothing."""
    said = " ".join(word.text for word in words)
    is_said = set(sense_of(control.label)[:1]) <= set(sense_of(said))
    is_terse = len(words) <= TERSE
    if (
        control.role != "link"
        or is_destructive(control.label)
        or (names_an_action(control.label) and not is_said)
    ):
        return "no control fits the instruction"
    if qualifier := next(
        (word for word in words if word.key in LOGIC and (is_terse or word.key in ("and", "then"))), None
    ):
        return f'"{qualifier.text}" takes a chat model to understand'
    around = ranker.matcher.around
    record = around.record_of(control.node)
    near = "\n".join([control.label, record.text() if record else "", *around.titles_over(control.node)])
    telling = [word for word in words[1:] if word.key not in STOPWORDS and word.key not in PLACES]
    names = [word for word in telling if word.is_data]
    if is_terse and names:  # a name that was there would have been matched
        return "no control fits the instruction"
    is_twin = ranker.subject.labels.count(control.label) > 1
    missing = [
        word
        for word in names
        if (is_twin or word.is_literal or not word.text.isalpha()) and not says(near, word.text.rstrip("?"))
    ]
    if is_terse:
        is_synonym = cosine >= SYNONYM and terms_of(control.label).isdisjoint(terms(said))
        if not is_synonym and terms_of(control.label) - _GOING != terms_of(said) - _GOING:
            return "no control fits the instruction"
    return f'nothing near the likeliest control says "{missing[0].text}"' if missing else ""
