"""Options for the browser. The command line is generated from them."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from readagent.errors import InputError
from readagent.settings import option
from webagent.browser.guards.hosts import Hosts

# What may differ from one session of a browser to the next, and so what a task file may set.
CONTEXT_OPTIONS = (
    "viewport",
    "device",
    "locale",
    "timezone_id",
    "color_scheme",
    "proxy",
    "extra_http_headers",
    "http_credentials",
    "permissions",
    "trace",
    "video",
)
_REPEATABLE = ("secret", "totp", "allow", "upload", "extra_http_headers", "permissions")
# A browser that is running, or a profile, has settled these already.
_SETTLED_BY = {
    "cdp": ("profile", "state", *(name for name in CONTEXT_OPTIONS if name != "trace"), "basic_auth"),
    "profile": ("state",),
}
_FORMS = {
    "viewport": (r"[1-9]\d{1,3}x[1-9]\d{1,3}", "WIDTHxHEIGHT, such as 1280x720"),
    "locale": (r"[A-Za-z]{2,3}(-[A-Za-z0-9]{2,8})*", "a language tag, such as de-DE"),
    "color_scheme": (r"light|dark|no-preference", "light, dark or no-preference"),
}
_HEADER = re.compile(r"[\w-]+:[^\r\n]*", re.ASCII)


@dataclass(frozen=True, kw_only=True)
class BrowserSettings:
    headed: bool = option(False, "Show the browser.")
    browser: Path | None = option(
        None, "Chrome, Chromium or Edge (default: WEBAGENT_BROWSER, or found).", "PATH"
    )
    sandbox: bool = option(True, "Use the browser's sandbox, unless root or WEBAGENT_SANDBOX=0.")
    cdp: str | None = option(None, "Attach to a running browser: chrome, chromium, or its address.", "URL")
    tab: str | None = option(None, "With --cdp, work in the open tab with this title or address.", "NAME")
    profile: Path | None = option(None, "A browser profile that lasts from run to run.", "DIR")
    proxy: str | None = option(None, "Such as http://user:password@host:3128 or socks5://host:1080.", "URL")
    state: Path | None = option(None, "Start with the cookies and storage that `login` saved.", "FILE")
    http_credentials: str | None = option(
        None, "An environment variable with user:password.", "NAME[@ORIGIN]"
    )
    basic_auth: str | None = option(None, "Another name for --http-credentials.", "NAME[@ORIGIN]")
    secret: tuple[str, ...] = option(
        (),
        "An environment variable that may be typed, as {{NAME}}, on one origin; repeatable.",
        "NAME[@ORIGIN]",
    )
    totp: tuple[str, ...] = option(
        (), "The same for a TOTP seed: {{NAME}} types the current code.", "NAME[@ORIGIN]"
    )
    allow: tuple[str, ...] = option((), "Confine the run to this host; repeatable.", "HOST")
    upload: tuple[Path, ...] = option((), "A file that may be uploaded; repeatable.", "FILE")
    viewport: str | Mapping[str, int] | None = option(
        None, "The size of the page (default: 1280x720).", "WxH"
    )
    device: str | None = option(None, 'One of Playwright\'s devices, such as "Pixel 7".', "NAME")
    locale: str | None = option(None, "Such as de-DE.", "TAG")
    timezone_id: str | None = option(None, "Such as Europe/Berlin.", "ZONE")
    color_scheme: str | None = option(None, "light, dark or no-preference.", "NAME")
    extra_http_headers: tuple[str, ...] | Mapping[str, str] = option(
        (), "A header that is sent to every site; repeatable.", "NAME:VALUE"
    )
    permissions: tuple[str, ...] = option((), "Grant this, such as clipboard-read; repeatable.", "NAME")
    trace: bool = option(False, "Save a Playwright trace. It holds secrets as they are.")
    video: bool = option(False, "Save a video. Secrets that the page shows are not masked.")

    def __post_init__(self) -> None:
        self._normalise()
        Hosts(self.allow)
        self._check_forms()
        self._check_clashes()
        self._check_uploads()

    def _normalise(self) -> None:
        """Turn Playwright's spellings into those of the command line."""

        def change(name: str, value: object) -> None:
            object.__setattr__(self, name, value)

        if isinstance(size := self.viewport, Mapping):
            change("viewport", f"{size.get('width')}x{size.get('height')}")
        if isinstance(headers := self.extra_http_headers, Mapping):
            change("extra_http_headers", [f"{name}: {value}" for name, value in headers.items()])
        for name in _REPEATABLE:  # a lone string must not be taken letter by letter
            given = getattr(self, name)
            change(name, (given,) if isinstance(given, str | Path) else tuple(given))
        change("basic_auth", self.http_credentials or self.basic_auth)

    def _check_forms(self) -> None:
        for name, (pattern, form) in _FORMS.items():
            value = getattr(self, name)
            if value is not None and not re.fullmatch(pattern, str(value)):
                raise InputError(f"{_flag(name)} must be {form}, not {value!r}")
        if not isinstance(self.basic_auth, str | None):
            raise InputError("http_credentials is the name of an environment variable with user:password")
        for header in self.extra_http_headers:  # it may hold a token, so no message repeats it
            if not _HEADER.fullmatch(header):
                raise InputError('--extra-http-headers must look like "Name: value"')
            if "{{" in header:
                raise InputError("--extra-http-headers go to every site, so they cannot hold a {{secret}}")

    def _check_clashes(self) -> None:
        if self.tab and not self.cdp:
            raise InputError("--tab names a tab of a running browser, so it needs --cdp")
        for owner, settled in _SETTLED_BY.items():
            for name in settled:
                if getattr(self, owner) and getattr(self, name):
                    raise InputError(f"--{owner} brings its own set-up, so it cannot go with {_flag(name)}")

    def _check_uploads(self) -> None:
        for path in self.upload:
            if not Path(path).is_file():
                raise InputError(f"there is no file {path} to upload")
        files = {Path(path).resolve() for path in self.upload}
        if len({file.name for file in files}) < len(files):
            raise InputError("two files to upload have the same name, and the model knows them by name")


def _flag(name: str) -> str:
    return f"--{name.replace('_', '-')}"
