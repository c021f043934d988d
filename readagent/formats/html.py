"""The text that a person sees in an HTML file."""

import re
from collections.abc import Callable, Iterator
from urllib.parse import unquote
from xml.etree.ElementTree import Element, TreeBuilder

from cssselect2 import ElementWrapper
from lxml.etree import HTMLParser

from readagent.formats.blocks import CELL_SEPARATOR, Block, heading, joined, lowered, raised
from readagent.formats.css import Styles, is_for_wide_screens
from readagent.formats.plain import tidy

ReadLinked = Callable[[str], bytes]  # the file at a path relative to the page, or nothing

_LEVELS = {f"h{level}": level for level in range(1, 7)}
_PARAGRAPHS = {
    *"address article aside blockquote details div dl fieldset figure footer form header hr".split(),
    *"main nav ol p pre section table ul".split(),
    *_LEVELS,
}
_LINES = {"br", "caption", "dd", "dt", "figcaption", "legend", "li", "option", "summary", "tr"}
_NEVER_SHOWN = {"datalist", "head", "iframe", "noscript", "script", "style", "template", "title"}
_SCRIPTS = {"sup": raised, "sub": lowered}
_LONGEST_CELL = 2000  # characters; a table with a longer cell only lays the page out


def html_to_text(html: str) -> str:
    return joined(html_blocks(html))


def html_blocks(html: str, read_linked: ReadLinked = lambda _: b"", page: str | None = None) -> list[Block]:
    """`page` is the printed page on which the file begins."""
    # lxml's own trees stop at a depth that real pages pass.
    builder = TreeBuilder()
    builder.start("file", {})  # around whatever follows </html> too
    parser = HTMLParser(target=_Target(builder))
    parser.feed(f"<!doctype html>{html}")
    parser.close()
    root = builder.end("file")
    styles = Styles(_stylesheets(root, read_linked))
    writer = _Writer(page)
    # A stack, not recursion, for the same reason. A bare Element stands for its end tag.
    todo: list[ElementWrapper | Element] = [ElementWrapper.from_html_root(root)]
    while todo:
        item = todo.pop()
        if isinstance(item, Element):
            writer.close(item)
        elif printed := _page_marked(item.etree_element):
            writer.turn_to(printed)
            writer.write(item.etree_element.tail)
        elif _is_hidden(item, styles):
            writer.write(item.etree_element.tail)
        else:
            writer.open(item.etree_element)
            todo += [item.etree_element, *reversed(list(item.iter_children()))]
    writer.end_block()
    return writer.blocks


class _Target:
    """Passes elements and text from the parser to `builder`, and leaves out comments."""

    def __init__(self, builder: TreeBuilder) -> None:
        self.end, self.data, self._start = builder.end, builder.data, builder.start

    def start(self, tag: str, attributes: dict[str, str]) -> None:
        self._start(tag, dict(attributes))

    def close(self) -> None:
        pass


def _stylesheets(root: Element, read_linked: ReadLinked) -> Iterator[str]:
    unused = {style for tag in ("noscript", "template") for part in root.iter(tag) for style in part.iter()}
    for element in root.iter():
        if element in unused or not is_for_wide_screens(element.get("media", "")):
            continue
        if element.tag == "style":
            yield element.text or ""
        elif element.tag == "link" and element.get("rel", "").lower() == "stylesheet":
            path = element.get("href", "").partition("?")[0]
            if not re.match(r"/|\w+:", path):
                yield read_linked(unquote(path)).decode("utf-8-sig", "replace")


def _is_hidden(wrapper: ElementWrapper, styles: Styles) -> bool:
    element = wrapper.etree_element
    if element.tag in ("file", "html", "body"):  # some pages hide all until their scripts have run
        return False
    closed_dialog = element.tag == "dialog" and "open" not in element.attrib
    return element.tag in _NEVER_SHOWN or "hidden" in element.attrib or closed_dialog or styles.hides(wrapper)


def _page_marked(element: Element) -> str:
    """The number of the printed page that begins here, in an e-book that marks them."""
    if "pagebreak" not in element.get("epub:type", "") + element.get("role", "") or len(element):
        return ""
    label = element.get("aria-label") or element.get("title") or element.text or ""
    return re.sub(r"(?i)^page\s+", "", label.strip())


class _Writer:
    """Gathers the text between tags into blocks."""

    def __init__(self, page: str | None) -> None:
        self.blocks: list[Block] = []
        self._page = page
        self._pieces: list[str] = []
        self._level = 0
        self._open_pres = 0
        self._row: Element | None = None  # the table row that is being written on one line
        self._cells_written = 0
        self._starts: dict[Element, int] = {}  # the first piece of each open superscript or subscript

    def open(self, element: Element) -> None:
        tag = element.tag
        if tag in ("td", "th"):
            self._pieces.append(CELL_SEPARATOR if self._row is not None and self._cells_written else " ")
            self._cells_written += 1
        elif self._row is not None or self._level:
            self._pieces.append(" " if tag in _PARAGRAPHS or tag in _LINES else "")
        elif tag in _PARAGRAPHS:
            self.end_block()
            self._level = _LEVELS.get(tag, 0)
        elif tag in _LINES:
            self._pieces.append("\n")
            if tag == "tr" and _holds_data(element):
                self._row, self._cells_written = element, 0
        if tag == "pre":
            self._open_pres += 1
        if tag in _SCRIPTS:
            self._starts[element] = len(self._pieces)
        self.write(element.text)

    def close(self, element: Element) -> None:
        if element is self._row:
            self._row = None
        elif element.tag in _PARAGRAPHS and self._row is None:
            self.end_block()
        elif element.tag in _PARAGRAPHS:
            self._pieces.append(" ")
        if element.tag == "pre":
            self._open_pres -= 1
        if (start := self._starts.pop(element, None)) is not None:
            text = "".join(self._pieces[start:])
            self._pieces[start:] = [text.replace(text.strip(), _SCRIPTS[element.tag](text.strip()))]
        self.write(element.tail)

    def write(self, text: str | None) -> None:
        if text:
            as_typed = self._open_pres and self._row is None
            self._pieces.append(text if as_typed else re.sub(r"\s+", " ", text))

    def turn_to(self, page: str) -> None:
        level = self._level
        self.end_block()
        self._page, self._level = page, level

    def end_block(self) -> None:
        text = "".join(self._pieces)
        if not self._open_pres:
            text = re.sub(" +", " ", text).replace("\n ", "\n")
        if self._level:
            text = text.rstrip("¶ ")  # the usual link to the heading itself
        if text := tidy(text):
            self.blocks.append(
                heading(text, self._level, self._page) if self._level else Block(text, self._page)
            )
        self._pieces, self._level = [], 0


def _holds_data(row: Element) -> bool:
    return len(row) > 1 and all(sum(map(len, cell.itertext())) <= _LONGEST_CELL for cell in row)
