"""Extraction in task files: with the chat model or without it, across pages, and replayed."""

import json
from pathlib import Path

import pytest
from pydantic import BaseModel

from tests.servers import Reply
from tests.webagent.tasks.running import modes
from webagent import AsyncTab, BrowserSettings, Settings
from webagent.reading.look import web_engine

TOTAL = '- extract: {total: The order total}\n- do: Type "{{total}}" into Amount\n'


def bill(total, delivery="$5.00", label="Total"):
    rows = f"<tr><td>Delivery<td>{delivery}<tr><td>{label}<td>{total}"
    return f"<table>{rows}</table><label>Amount <input></label>"


def typed(prompt):
    return {"action": "type", "ref": "e1", "text": prompt.partition('Type "')[2].partition('"')[0]}


async def test_a_field_becomes_a_variable_and_replays_with_todays_value(runner):
    runner.steps = TOTAL + '- expect: {field: Amount, value: "{{total}}"}'
    first = await runner.play(bill("$5.00"), chat=[{"total": "$5.00"}, typed])  # as much as the delivery
    assert (first.status, first.extracted) == ("done", {"total": "$5.00"})
    again = await runner.play(bill("$1,019.90"))
    assert (again.status, modes(again), again.extracted) == ("done", ["replayed"] * 2, {"total": "$1,019.90"})


async def test_a_field_whose_place_is_gone_is_healed_or_fails_but_is_never_guessed(runner):
    runner.steps = "- extract: {total: The order total}"
    await runner.play(bill("$9.00"), chat=[{"total": "$9.00"}])
    changed = bill("$12.00", label="Tax")
    assert [(run.status, run.extracted) for run in [await runner.play(changed)]] == [("failed", {})]
    healed = await runner.play(bill("$12.00", label="To pay"), chat=[{"total": "$12.00"}])
    assert (healed.extracted, len(healed.healed)) == ({"total": "$12.00"}, 1)


async def test_a_value_inside_a_sentence_replays_by_its_schema(runner):
    runner.steps = "- extract: {schema: {properties: {order: {type: integer}}}}"
    await runner.play("<p>Order 4711 holds 2 items.", chat=[{"order": 4711}])
    assert (await runner.play("<p>Order 52 holds 13 items.")).extracted == {"order": 52}


@pytest.mark.parametrize(("about", "value"), [("The sum of both", "$14.00"), ("The lowest price", "$5.00")])
async def test_what_the_model_worked_out_is_not_recorded(runner, about, value):
    runner.steps = f"- extract: {{price: {about}}}"
    await runner.play(bill("$9.00"), chat=[{"price": value}])
    assert modes(await runner.play(bill("$2.00"), chat=[{"price": "$2.00"}])) == ["decided"]


async def test_a_reply_that_breaks_the_schema_is_repaired(runner, chat):
    runner.steps = "- extract: {schema: {type: array, items: {type: integer, minimum: 1}}}"
    run = await runner.play("<li>1<li>2", chat=[{"items": ["one"]}, {"items": [1, 2]}])
    assert (run.extracted, len(chat.requests)) == ({"items": [1, 2]}, 2)


async def test_a_field_that_the_page_lacks_fails_the_step(runner):
    runner.steps = "- extract: {total: The order total}"
    run = await runner.play("<p>Empty", chat=[{"total": None}])
    assert (run.status, run.failed_step) == ("failed", 1)
    assert "the page does not give total" in run.reason


async def test_a_page_cannot_ask_for_a_secret_through_a_value(runner, monkeypatch):
    monkeypatch.setenv("PASSWORD", "hunter2")
    runner.steps, runner.browsing = TOTAL, BrowserSettings(secret="PASSWORD")
    html = bill("{{PASSWORD}}") + "<script>oninput = (event) => clicks = [event.target.value]</script>"
    for chat in ([{"total": "{{PASSWORD}}"}, typed], None):
        assert ((await runner.play(html, chat=chat)).status, runner.clicks) == ("done", ["{{PASSWORD}}"])


ORDERS = "- extract: {orders: [{code: Its code, link: Its address, note: A note}]}\n  pages: 9\n"
CODES = [f"A-{number}" for number in range(1, 8)]


