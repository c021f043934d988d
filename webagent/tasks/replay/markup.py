"""What Playwright's locators would call a control. It plays no part in replay: it is kept for export."""

import re
from collections.abc import Mapping

from pydantic import BaseModel, ConfigDict

from webagent.page.controls import MAX_LABEL, role_of
from webagent.page.labels import first_attribute, given_name
from webagent.page.structure import Structure
from webagent.page.tree import Node
from webagent.targets.data import unfill

_ARIA_ROLES = {"select": "combobox", "password": "textbox"}
_ROLELESS = frozenset(["file", "color", "date", "time", "month", "week", "datetime"])


class Markup(BaseModel):
    model_config = ConfigDict(extra="forbid", defer_build=True)

    tag: str
    role: str = ""  # as ARIA has it; plain elements that listen to the mouse have none
    name: str = ""  # its accessible name; without a role, its label or its text
    is_text: bool = False  # `name` is a text inside it, and not its accessible name
    row: str = ""  # a CSS selector that fits the row or card round it, and its siblings
    frames: int = 0  # how many iframes it is in
    opens_tab: bool = False


def markup_of(page: Structure, node: Node, variables: Mapping[str, str]) -> Markup:
    row = page.row_of(node)
    return Markup(
        tag=node.tag,
        role=_aria_role(node),
        name=unfill(_accessible_name(page, node), variables),
        is_text=_is_known_by_text(node),
        row=_selector(row) if row and row is not node else "",
        frames=sum(above.tag == "iframe" for above in node.ancestors()),
        opens_tab=node.attrs.get("target") == "_blank",
    )


def _aria_role(node: Node) -> str:
    attrs, role = node.attrs, role_of(node)
    if attrs.get("role"):
        return attrs["role"].split(" ")[0]
    is_plain = node.tag not in ("a", "button", "input", "select", "textarea")
    if is_plain or role in _ROLELESS or (node.tag == "a" and "href" not in attrs):
        return ""
    return "listbox" if role == "select" and "multiple" in attrs else _ARIA_ROLES.get(role, role)


def _accessible_name(page: Structure, node: Node) -> str:
    control = page.control(node)
    if name := given_name(node):
        return name
    if node.tag == "input" and control.role == "button":
        return control.label
    if control.is_field and (node.tag in ("input", "select", "textarea") or control.typed):
        return node.attrs.get("title") or node.attrs.get("placeholder", "")
    name = node.text() or (first_attribute(node, "aria-label", "alt", "title") if _aria_role(node) else "")
    return name if len(name) <= MAX_LABEL else ""


def _is_known_by_text(node: Node) -> bool:
    """A dropdown takes no name from its content, and the pictures in a link add words to its name."""
    if given_name(node) or node.tag in ("input", "select", "textarea") or not node.text():
        return False
    has_named_parts = any(inner.attrs.keys() & {"alt", "title", "aria-label"} for inner in node.below())
    return has_named_parts or _aria_role(node) in ("combobox", "listbox", "menu")


def _selector(row: Node) -> str:
    if row.tag in ("tr", "li", "article"):
        return row.tag
    if re.fullmatch(r"\w+", role := row.attrs.get("role", "")):
        return f"[role={role}]"
    classes = re.findall(r"(?<!\S)[A-Za-z_][\w-]*(?!\S)", row.attrs.get("class", ""))
    return f"{row.tag}.{classes[0]}" if classes and row.tag.isalnum() else ""
