"""Playwright's ARIA snapshot as an oracle, on pages that are not ours."""

from collections import Counter

import pytest

from benchmarks.aria import SAME, compare
from tests.servers import Reply
from tests.webagent.apps.django_admin import PASSWORD, USER
from tests.webagent.browser.test_components import BUNDLE
from webagent.page.tree import Node

SKIP_LINK = ("link", "Skip to main content", "out of a person's sight")


async def differences(session, at_least):
    findings, _ = await compare(session)
    assert Counter(finding.reason for finding in findings)[SAME] >= at_least
    return {(finding.role, finding.name, finding.reason) for finding in findings if finding.reason != SAME}


async def test_djangos_admin(browser, admin):
    async with browser.session(admin.url) as session:
        await session.page.fill("[name=username]", USER)
        await session.page.fill("[name=password]", PASSWORD)
        await session.page.click("[type=submit]")
        await session.page.wait_for_selector("#user-tools")
        await session.open(f"{admin.url}library/book/")
        assert await differences(session, at_least=40) == {SKIP_LINK}
        await session.open(f"{admin.url}library/book/1/change/")
        assert await differences(session, at_least=20) == {
            SKIP_LINK,
            ("combobox", "", "offered as the control in or round it"),  # the select that select2 hides
            ("combobox", "", "offered; the snapshot gives no name"),  # and the widget that stands in for it
        }


@pytest.mark.skipif(not BUNDLE.exists(), reason="the React page is not built")
async def test_react_components(visit, site):
    site.add("/app.js", Reply(BUNDLE.read_bytes(), headers={"Content-Type": "text/javascript"}))
    session = await visit("<!doctype html><div id=root></div><script src=/app.js></script>")
    assert await differences(session, at_least=8) == set()


async def test_a_control_inside_a_field_keeps_its_ref_and_the_oracle_would_notice_otherwise(
    visit, monkeypatch
):
    session = await visit("<div role=textbox aria-label=To><button>Remove Ada</button></div>")
    assert await differences(session, at_least=2) == set()
    monkeypatch.setattr(Node, "below", lambda _: iter(()))
    assert await differences(session, at_least=1) == {("button", "Remove Ada", "no ref of its own")}


async def test_links_hidden_in_a_single_pixel_are_not_missing(visit):
    session = await visit("<p style='width:1px;height:1px;overflow:hidden'><a href=/a>Pills</a></p>")
    assert await differences(session, at_least=0) == {("link", "Pills", "out of a person's sight")}