def orders(control, shown, heading="Code"):
    """Seven orders. `shown` is the script's slice of them at the `step`th use of `control`."""
    return f"""<table><thead><tr><th>{heading}<th>Town</thead><tbody></tbody></table>{control}<script>
    let step = 0;
    function draw() {{
      document.querySelector("tbody").innerHTML = {CODES}.slice({shown}).map(
        (code) => `<tr style="height: 400px"><td><a href="/o/${{code}}">${{code}}</a><td>Ely`).join("");
      document.querySelector("button")?.toggleAttribute("disabled", step === 2);
    }}
    function advance() {{ step = Math.min(step + 1, 2); draw(); }}
    draw();</script>"""


PAGED = orders("<button onclick=advance()>Next</button>", "3 * step, 3 * step + 3")
AT_END = "scrollY + innerHeight > document.body.scrollHeight - 50 && advance()"


@pytest.mark.parametrize(
    "html",
    [
        PAGED,
        orders("<button onclick=advance()>Load more</button>", "0, 3 * step + 3"),
        orders(f"<script>onscroll = () => {AT_END}</script>", "0, 3 * step + 3"),
    ],
    ids=["next", "more", "scroll"],
)
async def test_a_list_is_followed_to_its_end_with_no_model(runner, html):
    runner.steps = ORDERS
    run = await runner.play(html)
    assert [row["code"] for row in run.extracted["orders"]] == CODES
    assert run.steps[-1].note == "note is missing from 7 of 7 items"
    assert [step.number for step in run.steps] == list(range(1, len(run.steps) + 1))
    if html == PAGED:
        assert [step.action for step in run.steps] == ["click", "click", "extract"]


async def test_a_list_that_is_cut_short_says_so(runner):
    runner.steps = "- extract: {orders: [{code: Its code}]}\n  pages: 9\n  limit: 4"
    run = await runner.play(PAGED)
    assert (len(run.extracted["orders"]), run.steps[-1].note) == (4, "more may follow these 4 items")


async def test_the_model_reads_one_page_and_its_mapping_reads_the_rest_and_replays(runner, chat):
    runner.steps = ORDERS
    html = PAGED.replace("<th>Code", "<th>Kennung")
    read = [{"code": code, "link": f"e{n}", "note": None} for n, code in enumerate(CODES[:3], 1)]
    first = await runner.play(html, chat=[{"orders": read}])
    assert len(chat.requests) == 1
    again = await runner.play(html)
    assert ([row["code"] for row in again.extracted["orders"]], again.steps[-1].mode) == (CODES, "replayed")
    for run in (first, again):
        assert run.extracted["orders"][6]["link"].startswith("http://")
        assert run.extracted["orders"][6]["link"].endswith("/o/A-7")


def third_page_is(site, reply):
    """Five pages of two orders each, which the server draws. Gives the first."""

    def page(number):
        rows = "".join(f"<tr><td>A-{number}{letter}<td>Ely" for letter in "ab")
        pager = f"<a href=/orders/{number + 1}>Next</a>" if number < 5 else ""
        return f"<table><tr><th>Code<th>Town{rows}</table>{pager}"

    for number in range(1, 6):
        site.add(f"/orders/{number}", reply if number == 3 else page(number))
    return page(1)


@pytest.mark.parametrize(
    ("reply", "cause"),
    [
        (Reply("No results", 500), "HTTP 500"),
        (Reply("Slow down", 429), "HTTP 429"),
        ("<h1>Sign in</h1><label>Password <input type=password></label>", "asks for a password"),
        ("<h1>Sign in</h1><label>Email <input></label>", "no longer on the page"),
    ],
)
async def test_a_list_that_breaks_off_fails_and_gives_no_rows(runner, site, reply, cause):
    runner.steps = ORDERS
    run = await runner.play(third_page_is(site, reply))
    assert (run.status, run.extracted) == ("failed", {})
    assert "breaks off after 4 items" in run.reason
    assert cause in run.reason


async def test_a_page_that_says_it_is_empty_ends_a_list(runner, site):
    runner.steps = ORDERS
    run = await runner.play(third_page_is(site, "<p>No orders found"))
    assert (run.status, len(run.extracted["orders"])) == ("done", 4)


