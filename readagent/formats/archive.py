"""The zip file that a DOCX or an EPUB is."""

import io
import zlib
from zipfile import BadZipFile, ZipFile

from readagent.errors import InputError

MAX_UNPACKED_BYTES = 500_000_000


class Archive:
    def __init__(self, data: bytes, name: str) -> None:
        self.name = name
        try:
            self._zip = ZipFile(io.BytesIO(data))
        except (BadZipFile, NotImplementedError, ValueError) as error:
            raise InputError(f"{name} is damaged or cut short") from error
        if sum(member.file_size for member in self._zip.infolist()) > MAX_UNPACKED_BYTES:
            raise InputError(f"{name} unpacks to more than the limit of {MAX_UNPACKED_BYTES // 10**6} MB")
        self.members = set(self._zip.namelist())

    def read(self, member: str) -> bytes:
        if member not in self.members:
            raise InputError(f"{self.name} is damaged: it lacks {member}")
        try:
            return self._zip.read(member)
        except (BadZipFile, zlib.error, EOFError, RuntimeError, ValueError) as error:
            raise InputError(f"{self.name} is damaged or encrypted: cannot unpack {member}") from error
