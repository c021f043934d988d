"""Data files, CSV and XLSX."""

from datetime import date, timedelta

import openpyxl
import pytest

from readagent.errors import InputError
from tests.webagent.tasks.running import plan, write
from webagent import run_file
from webagent.tasks.files.rows import read_rows

TASK = "url: https://shop.example/\nvars: {product: kettle}\nsteps: [{do: 'Send {{product}} to {{name}}'}]"


@pytest.mark.parametrize(
    "text",
    [
        'first_name,zip\nAnn,01234\n"Lee, Bo",no\n',
        "First name;ZIP;Note\r\nAnn;01234;x\r\nLee, Bo;no;y\r\n;;\r\n",
        "Customers, May\n\nzip\tfirst-name\n01234\tAnn\n\nno\tLee, Bo",
        '\ufeffsep=,\nfirst_name, zip,\nAnn, 01234,\n"Lee, Bo", no,',
        'first_name,zip\n-----,---\nAnn,="01234"\n"Lee, Bo","=""no"""\n(2 rows)\n',
        " first_name | zip\n------+----\n Ann | 01234\n Lee, Bo | no\n(2 Zeilen)\n",
    ],
)
def test_rows_as_spreadsheets_save_them(tmp_path, text):
    assert read_rows(write(tmp_path / "rows.csv", text), ["first_name", "zip"]).rows == [
        {"first_name": "Ann", "zip": "01234"},
        {"first_name": "Lee, Bo", "zip": "no"},
    ]


@pytest.mark.parametrize(
    ("text", "problem"),
    [
        ("a,b\n1,2", "no header that names any of the variables name, zip"),
        ("name,zip", "a header and no rows"),
        ("name,zip\nAnn,1\nLee, Bo,2", "line 3: 3 cells"),
        ("name,zip\nAnn", "line 2: 1 cells"),
        ('name,zip\nAnn,"1', "line 2: cut short"),
        ("name,Name\na,b", "two columns have the same name"),
        ("name,zip\n,digits\nAnn,1", "line 2: .* looks like a row of units"),
        ("name,zip\n(text),[code]\nAnn,N1", "line 2: .* looks like a row of units"),
        ("name,zip\nAnn,1\nBo,2\nTotal,7", "line 4: .* looks like a row of totals"),
        ("name,zip\nAnn,1\nExported on 3 May,", "line 3: .* looks like a note"),
        ("name,zip\nAnn,1\n(5 rows)", "line 3: .* looks like a note"),
    ],
)
def test_rows_that_cannot_be_read_surely(tmp_path, text, problem):
    with pytest.raises(InputError, match=problem):
        read_rows(write(tmp_path / "rows.csv", text), ["name", "zip"])


@pytest.mark.parametrize("extra", ["Name,Sum", "Total,5.50", ",5.5", "Grand total:,$5.50"])
def test_what_is_surely_no_data_is_left_out_with_a_warning(tmp_path, caplog, extra):
    path = write(tmp_path / "rows.csv", f"name,sum\nAnn,2\nBo,3.50\n{extra}")
    assert [row["name"] for row in read_rows(path, ["name", "sum"]).rows] == ["Ann", "Bo"]
    assert "line 4" in caplog.text


def test_a_customer_called_total_is_data(tmp_path):
    path = write(tmp_path / "rows.csv", "name,sum\nAnn,none\nTotal,3\nBo,4")
    assert [row["name"] for row in read_rows(path, ["name", "sum"]).rows] == ["Ann", "Total", "Bo"]


def test_a_default_never_fills_the_place_of_a_column_that_nothing_uses(tmp_path):
    task, rows = write(tmp_path / "task.yaml", TASK), write(tmp_path / "rows.csv", "name,item\nAnn,jug")
    with pytest.raises(InputError, match=r'nothing uses the column `item`, while .* would be "kettle"'):
        plan(task, data=rows)
    assert plan(task, data=rows, var=("product=tray",))[0].variables == {"product": "tray", "name": "Ann"}
    assert plan(task, data=write(rows, "name\nAnn"))[0].variables == {"product": "kettle", "name": "Ann"}


