"""The local sentence encoder: ONNX weights from a model hub or a folder."""

import logging
from collections.abc import Sequence
from functools import cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from readagent.cache import Cache
from readagent.errors import SetupError
from readagent.models.hub import find_model_file
from readagent.models.runtime import load_onnx
from readagent.models.tokenizer import Tokenizer
from readagent.settings import DEFAULT_ENCODER

log = logging.getLogger(__name__)

Vectors = NDArray[np.float32]

MAX_TOKENS = 256
_WEIGHTS = ("onnx/model_quantized.onnx", "onnx/model.onnx", "model_quantized.onnx", "model.onnx")


class Encoder:
    def __init__(self, weights: Path, vocabulary: Path) -> None:
        self._identity = f"{weights}:{weights.stat().st_size}"
        self._session = load_onnx(weights)
        self._inputs = [wanted.name for wanted in self._session.get_inputs()]
        self._tokenizer = Tokenizer(vocabulary, MAX_TOKENS)

    def embed(self, texts: Sequence[str], cache: Cache) -> Vectors:
        """One unit vector for each text."""
        keys = [f"vector {self._identity} {text}" for text in texts]
        vectors = cache.made(dict(zip(keys, texts, strict=True)), self._embed)
        return np.array([np.frombuffer(vectors[key], np.float32) for key in keys])

    def _embed(self, text: str) -> bytes:
        # One text at a time: quantised weights scale by the batch, so a vector would depend on its company.
        ids = np.array([self._tokenizer.ids(text)], np.int64)
        feed = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": np.zeros_like(ids)}
        mean = self._session.run(None, {name: feed[name] for name in self._inputs})[0][0].mean(axis=0)
        return np.asarray(mean / np.linalg.norm(mean), np.float32).tobytes()


@cache
def load_encoder(name: str) -> Encoder | None:
    """The encoder called `name`. Without the default one we go on with BM25; a chosen one must load."""
    if name == "none":
        return None
    vocabulary = find_model_file(name, ["tokenizer.json"])
    weights = vocabulary and find_model_file(name, _WEIGHTS)
    if vocabulary and weights:
        try:
            return Encoder(weights, vocabulary)
        except Exception as error:  # both libraries raise bare Exceptions on a damaged file
            raise SetupError(f"cannot load the encoder in {vocabulary.parent}: {error}") from error
    if name != DEFAULT_ENCODER:
        raise SetupError(
            f"no encoder {name!r}: expected a hub model or a folder with tokenizer.json and ONNX"
        )
    log.warning("Cannot download %s from the model hub; going on with BM25 alone.", name)
    return None
