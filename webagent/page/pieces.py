"""A tree as a flat list of its texts."""

from dataclasses import dataclass

from webagent.page.controls import describe
from webagent.page.tree import CLOSED, Node


@dataclass(slots=True, eq=False)
class Piece:
    """A run of text that no block, cell or control interrupts, or the alt text of an image."""

    text: str
    holder: Node
    index: int

    @property
    def is_alt(self) -> bool:
        return self.holder.tag == "img"


class Pieces:
    def __init__(self, root: Node) -> None:
        self.all: list[Piece] = []
        self.spans: dict[Node, tuple[int, int]] = {}  # the pieces inside each block and control
        self.holders: list[Node] = []  # the same nodes, in page order
        self._run: list[str] = []
        self._enclose(root)

    def _enclose(self, node: Node) -> None:
        start = len(self.all)
        self.holders.append(node)
        if node.tag == "select" or (node.tag == "input" and node.attrs.get("type") in ("submit", "button")):
            self._run.append(describe(node).value or node.attrs.get("value", ""))
        else:
            self._run.append(self._alt(node))
            self._gather(node, node)
        self._cut(node)
        self.spans[node] = (start, len(self.all))

    def _gather(self, node: Node, holder: Node) -> None:
        for child in node.children:
            if isinstance(child, str):
                self._run.append(child)
            elif child.block or child.ref or child.tag == "label" or self._alt(child):
                self._cut(holder)
                self._enclose(child)
            elif child.tag != CLOSED:
                self._gather(child, holder)

    def _alt(self, node: Node) -> str:
        return node.attrs.get("alt", "") if node.tag == "img" else ""

    def _cut(self, holder: Node) -> None:
        if text := " ".join("".join(self._run).split()):
            self.all.append(Piece(text, holder, len(self.all)))
        self._run.clear()
