"""What the model would see of a page, without acting on it."""

import time
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import asdict, dataclass

from readagent.models.tokens import count_tokens
from webagent.agent.looking import look_at
from webagent.agent.seen_chunks import chunk_gists
from webagent.page.markup import refs_in
from webagent.page.tree import Node
from webagent.ranker import Ranker
from webagent.reading.brief import Brief
from webagent.reading.look import Look, WebEngine


@dataclass(frozen=True)
class LookedChunk:
    id: str
    gist: str
    text: str
    refs: list[str]
    open: bool


@dataclass(frozen=True)
class PageView:
    sight: Look[Ranker]
    context: str
    tokens: int
    full_tokens: int
    seconds: dict[str, float]  # without browser start, navigation and model load
    chunks: list[LookedChunk]

    def summary(self) -> dict[str, object]:
        """As JSON."""
        sizes = {"tokens": self.tokens, "full_tokens": self.full_tokens, "seconds": self.seconds}
        return {"context": self.context, **sizes, "chunks": [asdict(chunk) for chunk in self.chunks]}


async def view_of(
    engine: WebEngine, snapshot: Callable[[], Awaitable[Node]], task: str = "", opened: Sequence[str] = ()
) -> PageView:
    engine.embed  # noqa: B018 - loads the model before the clock starts
    started = time.perf_counter()
    tree = await snapshot()
    taken = time.perf_counter()
    sight = await look_at(engine, tree, Brief(task))
    view = await sight.view(opened)
    context = view.context
    seconds = {"snapshot": round(taken - started, 4), "read": round(time.perf_counter() - taken, 4)}
    shown = set(view.pages)
    chunks = [
        LookedChunk(leaf.id, gist, leaf.page.text, refs_in(leaf.page.text), leaf in shown)
        for leaf, gist in zip(view.memory.leaves, await chunk_gists(view), strict=True)
    ]
    return PageView(sight, context, count_tokens(context), view.memory.tokens, seconds, chunks)
