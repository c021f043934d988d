"""Whether a control is of the kind that a person calls it, which goes by its looks as much as its role."""

import re
from itertools import islice

from webagent.language.phrasing import KINDS
from webagent.page.tree import Node
from webagent.ranker.matching.candidates import Candidate, opens_something
from webagent.ranker.matching.names import (
    is_action,
)
from webagent.ranker.matching.surroundings import Surroundings


def is_of_the_kind(candidate: Candidate, kinds: set[str]) -> bool:
    node, role = candidate.node, candidate.role
    if kinds & {"editor", "textarea"} or ("cell" in kinds and role == "textbox"):  # a notebook's cell
        return node.tag == "textarea" or ":editor" in node.attrs or "contenteditable" in node.attrs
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
    ):
        return False
    if item.tag != "li" and not around.is_record(item):
        return False
    links = (inner for inner in item.walk() if inner.tag == "a" and inner.ref)
    return node is next((link for link in links if len(link.text()) > 2 and not is_action(link.text())), None)
