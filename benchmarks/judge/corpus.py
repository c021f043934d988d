"""The model-labelled pages in `pages/`, and the real ones of `benchmarks/ranker`, as cases for the judge.

A file holds several pages. Each is `=== name`, its HTML, `---`, and then lines such as

    Move it to the Software queue => select u "Software"
    Delete the ticket => unsure
"""

import re
import zlib
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import groupby
from pathlib import Path

from benchmarks.ranker.labelled import read_tasks
from benchmarks.ranker.saved_pages import cleaned_html
from benchmarks.saved_html import parse_html
from webagent.evals.mind2web import target_refs
from webagent.page.layout import Layout, lay_out
from webagent.page.mind2web import parse_mind2web

FOLDER = Path(__file__).parent
KEPT_OUT = 10  # one page in so many is not trained on

_ANSWER = re.compile(r'(\w+) ([\w|-]+)(?: "(.*)")?( \+ Enter)?')


@dataclass(frozen=True)
class Case:
    sentence: str
    verb: str = ""  # none: nothing on the page does it
    refs: tuple[str, ...] = ()  # any is right
    text: str = ""
    enter: bool = False


@dataclass
class Sample:
    name: str
    layout: Layout
    cases: list[Case] = field(default_factory=list)

    @property
    def is_kept_out(self) -> bool:
        return is_kept_out(self.name)


def is_kept_out(name: str) -> bool:
    return zlib.crc32(name.encode()) % KEPT_OUT == 0


def written_pages() -> Iterator[Sample]:
    for file in sorted((FOLDER / "pages").glob("*.txt")):
        for part in re.split(r"^=== ", file.read_text("utf-8"), flags=re.M)[1:]:
            head, _, lines = part.partition("\n---\n")
            name, _, html = head.partition("\n")
            layout = lay_out(parse_html(html.replace("<a id=", "<a href=# id=")))
            refs = {control.node.attrs.get("id"): ref for ref, control in layout.controls.items()}
            cases = (_case(line, refs) for line in lines.splitlines() if " => " in line)
            yield Sample(name, layout, list(filter(None, cases)))


def _case(line: str, refs: dict[str | None, str]) -> Case | None:
    sentence, _, answer = line.rpartition(" => ")
    found = _ANSWER.fullmatch(answer.strip())
    if not found:
        return Case(sentence) if answer.strip() == "unsure" else None
    right = tuple(refs[id] for id in found[2].split("|") if id in refs)
    return Case(sentence, found[1], right, found[3] or "", bool(found[4])) if right else None


def real_pages(tasks: Path, folder: Path, kinds: tuple[str, ...]) -> Iterator[Sample]:
    """`folder` is `formasaurus/data/html`."""
    wanted = (task for task in read_tasks(tasks) if task.kind in kinds)
    for name, group in groupby(wanted, lambda task: task.page):
        sample = Sample(name, lay_out(parse_mind2web(cleaned_html(folder / name))))
        for task in group:
            (step,) = task.steps
            sample.cases.append(
                Case(task.text, step.op.lower(), tuple(target_refs(sample.layout, step)), step.value)
            )
        yield sample


def labelled_pairs(name: str) -> Iterator[tuple[str, str, bool]]:
    """Two texts, and whether the answer about them is yes."""
    for line in (FOLDER / f"{name}.tsv").read_text("utf-8").splitlines():
        first, second, answer = line.split("\t")
        yield first, second, answer in ("same", "yes")
