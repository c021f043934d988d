"""The control that an action of a batch means, on the page as it is when its turn comes."""

import re

from webagent.agent.agent import Agent
from webagent.browser.actions.identity import Identity
from webagent.errors import ActionError, Mismatch
from webagent.language.words import split_words
from webagent.page.controls import Control
from webagent.page.layout import Layout, lay_out
from webagent.page.structure import Structure
from webagent.ranker.matching import moves
from webagent.ranker.matching.candidates import Candidate
from webagent.ranker.matching.matcher import Matcher
from webagent.ranker.matching.names import Quality
from webagent.reading.brief import DescribedAction
from webagent.targets.actions import Action
from webagent.targets.data import says

PATIENCE_SECONDS = 2.0  # the page has settled already, and a wrong guess at a label should cost little
LISTED = 3

_AGE = re.compile(r"^(?:(?:just )?now|\w+ ?\w* ago)$", re.IGNORECASE)
_SHORTCUT = re.compile(r"\((?:ctrl|alt|shift|cmd|meta|⌘)[^()]*\)$", re.IGNORECASE)
_WANTED = {
    "click": moves.CLICKED,
    **dict.fromkeys(["type", "append", "insert", "value"], moves.TYPED),
    **dict.fromkeys(["check", "uncheck"], moves.TICKED),
    **dict.fromkeys(["select", "deselect"], moves.DROPDOWN),
    **dict.fromkeys(["expand", "collapse"], moves.UNFOLDED),
    "upload": moves.UPLOAD,
}


async def find_described(agent: Agent, action: DescribedAction) -> tuple[Layout, Action]:
    """The page, and the action with its ref there. Raises a Mismatch unless just one thing is so called."""

    def find(page: Structure) -> tuple[Layout, Candidate]:
        layout = lay_out(page.root)
        return layout, only_match(layout, action)

    layout, found = await agent.until(find, min(agent.wait, PATIENCE_SECONDS))
    try:
        ref = await agent.session.snapshots.ref_for(found.node, found.text)
    except ActionError as error:
        raise Mismatch(str(error)) from None
    return layout, Action(action.name, ref, action.text, action.enter)


def only_match(layout: Layout, action: DescribedAction) -> Candidate:
    """Stricter than an instruction, since the words may have been written before the page was seen."""
    matcher, words = Matcher(layout), split_words(action.target)
    found = matcher.find(words, _WANTED.get(action.name, moves.ANYTHING))
    if found is None or (action.name == "click" and not moves.may_be_clicked(matcher, found, words)):
        raise Mismatch(f'nothing to {action.name} is called "{action.target}"')
    first, *others = found.candidates
    is_exact = found.merit.quality >= Quality.REWORDED or _is_said_whole(first, action.target)
    # As in "the search box". Other controls must not be taken by a name that no person sees.
    is_by_kind = found.merit.quality <= (Quality.BY_MARKUP if first.is_field else Quality.BY_KIND)
    if found.merit.understood < 0 or not (is_exact or is_by_kind):
        raise Mismatch(f'nothing is called just "{action.target}"; the nearest is {first}')
    if others:
        listed = ", ".join(one.node.ref or str(one) for one in found.candidates[:LISTED])
        raise Mismatch(f'{len(found.candidates)} things fit "{action.target}", such as {listed}')
    if first.is_hidden:
        raise Mismatch(f"there is only {first}")
    return first


def _is_said_whole(candidate: Candidate, said: str) -> bool:
    """A count or a shortcut may be left out. An icon goes by what the view calls it."""
    label = candidate.label or (candidate.control.label if candidate.control else "")
    name = _SHORTCUT.sub("", label).rstrip("0123456789() ")
    return bool(name) and says(said, name)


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
