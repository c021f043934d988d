"""Which children of a node are the items of a list: those marked so, or those that are built alike."""

import re
from functools import lru_cache

from webagent.page.regions import region_of
from webagent.page.tree import CELLS, Node

_MARKED = frozenset(["li", "article", "listitem", "option", "treeitem"])  # tags and roles
_CARD_TAGS = frozenset(["div", "a", "dl", "section", "form", "figure", "details", "label"])
_GRID_PARTS = CELLS | {"row", "rowgroup"}
_LEVELS = 3  # below a card, which are compared
_SAMPLED = 6  # children of each node, which are compared
_ALIKE, _ALIKE_PAIR = 0.5, 0.75  # the share of their traits that cards have in common; two need more
_PAIR_TRAITS = 4
_OPEN_GROUPS = 6  # a card is compared with this many kinds before it, so that the work stays linear
_NOTHING_HERE = re.compile(
    r"(?:no|nothing|there (?:is|are) no|you have no)\s[^\d]{2,60}|(?:\w+ is )?empty\W*", re.I
)


def lists_under(parent: Node) -> list[list[Node]]:
    """The lists that the children of `parent` form. Table rows are the business of `Table`."""
    children = parent.elements()
    branches = (child for child in children if ":branch" in child.attrs and _may_be_card(child))
    if branch := next(branches, None):
        return [[child for child in children if _make(child) == _make(branch) and not child.is_blank()]]
    marked = [child for child in children if _is_marked(child) and not child.is_blank()]
    if len(marked) == 1 and _says_list_is_empty(marked[0]):
        marked = []
    lists = [marked] if marked else []
    candidates = [child for child in children if _may_be_card(child)]
    if len(candidates) > 1:
        # Blocks that are only scattered among others, as code samples in prose, make no list.
        fewest = sum(child.block for child in children) // 3
        lists += [group for group in _alike(candidates) if len(group) > fewest]
    return lists


def _is_marked(node: Node) -> bool:
    if node.tag == "li":
        return node.kind != "separator"
    return node.kind in _MARKED and node.tag != "option"


def _make(node: Node) -> tuple[str, ...]:
    """The lines of a tree have this in common, whatever their depth and state."""
    return (node.tag, *class_names(node.attrs.get("class", ""))[:1])


def _says_list_is_empty(item: Node) -> bool:
    return bool(_NOTHING_HERE.fullmatch(item.text())) and not any(node.ref for node in item.walk())


def _may_be_card(node: Node) -> bool:
    if not (node.tag in _CARD_TAGS or "-" in node.tag) or _is_marked(node) or node.kind in _GRID_PARTS:
        return False
    if node.tag == "section" and "class" not in node.attrs:  # a chapter
        return False
    is_box = node.block or node.tag == "div"
    return is_box and bool(node.elements()) and region_of(node) in ("", "form") and not node.is_blank()


def _alike(nodes: list[Node]) -> list[list[Node]]:
    traits = {node: _traits(node, _LEVELS) for node in nodes}

    def likeness(one: Node, other: Node) -> float:
        shared = len(traits[one] & traits[other]) if one.tag == other.tag else 0
        return shared / len(traits[one] | traits[other])

    def fits(node: Node, group: list[Node]) -> bool:
        return any(likeness(node, member) >= _ALIKE for member in (group[0], *group[-2:]))

    def is_list(group: list[Node]) -> bool:
        if len(group) != 2:
            return len(group) > 2
        return likeness(*group) >= _ALIKE_PAIR and len(traits[group[0]]) >= _PAIR_TRAITS

    groups: list[list[Node]] = []
    for node in nodes:
        if group := next((group for group in groups[-_OPEN_GROUPS:] if fits(node, group)), None):
            group.append(node)
        else:
            groups.append([node])
    return list(filter(is_list, groups))


def _traits(node: Node, levels: int) -> set[str]:
    """The tags and classes of a node and of what is near its top."""
    traits = {f"<{node.tag}>", *class_names(node.attrs.get("class", ""))}
    if levels and node.tag != "svg":
        for child in node.elements()[:_SAMPLED]:
            traits |= _traits(child, levels - 1)
    return traits


@lru_cache(10_000)
def class_names(classes: str) -> tuple[str, ...]:
    """The first few, without the numbers that set one card apart from the next."""
    return tuple(re.sub(r"\d+", "", classes).split()[:3])
