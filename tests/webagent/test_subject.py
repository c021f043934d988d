"""Single values of a page's main subject, from what it shows and what it states."""

import json

import pytest

from benchmarks.saved_html import parse_html
from webagent import AsyncTab
from webagent.extraction.fields import WantedField
from webagent.extraction.reader import StructureReader
from webagent.extraction.subject import MainSubject
from webagent.page.structure import Structure
from webagent.reading.look import web_engine

RELATED = (
    "<ul>"
    + "".join(f"<li><a href=/{n}>Mug {n}</a><p>Price: ${n}.00<p>SKU: M-{n}" for n in (7, 8, 9))
    + "</ul>"
)
KETTLE = [("@type", "Product"), ("name", "Blue kettle"), ("offers.price", "129.00"), ("sku", "K-1")]
MUG = [("@type", "Product"), ("name", "Red mug"), ("offers.price", "7.00"), ("brand.name", "Mugs Ltd")]


def value(html, name, *stated, **schema):
    page = Structure(parse_html(f"<nav>Basket: $0.00</nav><h1>Blue kettle</h1>{html}{RELATED}"))
    return MainSubject(StructureReader(page), [*stated, []]).value(WantedField(name, schema))


@pytest.mark.parametrize(
    ("html", "stated", "price"),
    [
        ("<p>$89.00", [], 89),
        ("<p>", [], None),
        ("<p>", [MUG, KETTLE], 129),
        ("<p>Save $10.00<p>$129.00", [KETTLE], 129),
        ("<p>$89.00", [KETTLE], 89),
        ("<p><s>$129.00</s> <b>$89.00</b>", [KETTLE], 89),
        ("<p>Was $129.00, now $89.00", [KETTLE], 89),
        ("<p>$89<sup>95</sup>", [], 89.95),
    ],
)
def test_the_price_is_that_of_the_subject_and_what_is_shown_wins(html, stated, price):
    assert value(html, "price", *stated, type="number") == price


def test_nothing_is_taken_from_what_is_shown_or_stated_of_other_things():
    assert [value("", name, MUG, KETTLE) for name in ("sku", "brand", "weight")] == ["K-1", None, None]
    assert value("", "sku") is None


@pytest.mark.parametrize(
    "html", ["<p>Item no. 4711", "<dl><dt>Artikelnummer<dd>4711</dl>", "<p class=product-sku>4711"]
)
def test_a_field_is_found_under_another_name(html):
    assert value(html, "sku") == "4711"


@pytest.mark.parametrize(
    ("html", "stated", "is_in_stock"),
    [
        ("<p>Only 2 left in stock", "", True),
        ("<p>Sold out</p><button disabled>Add to basket</button>", "InStock", False),
        ("<button>Add to basket</button>", "", True),
        ("<button>Add to basket</button>", "OutOfStock", False),
        ("<p>A fine kettle", "", None),
    ],
)
def test_availability(html, stated, is_in_stock):
    item = [*KETTLE, *([("offers.availability", f"https://schema.org/{stated}")] if stated else [])]
    assert value(html, "in_stock", item, type="boolean") is is_in_stock


async def test_json_ld_microdata_and_meta_tags_are_read(browser, site):
    linked = {"@graph": [{"@type": "Product", "name": "Blue kettle", "offers": [{"price": 1299.5}]}]}
    html = f"""<html lang=de><meta property="og:image" content="https://shop.example/k.jpg">
        <script type=application/ld+json>{{not json</script>
        <script type=application/ld+json>{json.dumps(linked)}</script>
        <div itemscope itemtype=https://schema.org/Offer><h1>Blue kettle</h1>
        <link itemprop=availability href=https://schema.org/OutOfStock></div>"""
    wanted = {"name": {}, "price": {"type": "number"}, "availability": {}, "image": {}}
    async with browser.session(site.add("/", html)) as session:
        found = await AsyncTab.of(session, web_engine()).extract({"schema": {"properties": wanted}})
    assert list(found.values()) == ["Blue kettle", 1299.5, "OutOfStock", "https://shop.example/k.jpg"]
