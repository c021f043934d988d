"""A run as it happens, on the terminal."""

import sys
import time
from itertools import count
from pathlib import Path
from typing import TYPE_CHECKING

from readagent.cli.common import tell

if TYPE_CHECKING:
    from webagent.agent.trajectory import Step


def tell_step(step: "Step") -> None:
    seen = f"{step.tokens:,} of {step.full_tokens:,} tokens, " if step.full_tokens else ""
    mode = f"{step.mode}, " if step.mode else ""
    tell(f"{step.number:>3}. {' '.join(str(step).split())}  [{mode}{seen}{step.seconds:.1f} s]")


def ask_to_confirm(step: "Step") -> bool:
    tell(f"Next: {' '.join(step.description.split())}. Go ahead? [y/N]")
    return sys.stdin.readline().strip().lower() in ("y", "yes")


def ask_to_pick(reason: str, choices: list[str]) -> str:
    tell(reason)
    for number, choice in enumerate(choices, 1):
        tell(f"{number:>3}. {' '.join(choice.split())}")
    tell("Pick a number, c to click it in the browser (needs --headed), or Enter to stop:")
    return sys.stdin.readline().strip()


def new_run_folder() -> Path:
    """A name under runs/ that no earlier run has."""
    stamp = time.strftime("%Y%m%d-%H%M%S")
    folders = (Path("runs", stamp if number == 1 else f"{stamp}-{number}") for number in count(1))
    return next(folder for folder in folders if not folder.exists())
