"""The `readagent` command. Commands import what they need when they run, so that `--help` is quick."""

from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from readagent.cli import evals
from readagent.cli.common import Json, command, new_app, show, show_json
from readagent.settings import Settings, option

if TYPE_CHECKING:
    from readagent import Answer, Citation

app = new_app("Answer questions on very long text.")
app.add_typer(evals.app, name="eval")

Files = Annotated[
    list[Path],
    typer.Argument(
        metavar="FILE...", help="PDF, DOCX, EPUB, HTML or text, or a folder; - is standard input."
    ),
]
ENCODING: str | None = option(None, "Of text and HTML files that are not in UTF-8, as in cp1250.", "NAME")


@app.command()
@command
def ask(
    files: Files,
    questions: Annotated[list[str], typer.Option("--question", "-q", help="Repeat it to ask several.")],
    settings: Settings,
    options: Annotated[list[str] | None, typer.Option("--option", help="An answer to choose from.")] = None,
    encoding: str | None = ENCODING,
    as_json: Json = False,
) -> None:
    """Answer questions, with quotations that were checked against the source."""
    from readagent.text.document import Document

    document = Document.from_files(*files, settings=settings, encoding=encoding)
    for question in questions:
        answer = document.ask(question, options or ())
        if as_json:
            show_json(asdict(answer))
        else:
            if len(questions) > 1:
                show(f"Q: {question}")
            _show_answer(answer, chosen=bool(options))


@app.command()
@command
def gist(files: Files, settings: Settings, encoding: str | None = ENCODING, as_json: Json = False) -> None:
    """Print the gist memory: the whole text, shortened to fit the budget."""
    from readagent.text.document import Document

    gists = Document.from_files(*files, settings=settings, encoding=encoding).gists()
    if as_json:
        show_json({"gists": [{"id": id, "gist": gist} for id, gist in gists.items()]})
    else:
        show("\n".join(f"<gist {id}> {gist}" for id, gist in gists.items()))


def _show_answer(answer: "Answer", chosen: bool) -> None:
    show(answer.answer or "(no answer)")
    if answer.outcome == "not_stated":
        return
    show(f"(pages: {', '.join(answer.pages) or 'gists alone'})")
    for number, citation in enumerate(answer.citations, 1):
        is_shown = answer.outcome == "matched" and not chosen  # the answer is the quotation
        show(f"[{number}] {_place(citation)}" + ("" if is_shown else f": “{citation.quote}”"))
    if answer.outcome == "matched" and chosen:
        show("(a guess from the option's words alone; --model gives an answer)")
    if answer.dropped_quotes:
        show(f"(quotations dropped because they are not in the text: {answer.dropped_quotes})")
    if answer.outcome == "answered" and not answer.citations:
        show("(no quotation from the text supports this answer)")


def _place(citation: "Citation") -> str:
    page = citation.page and f"p. {citation.page}"
    return ", ".join(filter(None, [citation.file, page, citation.heading]))
