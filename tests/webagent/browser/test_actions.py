"""Clicks of every kind, switches, dropdowns, drags, scrolling and waiting."""

# ruff: noqa: E501 - the pages are written inline

import pytest

from tests.servers import Reply
from tests.webagent.browsing import act, seen, until
from webagent.browser.actions import navigation, scrolling
from webagent.errors import ActionError, UnconfirmedAction


async def test_clicks_with_other_buttons_keys_and_points(visit):
    session = await visit("""<button id=pad style="position:fixed;inset:0;width:200px;height:200px">Pad</button><script>
      events = [];
      pad.ondblclick = pad.oncontextmenu = event => { events.push(event.type); return false };
      pad.onclick = event => event.shiftKey && events.push("shift");
      pad.onmousedown = pad.onmouseup = event => event.y < 50 && events.push(`${event.type} ${event.x},${event.y}`)</script>""")
    await act(session, "double_click", "Pad")
    await act(session, "right_click", "Pad")
    await act(session, "click_with", "Pad", "shift")
    await act(session, "click_at", text="10,20")
    await act(session, "drag_at", text="5,5 90,90 30,40")
    clicks = ["dblclick", "contextmenu", "shift", "mousedown 10,20", "mouseup 10,20"]
    assert await session.evaluate("events") == [*clicks, "mousedown 5,5", "mouseup 30,40"]
    for verb, text, problem in [("click_with", "Enter", "is not Shift"), ("click_at", "5000,1", "outside")]:
        with pytest.raises(ActionError, match=problem):
            await act(session, verb, "Pad", text)


async def test_a_slow_switch_is_clicked_once(visit):
    session = await visit("""<button role=switch aria-checked=false
      onclick="clicks++; setTimeout(() => this.ariaChecked = true, 1100)">Digest</button><script>clicks = 0</script>""")
    await act(session, "check", "Digest")
    assert "(checked)" in await seen(session)
    assert await session.evaluate("clicks") == 1


@pytest.mark.usefixtures("impatient")
async def test_a_tick_or_a_choice_that_a_reload_wipes_is_noticed(visit):
    session = await visit("""<form onchange="submit()"><label><input type=checkbox>Gift wrap</label>
      <select aria-label=Size><option>Small<option>Large</select></form>""")
    with pytest.raises(UnconfirmedAction, match="came back without the change"):
        await act(session, "check", "Gift wrap")
    with pytest.raises(UnconfirmedAction, match='put it back to "Small"'):
        await act(session, "select", "Size", "Large")


async def test_expanding_and_collapsing_twice_is_as_once(visit):
    session = await visit("""<details><summary>Shipping</summary>By sea</details>
      <h3 onclick="nextElementSibling.toggleAttribute('hidden')">Returns</h3><p hidden>In a month</p>
      <div role=treeitem aria-expanded=false tabindex=0 onkeydown="ariaExpanded = event.key === 'ArrowRight'">Files</div>""")
    for verb, is_open in [("expand", True), ("collapse", False)]:
        for label in ["Shipping", "Returns", "Files"] * 2:
            await act(session, verb, label)
        view = await seen(session)
        assert [words in view for words in ("By sea", "In a month", "Files (expanded)")] == [is_open] * 3


async def test_an_option_is_named_whole(visit):
    session = await visit("""<select aria-label=State onchange="chosen = value"><option>Texas<option>West Virginia<option>A-</select>
      <input role=combobox aria-label=City id=city><ul role=listbox id=list></ul><script>
      city.oninput = () => list.innerHTML = city.value && `<li role=option><b>${city.value}</b> Beach`;
      list.onclick = () => chosen = "city"</script>""")
    for label, option in [("State", "Virginia"), ("State", "A"), ("City", "Virginia")]:
        with pytest.raises(ActionError, match=f'no option "{option}"'):
            await act(session, "select", label, option)
    assert await session.evaluate("[window.chosen, city.value]") == [None, ""]


async def test_a_menu_of_several_choices_is_closed_so_that_it_saves(visit):
    session = await visit("""<button onclick="menu.hidden = false">Labels</button><div role=menu id=menu hidden>
      <div role=menuitemcheckbox aria-checked=true>bug</div><div role=menuitemcheckbox>docs<p>About the manual</div></div><script>
      menu.onclick = ({ target }) => { const item = target.closest("[role]"); item.ariaChecked = item.ariaChecked !== "true" };
      onkeydown = () => {
        menu.hidden = true;
        saved = [...menu.querySelectorAll("[aria-checked=true]")].map(item => item.firstChild.data);
      }</script>""")
    await act(session, "select", "Labels", "bug | docs")
    assert await session.evaluate("saved") == ["bug", "docs"]
    await act(session, "deselect", "Labels", "bug")
    assert await session.evaluate("saved") == ["docs"]


