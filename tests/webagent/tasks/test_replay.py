"""Record, replay and heal, in a real browser."""

import json
import re
import shutil
from pathlib import Path

import pytest

from benchmarks import heal
from readagent.errors import InputError
from tests.servers import choose
from tests.webagent.tasks.running import modes
from webagent.language.labels import mean_the_same
from webagent.tasks.replay import recording

STORED = Path(__file__).with_name("stored")
DONE = {"action": "done"}
NAMES = ["Ann Lee", "Ann Lee Jr", "Bo Chen"]
FORM = """<label>Note <input id=note></label>
<button id=go onclick="out.textContent = 'Got ' + note.value">{}</button>
<button>Cancel</button> <p id=out></p>"""
SEND = """
- do: Type "{{note}}" into Note
- do: Click "Send"
- expect: {text: "Got {{note}}"}
"""


def people(names=NAMES, label="Delete", without=None):
    button = '<button data-n="{}">' + label + "</button>"
    rows = (f"<tr><td>{name}<td>{NAMES[0]}<td>{button.format(name) * (name != without)}" for name in names)
    return f"<table><tr><th>User<th>Manager<th>{''.join(rows)}</table>"


def in_row(name, label="Delete"):
    """A scripted click in the row of `name`."""

    def reply(prompt):
        row = re.search(
            rf"^\W*{name} \|.*?\[(e\d+)[^\]]*{label}", prompt.rpartition("<pages>")[2], re.MULTILINE
        )
        return {"action": "click", "ref": row[1]}

    return reply


async def test_a_recording_replays_with_new_values_and_no_model(theatre, chat):
    theatre.steps = SEND
    script = [choose("type", "Note", text="no"), choose("click", "Send")]
    assert modes(await theatre.play(FORM.format("Send"), chat=script, note="no")) == ["decided"] * 2
    for note in ("01234", 'a "b" \\1 {c}'):
        run = await theatre.play(FORM.format("Send"), chat=[], note=note)
        assert (run.status, modes(run), run.healed) == ("done", ["replayed"] * 2, [])
    assert len(chat.requests) == 2


async def test_a_variable_chooses_the_row(theatre):
    theatre.steps = "- do: Click Delete for {{name}}"
    await theatre.play(people(), chat=[in_row("Bo Chen")], name="Bo Chen")
    for name in NAMES:
        run = await theatre.play(people(NAMES[::-1]), name=name)
        assert (modes(run), theatre.clicks) == (["replayed"], [name])
    run = await theatre.play(people(NAMES[1:]), name="Ann Lee")  # still a manager, and a part of another name
    assert (run.status, theatre.clicks) == ("failed", [])


async def test_a_variable_chooses_the_link_and_a_longer_name_is_no_stand_in(theatre):
    def links(*names):
        return "".join(f"<li><a href=# class=item>{name}</a>" for name in names)

    theatre.steps = '- do: Click "{{name}}"'
    await theatre.play(links(*NAMES), name="Bo Chen")
    assert (modes(await theatre.play(links(*NAMES), name="Ann Lee")), theatre.clicks) == (
        ["replayed"],
        ["Ann Lee"],
    )
    assert ((await theatre.play(links(*NAMES[1:]), name="Ann Lee")).status, theatre.clicks) == ("failed", [])


async def test_a_value_that_the_recording_cannot_follow_is_decided_anew(theatre):
    theatre.steps = "- do: Choose the colour of {{thing}}"
    html = "<button>Green</button> <button>Blue</button>"
    await theatre.play(html, chat=[choose("click", "Green")], thing="grass")
    assert modes(await theatre.play(html, chat=[], thing="grass")) == ["replayed"]
    run = await theatre.play(html, chat=[choose("click", "Blue")], thing="the sky")
    assert (modes(run), theatre.clicks) == (["decided"], ["Blue"])


