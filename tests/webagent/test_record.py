"""A job done with real mouse and keyboard events becomes a task file that does the same job."""

import asyncio
from contextlib import asynccontextmanager

import pytest
import yaml

import webagent
from benchmarks.saved_html import parse_html
from tests.servers import ref_of
from tests.webagent.browsing import until
from webagent import AsyncTab, Settings
from webagent.reading.look import web_engine
from webagent.record.by_hand import HandRecorder
from webagent.record.draft import TaskDraft
from webagent.targets.actions import Action
from webagent.tools.table import SessionOptions, Tools, call_of

pytestmark = pytest.mark.usefixtures("shared_launch")

LOGIN = """<form action=/orders><label>Password <input type=password name=key></label>
<button>Sign in</button></form>"""
ROW = """<tr><td>{0}<td class=state>Open<td><button onclick="ship(this, '{0}')"><b>Ship</b></button>"""
ORDERS = f"""<label>Note <input id=note></label>
<label>Speed <select id=speed><option>Slow<option>Fast</select></label>
<input type=checkbox id=gift><label for=gift>Gift: yes #1</label>
<table><tr><th>Order<th>State<th></tr>{"".join(map(ROW.format, ["A-1", "A-2", "A-3"]))}</table>
<script>async function ship(button, order) {{
  if (!confirm("Sure?")) return;
  await fetch(`/ship?${{[order, note.value, speed.value, gift.checked]}}`);
  button.closest("tr").querySelector(".state").innerText = "Shipped";
}}</script>"""


@asynccontextmanager
async def recording(browser, url):
    """Yields the page, the draft, and a click that waits for its step, as a person would."""
    draft = TaskDraft(url)
    async with browser.session() as session:
        recorder = HandRecorder(AsyncTab.of(session, web_engine(Settings(encoder="none"))), draft)
        await recorder.start()
        running = asyncio.create_task(recorder.run())

        async def click(locator, steps, **options):
            await locator.click(**options)
            await until(lambda: len(draft.lines) >= steps or running.done())
            await asyncio.wait_for(recorder.gestures.queue.join(), 30)

        yield session.page, draft, click
        recorder.gestures.finish()
        await running


async def test_a_job_by_hand_replays(browser, site, tmp_path, monkeypatch):
    url = site.add("/login", LOGIN)
    site.add("/orders", ORDERS)
    async with recording(browser, url) as (page, draft, click):
        page.on("dialog", lambda dialog: dialog.accept())
        await page.get_by_label("Password").click()
        await page.keyboard.type("sesame\n")
        await click(page.get_by_label("Note"), 1)
        await page.keyboard.type("by noonn")
        await page.keyboard.press("Backspace")
        await page.keyboard.press("Tab")
        await page.keyboard.press("ArrowDown")
        await click(page.get_by_text("Gift"), 4)
        await click(page.get_by_text("Ship").nth(1), 6)
        await click(page.get_by_text("Shipped"), 7, modifiers=["Alt"])
        await click(page.get_by_label("Note"), 8, modifiers=["Alt"])
    assert yaml.safe_load(str(draft)) == {
        "url": url,
        "secrets": ["PASSWORD"],
        "steps": [
            {"do": 'Type "{{PASSWORD}}" into "Password" and press Enter'},
            {"do": 'Type "by noon" into "Note"'},
            {"do": 'Select "Fast" from "Speed"'},
            {"do": 'Tick "Gift: yes #1"'},
            {"do": 'Click "Ship" in the row of "A-2"'},
            {"do": 'Click "OK (accept)"'},
            {"expect": {"within": "A-2", "text": "Shipped"}},
            {"expect": {"field": "Note", "value": "by noon"}},
        ],
    }
    by_hand = site.paths
    assert by_hand == ["/login", "/orders?key=sesame", "/ship?A-2,by%20noon,Fast,true"]

    site.received.clear()
    monkeypatch.setenv("PASSWORD", "sesame")
    (tmp_path / "task.yaml").write_text(str(draft))
    replayed = await webagent.run_file_async(tmp_path / "task.yaml")
    assert (replayed.status, site.paths) == ("done", by_hand), replayed.reason


