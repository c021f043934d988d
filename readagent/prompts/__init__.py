"""Prompts are strict Jinja templates beside this file; a user's folder replaces them by name."""

import hashlib
from collections.abc import Sequence
from pathlib import Path

import jinja2

from readagent.errors import InputError
from readagent.files import read_text, read_utf8


class Prompts:
    def __init__(self, folders: Sequence[Path] = (), replacements: Path | None = None) -> None:
        ours = [path for folder in (Path(__file__).parent, *folders) for path in folder.glob("*.j2")]
        self._sources = {path.stem: read_utf8(path) for path in ours}
        if replacements is not None:
            theirs = [path for path in Path(replacements).glob("*.j2") if path.stem in self._sources]
            if not theirs:
                names = ", ".join(f"{name}.j2" for name in sorted(self._sources))
                raise InputError(f"{replacements} holds no prompt; expected any of {names}")
            self._sources |= {path.stem: read_text(path) for path in theirs}
        self._templates = jinja2.Environment(
            loader=jinja2.DictLoader(self._sources),
            undefined=jinja2.StrictUndefined,
            trim_blocks=True,
            lstrip_blocks=True,
        )

    @property
    def fingerprint(self) -> str:
        """Changes whenever any prompt does."""
        return hashlib.sha256(repr(sorted(self._sources.items())).encode()).hexdigest()[:16]

    def render(self, name: str, /, **values: object) -> str:
        try:
            return self._templates.get_template(name).render(values).strip()
        except jinja2.TemplateError as error:
            raise InputError(f"the prompt {name}.j2 is wrong: {error}") from error
