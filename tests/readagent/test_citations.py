import pytest
from hypothesis import given
from typer.testing import CliRunner

from readagent import Citation, Document, Settings
from readagent.cli import app
from readagent.formats.blocks import Block, Source, heading
from readagent.formats.plain import text_blocks
from readagent.text.citations import Corpus
from tests.documents import lines, pdf
from tests.readagent.texts import FACT, QUESTION, any_text, story

NO_MODELS = Settings(encoder="none")
TERMS = Source(
    "terms.pdf",
    [
        heading("Fees", 1, "iv"),
        Block("The tenant’s fee is 1.5 percent – or -20 if\nlate. We can't waive it. The notice is", "iv"),
        Block("15 days. 看守人把钥匙藏在楼梯下面。", "1"),
    ],
)


@pytest.mark.parametrize(
    ("quote", "found"),
    [
        ("the TENANT'S fee is 1.5 percent - or", [("iv", "The tenant’s fee is 1.5 percent – or")]),
        ('"-20 if late."', [("iv", "-20 if late.")]),
        ("The notice is 15 days", [("iv", "The notice is"), ("1", "15 days")]),
        ("1.5 percent ... 15 days…", [("iv", "1.5 percent"), ("1", "15 days")]),
        ("钥匙藏在楼梯", [("1", "钥匙藏在楼梯")]),
        *[(wrong, []) for wrong in ("5 days", "5 percent", "fee is 1", "20 if late", "We can", "", "...")],
        ("1.5 percent ... 30 days", []),
    ],
)
def test_a_quotation_is_found_whole_or_not_at_all(quote, found):
    assert Corpus([TERMS]).cite(quote) == [Citation("terms.pdf", page, "Fees", text) for page, text in found]


def test_a_repeated_sentence_is_cited_where_it_was_read():
    corpus = Corpus([Source(name, [Block(f"Due in May. From {name}.")]) for name in ("ann", "bo")])
    assert corpus.cite("Due in May.", ["Due in May. From bo."]) == [Citation("bo", None, None, "Due in May.")]


@given(any_text)
def test_the_local_reader_only_quotes_the_source(text):
    text = f"{FACT}\n\n{text}"
    answer = Document(text, NO_MODELS).ask(QUESTION)
    source = " ".join(Corpus([Source(None, text_blocks(text))]).text.split())
    assert (answer.outcome, answer.dropped_quotes) == ("matched", 0)
    assert answer.citations
    assert all(citation.quote in source for citation in answer.citations)


def test_an_invented_quotation_is_dropped_and_counted(chat, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    pages = lines(50, 300, "Nothing yet."), [(50, 270, "The tower", 18), *lines(50, 300, FACT)]
    (tmp_path / "a.pdf").write_bytes(pdf(*pages))
    chat.script = [
        {"answer": "Under a stair", "quotes": ["under the third stair", "under the fourth stair"]},
        {"answer": "In a boat", "quotes": ["He hid it in a boat."]},
    ]
    done = CliRunner().invoke(
        app, ["ask", ".", "-q", "Where?", "-q", "Sure?", "--encoder", "none", *chat.flags]
    )
    assert done.stdout.splitlines() == [
        "Q: Where?",
        "Under a stair",
        "(pages: 1)",
        "[1] a.pdf, p. 2, The tower: “under the third stair”",
        "(quotations dropped because they are not in the text: 1)",
        "Q: Sure?",
        "In a boat",
        "(pages: 1)",
        "(quotations dropped because they are not in the text: 1)",
        "(no quotation from the text supports this answer)",
    ]


@pytest.mark.parametrize("reply", [{"answer": "", "stated": False}, {"answer": "the text does not say"}])
def test_a_chat_model_may_find_that_the_text_does_not_say(chat, document, reply):
    chat.script = [reply]
    answer = document(story()).ask("Who is the mayor?")
    assert (answer.answer, answer.outcome, answer.citations) == ("The text does not say.", "not_stated", [])


def test_so_may_the_local_reader():
    answer = Document(story(), NO_MODELS).ask("Who is the mayor?")
    assert (answer.answer, answer.outcome, answer.citations) == ("The text does not say.", "not_stated", [])


def test_a_passage_stays_within_its_file(tmp_path):
    for name, total in (("april", 120), ("june", 95)):
        (tmp_path / f"{name}.txt").write_text(f"The total for {name} is {total}.")
    answer = Document.from_files(tmp_path, settings=NO_MODELS).ask("What is the total for June?")
    assert answer.citations == [Citation(str(tmp_path / "june.txt"), None, None, "The total for june is 95.")]


@pytest.mark.parametrize(
    ("options", "outcome"),
    [
        (["In a boat", "Under a stair"], "matched"),
        (["In a boat", "On the roof"], "undecided"),
        (["Under a stair", "Under the third stair"], "undecided"),
        (["Under a stair", "Not under a brass bed"], "undecided"),
    ],
)
def test_with_no_chat_model_an_option_is_chosen_only_if_the_passage_names_it_alone(options, outcome):
    answer = Document(FACT, NO_MODELS).ask(QUESTION, options)
    assert (answer.outcome, answer.answer in options) == (outcome, outcome == "matched")
    assert [citation.quote for citation in answer.citations] == [FACT]


def test_a_passage_keeps_the_rows_of_a_table_apart():
    text = "# Costs\n\nThese are\ndue in May.\n\nRent | 900\nDeposit | 2,700"
    answer = Document(text, Settings(encoder="none")).ask("How much is the deposit?")
    assert answer.answer == "Costs These are due in May.\nRent | 900\nDeposit | 2,700"
