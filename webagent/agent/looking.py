"""A look at a page, ranked by the local model and read by whichever model there is."""

from readagent.lexical import looks_english
from readagent.loop import Reading
from readagent.settings import DEFAULT_ENCODER
from webagent.page.layout import Layout
from webagent.ranker import Ranker, Weights
from webagent.ranker.learned.network import load_network
from webagent.ranker.vectors import load_table
from webagent.ranker.weights import check_encoder
from webagent.reading.brief import Brief, Decision
from webagent.reading.chat_reader import ChatReader
from webagent.reading.local_reader import LocalReader
from webagent.reading.look import Look, WebEngine, memorise


async def look_at(
    engine: WebEngine,
    layout: Layout,
    brief: Brief,
    before: Layout | None = None,
    weights: Weights | None = None,
) -> Look[Ranker]:
    encoder = engine.settings.encoder
    # The default encoder knows only English. Other languages are left to the ranker's own word vectors.
    uses_encoder = looks_english(brief.task) if encoder == DEFAULT_ENCODER else bool(engine.embed)
    ranker = Ranker(layout, (lambda: engine.embed) if uses_encoder else None, brief.performed, weights)
    if uses_encoder:
        check_encoder(ranker.weights.encoder, encoder)
    return Look(engine, brief, layout, await memorise(engine, layout, brief.task, before), ranker)


def load_ranker() -> None:
    """It is otherwise loaded on first use, which would count towards the time of the first look."""
    load_network("controls")
    load_table()


async def decide(look: Look[Ranker]) -> Reading[Decision]:
    if chat := look.engine.chat:
        return await look.read(ChatReader(chat, look.engine.prompts, look.brief))
    return await look.read(LocalReader(look.scorer, look.brief))
