"""Reading every chunk of a page, one budget's worth at a time."""

from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass
from typing import TypeVar

from readagent.concurrency import map_concurrently
from readagent.pages import Scorer, merge
from webagent.page.markup import plain
from webagent.reading.look import Look

R = TypeVar("R")

ANSWER_TOKENS = 150


@dataclass(frozen=True)
class Part:
    context: str
    number: int  # from 1
    count: int


async def fold(
    look: Look[Scorer], read_part: Callable[[Part, Sequence[R]], Awaitable[R]], workers: int = 1
) -> list[R]:
    """What each part gave, in order. `read_part` also gets what has been read before it."""

    async def read_all() -> list[R]:
        earlier: list[R] = []

        async def read(part: Part) -> R:
            found = await read_part(part, earlier)
            earlier.append(found)
            return found

        return await map_concurrently(read, _parts(look), workers)

    return await look.engine.shrinking(read_all)


async def answer_from_all(look: Look[Scorer], question: str) -> str:
    """The chat model's answer, carried from part to part and bettered by each."""
    chat = look.engine.require_chat("reading a whole page")

    async def improve(part: Part, earlier: Sequence[str]) -> str:
        found = earlier[-1] if earlier else ""
        prompt = look.engine.prompts.render(
            "scan",
            question=question,
            found=plain(found),
            context=part.context,
            number=part.number,
            parts=part.count,
        )
        return await chat.write(prompt, ANSWER_TOKENS) or found

    answers = await fold(look, improve)
    return answers[-1] if answers and answers[-1] else "nothing found"


def _parts(look: Look[Scorer]) -> list[Part]:
    memory = look.memory.within(look.engine.budget)
    leaves = memory.leaves
    runs = merge([leaf.opened_tokens for leaf in leaves], range(len(leaves)), memory.budget)
    contexts = ["".join(leaf.opened for leaf in leaves[run]).rstrip() for run in runs]
    return [Part(context, number, len(contexts)) for number, context in enumerate(contexts, 1)]
