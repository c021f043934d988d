"""Train the networks that tell what a name or a phrase means. It needs scikit-learn, and a minute.

python benchmarks/extraction/train_senses.py AUTOPAGER

AUTOPAGER is a checkout of TeamHG-Memex/autopager (MIT), whose links are further examples of phrases.
"""

import random
import sys
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import yaml
from paging import paged_pages
from sklearn.neural_network import MLPClassifier

from webagent.extraction.senses import NETWORKS, OTHER, core_of, inputs_of, name_words
from webagent.ranker.vectors import load_table, word_vectors

Example = tuple[str, str]  # a text and its sense

WRITTEN = yaml.safe_load(Path(__file__).with_name("examples.yaml").read_text("utf-8"))
NAMES = {sense: said.split(", ") for sense, said in WRITTEN["names"].items()}
PHRASES = {sense: said.split(", ") for sense, said in WRITTEN["phrases"].items()}
FORMS = ("title", "description", "link", "image", "date", "price", "phone", "email", "address", "number")
SENTENCES = [
    "The {name}",
    "Its {name}",
    "The {name} of the {thing}",
    "The {thing}'s {name}",
    "{name} for this {thing}",
    "The {name} of the {thing}, if there is one",
    "The {name} as shown on the page",
    "The {name} ({word} or {word})",
    "The {name} of the {thing} with its {word}",
]
choose = random.Random(0).choice


def unrelated_words() -> list[str]:
    """Words of the table that are far from every example."""
    known = [word for sense in NAMES.keys() - {OTHER} for name in NAMES[sense] for word in core_of(name)[-1:]]
    words = [word for word in load_table().rows if word.isalpha()][:30_000]
    closest = (word_vectors(words) @ word_vectors(known).T).max(axis=1)
    return [word for word, cosine in zip(words, closest, strict=True) if cosine < 0.55]


