"""A person's own browser: where it listens, and which of its tabs they have named."""

import sys
from pathlib import Path

from platformdirs import user_config_path
from playwright.async_api import Browser, Page

from readagent.errors import InputError, SetupError
from readagent.files import read_utf8

# The everyday profile's folder, under the user's folder of settings.
_PROFILES = {
    "chrome": {"linux": "google-chrome", "darwin": "Google/Chrome", "win32": "Google/Chrome/User Data"},
    "chromium": {"linux": "chromium", "darwin": "Chromium", "win32": "Chromium/User Data"},
}
_HOW_TO_ALLOW = "start it, and allow remote debugging at chrome://inspect/#remote-debugging"


def how_to_attach(cdp: str) -> str:
    if cdp in _PROFILES:
        return _HOW_TO_ALLOW
    return "start it with --remote-debugging-port=9222 and a --user-data-dir of its own"


def debugging_address(cdp: str) -> str:
    if cdp not in _PROFILES:
        return cdp if "://" in cdp else f"http://{cdp}"
    folders = _PROFILES[cdp]
    file = Path(user_config_path(), folders.get(sys.platform, folders["linux"]), "DevToolsActivePort")
    match read_utf8(file).split() if file.is_file() else []:
        case [port, path] if port.isdecimal() and path.startswith("/"):
            return f"ws://127.0.0.1:{port}{path}"
    raise SetupError(f"{cdp} lets nothing attach; {_HOW_TO_ALLOW}")


async def tab_named(browser: Browser, name: str) -> tuple[Page, str]:
    """With its id. It is found in the browser's list, so that no other tab is read, or told of."""
    devtools = await browser.new_browser_cdp_session()
    listed = [
        one for one in (await devtools.send("Target.getTargets"))["targetInfos"] if one["type"] == "page"
    ]
    fitting = [one for one in listed if name in (one["title"], one["url"])] or [
        one for one in listed if name.casefold() in f"{one['title']}\n{one['url']}".casefold()
    ]
    if len(fitting) != 1:
        raise InputError(f"{len(fitting) or 'no'} open tabs have {name!r} in their title or address")
    context, [wanted] = browser.contexts[0], fitting
    for page in (page for page in context.pages if page.url == wanted["url"]):
        found = await (await context.new_cdp_session(page)).send("Target.getTargetInfo")
        if found["targetInfo"]["targetId"] == wanted["targetId"]:
            return page, wanted["targetId"]
    raise InputError(f"the tab {name!r} is asleep or incognito; bring it to the front in a normal window")
