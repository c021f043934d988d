"""The run report and the chunk map, opened in a real browser."""

import html

import pytest

from tests.servers import choose

HOSTILE = "</pre></title><img src=x onerror=alert(1)><script>document.title='owned'</script>"
PLACED = "position:absolute;left:320px;top:180px;width:128px;height:72px"


async def fractions(page, selector):
    """Where an overlay lies on the picture that it is drawn over."""
    return await page.eval_on_selector(
        selector,
        """el => {
            const box = el.getBoundingClientRect();
            const all = el.parentNode.firstElementChild.getBoundingClientRect();
            return [(box.x - all.x) / all.width, (box.y - all.y) / all.height, box.width / all.width];
        }""",
    )


async def check_is_inert_and_fits(page):
    assert await page.locator("script, img:not([src^='data:']), link, iframe").count() == 0
    assert await page.evaluate("[...document.images].every(image => image.naturalWidth > 0)")
    for width in (1400, 360):
        await page.set_viewport_size({"width": width, "height": 700})
        assert await page.evaluate("document.documentElement.scrollWidth") <= width


@pytest.fixture
def report(command, site, chat, tmp_path):
    url = site.add("/", f"<p>{html.escape(HOSTILE)}</p><button style='{PLACED}'>Press</button>")
    chat.script = [
        choose("click", "Press", reason=HOSTILE),
        {"action": "done", "text": HOSTILE, "evidence": "Press"},
    ]
    assert command("run", HOSTILE, "--url", url, "--out", tmp_path / "run", *chat.flags).returncode == 0
    return (tmp_path / "run/report.html").rename(tmp_path / "alone.html")


async def test_the_run_report_shows_each_step_and_keeps_page_text_as_text(browser, chat, report):
    async with browser.session(report.as_uri()) as session:
        page = session.page
        assert await page.inner_text("h1") == HOSTILE
        assert await page.locator(".step pre").all_text_contents() == chat.prompts
        assert 'click button "Press"' in await page.inner_text("#step-1 h2")
        assert await page.locator("#step-1 .chunks .open").count() == 1
        assert await fractions(page, ".target") == pytest.approx([0.25, 0.25, 0.1], abs=0.01)
        await check_is_inert_and_fits(page)


@pytest.fixture
def mapped(command, site, tmp_path):
    """What `look` printed as it drew map.html."""
    parts = "".join(
        f"<section style='height:400px;width:640px;overflow:hidden'><h2 style='margin:0'>Part {n}</h2>"
        f"<p>{html.escape(HOSTILE)} {f'topic{n} ' * 15}</p></section>"
        for n in range(10)
    )
    url = site.add("/", f"<body style='margin:0'>{parts}")
    return command("look", url, "--task", "topic7", "--budget", 500, "--html", tmp_path / "map.html").stdout


async def test_the_chunk_map_draws_chunks_where_they_are(browser, mapped, tmp_path):
    async with browser.session((tmp_path / "map.html").as_uri()) as session:
        page = session.page
        assert (await page.text_content("pre")).strip() == mapped.strip()
        assert 0 < await page.locator(".chunk.open").count() < await page.locator(".chunk").count()
        assert await fractions(page, ".chunk.open[title*='Part 7']") == pytest.approx([0, 0.7, 0.5], abs=0.02)
        await check_is_inert_and_fits(page)
