"""The ranker refitted on data in Mind2Web's format, and scored on sites that it was not fitted on."""

from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from readagent.errors import InputError
from readagent.evals.benchmark import Metrics
from readagent.evals.statistics import score, with_intervals
from readagent.progress import with_progress
from readagent.settings import Settings
from webagent.evals.mind2web import solve, target_refs
from webagent.evals.mind2web_files import TEST_SPLITS, SavedStep, data_files, read_items, read_steps
from webagent.page.layout import lay_out
from webagent.page.mind2web import parse_mind2web
from webagent.ranker import Ranker, Weights
from webagent.ranker.fitting import Example, fit_weights
from webagent.ranker.weights import SHIPPED, read_weights
from webagent.reading.look import WebEngine, web_engine

_SCORES = ("first_view", "element_accuracy", "step_success")


async def refit(paths: Sequence[Path], settings: Settings, folds: int) -> tuple[Weights, Metrics]:
    """Weights fitted on every site, and the scores of each step by weights that never saw its site."""
    paths = data_files(paths, leaving_out=TEST_SPLITS)
    count, engine = len(read_items(paths)), web_engine(settings)
    steps = with_progress(read_steps(paths), "Reading", count)
    examples = [example for step in steps if (example := _example(engine, step))]
    if len(sites := sorted({example.site for example in examples})) < 2:
        raise InputError(f"fitting needs steps with a visible target on 2 sites or more, not {len(sites)}")
    weights = fit_weights(examples, settings.encoder)
    held_out: dict[str, Weights] = {}
    for group in filter(None, (sites[fold::folds] for fold in range(folds))):
        others = [example for example in examples if example.site not in group]
        held_out |= dict.fromkeys(group, fit_weights(others, settings.encoder))
    by_site = defaultdict(list)
    for step in with_progress(read_steps(paths), "Scoring", count):
        result = await solve(engine, step, held_out.get(step.website, weights))
        first_view = result["target_shown"] and not result["lookups"]
        by_site[step.website].append(result["scores"] | {"first_view": first_view})
    scores = {key: score([one[key] for one in site] for site in by_site.values()) for key in _SCORES}
    return weights, {"budget": engine.budget, "steps": count, **with_intervals(scores)}


def _example(engine: WebEngine, step: SavedStep) -> Example | None:
    """None for a step whose target has no ref: it teaches nothing, but is scored all the same."""
    seen = step.observation
    layout = lay_out(parse_mind2web(seen.cleaned_html, seen.unshown))
    if not (targets := target_refs(layout, step.label)):
        return None
    # The shipped weights ask for every signal.
    ranker = Ranker(layout, lambda: engine.embed, seen.performed, read_weights(SHIPPED))
    right = np.array([ref in targets for ref in layout.controls])
    return Example(step.website, ranker.rank(seen.task).signals, right)
