"""The process behind `webagent tab`. Its standard input is the socket that commands come to."""

import asyncio
import json
import os
import signal
import socket
import sys
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any

from readagent.errors import AgentError, SetupError
from webagent.browser.launching.driver import Driver, driver_while_importing
from webagent.tools.client import VERSION, failure

if TYPE_CHECKING:
    from webagent.tools.table import Tools

MAX_REQUEST_BYTES = 16_000_000  # more than a command line can hold
FIRST_COMMAND_SECONDS = 60.0
LINGER_SECONDS = 0.1  # for the last answers to be sent


class LastingSession:
    """It lasts from the `open` that works until `close`, a crash of its tab, or an idle time."""

    def __init__(self, listener: socket.socket, driver: Driver) -> None:
        self._listener, self._path, self._driver = listener, Path(listener.getsockname()), driver
        self._tools: Tools | None = None
        self._turn, self._has_ended = asyncio.Lock(), False
        self._idle_seconds = FIRST_COMMAND_SECONDS
        self._loop, self._is_to_end = asyncio.get_running_loop(), asyncio.Event()
        self._idle = self._loop.call_later(self._idle_seconds, self._is_to_end.set)

    async def serve(self) -> None:
        server = await asyncio.start_unix_server(self._talk, sock=self._listener, limit=MAX_REQUEST_BYTES)
        self._loop.add_signal_handler(signal.SIGTERM, self._is_to_end.set)
        await self._is_to_end.wait()
        async with self._turn:
            await self._end()
        await asyncio.sleep(LINGER_SECONDS)
        server.close()

    async def _talk(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        with suppress(ConnectionError, ValueError):  # the command was interrupted
            if request := json.loads(await reader.readline()):
                answer = await self._in_turn(request)
            else:
                tab = self._tools and self._tools.open_tab
                answer = {"url": tab.agent.session.url if tab else "", "pid": os.getpid()}
            writer.write(json.dumps(answer).encode() + b"\n")
            await writer.drain()
        writer.close()

    async def _in_turn(self, request: dict[str, Any]) -> dict[str, Any]:
        async with self._turn:
            if self._has_ended:
                return {"has_ended": True}
            self._idle.cancel()
            try:
                return await self._answer(request["words"], Path(request["cwd"]), request["version"])
            except (AgentError, OSError) as error:
                return failure(error)
            finally:
                if not (self._tools and self._tools.open_tab):
                    await self._end()
                self._idle = self._loop.call_later(self._idle_seconds, self._is_to_end.set)

    async def _answer(self, words: list[str], cwd: Path, version: str) -> dict[str, Any]:
        from webagent.cli.tab_commands import options_of, parse, run
        from webagent.tools.table import Tools

        if version != VERSION and words[0] != "close":
            if words[0] != "open":
                raise SetupError("the session is of another version; `webagent tab open URL` starts afresh")
            await self._end()
            return {"has_ended": True}
        call = parse(words)
        if call.name == "close":
            await self._end()
            return {"status": "done", "text": "Closed."}
        if self._tools is None:
            if call.name != "open":
                raise SetupError("there is no session yet; `webagent tab open URL` starts one")
            self._tools, self._idle_seconds = Tools(options_of(call), self._driver), call.arguments["idle"]
        reply = await run(self._tools, call, cwd)
        url = self._tools.tab.agent.session.url
        return {"status": reply.status, "text": reply.text, "url": url, "data": reply.data}

    async def _end(self) -> None:
        """The browser goes first, so that a successor can have its profile."""
        if not self._has_ended:
            self._has_ended = True
            self._is_to_end.set()
            try:
                if self._tools:
                    await self._tools.close()
            finally:
                self._path.unlink(missing_ok=True)


async def main() -> None:
    listener = socket.socket(fileno=os.dup(sys.stdin.fileno()))
    os.dup2(os.open(os.devnull, os.O_RDONLY), sys.stdin.fileno())  # no child may keep the socket alive
    async with driver_while_importing("webagent.cli.tab_commands") as driver:
        await LastingSession(listener, driver).serve()


if __name__ == "__main__":
    asyncio.run(main())
