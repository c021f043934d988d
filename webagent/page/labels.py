"""A control's label from what it says itself: its words, its name and placeholder, or its tooltip."""

import re
from urllib.parse import unquote

from webagent.page.tree import Node

_NAMING = frozenset([":name", "aria-label", "placeholder", "aria-placeholder"])
_LETTER = re.compile(r"[^\W\d_]")


def own_label(node: Node, content: str) -> str:
    """`content` is the text that it shows, unless that is its value."""
    attrs = node.attrs
    has_words = bool(_LETTER.search(content))  # "×" or "3" says little
    if has_words and _NAMING.isdisjoint(attrs):
        return content
    name = given_name(node)
    if not name and not has_words:
        order = ("title", "aria-label", "alt") if content else ("aria-label", "alt", "title")
        name = first_attribute(node, *order, ":tooltip")
    placeholder = attrs.get("placeholder") or attrs.get("aria-placeholder", "")
    return combine(content, name, " ".join(placeholder.split()))


def given_name(node: Node) -> str:
    return " ".join((node.attrs.get(":name") or node.attrs.get("aria-label", "")).split())


def without_aside(field: Node, label: str) -> str:
    """Less the words of a link inside its label, unless they are all that the label says."""
    before, aside, after = field.attrs[":name"].rpartition(field.attrs.get(":aside", "\0"))
    if not aside or not _LETTER.search(before + after):
        return label
    return label.replace(given_name(field), " ".join((before + after).replace("()", "").split()))


def combine(*parts: str) -> str:
    """The first, with those in brackets that add to it: "Email (you@example.com)"."""
    label = ""
    for part in filter(None, parts):
        if label.casefold() in part.casefold():
            label = part
        elif part.casefold() not in label.casefold():
            label = f"{label} ({part})"
    return label


def first_attribute(node: Node, *names: str) -> str:
    """The first of these that it, or a node in it, has."""
    values = (inner.attrs.get(name, "") for inner in node.walk() for name in names)
    return next((" ".join(value.split()) for value in values if value.strip()), "")


def file_name(node: Node) -> str:
    """The last part of the address that it leads to or shows."""
    address = re.split("[?#]", first_attribute(node, "href") or first_attribute(node, "src"))[0].rstrip("/")
    return "" if address.startswith(("data:", "javascript:")) else unquote(address.rpartition("/")[2])


def markup_name(node: Node) -> str:
    """What its author called it. No person sees that."""
    names = (node.attrs.get(name, "") for name in ("name", "data-testid", "id"))
    found = next(filter(None, (*names, file_name(node), first_attribute(node, "class"))), "")
    return " ".join(found.split())[-30:]
