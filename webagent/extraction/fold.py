"""Reading every chunk of a page, one budget's worth at a time."""

from dataclasses import dataclass

from readagent.pages import Scorer, merge
from webagent.page.markup import plain
from webagent.reading.look import Look

ANSWER_TOKENS = 150


@dataclass(frozen=True)
class Part:
    context: str
    number: int  # from 1
    parts: int  # how many there are


async def answer_from_all(look: Look[Scorer], question: str) -> str:
    """The chat model's answer, carried from part to part and bettered by each."""
    chat = look.engine.require_chat("reading a whole page")

    async def read_all() -> str:
        found = ""
        for part in parts_of(look):
            prompt = look.engine.prompts.render("scan", question=question, found=plain(found), **vars(part))
            found = await chat.write(prompt, ANSWER_TOKENS) or found
        return found or "nothing found"

    return await look.engine.shrinking(read_all)


def parts_of(look: Look[Scorer]) -> list[Part]:
    memory = look.memory.within(look.engine.budget)
    leaves = memory.leaves
    runs = merge([leaf.opened_tokens for leaf in leaves], range(len(leaves)), memory.budget)
    contexts = ["".join(leaf.opened for leaf in leaves[run]).rstrip() for run in runs]
    return [Part(context, number, len(contexts)) for number, context in enumerate(contexts, 1)]
