"""What can be acted on: its role, its label and its state."""

import re
from dataclasses import dataclass, field
from urllib.parse import unquote

from webagent.page.tree import CLOSED, Node

CONTROL_TAGS = {
    "a": "link",
    "button": "button",
    "summary": "button",
    "select": "select",
    "textarea": "textbox",
}
CONTROL_ROLES = {
    **{role: role for role in ("link", "button", "checkbox", "radio", "switch", "tab", "option", "combobox")},
    **{role: role for role in ("textbox", "searchbox", "slider", "spinbutton", "menuitem", "treeitem")},
    "menuitemcheckbox": "checkbox",
    "menuitemradio": "radio",
}
_INPUT_ROLES = {
    **dict.fromkeys(["button", "submit", "reset", "image"], "button"),
    **{
        kind: kind
        for kind in ("checkbox", "radio", "password", "file", "color", "date", "time", "month", "week")
    },
    **{"datetime-local": "datetime", "range": "slider", "search": "searchbox", "number": "spinbutton"},
}
TYPED_ROLES = frozenset(
    [
        "textbox",
        "searchbox",
        "spinbutton",
        "password",
        "slider",
        "color",
        "date",
        "time",
        "month",
        "week",
        "datetime",
    ]
)
CHECKED_ROLES = frozenset(["checkbox", "radio", "switch"])
_FIELD_ROLES = TYPED_ROLES | CHECKED_ROLES | {"select", "combobox", "file"}

MAX_LABEL = 160  # characters; a control with more inside it is shown around its content
_NAMING = frozenset([":name", "aria-label", "placeholder"])
_LETTER = re.compile(r"[^\W\d_]")
_ICON = re.compile(r"(?:^|[\s_-])(?:icon|fa|bi|mdi|glyphicon|btn)[-_]+([a-z][a-z-]{2,20})", re.IGNORECASE)
_STATES = {
    **{state: state for state in ("disabled", "checked", "required", "readonly", "multiple", "draggable")},
    **{
        f"aria-{state}": state
        for state in ("disabled", "checked", "selected", "pressed", "expanded", "invalid", "current")
    },
}


@dataclass(slots=True, eq=False)
class Control:
    node: Node
    role: str
    label: str
    value: str = ""
    states: tuple[str, ...] = ()
    options: tuple[str, ...] = ()
    wraps: bool = False  # its content is laid out after it, not inside its label
    named: bool = True  # False: its label is only a guess from its markup
    line: int = 0
    closed: list[str] = field(default_factory=list)  # labels in the menu that it opens

    @property
    def ref(self) -> str:
        return self.node.ref

    @property
    def typed(self) -> bool:
        """Whether text can be typed into it."""
        return self.role in TYPED_ROLES or (
            self.role == "combobox" and self.node.tag in ("input", "textarea")
        )

    @property
    def is_field(self) -> bool:
        return self.role in _FIELD_ROLES

    def __str__(self) -> str:
        return f'{self.role} "{self.label}"' if self.label else self.role


def role_of(node: Node) -> str:
    """The role that markup alone gives to a control; "" for anything else."""
    declared = CONTROL_ROLES.get(node.attrs.get("role", ""), "")
    if node.tag == "input":
        native = _INPUT_ROLES.get(node.attrs.get("type", "").lower(), "textbox")
        return native if native == "password" else declared or native
    if node.tag == "select":
        return "select"
    if node.attrs.get("contenteditable", "false") != "false":
        return "textbox"
    return declared or CONTROL_TAGS.get(node.tag, "")


def describe(node: Node) -> Control:
    """The control that a node with a ref is."""
    attrs = node.attrs
    role = role_of(node) or (
        "bare" if ":bare" in attrs else "scrollable" if ":scroll" in attrs else "clickable"
    )
    control = Control(node, role, "")
    if stated := _STATES.keys() & attrs.keys():
        control.states = tuple(sorted({_STATES[name] for name in stated if attrs[name] != "false"}))
    content = ""
    if role == "select":
        options = [option for option in node.walk() if option.tag == "option"]
        chosen = [option for option in options if "selected" in option.attrs]
        control.options = tuple(filter(None, (option.text() for option in options)))
        control.value = " | ".join(option.text() for option in chosen or options[: "multiple" not in attrs])
    elif role == "password":
        control.value = "***" if attrs.get("value") else ""
    elif node.tag == "input" and role == "button":
        content = attrs.get("value") or attrs.get("alt") or attrs.get("type", "")
    elif control.typed or role == "file":
        control.value = attrs.get("value") or attrs.get("aria-valuenow") or node.text()
    else:
        content = node.text()
        control.wraps = role in ("bare", "scrollable") or len(content) > MAX_LABEL
        closed: list[str] = []
        for inner in node.below():
            control.wraps = control.wraps or bool(inner.ref)
            if inner.tag == CLOSED:
                closed += map(str, inner.children)
        control.closed = [] if control.wraps else closed
    control.label = _label(node, content)[:MAX_LABEL]
    if not control.label and role not in ("bare", "scrollable"):
        control.label, control.named = _guess(node), False
    return control


def _label(node: Node, content: str) -> str:
    attrs = node.attrs
    if _NAMING.isdisjoint(attrs) and _LETTER.search(content):
        return content
    name = " ".join((attrs.get(":name") or attrs.get("aria-label", "")).split())
    hint = " ".join(attrs.get("placeholder", "").split())
    if not content and not name:
        name = _first(node, "aria-label", "alt", "title")
    elif content and not name and not _LETTER.search(content):  # "×" or "3" says little
        name = _first(node, "title", "aria-label", "alt")
    if not name and not hint:
        return content
    label = ""
    for part in filter(None, (content, name, hint)):
        if label.casefold() in part.casefold():
            label = part
        elif part.casefold() not in label.casefold():
            label = f"{label} ({part})"
    return label


def _first(node: Node, *names: str) -> str:
    found = (inner.attrs.get(name, "") for inner in node.walk() for name in names)
    return next((" ".join(value.split()) for value in found if value.strip()), "")


def _guess(node: Node) -> str:
    """A hint for a control without any label, from the names that its author used."""
    for inner in node.walk():
        if icon := _ICON.search(inner.attrs.get("class", "")):
            return icon[1]
    address = re.split("[?#]", _first(node, "href") or _first(node, "src"))[0].rstrip("/")
    file = "" if address.startswith(("data:", "javascript:")) else unquote(address.rpartition("/")[2])
    names = (node.attrs.get(name, "") for name in ("name", "data-testid", "id"))
    return " ".join(next(filter(None, (*names, file, _first(node, "class"))), "").split())[-30:]
