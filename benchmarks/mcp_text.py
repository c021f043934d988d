"""How much text `webagent mcp` and Playwright MCP return for the same jobs on Gitea.

    npm install --prefix /tmp/playwright @playwright/mcp
    python -m benchmarks.mcp_text /tmp/playwright/node_modules/.bin/playwright-mcp

A scripted client does each job page by page. It takes every ref from what the server returned, fills in a
form with one call, and asks for no more text than it needs to go on and to see the result.
"""

import asyncio
import os
import re
import shutil
import sys
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

from mcp import Client, StdioServerParameters
from mcp.types import TextContent

from benchmarks.apps.gitea import Gitea
from readagent.models.tokens import count_tokens
from webagent.browser.launching.install import ensure_browser
from webagent.browser.launching.state import save_state


class Move(NamedTuple):
    role: str
    label: str  # its start
    text: str = ""  # to type; with none, the control is clicked


class Job(NamedTuple):
    task: str
    path: str
    pages: Sequence[Sequence[Move]]  # the last move on each leads to the next
    result: str  # words on the last page


JOBS = [
    Job(
        "Create the repository atlas and file an issue in it",
        "/repo/create",
        [
            [
                Move("textbox", "Repository Name", "atlas"),
                Move("textbox", "Description", "Maps of the coast"),
                Move("button", "Create Repository"),
            ],
            [Move("link", "Issues")],
            [Move("link", "New Issue")],
            [
                Move("textbox", "Title", "The legend is missing"),
                Move("textbox", "Leave a comment", "Sheet 4 has none."),
                Move("button", "Create Issue"),
            ],
        ],
        "Sheet 4 has none.",
    ),
    Job(
        "Create the user account grace",
        "/-/admin/users",
        [
            [Move("link", "Create User Account")],
            [
                Move("textbox", "Username", "grace"),
                Move("textbox", "Email Address", "grace@example.com"),
                Move("textbox", "Password", "a long enough password"),
                Move("button", "Create User Account"),
            ],
        ],
        "has been created",
    ),
]


@dataclass
class Conversation:
    client: Client
    calls: int = 0
    tokens: int = 0

    async def call(self, tool: str, **arguments: Any) -> str:
        result = await self.client.call_tool(tool, arguments)
        text = "\n".join(part.text for part in result.content if isinstance(part, TextContent))
        if result.is_error:
            raise SystemExit(f"{tool} failed: {text}")
        self.calls += 1
        self.tokens += count_tokens(text)
        return text


async def with_webagent(server: Conversation, job: Job, url: str) -> str:
    seen = await server.call("open", url=url, task=job.task)
    for moves in job.pages:
        actions = []
        for move in moves:
            label = re.escape(move.label)
            pattern = rf"(?:\[(e\d+) (?:\w+: )?{label}|{label} \[(e\d+) textbox)"
            if not re.search(pattern, seen):
                seen += await server.call("search", words=move.label)
            ref = "".join(re.findall(pattern, seen)[-1])
            actions.append({"action": "type" if move.text else "click", "ref": ref, "text": move.text})
        seen = await server.call("act", **actions[0], then=actions[1:])
    return seen if job.result in seen else await server.call("search", words=job.result)


async def with_playwright(server: Conversation, job: Job, url: str) -> str:
    async def page_after(reply: str) -> str:
        return reply if "[ref=" in reply else await server.call("browser_snapshot")

    seen = await page_after(await server.call("browser_navigate", url=url))
    for moves in job.pages:
        *fields, last = [
            re.findall(rf'{move.role} "{re.escape(move.label)}.*?\[ref=(\w+)\]', seen)[-1] for move in moves
        ]
        if fields:
            form = [
                {"name": move.label, "type": "textbox", "target": ref, "value": move.text}
                for move, ref in zip(moves, fields, strict=False)
            ]
            await server.call("browser_fill_form", fields=form)
        seen = await page_after(await server.call("browser_click", target=last))
    return seen


async def main(playwright_mcp: str) -> None:
    browser = await ensure_browser()
    with Gitea.started() as app, TemporaryDirectory() as scratch:
        save_state(login := Path(scratch, "login.json"), app.login)
        ours = [shutil.which("webagent") or "webagent", "mcp", "--state", str(login)]
        theirs = [playwright_mcp, "--headless", "--isolated", "--executable-path", browser]
        theirs += ["--storage-state", str(login), *(["--no-sandbox"] if os.geteuid() == 0 else [])]
        for name, (program, *flags), do in (
            ("webagent", ours, with_webagent),
            ("Playwright", theirs, with_playwright),
        ):
            app.reset()
            parameters = StdioServerParameters(command=program, args=flags, env=dict(os.environ), cwd=scratch)
            async with Client(parameters) as client:
                tools = (await client.list_tools()).model_dump_json(exclude_none=True)
                print(f"{name}: its list of tools takes {count_tokens(tools):,} tokens")
                for job in JOBS:
                    server = Conversation(client)
                    if job.result not in await do(server, job, app.url + job.path):
                        raise SystemExit(f"{name} did not finish: {job.task}")
                    print(f"  {job.task}: {server.calls} calls, {server.tokens:,} tokens")


if __name__ == "__main__":
    asyncio.run(main(sys.argv[1]))
