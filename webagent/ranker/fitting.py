"""Weights from examples: a softmax over each page's controls, then a calibration of its first choice."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import minimize
from scipy.special import expit

from webagent.ranker.evidence import Signals
from webagent.ranker.ranking import softmax
from webagent.ranker.signals import SEMANTIC
from webagent.ranker.weights import Model, Weights, log_odds

Vector = NDArray[np.float64]

RIDGE = 0.03  # against the summed loss, so that it fades as data grows


@dataclass(frozen=True)
class Example:
    site: str
    signals: Signals
    right: NDArray[np.bool_]


def fit_weights(examples: Sequence[Example], encoder: str) -> Weights:
    names = list(examples[0].signals)
    lexical = [name for name in names if name not in SEMANTIC]
    return Weights(
        encoder=encoder if names != lexical else "",
        steps=len(examples),
        sites=len({example.site for example in examples}),
        lexical=_fit_model(examples, lexical),
        semantic=_fit_model(examples, names) if names != lexical else None,
    )


def _fit_model(examples: Sequence[Example], names: Sequence[str]) -> Model:
    tables = [np.stack([example.signals[name] for name in names], axis=1) for example in examples]

    def chances(weights: Vector) -> list[Vector]:
        return [softmax((table @ weights).astype(np.float32)).astype(float) + 1e-30 for table in tables]

    def loss(weights: Vector) -> tuple[float, Vector]:
        """Any of a step's targets is right, so their chances add up."""
        total, gradient = RIDGE * weights @ weights / 2, RIDGE * weights
        for table, example, chance in zip(tables, examples, chances(weights), strict=True):
            hit = chance[example.right].sum()
            total -= np.log(hit)
            gradient += (chance - chance * example.right / hit) @ table
        return float(total), gradient

    weights = _least(loss, np.zeros(len(names)))
    final = chances(weights)
    slope, intercept = _calibration(
        np.array([log_odds(chance.max()) for chance in final]),
        np.array([example.right[chance.argmax()] for example, chance in zip(examples, final, strict=True)]),
    )
    return Model(signals=dict(zip(names, weights.tolist(), strict=True)), slope=slope, intercept=intercept)


def _calibration(odds: Vector, right: NDArray[np.bool_]) -> list[float]:
    """Logistic regression, drawn towards leaving the odds as they are."""
    table, neutral = np.stack([odds, np.ones_like(odds)], axis=1), np.array([1.0, 0.0])

    def loss(line: Vector) -> tuple[float, Vector]:
        scores, moved = table @ line, line - neutral
        total = (np.logaddexp(0, scores) - scores * right).sum() + moved @ moved / 2
        return float(total), (expit(scores) - right) @ table + moved

    return list(_least(loss, neutral).tolist())


def _least(loss: Callable[[Vector], tuple[float, Vector]], start: Vector) -> Vector:
    found = minimize(loss, start, jac=True, method="L-BFGS-B", options={"ftol": 1e-11})
    return np.asarray(found.x.round(2))
