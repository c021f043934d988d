"""Distil two sentence encoders into the ranker's table of word vectors.

    python -m benchmarks.ranker.word_vectors /usr/share/dict/words

English words get their vectors from an English encoder. Words of other languages get theirs from a
multilingual one, mapped into the same space, so that what the ranker learns in English holds for them.
"""

import json
import re
import sys
from pathlib import Path

import jieba
import numpy as np
import torch
from huggingface_hub import hf_hub_download
from transformers import AutoModel, AutoTokenizer

from readagent.lexical import folded, stem
from readagent.models.tokens import UNSPACED
from webagent.ranker.vectors import DIMENSIONS, TABLE

ENGLISH = "sentence-transformers/all-mpnet-base-v2"
MULTILINGUAL = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
STEPS = 36  # a unit vector is scaled by this and rounded, which leaves about four bits a number
CHINESE_WORDS = 16_000
OTHER_SPACED_WORDS = 10_000
BRIDGE_WORDS = 12_000  # English words on which the map between the two spaces is fitted
SAME_MEANING = 0.7  # the cosine from which a form shares the vector of its stem


def encode(name: str, words: list[str]) -> np.ndarray:
    tokenizer = AutoTokenizer.from_pretrained(name)
    model = AutoModel.from_pretrained(name).to(torch.bfloat16)
    ids = tokenizer(words)["input_ids"]
    vectors = torch.zeros(len(words), model.config.hidden_size)
    with torch.inference_mode():
        for length in set(map(len, ids)):  # words of one length need no padding
            alike = torch.tensor([index for index, one in enumerate(ids) if len(one) == length])
            for batch in alike.split(256):
                tokens = torch.tensor([ids[index] for index in batch])
                vectors[batch] = model(tokens).last_hidden_state.float().mean(1)
    return unit(vectors.numpy())


def unit(vectors: np.ndarray) -> np.ndarray:
    return vectors / np.linalg.norm(vectors, axis=1, keepdims=True)


def english_words(dictionary: Path) -> list[str]:
    """The encoder's own words, commonest first, then one form of each further stem in the dictionary."""
    known = AutoTokenizer.from_pretrained(ENGLISH).get_vocab()
    words = [word for word in sorted(known, key=known.get) if re.fullmatch("[a-z]{2,}", word)]
    stems = set(map(stem, words))
    for word in sorted(dictionary.read_text().split(), key=len):
        if re.fullmatch("[a-z]{3,}", word) and stem(word) not in stems:
            stems.add(stem(word))
            words.append(word)
    return words


def other_words() -> list[str]:
    """The multilingual encoder's own, commonest first, and the Chinese words that it would cut in two."""
    model = json.loads(Path(hf_hub_download(MULTILINGUAL, "tokenizer.json")).read_bytes())["model"]
    pieces = [piece for piece, _ in model["vocab"]]
    unspaced = [piece for piece in pieces if re.fullmatch(f"[{UNSPACED}]{{1,2}}", piece)]
    spaced = [piece[1:] for piece in pieces if re.fullmatch("▁[a-zA-Zà-žа-яА-Я]{4,}", piece)]
    jieba.initialize()
    chinese = sorted((word for word in jieba.dt.FREQ if len(word) == 2), key=jieba.dt.FREQ.get, reverse=True)
    return unspaced + chinese[:CHINESE_WORDS] + spaced


def main(dictionary: Path) -> None:
    english = english_words(dictionary)
    vectors = encode(ENGLISH, english)
    vectors -= vectors[:BRIDGE_WORDS].mean(0)
    axes = np.linalg.svd(vectors[:BRIDGE_WORDS], full_matrices=False).Vh[:DIMENSIONS]
    vectors = unit(vectors @ axes.T)

    table: dict[str, np.ndarray] = {}
    for word, vector in zip(english, vectors, strict=True):
        if table.setdefault(stem(word), vector) @ vector < SAME_MEANING:
            table[word] = vector

    spellings: dict[str, str] = {}
    for word in other_words():
        key = folded(word)
        if key not in table and stem(key) not in table:
            spellings.setdefault(key, word)
    spaced = [key for key in spellings if not re.match(f"[{UNSPACED}]", key)]
    others = list(spellings.keys() - spaced[OTHER_SPACED_WORDS:])
    foreign = encode(MULTILINGUAL, english[:BRIDGE_WORDS] + [spellings[key] for key in others])
    bridge, foreign = foreign[:BRIDGE_WORDS], foreign[BRIDGE_WORDS:]
    mean = bridge.mean(0)
    bridge -= mean
    mapping = np.linalg.solve(bridge.T @ bridge + np.eye(len(mean)), bridge.T @ vectors[:BRIDGE_WORDS])
    table |= zip(others, unit((foreign - mean) @ mapping), strict=True)

    keys = sorted(table)
    rounded = np.rint(STEPS * np.stack([table[key] for key in keys])).astype(np.int8)
    np.savez_compressed(TABLE, words=np.frombuffer("\n".join(keys).encode(), np.uint8), vectors=rounded)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
