"""Labels as version 1 recordings hold them. Frozen: a change here moves what stored recordings point at."""

import re

from webagent.page.controls import MAX_LABEL, describe
from webagent.page.labels import combine, first_attribute, given_name, markup_name
from webagent.page.tree import CLOSED, Node

_LETTER = re.compile(r"[^\W\d_]")
_ICON = re.compile(r"(?:^|[\s_-])(?:icon|fa|bi|mdi|glyphicon|btn)[-_]+([a-z][a-z-]{2,20})", re.IGNORECASE)


def label_of(node: Node) -> str:
    """Compare it without regard to spaces: words that only a margin parts were joined."""
    control = describe(node)
    if node.tag == "input" and control.role == "button":
        content = node.attrs.get("value") or node.attrs.get("alt") or node.attrs.get("type", "")
    elif control.typed or control.role in ("select", "file"):
        content = ""
    else:
        content = " ".join(_text(node).split())
    name = given_name(node)
    if not name and not _LETTER.search(content):
        order = ("title", "aria-label", "alt") if content else ("aria-label", "alt", "title")
        name = first_attribute(node, *order)
    label = combine(content, name, " ".join(node.attrs.get("placeholder", "").split()))[:MAX_LABEL]
    if label or control.role == "scrollable":
        return label
    return re.sub(r"\d+", "", _guess(node))  # row numbers were left out of a guess


def _text(node: Node) -> str:
    """With the words of icon fonts, and without those that a style sheet draws."""
    pieces = [node.attrs.get(":ligature", "")]
    for child in node.children:
        if isinstance(child, str):
            pieces.append(child)
        elif child.tag not in (CLOSED, "::before", "::after"):
            pieces.append(f" {_text(child)} " if child.block else _text(child))
    return "".join(pieces)


def _guess(control: Node) -> str:
    classes = f"{control.attrs.get('class', '')} {_drawn_icons(control)} {control.attrs.get(':colour', '')}"
    for names in (classes, *(inner.attrs.get("class", "") for inner in control.below())):
        if icon := _ICON.search(names):
            return icon[1]
    return markup_name(Node(control.tag, {**control.attrs, "class": classes}, control.children))


def _drawn_icons(control: Node) -> str:
    """These were added to its classes."""
    names = []
    for part in list(control.walk())[:6]:
        name = part.attrs.get("data-icon") or part.attrs.get(":icon", "")
        if part.tag == "svg":
            name = name or part.attrs.get("data-testid", "")
        elif part.tag == "use":
            name = name or (part.attrs.get("href") or part.attrs.get("xlink:href", "")).partition("#")[2]
        if name:
            dashed = re.sub("(?<=[a-z])(?=[A-Z])", "-", re.sub("(?i)icons?", "", name))
            names.append("icon-" + dashed.strip("-_ ").lower())
    return " ".join(names)
