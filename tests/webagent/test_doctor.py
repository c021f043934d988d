import pytest

from tests.servers import completion, json_reply


@pytest.fixture
def doctor(command):
    def doctor(*options):
        done = command("doctor", "--encoder", "none", *options)
        return done.returncode, done.stdout.splitlines()

    return doctor


def test_all_is_well(doctor, chat):
    chat.default = {"ok": True}
    code, lines = doctor(*chat.flags)
    assert (code, [line.split(":")[0] for line in lines]) == (
        0,
        ["ok    browser", "ok    local model", "ok    chat server"],
    )


def test_each_fault_has_its_remedy(doctor, chat, tmp_path):
    chat.default = json_reply({"error": {"message": "no"}}, 401)
    code, lines = doctor(*chat.flags, "--browser", tmp_path / "missing", "--encoder", tmp_path)
    assert code == 2
    for line, remedy in zip(lines, ["webagent setup", "tokenizer.json", "OPENAI_API_KEY"], strict=True):
        assert line.startswith("FAIL") and remedy in line


def test_a_window_that_cuts_prompts_silently_is_found(doctor, chat):
    chat.default = completion({"ok": True}, usage={"prompt_tokens": 2048, "completion_tokens": 5})
    code, lines = doctor(*chat.flags)
    assert (code, "--budget" in lines[2]) == (2, True)
