"""A control that plainly leads to the next page, which a view keeps open. Extraction knows further ones."""

import re

from webagent.page.controls import Control

_NEXT = re.compile(r"\W*(?:(?:go to )?(?:the )?next|older)(?: (?:page|results|posts|\d+))*\W*|[›>→❯»]", re.I)


def is_next(control: Control) -> bool:
    names = (control.label, control.node.attrs.get("aria-label", ""))
    return "next" in control.node.attrs.get("rel", "").split() or any(map(_NEXT.fullmatch, names))
