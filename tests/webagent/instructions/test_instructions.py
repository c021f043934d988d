"""Plain instructions on saved pages. The examples are model-labelled."""

from pathlib import Path

import pytest

from tests.webagent.instructions.outcomes import SHORTFALLS, outcome, rungs_of

PAGES = Path(__file__).with_name("pages")


def row(name):
    return f"""<tr><td><input type=checkbox id=pick-{name}><td><a href=/{name} id={name}>{name}</a>
    <td>{name.lower()}@example.com<td><button id=edit-{name}>Edit</button>
    <button id=delete-{name}>Delete</button>"""


def card(id, name, price):
    return f"""<div class=card><h3><a href=/{id} id={id}>{name}</a></h3><p>${price}</p>
    <button id=add-{id}>Add to basket</button></div>"""


SHOP = f"""
<header><nav><a href=/products id=products>Products</a> <a href=/about id=about>About</a>
<a href=/contact id=contact>Contact us</a> <a href=/basket id=basket>Basket (2)</a>
<a href=/in id=sign-in>Sign in</a> <a href=/up id=sign-up>Sign up</a>
<a href=/out id=log-out>Log out</a></nav>
<form><input type=search name=q id=search placeholder="Find products">
<button id=go>Go</button></form></header>
<main><h1>Kitchen</h1>
<div>{card("steel", "Steel kettle", 30)}{card("glass", "Glass kettle", 45)}
{card("toaster", "Red toaster", 25)}</div>
<h2>People</h2><table><tr><th><th>Name<th>Email<th>Actions
{row("Ada")}{row("Grace")}{row("Alan")}</table>
<h2>Checkout</h2><form>
<p><label>Name <input id=name value=Ada></label><p><label>Last name <input id=last></label>
<p><label for=email>E-mail address</label><input id=email type=email>
<p><label>Password <input type=password id=password></label>
<p><label>Confirm password <input type=password id=confirm></label>
<p>Town: <input id=town> Postcode: <input id=postcode>
<p><label>Quantity <input type=number id=quantity></label>
<p><label>Notes for the driver <textarea id=notes></textarea></label>
<p><label>Size <select id=size><option>Small<option>Large<option>Extra large</select></label>
<p><label>Country <select id=country><option>Isle of Man<option>United Kingdom<option>France</select>
</label><fieldset><legend>Delivery</legend><label><input type=radio id=standard> Standard</label>
<label><input type=radio id=express> Express (next day)</label></fieldset>
<p><label><input type=checkbox id=terms> I agree to the terms and conditions</label>
<p><input type=checkbox id=news> Send me the newsletter
<p><label>Attachment <input type=file id=file></label>
<p><button id=draft>Save draft</button> <button id=order>Place order</button></form></main>
<footer><a href=/contact>Contact us</a> <a href=/help id=help>Help</a> <a href=/2 id=next>Next</a>
<a href=/privacy id=privacy>Read our privacy policy</a></footer>"""


