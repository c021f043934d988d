"""Results from before they held an identity. Their digests cover a whole job, so each job is tried."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import asdict, replace
from hashlib import sha256
from pathlib import Path

from readagent.errors import InputError
from readagent.runner import Result
from webagent.tasks.replay.fingerprints import digest
from webagent.tasks.suite.jobs import Job


def with_identities(results: Sequence[Result], jobs: Sequence[Job]) -> Iterator[Result]:
    """Those of `results` that are of one of `jobs`."""
    names = {Path(result["file"]).name for result in results if result["file"]}
    by_key = {key: job for job in jobs for name in names for key in _keys(job, name)}
    by_key |= {job.id: job for job in jobs if not job.file}
    by_digest = {_digest(job): job for job in jobs} if results else {}
    has_known_rows = False
    for result in results:
        if job := by_digest.get(result["digest"]) or by_key.get(result.get("key", "")):
            has_known_rows |= job.is_row
            identity = replace(job, file=result["file"] and Path(result["file"])).identity
            if result["digest"] != _digest(job):
                identity = replace(identity, actions=[], edition="")
            yield result | {"identity": asdict(identity)}
    had_rows = any(result["file"] and result["id"].rpartition("-")[2].isdigit() for result in results)
    if had_rows and not has_known_rows and any(job.is_row for job in jobs):
        raise InputError(
            "--out holds rows that an earlier release ran, and none can be found in this data; "
            "undo your edits and resume once, or choose another --out if all these rows are new"
        )


def _digest(job: Job) -> str:
    if not job.file:
        return digest(job.title, job.url)
    return digest(job.task.model_dump_json(), json.dumps(job.variables), job.given_url or "")


def _keys(job: Job, file_name: str) -> Iterator[str]:
    """An edit may have brought one more column into use."""
    for added in (None, *job.given):
        given = sorted(item for item in job.given.items() if item[0] != added)
        yield sha256(json.dumps([file_name, job.given_url, given]).encode()).hexdigest()[:20]
