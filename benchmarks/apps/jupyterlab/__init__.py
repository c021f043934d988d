"""JupyterLab: a desktop in a page, with menu bars, context menus, a file tree, editors and notebooks."""

import itertools
import json
from collections.abc import Mapping, Sequence
from pathlib import Path

from benchmarks.apps.app import App, Records

_SETTINGS = "settings/@jupyterlab"
_CELLS = (
    ("markdown", "# Fuel for the trip"),
    ("code", "distance = 420\nlitres_per_100 = 6"),
    ("code", "print('scratch')"),
    ("code", "distance * litres_per_100 / 100"),
)


class JupyterLab(App):
    name = "jupyterlab"
    login_path = "/login"
    file_stores = ("files", "settings", "workspaces")

    @property
    def environment(self) -> Mapping[str, str]:
        folders = {
            "JUPYTER_CONFIG_DIR": "config",
            "JUPYTER_DATA_DIR": "data",
            "IPYTHONDIR": "ipython",
            "JUPYTERLAB_SETTINGS_DIR": "settings",
            "JUPYTERLAB_WORKSPACES_DIR": "workspaces",
        }
        return {variable: str(self.folder / name) for variable, name in folders.items()}

    def install(self) -> None:
        self.pip_install("jupyterlab~=4.4.0", "jupyter-lab")

    def configure(self) -> Sequence[object]:
        no_shell_or_quit = {"terminals_enabled": False, "quit_button": False}
        config = {
            "ServerApp": {"ip": "127.0.0.1", "port": self.port, "port_retries": 0, "root_dir": "files"}
            | no_shell_or_quit,
            "IdentityProvider": {"token": self.password},
            "FileContentsManager": {"delete_to_trash": False},
        }
        self._write("config/jupyter_server_config.json", json.dumps(config))
        offline = (
            "--LabApp.extension_manager=readonly",
            "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
        )
        return [self.installed / "bin/jupyter-lab", "--no-browser", "--allow-root", *offline]

    def seed(self) -> None:
        for name in ("workspaces", "files/done"):
            (self.folder / name).mkdir(parents=True)
        self._write(
            f"{_SETTINGS}/apputils-extension/notification.jupyterlab-settings", '{"fetchNews": "false"}'
        )
        self._write("files/todo.txt", "Book the ferry\nRenew the permit\n")
        self._write("files/server.cfg", "host = alpha\nport = 8080\nbackup_host = alpha\n")
        for name in ("agenda", "agenda-old", "ideas", "minutes", "scratch-1", "scratch-2"):
            self._write(f"files/notes/{name}.txt", f"These are the {name} notes.\n")
        for name, price in (("north", 1840), ("south", 1795), ("west", 1910)):
            self._write(f"files/quotes/{name}.txt", f"Carrier: {name}\nPrice: {price} EUR\n")
        for number, van in zip(range(1, 71), itertools.cycle(("red", "blue", "green", "blue", "red", "red"))):
            self._write(f"files/trips/{number:02}-{van}.csv", f"stop,km\ndepot,{number * 13 % 97}\n")
        cells: list[dict[str, object]] = [
            {"id": f"cell-{number}", "cell_type": kind, "source": source, "metadata": {}}
            | ({"outputs": [], "execution_count": None} if kind == "code" else {})
            for number, (kind, source) in enumerate(_CELLS)
        ]
        metadata = {"kernelspec": {"name": "python3", "display_name": "Python 3"}}
        notebook = {"nbformat": 4, "nbformat_minor": 5, "metadata": metadata, "cells": cells}
        self._write("files/fuel.ipynb", json.dumps(notebook))

    def reset(self) -> None:
        with self.client() as client:
            client.headers["Authorization"] = f"token {self.password}"
            for session in client.get("/api/sessions").json():
                client.delete(f"/api/sessions/{session['id']}")
        super().reset()

    def records(self) -> Records:
        files, records = self.folder / "files", {}
        for path in sorted(files.rglob("*")):
            if ".ipynb_checkpoints" not in path.parts:
                records[path.relative_to(files).as_posix()] = _fields(path)
        for path in (self.folder / _SETTINGS).glob("apputils-extension/themes.*"):
            records["theme"] = _fields(path)
        return records

    def _write(self, name: str, text: str) -> None:
        (self.folder / name).parent.mkdir(parents=True, exist_ok=True)
        (self.folder / name).write_text(text)


def _fields(path: Path) -> dict[str, str]:
    if path.is_dir():
        return {}
    if path.suffix != ".ipynb":
        return {"text": path.read_text()}
    cells = json.loads(path.read_text())["cells"]
    sources = [f"{cell['cell_type']}: {''.join(cell['source'])}" for cell in cells if cell["source"]]
    outputs = [
        "".join(
            output.get("text") or output.get("data", {}).get("text/plain") or output.get("ename", "")
        ).strip()
        for cell in cells
        for output in cell.get("outputs", ())
    ]
    return {"cells": "\n".join(sources), "outputs": "\n".join(outputs)}
