"""The files in tasks/."""

import re
import shutil

import pytest

from tests.commands import ROOT
from tests.servers import choose
from tests.webagent.tasks.running import modes, webagent_run

KEYLESS = ["demo", "login", "search", "ship"]
SIGNED_IN = {"SHOP_PASSWORD": "open-sesame"}


@pytest.fixture
def tasks(tmp_path):
    return shutil.copytree(ROOT / "tasks", tmp_path / "tasks", ignore=shutil.ignore_patterns("*.recording.*"))


def test_each_says_what_it_needs(tasks):
    needs = {
        path.stem: re.match("# Needs (no key|a chat model)", path.read_text())[1]
        for path in tasks.glob("*.yaml")
    }
    assert needs == dict.fromkeys(KEYLESS, "no key") | dict.fromkeys(["cheapest", "orders"], "a chat model")


def test_those_that_need_no_key(command, tasks):
    files = [tasks / f"{name}.yaml" for name in KEYLESS]
    done = webagent_run(*files, "--out", tasks / "out", command=command, env=SIGNED_IN)
    assert {id: result["reason"] for id, result in done.results.items()} == {
        "demo": "",
        "search": "",
        "ship": "",
    }


def test_a_goal_and_a_field_need_the_chat_model_once(command, tasks, chat):
    def cheapest(prompt):
        return {
            "action": "click",
            "ref": re.search(r"Steel kettle 0\.5 L.*?\[(e\d+)", prompt.rpartition("<pages>")[2], re.DOTALL)[
                1
            ],
        }

    chat.script = [
        cheapest,
        choose("click", "Basket"),
        {"action": "done"},
        {"price": "$12.00"},
    ]
    arguments = (tasks / "cheapest.yaml", "--out", tasks / "out")
    assert webagent_run(*arguments, *chat.flags, command=command).returncode == 0
    [again] = webagent_run(*arguments, command=command).results.values()
    assert (again["status"], modes(again), again["extracted"]) == (
        "done",
        ["replayed"] * 4,
        {"price": "$12.00"},
    )


def test_a_table_of_2000_rows_comes_back_whole(command, tasks, chat):
    def copy_rows(prompt):
        rows = re.findall(r"(A-\d+) \|.*?\$([\d.]+)", prompt.rpartition("<pages>")[2])
        return {"orders": [{"order": order, "price": float(price)} for order, price in rows]}

    chat.default = copy_rows
    arguments = (tasks / "orders.yaml", "--out", tasks / "out", *chat.flags)
    done = webagent_run(*arguments, command=command, env=SIGNED_IN)
    orders = done.results["orders"]["extracted"]["orders"]
    assert [order["order"] for order in orders] == [f"A-{number}" for number in range(1001, 3001)]
    assert orders[0]["price"] == 12 and len(chat.requests) > 20
