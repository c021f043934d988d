"""Many tasks, through the real command."""

import json
import shutil
import signal
import subprocess
import threading
from pathlib import Path
from urllib.parse import parse_qs, quote
from xml.etree import ElementTree

import pytest

from readagent import Settings
from tests.commands import command_line
from tests.servers import HANG_UP, Reply, choose
from tests.webagent.tasks.running import modes, run_here, webagent_run, write
from webagent.tasks.suite.results import describe, headline

pytestmark = pytest.mark.usefixtures("fresh_contexts")

QUICK = ("--encoder", "none", "--wait", "0.5")
PASSWORD = "p@ss w0rd/ü"
COOKIE = "session=5e55104"


def everything_in(folder):
    return b"\n".join(path.read_bytes() for path in folder.rglob("*") if path.is_file())


def junit(out):
    return {case.get("classname"): case for case in ElementTree.parse(out / "junit.xml").iter("testcase")}


def test_a_setup_runs_once_and_neither_its_secret_nor_its_state_is_written(command, tmp_path, site, chat):
    def log_in(request):
        assert parse_qs(request.body.decode()) == {"password": [PASSWORD]}
        return Reply("Welcome", headers={"Set-Cookie": COOKIE})

    def account(request):
        page = f"""<p>Your password is {PASSWORD}</p>
        <a href="/reset?old={quote(PASSWORD)}">Change {PASSWORD}</a> <p id=p></p>
        <script>p.textContent = `Visits: ${{localStorage.n = +(localStorage.n ?? 0) + 1}}`</script>"""
        return page if request.headers["Cookie"] == COOKIE else "Log in first"

    site.add("/login", "<form method=post action=/in><label>Password <input name=password></label></form>")
    site.add("/in", log_in)
    site.add("/account", account)
    site.add("/reset", "Changed")
    login = "steps:\n  - goal: Sign in with {{PASSWORD}}\n  - expect: {text: Welcome}"
    write(tmp_path / "suite/login.yaml", f"url: /login\nsecrets: [PASSWORD]\n{login}")
    task = "url: /account\nsetup: login.yaml\nsteps:\n  - expect: {text: 'Visits: 1'}\n  - do: Click Change"
    for name in "ab":
        write(tmp_path / f"suite/{name}.yaml", task)
    chat.script = [choose("type", "Password", text="{{PASSWORD}}", enter=True), {"action": "done"}]
    chat.default = choose("click", "Change")

    flags = ("--url", site.url, "--out", tmp_path / "out", *chat.flags, "--encoder", "none")
    done = webagent_run(tmp_path / "suite", *flags, command=command, env={"PASSWORD": PASSWORD})
    assert (done.returncode, sorted(done.results), site.paths.count("/in")) == (0, ["a", "b"], 1)
    assert len(list(tmp_path.glob("suite/*.recording.json"))) == 3
    written = "".join([done.stdout, done.stderr, *chat.prompts]).encode() + everything_in(tmp_path)
    assert b"{{PASSWORD}}" in written
    assert [part for part in (b"w0rd", b"5e55104") if part in written] == []


async def test_a_failed_setup_fails_its_tasks_and_one_bad_task_stops_no_other(
    browser, tmp_path, site, other_site
):
    site.add("/", f"Hello <a href={other_site.add('/', 'Far')}>Away</a>")
    start = f"url: {site.url}\n"
    tasks = {
        "login": start + "steps: [{expect: {text: Welcome}}]",
        "private": start + "setup: login.yaml\nsteps: [{expect: {text: Hello}}]",
        "confined": start + f"allow: [localhost:{site.port}]\nsteps: [{{do: Click Away}}]",
        "outside": f'url: {site.url}/gone\nsteps: [{{expect: {{text: Hello}}}}]\nname: A <b> & "c"',
        "good": start + "steps: [{expect: {text: Hello}}]",
    }
    for name, text in tasks.items():
        write(tmp_path / f"suite/{name}.yaml", text)
    results = await run_here(browser, tmp_path / "suite", out=(out := tmp_path / "out"))

    reasons = {id: result["reason"] for id, result in results.items()}
    assert (reasons["good"], other_site.paths) == ("", [])
    assert "login.yaml failed: step 1 (expect: {text: Welcome})" in reasons["private"]
    assert "not among the allowed hosts" in reasons["confined"]
    summary = json.loads((out / "summary.json").read_text())
    assert [summary[key] for key in ("tasks", "done", "failed", "healed")] == [4, 1, 3, 0]
    cases = junit(out)
    kinds = {id: [child.tag for child in case][:1] for id, case in cases.items()}
    assert kinds == {"confined": ["failure"], "good": [], "outside": ["failure"], "private": ["error"]}
    assert cases["outside"].get("name") == 'A <b> & "c"'


