"""`webagent mcp`, through the SDK's own client."""

import json
import os
import re
from contextlib import asynccontextmanager
from functools import partial
from urllib.parse import parse_qs

import pytest
from mcp import Client, StdioServerParameters

from readagent.models.tokens import count_tokens
from tests.commands import command_line
from tests.servers import Reply, ref_of
from webagent import AsyncTab, BrowserSettings, Settings
from webagent.tools.mcp import _Server
from webagent.tools.table import SessionOptions, Tools

HEADER_TOKENS = 230
FORM = """<title>Sign up</title><form method=post action=/joined>
<label>Email <input name=email></label> <label>Password <input type=password name=password></label>
<label>Plan <select name=plan><option>Free<option>Team</select></label>
<label><input type=checkbox name=terms> I accept</label> <button>Join</button></form>"""


def client(*flags, **environment):
    program, *arguments = command_line("webagent", "mcp", *flags)
    return Client(StdioServerParameters(command=program, args=arguments, env=os.environ | environment))


@pytest.fixture
def lent(browser):
    """A client of a server in this process, on the shared browser."""

    @asynccontextmanager
    async def connected(budget=None, allow=(), brief=False):
        options = SessionOptions(Settings(encoder="none", budget=budget), BrowserSettings(allow=allow))
        tools = Tools(options, brief=brief)
        tools.start = partial(tools.start, browser, settings=options.browsing)
        async with Client(_Server(tools)) as server, tools.resources:
            yield server

    return connected


async def call(server, tool, *, fails=False, budget=2000, **arguments):
    result = await server.call_tool(tool, arguments)
    [content] = result.content
    assert result.is_error == fails, content
    assert result.structured_content is None
    assert count_tokens(content.text) <= budget + HEADER_TOKENS
    return content.text


async def test_a_page_of_17000_links_is_in_reach_within_the_budget(lent, site):
    links = "".join(f'<li><a href="/part?n={n}">Part number {n}</a>' for n in range(17_000))
    url = site.add("/", f"<title>{'Long title ' * 500}</title><ul>{links}</ul>")
    site.add("/part", "<h1>The part</h1>")
    async with lent(budget=1000) as server:
        view = await call(server, "open", url=url, budget=1000)
        assert "Part number 12345]" not in view
        # Follow the last gist down to the end of the page.
        while "Part number 16999]" not in view:
            view = await call(server, "look_up", ids=re.findall(r"<gist ([\d-]+)>", view)[-1:], budget=1000)
            assert "Nothing new" not in view
        view = await call(server, "search", words="12345", budget=1000)
        view = await call(server, "act", action="click", ref=ref_of("Part number 12345]", view), budget=1000)
        assert "The part" in view
    assert site.paths[-1] == "/part?n=12345"


async def test_an_unknown_key_is_refused_and_a_typed_password_is_not_saved(lent, site):
    async with lent() as server:
        view = await call(server, "open", url=site.add("/", FORM))
        typing = {"action": "type", "ref": ref_of("Password", view)}
        assert "unknown key 'value'" in await call(server, "act", **typing, value="Bo", fails=True)
        await call(server, "act", action="wait", then=[typing | {"value": "Bo"}], fails=True)
        await call(server, "act", **typing, text="swordfish")
        saved = await call(server, "save_task", name="join")
    assert "swordfish" not in saved
    assert "secrets:\n- TYPED_PASSWORD" in saved


async def test_a_form_is_filled_with_a_secret_that_the_client_never_sees(site):
    url = site.add("/", FORM)
    site.add("/joined", lambda request: f"<p>Welcome. You sent {request.body.decode()}")
    async with client("--encoder", "none", "--secret", f"PASS@{site.url}", PASS="tr0ub4dor&3") as server:
        tools = {tool.name: tool for tool in (await server.list_tools()).tools}
        assert set(tools) >= {"open", "look", "look_up", "search", "act", "screenshot"}
        assert [tools[name].annotations.read_only_hint for name in ("look", "act")] == [True, False]
        assert "select(ref, text)" in tools["act"].description
        view = await call(server, "open", url=url, task="sign up")
        then = [
            {"action": "type", "ref": ref_of("Password", view), "text": "{{PASS}}"},
            {"action": "select", "ref": ref_of("Plan", view), "text": "Team"},
            {"action": "check", "ref": ref_of("I accept", view)},
        ]
        await call(server, "act", action="type", ref=ref_of("Email", view), text="ada@example.com", then=then)
        assert "ada@example.com" in await call(server, "look")
        [picture] = (await server.call_tool("screenshot", {})).content
        assert picture.mime_type == "image/jpeg"
        after = await call(server, "act", action="click", ref=ref_of("Join", view))
        assert "Welcome" in after
        assert "tr0ub4dor" not in after
        assert "e1" in await call(server, "act", action="click", ref="e1", fails=True)
    [posted] = [parse_qs(request.body.decode()) for request in site.received if request.method == "POST"]
    assert posted == {
        "email": ["ada@example.com"],
        "password": ["tr0ub4dor&3"],
        "plan": ["Team"],
        "terms": ["on"],
    }


