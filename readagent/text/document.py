"""A long text that answers questions."""

import asyncio
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import partial
from itertools import chain
from os import PathLike
from pathlib import Path

from readagent.concurrency import blocking
from readagent.engine import Engine, Medium
from readagent.errors import InputError
from readagent.formats import load_sources
from readagent.formats.blocks import Source
from readagent.formats.plain import text_blocks
from readagent.gisters import ExtractiveGister
from readagent.lexical import looks_english
from readagent.loop import Reading
from readagent.memory import Memory
from readagent.models.usage import Usage, metered
from readagent.settings import DEFAULT_ENCODER, Settings
from readagent.text.citations import Citation, Corpus
from readagent.text.local_reader import LocalReader, Rate
from readagent.text.paginators import ModelPaginator, NaturalPaginator, PageSize, UniformPaginator
from readagent.text.readers import ChatReader, Outcome, Question, Response


def text_medium(size: PageSize) -> Medium[str]:
    return Medium(
        defaults=lambda given: Settings(
            budget=6000,
            paginator="llm" if given.preset else "natural",
            gister="llm" if given.model else "extractive",
            lookup="auto",
        ),
        paginators={
            "natural": lambda _: NaturalPaginator(size),
            "uniform": lambda _: UniformPaginator(size),
            "llm": lambda engine: ModelPaginator(
                size, engine.require_chat("--paginator llm"), engine.prompts
            ),
        },
        gisters={"extractive": lambda _: ExtractiveGister()},
    )


async def answer(engine: Engine[str], memory: Memory, question: Question) -> Reading[Response]:
    query = " ".join([question.text, *question.options])
    if engine.chat:
        return await engine.read(memory, query, ChatReader(engine.chat, engine.prompts, question))
    reader = LocalReader(question, engine.embed, _reranker(engine, question))
    return await engine.read(memory, query, reader, best=reader)


def _reranker(engine: Engine[str], question: Question) -> Rate | None:
    """It goes with the default encoder, and like that one it knows only English."""
    if engine.settings.encoder != DEFAULT_ENCODER or not engine.embed or not looks_english(question.text):
        return None
    from readagent.models.reranker import load_reranker

    reranker = load_reranker()
    return partial(reranker.rate, cache=engine.cache) if reranker else None


@dataclass(frozen=True)
class Answer:
    question: str
    answer: str
    pages: list[str]  # ids of the pages that the answer rests on
    looked_up: list[str]  # the text of each opened page, best first
    compression: float
    usage: Usage
    outcome: Outcome = "answered"
    citations: list[Citation] = field(default_factory=list)  # each was found in the source
    dropped_quotes: int = 0  # how many the model gave that were not


class Document:
    """A text, paginated and gisted once for all the questions asked of it."""

    def __init__(self, text: str | Corpus, settings: Settings | None = None) -> None:
        self._engine = Engine(settings or Settings(), text_medium(PageSize()))
        self._corpus = text if isinstance(text, Corpus) else Corpus([Source(None, text_blocks(text))])
        if not self._corpus.text:
            raise InputError("the text is empty")
        self._memory: Memory | None = None
        self._paginating = asyncio.Lock()

    @classmethod
    def from_files(
        cls, *paths: str | PathLike[str], settings: Settings | None = None, encoding: str | None = None
    ) -> "Document":
        """PDF, DOCX, EPUB, HTML or text files, or folders of them, as one text."""
        return cls(Corpus(load_sources(map(Path, paths), encoding)), settings)

    def ask(self, question: str, options: Sequence[str] = ()) -> Answer:
        """The answer to `question`; given `options`, the best of them."""
        return blocking(self.ask_async(question, options))

    async def ask_async(self, question: str, options: Sequence[str] = ()) -> Answer:
        if not question.strip():
            raise InputError("the question is empty")
        with metered() as usage:
            reading = await answer(self._engine, await self._memorised(), Question(question, options))
        response, view = reading.response, reading.view
        looked_up = [entry.page.text for entry in view.pages]
        rests_on = [entry.page.text for id in response.pages if (entry := view.find(id))]
        cited = [self._corpus.cite(quote, [*rests_on, *looked_up]) for quote in response.quotes]
        return Answer(
            question,
            response.text,
            list(response.pages),
            looked_up,
            round(view.compression, 1),
            usage,
            response.outcome,
            citations=list(dict.fromkeys(chain.from_iterable(cited))),
            dropped_quotes=cited.count([]),
        )

    def gists(self) -> dict[str, str]:
        """The gist memory by page id; ids such as "12-40" are sections, where single gists would not fit."""
        return blocking(self.gists_async())

    async def gists_async(self) -> dict[str, str]:
        engine, memory = self._engine, await self._memorised()
        outline = await engine.shrinking(lambda: memory.within(engine.budget).outline(engine.gister, 1.0))
        return {entry.id: entry.gist for entry in outline}

    async def _memorised(self) -> Memory:
        async with self._paginating:
            if self._memory is None:
                self._memory = await self._engine.memorise(self._corpus.text)
        if not self._memory.words:
            raise InputError(f"{type(self._engine.paginator).__name__} made no page with any text")
        return self._memory
