"""A Playwright locator as Python source. It is read as data, never run: it holds a page's words."""

import ast
import re
from collections.abc import Callable
from typing import Any

_METHODS = re.compile(r"get_by_\w+|locator|frame_locator|content_frame|filter|and_|nth|first|last|compile")


def escaped(word: str) -> str:
    """Playwright passes a pattern on between slashes."""
    return re.escape(word).replace("/", r"\/")


def named(text: str) -> re.Pattern[str]:
    """This whole name, in any case, with or without an icon or an asterisk. {~} is a count or a time."""
    words = (escaped(word).replace(escaped("{~}"), ".+") for word in text.split())
    return re.compile(r"^[\s*\ue000-\uf8ff]*" + r"\s*".join(words) + r"[\s*:\ue000-\uf8ff]*$", re.IGNORECASE)


def saying(text: str) -> re.Pattern[str]:
    """These whole words: 5 is not in 1.5, and "sent" is in neither "unsent" nor "not sent"."""
    assert text.strip(), "an empty text names nothing"
    words = r"\s*".join(map(escaped, text.split()))
    start = r"(?<![\wÀ-ɏ])(?<!\w[-./@])(?<!\bnot\s)(?<!\bno\s)" if text[0].isalnum() else ""
    end = r"(?![\wÀ-ɏ]|[-.@]\w|[,:]\d)" if text[-1].isalnum() else ""
    return re.compile(start + words + end, re.IGNORECASE)


def follow(source: str, page: object, text: Callable[[str], str]) -> Any:
    """Make its calls on `page`, with each string passed through `text`. A ValueError if it is no locator."""
    names = {"page": page, "named": named, "saying": saying, "re": re}

    def value(node: ast.expr) -> Any:
        match node:
            case ast.Name(name):
                return names[name]
            case ast.Attribute(owner, name):
                return getattr(value(owner), name)
            case ast.Call(function, arguments, options):
                given = {str(one.arg): value(one.value) for one in options}
                return value(function)(*map(value, arguments), **given)
            case ast.Constant(str(words)):
                return text(words)
        return ast.literal_eval(node)

    return value(parsed(source))


def parsed(source: str) -> ast.expr:
    """Raises a ValueError if it does anything but locate."""
    try:
        tree = ast.parse(source, mode="eval").body
    except SyntaxError as error:
        raise ValueError(f"{source} is no locator") from error
    if not all(map(_only_locates, ast.walk(tree))):
        raise ValueError(f"{source} is no locator")
    return tree


def _only_locates(node: ast.AST) -> bool:
    match node:
        case ast.Name(name):
            return name in ("page", "named", "saying", "re")
        case ast.Attribute(attr=name):
            return bool(_METHODS.fullmatch(name))
    return isinstance(node, ast.Call | ast.keyword | ast.Constant | ast.UnaryOp | ast.USub | ast.Load)
