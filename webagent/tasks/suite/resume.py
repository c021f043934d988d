"""Which jobs `--resume` need not run. A job is known by its values, never by its place in a file.

Where an edit leaves it in doubt whether rows were sent, the run is refused.
"""

from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import asdict, replace
from itertools import count
from pathlib import Path

from readagent.errors import InputError
from readagent.runner import Journal, Result
from webagent.tasks.suite.jobs import Job, JobIdentity
from webagent.tasks.suite.results import has_acted
from webagent.tasks.suite.version1 import with_identities

Identities = dict[str, JobIdentity]  # by the id of the job or result


def match_to_results(jobs: Sequence[Job], journal: Journal, rerun: Collection[str]) -> list[Job]:
    """The same jobs, each with the id of its earlier result, or else with one that no result has.

    It leaves in `journal.finished` those whose results stand.
    """
    stored = {result["id"]: result for result in journal.results(journal.ids)}
    earlier = {id: result for id, result in stored.items() if "identity" in result}
    oldest = [result for id, result in stored.items() if id not in earlier]
    earlier |= {result["id"]: result for result in with_identities(oldest, jobs)}
    before = {id: JobIdentity(**result["identity"]) for id, result in earlier.items()}
    now = {job.id: job.identity for job in jobs}
    ids, moves = _pair(now, before)

    matched, standing = [], set()
    taken = {id.casefold() for id in stored}
    reserved = taken | {job.id.casefold() for job in jobs}
    for job in jobs:
        id = ids.get(job.id, job.id)
        if job.id in ids:
            if _stands(earlier[id], before[id], now[job.id], rerun):
                standing.add(id)
            if job.is_row:
                before[id] = now[job.id]
        elif id.casefold() in taken:
            id = next(free for n in count(2) if (free := f"{job.id}_{n}").casefold() not in reserved)
            reserved.add(id.casefold())
        matched.append(replace(job, id=id))
    for id, identity in before.items():  # so that the next edit is judged by itself
        kept = asdict(replace(identity, file=moves.get(identity.file, identity.file)))
        if kept != stored[id].get("identity"):
            journal.add(stored[id] | {"identity": kept})
    journal.finished = standing
    return matched


def _pair(now: Identities, before: Identities) -> tuple[dict[str, str], dict[str, str]]:
    """The result of each job that has one, and the new path of each task file that has moved."""
    tasks, earlier_tasks = _by_file(now), _by_file(before)
    absent = [file for file in earlier_tasks if file and file not in tasks]
    ids: dict[str, str] = {}
    moves: dict[str, str] = {}
    for file, jobs in tasks.items():
        results = earlier_tasks.get(file, {})
        if file and not results and (old := _former_path(jobs, {f: earlier_tasks[f] for f in absent})):
            absent.remove(old)
            moves[old], results = file, earlier_tasks[old]
        pairs = dict(_same_values(jobs, results))
        if not pairs:
            _require_comparable(next(iter(jobs.values())), results)
        ids |= pairs
    return ids, moves


def _former_path(jobs: Identities, absent: dict[str, Identities]) -> str | None:
    """Of a task file with no results, among the files that have some and are not in this run."""
    task, doubtful = next(iter(jobs.values())), None
    name, actions = Path(task.file).name, set(task.actions)
    for file, results in sorted(absent.items(), key=lambda found: Path(found[0]).name != name):
        old, is_gone = list(results.values())[-1], not Path(file).exists()
        if Path(file).name == name or old.edition == task.edition:
            return file
        are_rows = task.is_row and old.is_row
        if actions.issuperset(old.actions) if is_gone else are_rows and actions == set(old.actions):
            return file
        is_related = is_gone or not actions.isdisjoint(old.actions)
        if are_rows and is_related and any(_same_values(jobs, results)):
            doubtful = Path(file).name
    if doubtful:
        raise InputError(
            f"--out holds these rows as {doubtful} ran them, and {name} has other steps; "
            f"if it is the same task, call it {doubtful} for one run, and if not, choose another --out"
        )
    return None


def _same_values(jobs: Identities, results: Identities) -> Iterator[tuple[str, str]]:
    """Pairs of ids. Rows with the same values are paired in order."""
    free = dict(jobs)
    names = next(iter(jobs.values())).names
    for old_names in sorted({old.names for old in results.values()}, key=lambda n: (-len(n), sorted(n))):
        shared = sorted(names & old_names)
        is_renamed = not (names <= old_names or old_names <= names)
        waiting: defaultdict[object, list[str]] = defaultdict(list)
        for id, job in free.items():
            waiting[_key(job, shared, is_renamed)].append(id)
        for old_id, old in results.items():
            alike = waiting[_key(old, shared, is_renamed)] if old.names == old_names else []
            if found := next((id for id in alike if set(jobs[id].sites) & set(old.sites)), None):
                alike.remove(found)
                del free[found]
                yield found, old_id


def _key(identity: JobIdentity, shared: Sequence[str], is_renamed: bool) -> object:
    """A variable that only one side has is left out, unless it may be another under a new name."""
    others = sorted(identity.values[name] for name in identity.names.difference(shared)) if is_renamed else []
    return identity.is_row, *(identity.values[name] for name in shared), *others


def _require_comparable(task: JobIdentity, results: Identities) -> None:
    for old in results.values():
        if task.is_row and old.is_row and (lost := old.names - task.names) and task.names - old.names:
            raise InputError(
                f"the rows in --out are known by {{{{{min(lost)}}}}}, which the task no longer uses; "
                "keep it, if only in the task's `name`, or choose another --out if all these rows are new"
            )


def _by_file(identities: Identities) -> dict[str, Identities]:
    files: dict[str, Identities] = {}
    for id, identity in identities.items():
        files.setdefault(identity.file, {})[id] = identity
    return files


def _stands(result: Result, then: JobIdentity, now: JobIdentity, rerun: Collection[str]) -> bool:
    status = result["status"]
    if status == "unknown":
        return "unknown" not in rerun
    if status != "done" and "failed" in rerun:
        return False
    if status != "done" and result["error"] and not (now.file and has_acted(result)):
        return False  # it could not reach its site or its chat server
    is_unchanged = then.edition == now.edition and then.values.keys() == now.values.keys()
    # An edit runs a task again, but no row that may have been sent.
    return is_unchanged or (now.is_row and (status == "done" or has_acted(result)))
