"""A saved login: Playwright's storage state, with a version added. Playwright's own files load too."""

import json
import os
from functools import partial
from pathlib import Path
from typing import Any

from readagent.errors import InputError
from readagent.files import check_version, read_utf8, trying_to

FORMAT_VERSION = 1

State = dict[str, Any]


def load_state(path: Path) -> State:
    try:
        saved = json.loads(read_utf8(path))
        check_version(path, saved.get("version", 1), FORMAT_VERSION)
        return {"cookies": list(saved["cookies"]), "origins": list(saved.get("origins", ()))}
    except (ValueError, KeyError, TypeError, AttributeError):
        raise InputError(
            f"{path} is not a saved login; make one with `webagent login URL --save FILE`"
        ) from None


def save_state(path: Path, state: State) -> None:
    """Whoever can read the file is logged in, so only its owner may."""
    with trying_to("write", path):
        path.parent.mkdir(parents=True, exist_ok=True)
        with open(path, "w", encoding="utf-8", opener=partial(os.open, mode=0o600)) as file:
            path.chmod(0o600)
            json.dump({"version": FORMAT_VERSION, **state}, file, indent=1)
