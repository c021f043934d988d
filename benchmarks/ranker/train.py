"""Train the ranker's two networks, and score them on sites that they did not learn from.

    python -m benchmarks.ranker.train PAGES ACTIONS [RECORDS ...]

PAGES is the folder `formasaurus/data/html`. ACTIONS is a gzipped JSON list of Mind2Web's training tasks,
each with its `website`, `confirmed_task` and `action_reprs`. RECORDS are steps with their pages, in
Mind2Web's format. It needs `torch` and `onnx`, which the package does not.
"""

import gzip
import json
import random
import sys
import zlib
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import chain, groupby, islice
from pathlib import Path
from statistics import fmean

from torch import nn

from benchmarks.ranker.examples import Example, control_example, value_example
from benchmarks.ranker.labelled import read_tasks
from benchmarks.ranker.learning import Committee, fit, save, scored
from benchmarks.ranker.list_tasks import list_steps
from benchmarks.ranker.networks import ControlNetwork, ValueNetwork
from benchmarks.ranker.saved_pages import cleaned_html
from benchmarks.ranker.steps import MadeUpPages, Step, labelled_steps, recorded_step
from readagent.settings import Settings
from webagent.evals.mind2web_files import read_steps
from webagent.page.layout import lay_out
from webagent.page.mind2web import parse_mind2web
from webagent.ranker.learned.network import MODELS
from webagent.reading.look import web_engine

TASKS = Path(__file__).with_name("tasks")
CHECKED = 8  # one site in this many is kept out of training
LOWER_CASE = 0.12  # of tasks lose their capitals, which hurried people and many scripts do without
LIST_TASKS = 7  # on one page
RECORD_REPEATS = 3  # a record counts for more, since the saved pages of PAGES are ten years older
MEMBERS = 3
EPOCHS = {ControlNetwork: 9, ValueNetwork: 12}


def site_of(page: str) -> str:
    return page.rsplit("-", 1)[0].removeprefix("www.")


def is_checked(site: str) -> bool:
    return zlib.crc32(site.encode()) % CHECKED == 0


def all_steps(pages: Path, actions: Path, dice: random.Random) -> Iterator[Step]:
    real = {}
    set_aside = {site_of(task.page) for file in TASKS.glob("set_aside*.txt") for task in read_tasks(file)}
    for page, tasks in groupby(read_tasks(TASKS / "training.txt"), lambda task: task.page):
        for step in labelled_steps(list(tasks), cleaned_html(pages / page), dice):
            real.setdefault(page, list(step.layout.controls.values()))
            yield step
    for file in sorted(pages.glob("*.html")):
        if site_of(file.name) not in set_aside:
            layout = lay_out(parse_mind2web(cleaned_html(file)))
            yield from islice(list_steps(file.name, layout, dice), LIST_TASKS)
    recorded = json.loads(gzip.decompress(actions.read_bytes()))
    made_up = MadeUpPages(recorded, list(real.values()), dice)
    for task in recorded:
        yield from made_up.steps(task, "Mind2Web")


def steps_of_records(records: Sequence[Path], dice: random.Random) -> Iterator[Step]:
    for step in filter(None, map(recorded_step, read_steps(records))):
        yield from [step] * (1 if is_checked(step.site) else RECORD_REPEATS)
        yield from islice(list_steps(step.site, step.layout, dice), 2)


def all_examples(steps: Iterable[Step], dice: random.Random) -> tuple[list[Example], list[Example]]:
    """For choosing a control, and for choosing what to type."""
    embed = web_engine(Settings()).embed
    controls, values = [], []
    for step in steps:
        if not is_checked(step.site) and dice.random() < LOWER_CASE:
            step = replace(step, task=step.task.lower())
        controls.append(control_example(step, embed, None if is_checked(step.site) else dice))
        if step.typed:
            values.append(value_example(step))
    return controls, values


def report(committee: Committee, examples: Sequence[Example]) -> None:
    """How often the first choice is right, as each of the network's scores is added."""
    hits = defaultdict(list)
    for one, parts in zip(examples, scored(committee, examples), strict=True):
        if not one.is_real and parts.shape[1] > 1:
            parts[:, 1] = 0
        hits[one.kind].append(one.right[parts.cumsum(1).argmax(0)])
    for kind, found in sorted(hits.items()):
        shares = " ".join(f"{100 * fmean(part):5.1f}" for part in zip(*found, strict=True))
        print(f"{kind:12} {len(found):5} steps  {shares}", flush=True)


def train(shape: type[nn.Module], examples: Sequence[Example], name: str) -> None:
    learned = [one for one in examples if not is_checked(one.site)]
    members = [fit(shape, learned, EPOCHS[shape], seed) for seed in range(MEMBERS)]
    committee = Committee(members, list(examples[0].tables))
    print(name)
    report(committee, [one for one in examples if is_checked(one.site)])
    save(committee, examples[0], MODELS / f"{name}.onnx")


def main(pages: Path, actions: Path, *records: Path) -> None:
    dice = random.Random(0)
    controls, values = all_examples(
        chain(all_steps(pages, actions, dice), steps_of_records(records, dice)), dice
    )
    train(ControlNetwork, controls, "controls")
    train(ValueNetwork, values, "values")


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
