"""Documents as one text, and where in them a quotation stands."""

import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import groupby
from typing import NamedTuple

from readagent.formats.blocks import HEADING_MARK, Source
from readagent.models.tokens import UNSPACED
from readagent.safe_text import as_data, printable

_QUOTATION_MARKS = "\"'‘’‚“”„«»`"
_DASHES = "-‐‑‒–—−"
_ELLIPSIS = re.compile(r"\[?(?:\.\.\.|…)\]?")
# A quotation must not start or end inside a word or a number: "5" is not in "15", "1.5" or "-5".
_LETTER = f"[^\\W{UNSPACED}]"
_WORD_STARTS = rf"(?<!{_LETTER})(?!(?<=\d[.,])\d)(?!(?<=(?<!\w)[-−])\d)"
_WORD_ENDS = rf"(?!{_LETTER})(?!(?<=\d)[.,]\d)(?!['’]t\b)"


@dataclass(frozen=True)
class Citation:
    file: str | None
    page: str | None  # as it is printed
    heading: str | None
    quote: str  # in the source's own words


class _Span(NamedTuple):
    """Where a block lies in the whole text."""

    start: int
    end: int
    place: Citation  # without a quote
    is_heading: bool


class Corpus:
    def __init__(self, sources: Sequence[Source]) -> None:
        """With several sources, each starts with its name."""
        self._spans: list[_Span] = []
        parts, start = [], 0
        for source in sources:
            title = None
            if len(sources) > 1:
                parts.append(printable(f"# {source.name}"))
                start += len(parts[-1]) + 2
            for block in source.blocks:
                title = printable(block.title) if block.title else title
                # splitlines: a form feed still parts two words.
                text = printable("\n".join(block.text.splitlines())).rstrip()
                if text:
                    place = Citation(source.name, block.page, title, "")
                    is_heading = block.title == HEADING_MARK.sub("", block.text)
                    self._spans.append(_Span(start, start + len(text), place, is_heading))
                    parts.append(text)
                    start += len(text) + 2
        self.text = "\n\n".join(parts)
        self._as_read = as_data(self.text)  # of the same length

    def cite(self, quote: str, pages: Sequence[str] = ()) -> list[Citation]:
        """`quote` under each page and heading that it runs over; nothing if it is not in the sources.

        Where it stands more than once, the place in the first of `pages` is meant.
        """
        found = [self._find(quote, pages)]
        if found[0] is None:  # perhaps it was put in quotation marks, or shortened
            parts = [part.strip().strip(_QUOTATION_MARKS) for part in _ELLIPSIS.split(quote)]
            found = [self._find(part, pages) for part in parts if part]
        if not all(found):
            return []
        return [citation for match in filter(None, found) for citation in self._citations(*match.span())]

    def _find(self, quote: str, pages: Sequence[str]) -> re.Match[str] | None:
        if not re.search(r"\w", quote):
            return None
        pattern = _pattern(as_data(quote))
        for page in pages:
            start = self._as_read.find(page)
            # One letter more lets the pattern see what follows the page.
            if start >= 0 and (match := pattern.search(self._as_read, start, start + len(page) + 1)):
                return match
        return pattern.search(self._as_read)

    def _citations(self, start: int, end: int) -> Iterator[Citation]:
        first = bisect_right(self._spans, start, key=lambda span: span.end)
        last = bisect_right(self._spans, end - 1, key=lambda span: span.start)
        spans = self._spans[first:last]
        for place, group in groupby([s for s in spans if not s.is_heading] or spans, lambda span: span.place):
            run = list(group)
            quote = self.text[max(start, run[0].start) : min(end, run[-1].end)]
            if run[0].is_heading:
                quote = HEADING_MARK.sub("", quote)
            yield replace(place, quote=" ".join(quote.split()))


def _pattern(quote: str) -> re.Pattern[str]:
    """The quotation in any case and spacing, with any style of quotation marks and dashes."""
    words = quote.split()
    body = r"\s+".join("".join(map(_any_style, word)) for word in words)
    before = _WORD_STARTS if re.match(_LETTER, words[0]) else ""
    after = _WORD_ENDS if re.match(_LETTER, words[-1][-1]) else ""
    return re.compile(before + body + after, re.IGNORECASE)


def _any_style(character: str) -> str:
    styles = next((group for group in (_QUOTATION_MARKS, _DASHES) if character in group), None)
    return f"[{styles}]" if styles else re.escape(character)
