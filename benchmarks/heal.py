"""Record a step, change the page, and replay it with no chat model, in a real browser.

    python -m benchmarks.heal [--seed N] [--targets N] [PAGE.html...]

The step is recorded on a known target, so that this measures replay and healing and not the ranker.
"""

import argparse
import asyncio
import random
from collections.abc import AsyncIterator, Mapping
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from benchmarks.heal_pages import LABELS, PAGES
from webagent import AsyncTab
from webagent.browser.launching.launch import Browser, launch
from webagent.browser.launching.serving import serve
from webagent.browser.session import Session
from webagent.page.structure import Structure
from webagent.reading.look import WebEngine, web_engine
from webagent.targets.actions import Action
from webagent.tasks.files.steps import TaskStep
from webagent.tasks.replay.recorder import record_move
from webagent.tasks.replay.recording import RecordedStep, Recording
from webagent.tasks.replay.today import Today
from webagent.tasks.steps.player import Player

CHANGES = {
    "ids and classes renamed": ["rename"],
    "wrappers added": ["wrap"],
    "rows reordered": ["reorder"],
    "all three": ["reorder", "wrap", "rename"],
    "label reworded": ["reword"],
    "label asks for more": ["widen"],
    "target removed": ["remove"],
    "its row removed, the rest reordered": ["removeRow", "reorder"],
    "one look-alike left": ["leaveOne"],
    "another action in its place": ["replace"],
}
# For those that LABELS lacks.
ANY_LABEL = ("{} now|See {}|{} ›|Go to {}", "Careers|Unsubscribe|Gift cards", "{} for everyone|{} (990 EUR)")
WORDINGS = {
    "click": 'Click "{label}"',
    "type": 'Type "{text}" into {label}',
    "select": 'Select "{text}" from {label}',
}
# A saved page runs no script and fetches nothing.
HEAD = """<!doctype html><meta charset=utf-8><meta http-equiv=Content-Security-Policy
    content="default-src 'none'; style-src 'unsafe-inline'; script-src 'unsafe-eval'">"""
MAX_DRAWS = 20  # for one target that an instruction can name


@dataclass(frozen=True)
class Case:
    change: str
    story: str
    solvable: bool
    passed: bool
    healed: bool
    wrong: bool  # something other than the target was acted on


async def record(session: Session, target: Mapping[str, str]) -> tuple[TaskStep, Recording] | None:
    """None if the snapshot does not take the target for a control."""
    refs = []
    for pointed in (True, False):
        await session.evaluate("on => bench.point(on)", pointed)
        page = Structure(await session.snapshot())
        refs.append({node.ref for node in page.targets if node.attrs.get("max") == "target"})
    if not refs[0]:
        return None
    wording = WORDINGS[target["action"]].format_map(target) + (
        f" for {target['key']}" if target["key"] else ""
    )
    move = record_move(Today(page, {}, ""), Action(target["action"], refs[0].pop(), target["text"]), wording)
    step = TaskStep(do=wording)
    return (step, {str(step): RecordedStep(moves=[move])}) if move else None


async def cases_on(session: Session, engine: WebEngine, seed: str) -> AsyncIterator[Case]:
    """Each change, for one target."""
    chance = random.Random(seed)
    for number in islice(iter(lambda: chance.getrandbits(31), None), MAX_DRAWS):
        target = await session.evaluate("seed => bench.choose(seed)", number)
        if target and (recorded := await record(session, target)):
            break
    else:
        return
    step, recording = recorded
    choices = LABELS.get(target["label"], ANY_LABEL)
    reworded, other, wider = (chance.choice(some.split("|")).format(target["label"]) for some in choices)
    for change, names in CHANGES.items():
        if "leaveOne" in names and not target["key"]:
            continue
        await session.evaluate("seed => bench.choose(seed)", number)
        how = {"names": names, "reworded": reworded, "other": other, "wider": wider}
        solvable = await session.evaluate("how => bench.change(how)", how)
        tab = AsyncTab.of(session, engine, wait=0)
        await Player(tab, recording, variables={}, origin="").play([step])
        run = tab.trajectory
        acts = await session.evaluate("bench.acts()")
        label = {"reword": f' as "{reworded}"', "replace": f' by "{other}"', "widen": f' as "{wider}"'}.get(
            names[0], ""
        )
        story = f"{seed}: {step}; {change}{label}: {run.reason or run.steps[-1]}"
        yield Case(
            change, story, solvable, run.status == "done" and any(acts), bool(run.healed), not all(acts)
        )


async def measure(browser: Browser, pages: Mapping[str, str], seed: int, targets: int) -> list[Case]:
    engine, cases = web_engine(), []
    with TemporaryDirectory() as folder, serve(Path(folder)) as site:
        for name, html in pages.items():
            Path(folder, f"{name}.html").write_text(HEAD + html, "utf-8")
            async with browser.session(f"{site}{name}.html") as session:
                await session.evaluate(Path(__file__).with_suffix(".js").read_text("utf-8"))
                for number in range(targets):
                    cases += [case async for case in cases_on(session, engine, f"{name}/{seed}/{number}")]
    return cases


def table(cases: list[Case]) -> str:
    lines = [
        "| Change | Cases | Solvable | Passed | of them healed | Wrong actions |",
        "| --- |" + " ---: |" * 5,
    ]
    for change in (*CHANGES, "all"):
        own = [case for case in cases if change in (case.change, "all")]
        passed = [case for case in own if case.solvable and case.passed]
        solvable, wrong = sum(case.solvable for case in own), sum(case.wrong for case in own)
        cells: list[Any] = [change, len(own), solvable, len(passed), sum(c.healed for c in passed), wrong]
        lines.append(f"| {' | '.join(map(str, cells))} |")
    return "\n".join(lines)


async def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pages", nargs="*", type=Path, help="saved pages (default: those of heal_pages.py)")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--targets", type=int, default=5, help="on each page")
    given = parser.parse_args()
    pages = {path.stem: path.read_text("utf-8") for path in given.pages} or PAGES
    async with launch() as browser:
        cases = await measure(browser, pages, given.seed, given.targets)
    for case in cases:
        if case.wrong or (case.solvable and not case.passed):
            print("WRONG" if case.wrong else "missed", case.story)
    print(table(cases))


if __name__ == "__main__":
    asyncio.run(main())
