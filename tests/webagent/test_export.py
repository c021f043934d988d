"""An exported test does the same job under plain pytest-playwright, and fails when the job does."""

import ast
import re
import time
from types import SimpleNamespace

import pytest
from hypothesis import given
from hypothesis import strategies as st

import webagent
from tests.webagent.other_suites import PLAYWRIGHTS, USE_OUR_BROWSER, run_pytest
from webagent.agent.verbs import VERBS
from webagent.export.actions import REFUSALS, Actions
from webagent.export.literals import CannotExport, Names, comment, literal
from webagent.export.script import export
from webagent.targets.data import fill
from webagent.tasks.replay.recorded_target import RecordedTarget
from webagent.tasks.replay.recording import RecordedMove, RecordedStep, save
from webagent.tasks.replay.secrecy import sealed_key
from webagent.tasks.suite.options import ScriptOptions

pytestmark = pytest.mark.usefixtures("shared_launch")

LOGIN = """<form action=/orders><label>Password <input type=password name=key></label>
<button>Sign in</button></form>"""
ROW = """<tr><td>{0}<td class=state>Open<td><button onclick="ship(this, '{0}')">Ship</button>"""
ORDERS = f"""<style>label::after {{ content: " *" }}</style>
<label for=note>Note</label><input id=note placeholder="Leave at the door">
<label for=speed>Speed</label><select id=speed><option>Slow<option>Fast</select>
<label><input type=checkbox id=gift> Gift "wrap" w/ \\</label>
<div role=combobox tabindex=0 onclick="fetch('/couriers')">Courier<ul hidden><li>Post</ul></div>
<table><tr><th>Order<th>State<th></tr>{"".join(map(ROW.format, ["A-12", "A-1", "A-2"]))}</table>
<script>async function ship(button, order) {{
  if (!confirm("Sure?")) return;
  const reply = await fetch(`/ship?${{[order, note.value, speed.value, gift.checked]}}`);
  button.closest("tr").querySelector(".state").innerText = await reply.text();
}}</script>"""
SETUP = """url: /login
secrets: [SHOP_KEY]
steps:
  - do: Type "{{SHOP_KEY}}" into Password and press Enter
  - expect: {url: /orders}
"""
TASK = """url: /orders
setup: login.yaml
vars: {order: A-2}
browser: {locale: de-DE}
steps:
  - do: Type "for {{order}}" into Note
  - do: Select "Fast" in Speed
  - if: {text: Speed}
    do: Tick the gift checkbox
  - do: Click Courier
  - do: Click Ship in the row of {{order}}
  - do: Click OK
  - expect: {within: "{{order}}", text: Shipped, absent: Open, wait: 2}
  - expect: {field: Speed, value: Fast}
  - expect: {within: table, count: 3}
"""


async def test_the_exported_test_does_the_job(site, tmp_path, monkeypatch):
    monkeypatch.setenv("SHOP_KEY", "sesame")
    site.add("/login", LOGIN)
    site.add("/orders", ORDERS)
    site.add("/ship", lambda request: "Not shipped" if "A-12" in request.path else "Shipped")
    for name, text in {"login.yaml": SETUP, "ship.yaml": TASK, "rows.csv": "order\nA-1\nA-12\n"}.items():
        (tmp_path / name).write_text(text)
    recorded = await webagent.run_file_async(tmp_path / "ship.yaml", url=site.url)
    assert recorded.status == "done", recorded.reason

    source = export(tmp_path / "ship.yaml", ScriptOptions(data=tmp_path / "rows.csv"), site.url, tmp_path)
    assert ("sesame" in source, "webagent" in source) == (False, False)
    (tmp_path / "test_ship.py").write_text(source)
    (tmp_path / "conftest.py").write_text(USE_OUR_BROWSER)
    site.received.clear()
    _, failures = run_pytest(tmp_path, *PLAYWRIGHTS)
    shipped, refused = failures.values()
    assert shipped == ""
    assert '>       expect(shown(part, "Shipped"))' in refused
    assert site.paths[:5] == [
        "/login",
        "/orders?key=sesame",
        "/orders",
        "/couriers",
        "/ship?A-1,for%20A-1,Fast,true",
    ]
    assert site.received[0].headers["Accept-Language"].startswith("de-DE")


