"""What a run would cost. A sample goes through the real prompts, to a stand-in that only counts them."""

import json
import re
from collections.abc import Sequence
from typing import Any

from readagent.cache import Cache
from readagent.evals.benchmark import Benchmark, Item
from readagent.evals.statistics import total
from readagent.models.chat import ChatModel
from readagent.models.replies import M, parse_reply
from readagent.models.tokens import count_tokens
from readagent.models.usage import Usage, charge
from readagent.settings import Settings
from readagent.workers import execute

SAMPLE = 20
REPLY_TOKENS = 50
_COUNTS = ("calls", "prompt_tokens", "completion_tokens")


class StandIn(ChatModel):
    """Answers as soon as it may, and opens all that it may when it is asked for pages."""

    async def write(self, prompt: str, cap: int) -> str:
        reply = " ".join(prompt.split()[-max(1, cap // 2 - 10) :])  # a gist's cap is twice its length
        charge(Usage(1, count_tokens(prompt), count_tokens(reply)))
        return reply

    async def fill(
        self, form: type[M], prompt: str, *, system: str = "", cap: int = 400, jpeg: bytes | None = None
    ) -> M:
        charge(Usage(1, count_tokens(system + prompt), min(cap // 4, REPLY_TOKENS)))
        reply = {"open": re.findall(r"<gist ([\d-]+)>", prompt), "answer": "1", "verdict": "no", "ref": "e1"}
        return parse_reply(json.dumps(reply | {"action": "click"}), form)


async def estimate(
    benchmark: Benchmark[Any], settings: Settings, items: Sequence[Item], cache: Cache
) -> dict[str, int]:
    """`cache` must be in memory alone: it fills with the stand-in's gists."""
    count = min(SAMPLE, len(items))
    tried = [items[(2 * index + 1) * len(items) // (2 * count)] for index in range(count)]
    results = []
    if tried and (settings.model or benchmark.method().get("rater_model")):
        async with benchmark.start(settings, cache, StandIn) as solve:
            jobs = benchmark.jobs({item.id for item in tried})
            results = [benchmark.blank(job) | await execute(solve, job) for job in jobs]
    gisting = {one["document"]: one["document_usage"] for one in results if "document_usage" in one}
    each, once = total(result["usage"] for result in results), total(gisting.values())
    items_over = len(items) / max(count, 1)
    documents_over = len({item.document for item in items}) / max(len({item.document for item in tried}), 1)
    totals = {key: (each[key] - once[key]) * items_over + once[key] * documents_over for key in _COUNTS}
    return {benchmark.unit: len(items)} | {key: round(amount) for key, amount in totals.items()}
