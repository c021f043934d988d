"""A replayed task against a plain Playwright script of the same steps: whole processes, and the steps alone.

python -m benchmarks.replay [RUNS]
"""

import asyncio
import json
import os
import subprocess
import sys
import time
from contextlib import closing
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from tests.webagent.apps.django_admin import PASSWORD, Admin
from webagent.browser.launching.install import ensure_browser
from webagent.browser.launching.serving import serve

HERE = Path(__file__).parent
ADMIN_TASK = """
secrets: [ADMIN_PASSWORD]
steps:
  - do: Type "librarian" into Username
  - do: Type "{{ADMIN_PASSWORD}}" into Password
  - do: Click "Log in"
  - do: Click "Books"
  - do: Click "Volume 7"
  - do: Select "Poetry" from Genre
  - do: Type "1855-07-04" into Published
  - do: Click "Save"
  - expect: {text: was changed successfully}
"""


def timed(*command: str | Path) -> tuple[float, str]:
    started = time.perf_counter()
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    if done.returncode:
        sys.exit(done.stdout + done.stderr)
    return time.perf_counter() - started, done.stdout


def compare(task: Path, url: str, browser: str, runs: int) -> str:
    webagent = Path(sys.executable).with_name("webagent")
    replay = (webagent, "run", task, "--url", url, "--out", task.with_suffix(""), "--frozen", "--json")
    timed(*replay)  # records it
    ours, plain = [], []
    for _ in range(runs):  # in turns, so that both meet the same load
        seconds, output = timed(*replay)
        steps = json.loads(output)["steps"]
        assert {step["mode"] for step in steps if step["ref"]} == {"replayed"}
        ours.append((seconds, sum(step["seconds"] for step in steps)))
        seconds, output = timed(sys.executable, HERE / "replay_plain.py", task.stem, browser, url)
        plain.append((seconds, float(output)))
    rows = []
    for index, part in enumerate(("whole process", "steps alone")):
        one, other = (median(run[index] for run in side) for side in (ours, plain))
        rows.append(f"| {task.stem}, {part} | {one:.2f} s | {other:.2f} s | {one / other:.2f} |")
    return "\n".join(rows)


def main(runs: int = 7) -> None:
    os.environ["ADMIN_PASSWORD"] = PASSWORD
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # an installed package is compiled
    browser = asyncio.run(ensure_browser())
    print("| Task | Replay | Plain script | Ratio |\n| --- | ---: | ---: | ---: |")
    with (
        TemporaryDirectory() as name,
        serve(HERE.parent / "tasks/site") as shop,
        closing(Admin(name)) as admin,
    ):
        folder = Path(name)
        demo = (HERE.parent / "tasks/demo.yaml").read_text("utf-8")
        (folder / "shop.yaml").write_text(demo.replace("serve: site/", ""), "utf-8")
        (folder / "admin.yaml").write_text(ADMIN_TASK, "utf-8")
        print(compare(folder / "shop.yaml", shop, browser, runs))
        print(compare(folder / "admin.yaml", admin.url, browser, runs))


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
