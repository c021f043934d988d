"""`webagent doctor`."""

from collections.abc import Awaitable, Callable
from functools import partial

import typer

from readagent.cli.common import show
from readagent.errors import AgentError, BadReply, ContextOverflow, ModelError, SetupError
from readagent.settings import Settings
from webagent.browser.settings import BrowserSettings


def doctor(settings: Settings, browsing: BrowserSettings) -> None:
    """Check the browser, the local model and the chat server, and say how to mend what is wrong."""
    import asyncio

    checks: dict[str, Callable[[], Awaitable[str]]] = {
        "browser": partial(_browser, browsing),
        "local model": partial(_local_model, settings),
        "chat server": partial(_chat_server, settings),
    }

    async def passes(name: str) -> bool:
        try:
            show(f"ok    {name}: {await checks[name]()}")
        except AgentError as error:
            show(f"FAIL  {name}: {' '.join(str(error).split())}")
            return False
        return True

    verdicts = [asyncio.run(passes(name)) for name in checks]
    raise typer.Exit(0 if all(verdicts) else 2)


async def _browser(browsing: BrowserSettings) -> str:
    from webagent.browser.launching.install import is_root
    from webagent.browser.launching.launch import launch

    async with launch(browsing) as browser, browser.session() as session:
        if await session.screenshot() is None:
            raise SetupError("it starts, but cannot draw a page; name another with --browser")
        if browser.path is None:
            return "attached"
        return f"{browser.path}, sandbox {'off, as it must be for root' if is_root() else 'on'}"


async def _local_model(settings: Settings) -> str:
    from readagent.models.encoder import load_encoder

    if settings.encoder == "none":
        return "switched off; BM25 alone ranks"
    if load_encoder(settings.encoder) is None:
        raise SetupError(
            f"{settings.encoder} cannot be downloaded, so BM25 alone ranks; check the network,"
            " or copy the model to a folder and name it with --encoder"
        )
    return settings.encoder


async def _chat_server(settings: Settings) -> str:
    from pydantic import create_model

    from webagent.reading.look import web_engine

    engine = web_engine(settings)
    if (chat := engine.chat) is None:
        return "none named, and none needed for single instructions; to check one, add --model NAME"
    # As long as a step's prompt can be, since some servers cut a long one silently.
    filler = "This line is filler text. " * ((engine.budget + 1300) // 7)
    try:
        await chat.fill(
            create_model("Reply", ok=(bool, ...)), filler + 'Reply with this JSON: {"ok": true}', cap=20
        )
    except ContextOverflow as error:
        raise SetupError(
            f"{error}; lower --budget, or raise the window (Ollama: OLLAMA_CONTEXT_LENGTH)"
        ) from error
    except BadReply as error:
        raise SetupError(f"{error}; choose a stronger model") from error
    except ModelError as error:
        raise SetupError(f"{error}; check that the server runs, and --base-url") from error
    return f"{chat.name} at {chat.base_url} reads a full prompt and replies in JSON"
