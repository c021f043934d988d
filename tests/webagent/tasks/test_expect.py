"""Checks by code."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from webagent.agent.checks import Expect, is_at, problems
from webagent.language.data import fill, says, unfill
from webagent.page.html import parse_html
from webagent.page.structure import Structure

PAGE = """
<nav><a href=/>Home</a> Basket (3)</nav>
<main>
<h2>Basket</h2><p>11 items, <b>$1</b>,205.50</p><p>It’s   READY</p><p hidden>Sold out</p><p>订单已提交成功</p>
<table><tr><th>Order<th>State<tr><td>A-1<td>Open<tr><td>A-12<td>Shipped<tr><td>A-13<td>Open</table>
<h2>Offers</h2>
<div id=offers><div class=card><b>Jug</b><p>$3</div><div class=card><b>Tray</b><p>$4</div></div>
<fieldset><legend>Shipping</legend><label>Postcode: <input value=01234></label></fieldset>
<fieldset><legend>Billing</legend><label>Postcode: <input></label></fieldset>
<h2>Extras</h2>
<label><input type=checkbox checked> Gift wrap</label>
<label>Speed <select><option>Slow<option selected>Fast</select></label>
</main>"""


def found(**checks):
    return list(problems(Expect(**checks), Structure(parse_html(PAGE)), "https://shop.example/basket"))


@pytest.mark.parametrize(
    "checks",
    [
        {"text": ["11 items", "$1,205.50", "it's ready", "已提交", "A-12 Shipped"], "url": "/basket"},
        {"absent": ["1 item", "Sold out", "205.50", "$1", "Ship", "Slow"]},
        {"text": "Open", "count": 2},
        {"text": "Closed", "count": 0},
        {"within": "table", "count": 3},
        {"within": "#offers", "count": 2},
        {"within": "Offers", "text": "Tray", "absent": "Gift wrap"},
        {"within": "A-1", "text": "Open", "absent": "Shipped"},
        {"within": "Jug", "text": "$3", "absent": "$4"},
        {"within": "nav", "text": "3", "absent": "items"},
        {"within": "Shipping", "field": "Postcode", "value": "01234"},
        {"within": "Billing", "field": "Postcode", "value": ""},
        {"field": "Gift wrap", "value": "yes"},
        {"field": "Speed", "value": "Fast"},
    ],
    ids=str,
)
def test_what_holds(checks):
    assert found(**checks) == []


@pytest.mark.parametrize(
    ("checks", "problem"),
    [
        ({"text": "1 item"}, 'does not say "1 item" (it says "…'),
        ({"text": "Sold out"}, 'does not say "Sold out"'),
        ({"absent": "Shipped"}, 'the page says "Shipped"'),
        ({"text": "Open", "count": 3}, "2 times, not 3"),
        ({"within": "table", "count": 4}, "has 3 items, not 4"),
        ({"within": "A-13", "text": "Shipped"}, '"A-13" does not say "Shipped"'),
        ({"within": "Refunds", "absent": "Error"}, 'no parts of the page go by "Refunds"'),
        ({"field": "Postcode", "value": "01234"}, '2 fields called "Postcode"'),
        ({"within": "Shipping", "field": "Postcode", "value": "1234"}, 'holds "01234", not "1234"'),
        ({"field": "Gift wrap", "value": "no"}, 'holds "checked", not "unchecked"'),
        ({"url": "/done"}, "the URL is https://shop.example/basket, not /done"),
    ],
    ids=str,
)
def test_what_does_not_hold(checks, problem):
    [only] = found(**checks)
    assert problem in only


@pytest.mark.parametrize(
    ("wanted", "there", "elsewhere"),
    [
        (
            "/basket",
            ["/basket", "/en/basket/", "/basket.html?a=1", "/#/basket"],
            ["/baskets", "/login?next=/basket"],
        ),
        ("/orders/*/edit", ["/orders/12/edit"], ["/orders/12"]),
        ("q=red jug", ["/?q=red%20jug&page=2", "/?q=red+jug"], ["/?faq=red%20jug", "/?q=red+jugs"]),
        ("/", ["/", "/?a=1"], ["/basket/"]),
    ],
)
def test_urls(wanted, there, elsewhere):
    assert [path for path in there + elsewhere if is_at(f"https://shop.example{path}", wanted)] == there


@given(st.text(min_size=1).filter(lambda text: text.strip() and "{{" not in text))
def test_any_value_is_found_in_a_text_and_can_be_put_back(value):
    text = f"(({value.strip()}))"
    assert says(f"« {value} »", value)
    assert fill(unfill(text, {"v": value.strip()}), {"v": value.strip()}) == text


async def test_expect_waits_for_the_page_and_asks_no_model(theatre, chat):
    theatre.steps = "- expect: {text: Ready, absent: Loading}"
    html = "<p id=p>Loading</p><script>setTimeout(() => p.textContent = 'Ready', 1000)</script>"
    assert (await theatre.play(html, chat=[], wait=30)).status == "done"
    assert chat.requests == []


async def test_a_failed_check_ends_the_task_and_names_its_step(theatre):
    theatre.steps = """
    - expect: {text: Hello}
    - expect: {text: Goodbye, wait: 0.2}
    - do: Click Go
    """
    run = await theatre.play("Hello <button>Go</button>", wait=600)
    assert (run.status, run.failed_step, theatre.clicks) == ("failed", 2, [])
    assert 'the page does not say "Goodbye"' in run.reason
