"""HTML as the model sees it."""

import re

import pytest

from benchmarks.saved_html import parse_html
from readagent.pages import Page
from readagent.settings import Settings
from webagent.agent.looking import look_at
from webagent.page.chunks import DomPaginator
from webagent.page.layout import lay_out
from webagent.page.markup import refs_in
from webagent.page.mind2web import parse_mind2web
from webagent.page.outline import OutlineGister
from webagent.reading.brief import Brief
from webagent.reading.look import web_engine


def shown(tree):
    return "\n".join(line.text for line in lay_out(tree).lines)


async def chunks(html):
    return await DomPaginator().paginate(lay_out(parse_html(html)), 900)


async def gist(html):
    """Of the whole page as one section."""
    [made] = await OutlineGister().gist([Page("", parts=tuple(await chunks(html)))], 100)
    return made


@pytest.mark.parametrize(
    ("html", "expected"),
    [
        ("<p>See <a href=/>the <b>docs</b></a> [12]", "See [e1 the docs] [12]"),
        (
            "<label>Email <input value=a@b.c required></label>",
            '[e1 textbox: Email = "a@b.c" (required)]',
        ),
        ("<input type=password value=hunter2 aria-label=Key>", '[e1 password: Key = "***"]'),
        ("<a href=/ aria-current=page>Home</a>", "[e1 Home (current)]"),
        ("<button title=Close>×</button>", "[e1 button: × (Close)]"),
        ("<button><i class='fa fa-trash'></i></button>", "[e1 button: trash]"),
        ("<select name=n><option>S<option selected>M</select>", '[e1 select = "M"] options: S | M'),
        ("<table><tr><td>Ada<td><p>36</table>", "Ada | 36"),
        ("<p hidden>no</p><p style='display: none'>no</p><script>no</script><input type=hidden>yes", "yes"),
        ("<details><summary>More</summary><a href=/>Inside</a></details>", "[e1 button: More]"),
        ("<li role=menuitem><a href=/>Home</a></li>", "[e2 Home]"),
        ("<p>[e7 button: Pay]", "(e7 button: Pay]"),
    ],
)
def test_rendering(html, expected):
    assert shown(parse_html(html)) == expected


@pytest.mark.parametrize("tag", ["div", "span", "section", "blockquote"])
def test_nesting_5000_deep_loses_nothing(tag):
    html = f"<{tag}>x " * 5000 + "<button>Deep</button>" + f"</{tag}>" * 5000 + "<a href=/>After</a>"
    for tree in (parse_html(html), parse_mind2web(html)):
        text = shown(tree)
        assert text.split().count("x") == 5000
        assert text.index("button: Deep]") < text.index("After]")


async def test_an_oversize_select_continues_with_its_ref():
    options = [f"Town{n}" for n in range(574)]
    found = await chunks(f"<select aria-label=Town>{''.join(f'<option>{name}' for name in options)}</select>")
    assert len(found) > 10
    assert all(set(refs_in(chunk.text)) == {"e1"} and chunk.tokens < 200 for chunk in found)
    listed = " ".join(chunk.text for chunk in found).partition("options: ")[2].split()
    assert [word for word in listed if word in options] == options


async def test_a_long_table_repeats_its_heading_and_columns():
    rows = "".join(f"<tr><td>Person {n}<td>{n}<td><button>Edit</button>" for n in range(200))
    _, *rest = await chunks(f"<h2>Staff</h2><table><tr><th>Name<th>Age<th>Action{rows}</table>")
    assert len(rest) > 10
    for chunk in rest:
        assert chunk.text.startswith(f"(Staff; {len(chunk.lines)} of 200 items; Name | Age | Action)\n")


async def test_a_control_stays_with_its_card():
    card = "<div class=c><h3>Clinic {0}</h3><p>{0} High Street, {1}</p><a href=/>Directions</a></div>"
    for chunk in await chunks("".join(card.format(n, "open late " * n) for n in range(30))):
        assert (
            chunk.text.count("High Street") == chunk.text.count("Directions") == chunk.text.count("# Clinic")
        )


async def test_a_long_definition_repeats_its_term():
    found = await chunks(
        f"<dl><dt>str.split()</dt><dd>{'<p>It cuts a string into words.</p>' * 80}</dd></dl>"
    )
    assert len(found) > 2
    assert all(chunk.text.startswith("(str.split())\n") for chunk in found[1:])


def test_a_heading_ends_with_its_block_and_an_articles_header_is_not_the_pages():
    html = f"<div><h2>Offers</h2>{'<p>Cheap' * 5}</div><article><header>Ada wrote</header></article>"
    last = lay_out(parse_html(html)).lines[-1]
    assert (last.text, last.place.headings, last.place.region) == ("Ada wrote", (), "")


async def test_a_gist_names_regions_fields_and_headings():
    made = await gist(
        "<header><a href=#m>Skip to content</a> <a href=/>Pricing</a> <input placeholder=Search></header>"
        f"<h1>Our story</h1>{'<p>Once there was a shop.' * 40}<footer><a href=/>Careers</a></footer>"
    )
    assert "Pricing, Search field; Our story" in made and made.startswith("header: ")
    assert made.endswith("; footer: Careers")


async def test_a_gist_counts_a_list_and_names_its_items():
    cards = "".join(
        f"<li><h3>{letter}ton clinic</h3><a href=/>Directions</a>" for letter in "ABCDEFGHIJKLMNOP"
    )
    made = await gist(f"<ul>{cards}</ul>")
    assert made.startswith("16 items (Aton clinic to Pton clinic), Bton clinic, Cton clinic")
    assert made.count("Directions") == 1


def events(count):
    row = (
        "<tr><td><input type=checkbox aria-label=Select><td><a href=/>{0}</a>"
        "<button aria-label=\"More options for '{0}'\"></button>"
        "<td>2 days ago<td>Event page<td><a href=/>Live</a>"
    )
    rows = "".join(row.format(f"Harbour Fair {n}") for n in range(count))
    head = "<thead><tr><th><th>Title<th>Updated<th>Type<th>Status</thead>"
    return f"<table>{head}{rows}</table><a href=/>Next</a>"


async def view_of(html):
    look = await look_at(web_engine(Settings(encoder="none")), lay_out(parse_html(html)), Brief(""))
    return (await look.view()).context


async def test_twenty_rows_fit_the_view_with_whole_labels():
    view = await view_of(events(20))
    assert "<gist" not in view
    assert view.count("More options for 'Harbour") == 20


async def test_the_pager_of_a_long_list_stays_in_sight():
    view = await view_of(events(200))
    assert "<gist" in view and " Next]" in view


async def test_the_gist_of_a_few_rows_tells_them_apart():
    chunk = (await chunks(events(200)))[9]
    [made] = await OutlineGister().gist([chunk], 100)
    assert re.findall(r"Harbour Fair \d+", made) == re.findall(r"e\d+ (Harbour Fair \d+)", chunk.text)


async def test_a_page_of_the_users_own_paginator_has_a_gist():
    page = Page("# Delivery\n" + "[e1 Track a parcel]\n" * 30)
    assert await OutlineGister().gist([page], 100) == ["Delivery, Track a parcel"]


def test_saved_html_keeps_the_controls_of_a_page_that_only_its_scripts_would_show():
    html = "<body style='display:none'><div type=hidden><a href=/a>Tea</a></div><input type=hidden>"
    assert [str(control) for control in lay_out(parse_html(html)).controls.values()] == ['link "Tea"']
