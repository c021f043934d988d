"""Task files and their rows, from the text to the planned jobs. No browser starts here."""

import json

import pytest
import yaml
from jsonschema import Draft202012Validator

from readagent.errors import InputError
from tests.commands import ROOT
from tests.webagent.tasks.running import plan, webagent_run, write
from webagent.browser.settings import BrowserSettings
from webagent.tasks.files.schema import json_schema
from webagent.tasks.files.taskfile import TaskFile

URL = "url: https://shop.example/start?x=1\n"
STEPS = "steps:\n  - expect: {text: Hello}\n"


@pytest.mark.parametrize(
    ("text", "line", "advice"),
    [
        (URL + "step:\n  - do: Click Go", 2, "did you mean `steps`?"),
        (URL + STEPS + "  - expcet: {text: a}", 4, "did you mean `expect`?"),
        (URL + STEPS + "  - Do: Click Go", 4, "did you mean `do`?"),
        (URL + STEPS + "  - click: Go", 4, "choose from do, goal, extract, expect"),
        (URL + STEPS + "  - expect:\n      text: a\n      abesnt: b", 6, "did you mean `absent`?"),
        (URL + STEPS + "  - expect: {text: Thanks, Ann}", 4, "a value with a comma needs quotes"),
        (URL + STEPS + "  - expect: Saved", 4, "as in `expect: {text: Saved}`"),
        (URL + STEPS + "  - expect: {within: main}", 4, "checks nothing"),
        (URL + STEPS + "  - expect: {field: Name}", 4, "`field` and `value` go together"),
        (URL + STEPS + "  - expect: {text: a, count: two}", 4, "`count` must be a whole number"),
        (URL + STEPS + "  - Click Go", 4, "as in `- do: Click Save`"),
        (URL + STEPS + "  - do:", 4, "`do` is empty"),
        (URL + STEPS + "  - do: Click Go\n    goal: Buy", 4, "exactly one of"),
        (URL + STEPS + "  - do: Click Go\n    do: Click Stop", 5, "is a `- ` missing?"),
        (URL + STEPS + "  - do: Click Go\n    optional: maybe", 5, "must be true or false"),
        (URL + STEPS + "  - do: Type a: b into Note", 4, "holds `: `"),
        (URL + STEPS + '  - do: "Click Go', 4, "close each quote"),
        (URL + STEPS + "\t- do: Click Go", 4, "use spaces, not tabs"),
        (URL + STEPS + "  - do: Open order #12", 4, "# starts a comment"),
        (URL + STEPS + '  - do: Type "Flat # 4" into Address', 4, "# starts a comment"),
        (URL + STEPS + "  - do: Type Flat # 4 into Address", 4, "# starts a comment"),
        (URL + STEPS + "  - do: Type 'a  # b' into Note", 4, "# starts a comment"),
        (URL + STEPS + "  - do: Click the # button", 4, "# starts a comment"),
        (URL + "vars:\n  colour: #ff0000\n" + STEPS, 3, "# starts a comment"),
        (URL + "vars:\n  subject: !Important news\n" + STEPS, 3, "YAML would drop !Important"),
        (URL + "vars:\n  subject: &more news\n" + STEPS, 3, "YAML would drop &more"),
        (URL + "vars: {price: 1,205}\n" + STEPS, 2, "a value with a comma needs quotes"),
        (URL + STEPS + "  - expect: {text: [$1,205]}", 4, "a value with a comma needs quotes"),
        (URL + 'vars: {folder: "C:\\new"}\n' + STEPS, 2, "starts an escape"),
        (URL + STEPS + "  - do: Click Go\n    else: [{do: Stop}]", 4, "`else` needs an `if`"),
        (URL + STEPS + "  - do: Click Go\n    if: {txet: a}", 5, "did you mean `text`?"),
        (URL + STEPS + "  - steps:\n    - do: Go\n      fi: {text: a}", 6, "unknown key `fi`"),
        (URL + STEPS + "  - do: Click {{item}}\n    for_each: rows", 4, "extracts a list called rows"),
        (URL + STEPS + "  - {do: Go, for_each: [a]}\n  - do: Click {{item}}", 5, "{{item}} has no value"),
        (URL + STEPS + "  - include: task.yaml", 4, "would include itself"),
        (URL + STEPS + "  - include: gone.yaml", 4, "there is no file"),
        (URL + STEPS + "teardown:\n  - do: Click {{x}}", 5, "{{x}} has no value"),
        (URL + "browser: {local: de}\n" + STEPS, 2, "did you mean `locale`?"),
        (URL + "browser: {viewport: wide}\n" + STEPS, 2, "WIDTHxHEIGHT"),
        (URL + "retries: -1\n" + STEPS, 2, "`retries` is wrong"),
        (URL + STEPS + "  - expect: {text: {{total}}}", 4, "needs quotes"),
        (URL + "vars: {product: a}\n" + STEPS + "  - do: Click {{prodcut}}", 5, "did you mean `product`?"),
        (URL + STEPS + "  - do: Click {{n}}\n  - extract: {n: The number}", 4, "{{n}} has no value"),
        (URL + STEPS + "  - extract: {schema: {type: objekt}}", 4, "the schema is wrong at $.type"),
        (URL + STEPS + "  - extract: {unit price: It}", 4, "use letters, digits and _"),
        (URL + "steps: []", 2, "`steps` is empty"),
        (URL + "setup: gone.yaml\n" + STEPS, 2, "there is no file"),
        (URL + "secrets: [NOT_SET_ANYWHERE]\n" + STEPS, 2, "not set in the environment"),
        (URL + "allow: [not a host]\n" + STEPS, 2, "is not a host"),
        (URL + "upload: gone.png\n" + STEPS, 2, "there is no file"),
        (URL + STEPS + "---\n" + URL + STEPS, 5, "each task in a file"),
        ("url: https://shop.example/{{KEY}}\nsecrets: KEY\n" + STEPS, 1, "not put in a URL"),
        ("name:\xa0Order\n" + URL + STEPS, 1, "no-break space"),
        ("serve: gone/\n" + STEPS, 1, "there is no folder"),
        (STEPS, 1, "say where to start"),
        ("- do: Click Go", 1, "a task file has `url:` or `serve:`, and `steps:`"),
        ("name: a\nversion: 99\nflights: []", 2, "upgrade webagent"),
        ("steps: &loop [*loop]", 1, "too deeply nested"),
    ],
)
def test_a_mistake_is_reported_with_its_line(tmp_path, text, line, advice):
    with pytest.raises(InputError) as caught:
        plan(write(tmp_path / "task.yaml", text))
    assert f"task.yaml, line {line}: " in str(caught.value)
    assert advice in str(caught.value)


