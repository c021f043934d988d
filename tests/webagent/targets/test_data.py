from datetime import date

import pytest

from webagent.targets.data import same, says
from webagent.targets.dates import dates_of


@pytest.mark.parametrize(
    ("value", "holding", "lacking"),
    [
        ("ann@example.com", ["Mail ann@example.com.", "<Ann@Example.com>"], ["mary.ann@example.com"]),
        ("ann@example.com", [], ["ann@example.com.au", "jo-ann@example.com", "joann@example.com"]),
        ("A", ["Grade A", "A - best"], ["A+", "A-", "A-2718", "A/B"]),
        ("A+", ["A+ (rare)"], ["A-", "A++", "AA+"]),
        ("C", ["C, Go"], ["C#", "C++"]),
        ("5", ["#5", "5%", "$5/month", "5."], ["1.5", "5.1", "5,000", "-5", "15", "A-5", "5/6", "5:30"]),
        ("report", ["the report."], ["report.pdf", "old-report", "docs/report", "report_2", "reports"]),
        ("Ann", ["Ann's order"], ["O'Ann", "Anna"]),
        ("paid", ["Paid", "No\npaid"], ["Not paid", "unpaid", "isn’t paid", "has not been paid"]),
        ("Ada Lovelace", ["ada \n lovelace"], ["Lovelace Ada", "Ada King Lovelace"]),
        ("it's 9-5", ["It’s 9–5"], []),
        ("東京", ["東京都に行く"], []),
        ("保存", ["已保存", "保 存"], ["未保存", "没有保存"]),
        ("消息(3)", ["消息（3）"], ["消息（30）"]),
        (" ", [], ["", "a b"]),
    ],
)
def test_a_value_is_found_only_whole(value, holding, lacking):
    assert [text for text in holding + lacking if says(text, value)] == holding


def test_only_case_spacing_and_typography_may_differ():
    assert same("Don’t  save…", "don't save...")
    assert same("Cafe\u0301", "CAFÉ")
    assert not same("A+", "A-")


@pytest.mark.parametrize(
    "text", ["2026-03-14", "14 March 2026", "Mar. 14th, 2026", "14/03/2026", "3/14/2026", "14.3.2026"]
)
def test_a_date_is_read_in_any_usual_form(text):
    assert dates_of(text) == {date(2026, 3, 14)}


def test_a_date_with_two_readings_equals_neither():
    assert dates_of("03/04/2026") == {date(2026, 3, 4), date(2026, 4, 3)}
