"""A grid with pinned columns draws each row in parts, side by side. To a person they are one row."""

from collections import defaultdict
from itertools import islice, pairwise

from webagent.page.tables import cells_of, is_row, table_around
from webagent.page.tree import Box, Node

_SEAM = 2  # pixels between two tables that are drawn as one
_NEAR = 5  # ancestors, within which those have one in common


def join_pinned_columns(root: Node) -> None:
    """Move the cells of each row's parts into one of them."""
    tables: dict[Node, list[Node]] = defaultdict(list)
    for row in root.walk():
        if ":at" in row.attrs and is_row(row) and cells_of(row):
            tables[table_around(row)].append(row)
    for rows in tables.values():
        for parts in _by_height(rows):
            if len({part.parent for part in parts}) == len(parts) > 1:
                _join(parts)
    for left, right in reversed(list(pairwise(tables.values()))):
        if _continues(left, right):
            for row, rest in zip(left, right, strict=True):
                _move_cells(rest, row, len(row.children))


def _box(row: Node) -> Box:
    return row.box or Box(0, 0, 0, 0)


def _by_height(rows: list[Node]) -> list[list[Node]]:
    """The rows of one grid that are level. A header may stick over a row, but they share columns."""
    levels = defaultdict(list)
    for row in rows:
        box = _box(row)
        levels[box.y, box.height, row.attrs.get("aria-rowindex")].append(row)
    return [parts for parts in levels.values() if len({_box(part).x for part in parts}) == len(parts)]


def _continues(left: list[Node], right: list[Node]) -> bool:
    """Whether the rows of a second table go on where those of the first end, or scroll away under them."""
    if len(left) != len(right) or not (left[0].parent and right[0].parent):
        return False
    one, other = _box(left[0]), _box(right[0])
    if one.x == other.x or not other.x - _SEAM <= one.x + one.width < other.x + other.width:
        return False
    near = set(islice(table_around(left[0]).ancestors(), _NEAR))
    is_level = all(abs(_box(a).y - _box(b).y) <= 1 for a, b in zip(left, right, strict=True))
    return is_level and not near.isdisjoint(islice(table_around(right[0]).ancestors(), _NEAR))


def _join(parts: list[Node]) -> None:
    """Into the widest, which is the one that scrolls."""
    whole = max(parts, key=lambda part: _box(part).width)
    if all("aria-colindex" in cells_of(part)[0].attrs for part in parts):
        parts.sort(key=lambda part: cells_of(part)[0].attrs["aria-colindex"].zfill(9))
    at = parts.index(whole)
    for part in reversed(parts[:at]):
        _move_cells(part, whole, 0)
    for part in parts[at + 1 :]:
        _move_cells(part, whole, len(whole.children))


def _move_cells(part: Node, row: Node, index: int) -> None:
    row.children[index:index] = part.children
    for child in part.children:
        if isinstance(child, Node):
            child.parent = row
    if part.parent:
        part.parent.children.remove(part)
    part.children, part.parent = [], None
