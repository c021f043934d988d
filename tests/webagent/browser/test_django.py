"""Django's admin, worked by the agent's own loop. The choices are scripted, from the prompts alone."""

import re

import pytest

import webagent
from tests.servers import choose
from tests.webagent.apps.django_admin import PASSWORD, USER

pytestmark = pytest.mark.usefixtures("shared_launch")

LOG_IN = [
    choose("type", "Username", text=USER),
    choose("type", "password", text="{{ADMIN_PASSWORD}}", enter=True),
]


async def work(admin, chat, monkeypatch, script, **browser):
    monkeypatch.setenv("ADMIN_PASSWORD", PASSWORD)
    chat.script = [*LOG_IN, *script, {"action": "done"}]
    result = await webagent.run_async(
        "Keep the catalogue",
        admin.url,
        settings=webagent.Settings(**chat.options),
        browser=webagent.BrowserSettings(secret=("ADMIN_PASSWORD",), **browser),
    )
    assert (result.status, [step.error for step in result.steps if step.error]) == ("done", [])


async def test_a_record_with_a_relation_a_date_and_an_upload(admin, chat, monkeypatch, tmp_path):
    (cover := tmp_path / "cover.txt").write_text("a creature")
    script = [
        choose("click", "Books"),
        choose("click", "Add book"),
        choose("type", "Title", text="Frankenstein"),
        choose("select", "combobox: Author", text="Mary Shelley"),  # select2; she is not on its first page
        choose("select", "Genre", text="Essay"),
        choose("type", "Published", text="1818-01-01"),
        choose("check", "In print"),
        choose("upload", "Cover", text="cover.txt"),
        choose("click", "button: Save]"),
    ]
    await work(admin, chat, monkeypatch, script, upload=(cover,))
    columns = (
        "name, genre, published, in_print, cover FROM library_book JOIN library_author a ON author_id = a.id"
    )
    [(*book, file)] = admin.rows(f"SELECT {columns} WHERE title = 'Frankenstein'")
    assert any(re.search(r"combobox: [^]]*Mary Shelley \(Author", prompt) for prompt in chat.prompts)
    assert book == ["Mary Shelley", "essay", "1818-01-01", 1]
    assert (admin.media / file).read_text() == "a creature"


async def test_filter_and_bulk_delete(admin, chat, monkeypatch):
    script = [
        choose("click", "Books"),
        choose("click", "Poetry"),
        choose("check", "Select all objects"),
        choose("select", "select: Action", text="Delete selected books"),
        choose("click", "button: Go"),
        choose("click", "sure"),
    ]
    await work(admin, chat, monkeypatch, script)
    assert admin.rows("SELECT genre, count(*) FROM library_book GROUP BY 1") == [("essay", 4), ("novel", 4)]
    assert re.search("Successfully deleted 4 books", chat.prompts[-1])
