"""Gitea: a code forge, with drop-down menus, modal dialogs and a code editor."""

import base64
import itertools
import shutil
from collections.abc import Mapping, Sequence

from benchmarks.apps.app import USER, App, Records
from readagent.errors import SetupError

_CONFIG = """\
WORK_PATH = {folder}
; Or it would not start in a container.
I_AM_BEING_UNSAFE_RUNNING_AS_ROOT = true
[server]
HTTP_ADDR = 127.0.0.1
HTTP_PORT = {port}
ROOT_URL = http://127.0.0.1:{port}/
DISABLE_SSH = true
OFFLINE_MODE = true
[database]
DB_TYPE = sqlite3
SQLITE_JOURNAL_MODE = WAL
[security]
INSTALL_LOCK = true
DISABLE_WEBHOOKS = true
[service]
DISABLE_REGISTRATION = true
[cron.update_checker]
ENABLED = false
; Nothing may outlive a reset in a cache or an index.
[cache]
ITEM_TTL = -1
[indexer]
ISSUE_INDEXER_TYPE = db
[queue]
TYPE = channel
"""
_PEOPLE = ("ann", "joann", "omar")
_LABELS = {"bug": "#d73a4a", "feature": "#0e8a16", "docs": "#0075ca", "urgent": "#ff9900", "stale": "#888888"}
_PARTS = ("Map", "Timetable", "Tickets", "Alerts", "Fares", "Accounts", "Journey planner", "Station page")
_FAULTS = ("shows stale data", "should work offline", "lacks a help page", "breaks on small screens")
_FILES = {
    "config.toml": 'name = "transit"\ntimeout = 30\nretries = 3\n',
    "NOTES.txt": "Left over from the first sprint.\n",
}


class Gitea(App):
    name = "gitea"
    login_path = "/user/login"
    databases = ("data/gitea.db",)
    file_stores = ("data/gitea-repositories",)

    @property
    def environment(self) -> Mapping[str, str]:
        return {"HOME": str(self.folder)} if (self.folder / "app.ini").exists() else {}

    def install(self) -> None:
        if (self.installed / "bin/gitea").exists():
            return
        if not shutil.which("micromamba"):
            raise SetupError(
                f"Gitea is missing: install micromamba, or put Gitea 1.25 at {self.installed / 'bin/gitea'}"
            )
        self.run("micromamba", "create", "-yq", "-p", self.installed, "-c", "conda-forge", "gitea=1.25")

    def configure(self) -> Sequence[object]:
        (self.folder / "app.ini").write_text(_CONFIG.format(folder=self.folder, port=self.port))
        return [self.installed / "bin/gitea", "--config", self.folder / "app.ini", "web"]

    def seed(self) -> None:
        *gitea, _ = self.configure()
        self.run(*gitea, "migrate")
        account = ("--username", USER, "--password", self.password, "--email", "admin@example.test")
        self.run(*gitea, "admin", "user", "create", "--admin", "--must-change-password=false", *account)
        with self.serving(), self.client() as client:
            client.auth = (USER, self.password)
            token = client.post(f"/api/v1/users/{USER}/tokens", json={"name": "seed", "scopes": ["all"]})
            client.auth = ("", token.json()["sha1"])  # a password would be hashed for every request
            for method, path, body in self._seed_requests():
                client.request(method, f"/api/v1/{path}", json=body).raise_for_status()

    def records(self) -> Records:
        records = super().records()
        for repository in sorted((self.folder / self.file_stores[0]).glob("*/*.git")):
            git = ("git", "--git-dir", repository)
            for branch in self.run(*git, "branch", "--format=%(refname:short)").split():
                paths = self.run(*git, "ls-tree", "-r", "--name-only", branch).splitlines()
                files = {path: self.run(*git, "show", f"{branch}:{path}") for path in paths}
                records[f"branch {repository.stem}/{branch}"] = files
        return records

    def _seed_requests(self) -> list[tuple[str, str, Mapping[str, object]]]:
        repository = f"repos/{USER}/transit"
        requests: list[tuple[str, str, Mapping[str, object]]] = []

        def post(path: str, **body: object) -> None:
            requests.append(("POST", path, body))

        for name in ("transit", "transit-docs", "prototype"):
            post("user/repos", name=name, auto_init=True, readme="Default")
        for name in _PEOPLE:
            post("admin/users", username=name, email=f"{name}@example.test", password=self.password)
            requests.append(("PUT", f"{repository}/collaborators/{name}", {"permission": "write"}))
        for name, colour in _LABELS.items():
            post(f"{repository}/labels", name=name, color=colour)
        for title in ("Spring release", "Autumn release"):
            post(f"{repository}/milestones", title=title)
        for path, text in _FILES.items():
            post(f"{repository}/contents/{path}", content=base64.b64encode(text.encode()).decode())
        for number, (part, fault) in enumerate(itertools.product(_PARTS, _FAULTS)):
            post(
                f"{repository}/issues",
                title=f"{part} {fault}",
                body=f"Reported by {number * 7 % 23 + 2} riders.",
                labels=[number % 4 % 3 + 1, *([4] if number % 5 == 0 else [])],
                assignees=[_PEOPLE[number % 7 % 3]] if number % 3 == 0 else [],
                milestone=1 if number % 6 == 1 else 0,
            )
        return requests