async def test_dragging_above_and_below_in_a_list_that_sorts_as_the_mouse_moves(visit):
    session = await visit("""<style>li {padding:12px;cursor:move;user-select:none}</style>
      <ul id=list><li>Ann<li>Bob<li>Cy<li>Di</ul><script>
      let held;
      list.onmousedown = ({ target }) => held = target;
      onmouseup = () => held = null;
      list.onmousemove = ({ target }) => {
        if (!held || held === target || target === list) return;
        held.offsetTop < target.offsetTop ? target.after(held) : target.before(held);
      }</script>""")
    for verb, item, neighbour, order in [
        ("drag_above", "Di", "Bob", "AnnDiBobCy"),
        ("drag_above", "Ann", "Cy", "DiBobAnnCy"),
        ("drag_below", "Cy", "Di", "DiCyBobAnn"),
    ]:
        await act(session, verb, item, neighbour)
        assert await session.evaluate("list.textContent") == order
    await session.evaluate("list.onmousemove = null")
    with pytest.raises(UnconfirmedAction, match="not just below"):
        await act(session, "drag_below", "Di", "Ann")


async def test_scrolling_moves_the_dialog_in_front_to_its_real_bottom(visit, monkeypatch):
    session = await visit("""<p style="height:3000px">Page</p><dialog id=box><div id=pane style="height:200px;overflow:auto"></div></dialog><script>
      last = 3;
      const more = () => pane.children.length < last && pane.insertAdjacentHTML("beforeend", "<p style='height:300px'>Part");
      pane.onscroll = () => pane.scrollTop + 210 > pane.scrollHeight && setTimeout(more, 20);
      more();
      box.showModal()</script>""")
    await act(session, "scroll", text="bottom")
    state = "[scrollY, pane.children.length, pane.scrollHeight - pane.scrollTop]"
    assert await session.evaluate(state) == [0, 3, 200]
    await act(session, "scroll", text="top")
    assert await act(session, "scroll", text="top") == scrolling.AT_END
    await session.evaluate("last = Infinity")
    monkeypatch.setattr(scrolling, "MAX_LOADS", 2)
    assert "more keeps loading" in await act(session, "scroll", text="bottom")


async def test_waiting_for_words_to_come_and_to_go(visit, monkeypatch):
    session = await visit("<p id=out>Exporting</p>")
    await session.evaluate("void setTimeout(() => out.textContent = 'Export failed', 1100)")
    await act(session, "wait_gone", text="Exporting")
    monkeypatch.setattr(navigation, "WAIT_SECONDS", 0)
    await act(session, "wait_for", text="export failed")
    for verb, text in [("wait_for", "Export complete"), ("wait_gone", "Export failed")]:
        with pytest.raises(ActionError, match="did not"):
            await act(session, verb, text=text)


async def test_going_forward_and_a_reload_that_sends_no_form_again(visit, site):
    site.add("/next", "<form method=post><button>Pay</button></form>")
    session = await visit("<a href=/next>Next</a>")
    await act(session, "click", "Next")
    await act(session, "back")
    await act(session, "forward")
    await act(session, "click", "Pay")
    await act(session, "reload")
    assert [request.method for request in site.received if request.path == "/next"][-2:] == ["POST", "GET"]


async def test_the_console_keeps_errors_and_failed_requests_until_it_is_drained(visit, site):
    site.add("/broken", Reply("", 500))
    session = await visit(
        """<button onclick="console.log('fine'); console.error('x'.repeat(999)); fetch('/broken'); missing()">Go</button>"""
    )
    with pytest.raises(UnconfirmedAction, match="HTTP 500"):
        await act(session, "click", "Go")
    problems = []
    await until(lambda: problems.extend(session.log.drain()) or len(problems) >= 3)
    assert dict(problem.rpartition(" (")[0].split(": ", 1) for problem in problems) == {
        "console": "x" * 300,
        "exception": "ReferenceError: missing is not defined",
        "request": "GET HTTP 500",
    }
    assert session.log.drain() == []
