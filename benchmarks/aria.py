"""Playwright's ARIA snapshot as an oracle: is each control that it names in our page, under that name?

    python benchmarks/aria.py PAGE... [--crawl N] [--state FILE] [--list REASON...]

A PAGE is a URL or a saved .mhtml file. Controls are paired by their boxes. Each difference is counted under
its reason; "missing", "no ref of its own" and "another name" are our faults, and are listed.
"""

import argparse
import asyncio
import json
import re
import sys
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import urljoin, urlsplit

from playwright.async_api import Error

from readagent.errors import AgentError
from webagent.browser.launching.launch import launch
from webagent.browser.launching.sources import as_url
from webagent.browser.session import Session
from webagent.browser.settings import BrowserSettings
from webagent.page.controls import CONTROL_ROLES, MAX_LABEL, Control
from webagent.page.layout import Layout, lay_out
from webagent.page.tree import Box

SAME = "same name"
UNNAMED = "offered; the snapshot gives no name"
FAULTS = ("missing", "no ref of its own", "another name")

_LINE = re.compile(
    r"""^ *- '?(\w+) (".*" )?(?:\[[^]]*\] )*?\[ref=(\w+)\].*? \[box=([-\d,]+)\]""", re.MULTILINE
)
_LEAVES = re.compile(r"log.?out|sign.?out|delete|download|\.(zip|gz|pdf|rss|atom|json)$", re.IGNORECASE)
# The browser's own hit test judges what a person can point at, not our rules of visibility.
_WHY_ABSENT = """(el) => {
  if (el.parentElement?.isContentEditable) return "part of an editor's text";
  if (Math.abs(el.getBoundingClientRect().x + scrollX) > 5 * innerWidth) return "far off to the side";
  el.scrollIntoView({ block: "center", inline: "center", behavior: "instant" });
  // Two points: scrolling can bring any one into the box of a single pixel in which spam is hidden.
  const isAt = (x, y) => el.contains(el.getRootNode().elementFromPoint(x, y));
  const isHit = ({ x, y, width, height }) =>
    Math.min(width, height) > 2 && [-1, 1].every((off) => isAt(x + width / 2 + off, y + height / 2 + off));
  const isShown = el.checkVisibility({ opacityProperty: true }) && [...el.getClientRects()].some(isHit);
  return isShown ? "missing" : "out of a person's sight";
}"""


@dataclass(frozen=True)
class Named:
    """A control of the ARIA snapshot."""

    role: str
    name: str
    ref: str
    box: Box


@dataclass(frozen=True)
class Finding:
    reason: str
    role: str
    name: str
    ours: str = ""


def named_controls(snapshot: str) -> Iterator[Named]:
    for role, name, ref, box in _LINE.findall(snapshot):
        if role in CONTROL_ROLES:
            yield Named(role, json.loads(name or '""', strict=False), ref, Box(*map(int, box.split(","))))


def letters(text: str) -> str:
    return "".join(filter(str.isalnum, text.casefold()))


def compare_names(name: str, control: Control) -> str:
    theirs, ours = letters(name), letters(control.label)
    if not name:
        return UNNAMED
    if theirs in ours or (len(control.label) == MAX_LABEL and theirs in letters(control.node.text())):
        return SAME
    if control.named and ours and all(letters(word) in theirs for word in control.label.split()):
        return "its name adds words that are not shown"
    if control.role == "file" and name == "Choose File":
        return "its name is the browser's word for any file input"
    return "another name"


def holds(outer: Box, inner: Box) -> bool:
    x, y = inner.x + inner.width / 2, inner.y + inner.height / 2
    return outer.x <= x <= outer.x + outer.width and outer.y <= y <= outer.y + outer.height


