"""The tools that a page offers to agents, by WebMCP, and the caller's own scripts."""

import json

from webagent.browser.session import Session
from webagent.errors import ActionError, UnconfirmedAction
from webagent.targets.actions import Action


async def call(session: Session, action: Action) -> str:
    """The text is the tool's name, and then its arguments as JSON."""
    name, _, arguments = action.text.strip().partition(" ")
    if name not in (names := [tool["name"] for tool in await session.page_tools()]):
        raise ActionError(f"the page has no tool {name!r}; it has {', '.join(names) or 'none'}")
    try:
        given = json.loads(arguments or "{}")
    except ValueError as error:
        raise ActionError(f"the arguments of {name} are not JSON: {error}") from error
    result = await session.page.webmcp.call_tool(name, given)
    told = result if isinstance(result, str) else json.dumps(result, ensure_ascii=False, default=str)
    if isinstance(result, dict) and result.get("isError"):
        raise UnconfirmedAction(f"{name} failed: {told}")
    return told


async def evaluate(session: Session, action: Action) -> str:
    """No verb of a model's: a script could send a secret anywhere, in any spelling."""
    if session.secrets or session.secrets.passwords:
        raise ActionError("eval is refused, since this session holds secrets or a typed password")
    return json.dumps(await session.page.evaluate(action.text), ensure_ascii=False, default=str)
