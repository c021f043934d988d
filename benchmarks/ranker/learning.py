"""Fit a network to examples, score it, and save it as ONNX."""

import json
import random
from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np
import onnx
import torch
from torch import Tensor, nn

from benchmarks.ranker.examples import Example

BATCH = 32
CANDIDATES = 56  # of an example, drawn anew in each epoch
LEARNING_RATE = 3e-3
WEIGHT_DECAY = 0.1
PART_WEIGHTS = (0.1, 0.4, 1.0)  # in the loss, of the first score alone, the first two, and all three

# The tables with a row for each candidate, and the axis on which a table has a place for each term.
_BY_CANDIDATE = (
    "label_vectors",
    "own",
    "own_matches",
    "place",
    "place_matches",
    "encoded",
    "spans",
    "span_vectors",
)
_TERM_AXIS = {"terms": 0, "term_vectors": 0, "own_matches": 1, "place_matches": 1}


def _padded(arrays: Sequence[np.ndarray]) -> Tensor:
    whole = np.zeros((len(arrays), *np.max([array.shape for array in arrays], axis=0)), arrays[0].dtype)
    for row, array in zip(whole, arrays, strict=True):
        row[tuple(map(slice, array.shape))] = array
    return torch.from_numpy(whole).float()


def _batch(examples: Sequence[Example], most: int | None = None) -> tuple[dict[str, Tensor], Tensor, Tensor]:
    tables, rights, counts = defaultdict(list), [], []
    for one in examples:
        kept = np.argsort(np.random.rand(len(one.right)) - one.right)[:most]
        for name, table in one.tables.items():
            tables[name].append(table[kept] if name in _BY_CANDIDATE else table)
        rights.append(one.right[kept])
        counts.append(np.where(one.right[kept], 1, one.stands_for[kept] * len(one.right) / len(kept)))
    return {name: _padded(arrays) for name, arrays in tables.items()}, _padded(rights), _padded(counts)


def _batches(examples: Sequence[Example]) -> list[list[Example]]:
    """Tasks of like length go together, to save on padding."""
    ordered = sorted(examples, key=lambda one: len(one.tables.get("terms", ())) + 6 * random.random())
    batches = [ordered[start : start + BATCH] for start in range(0, len(ordered), BATCH)]
    return random.sample(batches, len(batches))


def _loss(network: nn.Module, examples: Sequence[Example]) -> Tensor:
    given, right, counts = _batch(examples, CANDIDATES)
    parts = network(given)
    if parts.shape[-1] > 1:
        on_a_page = torch.tensor([[1.0, one.is_real, 1.0] for one in examples])
        parts = parts * on_a_page[:, None]
    chances = (parts.cumsum(-1) + (counts + 1e-30).log()[..., None]).log_softmax(1)
    losses = -(chances - 1e4 * (1 - right[..., None])).logsumexp(1)  # any right candidate will do
    return losses.mean(0) @ torch.tensor(PART_WEIGHTS[-parts.shape[-1] :])


def fit(shape: type[nn.Module], examples: Sequence[Example], epochs: int, seed: int) -> nn.Module:
    random.seed(seed)
    np.random.seed(seed)
    torch.manual_seed(seed)
    network = shape({name: len(signals) for name, signals in examples[0].names.items()})
    examples = [one for one in examples if one.right.any()]
    optimiser = torch.optim.AdamW(network.parameters(), weight_decay=WEIGHT_DECAY, fused=True)
    steps = epochs * len(_batches(examples))
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, LEARNING_RATE, steps, pct_start=0.1)
    for _ in range(epochs):
        for batch in _batches(examples):
            optimiser.zero_grad()
            _loss(network, batch).backward()
            nn.utils.clip_grad_norm_(network.parameters(), 2.0)
            optimiser.step()
            schedule.step()
    return network.eval()


class Committee(nn.Module):
    """The mean of several fits, which is steadier than any one."""

    def __init__(self, members: Sequence[nn.Module], tables: Sequence[str]) -> None:
        super().__init__()
        self.members, self.tables = nn.ModuleList(members), tables

    def forward(self, *inputs: Tensor) -> Tensor:
        given = dict(zip(self.tables, inputs, strict=True))
        return torch.stack([member(given) for member in self.members]).mean(0)


def scored(committee: Committee, examples: Sequence[Example]) -> Iterator[np.ndarray]:
    with torch.inference_mode():
        for one in examples:
            yield committee(*(torch.from_numpy(table).float()[None] for table in one.tables.values()))[
                0
            ].numpy()


def save(committee: Committee, example: Example, file: Path) -> None:
    sizes: dict[str, dict[int, str]] = defaultdict(dict)
    for name in example.tables:
        if name in _BY_CANDIDATE:
            sizes[name][1] = "candidates"
        if name in _TERM_AXIS:
            sizes[name][_TERM_AXIS[name] + 1] = "terms"
    inputs = tuple(_batch([example])[0].values())
    torch.onnx.export(
        committee.eval(), inputs, file, input_names=list(example.tables), dynamic_axes=sizes, dynamo=False
    )
    model = onnx.load(file)
    onnx.helper.set_model_props(model, {"signals": json.dumps(example.names)})
    onnx.save(model, file)
