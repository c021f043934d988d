"""Checks by code."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from benchmarks.saved_html import parse_html
from tests.servers import Reply
from webagent.agent.checks import Sighting, is_at, problems
from webagent.agent.expect import Expect
from webagent.errors import Stopped
from webagent.page.structure import Structure
from webagent.targets.data import fill, says, unfill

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


def found(html=PAGE, messages=(), **checks):
    seen = Sighting(Structure(parse_html(html)), "https://shop.example/basket", messages)
    return list(problems(Expect(**checks), seen))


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
    ("html", "checks", "problem"),
    [
        ("<p>Not saved", {"text": "Saved"}, 'does not say "Saved"'),
        ("<p>Signed in as mary.ann@example.com", {"text": "ann@example.com"}, "does not say"),
        ("<table><tr><td>Mary Ann<td>Lee Road</table>", {"text": "Ann Lee"}, "does not say"),
        ("<ul><li>Ann Lee Jr <b>paid</b><li>Bo</ul>", {"within": "Ann Lee", "text": "paid"}, "no parts"),
        ("<table><tr><th>A<th>B<tr><td colspan=2>Empty</table>", {"within": "table", "count": 1}, "0 items"),
        ("<h2>Basket</h2><ul><li>No items</ul>", {"within": "Basket", "count": 1}, "has 0 items"),
        ("<h1>Invoices</h1><p>Loading…", {"absent": "Invoice 7"}, 'while the page says "Loading…"'),
        ("<h1>Invoices</h1><p>Loading…", {"text": "Invoice 7", "count": 0}, "nothing counts as absent"),
        ("<h1>Oops! Something went wrong</h1>", {"absent": "Invoice 7"}, "nothing counts as absent"),
        ("<div id=app></div>", {"absent": "Invoice 7"}, "the page is blank"),
        ("<div role=dialog aria-modal=true>Sure?</div>", {"absent": "Invoice 7"}, "a dialog is open"),
    ],
)
def test_what_only_seems_to_hold(html, checks, problem):
    [only] = found(html, **checks)
    assert problem in only


@pytest.mark.parametrize(
    ("html", "checks"),
    [
        ("<img alt=Passing src=a.png>", {"text": "Passing"}),
        ("<div class=error-boundary>Fine</div>", {"text": "Fine", "absent": "Error"}),
        ("<ul><li>Invoice 7 is due<li>Invoice 8 is paid</ul>", {"within": "Invoice 8", "text": "paid"}),
        ("<div role=dialog aria-modal=true>Sure?</div>", {"within": "dialog", "absent": "Error"}),
    ],
)
def test_what_a_person_sees(html, checks):
    assert found(html, **checks) == []


def test_a_message_that_has_gone_was_said_and_an_error_stays_said():
    assert found("<p>Invoices", ["Invoice 7 deleted"], text="deleted", absent="Invoice 7") == []
    assert found("<p>Invoices", ["Saved"], within="alert", text="Saved") == []
    assert found("<p>Invoices", ["Error: disk full"], absent="Error") == ['the page said "Error: disk full"']


def test_a_value_is_no_region_and_no_wildcard():
    checks = Expect(within="{{name}}", text="merged").filled({"name": "main"})
    [problem] = found("<main><table><tr><td>main<td>open<tr><td>dev<td>merged</table></main>", **checks)
    assert '"main" does not say "merged"' in problem
    wanted = Expect(url="q={{q}}").filled({"q": "c++*"})["url"]
    assert [is_at(f"https://a.example/?q={q}", wanted) for q in ("c%2B%2B*", "c%2B%2B11")] == [True, False]


@pytest.mark.parametrize("checks", [{"text": "Hello {{x}}"}, {"absent": "{{x}}"}, {"url": "/orders/{{x}}"}])
def test_an_empty_variable_switches_no_check_off(checks):
    with pytest.raises(Stopped, match="is empty"):
        Expect(**checks).filled({"x": " "})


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


async def test_expect_waits_for_the_page_and_asks_no_model(runner, chat):
    runner.steps = "- expect: {text: Ready, absent: Loading}"
    html = "<p id=p>Loading</p><script>setTimeout(() => p.textContent = 'Ready', 1000)</script>"
    assert (await runner.play(html, chat=[], wait=30)).status == "done"
    assert chat.requests == []


async def test_a_failed_check_ends_the_task_and_names_its_step(runner):
    runner.steps = """
    - expect: {text: Hello}
    - expect: {text: Goodbye, wait: 0.2}
    - do: Click Go
    """
    run = await runner.play("Hello <button>Go</button>", wait=600)
    assert (run.status, run.failed_step, runner.clicks) == ("failed", 2, [])
    assert 'the page does not say "Goodbye"' in run.reason


async def test_a_toast_counts_until_the_next_action(runner):
    html = """<button onclick="const p = document.body.appendChild(document.createElement('p'));
        Object.assign(p, {role: 'status', textContent: 'Saved'});
        setTimeout(() => p.remove(), 700)">Save</button>
        <button>Other</button>"""
    runner.steps = "- do: Click Save\n- expect: {text: Saved}\n- do: Click Other\n- expect: {text: Saved}"
    assert (await runner.play(html)).failed_step == 4


async def test_nothing_is_absent_behind_a_dialog_or_from_an_error_page(runner, site):
    runner.steps = "- do: Click Delete\n- expect: {absent: Invoice 7}"
    site.add("/gone", Reply("<p>Sorry", 500))
    for action, step, why in [("confirm(1)", 2, "dialog"), ("location = '/gone'", 1, "HTTP 500")]:
        run = await runner.play(f'Invoice 7 <button onclick="{action}">Delete</button>')
        assert (run.failed_step, why in run.reason) == (step, True)
    runner.steps = "- expect: {absent: Invoice 7}"
    assert "HTTP 500" in (await runner.play("<script>location = '/gone'</script>")).reason
