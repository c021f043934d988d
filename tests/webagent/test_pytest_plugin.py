"""The `tab` fixture and task files, under a real pytest."""

import json
import re
from pathlib import Path

from tests.webagent.other_suites import OURS, PLAYWRIGHTS, USE_OUR_BROWSER, run_pytest

FORM = """<label>Name <input></label>
<button id=greet onclick="out.innerText = 'Hello, ' + document.querySelector('input').value">{}</button>
<p id=out></p>"""

TESTS = """import asyncio

def test_greets(tab):
    tab.do('Type "{{name}}" into Name', {"name": "Ada"})
    tab.do("Click Save")
    assert tab.page.inner_text("#out") == "Hello, Ada"
    print("modes:", [step.mode for step in tab.trajectory.steps if not step.error])

def test_wrong(tab):
    tab.do("Click Save")
    tab.expect(text="Goodbye", wait=0)

def test_other_event_loops_still_run():
    asyncio.run(asyncio.sleep(0))
"""
TASK = """data: names.csv
steps:
  - do: Type "{{name}}" into Name
  - do: Click Save
  - expect: {text: "Hello, Ada", wait: 0}
"""
GERMAN = """
@pytest.fixture(scope="session")
def webagent_browser():
    from webagent import BrowserSettings
    return BrowserSettings(locale="de-DE")
"""


def report_in(failure):
    return Path(re.search(r"Report: file://(\S+)", failure)[1]).read_text()


def test_record_then_replay_frozen_then_heal(site, tmp_path):
    files = {"test_form.py": TESTS, "test_rows.yaml": TASK, "names.csv": "name\nAda\nGrace\n"}
    for name, text in files.items():
        (tmp_path / name).write_text(text)
    flags = (*OURS, "--webagent-url", site.add("/", FORM.format("Save")))
    _, failures = run_pytest(tmp_path, *flags)
    assert {name: bool(failure) for name, failure in failures.items()} == {
        "test_greets": False,
        "test_wrong": True,
        "test_other_event_loops_still_run": False,
        "test_rows[1-Ada]": False,
        "test_rows[2-Grace]": True,
    }
    assert failures["test_wrong"].endswith("test_form.py:11: CheckFailed")
    assert "Goodbye" in report_in(failures["test_wrong"])
    assert "test_rows.yaml:5: " in failures["test_rows[2-Grace]"]
    assert "Grace" in report_in(failures["test_rows[2-Grace]"])
    path = tmp_path / "test_form.recording.json"
    recorded = path.read_text()
    assert list(json.loads(recorded)["steps"]) == [
        'test_greets: do: Type "{{name}}" into Name',
        "test_greets: do: Click Save",
    ]

    site.add("/", FORM.format("Save now"))
    _, failures = run_pytest(tmp_path, *flags, "-k", "greets", CI="1")
    assert ("frozen" in failures["test_greets"], path.read_text()) == (True, recorded)

    # On pytest-playwright's page this time.
    (tmp_path / "conftest.py").write_text(USE_OUR_BROWSER + GERMAN)
    (tmp_path / "test_form.py").write_text(
        TESTS.replace("test_greets(tab):", "test_greets(tab, page):\n    assert tab.page is page")
    )
    printed, failures = run_pytest(tmp_path, *OURS, *PLAYWRIGHTS, "--base-url", site.url, "-sk", "greets")
    assert failures == {"test_greets[chromium]": ""}
    assert "modes: ['replayed', 'healed']" in printed
    assert "webagent_browser cannot set locale" in printed
    assert '<property name="healed"' in (tmp_path / "junit.xml").read_text()
    assert "Save now" in path.read_text()


def test_task_files_are_collected_however_they_are_saved(tmp_path):
    (tmp_path / "test_marked.yaml").write_text("steps:\n  - do: Go back\n", "utf-8-sig")
    (tmp_path / "test_wide.yaml").write_text("steps:\n  - do: Go back\n", "utf-16")
    (tmp_path / "test_loop.yaml").write_text("steps:\n  - for_each: [a]\n    do: Go back\n")
    (tmp_path / "test_empty.yaml").touch()
    assert "3 tests collected" in run_pytest(tmp_path, *OURS, "--collect-only")[0]


def test_a_project_that_does_not_use_it_is_left_alone(tmp_path):
    (tmp_path / "test_api.yaml").write_text("steps:\n  - request: /health\n")
    (tmp_path / "job.yaml").write_text(TASK)
    (tmp_path / "test_own.py").write_text("""import sys, pytest

@pytest.fixture
def tab():
    return "\\t"

def test_own(tab):
    assert tab == "\\t"
    assert not {"playwright", "numpy", "pydantic", "yaml"} & set(sys.modules)
""")
    assert run_pytest(tmp_path, *OURS)[1] == {"test_own": ""}
    assert not (tmp_path / "runs").exists()


def test_a_base_url_fixture_says_where_tabs_and_task_files_start(site, tmp_path):
    url = site.add("/shop", "Welcome")
    files = {
        "conftest.py": f"import pytest\n@pytest.fixture\ndef base_url():\n    return {url!r}",
        "test_tab.py": "def test_tab(tab):\n    tab.expect(text='Welcome')",
        "test_file.yaml": "steps:\n  - expect: {text: Welcome}",
    }
    for name, text in files.items():
        (tmp_path / name).write_text(text)
    assert run_pytest(tmp_path, *OURS)[1] == {"test_file": "", "test_tab": ""}
