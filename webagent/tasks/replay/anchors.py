"""The texts around an element that could say which of several look-alikes it is."""

import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from webagent.page.regions import heading_level
from webagent.page.structure import Piece
from webagent.tasks.replay.finder import Finder, crowd_of
from webagent.tasks.replay.fingerprints import TEXT, Anchor, Located, Relation, changing_parts

MAX_PIECES = 40  # of the widest card that is searched
MAX_CHARACTERS = 200


class _Rank(NamedTuple):
    """The lowest comes first."""

    reach: int
    may_change: bool
    is_a_figure: bool
    is_no_title: bool
    is_a_label: bool
    order: int


def possible_anchors(finder: Finder, one: Located, alike: Sequence[Located]) -> list[Anchor]:
    """The best first: the title of its own card. Figures and times, which change, come late."""
    page = finder.page
    reaches: dict[Piece, int] = {}
    for card, reach in finder.cards(one, crowd_of(alike)):
        start, stop = page.spans[card]
        if stop - start > MAX_PIECES:
            break
        for piece in (*page.pieces[start : one.start], *page.pieces[one.stop : stop]):
            reaches.setdefault(piece, reach + page.depth(piece, card))

    def is_a_label(piece: Piece) -> bool:
        holder = piece.holder
        return holder.tag == "label" or (bool(holder.ref) and page.control(holder).role != "link")

    def rank(piece: Piece) -> _Rank:
        return _Rank(
            reaches[piece],
            may_change=bool(changing_parts(piece.text) or re.search(r"\b20\d\d\b.*\d:\d\d", piece.text)),
            is_a_figure=not has_words(piece.text),
            is_no_title=not any(map(heading_level, (piece.holder, *piece.holder.ancestors()))),
            is_a_label=is_a_label(piece),
            order=piece.index,
        )

    def anchors(pieces: Iterable[Piece], relation: Relation) -> list[Anchor]:
        usable = [
            piece
            for piece in pieces
            if len(piece.text) <= MAX_CHARACTERS and not one.start <= piece.index < one.stop
            # A lone control does not depend on what the other controls are called.
            if len(alike) > 1 or one.role == TEXT or not is_a_label(piece)
        ]
        if relation == "with":
            return [Anchor(text=p.text, column=page.column(p.holder), reach=reaches[p]) for p in usable]
        return [Anchor(text=piece.text, relation=relation) for piece in usable]

    near = anchors(sorted(reaches, key=rank), "with")
    close = [anchor for anchor in near if not anchor.reach]
    far = [anchor for anchor in near if anchor.reach]
    titles = [piece for title in page.headings_over(one.node, one.start) for piece in page.inside(title)]
    after = anchors(page.pieces[max(0, one.start - 1) : one.start], "after")
    before = anchors(page.pieces[one.stop : one.stop + 1], "before")
    # The words just before a value name it, where those in its card would be other values.
    first = after if one.role == TEXT and not close else []
    return [*first, *close, *anchors(titles, "under"), *far, *after, *before]


def has_words(text: str) -> bool:
    return sum(map(str.isalpha, text)) > sum(map(str.isdigit, text))
