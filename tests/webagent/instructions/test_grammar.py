import subprocess
import sys

import pytest

from tests.commands import ROOT
from tests.webagent.instructions.outcomes import moves, outcome, rungs_of
from webagent.instructions.clauses import first_clause
from webagent.instructions.grammar import FORMS, readings
from webagent.instructions.patterns import fits
from webagent.instructions.words import split_words, wording_of

PAGE = """<a href=/s id=save>Save</a><label>Name <input id=name></label>
<label>Size <select id=size><option>S<option>L</select></label>"""


@pytest.mark.parametrize("form", FORMS, ids=lambda form: form.example)
def test_each_form_reads_its_example(form):
    words = split_words(form.example)
    assert list(fits(form.pattern, words))
    assert (form.verb or "double_click") in [reading.verb for reading in readings(words)]


def test_the_grammar_reads_each_phrasing_that_the_manual_calls_exact():
    manual = (ROOT / "docs/instructions.md").read_text("utf-8")
    table = manual.partition("## What to do")[2].partition("\n## ")[0]
    examples = table.split("`")[1::2]
    assert len(examples) > 40
    assert [one for one in examples if not readings(first_clause(split_words(one), "").clause)] == []


@pytest.mark.parametrize(
    ("step", "expected"),
    [
        ('And the user clicks the "Save" link', "click save"),
        ('When I enter "Ada" in the Name field', 'type name "Ada"'),
        ('Then the user selects "L" from the "Size" dropdown.', 'select size "L"'),
        ("User presses Escape", 'press "Escape"'),
    ],
)
def test_a_test_cases_step_is_read_exactly(step, expected):
    assert outcome(rungs_of(PAGE), step) == expected
    assert [move.confidence for move in moves(rungs_of(PAGE), step)] == [None]


def test_an_exact_step_loads_no_model():
    code = f"""import sys
from tests.webagent.instructions.outcomes import outcome, rungs_of
print(outcome(rungs_of({PAGE!r}), "Click Save"), "onnxruntime" in sys.modules)"""
    done = subprocess.run([sys.executable, "-c", code], cwd=ROOT, capture_output=True, text=True)
    assert done.stdout == "click save False\n"


@pytest.mark.parametrize(
    ("instruction", "first", "rest"),
    [
        ("Open the menu, then click Delete", "Open the menu", "click Delete"),
        ("Type Ada into Name and York into Town", "Type Ada into Name", "Type York into Town"),
        ("Over on the left, click Help", "Over on the left, click Help", ""),
        ("File > Save", "click File", "click Save"),
        ("Type salt and pepper into Notes", "Type salt and pepper into Notes", ""),
        ('Type "a" into Notes and press Enter', 'Type "a" into Notes', "press Enter"),
        ("Click Save and add another", "Click Save and add another", ""),
    ],
)
def test_a_chat_model_is_given_one_clause_at_a_time(instruction, first, rest):
    split = first_clause(split_words(instruction), "Save and add another")
    assert (wording_of(split.clause), wording_of(split.rest)) == (first, rest)
