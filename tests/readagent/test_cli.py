import json
import shlex
import subprocess
import sys

import pytest
from typer.testing import CliRunner

from readagent.cli import app
from tests.commands import run
from tests.readagent.texts import FACT, QUESTION, shown, story

OWN_PARTS = """
from readagent import Lookup, Page

class Lines:
    async def paginate(self, source, limit):
        return [Page(line) for line in source.split("\\n\\n")]

class Numbers:
    async def gist(self, pages, limit):
        return [f"{len(page.text)} letters" for page in pages]

class Last:
    def score(self, query, pages):
        return range(len(pages))

last = Lookup(scorer=Last(), gist_share=0.3)
"""


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "story.txt").write_text(story())
    return tmp_path


def readagent(*arguments):
    return CliRunner().invoke(app, [*arguments, "--encoder", "none"], catch_exceptions=False)


@pytest.mark.parametrize("name", ["a.txt", "a.md", "a.html", "saved"])
def test_ask_gives_the_passage_and_its_page(folder, name):
    html = "<!DOCTYPE html><p>" + story().replace("\n\n", "<p>").replace("brass", "<b>brass</b>")
    (folder / name).write_text(story() if name in ("a.txt", "a.md") else html)
    passage, *sources = readagent("ask", name, "-q", QUESTION).stdout.splitlines()
    assert (FACT in passage, sources) == (True, ["(pages: 11)", f"[1] {name}"])


def test_ask_reads_standard_input_and_several_files():
    asking = ["ask", "story.txt", "-", "-q", "Who owns a parrot?", "--encoder", "none"]
    done = run("readagent", *asking, input="Mara owns a parrot.")
    assert (done.returncode, done.stderr) == (0, "")
    assert "Mara owns a parrot." in done.stdout


def test_ask_in_chinese(folder):
    filler = "河边的市场每天早上都很热闹。" * 300
    (folder / "a.txt").write_text(f"{filler}看守人把钥匙藏在楼梯下面。{filler}", "utf-8")
    assert "楼梯下面" in readagent("ask", "a.txt", "-q", "钥匙藏在哪里？").stdout


def test_several_questions_give_a_json_line_each_from_one_memory(chat):
    chat.default = lambda prompt: "a gist" if prompt.startswith("Shorten") else {"answer": "There"}
    done = readagent("ask", "story.txt", "-q", QUESTION, "-q", "Why?", "--json", "--no-cache", *chat.flags)
    first, second = map(json.loads, done.stdout.splitlines())
    assert first.keys() == {
        *("question", "answer", "pages", "looked_up", "compression", "usage"),
        *("outcome", "citations", "dropped_quotes"),
    }
    assert (first["question"], first["answer"]) == (QUESTION, "There")
    assert (first["usage"]["calls"], second["usage"]["calls"]) == (18, 1)


def test_gist_prints_the_memory():
    assert shown("gist", readagent("gist", "story.txt").stdout) == [str(page) for page in range(1, 18)]
    gists = json.loads(readagent("gist", "story.txt", "--budget", "300", "--json").stdout)["gists"]
    assert gists[0]["id"].startswith("1-")


def test_a_reply_cannot_drive_the_terminal(chat):
    chat.default = {"answer": "\x1b[2JThere"}
    assert readagent("ask", "story.txt", "-q", "Why?", "--lookup", "bm25", *chat.flags).stdout.startswith(
        "[2JThere"
    )


def test_prompts_can_be_replaced(chat, folder):
    chat.default = {"answer": "There"}
    ask = ["ask", "story.txt", "-q", "Why?", "--lookup", "bm25", "--prompts", ".", *chat.flags]
    (folder / "answer.j2").write_text("Mine: {{ question.text }}")
    readagent(*ask)
    assert chat.prompts == ["Mine: Why?"]
    (folder / "answer.j2").write_text("{{ typo }}")
    assert "answer.j2 is wrong: 'typo' is undefined" in readagent(*ask).stderr


def test_the_users_own_parts(chat, folder):
    (folder / "mine.py").write_text(OWN_PARTS)
    chat.default = {"answer": "There"}
    parts = ["--paginator", "mine:Lines", "--gister", "mine:Numbers", "--lookup", "mine:last"]
    run("readagent", "ask", "story.txt", "-q", "Why?", "--max-pages", 2, *parts, *chat.flags)
    assert shown("page", chat.prompts[0]) == ["199", "200"]
    assert " letters\n" in chat.prompts[0]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("missing.txt", "cannot read missing.txt"),
        ("--encoding klingon", "unknown encoding"),
        ("-q ' '", "question is empty"),
        ("--budget 10", "at least 200"),
        ("--max-pages 0", "above 0"),
        ("--lookup best", "unknown lookup 'best'; choose auto"),
        ("--gister nowhere:thing", "cannot load nowhere:thing"),
        ("--gister json:loads", "not a gister"),
        ("--gister zipfile:ZipFile", "cannot load"),
        ("--prompts nowhere", "holds no prompt"),
        ("--lookup neural", "needs the local encoder"),
        *[(f"--lookup {name}", "Ollama") for name in ("parallel", "sequential", "gists")],
        *[(flag, "needs a chat model") for flag in ("--gister llm", "--paginator llm", "--preset paper")],
    ],
)
def test_bad_input_is_one_line(arguments, cause):
    done = readagent("ask", "story.txt", *shlex.split(arguments), "-q", QUESTION)
    assert (done.exit_code, done.stdout, done.stderr.count("\n")) == (2, "", 1)
    assert cause in done.stderr


@pytest.mark.parametrize(
    ("module", "heavy"),
    [("cli", {"numpy", "onnxruntime", "openai", "webagent"}), ("engine", {"bm25s", "onnxruntime", "openai"})],
)
def test_heavy_libraries_load_only_when_needed(module, heavy):
    code = f"import sys, readagent.{module}; print(*sys.modules)"
    assert not heavy & set(subprocess.check_output([sys.executable, "-c", code], text=True).split())
