"""YAML read as it is written: every value is text, and remembers its line."""

import json
import re
from contextlib import suppress
from dataclasses import dataclass, field
from difflib import get_close_matches
from pathlib import Path
from typing import Any

import yaml

from readagent.errors import InputError
from readagent.files import read_text

MAX_CHARACTERS = 200_000
MAX_VALUES = 50_000  # aliases can make a small file stand for a huge one
MAX_DEPTH = 40

Trail = tuple[str | int, ...]  # the keys and indexes that lead to a value


def suggestion(word: str, known: list[str]) -> str:
    close = get_close_matches(word.lower(), known, 1) or get_close_matches(word, known, 1)
    return f"did you mean `{close[0]}`?" if close else f"choose from {', '.join(known)}"


@dataclass
class Source:
    path: Path
    lines: dict[Trail, int] = field(default_factory=dict)

    def mistake(self, trail: Trail, problem: str) -> InputError:
        while trail and trail not in self.lines:
            trail = trail[:-1]
        return InputError(f"{self.path}, line {self.lines.get(trail, 1)}: {problem}")

    def read(self) -> Any:
        text = read_text(self.path)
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
            if node.style is None and re.match(r" #\w", text[node.end_mark.index : node.end_mark.index + 3]):
                raise self.mistake(trail, "# starts a comment; quote the whole value, or put a space after #")
            return _typed(node, trail)
        mapping = {}
        for key, value in node.value:
            if not isinstance(key, yaml.ScalarNode):
                raise self.mistake(trail, 'a value that starts with {{ needs quotes, as in "{{name}}"')
            self.lines[*trail, key.value] = key.start_mark.line + 1
            if key.value in mapping:
                raise self.mistake((*trail, key.value), f"`{key.value}` is given twice; is a `- ` missing?")
            mapping[key.value] = self._value(value, (*trail, key.value), text)
        return mapping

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
    if node.style is None and trail[2:4] == ("extract", "schema") and node.value != "null":
        with suppress(ValueError):
            return json.loads(node.value)
    return node.value
