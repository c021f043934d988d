"""The flows and goals that lie beside each app's code, and the running apps that they are done on."""

import asyncio
from collections import defaultdict
from collections.abc import AsyncIterator, Sequence
from contextlib import ExitStack, asynccontextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar

import yaml
from pydantic import ConfigDict, TypeAdapter

from benchmarks.apps.app import App
from benchmarks.apps.gitea import Gitea
from benchmarks.apps.jupyterlab import JupyterLab
from benchmarks.apps.mediawiki import MediaWiki
from benchmarks.apps.outcomes import Changes
from benchmarks.apps.wagtail import Wagtail
from readagent.errors import InputError
from readagent.evals.benchmark import fingerprint

APPS: dict[str, type[App]] = {app.name: app for app in (Gitea, Wagtail, JupyterLab, MediaWiki)}

_CHANGES: TypeAdapter[Changes] = TypeAdapter(Changes, config=ConfigDict(coerce_numbers_to_str=True))


@dataclass(frozen=True)
class AppJob:
    app: str
    name: str
    changes: Changes

    @property
    def id(self) -> str:
        return f"{self.app}/{self.name}"


@dataclass(frozen=True)
class Flow(AppJob):
    file: Path


@dataclass(frozen=True)
class Goal(AppJob):
    text: str
    url: str  # a path on the app
    answer: str | None


J = TypeVar("J", bound=AppJob)


def all_flows() -> list[Flow]:
    return [
        Flow(app, name, _CHANGES.validate_python(changes), APPS[app].sources() / f"flows/{name}.yaml")
        for app in APPS
        for name, changes in _read(app, "outcomes.yaml").items()
    ]


def all_goals() -> list[Goal]:
    """A goal has an `answer`, `changes` of its own, or the changes of the `flow` that does the same job."""
    flows, goals = {flow.id: flow for flow in all_flows()}, []
    for app in APPS:
        for name, goal in _read(app, "goals.yaml").items():
            changes = flows[f"{app}/{goal['flow']}"].changes if "flow" in goal else goal.get("changes", {})
            checked = _CHANGES.validate_python(changes)
            goals.append(Goal(app, name, checked, goal["goal"], goal["url"], goal.get("answer")))
    return goals


def chosen(jobs: Sequence[J], names: Sequence[str]) -> list[J]:
    """Those named as APP or APP/JOB. No names means all."""
    for name in names:
        if not any(name in (job.app, job.id) for job in jobs):
            known = [job.id for job in jobs if job.app == name.partition("/")[0]] or list(APPS)
            raise InputError(f"there is no {name!r}; choose from {', '.join(known)}")
    return [job for job in jobs if not names or job.app in names or job.id in names]


def data_fingerprint() -> str:
    return fingerprint(sorted(Path(__file__).parent.rglob("*.yaml")))


class AppPool:
    """Running apps. Each serves one job at a time, so that a check sees the work of that job alone."""

    def __init__(self) -> None:
        self._idle: defaultdict[str, list[App]] = defaultdict(list)
        self._running = ExitStack()

    @asynccontextmanager
    async def fresh(self, name: str) -> AsyncIterator[App]:
        if self._idle[name]:
            app = self._idle[name].pop()
            await asyncio.to_thread(app.reset)
        else:  # not in a thread: a server that was still starting at Ctrl-C would be left running
            app = self._running.enter_context(APPS[name].started())
        try:
            yield app
        finally:
            self._idle[name].append(app)

    def close(self) -> None:
        self._running.close()


def _read(app: str, name: str) -> dict[str, Any]:
    path = APPS[app].sources() / name
    return dict(yaml.safe_load(path.read_text("utf-8"))) if path.exists() else {}
