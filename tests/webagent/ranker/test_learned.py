"""The shipped networks, on pages and tasks that they were not trained on."""

import random

import numpy as np
import pytest

from benchmarks.saved_html import parse_html
from webagent.page.layout import lay_out
from webagent.ranker import Ranker
from webagent.ranker.learned.controls import SHORTLIST
from webagent.ranker.learned.spans import likeliest_text
from webagent.ranker.vectors import split
from webagent.reading.brief import Brief
from webagent.reading.local_reader import LocalReader
from webagent.targets.actions import PastAction

TRAINS = """
<nav><a href=/>Home</a> <a href=/help>Help</a> <a href=/cards>Railcards</a></nav>
<form>
<p><label>From <input name=from value="{}"></label> <label>To <input name=to value="{}"></label>
<p><button>Search trains</button>
</form>
<footer><a href=/privacy>Privacy</a></footer>
"""


def decided(html, task, past=()):
    layout = lay_out(parse_html(html))
    decision = LocalReader(Ranker(layout, None, past), Brief(task, performed=past)).decide()
    return decision, layout.controls[decision.action.ref].label


def test_a_whole_task_is_worked_through_in_order():
    task = "I want a one-way train ticket from Leeds to Bristol."
    left, reached = (
        PastAction("From", "Leeds", "type", "textbox"),
        PastAction("To", "Bristol", "type", "textbox"),
    )
    steps = [
        decided(TRAINS.format("", ""), task),
        decided(TRAINS.format("Leeds", ""), task, [left]),
        decided(TRAINS.format("Leeds", "Bristol"), task, [left, reached]),
    ]
    assert [(label, decision.action.text) for decision, label in steps] == [
        ("From", "Leeds"),
        ("To", "Bristol"),
        ("Search trains", ""),
    ]
    assert not any(decision.sure for decision, _ in steps)  # a guess never fills a field or presses a button


@pytest.mark.parametrize(
    ("task", "label", "text"),
    [
        ("Find a dentist near 60614 who is open on Sunday", "Zip code", "60614"),
        ('Ask them "Are dogs allowed?"', "Message", "Are dogs allowed?"),
        ("Get the newsletter sent to kim@example.org, please", "Email", "kim@example.org"),
        ('Look for the book "The Left Hand of Darkness" in paperback', "Search", "The Left Hand of Darkness"),
    ],
)
def test_the_value_is_cut_from_the_task(task, label, text):
    assert likeliest_text(task, label, []) == text


@pytest.mark.parametrize(
    ("task", "label"),
    [("我想查看购物车里的商品", "购物车"), ("帮我登录账号", "登录"), ("我想找一份工作", "招聘")],
)
def test_a_task_in_chinese(task, label):
    html = "".join(
        f"<a href=/{name}>{name}</a> " for name in ("首页", "新闻", "登录", "购物车", "招聘", "地图")
    )
    assert decided(html, task)[1] == label


def test_text_without_spaces_is_cut_into_words():
    assert split("搜索北京天气 iPhone") == ("搜索", "北京", "天气", "iphone")


def test_a_control_beyond_the_shortlist_is_found_by_its_words():
    links = "".join(f"<p><a href=/{number}>Report {number}</a>" for number in range(SHORTLIST + 50))
    chances = (
        Ranker(lay_out(parse_html(f"{links}<p><a href=/z>Zebra crossings</a>")), None)
        .rank("Tell me about zebra crossings")
        .chances
    )
    assert max(chances, key=chances.get) == list(chances)[-1]


@pytest.mark.parametrize(("task", "is_read"), [("Open Railcards", False), ("Something else", True)])
def test_a_view_asks_the_encoder_only_where_the_words_leave_it_open(task, is_read):
    asked = []

    def embed(texts):
        asked.extend(texts)
        return np.ones((len(texts), 1), np.float32)

    links = "".join(f"<p><a href=/{number}>Report {number}</a>" for number in range(40))
    ranker = Ranker(lay_out(parse_html(TRAINS.format("", "") + links)), lambda: embed)
    ranker.score(task, [])
    assert bool(asked) == is_read
    assert "meaning" in ranker.rank(task).signals


def test_any_task_and_past_give_probabilities_and_a_value_from_the_task():
    dice, layout = random.Random(0), lay_out(parse_html(TRAINS.format("", "")))
    pieces = [
        "",
        " ",
        '"',
        "the",
        "To",
        "İ",
        "ß",
        "½",
        "ﬁ",
        "東京",
        "ไป",
        "のり",
        "🚆",
        "3",
        "{{x}}",
        "\n",
        "_",
        "'",
    ]

    def text():
        return "".join(dice.choices(pieces, k=dice.randint(0, 6)))

    for _ in range(150):
        task, past = text(), [PastAction(text(), text()) for _ in range(dice.randint(0, 2))]
        assert np.isclose(Ranker(layout, None, past).rank(task).probabilities.sum(), 1), task
        assert likeliest_text(task, text(), past) in task
