"""Imports go one way, and `--help` loads nothing heavy."""

import ast
import os
from graphlib import TopologicalSorter

import pytest

from tests.commands import ROOT, run


def module_name(path):
    return ".".join(path.relative_to(ROOT).with_suffix("").parts).removesuffix(".__init__")


def imports(path):
    """Every module that a file imports, inside functions too."""
    for node in ast.walk(ast.parse(path.read_text("utf-8"))):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            for alias in node.names:
                yield inner if (inner := f"{node.module}.{alias.name}") in FILES else node.module


FILES = {module_name(path): path for top in ("readagent", "webagent") for path in (ROOT / top).rglob("*.py")}
IMPORTS = {name: set(imports(path)) for name, path in FILES.items()}


def within(name, *packages):
    return any(f"{name}.".startswith(f"{package}.") for package in packages)


def imported_by(package):
    return {module for name in IMPORTS if within(name, package) for module in IMPORTS[name]}


@pytest.mark.parametrize(
    ("module", "only_importers"),
    [
        ("webagent", ["webagent"]),
        ("playwright", ["webagent.browser"]),
        ("openai", ["readagent.models"]),
        ("onnxruntime", ["readagent.models"]),
        ("readagent.cli", ["readagent.cli", "webagent.cli"]),
        ("webagent.cli", ["webagent.cli"]),
        ("readagent.evals", ["readagent.evals", "readagent.cli", "webagent.evals", "webagent.cli"]),
        ("webagent.evals", ["webagent.evals", "webagent.cli"]),
        ("webagent.tasks", ["webagent.tasks", "webagent.cli"]),
    ],
)
def test_who_may_import(module, only_importers):
    importers = {name for name, modules in IMPORTS.items() if any(within(other, module) for other in modules)}
    assert importers
    assert {name for name in importers if not within(name, *only_importers)} == set()


def test_dom_is_pure():
    allowed = [
        "webagent.page",
        "readagent.pages",
        "readagent.lexical",
        "readagent.safe_text",
        "readagent.models.tokens",
    ]
    ours = {module for module in imported_by("webagent.page") if module in FILES}
    assert {module for module in ours if not within(module, *allowed, "readagent.errors")} == set()
    assert not imported_by("webagent.page") & {"os", "pathlib", "socket", "subprocess"}


def test_the_browser_knows_nothing_of_reading():
    reading = [
        "webagent.agent",
        "webagent.reading",
        "webagent.ranker",
        "readagent.engine",
        "readagent.models.chat",
    ]
    assert not [module for module in imported_by("webagent.browser") if within(module, *reading)]


def test_there_is_no_import_cycle():
    order = list(
        TopologicalSorter({name: modules & FILES.keys() for name, modules in IMPORTS.items()}).static_order()
    )
    assert order.index("readagent.loop") < order.index("webagent.agent.verbs")


@pytest.mark.parametrize("program", ["readagent", "webagent"])
def test_help_imports_nothing_heavy(program):
    done = run(program, "--help", env=os.environ | {"PYTHONPROFILEIMPORTTIME": "1"})
    loaded = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert (done.returncode, "typer" in loaded) == (0, True)
    assert not loaded & {"playwright", "numpy", "onnxruntime", "openai", "tokenizers", "bm25s", "lxml", "mcp"}
