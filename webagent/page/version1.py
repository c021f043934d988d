"""A page as version 1 recordings measured it. Their anchors count pieces, parts and columns this way."""

from collections import Counter
from functools import cached_property

from webagent.page.pieces import Pieces
from webagent.page.structure import Structure
from webagent.page.tree import CELLS, Node

_HEADINGS = {f"h{level}": level for level in range(1, 7)} | {"legend": 7, "caption": 7}
_ITEMS = frozenset(["tr", "li", "article", "row", "listitem"])
_CARDS = frozenset(["div", "p", "dl", "a", "label"])
_SECTIONS = frozenset("section form fieldset table dialog alertdialog aside nav main footer iframe".split())


class Version1Structure(Structure):
    """Frozen: a change here moves what stored recordings point at."""

    def __init__(self, root: Node) -> None:
        super().__init__(root)
        self._shapes: dict[Node, Counter[tuple[str, ...]]] = {}
        self._columns: dict[Node, list[str]] = {}

    @cached_property
    def _pieces(self) -> Pieces:
        return Pieces(self.root, alt_text=False)

    def heading_level(self, node: Node) -> int:
        return _HEADINGS.get(node.tag, 2 if node.kind == "heading" else 0)

    def is_part(self, node: Node) -> bool:
        return node.kind in _SECTIONS or node.tag in _SECTIONS or self.is_item(node)

    def is_item(self, node: Node) -> bool:
        if node.kind in _ITEMS:
            return True
        outer = node
        while outer.parent and _core(outer.parent) is node:
            outer = outer.parent
        parent = outer.parent
        if node.tag not in _CARDS or _core(node) is not node or not node.elements() or not parent:
            return False
        if parent not in self._shapes:
            above = (node for node in (parent, *parent.ancestors()) if "class" in node.attrs)
            self._shapes[parent] = Counter(map(_shape, [*map(_core, parent.elements()), *above]))
        return self._shapes[parent][_shape(node)] > 1

    def column(self, node: Node) -> str:
        cell = next((above for above in (node, *node.ancestors()) if above.kind in CELLS), None)
        if cell is None or cell.parent is None:
            return ""
        row = cell.parent
        table = next((above for above in row.ancestors() if above.kind in ("table", "grid")), row)
        if table not in self._columns:
            top = next((inner for inner in table.walk() if inner.kind in ("tr", "row")), row).elements()
            titled = all(title.kind in ("th", "columnheader") or not title.text() for title in top)
            self._columns[table] = [title.text() for title in top] if titled else []
        names, number = self._columns[table], row.elements().index(cell)
        return "".join(names[number : number + 1]) or str(number + 1)


def _core(node: Node) -> Node:
    """What is left of `node` without the wrappers that hold nothing else."""
    while node.tag in ("div", "span") and (inner := node.only_child()):
        node = inner
    return node


def _shape(node: Node) -> tuple[str, ...]:
    first_class = node.attrs.get("class", "").partition(" ")[0]
    if first_class:
        return (node.tag, first_class)
    return (node.tag, "", *(_core(inner).tag for inner in node.elements()[:1]))
