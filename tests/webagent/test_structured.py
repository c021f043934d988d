"""Lists and labelled values, read with no model."""

import csv
import io

import pytest

from benchmarks.saved_html import parse_html
from readagent.models.replies import strict_schema
from webagent.cli.extract import formatted
from webagent.extraction.fields import WantedField, WantedList
from webagent.extraction.formats import as_datetime
from webagent.extraction.pager import pager_of
from webagent.extraction.reader import StructureReader
from webagent.extraction.subject import MainSubject
from webagent.page.structure import Structure


def reader_of(html):
    return StructureReader(Structure(parse_html(html)))


def rows(html, about="", **fields):
    reader = reader_of(html)
    wanted = WantedList("items", WantedField.all_of({"properties": fields}, {}), about, is_plain=False)
    mapping = reader.find_list(wanted)
    return mapping and [tuple(row.values()) for row in reader.settled(wanted, reader.rows(wanted, mapping))]


def table(header, *body):
    head = "".join(f"<th>{name}" for name in header.split("|"))
    return f"<table><tr>{head}{''.join('<tr><td>' + row.replace('|', '<td>') for row in body)}</table>"


TEXT, NUMBER = {}, {"type": "number"}
ORDERS = table(
    "Order|Start date|End date|Total (€)", "<a href=/1>A-1</a>|May 1|May 2|1.019,90", "A-2|May 3||5"
)


def test_columns_are_matched_by_name_or_description_and_typed():
    paid = NUMBER | {"description": "The total of the order"}
    found = rows(ORDERS, order=TEXT, endDate=TEXT, paid=paid, order_url=TEXT)
    assert found == [("A-1", "May 2", 1019.9, "/1"), ("A-2", None, 5, None)]


@pytest.mark.parametrize("field", ["date", "due_date", "total_tax", "customer", "email"])
def test_a_field_that_is_absent_or_could_be_either_of_two_is_null(field):
    assert rows(ORDERS, order=TEXT, **{field: TEXT}) == [("A-1", None), ("A-2", None)]


def test_cards_in_the_rows_of_a_grid_are_one_list():
    card = (
        "<div class=shop><h3><a href=/{0}>{0} shop</a></h3><p>{1} High Street<br>Leeds LS1 4AP<br>"
        "Phone: 0113 496 000{1}</p><span class=shop-owner>Mr {0}</span> <span>{1} reviews</span></div>"
    )
    cards = [card.format(name, number) for number, name in enumerate("ABCD", 1)]
    html = f"<div class=line>{''.join(cards[:3])}</div><div class=line>{cards[3]}</div>"
    found = rows(html, name=TEXT, link=TEXT, address=TEXT, phone=TEXT, owner=TEXT, reviews=NUMBER, fax=TEXT)
    assert len(found) == 4
    assert found[3] == ("D shop", "/D", "4 High Street Leeds LS1 4AP", "0113 496 0004", "Mr D", 4, None)


def test_an_item_may_be_a_heading_and_what_follows_it():
    html = "".join(f"<h3>Talk {name}</h3><p>Room: {name}1</p>" for name in "ABC")
    assert rows(html, title=TEXT, room=TEXT) == [(f"Talk {name}", f"{name}1") for name in "ABC"]


def test_the_name_of_a_list_chooses_between_two():
    html = (
        f"<h2>Staff</h2>{table('Name|Age', 'Ada|36', 'Bo|41')}<h2>Guests</h2>{table('Name|Town', 'Cy|Ely')}"
    )
    assert rows(html, "guests", name=TEXT) == [("Cy",)]


def test_a_cell_that_names_its_column_gives_the_value_alone():
    assert rows(table("Status|Note", "Order status: paid|Warning: late"), status=TEXT, note=TEXT) == [
        ("paid", "Warning: late")
    ]


def test_a_sites_menu_is_not_the_list():
    assert rows("<nav><li><a href=/a>About</a><li><a href=/b>Blog</a></nav>", title=TEXT, link=TEXT) is None