@pytest.mark.parametrize("verb", VERBS)
def test_each_verb_is_exported_or_refused_with_a_reason(verb, tmp_path):
    move = RecordedMove(action=verb, text="down", target=RecordedTarget("button", "Save"))
    actions = Actions(Names(()), {"down": tmp_path})
    if verb in REFUSALS:
        with pytest.raises(CannotExport, match=REFUSALS[verb]):
            actions.lines(move)
    else:
        assert ast.parse("\n".join(actions.lines(move))).body


def test_a_date_is_written_as_playwright_takes_it():
    move = RecordedMove(action="type", text="12/15/2031", target=RecordedTarget("date", "Due"))
    assert Actions(Names(()), {}).lines(move) == ['page.get_by_label(named("Due")).fill("2031-12-15")']


@given(st.text() | st.text("\"'\\\n\r\x00{}a"))
def test_text_stays_text(text):
    assert ast.literal_eval(literal(text)) == text
    assert ast.parse(comment(text)).body == []


@pytest.mark.parametrize(
    ("step", "cause"),
    [("do: Click Save", "run the task first"), ("extract: {total: The sum}", "`extract`")],
)
def test_a_refusal_names_the_line(tmp_path, step, cause):
    (tmp_path / "task.yaml").write_text(f"url: http://127.0.0.1/\nsteps:\n  - {step}\n")
    with pytest.raises(webagent.AgentError, match=f"task.yaml:3: cannot export.*{cause}"):
        export(tmp_path / "task.yaml", ScriptOptions(), None, tmp_path)


CARD = """<div class=card><h3>{0}</h3><p>In stock</p>
<div><button onclick="fetch('/did?add {0}', {{method: 'POST'}})"><i></i> Add</button></div></div>"""
ICONS = f"""<style>i::before {{ content: "\\f067" }} b::before {{ content: "\\2192" }}</style>
<a href=/shop#issues>Issues (3)</a> <button onclick="fetch('/did?next')">Next <b></b></button>
<button class=gear onclick="fetch('/did?gear')"><i></i></button>
<div>{"".join(map(CARD.format, ["Jug XL", "Jug", "Mug"]))}</div>
<iframe srcdoc="<button onclick=&quot;fetch('/did?framed')&quot;>Pay</button>"></iframe>
<button onclick="fetch('/slow', {{method: 'POST'}}).then(() => location = '/shop?again')">Finish</button>"""
ICONS_TASK = """url: /shop
vars: {item: Mug}
steps:
  - do: Click Issues
  - do: Click Next
  - do: Click `css=.gear`
  - do: Click Add for {{item}}
  - do: Click Pay
  - do: Click Finish
  - do: Click Next
"""


async def test_each_locator_was_proved_and_nothing_sleeps(site, tmp_path):
    site.add("/shop", ICONS)
    site.add("/did", "")
    site.add("/slow", lambda _: time.sleep(0.5) or "")
    (tmp_path / "shop.yaml").write_text(ICONS_TASK)
    recorded = await webagent.run_file_async(tmp_path / "shop.yaml", url=site.url)
    assert recorded.status == "done", recorded.reason

    source = export(tmp_path / "shop.yaml", ScriptOptions(var=["item=Jug"]), site.url, tmp_path)
    assert ("wait_for_timeout" in source, "not been tried" in source) == (False, False)
    (tmp_path / "test_shop.py").write_text(source)
    (tmp_path / "conftest.py").write_text(USE_OUR_BROWSER)
    site.add("/shop", ICONS.replace("(3)", "(4)"))
    site.received.clear()
    assert list(run_pytest(tmp_path, *PLAYWRIGHTS)[1].values()) == [""], source
    did = [path.removeprefix("/did?") for path in site.paths[1:7]]
    assert did == ["next", "gear", "add%20Jug", "framed", "/slow", "/shop?again"]


