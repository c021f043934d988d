"""YAML read as it is written: every value is text, and remembers its line."""

import json
import logging
import re
from contextlib import suppress
from dataclasses import dataclass, field
from difflib import get_close_matches
from itertools import pairwise
from pathlib import Path
from typing import Any

import yaml

from readagent.errors import InputError
from readagent.files import read_text

MAX_CHARACTERS = 200_000
MAX_VALUES = 50_000  # aliases can make a small file stand for a huge one
MAX_DEPTH = 40

_COMMENT = re.compile(r"( +)#(.*)")
_UNFINISHED = re.compile(r"\b(the|into|of)$|^(type|enter|press|click|select)$", re.IGNORECASE)

log = logging.getLogger(__name__)

Trail = tuple[str | int, ...]  # the keys and indexes that lead to a value


def suggestion(word: str, known: list[str]) -> str:
    close = get_close_matches(word.lower(), known, 1) or get_close_matches(word, known, 1)
    return f"did you mean `{close[0]}`?" if close else f"choose from {', '.join(known)}"


@dataclass
class Source:
    path: Path
    encoding: str | None = None
    lines: dict[Trail, int] = field(default_factory=dict)

    def line(self, trail: Trail) -> int:
        while trail and trail not in self.lines:
            trail = trail[:-1]
        return self.lines.get(trail, 1)

    def place(self, trail: Trail) -> str:
        return f"{self.path}:{self.line(trail)}"

    def mistake(self, trail: Trail, problem: str) -> InputError:
        return InputError(f"{self.path}, line {self.line(trail)}: {problem}")

    def read(self) -> Any:
        text = read_text(self.path, self.encoding)
        if len(text) > MAX_CHARACTERS:
            raise InputError(f"{self.path} is longer than the limit of {MAX_CHARACTERS:,} characters")
        try:
            documents = yaml.compose_all(text, yaml.BaseLoader)
            filled = [node for node in documents if node.value]
        except yaml.MarkedYAMLError as error:
            raise self._malformed(error, text) from error
        except (yaml.YAMLError, RecursionError) as error:
            raise InputError(f"{self.path} is not YAML: {str(error).splitlines()[0]}") from error
        if len(filled) > 1:
            raise InputError(f"{self.path}, line {filled[1].start_mark.line + 1}: put each task in a file")
        return self._value(filled[0], (), text) if filled else {}

    def _value(self, node: yaml.Node, trail: Trail, text: str) -> Any:
        self.lines.setdefault(trail, node.start_mark.line + 1)
        if len(self.lines) > MAX_VALUES or len(trail) > MAX_DEPTH:
            raise self.mistake(trail, "the file is too large or too deeply nested")
        if isinstance(node, yaml.SequenceNode):
            return [self._value(item, (*trail, index), text) for index, item in enumerate(node.value)]
        if isinstance(node, yaml.ScalarNode):
            self._check_whole(node, trail, text)
            return _typed(node, trail)
        assert isinstance(node, yaml.MappingNode)
        mapping = {}
        for key, value in node.value:
            if not isinstance(key, yaml.ScalarNode):
                raise self.mistake(trail, 'a value that starts with {{ needs quotes, as in "{{name}}"')
            self.lines[*trail, key.value] = key.start_mark.line + 1
            if key.value in mapping:
                raise self.mistake((*trail, key.value), f"`{key.value}` is given twice; is a `- ` missing?")
            has_colon = ":" in text[key.end_mark.index : value.end_mark.index]
            if node.flow_style and not value.value and not has_colon:
                raise self.mistake((*trail, key.value), "inside {...}, a value with a comma needs quotes")
            mapping[key.value] = self._value(value, (*trail, key.value), text)
        return mapping

    def _check_whole(self, node: yaml.ScalarNode, trail: Trail, text: str) -> None:
        """YAML drops in silence what it takes for a tag, an anchor, an escape or a comment."""
        start, end = node.start_mark.index, node.end_mark.index
        first = "".join(text[start:end].split()[:1])
        is_tag = first.startswith("!") and first != "!!str"
        if is_tag or (first.startswith("&") and f"*{first[1:]}" not in text):
            raise self.mistake(trail, f"YAML would drop {first}; put the whole value in '...'")
        if node.style == '"' and re.search(r"\b[A-Za-z]:\\[^\\]", text[start:end]):
            raise self.mistake(trail, "in \"...\", \\ starts an escape; put the value in '...'")
        if node.style:
            return
        if isinstance(trail[-1] if trail else "", int) and re.fullmatch(r"\d,\d{3}", text[end - 1 : end + 4]):
            raise self.mistake(trail, "inside [...], a value with a comma needs quotes")
        if not (comment := _COMMENT.match(text, end)):
            return
        is_close, words = len(comment[1]) == 1, comment[2]
        in_quotes = node.value.count('"') % 2 == words.count('"') % 2 == 1 or (
            node.value.count("“") > node.value.count("”")
            or re.search(r"(^| )'[^']*$", node.value) is not None
        )
        runs_on = is_close and (re.match(r"\w| *\d+\b(?![.):])", words) or _UNFINISHED.search(node.value))
        if in_quotes or runs_on:
            raise self.mistake(
                trail, "# starts a comment; quote the whole value, or put two spaces before a real comment"
            )
        if is_close and trail[:1] in (("steps",), ("teardown",), ("vars",)):
            doubt = f'"#{words}" is read as a comment; if it is one, put two spaces before it'
            log.warning("warning: %s", self.mistake(trail, doubt))

    def _malformed(self, error: yaml.MarkedYAMLError, text: str) -> InputError:
        mark = error.problem_mark
        if error.context_mark and not (error.context or "").startswith("while parsing a block"):
            mark = error.context_mark  # where the quote or bracket that never closes was opened
        number = mark.line if mark else 0
        line = text.split("\n")[number]
        if "\t" in line:
            hint = "use spaces, not tabs"
        elif stray := re.search(r"(^ *-?|:)\xa0", text, re.MULTILINE):  # as copied from a web page
            number, hint = text.count("\n", 0, stray.end()), "replace its no-break space with a plain one"
        elif re.search(r""": +(["'{\[*&@`%]|.*: )""", line):
            hint = "close each quote and bracket; put a value that holds `: ` or starts with one in '...'"
        else:
            hint = "check the indentation, and that each key is followed by `: `"
        return InputError(f"{self.path}, line {number + 1}: {error.problem}; {hint}")


def _typed(node: yaml.ScalarNode, trail: Trail) -> Any:
    """Only inside a JSON schema do unquoted numbers, true and false mean what they do in JSON."""
    if node.style is None and ("extract", "schema") in pairwise(trail) and node.value != "null":
        with suppress(ValueError):
            return json.loads(node.value)
    return node.value
