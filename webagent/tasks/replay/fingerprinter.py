"""Taking a fingerprint: what tells an element from its look-alikes, and which variables choose it."""

import re
from collections.abc import Mapping, Sequence

from readagent.lexical import terms
from webagent.language.labels import meaning, names_an_action
from webagent.page.regions import heading_level
from webagent.page.tree import Node
from webagent.targets.data import PLACEHOLDER, fill, names_in, phrase, same, says, unfill
from webagent.tasks.replay.anchors import has_words, possible_anchors
from webagent.tasks.replay.finder import Finder
from webagent.tasks.replay.fingerprints import (
    HOLE,
    IDENTITY,
    TEXT,
    Anchor,
    Fingerprint,
    Located,
    changing_parts,
    short_digest,
    without_changing,
)
from webagent.tasks.replay.markup import markup_of
from webagent.tasks.replay.secrecy import holds_token, tokens_in

VERSION = 2
NEIGHBOURS = 6  # on either side, noted as rivals
MAX_RIVALS = 40

_ORDINALS = r"first|second|third|fourth|fifth|sixth|seventh|eighth|ninth|tenth|top|last|bottom"
_COUNTED = r"(?:row|item|line|result|entry|card) (?:number |no\.? )?"
_POSITION = re.compile(rf"\b(?:{_ORDINALS}|\d+(?:st|nd|rd|th)|{_COUNTED}\d+)\b", re.IGNORECASE)
_INSTRUCTION_WORDS = frozenset(terms("click button link page row"))


def telling_words(text: str) -> set[str]:
    return {term for term in terms(text) if len(term) > 2 or not term.isascii() or term.isdigit()} - (
        _INSTRUCTION_WORDS
    )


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


