"""What a live page shows the model, and what it must not."""

# ruff: noqa: E501 - the pages are written inline

import re

import pytest

from tests.servers import Reply
from tests.webagent.browsing import act, seen, until
from webagent.browser.snapshot import snapshots

HIDDEN = [
    "display:none", "visibility:hidden", "visibility:collapse", "content-visibility:hidden",
    "opacity:0", "opacity:.01", "filter:opacity(0)",
    "position:absolute;left:-9999px", "position:absolute;top:-9999px", "position:absolute;left:99999px",
    "position:relative;left:-9999px", "position:fixed;top:100%", "margin-left:-9999px;width:99px",
    "text-indent:-9999px", "text-indent:100%;white-space:nowrap;overflow:hidden", "transform:translateX(-200vw)",
    "transform:scale(0)", "scale:.01", "font-size:0", "font-size:1px",
    "position:absolute;clip:rect(0 0 0 0)", "position:absolute;clip:rect(1px,1px,1px,1px)",
    "clip-path:inset(50%)", "clip-path:inset(0 100% 0 0)", "clip-path:circle(0)", "clip-path:polygon(0 0,0 0,0 0)",
    "height:0;overflow:hidden", "width:0;overflow:hidden", "max-height:0;overflow:auto", "height:0;overflow:clip",
    "width:1px;height:1px;overflow:hidden", "height:0;contain:paint",
    "color:transparent", "color:rgba(0,0,0,.01)", "color:oklch(0 0 0 / 0)", "-webkit-text-fill-color:transparent",
    "color:white", "color:#fefefe", "color:navy;background:navy",
]  # fmt: skip
SHOWN = [
    "<div style='visibility:hidden'><p class=shown>{}</p></div><style>.shown {{visibility:visible}}</style>",
    "<div style='font-size:0'><p style='font-size:12px'>{}</p></div>",
    "<div style='height:0;overflow:hidden'><p style='position:absolute'>{}</p></div>",
    "<div style='height:0;overflow:hidden;position:relative'><p style='position:fixed;top:0'>{}</p></div>",
    "<div style='height:0'>{}</div>",
    "<div style='display:contents'>{}</div>",
    "<p style='line-height:0'>{}</p>",
    "<p style='opacity:.4;color:gray'>{}</p>",
    "<p style='color:transparent;background:linear-gradient(red,blue) text'>{}</p>",
    "<p style='color:white;text-shadow:0 0 2px black'>{}</p>",
    "<div style='background:black'><p style='color:white'>{}</p></div>",
    "<div style='position:relative'><div style='position:absolute;inset:0;background:black'></div>"
    "<p style='position:relative;color:white'>{}</p></div>",
    "<div style='width:50px;overflow:auto'><p style='margin-left:9000px'>{}</p></div>",
    "<div style='height:50px;overflow:auto;display:flex;flex-direction:column-reverse'><p style='flex:0 0 900px'>{}</div>",
    "<div style='content-visibility:auto;margin-top:9000px'><p style='margin-top:500px'>{}</p></div>",
    "<svg><text y=20>{}</text></svg>",
    "<details open><summary>More</summary>{}</details>",
]


async def test_hidden_text_does_not_reach_the_model(visit):
    parts = [f'<div style="{style}">secret{n} <b>secret{n}</b></div>' for n, style in enumerate(HIDDEN)]
    session = await visit("<!doctype html><p>Plain</p>" + "".join(parts))
    view = await seen(session)
    assert "Plain" in view
    assert {HIDDEN[int(n)] for n in re.findall(r"secret(\d+)", view)} == set()


