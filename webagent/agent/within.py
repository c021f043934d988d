"""The part of a page that a check's `within` names."""

import re
from typing import NamedTuple

from webagent.page.regions import region_of
from webagent.page.structure import Span, Structure
from webagent.page.tree import Node
from webagent.targets.data import phrase, runs_on, same

_REGIONS = ("header", "nav", "main", "aside", "footer", "form", "dialog")
_KINDS = {"table": ("table", "grid"), "alert": ("alert",), "status": ("status",)}
_RUNS_ON = re.compile(r" [A-Z\d]")


class Scope(NamedTuple):
    node: Node
    span: Span  # those of its pieces that are meant

    @classmethod
    def whole(cls, page: Structure) -> "Scope":
        return cls(page.root, page.spans[page.root])


def scopes_named(page: Structure, name: str) -> list[Scope]:
    """The parts that go by `name`, by the first way of naming that any does. In quotes it is only text."""
    is_quoted = len(name) > 2 and name[0] == name[-1] == '"'
    text = name[1:-1] if is_quoted else name

    def is_called(node: Node) -> bool:
        if not node.ref and same(node.attrs.get("aria-label", ""), text):
            return True
        if name.lower() in _REGIONS:
            return region_of(node) == name.lower()
        return name == f"#{node.attrs.get('id')}" or node.kind in _KINDS.get(name.lower(), ())

    def is_named(said: str, exactly: bool) -> bool:
        if exactly:
            return same(said, text)
        # "Basket (2)" and "Invoice 7 is due" name it; "Ann Lee Jr" and "Mary Ann Lee" are other people.
        found = phrase(text).search(said)
        if not found or runs_on(found) or _RUNS_ON.match(said, found.end()):
            return False
        return not (text[0].isupper() and " " in text and re.search(r"\b[A-Z]\w* $", said[: found.start()]))

    def sections(exactly: bool) -> list[Scope]:
        return [
            Scope(next(above for above in page.around(title) if page.spans[above][1] >= span[1]), span)
            for title, span in page.headings.items()
            if is_named(page.text(page.spans[title]), exactly)
        ]

    def rows(exactly: bool) -> list[Scope]:
        holders = (piece.holder for piece in page.pieces if is_named(piece.text, exactly))
        found = dict.fromkeys(_row_of(page, holder) for holder in holders)
        return [Scope(row, page.spans[row]) for row in found if row in page.spans and row]

    called = [Scope(node, span) for node, span in page.spans.items() if is_called(node)]
    # A wrapper and what it wraps, both marked as the dialog, are one part.
    nodes = {scope.node for scope in called}
    called = [scope for scope in called if nodes.isdisjoint(scope.node.ancestors())]
    return called or sections(True) or rows(True) or sections(False) or rows(False)


def count_items(page: Structure, scope: Scope) -> int:
    """The rows, list items or cards in it, without those inside others."""
    start, stop = scope.span
    items = {
        node
        for node in scope.node.below()
        if node in page.spans and start <= page.spans[node][0] < page.spans[node][1] <= stop
        if page.is_item(node)
    }
    marked = {node for node in items if node.kind in ("tr", "row", "li", "listitem", "article")}
    items = marked or items  # boxes that merely look alike are no rivals to a real list
    return sum(items.isdisjoint(node.ancestors()) for node in items)


def _row_of(page: Structure, holder: Node) -> Node | None:
    """An item that says nothing else, as "Invoice 7 is due" does, is its own row."""
    return page.row_of(holder) or next(filter(page.is_item, (holder, *holder.ancestors())), None)
