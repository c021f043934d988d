"""Saving the record of a run."""

import json
import random
from dataclasses import asdict

import pytest

from webagent import AgentError, Trajectory
from webagent.agent import trajectory
from webagent.agent.trajectory import Step


def add_step(run):
    run.steps.append(Step(len(run.steps) + 1, "Go\u2028ü\n", "http://a.test/"))


@pytest.mark.parametrize("seed", range(5))
def test_the_file_is_whole_json_after_any_change(tmp_path, seed):
    chance, run = random.Random(seed), Trajectory("Go")
    changes = [
        lambda: add_step(run),
        lambda: [add_step(run) for _ in range(3)],
        lambda: run.steps and setattr(run.steps[-1], "result", "é" * chance.randrange(900)),
        lambda: setattr(run, "reason", "x" * chance.randrange(900)),
        lambda: setattr(run, "task", "Go" * chance.randrange(1, 9)),
        lambda: Trajectory("Another tab").save(tmp_path),
        lambda: run.save(tmp_path),
    ]
    for change in chance.choices(changes, [9, 2, 9, 9, 1, 1, 1], k=80):
        change()
        run.append_to(tmp_path)
        assert json.loads((tmp_path / "trajectory.json").read_bytes()) == {"version": 1, **asdict(run)}


def test_a_late_step_writes_no_more_than_an_early_one(tmp_path, monkeypatch):
    run, written, lines = Trajectory("Go"), [], trajectory._lines
    monkeypatch.setattr(trajectory, "_lines", lambda *given: written.append(lines(*given)) or written[-1])
    for _ in range(300):
        add_step(run)
        run.append_to(tmp_path)
    assert len(written[-1]) == len(written[5]) == 3
    assert Trajectory.load(tmp_path) == run


def test_a_torn_write_loses_only_what_it_was_writing(tmp_path):
    run = Trajectory("Go", "done")
    for _ in range(3):
        add_step(run)
    run.save(tmp_path)
    file = tmp_path / "trajectory.json"
    whole = file.read_bytes()
    for length in range(whole.index(b',{"number": 3'), len(whole) - 2, 7):
        file.write_bytes(whole[:length])
        saved = Trajectory.load(tmp_path)
        assert (saved.task, saved.status, saved.steps[:2]) == ("Go", "failed", run.steps[:2])


@pytest.mark.parametrize("name", ["trajectory.json", "report.html", "screenshots/1.jpg", "trace.zip"])
def test_a_persons_file_is_not_replaced(tmp_path, name):
    (mine := tmp_path / name).parent.mkdir(exist_ok=True)
    mine.write_text("mine")
    with pytest.raises(AgentError, match="no run wrote"):
        Trajectory("Go").save(tmp_path)
    assert mine.read_text() == "mine"
