"""Whether a control is of the kind that a person calls it, which goes by its looks as much as its role."""

import re
from collections.abc import Iterator
from itertools import islice

from webagent.language.phrasing import KINDS
from webagent.page.regions import heading_level
from webagent.page.tree import Node
from webagent.ranker.matching.candidates import Candidate, opens_something
from webagent.ranker.matching.names import (
    is_action,
    is_destructive,
)
from webagent.ranker.matching.surroundings import Surroundings


def is_of_the_kind(candidate: Candidate, kinds: set[str]) -> bool:
    node, role = candidate.node, candidate.role
    if kinds & {"editor", "textarea"} or ("cell" in kinds and role == "textbox"):  # a notebook's cell
        return node.tag == "textarea" or ":editor" in node.attrs or "contenteditable" in node.attrs
    if kinds & {"image", "logo", "picture"} and node.text() and not candidate.has_picture:
        return False  # a sign such as "×" is an icon at most
    if kinds & {"icon", "symbol", "image", "logo", "picture"}:
        return role in KINDS["icon"] and not candidate.shows_words
    if kinds & {"menu", "dropdown", "drop-down"} and opens_something(node) and not candidate.is_hidden:
        return True
    if "tab" in kinds and role in ("link", "button"):
        around = [node, *list(node.ancestors())[:4]]
        is_marked = any(re.search(r"tab(?!le|index)", above.attrs.get("class", "")) for above in around)
        return is_marked or _stands_beside_current(node)
    if "button" in kinds and role in ("link", "clickable"):
        return bool(re.search("button|btn", node.attrs.get("class", "")))
    return any(role in KINDS[kind] for kind in kinds)


def _stands_beside_current(link: Node) -> bool:
    """Links look like tabs where one of a few is marked as the current one."""
    holder = next((above for above in link.ancestors() if len(above.elements()) > 1), link)
    nodes = islice(holder.below(), 100)
    return any(
        "aria-current" in one.attrs
        or re.search(r"\b(?:active|selected|current)\b", one.attrs.get("class", ""))
        for one in nodes
    )


def makes_tags(candidate: Candidate) -> bool:
    """Whether it is the input of a widget of tags. With no name, it is not itself sent with its form."""
    node = candidate.node
    if node.tag != "input" or candidate.role != "textbox" or "name" in node.attrs:
        return False
    classes = " ".join(part.attrs.get("class", "") for part in (node, *islice(node.ancestors(), 2)))
    return bool(re.search(r"(?i)(?<![a-z])(?:tag|chip|token)", classes))


def is_among_results(node: Node) -> bool:
    parts = (above for above in islice(node.ancestors(), 6) if above.tag not in ("body", "html", "main"))
    names = ("class", "id", "aria-label")
    return any("results" in part.attrs.get(name, "").lower() for part in parts for name in names)


def is_lone_result(around: Surroundings, candidate: Candidate) -> bool:
    """One hit forms no list, and neither do the terms of a `dl`. Each is known by the link that titles it."""
    node = candidate.node
    if candidate.role != "link" or node.parent is None or not is_among_results(node):
        return False
    is_title = node.parent.tag == "dt" or bool(heading_level(node.parent))
    return is_title and node.text() == node.parent.text() and not around.record_of(node)


def _is_in_a_bar(item: Node) -> bool:
    """Older sites mark their navigation only by a name."""
    names = (part.attrs.get(name, "") for part in islice(item.ancestors(), 2) for name in ("class", "id"))
    return any(re.search(r"nav|crumb|pagination|pager", name) for name in names)


def leads_its_item(around: Surroundings, candidate: Candidate) -> bool:
    """Whether it is what a click on "the first result" means: the item's longest link, or the item."""
    node = candidate.node
    if candidate.role in ("option", "menuitem", "treeitem") or around.is_record(node):
        return True
    item = around.record_of(node) or next(filter(around.page.is_item, node.ancestors()), None)
    if (
        item is None
        or candidate.role != "link"
        or {"nav", "header", "footer"} & {*around.page.regions_around(node)}
        or (_is_in_a_bar(item) and not around.is_record(item))
    ):
        return False
    if item.tag != "li" and not around.is_record(item):
        return False
    return node is next((link for link in _links_in(item) if _is_a_title(around, link.text(), item)), None)


def _links_in(item: Node) -> Iterator[Node]:
    return (inner for inner in item.walk() if inner.tag == "a" and inner.ref)


def _is_a_title(around: Surroundings, text: str, item: Node) -> bool:
    """ "Add dark mode" may be one, unlike the "Add to basket" that the next item has too."""
    if not is_action(text):
        return len(text) > 2
    position = around.page.position(item)
    other = next((one for one in position.items if one is not item), None) if position else None
    if other is None or len(text.split()) < 3 or is_destructive(text):
        return False
    return all(link.text().split()[:1] != text.split()[:1] for link in _links_in(other))
