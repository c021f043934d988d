"""A tree laid out as terse lines, each of which knows where in the page it stands."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import islice
from typing import NamedTuple

from readagent.pages import wrap
from webagent.page.captions import MAX_CAPTION
from webagent.page.controls import MAX_LABEL, Control
from webagent.page.markup import MAX_VALUE, labels, marked, plain, render, tokens_in, without_refs
from webagent.page.regions import is_alert, is_modal, is_section, region_of
from webagent.page.structure import Position, Structure
from webagent.page.tables import is_cell, is_header_row, is_row
from webagent.page.tree import CLOSED, Node, collector_paused

LINE_TOKENS = 80
CARD_TOKENS = 240  # a card or row up to this size is never cut
MORE_OPTIONS = "more options of"

_OPTIONS_TOKENS = 50  # of a line, which the bars between them then fill
_OUTER_REGIONS = ("header", "footer", "aside", "dialog", "modal")  # these stay in the name of what they hold
_INNER_REGIONS = ("form", "search", "options", "toolbar")  # these stay under the headings before them
_OWN_LINES = 3  # a block with more after its heading holds all that the heading speaks of
_SHORTEST_LIST = 5  # items, of a list that lines say they are in
_WRAPPERS = ("menuitem", "clickable", "", "link", "button", "tab")
_LEADS = ("label", "legend", "dt", "caption", "summary")  # these explain what follows them
_PLAIN_BLOCKS = ("div", "p", "br", "span", "presentation")
_OPENS_REGION, _OPENS_ITEM = 0.9, 0.2


class Heading(NamedTuple):
    level: int
    text: str


class Place(NamedTuple):
    """What surrounds a line."""

    region: str = ""
    headings: tuple[Heading, ...] = ()  # outermost first
    columns: str = ""  # the header of the table or select that it continues
    item: Position | None = None  # in the longest list that holds it
    modal: bool = False
    alert: bool = False
    code: bool = False  # its line breaks count


@dataclass(slots=True, eq=False)
class Line:
    text: str
    tokens: int
    controls: list[Control]
    is_controls: bool  # it holds no words but its controls' labels
    place: Place
    depth: int  # of the deepest node that holds both this line and the one before
    opens: float = 0.0  # from 0 to 1: how strongly it starts something among the lines at that depth
    heading: int = 0
    leads: bool = False
    in_card: bool = False  # it continues a card or row that must stay whole

    @property
    def content(self) -> str:
        return without_refs(self.text)

    @property
    def list_start(self) -> Node | None:
        """The first item of its list, which stands for that list."""
        return self.place.item.items[0] if self.place.item else None

    def mark(self, sign: str) -> None:
        self.text = f"{sign} {self.text}"
        self.tokens += 2

    def remark(self, word: str) -> None:
        self.text += f" ({word})"
        self.tokens += 3


@dataclass(eq=False, repr=False)  # asyncio takes the repr of results, and this one would take seconds
class Layout:
    root: Node
    structure: Structure
    lines: list[Line] = field(default_factory=list)
    controls: dict[str, Control] = field(default_factory=dict)  # by ref, in page order
    spans: dict[Node, slice] = field(default_factory=dict)  # the lines of each block


@collector_paused()
def lay_out(root: Node) -> Layout:
    writer = _Writer(Layout(root, Structure(root)))
    writer.block(root, 0)
    return writer.layout


class _Writer:
    """Walks the tree once, gathering inline content until a block ends the line."""

    def __init__(self, layout: Layout) -> None:
        self.layout = layout
        self.place = Place()
        self.run: list[str | Control] = []
        self.depth = 0  # the shallowest point passed since the last line
        self.opens = 0.0
        self.heading_line = 0
        self.is_flat = False  # in a short cell, whose blocks stay in the line of its row
        self.last_control: Control | None = None
        self.openers: dict[str, Control] = {}  # by the id that they control
        self.has_plain_items: dict[Node, bool] = {}  # for each list, by its first item

    def block(self, node: Node, depth: int) -> None:
        self.end_line(depth)
        outer, start = self.place, len(self.layout.lines)
        self.enter(node)
        is_scope = self.place is not outer or is_section(node)
        self.content(node, depth + 1)
        self.end_line(depth)
        end = len(self.layout.lines)
        if is_scope:
            self.place = outer
        elif self.place.headings is not outer.headings and end - self.heading_line > _OWN_LINES:
            self.place = self.place._replace(headings=outer.headings)
        if end > start:
            self.layout.spans[node] = slice(start, end)
            self.leave(node, start)

    def enter(self, node: Node) -> None:
        """Note the region that `node` starts."""
        if region := region_of(node):
            headings = self.place.headings if region in _INNER_REGIONS else ()
            outer = self.place.region.partition(" ")[0]
            if outer in _OUTER_REGIONS and outer != region:
                region = f"{outer} {region}"
            self.place = self.place._replace(region=region, headings=headings)
            self.opens = _OPENS_REGION
        if is_modal(node):
            self.place = Place("modal dialog", modal=True)
        if is_alert(node):
            self.place = self.place._replace(alert=True)
        if node.tag == "pre":
            self.place = self.place._replace(code=True)

    def leave(self, node: Node, start: int) -> None:
        """Note what the lines of `node`, from `start` on, mean for those that follow."""
        lines = self.layout.lines
        level = self.layout.structure.heading_level(node)
        if level and (title := _title(node)):
            above = tuple(heading for heading in self.place.headings if heading.level < level)
            self.place = self.place._replace(headings=(*above, Heading(level, title)))
            self.heading_line = start
            first = lines[start]
            first.mark("#")
            first.heading, first.place = level, self.place
            first.opens = max(first.opens, _OPENS_REGION - min(level, 6) / 10)
        if level or node.tag in _LEADS:
            lines[-1].leads = True
        if is_row(node) and is_header_row(node):
            names = self.layout.structure.table_of(node).columns
            self.place = self.place._replace(columns=plain(" | ".join(filter(None, names))))
            lines[-1].leads = True

    def content(self, node: Node, depth: int) -> None:
        if node.ref and not self.control(node, depth):
            return
        if node.tag == "img" and not node.ref:
            self.run.append(f" {node.attrs.get('alt', '')} ")
        in_row = is_row(node)
        for child in self.in_columns(node) if in_row else node.children:
            if isinstance(child, str):
                self.text(marked(child, "~~") if ":struck" in node.attrs else child, depth)
            elif child.tag == CLOSED:
                self.closed(child)
            elif in_row and is_cell(child):
                self.cell(child, depth)
            elif not child.block and _is_stressed(child):
                self.text(marked(child.text(), "**"), depth)
            elif not child.block:
                self.content(child, depth + 1)
            elif self.is_flat and child.kind in _PLAIN_BLOCKS and not region_of(child):
                self.run.append(" ")
                self.content(child, depth + 1)
                self.run.append(" ")
            elif not in_row and (position := self.layout.structure.position(child)):
                self.item(child, depth, position)
            elif child.ref and self.run:
                self.content(child, depth + 1)
                self.end_line(depth)
            else:
                self.block(child, depth)
        if note := node.attrs.get(":more") or node.attrs.get(":note"):
            self.end_line(depth)
            self.run.append(f"({note})")

    def text(self, text: str, depth: int) -> None:
        *ended, rest = text.split("\n") if self.place.code else (text,)
        for line in ended:
            self.run.append(line)
            self.end_line(depth)
        if self.run or not rest.isspace():
            self.run.append(rest)

    def in_columns(self, row: Node) -> list[Node | str]:
        """A cell that reaches down from above is said again, if it is short, so that the row reads whole."""
        table = self.layout.structure.table_of(row)
        echoes = {cell: Node("td", children=[_echo(cell)]) for cell in table.carried(row)}
        if not echoes:
            return row.children
        return [echoes.get(cell, cell) for cell in dict.fromkeys(table.cells(row)) if cell]

    def cell(self, node: Node, depth: int) -> None:
        """A row is one line, unless its cells hold whole blocks of a page."""
        if self.run:
            self.run.append(" | ")
        while not node.ref and (inner := node.only_child()) and inner.tag in ("p", "div"):
            node = inner
        was_flat = self.is_flat
        self.is_flat = any(child.block for child in node.elements()) and len(node.text()) <= MAX_CAPTION
        self.content(node, depth + 1)
        self.is_flat = was_flat

    def item(self, node: Node, depth: int, position: Position) -> None:
        self.end_line(depth)
        outer = self.place
        if len(position.items) >= (len(outer.item.items) if outer.item else _SHORTEST_LIST):
            self.place = outer._replace(item=position)
        self.opens = max(self.opens, _OPENS_ITEM)
        self.block(node, depth)
        if span := self.layout.spans.get(node):
            lines = self.layout.lines[span]
            if len(lines) > 1 and sum(line.tokens for line in lines) <= CARD_TOKENS:
                for line in lines[1:]:
                    line.in_card = True
                if not lines[0].text.startswith(("# ", "- ")):
                    lines[0].mark("-")
            if len(lines) > 1:  # its headings were its own
                self.place = self.place._replace(headings=outer.headings)
            if self.stands_out(node, position.items):
                lines[0].remark("bold")
        if self.place.item is not outer.item:
            self.place = self.place._replace(item=outer.item)

    def stands_out(self, item: Node, items: list[Node]) -> bool:
        """Whether it starts in bold where others of its list do not, as an unread message does."""
        if not _starts_bold(item):
            return False
        if items[0] not in self.has_plain_items:
            self.has_plain_items[items[0]] = any(one.text() and not _starts_bold(one) for one in items)
        return self.has_plain_items[items[0]]

    def control(self, node: Node, depth: int) -> bool:
        """Write a control; True if its content is still to be laid out."""
        control = self.layout.structure.control(node)
        if control.wraps and _only_wraps(control):
            return True
        self.last_control = self.layout.controls[node.ref] = control
        for controlled in node.attrs.get("aria-controls", "").split():
            self.openers[controlled] = control
        self.run.append(control)
        if len(control.value) > MAX_VALUE:
            self.run.append(control.value)
        if control.options:
            self.options(control, depth)
        return control.wraps

    def options(self, select: Control, depth: int) -> None:
        outer, opening = self.place, "options: "
        for options in wrap("\n".join(select.options), _OPTIONS_TOKENS):
            self.run.append(opening + options.strip().replace("\n", " | "))
            self.end_line(depth)
            self.place = outer._replace(columns=f"{MORE_OPTIONS} [{select.ref}] {plain(select.label)}")
            opening = ""
        self.place = outer

    def closed(self, node: Node) -> None:
        """Lend a closed menu's labels to its opener: the control that names it, or the one just before."""
        opener = self.openers.get(node.attrs.get("id", ""))
        if opener is None and self.last_control:
            near = [self.last_control.node, *islice(self.last_control.node.ancestors(), 3)]
            if any(above in near for above in islice(node.ancestors(), 2)):
                opener = self.last_control
        if opener:
            opener.closed += map(str, node.children)

    def end_line(self, depth: int) -> None:
        """Finish the line, if there is one; `depth` is that of the node that the walk is now in."""
        if self.run:
            self.write(depth)
        self.depth = min(self.depth, depth)

    def write(self, depth: int) -> None:
        lines, line = self.layout.lines, None
        for text, control in _fragments(self.run):
            tokens = tokens_in(text)
            if line and line.tokens + tokens <= LINE_TOKENS:
                line.text += f" {text}"
                line.tokens += tokens
            else:
                line = Line(text, tokens, [], True, self.place, self.depth, self.opens)
                lines.append(line)
                self.depth, self.opens = depth + 2, 0.0
            if control:
                control.line = len(lines) - 1
                line.controls.append(control)
            elif any(map(str.isalnum, text)):
                line.is_controls = False
        self.run = []


