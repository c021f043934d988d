"""What using a control does, as far as its markup tells."""

import re

from webagent.page.tree import CLOSED, Node

# The cost of a mistake, not the meaning of a sentence, is read from these: they only ever ask for more care.
_GRAVE = re.compile(
    r"\b(?:delet|remov|eras|destroy|purg|trash|discard|revok|deactivat|pay\b|buy\b|purchas|send\b|transfer)",
    re.I,
)
_BACKS_OUT = re.compile(r"(?:cancel|clear|reset|discard|close|back|undo)\b", re.I)


def form_of(node: Node) -> Node | None:
    return next((above for above in node.ancestors() if above.tag == "form"), None)


def submits(node: Node) -> bool:
    """Whether it is a button that sends its form."""
    kind = node.attrs.get("type", "submit" if node.tag == "button" else "")
    return kind == "submit" and form_of(node) is not None


def opens_something(node: Node) -> bool:
    """Whether a click on it only shows more, and so can do no harm."""
    attrs = node.attrs
    has_popup = attrs.get("aria-haspopup", "false") not in ("false", "dialog")
    if has_popup or "aria-expanded" in attrs or node.tag == "summary" or node.kind == "combobox":
        return True
    hides_a_part = any(isinstance(child, Node) and child.tag == CLOSED for child in node.children)
    return hides_a_part and node.tag not in ("a", "button", "tr")


def is_open(node: Node) -> bool:
    is_open_details = node.tag == "summary" and node.parent is not None and "open" in node.parent.attrs
    return is_open_details or node.attrs.get("aria-expanded") == "true"


def is_grave(label: str) -> bool:
    """Whether it may delete, pay or send."""
    return bool(_GRAVE.search(label))


def backs_out(label: str) -> bool:
    """Whether it leaves a form unsent."""
    return bool(_BACKS_OUT.match(label))
