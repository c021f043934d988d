"""Gists that need no model: the phrases that set a part of a page apart, in the page's own words."""

import math
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import chain, groupby, islice
from typing import NamedTuple

from readagent.lexical import STOPWORDS
from readagent.models.tokens import clip, count_tokens, count_words
from readagent.pages import Page
from webagent.page.chunks import Chunk, without_echo
from webagent.page.controls import Control
from webagent.page.layout import MORE_OPTIONS, Line
from webagent.page.markup import plain, render, without_refs
from webagent.page.tree import collector_paused

_SAMPLED_PAGES = 160  # for all the gists of a view, so that their cost does not grow with the page
_WHOLE_WORDS = 10  # a longer text is told by its clauses, and a longer clause by its names and terms
_PHRASE_TOKENS = 40
_LONG_LIST = 12  # items; it is told by its length and its ends

# What a phrase is worth, beside the label of a link.
_LIST, _HEADING, _FIELD, _LABEL, _CELL, _PROSE = 3.0, 1.8, 1.8, 1.0, 0.55, 0.4
_KEYS = (1.8, 1.3)  # the factors for the phrases of a row that are richest in rare words
_FADING = 0.75  # the factor for each better phrase in the same line of text
_OVERHEAD = 20  # characters that any phrase costs besides its own, so that scraps do not win
_CROWDING = 0.03  # what a phrase loses for each better one in its gist

_PUNCTUATION = re.compile(r"(?<=\w{4})\.\s|[,;:!?]\s|\s[-–—]\s|[][()“”\"|。，、；：！？]")
_TERM = re.compile(r"\w+(?:[-./:]\d+)*")  # a date or a code is one
_TELLING = re.compile(r"[^\W\d]{2}|[^\W\x00-\x7f]|\d.{3,}\d")  # a small number alone says nothing
_MARKS = re.compile(r"^[#-] |(?:^|(?<=\| ))options: |\[\w+: |[][]")


class _Phrase(NamedTuple):
    text: str
    worth: float
    region: str = ""
    rivals: object = None  # what it shares with the others of its text
    row: object = None

    @property
    def terms(self) -> set[str]:
        return set(_TERM.findall(self.text.casefold())) or {self.text}


