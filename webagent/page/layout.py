"""A tree laid out as terse lines, each of which knows where in the page it stands."""

from collections import Counter
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import islice
from typing import NamedTuple

from readagent.models.tokens import count_tokens
from readagent.pages import wrap
from webagent.page.controls import MAX_LABEL, Control, describe
from webagent.page.markup import MAX_VALUE, REMEMBERED, plain, render, tokens_in, without_refs
from webagent.page.tree import CELLS, CLOSED, Node

LINE_TOKENS = 80
CARD_TOKENS = 240  # a card or row up to this size is never cut
MORE_OPTIONS = "more options of"

_REGIONS = {
    **{tag: tag for tag in ("header", "nav", "main", "aside", "footer", "form", "dialog", "search", "menu")},
    **{"banner": "header", "navigation": "nav", "complementary": "aside", "contentinfo": "footer"},
    **{"alertdialog": "dialog", "listbox": "options", "iframe": "frame"},
}
_OUTER_REGIONS = ("header", "footer", "aside", "dialog", "modal")  # these stay in the name of what they hold
_NAMED_REGIONS = {"header": "header", "footer": "footer", "sidebar": "aside"}  # by id, on older sites
# Inside these, a header or footer is not the page's.
_OWNERS = {"header": ("article", "li", "section", "main"), "footer": ("article", "li")}
_FORM_LINKS = 25  # a form with more is only a frame that some sites put round the whole page
_HEADINGS = {f"h{level}": level for level in range(1, 7)}
_OWN_LINES = 3  # a block with more after its heading holds all that the heading speaks of
_WRAPPERS = ("menuitem", "clickable", "bare", "link", "button", "tab")
_ITEM_TAGS = ("li", "tr", "article")
_LEADS = ("label", "legend", "dt", "caption", "summary")  # these explain what follows them

_Piece = tuple[str, int, Control | None, bool]  # text, its tokens, its control, and whether it has words


class Place(NamedTuple):
    """What surrounds a line."""

    region: str = ""
    headings: tuple[tuple[int, str], ...] = ()  # level and text, outermost first
    columns: str = ""  # the header of the table or select that it continues
    item: tuple[Node, int, int] | None = None  # a list, this item's number, and the list's length
    modal: bool = False
    alert: bool = False

    def at(self, item: tuple[Node, int, int] | None) -> "Place":
        return Place(self.region, self.headings, self.columns, item, self.modal, self.alert)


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


@dataclass(eq=False, repr=False)  # asyncio takes the repr of results, and this one would take seconds
class Layout:
    root: Node
    lines: list[Line] = field(default_factory=list)
    controls: dict[str, Control] = field(default_factory=dict)  # by ref, in page order
    spans: dict[Node, slice] = field(default_factory=dict)  # the lines of each block
    cards: set[Node] = field(default_factory=set)  # rows, list items and other repeated blocks


