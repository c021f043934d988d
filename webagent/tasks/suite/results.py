"""A suite's results for people, for programs and for CI. Each of them says when a task was healed."""

import json
import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

from readagent.files import write_text
from readagent.runner import Result
from webagent.agent.extraction import summarised

FORMAT_VERSION = 1
_NOT_XML = re.compile("[^\t\n\r\x20-\ud7ff\ue000-\ufffd\U00010000-\U0010ffff]")


def describe(result: Result, out: Path) -> str:
    status = result["status"] + " (HEALED)" * bool(result["healed"])
    return "\n".join([f"{status}: {result['task']}", *(f"  {line}" for line in _details(result, out))])


def summarise(results: Sequence[Result]) -> dict[str, Any]:
    setups = {result["setup"]["id"]: result["setup"] for result in results if "setup" in result}
    done = sum(result["status"] == "done" for result in results)
    return {
        "version": FORMAT_VERSION,
        "tasks": len(results),
        "done": done,
        "failed": len(results) - done,
        "healed": sum(bool(result["healed"]) for result in results),
        "calls": sum(run["usage"]["calls"] for run in (*results, *setups.values())),
        "results": [{key: r[key] for key in ("id", "task", "status", "reason", "healed")} for r in results],
    }


def headline(results: Sequence[Result]) -> str:
    summary = summarise(results)
    return "{done} of {tasks} done, {failed} failed, {healed} healed; {calls} chat calls".format_map(summary)


def write_results(results: Sequence[Result], out: Path) -> None:
    write_text(out / "summary.json", json.dumps(summarise(results), indent=1, ensure_ascii=False) + "\n")
    write_text(out / "junit.xml", _junit(results, out))


def _details(result: Result, out: Path) -> list[str]:
    lines = [f"healed {note}" for note in result["healed"]] + summarised(result["extracted"])
    if result["answer"]:
        lines.append(f"answer: {result['answer']}")
    if result["status"] != "done":
        lines.append(result["reason"])
        if result["screenshot"]:
            lines.append(f"screenshot: {out / result['screenshot']}")
    return lines


def _junit(results: Sequence[Result], out: Path) -> str:
    add, root = ElementTree.SubElement, ElementTree.Element("testsuites")
    kinds = ["" if r["status"] == "done" else "error" if r["error"] else "failure" for r in results]
    counts = {"tests": len(results), "failures": kinds.count("failure"), "errors": kinds.count("error")}
    counts["time"] = round(sum(result["seconds"] for result in results), 2)
    suite = add(root, "testsuite", {"name": "webagent"} | {key: str(n) for key, n in counts.items()})
    for result, kind in zip(results, kinds, strict=True):
        case = add(
            suite, "testcase", classname=result["id"], name=result["task"], time=str(result["seconds"])
        )
        lines = _details(result, out)
        if result["healed"]:
            add(add(case, "properties"), "property", name="healed", value="; ".join(result["healed"]))
        if kind:
            add(case, kind, message=result["reason"], type=result["status"]).text = "\n".join(lines)
            if result["screenshot"]:  # as Jenkins and GitLab attach files
                lines = [*lines, f"[[ATTACHMENT|{out / result['screenshot']}]]"]
        if lines:
            add(case, "system-out").text = "\n".join(lines)
    ElementTree.indent(root)
    text = ElementTree.tostring(root, "unicode")
    return f'<?xml version="1.0" encoding="utf-8"?>\n{_NOT_XML.sub("�", text)}\n'
