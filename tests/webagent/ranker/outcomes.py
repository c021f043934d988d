"""What the local reader makes of an instruction on a page that never changes."""

import re

from webagent.language.words import split_words
from webagent.page.html import parse_html
from webagent.page.layout import lay_out
from webagent.ranker import LocalReader, Ranker
from webagent.reading.brief import Brief
from webagent.targets.data import fill


def ranker_of(html, embed=None):
    return Ranker(lay_out(parse_html(html)), embed)


def decisions(ranker, wording, **variables):
    """Up to the end of the instruction, a stop, or an action that would uncover more of the page."""
    words = split_words(wording, lambda word: fill(word, variables))
    while words:
        decision = LocalReader(ranker, Brief(fill(wording, variables), words=words)).decide()
        yield decision
        words = decision.rest if decision.sure and not decision.is_on_the_way else ()


def outcome(ranker, wording, **variables):
    """Such as `type name "Ada" + Enter, click save`, where each element goes by its id."""
    return ", ".join(_written(ranker, decision) for decision in decisions(ranker, wording, **variables))


def _written(ranker, decision):
    if not decision.sure:
        return "unsure"

    def id_of(ref):
        return ranker.layout.controls[ref].node.attrs.get("id", "?")

    action = decision.action
    target = id_of(action.ref) if action.ref else ""
    if decision.text_target:
        node, text = decision.text_target
        target = f"<{text or node.text()}>"
    text = (
        id_of(action.text)
        if action.name.startswith("drag") and re.fullmatch(r"e\d+", action.text)
        else action.text
    )
    quoted = f'"{text}"' if text or action.name == "type" else ""
    return " ".join(filter(None, [action.name, target, quoted, "+ Enter" if action.enter else ""]))
