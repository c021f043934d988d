"""`python -m benchmarks.apps`. The tests on a real app install JupyterLab the first time that they run."""

from dataclasses import replace

import pytest

from benchmarks.apps.flows import AppFlows
from benchmarks.apps.gitea import Gitea
from benchmarks.apps.goals import AppGoals, is_answer
from benchmarks.apps.jobs import APPS, all_flows, all_goals, chosen
from benchmarks.apps.outcomes import judge
from readagent.errors import InputError, SetupError
from tests.readagent.evals.running import evaluate, predictions
from webagent.agent.limits import Limits
from webagent.browser.settings import BrowserSettings
from webagent.tasks.files.taskfile import TaskFile

pytestmark = pytest.mark.usefixtures("shared_launch")

BEFORE = {"ann": {"role": "editor"}, "joann": {"role": "editor", "note": "a [b]?"}}


def test_a_job_holds_only_if_it_was_done_and_nothing_else_changed():
    wanted = {"ann": None, "joann": {"role": "admin"}, "omar": {"note": "[new]? *"}}
    done = {"joann": {"role": "admin", "note": "a [b]?"}, "omar": {"note": "[new]? since May\r\n"}}
    assert judge(BEFORE, done, wanted).holds

    untouched = judge(BEFORE, BEFORE, wanted)
    assert untouched.missing == [
        "ann is still there",
        "joann: role is 'editor', not 'admin'",
        "there is no omar",
    ]
    assert untouched.stray == []


@pytest.mark.parametrize(
    ("after", "stray"),
    [
        ({"ann": {"role": "admin"}}, "joann is gone"),
        ({**BEFORE, "ann": {"role": "admin"}, "ann again": {}}, "ann again is new"),
        ({**BEFORE, "ann": {"role": "admin", "locked": "1"}}, "ann: locked went from '' to '1'"),
        ({**BEFORE, "ann": {"role": "owner"}}, "ann: role went from 'editor' to 'owner'"),
    ],
)
def test_a_change_that_was_not_asked_for_is_named(after, stray):
    assert judge(BEFORE, after, {"ann": {"role": "admin"}}).stray == [stray]


def test_an_answer_must_be_the_value_and_no_more():
    assert is_answer('"Tomato Soup".', "Tomato soup")
    assert not any(is_answer(given, "5") for given in ("15", "5 or 6", "-5", ""))


def test_every_app_has_ten_flows_that_load_and_every_job_asks_for_something():
    flows, goals = all_flows(), all_goals()
    for name, app in APPS.items():
        files = {flow.file for flow in chosen(flows, [name])}
        assert len(files) >= 10 and files == set(app.sources().glob("flows/*"))
    assert all(flow.changes and TaskFile.load(flow.file).task.steps[-1].expect for flow in flows)
    assert len(goals) == 30 and all(goal.changes or goal.answer for goal in goals)


def test_an_unknown_name_is_answered_with_the_known_ones():
    with pytest.raises(InputError, match=r"no 'gitlab'; choose from gitea, wagtail"):
        chosen(all_flows(), ["gitlab"])
    with pytest.raises(InputError, match="gitea/report-bug"):
        chosen(all_flows(), ["gitea/report"])


def test_a_missing_program_is_named(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises(SetupError, match="Gitea is missing: install micromamba"), Gitea.started():
        pass


async def test_a_flow_on_a_real_app_holds_and_an_idle_one_is_a_false_success(tmp_path):
    [flow] = chosen(all_flows(), ["jupyterlab/dark-theme"])
    (idle := tmp_path / "idle.yaml").write_text("url: /lab\nsteps:\n  - expect: {text: todo.txt}")
    flows, told = [flow, replace(flow, name="idle", file=idle)], []
    found = await evaluate(
        AppFlows(flows, 60, BrowserSettings(), tmp_path / "out", told.append, replay=False), tmp_path / "out"
    )
    assert told == [
        "jupyterlab/dark-theme: ok",
        "jupyterlab/idle: FALSE SUCCESS; there is no theme",
    ]
    assert (found["finished"], found["false_successes"]) == (1, 1)
    assert (found["steps_done"], found["steps_tried"], found["steps_written"]) == (3, 3, 3)


async def test_a_goal_with_the_wrong_answer_is_falsely_done(tmp_path, chat):
    chat.default = {"action": "done", "text": "north"}
    goals = chosen(all_goals(), ["jupyterlab/cheapest-quote"])
    benchmark = AppGoals(goals, 5, BrowserSettings(), tmp_path, print, Limits())
    found = await evaluate(benchmark, tmp_path, **chat.options)
    assert (found["finished"], found["falsely_done"], found["calls"]) == (0, 1, len(chat.requests))
    assert predictions(tmp_path)[0]["verdict"] == "FALSE SUCCESS; the answer is 'south', not 'north'"
    assert 0 < found["aria_tokens"] < found["aria_characters"]
