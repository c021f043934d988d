"""A user's own test suite, run by pytest in a process of its own."""

import os
import subprocess
import sys
from xml.etree import ElementTree

OURS = ("-p", "webagent.pytest_plugin")
PLAYWRIGHTS = ("-p", "playwright")
USE_OUR_BROWSER = """
import os, pytest

@pytest.fixture(scope="session")
def browser_type_launch_args():
    return {"executable_path": os.environ["WEBAGENT_BROWSER"]}
"""


def run_pytest(folder, *arguments, **environment):
    """What it printed; and by each test's name, how it failed, or "" if it passed."""
    (folder / "junit.xml").unlink(missing_ok=True)
    done = subprocess.run(
        [sys.executable, "-m", "pytest", "--junitxml=junit.xml", *arguments],
        cwd=folder,
        env=os.environ | {"PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"} | environment,
        capture_output=True,
        text=True,
        timeout=240,
    )
    assert (folder / "junit.xml").exists(), done.stderr
    cases = ElementTree.parse(folder / "junit.xml").iter("testcase")
    return done.stdout, {
        case.get("name"): "".join(part.text for part in case if part.tag in ("failure", "error", "skipped"))
        for case in cases
    }
