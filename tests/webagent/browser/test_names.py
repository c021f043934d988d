"""What a live page's controls are, and what they are called."""

# ruff: noqa: E501 - the pages are written inline

import re

from tests.webagent.browsing import act, seen
from webagent.browser.snapshot import documents
from webagent.page.layout import lay_out


async def controls(session):
    return list(lay_out(await session.snapshot()).controls.values())


async def test_text_that_a_style_sheet_draws_is_text_unless_it_is_hidden_or_a_glyph(visit):
    session = await visit("""<!doctype html><meta charset=utf-8><style>
      .go::before {content: "Continue"} @media screen { p { &.price:before {content: "€"} } }
      [data-state]::after {content: attr(data-state)} .glyph::before {content: "\\f1f8"} .bullet::before {content: "•"}
      .tip::after {content: "secret1"; opacity: 0} .pale::after {content: "secret2"; color: white}
      .letter::before {content: "q"; font-family: pictures} .alt::before {content: "★" / "secret3"}</style>
      <button class=go></button><p class=price>12</p><p data-state=Shipped>Order</p>
      <p><i class=glyph></i><i class=bullet></i><i class=tip>a</i><i class=pale></i><i class=letter></i><i class=alt></i>""")
    assert (await seen(session)).splitlines() == ["[e1 button: Continue]", "€12", "Order Shipped", "a"]


async def test_words_that_only_the_layout_parts_are_kept_apart(visit):
    session = await visit("""<a href=/>Issues<span style="margin-left:6px">3</span></a>
      <p><b>Ex</b>ample <code style="padding:5px">x</code>, <span style="display:inline-block">o</span>ne""")
    assert (await seen(session)).splitlines() == ["[e1 Issues 3]", "Example x, one"]


async def test_a_control_with_no_words_goes_by_its_tooltip_or_its_looks(visit):
    session = await visit("""<style>button {width:30px;height:30px} svg {width:9px;height:9px}</style>
      <button data-tooltip-content="Copy link" data-tooltip-placement=top-end></button>
      <span title=Refresh><button></button></span>
      <button aria-describedby=tip></button><p role=tooltip id=tip hidden>Archive</p>
      <button><i style="font-family:'Some Icons';display:inline-block;width:9px;overflow:hidden;letter-spacing:-7px">more_vert</i></button>
      <button class="ui icon button" name="ids[]"></button>""")
    assert [control.label for control in await controls(session)] == [
        "Copy link",
        "Refresh",
        "Archive",
        "more vert",
        "",
    ]


CODE_EDITOR = """<div style="position:relative;width:300px">
  <div style="height:0;overflow:hidden"><textarea id=keys></textarea></div><div style="float:left;cursor:default">1<br>2</div>
  <div style="cursor:text;height:40px"><pre style="position:absolute;margin:20px">from <b>orders</b></pre><pre style="margin:0 20px">select 1</pre></div></div>"""


async def test_an_editor_is_one_textbox_under_the_label_that_a_person_sees(visit):
    toolbar = "<div role=toolbar><button>Bold</button><select aria-label=Style><option>Plain</select></div>"
    session = await visit(f"""<style>[data-empty]::before {{content: "Say more"}}</style>
      <label for=query>Query</label><textarea id=query hidden></textarea>{CODE_EDITOR}
      <div><label>Body</label><div>{toolbar}<div><div contenteditable><p>See <a href=/>this</a></div></div></div></div>
      <div><label for=note>Note</label><textarea id=note hidden></textarea>
        <div>{toolbar}<iframe srcdoc="<body contenteditable aria-label='Rich text'>Draft"></iframe></div></div>
      <div contenteditable><p data-empty><br></div><textarea style="position:fixed;opacity:0" readonly aria-hidden=true></textarea>""")
    found = await controls(session)
    assert [(control.label, control.value) for control in found if control.typed] == [
        ("Query", "select 1\nfrom orders"),
        ("Body", "See this"),
        ("Note (Rich text)", "Draft"),
        ("Say more", ""),
    ]
    assert len([node for node in (await session.snapshot()).walk() if node.ref]) == len(found) == 8


async def test_a_drawn_tick_in_a_menu_is_a_state(visit):
    tick = "<svg class=icon-check width=9 height=9 style='{}'></svg>"
    hiding = {"bug": "", "docs": "visibility:hidden", "help": "opacity:0"}
    items = "".join(f"<a href=#>{tick.format(style)} {name}</a>" for name, style in hiding.items())
    session = await visit(f"""<a href=#>{tick.format("")} Approve</a>
      <div style="position:absolute;box-shadow:0 1px 3px">{items}</div>""")
    assert [control.label for control in await controls(session) if "checked" in control.states] == ["bug"]


async def test_a_swarm_of_shapes_is_one_thing(visit):
    cells = "".join(
        f"<rect x={n % 50 * 6} y={n // 50 * 6} width=5 height=5 cursor=pointer />" for n in range(200)
    )
    view = await seen(await visit(f"<p>Activity</p><svg>{cells}</svg><button>More</button>"))
    assert "200 small shapes" in view and len(re.findall(r"\[e\d", view)) == 1


async def test_closed_shadow_roots_are_read_and_used(visit):
    session = await visit("""<div id=plain></div><x-card><b slot=title>Slotted</b><b>Unslotted</b></x-card><script>
      plain.attachShadow({mode: "closed"}).innerHTML = "<p>Inside</p>";
      customElements.define("x-card", class extends HTMLElement {
        connectedCallback() {
          const outer = this.attachShadow({mode: "closed"});
          outer.innerHTML = "<h2><slot name=title></slot></h2><div></div>";
          outer.lastChild.attachShadow({mode: "closed"}).innerHTML =
            `<label>Code <input></label><button onclick="chosen = previousSibling.control.value">Send</button>`;
        }
      })</script>""")
    view = await seen(session)
    assert "Inside" in view and "Slotted" in view and "Unslotted" not in view
    await act(session, "type", "Code", text="4711")
    await act(session, "click", "Send")
    assert await session.evaluate("chosen") == "4711"


async def test_a_rows_buttons_that_show_on_hover_are_offered_and_reached(visit):
    rows = "".join(
        f"<li>Row {n} <span class=tools><button onclick='chosen={n}' title='Remove {n}'>×</button></span>"
        for n in range(3)
    )
    session = await visit(
        f"<meta charset=utf-8><style>.tools {{display:none}} li:hover .tools {{display:inline}}</style><ul>{rows}</ul>"
    )
    assert (await seen(session)).count("Remove") == 3
    await act(session, "click", "Remove 2")
    assert await session.evaluate("chosen") == 2


async def test_an_element_that_cannot_be_read_costs_only_itself(visit, monkeypatch):
    breaking = "function isHidden(el, style) {"
    assert breaking in documents._SCRIPT
    monkeypatch.setattr(
        documents, "_SCRIPT", documents._SCRIPT.replace(breaking, breaking + "if (el.id === 'odd') throw 1;")
    )
    view = await seen(await visit("<p>Before</p><p id=odd>Odd</p><button>After</button>"))
    assert view.splitlines() == ["Before", "(an element here could not be read)", "[e1 button: After]"]
