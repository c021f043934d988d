"""The first view of a long page, and the ways on from it."""

import gc
import re

import pytest

from benchmarks.saved_html import parse_html
from readagent.files import MAX_BYTES
from readagent.loop import Request
from readagent.settings import Settings
from tests.readagent.texts import covering
from tests.servers import choose
from webagent.agent.looking import decide, look_at
from webagent.agent.verbs import VERBS
from webagent.page.chunks import Chunk
from webagent.page.layout import lay_out
from webagent.reading.brief import Brief
from webagent.reading.look import web_engine
from webagent.targets.actions import PastAction

STORIES = "".join(f"<p><a href=/{n}>Story {n}</a> is about digging bed {n}</p>" for n in range(400))
CLICK = {"click": VERBS["click"]}


class OneLineEach:
    async def paginate(self, source, limit):
        return [Chunk.of([line]) for line in source.lines]


async def look_at_html(html, task="Open story 7", before=None, performed=(), **settings):
    engine = web_engine(Settings(**{"encoder": "none", "cache": False, **settings}))
    return await look_at(engine, lay_out(parse_html(html)), Brief(task, performed=performed), before)


async def opened(*arguments, **options):
    view = await (await look_at_html(*arguments, **options)).view()
    assert not view.complete
    return "\n".join(entry.page.text for entry in view.pages)


@pytest.mark.parametrize(
    "urgent",
    ["<div role=dialog aria-modal=true>Mind the gap</div>", "<div role=alert>Mind the gap</div>"],
    ids=["modal", "error"],
)
async def test_what_is_urgent_is_pinned(urgent):
    assert "Mind the gap" not in await opened(f"{STORIES}<div>Mind the gap</div>")
    assert "Mind the gap" in await opened(STORIES + urgent)


async def test_what_just_changed_is_pinned_but_leaves_room_for_the_task():
    before = (await look_at_html(STORIES)).layout
    assert "Saved at last" in await opened(f"{STORIES}<p>Saved at last", before=before)
    flood = STORIES + STORIES.replace("Story", "Tale")
    assert "Story 7]" in await opened(flood, before=before)


async def test_a_closed_menu_lends_its_labels_to_its_opener_and_stays_hidden():
    menu = "<div><button>More</button><ul hidden><li><a href=/>Refund policy</a></ul></div>"
    text = await opened(STORIES + menu, "Read the refund policy")
    assert "button: More] (1 match inside)" in text
    assert "Refund" not in text


async def test_the_chunk_with_the_wanted_option_is_opened():
    options = "".join(f"<option>Town {n}" for n in range(900))
    assert "Zanzibar" in await opened(
        f"<select>{options}<option>Zanzibar</select>{STORIES}", "Fly to Zanzibar"
    )


async def test_meaning_finds_a_link_that_shares_no_word():
    page = f"{STORIES[:3000]}<p><a href=/j>Careers</a></p>{STORIES[3000:6000].partition('<p>')[2]}"
    look = await look_at_html(page, "I am hoping to get a job here", encoder=Settings().encoder, budget=400)
    if look.engine.embed is None:
        pytest.skip("the encoder cannot be downloaded")
    assert "Careers]" in (await look.view()).pages[0].page.text


async def test_a_control_that_was_just_used_gives_way():
    html = "<a href=/1>Hotels</a> <a href=/2>Paris</a>"
    for used, following in (("Hotels", "e2"), ("Paris", "e1")):
        look = await look_at_html(html, "Find hotels in Paris for two", performed=[PastAction(used)])
        assert (await decide(look)).response.action.ref == following


@pytest.mark.parametrize("budget", [300, 2000])
async def test_every_chunk_is_reached_through_the_ids_that_views_show(budget):
    look = await look_at_html(STORIES * 3, budget=budget)
    for leaf in look.memory.leaves[::97]:
        view = await look.view()
        for _ in range(len(look.memory.leaves).bit_length()):
            if leaf not in view.pages:
                look.loop.grant(view, Request([covering(leaf.first, view.context)]))
        assert leaf.page.text in view.context


async def test_the_options_of_a_select_yield_to_the_rows_that_the_task_is_about():
    options = "".join(f"<option>Story shelf number {n + 500}" for n in range(200))
    text = await opened(f"<select aria-label=Shelf>{options}</select>{STORIES}", "Which story digs?")
    assert "more options of" not in text


async def test_a_control_with_no_words_is_not_opened_alone():
    page = f"{STORIES}<aside><button>«</button></aside>"
    look = await look_at_html(page, "Go on", paginator=OneLineEach())
    assert "«" not in "".join(leaf.page.text for leaf in (await look.view()).pages)


@pytest.mark.parametrize("lookup", ["bm25", "truncate", "full"])
async def test_a_prompt_explains_no_mark_that_its_view_lacks(chat, lookup):
    chat.script = [{"action": "click", "ref": "e1"}]
    engine = web_engine(Settings(**chat.options, encoder="none", lookup=lookup))
    await decide(await look_at(engine, lay_out(parse_html(STORIES)), Brief("Open story 7", verbs=CLICK)))
    assert not re.search("gist|matches inside|bare", chat.prompts[0])


async def test_one_look_up_is_enough_for_a_row_that_its_gist_names(chat):
    fruits = [f"{kind}{colour}" for kind in ("Plum", "Pear", "Fig", "Lime") for colour in "abcdefghijklmno"]
    rows = "".join(
        f"<tr><td>Support<td>Bug<td><a href=/>{name} jam</a><td>New<td>Normal<td><button>Actions</button>"
        for name in fruits
    )
    chat.script = [
        lambda prompt: {"open": re.findall(r"<gist ([\d-]+)> .*Figk jam", prompt)},
        choose("click", "Figk jam"),
    ]
    engine = web_engine(Settings(**chat.options, encoder="none", lookup="parallel", budget=1000))
    look = await look_at(engine, lay_out(parse_html(f"<table>{rows}</table>")), Brief("Open it", verbs=CLICK))
    action = (await decide(look)).response.action
    assert (look.layout.controls[action.ref].label, len(chat.prompts)) == ("Figk jam", 2)
    assert all(f"{name} jam" in chat.prompts[0] for name in fruits)


async def test_a_search_opens_what_it_names():
    look = await look_at_html(STORIES)
    view = await look.view()
    assert "Story 333]" not in view.context
    look.loop.grant(view, Request(search="story 333"))
    assert "Story 333]" in view.context
    assert gc.isenabled()


@pytest.mark.parametrize("html", ["<p>", "<p>Only words", "<button></button>", "<select></select>"])
async def test_a_page_with_nothing_to_choose_leaves_it_unsure(html):
    assert not (await decide(await look_at_html(html, "Open the basket"))).response.sure


def test_a_saved_page_past_the_size_limit_is_refused(command, tmp_path):
    (tmp_path / "huge.html").write_bytes(b"<p>" * (MAX_BYTES // 3 + 1))
    done = command("look", tmp_path / "huge.html", "--encoder", "none")
    assert (done.returncode, "larger than the limit" in done.stderr) == (2, True)
