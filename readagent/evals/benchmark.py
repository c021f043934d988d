"""What a benchmark must bring, and how its items are sampled and attempted."""

import hashlib
from abc import ABC, abstractmethod
from collections.abc import Awaitable, Callable, Collection, Iterable, Mapping, Sequence
from contextlib import AbstractAsyncContextManager
from dataclasses import dataclass
from pathlib import Path
from typing import Any, ClassVar, Generic, TypeVar

from readagent.cache import Cache
from readagent.engine import Engine, Medium
from readagent.files import trying_to
from readagent.models.chat import ChatModel
from readagent.runner import Job, Result
from readagent.settings import Settings

J = TypeVar("J", bound=Job)
Metrics = dict[str, Any]
Solve = Callable[[J], Awaitable[Result]]


@dataclass(frozen=True)
class Item:
    """A job, before its data is loaded."""

    id: str
    task: str  # sampled, and scored, only as a whole
    document: str = ""  # paginated and gisted once for all its items


@dataclass(frozen=True)
class Miss:
    kind: str
    title: str
    facts: Mapping[str, str]


class Benchmark(ABC, Generic[J]):
    """An adapter. It is pickled to wherever the jobs run, so it holds paths and options, never data."""

    title: str
    medium: ClassVar[Medium[Any]]
    unit: ClassVar[str]  # what its items are called; also the key of their number in the metrics
    columns: ClassVar[Mapping[str, str]]  # the table's headings, each with the dotted path of its metric
    details: ClassVar[Mapping[str, Mapping[str, str]]] = {}  # further tables by title, each like `columns`
    breakdowns: ClassVar[Sequence[str]] = ()  # keys of a result to report by

    @property
    def cost(self) -> str:
        """The metric of chat tokens for each item."""
        return f"tokens_per_{self.unit.removesuffix('s')}"

    @abstractmethod
    def method(self) -> Mapping[str, object]:
        """Whatever, besides the reader's settings, would make two runs unlike."""

    @abstractmethod
    def items(self) -> Iterable[Item]:
        """Every item, in the order of `jobs`. Bad data fails here, before anything is spent."""

    @abstractmethod
    def jobs(self, ids: Collection[str]) -> Iterable[J]: ...

    @abstractmethod
    def blank(self, job: J) -> Result:
        """The result of a job that got no answer."""

    @abstractmethod
    def solver(self, engine: Engine[Any], chat: type[ChatModel]) -> AbstractAsyncContextManager[Solve[J]]:
        """What answers and scores jobs in one process. Any further model that it needs is a `chat`."""

    @abstractmethod
    def measure(self, results: Sequence[Result]) -> Metrics: ...

    @abstractmethod
    def miss(self, result: Result) -> Miss | None: ...

    def start(
        self, settings: Settings, cache: Cache, chat: type[ChatModel] = ChatModel
    ) -> AbstractAsyncContextManager[Solve[J]]:
        return self.solver(Engine(settings, self.medium, cache, chat), chat)


def sample(items: Sequence[Item], limit: int | None, seed: int | None) -> list[Item]:
    """The items of `limit` whole tasks, in their order. A larger limit keeps every task of a smaller one."""
    tasks = list(dict.fromkeys(item.task for item in items))
    if seed is not None:
        tasks.sort(key=lambda task: hashlib.sha256(f"{seed} {task}".encode()).digest())
    chosen = set(tasks[:limit])
    return [item for item in items if item.task in chosen]


def fingerprint(files: Iterable[Path]) -> str:
    """Changes with the content of these files, but not with their names or order."""
    digests = []
    for path in files:
        with trying_to("read", path), path.open("rb") as file:
            digests.append(hashlib.file_digest(file, "sha256").digest())
    return hashlib.sha256(b"".join(sorted(digests))).hexdigest()[:16]
