"""`Tab` and `AsyncTab`, as a user's program holds them."""

import asyncio
import json
import re
from concurrent.futures import ThreadPoolExecutor

import pytest
from playwright import sync_api
from pydantic import BaseModel

import webagent
from tests.servers import choose, ref_of
from webagent import AgentError, AsyncTab, BrowserSettings, Settings, Tab, Trajectory
from webagent.browser.launching.install import find_browser

LEXICAL = Settings(encoder="none")
ORDERS = """<label>City <input id=city></label> <table><tr><th>Order<th>State<th>
<tr><td>A-1<td>Open<td><button onclick="this.parentNode.previousSibling.textContent = 'Shipped'">Ship</button>
<tr><td>A-2<td>Open<td><button onclick="this.parentNode.previousSibling.textContent = 'Shipped'">Ship</button>
</table> <a href=/help target=_blank>Help</a> <button onclick="this.after(confirm('Sure?'))">Empty</button>"""


class Order(BaseModel):
    id: str
    state: str


@pytest.fixture
async def page(browser, site):
    async with browser.session(site.add("/", ORDERS)) as session:
        yield session.page


async def test_the_verbs_of_an_async_tab(page):
    async with AsyncTab(page, LEXICAL, wait=0) as tab:
        ship = await tab.find("Ship in the row of A-2")
        assert await ship.evaluate("button => button.closest('tr').cells[0].textContent") == "A-2"
        await tab.expect(absent="Shipped")
        await tab.do("Click Ship in the row of {{order}}", {"order": "A-2"})
        await tab.expect(text="Shipped", within="A-2")
        assert tab.trajectory.status == "done"
        with pytest.raises(AssertionError, match='does not say "Shipped"') as failure:
            await tab.expect(text="Shipped", within="A-1")
        assert isinstance(failure.value, AgentError)
        assert tab.trajectory.status == "failed"
        assert [step.action for step in tab.trajectory.steps] == ["expect", "click", "expect", "expect"]


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda tab: tab.do("Click Ship"), "Ship"),
        (lambda tab: tab.do(" "), "empty"),
        (lambda tab: tab.find("Refund"), "Refund|no control"),
        (lambda tab: tab.goal("Ship all"), "needs a chat model"),
        (lambda tab: tab.act("click", "e999"), "no e999"),
        (lambda tab: tab.act("evaluate"), "unknown action"),
        (lambda tab: tab.expect(txet="Open"), "txet"),
        (lambda tab: tab.extract("the orders"), "pydantic model"),
    ],
)
async def test_what_cannot_be_done_names_its_cause(page, call, cause):
    async with AsyncTab(page, LEXICAL, wait=0) as tab:
        with pytest.raises(AgentError, match=cause):
            await call(tab)
    assert "Shipped" not in await page.inner_text("table")


async def test_the_view_can_be_opened_searched_and_acted_on(page):
    await page.set_content(
        "".join(f"<p><button onclick='document.title={n}'>Part {n}</button>" for n in range(900))
    )
    async with AsyncTab(page, Settings(encoder="none", budget=500)) as tab:
        view = await tab.look()
        assert view.tokens <= 500 < view.full_tokens
        assert "Part 777]" not in view.text
        await tab.act("click", ref_of("Part 777]", view.search("777").text))
        section = re.findall(r"<gist (\d+-\d+)>", view.text)[-1]
        assert f"<gist {section}>" not in view.open(section).text
    assert await page.title() == "777"


@pytest.mark.parametrize("answer", [False, True])
async def test_async_hooks_are_awaited(page, answer):
    seen = []

    async def confirm(step):
        await asyncio.sleep(0)
        return answer

    async def on_step(step):
        seen.append(step.error)

    async with AsyncTab(page, LEXICAL, confirm=confirm, on_step=on_step) as tab:
        try:
            await tab.do("Click Ship in the row of A-1")
        except AgentError as error:
            assert "declined" in str(error)
    assert ("Shipped" in await page.inner_text("table")) is answer
    assert seen == [None if answer else "the action was declined"]


async def test_extraction_gives_the_type_that_was_asked_for(page, chat):
    rows = [{"id": "A-1", "state": "Open"}, {"id": "A-2", "state": "Open"}]
    chat.script = [{"items": rows}, rows[0], {"first": "A-1"}]
    async with AsyncTab(page, Settings(**chat.options, encoder="none")) as tab:
        assert await tab.extract(list[Order]) == [Order(**row) for row in rows]
        assert await tab.extract(Order) == Order(**rows[0])
        assert await tab.extract({"first": "The first order"}) == {"first": "A-1"}


