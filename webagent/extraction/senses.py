"""What a name or a short phrase means: "Tel:" is a phone number, and "Older articles" leads on.

Two small networks over the ranker's word vectors judge it. When one fails on a wording, add examples to
benchmarks/extraction/examples.yaml and train again.
"""

import re
from collections.abc import Collection, Sequence
from functools import cache, lru_cache
from itertools import dropwhile, takewhile
from pathlib import Path
from typing import Any
from zlib import crc32

import numpy as np
from numpy.typing import NDArray

from readagent.lexical import STOPWORDS, folded, stem
from webagent.ranker.vectors import Matrix, split, unit, word_vectors

NETWORKS = Path(__file__).with_name("senses.npz")
OTHER = "other"

_SURE = 0.7  # the least probability of a sense
_SYNONYMS = 0.72  # the least cosine of two words; opposites such as "buyer" and "seller" come close to it
_BUCKETS = 4096  # for the spellings, which tell words that have no vector
_SHORTEST_PART = 4  # letters of a word that markup has cut short or run into another
_CAMEL = re.compile(r"(?<=[a-z])(?=[A-Z])")


@lru_cache(20_000)
def name_words(name: str) -> tuple[str, ...]:
    return split(_CAMEL.sub(" ", name).replace("#", " number "))


@lru_cache(20_000)
def telling_words(name: str) -> list[str]:
    return [word for word in name_words(name) if word not in STOPWORDS]


@lru_cache(20_000)
def core_of(name: str) -> list[str]:
    """The words that say what it is, the chief one last: "sale price" in "The sale price of the item"."""
    said = [word for word in name_words(re.split(r"[,;(]", name)[0] or name) if word != "s"]
    return list(takewhile(lambda word: word not in STOPWORDS, dropwhile(STOPWORDS.__contains__, said)))


def inputs_of(text: str) -> Matrix:
    core, said = core_of(text), name_words(re.sub(r"\d+", "0", text))
    head = "".join(core[-1:])
    marks = [f"={head}", *(f"+{word}" for word in core[:-1]), *said, *re.findall(r"[^\w\s-]", folded(text))]
    spelling = np.zeros(_BUCKETS, np.float32)
    for parts in (marks, [f"<{head}>"[at : at + 4] for at in range(len(head) - 1)]):
        # Two buckets each, so that no word is taken for another by chance.
        codes = np.array([crc32(part.encode(errors="replace")) for part in parts], int)
        spelling[np.concatenate([codes, codes // _BUCKETS]) % _BUCKETS] += 1 / np.sqrt(2 * len(parts) or 1)
    return np.concatenate([*map(meaning_of, (core[-1:], core[:-1], said)), spelling])


def meaning_of(said: Sequence[str]) -> Matrix:
    return unit(word_vectors(said).sum(axis=0))


@lru_cache(20_000)
def sense_of(text: str, network: str = "names") -> str:
    """A class of examples.yaml, such as "price" or "price: former". `network` may also be "phrases"."""
    hidden, hidden_bias, output, output_bias, senses = _load(network)
    used = (inputs := inputs_of(text)).nonzero()[0]
    scores = np.maximum(inputs[used] @ hidden[used] + hidden_bias, 0) @ output + output_bias
    odds = np.exp(scores - scores.max())
    best = str(senses[odds.argmax()])
    of_its_form = np.char.startswith(senses, form_of(best))
    return best if odds[of_its_form].sum() >= _SURE * odds.sum() else OTHER


def form_of(sense: str) -> str:
    return sense.partition(":")[0]


@cache
def _load(network: str) -> list[NDArray[Any]]:
    with np.load(NETWORKS) as stored:
        return [*(stored[f"{network} {layer}"].astype(np.float32) for layer in range(4)), stored[network]]


def share_said(wanted: Sequence[str], said: Collection[str], *, is_markup: bool = False) -> float:
    """The share of the wanted words that are among those said, as they are or as synonyms."""
    found = [any(_is_same(word, other, is_markup) for other in said) for word in wanted]
    return sum(found) / len(found) if found else 0.0


@lru_cache(100_000)
def _is_same(word: str, other: str, is_markup: bool) -> bool:
    """Markup runs words together and cuts them short: `postauthor`, `desc`."""
    may_be_part = is_markup and min(len(word), len(other)) >= _SHORTEST_PART
    if may_be_part and (stem(word) in other or word.startswith(other)):
        return True
    one, two = word_vectors([word, other])
    return stem(word) == stem(other) or float(one @ two) >= _SYNONYMS
