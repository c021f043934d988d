"""Saved HTML to a tree, without a browser. With no style sheets, only markup tells what is hidden."""

import re
from collections.abc import Mapping
from types import SimpleNamespace

from lxml import etree

from webagent.page.controls import MAX_LABEL, role_of
from webagent.page.mind2web import fold_and_number
from webagent.page.tree import ATTRIBUTES, INLINE_TAGS, SILENT_TAGS, Node, TreeBuilder

_HIDING_STYLE = re.compile(r"display\s*:\s*none|visibility\s*:\s*hidden", re.IGNORECASE)
_EMPHASIS = {  # the tags and the inline style that give each
    ":bold": (("b", "strong"), re.compile(r"font-weight\s*:\s*(bold|[6-9]00)", re.IGNORECASE)),
    ":struck": (("s", "del", "strike"), re.compile("line-through", re.IGNORECASE)),
}


class _Events(TreeBuilder):
    """An lxml parser target. lxml's own trees are not used because they drop what nests too deep."""

    def __init__(self) -> None:
        super().__init__()
        self._silent = 0

    def open_tag(self, tag: str, attributes: Mapping[str, str]) -> None:
        is_hidden_input = tag == "input" and attributes.get("type") == "hidden"
        if self._silent or (tag in SILENT_TAGS and tag != "head") or is_hidden_input:
            self._silent += 1
            return
        attrs = {name: value for name, value in attributes.items() if name in ATTRIBUTES}
        hidden = "hidden" in attributes or _HIDING_STYLE.search(attributes.get("style", ""))
        is_page = tag in ("html", "body")  # hidden only until its scripts have run
        if (hidden and not is_page) or (tag == "dialog" and "open" not in attrs):
            attrs[":hidden"] = ""
        for mark, (tags, style) in _EMPHASIS.items():
            if tag in tags or mark in self._open[-1].attrs or style.search(attributes.get("style", "")):
                attrs[mark] = ""
        node = Node(tag, attrs, block=tag not in INLINE_TAGS)
        plain_anchor = tag == "a" and "href" not in attrs and "role" not in attrs
        if "onclick" in attributes or (role_of(node) and not plain_anchor):
            node.ref = "?"
        self.start(node)

    def close_tag(self, _tag: str) -> None:
        if self._silent:
            self._silent -= 1
        else:
            self.end()

    def data(self, text: str) -> None:
        if not self._silent:
            self.text(text)


def parse_html(html: str) -> Node:
    events = _Events()
    target = SimpleNamespace(
        start=events.open_tag, end=events.close_tag, data=events.data, close=lambda: None
    )
    parser = etree.HTMLParser(target=target, huge_tree=True, encoding="utf-8")
    etree.fromstring(html.encode(errors="replace") or b" ", parser)
    _name_controls(events.root)
    return fold_and_number(events.root)


def _name_controls(root: Node) -> None:
    nodes = list(root.walk())
    by_id = {node.attrs["id"]: node for node in reversed(nodes) if "id" in node.attrs}
    label_for = {node.attrs["for"]: node for node in nodes if node.tag == "label" and "for" in node.attrs}
    for node in nodes:
        if node.ref:
            labels = [by_id[id] for id in node.attrs.get("aria-labelledby", "").split() if id in by_id]
            if not labels and node.tag in ("input", "select", "textarea"):
                around = next((above for above in node.ancestors() if above.tag == "label"), None)
                labels = [label] if (label := label_for.get(node.attrs.get("id", ""), around)) else []
            if name := " ".join(label.text().replace(node.text(), "") for label in labels).strip():
                node.attrs = {**node.attrs, ":name": name[:MAX_LABEL]}
            links = [one for label in labels for one in label.below() if one.tag in ("a", "button")]
            if aside := links and links[-1] is not node and links[-1].text():
                node.attrs = {**node.attrs, ":aside": aside}