def _fragments(run: list[str | Control]) -> Iterator[tuple[str, Control | None]]:
    """Controls and prose, each short enough for a line; without the label beside a field that says it."""
    words, before = "", None
    for part in (*run, None):
        if isinstance(part, str):
            words += part  # joined before they are escaped, so that two nodes cannot spell a ref between them
            continue
        text = plain(words)
        if tokens_in(text) > LINE_TOKENS:
            yield from ((piece.strip(), None) for piece in wrap(text, LINE_TOKENS))
        elif text.strip("| ") and not (labels(text, before) or labels(text, part)):
            yield text, None
        if part:
            yield render(part), part
        words, before = "", part


def _echo(cell: Node) -> str:
    text = cell.text()
    return text if len(text) <= MAX_CAPTION else "(as above)"


def _title(heading: Node) -> str:
    """Its text, without a last link that is only a sign, as one to the heading itself is."""
    text = heading.text()
    sign = next((node.text() for node in reversed(heading.elements()) if node.ref), "")
    if not any(map(str.isalnum, sign)):
        text = text.removesuffix(sign)
    return plain(text[:MAX_LABEL])


def _is_stressed(node: Node) -> bool:
    """Whether it is a bold word or phrase in the middle of a plain sentence."""
    parent = node.parent
    if parent is None or ":bold" not in node.attrs or ":bold" in parent.attrs:
        return False
    if node.ref or node.elements() or ":struck" in node.attrs:
        return False
    at = parent.children.index(node)
    match parent.children[max(at - 1, 0) : at + 2]:
        case [str(before), _, str(after)]:
            return before[-1:].isspace() and after[:1].isspace() and bool(before.strip() and after.strip())
    return False


def _starts_bold(item: Node) -> bool:
    first = next(item.text_holders(), item)
    return ":bold" in first.attrs and first.tag != "label"


def _only_wraps(control: Control) -> bool:
    """Whether it adds nothing to the link or button inside it, as a menu item round a link."""
    node = control.node
    if control.role not in _WRAPPERS or control.states or ":scroll" in node.attrs:
        return False
    inner = [below for below in node.below() if below.ref]
    if not inner or inner[0].tag not in ("a", "button"):
        return False
    label = inner[0].text()
    if control.role == "menuitem":  # the rest is its submenu
        return bool(label) and node.text().startswith(label)
    return len(inner) == 1 and label == node.text()
