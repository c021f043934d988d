"""Many jobs, a few at a time, with each result on disk as soon as it exists, so that any run can resume."""

import asyncio
import hashlib
import json
import os
import time
from collections.abc import AsyncIterator, Awaitable, Callable, Iterable, Iterator, Mapping
from contextlib import AbstractAsyncContextManager, ExitStack, asynccontextmanager, contextmanager, suppress
from dataclasses import asdict, dataclass, field
from functools import partial
from pathlib import Path
from tempfile import gettempdir
from typing import Any, Protocol, Self, TypeVar

from filelock import FileLock, Timeout

from readagent.concurrency import map_concurrently
from readagent.errors import AgentError, InputError, LimitReached, SetupError
from readagent.files import check_version, read_utf8, write_text
from readagent.models.usage import check_limits, metered

FORMAT_VERSION = 1
MANIFEST = "manifest.json"
ENDS_THE_RUN = (InputError, SetupError, LimitReached)
_LOCK_SECONDS = 30
_LOG_SECONDS = 15  # between lines of progress, where stderr is not a terminal

Result = dict[str, Any]  # JSON, which always holds "id", "error" and "usage"


class Job(Protocol):
    @property
    def id(self) -> str: ...


J = TypeVar("J", bound=Job)
J_contra = TypeVar("J_contra", bound=Job, contravariant=True)


class Work(Protocol[J_contra]):
    """What is done to each job. It may be pickled until its first call, so it builds heavy parts late."""

    async def __call__(self, job: J_contra) -> Result: ...

    async def close(self) -> None: ...


Execute = Callable[[Any], Awaitable[Result]]
# Where jobs run, given the work and how many jobs there will be at once.
Place = Callable[[Work[Any], int], AbstractAsyncContextManager[Execute]]


async def execute(work: Work[J], job: J) -> Result:
    """One job, in this process. A failure that is the job's alone is its result; any other ends the run."""
    with metered() as usage:
        try:
            result = await work(job)
        except ENDS_THE_RUN:
            raise
        except AgentError as error:
            result = {"error": str(error)}
    return {"id": job.id, "error": None, **result, "usage": asdict(usage)}


@asynccontextmanager
async def here(work: Work[Any], workers: int) -> AsyncIterator[Execute]:
    try:
        yield partial(execute, work)
    finally:
        await work.close()


@contextmanager
def locked(path: Path) -> Iterator[None]:
    """One process at a time may read, change and write `path`. The lock leaves no file beside it."""
    name = hashlib.sha256(os.fsencode(path.resolve())).hexdigest()[:16]
    with ExitStack() as stack:
        with suppress(OSError):  # without a lock, a whole file is still written, and the later writer wins
            stack.enter_context(FileLock(Path(gettempdir(), f"webagent-{name}.lock"), _LOCK_SECONDS))
        yield


