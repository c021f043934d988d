import re

import pytest

from readagent.errors import InputError
from tests.readagent.evals.running import evaluate, metrics, predictions
from tests.servers import choose, json_reply, ref_of
from webagent.agent.limits import Limits
from webagent.browser.settings import BrowserSettings
from webagent.evals.miniwob import MiniWob

pytestmark = pytest.mark.usefixtures("shared_launch")


def miniwob(*tasks, episodes=1):
    return MiniWob(tasks, episodes, Limits(max_steps=4), BrowserSettings())


def enter_text(spoil=""):
    def reply(prompt):
        if "Actions so far" in prompt:
            return choose("click", "Submit")(prompt)
        word = re.search(r'Enter "(\w+)"', prompt)[1]
        return {"action": "type", "ref": ref_of("textbox", prompt), "text": word + spoil}

    return reply


async def test_episodes_are_seeded_and_end_with_the_pages_own_reward(tmp_path, chat):
    chat.default = enter_text()
    found = await evaluate(miniwob("enter-text", episodes=2), tmp_path / "right", **chat.options)
    assert (found["success"], found["steps"], found["calls_per_episode"]) == (100, 2, 2)
    assert not re.search("Last reward|Time left|START", "".join(chat.prompts))

    chat.default = enter_text("x")
    found = await evaluate(miniwob("enter-text", episodes=2), tmp_path / "wrong", **chat.options)
    assert found["success"] == 0 and found["misses"] == {"not_rewarded": 2}
    right, wrong = (
        [one["instruction"] for one in predictions(tmp_path / name)] for name in ("right", "wrong")
    )
    assert right == wrong and right[0] != right[1]


async def test_neither_saying_done_nor_a_reloaded_page_earns_anything_and_a_failed_call_is_an_error(
    tmp_path, chat
):
    chat.script = [
        {"action": "done", "evidence": "Click the button"},
        lambda prompt: {"action": "goto", "text": re.search(r"URL: (\S+)", prompt)[1]},
        choose("click", "START"),
        choose("click", "Click Me"),
        {"action": "done"},
        json_reply({"error": "no"}, 400),
    ]
    found = await evaluate(miniwob("click-test", episodes=3), tmp_path, workers=1, **chat.options)
    assert (found["success"], found["misses"], found["errors"]) == (0, {"unfinished": 2}, 1)
    assert predictions(tmp_path)[1]["steps"] == 4


def test_the_command_runs_with_the_local_model(command, tmp_path):
    done = command("eval", "miniwob", "--task", "click-button", "--episodes", 2, "--out", tmp_path)
    assert done.returncode == 0 and metrics(tmp_path)["by_task"]["click-button"]["episodes"] == 2
    assert all(one["instruction"].startswith("Click on the") for one in predictions(tmp_path))


async def test_an_unknown_task_is_refused_with_the_nearest(tmp_path):
    with pytest.raises(InputError, match="nearest are click-button"):
        await evaluate(miniwob("click-buton"), tmp_path)
