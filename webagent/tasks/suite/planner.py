"""From what the user named to a list of jobs, all checked before any browser starts."""

import logging
import re
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any
from urllib.parse import quote, urljoin, urlsplit

from pydantic import TypeAdapter, ValidationError

from readagent.csv_files import column_key
from readagent.errors import AgentError, InputError
from readagent.files import files_under
from webagent.browser.guards.hosts import origin_of
from webagent.browser.guards.secrets import Secrets
from webagent.browser.launching.sources import as_url, is_file
from webagent.browser.settings import CONTEXT_OPTIONS, BrowserSettings
from webagent.targets.data import fill, names_in
from webagent.tasks.files.rows import read_rows
from webagent.tasks.files.steps import TaskStep
from webagent.tasks.files.taskfile import Task, TaskFile
from webagent.tasks.files.yaml_source import suggestion
from webagent.tasks.replay.recording import SUFFIX
from webagent.tasks.suite.jobs import Job
from webagent.tasks.suite.online_mind2web import read_list
from webagent.tasks.suite.options import ScriptOptions

log = logging.getLogger(__name__)

_BROWSER_TYPES: dict[str, Any] = {  # of the options that are not just text
    "viewport": str | dict[str, str],
    "extra_http_headers": str | list[str] | dict[str, str],
    "permissions": str | list[str],
    "trace": bool,
    "video": bool,
}


