"""What it takes to install, seed, serve and reset a real app on loopback."""

import hashlib
import inspect
import os
import secrets
import shutil
import socket
import sqlite3
import subprocess
import sys
import time
from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import ClassVar, Self
from urllib.parse import urljoin

import httpx2
from bs4 import BeautifulSoup
from filelock import FileLock
from platformdirs import user_cache_path

from readagent.errors import SetupError
from webagent.browser.launching.state import State

USER = "admin"
START_SECONDS = 180

Records = dict[str, dict[str, str]]  # what an app has stored: the fields of each thing, by its name


class App(ABC):
    """One copy of an app, with its data in `folder`."""

    name: ClassVar[str]
    login_path: ClassVar[str]
    databases: ClassVar[Sequence[str]] = ()  # SQLite files in `folder`; `records` reads the first
    file_stores: ClassVar[Sequence[str]] = ()  # folders in `folder` that a job may change

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        with socket.create_server(("127.0.0.1", 0)) as unused:
            self.port = unused.getsockname()[1]
        self.url = f"http://127.0.0.1:{self.port}"
        self.installed = user_cache_path("real-apps") / self.name
        self.login: State = {}

    @abstractmethod
    def install(self) -> None:
        """Install the program unless it is there, or raise a SetupError that says what is missing."""

    @abstractmethod
    def seed(self) -> None:
        """Fill the empty folder. It is copied for each later start, so it must hold no port or path."""

    @abstractmethod
    def configure(self) -> Sequence[object]:
        """Write whatever depends on the port and folder, and return the command that serves the app."""

    @classmethod
    def sources(cls) -> Path:
        """The folder of this app's flows, outcomes and goals."""
        return Path(inspect.getfile(cls)).parent

    @property
    def password(self) -> str:
        return (self.folder / "password").read_text()

    @property
    def environment(self) -> Mapping[str, str]:
        return {}

    @classmethod
    @contextmanager
    def started(cls) -> Iterator[Self]:
        """A freshly seeded copy that is running, with the administrator's cookies in `login`."""
        with TemporaryDirectory(prefix=f"{cls.name}-", ignore_cleanup_errors=True) as scratch:
            app = cls(Path(scratch, "live"))
            app._copy_seed()
            with app.serving():
                app.login = app._sign_in()
                app._copy_data(app.folder, Path(scratch, "fresh"))  # after signing in, which is stored too
                yield app

    def reset(self) -> None:
        """Put back the seeded data under the running server."""
        self._copy_data(self.folder.with_name("fresh"), self.folder)

    @contextmanager
    def serving(self) -> Iterator[None]:
        log = self.folder.with_name("server.log")
        with log.open("w") as output:
            server = subprocess.Popen(
                [str(word) for word in self.configure()],
                cwd=self.folder,
                env={**os.environ, **self.environment},
                stdin=subprocess.DEVNULL,
                stdout=output,
                stderr=output,
            )
        try:
            deadline = time.monotonic() + START_SECONDS
            while not self._answers():
                if server.poll() is not None or time.monotonic() > deadline:
                    raise SetupError(f"{self.name} did not start: {_last_line(log.read_text())}")
                time.sleep(0.2)
            yield
        finally:
            server.terminate()
            server.wait()

    def run(self, *command: object) -> str:
        """The output of a program, run in the app's folder."""
        words = [str(word) for word in command]
        if not shutil.which(words[0]):
            raise SetupError(f"{self.name} needs {words[0]}, which is not installed")
        environment = {**os.environ, **self.environment}
        done = subprocess.run(words, cwd=self.folder, env=environment, capture_output=True, text=True)
        if done.returncode:
            raise SetupError(f"{self.name}: {words[0]} failed: {_last_line(done.stderr or done.stdout)}")
        return done.stdout

    def pip_install(self, requirement: str, program: str) -> None:
        """Into an environment of the app's own, unless `program` is there already."""
        if not (self.installed / "bin" / program).exists():
            self.run(sys.executable, "-m", "venv", "--clear", "--without-pip", self.installed)
            pip = (sys.executable, "-m", "pip", "--python", self.installed / "bin/python")
            self.run(*pip, "install", "--quiet", "--no-compile", requirement)

    def client(self) -> httpx2.Client:
        return httpx2.Client(base_url=self.url, timeout=START_SECONDS, follow_redirects=True, trust_env=False)

    def records(self) -> Records:
        """What a person would mind being changed: the rows of records.sql, named by their first column.

        Empty fields and zeros are left out.
        """
        statements = (self.sources() / "records.sql").read_text()
        records: Records = {}
        with closing(sqlite3.connect(self.folder / self.databases[0], timeout=30)) as database:
            database.row_factory = sqlite3.Row
            for statement in statements.split(";"):
                for row in database.execute(statement):
                    name = row[0]
                    while name in records:  # a thing that was made twice must not pass for one
                        name += " again"
                    records[name] = {field: str(row[field]) for field in row.keys()[1:] if row[field]}
        return records

    def _copy_seed(self) -> None:
        """Seeding takes up to a minute, so its result is kept for as long as its code is the same."""
        code = b"".join(path.read_bytes() for path in sorted(self.sources().rglob("*.py")))
        kept = self.installed.with_name("seeded") / f"{self.name}-{hashlib.sha256(code).hexdigest()[:12]}"
        kept.parent.mkdir(0o700, parents=True, exist_ok=True)
        self.folder.mkdir()
        with FileLock(kept.with_name(f"{self.name}.lock")):
            self.install()
            if not kept.exists():
                (self.folder / "password").write_text(secrets.token_hex(12))
                self.seed()
                draft = kept.with_suffix(".part")
                shutil.rmtree(draft, ignore_errors=True)
                shutil.copytree(self.folder, draft, symlinks=True).rename(kept)
        shutil.rmtree(self.folder)
        shutil.copytree(kept, self.folder, symlinks=True)

    def _copy_data(self, source: Path, target: Path) -> None:
        for name in self.file_stores:
            shutil.rmtree(target / name, ignore_errors=True)
            shutil.copytree(source / name, target / name, dirs_exist_ok=True)
        for name in self.databases:  # SQLite's backup is safe while the server has the file open
            (target / name).parent.mkdir(parents=True, exist_ok=True)
            with (
                closing(sqlite3.connect(source / name)) as old,
                closing(sqlite3.connect(target / name)) as new,
            ):
                old.backup(new)

    def _answers(self) -> bool:
        with suppress(httpx2.TransportError), self.client() as client:
            return client.get(self.login_path).is_success
        return False

    def _sign_in(self) -> State:
        """Over plain HTTP, so that no measure depends on the agent's getting past the login page."""
        with self.client() as client:
            page = client.get(self.login_path)
            form = BeautifulSoup(page.text, "lxml").select("form:has([type=password])")[0]
            typed = {"text": USER, "password": self.password}
            fields = {
                str(field["name"]): typed.get(str(field.get("type", "text")), str(field.get("value", "")))
                for field in form.select("input[name]:not([type=checkbox])")
            }
            answer = client.post(urljoin(str(page.url), str(form.get("action", ""))), data=fields)
            if not answer.history:
                raise SetupError(f"{self.name} refused its own administrator's password")
            cookies = [
                {"name": cookie.name, "value": cookie.value, "domain": "127.0.0.1", "path": "/"}
                for cookie in client.cookies.jar
            ]
        return {"cookies": cookies, "origins": []}


def _last_line(output: str) -> str:
    return output.strip().rpartition("\n")[2]