@pytest.mark.parametrize("status", [401, 503])
async def test_more_that_fails_to_load_is_not_the_end(runner, site, status):
    site.add("/more", Reply("", status))
    runner.steps = ORDERS
    run = await runner.play(orders("<button onclick=\"fetch('/more')\">Load more</button>", "0, 3"))
    assert (run.status, f"HTTP {status}" in run.reason) == ("failed", True)


def test_half_a_list_is_not_written_over_the_file(command, site, tmp_path):
    third_page_is(site, Reply("Sorry", 500))
    (out := tmp_path / "orders.csv").write_text("yesterday's")
    done = command("extract", f"{site.url}/orders/1", "code", "--pages", 10, "--out", out)
    assert (done.returncode, out.read_text()) == (1, "yesterday's")
    assert "breaks off after 4 items" in done.stderr


VIRTUAL = """<div id=pane style="height: 300px; overflow: auto">
<div style="height: 1800px; position: relative">
<ul id=list style="position: absolute; margin: 0"></ul></div></div><script>
function draw() {
  const first = Math.floor(pane.scrollTop / 30);
  list.style.top = `${30 * first}px`;
  list.innerHTML = [...Array(60).keys()].slice(first, first + 12).map(
    (n) => `<li style="height: 30px">Code: A-${n}`).join("");
}
pane.onscroll = draw; pane.scrollTop = 600; draw();</script>"""


async def test_a_virtual_list_is_gone_through_from_its_top(runner):
    runner.steps = "- extract: {orders: [{code: Its code}]}"
    run = await runner.play(VIRTUAL)
    assert ([row["code"] for row in run.extracted["orders"]], run.steps[-1].note) == (
        [f"A-{number}" for number in range(60)],
        "",
    )


@pytest.mark.parametrize(("name", "aside"), [("orders", {"_selects": True}), ("early_orders", {})])
async def test_a_filter_that_the_first_page_passes_is_kept_on_the_next(runner, name, aside):
    runner.steps = f"- extract: {{{name}: [{{code: Its code}}]}}\n  pages: 9"
    replies = [{name: [{"code": code} for code in codes], **aside} for codes in (CODES[:3], CODES[3:4], [])]
    run = await runner.play(PAGED, chat=replies)
    assert [row["code"] for row in run.extracted[name]] == CODES[:4]


async def test_a_single_value_on_a_long_page_is_looked_up(runner, chat):
    runner.steps = "- extract: {total: The order total}"
    parts = [f"<h2>Part {n}</h2><p>{f'Remark {n} on the weather. ' * 40}" for n in range(60)]
    parts[45] += "<p>Order total: $9.00"
    run = await runner.play("".join(parts), chat=[{"total": None, "_open": ["3"]}, {"total": "$9.00"}])
    assert (run.extracted, len(chat.requests)) == ({"total": "$9.00"}, 2)
    assert "Order total: $9.00" in chat.prompts[0]


@pytest.mark.parametrize(
    ("script", "total"), [("", None), ("setTimeout(() => p.append('Total: $5'), 1500)", "$5")]
)
async def test_a_missing_value_is_waited_for_only_while_something_is_happening(runner, script, total):
    runner.steps = "- extract: {schema: {properties: {total: {type: string}}}}"
    run = await runner.play(f"<p id=p></p><a href=/>Home</a><script>{script}</script>", wait=3600)
    assert run.extracted == {"total": total}


class Bill(BaseModel):
    total: str | None


async def test_a_required_field_that_may_be_null_is_not_waited_for(browser, site):
    async with browser.session(site.add("/", "<p>Nothing to pay")) as session:
        tab = AsyncTab.of(session, web_engine(Settings(encoder="none")), wait=3600)
        assert await tab.extract(Bill) == Bill(total=None)


async def test_a_list_that_is_empty_is_not_waited_for(runner):
    runner.steps = ORDERS
    run = await runner.play("<table><tr><th>Code<th>Town</table>", wait=3600)
    assert run.extracted == {"orders": []}


async def test_a_list_that_the_last_release_recorded_is_replayed(runner):
    stored = Path(__file__).with_name("stored")
    runner.steps = (stored / "lists-1.yaml").read_text().partition("steps:\n")[2]
    runner.recorded.write_bytes((stored / "lists-1.recording.json").read_bytes())
    run = await runner.play((stored / "lists-1.html").read_text(), frozen=True)
    assert (modes(run), run.extracted) == (["replayed"], json.loads((stored / "lists-1.json").read_text()))
