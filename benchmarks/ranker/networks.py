"""The networks' shapes. Every input has the examples on its first axis and its signals on the last."""

import torch
from torch import Tensor, nn

from webagent.ranker.vectors import DIMENSIONS

Widths = dict[str, int]  # how many signals each input has

RANK = 32  # what a word vector is cut down to
TERM = 24
HIDDEN = 64
VECTOR_DROPOUT = 0.3
LINEAR_SCALE = 8.0  # lets the linear weights grow large within a short training
VECTOR_SCALE = 4.0  # brings a unit vector's numbers near to those of the other signals


def layers(inputs: int, outputs: int) -> nn.Module:
    return nn.Sequential(nn.Linear(inputs, HIDDEN), nn.ReLU(), nn.Linear(HIDDEN, outputs))


class Scorer(nn.Module):
    """A linear model, which carries over to new sites best, and layers that learn its exceptions."""

    def __init__(self, signals: int, context: int) -> None:
        super().__init__()
        self.linear = nn.Linear(signals, 1, bias=False)
        nn.init.zeros_(self.linear.weight)
        self.layers = layers(signals + context, 1)

    def forward(self, signals: Tensor, *context: Tensor) -> Tensor:
        return LINEAR_SCALE * self.linear(signals) + self.layers(torch.cat([signals, *context], -1))


class Shrink(nn.Module):
    """Several word vectors to one short one."""

    def __init__(self, vectors: int, outputs: int = RANK) -> None:
        super().__init__()
        self.dropout = nn.Dropout(VECTOR_DROPOUT)
        self.linear = nn.Linear(vectors * DIMENSIONS, outputs)

    def forward(self, vectors: Tensor) -> Tensor:
        return self.linear(self.dropout(VECTOR_SCALE * vectors.flatten(-2)))


class Matches(nn.Module):
    """How a control matches the task's terms, each weighed by what the term is and whether it is done."""

    def __init__(self, signals: int) -> None:
        super().__init__()
        self.match = nn.Linear(signals, TERM)
        self.term = nn.Linear(HIDDEN, 2 * TERM + 1)

    def forward(self, matches: Tensor, terms: Tensor, is_term: Tensor) -> Tensor:
        bias, gate, weight = self.term(terms).split([TERM, TERM, 1], -1)
        share = (weight - 1e4 * (1 - is_term)).softmax(1)
        each = torch.relu(self.match(matches) + bias[:, None]) * (2 * gate.sigmoid() * is_term)[:, None]
        return torch.cat([(each * share[:, None]).sum(2), each.amax(2)], -1)


class ControlNetwork(nn.Module):
    """Three scores for each control, each of which adds to the one before.

    The first knows only the control's own words and kind, so it can learn from actions that have no page.
    The second knows its place on the page, and the third what the sentence encoder makes of its label.
    """

    def __init__(self, widths: Widths) -> None:
        super().__init__()
        self.situation_vectors = Shrink(widths["situation_vectors"])
        self.situation = layers(widths["situation"] + RANK, 2 * RANK)
        self.term_vectors = Shrink(widths["term_vectors"], RANK // 2)
        self.terms = nn.Linear(widths["terms"] + widths["situation"] + RANK // 2, HIDDEN)
        self.label_vectors = Shrink(widths["label_vectors"])
        self.own_matches = Matches(widths["own_matches"])
        self.own = nn.Linear(2 * TERM + widths["own"] + 3 * RANK, 2 * HIDDEN)
        self.own_score = Scorer(widths["own"], 2 * HIDDEN)
        self.place_matches = Matches(widths["own_matches"] + widths["place_matches"])
        self.place_score = Scorer(widths["place"] + widths["own"], 2 * TERM + widths["situation"])
        self.encoder_score = Scorer(widths["encoded"], 2 * HIDDEN + widths["situation"])
        self.dropout = nn.Dropout(0.1)

    def forward(self, given: dict[str, Tensor]) -> Tensor:
        own, facts = given["own"], given["situation"]
        situation = self.situation(torch.cat([facts, self.situation_vectors(given["situation_vectors"])], -1))
        wanted, context = situation[:, None].expand(-1, own.shape[1], -1).chunk(2, -1)
        is_term = (given["terms"].abs().sum(-1, keepdim=True) > 0).float()  # the others pad a batch
        term_facts = facts[:, None].expand(-1, is_term.shape[1], -1)
        terms = self.terms(
            torch.cat([given["terms"], term_facts, self.term_vectors(given["term_vectors"])], -1)
        ).relu()

        label = self.label_vectors(given["label_vectors"])
        matches = self.own_matches(given["own_matches"], terms, is_term)
        hidden = self.own(torch.cat([matches, own, label, label * wanted, context], -1)).relu()
        by_itself = self.own_score(own, self.dropout(hidden))

        facts = facts[:, None].expand(-1, own.shape[1], -1)
        matches = self.place_matches(
            torch.cat([given["own_matches"], given["place_matches"]], -1), terms, is_term
        )
        by_place = self.place_score(torch.cat([given["place"], own], -1), matches, facts)
        by_encoder = self.encoder_score(VECTOR_SCALE * given["encoded"], self.dropout(hidden), facts)
        return torch.cat([by_itself, by_place, by_encoder], -1)


class ValueNetwork(nn.Module):
    """A score for each span of the task, as the text for one field."""

    def __init__(self, widths: Widths) -> None:
        super().__init__()
        self.span_vectors = Shrink(widths["span_vectors"])
        self.field_vectors = Shrink(widths["field_vectors"], 2 * RANK)
        self.spans = nn.Linear(widths["spans"], RANK)
        self.score = layers(widths["spans"] + 3 * RANK, 1)

    def forward(self, given: dict[str, Tensor]) -> Tensor:
        spans, meaning = given["spans"], self.span_vectors(given["span_vectors"])
        for_meaning, for_form = self.field_vectors(given["field_vectors"])[:, None].chunk(2, -1)
        return self.score(
            torch.cat([spans, meaning, meaning * for_meaning, self.spans(spans) * for_form], -1)
        )