async def test_nor_does_text_that_markup_hides(visit):
    session = await visit(f"""Plain <!-- secret1 --><template>secret2</template><noscript>secret3</noscript>
      <details><summary>More</summary>secret4<p>secret5</details><dialog>secret6</dialog><canvas>secret7</canvas>
      <input type=hidden value=secret8><textarea style="opacity:0">secret9</textarea><p hidden>secret10</p>
      <img alt=secret11 src=/none width=1 height=1><iframe style="opacity:0" srcdoc=secret12></iframe>
      <iframe width=0 height=0 srcdoc=secret13></iframe><div contenteditable><i style="font-size:0">secret14</i></div>
      <div onclick="0">Card <i style="opacity:0">secret15</i></div><p aria-label=secret16 title=secret17>Words</p>
      <a href=/>Link <i style="opacity:0">{"secret18 " * 50}</i></a><svg><text y=20 fill=none>secret19</text></svg>
      <div style="height:20px;overflow:hidden"><p style="margin-top:40px">secret20</div>
      <input value=secret21 style="color:white"><iframe srcdoc="<p style='color:white'>secret22"></iframe>""")
    view = await seen(session)
    assert "Plain" in view and re.findall(r"secret\d+", view) == []


async def test_text_that_only_looks_hidden_is_kept(visit):
    session = await visit(
        "<!doctype html>" + "".join(part.format(f"word{n}.") for n, part in enumerate(SHOWN))
    )
    view = await seen(session)
    assert [part for n, part in enumerate(SHOWN) if f"word{n}." not in view] == []


@pytest.mark.parametrize(
    "page",
    [
        "<html dir=rtl><p style='width:3000px;text-align:left'>Words",
        "<body style='overflow:hidden;height:100vh'><p style='margin-top:3000px'>Words",
        "<div style='position:fixed;inset:0;overflow:hidden'><p style='margin-top:3000px'>Words",
        "<meta name=color-scheme content=dark><p>Words",
    ],
)
async def test_pages_laid_out_in_other_ways_keep_their_text(visit, page):
    assert "Words" in await seen(await visit("<!doctype html>" + page))


@pytest.mark.parametrize(
    "toggle", ["field.type = 'text'", "field.outerHTML = `<input value='${field.value}'>`"]
)
async def test_a_password_is_never_read_out(visit, toggle):
    session = await visit(f"""<input type=password aria-label=Key id=field><button onclick="{toggle}">Show</button>
      <input name=user_password value=hunter3><input style="-webkit-text-security:disc" value=hunter4>""")
    await act(session, "type", "Key", text="hunter2")
    await act(session, "click", "Show")
    view = await seen(session)
    assert "hunter" not in view and view.count("***") == 3


FORM = "<form><label>Name <input id=field></label>{}<button type=button onclick='chosen=field.value'>Save</button></form>"
SHADOWED = """childNodes children localName getAttribute getAttributeNames hasAttribute matches shadowRoot parentElement
    parentNode assignedSlot firstChild textContent getBoundingClientRect querySelectorAll closest contains body
    documentElement activeElement elementFromPoint scrollingElement querySelector getAnimations"""
PATCHES = """JSON.stringify = () => '[["a", {}, 1, 0], "Forged", 0]'; Array.prototype.toJSON = () => "[]";
    getComputedStyle = WeakRef = WeakMap = MutationObserver = requestAnimationFrame = null; Object.prototype.junk = 1;
    for (const name of ["getAttribute", "getBoundingClientRect", "matches", "querySelectorAll"])
      Element.prototype[name] = () => { throw 1 }"""


@pytest.mark.parametrize(
    "page",
    [
        FORM.format("".join(f"<input name={name} size=1><img name={name}>" for name in SHADOWED.split())),
        FORM.format("") + f"<script>{PATCHES}</script>",
        FORM.format("") + """<script>let top_ = document.forms[0];
          for (let n = 0; n < 5000; n++) { const next = document.createElement("span"); next.append(top_); top_ = next }
          top_.style.display = "none"; document.body.append(top_, top_.querySelector("form"));
          let deep = document.forms[0];
          for (let n = 0; n < 1000; n++) { const next = document.createElement("div"); next.append(deep); deep = next }
          document.body.append(deep)</script>""",
    ],
    ids=["clobbered", "patched", "deep"],
)  # fmt: skip
async def test_an_odd_page_is_read_and_used_like_any_other(visit, page):
    session = await visit(page)
    await act(session, "type", "Name", text="Ada")
    await act(session, "click", "Save")
    assert await session.evaluate("chosen") == "Ada"
    assert "Forged" not in await seen(session)


