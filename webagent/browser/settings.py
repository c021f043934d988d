"""Options for the browser. The command line is generated from them."""

from dataclasses import dataclass
from pathlib import Path

from readagent.errors import InputError
from readagent.settings import option
from webagent.browser.hosts import Hosts


@dataclass(frozen=True, kw_only=True)
class BrowserSettings:
    headed: bool = option(False, "Show the browser.")
    browser: Path | None = option(
        None, "Chrome, Chromium or Edge (default: WEBAGENT_BROWSER, or found).", "PATH"
    )
    cdp: str | None = option(None, "Attach to a running browser, such as http://localhost:9222.", "URL")
    profile: Path | None = option(None, "A browser profile that lasts from run to run.", "DIR")
    proxy: str | None = option(None, "Such as http://user:password@host:3128 or socks5://host:1080.", "URL")
    state: Path | None = option(None, "Start with the cookies and storage that `login` saved.", "FILE")
    basic_auth: str | None = option(None, "An environment variable with user:password.", "NAME[@ORIGIN]")
    secret: tuple[str, ...] = option(
        (),
        "An environment variable that may be typed, as {{NAME}}, on one origin; repeatable.",
        "NAME[@ORIGIN]",
        list[str] | None,
    )
    totp: tuple[str, ...] = option(
        (), "The same for a TOTP seed: {{NAME}} types the current code.", "NAME[@ORIGIN]", list[str] | None
    )
    allow: tuple[str, ...] = option((), "Confine the run to this host; repeatable.", "HOST", list[str] | None)
    upload: tuple[Path, ...] = option(
        (), "A file that may be uploaded; repeatable.", "FILE", list[Path] | None
    )

    def __post_init__(self) -> None:
        for name in ("secret", "totp", "allow", "upload"):  # a lone string must not be taken letter by letter
            given = getattr(self, name)
            object.__setattr__(self, name, (given,) if isinstance(given, str | Path) else tuple(given))
        Hosts(self.allow)
        for owner, others in {
            "cdp": ("profile", "proxy", "state", "basic_auth"),
            "profile": ("state",),
        }.items():
            if getattr(self, owner) and (
                clash := next((name for name in others if getattr(self, name)), None)
            ):
                raise InputError(
                    f"--{owner} brings its own set-up, so it cannot go with --{clash.replace('_', '-')}"
                )
        files = {Path(path).resolve() for path in self.upload}
        if missing := [path for path in self.upload if not Path(path).is_file()]:
            raise InputError(f"there is no file {missing[0]} to upload")
        if len({file.name for file in files}) < len(files):
            raise InputError("two files to upload have the same name, and the model knows them by name")
