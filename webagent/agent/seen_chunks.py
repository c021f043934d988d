"""A view taken apart for people: each chunk, its gist, and whether it was open."""

from dataclasses import dataclass

from readagent.view import View
from webagent.agent.trajectory import SeenChunk
from webagent.page.markup import refs_in
from webagent.page.outline import OutlineGister

MAX_LISTED = 300
_GIST_TOKENS = 30


@dataclass(frozen=True)
class ListedChunk:
    id: str
    gist: str
    text: str
    refs: list[str]
    open: bool


async def listed_chunks(view: View) -> list[ListedChunk]:
    """Every chunk with its text, however many there are. One with no stored gist gets an outline."""
    opened, leaves = set(view.pages), view.memory.leaves
    outlines = iter(await OutlineGister().gist([one.page for one in leaves if not one.gist], _GIST_TOKENS))
    return [
        ListedChunk(one.id, one.gist or next(outlines), one.page.text, refs_in(one.page.text), one in opened)
        for one in leaves
    ]


async def seen_chunks(view: View) -> list[SeenChunk]:
    """The open chunks and the gists between them, as the reader saw them."""
    opened = view.pages
    gists = await OutlineGister().gist([leaf.page for leaf in opened[:MAX_LISTED]], _GIST_TOKENS)
    seen = {one.first: SeenChunk(one.id, one.gist, False) for one in view.outline}
    seen |= {one.first: SeenChunk(one.id, gist, True) for one, gist in zip(opened, gists, strict=False)}
    return [seen[first] for first in sorted(seen)]
