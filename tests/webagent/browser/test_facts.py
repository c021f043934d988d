"""What a snapshot tells besides text and controls: places, popups, and that there is more."""

# ruff: noqa: E501 - the pages are written inline

import pytest

from tests.servers import Reply
from tests.webagent.browsing import act, perform, seen
from webagent.browser.events import settle
from webagent.errors import ActionError
from webagent.page.tree import Box
from webagent.targets.actions import Action


def by_id(tree):
    return {node.attrs["id"]: node for node in tree.walk() if "id" in node.attrs}


async def test_boxes_are_in_the_pages_pixels_however_it_is_scrolled_and_framed(visit):
    session = await visit("""<!doctype html><style>* {position:absolute;margin:0;border:0;padding:0}</style>
      <button id=outer style="left:30px;top:2000px;width:80px;height:20px">Save</button>
      <iframe style="left:200px;top:900px" srcdoc="<a id=inner href=/ style='position:absolute;left:5px;top:7px;width:40px;height:10px'>In</a>"></iframe>""")
    await session.evaluate("scrollTo(0, 500)")
    tree = await session.snapshot()
    assert by_id(tree)["outer"].box == Box(30, 2000, 80, 20)
    assert by_id(tree)["inner"].box == Box(205, 907, 40, 10)
    assert tree.box.y == 500


async def test_popups_float_and_layout_does_not(visit):
    session = await visit("""<!doctype html><style>div {position:absolute}</style>
      <div id=bar style="position:fixed;inset:0 0 auto;z-index:99;background:white;box-shadow:0 1px 2px">Shop</div>
      <div id=row style="top:50px">A row of a virtual list</div>
      <div id=shadowed style="top:90px"><ul style="box-shadow:0 1px 4px"><li>Rename</ul></div>
      <div id=raised style="top:190px;z-index:1000;background:white"><a href=/>Rename</a></div>""")
    assert {id for id, node in by_id(await session.snapshot()).items() if ":floats" in node.attrs} == {
        "shadowed",
        "raised",
    }


async def test_lists_that_hold_more_than_is_rendered(visit):
    rows = "<div role=row style='height:30px'>Row</div>" * 12
    session = await visit(f"""<!doctype html><style>section {{height:100px;overflow:auto}}</style>
      <section id=whole>{rows}</section><section id=virtual><div style="height:9000px">{rows}</div></section>
      <section id=counted><div role=grid aria-rowcount=500>{rows}</div></section>
      <section id=listening onscroll=0><div>{rows}</div></section>
      <section id=watched><div>{rows}</div><hr id=end></section>
      <script>new IntersectionObserver(() => {{}}).observe(end)</script>""")
    tree = await session.snapshot()
    more = {id for id, node in by_id(tree).items() if ":more" in node.attrs}
    assert more == {"virtual", "counted", "listening", "watched"} and ":more" not in tree.attrs
    await session.evaluate("document.body.innerHTML = '<p>Post</p>'.repeat(99), onscroll = () => 0, 0")
    assert ":more" in (await session.snapshot()).attrs


async def test_plain_text_gets_a_ref_on_request_and_the_view_does_not(visit):
    session = await visit("""<table><tr><td id=cell><span>Ada Lovelace</span> <span>Ada</span></table>
      <script>onclick = event => chosen = event.target.textContent</script>""")
    stale = by_id(await session.snapshot())["cell"]
    ref = await session.snapshots.ref_for(by_id(await session.snapshot())["cell"], "Ada")
    assert "[e" not in await seen(session)
    await perform(session, Action("click", ref))
    assert await session.evaluate("chosen") == "Ada"
    with pytest.raises(ActionError, match="no longer"):
        await session.snapshots.ref_for(stale)


async def test_messages_that_came_and_went(visit, site):
    site.add(
        "/next",
        "<p role=status id=flash>Welcome back</p><script>setTimeout(() => flash.remove(), 700)</script>",
    )
    session = await visit("""<p id=old>Draft</p><ul id=list></ul><button onclick="save()">Save</button><a href=/next>Next</a><script>
      function show(parent, html) {
        parent.insertAdjacentHTML("beforeend", html);
        const added = parent.lastChild;
        setTimeout(() => added.remove(), 700);
      }
      function save() {
        old.className = "fading";
        show(document.body, "<div>Profile <b>saved</b><i style='opacity:0'>unseen</i></div>");
        show(document.body, "<div hidden>Failed</div>");
        show(list, "<li>Rolled back</li>");
      }</script>""")
    for _ in range(2):
        await act(session, "click", "Save")
        await session.page.wait_for_function("!list.firstChild")
        assert session.status.messages() == ["Profile saved"]
    await act(session, "click", "Next")
    assert session.status.messages() == ["Welcome back"]


async def test_a_page_that_cannot_be_judged_says_why(visit, site):
    session = await visit("""<button onclick="ariaBusy = !(ariaBusy === 'true')">Load</button>""")
    assert await session.status.problem() == ""
    await act(session, "click", "Load")
    assert await session.status.problem() == "the page is still loading"
    with pytest.raises(ActionError, match="HTTP 500"):
        await perform(session, Action("goto", text=site.add("/broken", Reply(b"Oops", status=500))))
    assert await session.status.problem() == "the server answered HTTP 500"


async def test_a_shared_worker_does_not_keep_the_page_loading(visit, site):
    script = site.add("/worker.js", Reply(b"onconnect = () => {}"))
    session = await visit(
        f"""<button onclick="window.worker = new SharedWorker('{script}')">Start</button>"""
    )
    await act(session, "click", "Start")
    assert await session.page.evaluate("worker instanceof SharedWorker")
    assert await session.status.problem() == ""


async def test_a_small_control_is_known_by_the_picture_drawn_over_its_words(visit):
    session = await visit("""<style>a {display:block;width:24px;height:24px;overflow:hidden}
      a::before {content:"";display:block;height:24px;background:url(/star.svg)}</style>
      <a id=keep href=/keep>Keep</a>""")
    assert by_id(await session.snapshot())["keep"].attrs[":icon"] == "star"


async def test_an_app_that_draws_itself_late_is_waited_for(visit, monkeypatch):
    monkeypatch.setattr(settle, "LOAD_SECONDS", 0.1)
    session = await visit("""<p>Loading…</p><script>
      setTimeout(() => document.body.innerHTML = "<button>Open</button>", 1200)</script>""")
    assert await seen(session) == "[e1 button: Open]"