@pytest.mark.parametrize(
    ("html", "value"),
    [
        ("<p>Subtotal: $4<p>Total: $5<p>Total tax: $1", "$5"),
        ("<dl><dt>Order total<dd>$5<dt>Paid<dd>$2</dl>", "$5"),
        ("<table><tr><td>Delivery<td>$1<tr><td>Total<td>$5</table>", "$5"),
        ("<p><b>Total:</b> $5 <b>Paid:</b> $2", "$5"),
        ("<label>Total <input value=5></label>", "5"),
        (table("Paid|Total|Due", "$2|$5|$3"), "$5"),
        ("<dl><dt>Total<dd><dt>Paid<dd>$2</dl>", None),
        ("<p>Total: $5<p>Total: $6", None),
        ("<p>Subtotal: $4", None),
    ],
)
def test_labelled_values(html, value):
    assert MainSubject(reader_of(html)).value(WantedField("total", {})) == value


@pytest.mark.parametrize(
    ("language", "texts", "numbers"),
    [
        ("", "$1,019.90|-$5|1.2k|4.6 out of 5|2 to 3", [1019.9, -5, 1200, 4.6, None]),
        ("", "1 234,5 €|2.750|0,125|1.200.000", [1234.5, 2750, 0.125, 1200000]),
        ("de", "2.750|12", [2750, 12]),
        ("de", "2.750|0.5", [2.75, 0.5]),
        ("en", "2.750|1,200", [2.75, 1200]),
        ("", "1.5|1,5|2.750", [1.5, 1.5, None]),
        ("", "(1,200.50)|$1.5M|500.25-|2 million|(30)", [-1200.5, 1500000, -500.25, 2000000, -30]),
        ("de", "1,5 Mio. €|19,- €", [1500000, 19]),
        ("", "5 m|$5m|512 B|1,00,000", [5, 5000000, 512, 100000]),
        ("", "1½|&lt;5|10<sup>6</sup>|12.03.2020|7", [None, None, None, None, 7]),
        ("", "<s>$30</s> $25|$12", [25, 12]),
    ],
)
def test_a_number_is_read_by_its_column_and_its_language_or_not_at_all(language, texts, numbers):
    html = f"<html lang='{language}'>" + table("Name|Amount", *(f"A|{text}" for text in texts.split("|")))
    assert [amount for _, amount in rows(html, name=TEXT, amount=NUMBER)] == numbers


def test_counts_in_brackets_are_not_losses():
    found = rows(table("Folder|Files", "Acts|(14)", "Codes|(3)"), folder=TEXT, files={"type": "integer"})
    assert found == [("Acts", 14), ("Codes", 3)]


def test_a_cell_counts_in_every_row_and_column_that_it_spans():
    html = """<table><tr><th>Region<th>Depot<th>Vans<th>Cars
        <tr><td rowspan=2>North<td>Leeds<td>1<td>2<tr><td>York<td colspan=2>0</table>"""
    found = rows(html, region=TEXT, depot=TEXT, vans=NUMBER, cars=NUMBER)
    assert found == [("North", "Leeds", 1, 2), ("North", "York", 0, 0)]


def test_a_column_that_one_row_in_many_fills_is_found():
    html = table("Order|Note", *(f"A-{n}|{'Fragile' if n == 41 else ''}" for n in range(100)))
    assert [row for row in rows(html, order=TEXT, note=TEXT) if row[1]] == [("A-41", "Fragile")]


def test_a_date_with_two_readings_has_none():
    assert str(as_datetime("Posted 3 May 2025, 2:30 pm")) == "2025-05-03 14:30:00"
    assert as_datetime("03/04/2025") is None