class Fingerprinter:
    def __init__(self, finder: Finder, wording: str) -> None:
        self.finder, self.page = finder, finder.page
        self.own = traceable(wording, finder.variables)
        self.literal = PLACEHOLDER.sub(" ", wording)

    def element(self, node: Node) -> Fingerprint:
        """Of what was acted on: a control, or plain text that was given a ref for the purpose."""
        return self._plain_text(node) if ":lent" in node.attrs else self.control(node)

    def control(self, node: Node) -> Fingerprint:
        one = self.finder.locate(node)
        label = unfill(one.label, self.own)
        wanted = Fingerprint(role=one.role, label=label, rivals=self._rivals(one))
        wanted.markup = markup_of(self.page, node, self.own)
        if one.role in ("link", "clickable") and not names_an_action(label):  # it may be a title or a time
            wanted.label = self._steady(label)
            wanted.loose = one.role == "link" and self._is_loose(label)
        return self._single_out(one, wanted)

    def text(self, one: Located, start: int, end: int) -> Fingerprint:
        """Of the value that stands between these two places in a text."""
        sides = (unfill(side, self.own) for side in (one.label[:start], one.label[end:]))
        return self._single_out(one, Fingerprint(role=TEXT, label=HOLE.join(sides)))

    def _plain_text(self, node: Node) -> Fingerprint:
        pieces = self.page.inside(node)
        if not pieces:  # an empty cell
            return self._single_out(
                Located(node, *self.page.spans[node], TEXT, ""), Fingerprint(role=TEXT, label="")
            )
        words = node.attrs[":lent"]
        one = Located.of_text(next((piece for piece in pieces if says(piece.text, words)), pieces[0]))
        label, column = unfill(one.label, self.own), self.page.column(node)
        # "The Quantity of Hinges" is that cell whatever it holds.
        is_a_cell = says(self.literal, column) and not (names_in(label) or says(self.literal, label))
        wanted = Fingerprint(role=TEXT, label=HOLE if is_a_cell else label)
        if words and not same(words, one.label):
            wanted.part = unfill(words, self.own)
        return self._single_out(one, wanted)

    def _single_out(self, one: Located, wanted: Fingerprint) -> Fingerprint:
        finder = self.finder
        wanted.version = VERSION
        wanted.marks = {name: self._mark(name, mark) for name, mark in finder.marks(one).items()}
        if holds_token(wanted.marks.get("href", "")):
            del wanted.marks["href"]
        before, after = ("" if tokens_in(side) else side for side in finder.sides(one))
        wanted.sides = (unfill(before, self.own), unfill(after, self.own))
        wanted.values = wanted.digest_of(finder.variables)
        others = [
            other
            for other in finder.look_alikes(wanted)
            if (other.node, other.start) != (one.node, one.start)
        ]
        order = {node: number for number, node in enumerate(self.page.targets)}
        alike = sorted([*others, one], key=lambda other: (other.start, order.get(other.node, 0)))
        wanted.alone = not others or finder.do_the_same(alike)

        left = self._add_anchors(one, alike, wanted)
        left = self._add_marks(one, left, wanted, ("column", "region", *IDENTITY, "class"))
        if not wanted.alone and all(anchor.reach > 1 for anchor in wanted.anchors):  # they could fit another
            self._add_marks(one, alike, wanted, ("region",) if names_in(str(wanted)) else ("region", "href"))
        counted = _POSITION.search(self.literal)
        if counted and not says(str(wanted), counted[0]):
            from_end = bool(re.search(r"\b(last|bottom)\b", self.literal, re.IGNORECASE))
            wanted.position = finder.position(one, from_end=from_end)
            left = [other for other in left if finder.is_placed(other, wanted)]
        if len(left) > 1 and not wanted.alone:
            wanted.among = (left.index(one), len(left))
        wanted.values = wanted.digest_of(finder.variables)
        return wanted

    def _add_anchors(self, one: Located, alike: list[Located], wanted: Fingerprint) -> list[Located]:
        """Those that the step names, and then as many as it takes. Returns the look-alikes that are left."""
        finder = self.finder
        exact = possible_anchors(finder, one, alike)
        possible = [anchor.model_copy(update={"text": self._steady(anchor.text)}) for anchor in exact]
        wanted.anchors = self._named(possible, wanted)
        wanted.values = wanted.digest_of(finder.variables)
        left = [one] if wanted.alone else finder.anchored(alike, wanted)
        if HOLE in wanted.label and not wanted.anchors:  # the text around a value changes along with it
            left = self._add_marks(one, left, wanted, ("data-testid", "id", "class"))
        if not wanted.anchors and not wanted.needs and self._needs_anchor(one, wanted):
            wanted.anchors = [anchor for anchor in possible if has_words(anchor.text)][:1]
            left = [one] if wanted.alone else finder.anchored(alike, wanted)
        for anchor in [*possible, *(anchor for anchor in exact if anchor not in possible)]:
            if len(left) <= 1:
                break
            fewer = finder.anchored(alike, wanted, [*wanted.anchors, anchor])
            if len(fewer) < len(left):
                wanted.anchors, left = [*wanted.anchors, anchor], fewer
        return left

    def _needs_anchor(self, one: Located, wanted: Fingerprint) -> bool:
        """Whether its label could as well be that of another row, even if there is none today."""
        if not wanted.alone:
            return True
        if one.role == TEXT:
            return wanted.label == HOLE and not heading_level(one.node)
        rows = (node for node in self.page.around(one.node) if node.kind in ("tr", "row", "li", "article"))
        in_row = any(self.page.spans[row] != (one.start, one.stop) for row in rows)
        return in_row and one.role in ("button", "clickable") and not names_in(wanted.label)

    def _add_marks(
        self, one: Located, left: list[Located], wanted: Fingerprint, names: Sequence[str]
    ) -> list[Located]:
        """Those without a number first: an id that has one may be drawn anew for each visit."""
        present = [name for name in names if name in wanted.marks]
        for name in sorted(
            present, key=lambda name: name in IDENTITY and any(map(str.isdigit, wanted.marks[name]))
        ):
            fewer = [other for other in left if self.finder.shares(other, wanted, name)]
            if one in fewer and len(fewer) < len(left):
                wanted.needs, left = sorted({*wanted.needs, name}), fewer
        return left

    def _named(self, possible: list[Anchor], wanted: Fingerprint) -> list[Anchor]:
        """The anchors that the step speaks of: by a variable, word for word, or failing both, in part."""
        named: list[Anchor] = []
        for name, value in self.own.items():
            holders = [anchor for anchor in possible if says(anchor.text, value)]
            if holders and name not in names_in(" ".join([wanted.label, *(a.text for a in named)])):
                best = next((anchor for anchor in holders if same(anchor.text, value)), holders[0])
                text = unfill(best.text, self.own)
                named.append(best.model_copy(update={"text": text, "loose": self._is_loose(text)}))
        rest = phrase(wanted.label).sub(" ", self.literal, 1)
        if wanted.alone:  # what merely stands near it is not what it is about
            possible = [anchor for anchor in possible if anchor.relation == "under" or not anchor.reach]
        if wanted.alone or wanted.role == TEXT:  # the text after a value names the next one
            possible = [anchor for anchor in possible if anchor.relation != "before"]
        quoted = [anchor for anchor in possible if says(rest, anchor.text) and telling_words(anchor.text)]
        named += {anchor.text: anchor for anchor in reversed(quoted)}.values()
        words = telling_words(rest) - telling_words(wanted.label)
        likeliest = max(possible, key=lambda anchor: len(telling_words(anchor.text) & words), default=None)
        if not named and likeliest and telling_words(likeliest.text) & words:
            named.append(likeliest)
        return [anchor.model_copy(update={"named": True}) for anchor in named]

    def _steady(self, text: str) -> str:
        """Without the times and tokens in it, unless the step speaks of them."""
        said = " ".join([self.literal, *self.own.values()])
        return text if any(says(said, part) for part in changing_parts(text)) else without_changing(text)

    def _is_loose(self, template: str) -> bool:
        """Whether the words beside its variable belong to the value, as a surname does, not to the page."""
        parts = PLACEHOLDER.split(template)[::2]
        rest = " ".join(parts)
        if len(parts) == 1 or not re.search(r"\w", rest) or telling_words(rest) & telling_words(self.literal):
            return False
        frame = re.compile(".+".join(map(re.escape, parts)))
        return len({piece.text for piece in self.page.pieces if frame.fullmatch(piece.text)}) <= 1

    def _mark(self, name: str, mark: str) -> str:
        template = unfill(mark, self.own) if name in IDENTITY else mark
        return template if fill(template, self.own) == mark else mark

    def _rivals(self, one: Located) -> str:
        """The controls that a healer could take for it: those of like meaning, and its neighbours."""
        meant, at = set(meaning(one.label)), self.page.targets.index(one.node)
        beside = set(self.page.targets[max(0, at - NEIGHBOURS) : at + NEIGHBOURS + 1])
        scores: dict[str, float] = {}
        for (_, label), alike in self.finder.by_label.items():
            words = set(meaning(label))
            score = len(meant & words) / (len(meant | words) or 1) + any(o.node in beside for o in alike)
            if score and not same(label, one.label) and not self.finder.do_the_same([one, alike[0]]):
                scores[label] = score
        likeliest = sorted(scores, key=lambda label: -scores[label])[:MAX_RIVALS]
        return " ".join(dict.fromkeys(map(short_digest, likeliest)))
