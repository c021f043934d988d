"""Waiting for a page to become another than the one that was looked at."""

from webagent.agent.agent import Agent
from webagent.errors import Mismatch
from webagent.page.structure import Structure

_DECISIVE = ("disabled", "aria-disabled", ":focus", ":modal")  # may turn what fits nothing into what does


async def page_changes(agent: Agent, seen: Structure, seconds: float, *, in_any_way: bool = False) -> bool:
    """Whether its words or its controls change in time. `in_any_way`, a new class or address counts too."""
    url = agent.session.url

    def state_of(page: Structure) -> object:
        nodes = page.root.below()
        if in_any_way:
            return page.root.text(), [{**node.attrs, ":lent": "", ":at": ""} for node in nodes]
        return page.root.text(), [(node.ref, *map(node.attrs.get, _DECISIVE)) for node in nodes if node.ref]

    def changed(page: Structure) -> None:
        if state_of(page) == before and agent.session.url == url:
            raise Mismatch

    if seconds <= 0:
        return False
    before = state_of(seen)
    try:
        await agent.until(changed, seconds)
    except Mismatch:
        return False
    return True


async def has_new_controls(agent: Agent, seen: Structure) -> bool:
    known = {node.ref for node in seen.root.walk()}
    return any(node.ref not in known for node in (await agent.snapshot()).walk())
