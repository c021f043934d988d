"""Plain instructions are matched by rule: every word must be accounted for, by one control and no other."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from readagent.lexical import stem, words
from webagent.language.instruction import Meaning
from webagent.page.controls import CHECKED_ROLES, Control
from webagent.page.layout import CARD_TOKENS
from webagent.ranker.evidence import Evidence, Subject, stems
from webagent.ranker.names import ARTICLES, PARTICLES, Name
from webagent.ranker.values import option_named

MAX_WORDS = 16  # that carry meaning

_SPOKEN_TYPES = {"tel": "phone number", "email": "email address"}
_COUNT = re.compile(r"\(\d+[^)]*\)|\s\d+$")


@dataclass(frozen=True)
class Fit:
    """The controls that fit a meaning best, and equally."""

    meaning: Meaning
    controls: Sequence[Control]


def can(control: Control, meaning: Meaning) -> bool:
    """Whether the verb can be done to the control."""
    match meaning.verb:
        case "type":
            return control.typed
        case "select" if control.options:
            return option_named(control, meaning.value) is not None
        case "select":
            return control.role == "combobox" and bool(meaning.name)
        case "check" | "uncheck":
            return control.role in CHECKED_ROLES
        case "upload":
            return control.role == "file"
        case "scroll":
            return ":scroll" in control.node.attrs
    return True


def fit(subject: Subject, meaning: Meaning) -> Fit | None:
    name = Name(meaning.name, exact=bool(meaning.verb) or meaning.names_a_control)
    if len(name.required) > MAX_WORDS and not name.quoted:
        return None
    able = np.array([can(control, meaning) for control in subject.controls], bool)
    if not meaning.verb:
        able &= np.array(list(map(_speaks_for_itself, subject.controls)), bool)
    if not able.any():
        return None
    best = _Match(subject, name, anonymous=meaning.verb not in ("", "click", "hover", "drag")).best(able)
    if not best and (counted := name.without_ordinal()):
        rest, position = counted
        row = _Match(subject, rest, anonymous=True, counting=True).best(able)
        best = (
            row[position:][:1] if len(row) > 1 or meaning.verb != "type" else []
        )  # "first name" is no count
    if len(set(map(_effect, best))) == 1:
        best = best[:1]
    return Fit(meaning, best) if best else None


class _Match:
    """One name against every control of a page."""

    def __init__(self, subject: Subject, name: Name, *, anonymous: bool, counting: bool = False) -> None:
        """With `anonymous`, no word need be in the label, as in "the checkbox of Ada"."""
        self.subject, self.name, self.anonymous, self.counting = subject, name, anonymous, counting
        self.evidence = evidence = Evidence(subject, name.words)
        self.required = self._columns(name.required)
        self.own = np.maximum(
            evidence.label, 0.99 * evidence.find(list(map(_markup_words, subject.controls)))
        )
        self.direct = np.maximum.reduce([self.own, evidence.line, evidence.titles])
        # "str" under "removeprefix" is two clues. They can do without "the str type" and the site's name.
        about_site = [
            line.place.region.startswith(("header", "nav", "footer")) for line in subject.layout.lines
        ]
        of_site = evidence.lines[about_site].max(0, initial=0) == 1
        self.vital = [column for column in self._columns(name.leading) if not of_site[column]]
        above = ((evidence.titles == 1) & (evidence.line == 0))[:, self.required].any(1)
        self.nested = (len(self.required) <= 4) & above & self.own[:, self.required].any(1)

    def _columns(self, said: Sequence[str]) -> list[int]:
        terms = self.evidence.terms
        return list(dict.fromkeys(terms.index(term) for term in map(stem, said) if term in terms))

    def best(self, able: NDArray[np.bool_]) -> list[Control]:
        found = np.maximum(self.direct, self.evidence.near) > 0
        covered = found[:, self.required].all(1) | (self.nested & found[:, self.vital].all(1))
        possible = able & covered & (self.own.any(1) | self.anonymous | bool(self.name.kinds))
        ranked: dict[tuple[float, ...], list[Control]] = {}
        for index in np.flatnonzero(possible).tolist():
            if merit := self._merit(index):
                ranked.setdefault(merit, []).append(self.subject.controls[index])
        return ranked[max(ranked)] if ranked else []

    def _merit(self, index: int) -> tuple[float, ...]:
        """How well a control fits, by what counts most first; nothing if it does not."""
        name, evidence, required = self.name, self.evidence, self.required
        control, label = self.subject.controls[index], self.subject.labels[index]
        around = scope(self.subject, control)
        in_scope = evidence.lines[around].max(0)
        held = np.maximum(self.direct[index], in_scope)
        complete = bool((held[required] > 0.9).all())
        # "Delete Mary Jones" starts with the label: it is a command, and every word of it counts.
        leads_there = control.role == "link" and not self.own[index, :1].any() and self.nested[index]
        if not complete and not (leads_there and held[self.vital].all()):
            return ()
        called = max(map(len, name.heads & _names(control, label)), default=0)
        labelled = int((self.own[index, required] > 0.9 * complete).sum())
        said = words(control.label)
        whole = bool(said) and all(word in ARTICLES or stem(word) in evidence.terms for word in said)
        if not called and not self._described(index, labelled, whole):
            return ()
        closeness = np.maximum(self.direct[index], np.minimum(in_scope, evidence.near[index]))
        return (
            self.subject.layout.lines[control.line].place.modal,
            complete,
            not (control.wraps and any(inner.ref for inner in control.node.below())),  # a row's button wins
            called,
            round(float(closeness[required].sum()), 1),
            control.role in name.kinds,
            bool(required) and self.own[index, required[0]] > 0.9,
            labelled,
            whole and not self.counting,
            self._names_its_card(around, said),
            control.role != "bare",
            "disabled" not in control.states,
            not self.counting and _in_focused_form(control),
        )

    def _names_its_card(self, around: slice, label: list[str]) -> bool:
        """Whether a text beside the control is said in full: "Pro" means the plan "Pro", not "Pro Plus"."""
        wanted = set(self.name.required).difference(label)
        texts = (words(text) for line in self.subject.texts[around] for text in re.split(r"[]|[]", line))
        return not self.counting and any(set(text) == wanted for text in texts if text)

    def _in_card(self, control: Control) -> bool:
        """Whether it is the only field of a row or card."""
        layout = self.subject.layout
        card = next((node for node in control.node.ancestors() if node in layout.cards), None)
        others = (layout.controls.get(node.ref) for node in card.below()) if card else ()
        return sum(other is not None and other.role == control.role for other in others) == 1

    def _described(self, index: int, labelled: int, whole: bool) -> bool:
        """Whether a control that is not called by its label is meant all the same, or only looks alike."""
        name, control, label = self.name, self.subject.controls[index], self.subject.labels[index]
        by_kind = self.anonymous or control.role in name.kinds
        if name.quoted:
            within = "".join(name.quoted) in "".join(words(label)) and stems(label) >= set(
                map(stem, name.quoted)
            )
            return within and (control.is_field or len(name.quoted) > 3)
        if control.options and not by_kind:  # "Select 9 adults" asks for an option, not for a click
            return False
        if control.is_field:
            if control.named and name.required:  # "the box in the row of Ada", not a neighbour's label
                return labelled > 0 or (control.role in name.kinds and self._in_card(control))
            return labelled > 0 or (by_kind and bool(name.required or name.kinds or not name.words))
        if not labelled:
            return not name.required and (whole or by_kind)
        if not (PARTICLES & stems(label)) <= set(name.words) and len(words(label)) < 4:
            return False
        if control.role == "bare":
            return False
        if self.nested[index] and self.own[index].sum() > len(words(label)) / 2 - 0.7:
            return True
        if labelled == len(self.required):
            return labelled > 1 or whole or not name.proper
        # "Add the kettle to the basket" starts with a word of the label, and the rest says which one.
        return whole and self.own[index, self.required[0]] > 0.9 and not (name.exact and name.proper)


def _speaks_for_itself(control: Control) -> bool:
    """Whether naming it says what to do. A field needs a value too, which only the model may guess."""
    return not (control.typed or control.options or control.role in ("bare", "scrollable"))


def _effect(control: Control) -> object:
    """Links to one address are one choice, as is a search box that a page shows twice."""
    attrs = control.node.attrs
    if not re.fullmatch("#?|javascript:.*", attrs.get("href", "")):
        return attrs["href"]
    is_search = control.typed and "name" in attrs and "search" in _markup_words(control)
    return (attrs["name"], control.label) if is_search else control


def _names(control: Control, label: str) -> set[str]:
    """Each text that a person might call the control by, with and without counts such as "(3)"."""
    node = control.node
    texts = [
        label,
        control.label,
        *(node.attrs.get(name, "") for name in (":name", "aria-label", "placeholder")),
    ]
    if not control.is_field:
        texts += [inner.text() for inner in node.walk() if inner.block or inner is node]
    elif not control.named:
        texts.append(label[: len(label) - len(control.label)])
    return {"".join(words(form)) for text in texts for form in (text, _COUNT.sub("", text))} - {""}


def _markup_words(control: Control) -> str:
    """What a field is, by its markup: `type=email` is "the email field" whatever its label says."""
    attrs = control.node.attrs
    if not control.is_field:
        return "submit" * (attrs.get("type") == "submit")
    searches = control.role == "searchbox" or attrs.get("name") == "q"
    kind = attrs.get("type", "")
    return " ".join([_SPOKEN_TYPES.get(kind, kind), attrs.get("name", ""), "search" * searches])


def scope(subject: Subject, control: Control) -> slice:
    """The lines that speak of a control: its outermost card, or else the nearest block with text."""
    layout = subject.layout
    spans = [(node, span) for node in control.node.ancestors() if (span := layout.spans.get(node))]
    small = [(node, span) for node, span in spans if subject.tokens(span) <= 2 * CARD_TOKENS]
    cards = [span for node, span in small if node in layout.cards]
    rows = [span for node, span in small if node.tag == "tr"]
    if rows or cards:
        return rows[0] if rows else cards[-1]
    # What a table says is said of its rows, not of the controls above it.
    blocks = [span for node, span in small if not any(inner.tag == "tr" for inner in node.below())]
    worded = (span for span in blocks if not all(line.is_controls for line in layout.lines[span]))
    return next(worded, blocks[0] if blocks else slice(control.line, control.line + 1))


def _in_focused_form(control: Control) -> bool:
    """Of two "Sign in" controls, the one in the form that is being filled in."""
    form = next((node for node in control.node.ancestors() if node.tag == "form"), None)
    return not control.is_field and form is not None and any(":focus" in node.attrs for node in form.walk())
