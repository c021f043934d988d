"""Mind2Web (Deng et al., 2023): the next action on saved real pages, scored as the official code does."""

import hashlib
import logging
from collections import Counter
from collections.abc import AsyncIterator, Collection, Iterable, Mapping, Sequence
from contextlib import asynccontextmanager
from dataclasses import asdict
from functools import partial
from pathlib import Path
from statistics import fmean
from typing import ClassVar

from readagent.errors import InputError
from readagent.evals.benchmark import Benchmark, Item, Metrics, Miss, Solve, fingerprint
from readagent.evals.statistics import average, grouped, score, uncached_cost, with_intervals
from readagent.models.chat import ChatModel
from readagent.models.tokens import count_tokens
from readagent.runner import Result
from webagent.agent.looking import decide, look_at
from webagent.agent.verbs import VERBS
from webagent.evals.mind2web_files import (
    TEST_SPLITS,
    Label,
    Observation,
    SavedStep,
    data_files,
    read_items,
    read_steps,
    split_of,
)
from webagent.page.layout import Layout, lay_out
from webagent.page.markup import refs_in
from webagent.page.mind2web import NODE_ID, parse_mind2web
from webagent.page.tree import Node
from webagent.ranker.weights import Weights, default_weights
from webagent.reading.brief import Brief
from webagent.reading.look import WEB, WebEngine
from webagent.targets.actions import Action

log = logging.getLogger(__name__)

OPERATIONS = {name: VERBS[name] for name in ("click", "type", "select")}
SCORES = ("element_accuracy", "operation_f1", "step_success")
MISSES = ("no_positive", "no_ref", "not_looked_up", "not_chosen", "wrong_node", "wrong_operation")


class Mind2Web(Benchmark[SavedStep]):
    unit = "steps"
    breakdowns = ("split", "website")
    columns: ClassVar = {
        "Step success": "macro.step_success",
        "Element": "macro.element_accuracy",
        "Op. F1": "macro.operation_f1",
        "Task success": "task_success",
        "Compression": "compression",
        "Fitted whole": "fitted_whole",
        "Calls": "calls_per_step",
        "Tokens": "tokens_per_step",
        "Split": "split",
    }
    details: ClassVar = {
        "Micro averages (the main table has macro averages)": {
            "Step success": "micro.step_success",
            "Element": "micro.element_accuracy",
            "Op. F1": "micro.operation_f1",
            "Target shown": "target_shown",
        },
        "Where steps were missed": {kind.replace("_", " ").capitalize(): f"misses.{kind}" for kind in MISSES},
    }
    medium = WEB

    def __init__(self, paths: Sequence[Path]) -> None:
        self.files = data_files(paths, leaving_out=["train"])
        is_parquet = {file.suffix == ".parquet" for file in self.files}
        if len(is_parquet) > 1:
            raise InputError("Mind2Web (JSON) and Multimodal-Mind2Web (parquet) differ; run one at a time")
        if split_of(self.files[0]) == "train":
            log.warning("The local ranker learned from the training split, so this score is no test.")
        # The parquet's test is a smaller one, and its scores do not compare with the original's.
        self.title = "Multimodal-Mind2Web" if any(is_parquet) else "Mind2Web"

    def method(self) -> Mapping[str, object]:
        return {"data": fingerprint(self.files), "ranker": ranker_fingerprint()}

    def items(self) -> Iterable[Item]:
        return read_items(self.files)

    def jobs(self, ids: Collection[str]) -> Iterable[SavedStep]:
        return read_steps(self.files, ids)

    def blank(self, job: SavedStep) -> Result:
        return {
            **{key: getattr(job, key) for key in ("annotation_id", "action_uid", "website", "split")},
            "task": job.observation.task,
            "step": len(job.observation.history) + 1,
            **dict.fromkeys(["element", "op", "value", "miss"]),
            "label": asdict(job.label),
            "scores": dict.fromkeys(SCORES, 0.0),
            "context": "",
            "refs": {},
        }

    @asynccontextmanager
    async def solver(self, engine: WebEngine, chat: type[ChatModel]) -> AsyncIterator[Solve[SavedStep]]:
        yield partial(solve, engine)

    def measure(self, results: Sequence[Result]) -> Metrics:
        """Of one split, the first in the papers' order: splits are never pooled."""
        splits = grouped(results, "split")
        split = next((name for name in (*TEST_SPLITS, *splits) if name in splits), "")
        results = splits.get(split, [])
        tasks = grouped(results, "annotation_id").values()
        values = {name: [[step["scores"][name] for step in task] for task in tasks] for name in SCORES}
        scores = {
            "macro": {name: score([fmean(task)] for task in values[name]) for name in SCORES},
            "micro": {name: score(values[name]) for name in SCORES},
            "task_success": score([all(task)] for task in values["step_success"]),
        }
        usages = [result["usage"] for result in results if result["error"] is None]
        misses = Counter(result["miss"] for result in results)
        return {
            "split": split,
            "steps": len(results),
            "tasks": len(tasks),
            **with_intervals(scores),
            "compression": average(results, "compression"),
            "fitted_whole": average(results, "fitted_whole", 100),
            "target_shown": average(results, "target_shown", 100),
            **uncached_cost(usages, len(usages), "step"),
            "misses": {kind: misses[kind] for kind in MISSES},
        }

    def miss(self, result: Result) -> Miss | None:
        if result["scores"]["step_success"]:
            return None
        label = result["label"]
        expected = f"{label['op']} {label['value']} {result.get('target', '')}".strip()
        chosen = f"{result['op']} {result['value']} {result.get('chosen', '')}, node {result['element']}"
        facts = {
            "Website": result["website"],
            "Expected": f"{expected}, node {' or '.join(label['nodes'])}" if label["nodes"] else expected,
            "Predicted": chosen if result["op"] else "",
            "Reason": result.get("reason", ""),
        }
        return Miss(result["miss"] or "", f"{result['task']} (step {result['step']})", facts)


