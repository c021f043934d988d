"""Pages that move, cover their controls, load late or never rest."""

# ruff: noqa: E501 - the pages are written inline

import threading
import time

import pytest

from tests.servers import Reply, ref_of
from tests.webagent.browsing import act, perform, seen
from webagent.browser.events import settle
from webagent.errors import ActionError
from webagent.targets.actions import Action

pytestmark = pytest.mark.usefixtures("impatient")

BUY = "<button id=buy onclick='chosen=1'>Buy</button>"
DRAW = """<ul id=list></ul><script>
  draw = names => list.innerHTML = names.map(name => `<li>${name} <button onclick="chosen='${name}'">Delete</button>`).join("");
  draw(["Ann", "Bob"])</script>"""


def late(page, seconds=0.8):
    return lambda _: time.sleep(seconds) or page


@pytest.fixture
def never():
    """A page that is answered only when the test is over."""
    over = threading.Event()
    yield lambda _: over.wait() and ""
    over.set()


async def click_after(session, label, script):
    ref = ref_of(label, await seen(session))
    await session.evaluate(script)
    await perform(session, Action("click", ref))


async def test_a_stale_ref_is_an_error_and_never_a_click_on_something_else(visit):
    session = await visit(DRAW)
    for names in (["Ann", "Bob"], ["Bob", "Ann"], ["Cy", "Ann"]):
        with pytest.raises(ActionError, match="no longer on the page"):
            await click_after(session, "Delete", f"draw({names})")
    assert await session.evaluate("window.chosen") is None


async def test_a_page_that_redraws_itself_after_every_look_can_still_be_used(visit):
    session = await visit(DRAW)
    with pytest.raises(ActionError, match="no longer on the page"):
        await click_after(session, "Delete", "draw(['Ann', 'Bob'])")
    await click_after(session, "Delete", "draw(['Ann', 'Bob'])")
    assert await session.evaluate("chosen") == "Ann"


async def test_a_ref_does_not_outlive_its_document(visit, site):
    session = await visit(BUY)
    ref = ref_of("Buy", await seen(session))
    await session.page.reload()
    with pytest.raises(ActionError, match="no longer on the page"):
        await perform(session, Action("click", ref))
    assert ref_of("Buy", await seen(session)) != ref


@pytest.mark.parametrize(
    "cover",
    [
        "<div style='position:fixed;inset:0'><p>We use cookies <i hidden>psst</i><button>Accept</button></div>",
        "<div style='position:fixed;inset:0'></div><div role=dialog style='position:fixed;bottom:0'>We use cookies</div>",
        "<dialog id=box>We use cookies</dialog><script>box.showModal()</script>",
    ],
)
async def test_what_covers_the_target_is_named_and_nothing_is_clicked_or_typed(visit, cover):
    session = await visit(
        f"{BUY}<input aria-label=Name id=field>{cover}<script>onclick = () => chosen = 2</script>"
    )
    for verb, label in [("click", "Buy"), ("type", "Name")]:
        with pytest.raises(ActionError, match=r'covered by "We use cookies( Accept)?"'):
            await act(session, verb, label, text="Ada")
    assert await session.evaluate("[window.chosen, field.value]") == [None, ""]


async def test_a_banner_over_a_frame_covers_what_is_in_it(visit, site):
    inner = site.add("/inner", BUY)
    session = await visit(f"<iframe src={inner}></iframe><div style='position:fixed;inset:0'>Subscribe</div>")
    with pytest.raises(ActionError, match='covered by "Subscribe"'):
        await act(session, "click", "Buy")


@pytest.mark.parametrize(
    "page",
    [
        f"<div style='height:650px'></div>{BUY}<div style='height:900px'></div><p style='position:fixed;inset:45% 0 0'>Cookies",
        f"{BUY}<div style='position:fixed;left:0;top:0;width:38px;height:99px'></div>",
        f"<div style='height:99px;overflow:auto'><div style='height:3000px'></div>{BUY}</div>",
        f"<div style='width:99px;overflow:hidden;white-space:nowrap'>{'slide ' * 99}{BUY}</div>",
    ],
    ids=["under a banner", "partly covered", "in a scroll area", "in a carousel"],
)
async def test_a_target_that_a_person_could_reach_is_clicked(visit, page):
    session = await visit(page)
    await act(session, "click", "Buy")
    assert await session.evaluate("chosen") == 1


async def test_a_click_that_would_land_on_what_pops_up_under_the_mouse_is_held_back(visit):
    session = await visit(f"""{BUY}<div id=ad hidden onclick="chosen='ad'" style="position:fixed;inset:0">Offer</div>
      <script>buy.onmouseover = () => ad.hidden = false</script>""")
    with pytest.raises(ActionError, match='covered by "Offer"'):
        await act(session, "click", "Buy")
    assert await session.evaluate("window.chosen") is None


async def test_a_click_is_made_again_when_its_target_moves_between_press_and_release(visit):
    session = await visit("""<input aria-label=Email onblur="hint.hidden = false">
      <p id=hint hidden style="height:60px">We will write to you</p>
      <div><button onclick="clicks++">Send</button></div><script>clicks = 0</script>""")
    await act(session, "type", "Email", "ada@example.com")
    await act(session, "click", "Send")
    assert await session.evaluate("clicks") == 1


