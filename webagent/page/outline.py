"""Gists that need no model: a region's name, then its headings, fields, lists and links in its own words."""

import math
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import groupby, pairwise
from typing import NamedTuple

from readagent.lexical import STOPWORDS
from readagent.models.tokens import clip, count_tokens, fitting_prefix, is_unspaced
from readagent.pages import Page
from webagent.page.chunks import Chunk, without_echo
from webagent.page.controls import Control
from webagent.page.layout import MORE_OPTIONS, Line
from webagent.page.markup import REMEMBERED, plain, render, without_refs
from webagent.page.tree import collector_paused

GIST_TOKENS = 20  # for a full chunk; a section gets 4 more for each doubling
PHRASE_TOKENS = 6
_UNSPACED_TOKENS = 14  # of a run with no spaces: about six Han characters
_SHORT_LIST, _LONG_LIST = 5, 12  # items; a short one is told item by item, a long one by its length
_SAMPLED_LINES = 150  # of a longer section, besides its headings

# What a phrase is worth, beside a link's 1.
_HEADING, _FIELD, _LIST, _REPEATED, _TITLE, _TEXT = 2.6, 2.6, 3.2, 1.8, 1.3, 0.7
_CROWDING = 0.4  # what it loses for each better phrase in its region
_WORDED = re.compile(r"[^\W\d]{2}|[^\W\x00-\x7f]")
_SHORTCUT = re.compile(r"(?:skip|jump) to ", re.I)
_MARKUP = re.compile(r"\[(?:\w+: |button])?|[]|]|^[#-] ")
_UNFINISHED = re.compile(r" ?[(\[][^)\]]*$| like$|[\s,:;&/|–—-]+$")


class _Phrase(NamedTuple):
    text: str
    worth: float
    region: str
    limit: int = PHRASE_TOKENS


