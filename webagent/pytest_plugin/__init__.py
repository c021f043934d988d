"""The pytest plugin: a `tab` fixture, and task files as tests.

pytest loads it in every project of the environment, so it must not break one whose pytest is too old for it.
"""

import pytest

pytest_plugins = ["webagent.pytest_plugin.hooks"] if hasattr(pytest, "version_tuple") else []  # new in 7.0
