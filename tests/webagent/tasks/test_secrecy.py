"""What is typed into a password field, and a token in an address, are written nowhere."""

from urllib.parse import parse_qs

import pytest

from readagent import Settings
from tests.servers import choose
from tests.webagent.tasks.running import modes, run_here, write
from webagent import AgentError, AsyncTab
from webagent.browser.settings import BrowserSettings
from webagent.export.script import export
from webagent.reading.look import web_engine
from webagent.record.exploration import Exploration
from webagent.tasks.replay.secrecy import holds_token
from webagent.tasks.suite.options import ScriptOptions

LOGIN = """<form method=post action=/in><label>User <input name=user></label>
<label>Password <input type=password name=key></label><label>Repeat <input type=password name=again></label>
<button>Sign in</button></form>"""
STEPS = """
  - do: Type "ada" into User
  - do: Type "PASS" into Password
  - do: Type "PASS" into "Repeat"
  - do: Click "Sign in"
  - expect: {text: Hello ada}
"""


@pytest.fixture
def login(site):
    def signed_in(request):
        form = parse_qs(request.body.decode())
        site.forms.append({name: values[0] for name, values in form.items()})
        echo = form["key"][0] if not form["key"][0].isalpha() else ""
        return f"<p>Hello {form['user'][0]}</p><p>{echo}</p><a href=/>Green tea</a>"

    site.forms = []
    site.add("/in", signed_in)
    return site.add("/", LOGIN)


def written(folder):
    files = (path for path in folder.rglob("*") if path.is_file() and path.suffix not in (".yaml", ".jpg"))
    return "".join(path.read_text(errors="ignore") for path in files)


@pytest.mark.parametrize("password", ["Zq7x-hunter", "swordfish"])
@pytest.mark.parametrize("is_literal", [True, False])
async def test_a_task_file_records_replays_and_exports_without_it(
    browser, site, login, tmp_path, password, is_literal
):
    head = "" if is_literal else f"vars: {{word: {password}}}\n"
    steps = STEPS.replace("PASS", password if is_literal else "{{word}}")
    task = write(tmp_path / "in.yaml", f"url: {login}\n{head}steps:{steps}")
    shown = []
    for mode in ("decided", "replayed"):
        [result] = (
            await run_here(browser, task, out=tmp_path / mode, on_step=lambda s: shown.append(str(s)))
        ).values()
        assert (result["status"], modes(result)) == ("done", [mode] * 4)
        assert site.forms.pop() == {"user": "ada", "key": password, "again": password}
    source = export(task, ScriptOptions(), None, tmp_path)
    assert "os.environ[" in source
    assert password not in written(tmp_path) + source + str(shown)


@pytest.mark.parametrize("password", ["tea", "ada", "ada-2024"])
async def test_one_that_the_page_also_says_breaks_nothing(browser, site, login, tmp_path, password):
    user = password if "ada" in password else "ada"
    steps = STEPS.replace("ada", user).replace("PASS", password) + '  - do: Click "Green tea"\n'
    task = write(tmp_path / "in.yaml", f"url: {login}\nsteps:{steps}")
    for mode in ("decided", "replayed"):
        [result] = (await run_here(browser, task, out=tmp_path / mode)).values()
        assert (result["status"], modes(result)) == ("done", [mode] * 5)
        assert site.forms.pop() == {"user": user, "key": password, "again": password}
        assert result["steps"][1]["task"] == 'Type "{{TYPED_PASSWORD}}" into Password'


@pytest.mark.parametrize("password", ["Zq7x-hunter", "swordfish"])
async def test_a_goal_forgets_it_once_it_is_typed(browser, site, login, chat, tmp_path, password):
    chat.script = [
        choose("type", "User", text="ada"),
        choose("type", "Password", text=password, reason=f"It wants {password}"),
        choose("type", "Repeat", text="{{TYPED_PASSWORD}}", enter=True),
        choose("done", evidence="Hello ada"),
    ]
    async with browser.session(login) as session:
        tab = AsyncTab.of(session, web_engine(Settings(encoder="none", **chat.options)), out=tmp_path)
        with tab.agent.watched_by(exploration := Exploration(BrowserSettings(), login)):
            await tab.goal(f"Sign in as ada with {password}")
        draft = exploration.save(tmp_path / "job.yaml", "", session.secrets, as_variables=True)
    assert site.forms == [{"user": "ada", "key": password, "again": password}]
    assert password not in written(tmp_path) + "".join(chat.prompts[2:]) + str(draft)
    assert draft.secrets == ["TYPED_PASSWORD"]


async def test_a_variable_called_password_is_hidden_though_its_field_is_missing(browser, site, tmp_path):
    async with browser.session(site.add("/", "<h1>Down</h1>")) as session:
        tab = AsyncTab.of(session, web_engine(Settings(encoder="none")), out=tmp_path, wait=0)
        with pytest.raises(AgentError) as raised:
            await tab.do('Type "{{password}}" into Password', {"password": "swordfish"})
    assert "swordfish" not in written(tmp_path) + str(raised.value)


def test_which_addresses_hold_a_token():
    secret = ["/r?reset_token=abc", "/r/MQ/c4k2x9-1f3a9b77/", "/#access_token=x", "//a?k=QmFzZSBzaXhWyZ"]
    plain = ["/orders/17?page=2&sort=name", "/blog/my-first-post-2024-01-02", "/r?token={{token}}"]
    assert list(filter(holds_token, secret + plain)) == secret


@pytest.mark.parametrize("label", ["Reset", "Reset at /r?reset_token=Zq7x"])
async def test_a_links_token_is_not_recorded(browser, site, tmp_path, label):
    site.add("/r", "<h1>New password</h1>")
    url = site.add("/", f"<a href='/r?reset_token=Zq7x'>{label}</a><p>Or copy /r?reset_token=Zq7x</p>")
    task = write(tmp_path / "t" / "in.yaml", f"url: {url}\nsteps:\n- do: Click the first link\n")
    for run in "ab":
        [result] = (await run_here(browser, task, out=tmp_path / run)).values()
        assert result["status"] == "done"
    assert "Zq7x" not in written(task.parent)
