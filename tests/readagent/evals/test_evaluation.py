import json
import shutil

import pytest
from hypothesis import given
from hypothesis import strategies as st

from readagent.cli import app
from readagent.errors import InputError
from readagent.evals import report
from readagent.evals.benchmark import Item, sample
from readagent.evals.quality import Quality
from readagent.evals.statistics import score
from tests.commands import ROOT, run
from tests.readagent.evals.running import (
    article,
    evaluate,
    evaluation,
    invoke,
    metrics,
    predictions,
    save_lines,
)

GIST = "Shorten the passage"


def reader(prompt):
    if prompt.startswith(GIST):
        return " ".join(prompt.split("<page>")[1].split()[:60])
    return {"answer": "1", "open": ["1", "2"]}


@pytest.fixture
def data(tmp_path):
    return Quality(save_lines(tmp_path / "data.jsonl", article("ant", 3, 40), article("bee", 3, 40)))


@given(st.lists(st.sampled_from("abcdefgh")), st.integers(1, 8), st.none() | st.integers())
def test_a_sample_holds_whole_tasks_and_grows_with_its_limit(tasks, limit, seed):
    items = [Item(str(n), task) for n, task in enumerate(tasks)]
    chosen = sample(items, limit, seed)
    names = {item.task for item in chosen}
    assert len(names) == min(limit, len(set(tasks)))
    assert chosen == [item for item in items if item.task in names]
    assert set(chosen) <= set(sample(items, limit + 1, seed))


def test_seeds_draw_different_samples():
    items = [Item(str(n), str(n)) for n in range(100)]
    assert len({tuple(sample(items, 5, seed)) for seed in (None, 0, 1)}) == 3


def test_intervals_match_theory_and_widen_when_items_move_together():
    assert score([[n % 2] for n in range(400)]).interval == pytest.approx([45.1, 54.9], abs=0.6)
    assert score([[n % 2] * 4 for n in range(100)]).interval == pytest.approx([40.2, 59.8], abs=1.3)
    assert score([[1, 0]]).interval is None


async def test_a_larger_limit_extends_a_run(tmp_path, chat, data):
    chat.default = reader
    await evaluate(data, out := tmp_path / "out", "bm25", limit=2, seed=3, **chat.options)
    found = await evaluate(data, out, "bm25", limit=5, seed=3, workers=2, **chat.options)
    assert found["questions"] == len(predictions(out)) == len(chat.requests) == 5


async def test_a_folder_refuses_another_model_prompt_method_or_data(tmp_path, chat, data):
    await evaluate(data, out := tmp_path / "out", "bm25", limit=1)
    before = {path.name: path.read_bytes() for path in out.iterdir()}
    (tmp_path / "answer.j2").write_text("{{ context }}")
    other = Quality(save_lines(tmp_path / "other.jsonl", article("cat")))
    for benchmark, lookups, changes, named in [
        (data, ["bm25"], chat.options, "model was None, is now 'scripted'"),
        (data, ["bm25"], {"prompts": tmp_path}, "prompts was"),
        (data, ["bm25"], {"budget": 900}, "budget was 6000"),
        (data, ["truncate"], {}, "lookup was 'bm25'"),
        (data, ["bm25", "truncate"], {}, "not a comparison"),
        (other, ["bm25"], {}, "data was"),
    ]:
        with pytest.raises(InputError, match=named):
            await evaluate(benchmark, out, *lookups, **changes)
    assert {path.name: path.read_bytes() for path in out.iterdir()} == before and not chat.requests


@pytest.mark.parametrize("cache", [True, False])
async def test_a_comparison_pays_for_gists_once_and_charges_them_to_each(tmp_path, chat, data, cache):
    chat.default = reader
    found = await evaluate(
        data, out := tmp_path / "out", "parallel", "gists", "bm25", cache=cache, **chat.options
    )
    gisted = [prompt for prompt in chat.prompts if prompt.startswith(GIST)]
    assert len(gisted) == len(set(gisted)) > 4
    calls = {name: one["calls_per_question"] for name, one in found["lookups"].items()}
    share = len(gisted) / 6
    assert calls == pytest.approx({"parallel": 2 + share, "gists": 1 + share, "bm25": 1}, abs=0.01)
    assert sum(one["usage"]["calls"] for one in found["lookups"].values()) == len(chat.requests)
    assert metrics(out / "parallel")["look_ups"] == 2 and (out / "gists" / "report.html").exists()
    with pytest.raises(InputError, match="holds a comparison"):
        await evaluate(data, out)


