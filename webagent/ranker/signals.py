"""The general signals that the model weighs. None knows a site, and each runs from about 0 to 1."""

import re
from collections import Counter
from collections.abc import Iterable

import numpy as np

from readagent.lexical import STOPWORDS, stem, words
from readagent.scorers import Embed
from webagent.ranker.evidence import Evidence, Matrix, Subject
from webagent.ranker.values import NUMBER, PARTICULAR, SEARCH, likeliest_option

Signals = dict[str, Matrix]

ENCODED_LABELS = 96  # the encoder reads no more, so that its cost does not grow with the page
LABEL_WORDS = 10
OPENING_WORDS = 4  # of a task, which mostly say what to do, while the rest says to what
CLOSED_SHARE = 0.7  # of a label's match, which a closed menu lends to its opener

SEMANTIC = ("meaning", "meaning of the opening", "meaning of the missing words", "like the other labels")

_FIELD_SIGNALS = (
    "select",
    "share of an option",
    "words in an option",
    "field",
    "field to search",
    "field for a value",
)
_PHONE = re.compile(r"(?:\d[ ().-]{0,2}){9}")
_CALL = re.compile(r"\b(?:call|phone|ring|dial|telephone)\b", re.I)


def evidence_for(subject: Subject, task: str) -> Evidence:
    said = words(task)
    return Evidence(subject, [word for word in said if word not in STOPWORDS] or said or [""])


def lexical(evidence: Evidence, task: str) -> Signals:
    subject = evidence.subject
    labels = subject.labels
    weights = evidence.rarity / (evidence.rarity.sum() or 1)
    label = evidence.label.copy()
    for index, control in enumerate(subject.controls):
        if control.closed:
            label[index] = np.maximum(label[index], CLOSED_SHARE * evidence.find(control.closed).max(0))

    def beyond_label(found: Matrix) -> Matrix:
        return np.asarray(np.maximum(found - label, 0))

    around = np.maximum.reduce([evidence.near, evidence.titles, evidence.before])
    covered = np.maximum(label, around) @ weights
    counts = Counter(labels)
    twins = _column(counts[text] for text in labels)
    size = _column(map(subject.length, labels))
    particulars = set(map(stem, words(" ".join(PARTICULAR.findall(task)))))
    particular = _column(term in particulars for term in evidence.terms)
    calls = bool(_CALL.search(task))
    return {
        "words in the label": label @ weights,
        "share of the label": np.minimum(label.sum(1) / np.maximum(size, 1), 1),
        "first word in the label": label[:, 0] * (evidence.terms[:1] == list(map(stem, words(task)[:1]))),
        "words on the line": beyond_label(evidence.line) @ weights,
        "words in the titles": beyond_label(evidence.titles) @ weights,
        "words nearby": beyond_label(evidence.near) @ weights,
        "names and numbers nearby": beyond_label(around) @ (weights * particular),
        "words covered": covered**2,
        "twins": np.log(twins) / 3,
        "words near a twin": (twins > 1) * (beyond_label(around) @ weights),
        "length": np.log1p(size) / 3,
        "bare": _column(not control.role for control in subject.controls),
        "phone number to call": _column(calls and bool(_PHONE.search(text)) for text in labels),
        **_fields(evidence, task, weights),
    }


def _fields(evidence: Evidence, task: str, weights: Matrix) -> Signals:
    controls, labels = evidence.subject.controls, evidence.subject.labels
    searches, has_code = bool(SEARCH.search(task)), any(len(number) > 4 for number in NUMBER.findall(task))
    found = {name: np.zeros(len(controls), np.float32) for name in _FIELD_SIGNALS}
    for index, control in enumerate(controls):
        if control.options:
            option, share = likeliest_option(control, task)
            found["select"][index] = 1
            found["share of an option"][index] = share
            found["words in an option"][index] = evidence.find([option])[0] @ weights
        elif control.typed:
            kind = f"{labels[index]} {control.role} {control.node.attrs.get('type')}".lower()
            found["field"][index] = 1
            found["field to search"][index] = searches and "search" in kind
            found["field for a value"][index] = "@" in task if "mail" in kind else has_code
    return found


def semantic(evidence: Evidence, task: str, embed: Embed, found: Signals) -> Signals:
    """The encoder reads the labels that the lexical signals in `found` favour, then short and unique ones."""
    labels = evidence.subject.labels
    covered = np.sqrt(found["words covered"])
    first = covered + found["words in the label"] - found["bare"] - found["length"] / 3 - found["twins"] / 10
    likeliest = dict.fromkeys(labels[index] for index in np.argsort(-first, kind="stable").tolist())
    read = [label for label in likeliest if any(map(str.isalpha, label))][:ENCODED_LABELS]
    # The words that the page lacks are those that it may put another way.
    on_page = {term for term, found in zip(evidence.terms, evidence.lines.max(0), strict=True) if found == 1}
    lacking = [word for word in words(task) if word not in STOPWORDS and stem(word) not in on_page]
    short = (" ".join(label.lower().split()[:LABEL_WORDS]) for label in read)
    vectors = embed([task, " ".join(task.split()[:OPENING_WORDS]), " ".join(lacking) or task, *short])
    whole, opening, missing, said = *vectors[:3], vectors[3:]

    def likeness(wanted: Matrix) -> Matrix:
        known = dict(zip(read, (said @ wanted).tolist(), strict=True))
        usual = float(np.median(list(known.values()) or [0]))
        return _column(known.get(label, usual) for label in labels)

    # The less of the task that any one control accounts for, the more the missing words decide.
    columns = likeness(whole), likeness(opening), likeness(missing) * (1 - covered.max())
    return dict(zip(SEMANTIC, (*columns, likeness(said.sum(0) / (len(read) or 1))), strict=True))


def _column(values: Iterable[float]) -> Matrix:
    return np.fromiter(values, np.float32)
