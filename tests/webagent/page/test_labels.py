"""A control is called what a person sees on it or near it, never by its markup."""

# ruff: noqa: E501 - the pages are written inline

import pytest

from benchmarks.saved_html import parse_html
from webagent.page.controls import describe

ROWS = "<table><tr><th>Item<th>Quantity<th>Gift<tr><td>Tea<td><input><td><input type=checkbox name='ids[]'></table>"
LABELS = {
    "<label>Email</label><p>We never share it</p><input name=q><label>Phone</label><input>": ["Email", "Phone"],
    "<div><div>City</div><div><span><input></span></div></div><div><input></div>": ["City", ""],
    "<div><label>Email</label><input placeholder=you@example.com></div>": ["Email (you@example.com)"],
    "<h2>Welcome back</h2><input placeholder=Search>": ["Search"],
    "<h2>Sign in</h2><input><input>": ["", ""],
    "<div><input><label>Name</label></div><div><input><label>Town</label></div>": ["Name", "Town"],
    "<label>Weight</label><div><input> kg</div>": ["Weight"],
    "<fieldset><legend>Country</legend><select><option>Peru</select></fieldset>": ["Country"],
    "<p>None yet</p><div><input role=combobox><div>Add a tag</div></div>": ["Add a tag"],
    "Size: <input type=radio> Small <input type=radio> Large": ["Small", "Large"],
    "<table><tr><td>Name<td><input><tr><td><input type=checkbox><td>Remember me</table>": ["Name", "Remember me"],
    "<label>Code</label><div><input><input></div>": ["Code", ""],
    "<label>Tags</label><div><span>Red</span><div><input role=combobox></div></div>": ["Tags"],
    "<label>Query</label><div contenteditable></div><h3>Summary</h3><div><div contenteditable></div></div>": ["Query", "Summary"],
    ROWS: ["Quantity", ""],
    "<p>Pick one from the list and press Send.</p><select><option>A</select>": [""],
    "<footer>Version 2</footer><input type=file>": [""],
    "<button class='ui icon button' name='ids[]'></button>": [""],
    "<div role=treeitem>Docs<div role=group><div role=treeitem>Guide</div></div></div>": ["Docs", "Guide"],
}  # fmt: skip
ICONS = {
    "<i class='fas fa-lg fa-trash-can'></i>": "trash can",
    "<svg class='svg octicon-kebab-horizontal tw-mr-2'></svg>": "kebab horizontal",
    "<svg data-testid=MoreVertIcon></svg>": "more vert",
    "<svg><use href='/sprite.svg#icon-bold'></use></svg>": "bold",
    "<i class='large pencil icon'></i> Edit": "pencil",
    "<span class='btn-icon icon-left'><svg data-icon=set:gear></svg></span> Settings": "gear",
    "<span class='tw-mr-2 tw-flex'></span> Save": "",
}


def controls(html):
    return [describe(node) for node in parse_html(html).walk() if node.ref]


@pytest.mark.parametrize("html", LABELS)
def test_labels(html):
    assert [control.label for control in controls(html)] == LABELS[html]


@pytest.mark.parametrize("html", ICONS)
def test_icons(html):
    assert controls(f"<button>{html}</button>")[0].icon == ICONS[html]
