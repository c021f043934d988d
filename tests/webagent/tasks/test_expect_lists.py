"""Checks of columns, order and states, and of what is only said on a button or further down a list."""

# ruff: noqa: E501 - the pages are written inline

import pytest

from tests.documents import pdf
from tests.servers import Reply
from tests.webagent.tasks.test_expect import found
from webagent import AsyncTab, browse_async
from webagent.agent.checks import virtual_lists
from webagent.agent.checks.order import out_of_order
from webagent.agent.expect import Expect
from webagent.errors import Stopped

PAGE = """<h1>Orders</h1><table><tr><th>Order<th>Status<th>Total ▲<th>Note<th>Paid<th>
<tr><td>A-17<td>Open<td>$9.50<td>Shipped late once<td><input type=checkbox checked><td><button>Mark as shipped</button>
<tr><td>A-9<td>Shipped<td>$1,200.00<td><td><input type=checkbox><td><button disabled>Cancel</button></table>
<h2>Tags</h2><ul><li>Émile<li>item 9<li>Item 10</ul>
<h2>More</h2><button role=tab aria-selected=true>Inbox (3)</button><button role=tab aria-selected=false>Sent</button>
<button aria-expanded=false>Show filters</button><button>Save</button>
<textarea readonly>Finished</textarea><input value=Draft><input type=password readonly value=sesame>"""


@pytest.mark.parametrize(
    "checks",
    [
        {"within": "A-17", "column": "Status", "value": "open", "absent": "Shipped"},
        {"within": "A-17", "column": "Paid", "value": "yes"},
        {"within": "A-9", "column": "Note", "value": ""},
        {"column": "Status", "text": "Shipped", "count": 1},
        {"column": "Total", "sorted": "ascending", "first": "$9.50"},
        {"within": "table", "first": "A-17", "last": "A-9", "sorted": "descending"},
        {"within": "Tags", "sorted": "ascending"},
        {"within": "A-9", "control": "Cancel", "state": "disabled"},
        {"control": "Inbox", "state": "selected"},
        {"control": "Sent", "state": "unselected"},
        {"control": "Show filters", "state": "collapsed"},
        {"text": ["Save", "Mark as shipped", "Inbox", "Finished"], "absent": ["Draft", "sesame"]},
    ],
    ids=str,
)
def test_what_holds(checks):
    assert found(PAGE, **checks) == []


@pytest.mark.parametrize(
    ("checks", "problem"),
    [
        ({"within": "A-17", "column": "Status", "text": "Shipped"}, 'does not say "Shipped"'),
        ({"column": "Status", "value": "Open"}, 'holds "Shipped", not "Open"'),
        ({"column": "State", "absent": "Open"}, 'no columns called "State"'),
        ({"column": "Total", "sorted": "descending"}, '"$9.50" comes before "$1,200.00"'),
        ({"within": "table", "first": "A-9"}, 'starts with "A-17'),
        ({"within": "A-9", "sorted": "ascending"}, "has no items"),
        ({"control": "Save", "state": "disabled"}, "is not disabled; it is enabled"),
        ({"control": "Save", "state": "collapsed"}, "is not collapsed"),
        ({"control": "Send", "state": "enabled"}, 'no controls called "Send"'),
        ({"text": "filters"}, "does not say"),
        ({"absent": "filters"}, 'says "filters"'),
        ({"absent": "Finished"}, 'says "Finished"'),
    ],
    ids=str,
)
def test_what_does_not_hold(checks, problem):
    [only] = found(PAGE, **checks)
    assert problem in only


def test_a_sentence_that_denies_the_words_does_not_say_them():
    failure = "Your changes couldn't be saved."
    assert found(f"<p>{failure}", text="Saved") and found("<p>Profile", [failure], text="Saved")
    assert found("<p>Your changes have been saved.", text="Saved") == []
    assert found("<p>Finished: no errors", absent="errors") == []
    assert found("<p>Could not delete Acme", absent="Acme")


@pytest.mark.parametrize(
    "texts",
    [
        ["-5", "2", "10"],
        ["12,50 €", "999,00 €", "2.750,00 €"],
        ["900", "1.2k", "3M"],
        ["9 March 2026", "1 April 2026", "2 Jan 2027"],
        ["28/01/2027", "03/02/2027", "01/03/2027"],
        ["9:05 am", "1:00 pm"],
        ["2026-12-31", "2027-01-02"],
        ["ada 7", "Bob 3", "Éva 1"],
    ],
    ids=str,
)
def test_what_is_in_order(texts):
    assert out_of_order(texts, descending=False) is None
    assert out_of_order(texts, descending=True) == tuple(texts[:2])


@pytest.mark.parametrize(
    "checks",
    [
        {"control": "Save"},
        {"first": "Ann"},
        {"column": "Total"},
        {"value": "3"},
        {"column": "A", "sorted": "up"},
    ],
    ids=str,
)
def test_a_check_that_says_too_little_is_refused(checks):
    with pytest.raises(Stopped):
        Expect.of(checks)


async def test_a_virtual_list_is_gone_through_and_left_where_it_was(visit, monkeypatch):
    session = await visit("""<h1>Users</h1><div id=pane style="height:200px;overflow:auto"><ul id=list style="height:800px;margin:0;box-sizing:border-box"></ul></div><script>
      (pane.onscroll = () => {
        const first = Math.floor(pane.scrollTop / 20);
        list.style.paddingTop = `${first * 20}px`;
        list.innerHTML = Array.from({ length: Math.min(11, 40 - first) }, (_, at) => `<li style=height:20px>user${first + at + 1}`).join("");
      })();
      pane.scrollTop = 100</script>""")
    async with AsyncTab(session.page, wait=0) as tab:
        await tab.expect(within="Users", count=40, first="user1", last="user40", absent="user41")
        with pytest.raises(AssertionError, match='says "user35"'):
            await tab.expect(absent="user35")
        await tab.expect(text="user35")
        monkeypatch.setattr(virtual_lists, "MAX_SCREENS", 2)
        with pytest.raises(AssertionError, match="over 2 screens"):
            await tab.expect(absent="user41")
    assert await session.evaluate("pane.scrollTop") == 100


async def test_a_modal_with_no_role_is_the_dialog(visit):
    session = await visit("""<p>Invoice 7</p><div style="position:fixed;inset:0;background:#0008">
      <div style="position:absolute;top:40%;left:40%;background:white">Sure? <button>Yes</button></div></div>""")
    async with AsyncTab(session.page, wait=0) as tab:
        await tab.expect(within="dialog", text="Sure?", absent="Invoice 7")


async def test_a_pdf_that_opens_in_a_tab_is_one_download(shared_launch, site, tmp_path):
    headers = {"Content-Type": "application/pdf", "Content-Disposition": "inline; filename=march.pdf"}
    site.add("/17", Reply(pdf([(50, 200, "Balance 412.50")]), headers=headers))
    async with browse_async(site.add("/", "<a href=/17 target=_blank>View</a>"), wait=0, out=tmp_path) as tab:
        await tab.do('Click "View"')
        await tab.expect(download="march.pdf", text="Balance 412.50")
        with pytest.raises(AssertionError, match="no new download"):
            await tab.expect(download="*.pdf")
