"""Whether a job was done, and nothing else: the app's records before and after it."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from fnmatch import fnmatchcase

from benchmarks.apps.app import Records
from webagent.agent.trajectory import Trajectory

# The fields that a job must change in each record, where * is any text. None: the record must go.
Changes = Mapping[str, Mapping[str, str] | None]


@dataclass(frozen=True)
class Verdict:
    missing: list[str]  # asked for, and not so
    stray: list[str]  # changed, and not asked for

    @property
    def holds(self) -> bool:
        return not self.missing and not self.stray

    def describe(self, run: Trajectory) -> str:
        if run.status == "done":
            return "ok" if self.holds else "; ".join(["FALSE SUCCESS", *self.missing, *self.stray])
        return "; ".join([f"stopped: {run.reason}", *(f"STRAY CHANGE {change}" for change in self.stray)])


def judge(before: Records, after: Records, wanted: Changes) -> Verdict:
    return Verdict(list(_missing(after, wanted)), list(_stray(before, after, wanted)))


def _missing(after: Records, wanted: Changes) -> Iterator[str]:
    for name, fields in wanted.items():
        if fields is None:
            if name in after:
                yield f"{name} is still there"
        elif name not in after:
            yield f"there is no {name}"
        else:
            for field, pattern in fields.items():
                if not _fits(value := after[name].get(field, ""), pattern):
                    yield f"{name}: {field} is {value!r}, not {pattern!r}"


def _stray(before: Records, after: Records, wanted: Changes) -> Iterator[str]:
    for name in before:
        if name not in after and wanted.get(name, {}) is not None:
            yield f"{name} is gone"
    for name, new in after.items():
        if name not in before and name not in wanted:
            yield f"{name} is new"
            continue
        old, asked = before.get(name, {}), wanted.get(name) or {}
        for field in old | new:
            was, value = old.get(field, ""), new.get(field, "")
            if value != was and not (field in asked and _fits(value, asked[field])):
                yield f"{name}: {field} went from {was!r} to {value!r}"


def _fits(value: str, pattern: str) -> bool:
    """Line ends are the browser's business, and so is space at either end."""
    only_stars = pattern.strip().replace("[", "[[]").replace("?", "[?]")
    return fnmatchcase(value.replace("\r\n", "\n").strip(), only_stars)