@pytest.mark.parametrize(
    ("after", "label"),
    [
        ("<a href=/>Previous</a> <a href=/>Next ›</a>", "Next ›"),
        ("<p><a href=/>1</a> <b>2</b> <a href=/>3</a> <a href=/>4</a>", "3"),
        ("<button>Load more</button>", "Load more"),
        ("<a href=/>Newer Articles</a> <a href=/>Older Articles</a>", "Older Articles"),
        ("<a href=/>More Upcoming Events</a>", "More Upcoming Events"),
        ("<a href=/>Zurück</a> <a href=/>Nächste Seite</a>", "Nächste Seite"),
        ("<a href=/>«</a> <a href=/>»</a>", "»"),
        ("<p><b>1</b> <a href=/>2</a> <a href=/>3</a> <a href=/last>»</a>", "2"),
        ("<a href=/ title='Go to previous page'>‹</a> <a href=/>More information</a>", None),
        ("<button disabled>Next</button>", None),
        ("<a href=/>Next steps</a><aside><button>Show more</button></aside>", None),
    ],
)
def test_the_pager_of_a_list(after, label):
    page = Structure(parse_html(f"<ul><li>A <a href=/>More</a><li>B <a href=/>More</a></ul>{after}"))
    pager = pager_of(page, [[item] for item in page.lists_in(page.root)[0]])
    assert (pager and pager.label) == label


def test_csv_cells_stay_text():
    text = formatted([{"a": "=1+1", "b": -5, "c": None, "d": ["x", "y,z"]}], list("abcd"), "csv")
    assert list(csv.reader(io.StringIO(text))) == [list("abcd"), ["'=1+1", "-5", "", "x; y,z"]]


def test_a_schema_that_allows_anything_can_be_sent():
    assert strict_schema({"type": "array", "items": True}) == {"type": "array", "items": {}}


def cards(card, *records):
    return "<ul>" + "".join(f"<li class=card>{card.format(*record)}" for record in records) + "</ul>"


def test_the_price_is_what_it_costs_now():
    html = cards(
        "<h3>{}</h3><p class=price>{}</p>",
        ("Kettle", "<del>$30</del> <b>$25</b>"),
        ("Teapot", "$12"),
        ("Tray", "<span class=was>$9</span> <span>$7</span>"),
    )
    found = rows(html, name=TEXT, price=NUMBER, old_price=NUMBER)
    assert found == [("Kettle", 25, 30), ("Teapot", 12, None), ("Tray", 7, 9)]


def test_a_description_chooses_between_dates():
    html = table("Bid|Effective date|Expiration date", "B-1|May 1|May 2", "B-2|May 3|May 4")
    found = rows(html, bid=TEXT, deadline={"description": "When the bid expires"}, paid_at=TEXT)
    assert found == [("B-1", "May 2", None), ("B-2", "May 4", None)]


def test_a_title_is_told_from_the_rest_of_its_cell():
    html = table("Forum|Posts", "<a href=/a>Tea</a><p>On leaves</p>|5", "<a href=/b>Jam</a><p>On fruit</p>|7")
    assert rows(html, forum={"description": "Its name"}, posts=NUMBER) == [("Tea", 5), ("Jam", 7)]


def test_a_phrase_or_a_links_folder_names_a_value():
    html = cards(
        "<h3>{0}</h3><p>Posted by {1} on May 3</p><a href=/category/{2}>{2}</a><p>{3}</p>",
        ("Fair", "Ada King", "Arts", "1 Elm St<br>Salem, OR 97301"),
        ("Race", "bo", "Sport", "2 Oak St, Palo Alto, CA 94301"),
    )
    found = rows(html, title=TEXT, author=TEXT, category=TEXT, city=TEXT, zip_code=TEXT)
    assert found == [
        ("Fair", "Ada King", "Arts", "Salem", "97301"),
        ("Race", "bo", "Sport", "Palo Alto", "94301"),
    ]


@pytest.mark.parametrize(("field", "value"), [("job", "Cook"), ("employer", None)])
def test_a_first_field_is_the_title_only_if_the_page_is_about_it(field, value):
    html = "<h1>Jobs</h1>" + cards("<h3>{}</h3><p>Pay: {}</p>", ("Cook", "$20"), ("Baker", "$22"))
    assert rows(html, **{field: TEXT}, pay=TEXT)[0] == (value, "$20")


