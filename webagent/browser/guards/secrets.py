"""Secrets: the model writes {{NAME}}; the value is typed only on its own origins, and never read back."""

import base64
import json
import os
import re
import warnings
from bisect import bisect_right
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from difflib import SequenceMatcher
from functools import cache
from html.entities import html5
from itertools import accumulate
from typing import Any

import pyotp

from readagent.errors import InputError, SetupError
from webagent.browser.guards.hosts import origin_of
from webagent.errors import ActionError
from webagent.page.tree import Node
from webagent.targets.data import PLACEHOLDER, fill, names_in

MIN_ALTERED = 4  # characters; less would be found all over a page
TYPED = "TYPED_PASSWORD"  # the name of one that was not declared; further ones are numbered

_WORDLIKE = re.compile(r".{1,5}|[^\W\d_]{1,11}|\d{1,8}")  # a password that any page may hold by chance
NAMES_A_PASSWORD = re.compile(r"pass_?(word|wd|phrase)|pwd", re.IGNORECASE)
_STRUCTURE = ("type", "role", ":at")  # attributes whose words are HTML's or ours, whatever the secret is


class Secrets:
    def __init__(self, bindings: Iterable[str] = (), start_url: str = "", totp: Iterable[str] = ()) -> None:
        """Each binding is NAME@ORIGIN, or NAME for the origin of `start_url`. `totp` names seeds of codes."""
        self._start_url = start_url
        self._values: dict[str, str | pyotp.OTP] = {}
        self._origins: dict[str, set[str]] = {}
        self._hidden: dict[str, str] = {}  # the name of each value that must not be read
        self._echo = re.compile("(?!)")
        self.passwords: dict[str, str] = {}  # the name of each value that was typed into a password field
        self._masked: dict[str, str] = {}  # each sentence that holds a wordlike one, without it
        self._covered: dict[str, str] = {}  # by ref: the name of the secret of which a field holds a part
        self.was_split = False  # one has been typed into a row of boxes, a character in each
        self._as_data: set[str] = set()  # names that a variable's value spells, and that so mean no secret
        for binding, is_seed in (dict.fromkeys(bindings, False) | dict.fromkeys(totp, True)).items():
            name, value, origin = self._bind(binding)
            self._values[name] = _generator(name, value) if is_seed else value
            self._origins.setdefault(name, set()).add(origin)

    def __bool__(self) -> bool:
        return bool(self._hidden)

    @property
    def names(self) -> list[str]:
        return list(self._values)

    def withhold(self, name: str) -> None:
        """Keep the value of this environment variable from being read, without letting it be typed."""
        self.hide(name, os.environ.get(name, ""))

    def add_password(self, value: str, *sentences: str) -> str:
        """Make a secret of what is typed into a password field, and return its placeholder.

        One like "tea" is hidden only in `sentences`, which gave it: anywhere else it is just a word.
        """
        if not value.strip() or self.named_in(value):
            return value
        number = f"_{len(self.passwords) + 1}" if self.passwords else ""
        name = self.passwords.setdefault(value, TYPED + number)
        self._values[name], placeholder = value, f"{{{{{name}}}}}"
        if not _WORDLIKE.fullmatch(value):
            self.hide(name, value)
            return placeholder
        for sentence in sentences:
            if (masked := _mask(sentence, value, placeholder)) not in (sentence, placeholder):
                self._masked[sentence] = masked
        return placeholder

    def with_passwords(self, text: str) -> str:
        return fill(text, {name: value for value, name in self.passwords.items()})

    def credentials(self, binding: str) -> tuple[str, str, str]:
        """The user, password and origin for basic authentication. They cannot be typed."""
        name, value, origin = self._bind(binding)
        user, colon, password = value.partition(":")
        if not colon:
            raise InputError(f"{name} must hold user:password")
        self.hide(name, password, base64.b64encode(value.encode()).decode())
        return user, password, origin

    @contextmanager
    def kept_from(self, wording: str, variables: Mapping[str, str]) -> Iterator[None]:
        """For one instruction. A variable's value is data: a {{NAME}} in it is typed as it stands."""
        for name in filter(NAMES_A_PASSWORD.search, names_in(wording)):  # the step may never reach its field
            self.add_password(variables.get(name, ""), fill(wording, variables))
        own = Counter(name for name in names_in(wording) if name not in variables)
        spelled = set(Counter(names_in(fill(wording, variables))) - own) & self._values.keys()
        if both := spelled & own.keys():
            raise InputError(
                f"a variable spells the secret {min(both)}, which this step also types; split it"
            )
        outer, self._as_data = self._as_data, self._as_data | spelled
        try:
            yield
        finally:
            self._as_data = outer

    def named_in(self, text: str) -> list[str]:
        return [name for name in names_in(text) if name in self._values and name not in self._as_data]

    def hide_altered(self, typed: str, held: str) -> None:
        """A field that has cut or reformatted a secret shows what `redact` would not recognise."""
        missing = set(self.named_in(typed)) - set(names_in(self.redact(held)))
        for value, name in list(self._hidden.items()):
            if name in missing and _longest_shared(value, held) >= MIN_ALTERED:
                self.hide(name, held)

    def cover(self, typed: str, refs: Sequence[str]) -> None:
        """These fields hold a part of `typed`, which may be too short to be recognised by itself."""
        names = self.named_in(typed)
        if names and len(refs) > 1:
            self.was_split = True
        for ref in filter(None, refs):
            if names:
                self._covered[ref] = names[0]
            else:
                self._covered.pop(ref, None)

    def reveal(self, text: str, url: str) -> str:
        """`text` as it is to be typed into a frame at `url`."""

        def reveal_one(match: re.Match[str]) -> str:
            name = match[1]
            if not self.named_in(match[0]):
                return match[0]
            if name in self._origins and origin_of(url) not in self._origins[name]:
                raise ActionError(
                    f"the secret {name} may be typed only on {', '.join(sorted(self._origins[name]))}"
                )
            if isinstance(value := self._values[name], pyotp.TOTP):
                self.hide(name, value := value.now())
            return str(value)

        return PLACEHOLDER.sub(reveal_one, text)

    def redact(self, text: str) -> str:
        for sentence, masked in self._masked.items():
            text = text.replace(sentence, masked)
        return self._echo.sub(self._placeholder, text) if self else text

    def redacted(self, value: Any) -> Any:
        """A copy with every text in it redacted, at any depth."""
        if isinstance(value, str):
            return self.redact(value)
        if type(value) in (list, tuple):
            return type(value)(map(self.redacted, value))
        if isinstance(value, dict):
            return {key: self.redacted(inner) for key, inner in value.items()}
        return value

    def redact_file_name(self, name: str) -> str:
        """Servers and browsers change the case and the punctuation of what goes into a file's name."""
        name = self.redact(name)
        for value, secret in self._hidden.items():
            if words := re.findall(r"[^\W_]+", value):
                loosely = r"[\W_]*".join(map(re.escape, words))
                name = re.sub(loosely, f"{{{{{secret}}}}}", name, flags=re.IGNORECASE)
        return name

    def redact_pieces(self, pieces: Sequence[str]) -> list[str]:
        """Pieces of one text. Markup may have cut a secret in two, as a highlighted search term does."""
        redacted, starts = list(pieces), [0, *accumulate(map(len, pieces))]
        for match in reversed(list(self._echo.finditer("".join(pieces)))):
            if (name := self._placeholder(match)) == match[0]:
                continue
            for index in range(
                bisect_right(starts, match.start()) - 1, bisect_right(starts, match.end() - 1)
            ):
                start, end = max(match.start() - starts[index], 0), match.end() - starts[index]
                redacted[index], name = redacted[index][:start] + name + redacted[index][end:], ""
        return redacted

    def redact_tree(self, root: Node) -> Node:
        if not self:
            return root
        slots = _text_slots(root)
        pieces = self.redact_pieces([str(node.children[index]) for node, index in slots])
        for (node, index), piece in zip(slots, pieces, strict=True):
            node.children[index] = piece
        for node in root.walk():
            node.attrs = {
                key: text if key in _STRUCTURE else self.redact(text) for key, text in node.attrs.items()
            }
            value = node.attrs.get("value", "")
            if node.ref in self._covered and value and not names_in(value):
                node.attrs = {**node.attrs, "value": f"{{{{{self._covered[node.ref]}}}}}"}
        return root

    def _bind(self, binding: str) -> tuple[str, str, str]:
        name, _, place = binding.partition("@")
        if not re.fullmatch(r"\w+", name):  # it may be the value itself, so it is not repeated
            raise InputError("give a secret by the name of its environment variable: NAME or NAME@ORIGIN")
        if not (value := os.environ.get(name, "").strip("\r\n")).strip():
            raise SetupError(f"the secret {name} is not set in the environment")
        if not (origin := origin_of(place or self._start_url)):
            raise InputError(f"bind the secret {name} to an origin, as in {name}@https://example.com")
        self.hide(name, value)
        return name, value, origin

    def hide(self, name: str, *values: str) -> None:
        hidden = self._hidden | {value.strip(): name for value in values if value.strip()}
        self._hidden = dict(sorted(hidden.items(), key=lambda found: -len(found[0])))  # one may hold another
        spelled = [f"({_spellings(value)})" for value in self._hidden]
        # A placeholder matches first and stays, so that redacting twice changes nothing.
        placeholders = [re.escape(f"{{{{{name}}}}}") for name in self._hidden.values()]
        self._echo = re.compile("|".join(placeholders + spelled) or "(?!)")

    def _placeholder(self, match: re.Match[str]) -> str:
        return f"{{{{{list(self._hidden.values())[match.lastindex - 1]}}}}}" if match.lastindex else match[0]


