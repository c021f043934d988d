"""Origins, and the hosts that a run is confined to."""

import socket
from collections.abc import Iterable
from functools import lru_cache
from ipaddress import ip_address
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


def site_of(url: str) -> str:
    """Such as "example.com" for its subdomains too; for an address or a bare name, the origin."""
    origin = origin_of(url)
    labels = (urlsplit(origin).hostname or "").split(".")
    return ".".join(labels[-2:]) if len(labels) > 1 and labels[-1].isalpha() else origin


@lru_cache(maxsize=1024)
def addresses_of(host: str) -> list[str]:
    try:
        return [str(found[4][0]) for found in socket.getaddrinfo(host, None)]
    except OSError:  # only a proxy can find it, if anything can
        return []


def is_private(url: str) -> bool:
    """Whether it is on this machine or its network. It may wait for a name server."""
    if not origin_of(url) or (host := _place(url)[1]).endswith(".localhost"):
        return True
    addresses = map(ip_address, addresses_of(host))
    return any(not (getattr(address, "ipv4_mapped", None) or address).is_global for address in addresses)


class Hosts:
    """`a.com` is that host and `www.a.com`; `*.a.com` adds every subdomain; `a.com:8000` is one port.

    With no rule, a run that starts on a public host may go to any other, but to no private one.
    """

    def __init__(self, patterns: Iterable[str] = ()) -> None:
        self.rules = frozenset(_rule(pattern) for given in patterns for pattern in given.split(","))
        self.stays_public: bool | None = False if self.rules else None  # None until it has started

    def start_at(self, url: str) -> None:
        if self.stays_public is None and url:
            self.stays_public = not is_private(url)

    def refusal(self, url: str) -> str:
        if self.rules:
            return f"{origin_of(url)} is not among the allowed hosts"
        return f"{origin_of(url)} is a private address, and the run began on a public one; see --allow"

    def allows(self, url: str) -> bool:
        """A URL that names no server, such as about:blank, is always allowed."""
        if not url.lower().startswith(("http:", "https:")):
            return True
        if not self.rules:
            return not (self.stays_public and is_private(url))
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
