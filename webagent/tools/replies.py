"""What the caller is told: a whole view, or only what an action changed."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

from readagent.gists import Entry
from readagent.models.tokens import clip, count_tokens
from webagent.errors import Status
from webagent.instructions.suggestions import Unsure
from webagent.page.changes import changes_between
from webagent.page.markup import plain, refs_in
from webagent.reading.chat_reader import clipped_facts
from webagent.reading.view import PageView, retyping_warnings, short_text

RESULT_TOKENS = 60
GONE_TOKENS = 60
CANDIDATE_TOKENS = 35
LOG_LINES = 20


@dataclass(frozen=True)
class ToolReply:
    text: str
    status: Status = "done"
    data: object = None  # for --json, and never cut
    jpeg: bytes = b""


def stop(unsure: Unsure, changes: ToolReply) -> ToolReply:
    """The caller is the ladder's top rung, and picks by ref. Earlier clauses may have changed the page."""
    candidates = [
        {"ref": one.move.action.ref, "element": str(one.move.element), "instruction": one.instruction}
        for one in unsure.candidates
    ]
    lines = [
        f"{one['ref'] or '-'} {clip(plain(one['instruction'] or one['element']), CANDIDATE_TOKENS)}"
        for one in candidates
    ]
    reason = f"unsure: {clip(plain(unsure.reason), RESULT_TOKENS)}"
    return ToolReply("\n".join([reason, *lines, changes.text]), "unsure", candidates)


def latest(lines: Sequence[str], budget: int) -> ToolReply:
    shown = [clip(plain(line), budget // LOG_LINES) for line in lines[-LOG_LINES:]]
    earlier = [f"({len(lines) - LOG_LINES} earlier ones are left out)"] if len(lines) > LOG_LINES else []
    return ToolReply("\n".join(earlier + shown) or "There are none.", data=list(lines))


def whole_view(view: PageView, result: str = "") -> str:
    return _reply(result, _facts(view), short_text(view.shown))


def opened_parts(view: PageView, entries: Collection[Entry], result: str = "") -> str:
    """Only what was looked up, since the client has the rest."""
    body = view.shown.text_of(entries)
    return _reply(result, (), body) if body else result or "Nothing new was opened."


def what_changed(before: PageView, after: PageView, result: str) -> str:
    """The whole view is sent where that is no longer, as it is on another page."""
    changes = changes_between(before.look.layout, after.look.layout, new_refs_count=True)
    if sum(line.tokens + 1 for line in changes.added) >= 0.8 * after.tokens:
        return whole_view(after, result)
    # A line whose controls are still there has changed, and is among the added ones.
    gone = [
        line for line in changes.removed if after.look.layout.controls.keys().isdisjoint(refs_in(line.text))
    ]
    parts = (
        ["New or changed; all else is as it was:", *(line.text for line in changes.added)]
        if changes.added
        else []
    )
    if gone:
        parts.append(f"Gone ({len(gone)}): {clip('; '.join(line.content for line in gone), GONE_TOKENS)}")
    body = "\n".join(parts) or "The page's text did not change."
    if count_tokens(body) > after.tokens:
        return whole_view(after, result)
    return _reply(result, [fact for fact in _facts(after) if fact not in _facts(before)], body)


def _facts(view: PageView) -> list[str]:
    return [*view.look.brief.facts, *retyping_warnings(view.look.layout)]


def _reply(result: str, facts: Sequence[str], body: str) -> str:
    header = [clip(plain(result), RESULT_TOKENS), *clipped_facts(facts)]
    return "\n".join(filter(None, [*header, "<pages>", body, "</pages>"]))
