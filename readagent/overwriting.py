"""Telling a file that we wrote from a person's, which is never replaced."""

import re
from collections.abc import Mapping
from contextlib import suppress
from hashlib import sha256
from pathlib import Path

from readagent.errors import InputError
from readagent.files import write_text

_SEAL = "# Once this file is edited, webagent will not replace it. "
_HEAD_BYTES = 4000


def sealed(text: str) -> str:
    """Python or YAML, with a last line by which any edit shows."""
    body = text.removesuffix("\n") + "\n"
    return f"{body}{_SEAL}{sha256(body.encode(errors='replace')).hexdigest()[:8]}\n"


def write_sealed(path: Path, text: str) -> None:
    """Write `text` with its seal, unless a file is there that a person has written or edited."""
    if path.is_file():
        found = path.read_text("utf-8", "replace")
        if found not in ("", text, sealed(found.rpartition(_SEAL)[0])):
            raise InputError(f"{path} was written or edited by hand; delete it, or name another file")
    write_text(path, sealed(text))


def require_ours(folder: Path, marks: Mapping[str, str]) -> None:
    """Refuse a file of one of these names if its head lacks the pattern that ours of that name all have."""
    for name, mark in marks.items():
        with suppress(FileNotFoundError, NotADirectoryError), (folder / name).open("rb") as file:
            if not re.search(mark.encode(), file.read(_HEAD_BYTES)):
                raise not_ours(folder / name)


def not_ours(path: Path) -> InputError:
    return InputError(f"a run would replace {path}, which no run wrote; move it, or choose another --out")
