"""The real pages that the Formasaurus package ships, written as Mind2Web writes a page."""

import re
from html import escape
from itertools import count
from pathlib import Path

import lxml.html

_KEPT = ("role", "aria-label", "alt", "title", "name", "placeholder", "type", "value")
_DROPPED = frozenset("head script style noscript template iframe object embed link meta br wbr".split())
_KEPT_EMPTY = ("a", "input", "button", "textarea", "select", "img", "i", "svg")
_HIDING_STYLE = re.compile(r"display\s*:\s*none|visibility\s*:\s*hidden", re.I)


def cleaned_html(file: Path) -> str:
    """Its nodes are numbered in document order, which is how the labels name them."""
    text = file.read_bytes().decode(errors="replace").lstrip("\ufeff \n\r\t")
    return _element(lxml.html.document_fromstring(re.sub(r"^<\?xml[^>]*>", "", text)), count(1))


def _is_shown(element: lxml.html.HtmlElement) -> bool:
    if not isinstance(element.tag, str) or element.tag in _DROPPED:
        return False
    if (
        element.tag == "a"
        and element.get("href") is None
        and not (element.text_content().strip() or len(element))
    ):
        return False
    is_hidden = element.get("type") == "hidden" or element.get("hidden") is not None
    return not (is_hidden or _HIDING_STYLE.search(element.get("style", "")))


def _text(text: str | None, numbers: count) -> str:
    words = " ".join((text or "").split())
    return f'<text backend_node_id="{next(numbers)}">{escape(words, quote=False)}</text>' if words else ""


def _element(element: lxml.html.HtmlElement, numbers: count) -> str:
    if not _is_shown(element):
        return ""
    tag = element.tag if re.fullmatch("[a-z0-9]+", element.tag) else "div"
    attributes = {"backend_node_id": str(next(numbers))}
    attributes |= {name.replace("-", "_"): element.get(name)[:100] for name in _KEPT if element.get(name)}
    if tag == "input" and element.get("id"):
        attributes["id"] = element.get("id")
    if element.get("selected") is not None:
        attributes["option_selected"] = "true"
    inside = _text(element.text, numbers)
    inside += "".join(_element(child, numbers) + _text(child.tail, numbers) for child in element)
    if not inside and tag not in _KEPT_EMPTY:
        return ""
    written = "".join(f' {name}="{escape(value)}"' for name, value in attributes.items())
    return f"<{tag}{written}>{inside}</{tag}>"