def test_a_number_is_not_joined_to_that_of_the_line_before():
    html = cards("<h3>{}</h3><p>May 3, 2013</p><p>{} posts</p>", ("Ada", 257), ("Bo", 100))
    assert rows(html, name=TEXT, posts=NUMBER) == [("Ada", 257), ("Bo", 100)]


def test_the_same_cards_in_another_part_of_the_page_are_more_of_the_list():
    def part(*names):
        return cards("<h3>{0}</h3><p>Room: {0}1</p>", *([name] for name in names))

    html = f"<div class=top>{part('Ann', 'Bob', 'Cat')}</div><div class=rest>{part('Dan')}</div>"
    assert [name for name, _ in rows(html, name=TEXT, room=TEXT)] == ["Ann", "Bob", "Cat", "Dan"]
    assert len(rows(f"{html}<aside>{part('Eve')}</aside>", name=TEXT, room=TEXT)) == 3


def test_a_field_is_told_by_its_values_and_an_absent_one_is_left_null():
    html = cards(
        "<h3>{}</h3><p>{}</p><p>{}</p>",
        ("Ada King", "Germany", "Dark blue"),
        ("Bo Lund", "Brazil", "Red"),
        ("Cy Hart", "Kenya", "Green"),
    )
    found = rows(html, name=TEXT, color=TEXT, country=TEXT, employer=TEXT)
    assert found[0] == ("Ada King", "Dark blue", "Germany", None)


def second_field(card, values, **field):
    html = cards("<h3>{0}</h3>" + card, *zip(["Fair", "Race", "Show"], values, strict=True))
    return [row[1] for row in rows(html, title=TEXT, **field)]


@pytest.mark.parametrize(
    ("card", "values", "field", "found"),
    [
        (
            "<address>{1}</address>",
            ["The Green, Ely", "Town Hall", "Old Mill"],
            {"address": TEXT},
            "The Green, Ely",
        ),
        ("<p>{1} in stock</p>", [4, 5, 6], {"stock": NUMBER}, 4),
        ("<p>Updated: May {1}</p>", [4, 5, 6], {"last_updated": TEXT}, "May 4"),
        (
            "<p class=date>Written in the town hall on Monday, May {1}</p>",
            [4, 5, 6],
            {"date": TEXT},
            "Monday, May 4",
        ),
        (
            "<p>Author: <a class=author href=/>{1}</a> (staff)</p>",
            ["Ada", "Bo", "Cy"],
            {"author": TEXT},
            "Ada",
        ),
        (
            "<p>Tags: <a href=/>{1}</a>, <a href=/>new</a></p>",
            ["tea", "jam", "oil"],
            {"tags": {"type": "array", "items": {}}},
            ["tea", "new"],
        ),
    ],
)
def test_a_value_is_told_from_the_words_round_it(card, values, field, found):
    assert second_field(card, values, **field)[0] == found


@pytest.mark.parametrize(
    ("card", "field"),
    [
        ("<p class=col-b>Hall {1}</p>", "author"),
        ("<p class=sort-by-place>Hall {1}</p>", "author"),
        ("<p>{1} posts since July 31, 2011</p>", "address"),
        ("<p>{1} March 2017 Gazette 40660</p>", "address"),
        ("<p class=email-address>hall{1}@fair.example</p>", "address"),
        ("<p><span class=field-label>Hall</span> {1}</p>", "tag"),
    ],
)
def test_what_only_resembles_a_field_is_not_taken_for_it(card, field):
    assert second_field(card, [4, 5, 6], **{field: TEXT}) == [None] * 3


def test_a_phone_number_takes_in_no_postcode_and_is_not_the_items_link():
    card = "<b>{0}</b><address>1 Elm St<br>Salem, OR 97301<br><a href=tel:{1}>504.897.827{1}</a></address>"
    html = cards(card + "<a href=/{1}>More information</a>", ("North clinic", 1), ("South clinic", 2))
    found = rows(html, name=TEXT, address=TEXT, phone=TEXT, link=TEXT)
    assert found[0] == ("North clinic", "1 Elm St Salem, OR 97301", "504.897.8271", "/1")
