"""Finding a browser, and installing one where there is none."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

from playwright.async_api import Playwright, async_playwright

from readagent.errors import SetupError

_USUAL_BROWSERS = (
    "google-chrome",
    "google-chrome-stable",
    "chromium",
    "chromium-browser",
    "microsoft-edge",
    "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
    "/Applications/Chromium.app/Contents/MacOS/Chromium",
    "/Applications/Microsoft Edge.app/Contents/MacOS/Microsoft Edge",
    r"C:\Program Files\Google\Chrome\Application\chrome.exe",
    r"C:\Program Files (x86)\Microsoft\Edge\Application\msedge.exe",
)
_OTHER_ENGINES = re.compile(r"firefox|webkit|safari", re.IGNORECASE)

Command = list[str]


def is_root() -> bool:
    return hasattr(os, "geteuid") and os.geteuid() == 0


def find_browser(playwright: Playwright, configured: Path | None = None) -> str:
    name = configured or os.environ.get("WEBAGENT_BROWSER") or _installed_browser(playwright)
    if not name:
        raise SetupError(
            "no Chrome, Chromium or Edge was found: run `webagent setup`, or name one with --browser"
        )
    if _OTHER_ENGINES.search(Path(name).name):
        reason = "pages are read through the DevTools protocol, so only Chrome, Chromium and Edge work"
        raise SetupError(f"cannot use {name}: {reason}")
    if found := shutil.which(str(name)):
        return found
    raise SetupError(f"there is no browser at {name}; correct the path, or drop it and run `webagent setup`")


async def ensure_browser() -> str:
    """The path of a browser, installed first if need be."""
    async with async_playwright() as playwright:
        for commands in _installers():
            if not (os.environ.get("WEBAGENT_BROWSER") or _installed_browser(playwright)):
                _run_until_one_fails(commands)
        return find_browser(playwright)


def _installed_browser(playwright: Playwright) -> str | None:
    return next(filter(shutil.which, (*_USUAL_BROWSERS, playwright.chromium.executable_path)), None)


def _installers() -> list[list[Command]]:
    """The ways to install a browser here, the best first."""
    from_playwright = [[sys.executable, "-m", "playwright", "install", "--no-shell", "chromium"]]
    if not shutil.which("apt-get"):
        return [from_playwright]
    apt = ["apt-get"] if is_root() else ["sudo", "apt-get"]
    from_apt = [
        [*apt, "update", "-qq"],
        [*apt, "install", "-y", "-qq", "--no-install-recommends", "chromium", "fonts-liberation"],
    ]
    # Debian's package brings its libraries along, but needs root; Ubuntu's is a snap, so it comes last.
    if is_root() and "ID=debian" in Path("/etc/os-release").read_text():
        return [from_apt, from_playwright]
    return [from_playwright, from_apt]


def _run_until_one_fails(commands: list[Command]) -> None:
    for command in commands:
        print("+", *command, file=sys.stderr)
        if not shutil.which(command[0]) or subprocess.run(command, stdout=sys.stderr).returncode:
            return
