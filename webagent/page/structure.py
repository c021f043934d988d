"""A tree as a flat list of its texts, which is all that checks and fingerprints need: no tokens, no model."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import takewhile

from webagent.page.controls import Control, describe
from webagent.page.tree import CELLS, CLOSED, Node

_HEADINGS = {f"h{level}": level for level in range(1, 7)} | {"legend": 7, "caption": 7}
_ITEMS = frozenset(["tr", "li", "article", "row", "listitem"])
_CARDS = frozenset(["div", "p", "dl", "a", "label"])
_SECTIONS = frozenset("section form fieldset table dialog alertdialog aside nav main footer iframe".split())


def kind_of(node: Node) -> str:
    return node.attrs.get("role") or node.tag


def heading_level(node: Node) -> int:
    return _HEADINGS.get(node.tag) or 2 * (node.attrs.get("role") == "heading")


@dataclass(slots=True, eq=False)
class Piece:
    """A run of text that no block, cell or control interrupts."""

    text: str
    holder: Node
    index: int


class Structure:
    def __init__(self, root: Node) -> None:
        self.root = root
        self.pieces: list[Piece] = []
        self.spans: dict[Node, tuple[int, int]] = {}  # the pieces inside each block and control
        self.targets: list[Node] = []  # what has a ref, in page order
        self._titles: list[Node] = []
        self._run: list[str] = []
        self._controls: dict[Node, Control] = {}
        self._shapes: dict[Node, Counter[tuple[str, ...]]] = {}
        self._columns: dict[Node, list[str]] = {}
        self._enclose(root)

    def control(self, node: Node) -> Control:
        if node not in self._controls:
            self._controls[node] = describe(node)
        return self._controls[node]

    def inside(self, node: Node) -> list[Piece]:
        start, stop = self.spans[node]
        return self.pieces[start:stop]

    def text(self, span: tuple[int, int]) -> str:
        return " ".join(piece.text for piece in self.pieces[span[0] : span[1]])

    def around(self, node: Node) -> Iterator[Node]:
        """The blocks and controls that hold `node`, innermost first."""
        return (above for above in node.ancestors() if above in self.spans)

    def is_item(self, node: Node) -> bool:
        """Whether it is a row, a list item or a card: marked so, or shaped like a sibling or an ancestor."""
        if kind_of(node) in _ITEMS:
            return True
        outer = node
        while outer.parent and _core(outer.parent) is node:
            outer = outer.parent
        if node.tag not in _CARDS or _core(node) is not node or not _elements(node) or not outer.parent:
            return False
        if (parent := outer.parent) not in self._shapes:
            above = (node for node in (parent, *parent.ancestors()) if "class" in node.attrs)
            self._shapes[parent] = Counter(map(_shape, [*map(_core, _elements(parent)), *above]))
        return self._shapes[parent][_shape(node)] > 1

    def is_part(self, node: Node) -> bool:
        """Whether what is said inside it is about it alone."""
        return kind_of(node) in _SECTIONS or node.tag in _SECTIONS or self.is_item(node)

    def depth(self, piece: Piece, card: Node) -> int:
        """How many parts inside `card` hold `piece`."""
        holders = (piece.holder, *self.around(piece.holder))
        return sum(map(self.is_part, takewhile(lambda holder: holder is not card, holders)))

    @cached_property
    def headings(self) -> dict[Node, tuple[int, int]]:
        """What each heading governs: from itself to the next of its rank, or to the end of its part."""
        scopes: dict[Node, tuple[int, int]] = {}
        following = dict.fromkeys(range(1, 8), len(self.pieces))
        for title in reversed(self._titles):
            (start, stop), level = self.spans[title], heading_level(title)
            if start < stop:
                ends = (self.spans[above][1] for above in self.around(title) if self.is_part(above))
                end = next((end for end in ends if end > stop), len(self.pieces))
                scopes[title] = (start, min(end, following[level]))
                following |= dict.fromkeys(range(level, 8), start)
        return dict(reversed(scopes.items()))

    def headings_over(self, node: Node, index: int) -> list[Node]:
        """The headings that govern `node`, which starts at that piece, innermost first."""
        index -= self.spans[node][1] == index  # a field has no text, and goes with the text before it
        return self._governing[index] if index >= 0 else []

    def column(self, node: Node) -> str:
        """The name, or else the number, of the table column that `node` is in; "" outside tables."""
        cell = next((above for above in (node, *node.ancestors()) if kind_of(above) in CELLS), None)
        if cell is None or (row := cell.parent) is None:
            return ""
        table = next((above for above in row.ancestors() if kind_of(above) in ("table", "grid")), row)
        if table not in self._columns:
            top = next((inner for inner in table.walk() if kind_of(inner) in ("tr", "row")), row)
            titled = all(kind_of(c) in ("th", "columnheader") or not c.text() for c in _elements(top))
            self._columns[table] = [title.text() for title in _elements(top)] if titled else []
        names, number = self._columns[table], _elements(row).index(cell)
        return "".join(names[number : number + 1]) or str(number + 1)

    def targets_in(self, span: tuple[int, int]) -> list[Node]:
        """The controls among these pieces. A field has no text, so one at the very end counts too."""
        starts = [self.spans[node][0] for node in self.targets]
        found = self.targets[bisect_left(starts, span[0]) : bisect_left(starts, span[1] + 1)]
        return [node for node in found if self.spans[node][1] <= span[1]]

    @cached_property
    def _governing(self) -> list[list[Node]]:
        over: list[list[Node]] = [[] for _ in self.pieces]
        for title, (start, stop) in reversed(self.headings.items()):
            for titles in over[start:stop]:
                titles.append(title)
        return over

    def _enclose(self, node: Node) -> None:
        start = len(self.pieces)
        if node.ref:
            self.targets.append(node)
        if heading_level(node):
            self._titles.append(node)
        if node.tag == "select" or (node.tag == "input" and node.attrs.get("type") in ("submit", "button")):
            self._run.append(self.control(node).value or node.attrs.get("value", ""))
        else:
            self._gather(node, node)
        self._cut(node)
        self.spans[node] = (start, len(self.pieces))

    def _gather(self, node: Node, holder: Node) -> None:
        for child in node.children:
            if isinstance(child, str):
                self._run.append(child)
            elif child.block or child.ref or child.tag == "label":
                self._cut(holder)
                self._enclose(child)
            elif child.tag != CLOSED:
                self._gather(child, holder)

    def _cut(self, holder: Node) -> None:
        if self._run:
            if text := " ".join("".join(self._run).split()):
                self.pieces.append(Piece(text, holder, len(self.pieces)))
            self._run.clear()


def _elements(node: Node) -> list[Node]:
    return [child for child in node.children if isinstance(child, Node) and child.tag != CLOSED]


def _core(node: Node) -> Node:
    """What is left of `node` without the wrappers that hold nothing else."""
    while node.tag in ("div", "span"):
        content = [child for child in node.children if isinstance(child, Node) or child.strip()]
        if len(content) != 1 or isinstance(content[0], str):
            break
        node = content[0]
    return node


def _shape(node: Node) -> tuple[str, ...]:
    first_class = node.attrs.get("class", "").partition(" ")[0]
    return (node.tag, first_class, *(_core(inner).tag for inner in _elements(node)[: not first_class]))
