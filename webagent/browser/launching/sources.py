"""What users name as a page: a URL, or a file that they saved."""

import os
import re
from pathlib import Path

from readagent.errors import InputError
from readagent.files import read_text

_ARCHIVES = (".mhtml", ".mht")
_HOST = re.compile(r"(localhost|[\d.]+|[\w-]+(\.[\w-]+)*\.[a-z]{2,})(:\d+)?([/?#].*)?", re.IGNORECASE)
_FILE_NAME = re.compile(r"[^/]*\.(x?html?|mht(ml)?|ya?ml|txt|gz|pdf)", re.IGNORECASE)


def is_file(source: str | Path) -> bool:
    return os.path.isfile(source)  # noqa: PTH113 (Path.is_file raises on a long URL)


def as_url(source: str) -> str:
    """The URL that a person means by `source`: "example.com" and a file's path are both fine."""
    source = source.strip()
    if re.match(r"(https?|file)://", source, re.IGNORECASE):
        return source
    if is_file(path := Path(source)):
        head = "" if source.lower().endswith(".pdf") else read_text(path)[:5000]
        if source.lower().endswith(_ARCHIVES) and "boundary=" not in head.lower():
            raise InputError(f"{source} is not an MHTML archive")
        return path.resolve().as_uri()
    if (host := _HOST.fullmatch(source)) and not _FILE_NAME.fullmatch(source):
        return f"{'http' if host[1] == 'localhost' or host[1][-1].isdigit() else 'https'}://{source}"
    raise InputError(f"{source} is neither a file nor an http(s) URL")
