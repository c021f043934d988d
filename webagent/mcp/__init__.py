"""The browser and the budgeted view, lent to another agent over MCP. That agent is the reader."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

from mcp.server.mcpserver import MCPServer
from mcp.server.mcpserver.exceptions import ToolError
from mcp.types import ToolAnnotations

from readagent.errors import InputError
from webagent.agent.verbs import VERBS
from webagent.browser.settings import BrowserSettings
from webagent.mcp.tools import Tools
from webagent.reading.look import WebEngine

_READS = ToolAnnotations(read_only_hint=True, open_world_hint=True)
_ADDS = ToolAnnotations(read_only_hint=False, destructive_hint=False, open_world_hint=True)
_CHANGES = ToolAnnotations(read_only_hint=False, destructive_hint=True, open_world_hint=True)


class _StrictServer(MCPServer[None]):
    """A key that is ignored changes what a call means: `value` for `text` would empty a field."""

    async def call_tool(self, name: str, arguments: dict[str, Any], context: Any = None) -> Any:
        for tool in await self.list_tools():
            known = tool.input_schema["properties"]
            if tool.name == name and (unknown := arguments.keys() - known):
                raise ToolError(f"unknown key {min(unknown)!r}; {name} takes {', '.join(known) or 'none'}")
        return await super().call_tool(name, arguments, context)


async def serve(engine: WebEngine, browsing: BrowserSettings, folder: Path | None) -> None:
    if not engine.lookup.bounded:
        raise InputError("--lookup full would break the budget that the server promises")
    tools = Tools(engine, browsing, folder)
    server = _StrictServer("webagent", instructions=engine.prompts.render("legend"), log_level="ERROR")
    descriptions = {"act": engine.prompts.render("act_tool", verbs=VERBS)}
    kinds: list[tuple[ToolAnnotations, list[Callable[..., object]]]] = [
        (_READS, [tools.look, tools.look_up, tools.search, tools.address, tools.screenshot]),
        (_READS, [tools.value, tools.expect, tools.console]),
        (_ADDS, [tools.open, tools.extract, tools.save_task]),
        (_CHANGES, [tools.act, tools.do]),
    ]
    for annotations, functions in kinds:
        for tool in functions:
            server.add_tool(
                tool,
                description=descriptions.get(tool.__name__),
                annotations=annotations,
                structured_output=False,  # it would send each view twice
            )
    try:
        await server.run_stdio_async()
    finally:
        await tools.close()
