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
from webagent.instructions.judge import model as judge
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


async def test_a_recording_replays_with_new_values_and_no_model(runner, chat):
    runner.steps = SEND.replace('Type "{{note}}" into Note', 'Schreibe "{{note}}" auf').replace(
        'Click "Send"', "Ab damit"
    )
    script = [choose("type", "Note", text="no"), choose("click", "Send")]
    assert modes(await runner.play(FORM.format("Send"), chat=script, note="no")) == ["decided"] * 2
    for note in ("01234", 'a "b" \\1 {c}'):
        run = await runner.play(FORM.format("Send"), chat=[], note=note)
        assert (run.status, modes(run), run.healed) == ("done", ["replayed"] * 2, [])
    assert len(chat.requests) == 2


async def test_a_variable_chooses_the_row(runner):
    runner.steps = "- do: Click Delete for {{name}}"
    await runner.play(people(), chat=[in_row("Bo Chen")], name="Bo Chen")
    for name in NAMES:
        run = await runner.play(people(NAMES[::-1]), name=name)
        assert (modes(run), runner.clicks) == (["replayed"], [name])
    run = await runner.play(people(NAMES[1:]), name="Ann Lee")  # still a manager, and a part of another name
    assert (run.status, runner.clicks) == ("failed", [])


async def test_a_variable_chooses_the_link_and_a_longer_name_is_no_stand_in(runner):
    def links(*names):
        return "".join(f"<li><a href=# class=item>{name}</a>" for name in names)

    runner.steps = '- do: Click "{{name}}"'
    await runner.play(links(*NAMES), name="Bo Chen")
    assert (modes(await runner.play(links(*NAMES), name="Ann Lee")), runner.clicks) == (
        ["replayed"],
        ["Ann Lee"],
    )
    assert ((await runner.play(links(*NAMES[1:]), name="Ann Lee")).status, runner.clicks) == ("failed", [])


async def test_a_value_that_the_recording_cannot_follow_is_decided_anew(runner):
    runner.steps = "- do: Choose the colour of {{thing}}"
    html = "<button>Green</button> <button>Blue</button>"
    await runner.play(html, chat=[choose("click", "Green")], thing="grass")
    assert modes(await runner.play(html, chat=[], thing="grass")) == ["replayed"]
    run = await runner.play(html, chat=[choose("click", "Blue")], thing="the sky")
    assert (modes(run), runner.clicks) == (["decided"], ["Blue"])


async def test_the_first_row_is_whichever_is_first_today(runner):
    runner.steps = "- do: Click Delete in the first row"
    await runner.play(people(), chat=[choose("click", "Delete")])
    run = await runner.play(people(NAMES[::-1]), chat=[choose("click", "Delete")])
    assert (run.status, runner.clicks) == ("done", ["Bo Chen"])


async def test_a_row_that_takes_scrolling_replays_for_rows_before_and_after_it(runner):
    runner.steps = "- do: Click Close in the row of {{ticket}}"
    html = """<div id=pane style="height: 200px; overflow: auto">
    <div style="height: 2000px; position: relative">
    <ul id=list style="position: absolute; margin: 0"></ul></div></div><script>
    (pane.onscroll = () => {
      const first = Math.floor(pane.scrollTop / 50);
      list.style.top = `${first * 50}px`;
      list.innerHTML = [0, 1, 2, 3, 4].map((n) => `T-${first + n}`).map((name) =>
        `<li style="height: 50px"><span>${name}</span> <button data-n=${name}>Close</button>`).join("");
    })()</script>"""
    await runner.play(html, ticket="T-9")
    for ticket in ("T-1", "T-14"):
        run = await runner.play(html, frozen=True, ticket=ticket)
        assert (run.reason, run.healed, runner.clicks) == ("", [], [ticket])