class OutlineGister:
    def __init__(self) -> None:
        self._made: dict[tuple[object, ...], str] = {}  # most chunks outlive a step

    async def gist(self, pages: Sequence[Page], limit: int) -> list[str]:
        if len(self._made) > REMEMBERED:
            self._made.clear()
        with collector_paused():
            return [self._gist(page, limit) for page in pages]

    def _gist(self, page: Page, limit: int) -> str:
        parts = page.parts or (page,)
        earned = GIST_TOKENS + int(4 * math.log2(len(parts)))
        limit = min(limit, earned, GIST_TOKENS // 2 + sum(part.tokens for part in parts) // 10)
        if (key := (limit, *(part.text for part in parts))) not in self._made:
            lines = [line for part in parts if isinstance(part, Chunk) for line in part.lines]
            if lines:
                phrases, texts = _phrases(lines), [line.text for line in lines]
            else:  # the pages of the user's own paginator are text alone
                texts = [text for part in parts for text in part.text.splitlines()]
                phrases = _text_phrases(texts)
            outline = _outline(phrases, limit)
            self._made[key] = outline or clip(" ".join(map(_words, texts[:limit])), limit) or "icons"
        return self._made[key]


def _outline(found: Iterator[_Phrase], limit: int) -> str:
    """The phrases of most worth that fit, told in page order."""
    phrases = _distinct(found)
    chosen: dict[int, str] = {}
    regions = {""}
    for index in _by_worth(phrases):
        if limit < 3:
            break
        phrase = phrases[index]
        text = _short(phrase.text, limit - 4 if len(phrases) == 1 else phrase.limit)
        cost = count_tokens(f", {text}" if phrase.region in regions else f"; {phrase.region}: {text}")
        if cost <= limit and text not in chosen.values():
            chosen[index], limit = text, limit - cost
            regions.add(phrase.region)
    parts = []
    for region, indexes in groupby(sorted(chosen), lambda index: phrases[index].region):
        told = ", ".join(chosen[index] for index in indexes)
        parts.append(f"{region}: {told}" if region else told)
    return plain("; ".join(parts))


def _distinct(found: Iterator[_Phrase]) -> list[_Phrase]:
    phrases: dict[str, _Phrase] = {}
    for phrase in found:
        key = phrase.text.casefold()
        if _WORDED.search(key) and (key not in phrases or phrase.worth > phrases[key].worth):
            phrases[key] = phrase
    return list(phrases.values())


def _by_worth(phrases: Sequence[_Phrase]) -> list[int]:
    """Regions take turns, and among equals `n & -n` picks evenly: every 8th, then every 4th..."""
    equals: Counter[tuple[str, float]] = Counter()
    worths = []
    for phrase in phrases:
        n = equals[phrase.region, phrase.worth]
        equals[phrase.region, phrase.worth] += 1
        worths.append(phrase.worth + (n & -n or 128).bit_length() / 100)
    order = sorted(range(len(phrases)), key=lambda index: -worths[index])
    better: Counter[str] = Counter()
    for index in order:
        region = phrases[index].region
        worths[index] -= _CROWDING * better[region] - 2 * (not better[region])
        better[region] += 1
    return sorted(order, key=lambda index: -worths[index])


def _phrases(lines: Sequence[Line]) -> Iterator[_Phrase]:
    stride = len(lines) // _SAMPLED_LINES + 1
    for _, group in groupby(lines, lambda line: line.list_start):
        run = list(group)
        items = [
            list(item) for _, item in groupby(run, lambda line: line.place.item and line.place.item.number)
        ]
        if len(items) > _SHORT_LIST:
            listed = list(_list(items, stride))
        else:
            listed = list(_rows(items)) if run[0].place.item else []
        yield from listed
        for index, line in enumerate(run):
            if line.heading:
                worth = _TITLE if line.place.item and line.heading > 2 else _HEADING - line.heading / 10
                yield _Phrase(line.place.headings[-1].text, worth, _region(line))
            elif (index % stride == 0 and not listed) or any(map(_is_field, line.controls)):
                yield from _parts(line)


def _text_phrases(texts: Sequence[str]) -> Iterator[_Phrase]:
    for text in texts[:: len(texts) // _SAMPLED_LINES + 1]:
        yield _Phrase(_words(text), _HEADING if text.startswith("# ") else _TEXT, "")


def _rows(items: Sequence[Sequence[Line]]) -> Iterator[_Phrase]:
    """A few rows that repeat their controls are told by what sets each apart."""
    shared = _shared_labels(items, len(items) - 1)
    if len(items) == 1:  # with no other to compare, only a label that echoes the title is known to repeat
        shared = [label for label in shared if "…" in label]
    if shared:
        region = _region(items[0][0])
        yield from (_Phrase(_title(item, shared), _LIST, region, PHRASE_TOKENS + 2) for item in items)
        yield from _each_with(shared, region, _TEXT)


def _shared_labels(items: Sequence[Sequence[Line]], more_than: float) -> list[str]:
    counts: Counter[str] = Counter()
    for item in items:
        controls = [control for line in item for control in line.controls if _tells(control)]
        counts.update(dict.fromkeys((without_echo(_label(control), controls) for control in controls), 1))
    return [label for label, count in counts.items() if count > more_than]


def _each_with(shared: Sequence[str], region: str, worth: float) -> Iterator[_Phrase]:
    if each := [_short(label, 4) for label in shared if _WORDED.search(label)]:
        yield _Phrase(f"each with {'/'.join(each[:3])}", worth, region, GIST_TOKENS)


def _list(items: Sequence[Sequence[Line]], stride: int) -> Iterator[_Phrase]:
    """How long a list is, what is in it and what each item offers. Nothing for a few unlike items."""
    start = items[0][0]
    region, sample = _region(start), [item[:12] for item in (*items[: -1 : len(items) // 12 + 1], items[-1])]
    shared = _shared_labels(sample, max(2, len(sample) / 3))
    if len(items) <= _LONG_LIST and not shared and not start.place.columns:
        return
    texts = Counter(line.content for item in sample for line in item)
    titles = [_title([line for line in item if texts[line.content] < 3], shared) for item in sample]
    first, last = _short(titles[0], PHRASE_TOKENS), _short(titles[-1], PHRASE_TOKENS)
    rising = sum(a.casefold() <= b.casefold() for a, b in pairwise(titles)) / (len(titles) - 1)
    is_sorted = rising > 0.75 and first.casefold() < last.casefold()
    examples = f" ({first} to {last})" if is_sorted else f" like {first}"
    if not first:
        examples = ""
    kind = "links" if all(len(item) == 1 and item[0].is_controls for item in sample) else "items"
    worth = _LIST if stride == 1 and len(items) > _LONG_LIST else _LIST - 0.8
    yield _Phrase(f"{len(items)} {kind}{examples}", worth, region, GIST_TOKENS)
    if start.place.columns:
        yield _Phrase(f"columns {start.place.columns.replace(' | ', '/')}", _REPEATED, region, 12)
    yield from _each_with(shared, region, _REPEATED)
    yield from (_Phrase(title, 1.0, region) for title in titles[1:] if title != titles[0])


def _parts(line: Line) -> Iterator[_Phrase]:
    region = _region(line)
    fields = list(filter(_is_field, line.controls))
    yield from (_Phrase(_field(control), _FIELD, region, GIST_TOKENS) for control in fields)
    if line.place.columns.startswith(MORE_OPTIONS):
        yield _Phrase(f"options like {line.text.partition(' | ')[0]}", _TEXT / 2, region)
    elif not line.is_controls and not fields and not line.text.startswith("options: "):
        yield _Phrase(_words(line.text), _TITLE if line.text[0] == "-" else _TEXT, region, PHRASE_TOKENS + 2)
    for control in line.controls:
        if _tells(control) and control not in fields:
            label = _label(control)
            # A short label is told whole, and leaves room for another.
            yield _Phrase(label, (1.0 if line.is_controls else _TEXT) + 0.1 * (len(label) < 20), region)


def _region(line: Line) -> str:
    return line.place.region.partition(" ")[0].replace("main", "")


def _tells(control: Control) -> bool:
    return bool(control.role) and control.named and not _SHORTCUT.match(control.label)


def _label(control: Control) -> str:
    """What the eye sees, without what is added for screen readers."""
    shown = control.node.text() if " " in control.label and not control.is_field else ""
    return shown if _WORDED.search(shown) else control.label


def _is_field(control: Control) -> bool:
    return control.typed or bool(control.options)


def _field(control: Control) -> str:
    """A name that only the page's author sees is often code; a select's options then say more."""
    if control.options and not control.named:
        return (
            f"select of {'/'.join(_short(option, 3) for option in control.options[1:3] or control.options)}"
        )
    name = control.label if control.named or control.label.isalpha() else "text"
    return f"{_short(name, 4)} {'select' if control.options else 'field'}"


def _words(text: str) -> str:
    return " ".join(_MARKUP.sub(" ", without_refs(text)[:120]).split())


def _title(item: Sequence[Line], shared: Sequence[str]) -> str:
    """An item's heading, or else its first words that the other items lack."""
    controls = [control for line in item[:6] for control in line.controls]
    for line in sorted(item[:6], key=lambda line: not line.heading):
        text = line.text
        for control in line.controls:
            if control.role == "checkbox" or without_echo(_label(control), controls) in shared:
                text = text.replace(render(control), "")
        if title := next(filter(_WORDED.search, map(_words, text.split(" | "))), ""):
            return title
    return ""


@lru_cache(REMEMBERED)
def _short(text: str, limit: int) -> str:
    """The first whole words within `limit` tokens. An ellipsis would cost more than it tells."""
    if count_tokens(text) <= limit:
        return text.rstrip(":")
    kept: list[str] = []
    for word in text.split():
        if (limit := limit - count_tokens(f" {word}")) < 0 and kept:
            break
        kept.append(fitting_prefix(word, _UNSPACED_TOKENS) if is_unspaced(word) else word[:30])
    while len(kept) > 1 and kept[-1].lower() in STOPWORDS:
        kept.pop()
    return _UNFINISHED.sub("", start := " ".join(kept)) or start