async def test_the_first_row_is_whichever_is_first_today(theatre):
    theatre.steps = "- do: Click Delete in the first row"
    await theatre.play(people(), chat=[choose("click", "Delete")])
    run = await theatre.play(people(NAMES[::-1]), chat=[choose("click", "Delete")])
    assert (run.status, theatre.clicks) == ("done", ["Bo Chen"])


async def test_editing_a_step_drops_its_recording_alone(theatre):
    theatre.steps = SEND
    await theatre.play(FORM.format("Send"), note="a")
    theatre.steps = SEND.replace('Click "Send"', "Click the Send button")
    assert modes(await theatre.play(FORM.format("Send"), note="a")) == ["replayed", "decided"]
    assert list(recording.load(theatre.recorded)) == [
        'do: Type "{{note}}" into Note',
        "do: Click the Send button",
    ]


async def test_a_step_waits_for_an_element_that_comes_late(theatre):
    theatre.steps = '- do: Click "Send"'
    late = "<p id=p></p><script>setTimeout(() => p.innerHTML = '<button>Send</button>', 1000)</script>"
    for mode in ("decided", "replayed"):
        assert (modes(await theatre.play(late, wait=30)), theatre.clicks) == ([mode], ["Send"])


async def test_only_the_broken_step_is_decided_again_and_the_run_says_so(theatre, chat):
    theatre.steps = SEND
    await theatre.play(FORM.format("Send"), note="a")
    frozen = await theatre.play(FORM.format("Off it goes"), chat=[], frozen=True, note="a")
    assert (frozen.status, frozen.failed_step, chat.requests, theatre.clicks) == ("failed", 2, [], [])
    assert 'there is no button "Send"; the recording is frozen' in frozen.reason

    healed = await theatre.play(FORM.format("Off it goes"), chat=[choose("click", "Off it goes")], note="a")
    assert (healed.status, modes(healed), len(chat.requests)) == ("done", ["replayed", "healed"], 1)
    assert healed.healed == ['step 2 (do: Click "Send"): there is no button "Send"']
    assert modes(await theatre.play(FORM.format("Off it goes"), frozen=True, note="a")) == ["replayed"] * 2


@pytest.mark.parametrize(("label", "clicks"), [("Remove", ["Bo Chen"]), ("Delete all", []), ("Restore", [])])
async def test_with_no_chat_model_only_a_label_of_the_same_meaning_heals(theatre, label, clicks):
    theatre.steps = "- do: Click Delete for Bo Chen"
    await theatre.play(people())
    run = await theatre.play(people(label=label))
    assert (theatre.clicks, bool(run.healed), run.status == "done") == (clicks, bool(clicks), bool(clicks))


@pytest.mark.parametrize("names", [NAMES, NAMES[1:]])
async def test_not_even_the_chat_model_may_heal_onto_a_look_alike(theatre, names):
    theatre.steps = "- do: Click Delete for Bo Chen"
    await theatre.play(people())
    run = await theatre.play(people(names, without="Bo Chen"), chat=[choose("click", "Delete")])
    assert (run.status, theatre.clicks) == ("failed", [])
    assert "it belongs to something else" in run.reason


async def test_nor_onto_a_neighbour_of_a_button_that_was_taken_out(theatre):
    theatre.steps = '- do: Click "Save"'
    await theatre.play("<button>Save</button> <button>Save and close</button>")
    run = await theatre.play("<button>Save and close</button>", chat=[choose("click", "Save and close")])
    assert (run.status, theatre.clicks) == ("failed", [])


async def test_a_goal_replays_and_heals_from_where_it_broke(theatre, site, chat):
    theatre.steps = "- goal: Finish the order"
    start = "<a href=/two>Onward</a>"
    site.add("/two", "<button>Pay</button>")
    await theatre.play(start, chat=[choose("click", "Onward"), choose("click", "Pay"), DONE])
    assert modes(await theatre.play(start)) == ["replayed"] * 2
    site.add("/two", "<button>Settle up</button>")
    run = await theatre.play(start, chat=[choose("click", "Settle up"), DONE])
    assert modes(run) == ["replayed", "healed"]
    assert 'Already done: click link "Onward"' in chat.prompts[-1]
    assert modes(await theatre.play(start, frozen=True)) == ["replayed"] * 2


