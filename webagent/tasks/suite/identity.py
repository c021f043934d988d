"""What a result keeps of its job, by which `--resume` knows the job again after an edit."""

from dataclasses import dataclass
from hashlib import sha256

from webagent.tasks.suite.jobs import Job


@dataclass(frozen=True)
class Identity:
    """All but `file` are digests."""

    file: str  # empty for a task of Online-Mind2Web
    is_row: bool
    values: dict[str, str]  # of --var and the row. A password's is empty: a digest would let it be guessed
    sites: list[str]  # --url, and where it started. Either makes it the same site
    actions: list[str]  # each with the url and vars of its file
    edition: str  # of all in the task that bears on its result

    @staticmethod
    def of(job: Job) -> "Identity":
        task = job.task
        actions = [step for step in task.all_steps if step.do or step.goal] or task.all_steps
        given = job.given if job.file else {"id": job.id}
        return Identity(
            str(job.file.resolve()) if job.file else "",
            job.is_row,
            {name: "" if name in job.passwords else _digest(value) for name, value in given.items()},
            [_digest(job.given_url or ""), _digest(job.url)],
            sorted({_digest(f"{task.url} {task.vars} {step}") for step in actions}),
            _digest(task.model_dump_json(exclude={"name", "tags", "retries"}, exclude_defaults=True)),
        )

    @property
    def names(self) -> frozenset[str]:
        """Of the values that can be compared."""
        return frozenset(name for name, digest in self.values.items() if digest)


def _digest(text: str) -> str:
    return sha256(text.encode(errors="replace")).hexdigest()[:16]