async def test_editing_a_step_drops_its_recording_alone(runner):
    runner.steps = SEND
    await runner.play(FORM.format("Send"), note="a")
    runner.steps = SEND.replace('Click "Send"', "Click the Send button")
    assert modes(await runner.play(FORM.format("Send"), note="a")) == ["replayed", "decided"]
    assert list(recording.load(runner.recorded)) == [
        'do: Type "{{note}}" into Note',
        "do: Click the Send button",
    ]


async def test_a_step_waits_for_an_element_that_comes_late(runner):
    runner.steps = '- do: Click "Send"'
    late = "<p id=p></p><script>setTimeout(() => p.innerHTML = '<button>Send</button>', 1000)</script>"
    for mode in ("decided", "replayed"):
        assert (modes(await runner.play(late, wait=30)), runner.clicks) == ([mode], ["Send"])


async def test_only_the_broken_step_is_decided_again_and_the_run_says_so(runner, chat):
    runner.steps = SEND
    await runner.play(FORM.format("Send"), note="a")
    frozen = await runner.play(FORM.format("Fire away"), chat=[], frozen=True, note="a")
    assert (frozen.status, frozen.failed_step, chat.requests, runner.clicks) == ("failed", 2, [], [])
    assert '(recorded: button "Send" | now: button "Fire away"); the recording is frozen' in frozen.reason

    healed = await runner.play(FORM.format("Fire away"), chat=[choose("click", "Fire away")], note="a")
    assert (healed.status, modes(healed), len(chat.requests)) == ("done", ["replayed", "healed"], 1)
    assert healed.healed == [
        'step 2 (do: Click "Send"): there is no button "Send"; instead: click button "Fire away"'
    ]
    assert modes(await runner.play(FORM.format("Fire away"), frozen=True, note="a")) == ["replayed"] * 2


@pytest.mark.parametrize(("label", "clicks"), [("Remove", ["Bo Chen"]), ("Delete all", []), ("Restore", [])])
async def test_with_no_chat_model_only_a_label_of_the_same_meaning_heals(runner, label, clicks):
    runner.steps = "- do: Click Delete for Bo Chen"
    await runner.play(people())
    run = await runner.play(people(label=label))
    assert (runner.clicks, bool(run.healed), run.status == "done") == (clicks, bool(clicks), bool(clicks))


@pytest.mark.parametrize("names", [NAMES, NAMES[1:]])
async def test_not_even_the_chat_model_may_heal_onto_a_look_alike(runner, names):
    runner.steps = "- do: Click Delete for Bo Chen"
    await runner.play(people())
    run = await runner.play(people(names, without="Bo Chen"), chat=[choose("click", "Delete")])
    assert (run.status, runner.clicks) == ("failed", [])
    assert "it belongs to something else" in run.reason


async def test_nor_onto_a_neighbour_of_a_button_that_was_taken_out(runner):
    runner.steps = '- do: Click "Save"'
    await runner.play("<button>Save</button> <button>Save and close</button>")
    run = await runner.play("<button>Save and close</button>", chat=[choose("click", "Save and close")])
    assert (run.status, runner.clicks) == ("failed", [])


async def test_a_goal_replays_and_heals_from_where_it_broke(runner, site, chat):
    runner.steps = "- goal: Finish the order\n- expect: {url: /two}"
    start = "<a href=/two>Onward</a>"
    site.add("/two", "<button>Pay</button>")
    await runner.play(start, chat=[choose("click", "Onward"), choose("click", "Pay"), DONE])
    assert modes(await runner.play(start)) == ["replayed"] * 2
    site.add("/two", "<button onclick=this.remove()>Settle up</button>")
    run = await runner.play(start, chat=[choose("click", "Settle up"), DONE])
    assert modes(run) == ["replayed", "healed"]
    assert 'Already done: click link "Onward"' in chat.prompts[-1]
    assert modes(await runner.play(start, frozen=True)) == ["replayed"] * 2


