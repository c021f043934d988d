"""`webagent look`, and what both commands say to bad input."""

import json
import re
import socket

import pytest

ROWS = "".join(f'<li><a href="/n{n}">Chapter {n}</a> about topic{n}' for n in range(900))
PAGE = f"<title>Contents</title><h1>Café contents</h1><ul>{ROWS}</ul>"


def look(command, *arguments):
    done = command("look", *arguments, "--json")
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)


def test_a_url_a_saved_file_and_an_archive_read_the_same(command, site, tmp_path):
    (tmp_path / "page.html").write_bytes(PAGE.encode("utf-16"))
    (tmp_path / "page.mhtml").write_bytes(
        b'MIME-Version: 1.0\r\nContent-Type: multipart/related; type="text/html"; boundary="cut"\r\n\r\n'
        b"--cut\r\nContent-Type: text/html; charset=utf-8\r\nContent-Transfer-Encoding: binary\r\n"
        b"Content-Location: https://book.example/\r\n\r\n<meta charset=utf-8>"
        + PAGE.encode()
        + b"\r\n--cut--\r\n"
    )
    sources = [site.add("/", PAGE), tmp_path / "page.html", tmp_path / "page.mhtml"]
    live, *saved = [look(command, source, "--task", "topic567") for source in sources]
    assert live["tokens"] <= 2000 < live["full_tokens"]
    assert set(live["seconds"]) == {"snapshot", "read"}
    assert "Chapter 567]" in live["context"]
    assert all(chunk["open"] == (chunk["text"] in live["context"]) for chunk in live["chunks"])
    assert [ref for chunk in live["chunks"] for ref in chunk["refs"]] == [f"e{n}" for n in range(1, 901)]
    for other in saved:
        assert [chunk["text"] for chunk in other["chunks"]] == [chunk["text"] for chunk in live["chunks"]]


def test_open_shows_a_chunk_and_a_sections_children(command, tmp_path):
    (path := tmp_path / "page.html").write_text(PAGE, "utf-8")
    first = look(command, path, "--encoder", "none")
    last, section = first["chunks"][-1], re.findall(r"<gist (\d+-\d+)>", first["context"])[0]
    opened = look(command, path, "--encoder", "none", "--open", section, "--open", last["id"])
    assert (last["open"], opened["chunks"][-1]["open"]) == (False, True)
    assert f"<gist {section}>" not in opened["context"]
    assert opened["tokens"] <= 2000


def test_a_file_is_seen_with_its_scripts_and_styles(command, tmp_path):
    page = "<style>p {display: none}</style><p>Hidden</p><script>document.write('Drawn')</script>"
    (path := tmp_path / "page.html").write_text(page, "utf-8")
    seen = look(command, path)
    assert [chunk["text"].strip() for chunk in seen["chunks"]] == ["Drawn"]


def closed_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["look", "missing.html"], "missing.html is neither a file nor"),
        (["look", "empty.html"], "empty.html is empty"),
        (["look", "empty.mhtml"], "empty.mhtml is empty"),
        (["look", "binary.html"], "not a text file"),
        (["look", "page.mhtml"], "not an MHTML archive"),
        (["look", "page.html", "--open", "99"], "no gist 99"),
        (["look", "page.html", "--budget", "5"], "--budget must be at least"),
        (["look", "page.html", "--gister", "llm"], "Ollama"),
        (["look", "CLOSED"], "cannot open"),
        (["run", "Go", "--url", "page.html", "--browser", "/no/such/browser"], "no browser at"),
        (["run", "Go", "--url", "page.html", "--lookup", "parallel"], "needs a chat model"),
        (["run", "Go", "--url", "page.html", "--out", "page.html"], "page.html"),
        (["run", "Go", "--url", "javascript:alert(1)"], "neither a file nor"),
        (["run", " ", "--url", "page.html"], "the task is empty"),
        (["run", "Go"], "--url"),
    ],
)
def test_bad_input_gets_one_clear_line(command, tmp_path, arguments, cause):
    files = {"empty.html": b"", "empty.mhtml": b"", "binary.html": b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR" * 9}
    for name, content in (files | dict.fromkeys(["page.html", "page.mhtml"], b"<a href=#>Go</a>")).items():
        (tmp_path / name).write_bytes(content)
    arguments = [argument.replace("CLOSED", f"http://127.0.0.1:{closed_port()}/") for argument in arguments]
    done = command(*arguments, cwd=tmp_path)
    assert (done.returncode, done.stdout, len(done.stderr.splitlines())) == (2, "", 1), done.stderr
    assert cause in done.stderr