def ranker_fingerprint() -> str:
    """The local ranker chooses what is opened, so other weights are another method."""
    return hashlib.sha256(default_weights().model_dump_json().encode()).hexdigest()[:16]


def scored_node(control: Node) -> str:
    """The node that a control stands for. Where it shows only an icon, people clicked the icon."""
    icons = (node for node in control.walk() if node.tag == "svg" and node.attrs.get(NODE_ID))
    return (control if control.text() else next(icons, control)).attrs.get(NODE_ID, "")


def official_scores(element: str | None, op: str | None, value: str | None, label: Label) -> dict[str, float]:
    if not label.nodes or op is None:
        return dict.fromkeys(SCORES, 0.0)
    ours = {op, *(value or "").split()}
    theirs = {label.op, *(label.value.split() if label.op != "CLICK" else ())}
    right, f1 = element in label.nodes, 2 * len(ours & theirs) / (len(ours) + len(theirs))
    return dict(zip(SCORES, (float(right), f1, float(right and f1 == 1)), strict=True))


async def solve(engine: WebEngine, step: SavedStep, weights: Weights | None = None) -> Result:
    """One step, predicted and scored; `weights` stand in for the local ranker's own."""
    layout, result = await _predict(engine, step.observation, weights)
    scores = official_scores(result["element"], result["op"], result["value"], step.label)
    targets = target_refs(layout, step.label)
    shown = [ref for ref in targets if ref in result["refs"]]
    causes = {
        "no_positive": not step.label.nodes,
        "wrong_operation": scores["element_accuracy"],
        "no_ref": not targets,
        "wrong_node": result["ref"] in targets,
        "not_looked_up": not shown,
        "not_chosen": True,
    }
    missed = not scores["step_success"] and result["error"] is None
    return result | {
        "scores": scores,
        "target": _named(layout, next(iter(shown or targets), "")),
        "target_shown": bool(shown),
        "miss": next(kind for kind, holds in causes.items() if holds) if missed else None,
    }


async def _predict(engine: WebEngine, seen: Observation, weights: Weights | None) -> tuple[Layout, Result]:
    """The agent's choice. It is made without the label."""
    brief = Brief(seen.task, seen.history, verbs=OPERATIONS, performed=seen.performed)
    layout = lay_out(parse_mind2web(seen.cleaned_html, seen.unshown))
    look = await look_at(engine, layout, brief, weights=weights)
    reading = await decide(look)
    decision, view, controls = reading.response, reading.view, look.layout.controls
    ref = decision.action.ref if decision.action else ""
    op, value = _operation(decision.action) if decision.action else (None, None)
    opened = (ref for entry in view.pages for ref in refs_in(entry.page.text) if ref in controls)
    return look.layout, {
        "element": scored_node(controls[ref].node) if ref in controls else None,
        "op": op,
        "value": value,
        "error": decision.reason if engine.chat and not decision.action else None,  # no usable reply
        "ref": ref,
        "chosen": _named(look.layout, ref),
        "reason": decision.reason,
        "sure": decision.sure,
        "confidence": decision.confidence,
        "lookups": len(reading.requests),
        "compression": round(view.compression, 2),
        "fitted_whole": view.memory.tokens <= view.memory.budget,
        "budget": view.memory.budget,
        "context_tokens": count_tokens(view.context),
        "context": view.context,
        "refs": {ref: scored_node(controls[ref].node) for ref in opened},
    }


def _operation(action: Action) -> tuple[str, str]:
    if action.name == "select":  # the labels write the option "5:00 PM" as "5 00 PM"
        return "SELECT", " ".join(action.text.replace(":", " ").split())
    return ("TYPE", action.text) if action.name == "type" else ("CLICK", "")


def target_refs(layout: Layout, label: Label) -> list[str]:
    """For each positive, the nearest control around it, or else the only control inside it."""
    refs = []
    for node in layout.root.walk():
        if node.attrs.get(NODE_ID) in label.nodes:
            around = [outer.ref for outer in (node, *node.ancestors()) if outer.ref in layout.controls]
            inside = [inner.ref for inner in node.walk() if inner.ref in layout.controls]
            refs += around[:1] or (inside if len(inside) == 1 else [])
    return refs


def _named(layout: Layout, ref: str) -> str:
    return f"[{ref} {layout.controls[ref]}]" if ref in layout.controls else ""
