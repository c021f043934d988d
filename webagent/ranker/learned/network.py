"""A network that ships with the package. `benchmarks/ranker` trains it."""

import json
from collections.abc import Mapping, Sequence
from functools import cache
from pathlib import Path

import numpy as np

from webagent.ranker.evidence import Signals
from webagent.ranker.vectors import Matrix

MODELS = Path(__file__).parent


def stacked(table: Signals, names: Sequence[str]) -> Matrix:
    """The named signals side by side, along a new last axis."""
    return np.stack([table[name] for name in names], axis=-1, dtype=np.float32)


class Network:
    def __init__(self, file: Path) -> None:
        from readagent.models.runtime import load_onnx  # slow to import, and a replay does without

        self._session = load_onnx(file)
        # It names the signals that it was trained on, so a new signal does it no harm.
        listed = self._session.get_modelmeta().custom_metadata_map["signals"]
        self.signals: dict[str, list[str]] = json.loads(listed)

    def scores(self, tables: Mapping[str, Signals]) -> Matrix:
        feed = {name: stacked(tables[name], names)[None] for name, names in self.signals.items()}
        return np.asarray(self._session.run(None, feed)[0][0])


@cache
def load_network(name: str) -> Network:
    return Network(MODELS / f"{name}.onnx")