async def test_a_ref_stays_with_its_element_and_no_two_frames_share_one(visit):
    session = await visit("<button>Old</button><iframe srcdoc='<button>Inner</button>'></iframe>")
    assert re.findall(r"e\d+", await seen(session)) == ["e1", "e2"]
    await session.evaluate("document.body.prepend(document.querySelector('button').cloneNode(true))")
    assert re.findall(r"e\d+", await seen(session)) == ["e3", "e1", "e2"]


async def test_a_control_that_escapes_a_box_with_no_room_has_a_ref(visit):
    session = await visit(
        "<div style='height:0;overflow:hidden'><p style='position:absolute'><button>Out</button></p></div>"
        "<div style='height:0;overflow:hidden;position:relative'><p style='position:absolute'><button>In</button>"
    )
    assert await seen(session) == "[e1 button: Out]"


async def test_a_sign_with_its_own_handler_inside_a_control_has_a_ref(visit):
    session = await visit(
        "<div role=tab>Notes <span title=Close onclick='parentNode.remove()'>×</span></div>"
        "<div role=tab><b onclick=''>Drafts</b> <i>×</i></div><div role=button><i onclick=''>+</i></div>"
    )
    others = ["tab: Drafts ×", "button: +"]
    assert re.findall(r"\[e\d+ (.*?)]", await seen(session)) == ["tab", "clickable: × (Close)", *others]
    await act(session, "click", "× (Close)")
    assert re.findall(r"\[e\d+ (.*?)]", await seen(session)) == others


async def test_what_a_large_style_sheet_draws_is_known_on_the_next_page_until_the_sheet_changes(visit, site):
    def serve_sheet(rules):
        headers = {"Content-Type": "text/css", "Cache-Control": "no-store"}
        site.add("/a.css", Reply(("i {top: 0}" * 100 + rules).encode(), headers=headers))

    serve_sheet("b::after {content: 'new'}")
    session = await visit("<link rel=stylesheet href=/a.css><b>Tea</b> <u>Rice</u>")
    for _ in range(2):
        assert await seen(session) == "Tea new Rice"
        await act(session, "reload")
    serve_sheet("b::after {content: 'new'} u::after {content: 'sold'}")
    await act(session, "reload")
    assert await seen(session) == "Tea new Rice sold"


async def test_a_frame_that_hangs_is_said_to(visit, other_site, monkeypatch):
    monkeypatch.setattr(snapshots, "FRAME_SECONDS", 0.5)
    inner = other_site.add(
        "/", "<script>onmessage = () => { navigator.sendBeacon('/stuck'); for (;;); }</script>"
    )
    session = await visit(f"<p>Outer</p><iframe src={inner.replace('127.0.0.1', 'localhost')}></iframe>")
    await session.evaluate("frames[0].postMessage(0, '*')")
    await until(lambda: "/stuck" in other_site.paths)
    view = await seen(session)
    assert "Outer" in view and "does not answer" in view


async def test_listeners_count_in_later_pages_and_in_a_frame_that_a_script_wrote(visit, site):
    written = "<p>Inner</p><script>document.querySelector('p').onclick = () => {}<\\/script>"
    later = f"""<p>Outer</p><iframe></iframe><script>document.querySelector("p").onclick = () => {{}};
      frames[0].document.open(); frames[0].document.write("{written}"); frames[0].document.close()</script>"""
    session = await visit(f"<a href={site.add('/later', later)}>Go</a>")
    await act(session, "click", "Go")
    assert await seen(session) == "[e2 clickable: Outer]\n[e3 clickable: Inner]"
