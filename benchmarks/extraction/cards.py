"""Made-up lists of cards, which teach the matcher the fields and forms that few labelled pages have."""

import random
from collections.abc import Callable
from typing import Any

chance = random.Random(0)
choose, between = chance.choice, chance.randint


def one_of(options: str) -> Callable[[], str]:
    return lambda: choose(options.split("|"))


first, last = (
    one_of("Ada|Bo|Maria|John|Wei|Priya|Omar|Elena|Tom|Sara"),
    one_of("King|Lund|Silva|Smith|Chen|Rao|Novak"),
)
word = one_of(
    "garden|river|budget|winter|engine|market|school|harbour|policy|window|signal|travel|summer|bridge"
)
city = one_of("Boston|Denver|Leeds|Portland|Chicago|Berlin|Toronto|Austin|Madrid|Seattle")
month = one_of("Jan|March|May|July|Oct|December")


def words(fewest: int, most: int) -> str:
    return " ".join(
        choose([word, word, one_of("the|of|and|for|is|with|new")])() for _ in range(between(fewest, most))
    )


def phone() -> str:
    return f"({between(200, 999)}) {between(200, 999)}-{between(1000, 9999)}"


def date() -> str:
    return f"{month()} {between(1, 28)}, {between(2010, 2026)}"


def count() -> str:
    return str(between(0, 400))


# Each field: its wordings, which serve as its names and as the page's; a value; and whether a person could
# tell it from its value alone.
FIELDS: list[tuple[str, Callable[[], str], bool]] = [
    ("description|summary|excerpt", lambda: words(10, 30).capitalize() + ".", True),
    ("date|published|posted", date, True),
    ("deadline|due date|closing date", date, False),
    ("updated|last updated|modified", date, False),
    ("delivery date", date, False),
    ("price|cost", lambda: f"${between(3, 900)}.{between(10, 99)}", True),
    ("shipping cost", lambda: f"${between(1, 9)}.50", False),
    ("salary|pay", lambda: f"${between(30, 90)},000 a year", False),
    ("phone|telephone|phone number", phone, True),
    ("fax", phone, False),
    ("email|email address", lambda: f"{first().lower()}@{word()}.example", True),
    (
        "address",
        lambda: f"{between(1, 999)} {word().title()} Street, {city()}, OR {between(10000, 99999)}",
        True,
    ),
    ("hours|opening hours", lambda: f"Monday - Friday {between(7, 10)}:00 am - {between(4, 9)}:00 pm", True),
    ("author|posted by|writer", lambda: f"{first()} {last()}", False),
    ("owner", lambda: f"{first()} {last()}", False),
    ("manager", lambda: f"{first()} {last()}", False),
    ("company|employer", lambda: f"{last()} {choose(['Group', 'Labs', 'Works'])}", False),
    ("brand|manufacturer", last, False),
    ("category|type", one_of("News|Sport|Arts|Science"), False),
    ("department", one_of("Sales|Engineering|Finance|Marketing"), False),
    ("status", one_of("Open|Closed|Pending"), False),
    ("room", lambda: f"{choose('ABC')}{between(1, 40)}", False),
    ("location", city, False),
    ("city|town", city, True),
    ("country", one_of("Germany|Brazil|Kenya|Japan|Canada|France|India"), True),
    ("color|colour", one_of("Red|Dark blue|Green|Black|Yellow|White"), True),
    ("language", one_of("English|Spanish|French|German"), True),
    ("zip code|postcode|postal code", lambda: str(between(10000, 99999)), False),
    ("weight", lambda: f"{between(1, 90)} kg", False),
    ("sku|item number|product code", lambda: f"{choose('KXT')}-{between(1000, 9999)}", False),
    ("availability", one_of("In stock|Out of stock|In stock"), False),
    ("rating", lambda: f"{between(2, 4)}.{between(0, 9)}", False),
    *(
        (name, count, False)
        for name in "reviews comments|replies views votes|points posts downloads beds stock".split()
    ),
]
TITLES = [
    "<h3>{}</h3>",
    "<h3>{}</h3>",
    "<div><a href=/{n}>{}</a><p>On rivers {n}</p></div>",
    "<h2><a href=/{n}>{}</a></h2>",
    "<a href=/{n}>{}</a>",
    "<div class=card-title>{}</div>",
    "<p><b>{}</b></p>",
]
NAMED = [
    "<p>{label}: {}</p>",
    "<p><b>{label}:</b> {}</p>",
    "<dl><dt>{label}<dd>{}</dl>",
    "<p><span class=field-label>{label}</span> <span>{}</span></p>",
    "<div class={css}>{}</div>",
    "<p><span class=card__{css}>{}</span></p>",
    "<p>{label}: <span class={css}>{}</span> ({extra})</p>",
]


