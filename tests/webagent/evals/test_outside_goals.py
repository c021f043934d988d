"""Goals in the layout of WebArena-Infinity, on a small app of our own."""

import json
from urllib.error import HTTPError
from urllib.request import urlopen

import pytest

from benchmarks.outside_goals import OutsideGoals, checked, served
from readagent.errors import InputError

SERVER = """
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer as ThreadedHTTPServer
saves = []
class AppHandler(SimpleHTTPRequestHandler):
    def do_GET(self):
        if self.path == "/save":
            saves.append(1)
        self.path = "/index.html" if saves else self.path
        super().do_GET()
"""
CHECK = """
from urllib.request import urlopen
def verify(url):
    return urlopen(url + "/state").read() == b"Saved", "saved"
"""


@pytest.fixture
def goals(tmp_path):
    task = {"id": "one", "difficulty": "easy", "instruction": "Save", "verify": "check.py"}
    files = {
        "server.py": SERVER,
        "check.py": CHECK,
        "index.html": "Saved",
        "real-tasks.json": json.dumps([task]),
    }
    (tmp_path / "notes").mkdir()
    for name, text in files.items():
        (tmp_path / "notes" / name).write_text(text, "utf-8")
    return OutsideGoals(tmp_path, None, None, tmp_path / "out")


def test_each_goal_has_a_fresh_app_on_loopback_that_hides_its_checks(goals):
    [goal] = goals.jobs({"notes/one"})
    for _ in range(2):
        with served(goal.app) as url:
            assert url.startswith("http://127.0.0.1:")
            assert not checked(goal, url)[0]
            with pytest.raises(HTTPError, match="404") as refusal:
                urlopen(f"{url}/check.py")
            refusal.value.close()
            urlopen(f"{url}/save").close()
            assert checked(goal, url) == (True, "saved")


def test_a_claim_that_the_check_denies_is_falsely_done(goals):
    usage = dict.fromkeys(["calls", "prompt_tokens", "completion_tokens", "cached_calls", "cached_tokens"], 0)
    outcomes = [(True, True), (True, False), (True, False), (False, True), (False, False)]
    found = goals.measure(
        [{"said_done": said, "passed": passed, "usage": usage} for said, passed in outcomes]
    )
    assert (found["done"], found["falsely_done"], found["passed_unsaid"]) == (1, 2, 1)


def test_a_folder_without_apps_is_refused(tmp_path):
    with pytest.raises(InputError, match="is not the folder `apps`"):
        OutsideGoals(tmp_path, None, None, tmp_path).items()
