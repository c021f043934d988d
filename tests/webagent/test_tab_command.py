"""`webagent tab`, each command a process of its own, as in a shell."""

import asyncio
import json
import os
import re
import signal
import stat
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from tempfile import TemporaryDirectory
from urllib.parse import parse_qs

import pytest
import yaml

from tests.commands import run
from tests.servers import Reply, ref_of
from webagent.agent.verbs import VERBS
from webagent.cli.tab_commands import parse
from webagent.tools import client

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="processes are looked up in /proc")

FORM = """<title>Sign up</title><form method=post action=/joined>
<label>Name <input name=name></label> <label>Password <input type=password name=password></label>
<label>Plan <select name=plan><option>Free<option>Team</select></label> <button>Join</button></form>"""
ORDERS = """<table><tr><th>Order<th>Do<tr><td>A-1<td><button onclick="this.after('Shipped A-1')">Ship</button>
<tr><td>A-2<td><button onclick="this.after('Shipped A-2')">Ship</button></table>"""
LEAN = ("--encoder", "none")


class Shell:
    def __init__(self, runtime, cwd):
        self.cwd, self.sockets = cwd, Path(runtime, f"webagent-{os.getuid()}")
        self.env = os.environ | {"XDG_RUNTIME_DIR": runtime}
        self.env.pop("WEBAGENT_SESSION", None)

    def __call__(self, *words, code=0, **variables):
        line = [sys.executable, "-m", "webagent", "tab", *map(str, words)]
        done = subprocess.run(
            line, capture_output=True, text=True, cwd=self.cwd, env=self.env | variables, timeout=240
        )
        assert done.returncode == code, done.stdout + done.stderr
        assert "Traceback" not in done.stderr
        return done.stdout + done.stderr

    @property
    def sessions(self):
        return json.loads(self("list", "--json"))["data"]

    def await_no_process(self):
        """Those of its sessions, and their browsers, are known by their working folder."""
        for _ in range(600):
            if not any(os.path.realpath(link) == str(self.cwd) for link in _working_folders()):
                return
            time.sleep(0.1)
        pytest.fail("a process was left")


def _working_folders():
    return (link for name in os.listdir("/proc") if os.path.exists(link := f"/proc/{name}/cwd"))  # noqa: PTH110, PTH208


@pytest.fixture
def tab(tmp_path):
    with TemporaryDirectory() as runtime:  # a socket's path must be short
        yield (shell := Shell(runtime, tmp_path))
        for one in shell.sessions:
            shell("close", "--session", one["session"])
        shell.await_no_process()


def test_a_job_is_explored_once_and_kept_as_a_test(tab, command, site, tmp_path):
    site.add("/joined", lambda request: f"<p>Welcome, {parse_qs(request.body.decode())['name'][0]}{ORDERS}")
    view = tab("open", site.add("/", FORM), "--secret", "PASS", *LEAN, PASS="tr0ub4dor&3")
    assert "{{PASS}}" in view
    tab("act", "select", "Plan", "Gold", code=1)
    name = ("type", ref_of("Name", view), "Ada King")
    view = tab("act", *name, "--then", "type", "Password", "{{PASS}}", "--then", "click", "Join")
    assert "Welcome, Ada King" in view
    stop = tab("do", "Click Ship", code=1)
    [ref] = re.findall(r"^(e\d+) Click .*A-2", stop, re.MULTILINE)
    assert "Shipped A-2" in tab("act", "click", ref)
    tab("expect", "--text", "Shipped A-1", "--text", "Shipped A-2", "--wait", 0, code=1)
    tab("expect", "--text", "Welcome, Ada King", "--text", "Shipped A-2")
    assert "password={{PASS}}" in tab("requests", 2)
    assert "--allow-eval" in tab("eval", "1", code=2)
    assert "PASS=... webagent run" in tab("save", "job.yaml", "--vars")
    task = yaml.safe_load((tmp_path / "job.yaml").read_text())
    assert (task["vars"], task["secrets"], len(task["steps"])) == ({"name": "Ada King"}, ["PASS"], 5)
    assert task["steps"][-1] == {"expect": {"text": ["Welcome, {{name}}", "Shipped A-2"]}}

    replay = ("run", "job.yaml", "--var", "name=Bo", "--frozen", "--out", "out", *LEAN)
    done = command(*replay, cwd=tmp_path, env={"PASS": "another-0ne"})
    assert done.returncode == 0, done.stdout + done.stderr
    steps = json.loads((tmp_path / "out/job/trajectory.json").read_text())["steps"]
    assert [step["mode"] for step in steps[:4]] == ["replayed"] * 4
    assert site.received[-1].body == b"name=Bo&password=another-0ne&plan=Free"


