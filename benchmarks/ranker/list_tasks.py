"""Tasks made by rule from a page's lists. Each names an item by some of its words, and a control in it."""

import random
import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

from benchmarks.ranker.steps import Step
from readagent.lexical import STOPWORDS, words
from webagent.page.controls import Control
from webagent.page.layout import Layout
from webagent.page.tree import Node
from webagent.ranker.signals import PHONE

ITEMS_TRIED = 60
ITEM_TOKENS = 300

_FOR_A_TWIN = (
    "{label} for {clue}",
    "{label} on the {thing} with {clue}",
    "Click {label} next to {clue}",
    "I want to {label} the {thing} about {clue}",
    "Show me the {label} of the {clue} {thing}",
    "Find the {thing} that mentions {clue} and go to its {label}",
    "Get the {label} for the {thing} in {clue}",
)
_FOR_A_TITLE = (
    "Open the {thing} with {clue}",
    "Show me the {thing} that says {clue}",
    "Tell me more about the one from {clue}",
    "Which {thing} is about {clue}? Go to its page",
    "I'd like to see the {thing} listed as {clue}",
)
_FOR_A_NUMBER = ("Call {clue}", "Phone the {thing} at {clue}", "I need to ring the {clue} {thing}")
_THINGS = "one item entry product post article result listing office event offer document store job".split()
_ASIDES = (
    "A friend told me about it.",
    "I only have a minute before my meeting.",
    "This is for my sister.",
    "We looked at these last week.",
    "I keep forgetting to do this.",
    "It matters for a report that I am writing.",
)


def list_steps(page: str, layout: Layout, dice: random.Random) -> Iterator[Step]:
    items: dict[Node, list[Control]] = defaultdict(list)
    for control in layout.controls.values():
        position = layout.lines[control.line].place.item
        if position and control.role in ("link", "button", "checkbox") and words(control.label):
            items[position.items[position.number - 1]].append(control)
    on_page = Counter(word for line in layout.lines for word in words(line.content))
    for item in dice.sample(list(items), min(len(items), ITEMS_TRIED)):
        lines = layout.lines[layout.spans.get(item, slice(0, 0))]
        siblings = layout.lines[items[item][0].line].place.item.items
        twins = Counter(label for other in siblings for label in {one.label for one in items.get(other, ())})
        control = max(items[item], key=lambda one: dice.random() + 0.5 * (twins[one.label] > 2))
        forms = _forms(control, items[item], twins)
        # Words that are another control's label would name that one, unless the task says which is meant.
        unsaid = items[item] if forms is _FOR_A_TITLE else [control]
        labels = re.compile("|".join(re.escape(one.label) for one in unsaid))
        clue = _clue([labels.sub("|", line.content) for line in lines], on_page, dice)
        if forms and clue and sum(line.tokens for line in lines) <= ITEM_TOKENS:
            task = dice.choice(forms).format(
                label=_in_part(control.label, dice), clue=clue, thing=dice.choice(_THINGS)
            )
            task = f"{dice.choice(_ASIDES)} {task}" if dice.random() < 0.25 else task
            yield Step(
                "list", page, layout, task, (), [one.ref for one in items[item] if one.label == control.label]
            )


def _forms(control: Control, in_item: Sequence[Control], twins: Counter[str]) -> Sequence[str]:
    if PHONE.search(control.label):
        return _FOR_A_NUMBER
    if twins[control.label] > 2:
        return _FOR_A_TWIN
    is_title = control.role == "link" and control is in_item[0] and len(control.label.split()) > 1
    return _FOR_A_TITLE if is_title else ()


def _clue(texts: Sequence[str], on_page: Counter[str], dice: random.Random) -> str:
    """A few words in a row, of which one stands nowhere else on the page."""
    runs = [part.split() for text in texts for part in re.split(r"[|\[\]\"]", text)]
    own = Counter(word for text in texts for word in words(text))
    rare = {word for word in own if own[word] == on_page[word] and word not in STOPWORDS and len(word) > 2}
    places = [(run, index) for run in runs for index, word in enumerate(run) if rare & set(words(word))]
    if not places:
        return ""
    run, index = dice.choice(places)
    return " ".join(run[max(index - dice.randint(0, 2), 0) : index + dice.randint(1, 3)])[:60]


def _in_part(label: str, dice: random.Random) -> str:
    said = label.lower().split()[:4]
    return max(said, key=len) if dice.random() < 0.4 else " ".join(said)