@pytest.mark.parametrize(
    "page",
    [
        "<button onmousedown='presses++; this.style.marginTop = `99px`'>Go</button>",
        "<button onmousedown='presses++' onfocus='this.hidden = true'>Go</button>",
        "<input aria-label=Go onmousedown='presses++' onfocus='this.style.marginTop = `99px`'>",
    ],
    ids=["moves itself", "hides", "a field that moves on focus"],
)
async def test_a_press_that_has_had_its_effect_is_not_repeated(visit, page):
    session = await visit(f"{page}<script>presses = 0</script>")
    await act(session, "click", "Go")
    assert await session.evaluate("presses") == 1


async def test_infinite_scroll(visit, site):
    site.add("/more", late("<p style='height:2000px'>Second batch", 0.3))
    session = await visit("""<p style="height:3000px">First batch</p><div id=end>.</div><script>
      new IntersectionObserver(async ([{isIntersecting}], watcher) => { if (!isIntersecting) return;
        watcher.disconnect();
        end.insertAdjacentHTML("beforebegin", await (await fetch("/more")).text()) }).observe(end)</script>""")
    assert "Second batch" not in await seen(session)
    await act(session, "scroll")
    assert "Second batch" in await seen(session)
    await act(session, "scroll")
    assert await act(session, "scroll") == "it scrolls no further"


async def test_an_inner_area_is_read_whole_and_scrolled_when_the_page_cannot_be(visit):
    session = await visit(
        """<div id=terms style="height:200px;overflow:auto"><p style="height:900px">Start<p>End</div>"""
    )
    view = await seen(session)
    assert "scrolled 0%" in view and "End" in view
    await act(session, "scroll")
    assert await session.evaluate("terms.scrollHeight - terms.scrollTop") == 200


@pytest.mark.parametrize(
    "handler",
    [
        "history.pushState(0, '', '/next'); setTimeout(() => out.textContent = 'Arrived', 300)",
        "fetch('/late').then(reply => reply.text()).then(text => out.innerHTML = text)",
        "fetch('/late?first').then(() => setTimeout(async () => out.innerHTML = await (await fetch('/late')).text(), 200))",
        "location = '/late'",
        "setTimeout(() => location = '/late', 300)",
        "document.forms[0].submit()",
        "out.innerHTML = '<iframe src=/late></iframe>'",
        "out.textContent = 'Arrived'; out.animate({opacity: [0, 0, 1]}, 500)",
    ],
)
async def test_what_a_click_sets_off_is_in_the_next_view(visit, site, handler):
    site.add("/late", late("<p>Arrived", 0.5))
    session = await visit(
        f'<form action=/late></form><button onclick="{handler}">Go</button><div id=out></div>'
    )
    await act(session, "click", "Go")
    assert "Arrived" in await seen(session)


async def test_a_page_that_fetches_its_content_is_read_once_that_has_come(visit, site):
    site.add("/late", late("Arrived"))
    session = await visit(
        "<body><script>fetch('/late').then(r => r.text()).then(t => document.body.append(t))</script>"
    )
    assert "Arrived" in await seen(session)


async def test_wait_ends_when_the_page_changes(visit):
    session = await visit("<button onclick=\"setTimeout(() => this.after('Arrived'), 1500)\">Go</button>")
    await act(session, "click", "Go")
    await act(session, "wait")
    assert "Arrived" in await seen(session)


@pytest.mark.parametrize(
    "habit",
    [
        "fetch('/never')",
        # A first request that came during the click could not be told from its effect.
        "ask = () => fetch('/never?at=' + Date.now()); ask(); setInterval(ask, 300)",
        "(function poll() { fetch('/ping?at=' + Date.now()).then(() => setTimeout(poll, 50)) })()",
        "(function tick() { clock.textContent = Date.now(); setTimeout(tick, 20) })()",
        "(function draw() { clock.append(document.createElement('i')); requestAnimationFrame(draw) })()",
        "clock.animate({opacity: [0, 1]}, {duration: 300, iterations: Infinity})",
    ],
)
async def test_a_page_that_never_rests_does_not_hold_up_an_action(visit, site, never, monkeypatch, habit):
    site.add("/never", never)
    site.add("/ping", Reply("", 204))
    monkeypatch.setattr(settle, "LOAD_SECONDS", 0.5)
    monkeypatch.setattr(settle, "ACTION_SECONDS", 1000)  # waiting this out would be taken for a hung tab
    session = await visit(f"{BUY}<p id=clock>0</p><script>{habit}</script>")
    await act(session, "click", "Buy")
    assert await session.evaluate("chosen") == 1


@pytest.mark.parametrize("host", ["127.0.0.1", "localhost"])
async def test_a_frame_that_never_loads_does_not_hang_the_page(visit, other_site, never, monkeypatch, host):
    monkeypatch.setattr(settle, "LOAD_SECONDS", 0.5)
    session = await visit(
        f"<iframe src={other_site.add('/', never).replace('127.0.0.1', host)}></iframe>{BUY}"
    )
    await act(session, "click", "Buy")
    assert await session.evaluate("chosen") == 1
