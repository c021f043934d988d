"""`webagent setup`."""

from readagent.cli.common import show
from readagent.settings import DEFAULT_ENCODER, option


def setup(encoder: str = option(DEFAULT_ENCODER, "The local model.", "NAME")) -> None:
    """Install a browser if there is none, and download the local model."""
    import asyncio

    from readagent.models.encoder import load_encoder
    from webagent.browser.launching.install import ensure_browser

    show(f"browser: {asyncio.run(ensure_browser())}")
    show(f"local model: {encoder if load_encoder(encoder) else 'none; BM25 alone will rank'}")
