"""A PDF's running headers and footers, and the page numbers that they print."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import pairwise

from readagent.formats.pdf_layout import HEADING_SIZE, Line, Sheet

_NUMBER = re.compile(r"\b(?:\d{1,6}|[ivx]{1,6})\b")
_MARGIN = 0.18  # the share of the page, at each end, in which they can stand
_NEARBY = (-2, -1, 1, 2)  # left and right pages often have different headers


def running_lines(sheets: Sequence[Sheet], pages: Sequence[list[Line]], body_size: float) -> dict[Line, str]:
    """Each header and footer among the lines of `pages`, with the page number in it or ""."""
    margins = [_set_apart(sheet, lines, body_size) for sheet, lines in zip(sheets, pages, strict=True)]
    needed = 1 if len(pages) < 5 else 2
    running = {}
    for index, lines in enumerate(margins):
        for line in lines:
            if len(repeats := list(_repeats(line, index, margins))) >= needed:
                running[line] = max(repeats)
    # A header that names the section may differ on every page, but it stands where the others do.
    heights = Counter(round(line.baseline) for line in running)
    usual = {height for height, count in heights.items() if count >= max(3, len(pages) / 4)}
    for lines, margin in zip(pages, margins, strict=True):
        for line in lines if len(lines) <= 2 else margin:  # a blank page has nothing to be set apart from
            if round(line.baseline) in usual:
                running.setdefault(line, "")
    return running


def _set_apart(sheet: Sheet, lines: Sequence[Line], body_size: float) -> list[Line]:
    """Up to two lines in each margin that a gap parts from the rest, and that are no headings."""
    found: list[Line] = []
    for end in (lines[:3], lines[:-4:-1]):
        gaps = [abs(a.baseline - b.baseline) > 1.8 * body_size for a, b in pairwise(end)]
        if any(gaps):
            found += end[: gaps.index(True) + 1]
    margin = _MARGIN * (sheet.bottom - sheet.top)
    return [
        line
        for line in found
        if line.size < HEADING_SIZE * body_size
        and not sheet.top + margin < line.baseline < sheet.bottom - margin
    ]


def _repeats(line: Line, index: int, margins: Sequence[list[Line]]) -> Iterator[str]:
    """For each nearby page with the same line but for a number that counts the pages: that number, or ""."""
    for step in _NEARBY:
        for other in margins[index + step] if 0 <= index + step < len(margins) else ():
            same_words = _NUMBER.split(line.text) == _NUMBER.split(other.text)
            if same_words and abs(line.baseline - other.baseline) < 2:
                pairs = zip(_NUMBER.findall(line.text), _NUMBER.findall(other.text), strict=True)
                changed = [(ours, theirs) for ours, theirs in pairs if ours != theirs]
                if not changed:
                    yield ""
                elif len(changed) == 1 and _are_pages_apart(*changed[0], step):
                    yield changed[0][0]


def _are_pages_apart(ours: str, theirs: str, step: int) -> bool:
    if ours.isdigit() and theirs.isdigit():
        return int(theirs) - int(ours) == step
    return ours.isalpha() and theirs.isalpha()  # Roman
