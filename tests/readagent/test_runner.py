import asyncio
import json
from contextlib import aclosing
from dataclasses import dataclass, field
from functools import partial

import pytest

from readagent import progress
from readagent.errors import InputError, ModelError, SetupError
from readagent.models.usage import Usage, charge, metered
from readagent.runner import Journal, run
from readagent.workers import workplace


@dataclass
class Job:
    id: str


@dataclass
class Doubling:
    failures: dict = field(default_factory=dict)
    seen: list = field(default_factory=list)
    running: int = 0
    most: int = 0
    closed: bool = False

    async def __call__(self, job):
        self.seen.append(job.id)
        self.running += 1
        self.most = max(self.most, self.running)
        await asyncio.sleep(0.02 if job.id == "0" else 0)
        self.running -= 1
        charge(Usage(1, 90, 10))
        if job.id in self.failures:
            raise self.failures[job.id]
        return {"double": 2 * int(job.id)}

    async def aclose(self):
        self.closed = True


async def go(folder, count, work, method=None, workers=3):
    with Journal(folder, method or {"model": "a"}).opened() as journal:
        ids = list(map(str, range(count)))
        jobs = [Job(id) for id in ids if id not in journal.finished]
        async with workplace(partial(aclosing, work)) as execute:
            await run(jobs, execute, journal, workers=workers, total=len(jobs), label="jobs")
        journal.tidy(ids)


def saved(folder):
    return [json.loads(line) for line in (folder / "results.jsonl").read_text().splitlines()]


async def test_results_end_in_job_order_each_with_its_own_usage(tmp_path, caplog, monkeypatch):
    caplog.set_level("INFO", "readagent")
    monkeypatch.setattr(progress, "_LOG_SECONDS", -1)
    await go(tmp_path, 6, work := Doubling())
    assert [result["double"] for result in saved(tmp_path)] == [0, 2, 4, 6, 8, 10]
    assert {result["usage"]["prompt_tokens"] for result in saved(tmp_path)} == {90}
    assert work.most <= 3 and work.closed
    assert "jobs 5/6" in caplog.text


async def test_a_failure_is_recorded_then_retried_alone(tmp_path):
    await go(tmp_path, 4, Doubling({"2": ModelError("down")}))
    assert saved(tmp_path)[2]["error"] == "down"
    await go(tmp_path, 4, work := Doubling())
    assert work.seen == ["2"]
    assert [result["error"] for result in saved(tmp_path)] == [None] * 4


async def test_a_file_cut_at_any_byte_loses_only_the_torn_result(tmp_path):
    await go(tmp_path, 2, Doubling())
    whole = (path := tmp_path / "results.jsonl").read_bytes()
    first = whole.index(b"\n")
    for cut in (0, 5, first - 1, first, first + 1, first + 9, len(whole) - 2, len(whole) - 1):
        path.write_bytes(whole[:cut])
        await go(tmp_path, 2, work := Doubling())
        assert sorted(work.seen) == ["0"] * (cut < first) + ["1"] * (cut < len(whole) - 1)
        assert path.read_bytes() == whole


async def test_more_jobs_extend_a_run_and_fewer_lose_nothing(tmp_path):
    await go(tmp_path, 2, Doubling())
    await go(tmp_path, 3, work := Doubling())
    await go(tmp_path, 1, work)
    assert work.seen == ["2"] and len(saved(tmp_path)) == 3


async def test_another_method_is_refused_unless_nothing_was_finished(tmp_path):
    await go(tmp_path, 1, Doubling({"0": ModelError("no such model")}), {"model": "typo"})
    await go(tmp_path, 1, Doubling())
    with pytest.raises(InputError, match="model was 'a', is now 'b'"):
        await go(tmp_path, 1, Doubling(), {"model": "b"})
    assert saved(tmp_path)[0]["double"] == 0


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("manifest.json", '{"version": 99}', "format version 99; upgrade"),
        ("manifest.json", '{"name": "my app"}', "not the manifest"),
        ("results.jsonl", "someone else's", "no manifest.json"),
    ],
)
async def test_a_foreign_folder_is_left_as_it_is(tmp_path, name, text, message):
    (tmp_path / name).write_text(text)
    with pytest.raises(InputError, match=message):
        await go(tmp_path, 1, Doubling())
    assert (tmp_path / name).read_text() == text


async def test_two_runs_cannot_share_a_folder(tmp_path):
    with Journal(tmp_path, {}).opened(), pytest.raises(InputError, match="another run is writing"):
        await go(tmp_path, 1, Doubling())


async def test_a_token_limit_stops_a_run_that_can_then_resume(tmp_path):
    with metered(250):
        await go(tmp_path, 9, Doubling(), workers=1)
    assert len(saved(tmp_path)) == 3
    await go(tmp_path, 9, work := Doubling())
    assert sorted(work.seen) == list("345678")


async def test_bad_set_up_ends_the_run_but_keeps_what_was_under_way(tmp_path):
    with pytest.raises(SetupError):
        await go(tmp_path, 500, work := Doubling({"1": SetupError("bad key")}), workers=2)
    assert "0" in [result["id"] for result in saved(tmp_path)] and len(work.seen) < 500
