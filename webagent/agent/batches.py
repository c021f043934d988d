"""Several actions that were chosen on one look. They go on only while the page is still that page."""

from collections.abc import Awaitable, Callable, Sequence

from webagent.agent.agent import Agent
from webagent.agent.trajectory import Step
from webagent.language.actions import Action
from webagent.page.changes import changes_between
from webagent.page.layout import Layout

# These are expected to change the text round their field, as a counter or a preview does.
_FILLING_IN = frozenset(
    ["type", "append", "insert", "select_text", "select", "deselect", "check", "uncheck", "upload"]
)


async def run_rest_of_batch(
    agent: Agent, seen: Layout, first: Step, rest: Sequence[Action], take: Callable[[Action], Awaitable[Step]]
) -> str:
    """`take` each of `rest` after the `first` step. Returns why some were dropped, if any were."""
    last, before = first, seen
    for done, action in enumerate(rest):
        now = await agent.layout()
        if reason := _reason_to_stop(last, action, before, now, agent.session.url):
            count = len(rest) - done
            return f"{reason}, so the next {'action was' if count == 1 else f'{count} actions were'} dropped"
        last, before = await take(action), now
    return ""


def _reason_to_stop(last: Step, following: Action, before: Layout, now: Layout, url: str) -> str:
    if last.error:
        return "that failed"
    if url.partition("#")[0] != last.url.partition("#")[0]:
        return "another page opened"
    if following.ref and following.ref not in now.controls:
        return f"{following.ref} has gone"
    changes = changes_between(before, now)
    is_new_dialog = now.structure.modal is not None and before.structure.modal is None
    if is_new_dialog or any(line.place.alert and not line.is_controls for line in changes.added):
        return "a dialog or a message appeared"
    is_filling_in = last.action in _FILLING_IN and not last.enter
    if not is_filling_in and changes.is_in_text:
        return "the page changed"
    return ""
