"""The control that an action of a batch means, on the page as it is when its turn comes."""

import re

from webagent.agent.agent import Agent
from webagent.browser.actions.identity import Identity
from webagent.errors import ActionError, Mismatch
from webagent.instructions.exact import find
from webagent.instructions.words import split_words
from webagent.page.controls import Control
from webagent.page.layout import Layout, lay_out
from webagent.page.structure import Structure
from webagent.reading.brief import DescribedAction
from webagent.targets.actions import Action
from webagent.targets.elements import Element

PATIENCE_SECONDS = 2.0  # the page has settled already, and a wrong guess at a label should cost little
LISTED = 3

_AGE = re.compile(r"^(?:(?:just )?now|\w+ ?\w* ago)$", re.IGNORECASE)


async def find_described(agent: Agent, action: DescribedAction) -> tuple[Layout, Action]:
    """The page, and the action with its ref there. Raises a Mismatch unless just one thing is so called."""

    def only(page: Structure) -> tuple[Layout, Element]:
        found = only_match(page, action)
        return lay_out(page.root), found

    layout, found = await agent.until(only, min(agent.wait, PATIENCE_SECONDS))
    try:
        ref = await agent.session.snapshots.ref_for(found.node, found.words)
    except ActionError as error:
        raise Mismatch(str(error)) from None
    return layout, Action(action.name, ref, action.text, action.enter)


def only_match(page: Structure, action: DescribedAction) -> Element:
    """By the exact reading alone, since the words may have been written before the page was seen."""
    found = find(page, split_words(action.target), "type" if action.name == "value" else action.name)
    if len(found) > 1:
        listed = ", ".join(one.node.ref or str(one) for one in found[:LISTED])
        raise Mismatch(f'{len(found)} things fit "{action.target}", such as {listed}')
    if not found:
        raise Mismatch(f'nothing to {action.name} is called "{action.target}"')
    return found[0]


def redrawn(ref: str, seen: Layout, now: Layout) -> str:
    """The ref that a control of `seen` has now, if nothing else on either page is like it."""
    if ref not in seen.controls:
        return ""
    old = seen.controls[ref]
    identity = Identity.of(old.node)

    def alike(layout: Layout) -> list[str]:
        return [
            one.ref
            for one in layout.controls.values()
            if _outline_of(one) == _outline_of(old) and Identity.of(one.node) == identity
        ]

    found = alike(now)
    return found[0] if len(found) == 1 and len(alike(seen)) == 1 else ""


def _outline_of(control: Control) -> tuple[str, str, str]:
    """Quicker to compare than an identity. It leaves out digits, since a label may hold a clock."""
    return control.role, re.sub(r"\d", "", control.label), control.node.attrs.get("href", "")


def has_lost_text(seen: Layout, now: Layout) -> bool:
    """If so, a control that looks the same may belong to the next record."""
    texts = {piece.text for piece in now.structure.pieces}
    return any(piece.text not in texts and not _AGE.search(piece.text) for piece in seen.structure.pieces)
