import pytest

from tests.commands import ROOT
from webagent.language.grammar import FORMS, fits
from webagent.language.instruction import first_clause, readings
from webagent.language.words import split_words, wording_of


@pytest.mark.parametrize("form", FORMS, ids=lambda form: form.example)
def test_each_form_reads_its_example(form):
    words = split_words(form.example)
    assert list(fits(form, words))
    assert form.intent.removesuffix("_named") in [reading.intent for reading in readings(words)]


def test_the_manual_lists_only_phrasings_that_the_grammar_has():
    table = (ROOT / "docs/instructions.md").read_text("utf-8").split("## ")[1]
    examples = table.split("`")[1::2]
    assert len(examples) > 40
    assert [example for example in examples if len(readings(split_words(example))) == 1] == []


@pytest.mark.parametrize(
    ("instruction", "first", "rest"),
    [
        ("Open the menu, then click Delete", "Open the menu", "click Delete"),
        ("Type Ada into Name and York into Town", "Type Ada into Name", "Type York into Town"),
        ("File > Save", "click File", "click Save"),
        ("Type salt and pepper into Notes", "Type salt and pepper into Notes", ""),
        ('Type "a" into Notes and press Enter', 'Type "a" into Notes and press Enter', ""),
        ("Click Save and add another", "Click Save and add another", ""),
    ],
)
def test_a_chat_model_is_given_one_clause_at_a_time(instruction, first, rest):
    split = first_clause(split_words(instruction), "Save and add another")
    assert (wording_of(split.clause), wording_of(split.rest)) == (first, rest)