async def test_a_model_calls_an_action_of_the_users_own(page, chat):
    calls = []

    async def note(element, words: str, times: int = 1):
        """Note something about a control."""
        calls.append((await element.get_attribute("id"), words, times))
        return "noted"

    wrong, right = json.dumps({"words": "a", "times": "many"}), json.dumps({"words": "a", "times": 2})
    chat.script = [choose("note", "City", text=text) for text in (wrong, right)] + [{"action": "done"}]
    async with AsyncTab(page, Settings(**chat.options, encoder="none"), actions=[note]) as tab:
        await tab.goal("Note the city")
    assert calls == [("city", "a", 2)]
    assert "Note something about a control." in chat.prompts[0]
    assert "error: times:" in chat.prompts[1]
    assert "-> noted" in chat.prompts[2]


async def test_a_secret_is_typed_on_the_users_own_page(page, monkeypatch):
    monkeypatch.setenv("TOWN", "Ouagadougou")
    async with AsyncTab(page, LEXICAL, browser=BrowserSettings(secret="TOWN")) as tab:
        await tab.do("Type {{TOWN}} into City")
        assert "Ouagadougou" not in (await tab.look()).text
    assert await page.input_value("#city") == "Ouagadougou"
    with pytest.raises(AgentError, match="only secret"):
        AsyncTab(page, browser=BrowserSettings(allow="example.com"))


async def test_browse_blocks_even_inside_a_running_event_loop(site, tmp_path):
    site.add("/help", "<h1>Help is here</h1>")
    urls = []

    def fill_in(page, city: str):
        """Put a city into the form."""
        page.fill("#city", city)

    def on_step(step):
        urls.append(tab.page.url)

    browser = BrowserSettings(allow=f"127.0.0.1:{site.port}")
    options = {"browser": browser, "out": tmp_path, "actions": [fill_in], "on_step": on_step}
    with webagent.browse(site.add("/", ORDERS), LEXICAL, **options) as tab:
        assert isinstance(tab.page, sync_api.Page)
        tab.act("fill_in", text="Oslo")
        assert tab.find("the city field").input_value() == "Oslo"
        tab.do("Click Empty")
        tab.do("Click OK")
        tab.expect(text="true")
        tab.do("Click Help")
        assert tab.page.inner_text("h1") == "Help is here"
    assert urls == [f"{site.url}/"] * 4 + [f"{site.url}/help"]
    assert Trajectory.load(tmp_path) == tab.trajectory
    assert (tmp_path / "report.html").exists()
    await asyncio.sleep(0)  # the test's own loop still runs


def test_a_sync_page_from_a_context_stays_the_users(site):
    """This fails if Playwright changes the private names that browser/sync_bridge.py uses."""

    def script():
        with sync_api.sync_playwright() as playwright:
            context = playwright.chromium.launch(executable_path=find_browser(playwright)).new_context()
            page, requests = context.new_page(), []
            page.on("request", lambda request: requests.append(request))
            page.goto(site.add("/", ORDERS))
            assert webagent.do(page, 'Type "Oslo" into the city field', LEXICAL).status == "done"
            with Tab(page, LEXICAL) as tab:
                tab.expect(field="City", value="Oslo")
                assert tab.page is page
                tab.do(f"Go to {site.add('/help', 'Help')}")
            assert page.context is context
            assert page.main_frame.url == f"{site.url}/help"
            assert {type(request) for request in requests} == {sync_api.Request}
            # Playwright dismisses a dialog only while nobody listens for it.
            assert page.evaluate("confirm('Still yours?')") is False

    with ThreadPoolExecutor(1) as thread:  # the sync API needs a thread without an event loop
        thread.submit(script).result(timeout=120)


def test_run_file_records_and_then_replays(command, site, tmp_path):
    (path := tmp_path / "ship.yaml").write_text(
        "steps:\n- do: Click Ship in the row of {{order}}\n- expect: {text: Shipped, within: '{{order}}'}"
    )
    url = site.add("/", ORDERS)
    runs = [webagent.run_file(path, LEXICAL, url=url, variables={"order": order}) for order in ("A-1", "A-2")]
    assert [(run.status, run.steps[0].mode) for run in runs] == [("done", ""), ("done", "replayed")]
