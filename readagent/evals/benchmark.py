"""What a benchmark must bring, and how its items are sampled and attempted."""

import asyncio
import hashlib
from abc import ABC, abstractmethod
from collections.abc import Awaitable, Callable, Collection, Iterable, Mapping, Sequence
from contextlib import AbstractAsyncContextManager, AsyncExitStack
from dataclasses import dataclass
from pathlib import Path
from typing import Any, ClassVar, Generic

from readagent.cache import Cache
from readagent.engine import Engine, Medium
from readagent.errors import AgentError, InputError
from readagent.models.chat import ChatModel
from readagent.runner import ENDS_THE_RUN, J, Result
from readagent.settings import Settings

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

    unit: ClassVar[str]  # what its items are called; also the key of their number in the metrics
    breakdowns: ClassVar[Sequence[str]] = ()  # keys of a result to report by
    details: ClassVar[Mapping[str, Mapping[str, str]]] = {}  # further tables by title, each like `columns`
    cost: ClassVar[str]  # the metric of chat tokens for each item

    @property
    @abstractmethod
    def title(self) -> str: ...

    @property
    @abstractmethod
    def medium(self) -> Medium[Any]: ...

    @property
    @abstractmethod
    def columns(self) -> Mapping[str, str]:
        """The table's headings, each with the dotted path of its metric. The first is the headline."""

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


class Attempts(Generic[J]):
    """The runner's work: one benchmark, read in one way."""

    def __init__(
        self, benchmark: Benchmark[J], settings: Settings, cache: Cache, chat: type[ChatModel] = ChatModel
    ) -> None:
        self.benchmark, self.settings, self.cache, self.chat = benchmark, settings, cache, chat
        self._solve: Solve[J] | None = None
        self._starting = asyncio.Lock()
        self._resources = AsyncExitStack()

    async def __call__(self, job: J) -> Result:
        async with self._starting:
            self._solve = self._solve or await self._start()
        try:
            return self.benchmark.blank(job) | await self._solve(job)
        except ENDS_THE_RUN:
            raise
        except AgentError as error:
            return self.benchmark.blank(job) | {"error": str(error)}

    async def close(self) -> None:
        await self._resources.aclose()

    async def _start(self) -> Solve[J]:
        engine = Engine(self.settings, self.benchmark.medium, self.cache, self.chat)
        return await self._resources.enter_async_context(self.benchmark.solver(engine, self.chat))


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
        try:
            with path.open("rb") as file:
                digests.append(hashlib.file_digest(file, "sha256").digest())
        except OSError as error:
            raise InputError(f"cannot read {path}: {error.strerror}") from error
    return hashlib.sha256(b"".join(sorted(digests))).hexdigest()[:16]
