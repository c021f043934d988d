"""A view taken apart for people: each chunk, its gist, and whether it was open."""

from readagent.view import View
from webagent.agent.trajectory import SeenChunk
from webagent.page.outline import OutlineGister

MAX_LISTED = 300
_GIST_TOKENS = 30


async def chunk_gists(view: View) -> list[str]:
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
    return [
        SeenChunk(leaf.id, gist, leaf in opened)
        for leaf, gist in zip(leaves, await chunk_gists(view), strict=True)
    ]
