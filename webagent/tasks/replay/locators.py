"""The Playwright locator that a recording keeps for export: the best that finds its element alone."""

import json
import re
from collections.abc import Iterator, Sequence
from functools import partial

from webagent.browser.snapshot.evidence import Trial
from webagent.page.controls import CONTROL_ROLES, TYPED_ROLES
from webagent.targets.data import names_in
from webagent.targets.elements import CELL, TEXT
from webagent.targets.names import without_count
from webagent.tasks.replay.fingerprints import CHANGING
from webagent.tasks.replay.recorded_target import HOLE, RecordedTarget
from webagent.tasks.replay.secrecy import tokens_in

MAX_CLIMB = 8  # from a text up to the block that it shares with the element

REGIONS = {
    "header": "header, [role=banner]",
    "nav": "nav, [role=navigation]",
    "main": "main, [role=main]",
    "aside": "aside, [role=complementary]",
    "footer": "footer, [role=contentinfo]",
    "dialog": "dialog, [role=dialog], [role=alertdialog]",
}
_ROWS = ('get_by_role("row")', 'get_by_role("listitem")')
_ARIA_ROLES = {"select": "combobox", "password": "textbox", **{role: role for role in CONTROL_ROLES}}
_BY_PLACE = re.compile(r"(\.first|\.nth\(\d+\))$")
_LAST_CALL = re.compile(r'\.(?:get_by_\w+|locator)\((?:"(?:[^"\\]|\\.)*"|[^"()])*\)$')
_NAME_ENDS = re.compile(r'(name="(?:[^"\\]|\\.)*")\)')

_quoted = partial(json.dumps, ensure_ascii=False)


async def best_locator(target: RecordedTarget, own: str, trial: Trial) -> str:
    """Playwright's `own` knows nothing of variables, and tells rows apart by place or by all words."""
    frames, mark, _ = own.rpartition(".content_frame")
    root = frames + mark or "page"
    whole = _NAME_ENDS.sub(r"\1, exact=True)", own)
    is_steady = not names_in(target.name) and _pattern(target) == f"named({_quoted(target.name)})"
    looks = list(_looks(target))
    if is_steady and not tokens_in(own):
        bare = [_BY_PLACE.sub("", source) for source in (whole, own)]
        for source in () if target.scope else bare:
            if await trial(source) == [True]:
                return source
        calls = [found[0] for source in bare if (found := _LAST_CALL.search(source))]
        looks = [*(call for call in calls if "name=" in call), *looks, *calls]
    for look in looks:
        if any(await trial(root + look)):
            for source in _placings(target, root, look, _ROWS, MAX_CLIMB):
                if await trial(source) == [True]:
                    return source
    return own if not tokens_in(own) and await trial(own) == [True] else ""


def untried_locator(target: RecordedTarget) -> str:
    """For a target that has none, as in a recording of an earlier version. "" if there is no telling."""
    root = "page" + '.frame_locator("iframe:visible")' * int(target.traits.get("frames", 0))
    row = target.traits.get("row", "tr" if any(scope.column for scope in target.scope) else "")
    rows = [f"locator({_quoted(row)})"] if row else []
    placings = (source for look in _looks(target) for source in _placings(target, root, look, rows, 0))
    return next(placings, "")


def _looks(target: RecordedTarget) -> Iterator[str]:
    """Calls that may find it along with its look-alikes."""
    name = _pattern(target) if target.name and target.role != CELL and HOLE not in target.name else ""
    if name and target.role in _ARIA_ROLES.keys() - {"password"}:
        yield f".get_by_role({_quoted(_ARIA_ROLES[target.role])}, name={name})"
    if name and target.role not in ("clickable", TEXT):
        yield f".get_by_label({name})"
    if name:
        shown = "placeholder" if target.role in TYPED_ROLES else "text"
        yield f".get_by_{shown}({name}).filter(visible=True)"
    for trait in () if names_in(target.name) else ("data-testid", "name", "href", "class", "id"):
        if value := target.traits.get(trait):
            yield f".locator({_quoted(_selector(trait, value))})"
    if target.role in _ARIA_ROLES and not names_in(target.name):
        yield f".get_by_role({_quoted(_ARIA_ROLES[target.role])})"


def _placings(target: RecordedTarget, root: str, look: str, rows: Sequence[str], climb: int) -> Iterator[str]:
    """`look`, held to the target's scope."""
    marks = [name for name in target.marks if name in ("data-testid", "name", "href", "id", "class")]
    look += "".join(f".and_({root}.locator({_quoted(_selector(n, target.marks[n]))}))" for n in marks)
    number = next((int(scope.text) for scope in target.scope if scope.relation == "number"), 0)
    scopes = [scope for scope in target.scope if scope.relation not in ("number", "region", "column")]
    if number:
        nth = f".nth({number - 1 if number > 0 else number})"
        yield from (f"{root}.{row}.filter(has={root}{look}){nth}{look}" for row in rows)
        yield root + look + nth
        return
    last = f".nth({target.ordinal - 1})" if target.ordinal else ""
    if target.alone and not any(scope.relation == "row" or names_in(scope.text) for scope in scopes):
        scopes = []  # a lone control needs no heading
    if not scopes:
        regions = [f".locator({_quoted(REGIONS[s.text])})" for s in target.scope if s.text in REGIONS]
        last = ".first" if target.alone and target.role == "link" else last  # its twins lead to the same page
        yield root + "".join(regions) + look + last
        return
    for form in ("named", "saying"):  # a text may share its element with others
        texts = [f"{root}.get_by_text({_pattern(target, scope.text, form)})" for scope in scopes]
        filters = "".join(f".filter(has={text})" for text in texts)
        for row in rows if scopes[0].relation in ("row", "with") else ():
            yield f"{root}.{row}{filters}{look}{last}"
        shown = f"{texts[0]}.filter(visible=True)"
        for up in range(1, climb + 1):
            yield f'{shown}.locator("xpath=ancestor-or-self::*[{up}]"){look}{last}'
        axis, end = ("preceding", "last") if scopes[0].relation == "before" else ("following", "first")
        yield f'{shown}.locator("xpath={axis}::*").and_({root}{look}).{end}'


def _pattern(target: RecordedTarget, text: str = "", form: str = "named") -> str:
    """Of one of its texts, or else of its name, in which a link's count will change."""
    if not text:
        text = target.name
        words = without_count(text)
        if target.role == "link" and words != text and text.startswith(words):
            count = text.removeprefix(words).strip(" ()[]")
            text = text if count in target.traits.get("href", count) else f"{words} {CHANGING}"
    if text in target.loose:
        return f"saying({_quoted('{{' + names_in(text)[0] + '}}')})"
    return f"{form}({_quoted(text)})"


def _selector(name: str, value: str) -> str:
    values = value.split()[:3] if name == "class" else [value]
    operator = {"class": "~=", "href": "$="}.get(name, "=")
    escaped = (re.sub(r'["\\\n\r\f]', lambda found: f"\\{ord(found[0]):x} ", part) for part in values)
    return "".join(f'[{name}{operator}"{part}"]' for part in escaped)
