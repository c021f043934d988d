"""Text, Markdown and HTML files as plain text."""

import re
from pathlib import Path

from bs4 import BeautifulSoup, Tag
from bs4.element import NavigableString

from readagent.errors import InputError
from readagent.files import read_text

_HTML_SUFFIXES = (".html", ".htm", ".xhtml")
_HTML_START = re.compile(r"\s*(<\?xml[^>]*>\s*)?<(!doctype html|html)", re.IGNORECASE)
_COLOUR = re.compile(r"\x1b\[[\d;]*m")  # in a log, it would cling to the next word
_SEPARATORS = {
    **dict.fromkeys(
        ["p", "div", "section", "article", "blockquote", "pre", "table", "ul", "ol", "hr"], "\n\n"
    ),
    **dict.fromkeys(["h1", "h2", "h3", "h4", "h5", "h6", "header", "footer", "nav", "main", "dl"], "\n\n"),
    **dict.fromkeys(["br", "li", "tr", "dt", "dd", "option", "figcaption"], "\n"),
    **dict.fromkeys(["td", "th"], " "),
}


def load_text(path: Path) -> str:
    named_html = path.suffix.lower() in _HTML_SUFFIXES
    text = _COLOUR.sub("", read_text(path))
    if named_html or _HTML_START.match(text):
        text = html_to_text(text)
        if not text:
            raise InputError(f"{path} holds no text")
    return text


def html_to_text(html: str) -> str:
    """The words of a page, with a blank line between its paragraphs."""
    pieces: list[str] = []
    # A stack, not recursion: pages nest deeper than Python does. A plain string closes an element.
    todo: list[tuple[object, bool]] = [(BeautifulSoup(f"<!doctype html>{html}", "lxml"), False)]
    while todo:
        item, preformatted = todo.pop()
        if isinstance(item, Tag) and item.name != "head" and not item.has_attr("hidden"):
            separator = _SEPARATORS.get(item.name, "")
            pieces.append(separator)
            todo.append((separator * (separator == "\n\n"), True))
            todo += [(child, preformatted or item.name == "pre") for child in reversed(item.contents)]
        elif type(item) in (NavigableString, str):  # comments, scripts and styles are subclasses
            pieces.append(str(item) if preformatted else re.sub(r"\s+", " ", str(item)))
    return tidy(re.sub(r"\n (?=\S)", "\n", "".join(pieces)))


def tidy(text: str) -> str:
    """Without the white space that editors and operating systems differ on."""
    lines = (line.rstrip() for line in text.splitlines())
    return re.sub(r"\n{3,}", "\n\n", "\n".join(lines)).strip()
