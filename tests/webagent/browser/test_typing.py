"""Typing into masks, editors, boxes and cells, and reading it back."""

# ruff: noqa: E501 - the pages are written inline

import pytest

from tests.webagent.browsing import act, seen
from webagent.errors import ActionError, UnconfirmedAction


async def test_a_value_that_is_cut_changed_or_put_back_fails_and_a_masks_formatting_does_not(visit):
    session = await visit(r"""<input aria-label=Reference maxlength=8>
      <input aria-label=Price oninput="value = value.replace(/\D/g, '')">
      <input aria-label=Locked value=old oninput="setTimeout(() => value = 'old', 200)">
      <input aria-label=Seats onchange="value = Math.min(value, 10)">
      <input aria-label=Start id=start onchange="if (!/^[\d-]+$/.test(value)) value = ''">
      <input aria-label=Phone id=phone oninput="value = value.replace(/\D/g, '').replace(/(...)(...)(.+)/, '($1) $2-$3')">
      <input aria-label=Due id=due placeholder=DD.MM.YYYY><input type=date aria-label=Day id=day>""")
    for label, text, problem in [
        ("Reference", "INV-2026-0042", 'it holds "INV-2026"'),
        ("Price", "12.50", 'it holds "1250"'),
        ("Seats", "70", 'it holds "10"'),
        ("Locked", "new", "put the old one back"),
    ]:
        with pytest.raises(UnconfirmedAction, match=problem):
            await act(session, "type", label, text)
    for label, text in [
        ("Phone", "555 123 4567"),
        ("Due", "March 4, 2027"),
        ("Day", "4 March 2027"),
        ("Start", "4 Mar 2027"),
    ]:
        await act(session, "type", label, text)
    held = await session.evaluate("[phone.value, due.value, day.value, start.value]")
    assert held == ["(555) 123-4567", "04.03.2027", "2027-03-04", "2027-03-04"]


async def test_append_and_insert_keep_the_rest_of_a_field(visit):
    session = await visit("<textarea aria-label=Note id=note>🙂 a cat, a catalogue and a dog</textarea>")
    await act(session, "append", "Note", " too")
    await act(session, "select_text", "Note", "cat")
    await act(session, "insert", text="bird")
    assert await session.evaluate("note.value") == "🙂 a bird, a catalogue and a dog too"
    with pytest.raises(ActionError, match='says "a" 3 times'):
        await act(session, "select_text", "Note", "a")


async def test_an_edit_of_rich_text_keeps_its_headings_links_and_styles(visit):
    session = await visit(
        """<div contenteditable aria-label=Body id=body><h2>Hours</h2><p>We open at <b>nine sharp</b> on <a href=/days>Mondays</a> only.</p></div>"""
    )
    await act(session, "type", "Body", "Hours We open at ten sharp on Mondays.")
    kept = '<h2>Hours</h2><p>We open at <b>ten sharp</b> on <a href="/days">Mondays</a>.</p>'
    assert await session.evaluate("body.innerHTML") == kept
    await act(session, "type", "Body", "Closed for good")
    assert await session.evaluate("[body.innerText.trim(), body.querySelector('h2')]") == [
        "Closed for good",
        None,
    ]


async def test_a_code_editor_that_closes_brackets_gets_the_text_as_it_is(visit):
    session = await visit("""<div onclick="keys.focus()" style="height:60px"><pre id=shown>old</pre>
      <textarea id=keys style="opacity:0;width:1px;height:1px"></textarea></div><script>
      let isAllSelected = false;
      const put = text => { shown.textContent = (isAllSelected ? "" : shown.textContent) + text; isAllSelected = false };
      keys.onkeydown = event => isAllSelected = event.key === "a" && (event.ctrlKey || event.metaKey);
      keys.oninput = () => { put(keys.value.replace("(", "()")); keys.value = "" };
      keys.onpaste = event => { put(event.clipboardData.getData("text/plain")); return false };
      keys.oncopy = event => { event.clipboardData.setData("text/plain", shown.textContent); return false };
      </script>""")
    await act(session, "type", "old", "f(1)\n  g(2)")
    await act(session, "append", "f(1)", ";")
    assert await session.evaluate("shown.textContent") == "f(1)\n  g(2);"


async def test_a_date_is_picked_in_the_calendar_of_a_read_only_field(visit):
    session = await visit("""<input readonly aria-label=Arrival id=field onclick="show(0)"><div id=box></div><script>
      function show(month) {
        const days = Array.from({ length: 42 }, (_, at) => new Date(Date.UTC(2027, month, at - 4)));
        box.innerHTML = `<button onclick="show(${month + 12})">Next year</button><button onclick="show(${month + 1})">›</button>
          <h4>${days[9].toLocaleString("en", { month: "long", year: "numeric" })}</h4>` +
          days.map(day => `<button onclick="field.value = '${day.toISOString().slice(0, 10)}'">${day.getUTCDate()}</button>`).join("");
      }</script>""")
    await act(session, "type", "Arrival", "28 March 2027")
    assert await session.evaluate("field.value") == "2027-03-28"


async def test_boxes_tags_cells_and_sliders(visit):
    session = await visit("""<p id=boxes><input aria-label=Digit maxlength=1><input maxlength=1><input maxlength=1></p>
      <div><span id=tags></span><input aria-label=Tags onkeydown="if (event.key === ',') { tags.append(value + ', '); value = ''; return false }"></div>
      <p id=cell style="cursor:pointer">12</p>
      <div role=slider aria-label=Level aria-valuenow=0 tabindex=0 id=level style="height:20px"></div><script>
      cell.ondblclick = () => {
        cell.innerHTML = "<input value=12>";
        cell.firstChild.focus();
        cell.onkeydown = event => { if (event.key === "Enter") cell.textContent = event.target.value };
      };
      level.onkeydown = ({ key }) => {
        level.ariaValueNow = +level.ariaValueNow + { PageUp: 50, PageDown: -50, ArrowUp: 5, ArrowDown: -5 }[key];
      };</script>""")
    for label, text in [("Digit", "4 8 0"), ("Tags", "red,blue,"), ("12", "30"), ("Level", "85%")]:
        await act(session, "type", label, text)
    state = (
        "[[...boxes.children].map(box => box.value), tags.textContent, cell.innerHTML, level.ariaValueNow]"
    )
    assert await session.evaluate(state) == [["4", "8", "0"], "red, blue, ", "30", "85"]
    with pytest.raises(UnconfirmedAction, match="does not stop at 87"):
        await act(session, "type", "Level", "87")
    assert "30" in await seen(session)
