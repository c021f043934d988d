"""A package's public names, imported on first use so that `--help` loads nothing heavy."""

from collections.abc import Callable, Collection
from importlib import import_module


def lazy_exports(names: Collection[str], *modules: str) -> Callable[[str], object]:
    """A module-level `__getattr__` that takes each name from the first of `modules` that has it."""

    def find(name: str) -> object:
        if name not in names:
            raise AttributeError(name)
        return next(getattr(found, name) for found in map(import_module, modules) if hasattr(found, name))

    return find
