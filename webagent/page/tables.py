"""Tables and ARIA grids: their rows, their cells, and the name of each cell's column."""

from functools import cached_property
from itertools import islice

from webagent.page.tree import CELLS, Node

_TABLES = frozenset(["table", "grid", "treegrid"])
_HEADER_CELLS = frozenset(["th", "columnheader"])
_MAX_SPAN = 100  # columns or rows; pages write colspan=999 for "all of them"


def is_table(node: Node) -> bool:
    return node.tag == "table" or node.kind in _TABLES


def is_row(node: Node) -> bool:
    return node.tag == "tr" or node.kind == "row"


def is_cell(node: Node) -> bool:
    return node.tag in CELLS or node.kind in CELLS


def cells_of(row: Node) -> list[Node]:
    """Its cells, even those in a wrapper."""
    return [cell for child in row.elements() for cell in ([child] if is_cell(child) else cells_of(child))]


def is_header_row(row: Node) -> bool:
    """Whether it names columns or a group of rows. A `th` before a row of controls names only that row."""
    if row.parent and row.parent.tag == "thead":
        return True
    cells = cells_of(row)
    if len(cells) > 1 and all(map(_is_bold, cells)):
        return True
    titles = [cell for cell in cells if cell.kind in _HEADER_CELLS]
    if not titles or (len(titles) == 1 and len(cells) > 1 and titles[0].kind == "th"):
        return False
    return not any(cell.text() for cell in cells if cell not in titles)


class Table:
    def __init__(self, node: Node) -> None:
        self.node = node
        self._all_rows = _rows_in(node)

    @cached_property
    def rows(self) -> list[Node]:
        """Those that a person counts: no header, footer, spacer, or note such as "No results"."""
        rows = [row for row in self._all_rows if not is_header_row(row) and not row.is_blank()]
        return [row for row in rows if not self.is_note(row) and not _in_footer(row)]

    def is_note(self, row: Node) -> bool:
        """Whether it is one cell across a table of several columns."""
        cells = cells_of(row)
        return len(cells) == 1 and (_span(cells[0], "colspan") > 1 or len(self.columns) > 1)

    @cached_property
    def columns(self) -> list[str]:
        """The name of each column, which may be ""; no names at all if the table has no header."""
        header = self._header_rows()
        if not header and (above := self._detached_header()):
            return above.columns
        names: dict[int, list[str]] = {}
        for cell in (cell for row in header for cell in cells_of(row)):
            for number in self._numbers[cell]:
                names.setdefault(number, []).append(cell.text() or cell.attrs.get("aria-label", ""))
        return [" ".join(filter(None, names.get(number, ()))) for number in range(max(names, default=-1) + 1)]

    def column(self, cell: Node) -> str:
        """The name, or else the number, of the first column that `cell` is in."""
        number = self._numbers[cell].start if cell in self._numbers else 0
        name = self.columns[number] if number < len(self.columns) else ""
        return name or str(number + 1)

    def _header_rows(self) -> list[Node]:
        header: list[Node] = []
        for row in self._all_rows:
            cells = cells_of(row)
            is_title = len(cells) == 1 and len(cells_of(self._all_rows[-1])) > 1
            is_filter = any(inner.tag == "select" for inner in row.walk()) and header
            if is_header_row(row) and not is_title and not is_filter:
                header.append(row)
            elif header or not (is_title or row.is_blank()):
                break
        return header

    def _detached_header(self) -> "Table | None":
        """A header that stays in place while the body scrolls is often a table of its own, just before."""
        for above in islice(self.node.ancestors(), 3):
            first = next(node for node in above.walk() if is_table(node) or node is self.node)
            if first is not self.node:
                table = Table(first)
                return table if table._all_rows and all(map(is_header_row, table._all_rows)) else None
        return None

    @cached_property
    def _numbers(self) -> dict[Node, range]:
        """The columns that each cell covers, from 0."""
        numbers = {}
        taken_until: dict[int, int] = {}  # for each column, the row at which a tall cell ends
        for index, row in enumerate(self._all_rows):
            number = 0
            for cell in cells_of(row):
                while taken_until.get(number, 0) > index:
                    number += 1
                if "aria-colindex" in cell.attrs:
                    number = _span(cell, "aria-colindex") - 1
                numbers[cell] = range(number, number + _span(cell, "colspan"))
                taken_until |= dict.fromkeys(numbers[cell], index + _span(cell, "rowspan"))
                number = numbers[cell].stop
        return numbers


def _rows_in(node: Node) -> list[Node]:
    """Without those of the tables inside it."""
    children = (child for child in node.elements() if not is_table(child))
    return [row for child in children for row in ([child] if is_row(child) else _rows_in(child))]


def _is_bold(cell: Node) -> bool:
    inner = cell.only_child()
    return inner is not None and (inner.tag in ("b", "strong") or _is_bold(inner))


def _in_footer(row: Node) -> bool:
    return row.parent is not None and row.parent.tag == "tfoot"


def _span(cell: Node, name: str) -> int:
    given = (cell.attrs.get(name) or cell.attrs.get(f"aria-{name}", "")).strip()[:9]
    return min(max(int(given), 1), _MAX_SPAN) if given.isdecimal() else 1
