"""What every `eval` command takes besides the reader's settings. The command line is generated from it."""

from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from readagent.settings import REQUIRED, option, require_positive


@dataclass(frozen=True, kw_only=True)
class EvalOptions:
    out: Path = option(REQUIRED, "For the results; a run there is resumed.", "DIR")
    lookup: tuple[str, ...] = option(
        (),
        "auto, parallel, sequential, gists, bm25, neural, truncate, full, or module:object. "
        "Repeat it, or use commas, to compare several.",
        "NAME",
    )
    limit: int | None = option(None, "Run only this many whole tasks, or questions.", "N")
    seed: int | None = option(None, "Draw the --limit at random; without a seed, take the first.", "N")
    dry_run: bool = option(False, "Estimate the calls and tokens, and spend none.")
    max_total_tokens: int | None = option(None, "Stop after this many; the same command resumes.", "N")
    ray: str | None = option(None, "Spread the work over this Ray cluster.", "ADDRESS")
    json: bool = option(False, "Print JSON.")

    def __post_init__(self) -> None:
        require_positive(self, "limit", "max_total_tokens")


def listed(given: Iterable[str]) -> list[str]:
    """The names in an option that may be repeated, or hold several between commas."""
    return [name.strip() for names in given for name in names.split(",")]
