"""Saved pages in a browser that reaches nothing but them."""

import gzip
import tempfile
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager
from pathlib import Path

from playwright.async_api import Route, async_playwright

from webagent import AsyncTab, Settings
from webagent.browser.launching.install import find_browser

ADDRESS = "http://127.0.0.1:9999/"  # nothing listens there: the request is answered from the file
NO_NETWORK = "--host-resolver-rules=MAP * ~NOTFOUND"


@asynccontextmanager
async def saved_pages() -> AsyncIterator[Callable[..., Awaitable[AsyncTab]]]:
    """Gives a function that opens an .html or .mhtml file, gzipped or not, and closes the one before."""
    async with async_playwright() as playwright:
        browser = await playwright.chromium.launch(
            executable_path=find_browser(playwright), args=[NO_NETWORK]
        )
        context = await browser.new_context(offline=True, service_workers="block")

        async def open_page(file: Path, encoding: str = "utf-8") -> AsyncTab:
            for earlier in context.pages:
                await earlier.close()
            content = gzip.decompress(file.read_bytes()) if file.suffix == ".gz" else file.read_bytes()
            page = await context.new_page()
            page.on("dialog", lambda dialog: dialog.dismiss())

            async def answer(route: Route) -> None:
                if route.request.url == ADDRESS:
                    await route.fulfill(body=content, content_type=f"text/html; charset={encoding}")
                else:
                    await route.abort("aborted")

            if ".mhtml" in file.suffixes:
                with tempfile.TemporaryDirectory() as folder:
                    (copy := Path(folder, "page.mhtml")).write_bytes(content)
                    await page.goto(copy.as_uri(), timeout=120_000)
            else:
                await page.route("**/*", answer)
                await page.goto(ADDRESS, wait_until="domcontentloaded", timeout=120_000)
            return AsyncTab(page, Settings(), wait=0)

        yield open_page
        await browser.close()