@pytest.mark.parametrize("source", ["page.evaluate('1')", "open('a')", "page.first + page", "page.locator("])
def test_a_recorded_locator_that_does_more_than_locate_is_refused(source):
    with pytest.raises(CannotExport):
        Names(()).locator(source)


def test_the_passwords_of_a_task_and_of_its_setup_stay_apart(tmp_path):
    field = RecordedTarget("password", "Key")
    typed = RecordedStep(moves=[RecordedMove(action="type", text="{{TYPED_PASSWORD}}", target=field)])
    for name, head in (("login", ""), ("task", "setup: login.yaml\n")):
        step = f'do: Type "{name}-word" into Key'
        (tmp_path / f"{name}.yaml").write_text(f"url: http://127.0.0.1/\n{head}steps:\n  - {step}\n")
        key = sealed_key(step, {"TYPED_PASSWORD": f"{name}-word"})
        save(tmp_path / f"{name}.recording.json", {key: typed})
    source = export(tmp_path / "task.yaml", ScriptOptions(), None, tmp_path)
    assert re.findall(r'environ\["(\w+)', source) == ["SETUP_TYPED_PASSWORD", "TYPED_PASSWORD"]


MENUS = """<script>const did = (what) => fetch(`/did?${what}`, {method: "POST"})</script>
<button style="width: 300px; height: 30px" onclick="did('save')">Save</button>
<p style="position: absolute; top: 0; left: 60px; margin: 0; width: 200px; height: 60px">Tip</p>
<div id=box role=combobox aria-label=Owner aria-expanded=false tabindex=0 style="margin-top: 60px"
  onclick="this.ariaExpanded = list.hidden; list.hidden = !list.hidden">Nobody</div>
<div id=list role=listbox hidden onclick="did(box.textContent = event.target.textContent); box.click()">
<div role=option>Ann</div><div role=option>Bo</div></div>"""


async def requests_of_the_export(site, tmp_path, html, steps):
    """The steps are recorded on that page, exported, and run by plain pytest."""
    site.add("/did", "")
    (tmp_path / "own.yaml").write_text(f"url: {site.add('/', html)}\nsteps: {steps}")
    recorded = await webagent.run_file_async(tmp_path / "own.yaml")
    assert recorded.status == "done", recorded.reason

    (tmp_path / "test_own.py").write_text(export(tmp_path / "own.yaml", ScriptOptions(), None, tmp_path))
    (tmp_path / "conftest.py").write_text(USE_OUR_BROWSER)
    site.received.clear()
    assert list(run_pytest(tmp_path, *PLAYWRIGHTS)[1].values()) == [""]
    return site.paths[1:]


async def test_a_control_that_is_partly_covered_or_open_already_is_used_as_it_was(site, tmp_path):
    steps = "[{do: Click Save}, {do: Click Owner}, {do: Select Bo from Owner}]"
    assert await requests_of_the_export(site, tmp_path, MENUS, steps) == ["/did?save", "/did?Bo"]


@given(st.text() | st.text("\"'\\\n{}a"))
def test_a_string_in_a_locator_stays_one(text):
    source = Names(()).locator(f"page.get_by_text({text!r})")
    assert eval(source, {"page": SimpleNamespace(get_by_text=str)}) == fill(text, {})


EDITOR = """<label for=code>Query</label><textarea id=code hidden></textarea>
<div class=editor style="position:relative;width:300px" onclick="keys.focus()">
<div style="height:0;overflow:hidden">
<textarea id=keys oninput="shown.textContent = value">old</textarea></div>
<div style="cursor:text;height:40px"><pre id=shown style=margin:0>old</pre></div></div>
<button onclick="fetch(`/did?${keys.value}`, {method: 'POST'})">Run</button>"""


async def test_a_code_editor_is_typed_into(site, tmp_path):
    steps = "[{do: Type new into Query}, {do: Append er to Query}, {do: Click Run}]"
    assert await requests_of_the_export(site, tmp_path, EDITOR, steps) == ["/did?newer"]
