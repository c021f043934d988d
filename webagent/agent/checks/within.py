"""The part of a page that a check names by `within` and `column`, and the items and controls in it."""

from typing import NamedTuple

from webagent.page.controls import Control
from webagent.page.regions import region_of
from webagent.page.structure import Span, Structure
from webagent.page.tables import is_row
from webagent.page.tree import Node
from webagent.targets.data import same, says
from webagent.targets.names import Fit, best, fit, neighbours_of
from webagent.targets.scopes import Naming, rows_named

_REGIONS = ("header", "nav", "main", "aside", "footer", "form", "dialog")
_KINDS = {"table": ("table", "grid", "treegrid"), "alert": ("alert",), "status": ("status",)}


class Extent(NamedTuple):
    node: Node
    span: Span  # those of its pieces that are meant

    @classmethod
    def of(cls, page: Structure, node: Node) -> "Extent":
        return cls(node, page.spans.get(node, (0, 0)))

    def nodes(self, page: Structure) -> list[Node]:
        """The blocks and controls inside it. A field has no text, so one at the very end counts too."""
        start, stop = self.span
        inside = (node for node in self.node.below() if node in page.spans)
        return [node for node in inside if start <= page.spans[node][0] and page.spans[node][1] <= stop]


def parts_named(page: Structure, name: str) -> list[Extent]:
    """The parts that go by `name`, by the first way of naming that any does. In quotes it is only text."""
    text = name[1:-1] if len(name) > 2 and name[0] == name[-1] == '"' else name

    def is_called(node: Node) -> bool:
        if not node.ref and same(node.attrs.get("aria-label", ""), text):
            return True
        if name.lower() in _REGIONS:
            return region_of(node) == name.lower() and not node.is_blank()
        return name == f"#{node.attrs.get('id')}" or node.kind in _KINDS.get(name.lower(), ())

    called = {page.modal} if page.modal and name.lower() == "dialog" else set(filter(is_called, page.spans))
    # A wrapper and what it wraps, both marked as the form, are one part.
    found = [Extent.of(page, node) for node in called if called.isdisjoint(node.ancestors())]
    for naming in (lambda said: fit(said, text) == Fit.WHOLE, lambda said: _mentions(said, text)):
        found = found or _sections(page, naming) or _rows(page, naming)
    return found


def _mentions(text: str, name: str) -> bool:
    """ "Your Basket (2)" and "Invoice 7 is due" do; "Ann Lee Jr" and "Mary Ann Lee" are other people."""

    def is_harmless(neighbour: str) -> bool:
        return " " not in name and says(text, f"{neighbour} {name}")

    return bool(fit(text, name)) or any(all(map(is_harmless, near)) for near in neighbours_of(name, text))


def _sections(page: Structure, naming: Naming) -> list[Extent]:
    return [
        Extent(next(above for above in page.around(title) if page.spans[above][1] >= span[1]), span)
        for title, span in page.headings.items()
        if naming(page.text(page.spans[title]))
    ]


def _rows(page: Structure, naming: Naming) -> list[Extent]:
    """The innermost that say more than the name. One that says no more is its own row."""
    rows = rows_named(page, naming)
    fuller = [row for row in rows if len(page.inside(row)) > 1]
    rows = [row for row in rows if row in fuller or set(fuller).isdisjoint(row.ancestors())]
    outer = {above for row in rows for above in row.ancestors()}
    return [Extent.of(page, row) for row in rows if row not in outer]


def items_in(page: Structure, part: Extent) -> list[Extent]:
    """Its rows, list items or cards, without those inside others."""
    items = [node for node in part.nodes(page) if page.is_item(node) and page.inside(node)]
    marked = [node for node in items if node.kind in ("tr", "row", "li", "listitem", "article")]
    listed = set(marked or items)  # boxes that merely look alike are no rivals to a real list
    return [Extent.of(page, node) for node in marked or items if listed.isdisjoint(node.ancestors())]


def columns_named(page: Structure, part: Extent, name: str) -> list[list[Extent]]:
    """For each column that goes by `name`, its cells in the part."""
    rows = dict.fromkeys(filter(is_row, [part.node, *part.nodes(page)]))
    tables = list(dict.fromkeys(map(page.table_of, rows)))
    columns = [(table, number) for table in tables for number in range(len(table.columns))]
    found = [
        [Extent.of(page, cell) for row in table.rows if row in rows and (cell := table.cells(row)[number])]
        for table, number in best(columns, lambda column: fit(column[0].columns[column[1]], name))
    ]
    return list(filter(None, found)) or found[:1]  # a header that stays in place is a table with no rows


def controls_in(page: Structure, part: Extent) -> list[Control]:
    return [page.control(node) for node in part.nodes(page) if node.ref]