@dataclass
class Planner:
    options: ScriptOptions
    browsing: BrowserSettings
    url: str | None  # replaces the files' own
    serve: Callable[[Path], str]
    _ids: set[str] = field(default_factory=set)
    _setups: dict[tuple[Path, str], Job] = field(default_factory=dict)

    def plan(self, paths: Sequence[Path]) -> list[Job]:
        lists = [path for path in paths if path.suffix.lower() == ".json"]
        found = [file for path in paths if path not in lists for file in _files(path)]
        files = [self._load(path) for path in {path.resolve(): path for path in found}.values()]
        setups = {file.setup: self._load(file.setup) for file in files if file.setup}
        for setup in setups.values():
            if setup.setup:
                raise setup.source.mistake(("setup",), "a setup file cannot have a setup of its own")
        everything = [*files, *setups.values()]
        included = {other.path.resolve() for file in everything for other in file.included}
        files = [file for file in files if file.path.resolve() not in {*setups, *included}]
        used = {name for file in everything for _, name in file.placeholders()}
        if unused := sorted(self.options.variables.keys() - used):
            log.warning("warning: no task uses --var %s", ", ".join(unused))
        chosen = [file for file in files if self.options.selects(file.task.tags)]
        jobs = [job for file in chosen for job in self._jobs(file, setups, used)]
        return jobs + [job for path in lists for job in self._listed(path)]

    def _load(self, path: Path) -> TaskFile:
        """--encoding is about the data file, where there is one."""
        file, encoding = TaskFile.load(path), self.options.encoding
        has_data = self.options.data or file.task.data
        return TaskFile.load(path, encoding) if encoding and not has_data else file

    def _jobs(self, file: TaskFile, setups: dict[Path, TaskFile], used: Collection[str]) -> Iterator[Job]:
        if not any(step.expect for step in file.task.all_steps):
            log.warning("warning: %s has no `expect`, so it passes whenever its actions land", file.path)
        for number, row in enumerate(self.rows(file, used), 1):
            job = self._job(file, f"{file.path.stem}-{number}" if row else file.path.stem, row, self.url)
            if row and not names_in(job.title):
                job = replace(job, title=f"{job.title} (row {number})")
            yield replace(job, setup=self._setup(setups[file.setup], file, job)) if file.setup else job

    def rows(self, file: TaskFile, used: Collection[str]) -> list[dict[str, str]]:
        """`used` names the variables of all the files, which may share one data file."""
        path = self.options.data or (file.path.parent / file.task.data if file.task.data else None)
        if path is None:
            return [{}]
        names = {name for _, name in file.placeholders()} - self._secrets(file)
        data = read_rows(path, names, self.options.encoding)
        idle = [title for title in data.unused if column_key(title) not in map(column_key, used)]
        defaults = (names & file.task.vars.keys()) - {*data.rows[0], *self.options.variables}
        defaults &= set(names_in(" ".join(map(str, file.task.all_steps))))
        if idle and defaults:
            name = min(defaults)
            raise InputError(
                f"{path}: nothing uses the column `{'`, `'.join(idle)}`, while {{{{{name}}}}} would be "
                f'"{file.task.vars[name]}" in every row; name a column {name}, or give --var {name}=VALUE'
            )
        return data.rows

    def _setup(self, setup: TaskFile, file: TaskFile, job: Job) -> Job:
        """One job for each site that it is used on. --url moves it too, unless it is on another site."""
        own, theirs = (fill(f.task.url or "", job.variables) for f in (setup, file))
        on_two_sites = "://" in theirs and origin_of(own) != origin_of(theirs)
        elsewhere = "://" in own and (not self.url or on_two_sites)
        url = None if elsewhere or (setup.served and not self.url) else origin_of(job.url)
        if not own and not setup.served:
            url = job.url
        key = (setup.path, origin_of(url or ""))
        if key not in self._setups:
            self._setups[key] = replace(self._job(setup, f"setup-{setup.path.stem}", {}, url), is_setup=True)
        return self._setups[key]

    def _job(self, file: TaskFile, id: str, row: dict[str, str], url: str | None) -> Job:
        task, given = file.task, self.options.variables | row
        variables = task.vars | given
        file.check_names(variables, self._secrets(file))
        place, mark, query = (task.url or "").partition("?")
        if empty := [name for name in names_in(place) if name in row and not row[name]]:
            raise file.source.mistake(("url",), f"{{{{{empty[0]}}}}} is empty for {id}, so it names no page")
        quoted = {name: quote(value, safe="") for name, value in variables.items()}
        start = self._start(file, fill(place, variables) + mark + fill(query, quoted), url)
        title, browsing = task.name or file.path.stem, self._browsing(file, start)
        return Job(self._id(id), title, task, start, browsing, self.url, given, file.path, is_row=bool(row))

    def _browsing(self, file: TaskFile, start: str) -> BrowserSettings:
        """The command's options, and what the file adds. No file can widen --allow."""
        task, given = file.task, self.with_own_options(file)
        additions: dict[str, tuple[str, Any]] = {
            "secrets": ("secret", (*given.secret, *task.secrets)),
            "totp": ("totp", (*given.totp, *task.totp)),
            "upload": ("upload", (*given.upload, *(file.path.parent / name for name in task.upload))),
            "allow": ("allow", given.allow or filter(None, task.allow and (*task.allow, origin_of(start)))),
        }
        for key, (option, value) in additions.items():
            try:
                given = replace(given, **{option: value})
                Secrets(given.secret, start, given.totp)  # one that is not set stops the suite now
            except AgentError as error:
                raise (file.source.mistake((key,), str(error)) if getattr(task, key) else error) from None
        return given

    def with_own_options(self, file: TaskFile) -> BrowserSettings:
        """Those under `browser:`, where the command does not say otherwise."""
        given = self.browsing
        for name, value in file.task.browser.items():
            trail = ("browser", name)
            try:
                if name not in CONTEXT_OPTIONS:
                    raise InputError(f"unknown key `{name}`; {suggestion(name, [*CONTEXT_OPTIONS])}")
                typed = TypeAdapter(_BROWSER_TYPES.get(name, str)).validate_python(value)
                is_given = getattr(given, "basic_auth" if name == "http_credentials" else name)
                given = given if is_given else replace(given, **{name: typed})
            except ValidationError as error:
                raise file.source.mistake(trail, f"`{name}`: {error.errors()[0]['msg']}") from None
            except InputError as error:
                raise file.source.mistake(trail, str(error)) from None
        return given

    def _start(self, file: TaskFile, own: str, given: str | None) -> str:
        """A bare origin moves the file's own path there; any other URL replaces it."""
        is_whole = bool(own) and not own.startswith("/") and (not file.served or "://" in own)
        try:
            if is_whole:
                own = as_url(str(file.path.parent / own) if is_file(file.path.parent / own) else own)
            if given is None:
                if not (is_whole or file.served):
                    raise InputError("say where to start: a whole `url:`, `serve:` or --url")
                return urljoin(self.serve(file.served), own) if file.served else own
            if urlsplit(given).path.strip("/") or urlsplit(given).query or own.startswith("file:"):
                return given
            return urljoin(given, urlsplit(own)._replace(scheme="", netloc="").geturl())
        except (InputError, ValueError, OSError) as error:
            raise file.source.mistake(("url",), str(error)) from error

    def _secrets(self, file: TaskFile) -> set[str]:
        bindings = (*file.task.secrets, *self.browsing.secret, *file.task.totp, *self.browsing.totp)
        return {binding.partition("@")[0] for binding in bindings}

    def _listed(self, path: Path) -> Iterator[Job]:
        for id, goal, site in () if path.name.endswith(SUFFIX) else read_list(path):
            task, url = Task(steps=[TaskStep(goal=goal)]), self.url or site
            yield Job(self._id(id), goal, task, url, self.browsing, self.url, {})

    def _id(self, name: str) -> str:
        """A folder's name that stays inside --out, and is no other job's on any file system."""
        id = base = re.sub(r"[^\w-]+", "-", name).strip("-")[:60] or "task"
        number = 1
        while id.casefold() in self._ids:
            id = f"{base}_{(number := number + 1)}"
        self._ids.add(id.casefold())
        return id


def _files(path: Path) -> list[Path]:
    files = files_under(path, ".yaml", ".yml") if path.is_dir() else [path]
    if not files:
        raise InputError(f"{path} holds no .yaml file")
    return files
