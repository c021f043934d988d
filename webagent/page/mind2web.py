"""Mind2Web's `cleaned_html` to a tree. It is XML-like, and an HTML parser would nest it wrongly."""

import re
from collections.abc import Collection
from html.parser import HTMLParser
from itertools import count

from webagent.page.controls import MAX_LABEL, describe, role_of
from webagent.page.tree import ATTRIBUTES, CLOSED, INLINE_TAGS, Node, TreeBuilder

NODE_ID = "backend_node_id"

_RENAMED = {"input_value": "value", "input_checked": "checked", "option_selected": "selected"}
# The markup has no scripts or styles to tell what is clickable, and people did click on these.
_ICON_TAGS = frozenset(["span", "div", "img", "svg", "label", "li", "i"])
_WORDED_TAGS = _ICON_TAGS | {"td", "th", "p", "h1", "h2", "h3", "h4", "h5", "h6"}
_LONGEST = {"p": 30}  # characters; a longer paragraph is prose
_UNSHOWN = re.compile(r'<[^<>]*?backend_node_id="(\d+)"[^<>]*?bounding_box_rect="-1,-1,-1,-1"')


def unshown_nodes(raw_html: str) -> set[str]:
    """The nodes that had no box. Nothing else may be read from `raw_html`: it marks the answer."""
    return set(_UNSHOWN.findall(raw_html))


class _Parser(HTMLParser):
    """Nests tags exactly as written, and forgives the characters that XML forbids."""

    CDATA_CONTENT_ELEMENTS = RCDATA_CONTENT_ELEMENTS = ()  # type: ignore[misc]

    def __init__(self) -> None:
        super().__init__()
        self.tree = TreeBuilder()
        self._open: list[str] = []

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        given = {name: value or "" for name, value in attrs}
        dashed = {name.replace("_", "-"): value for name, value in given.items()}
        kept = {name: value for name, value in dashed.items() if name in ATTRIBUTES}
        kept |= {ours: given[name] for name, ours in _RENAMED.items() if given.get(name, "false") != "false"}
        node = Node(tag, kept | {NODE_ID: given.get(NODE_ID, "")}, block=tag not in INLINE_TAGS)
        node.ref = "?" if role_of(node) and kept.get("type") != "hidden" else ""
        self.tree.start(node)
        self._open.append(tag)

    def handle_endtag(self, tag: str) -> None:
        while tag in self._open:
            self.tree.end()
            if self._open.pop() == tag:
                break

    def handle_data(self, data: str) -> None:
        self.tree.text(f" {data} ")  # the spaces between texts were trimmed away


def parse_mind2web(cleaned_html: str, unshown: Collection[str] = ()) -> Node:
    """The tree of one step. Each node keeps its id under `NODE_ID`."""
    parser = _Parser()
    parser.feed(cleaned_html)
    parser.close()
    _mark(parser.tree.root, unshown, in_control=False)
    return fold_and_number(parser.tree.root)


def fold_and_number(root: Node) -> Node:
    """Fold what is marked `:hidden` into closed parts, then number the refs that remain."""
    numbers = count(1)
    for node in root.walk():
        shut = node.tag == "details" and "open" not in node.attrs
        for index, child in enumerate(node.children):
            if isinstance(child, str):
                node.children[index] = "" if shut else child
            elif ":hidden" in child.attrs or (shut and child.tag != "summary"):
                labels: list[Node | str] = [describe(inner).label for inner in child.walk() if inner.ref]
                node.children[index] = Node(CLOSED, child.attrs, labels, block=False, parent=node)
        if node.ref:
            node.ref = f"e{next(numbers)}"
    return root


def _mark(node: Node, unshown: Collection[str], *, in_control: bool) -> bool:
    """Mark what is hidden and what is a target with no role; True if anything in `node` is shown."""
    if node.tag == "option":  # an option has no box even when its select has
        return False
    children = [child for child in node.children if isinstance(child, Node) and child.tag != "text"]
    inside = in_control or bool(node.ref)
    shown = [_mark(child, unshown, in_control=inside) for child in children]
    if node.attrs.get(NODE_ID) in unshown and not any(shown):
        node.attrs = {**node.attrs, ":hidden": ""}
        return False
    own = "".join(child.text() for child in node.children if isinstance(child, Node) and child.tag == "text")
    worded = node.tag in _WORDED_TAGS and own and (not children or any(map(str.isalnum, own)))
    iconic = node.tag in _ICON_TAGS and not own and not children
    if not inside and (iconic or (worded and len(own) <= _LONGEST.get(node.tag, MAX_LABEL))):
        node.ref, node.attrs = "?", {**node.attrs, ":role": ""}
    return True