async def test_a_dry_run_spends_and_leaves_nothing_and_comes_close(tmp_path, chat):
    chat.default = reader
    data = Quality(save_lines(tmp_path / "data.jsonl", *(article(f"ant{n}", 4, 20) for n in range(8))))
    dry = evaluation(data, out := tmp_path / "out", "gists", **chat.options)
    estimate = (await dry.estimate())["gists"]
    assert not chat.requests and not out.exists() and not (tmp_path / "cache").exists()
    usage = (await evaluate(data, out, "gists", **chat.options))["usage"]
    assert estimate["calls"] == usage["calls"]
    assert estimate["prompt_tokens"] == pytest.approx(usage["prompt_tokens"], rel=0.5)
    assert not any((await dry.estimate())["gists"].values())


def test_the_token_limit_stops_the_command_and_the_same_one_goes_on(tmp_path, chat, data):
    chat.default = reader
    command = ["eval", "quality", data.path, "--out", tmp_path / "out", "--lookup", "bm25,truncate"]
    command += ["--workers", 1, "--limit", 1, "--max-total-tokens", 10, *chat.flags]
    assert json.loads(invoke(app, *command, "--dry-run", "--json").stdout)["lookups"]["bm25"]["calls"] == 1
    stopped = invoke(app, *command)
    assert stopped.exit_code == 1 and "1 still to score" in stopped.stderr and len(chat.requests) == 1
    done = invoke(app, *command)
    assert done.exit_code == 0 and len(chat.requests) == 2
    assert [line.split()[1:4:2] for line in done.stdout.splitlines()[2:]] == [
        ["bm25", "100.0"],
        ["truncate", "100.0"],
    ]


def test_the_example_parts_plug_in_and_editing_them_is_another_method(tmp_path):
    shutil.copytree(ROOT / "examples", tmp_path, dirs_exist_ok=True)
    parts = {"paginator": "Paragraphs", "gister": "Openings", "lookup": "overlap"}
    command = [
        "readagent",
        "eval",
        "quality",
        "quality_sample.jsonl",
        "--out",
        "out",
        "--max-pages",
        1,
    ]
    command += [f"--{part}=own_parts:{name}" for part, name in parts.items()]
    assert run(*command, "--encoder=none", cwd=tmp_path).returncode == 0
    context = predictions(tmp_path / "out")[1]["context"]
    assert "<gist 1> The lighthouse on Skerry Point had\n" in context
    assert "<page 4>\nWhen the paraffin ran out" in context
    source = tmp_path / "own_parts.py"
    source.write_text(source.read_text().replace("[:6]", "[:12]"))
    refused = run(*command, "--encoder=none", cwd=tmp_path)
    assert refused.returncode == 2 and "gister was" in refused.stderr


async def test_the_report_stands_alone_and_shows_markup_as_text(tmp_path, chat, browser, site):
    markup = '</pre><script>document.title = "ran"</script><img src=x onerror=alert(1)>'
    record = article("ant") | {"article": f"Beware {markup} of this."}
    record["questions"][0]["question"] = markup
    chat.default = {"answer": "2"}
    await evaluate(Quality(save_lines(tmp_path / "data.jsonl", record)), tmp_path / "out", **chat.options)
    async with browser.session(site.add("/", (tmp_path / "out" / "report.html").read_text())) as session:
        page = session.page
        await page.set_viewport_size({"width": 360, "height": 700})
        await page.get_by_text(markup).first.click()
        assert markup in await page.locator("pre").first.inner_text()
        assert await page.locator("script, link, [src]:not([src^='data:'])").count() == 0
        assert await page.get_by_role("img").get_by_title("auto").is_visible()
        assert await page.evaluate("document.documentElement.scrollWidth") == 360


async def test_a_full_report_still_lists_every_miss(tmp_path, chat, data, monkeypatch):
    monkeypatch.setattr(report, "CONTEXT_CHARACTERS", 25_000)
    chat.default = {"answer": "2"}
    await evaluate(data, tmp_path / "out", "full", **chat.options)
    page = (tmp_path / "out" / "report.html").read_text()
    assert (page.count("<pre"), page.count("This report is full")) == (2, 4)
