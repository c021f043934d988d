"""A recording is committed, so it holds no password and no token of an address."""

import re
from collections.abc import Collection, Mapping

from webagent.browser.guards.secrets import TYPED
from webagent.tasks.replay.fingerprints import digest

TYPED_PLACEHOLDER = re.compile(rf"\{{\{{({TYPED}\w*)\}}\}}")

_ADDRESS = re.compile(r"[^\s\"]*[/?][^\s\"]*")
_CREDENTIAL = re.compile(
    r"://[^/]*@|(token|key|secret|sig|signature|password|auth|session|sid|code|nonce|ticket|otp)=[^&{]",
    re.IGNORECASE,
)
_LONG_WORD = re.compile(r"[\w-]{12,}", re.ASCII)
_CHANGE_OF_KIND = re.compile(r"[a-z](?=[A-Z\d])|[A-Z](?=\d)|\d(?=[a-zA-Z])")
RANDOM_CHANGES = 3  # between small letters, capitals and digits, which no name or date has


def holds_token(address: str) -> bool:
    """By the name of a parameter, or by a part that looks drawn at random."""
    changes = (len(_CHANGE_OF_KIND.findall(word)) for word in _LONG_WORD.findall(address))
    return bool(_CREDENTIAL.search(address)) or max(changes, default=0) >= RANDOM_CHANGES


def tokens_in(text: str) -> list[str]:
    return list(filter(holds_token, _ADDRESS.findall(text)))


def sealed_key(key: str, passwords: Mapping[str, str]) -> str:
    """A step's key is its own words. Without its passwords, a digest must stand for them."""
    masked = key
    for name, value in passwords.items():
        masked = re.sub(rf"(?<!\w)(?<!\{{\{{){re.escape(value)}(?!\w)", f"{{{{{name}}}}}", masked)
    return key if masked == key else f"{masked} #{digest(key)}"


def stored_key(key: str, recording: Collection[str]) -> str:
    seal = f" #{digest(key)}"
    return next((stored for stored in recording if stored.endswith(seal)), key)


def passwords_in(key: str, sealed: str) -> dict[str, str]:
    """What a step's own words have where its sealed key has placeholders, by their names."""
    parts = TYPED_PLACEHOLDER.split(sealed.removesuffix(f" #{digest(key)}"))
    found = re.fullmatch("(.+)".join(map(re.escape, parts[::2])), key, re.DOTALL)
    return dict(zip(parts[1::2], found.groups(), strict=True)) if found and key != sealed else {}
