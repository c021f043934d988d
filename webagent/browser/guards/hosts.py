"""Origins, and the hosts that a run is confined to."""

from collections.abc import Iterable
from urllib.parse import urlsplit

from readagent.errors import InputError

_PORTS = {"http": 80, "https": 443}


def _place(url: str) -> tuple[str, str, int | None]:
    """Scheme, host and port as a browser writes them. Raises ValueError."""
    parts = urlsplit(url.strip().replace("\\", "/"))
    return parts.scheme, (parts.hostname or "").rstrip(".").encode("idna").decode(), parts.port


def origin_of(url: str) -> str:
    """Such as "https://example.com"; empty for what is not an http(s) URL."""
    try:
        scheme, host, port = _place(url)
    except ValueError:
        return ""
    if scheme not in _PORTS or not host:
        return ""
    host = f"[{host}]" if ":" in host else host
    return f"{scheme}://{host}" if port in (None, _PORTS[scheme]) else f"{scheme}://{host}:{port}"


class Hosts:
    """`a.com` is that host and `www.a.com`; `*.a.com` adds every subdomain; `a.com:8000` is one port."""

    def __init__(self, patterns: Iterable[str] = ()) -> None:
        self.rules = frozenset(_rule(pattern) for given in patterns for pattern in given.split(","))

    def allows(self, url: str) -> bool:
        """With no rule, everything. A URL that names no server, such as about:blank, is allowed too."""
        if not self.rules or not url.lower().startswith(("http:", "https:")):
            return True
        if not origin_of(url):
            return False
        scheme, host, port = _place(url)
        return any(
            (host in (name, f"www.{name}") or (below and host.endswith(f".{name}")))
            and only in (None, port or _PORTS[scheme])
            for name, below, only in self.rules
        )


def _rule(pattern: str) -> tuple[str, bool, int | None]:
    place = pattern.strip().rpartition("://")[2]
    url = f"http://{place.removeprefix('*.')}"
    if not origin_of(url) or "*" in origin_of(url) or " " in place:
        raise InputError(f"{pattern!r} is not a host: allow example.com, *.example.com or localhost:8000")
    _, host, port = _place(url)
    return host, place.startswith("*."), port
