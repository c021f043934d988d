"""The labels of lists.yaml, as the rows that each page should give."""

import csv
import re
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from xml.etree.ElementTree import Element

import yaml
from cssselect2 import ElementWrapper

from webagent.cli.extract import field_of
from webagent.page.tree import Node

Row = dict[str, Any]

_SELECTOR = re.compile(r"(?P<css>.*?) ?(?:@(?P<attribute>\w+))? ?(?:~ (?P<pattern>.*))?")


@dataclass
class Labelled:
    name: str
    items: str
    fields: dict[str, str | None]
    aside: bool = False  # nothing is fitted or tuned to it
    runs_on: bool = False  # an item takes in its next sibling

    @property
    def properties(self) -> dict[str, Any]:
        return dict(map(field_of, self.fields))

    def file(self, autopager: Path, sites: Path | None) -> tuple[Path, str] | None:
        """With its encoding. None if it is one of the saved sites, and they are not at hand."""
        if not self.name.isdigit():
            return (sites / f"{self.name}.mhtml.gz", "") if sites else None
        with (autopager / "autopager/data/data.csv").open(encoding="utf-8") as table:
            encoding = next(row["Encoding"] for row in csv.DictReader(table) if row["File Name"] == self.name)
        return autopager / f"autopager/data/html/{self.name}.html", encoding

    def rows(self, root: Node) -> list[Row]:
        nodes = {}

        def copy(node: Node) -> Element:
            nodes[element := Element(node.tag, dict(node.attrs))] = node
            element.extend(map(copy, node.elements()))
            return element

        def value(item: ElementWrapper, selector: str | None, type: str) -> Any:
            parts = _SELECTOR.fullmatch(selector or "")
            boxes = [item, list(item.parent.iter_children())[item.index + 1]] if self.runs_on else [item]
            found = [one for box in boxes for one in box.query_all(parts["css"] or "*")]
            if not (selector and found):
                return None
            node = nodes[found[0].etree_element]
            text = node.attrs.get(parts["attribute"], "") if parts["attribute"] else node.text()
            if parts["pattern"]:
                text = match[1] if (match := re.search(parts["pattern"], text)) else ""
            if type in ("integer", "number") and (match := re.search(r"\d[\d,]*(\.\d+)?", text)):
                return float(match[0].replace(",", "")) if match[1] else int(match[0].replace(",", ""))
            return text or None

        asked = list(zip(self.properties.items(), self.fields.values(), strict=True))
        return [
            {name: value(item, selector, schema["type"]) for (name, schema), selector in asked}
            for item in ElementWrapper.from_html_root(copy(root)).query_all(self.items)
        ]


def plain(value: object) -> str:
    """Case and spacing aside, since style sheets change both."""
    return "" if value is None else re.sub(r"[\s\u200b]", "", str(value)).casefold()


def labelled_lists() -> list[Labelled]:
    pages = yaml.safe_load(Path(__file__).with_name("lists.yaml").read_text("utf-8"))
    return [Labelled(str(name), **page) for name, page in pages.items()]
