"""Values as fields want them, and keys as people name them."""

import pytest

from webagent.targets.actions import key_combination
from webagent.targets.formats import for_picker, is_reformatted


@pytest.mark.parametrize(
    ("typed", "held"),
    [
        ("5551234567", "(555) 123-4567"),
        ("5551234567", "+1 (555) 123-4567"),
        ("555-123-4567", "5551234567"),
        ("4111111111111111", "4111 1111 1111 1111"),
        ("sw1a1aa", "SW1A 1AA"),
        ("1234.5", "$ 1,234.50"),
        ("1234,5", "1.234,50 €"),
        ("01022026", "01/02/2026"),
        ("1230", "12:30"),
        ("2026-03-14", "03/14/2026"),
        ("5pm", "17:00"),
        ("", "+1 (___) ___-____"),
    ],
)
def test_formatting_keeps_the_meaning(typed, held):
    assert is_reformatted(typed, held)


@pytest.mark.parametrize(
    ("typed", "held"),
    [
        ("INV-2026-0042", "INV-2026"),
        ("12.50", "1250"),
        ("1250", "12.50"),
        ("1.239", "1.24"),
        ("-5", "5"),
        ("5", "-5"),
        ("5 kg", "5"),
        ("00123", "123"),
        ("1.2.3", "123"),
        ("ann.lee2@example.com", "annlee2@example.com"),
        ("O'Brien", "OBrien"),
        ("Ann Lee", "AnnLee"),
        ("f(x)", "f(x))"),
        ("Zoë", "Zo"),
        ("2026-03-14", "03/15/2026"),
        ("", "0"),
    ],
)
def test_a_cut_or_changed_value_is_no_formatting(typed, held):
    assert not is_reformatted(typed, held)


@pytest.mark.parametrize(
    ("kind", "text", "day_first", "value"),
    [
        ("date", "4th of March 2027", False, "2027-03-04"),
        ("date", "03/04/2027", False, "2027-03-04"),
        ("date", "03/04/2027", True, "2027-04-03"),
        ("date", "soon", True, "soon"),
        ("month", "March 2027", False, "2027-03"),
        ("time", "12:05 am", False, "00:05"),
        ("datetime-local", "March 4, 2027 at 5:30 PM", False, "2027-03-04T17:30"),
        ("range", "$1,200", False, "1200"),
    ],
)
def test_values_as_people_write_them(kind, text, day_first, value):
    assert for_picker(kind, text, day_first=day_first) == value


@pytest.mark.parametrize(
    ("words", "keys"),
    [
        ("ctrl + A", "ControlOrMeta+a"),
        ("Cmd-Shift-p", "ControlOrMeta+Shift+P"),
        ("ctrl++", "ControlOrMeta++"),
        ("select all", "ControlOrMeta+a"),
        ("the down arrow key", "ArrowDown"),
        ("Page Down", "PageDown"),
        ("Shift+Return", "Shift+Enter"),
        ("?", "?"),
        ("Save", ""),
        ("a+b", ""),
    ],
)
def test_keys_by_their_everyday_names(words, keys):
    assert key_combination(words) == keys
