"""--ray, on a Ray instance of our own that keeps to loopback and reports nothing."""

import json
import os
import socket
import subprocess
import sys
from pathlib import Path
from secrets import token_hex

import pytest

from readagent.errors import SetupError
from readagent.workers import workplace
from tests.commands import ROOT, run
from tests.webagent.tasks.running import modes, webagent_run, write
from webagent.browser.launching.install import ensure_browser

# Without clusters, Ray takes 127.0.0.1 for its address instead of looking for the machine's.
LOOPBACK = {"RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0", "RAY_USAGE_STATS_ENABLED": "0"}
LOOPBACK |= {"RAY_AUTH_MODE": "token", "RAY_AUTH_TOKEN": token_hex(32)}
HEAD = """
import ray, sys
ray.init("local", num_cpus=0, include_dashboard=False, object_store_memory=10**8, log_to_driver=False)
print(ray.get_runtime_context().gcs_address, flush=True)
sys.stdin.read()
"""


@pytest.fixture(scope="module")
async def address(tmp_path_factory):
    home = tmp_path_factory.mktemp("ray")
    # Even with statistics off, Ray asks the clouds' metadata addresses where it runs, unless this file says.
    (home / "ray_bootstrap_config.yaml").write_text("provider: {type: local}")
    own = {"HOME": str(home), "WEBAGENT_CACHE": str(home), "WEBAGENT_BROWSER": await ensure_browser()}
    env = {"XDG_CACHE_HOME": str(Path.home() / ".cache")} | os.environ | LOOPBACK | own
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-c", HEAD], env=env, text=True, **pipes) as head:
        found = head.stdout.readline().strip()
        assert found.startswith("127.0.0.1:")
        yield found


def test_task_files_give_the_same_results(address, command, tmp_path, site):
    site.add("/login", "<input aria-label=Key oninput='document.cookie = `length=${this.value.length}`'>")
    site.add("/", lambda request: f"<p>{request.headers['Cookie']}</p> <button>Go</button>")
    outcomes = []
    for name, flags in {"here": [], "there": ["--ray", address]}.items():
        folder = tmp_path / name
        write(folder / "login.yaml", 'url: /login\nsecrets: KEY\nsteps:\n- do: Type "{{KEY}}" into Key')
        write(
            folder / "a.yaml",
            "url: /\nsetup: login.yaml\nsteps:\n- do: Click Go\n- expect: {text: 'length={{n}}'}",
        )
        write(folder / "rows.csv", "n\n6\n7\n6")
        options = ["--data", "rows.csv", "--url", site.url, "--out", "out", "--workers", "2", "--wait", "0.5"]
        how = {"command": None if flags else command, "cwd": folder, "env": LOOPBACK | {"KEY": "sesame"}}
        done = webagent_run("a.yaml", *options, "--encoder", "none", *flags, **how)
        results = {
            id: (r["status"], r["reason"], modes(r), r["screenshot"]) for id, r in done.results.items()
        }
        assert (folder / "out" / results["a-2"][-1]).is_file()
        outcomes.append((done.returncode, results, (folder / "a.recording.json").read_text()))
    assert outcomes[0] == outcomes[1]
    assert [outcomes[1][1][f"a-{row}"][0] for row in (1, 2, 3)] == ["done", "failed", "done"]


def test_an_evaluation_gives_the_same_results(address, tmp_path):
    outcomes = []
    for name, flags in {"here": [], "there": ["--ray", address]}.items():
        options = ["--out", (out := tmp_path / name), "--workers", "2", "--encoder", "none", *flags]
        sample = ROOT / "examples/quality_sample.jsonl"
        done = run("readagent", "eval", "quality", sample, *options, env=os.environ | LOOPBACK)
        assert done.returncode == 0, done.stderr
        predictions = map(json.loads, (out / "predictions.jsonl").read_text().splitlines())
        outcomes.append((done.stdout, [prediction | {"seconds": 0} for prediction in predictions]))
    assert outcomes[0] == outcomes[1]
    assert len(outcomes[1][1]) > 1


def test_a_cluster_that_is_not_there_is_refused(tmp_path):
    with socket.socket() as unheard:
        unheard.bind(("127.0.0.1", 0))
        address = f"127.0.0.1:{unheard.getsockname()[1]}"
        done = webagent_run(ROOT / "tasks/demo.yaml", "--out", tmp_path, "--ray", address, env=LOOPBACK)
    assert (done.returncode, f"cannot join Ray at {address}" in done.stderr) == (2, True)


async def test_ray_is_never_asked_to_start_a_cluster(monkeypatch):
    monkeypatch.setattr("ray.init", lambda *_, **__: pytest.fail("Ray was started"))
    with pytest.raises(SetupError, match="joins a running cluster"):
        async with workplace(None, "local"):
            pass
