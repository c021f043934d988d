"""What users name as a page, or as a path."""

import pytest

from webagent.browser.launching.sources import as_url

LONG = "a" * 300  # more than a file's name can hold


def test_a_long_url_without_a_scheme_is_not_taken_for_a_file():
    assert as_url(f"localhost:8000?q={LONG}") == f"http://localhost:8000?q={LONG}"


@pytest.mark.parametrize("arguments", [("run", f"{LONG}.yaml"), ("look", "page.html", "--upload", LONG)])
def test_a_path_that_the_system_refuses_gets_one_clear_line(command, arguments):
    done = command(*arguments)
    assert done.returncode == 2
    assert done.stderr.startswith(f"error: cannot use {LONG}")
    assert done.stderr.count("\n") == 1