async def test_frames_navigation_and_what_cannot_be_recorded(browser, site):
    site.add("/inner", "<button onclick=\"fetch('/inside')\">Inside</button>")
    url = site.add("/", "<p>One</p><p>Two</p><iframe src=/inner></iframe><button id=b>Scripted</button>")
    other = site.add("/other", "<button ondblclick=\"fetch('/twice')\">Open</button>")
    async with recording(browser, url) as (page, draft, click):
        await page.evaluate("b.click()")  # a script's click is no person's
        await click(page.frame_locator("iframe").get_by_text("Inside"), 1)
        await page.get_by_text("One").drag_to(page.get_by_text("Two"))
        await until(lambda: draft.gaps)
        await page.goto(other)
        await click(page.get_by_text("Open"), 4, click_count=2)
        await page.go_back()
    assert draft.lines == [
        '- do: Click "Inside"',
        "# Not recorded: a drag",
        f"- do: Go to {other}",
        '- do: Double-click "Open"',
        "- do: Go back",
    ]
    assert (site.paths.count("/inside"), site.paths.count("/twice")) == (1, 1)


async def test_dialogs_in_a_row_and_a_control_in_a_shadow_root(browser, site):
    button = """<button onclick="prompt('Name?'); confirm('Sure?')"><slot></slot></button>"""
    url = site.add("/", f"<div><template shadowrootmode=open>{button}</template><b>Rename</b></div>")
    async with recording(browser, url) as (page, draft, click):
        page.on("dialog", lambda one: one.accept("Ada") if one.type == "prompt" else one.dismiss())
        await click(page.get_by_text("Rename"), 4)
    assert draft.lines == [
        '- do: Click "Rename"',
        '- do: Type "Ada" into "Name?"',
        '- do: Click "OK (accept)"',
        '- do: Click "Cancel (dismiss)"',
    ]


@pytest.mark.parametrize(("address", "words"), [("/orders", "Orders"), ("/orders/24", "Orders 24")])
def test_a_count_is_left_out_of_a_links_name(address, words):
    tree = parse_html(f"<a href={address}>Orders <b>24</b></a> <a href=/help>Help</a>")
    draft = TaskDraft("")
    draft.add_action(tree, Action("click", next(node.ref for node in tree.walk() if node.ref)))
    assert draft.lines == [f'- do: Click "{words}"']


def test_an_existing_file_is_kept(command, tmp_path):
    (tmp_path / "task.yaml").write_text("mine")
    done = command("record", "http://127.0.0.1/", cwd=tmp_path)
    assert (done.returncode, "exists already" in done.stderr) == (2, True)
    assert (tmp_path / "task.yaml").read_text() == "mine"


async def test_what_an_mcp_client_did_is_saved_as_a_task(site, tmp_path):
    url = site.add("/login", LOGIN)
    site.add("/orders", ORDERS)
    tools = Tools(SessionOptions(Settings(encoder="none"), out=tmp_path))

    async def call(tool, **arguments):
        return (await tools.run(call_of(tool, arguments))).text

    async with tools.resources:
        await call("act", action="click", ref=ref_of("Sign in", await call("open", url=url)))
        await call("do", instruction='Type "by noon" into Note')
        await call("expect", field="Note", value="by noon")
        text = await call("save_task", name="../Leave a note")
    assert (tmp_path / "Leave-a-note.yaml").read_text().startswith(text)
    assert yaml.safe_load(text) == {
        "name": "../Leave a note",
        "url": url,
        "steps": [
            {"do": 'Click "Sign in"'},
            {"do": 'Type "by noon" into "Note"'},
            {"expect": {"field": "Note", "value": "by noon"}},
        ],
    }