class Journal:
    """A folder of results, one a line, all made by one `method`. Only their offsets are kept in memory."""

    def __init__(self, folder: Path, method: Mapping[str, object], name: str = "results.jsonl") -> None:
        self.folder = folder
        self.path = folder / name
        self.method: dict[str, object] = json.loads(json.dumps(method))
        self.finished: set[str] = set()  # a result with an error is not finished
        self._offsets: dict[str, int] = {}

    def __enter__(self) -> Self:
        with ExitStack() as stack:
            try:
                self.folder.mkdir(parents=True, exist_ok=True)
                stack.enter_context(FileLock(self.folder / ".lock", timeout=0))
                self.load()
                manifest = {"version": FORMAT_VERSION, "method": self.method}
                write_text(self.folder / MANIFEST, json.dumps(manifest, indent=2) + "\n")
                self.tidy()
            except Timeout as error:
                raise InputError(f"another run is writing to {self.folder}") from error
            except OSError as error:
                raise InputError(f"cannot write to {self.folder}: {error.strerror}") from error
            self._lock = stack.pop_all()
        return self

    def __exit__(self, *_: object) -> None:
        self._lock.close()

    def load(self) -> None:
        """Find the results so far, changing nothing. A line that a crash cut short is no result."""
        if self.path.is_file():
            with self.path.open("rb") as file:
                for line in file:
                    with suppress(ValueError, KeyError, TypeError):
                        self._note(json.loads(line), file.tell() - len(line))
        if (self.folder / MANIFEST).exists():
            self._check_manifest()
        elif self.path.is_file() and self.path.stat().st_size:
            raise InputError(f"{self.path} has no {MANIFEST} beside it; choose another --out")

    @property
    def ids(self) -> list[str]:
        return list(self._offsets)

    def clear(self) -> None:
        self.finished, self._offsets = set(), {}
        self.tidy()

    def add(self, result: Result) -> None:
        try:
            with self.path.open("ab") as file:
                offset = file.tell()
                file.write(json.dumps(result).encode() + b"\n")
                file.flush()
                os.fsync(file.fileno())  # a job that a power cut made us forget would be done twice
        except OSError as error:
            raise InputError(f"cannot write {self.path}: {error.strerror}") from error
        self._note(result, offset)

    def results(self, ids: Iterable[str]) -> Iterator[Result]:
        """The latest result of each of these jobs that has one."""
        return (json.loads(line) for _, line in self._lines(ids))

    def tidy(self, order: Iterable[str] = ()) -> None:
        """Leave one whole line for each job: those in `order` first, then the rest."""
        draft, offsets = self.path.with_name(f".{self.path.name}.part"), {}
        with draft.open("wb") as file:
            for id, line in self._lines(dict.fromkeys([*order, *self._offsets])):
                offsets[id] = file.tell()
                file.write(line.rstrip() + b"\n")
        draft.replace(self.path)
        self._offsets = offsets

    def _lines(self, ids: Iterable[str]) -> Iterator[tuple[str, bytes]]:
        if self._offsets:
            with self.path.open("rb") as file:
                for id in filter(self._offsets.__contains__, ids):
                    file.seek(self._offsets[id])
                    yield id, file.readline()

    def _note(self, result: Result, offset: int) -> None:
        if result["error"] is None:
            self.finished.add(result["id"])
        else:
            self.finished.discard(result["id"])
        self._offsets[result["id"]] = offset

    def _check_manifest(self) -> None:
        path = self.folder / MANIFEST
        try:
            manifest = json.loads(read_utf8(path))
            check_version(path, manifest["version"], FORMAT_VERSION)
            theirs = dict(manifest["method"])
        except (ValueError, KeyError, TypeError) as error:
            raise InputError(f"{path} is not the manifest of a run; choose another --out") from error
        changes = [
            f"{key} was {theirs.get(key)!r}, is now {self.method.get(key)!r}"
            for key in theirs | self.method
            if theirs.get(key) != self.method.get(key)
        ]
        if changes and self.finished:
            raise InputError(f"{self.folder} holds another run ({'; '.join(changes)}); choose another --out")
        if changes:
            self._offsets.clear()  # only failures, such as those of a mistyped model


@dataclass
class Run:
    ids: list[str] = field(default_factory=list)  # of the jobs met, in order, finished earlier or not
    errors: int = 0
    stopped: AgentError | None = None


async def run(
    jobs: Iterable[J],
    work: Work[J],
    journal: Journal,
    *,
    workers: int,
    total: int | None = None,
    label: str = "",
    place: Place = here,
) -> Run:
    """Do each job that `journal` has not finished. Inside `metered(limit)`, stop once the limit is spent."""
    state, todo, turn = Run(), iter(jobs), asyncio.Lock()

    async def worker(execute: Execute, advance: Callable[[int], None]) -> None:
        try:
            while not state.stopped:
                async with turn:  # the next job may lie gigabytes further on
                    if (job := await asyncio.to_thread(lambda: next(todo, None))) is None:
                        return
                    state.ids.append(job.id)
                if job.id not in journal.finished:
                    check_limits()
                    journal.add(await execute(job))
                    state.errors += job.id not in journal.finished
                advance(state.errors)
        except AgentError as error:  # the other workers finish what has been paid for
            state.stopped = state.stopped or error

    async with place(work, workers) as execute:
        with _progress(label, total) as advance:
            await map_concurrently(lambda _: worker(execute, advance), range(workers), workers)
    if state.stopped and not isinstance(state.stopped, LimitReached):
        raise state.stopped
    journal.tidy(state.ids)
    return state


@contextmanager
def _progress(label: str, total: int | None) -> Iterator[Callable[[int], None]]:
    if total == 1:  # nothing to show, and so no need to wait for the imports
        yield lambda _: None
        return
    from rich.console import Console
    from rich.progress import MofNCompleteColumn, Progress, TextColumn

    console = Console(stderr=True, markup=False, highlight=False)
    columns = (*Progress.get_default_columns(), MofNCompleteColumn(), TextColumn("{task.fields[errors]}"))
    bar = Progress(*columns, console=console, redirect_stdout=False, disable=not console.is_terminal)
    task, logged = bar.add_task(label, total=total, errors=""), time.monotonic()

    def advance(errors: int) -> None:
        nonlocal logged
        failed = f"({errors} failed)" if errors else ""
        bar.update(task, advance=1, errors=failed)
        done = int(bar.tasks[0].completed)
        if bar.disable and (done == total or time.monotonic() > logged + _LOG_SECONDS):
            console.print(f"{label} {done}/{total or '?'} {failed}".strip())
            logged = time.monotonic()

    with bar:
        yield advance