def test_a_mistake_in_any_file_stops_the_suite_before_a_browser_is_looked_for(command, tmp_path, site):
    write(tmp_path / "a.yaml", f"url: {site.url}\nsteps:\n  - do: Click Go")
    write(tmp_path / "b.yaml", URL + STEPS + "  - expcet: {text: a}")
    done = webagent_run(tmp_path, "--browser", tmp_path / "none", "--out", tmp_path / "out", command=command)
    assert (done.returncode, site.paths, (tmp_path / "out").exists()) == (2, [], False)
    assert "b.yaml, line 4: unknown key `expcet`; did you mean `expect`?" in done.stderr


@pytest.mark.parametrize(
    "value", ["no", "01234", "12:30", "1.10", "1e3", "null", "~", "2026-01-02", "0x1F", "On"]
)
def test_values_are_read_as_written(tmp_path, value):
    text = f"vars:\n  v: {value}\nsteps:\n  - expect:\n      field: A\n      value: {value}"
    task = TaskFile.load(write(tmp_path / "task.yaml", text)).task
    assert (task.vars, task.steps[0].expect.value) == ({"v": value}, value)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_file_saved_on_windows_is_the_same_task(tmp_path, encoding):
    text = URL + "steps:\n  - do: Click “Café”\n"
    (tmp_path / "saved.yaml").write_bytes(text.replace("\n", "\r\n").encode(encoding))
    assert TaskFile.load(tmp_path / "saved.yaml").task.steps[0].do == "Click “Café”"


def test_a_file_with_no_expect_gets_a_warning(tmp_path, caplog):
    plan(write(tmp_path / "checked.yaml", URL + STEPS))
    assert not caplog.messages
    plan(write(tmp_path / "unchecked.yaml", URL + "steps:\n  - do: Click Go"))
    assert "unchecked.yaml has no `expect`" in caplog.text


@pytest.mark.parametrize(
    ("own", "given", "start"),
    [
        (URL, None, "https://shop.example/start?x=1"),
        (URL, "http://localhost:8000", "http://localhost:8000/start?x=1"),
        (URL, "http://localhost:8000/other", "http://localhost:8000/other"),
        ("url: /admin/\n", "http://localhost:8000", "http://localhost:8000/admin/"),
        ("vars: {q: a&b}\nurl: https://shop.example/?q={{q}}\n", None, "https://shop.example/?q=a%26b"),
        ("url: shop.example\n", None, "https://shop.example"),
        ("serve: .\nurl: a.html\n", None, "http://127.0.0.1:1/a.html"),
        ("vars: {id: '007'}\nurl: https://shop.example/{{id}}\n", None, "https://shop.example/007"),
    ],
)
def test_where_a_task_starts(tmp_path, own, given, start):
    [job] = plan(write(tmp_path / "task.yaml", own + STEPS), url=given)
    assert job.url == start


