"""Everyday wordings that the grammar has no form for."""

import pytest

from tests.webagent.instructions.outcomes import SHORTFALLS, outcome, rungs_of

PAGE = """<a href=/help id=help>Help</a> <a href=/ada id=ada>Ada</a>
<p><label>Name <input id=name></label><p><label>Notes <input id=notes></label>
<p><label>Quantity <input id=quantity></label>
<p><label>Size <select id=size><option>Small<option>Large</select></label>
<p><label><input type=checkbox id=wrap> Gift wrap</label>
<details><summary id=advanced>Advanced</summary>More</details> <button id=save>Save</button>
<p><label>Hours <input id=hours></label>
<p><label>Assignee <select id=who><option>Cy<option>Bob</select></label>
<p><label>Reply <textarea id=reply></textarea></label><p><label>Email <input id=email></label>
<p><a href=/csv id=csv>CSV</a> <button id=cancel>Cancel</button>
<table><tr><td>Di<td><button id=spam>Spam</button><td><input type=radio id=di aria-label=Default>
<tr><td>Ed<td><button>Spam</button><td><input type=radio aria-label=Default></table>
<form><label>Description <input id=about value=x></label>
<button>Preview</button><button id=send>Place order</button></form>"""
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
    "Reveal Advanced": "click advanced",
    "Flip the Gift wrap switch": "check wrap",
    "Wrap up with Save": "click save",
    "Smash the Save button": "click save",
    "Give it the Large size": "select size Large",
    "Add Large as the size": "select size Large",
    "Use hello as the notes": "type notes hello",
    "Mark Di as spam": "click spam",
    "Find Di and click Spam": "click spam",
    "Log 3 hours": "type hours 3",
    "Fill in the notes hello": "type notes hello",
    "Set the number of hours to 3": "type hours 3",
    "Give it a quantity of 3": "type quantity 3",
    "Assign it to Bob": "select who Bob",
    "Size Large": "select size Large",
    "Rename it to Ada": "type name Ada",
    "Rename it as Ada": "type name Ada",
    "Finish the order with Save": "click save",
    "Check out Help": "click help",
    "Export it as CSV": "click csv",
    "Cancel out of it": "click cancel",
    "Narrow it down by choosing Large": "select size Large",
    'For the notes, use "Hi"': "type notes Hi",
    "Keep the size as Large": "select size Large",
    'Describe the order as "Hi"': "type about Hi",
    "Make Di the default": "check di",
    "Submit the order": "click send",
    "Hit the submit button": "click send",
}
STOPS = [
    "Make Fay the default",
    "Submit the order of Bo",
    "Ban Ada",
    "Chat with Ada",
    "Assign to Ada",
    "Ban Bob",
    "Reply to Bob",
    "Email Bob",
    "Enter the email address",
    "Export Help",
    "Mark Fay as spam",
    "Give Ada the Large size",
    "Never finish with Save",
    "Do not assign it to Bob",
    "Unassign it from Bob",
    "Force Save",
    "Hide the Save button",
    "Avoid the Save button",
    'Verify "Hi" in the notes',
    'Remove "Hi" in the notes',
    "Raise the quantity by 3",
    'Pop "Hi" in the delivery notes of Bo',
    "Flag the order of Bo as gift wrap",
]


@pytest.fixture(scope="module")
def page():
    rungs = rungs_of(PAGE)
    field = next(node for node in rungs.page.root.walk() if node.attrs.get("id") == "about")
    field.attrs = {**field.attrs, ":focus": ""}
    return rungs


@pytest.mark.parametrize("instruction", OUTCOMES)
def test_the_judge_finds_what_is_meant(page, instruction):
    assert outcome(page, instruction).replace('"', "") in (OUTCOMES[instruction], SHORTFALLS.get(instruction))


@pytest.mark.parametrize("instruction", STOPS)
def test_a_near_miss_is_not_acted_on(page, instruction):
    assert outcome(page, instruction) == "unsure"
