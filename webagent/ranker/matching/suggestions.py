"""Instructions that pick one candidate and no other, for a stop to offer."""

import re
from collections.abc import Iterator
from itertools import chain

from webagent.language.words import quote, split_words
from webagent.page.tables import is_row
from webagent.ranker.matching.candidates import Candidate
from webagent.ranker.matching.matcher import Matcher
from webagent.ranker.matching.planner import next_move
from webagent.targets.actions import Action

_KINDS = {"link": "link", "button": "button", "tab": "tab", "checkbox": "checkbox", "select": "dropdown"}
_PLACES = ("dialog", "header", "sidebar", "footer", "toolbar", "form")
_SENTENCES = {
    "type": "Type {value} into {target}",
    "append": "Append {value} to {target}",
    "select": "Select {value} from {target}",
    "set": "Set {target} to {value}",
    "search": "Type {value} into {target} and press Enter",
    "find": "Hover over {target}",
    "check": "Tick {target}",
    "uncheck": "Untick {target}",
    "hover": "Hover over {target}",
    "double_click": "Double-click {target}",
    "right_click": "Right-click {target}",
    "upload": "Upload {value} to {target}",
}


def offers(matcher: Matcher, candidates: list[Candidate], action: Action, title: str = "they are") -> str:
    """The end of a stop's message: each candidate, with an instruction that picks it."""
    listed = []
    for candidate in candidates:
        instruction = instruction_for(matcher, candidate, action)
        listed.append(f"{candidate} ({instruction})" if instruction else str(candidate))
    return f"; {title}: {'; '.join(listed)}" if listed else ""


def instruction_for(matcher: Matcher, candidate: Candidate, action: Action) -> str:
    """The plainest instruction that comes to `action` on this candidate; "" if none was found."""
    sentence = _SENTENCES.get(action.name, "Click {target}") + (" and press Enter" if action.enter else "")
    for target in chain(_without_its_count(matcher, candidate), descriptions_of(matcher, candidate)):
        instruction = sentence.format(value=quote(action.text), target=target)
        move = next_move(matcher, split_words(instruction))
        if move and not move.problem and move.target is candidate:
            return target if action.name == "find" else instruction
    return ""


def _without_its_count(matcher: Matcher, candidate: Candidate) -> Iterator[str]:
    """The link "Issues 24" will count otherwise next time. One with the number in its address will not."""
    counted = re.fullmatch(r"(.*\D) \(?(\d+)\)?", candidate.label)
    address = candidate.node.attrs.get("href")
    if counted and address and counted[2] not in re.findall(r"\d+", re.sub(r"^\w+://[^/]*", "", address)):
        for description in descriptions_of(matcher, candidate):
            if description.startswith(name := quote(candidate.label)):
                yield quote(counted[1]) + description.removeprefix(name)


def descriptions_of(matcher: Matcher, candidate: Candidate) -> Iterator[str]:
    """Ever more particular ways to speak of it."""
    node, around = candidate.node, matcher.around
    kind = _KINDS.get(candidate.role, "field" if candidate.is_field else "")
    if candidate.label:
        name, of_kind = quote(candidate.label), f"{quote(candidate.label)} {kind}".strip()
    else:
        of_kind = f"{candidate.icon} icon" if candidate.icon else kind or "button"
        name = f"the {of_kind}"
    record = around.record_of(node)
    # A row's button is named with its row even if it is alone today. A link or a field says what it is.
    if record is None or (candidate.role not in ("button", "checkbox", "clickable") and not is_row(record)):
        yield name
    texts = (
        [piece.text for piece in matcher.page.inside(record) if piece.text != candidate.label]
        if record
        else []
    )
    yield from (f"{name} in the row of {quote(text)}" for text in texts[:3] if len(text) < 80)
    yield from (name, f"the {of_kind}")
    yield from (f"{name} under {quote(title)}" for title in around.titles_over(node)[:2])
    yield from (f"{name} in the {place}" for place in _PLACES if around.is_in(place, candidate))
    start, stop = matcher.page.spans.get(node, (0, 0))
    neighbours = (*matcher.page.pieces[max(start - 1, 0) : start], *matcher.page.pieces[stop : stop + 1])
    yield from (f"{name} next to {quote(piece.text)}" for piece in neighbours if len(piece.text) < 80)
    alike = [
        one
        for one in matcher.controls
        if (one.label, one.role, one.icon) == (candidate.label, candidate.role, candidate.icon)
    ]
    if candidate in alike:
        number = alike.index(candidate) + 1
        ending = "th" if 10 < number % 100 < 14 else {1: "st", 2: "nd", 3: "rd"}.get(number % 10, "th")
        yield f"the {number}{ending} {of_kind}"