def lay_out(root: Node) -> Layout:
    writer = _Writer(Layout(root))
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
        self.preformatted = False
        self.last_control: Control | None = None
        self.openers: dict[str, Control] = {}  # by the id that they control

    def block(self, node: Node, depth: int) -> None:
        self.end_line(depth)
        outer, start = self.place, len(self.layout.lines)
        was_preformatted, self.preformatted = self.preformatted, self.preformatted or node.tag == "pre"
        scoped = self.enter(node)
        self.content(node, depth + 1)
        self.end_line(depth)
        self.preformatted = was_preformatted
        end = len(self.layout.lines)
        if scoped:
            self.place = outer
        elif self.place.headings is not outer.headings and end - self.heading_line > _OWN_LINES:
            self.place = self.place._replace(headings=outer.headings)
        if end > start:
            self.layout.spans[node] = slice(start, end)
            self.leave(node, start)

    def enter(self, node: Node) -> bool:
        """Note the region that `node` starts; True if the place must be restored after it."""
        attrs = node.attrs
        role = attrs.get("role", "")
        region = _REGIONS.get(role) or _REGIONS.get(node.tag) or _NAMED_REGIONS.get(attrs.get("id", ""))
        if region == "form" and sum(inner.tag == "a" for inner in node.walk()) > _FORM_LINKS:
            region = ""
        if (
            region
            and node.tag in _OWNERS
            and any(above.tag in _OWNERS[node.tag] for above in node.ancestors())
        ):
            region = ""
        if region:
            headings = self.place.headings if region in ("form", "search", "options") else ()
            if (outer := self.place.region.partition(" ")[0]) in _OUTER_REGIONS and outer != region:
                region = f"{outer} {region}"
            self.place = self.place._replace(region=region, headings=headings)
            self.opens = 0.9
        if modal := ":modal" in attrs or attrs.get("aria-modal") == "true":
            self.place = Place("modal dialog", modal=True)
        if alert := role == "alert" or "error" in attrs.get("class", ""):
            self.place = self.place._replace(alert=True)
        return bool(region or modal or alert) or node.tag in ("table", "section", "article", "dl", "fieldset")

    def leave(self, node: Node, start: int) -> None:
        """Note what the lines of `node`, from `start` on, mean for those that follow."""
        lines = self.layout.lines
        level = _HEADINGS.get(node.tag, 0)
        if node.attrs.get("role") == "heading":
            level = _HEADINGS.get(f"h{node.attrs.get('aria-level')}", level or 2)
        if node.tag == "legend" or (node.tag == "dt" and _is_explained(node)):
            level = len(_HEADINGS) + sum(above.tag in ("dl", "fieldset") for above in node.ancestors())
        if level and (title := plain(node.text()[:MAX_LABEL].rstrip("¶ "))):
            above = tuple(heading for heading in self.place.headings if heading[0] < level)
            self.place = self.place._replace(headings=(*above, (level, title)))
            first, self.heading_line = lines[start], start
            first.text, first.tokens = f"# {first.text}", first.tokens + 2
            first.heading, first.opens, first.place = (
                level,
                max(first.opens, 0.9 - min(level, 6) / 10),
                self.place,
            )
        if level or node.tag in _LEADS:
            lines[-1].leads = True
        if not _is_row(node):
            return
        cells = [child for child in node.children if isinstance(child, Node)]
        if len(cells) > 1 and all(
            cell.tag == "th" or cell.attrs.get("role") == "columnheader" for cell in cells
        ):
            self.place = self.place._replace(columns=plain(" | ".join(filter(None, map(Node.text, cells)))))
            lines[-1].leads = True

    def content(self, node: Node, depth: int) -> None:
        if node.ref and not self.control(node, depth):
            return
        if node.tag == "img" and not node.ref:
            self.run.append(f" {node.attrs.get('alt', '')} ")
        is_row = _is_row(node)
        items = _items(node) if len(node.children) > 1 and not is_row else {}
        for child in node.children:
            if isinstance(child, str):
                if self.preformatted:
                    self.code(child, depth)
                elif self.run or not child.isspace():
                    self.run.append(child)
            elif child.tag == CLOSED:
                self.closed(child)
            elif child in items:
                self.item(child, depth, (node, items[child], len(items)))
            elif is_row and (child.tag in CELLS or child.attrs.get("role") in CELLS):
                self.cell(child, depth)
            elif child.block and not (child.ref and self.run):
                self.block(child, depth)
            else:
                self.content(child, depth + 1)
                if child.block:
                    self.end_line(depth)

    def code(self, text: str, depth: int) -> None:
        first, *rest = text.split("\n")
        self.run.append(first)
        for line in rest:
            self.end_line(depth)
            self.run.append(line)

    def cell(self, node: Node, depth: int) -> None:
        """A row is one line, unless its cells hold whole blocks of a page."""
        if self.run:
            self.run.append(" | ")
        while len(inner := _substance(node)) == 1 and isinstance(inner[0], Node) and not node.ref:
            if inner[0].tag not in ("p", "div"):
                break
            node = inner[0]
        self.content(node, depth + 1)

    def item(self, node: Node, depth: int, position: tuple[Node, int, int]) -> None:
        self.end_line(depth)
        outer = self.place
        if position[2] >= (outer.item[2] if outer.item else 5):  # the longest list is the one worth counting
            self.place = outer.at(position)
        self.opens = max(self.opens, 0.2)
        self.block(node, depth)
        if span := self.layout.spans.get(node):
            self.layout.cards.add(node)
            lines = self.layout.lines[span]
            if len(lines) > 1 and sum(line.tokens for line in lines) <= CARD_TOKENS:
                for line in lines[1:]:
                    line.in_card = True
                if not lines[0].text.startswith(("# ", "- ")):
                    lines[0].text, lines[0].tokens = f"- {lines[0].text}", lines[0].tokens + 2
            if len(lines) > 1:  # its headings were its own
                self.place = self.place._replace(headings=outer.headings)
        if self.place.item is not outer.item:
            self.place = self.place.at(outer.item)

    def control(self, node: Node, depth: int) -> bool:
        """Write a control; True if its content is still to be laid out."""
        control = describe(node)
        if control.wraps and _only_wraps(control):
            return True
        self.last_control = self.layout.controls[node.ref] = control
        for controlled in node.attrs.get("aria-controls", "").split():
            self.openers[controlled] = control
        self.run.append(control)
        if len(control.value) > MAX_VALUE:
            self.run.append(control.value)
        if control.options:
            outer = self.place
            first, *rest = wrap("\n".join(control.options), LINE_TOKENS // 2 + 10)
            self.run.append(f"options: {_listed(first)}")
            self.end_line(depth)
            for options in rest:
                self.place = outer._replace(columns=f"{MORE_OPTIONS} [{control.ref}] {plain(control.label)}")
                self.run.append(_listed(options))
                self.end_line(depth)
            self.place = outer
        return control.wraps

    def closed(self, node: Node) -> None:
        """Lend a closed menu's labels to its opener: the control that names it, or the one just before."""
        opener = self.openers.get(node.attrs.get("id", ""))
        if opener is None and (last := self.last_control):
            near = [last.node, *islice(last.node.ancestors(), 3)]
            opener = last if any(above in near for above in islice(node.ancestors(), 2)) else None
        if opener:
            opener.closed += map(str, node.children)

    def end_line(self, depth: int) -> None:
        """Finish the line, if there is one; `depth` is that of the node that the walk is now in."""
        if self.run:
            run, self.run = self.run, []
            lines, line = self.layout.lines, None
            for text, tokens, control, worded in _pieces(run):
                if line and line.tokens + tokens <= LINE_TOKENS:
                    line.text, line.tokens = f"{line.text} {text}", line.tokens + tokens
                else:
                    lines.append(line := Line(text, tokens, [], True, self.place, self.depth, self.opens))
                    self.depth, self.opens = depth + 2, 0.0
                if control:
                    control.line = len(lines) - 1
                    line.controls.append(control)
                elif worded:
                    line.is_controls = False
        if depth < self.depth:
            self.depth = depth


def _pieces(run: list[str | Control]) -> list[_Piece]:
    pieces: list[_Piece] = []
    words = ""  # joined before they are escaped, so that neighbouring nodes cannot spell a ref between them
    for part in run:
        if isinstance(part, str):
            words += part
        else:
            text, words, before = render(part), "", words
            pieces += *_prose(before), (text, tokens_in(text), part, False)
    return [*pieces, *_prose(words)]


@lru_cache(REMEMBERED)
def _prose(words: str) -> tuple[_Piece, ...]:
    if not (text := plain(words)).strip("| "):
        return ()
    worded = any(map(str.isalnum, text))
    if (tokens := count_tokens(text)) <= LINE_TOKENS:
        return ((text, tokens, None, worded),)
    return tuple((part.strip(), count_tokens(part), None, worded) for part in wrap(text, LINE_TOKENS))


def _only_wraps(control: Control) -> bool:
    """Whether it adds nothing to the link or button inside it, as a menu item round a link."""
    node = control.node
    inner = [below for below in node.below() if below.ref]
    if control.role not in _WRAPPERS or control.states or ":scroll" in node.attrs or not inner:
        return False
    if inner[0].tag not in ("a", "button"):
        return False
    if control.role == "menuitem":  # the rest is its submenu
        return node.text().startswith(inner[0].text() or "\0")
    return len(inner) == 1 and inner[0].text() == node.text()


def _is_explained(term: Node) -> bool:
    """Whether a term is followed by paragraphs, as in a manual, and so is their heading."""
    siblings = term.parent.children if term.parent else ()
    blocks = (node for node in siblings if isinstance(node, Node) and node.tag == "dd")
    return any(
        isinstance(inner, Node) and inner.tag == "p" for dd in islice(blocks, 1) for inner in dd.children
    )


def _listed(options: str) -> str:
    return " | ".join(options.strip().split("\n"))


def _is_row(node: Node) -> bool:
    return node.tag == "tr" or node.attrs.get("role") == "row"


def _substance(node: Node) -> list[Node | str]:
    return [child for child in node.children if not isinstance(child, str) or child.strip()]


def _items(node: Node) -> dict[Node, int]:
    """The children that are items of a list, by their number: marked so, or three or more of one shape."""
    shapes = {child: _shape(child) for child in node.children if isinstance(child, Node) and child.block}
    if not shapes:
        return {}
    counts = Counter(shapes.values()) if len(shapes) > 2 else {}
    # Blocks that are only scattered among others, as code samples in prose, make no list.
    listed = {shape for shape, count in counts.items() if shape and count > max(2, len(shapes) // 3)}
    items = (child for child, shape in shapes.items() if child.tag in _ITEM_TAGS or shape in listed)
    return {child: number for number, child in enumerate(items, 1)}


def _shape(node: Node) -> tuple[str, ...]:
    if node.tag not in ("div", "a", "dl") and not (node.tag == "section" and "class" in node.attrs):
        return ()
    inner = [child.tag for child in node.children if isinstance(child, Node)][:2]
    return (node.tag, node.attrs.get("class", "").partition(" ")[0], *inner) if inner else ()