async def test_a_confirmation_dialog_replays(theatre):
    theatre.steps = '- do: Click "Empty"\n- do: Click "OK"\n- expect: {text: "true"}'
    html = "<button onclick=\"this.after(confirm('Sure?'))\">Empty</button>"
    runs = [await theatre.play(html) for _ in range(2)]
    assert [(run.status, modes(run)) for run in runs] == [
        ("done", ["decided"] * 2),
        ("done", ["replayed"] * 2),
    ]


async def test_an_optional_banner_costs_a_model_call_only_when_first_seen(theatre, chat):
    theatre.steps = "- do: Accept the cookies\n  optional: true\n- expect: {text: Shop, absent: cookies}"
    page = "<h1>Shop</h1> <button>Buy</button>"
    banner = "<aside>We use cookies <button onclick='this.parentNode.remove()'>Accept</button></aside>"
    script = [{"action": "give_up"}, choose("click", "Accept")]
    for html, calls in [(page, 1), (page, 1), (page + banner, 2), (page, 2), (page + banner, 2)]:
        run = await theatre.play(html, chat=script[len(chat.requests) :], frozen=True)
        assert (run.status, run.healed, len(chat.requests)) == ("done", [], calls)
        assert theatre.clicks == ["Accept"] * (banner in html)


async def test_seeded_changes_are_survived_with_no_wrong_action(browser):
    pages = {name: heal.PAGES[name] for name in ("table", "cards", "threads")}
    cases = await heal.measure(browser, pages, seed=1, targets=1)
    assert {case.change for case in cases} == set(heal.CHANGES)
    assert [case.story for case in cases if case.wrong or case.passed != case.solvable] == []


@pytest.mark.parametrize(
    ("old", "same", "different"),
    [
        ("Log in", ["Sign in", "Login"], ["Log out", "Sign up"]),
        ("Add to basket", ["Add to cart", "Add to my bag"], ["Add to wish list", "Remove from basket"]),
        ("Save", ["Save changes", "Update"], ["Don’t save", "Save and add another", "Save as draft"]),
        ("Follow", ["Follow now"], ["Unfollow"]),
        ("Assign to me", ["Assign to myself"], ["Assign to team"]),
        ("Pay $5", ["Pay $5 now"], ["Pay $50", "Pay $5 later"]),
    ],
)
def test_labels_that_mean_the_same(old, same, different):
    assert [new for new in same + different if mean_the_same(old, new, None, marked=False)] == same


async def test_the_stored_recording_still_replays(theatre):
    """It was made by the first release, and must never be edited."""
    shutil.copy(STORED / "version1.recording.json", theatre.recorded)
    theatre.steps = (STORED / "version1.yaml").read_text("utf-8").partition("steps:\n")[2]
    run = await theatre.play((STORED / "version1.html").read_text("utf-8"), frozen=True, name="Ann Lee")
    assert (run.status, run.extracted, theatre.clicks) == ("done", {"total": "$7.50"}, ["Ann Lee", "Send"])
    assert modes(run) == ["replayed"] * 4


@pytest.mark.parametrize(
    ("text", "problem"),
    [
        (json.dumps({"version": 2, "acts": []}), "format version 2; upgrade webagent"),
        (json.dumps({"version": 1, "steps": {"a": {"moves": [{"action": "exec"}]}}}), "no action 'exec'"),
        ('{"version": 1,\n<<<<<<< HEAD', "restore it, or use --record"),
        ("[]", "is not a recording"),
    ],
)
def test_a_recording_that_cannot_be_read(tmp_path, text, problem):
    (path := tmp_path / "a.recording.json").write_text(text)
    with pytest.raises(InputError, match=problem):
        recording.load(path)
