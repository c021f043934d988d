"""E-books: the HTML files of an archive, in the order of its spine."""

import posixpath
from functools import partial
from urllib.parse import unquote
from xml.etree import ElementTree

from readagent.errors import InputError
from readagent.files import decode
from readagent.formats.archive import Archive
from readagent.formats.blocks import Block
from readagent.formats.html import html_blocks

CONTAINER = "META-INF/container.xml"
_ENCRYPTION = "META-INF/encryption.xml"


def epub_blocks(archive: Archive) -> list[Block]:
    chapters = _chapters(archive)
    if _ENCRYPTION in archive.members:  # books that are free to read list their fonts there
        locked = {unquote(item.get("URI", "")) for item in _find(archive, _ENCRYPTION, "CipherReference")}
        if locked.intersection(chapters):
            raise InputError(f"{archive.name} is encrypted (DRM); only an unprotected copy can be read")
    blocks: list[Block] = []
    for chapter in chapters:
        data = archive.read(chapter)
        if data.strip():
            html = decode(data, f"{chapter} in {archive.name}")
            page = blocks[-1].page if blocks else None
            blocks += html_blocks(html, partial(_stylesheet, archive, chapter), page)
    return blocks


def _chapters(archive: Archive) -> list[str]:
    packages = [root.get("full-path", "") for root in _find(archive, CONTAINER, "rootfile")]
    if not packages:
        raise InputError(f"{archive.name} is damaged: {CONTAINER} names no book")
    package = packages[0]
    files = {
        item.get("id"): _beside(package, unquote(item.get("href", "")))
        for item in _find(archive, package, "item")
        if "html" in item.get("media-type", "")
    }
    spine = [entry.get("idref") for entry in _find(archive, package, "itemref")]
    return [files[id] for id in dict.fromkeys(spine) if id in files]


def _find(archive: Archive, member: str, tag: str) -> list[ElementTree.Element]:
    try:
        return ElementTree.fromstring(archive.read(member)).findall(f".//{{*}}{tag}")
    except (ElementTree.ParseError, LookupError, ValueError) as error:
        raise InputError(f"{archive.name} is damaged: {member}: {error}") from error


def _beside(member: str, path: str) -> str:
    return posixpath.normpath(posixpath.join(posixpath.dirname(member), path))


def _stylesheet(archive: Archive, chapter: str, path: str) -> bytes:
    member = _beside(chapter, path)
    return archive.read(member) if member in archive.members else b""