class OutlineGister:
    async def gist(self, pages: Sequence[Page], limit: int) -> list[str]:
        return [self.sketch([page.parts or [page]], limit)[0] for page in pages]

    @collector_paused()
    def sketch(self, sections: Sequence[Sequence[Page]], limit: int) -> list[str]:
        """All sections draw on one limit, so that a menu of links gets more of it than a paragraph."""
        sample = max(_SAMPLED_PAGES // len(sections), 2)
        found = [[list(_phrases(page)) for page in _sampled(pages, sample)] for pages in sections]
        rarity = _rarities([page for pages in found for page in pages])
        share = limit // len(sections)
        offered = [
            _with_a_short_one([*_lists(pages), *chain(*phrases)], share)
            for pages, phrases in zip(sections, found, strict=True)
        ]
        queue = [
            (priority, number, index)
            for number, phrases in enumerate(offered)
            for priority, index in _priorities(phrases, rarity, share)
        ]
        chosen: list[list[int]] = [[] for _ in sections]
        told: list[set[str]] = [set() for _ in sections]
        gists = [""] * len(sections)
        for _, number, index in sorted(queue, key=lambda entry: -entry[0]):
            phrases = offered[number]
            if told[number].issuperset(phrases[index].terms):
                continue
            longer = _written([phrases[at] for at in sorted([*chosen[number], index])])
            if (cost := count_tokens(longer) - count_tokens(gists[number])) <= limit:
                chosen[number].append(index)
                told[number].update(phrases[index].terms)
                gists[number], limit = longer, limit - cost
            if limit < 2:
                break
        return gists


def _sampled(pages: Sequence[Page], count: int) -> list[Page]:
    """Pages at even steps, and as many of those with the section's chief headings."""
    levels = {page: line.heading for page in pages for line in reversed(lines_of(page)) if line.heading}
    top = min(levels.values(), default=0)
    chief = [page for page, level in levels.items() if level == top]
    chosen = {*pages[:: len(pages) // count + 1], *chief[:: len(chief) // count + 1]}
    return [page for page in pages if page in chosen]


def lines_of(page: Page) -> Sequence[Line]:
    return page.lines if isinstance(page, Chunk) else ()


def _with_a_short_one(phrases: list[_Phrase], share: int) -> list[_Phrase]:
    """Where no phrase fits whole, the start of one is better than nothing."""
    if any(count_tokens(_written([phrase])) <= share for phrase in phrases):
        return phrases
    best = max(phrases, key=lambda phrase: phrase.worth, default=_Phrase("icons", _PROSE))
    return [_Phrase(clip(best.text, max(share, 3)), best.worth)]


def _rarities(pages: Sequence[Sequence[_Phrase]]) -> dict[str, float]:
    """For each word: 1 if one chunk has it, and towards 0 as all do."""
    spread = Counter(word for page in pages for word in {w for phrase in page for w in phrase.terms})
    scale = math.log(len(pages) + 1)
    return {word: 1 - math.log(count) / scale for word, count in spread.items()}


def _priorities(phrases: Sequence[_Phrase], rarity: dict[str, float], share: int) -> list[tuple[float, int]]:
    """What each phrase tells for its length. Before all others comes the best that fits `share` tokens."""

    def telling(phrase: _Phrase) -> float:
        rare = [1.0 if phrase.worth == _LIST else rarity.get(term, 0) for term in phrase.terms]
        return phrase.worth * math.sqrt(sum(rare) * max(rare)) / (len(phrase.text) + _OVERHEAD)

    def naming(phrase: _Phrase) -> float:
        return phrase.worth * sum(rarity.get(term, 0) for term in phrase.terms if term.isalpha())

    values = list(map(telling, phrases))
    better: Counter[object] = Counter()
    for index in sorted(range(len(phrases)), key=lambda index: -naming(phrases[index])):
        rivals, row = phrases[index].rivals, phrases[index].row
        if row and better[row] < len(_KEYS):
            values[index] *= _KEYS[better[row]]
        elif rivals:
            values[index] *= _FADING ** better[rivals]
        better.update([rivals, row])
    # Among equals `n & -n` picks evenly: every 8th, then every 4th...
    order = sorted(range(len(phrases)), key=lambda index: (-round(values[index], 3), -(index & -index)))
    first = next((index for index in order if count_tokens(_written([phrases[index]])) <= share), None)
    return [
        (math.inf if index == first else values[index] / (1 + _CROWDING * rank), index)
        for rank, index in enumerate(order)
    ]


def _written(phrases: Sequence[_Phrase]) -> str:
    """In page order. A phrase that starts as the one before it does leaves those words out."""
    text, region, previous = "", "", [""]
    for phrase in phrases:
        own = phrase.text.split()
        shared = next((n for n, pair in enumerate(zip(own, previous, strict=False)) if pair[0] != pair[1]), 0)
        said = f"… {' '.join(own[shared:])}" if shared > 1 else phrase.text
        if phrase.region == region:
            text += f", {said}"
        else:
            text += f"; {phrase.region}: {said}" if phrase.region else f"; {said}"
        region, previous = phrase.region, own
    return plain(text[2:])


def _lists(pages: Sequence[Page]) -> Iterator[_Phrase]:
    """A long list cannot be told item by item. Its ends say where an item is, if it is in order."""
    lines = [line for page in pages for line in lines_of(page)]
    listed = (line for line in lines if line.place.item and len(line.place.item.items) > _LONG_LIST)
    for _, run in groupby(listed, _region):
        items = [next(item) for _, item in groupby(run, _row)]
        if len(items) > _LONG_LIST:
            yield _span(f"{len(items)} items", [*_first_phrase(items), *_first_phrase(items[::-1])])
    for select, run in groupby(lines, _select_of):
        if select:
            options = list(run)
            yield _span(select, [*_first_phrase(options), *[*_parts(options[-1])][-1:]])


def _first_phrase(lines: Sequence[Line]) -> Iterator[_Phrase]:
    return islice((phrase for line in lines for phrase in _parts(line)), 1)


def _span(name: str, ends: Sequence[_Phrase]) -> _Phrase:
    texts = dict.fromkeys(end.text for end in ends)
    return _Phrase(f"{name} ({' to '.join(texts)})", _LIST, ends[0].region) if ends else _Phrase(name, _LIST)


def _select_of(line: Line) -> str:
    """Such as "Country options", for a line that continues a long select."""
    columns = line.place.columns
    return f"{columns.partition('] ')[2]} options".strip() if columns.startswith(MORE_OPTIONS) else ""


def _phrases(page: Page) -> Iterator[_Phrase]:
    if not isinstance(page, Chunk):  # the pages of the user's own paginator are text alone
        for line in without_refs(page.text).splitlines():
            worth = _HEADING if line.startswith("# ") else _LABEL
            yield from (_Phrase(text, worth) for text in _split(_MARKS.sub(" ", line)))
        return
    for _, item in groupby(page.lines, _row):
        lines = list(item)
        phrases = [phrase for line in lines for phrase in _parts(line)]
        is_row = lines[0].place.item and not all(line.is_controls for line in lines)
        yield from (phrase._replace(row=_row(lines[0])) if is_row else phrase for phrase in phrases)


def _parts(line: Line) -> Iterator[_Phrase]:
    region = _region(line)
    if line.heading:
        title = line.place.headings[-1].text
        yield from (_Phrase(text, _HEADING, region, title) for text in _split(title) or [title])
        return
    rest = line.text
    for control in line.controls:
        rest = rest.replace(render(control), "|")
        if control.typed or control.options:
            yield _Phrase(_field(control), _FIELD, region)
        elif control.named and not (control.wraps and control.node.text()):
            label = _label(control)
            if not _TELLING.search(label):  # a sign or a page's number
                yield _Phrase(label, _PROSE, region, line)
            elif without_echo(label, line.controls) == label:  # else it only repeats the title of its row
                yield from (_Phrase(text, _LABEL, region, control) for text in _split(label))
    for cell in _MARKS.sub(" ", without_refs(rest)).split("|"):
        worth = _CELL if line.place.item else _PROSE
        yield from (_Phrase(text, worth, region, line) for text in _split(cell))


def _split(text: str) -> list[str]:
    """Phrases that stand by themselves."""
    pieces = [text] if count_words(text) <= _WHOLE_WORDS else _PUNCTUATION.split(text)
    phrases = (phrase.strip(" .,:") for piece in pieces for phrase in _names_in(piece))
    return [clip(phrase, _PHRASE_TOKENS) for phrase in phrases if _TELLING.search(phrase)]


def _names_in(clause: str) -> list[str]:
    """A short clause whole. Of a long one, the runs between its small words, unless one is a common word."""
    words = clause.split()
    if len(words) <= _WHOLE_WORDS:
        return [clause]
    runs = (" ".join(run) for is_small, run in groupby(words, _is_small) if not is_small)
    return [run for run in runs if " " in run or not run.islower()]


def _is_small(word: str) -> bool:
    return word in STOPWORDS or (len(word) < 3 and word.islower())


def _row(line: Line) -> object:
    return line.place.item and (line.list_start, line.place.item.number)


def _region(line: Line) -> str:
    return line.place.region.partition(" ")[0].replace("main", "")


def _label(control: Control) -> str:
    """What the eye sees, without what is added for screen readers."""
    shown = control.node.text() if " " in control.label and not control.is_field else ""
    return shown if any(map(str.isalpha, shown)) else control.label


def _field(control: Control) -> str:
    """A name that only the page's author sees is often code."""
    name = clip(control.label.rstrip(" :"), 10) if control.named or control.label.isalpha() else ""
    return f"{name} {'select' if control.options else 'field'}".strip()
