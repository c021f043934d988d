"""Settings as the options of a Playwright context, and the trace and video of one."""

import logging
import re
from collections.abc import AsyncIterator, Mapping
from contextlib import asynccontextmanager
from difflib import get_close_matches
from pathlib import Path
from typing import Any
from urllib.parse import unquote

from playwright.async_api import BrowserContext, Error

from readagent.errors import InputError
from webagent.browser.guards.secrets import Secrets
from webagent.browser.settings import BrowserSettings

DEFAULT_VIEWPORT = {"width": 1280, "height": 720}
TRACE_FILE = "trace.zip"
VIDEO_FOLDER = "video"

_PROXY = re.compile(r"(\w+://)?(?:([^:]*):(.*)@)?((?:[\w.-]+|\[[\w:]+\])(?::\d+)?)/?")

log = logging.getLogger(__name__)


def context_options(
    settings: BrowserSettings, secrets: Secrets, devices: Mapping[str, Any], folder: Path | None
) -> dict[str, Any]:
    """The arguments of `new_context`. `devices` are Playwright's; `folder` is the run's."""
    if (settings.trace or settings.video) and not folder:
        raise InputError("a trace or a video needs a folder: use `webagent run`, or pass `out`")
    options: dict[str, Any] = {"viewport": DEFAULT_VIEWPORT}
    if settings.device:
        options |= _device(settings.device, devices)
    options |= page_options(settings)
    if settings.basic_auth:
        username, password, origin = secrets.credentials(settings.basic_auth)
        options["http_credentials"] = {"username": username, "password": password, "origin": origin}
    if settings.proxy:
        options["proxy"] = _proxy(settings.proxy)
    if settings.video and folder:
        options["record_video_dir"] = folder / VIDEO_FOLDER
    return options


def page_options(settings: BrowserSettings) -> dict[str, Any]:
    """Those arguments of `new_context` that are given as they are, and hold no password."""
    headers = (header.partition(":") for header in settings.extra_http_headers)
    options: dict[str, Any] = {
        "locale": settings.locale,
        "timezone_id": settings.timezone_id,
        "color_scheme": settings.color_scheme,
        "extra_http_headers": {name: value.strip() for name, _, value in headers},
        "permissions": list(settings.permissions),
    }
    if settings.viewport:
        width, height = str(settings.viewport).split("x")
        options["viewport"] = {"width": int(width), "height": int(height)}
    return {name: value for name, value in options.items() if value}


@asynccontextmanager
async def traced(context: BrowserContext, folder: Path, secrets: Secrets) -> AsyncIterator[None]:
    """Save a trace of what is inside, however it ends."""
    path = folder / TRACE_FILE
    await context.tracing.start(screenshots=True, snapshots=True)
    try:
        yield
    finally:
        try:
            await context.tracing.stop(path=path)
        except Error:
            log.warning("warning: the browser quit before the trace was saved")
        else:
            path.chmod(0o600)  # it holds the cookies
            if secrets or secrets.passwords:
                log.warning("warning: %s holds the secrets of this run; guard it like a password", path)


def _device(name: str, devices: Mapping[str, Any]) -> dict[str, Any]:
    if name not in devices:
        closest = get_close_matches(name, devices, 1, cutoff=0)[0]
        raise InputError(f"Playwright knows no device {name!r}; did you mean {closest!r}?")
    return {key: value for key, value in devices[name].items() if key != "default_browser_type"}


def _proxy(address: str) -> dict[str, str]:
    """It may hold a password, so no message repeats it."""
    parts = _PROXY.fullmatch(address)
    if not parts:
        raise InputError("--proxy must look like http://host:3128 or http://user:password@host:3128")
    scheme, user, password, host = parts.groups("")
    login = {"username": unquote(user), "password": unquote(password)} if user else {}
    return {"server": f"{scheme or 'http://'}{host}", **login}
