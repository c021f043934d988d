"""Quotations: finding them in a sentence, and making one of any text."""

import re

from webagent.targets.data import UNSPACED

_MARKS = dict(zip("\"'“‘`«„「『＂", "\"'”’`»“」』＂", strict=True))
_AFTER = r"(?=(?:['’]s)?[,;:.!?)。！？]*(?:[\s，；：]|$))"
_ANY = "|".join(f"{start}.*?{end}" for start, end in _MARKS.items())
# Full-width marks bring their own space, so an English word may touch them: Click「保存」and wait.
WIDE = f"「[^」]*」|『[^』]*』|“[{UNSPACED}][^”]*”"
QUOTED = re.compile(
    rf"(?<![^\s(:=，；：])(?:(?:{WIDE})(?=[a-z])|(?:{_ANY}){_AFTER})|(?<=[a-z])(?:{WIDE})(?:(?=[a-z])|{_AFTER})",
    re.DOTALL,
)


def quote(text: str) -> str:
    """`text` between quotation marks that it does not hold itself."""
    start = next((start for start, end in _MARKS.items() if start not in text and end not in text), '"')
    return f"{start}{text}{_MARKS[start]}"