def test_a_task_is_played_after_its_setup(tab, site, tmp_path):
    site.add("/in", Reply("<p>In", headers={"Set-Cookie": "id=7"}))
    site.add("/", lambda request: f"<p>Cookie {request.headers['Cookie']}{ORDERS}")
    (tmp_path / "in.yaml").write_text(f"url: {site.url}/in\nsteps:\n- expect: {{text: In}}")
    steps = "steps:\n- do: Click Ship in the row of {{order}}"
    (tmp_path / "job.yaml").write_text(f"url: {site.url}\nsetup: in.yaml\n{steps}")
    view = tab("open", "--after", "job.yaml", "--var", "order=A-2", *LEAN)
    assert "Cookie id=7" in view and "Shipped A-2" in view


def test_a_broken_step_is_mended_where_the_task_stopped(tab, site, tmp_path):
    site.add("/joined", "<p>Welcome")
    steps = [{"do": 'Type "Ada" into Name'}, {"do": 'Click "Enrol"'}, {"expect": {"text": "Welcome"}}]
    (tmp_path / "job.yaml").write_text(yaml.safe_dump({"url": site.add("/", FORM), "steps": steps}))
    view = tab("open", "--after", "job.yaml", *LEAN, code=1)
    assert "step 2" in view and '"Ada"' in view
    assert "close" in tab("open", "--after", "job.yaml", code=2)
    tab("act", "click", ref_of("Join", view))
    assert "by hand" in tab("save", "job.yaml", code=2)
    tab("save", "mended.yaml")
    steps[1] = {"do": 'Click "Join"'}
    assert yaml.safe_load((tmp_path / "mended.yaml").read_text())["steps"] == steps
    recorded = json.loads((tmp_path / "mended.recording.json").read_text())["steps"]
    assert list(recorded) == ['do: Type "Ada" into Name', 'do: Click "Join"']


def test_a_developer_sees_behind_the_page(tab, site, tmp_path):
    site.add("/api", Reply('{"stock": 3}', 201))
    script = """console.error('no stock');
    fetch('/api', {method: 'POST', body: 'part=7'}).then(r => r.text());
    (document.modelContext ?? navigator.modelContext).registerTool({name: 'add', description: 'Adds a part',
      inputSchema: {type: 'object', properties: {part: {type: 'string'}}},
      execute: async ({part}) => (document.body.append(`Added ${part}`), `One ${part}`)}); missing()"""
    view = tab("open", site.add("/", f"{FORM}<script>{script}</script>"), "--allow-eval", *LEAN)
    assert "The page's tools: add(part)" in view
    assert "Adds a part" in tab("page-tool")
    assert "One bolt" in tab("page-tool", "add", '{"part": "bolt"}')
    assert "it has add" in tab("page-tool", "remove", code=1)
    for _ in range(2):
        assert re.search("no stock.*missing is not defined", tab("console"), re.DOTALL)
    assert f"2 POST 201 {site.url}/api" in tab("requests")
    assert 'Sent: part=7\nAnswer: {"stock": 3}' in tab("requests", 2)
    assert "no request 9" in tab("requests", 9, code=2)
    assert tab("eval", "[document.title]") == '["Sign up"]\n'
    assert "nope is not defined" in tab("eval", "nope", code=1)
    assert Path(tab("screenshot", "page.jpg").strip()).read_bytes()[:2] == b"\xff\xd8"
    assert json.loads(tab("search", "bolt", "--json"))["url"] == f"{site.url}/"
    assert "fields" in tab("extract", "{", code=2)
    tab("act", "type", "Password", "swordfish", "--enter")
    assert "holds secrets" in tab("eval", "1", code=1)
    assert "password={{TYPED_PASSWORD}}" in tab("requests", 3)
    assert "Not in it: page_tool" in tab("save", "job.yaml", code=1)
    (tmp_path / "page.html").write_text("<h1>A file</h1>")
    assert "A file" in tab("open", "page.html")


