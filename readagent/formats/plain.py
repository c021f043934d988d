"""Plain text and Markdown."""

import re

from readagent.formats.blocks import Block

_COLOUR = re.compile(r"\x1b\[[\d;]*m")  # in a log, it would cling to the next word
_HEADINGS = (
    re.compile(r"#{1,6} +(\S.*)(?:\n|\Z)"),
    re.compile(r"(?:[-=*#]{3,}\n)?(.{1,150})\n(?:={3,}|-{3,}|~{3,}|\*{3,}|#{3,})(?:\n|\Z)"),  # underlined
    re.compile(r"\s*((?:CHAPTER|Chapter|PART|Part|BOOK|Book|ACT|Act) [\dIVXLC]+(?:[.:].{0,60})?)\Z"),
)


def text_blocks(text: str) -> list[Block]:
    """The paragraphs, just as they are written."""
    blocks = []
    in_code = False
    for paragraph in filter(None, tidy(_COLOUR.sub("", text)).split("\n\n")):
        blocks.append(Block(paragraph, title=None if in_code else _title(paragraph)))
        if len(re.findall(r"^ *```", paragraph, re.MULTILINE)) % 2:
            in_code = not in_code
    return blocks


def _title(paragraph: str) -> str | None:
    return next((found[1].strip() for form in _HEADINGS if (found := form.match(paragraph))), None)


def tidy(text: str) -> str:
    """Without the white space that editors and operating systems differ on."""
    lines = (line.rstrip() for line in text.splitlines())
    return re.sub(r"\n{3,}", "\n\n", "\n".join(lines)).strip()
