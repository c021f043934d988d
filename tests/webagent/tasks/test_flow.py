"""Conditions, loops, includes, teardown and downloads."""

from readagent import Settings
from tests.servers import Reply
from tests.webagent.tasks.running import modes, write
from webagent import run_file_async

ROW = "<tr><td>{0}<td id={0}>{1}<td><button data-n={0} onclick=\"{0}.textContent = 'Shipped'\">Ship</button>"
STATES = {"A1": "Open", "B2": "Held", "C3": "Open"}
ORDERS = "<table><tr><th>Order<th>State<th>" + "".join(ROW.format(*row) for row in STATES.items())


async def test_each_extracted_row_is_played_if_it_applies_and_only_the_first_is_decided(runner):
    runner.steps = """
    - extract: {orders: [{order: The order}]}
    - for_each: orders
      if: {within: "{{order}}", text: Open, wait: 0}
      steps:
        - do: Click Ship in the row of {{order}}
        - expect: {within: "{{order}}", text: Shipped}
      else:
        - expect: {within: "{{order}}", text: Held}
    """
    run = await runner.play(ORDERS)
    assert (run.status, runner.clicks, modes(run)[1:]) == ("done", ["A1", "C3"], ["decided", "replayed"])
    assert [step.result for step in run.steps if step.action == "if"] == ["yes", "no", "yes"]


async def test_an_include_takes_values_and_a_failure_names_its_round(runner, tmp_path):
    write(tmp_path / "ship.yaml", "steps:\n  - do: Click Ship in the row of {{order}}")
    runner.steps = '- include: ship.yaml\n  for_each: [C3, "{{nothing}}", A1]\n  vars: {order: "{{item}}"}'
    run = await runner.play(ORDERS, nothing="")
    assert (run.status, runner.clicks) == ("failed", ["C3"])
    assert run.reason.startswith("step 1[2].1 (do: Click Ship") and "{{order}} is empty" in run.reason


async def test_an_if_gives_no_answer_while_the_page_loads(runner):
    runner.steps = "- if: {text: Overdue}\n  do: Click Remind"
    assert (await runner.play("<p>Paid</p><button>Remind</button>")).status == "done"
    run = await runner.play("<p>Loading…</p><button>Remind</button>")
    assert (run.status, runner.clicks) == ("failed", [])


async def test_teardown_runs_after_a_failure_and_can_fail_a_pass(runner):
    runner.steps = "- expect: {text: Hello}\nteardown:\n  - do: Click Tidy"
    run = await runner.play("<button>Tidy</button>")
    assert (run.status, run.failed_step, runner.clicks) == ("failed", 1, ["Tidy"])
    assert 'does not say "Hello"' in run.reason
    run = await runner.play("Hello")
    assert (run.status == "done", run.reason.startswith("teardown step 1")) == (False, True)


async def test_a_download_is_waited_for_read_and_counted_once(runner, site):
    site.add(
        "/csv", Reply("order,sum\nA1,20", headers={"Content-Disposition": "attachment; filename=may.csv"})
    )
    html = "<button onclick=\"setTimeout(() => location = '/csv', 1200)\">Export</button>"
    runner.steps = """
    - do: Click Export
    - expect: {download: "*.csv", text: [A1, "20"], absent: B2, wait: 30}
    - expect: {download: "*.csv"}
    """
    run = await runner.play(html)
    assert (run.failed_step, 'no new download is called "*.csv"' in run.reason) == (3, True)


async def test_run_file_replays_a_custom_action_with_its_hooks(shared_launch, site, chat, tmp_path):
    calls, asked, shown = [], [], []

    def note(words: str, times: int):
        """Note something."""
        calls.append((words, times))

    path = write(
        tmp_path / "a.yaml", f"url: {site.add('/', 'Hello')}\nsteps: [{{do: 'Note {{{{x}}}} in duplicate'}}]"
    )
    chat.script = [{"action": "note", "text": '{"words": "milk", "times": 2}'}]
    hooks = {
        "on_step": lambda step: shown.append(step.mode),
        "confirm": lambda step: not asked.append(step.action),
    }
    for value, settings in {
        "milk": Settings(**chat.options, encoder="none"),
        '27", "times": "9': None,
    }.items():
        run = await run_file_async(path, settings, variables={"x": value}, actions=[note], **hooks)
        assert run.status == "done"
    assert (calls, asked, shown) == ([("milk", 2), ('27", "times": "9', 2)], ["note"] * 2, ["", "replayed"])
