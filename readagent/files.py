"""Files as people save them, and our own, which a crash or a second writer cannot leave half written."""

import logging
import os
import shutil
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from uuid import uuid4

from readagent.errors import InputError

MAX_BYTES = 50_000_000
STDIN = Path("-")

log = logging.getLogger(__name__)


def name_of(path: Path) -> str:
    return "standard input" if path == STDIN else str(path)


@contextmanager
def trying_to(verb: str, path: Path) -> Iterator[None]:
    """What the system refuses inside becomes an error that names `path`."""
    try:
        yield
    except OSError as error:
        raise InputError(f"cannot {verb} {name_of(path)}: {error.strerror}") from error


def files_under(folder: Path, *suffixes: str) -> list[Path]:
    """At any depth, but not hidden ones, nor the "~$name" that Office keeps beside a file that is open."""
    return sorted(
        path
        for path in folder.rglob("*")
        if path.name.lower().endswith(suffixes) and path.is_file()
        if not any(part.startswith((".", "~$")) for part in path.relative_to(folder).parts)
    )


def read_bytes(path: Path, limit: int = MAX_BYTES) -> bytes:
    """The content of a file, or of stdin for "-"."""
    source = sys.stdin.fileno() if path == STDIN else path
    with trying_to("read", path), open(source, "rb", closefd=path != STDIN) as file:
        data = file.read(limit + 1)
    if len(data) > limit:
        raise InputError(f"{name_of(path)} is larger than the limit of {limit // 10**6} MB")
    return data


def read_text(path: Path, encoding: str | None = None) -> str:
    """The text of a user's file, with plain newlines."""
    return decode(read_bytes(path), name_of(path), encoding)


def read_utf8(path: Path) -> str:
    """The text of a file that we wrote."""
    return read_text(path, "utf-8")


def decode(data: bytes, name: str, encoding: str | None = None) -> str:
    """`data` as text: in `encoding` if that is given, else in what it seems to be in."""
    taken = encoding or _likely_encoding(data)
    try:
        text = data.decode(taken).removeprefix("\ufeff")
    except LookupError:
        raise InputError(f"unknown encoding {encoding!r}; try utf-8, cp1252 or shift_jis") from None
    except UnicodeError as error:
        problem = f"not in {encoding}: {error}" if encoding else "not a text file"
        raise InputError(f"{name} is {problem}") from error
    if "\0" in text or text.startswith("%PDF-"):
        raise InputError(f"{name} is not a text file")
    if not text.strip():
        raise InputError(f"{name} is empty")
    if not encoding and not taken.lower().startswith(("ascii", "utf")):
        log.warning("warning: %s is not UTF-8, and was read as %s; --encoding names another", name, taken)
    return text.replace("\r\n", "\n").replace("\r", "\n")


def _likely_encoding(data: bytes) -> str:
    if data.isascii():  # as most are, which spares the tenth of a second that chardet takes to load
        return "ascii"
    from chardet import EncodingEra, detect

    in_use = EncodingEra.MODERN_WEB | EncodingEra.LEGACY_MAC
    rare = ["mac-latin2"]  # it would win over Windows-1252 for English with curly quotes
    guess = detect(data, encoding_era=in_use, exclude_encodings=rare, max_bytes=len(data))
    return guess["encoding"] or "utf-8"  # it names none for a text with terminal colours


def write_text(path: Path, text: str) -> None:
    """All of `text` or none of it. Of two writers at once, the later one wins.

    A link stays a link, and a file keeps its mode.
    """
    with trying_to("write", path):
        if path.exists() and not path.is_file():  # a pipe or a device cannot be replaced
            path.write_text(text, "utf-8", "replace")
        else:
            _replace(Path(os.path.realpath(path)), text)


def _replace(file: Path, text: str) -> None:
    file.parent.mkdir(parents=True, exist_ok=True)
    draft = file.with_name(f".{uuid4().hex}.part")
    try:
        with draft.open("w", encoding="utf-8", errors="replace") as stream:
            with suppress(FileNotFoundError):
                shutil.copymode(file, draft)  # first, so that a private text is never open to others
            stream.write(text)
        draft.replace(file)
    finally:
        draft.unlink(missing_ok=True)


def check_version(where: object, version: int, newest: int) -> None:
    """Refuse a file of a format newer than `newest`. `where` names the file."""
    if version > newest:
        raise InputError(f"{where} has format version {version}; upgrade webagent to read it")