@pytest.mark.parametrize(("encoding", "product"), [("cp1252", "£5"), ("cp1250", "Ł5")])
def test_a_file_names_its_data_in_any_encoding(tmp_path, encoding, product):
    (tmp_path / "rows.csv").write_bytes(b"name,product\nAnn,\xa35")
    [job] = plan(write(tmp_path / "task.yaml", f"data: rows.csv\n{TASK}"), encoding=encoding)
    assert job.variables["product"] == product


def test_a_workbook_gives_what_its_cells_show(tmp_path):
    book, path = openpyxl.Workbook(), tmp_path / "rows.xlsx"
    book.active.append(["Read me first"])
    sheet = book.create_sheet("Orders")
    names = ["zip", "price", "share", "day", "count", "note"]
    for row in (["Orders"], [], names, [1234, 7.5, 0.07, date(2026, 3, 4), 12.0]):
        sheet.append(row)
    for cell, number_format in {"A4": "00000", "B4": "#,##0.00", "C4": "0%"}.items():
        sheet[cell].number_format = number_format
    book.save(path)
    [row] = read_rows(path, names).rows
    assert list(row.values()) == ["01234", "7.50", "7%", "2026-03-04", "12", ""]

    sheet["F4"] = "=A4"
    book.save(path)
    with pytest.raises(InputError, match="cell F4: its formula has no value"):
        read_rows(path, names)
    book.active["A2"] = sheet["F5"] = "#N/A"
    book.save(path)
    assert read_rows(path, ["zip"]).rows == [{"zip": "01234"}]
    with pytest.raises(InputError, match="is not an XLSX workbook"):
        read_rows(write(path, "zip\n1"), names)


def test_numbers_and_text_are_typed_as_their_formats_show_them(tmp_path):
    accounting = '_($* #,##0.00_);_($* (#,##0.00);_($* "-"??_)'
    cases = [
        (5, r"0\%", "5%"),
        (0.05, "0.0%", "5.0%"),
        (12345678, "00000-0000", "01234-5678"),
        (1234, "00000;@", "01234"),
        (5551234567, "[<=9999999]###-####;(###) ###-####", "(555) 123-4567"),
        (0.00001, "General", "0.00001"),
        (123456789012345, "General", "123456789012345"),
        (100 / 3, "0.00", "33.33"),
        (-1234.5, accounting, "-1234.50"),
        (0, accounting, "0"),
        (-5, "0.0;[Red]0.0", "-5.0"),
        (timedelta(hours=30), "[h]:mm", "30:00"),
        ("a_x000D_\nb", "General", "a\nb"),
    ]
    sheet = (book := openpyxl.Workbook()).active
    sheet.append(["value"])
    for line, (value, number_format, _) in enumerate(cases, 2):
        sheet.cell(line, 1, value).number_format = number_format
    book.save(path := tmp_path / "rows.xlsx")
    assert [row["value"] for row in read_rows(path, ["value"]).rows] == [shown for *_, shown in cases]


def test_a_merged_cell_counts_in_every_row_and_column_that_it_spans(tmp_path):
    sheet = (book := openpyxl.Workbook()).active
    names = ["team", "name", "login"]
    for row in (["Staff"], names, ["Red", "Ann", "a"], [None, "bo"], ["Blue", "Cy", "c"], []):
        sheet.append(row)
    for cells in ("A1:C1", "A3:A4", "B4:C4", "A5:A6"):
        sheet.merge_cells(cells)
    book.save(path := tmp_path / "rows.xlsx")
    assert [" ".join(row.values()) for row in read_rows(path, names).rows] == [
        "Red Ann a",
        "Red bo bo",
        "Blue Cy c",
    ]
    sheet["A7"] = "Exported on 3 May"
    sheet.merge_cells("A7:C7")
    book.save(path)
    with pytest.raises(InputError, match="looks like a note"):
        read_rows(path, names)


def test_run_file_refuses_a_file_of_many_rows(tmp_path):
    with pytest.raises(InputError, match="more than one task"):
        run_file(write(tmp_path / "task.yaml", f"data: rows.csv\n{TASK}"))
