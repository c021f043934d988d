"""The checks of an `expect` step as Playwright's assertions."""

from webagent.agent.expect import Expect
from webagent.export.literals import CannotExport, Names, literal
from webagent.page.regions import REGION_WORDS
from webagent.tasks.replay.locators import REGIONS

_NOT_EXPORTED = {"download", "column", "first", "last", "sorted", "control"}
_TICKS = {"checked": True, "unchecked": False}


def assertions(checks: Expect, names: Names) -> list[str]:
    """What must be there comes first, so that nothing counts as absent while the page still loads."""
    if refused := checks.model_dump(exclude_defaults=True).keys() & _NOT_EXPORTED:
        raise CannotExport(f"a check of `{min(refused)}` is not exported")
    wait = [f"timeout={max(1, round(checks.wait * 1000))}"] if checks.wait is not None else []
    lines: list[str] = []

    def add(subject: str, assertion: str, *arguments: str) -> None:
        lines.append(f"expect({subject}).{assertion}({', '.join([*arguments, *wait])})")

    if checks.url:
        add("page", "to_have_url", f"ending({names.source(checks.url)})")
    scope = "page"
    if checks.within:
        lines.append(f"part = {_part(checks.within, names)}")
        add(scope := "part", "to_have_count", "1")
    for text in checks.text:
        found = f"shown({scope}, {names.source(text)})"
        if checks.count is None:
            add(found, "not_to_have_count", "0")
        else:
            add(found, "to_have_count", str(checks.count))
    if checks.count is not None and not checks.text:
        add("items_in(part)", "to_have_count", str(checks.count))
    if checks.field:
        field = f"field({scope}, {names.source(checks.field)})"
        if checks.value in _TICKS:
            add(field, "to_be_checked", f"checked={_TICKS[checks.value]}")
        else:
            lines.append(f"expect_value({', '.join([field, names.source(checks.value or ''), *wait])})")
    for text in checks.absent:
        add(f"shown({scope}, {names.source(text)})", "to_have_count", "0")
    return lines


def _part(name: str, names: Names) -> str:
    word = name.lower()
    selector = REGIONS.get(REGION_WORDS.get(word, word))
    if word in ("form", "table", "alert", "status"):
        selector = f"{word}, [role={word}]"
    if selector:
        return f"page.locator({literal(selector)}).filter(visible=True)"
    if name.startswith("#") and name[1:].replace("-", "_").isidentifier():
        return f"page.locator({literal(name)})"
    unquoted = name.strip('"')
    return f"part_named(page, {names.source(unquoted)})"
