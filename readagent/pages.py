"""Pages, the protocols that make, shorten and score them, and the cutting and joining they share."""

import re
import unicodedata
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Protocol, TypeVar

from readagent.models.tokens import LONGEST_TOKEN, count_tokens, fitting_prefix

S_contra = TypeVar("S_contra", contravariant=True)


@dataclass(frozen=True, eq=False)
class Page:
    """A stretch of the source that is opened or closed as a whole."""

    text: str
    seam: float = 0.0  # how much changes between the page before and this one; weak seams merge first
    pinned: bool = False  # opened ahead of the scorer's choice
    parts: tuple["Page", ...] = ()  # for a section: the pages it covers. Its text is its children's gists

    @cached_property
    def tokens(self) -> int:
        return count_tokens(self.text)

    @property
    def content(self) -> str:
        """What the page says, without markup that varies between readings. It is gisted and scored."""
        return self.text


class Paginator(Protocol[S_contra]):
    async def paginate(self, source: S_contra, limit: int) -> Sequence[Page]:
        """All of `source`, in order. A page of more than `limit` tokens will be cut up."""


class Gister(Protocol):
    async def gist(self, pages: Sequence[Page], limit: int) -> Sequence[str]:
        """A gist for each page or section. One of more than `limit` tokens will be clipped."""


class Scorer(Protocol):
    def score(self, query: str, pages: Sequence[Page]) -> Sequence[float]:
        """How likely each page is to matter to `query`; only the order counts."""


SENTENCE_END = re.compile(r"[.!?…](?<!\b(?:Mr|Ms|Dr|St)\.)(?<!\bMrs\.)[\"'”’)\]]*\s+|[。！？।។။]+[”」』]?\s*")
_BREAKS = (
    re.compile(r"\n\s*\n"),
    re.compile(r"[.!?…。！？][\"'”’)\]]* *\n|\n(?=[^\n:]{1,30}: |[-*#|])"),  # lines that are not just wrapped
    SENTENCE_END,
    re.compile(r"\n"),
    re.compile(r"\s+|[，、；]"),
)


def cut_after(pattern: re.Pattern[str], text: str) -> list[str]:
    """Pieces that end with `pattern` and add up to `text`."""
    ends = [match.end() for match in pattern.finditer(text)]
    return [text[start:end] for start, end in zip([0, *ends], [*ends, len(text)], strict=True) if start < end]


def split(
    text: str, limit: int, fits: Callable[[str], bool] = lambda _: True, level: int = 0
) -> Iterator[str]:
    """Pieces within `limit` tokens that add up to `text`: paragraphs, or what is finer where need be."""
    if level == len(_BREAKS):
        start = 0
        while start < len(text):
            piece = fitting_prefix(text[start : start + limit * LONGEST_TOKEN], limit) or text[start]
            while len(piece) > 1 and not fits(piece):
                piece = piece[: len(piece) // 2]
            piece = _whole_letters(piece, text[start + len(piece) : start + len(piece) + 1])
            start += len(piece)
            yield piece
        return
    for piece in cut_after(_BREAKS[level], text):
        if fits(piece) and count_tokens(piece) <= limit:
            yield piece
        else:
            yield from split(piece, limit, fits, level + 1)


def _whole_letters(piece: str, following: str) -> str:
    """Without its last letter, if the cut would part that from its accents or vowel signs."""
    shorter = piece
    while shorter and following and unicodedata.category(following).startswith("M"):
        shorter, following = shorter[:-1], shorter[-1]
    return shorter or piece


def wrap(text: str, limit: int) -> list[str]:
    """The fewest natural pieces within `limit` tokens that add up to `text`."""
    pieces = list(split(text, limit))
    groups = merge([count_tokens(piece) for piece in pieces], range(len(pieces)), limit)
    return ["".join(pieces[group]) for group in groups]


def merge(sizes: Sequence[int], seams: Sequence[float], limit: float, fewest: int = 1) -> list[slice]:
    """Runs of neighbours within `limit`, joined at the weakest seams first; `seams[i]` lies before item i.

    Each join looks only at its two sides, so a change in one place seldom moves a border elsewhere.
    """
    count = len(sizes)
    total, end_of, start_of = list(sizes), list(range(1, count + 1)), list(range(-1, count))
    starts = set(range(count))
    # Among equal seams `i & -i` joins pairs, then pairs of pairs, which keeps the runs even.
    for right in sorted(range(1, count), key=lambda i: (seams[i], i & -i)):
        left = start_of[right]
        if len(starts) > fewest and total[left] + total[right] <= limit:
            total[left] += total[right]
            end_of[left] = end_of[right]
            start_of[end_of[left]] = left
            starts.remove(right)
    return [slice(start, end_of[start]) for start in sorted(starts)]
