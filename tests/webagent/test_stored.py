"""Files that a release wrote open whole in every later one. The samples must never be edited."""

import json
import shutil
from dataclasses import asdict
from pathlib import Path

import pytest

from benchmarks.saved_html import parse_html
from webagent import AgentError, BrowserSettings, Trajectory
from webagent.page.layout import lay_out
from webagent.ranker import Ranker
from webagent.ranker.weights import read_weights

STORED = Path(__file__).with_name("stored")


def holds(loaded, stored):
    """Later releases may add keys."""
    if isinstance(stored, dict):
        return all(holds(loaded[key], value) for key, value in stored.items())
    if isinstance(stored, list):
        return all(holds(*pair) for pair in zip(loaded, stored, strict=True))
    return loaded == stored


def test_a_trajectory_of_version_1(tmp_path):
    stored = json.loads(shutil.copy(STORED / "trajectory-1.json", tmp_path / "trajectory.json").read_bytes())
    del stored["version"]
    assert holds(asdict(Trajectory.load(tmp_path)), stored)


def test_a_later_trajectory_is_refused(tmp_path):
    (tmp_path / "trajectory.json").write_text('{"version": 99}')
    with pytest.raises(AgentError, match="upgrade"):
        Trajectory.load(tmp_path)


async def test_a_login_of_version_1(browser, site):
    async with browser.session(
        site.add("/", ""), settings=BrowserSettings(state=STORED / "login-1.json")
    ) as session:
        [origin] = (await session.storage())["origins"]
    assert site.received[0].headers["Cookie"] == "id=7"
    assert origin["localStorage"] == [{"name": "name", "value": "Ada"}]


def test_weights_of_version_1():
    """Each signal that they name must live on, or a user's fit would count for nothing."""
    weights = read_weights(STORED / "weights-1.json")
    assert holds(weights.model_dump(), json.loads((STORED / "weights-1.json").read_bytes()))
    ranker = Ranker(lay_out(parse_html("<a href=/>Home</a>")), None, weights=weights)
    assert weights.lexical.signals.keys() <= ranker.rank("Go home").signals.keys()