async def test_the_model_is_asked_only_for_the_move_that_broke(runner, chat):
    runner.steps = (
        '- goal: Click to compose and type "{{note}}" and send it\n- expect: {field: Note, value: "{{note}}"}'
    )
    page = "<button>{}</button> <label>Note <input></label> <button>Send</button>"
    moves = [choose("click", "Compose"), choose("type", "Note", text="a"), choose("click", "Send"), DONE]
    await runner.play(page.format("Compose"), chat=moves, note="a")
    run = await runner.play(page.format("Pen it"), chat=[choose("click", "Pen it")], note="b")
    assert (run.status, modes(run), len(chat.requests)) == ("done", ["healed", "replayed", "replayed"], 5)
    assert modes(await runner.play(page.format("Pen it"), frozen=True, note="c")) == ["replayed"] * 3


@pytest.mark.parametrize("kind", ["do", "goal"])
async def test_not_even_the_chat_model_may_pay_another_amount(runner, kind):
    runner.steps = f"- {kind}: Click Pay"
    await runner.play(
        "<button onclick=this.remove()>Pay (10 EUR)</button>", chat=[choose("click", "Pay"), DONE]
    )
    before = runner.recorded.read_text()
    run = await runner.play("<button>Pay (990 EUR)</button>", chat=[choose("click", "Pay"), DONE])
    assert (run.status, runner.clicks, runner.recorded.read_text()) == ("failed", [], before)
    assert 'recorded: button "Pay (10 EUR)" | now: button "Pay (990 EUR)"' in run.reason


async def test_a_heal_is_written_back_only_once_a_later_check_has_passed(runner):
    runner.steps = "- expect: {text: Draft}\n- do: Click Delete"
    await runner.play("Draft <button>Delete</button>")
    before = runner.recorded.read_text()
    run = await runner.play("Draft <button>Remove</button>")
    assert (run.status, runner.recorded.read_text()) == ("done", before)
    assert "the recording was left as it was" in run.healed[-1]


async def test_a_confirmation_dialog_replays(runner):
    runner.steps = '- do: Click "Empty"\n- do: Click "OK"\n- expect: {text: "true"}'
    html = "<button onclick=\"this.after(confirm('Sure?'))\">Empty</button>"
    runs = [await runner.play(html) for _ in range(2)]
    assert [(run.status, modes(run)) for run in runs] == [
        ("done", ["decided"] * 2),
        ("done", ["replayed"] * 2),
    ]


async def test_an_optional_banner_costs_one_model_call_whether_it_comes_or_not(runner, chat):
    runner.steps = "- do: Accept the cookies\n  optional: true\n- expect: {text: Shop, absent: cookies}"
    page = "<h1>Shop</h1> <button>Buy</button>"
    banner = "<aside>We use cookies <button onclick='this.parentNode.remove()'>Accept</button></aside>"
    for html in [page, page, page + banner, page, page + banner]:
        run = await runner.play(html, chat=[{"action": "give_up"}][len(chat.requests) :], frozen=True)
        assert (run.status, run.healed, len(chat.requests)) == ("done", [], 1)
        assert runner.clicks == ["Accept"] * (banner in html)


async def test_seeded_changes_are_survived_with_no_wrong_action(browser):
    pages = {name: heal.PAGES[name] for name in ("table", "cards", "threads")}
    cases = await heal.measure(browser, pages, seed=1, targets=1)
    assert {case.change for case in cases} == set(heal.CHANGES)
    assert [case.story for case in cases if case.wrong] == []
    # The judge may be unsure of a rewording, but not of all.
    assert {case.change for case in cases if case.passed != case.solvable} <= {"label reworded"}
    assert any(case.passed for case in cases if case.change == "label reworded")


async def test_the_stored_recording_still_replays(runner):
    """It was made by the first release, and must never be edited."""
    shutil.copy(STORED / "version1.recording.json", runner.recorded)
    runner.steps = (STORED / "version1.yaml").read_text("utf-8").partition("steps:\n")[2]
    run = await runner.play((STORED / "version1.html").read_text("utf-8"), frozen=True, name="Ann Lee")
    assert (run.status, run.extracted, runner.clicks) == ("done", {"total": "$7.50"}, ["Ann Lee", "Send"])
    assert modes(run) == ["replayed"] * 4