def _mask(sentence: str, word: str, placeholder: str) -> str:
    """Where it stands twice it is something else as well, such as the user's name, unless quotes tell."""
    for pattern in (rf"(?<=[\"'“]){re.escape(word)}(?=[\"'”])", rf"(?<!\w){re.escape(word)}(?!\w)"):
        masked, count = re.subn(pattern, placeholder, sentence)
        if count == 1:
            return masked
    return sentence


def _longest_shared(one: str, other: str) -> int:
    """In letters and digits of either case."""
    one, other = (re.sub(r"[\W_]", "", text).casefold() for text in (one, other))
    return SequenceMatcher(None, one, other, autojunk=False).find_longest_match().size


def _generator(name: str, seed: str) -> pyotp.TOTP:
    try:
        with warnings.catch_warnings(action="ignore"):  # of a short seed, which is the site's choice
            made = pyotp.parse_uri(seed) if "://" in seed else pyotp.TOTP(re.sub(r"[\s-]", "", seed))
        if not isinstance(made, pyotp.TOTP) or not made.now():
            raise ValueError
    except ValueError:
        raise InputError(f"{name} holds neither a base32 TOTP seed nor an otpauth://totp URL") from None
    return made


def _text_slots(node: Node) -> list[tuple[Node, int]]:
    return [
        slot
        for index, child in enumerate(node.children)
        for slot in ([(node, index)] if isinstance(child, str) else _text_slots(child))
    ]


def _spellings(value: str) -> str:
    """A pattern for `value` with any of its characters URL-, HTML- or JSON-encoded."""
    return "".join(
        rf"(?:\s|\+|\\[nrt]|%0[9ADad]|{_character(' ')})+" if part.isspace() else _character(part)
        for part in re.findall(r"\s+|\S", value)
    )


@cache
def _character(letter: str) -> str:
    code, units = ord(letter), letter.encode("utf-16-be", "replace").hex()
    in_hex = [
        "".join(
            f"%(?:25)?{byte:02x}" for byte in letter.encode("utf-8", "replace")
        ),  # a `next=` URL encodes twice
        f"&#0*{code};|&#x0*{code:x};",
        "".join(rf"\\u{unit}" for unit in re.findall("....", units)),
    ]
    named = [f"&{name}" for name, meaning in html5.items() if meaning == letter and name.endswith(";")]
    escaped = [json.dumps(letter)[1:-1].replace("/", r"\/")]
    literal = dict.fromkeys(map(re.escape, [*named, *escaped, letter]))
    return f"(?:(?i:{'|'.join(in_hex)})|{'|'.join(literal)})"