PLAIN = {
    'Click "Sign in"': "click sign-in",
    "Click “Sign up”.": "click sign-up",
    "click sign in": "click sign-in",
    "Please click on the Sign up link in the header": "click sign-up",
    "Sign in": "click sign-in",
    "Click the logout link": "click log-out",
    "Click About": "click about",
    "Click Basket": "click basket",
    "Open the basket": "click basket",
    "Go to the Contact us page": "click contact",
    "Follow the privacy policy link": "click privacy",
    "Click Next": "click next",
    "Press the Place order button": "click order",
    "Place the order": "click order",
    "Click Go": "click go",
    "Open the glass kettle": "click glass",
    "Click Delete in the row of Ada": "click delete-Ada",
    "In the row of Grace, click Edit": "click edit-Grace",
    "Click Alan's Delete button": "click delete-Alan",
    'Click "Edit" next to "Alan"': "click edit-Alan",
    "Click Delete for grace@example.com": "click delete-Grace",
    "Delete Grace": "click delete-Grace",
    "Click Ada": "click Ada",
    "Click the second Delete button": "click delete-Grace",
    "Click the last Edit button": "click edit-Alan",
    "Add the steel kettle to the basket": "click add-steel",
    'Click "Add to basket" for the Red toaster': "click add-toaster",
    "Click Add to basket under Glass kettle": "click add-glass",
    'Type "kettle" into the search box and press Enter': 'type search "kettle" + Enter',
    "Type kettle in the search field, then hit enter": 'type search "kettle" + Enter',
    "Search for steel kettle": 'type search "steel kettle" + Enter',
    "Search the shop for the word kettle": 'type search "kettle" + Enter',
    "Search for tea for two": 'type search "tea for two" + Enter',
    "Search Acme Outlet for kettles": "unsure",
    'Search for "Sign in"': 'type search "Sign in" + Enter',
    'Type "Last name" into the search box': 'type search "Last name"',
    "Type made in Japan into the search box": 'type search "made in Japan"',
    'Type "press Enter" into the notes': 'type notes "press Enter"',
    'Type "a  b." into "Notes for the driver"': 'type notes "a  b."',
    "Enter ada@example.com as the email": 'type email "ada@example.com"',
    "Enter the email address ada@example.com": 'type email "ada@example.com"',
    "Type {{PASSWORD}} into the password field": 'type password "{{PASSWORD}}"',
    "Type {{PASSWORD}} in Confirm password": 'type confirm "{{PASSWORD}}"',
    "Fill in the last name with O'Brien": """type last "O'Brien\"""",
    'Fill "Name" with "Grace"': 'type name "Grace"',
    "Enter 'York' in the town field": 'type town "York"',
    "Put YO1 7HH in the postcode box": 'type postcode "YO1 7HH"',
    "Set the quantity to 3": 'type quantity "3"',
    "Clear the name field": 'type name ""',
    "Select Large from the size list": 'select size "Large"',
    'Choose "extra large" in the Size dropdown': 'select size "Extra large"',
    "Select Isle of Man as the country": 'select country "Isle of Man"',
    "Pick France": 'select country "France"',
    "Select size Large": 'select size "Large"',
    "Set the country to United Kingdom": 'select country "United Kingdom"',
    "Choose Express delivery": "check express",
    "Select the Standard option": "check standard",
    "Tick the terms checkbox": "check terms",
    "Untick the terms checkbox": "uncheck terms",
    'Check "I agree to the terms and conditions"': "check terms",
    "Uncheck the newsletter box": "uncheck news",
    "Tick the checkbox in the row of Grace": "check pick-Grace",
    "Hover over Products": "hover products",
    "Drag Ada onto Help": 'drag Ada "help"',
    "Upload report.pdf": 'upload file "report.pdf"',
    'Upload "my report.pdf" to the attachment field': 'upload file "my report.pdf"',
    "Press Escape": 'press "Escape"',
    "Press the down arrow key": 'press "ArrowDown"',
    "Press Ctrl+A": 'press "ControlOrMeta+a"',
    "Press Enter in the search box": 'press search "Enter"',
    "Go back": "back",
    "Go to https://example.com/a?b=c.": 'goto "https://example.com/a?b=c"',
    "Scroll down": 'scroll "down"',
    "Scroll to the top of the page": 'scroll "top"',
    "Switch to tab 2": 'switch_tab "2"',
    "Wait for the page to load": "wait",
}
DOUBTFUL = [
    "Click Delete",
    'Click "Add to basket"',
    "Open the kettle",
    "Add the kettle to the basket",
    "Click Delete in the row of Charles",
    "Delete Charles",
    "Add the copper kettle to the basket",
    "Add the red kettle to the basket",
    'Click "Sign out"',
    'Click "Save"',
    "Click Save",
    'Click "Delete all"',
    'Click "Checkout now"',
    "Click the Unsubscribe button",
    "Click the fifth Delete button",
    'Type "Ada" into the first name field',
    'Type "1234" into the card number field',
    'Type "kettle"',
    "Select Medium from the size list",
    "Select Large from the colour list",
    "Tick the gift wrap checkbox",
    "Tick the checkbox",
    "Hover over Services",
    "Drag Ada onto the bin",
    "Book a flight to Lisbon",
    "???",
]


@pytest.fixture(scope="module")
def shop():
    return rungs_of(SHOP)


@pytest.mark.parametrize("task", PLAIN)
def test_a_plain_instruction_is_carried_out(shop, task):
    assert outcome(shop, task) in (PLAIN[task], SHORTFALLS.get(task))


@pytest.mark.parametrize("task", DOUBTFUL)
def test_an_absent_or_ambiguous_control_leaves_it_unsure(shop, task):
    assert outcome(shop, task) in ("unsure", SHORTFALLS.get(task))


@pytest.mark.parametrize("path", sorted(PAGES.glob("*.html")), ids=lambda path: path.stem)
def test_ordinary_pages_get_the_one_right_outcome(path):
    """Each page starts with a comment of instructions and what each comes to."""
    html = path.read_text("utf-8")
    cases = dict(line.split(" => ") for line in html.partition("-->")[0].splitlines()[1:])
    rungs = rungs_of(html)
    assert cases
    outcomes = {task: outcome(rungs, task) for task in cases}
    assert {
        task: got for task, got in outcomes.items() if got not in (cases[task], SHORTFALLS.get(task))
    } == {}
