"""A verb that the grammar lacks is set aside only where the rest says what to do."""

import pytest

from webagent.language.rewording import REWORDINGS
from webagent.language.words import split_words
from webagent.page.html import parse_html
from webagent.page.layout import lay_out
from webagent.ranker.matching.matcher import Matcher
from webagent.ranker.matching.planner import next_move

PAGE = """<a href=/help id=help>Help</a> <a href=/ada id=ada>Ada</a>
<p><label>Name <input id=name></label><p><label>Notes <input id=notes></label>
<p><label>Quantity <input id=quantity></label>
<p><label>Size <select id=size><option>Small<option>Large</select></label>
<p><label><input type=checkbox id=wrap> Gift wrap</label>
<details><summary id=advanced>Advanced</summary>More</details> <button id=save>Save</button>"""
OUTCOMES = {
    "Keep Gift wrap on": "check wrap",
    "Leave Gift wrap unticked": "uncheck wrap",
    "Remove the tick from Gift wrap": "uncheck wrap",
    "Make it gift wrap": "check wrap",
    "Flag the order as gift wrap": "check wrap",
    "Activate gift wrap": "check wrap",
    'Call it "Ada"': "type name Ada",
    'Title it "Ada"': "type name Ada",
    'Name the order "Ada"': "type name Ada",
    'Pop "Hi" in the notes': "type notes Hi",
    "Raise the quantity to 3": "type quantity 3",
    "Make Large the size": "select size Large",
    "Make the quantity 3": "type quantity 3",
    "Take me to Help": "click help",
    "Reveal Advanced": "expand advanced",
    "Flip the Gift wrap switch": "click wrap",
    "Wrap up with Save": "click save",
    "Smash the Save button": "click save",
}
STOPS = [
    "Ban Ada",
    "Chat with Ada",
    "Assign to Ada",
    "Force Save",
    "Hide the Save button",
    "Avoid the Save button",
    'Verify "Hi" in the notes',
    'Remove "Hi" in the notes',
    "Raise the quantity by 3",
    'Pop "Hi" in the delivery notes of Bo',
    "Flag the order of Bo as gift wrap",
]


def outcome(instruction):
    move = next_move(Matcher(lay_out(parse_html(PAGE))), split_words(instruction))
    if move is None or move.problem:
        return None
    return f"{move.action.name} {move.target.node.attrs['id']} {move.action.text}".strip()


@pytest.mark.parametrize("example", [rewording.example for rewording in REWORDINGS])
def test_each_rewording_has_an_example_that_works(example):
    assert outcome(example) == OUTCOMES[example]


@pytest.mark.parametrize("instruction", STOPS)
def test_a_verb_that_may_be_the_thing_to_do_is_never_set_aside(instruction):
    assert outcome(instruction) is None
