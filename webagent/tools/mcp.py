"""The tools as an MCP server on stdio."""

import base64
import inspect
from typing import Any

from mcp import types
from mcp.server.mcpserver import MCPServer
from mcp.server.mcpserver.exceptions import ToolError

from readagent.errors import AgentError
from webagent.agent.verbs import VERBS
from webagent.tools.table import TOOLS, SessionOptions, Tools


class _Server(MCPServer[None]):
    def __init__(self, tools: Tools) -> None:
        super().__init__("webagent", instructions=tools.engine.prompts.render("legend"), log_level="ERROR")
        self._tools = tools
        is_at_hand = {"goal": bool(tools.engine.chat), "eval": tools.options.allow_eval}
        self._names = [name for name in TOOLS if is_at_hand.get(name, True)]

    async def list_tools(self) -> list[types.Tool]:
        return list(map(self._described, self._names))

    async def call_tool(self, name: str, arguments: dict[str, Any], context: Any = None) -> Any:
        if name not in self._names:
            raise ToolError(f"unknown tool {name!r}")
        try:
            reply = await self._tools.call(name, arguments)
        except AgentError as error:
            raise ToolError(str(error)) from error
        if reply.jpeg:
            picture = types.ImageContent(data=base64.b64encode(reply.jpeg).decode(), mime_type="image/jpeg")
            return types.CallToolResult(content=[picture])
        text = types.TextContent(text=reply.text)
        return types.CallToolResult(content=[text], is_error=reply.status != "done")

    def _described(self, name: str) -> types.Tool:
        tool, prompts = TOOLS[name], self._tools.engine.prompts
        return types.Tool(
            name=name,
            description=prompts.render("act_tool", verbs=VERBS)
            if name == "act"
            else inspect.getdoc(tool.method),
            input_schema=_without_titles(tool.form.model_json_schema()),
            annotations=types.ToolAnnotations(
                read_only_hint=tool.effect == "reads",
                destructive_hint=tool.effect == "changes",
                open_world_hint=True,
            ),
        )


def _without_titles(schema: Any) -> Any:
    """They only repeat the names, and an empty default says nothing."""
    if not isinstance(schema, dict):
        return schema
    idle = ("title",) if schema.get("default") else ("title", "default")
    return {key: _without_titles(value) for key, value in schema.items() if key not in idle}


async def serve(options: SessionOptions) -> None:
    tools = Tools(options)
    try:
        await _Server(tools).run_stdio_async()
    finally:
        await tools.close()