async def test_the_stored_recording_of_version_2_replays_on_a_page_that_is_now_read_differently(runner):
    """It was made by the second release, which knew no tree arrows, drawn boxes or stars."""
    shutil.copy(STORED / "version2.recording.json", runner.recorded)
    runner.steps = (STORED / "version2.yaml").read_text("utf-8").partition("steps:\n")[2]
    html = (STORED / "version2.html").read_text("utf-8")
    for _ in ("as stored", "as saved again"):
        run = await runner.play(html, frozen=True, name="Ann Lee", item="Oak tray")
        assert (run.reason, run.extracted) == ("", {"total": "$7.50", "order": "A-2718"})
        rows, tree = ["Ann Lee", "Ann Lee", "4", "4"], ["open Support", "tick Support"]
        assert runner.clicks == [*rows, "tray", "issues", *tree, "2", "Send"]
        assert set(modes(run)) == {"replayed"}


@pytest.mark.parametrize(("names", "clicks"), [(NAMES, ["Bo Chen"]), (NAMES[:2], [])])
async def test_the_words_of_a_step_find_a_row_that_an_earlier_version_cut_differently(runner, names, clicks):
    anchor = {"text": "Bo Chen", "column": "Name, as it was read then", "named": True}
    target = {"role": "button", "label": "Delete", "anchors": [anchor], "alone": False}
    steps = {"do: Click Delete for Bo Chen": {"moves": [{"action": "click", "target": target}]}}
    runner.recorded.write_text(json.dumps({"version": 1, "steps": steps}))
    runner.steps = "- do: Click Delete for Bo Chen"
    await runner.play(people(names), frozen=True)
    assert runner.clicks == clicks


def shop(**prices):
    row = "<tr><td>{0}<td>${1}<td><button data-n={0} onclick=this.after('Added')>Buy</button>"
    return f"<table>{''.join(row.format(*item) for item in prices.items())}</table>"


@pytest.mark.parametrize(
    ("goal", "mark"), [("Buy the cheapest", {}), ("Kaufe das billigste", {"compared": True})]
)
async def test_a_choice_made_by_comparing_is_never_replayed_stale(runner, goal, mark):
    def buy(name):
        return [lambda prompt: in_row(name, "Buy")(prompt) | mark, DONE | {"evidence": "Added"}]

    runner.steps = f"- goal: {goal}"
    await runner.play(shop(Jug=5, Mug=7), chat=buy("Jug"))
    assert (modes(await runner.play(shop(Jug=5, Mug=7))), runner.clicks) == (["replayed"], ["Jug"])
    stopped = await runner.play(shop(Jug=9, Mug=7))
    assert ("chosen by comparing" in stopped.reason, runner.clicks) == (True, [])
    assert (modes(await runner.play(shop(Jug=9, Mug=7), chat=buy("Mug"))), runner.clicks) == (
        ["decided"],
        ["Mug"],
    )
    assert (modes(await runner.play(shop(Jug=9, Mug=7))), runner.clicks) == (["replayed"], ["Mug"])


CORNER = "position: fixed; top: 0; left: 0; width: 200px; height: 60px"
PAINTED = """<canvas id=c data-n=hit style="{0}"></canvas><script>
const pen = c.getContext("2d"); pen.fillStyle = "{1}"; pen.fillRect(0, 0, 300, 150)</script>"""


@pytest.mark.parametrize("page", ['<p data-n=hit style="{0}">{1}</p>', PAINTED])
async def test_a_click_by_coordinates_is_made_only_on_what_lay_there(runner, page):
    runner.steps = "- goal: Set the status"
    told = "<script>onclick = () => document.body.append('Status set')</script>"
    script = [{"action": "see"}, {"action": "click_at", "text": "50,40"}, DONE | {"evidence": "Status set"}]
    await runner.play(page.format(CORNER, "green") + told, chat=script)
    assert (modes(await runner.play(page.format(CORNER, "green"))), runner.clicks) == (["replayed"], ["hit"])
    run = await runner.play(page.format(CORNER, "red"))
    assert ("lies at 50,40" in run.reason, runner.clicks) == (True, [])


