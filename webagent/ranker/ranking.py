"""A page's controls ranked for a task, which also scores the chunks that hold them."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import islice

import numpy as np

from readagent.pages import Page
from readagent.scorers import Embed
from webagent.page.controls import Control
from webagent.page.layout import Layout
from webagent.page.markup import refs_in
from webagent.page.tree import collector_paused
from webagent.ranker import signals
from webagent.ranker.evidence import Evidence, Signals, Subject
from webagent.ranker.learned.controls import ControlScores
from webagent.ranker.progress import Progress
from webagent.ranker.values import likeliest_option
from webagent.ranker.vectors import Matrix
from webagent.ranker.weights import Model, Weights, default_weights
from webagent.targets.actions import PastAction

ENCODED_LABELS = 48  # the encoder reads no more, so that its cost does not grow with the page
TEXT_SHARE = 0.1  # of the probability goes to chunks by their words alone: a task may only need to read

_LETTER = re.compile(r"[^\W\d]")


@dataclass(frozen=True)
class Ranking:
    evidence: Evidence
    signals: Signals
    model: Model
    probabilities: Matrix  # the model's, for each control

    @cached_property
    def chances(self) -> dict[str, float]:
        return dict(zip(self.evidence.subject.layout.controls, self.probabilities.tolist(), strict=True))


class Ranker:
    def __init__(
        self,
        layout: Layout,
        embed: Embed | None,
        past: Sequence[PastAction] = (),
        weights: Weights | None = None,
    ) -> None:
        self.layout = layout
        self.embed = embed
        self.weights = weights or default_weights()
        self.past = past
        self._rankings: dict[str, Ranking] = {}

    @cached_property
    def subject(self) -> Subject:
        return Subject(self.layout)

    @collector_paused()
    def rank(self, task: str) -> Ranking:
        if task not in self._rankings:
            self._rankings[task] = self._ranking(task)
        return self._rankings[task]

    def score(self, query: str, pages: Sequence[Page]) -> list[float]:
        """The chance that a page holds what is needed, for each token that it costs."""
        ranking = self.rank(query)
        chances = ranking.chances
        evidence = ranking.evidence
        matches = evidence.find([page.content for page in pages]) @ evidence.rarity
        costs = np.array([page.tokens + 10 for page in pages], np.float32)
        scores = TEXT_SHARE * softmax(5 * matches + np.log(costs))
        seen: set[str] = set()
        for index, page in enumerate(pages):
            for ref in filter(chances.__contains__, refs_in(page.text)):
                # A long select runs over several pages, of which its first and its option's matter.
                if ref not in seen or _offers(self.layout.controls[ref], page, query):
                    scores[index] += chances[ref]
                seen.add(ref)
        return [float(score) for score in scores / costs]

    def _ranking(self, task: str) -> Ranking:
        evidence, model = signals.evidence_for(self.subject, task), self.weights.lexical
        if not self.subject.controls:
            return Ranking(evidence, {}, model, np.zeros(0, np.float32))
        progress = Progress(evidence, task, self.past)
        found = signals.lexical(evidence, task)
        network = ControlScores(progress, found)
        found |= {"used": signals.used(progress), "network": network.without_encoder()}
        if self.embed and self.weights.semantic:
            labels = self._likeliest_labels(model.scores(found))
            encoded = signals.semantic(progress, self.embed, found, labels)
            found |= encoded | {"network with the encoder": network.with_encoder(encoded)}
            model = self.weights.semantic
        return Ranking(evidence, found, model, softmax(model.scores(found)))

    def _likeliest_labels(self, scores: Matrix) -> list[str]:
        labels = (self.subject.labels[index] for index in np.argsort(-scores, kind="stable").tolist())
        return list(islice(filter(_LETTER.search, dict.fromkeys(labels)), ENCODED_LABELS))


def _offers(control: Control, page: Page, query: str) -> bool:
    option, share = likeliest_option(control, query) if control.options else ("", 0)
    return share > 0 and option in page.text


def softmax(scores: Matrix) -> Matrix:
    powers = np.exp(scores - scores.max(initial=-np.inf))
    return np.asarray(powers / (powers.sum() or 1))
