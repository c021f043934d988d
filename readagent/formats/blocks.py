"""What every format is read into."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

CELL_SEPARATOR = " | "
HEADING_MARK = re.compile(r"^#{1,6} ")
_SUBSCRIPTS = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")


@dataclass(frozen=True)
class Block:
    """A heading, a paragraph, a list, or a table with a line for each row."""

    text: str
    page: str | None = None  # as it is printed, so perhaps "iv"
    title: str | None = None  # of the section that begins here


@dataclass(frozen=True)
class Source:
    name: str | None  # None for a text that came from no file
    blocks: Sequence[Block]


def heading(title: str, level: int, page: str | None = None) -> Block:
    """A heading as Markdown writes it, which paginators and chat models know."""
    return Block(f"{'#' * level} {title}", page, title)


def raised(text: str) -> str:
    """A superscript, kept from running into what it follows: 10^6. "[1]" and the "st" of 1st need nothing."""
    if re.fullmatch(r"[-−+]?(\d+|\w)", text):
        return f"^{text}"
    return f"^({text})" if re.match(r"[-−+]?\w", text) and not text.isalpha() else text


def lowered(text: str) -> str:
    return f"_{text}" if text.isalpha() else text.translate(_SUBSCRIPTS)


def joined(blocks: Iterable[Block]) -> str:
    return "\n\n".join(block.text for block in blocks)
