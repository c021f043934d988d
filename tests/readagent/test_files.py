import os
from concurrent.futures import ThreadPoolExecutor

import pytest

from readagent.csv_files import read_csv
from readagent.errors import InputError
from readagent.files import read_text, read_utf8, write_text


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("name,city\nJosé,São Paulo\n", "cp1252"),
        ("name,product,price\n" + "Tom Jones,Kettle’s,12.00\nAnn Lee,Tea towel’s,3.00\n" * 9, "cp1252"),
        ("name,city\nŁukasz,Łódź\n", "cp1250"),
        ("name,city\nJosé,Zürich\n", "mac_roman"),
        ("\x1b[31mé\x1b[0m", "utf-8"),
        ("name,price\nTea,£5\n", "utf-16"),
        ("a +ZeVnLIqe- b", "ascii"),  # also valid UTF-7
        ("Маяк построили на скале в начале века, и он светит до сих пор.", "cp1251"),
        ("灯台は岩の上に建てられ、今も光っている。", "shift_jis"),
        ("<meta charset=windows-1250><p>Zażółć", "cp1250"),
    ],
)
def test_a_users_file_is_decoded_and_a_guess_is_told(tmp_path, caplog, text, encoding):
    (path := tmp_path / "a").write_text(text, encoding)
    assert read_text(path) == text
    is_a_guess = encoding not in ("ascii", "utf-8", "utf-16")
    assert ("was read as" in caplog.text and "--encoding" in caplog.text) == is_a_guess


def test_an_encoding_that_is_given_is_obeyed(tmp_path):
    (path := tmp_path / "a").write_text("Ł5", "cp1250")
    assert read_text(path, "cp1250") == "Ł5"
    with pytest.raises(InputError, match="is not in utf-8"):
        read_utf8(path)
    with pytest.raises(InputError, match="unknown encoding 'klingon'"):
        read_text(path, "klingon")


def test_writers_of_one_file_do_not_break_each_other(tmp_path):
    path, texts = tmp_path / "a", [str(number % 10) * 100_000 for number in range(40)]

    def write_and_read(text):
        write_text(path, text)
        return read_utf8(path)

    with ThreadPoolExecutor(4) as threads:
        assert set(threads.map(write_and_read, texts)) <= set(texts)
    assert list(tmp_path.iterdir()) == [path]


def test_writing_keeps_a_link_and_a_mode(tmp_path):
    (file := tmp_path / "file").write_text("old")
    file.chmod(0o600)
    (link := tmp_path / "link").symlink_to("file")
    write_text(link, "new")
    assert link.is_symlink() and file.read_text() == "new" and file.stat().st_mode & 0o777 == 0o600


def test_writing_to_a_pipe_does_not_replace_it(tmp_path):
    os.mkfifo(pipe := tmp_path / "pipe")
    with ThreadPoolExecutor(1) as threads:
        threads.submit(write_text, pipe, "new")
        assert pipe.read_text() == "new" and pipe.is_fifo()
    with pytest.raises(InputError, match=r"cannot write .*directory"):
        write_text(tmp_path, "new")


def test_a_csv_is_read_from_its_header_whatever_the_separator(tmp_path):
    (path := tmp_path / "a.csv").write_text("Prices, by name\n\nFirst Name;Price\nAnn;1,50\n;\n")
    assert read_csv(path, ["first_name", "price"]) == [(3, ["First Name", "Price"]), (4, ["Ann", "1,50"])]
    assert read_csv(path, ["colour"]) == []
