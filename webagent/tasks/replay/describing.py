"""From an element to the Target that will find it again: by what the step names, and what else it takes."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import chain, islice

from webagent.page.structure import Piece
from webagent.page.tables import is_cell
from webagent.page.tree import Node
from webagent.targets.data import PLACEHOLDER, fill, names_in, phrase, same, says, unfill
from webagent.targets.elements import CELL, TEXT, Element, element_of, elements_of, text_element
from webagent.targets.scopes import crowd_of, number_of, own_texts, row_of, sections_of, sides_of
from webagent.targets.target import Relation, Scope
from webagent.tasks.replay.fingerprints import changing_parts, short_digest, without_changing
from webagent.tasks.replay.recorded_target import HOLE, IDENTITY, TRAITS, RecordedTarget
from webagent.tasks.replay.secrecy import holds_token, tokens_in
from webagent.tasks.replay.today import Today
from webagent.tasks.replay.wording import FROM_THE_END, POSITION, telling_words, traceable

MAX_TEXTS = 40  # round an element, among which its scope is sought
MAX_SCOPE_TEXT = 200  # characters
NEIGHBOURS = 6  # controls on either side, which are noted as rivals
MAX_RIVALS = 30

_PLACES: tuple[Relation, ...] = ("column", "region")
_RECORD_KINDS = ("tr", "row", "li", "article")


class Describer:
    """Each of its answers is None for what could not be found again."""

    def __init__(self, today: Today, wording: str) -> None:
        self.today, self.page = today, today.page
        self.own = traceable(wording, today.variables)
        self.literal = PLACEHOLDER.sub(" ", wording)

    def element(self, node: Node) -> RecordedTarget | None:
        """Of what was acted on: a control, or plain text that was lent a ref for the purpose."""
        if ":lent" in node.attrs:
            return self._plain_text(node)
        one = element_of(self.page, node)
        name = unfill(one.name, self.own)
        wanted = RecordedTarget(one.role, name, rivals=self._rivals(one))
        if one.role in ("link", "clickable"):  # it may be a title or a time
            wanted = replace(wanted, name=self._steady(name))
        if not name:
            wanted = replace(wanted, marks={"hint": self.today.trait(one, "hint")})
        return self._single_out(one, wanted)

    def value(self, piece: Piece, start: int, end: int) -> RecordedTarget | None:
        """Of the value that stands between these two places in a text."""
        sides = (unfill(side, self.own) for side in (piece.text[:start], piece.text[end:]))
        return self._single_out(text_element(piece), RecordedTarget(TEXT, HOLE.join(sides)))

    def _plain_text(self, node: Node) -> RecordedTarget | None:
        page, words = self.page, node.attrs[":lent"]
        texts = [text_element(piece) for piece in page.inside(node)]
        texts = texts or [Element(node, page.spans[node], TEXT, ())]
        one = next((one for one in texts if says(one.name, words)), texts[0])
        name = unfill(one.name, self.own)
        # "The Quantity of Hinges" is that cell whatever it holds.
        if says(self.literal, page.column(node)) and not (names_in(name) or says(self.literal, name)):
            holder = next(filter(is_cell, (node, *node.ancestors())))
            if cell := next((cell for cell in elements_of(page, CELL) if cell.node is holder), None):
                return self._single_out(cell, RecordedTarget(CELL, cell.name))
        part = "" if same(words, one.name) else unfill(words, self.own)
        return self._single_out(one, RecordedTarget(TEXT, name, part=part))

    def _single_out(self, one: Element, wanted: RecordedTarget) -> RecordedTarget | None:
        today = self.today
        before, after = ("" if tokens_in(side) else unfill(side, self.own) for side in today.sides(one))
        wanted = replace(wanted, traits=self._traits(one), sides=(before, after))
        alike = today.look_alikes(wanted)
        if one not in alike:
            return None
        wanted = replace(wanted, alone=len(alike) == 1 or today.do_the_same(alike))
        exact = self._scopes(one, alike)
        scopes = [replace(scope, text=self._steady(scope.text)) for scope in exact]

        def holds(scope: Scope) -> bool:
            return one in today.placed(alike, replace(wanted, scope=(scope,)))

        named = tuple(filter(holds, self._named(scopes, wanted)))
        wanted = replace(wanted, scope=named, named=len(named))
        if HOLE in wanted.name and not named:  # the text round a value changes along with it
            wanted = self._narrowed(one, alike, wanted, self._marks(wanted, ("data-testid", "id", "class")))
        if not (named or wanted.marks.keys() - {"hint"}) and self._could_be_anothers(one, wanted):
            telling = (scope for scope in scopes if _has_words(scope.text) and holds(scope))
            wanted = replace(wanted, scope=tuple(islice(telling, 1)))
        if not wanted.alone:
            near = (scope for scope in dict.fromkeys([*scopes, *exact]) if scope.reach <= 1)
            places = [Scope(name, wanted.traits[name]) for name in _PLACES if name in wanted.traits]
            marks = self._marks(wanted, (*IDENTITY, "class"))
            wanted = self._narrowed(one, alike, wanted, [*near, *places, *marks])
        wanted = self._counted(one, wanted)
        if len(left := today.placed(alike, wanted)) > 1 and not wanted.alone:
            wanted = replace(wanted, ordinal=left.index(one) + 1, among=len(left))
        texts = [*([wanted.name] if one.role == "link" else []), *(scope.text for scope in named)]
        loose = tuple(filter(self._is_loose, texts))
        return replace(wanted, loose=loose, values=wanted.digest_of(today.variables))

    def _narrowed(
        self, one: Element, alike: list[Element], wanted: RecordedTarget, ways: Iterable[Scope | str]
    ) -> RecordedTarget:
        """With each scope, and each trait as a mark, that leaves fewer look-alikes."""
        left = self.today.placed(alike, wanted)
        for way in ways:
            if len(left) <= 1:
                break
            if isinstance(way, Scope):
                closer = replace(wanted, scope=(*wanted.scope, way))
            else:
                closer = replace(wanted, marks=wanted.marks | {way: wanted.traits[way]})
            fewer = self.today.placed(alike, closer)
            if one in fewer and len(fewer) < len(left):
                wanted, left = closer, fewer
        return wanted

    def _marks(self, wanted: RecordedTarget, names: Iterable[str]) -> list[str]:
        """Those without a number first: an id that has one may be drawn anew for each visit."""
        present = (name for name in names if name in wanted.traits)
        numbered = {name for name in IDENTITY if re.search(r"\d", wanted.traits.get(name, ""))}
        return sorted(present, key=numbered.__contains__)

    def _counted(self, one: Element, wanted: RecordedTarget) -> RecordedTarget:
        """With the number of its row, if the step counts."""
        counted = POSITION.search(self.literal)
        is_named = wanted.alone and says(self.literal, wanted.name) and not number_of(self.page, one)
        if not counted or is_named or says(str(replace(wanted, role="")), counted[0]):
            return wanted
        from_start, from_end = self.today.numbers_of(one)
        number = from_end if FROM_THE_END.search(self.literal) else from_start
        return replace(wanted, scope=(*wanted.scope, Scope("number", str(number))))

    def _scopes(self, one: Element, alike: list[Element]) -> list[Scope]:
        """What could say which one it is, the best first: the title of its own row or card."""
        page, row = self.page, row_of(self.page, one.node)
        in_row = [piece for piece in page.inside(row) if piece.index not in range(*one.span)] if row else []
        reaches = dict.fromkeys(in_row, 0) | dict(islice(own_texts(page, one, crowd_of(alike)), MAX_TEXTS))

        def is_a_label(piece: Piece) -> bool:
            holder = piece.holder
            return holder.tag == "label" or (bool(holder.ref) and page.control(holder).role != "link")

        def drawbacks(piece: Piece) -> tuple[int, ...]:
            may_change = bool(changing_parts(piece.text) or re.search(r"\b20\d\d\b.*\d:\d\d", piece.text))
            is_title = any(map(page.heading_level, (piece.holder, *piece.holder.ancestors())))
            is_a_figure = not _has_words(piece.text)
            return reaches[piece], may_change, is_a_figure, not is_title, is_a_label(piece), piece.index

        # A lone control does not depend on what the other controls are called.
        is_lone = len(alike) == 1 and one.role != TEXT
        near = [
            Scope("row" if piece in in_row else "with", piece.text, page.column(piece.holder), reaches[piece])
            for piece in sorted(reaches, key=drawbacks)
            if not (is_lone and is_a_label(piece))
        ]
        close = [scope for scope in near if not scope.reach]
        before, after = sides_of(page, one)
        sides = [Scope("after", before), Scope("before", after)]
        # The words just before a value name it, where those in its card would be other values.
        first = sides[:1] if one.role == TEXT and not row else []
        sections = [Scope("section", name) for name in sections_of(page, one)]
        scopes = dict.fromkeys([*first, *close, *sections, *near, *sides])
        return [scope for scope in scopes if 0 < len(scope.text) <= MAX_SCOPE_TEXT]

    def _named(self, scopes: list[Scope], wanted: RecordedTarget) -> Iterator[Scope]:
        """Those that the step speaks of: by a variable, word for word, or failing both, in part."""
        named: list[Scope] = []
        for name, value in self.own.items():
            holders = [scope for scope in scopes if says(scope.text, value)]
            if holders and name not in names_in(" ".join([wanted.name, *(scope.text for scope in named)])):
                best = next((scope for scope in holders if same(scope.text, value)), holders[0])
                named.append(replace(best, text=unfill(best.text, self.own)))
        if wanted.alone:  # what merely stands near it is not what it is about
            scopes = [scope for scope in scopes if not scope.reach]
        if wanted.alone or wanted.role == TEXT:  # the text after a value names the next one
            scopes = [scope for scope in scopes if scope.relation != "before"]
        rest = phrase(wanted.name).sub(" ", self.literal, 1)
        quoted = [scope for scope in scopes if says(rest, scope.text) and telling_words(scope.text)]
        named += {scope.text: scope for scope in reversed(quoted)}.values()
        # Without its verb: "Open" does not speak of "opened by Ann".
        words = telling_words(re.sub(r"^[A-Za-z]+ ", "", rest)) - telling_words(wanted.name)
        related = [scope for scope in scopes if telling_words(scope.text) & words]
        yield from named or sorted(related, key=lambda scope: -len(telling_words(scope.text) & words))[:1]

    def _could_be_anothers(self, one: Element, wanted: RecordedTarget) -> bool:
        """Whether its name could as well be that of another row's, even if there is none today."""
        if one.role in (TEXT, CELL):
            return one.role == CELL or (wanted.name == HOLE and not self.page.heading_level(one.node))
        row = row_of(self.page, one.node)
        is_in_a_record = row is not None and row is not one.node and row.kind in _RECORD_KINDS
        return is_in_a_record and one.role in ("button", "clickable") and not names_in(wanted.name)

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

    def _traits(self, one: Element) -> dict[str, str]:
        traits = {}
        for name in (*TRAITS, *(["tag"] if one.role == TEXT else [])):
            trait = self.today.trait(one, name)
            template = unfill(trait, self.own) if name in IDENTITY else trait
            template = template if fill(template, self.own) == trait else trait
            if template and not (name == "href" and holds_token(template)):
                traits[name] = template
        return traits

    def _rivals(self, one: Element) -> str:
        """The controls that a healer could take for it: its neighbours, its near namesakes, and the rest."""
        controls, words = elements_of(self.page), telling_words(one.name)
        at = controls.index(one)
        near = [controls[index] for index in sorted(range(len(controls)), key=lambda index: abs(index - at))]
        related = (other for other in near if words & telling_words(other.name))
        names: set[str] = set()
        for other in chain(near[: 2 * NEIGHBOURS + 1], related, near):
            if not (same(other.name, one.name) or self.today.do_the_same([one, other])):
                names.add(short_digest(other.name))
            if len(names) == MAX_RIVALS:
                break
        return " ".join(sorted(names))


def _has_words(text: str) -> bool:
    return sum(map(str.isalpha, text)) > sum(map(str.isdigit, text))