def made_up_list() -> tuple[str, dict[str, Any], list[dict[str, Any]]]:
    """A page, the schema of each field, and the rows. Some fields are asked for and are not there."""
    rows: list[dict[str, Any]] = [{} for _ in range(between(2, 7))]
    cards, properties, title, name = [], {}, choose(TITLES), choose(["title", "name"])
    for number, row in enumerate(rows):
        row |= {name: words(1, 5).title() + " " + word(), "link": f"/{number}" if "href" in title else None}
        cards.append(title.format(row[name], n=number))
    properties |= {name: {}, "link": {}}
    picked = chance.sample(FIELDS, 7)
    shown = picked[: between(1, 5)]
    for wordings, value, is_evident in picked:
        asked, said = choose(wordings.split("|")).replace(" ", "_"), choose(wordings.split("|"))
        is_shown, has_twin = (
            any(one[0] == wordings for one in shown),
            sum(one[1] is value for one in picked) > 1,
        )
        forms = [*NAMED, *["<p>{}</p>"] * (5 if is_evident and not has_twin else 0)]
        forms += ["<p>{} {said}</p>", "<p>{} in {said}</p>"] * (3 if value is count else 0)
        forms += ["<p>Posted by {} on May 3</p>", "<a href=/author/x>{}</a>"] * (
            2 if "author" in wordings else 0
        )
        forms += ["<a href=/category/{0}>{0}</a>"] * (7 if "category" in wordings else 0)
        forms += ["<p><span>{}</span> out of 5 stars (1,{extra_count} ratings)</p>"] * (
            4 if wordings == "rating" else 0
        )
        forms += ["<p class=price>{former} <span>{}</span></p>"] * (8 if wordings == "price|cost" else 0)
        forms += ["<p>5 Elm St<br>Salem, OR {}</p>"] * (6 if "zip" in wordings else 0)
        forms += ["<p>5 Elm St, {}, OR 97301</p>"] * (4 if wordings == "city|town" else 0)
        form = choose(forms)
        is_number = wordings == "rating" and ("stars" in form or chance.random() < 0.5)
        if is_shown or not (has_twin and is_evident):
            properties[asked] = (
                {"type": "integer"} if value is count else {"type": "number"} if is_number else {}
            )
        for number, row in enumerate(rows):
            text = value() if is_shown and (number < 2 or chance.random() < 0.9) else None
            row[asked] = int(text) if text and value is count else text
            parts = {
                "label": said.capitalize(),
                "said": said,
                "css": said.replace(" ", "-"),
                "extra": word(),
                "extra_count": between(100, 999),
            }
            parts["former"] = choose(["", "<del>$999.00</del>", "<span class=old-price>$999.00</span>"])
            cards[number] += form.format(text, **parts) if text else ""
    filler = choose(
        [
            "",
            "",
            "<a href=/tag/{0}>{0}</a>",
            "<p>{}</p>",
            "<p class=col-b>{}</p>",
            "<p class=sort-by-place>{}</p>",
        ]
    )
    html = "".join(f"<li class=card>{card}{filler.format(word().title() + ' ' + count())}" for card in cards)
    return f"<ul>{html}</ul>", properties, rows
