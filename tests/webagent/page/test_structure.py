"""Rows, cards, columns, headings, regions and dialogs."""

import pytest

from benchmarks.saved_html import parse_html
from webagent.page.layout import lay_out


def structure(html):
    return lay_out(parse_html(html)).structure


def holder(page, text):
    [piece] = [piece for piece in page.pieces if piece.text == text]
    return piece.holder


def lists(html):
    page = structure(html)
    return [[item.text() for item in items] for items in page.lists_in(page.root)]


def card(name, classes="card"):
    return f"<div class='{classes}'><div class=top><a href=/>{name}</a></div><p class=note></p></div>"


HEAD = "<thead><tr><th>Name<th>Age</thead>"


@pytest.mark.parametrize(
    ("html", "expected"),
    [
        (f"<table>{HEAD}<tr><td>A<td>1<tfoot><tr><td>Sum<td>1</table>", [["A 1"]]),
        (f"<table>{HEAD}<tr><td colspan=2>Nobody here</table>", []),
        (f"<table>{HEAD}<tr><td><td><tr><th colspan=2>Old<tr><td>A<td>1</table>", [["A 1"]]),
        ("<table><tbody><tr><td>A<td>1<tbody><tr><td>B<td>2</table>", [["A 1", "B 2"]]),
        ("<table><tr><th>Tea<td><input type=checkbox></table>", [["Tea"]]),
        ("<ul><li>No results found.</ul>", []),
        ("<ul><li>Notes<li role=separator>-<li>No milk</ul>", [["Notes", "No milk"]]),
        (card("A", "odd card") + card("B", "even card"), [["A", "B"]]),
        ("".join(card(name, f"post-{ord(name)}") for name in "ABC"), [["A", "B", "C"]]),
        (
            "<div class='box bar'><ul class=tabs></ul>Top</div><div class='box side'><h2>Side</h2></div>"
            "<div class='box work'><p class=text>Work</p></div>",
            [],
        ),
    ],
)
def test_lists_hold_what_a_person_would_count(html, expected):
    assert lists(html) == expected


@pytest.mark.parametrize(
    ("html", "name"),
    [
        (f"<table>{HEAD}<tr><td>A<td>x</table>", "Age"),
        ("<table><tr><th colspan=2>Who<th>Age<tr><td>A<td>B<td>x</table>", "Age"),
        ("<table><tr><th>Team<th>Age<tr><td rowspan=2>A<td>1<tr><td>x</table>", "Age"),
        (
            "<table><tr><th rowspan=2>Who<th colspan=2>Pay<tr><th>May<th>June<tr><td>A<td>1<td>x</table>",
            "Pay June",
        ),
        (f"<div><div><table>{HEAD}</table></div><div><table><tr><td>A<td>x</table></div></div>", "Age"),
        ("<table><tr><td>A<td>x</table>", "2"),
        (
            "<div role=grid><div role=row><div role=columnheader>Name</div><div role=columnheader>Age</div>"
            "</div><div role=row><div><div role=gridcell aria-colindex=2>x</div></div></div></div>",
            "Age",
        ),
        ("<p>x", ""),
    ],
)
def test_a_cell_knows_its_column(html, name):
    page = structure(html)
    assert page.column(holder(page, "x")) == name


def test_a_button_in_a_rows_own_list_belongs_to_the_row():
    row = "<tr><td>{0}<td><ul><li><button>Edit {0}</button><li><button>Drop {0}</button></ul>"
    page = structure(f"<table>{HEAD}{row.format('A')}{row.format('B')}</table>")
    items, number = page.position(page.row_of(holder(page, "Drop B")))
    assert (number, len(items), items[0].tag) == (2, 2, "tr")


def test_regions_dialogs_and_popups():
    page = structure(
        "<aside><div role=toolbar><button>New</button></div></aside><div role=menu>Shut</div>"
        "<ul role=listbox><li role=option>Open</ul>"
        "<div role=dialog aria-modal=true><header><h2>Delete?</h2></header><button>Yes</button></div>"
    )
    assert page.regions_around(holder(page, "New")) == ["toolbar", "aside"]
    assert page.regions_around(holder(page, "Delete?")) == ["dialog"]
    assert page.name_of(page.modal) == "Delete?"
    assert [popup.text() for popup in page.popups] == ["Open"]


def test_a_heading_governs_until_the_next_of_its_rank_or_the_end_of_its_section():
    page = structure("<h1>A</h1><section><h2>B</h2><p>b</section><p>a<h2>C</h2><h2>D</h2><p>d")
    over = {text: [title.text() for title in page.headings_over(holder(page, text))] for text in "bad"}
    assert over == {"b": ["B", "A"], "a": ["A"], "d": ["D", "A"]}


def grid(html):
    page = structure(html)
    [rows] = page.lists_in(page.root)
    table = page.table_of(rows[0])
    return [[cell and cell.text() for cell in table.cells(row)] for row in rows]


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        (f"{HEAD}<tr><td rowspan=2>A<td>1<tr><td>2", [["A", "1"], ["A", "2"]]),
        (f"{HEAD}<tr><td>A<td rowspan=0>1<tr><td>B<tr><td>C", [["A", "1"], ["B", "1"], ["C", "1"]]),
        (f"{HEAD}<tbody><tr><td rowspan=9>A<td>1<tbody><tr><td>B<td>2", [["A", "1"], ["B", "2"]]),
        ("<tr><td colspan=2>A<td>1<tr><td>B<td>C<td>2", [["A", "A", "1"], ["B", "C", "2"]]),
        (f"{HEAD}<tr><td><b>A</b><td><b>old</b><tr><td>B<td>new", [["A", "old"], ["B", "new"]]),
        ("<tr><td><b>A</b><td><b>9 May</b><tr><td>B<td>8 May", [["A", "9 May"], ["B", "8 May"]]),
        ("<tr><td><b>Name</b><td><b>Age</b><tr><td>B<td>8", [["B", "8"]]),
    ],
)
def test_a_row_has_its_cells_by_column(body, expected):
    assert grid(f"<table>{body}</table>") == expected


def test_a_caption_row_heads_the_rows_after_it_and_a_row_of_details_does_not():
    note, row = "<tr><td colspan=2>{}", "<tr><td>{}<td>1"
    page = structure(f"<table>{HEAD}" + (note + row + note + row).format("Old", "A", "New", "B"))
    assert [[title.text() for title in page.headings_over(holder(page, name))] for name in "AB"] == [
        ["Old"],
        ["New"],
    ]
    assert not structure(f"<table>{HEAD}" + (row + note + row).format("A", "About A", "B")).headings