class Pairing:
    def __init__(self, layout: Layout) -> None:
        self.layout = layout
        self.by_corner: dict[tuple[int, int], list[Control]] = defaultdict(list)
        for control in layout.controls.values():
            if box := control.node.box:
                self.by_corner[box.x, box.y].append(control)

    def judge(self, named: Named) -> Finding | None:
        """None if we have nothing in its place."""
        box, steps = named.box, (0, -1, 1)
        near = [
            one for dx in steps for dy in steps for one in self.by_corner.get((box.x + dx, box.y + dy), ())
        ]
        for control in near:
            if compare_names(named.name, control) == SAME:
                return Finding(SAME, named.role, named.name)
        for control in near:
            if (ours := control.node.box) and abs(ours.width - box.width) + abs(
                ours.height - box.height
            ) <= 2:
                return Finding(compare_names(named.name, control), named.role, named.name, str(control))
        for control in self.layout.controls.values():
            ours = control.node.box
            if not ours or not (holds(ours, box) or holds(box, ours)):
                continue
            if ":editor" in control.node.attrs or "contenteditable" in control.node.attrs:
                return Finding("part of an editor", named.role, named.name)
            if not control.wraps and compare_names(named.name, control) in (SAME, UNNAMED):
                return Finding("offered as the control in or round it", named.role, named.name, str(control))
        return None


async def compare(session: Session) -> tuple[list[Finding], Layout]:
    """A finding for each control that the ARIA snapshot names in the main frame."""
    await session.evaluate("scrollTo({top: 0, left: 0, behavior: 'instant'})")  # so that both boxes agree
    layout = lay_out(await session.snapshot())
    pairing = Pairing(layout)
    snapshot = await session.page.aria_snapshot(mode="ai", boxes=True, timeout=0)
    controls = list(named_controls(snapshot))
    main_frame = re.search(r"\[ref=(\w*?)e\d+\]", snapshot)
    findings = []
    for named in controls:
        if main_frame and named.ref.rpartition("e")[0] == main_frame[1]:
            findings.append(pairing.judge(named) or await why_absent(session, named, layout))
    return findings, layout


async def why_absent(session: Session, named: Named, layout: Layout) -> Finding:
    try:
        reason = await session.page.locator(f"aria-ref={named.ref}").evaluate(_WHY_ABSENT, timeout=5000)
    except Error:
        reason = "gone meanwhile"
    if reason == "missing" and any(node.ref and node.box == named.box for node in layout.root.walk()):
        reason = "no ref of its own"
    return Finding(reason, named.role, named.name)


def onward(url: str, layout: Layout) -> Iterator[str]:
    """The site's own pages that this one links to."""
    for control in layout.controls.values():
        target = urljoin(url, control.node.attrs.get("href", "")).partition("#")[0].partition("?")[0]
        if urlsplit(target).netloc == urlsplit(url).netloc and not _LEAVES.search(target):
            yield target


async def crawl(session: Session, start: str, pages: int, listed: list[str]) -> Counter[str]:
    queue, counts, said = [start], Counter[str](), set()
    shapes = {re.sub(r"\d+", "", start)}  # /issues/1 and /issues/2 are one kind of page
    for url in queue:
        try:
            await session.open(url)
            findings, layout = await compare(session)
        except (AgentError, Error) as error:
            print(f"{url}: {error}".splitlines()[0], file=sys.stderr)
            continue
        counts.update(finding.reason for finding in findings)
        print(f"{url}: {sum(finding.reason in FAULTS for finding in findings)} faults in {len(findings)}")
        for finding in findings:
            if finding.reason in listed and finding not in said:
                said.add(finding)
                print(f'  {finding.reason}: {finding.role} "{finding.name[:80]}" {finding.ours[:100]}')
        for target in onward(url, layout):
            if len(queue) < pages and (shape := re.sub(r"\d+", "", target)) not in shapes:
                shapes.add(shape)
                queue.append(target)
    return counts


async def main(options: argparse.Namespace) -> None:
    counts = Counter[str]()
    async with launch(BrowserSettings(state=options.state)) as browser:
        for page in options.pages:
            async with browser.session() as session:
                counts += await crawl(session, as_url(page), options.crawl, options.list)
    for reason, count in counts.most_common():
        print(f"{count:7,} {count / counts.total():6.1%}  {reason}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("pages", nargs="+", metavar="PAGE")
    parser.add_argument(
        "--crawl", type=int, default=1, metavar="N", help="follow each site's links to N pages"
    )
    parser.add_argument("--state", type=Path, metavar="FILE", help="a saved login")
    parser.add_argument("--list", nargs="+", default=list(FAULTS), metavar="REASON")
    asyncio.run(main(parser.parse_args()))