def name_examples(words: list[str]) -> Iterator[Example]:
    things, plain, boxes = NAMES["thing"], WRITTEN["plain"].split(", "), WRITTEN["boxes"].split(", ")
    written = {name_words(name) for names in NAMES.values() for name in names}
    particular = [*NAMES[OTHER][:35], "directions", "map", "video", "apply", "manual", "datasheet", "booking"]
    for sense, names in NAMES.items():
        for name in names * max(1, 30 // len(names)):
            yield from [(name, sense)] * (30 if name in names[:3] and sense in FORMS else 6)
            made = [(f"{choose(plain)} {name}", sense)]
            if name.isascii():
                parts = {"name": name, "thing": choose(things), "word": choose(words)}
                made += [(choose(SENTENCES).format(**parts), sense) for _ in range(3)]
                made += [(f"{choose(things)} {name}", sense) for _ in range(3)]
                made += [(f"{choose(things)} {choose(plain)} {name}", sense)]
                if sense not in ("thing", "link", "number"):
                    made += [(f"{name} {choose(boxes)}", sense)]
                    joined = name.replace(" ", "")
                    made += [(choose(things) + joined, sense) for _ in range(8 if name in names[:2] else 1)]
                    made += [(joined, sense)]
                if sense in FORMS and name in names[:3]:
                    made += [(f"{choose(words)} {name}", f"{sense}: other") for _ in range(60)]
                    made += [(f"{choose(particular)} {name}", f"{sense}: other") for _ in range(50)]
                    made += [(f"The {thing}'s {name}", sense) for thing in things[::3]]
                    made += [(f"{thing} {name}", sense) for thing in things]
                made += [(f"{name} {choose(words)}", OTHER)]
            yield from (one for one in made if name_words(one[0]) not in written)
    for sense in ("author", "seller", "company", "brand", "category"):
        for name in NAMES[sense][:5]:
            yield from [(f"{name} name", sense), (f"The name of the {name}", sense)] * 4
    for sense in ("link", "image", "phone", "email", "address"):
        owners = ("author", "seller", "company", "brand", "category", "user", "employer")
        yield from (
            (f"{owner} {name}", f"{sense}: other") for owner in owners for name in NAMES[sense][:3] * 3
        )
    for _ in range(4000):
        yield choose(words), OTHER
        yield (
            choose(["{0} {1}", "The {0} of the {2}", "{2} {0}"]).format(*map(choose, (words, words, things))),
            OTHER,
        )


def phrase_examples(words: list[str], autopager: Path) -> Iterator[Example]:
    plurals = [f"{thing}s" for thing in NAMES["thing"]]
    marks = {
        "next": ["{} »", "{} ›", "{} >", "{} →", "« {}", "← {}"],
        "more": ["{}...", "{} »", "{} (20)", "+ {}"],
    }
    for sense, phrases in PHRASES.items():
        for phrase in phrases:
            yield from [(phrase, sense)] * 10
            if phrase[0].isalpha():
                usual = marks.get(
                    sense, ["{}.", "{}!"] if sense != OTHER else ["{} »", "{} ›", "« {}", "{}."]
                )
                yield from ((mark.format(phrase), sense) for mark in usual)
                yield f"{choose(words)} {phrase} {choose(words)} {choose(words)} {choose(words)}", OTHER
    for plural in plurals:
        kind = choose(["", "", "upcoming ", "recent ", "open ", "past ", "popular "])
        yield from [(f"older {plural}", "next"), (f"next 10 {plural}", "next"), (f"newer {plural}", OTHER)]
        yield from [
            (f"previous {plural}", OTHER),
            (f"go to {choose(['first', 'last', 'previous'])} {plural}", OTHER),
        ]
        yield f"more {kind}{plural}", "more"
        yield f"{choose(['load', 'show', 'view', 'see'])} more {plural}", "more"
        yield (
            choose(["no {} found", "no {} yet", "no {} match your search", "0 {}"]).format(plural),
            "nothing found",
        )
        yield from [(f"all {plural}", OTHER), (f"{kind}{plural}", OTHER), (f"12 {plural}", OTHER)]
        yield from [(f"more about {choose(words)}", OTHER), (f"buy {choose(words)} {plural}", OTHER)]
    written = {name_words(phrase) for phrases in PHRASES.values() for phrase in phrases}
    for page in paged_pages(autopager):
        if not page.aside:
            texts = {page.text(link): link in page.next for link in page.links}
            others = sorted(text for text in texts if not texts[text] and 0 < len(text) < 50)
            # Its labels go by time, and call "Newer posts" the next page.
            leading_on = (text for text in texts if texts[text] and name_words(text) not in written)
            yield from ((text, "next") for text in leading_on if any(map(str.isalpha, text)))
            sample = {choose(others) for _ in range(70) if others}
            yield from ((text, OTHER) for text in sorted(sample) if name_words(text) not in written)
    yield from ((choose(words), OTHER) for _ in range(1500))


def trained(name: str, examples: list[Example]) -> dict[str, np.ndarray]:
    network = MLPClassifier((64,), alpha=0.003, max_iter=14, learning_rate_init=0.002, random_state=0)
    inputs, senses = np.array([inputs_of(text) for text, _ in examples]), [sense for _, sense in examples]
    network.fit(inputs, senses)
    print(f"{name}: {len(examples):,} examples, {network.score(inputs, senses):.1%} learnt")
    layers = [part for pair in zip(network.coefs_, network.intercepts_, strict=True) for part in pair]
    return {name: network.classes_} | {
        f"{name} {n}": part.astype(np.float16) for n, part in enumerate(layers)
    }


if __name__ == "__main__":
    unrelated = unrelated_words()
    names = trained("names", list(name_examples(unrelated)))
    phrases = trained("phrases", list(phrase_examples(unrelated, Path(sys.argv[1]))))
    np.savez_compressed(NETWORKS, **names, **phrases)