async def test_after_an_action_the_client_is_told_only_what_changed(lent, site):
    rows = "".join(f"<tr><td>Part {n}<td>{n} in stock<td><a href=/part/{n}>Details</a>" for n in range(30))
    html = f"""<p><label>Count <input></label> <p><label>Notes <textarea></textarea></label>
    <p><button onclick="fetch('/gone'); this.after('Asked')">Ask</button>
    <table><tr><th>Name<th>Stock<th>{rows}</table>"""
    async with lent() as server:
        view = await call(server, "open", url=site.add("/", html))
        changed = await call(server, "act", action="type", ref=ref_of("Count", view), text=42)
        assert '= "42"' in changed and "Part" not in changed
        assert "Asked" in await call(server, "do", instruction="Click Ask")
        await call(server, "expect", field="Count", value=42)
        assert "/gone" in await call(server, "console")
        assert await call(server, "address", ref=ref_of("Details", view)) == f"{site.url}/part/0"
        assert "30 matching lines" in await call(server, "search", words="in stock details")
        found = await call(server, "search", words="part 29")
        assert "Part 29" in found and "Count" not in found
        typed = await call(server, "act", action="type", ref="Notes", text="one\n  two")
        assert "Line breaks are not shown" in typed
        assert await call(server, "value", ref=ref_of("Notes", typed)) == '"one\\n  two"'


async def test_news_ranks_nothing_and_a_search_vouches_for_no_changed_ref(lent, site, monkeypatch):
    html = "<p><label>Count <input></label> <p><button>Keep</button>" + "<p>Some more words" * 30
    views, view_of = [], AsyncTab.view_of
    monkeypatch.setattr(AsyncTab, "view_of", lambda tab, *given: views.append(tab) or view_of(tab, *given))
    async with lent() as server:
        view = await call(server, "open", url=site.add("/", html))
        await call(server, "act", action="type", ref=ref_of("Count", view), text=42)
        [tab] = views
        await tab.page.evaluate("document.querySelector('button').textContent = 'Delete'")
        assert '"42"' in await call(server, "search", words="count")
        assert "has changed" in await call(
            server, "act", action="click", ref=ref_of("Keep", view), fails=True
        )


async def test_guards_hold_and_mistakes_are_explained(lent, site, other_site, tmp_path):
    forbidden = other_site.add("/", "private").replace("127.0.0.1", "localhost")
    (tmp_path / "private.html").write_text("private")
    async with lent(allow=("127.0.0.1",)) as server:
        assert "call `open` first" in await call(server, "search", words="x", fails=True)
        await call(server, "open", url=forbidden, fails=True)
        await call(server, "open", url=site.add("/hop", Reply("", 302, {"Location": forbidden})), fails=True)
        assert "http" in await call(server, "open", url=(tmp_path / "private.html").as_uri(), fails=True)
        view = await call(server, "open", url=site.add("/", "<input type=file aria-label=File>"))
        upload = {"action": "upload", "ref": ref_of("File", view), "text": str(tmp_path / "private.html")}
        assert "--upload" in await call(server, "act", **upload, fails=True)
        assert "unknown action" in await call(server, "act", action="evaluate", fails=True)
        assert 'needs "ref"' in await call(server, "act", action="click", fails=True)
        assert "no gist 99" in await call(server, "look_up", ids=[99], fails=True)
    assert other_site.paths == []


async def test_a_missing_browser_is_a_tool_error(site):
    async with client("--browser", "/no/such/browser") as server:
        assert "no browser at" in await call(server, "open", url=site.url, fails=True)


async def test_schemas_are_flat_and_nested_arguments_may_be_strings(lent, site):
    async with lent() as server:
        tools = {tool.name: tool for tool in (await server.list_tools()).tools}
        assert "$" not in json.dumps([tool.input_schema for tool in tools.values()])
        assert tools.keys().isdisjoint({"eval", "goal"})
        await call(server, "eval", script="1", fails=True)
        await call(server, "open", url=site.add("/", FORM))
        then = json.dumps([{"action": "select", "ref": "Plan", "text": "Team"}])
        await call(server, "act", action="type", ref="Email", text='["a"]', then=then)
        await call(server, "expect", field="Plan", value="Team", count=None)
        await call(server, "expect", field="Email", value='["a"]')
        await call(server, "look_up", ids='["1"]')
        then = [{"action": "search", "text": "bo"}, {"action": "expect", "field": "Email", "value": "bo"}]
        assert "1 matching line" in await call(
            server, "act", action="type", ref="Email", text="bo", then=then
        )
        assert "then" in await call(server, "act", action="back", then="[{", fails=True)


async def test_replies_may_be_brief(lent, site):
    async with lent(brief=True) as server:
        await call(server, "open", url=site.add("/", FORM))
        found, missing = (await call(server, "search", words="price | join")).splitlines()
        assert ("Join" in found, missing) == (True, 'No line has "price".')