def test_ci_freezes_the_recording_and_a_healed_run_says_so_in_every_output(command, tmp_path, site):
    task = write(
        tmp_path / "a.yaml", f"url: {site.url}\nsteps: [{{do: Click Delete}}, {{expect: {{text: Gone}}}}]"
    )
    page = "<button id=b onclick='this.after(\" Gone\")'>{}</button>"
    flags, recorded = ("--out", (out := tmp_path / "out"), *QUICK), tmp_path / "a.recording.json"
    site.add("/", page.format("Delete"))
    assert webagent_run(task, *flags, command=command).results["a"]["status"] == "done"
    before = recorded.read_text()

    site.add("/", page.format("Remove"))
    frozen = webagent_run(task, *flags, command=command, env={"CI": "true"})
    assert (frozen.returncode, frozen.results["a"]["failed_step"], recorded.read_text()) == (1, 1, before)

    healed = command("run", task, *flags, "--no-frozen", env={"CI": "true"})
    why = 'step 1 (do: Click Delete): there is no button "Delete"; instead: click button "Remove"'
    assert (healed.returncode, "done (HEALED): a" in healed.stdout, why in healed.stdout) == (0, True, True)
    assert json.loads((out / "summary.json").read_text())["healed"] == 1
    assert json.loads((out / "results.jsonl").read_text())["healed"] == [why]
    assert json.loads((out / "a/trajectory.json").read_text())["healed"] == [why]
    assert junit(out)["a"].find("properties/property").attrib == {"name": "healed", "value": why}
    assert "there is no button &#34;Delete&#34;" in (out / "a/report.html").read_text()
    assert '"name": "Remove"' in recorded.read_text()


def test_rows_resume_after_a_kill_and_repeat_no_finished_task(command, tmp_path, site):
    reached, released = threading.Event(), threading.Event()

    def search(request):
        if request.path.endswith("=no"):
            reached.set()
            released.wait()
        return f"Found {parse_qs(request.path.partition('?')[2])['q'][0]}"

    site.add("/", "<form action=/search><input name=q aria-label=Search></form>")
    site.add("/search", search)
    steps = '  - do: Type "{{q}}" into Search and press Enter\n  - expect: {text: "Found {{q}}"}'
    task = write(tmp_path / "a.yaml", f"url: {site.url}\nsteps:\n{steps}")
    rows = write(tmp_path / "rows.csv", "q\n01234\n12:30\nno\n1.10")
    arguments = (task, "--data", rows, "--out", tmp_path / "out", "--workers", "1", "--encoder", "none")

    with subprocess.Popen(command_line("webagent", "run", *arguments), stdout=subprocess.DEVNULL) as first:
        assert reached.wait(200)
        first.send_signal(signal.SIGKILL)
    released.set()
    write(rows, "q\n12:30\nno\n7\n1.10")
    done = webagent_run(*arguments, "--resume", command=command)

    searched = [path.partition("=")[2] for path in site.paths if path.startswith("/search")]
    assert (done.returncode, searched) == (1, ["01234", "12%3A30", "no", "7", "1.10"])
    assert [result["status"] for result in done.results.values()] == ["done", "unknown", "done", "done"]
    assert [modes(result) for result in done.results.values()][2:] == [["replayed"]] * 2
    assert list(junit(tmp_path / "out")) == ["a-2", "a-3", "a-3_2", "a-4"]
    assert "1 unknown" in done.stderr


async def test_a_row_is_sent_again_only_on_request(browser, tmp_path, site):
    site.add("/", "<form action=/sent><input name=q aria-label=Name></form>")
    site.add("/sent", lambda request: "Sorry" if request.path.endswith("Bo") else "Thanks")
    steps = "steps:\n- do: Type {{q}} into Name and press Enter\n- expect: {text: Thanks}"
    text = f"url: {site.url}\n{steps}"
    task, rows = write(tmp_path / "a.yaml", text), write(tmp_path / "rows.csv", "q\nAnn\nBo")

    async def sent(**options):
        site.received.clear()
        await run_here(browser, task, out=tmp_path / "out", data=rows, resume=True, **options)
        return [path.partition("=")[2] for path in site.paths if "=" in path]

    assert await sent() == ["Ann", "Bo"]
    write(task, f"name: Edited\n{text}")
    write(rows, "q\nBo\nAnn\nAnn")
    assert await sent() == ["Ann"]  # the second of them
    assert await sent(rerun=("failed",)) == ["Bo"]


