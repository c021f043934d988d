"""Which jobs `--resume` need not run. A job is known by its values, never by its place in a file."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import replace
from itertools import count

from readagent.runner import Journal, Result
from webagent.tasks.suite.jobs import Job
from webagent.tasks.suite.results import has_acted


def match_to_results(jobs: Sequence[Job], journal: Journal, rerun: Collection[str]) -> list[Job]:
    """The same jobs, each with the id of its earlier result, or else with one that no result has.

    It leaves in `journal.finished` those whose results stand.
    """
    earlier = list(journal.results(journal.ids))
    waiting: defaultdict[str, list[Result]] = defaultdict(list)  # two rows may have the same values
    for result in earlier:
        waiting[result.get("key") or result.get("digest", "")].append(result)  # the first release had no key
    taken = {result["id"].casefold() for result in earlier}
    reserved = taken | {job.id.casefold() for job in jobs}
    reusable = {result["id"] for result in earlier if "key" not in result and not _is_a_row(result)}
    journal.finished = set()
    matched = []
    for job in jobs:
        id = job.id
        if results := waiting[job.key] or waiting[job.digest]:
            result = next((result for result in results if result["digest"] == job.digest), results[0])
            results.remove(result)
            id = result["id"]
            if _stands(result, job, rerun):
                journal.finished.add(id)
        elif id.casefold() in taken and (job.row or id not in reusable):
            id = next(free for n in count(2) if (free := f"{job.id}_{n}").casefold() not in reserved)
            reserved.add(id.casefold())
        matched.append(replace(job, id=id))
    return matched


def _is_a_row(result: Result) -> bool:
    return str(result["id"]).rpartition("-")[2].isdigit()


def _stands(result: Result, job: Job, rerun: Collection[str]) -> bool:
    status = result.get("status", "failed")
    if status == "unknown":
        return "unknown" not in rerun
    if status != "done" and "failed" in rerun:
        return False
    if status != "done" and result["error"] and not (job.file and has_acted(result)):
        return False  # it could not reach its site or its chat server
    # An edit runs a task again, but no row that may have been sent.
    return result.get("digest") == job.digest or bool(job.row and (status == "done" or has_acted(result)))