async def test_a_log_names_the_row(runner):
    runner.steps = "- do: Click Delete for {{name}}"
    for _ in ("decided", "replayed"):
        run = await runner.play(people(), name="Bo Chen")
        assert str(run.steps[-1]) == 'click button "Delete" in the row of "Bo Chen"'


@pytest.mark.parametrize(
    ("text", "problem"),
    [
        (json.dumps({"version": 4, "acts": []}), "format version 4; upgrade webagent"),
        (json.dumps({"version": 1, "steps": {"a": {"moves": [{"script": "a"}]}}}), "is not a recording"),
        ('{"version": 1,\n<<<<<<< HEAD', "restore it, or use --record"),
        ("[]", "is not a recording"),
    ],
)
def test_a_recording_that_cannot_be_read(tmp_path, text, problem):
    (path := tmp_path / "a.recording.json").write_text(text)
    with pytest.raises(InputError, match=problem):
        recording.load(path)


OWNERS = """<label>Owner <input id=owner role=combobox aria-controls=list aria-expanded=false></label>
<div id=list role=listbox hidden><div role=option>Bob</div><div role=option>Bo</div></div>
<button onclick="out.textContent = 'Saved ' + owner.dataset.chosen">Save</button> <p id=out></p>
<script>
const show = (isOpen) => { list.hidden = !isOpen; owner.ariaExpanded = isOpen };
owner.oninput = () => show(true);
list.onclick = (event) => { owner.dataset.chosen = event.target.textContent; show(false) };
</script>"""


async def test_the_option_that_was_picked_for_typed_text_follows_its_variable(runner):
    runner.steps = """
- do: Type "{{who}}" into Owner
- do: Click Save
- expect: {text: "Saved {{who}}"}
"""
    assert set(modes(await runner.play(OWNERS, who="Bob"))) == {"decided"}
    assert set(modes(await runner.play(OWNERS, who="Bo"))) == {"replayed"}


async def test_a_nameless_field_that_gains_a_label_is_known_by_its_markup(runner):
    runner.steps = '- do: Type "red" into css=[name=tags]'
    await runner.play("<input name=tags>")
    run = await runner.play("<input name=other aria-label=Other><input name=tags aria-label=Tags>")
    assert (run.status, modes(run), run.healed) == ("done", ["replayed"], [])
    assert (await runner.play("<input name=other aria-label=Tags>")).status == "failed"


async def test_a_count_in_the_header_of_a_column_may_change(runner):
    def parts(*names):
        rows = "".join(f"<tr><td>{name}<td><button>Drop</button>" for name in names)
        return f"<table><tr><th>Part 1-{len(names)} of {len(names)}<th>{rows}</table>"

    runner.steps = "- do: Click Drop in the row of Bolt"
    await runner.play(parts("Axle", "Bolt"))
    run = await runner.play(parts("Axle", "Bolt", "Cam"))
    assert (run.status, modes(run), run.healed) == ("done", ["replayed"], [])


async def test_the_judge_reads_a_checks_sentence_once_and_a_new_sentence_again(runner, monkeypatch):
    asked = []
    monkeypatch.setattr(judge, "affirms", lambda text, words: asked.append(text) or not text.startswith("No"))
    runner.steps = """
    - expect: {text: saved, absent: hunter2}
    - {if: {text: sent}, do: Click Undo}
    """
    page = "<p>{} note was saved.<p>Nothing was sent. <button>Undo</button>"
    for frozen in (False, False, True):
        assert ((await runner.play(page.format("The"), frozen=frozen)).status, runner.clicks) == ("done", [])
    assert asked == ["The note was saved.", "Nothing was sent."]
    kept = runner.recorded.read_text()
    assert not re.search("note|hunter2", kept)
    assert (await runner.play(page.format("No"))).status == "failed"
    assert (await runner.play(page.format("Your"))).status == "done"
    assert runner.recorded.read_text() == kept
