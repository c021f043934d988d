"""A chat server that fails in the middle of a run: the run recovers, or stops with its trajectory whole."""

import threading

import pytest

import webagent
from readagent import Settings
from readagent.errors import SetupError
from readagent.models import server as client
from readagent.models.tokens import count_tokens
from tests.servers import HANG_UP, choose, completion, json_reply
from webagent import Trajectory

pytestmark = pytest.mark.usefixtures("shared_launch")

ROWS = "".join(f"<li>Kettle model {n}, steel, ${100 + n} <a href='#{n}'>Buy</a>" for n in range(300))
PAGE = f"<button onclick='fetch(`/clicked`)'>More</button><ul>{ROWS}</ul>"
CLICK, DONE = choose("click", "More"), {"action": "done"}


def refusal(status, **fields):
    return json_reply({"error": {"message": "not now", **fields}}, status)


@pytest.fixture
def pursue(chat, site, tmp_path, monkeypatch):
    """Runs a goal, and returns the trajectory as it was saved."""
    monkeypatch.setattr(client, "RETRIES", 1)
    monkeypatch.setattr(client, "FIRST_WAIT", 0.001)
    monkeypatch.setattr(client, "PATIENCE", 0.1)

    async def pursue(**settings):
        chosen = Settings(**chat.options, encoder="none", **settings)
        await webagent.run_async("Click More", site.add("/", PAGE), chosen, out=tmp_path)
        return Trajectory.load(tmp_path)

    return pursue


async def test_passing_faults_repeat_no_action(pursue, chat, site):
    chat.script = [refusal(429), CLICK, HANG_UP, {"action": "scroll", "text": "down"}, refusal(503), DONE]
    saved = await pursue()
    assert (saved.status, saved.usage.calls, site.paths.count("/clicked")) == ("done", 3, 1)


@pytest.mark.parametrize(
    ("fault", "cause"),
    [
        (refusal(500), "500: not now"),
        (HANG_UP, "cannot reach the chat server"),
        (refusal(400, code="context_length_exceeded"), "does not fit the window"),
    ],
    ids=["500", "dropped", "overflow"],
)
async def test_a_lasting_fault_ends_the_run_with_its_cause(pursue, chat, tmp_path, fault, cause):
    chat.script, chat.default = [CLICK], fault
    saved = await pursue()
    assert (saved.status, saved.steps[0].description, saved.usage.calls) == (
        "failed",
        'click button "More"',
        1,
    )
    assert cause in saved.reason and cause in saved.steps[1].error
    assert (tmp_path / "report.html").exists()


async def test_a_rate_limit_that_lasts_stops_everything_and_keeps_the_trajectory(pursue, chat, tmp_path):
    chat.script, chat.default = [CLICK], refusal(429)
    with pytest.raises(SetupError, match="429: not now"):
        await pursue()
    assert Trajectory.load(tmp_path).steps[0].target == 'button "More"'


async def test_a_timeout_ends_the_run_with_its_cause(pursue, chat):
    over = threading.Event()
    chat.default = lambda _: over.wait(60) and HANG_UP
    saved = await pursue(timeout=0.3)
    over.set()
    assert saved.status == "failed" and "did not answer in 0.3 s" in saved.steps[0].error


@pytest.mark.parametrize(
    "overflow",
    [
        refusal(400, type="exceed_context_size_error"),
        completion({"action": "give_up"}, {"prompt_tokens": 2048, "completion_tokens": 5}),
    ],
    ids=["refused", "cut in silence"],
)
async def test_an_overflow_shrinks_the_view_and_the_run_goes_on(pursue, chat, site, overflow):
    replies = iter([CLICK, lambda _: DONE])
    chat.default = lambda prompt: overflow if count_tokens(prompt) > 2048 else next(replies)(prompt)
    saved = await pursue()
    assert (saved.status, site.paths.count("/clicked")) == ("done", 1)
    assert all(step.tokens < 1400 for step in saved.steps)


async def test_an_overflow_while_reading_every_chunk_makes_smaller_parts(pursue, chat):
    chat.script = [{"action": "read", "text": "Which kettle is the dearest?"}]

    def small(prompt):
        if count_tokens(prompt) > 1500:
            return refusal(400, code="context_length_exceeded")
        return DONE | {"text": "Model 299"} if "response_format" in chat.requests[-1] else "Model 299"

    chat.default = small
    saved = await pursue()
    assert (saved.status, saved.steps[0].result) == ("done", "Model 299")
