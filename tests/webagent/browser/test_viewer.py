"""PDF and Word files that a tab opens or downloads."""

import pytest
from pydantic import BaseModel

from tests.documents import SCAN, docx, lines, paragraph, pdf
from tests.servers import Reply
from tests.webagent.browsing import act, seen
from webagent import Settings, browse_async
from webagent.browser.launching.sources import as_url
from webagent.browser.settings import BrowserSettings

pytestmark = pytest.mark.usefixtures("shared_launch")

INVOICE = pdf(
    [
        (50, 200, "Invoice 17", 18),
        *lines(50, 240, "Item", "Oil", "Wicks"),
        *lines(300, 240, "Price", "120.00", "8.50"),
        (50, 320, "Total: 128.50"),
        (50, 360, "Your password is hunter2-hunter2"),
    ]
)
INLINE = {"Content-Type": "application/pdf", "Content-Security-Policy": "default-src 'none'"}
ATTACHED = {"Content-Type": "application/octet-stream", "Content-Disposition": "attachment"}


class Line(BaseModel):
    item: str
    price: float


async def test_checks_and_extraction_read_a_pdf_behind_a_login(site, monkeypatch, tmp_path):
    monkeypatch.setenv("PASSWORD", "hunter2-hunter2")
    site.add("/17", lambda got: Reply(INVOICE, headers=INLINE) if got.headers["Cookie"] else "Sign in")
    site.add("/17.pdf", Reply(INVOICE, headers=ATTACHED))
    links = "<a href=/17>View</a> <a href=/17.pdf>Save</a> <button>Archive</button>"
    url = site.add("/", Reply(links, headers={"Set-Cookie": "user=ann"}))
    browser = BrowserSettings(secret=("PASSWORD",))
    async with browse_async(url, Settings(encoder="none"), browser=browser, wait=0, out=tmp_path) as tab:
        await tab.do("Click View")
        await tab.expect(text="Total: 128.50", absent="Archive")
        await tab.expect(text="8.50", within="Wicks", absent="120.00")
        assert await tab.extract(list[Line]) == [Line(item="Oil", price=120), Line(item="Wicks", price=8.5)]
        assert "Your password is {{PASSWORD}}" in (await tab.look()).text
        await tab.do("Go back")
        await tab.do("Click Save")
        await tab.expect(download="17.pdf", text="Total: 128.50")
        assert await tab.extract({"total": "The total"}) == {"total": "128.50"}
        await tab.do("Click Archive")
        await tab.expect(absent="Total")


async def test_a_download_follows_the_page_even_from_a_dialog_and_with_no_folder(browser, site):
    site.add("/terms.docx", Reply(docx(paragraph("Notice is 30 days.")), headers=ATTACHED))
    page = "<dialog id=d><a href=/terms.docx>Terms</a></dialog><script>d.showModal()</script>"
    async with browser.session(site.add("/", page)) as session:
        await act(session, "click", "Terms")
        view = await seen(session)
        assert view.index("Terms") < view.index("Downloaded document terms.docx") < view.index("30 days")


async def test_a_pdf_that_the_page_made_or_that_is_a_file(browser, site, tmp_path):
    site.add("/bytes", Reply(INVOICE, headers=INLINE))
    make = "fetch('/bytes').then(r => r.blob()).then(b => window.open(window.URL.createObjectURL(b)))"
    async with browser.session(site.add("/", f'<button onclick="{make}">Print</button>')) as session:
        async with session.page.expect_popup():
            await act(session, "click", "Print")
        await session.settle()
        assert "Total: 128.50" in await seen(session)
        (path := tmp_path / "a b.pdf").write_bytes(pdf(lines(50, 300, "From disk")))
        await session.open(as_url(str(path)))
        assert "From disk" in await seen(session)


@pytest.mark.parametrize(
    ("method", "data", "note", "requests"),
    [("get", pdf(SCAN), "is scanned", 2), ("post", INVOICE, "is not sent twice", 1)],
    ids=["scanned", "posted"],
)
async def test_a_pdf_that_cannot_be_read_says_why(browser, site, method, data, note, requests):
    site.add("/a.pdf", Reply(data, headers=INLINE))
    form = f"<form method={method} action=/a.pdf><button>Print</button></form>"
    async with browser.session(site.add("/", form)) as session:
        await act(session, "click", "Print")
        assert note in await seen(session)
        assert (await session.snapshot()).text() == ""
    assert sum(request.path.startswith("/a.pdf") for request in site.received) == requests