def test_a_session_is_private_takes_turns_and_may_die(tab, site):
    url = site.add("/", "<button onclick='this.after(`Rang ${++this.value}. `)'>Ring</button>")
    assert "no session default" in tab("look", code=2)
    with ThreadPoolExecutor() as pool:
        list(pool.map(lambda _: tab("open", url, "--session", "a", *LEAN), range(2)))
        list(pool.map(lambda _: tab("act", "click", "Ring", WEBAGENT_SESSION="a"), range(3)))
    tab("expect", "--session=a", "--text", "Rang 3")
    assert [stat.S_IMODE(path.stat().st_mode) for path in (tab.sockets, tab.sockets / "a")] == [0o700, 0o600]
    assert "fixed when it starts" in tab("open", url, "--session", "a", "--allow", "a.com", code=2)
    assert "No such command" in tab("fly", "--session", "a", code=2)
    request = {"words": ["look"], "cwd": "/", "version": "older"}
    assert "another version" in client._ask(client._connect(str(tab.sockets / "a")), request)["text"]

    [session] = tab.sessions
    os.kill(session["pid"], signal.SIGKILL)
    tab.await_no_process()
    assert "has died" in tab("look", "--session", "a", code=2)
    assert "Ring" in tab("open", url, "--session", "a", "--idle", 1, *LEAN)
    tab.await_no_process()
    assert list(tab.sockets.iterdir()) == []


def test_an_open_that_fails_leaves_no_session(tab, site):
    assert "cannot go with secrets" in tab("open", site.url, "--allow-eval", "--secret", "PASS", code=2)
    assert "name is up to 40" in tab("open", site.url, "--session", "../x", code=2)
    assert tab.sessions == []
    tab.sockets.chmod(0o755)
    assert "yours alone" in tab("look", code=2)
    tab.sockets.chmod(0o700)


async def test_a_tab_of_the_everyday_browser_is_chosen_by_name(tab, browser, site, other_site, tmp_path):
    forbidden = other_site.add("/", "elsewhere").replace("127.0.0.1", "localhost")
    site.add("/hop", Reply("", 302, {"Location": forbidden}))
    tab.env["XDG_CONFIG_HOME"] = str(tmp_path)

    async def command(*words, **options):
        return await asyncio.to_thread(tab, *words, **options)

    attach = ("open", "--cdp", "chrome", "--allow", "127.0.0.1", *LEAN, "--tab")
    assert "chrome://inspect" in await command(*attach, "sign up", code=2)
    person = await browser.playwright.chromium.launch_persistent_context(
        tmp_path / "google-chrome", executable_path=browser.path, args=["--remote-debugging-port=0"]
    )
    [diary], form = person.pages, await person.new_page()
    await diary.goto(site.add("/diary", "<title>Diary</title>Private"))
    await form.goto(site.add("/", FORM))
    assert "2 open tabs have" in await command(*attach, "127.0.0.1", code=2)
    assert "iary" not in await command(*attach, "sign up")
    await command("act", "type", "Name", "Ada")
    assert "allowed hosts" in await command("act", "goto", f"{site.url}/hop", code=1)
    await command("close")
    assert await form.input_value("[name=name]") == "Ada"
    assert (person.pages, other_site.paths) == ([diary, form], [])
    await person.close()


def test_the_words_of_a_batch():
    calls = parse("act press Enter --then scroll e4 --then type 7 x --enter --task next --json".split())
    assert [tuple(call.arguments.values()) for call in calls] == [
        ("press", "", "Enter", False, ""),
        ("scroll", "e4", "", False, ""),
        ("type", '"7"', "x", True, "next"),
    ]


def test_a_command_imports_next_to_nothing(tab):
    printed = tab("look", code=2, PYTHONPROFILEIMPORTTIME="1")
    loaded = {line.rpartition("|")[2].strip() for line in printed.splitlines()}
    assert "webagent.tools.client" in loaded
    assert not loaded & {"asyncio", "dataclasses", "subprocess", "typer"}


def test_the_skill_is_installed_and_its_commands_exist(command, tmp_path):
    assert command("skill", "install", cwd=tmp_path).returncode == 0
    assert command("skill", "install", "--into", "mine", cwd=tmp_path).returncode == 0
    skills = {path.read_text() for path in tmp_path.glob("**/webagent/SKILL.md")}
    assert (tmp_path / ".claude/skills/webagent/SKILL.md").exists() and len(skills) == 1
    listed = run("webagent", "tab", "--help").stdout
    names = re.findall(r"(?:webagent tab|--then) (\w+)", skills.pop())
    assert all(name in VERBS or f"\n  {name} " in listed for name in names)
    (tmp_path / "mine/webagent/SKILL.md").write_text("edited")
    assert command("skill", "install", "--into", "mine", cwd=tmp_path).returncode == 2
