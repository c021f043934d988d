"""How often the way to a list's next page is found, on pages whose paging links people labelled.

python benchmarks/extraction/paging.py AUTOPAGER [--aside]

AUTOPAGER is a checkout of TeamHG-Memex/autopager. Every fourth site is set aside. The pages come with no
style sheets, so they are read without a browser.
"""

import csv
import sys
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import urlsplit

from cssselect2 import ElementWrapper
from lxml import etree

from benchmarks.saved_html import parse_html
from webagent.extraction.lists import records_of
from webagent.extraction.pager import pager_of
from webagent.extraction.reader import StructureReader
from webagent.page.structure import Structure


@dataclass
class PagedPage:
    name: str
    html: str
    aside: bool
    links: list[ElementWrapper]
    next: list[ElementWrapper]
    has_numbers: bool

    @staticmethod
    def text(link: ElementWrapper) -> str:
        return " ".join("".join(link.etree_element.itertext()).split())


def paged_pages(autopager: Path) -> Iterator[PagedPage]:
    sites: dict[str, int] = {}
    with (autopager / "autopager/data/data.csv").open(encoding="utf-8") as table:
        for row in (row for row in csv.DictReader(table) if not row["failed"]):
            site = sites.setdefault(urlsplit(row["Page URL"]).netloc.removeprefix("www."), len(sites))
            html = (autopager / f"autopager/data/html/{row['File Name']}.html").read_text(
                row["Encoding"], "replace"
            )
            root = ElementWrapper.from_html_root(
                etree.HTML(html.encode(), etree.HTMLParser(encoding="utf-8"))
            )
            marked = list(root.query_all(row["NEXT"])) if row["NEXT"] else []
            links = list(root.query_all("a[href]"))
            leading_on = [link for link in links if link in marked or link.parent in marked]
            yield PagedPage(row["File Name"], html, site % 4 == 3, links, leading_on, bool(row["PAGE"]))


def outcome(page: PagedPage) -> str:
    reader = StructureReader(Structure(parse_html(page.html)))
    mapping = reader.main_list()
    pager = pager_of(reader.page, records_of(reader.page, mapping)) if mapping else None
    if not page.next:  # a page with numbers alone does not say which of them is the next
        return "numbers only" if page.has_numbers else "invented" if pager else "rightly none"
    addresses = {link.etree_element.get("href") for link in page.next}
    return "missed" if pager is None else "found" if pager.node.attrs.get("href") in addresses else "wrong"


if __name__ == "__main__":
    pages = (page for page in paged_pages(Path(sys.argv[1])) if page.aside == ("--aside" in sys.argv))
    print(dict(Counter(map(outcome, pages))))
