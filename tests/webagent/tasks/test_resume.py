"""What `--resume` sends after each kind of edit. No browser is needed to tell."""

import json
from dataclasses import dataclass
from hashlib import sha256
from pathlib import Path

import pytest

from readagent import AgentError, Settings
from tests.webagent.tasks.running import write
from webagent import BrowserSettings, Trajectory
from webagent.tasks.suite.options import ScriptOptions
from webagent.tasks.suite.results import result_of
from webagent.tasks.suite.run import run_suite
from webagent.tasks.suite.worker import Worker

TASK = """url: http://shop.test/
steps:
  - do: Type {{name}} into Name
  - do: Type {{item}} into Item
  - do: Click Order
"""
CANCEL = TASK.replace("Click Order", "Click Cancel")
ROWS = "name,item,city\nAnn,jug,Oslo\nBo,jug,Rome\n"
CY = "Cy,jug,Oslo\n"


@dataclass
class Shop:
    folder: Path

    async def sent(self, text=TASK, rows=ROWS, file="order.yaml", url=None, **options):
        """The first value of each job that is run."""
        sent = []

        class Noting(Worker):
            async def __call__(self, job):
                sent.append(next(iter(job.variables.values()), job.name))
                return result_of(job, Trajectory(job.name, "done"))

        data = rows and write(self.folder / "rows.csv", rows)
        options = ScriptOptions(data=data, resume=True, **options)
        worker = Noting(Settings(workers=1), BrowserSettings(), options, self.folder / "out", {}, print)
        await run_suite([write(self.folder / file, text)], url, worker, lambda _: None)
        return sent


@pytest.fixture
async def shop(tmp_path):
    assert await Shop(tmp_path).sent() == ["Ann", "Bo"]
    return Shop(tmp_path)


@pytest.mark.parametrize(
    "edit",
    [
        {"text": "name: Order for {{city}}\n" + TASK},
        {"text": TASK.replace("{{item}}", "jug")},
        {"text": TASK.replace("Click Order", "Press Enter") + "  - expect: {text: Thanks}"},
        {"text": TASK.replace("{{name}}", "{{who}}"), "rows": ROWS.replace("name", "who") + CY},
        {"rows": "name,city,item,note\nCy,Oslo,jug,\nBo,Roma,jug,sent\nAnn,Oslo,jug,sent"},
        {"file": "copy.yaml"},
        {"file": "elsewhere/order.yaml", "text": TASK + "  - do: Click Close"},
        {"url": "http://shop.test"},
    ],
)
async def test_an_edit_sends_only_the_new_row(shop, edit):
    edit = {"rows": ROWS + CY} | edit
    assert await shop.sent(**edit) == ["Cy"]
    assert await shop.sent(**edit) == []


async def test_a_task_that_was_renamed_and_added_to_is_known_even_by_rows_that_come_back(shop):
    (shop.folder / "order.yaml").unlink()
    text = "name: Order for {{city}}\n" + TASK + "  - do: Click Close"
    assert await shop.sent(text, "name,item,city\n" + CY, "buy.yaml") == ["Cy"]
    assert await shop.sent(text, ROWS + CY, "buy.yaml") == []


async def test_other_values_sites_and_tasks_are_new(shop):
    assert await shop.sent(rows="name,item\njug,Ann\nAnn,jug\nAnn,jug") == ["jug", "Ann"]
    assert await shop.sent(url="http://staging.test") == ["Ann", "Bo"]
    assert await shop.sent("url: http://crm.test/\nsteps:\n- do: Click {{name}}", file="b.yaml") == [
        "Ann",
        "Bo",
    ]


@pytest.mark.parametrize(
    ("edit", "advice"),
    [
        ({"text": CANCEL, "file": "cancel.yaml"}, "call it order.yaml for one run"),
        ({"text": TASK.replace("{{item}}", "{{city}}")}, "known by {{item}}"),
    ],
)
async def test_an_edit_that_leaves_doubt_is_refused_and_loses_nothing(shop, edit, advice):
    with pytest.raises(AgentError, match=advice):
        await shop.sent(**edit)
    assert (shop.folder / "out/summary.json").exists()
    assert await shop.sent() == []


async def test_a_task_without_rows_runs_again_only_if_its_steps_change(tmp_path):
    shop, text = Shop(tmp_path), "url: http://shop.test/\nsteps:\n- do: Click Order\n"
    assert await shop.sent(text, None) == ["order"]
    assert await shop.sent("name: Buy\ntags: [a]\n" + text, None, "buy.yaml") == []
    assert await shop.sent(text + "- do: Click Close", None, "buy.yaml") == ["buy"]


async def test_a_changed_password_is_no_new_row_and_not_even_its_digest_is_kept(tmp_path):
    shop, text = Shop(tmp_path), TASK.replace("{{item}}", "{{password}}")
    assert await shop.sent(text, "name,password\nAnn,old") == ["Ann"]
    assert await shop.sent(text, "name,password\nBo,new\nAnn,new") == ["Bo"]
    lines = (tmp_path / "out/results.jsonl").read_text().splitlines()
    assert [json.loads(line)["identity"]["values"]["password"] for line in lines] == ["", ""]


async def test_results_that_have_only_a_key_are_known_after_an_edit(shop):
    journal = shop.folder / "out/results.jsonl"
    results = list(map(json.loads, journal.read_text().splitlines()))
    for result, name in zip(results, ["Ann", "Bo"], strict=True):
        said = json.dumps(["order.yaml", None, [["item", "jug"], ["name", name]]])
        del result["identity"], result["sent"]
        result |= {"key": sha256(said.encode()).hexdigest()[:20], "digest": "0"}
    journal.write_text("".join(json.dumps(result) + "\n" for result in results))

    with pytest.raises(AgentError, match="an earlier release"):
        await shop.sent(TASK.replace("{{item}}", "jug"))
    (shop.folder / "order.yaml").unlink()
    assert await shop.sent("name: For {{city}}\n" + TASK, ROWS + CY, "buy.yaml") == ["Cy"]
    assert await shop.sent(TASK.replace("{{item}}", "jug"), ROWS + CY, "buy.yaml") == []