async def test_a_row_whose_tab_died_is_unknown_and_is_not_retried(browser, tmp_path, site):
    site.add("/", "<button>Send</button>")
    task = write(
        tmp_path / "a.yaml", f"url: {site.url}\nretries: 2\nsteps: [{{do: Click Send}}, {{do: Click Send}}]"
    )

    async def close_it(step):
        for chromium in browser._running.values():
            for page in (page for context in chromium.contexts for page in context.pages):
                await page.close()

    for options, status in [
        ({"on_step": close_it}, "unknown"),
        ({}, "unknown"),
        ({"rerun": ("unknown",)}, "done"),
    ]:
        results = await run_here(browser, task, out=tmp_path / "out", resume=True, **options)
        assert results["a"]["status"] == status
    assert site.paths == ["/", "/"]


async def test_results_of_the_first_release_resume_by_their_values(browser, tmp_path):
    stored = shutil.copytree(Path(__file__).with_name("stored") / "results-1", tmp_path / "stored")
    rows = write(tmp_path / "rows.csv", "name\nBo")  # it had Ann first
    results = await run_here(browser, stored / "greet.yaml", out=stored / "out", data=rows, resume=True)
    assert [(id, result["status"], result["seconds"]) for id, result in results.items()] == [
        ("greet-2", "done", 0.23)
    ]


async def test_a_pass_says_if_it_was_flaky_or_unchecked(browser, tmp_path, site):
    answers = iter(["[[ATTACHMENT|/a]] Hello", "Hello there"])
    site.add("/flaky", lambda _: next(answers))
    site.add("/", "<button>Go</button>")
    write(
        tmp_path / "suite/a.yaml",
        f"url: {site.url}/flaky\nretries: 1\nsteps: [{{expect: {{text: Hello there}}}}]",
    )
    write(tmp_path / "suite/b.yaml", f"url: {site.url}\nsteps: [{{do: Click Go}}]")
    results = await run_here(browser, tmp_path / "suite", out=(out := tmp_path / "out"))

    assert [describe(result, out).splitlines()[0] for result in results.values()] == [
        "done (FLAKY): a",
        "done (UNCHECKED): b",
    ]
    assert headline(list(results.values())).startswith(
        "2 of 2 done, 0 failed, 0 healed, 1 flaky, 1 with no check"
    )
    assert (out / "a.attempt-1/trajectory.json").exists()
    assert "ATTACHMENT" in junit(out)["a"].find("flakyFailure").get("message")
    assert "[[" not in (out / "junit.xml").read_text()


async def test_a_listed_task_whose_site_never_opened_gets_a_folder(browser, tmp_path, site, chat):
    tasks = [{"task_id": "t1", "confirmed_task": "Buy", "website": site.add("/", HANG_UP)}]
    listed, settings = write(tmp_path / "list.json", json.dumps(tasks)), Settings(**chat.options)
    await run_here(browser, listed, out=tmp_path / "out", settings=settings)
    assert json.loads((tmp_path / "out/t1/result.json").read_text())["action_history"] == []


def test_what_needs_a_chat_model_is_refused_before_any_step(command, tmp_path, site):
    task = write(tmp_path / "a.yaml", f"url: {site.url}\nsteps: [{{do: Click Go}}, {{goal: Buy a jug}}]")
    done = webagent_run(task, "--out", tmp_path / "out", command=command)
    assert (done.returncode, site.paths) == (2, [])
    assert "the goal at" in done.stderr and "--model" in done.stderr


async def test_online_mind2web_gets_the_folders_that_its_judge_reads(browser, tmp_path, site, chat):
    url = site.add("/", "<a href=/hours>Opening hours</a>")
    site.add("/hours", "Nine to five")
    tasks = [
        {"task_id": "b72_1103", "confirmed_task": "Find the opening hours", "website": url, "level": "easy"}
    ]
    chat.script = [
        choose("click", "Opening", reason="It says so"),
        {"action": "done", "text": "9 to 5", "evidence": "Nine to five"},
    ]
    listed = write(tmp_path / "Online_Mind2Web.json", json.dumps(tasks))
    settings = Settings(**chat.options, encoder="none")
    results = await run_here(browser, listed, out=tmp_path / "out", settings=settings)
    assert results["b72_1103"]["status"] == "done"

    folder = tmp_path / "out/b72_1103"
    assert json.loads((folder / "result.json").read_text()) == {
        "task_id": "b72_1103",
        "task": "Find the opening hours",
        "action_history": ['click link "Opening hours"'],
        "final_result_response": "9 to 5",
    }
    assert sorted(path.name for path in folder.glob("trajectory/*")) == [
        "0_screenshot.jpg",
        "1_screenshot.jpg",
    ]
