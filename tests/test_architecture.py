"""Imports go one way, and `--help` loads nothing heavy."""

import ast
import os
import re
from collections import Counter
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
        ("playwright._impl", ["webagent.browser.sync_bridge"]),
        ("openai", ["readagent.models"]),
        ("onnxruntime", ["readagent.models"]),
        ("readagent.cli", ["readagent.cli", "webagent.cli"]),
        ("readagent.evals", ["readagent.evals", "readagent.cli", "webagent.evals", "webagent.cli"]),
    ],
)
def test_who_may_import(module, only_importers):
    importers = {name for name, modules in IMPORTS.items() if any(within(other, module) for other in modules)}
    assert importers
    assert {name for name in importers if not within(name, *only_importers)} == set()


# Each layer may import only those before it. The doors may import one another.
LAYERS = "errors page targets ranker instructions reading extraction browser agent tasks".split()
DOORS = ["__main__", "api", "cli", "evals", "export", "pytest_plugin", "record", "report", "tools"]


def test_every_module_belongs_to_a_layer_or_is_a_door():
    assert {name.split(".")[1] for name in FILES if name.startswith("webagent.")} <= {*LAYERS, *DOORS}


@pytest.mark.parametrize("layer", LAYERS)
def test_imports_run_one_way(layer):
    allowed = [f"webagent.{name}" for name in LAYERS[: LAYERS.index(layer) + 1]]
    ours = {module for module in imported_by(f"webagent.{layer}") if within(module, "webagent")}
    assert {module for module in ours if not within(module, *allowed)} == set()


@pytest.mark.parametrize("layer", ["page", "targets"])
def test_pages_and_targets_are_pure(layer):
    impure = [
        "os",
        "pathlib",
        "socket",
        "subprocess",
        "readagent.files",
        "readagent.engine",
        "readagent.models.chat",
    ]
    assert not [module for module in imported_by(f"webagent.{layer}") if within(module, *impure)]


def test_the_browser_knows_nothing_of_reading():
    reading = ["webagent.reading", "webagent.ranker", "readagent.engine", "readagent.models.chat"]
    assert not [module for module in imported_by("webagent.browser") if within(module, *reading)]


def test_only_the_tab_makes_an_agent_and_nothing_extends_either():
    sources = {name: path.read_text("utf-8") for name, path in FILES.items()}
    assert [name for name, text in sources.items() if re.search(r"\bAgent\(", text)] == ["webagent.agent.tab"]
    assert not [
        name for name, text in sources.items() if re.search(r"class \w+\((Agent|AsyncTab|Tab)\b", text)
    ]


def test_a_class_name_means_one_thing():
    names = Counter(
        node.name
        for name, path in FILES.items()
        if within(name, "webagent")
        for node in ast.parse(path.read_text("utf-8")).body
        if isinstance(node, ast.ClassDef) and not node.name.startswith("_")
    )
    assert [name for name, count in names.items() if count > 1] == []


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
