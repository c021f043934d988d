"""A suite's results for people, programs and CI. Each says if a pass was healed, flaky or unchecked."""

import json
import re
from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Any

from lxml.builder import E
from lxml.etree import tostring

from readagent.files import write_text
from readagent.overwriting import require_ours
from readagent.runner import Result
from webagent.agent.extraction import summarised
from webagent.agent.trajectory import Trajectory
from webagent.tasks.suite.jobs import Job

FORMAT_VERSION = 1
_NOT_XML = re.compile("[^\t\n\r\x20-\ud7ff\ue000-\ufffd\U00010000-\U0010ffff]")
_MARKS = {"summary.json": r'"version": \d+,\s+"tasks": ', "junit.xml": '<testsuite name="webagent"'}
_NO_ACTIONS = ("", "expect", "if", "extract", "read", "done", "give_up")


def result_of(job: Job, trajectory: Trajectory) -> Result:
    shots = [step.screenshot for step in trajectory.steps if step.screenshot]
    return {
        "id": job.id,
        **trajectory.summary(),
        "file": job.file and str(job.file),
        "screenshot": f"{job.id}/{shots[-1]}" if shots else None,
        "identity": asdict(job.identity),
        "tags": job.task.tags,
        "checks": 0,
        "sent": [],
        "failed_at": None,
        "attempts": 1,
        "flaky": [],
        "error": None,
    }


def unstarted(job: Job, reason: str) -> Result:
    """Of a job that never reached its first step. A resumed run tries it again."""
    return result_of(job, Trajectory(job.name, reason=reason)) | {"error": reason}


def in_flight(job: Job) -> Result:
    """What is left of a job if the process dies before it ends."""
    return as_unknown(result_of(job, Trajectory(job.name, reason="the run was cut off during this task")))


def as_unknown(result: Result) -> Result:
    advice = "see whether it took effect, and if not, add --rerun unknown to --resume"
    return result | {"status": "unknown", "reason": f"{result['reason']}; {advice}"}


def has_acted(result: Result) -> bool:
    return any(step["action"] not in _NO_ACTIONS for step in result.get("steps", ()))


def describe(result: Result, out: Path) -> str:
    remarks = [remark.upper() for remark in _remarks(result)]
    status = f"{result['status']} ({', '.join(remarks)})" if remarks else result["status"]
    return "\n".join([f"{status}: {result['task']}", *(f"  {line}" for line in _details(result, out))])


def summarise(results: Sequence[Result]) -> dict[str, Any]:
    setups = {result["setup"]["id"]: result["setup"] for result in results if "setup" in result}
    statuses = [result["status"] for result in results]
    remarks = [remark for result in results for remark in _remarks(result)]
    keys = ("id", "task", "status", "reason", "healed")
    return {
        "version": FORMAT_VERSION,
        "tasks": len(results),
        "done": statuses.count("done"),
        "failed": len(results) - statuses.count("done") - statuses.count("unknown"),
        "unknown": statuses.count("unknown"),
        **{remark: remarks.count(remark) for remark in ("healed", "flaky", "unchecked")},
        "calls": sum(run["usage"]["calls"] for run in (*results, *setups.values())),
        "results": [
            {key: result[key] for key in keys}
            | {"flaky": result.get("flaky", []), "unchecked": "unchecked" in _remarks(result)}
            for result in results
        ],
    }


def headline(results: Sequence[Result]) -> str:
    summary = summarise(results)
    rare = {"unknown": "unknown", "flaky": "flaky", "unchecked": "with no check"}
    counts = ["{done} of {tasks} done, {failed} failed, {healed} healed".format_map(summary)]
    counts += [f"{summary[key]} {words}" for key, words in rare.items() if summary[key]]
    return f"{', '.join(counts)}; {summary['calls']} chat calls"


def clear_results(out: Path) -> None:
    require_ours(out, _MARKS)
    for name in _MARKS:
        (out / name).unlink(missing_ok=True)


def write_results(results: Sequence[Result], out: Path) -> None:
    write_text(out / "summary.json", json.dumps(summarise(results), indent=1, ensure_ascii=False) + "\n")
    write_text(out / "junit.xml", _junit(results, out))


def _remarks(result: Result) -> list[str]:
    """Results of the first release lack the later keys."""
    checks = result.get("checks", sum(step["action"] == "expect" for step in result["steps"]))
    applies = {
        "healed": result["healed"],
        "flaky": result.get("flaky"),
        "unchecked": result["status"] == "done" and not checks,
    }
    return [remark for remark, holds in applies.items() if holds]


def _details(result: Result, out: Path) -> list[str]:
    lines = [f"healed {note}" for note in result["healed"]]
    lines += [f"failed at first: {reason}" for reason in result.get("flaky", ())]
    if "unchecked" in _remarks(result):
        lines.append("no check was made: its actions landed, but nothing shows that they worked")
    lines += summarised(result["extracted"])
    if result["answer"]:
        lines.append(f"answer: {result['answer']}")
    if result["status"] != "done":
        lines.append(result["reason"])
        if result.get("sent"):
            lines.append(f"the site had accepted {', '.join(result['sent'])}")
        if result.get("failed_at"):
            lines.append(f"at {result['failed_at']}")
        if result["screenshot"]:
            lines.append(f"screenshot: {out / result['screenshot']}")
    return lines


def _junit(results: Sequence[Result], out: Path) -> str:
    kinds = list(map(_junit_kind, results))
    counts = {"tests": len(results), "failures": kinds.count("failure"), "errors": kinds.count("error")}
    counts["time"] = round(sum(result["seconds"] for result in results), 2)
    cases = (_junit_case(result, out) for result in results)
    suite = E.testsuite({key: str(count) for key, count in counts.items()}, *cases, name="webagent")
    return str(
        tostring(E.testsuites(suite), encoding="utf-8", xml_declaration=True, pretty_print=True).decode()
    )


def _junit_kind(result: Result) -> str:
    if result["status"] == "done":
        return ""
    return "error" if result["error"] or result["status"] == "unknown" else "failure"


def _junit_case(result: Result, out: Path) -> Any:
    case = E.testcase(classname=result["id"], name=_inert(result["task"]), time=str(result["seconds"]))
    lines = list(map(_inert, _details(result, out)))
    if remarks := {remark: _inert("; ".join(result.get(remark, ["true"]))) for remark in _remarks(result)}:
        case.append(E.properties(*(E.property(name=name, value=value) for name, value in remarks.items())))
    for reason in result.get("flaky", ()):  # as Surefire reports it
        case.append(E.flakyFailure(message=_inert(reason), type="failed"))
    if kind := _junit_kind(result):
        case.append(E(kind, "\n".join(lines), message=_inert(result["reason"]), type=result["status"]))
        if result["screenshot"]:  # as Jenkins and GitLab attach files
            lines.append(f"[[ATTACHMENT|{_inert(str(out / result['screenshot']))}]]")
    if lines:
        case.append(E("system-out", "\n".join(lines)))
    return case


def _inert(text: str) -> str:
    """CI servers obey [[MARKERS|...]], with which a page could have any file of ours published."""
    return re.sub(r"\[(?=\[)", "[ ", _NOT_XML.sub("�", text))
