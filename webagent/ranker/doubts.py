"""Why the likeliest control may be only the best of the wrong ones.

The model shares all its belief among the controls that are there, so it cannot tell that the wanted one is
absent. These checks can: they ask whether the control accounts for what was said.
"""

import re

import numpy as np

from readagent.lexical import STOPWORDS, stem, words
from webagent.language.instruction import QUOTED
from webagent.page.controls import Control
from webagent.ranker.evidence import Evidence, Subject
from webagent.ranker.literal import scope
from webagent.ranker.names import PARTICLES, Name
from webagent.ranker.values import PARTICULAR

# A longer task tells a story, and the page need not repeat all of it.
TERSE_TERMS, TERSE_WORDS = 4, 6
SYNONYM = 0.55  # the encoder's cosine from which a link may stand for other words

_QUALIFIER = re.compile(r"\b(?:not|never|\w+n['’]t|except|unless|every|each|both|then|after|before)\b", re.I)
_REVERSING = ("un", "de", "dis", "re", "")


def doubt(subject: Subject, control: Control, task: str, value: str, meaning: float) -> str:
    """The reason not to act, or "". `value` would be typed or selected; `meaning` is the label's cosine."""
    index = subject.controls.index(control)
    label, said = words(subject.labels[index]), words(task)
    needed = [word for word in Name(task, exact=False).required if word not in STOPWORDS]
    twin = subject.labels.count(subject.labels[index]) > 1
    link = control.role == "link"
    harmless = (link or bool(value)) and not twin  # unlike a button, or "Remove" in the wrong row
    terse = len(needed) <= TERSE_TERMS and (len(said) <= TERSE_WORDS or not harmless)
    if (terse or not harmless) and (reason := qualified(task, control)):
        return reason
    if other := _opposite(label, said):
        return f'the instruction does not say "{other}"'
    if control.typed and set(words(value)) <= {*label, *STOPWORDS}:
        return "the instruction gives no value"
    evidence = Evidence(subject, needed or said or [""])
    own = evidence.label[index]
    if not (link or value or own.any()):
        return "the instruction has no word of its label"
    near = np.maximum.reduce([own, evidence.titles[index], evidence.lines[scope(subject, control)].max(0)])
    found = {term for term, held in zip(evidence.terms, near, strict=True) if held > 0.6}
    missing = [word for word in needed if stem(word) not in found and word not in words(value)]
    if not terse:  # but names and numbers pick one thing out of many
        particulars = words(" ".join(PARTICULAR.findall(task))) if twin else []
        missing = [word for word in missing if word in particulars]
    elif own.any() and not value and (rival := _rival(evidence, index)):
        return f"{rival} fits as well"
    elif link and own.any():  # a longer label may do without the rest, but not without the verb
        said_in_full = own.sum() >= max(2, subject.length(subject.labels[index]))
        missing = [word for word in missing if word == said[0] or not said_in_full]
    elif link and meaning >= SYNONYM:
        missing = []
    return f'nothing near it says "{missing[0]}"' if missing else ""


def qualified(text: str, control: Control) -> str:
    """The reason not to act on words that negate, exclude or chain, which no rule here understands."""
    for qualifier in _QUALIFIER.findall(QUOTED.sub("", text)):
        if not set(words(qualifier)) <= set(words(control.label)):
            return f'"{qualifier}" takes a chat model to understand'
    return ""


def _rival(evidence: Evidence, index: int) -> Control | None:
    """Another label with the same words of the task, as "Export PDF" beside "Export CSV" for "Export"."""
    subject, own = evidence.subject, evidence.label[index]
    if own.sum() >= subject.length(subject.labels[index]):
        return None
    alike = (subject.controls[other] for other in np.flatnonzero((evidence.label == own).all(1)))
    chosen = subject.controls[index]
    return next((other for other in alike if other.role == chosen.role and other.label != chosen.label), None)


def _opposite(label: list[str], said: list[str]) -> str:
    """A word that turns a short label against the task: "Sign out" for "Sign in", "Follow" for "Unfollow"."""
    if len(label) > 3:
        return ""
    stems = set(map(stem, said))
    for word in (word for word in label if stem(word) not in stems):
        roots = {word.removeprefix(prefix) for prefix in _REVERSING if len(word) > len(prefix) + 3}
        reversed_forms = {stem(prefix + root) for root in roots for prefix in _REVERSING}
        if reversed_forms & stems or (word in PARTICLES and label[-1] == word and PARTICLES & set(said[:2])):
            return word
    return ""
