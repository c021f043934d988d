"""`webagent doctor`."""

import typer

from readagent.cli.common import show
from readagent.errors import AgentError, BadReply, ContextOverflow, ModelError, SetupError
from readagent.settings import Settings
from webagent.browser.settings import BrowserSettings

_ADVICE: dict[type, str] = {
    ContextOverflow: "lower --budget, or raise the window (Ollama: OLLAMA_CONTEXT_LENGTH)",
    BadReply: "choose a stronger model",
}


def doctor(settings: Settings, browsing: BrowserSettings) -> None:
    """Check the browser, the local model and the chat server, and say how to mend what is wrong."""
    import asyncio

    checks = {
        "browser": _browser(browsing),
        "local model": _local_model(settings),
        "chat server": _chat_server(settings),
    }
    exit_code = 0
    for name, check in checks.items():
        try:
            show(f"ok    {name}: {asyncio.run(check)}")
        except AgentError as error:
            show(f"FAIL  {name}: {' '.join(str(error).split())}")
            exit_code = 2
    raise typer.Exit(exit_code)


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
    form = create_model("Reply", ok=(bool, ...))
    try:
        await chat.fill(form, filler + 'Reply with this JSON: {"ok": true}', cap=20)
    except ModelError as error:
        advice = _ADVICE.get(type(error), "check that the server runs, and --base-url")
        raise SetupError(f"{error}; {advice}") from error
    return f"{chat.name} at {chat.base_url} reads a full prompt and replies in JSON"
