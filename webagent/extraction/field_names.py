"""The words in which users and pages name a piece of data, such as `postedBy`, "Cost" or `card__photo`.

No encoder is asked: it finds "buyer" closer to "seller" than "zip" to "postcode".
"""

import re
from functools import lru_cache

from readagent.lexical import STOPWORDS, stem, words
from webagent.language.labels import meaning, names_an_action

# Each line is one kind of data, named by its first word. Words that controls share are in `labels`.
_KINDS = """link url href permalink website uri hyperlink
    image img photo picture thumbnail avatar
    title name headline heading subject
    description summary body content text excerpt snippet message abstract teaser blurb intro about bio
    author by byline username user poster writer wrote creator submitter
    category type kind section genre
    price cost
    date when timestamp
    published posted publication created creation opened submitted written uploaded
    updated modified edited
    number id num identifier
    reference ref
    label tag
    rating star
    stock availability inventory
    city locality
    postcode postal"""
_KIND_OF = {word: line.split()[0] for line in _KINDS.splitlines() for word in line.split()}
_CAMEL = re.compile(r"(?<=[a-z])(?=[A-Z])")


def name_words(name: str) -> list[str]:
    return words(_CAMEL.sub(" ", name).replace("#", " number ").replace("-mail", "mail"))


@lru_cache(20_000)
def name_terms(name: str) -> tuple[str, ...]:
    """Its telling words in order, synonyms made one: "postedBy" and "Published by" give the same."""
    return tuple(_term(word) for word in name_words(name) if word not in STOPWORDS or word in _KIND_OF)


@lru_cache(20_000)
def _term(word: str) -> str:
    if not names_an_action(word):  # as a noun, "post" is not "submit"
        word = next(iter(meaning(word)), word)
    singulars = (word, word.removesuffix("s"), re.sub("ies$", "y", word))
    return next((_KIND_OF[one] for one in singulars if one in _KIND_OF), None) or stem(word)