def test_url_moves_the_setup_too_unless_it_is_on_another_site(tmp_path):
    write(tmp_path / "login.yaml", "url: https://shop.example/login\n" + STEPS)
    write(tmp_path / "sso.yaml", "url: https://sso.example/login\n" + STEPS)
    for name in ("login", "sso"):
        write(tmp_path / f"with-{name}.yaml", f"{URL}setup: {name}.yaml\n{STEPS}")
    starts = [job.setup.url for job in plan(tmp_path, url="http://localhost:8000")]
    assert starts == ["http://localhost:8000/login", "https://sso.example/login"]


def test_a_file_may_reach_where_it_starts_but_cannot_widen_allow(tmp_path):
    path = write(tmp_path / "task.yaml", URL + "allow: [cdn.example]\n" + STEPS)
    assert plan(path)[0].browsing.allow == ("cdn.example", "https://shop.example")
    assert plan(path, browsing=BrowserSettings(allow=["shop.example"]))[0].browsing.allow == ("shop.example",)


def test_a_row_outranks_var_which_outranks_the_file(tmp_path):
    text = URL + "vars: {a: file, b: file, c: file}\nsteps:\n  - expect: {text: '{{a}} {{b}} {{c}}'}"
    rows = write(tmp_path / "rows.csv", "c\nrow")
    [job] = plan(write(tmp_path / "task.yaml", text), var=("b=flag", "c=flag"), data=rows)
    assert job.variables == {"a": "file", "b": "flag", "c": "row"}


def test_every_task_gets_a_folder_of_its_own_inside_out(tmp_path):
    for folder in ("one", "two", ".hidden"):
        write(tmp_path / folder / "task.yml", URL + STEPS)
    listed = [{"task_id": "../../task", "confirmed_task": "Buy", "website": "shop.example"}]
    jobs = plan(tmp_path, write(tmp_path / "list.json", json.dumps(listed)))
    assert [job.id for job in jobs] == ["task", "task_2", "task_3"]


def test_a_comment_is_a_comment_but_one_that_could_be_text_is_never_dropped_in_silence(tmp_path, caplog):
    steps = "steps:\n  - do: Click Save  # 2 of 3\n  - do: Click Go # or not\n  - do: 'Open #12'"
    task = TaskFile.load(write(tmp_path / "task.yaml", steps)).task
    assert [step.do for step in task.steps] == ["Click Save", "Click Go", "Open #12"]
    [warning] = caplog.messages
    assert 'line 3: "# or not" is read as a comment' in warning


def test_tags_choose_the_tasks(tmp_path):
    for name, tags in {"a": "[smoke]", "b": "[smoke, slow]", "c": "other"}.items():
        write(tmp_path / f"{name}.yaml", f"{URL}tags: {tags}\n{STEPS}")
    assert [job.id for job in plan(tmp_path, tag=("smoke",))] == ["a", "b"]
    assert [job.id for job in plan(tmp_path, skip_tag=("slow",))] == ["a", "c"]


def test_a_file_sets_browser_options_and_the_command_outranks_it(tmp_path):
    options = (
        "browser: {viewport: {width: 390, height: 844}, locale: de-DE, trace: no, permissions: [midi]}\n"
    )
    [job] = plan(write(tmp_path / "task.yaml", URL + options + STEPS), browsing=BrowserSettings(locale="fr"))
    assert job.browsing == BrowserSettings(viewport="390x844", locale="fr", permissions=("midi",))


def test_an_included_file_is_no_task_and_brings_its_defaults_and_lines(tmp_path):
    part = write(
        tmp_path / "parts/find.yaml", "vars: {a: part, b: part}\nsteps:\n  - do: Find {{a}} {{b}} {{c}}"
    )
    write(
        tmp_path / "task.yaml", URL + "vars: {a: own}\nsteps:\n  - include: parts/find.yaml\n    vars: {c: x}"
    )
    [job] = plan(tmp_path)
    assert (job.variables, job.task.all_steps[1].place) == ({"a": "own", "b": "part"}, f"{part}:3")


def test_the_published_schema_is_current_and_judges_files_as_we_do():
    schema = json.loads((ROOT / "docs/task.schema.json").read_text("utf-8"))
    assert schema == json_schema()
    validator = Draft202012Validator(schema)
    for path in (ROOT / "tasks").glob("*.yaml"):
        validator.validate(yaml.safe_load(path.read_text("utf-8")))
    assert validator.is_valid(
        {"steps": [{"if": {"field": "Age", "value": 3}, "steps": [{"do": "Click Go"}]}]}
    )
    for wrong in ({"step": []}, {"steps": [{"do": "a", "goal": "b"}]}, {"steps": [{"expect": {"txt": "a"}}]}):
        assert not validator.is_valid(wrong)
