"""A page's controls ranked for a task, which also scores the chunks that hold them."""

import re
from collections.abc import Callable, Sequence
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
# A view does without the encoder where this many controls have that much of the probability.
FEW, SETTLED = 10, 0.7
TEXT_SHARE = 0.1  # of the probability goes to chunks by their words alone: a task may only need to read

_LETTER = re.compile(r"[^\W\d]")


@dataclass(frozen=True)
class Ranking:
    evidence: Evidence
    signals: Signals
    model: Model
    network: ControlScores | None = None  # of a page that has controls

    @cached_property
    def probabilities(self) -> Matrix:
        """For each control."""
        return softmax(self.model.scores(self.signals)) if self.signals else np.zeros(0, np.float32)

    @cached_property
    def chances(self) -> dict[str, float]:
        return dict(zip(self.evidence.subject.layout.controls, self.probabilities.tolist(), strict=True))


class Ranker:
    def __init__(
        self,
        layout: Layout,
        load_encoder: Callable[[], Embed | None] | None,
        past: Sequence[PastAction] = (),
        weights: Weights | None = None,
    ) -> None:
        self.layout = layout
        self.load_encoder = load_encoder  # few views need it
        self.weights = weights or default_weights()
        self.past = past
        self._by_words: dict[str, Ranking] = {}

    @cached_property
    def subject(self) -> Subject:
        return Subject(self.layout)

    def rank(self, task: str) -> Ranking:
        first = self._rank_by_words(task)
        embed = self.load_encoder() if self.load_encoder else None
        if not (embed and self.weights.semantic and first.network):
            return first
        labels = _likeliest_labels(first)
        encoded = signals.semantic(first.network.progress, embed, first.signals, labels)
        encoded["network with the encoder"] = first.network.with_encoder(encoded)
        return Ranking(first.evidence, first.signals | encoded, self.weights.semantic)

    def score(self, query: str, pages: Sequence[Page]) -> list[float]:
        """The chance that a page holds what is needed, for each token that it costs."""
        ranking = self._rank_by_words(query)
        if np.sort(ranking.probabilities)[-FEW:].sum() < SETTLED:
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

    @collector_paused()
    def _rank_by_words(self, task: str) -> Ranking:
        """With no encoder, which takes several times as long as all the rest."""
        if task not in self._by_words:
            evidence = Evidence(self.subject, task)
            found, network = {}, None
            if self.subject.controls:
                progress = Progress(evidence, task, self.past)
                found = signals.lexical(evidence, task)
                network = ControlScores(progress, found)
                found |= {"used": signals.used(progress), "network": network.without_encoder()}
            self._by_words[task] = Ranking(evidence, found, self.weights.lexical, network)
        return self._by_words[task]


def _likeliest_labels(ranking: Ranking) -> list[str]:
    order = np.argsort(-ranking.model.scores(ranking.signals), kind="stable").tolist()
    labels = dict.fromkeys(ranking.evidence.subject.labels[index] for index in order)
    return list(islice(filter(_LETTER.search, labels), ENCODED_LABELS))


def _offers(control: Control, page: Page, query: str) -> bool:
    option, share = likeliest_option(control, query) if control.options else ("", 0)
    return share > 0 and option in page.text


def softmax(scores: Matrix) -> Matrix:
    powers = np.exp(scores - scores.max(initial=-np.inf))
    return np.asarray(powers / (powers.sum() or 1))
