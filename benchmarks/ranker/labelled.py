"""The model-labelled tasks in `tasks/`, as records in Mind2Web's format.

    python -m benchmarks.ranker.labelled benchmarks/ranker/tasks/set_aside.txt PAGES OUT

PAGES is the folder `formasaurus/data/html`. OUT gets a file for each kind of task. A file of tasks reads:

    PAGE www.example.com-0.html
    form | Only cars under 5000 dollars | 40 TYPE 5000
    whole | Find a red bike and add it to the cart.
    - [link] Bikes -> CLICK        a step on an earlier page
    > 51,140 CLICK                 a step on this page, to which either node is right
"""

import gzip
import json
import sys
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from html import escape
from pathlib import Path

from benchmarks.ranker.saved_pages import cleaned_html
from webagent.evals.mind2web import target_refs
from webagent.evals.mind2web_files import Label
from webagent.page.layout import lay_out
from webagent.page.mind2web import parse_mind2web


@dataclass
class Task:
    page: str
    kind: str
    text: str
    earlier: list[str] = field(default_factory=list)
    steps: list[Label] = field(default_factory=list)


def read_tasks(file: Path) -> list[Task]:
    tasks, page = [], ""
    for line in file.read_text().splitlines():
        mark, _, rest = line.partition(" ")
        if mark == "PAGE":
            page = rest
        elif mark == "-":
            tasks[-1].earlier.append(rest)
        elif mark == ">":
            tasks[-1].steps.append(_label(rest))
        else:
            kind, text, *step = line.split(" | ", 2)
            tasks.append(Task(page, kind, text, steps=list(map(_label, step))))
    return tasks


def _label(written: str) -> Label:
    nodes, op, *value = written.split(" ", 2)
    return Label(tuple(nodes.split(",")), op, "".join(value))


def after(html: str, step: Label) -> str:
    """The page once the step's text stands in its field."""
    marked = f'backend_node_id="{step.nodes[0]}"'
    return html.replace(marked, f'{marked} input_value="{escape(step.value)}"') if step.op == "TYPE" else html


def records(tasks: list[Task], html_of: Callable[[str], str]) -> Iterator[dict]:
    page = None
    for number, task in enumerate(tasks):
        if task.page != page:
            page, fresh = task.page, html_of(task.page)
            layout = lay_out(parse_mind2web(fresh))
        html, actions, history = fresh, [], list(task.earlier)
        for step in task.steps:
            control = layout.controls[target_refs(layout, step)[0]]
            value = " ".join(step.value.replace(":", " ").split()) if step.op == "SELECT" else step.value
            actions.append(
                {
                    "action_uid": str(len(history)),
                    "target_action_index": len(history),
                    "cleaned_html": html,
                    "operation": {"op": step.op, "value": value},
                    "pos_candidates": [{"backend_node_id": node} for node in step.nodes],
                }
            )
            said = f"{step.op}: {step.value}" if step.value else step.op
            history.append(f"[{control.role or control.node.tag}] {control.label} -> {said}")
            html = after(html, step)
        heading = {"annotation_id": f"{task.kind}-{number}", "website": page, "confirmed_task": task.text}
        yield heading | {"action_reprs": history, "actions": actions}


def main(file: Path, pages: Path, out: Path) -> None:
    out.mkdir(parents=True, exist_ok=True)
    tasks = read_tasks(file)
    for kind in {task.kind for task in tasks}:
        of_kind = [task for task in tasks if task.kind == kind]
        made = list(records(of_kind, lambda name: cleaned_html(pages / name)))
        (out / f"{kind}.json.gz").write_bytes(gzip.compress(json.dumps(made).encode(), compresslevel=1))


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
