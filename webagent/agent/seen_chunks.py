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
    """Every chunk with its text, however many there are."""
    opened = set(view.pages)
    return [
        ListedChunk(leaf.id, gist, leaf.page.text, refs_in(leaf.page.text), leaf in opened)
        for leaf, gist in zip(view.memory.leaves, await _gists(view), strict=True)
    ]


async def _gists(view: View) -> list[str]:
    """Each chunk's gist. A page that fitted whole has none, so it gets outlines, which cost nothing."""
    if view.outline:
        return [leaf.gist for leaf in view.memory.leaves]
    return list(await OutlineGister().gist(view.memory.pages, _GIST_TOKENS))


async def seen_chunks(view: View) -> list[SeenChunk]:
    """Every chunk; of a page with too many to list, the opened ones and the sections around them."""
    leaves, opened = view.memory.leaves, set(view.pages)
    if len(leaves) > MAX_LISTED:
        shown = sorted(
            {*view.outline, *view.pages[:MAX_LISTED]}, key=lambda entry: (entry.first, -entry.last)
        )
        return [SeenChunk(entry.id, entry.gist, entry in opened) for entry in shown]
    return [SeenChunk(chunk.id, chunk.gist, chunk.open) for chunk in await listed_chunks(view)]
