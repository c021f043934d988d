"""Taking fingerprints: what tells an element from its look-alikes, and which variables choose it."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

from webagent.errors import Mismatch
from webagent.language.actions import Action
from webagent.language.data import PLACEHOLDER, fill, names_in, phrase, same, says, stems, unfill
from webagent.language.labels import meanings
from webagent.page.structure import Piece, Structure, heading_level, kind_of
from webagent.page.tree import Node
from webagent.tasks.replay.fingerprints import (
    HOLE,
    IDENTITY,
    TEXT,
    Anchor,
    Finder,
    Fingerprint,
    Relation,
    Spot,
    brand,
    text_spot,
)
from webagent.tasks.replay.recording import Move

MAX_CLUES = 40  # texts around an element that are tried as anchors
MAX_ANCHOR = 200  # characters
NEIGHBOURS = 6  # on either side, noted as rivals
MAX_RIVALS = 40
MAX_PLACES = 3  # in which one extracted value is looked for

_ORDINAL = re.compile(r"\b(first|second|third|fourth|fifth|top|last|bottom|\d+(?:st|nd|rd|th))\b", re.I)
_SUPERLATIVE = re.compile(
    r"\b(most|least|best|worst|(cheap|dear|low|high|larg|small|bigg|new|old|lat|earli|long|short)est)\b", re.I
)
_QUOTED = re.compile(r'"([^"]*)"|“([^”]*)”|\'([^\']*)\'')


def usable(wording: str, variables: Mapping[str, str]) -> dict[str, str]:
    """The variables of a step whose values, if met on the page, can only have come from them."""
    own = {name: variables[name] for name in names_in(wording) if variables.get(name, "").strip()}
    literal = PLACEHOLDER.sub(" ", wording)
    return {
        name: value
        for name, value in own.items()
        if not says(literal, value) and sum(same(value, other) for other in own.values()) == 1
    }


def record_move(
    page: Structure, action: Action, wording: str, variables: Mapping[str, str], origin: str
) -> Move:
    """`action`, as the step `wording` led to it, in a form that outlasts its refs and its values."""
    move = Move(action=action.name, text=action.text, enter=action.enter)
    nodes = {node.ref: node for node in page.targets}
    if action.name == "goto" and action.text.startswith(f"{origin}/"):
        move.text = action.text.removeprefix(origin)
    move.text = _typed(move.text, wording, variables)
    # What is typed says nothing of where it is typed.
    about = wording.replace(move.text, " ", 1) if move.text else wording
    recorder = Recorder(Finder(page, variables, origin), about)
    if action.ref:
        move.target = recorder.control(nodes[action.ref])
    if action.name == "drag" and action.text in nodes:
        move.text, move.onto = "", recorder.control(nodes[action.text])
    return move


def _typed(text: str, wording: str, variables: Mapping[str, str]) -> str:
    own = {name: variables[name] for name in names_in(wording) if name in variables}
    quotations = {match[match.lastindex or 0] for match in _QUOTED.finditer(wording)}
    if len(fitting := [quoted for quoted in quotations if fill(quoted, own) == text]) == 1:
        return fitting[0]
    template = unfill(text, usable(wording, variables))
    return template if same(fill(template, own), text) else text


@dataclass
class Recorder:
    finder: Finder
    wording: str  # of the step, with its placeholders

    def __post_init__(self) -> None:
        self.page = self.finder.page
        self.own = usable(self.wording, self.finder.variables)
        self.literal = PLACEHOLDER.sub(" ", self.wording)

    def control(self, node: Node) -> Fingerprint:
        spot = self.finder.spot(node)
        label = unfill(spot.label, self.own)
        wanted = Fingerprint(role=spot.role, label=label, rivals=self._rivals(spot))
        wanted.loose = spot.role == "link" and self._is_loose(label)
        return self._single_out(spot, wanted)

    def value(self, value: str) -> list[Fingerprint]:
        """The places where the page says `value`, as the step describes it; none if they are in doubt."""
        spots = [(text_spot(p), found) for p in self.page.pieces if (found := phrase(value).search(p.text))]
        fields = [n for n in self.page.targets if self.page.control(n).typed]
        prints = [self.control(node) for node in fields if self.page.control(node).value == value]
        for spot, found in spots[:MAX_CLUES]:
            sides = (
                unfill(side, self.own) for side in (spot.label[: found.start()], spot.label[found.end() :])
            )
            prints.append(self._single_out(spot, Fingerprint(role=TEXT, label=HOLE.join(sides))))

        def relevance(wanted: Fingerprint) -> int:
            said = " ".join([str(wanted).removeprefix(wanted.role), *wanted.marks.values()])
            return len(stems(said) & stems(self.literal)) + 2 * len(set(names_in(said)) & self.own.keys())

        best = max(map(relevance, prints), default=0)
        prints = [wanted for wanted in prints if relevance(wanted) == best]
        # "The cheapest" is worked out, not read off; and a short figure is on most pages by chance.
        judged = (word := _SUPERLATIVE.search(self.literal)) and not all(
            says(str(p), word[0]) for p in prints
        )
        if judged or len(prints) > MAX_PLACES or (len(value) < 4 and not best):
            return []
        return [] if any(p.among or not self._finds(p) for p in prints) else prints

    def _finds(self, wanted: Fingerprint) -> bool:
        try:
            return bool(self.finder.find(wanted))
        except Mismatch:
            return False

    def _single_out(self, spot: Spot, wanted: Fingerprint) -> Fingerprint:
        finder = self.finder
        wanted.marks = {name: self._mark(name, mark) for name, mark in finder.marks(spot).items()}
        before, after = finder.sides(spot)
        wanted.sides = (unfill(before, self.own), unfill(after, self.own))
        twins = [t for t in finder.twins(wanted) if (t.node, t.start) != (spot.node, spot.start)] + [spot]
        twins.sort(key=lambda twin: twin.start)
        address = finder.marks(spot).get("href")
        wanted.alone = len(twins) == 1 or all(
            address and finder.marks(t).get("href") == address for t in twins
        )
        clues = self._clues(spot, twins)
        wanted.anchors = self._named(clues, wanted)
        wanted.values = wanted.digest_of(finder.variables)
        left = [spot] if wanted.alone else finder.anchored(twins, wanted)

        if spot.role == TEXT and not wanted.anchors:  # the text around a value changes along with it
            left = self._by_marks(spot, left, wanted, ("data-testid", "id", "class"))
        if not wanted.anchors and not wanted.needs and self._needs_anchor(spot, wanted):
            wanted.anchors = [clue for clue in clues if _has_words(clue.text)][:1]
            left = finder.anchored(twins, wanted)
        for clue in clues:
            if len(left) > 1 and len(fewer := finder.anchored(twins, wanted, [*wanted.anchors, clue])) < len(
                left
            ):
                wanted.anchors, left = [*wanted.anchors, clue], fewer
        left = self._by_marks(spot, left, wanted, ("column", "region", *IDENTITY, "class"))
        if not wanted.alone and all(anchor.reach > 1 for anchor in wanted.anchors):  # it could fit a twin too
            self._by_marks(spot, twins, wanted, ("region",) if names_in(str(wanted)) else ("region", "href"))
        ordinal = _ORDINAL.search(self.literal)
        if ordinal and not says(str(wanted), ordinal[0]):
            wanted.position = finder.position(spot, from_end=ordinal[0].lower() in ("last", "bottom"))
            left = [twin for twin in left if finder.is_placed(twin, wanted)]
        if len(left) > 1 and not wanted.alone:
            wanted.among = (left.index(spot), len(left))
        wanted.values = wanted.digest_of(finder.variables)
        return wanted

    def _needs_anchor(self, spot: Spot, wanted: Fingerprint) -> bool:
        """Whether its label could as well be that of another row, even if there is none today."""
        if spot.role == TEXT:
            return not wanted.alone or (wanted.label == HOLE and not heading_level(spot.node))
        if not wanted.alone:
            return True
        rows = (node for node in self.page.around(spot.node) if kind_of(node) in ("tr", "li", "article"))
        in_row = any(self.page.spans[row] != (spot.start, spot.stop) for row in rows)
        return in_row and spot.role in ("button", "clickable") and not names_in(wanted.label)

    def _by_marks(
        self, spot: Spot, left: list[Spot], wanted: Fingerprint, names: Sequence[str]
    ) -> list[Spot]:
        for name in filter(wanted.marks.__contains__, names):
            fewer = [twin for twin in left if self.finder.shares(twin, wanted, name)]
            if spot in fewer and len(fewer) < len(left):
                wanted.needs, left = sorted({*wanted.needs, name}), fewer
        return left

    def _clues(self, spot: Spot, twins: Sequence[Spot]) -> list[Anchor]:
        """The texts that could be anchors: its card's title first, and figures, which change, last."""
        page = self.page
        reaches: dict[Piece, int] = {}
        for card, reach in self.finder.cards(spot, self.finder.crowd(twins)):
            start, stop = page.spans[card]
            if stop - start > MAX_CLUES:
                break
            for piece in (*page.pieces[start : spot.start], *page.pieces[spot.stop : stop]):
                reaches.setdefault(piece, reach + page.depth(piece, card))

        def is_label(piece: Piece) -> bool:
            holder = piece.holder
            return holder.tag == "label" or (bool(holder.ref) and page.control(holder).role != "link")

        def rank(piece: Piece) -> tuple[int | bool, ...]:
            titled = any(map(heading_level, (piece.holder, *piece.holder.ancestors())))
            return (reaches[piece], not _has_words(piece.text), not titled, is_label(piece), piece.index)

        def clues(pieces: Iterable[Piece], relation: Relation) -> list[Anchor]:
            return [
                Anchor(text=p.text, column=page.column(p.holder), reach=reaches[p])
                if relation == "with"
                else Anchor(text=p.text, relation=relation)
                for p in pieces
                if len(p.text) <= MAX_ANCHOR and not spot.start <= p.index < spot.stop
                # A lone control does not depend on what the other controls are called.
                if len(twins) > 1 or spot.role == TEXT or not is_label(p)
            ]

        near = clues(sorted(reaches, key=rank), "with")
        close, far = [c for c in near if not c.reach], [c for c in near if c.reach]
        titles = [p for title in page.headings_over(spot.node, spot.start) for p in page.inside(title)]
        after = clues(page.pieces[max(0, spot.start - 1) : spot.start], "after")
        before = clues(page.pieces[spot.stop : spot.stop + 1], "before")
        # The words just before a value name it, where those in its card would be other values.
        first = after if spot.role == TEXT and not close else []
        return [*first, *close, *clues(titles, "under"), *far, *after, *before]

    def _named(self, clues: list[Anchor], wanted: Fingerprint) -> list[Anchor]:
        """The clues that the step speaks of: by a variable, word for word, or failing both, in part."""
        named: list[Anchor] = []
        for name, value in self.own.items():
            holders = sorted((c for c in clues if says(c.text, value)), key=lambda c: not same(c.text, value))
            if holders and name not in names_in(" ".join([wanted.label, *(a.text for a in named)])):
                text = unfill(holders[0].text, self.own)
                named.append(holders[0].model_copy(update={"text": text, "loose": self._is_loose(text)}))
        rest = phrase(wanted.label).sub(" ", self.literal, 1)
        if wanted.alone:  # what merely stands near it is not what it is about
            clues = [clue for clue in clues if clue.relation == "under" or not clue.reach]
        if wanted.alone or wanted.role == TEXT:  # the text after a value names the next one
            clues = [clue for clue in clues if clue.relation != "before"]
        quoted = [clue for clue in clues if says(rest, clue.text) and stems(clue.text)]
        named += {clue.text: clue for clue in reversed(quoted)}.values()
        words = stems(rest) - stems(wanted.label)
        likeliest = max(clues, key=lambda clue: len(stems(clue.text) & words), default=None)
        if not named and likeliest and stems(likeliest.text) & words:
            named.append(likeliest)
        return [anchor.model_copy(update={"named": True}) for anchor in named]

    def _is_loose(self, template: str) -> bool:
        """Whether the words beside its variable belong to the value, as a surname does, not to the page."""
        parts = PLACEHOLDER.split(template)[::2]
        rest = " ".join(parts)
        if len(parts) == 1 or not re.search(r"\w", rest) or stems(rest) & stems(self.literal):
            return False
        frame = re.compile(".+".join(map(re.escape, parts)))
        return len({piece.text for piece in self.page.pieces if frame.fullmatch(piece.text)}) <= 1

    def _mark(self, name: str, mark: str) -> str:
        template = unfill(mark, self.own) if name in IDENTITY else mark
        return template if fill(template, self.own) == mark else mark

    def _rivals(self, spot: Spot) -> str:
        """The controls that a healer could take for it: those of like meaning, and its neighbours."""
        finder, meant, address = self.finder, meanings(spot.label), spot.node.attrs.get("href")
        at = self.page.targets.index(spot.node)
        beside = set(self.page.targets[max(0, at - NEIGHBOURS) : at + NEIGHBOURS + 1])
        scores = {
            label: len(meant & meanings(label)) / (len(meant | meanings(label)) or 1)
            + any(twin.node in beside for twin in twins)
            for (_, label), twins in finder.by_label.items()
            if not same(label, spot.label) and not (address and twins[0].node.attrs.get("href") == address)
        }
        likeliest = sorted(filter(scores.__getitem__, scores), key=lambda label: -scores[label])
        return " ".join(dict.fromkeys(map(brand, likeliest[:MAX_RIVALS])))


def _has_words(text: str) -> bool:
    return sum(map(str.isalpha, text)) > sum(map(str.isdigit, text))
