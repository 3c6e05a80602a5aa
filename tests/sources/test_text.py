"""Text files and spreadsheets: ids, numbers, dates, encodings, and what is refused."""

import csv
import gzip
import io
import json
from datetime import date, datetime
from decimal import Decimal
from random import Random

import openpyxl
import pytest

import basket_sql as bs
from tests.sources.reading import counts, opened, values

ODD_IDS = ["00123", "123", "12E3", "12000", "2.6", "NA", "1" * 20, "1" * 19 + "2", "true"]


def column(saved, cells, delimiter=","):
    return saved(f"n{delimiter}v\n" + "".join(f'a{delimiter}"{cell}"\n' for cell in cells))


def test_a_late_odd_id_is_not_retyped(saved):
    lines = [f"{number},7\n" for number in range(200_000, 230_000)]
    path = saved("order,item\n" + "".join(lines) + "".join(f"1,{id}\n" for id in ODD_IDS))
    assert counts(path) == {"7": 30_000, **dict.fromkeys(ODD_IDS, 1)}


@pytest.mark.parametrize(
    ("usual", "odd", "expected"),
    [
        (7, "007", {"7", "007"}),
        (7, 2.6, {"7", "2.6"}),
        (7, 10**20 + 1, {"7", str(10**20 + 1)}),
        (7, 8, {7, 8}),
        ("2024-01-05", "2024-1-5", {"2024-01-05", "2024-1-5"}),
        ("ab" * 16, "AB" * 16, {"ab" * 16, "AB" * 16}),
    ],
)
def test_a_late_odd_id_in_json(saved, usual, odd, expected):
    lines = [json.dumps({"order": 1, "item": item}) for item in [*[usual] * 25_000, odd]]
    assert counts(saved("\n".join(lines), "data.jsonl")).keys() == expected


def test_a_late_key_in_nested_json(saved):
    path = saved('{"value": {"a": 1}}\n' * 25_000 + '{"value": {"a": 2.6, "b": "x"}}', "log.json")
    assert values(path, "value")[-1] == {"a": 2.6, "b": "x"}


@pytest.mark.parametrize(
    ("cells", "kind"),
    [
        (["1", "-20", "", "NA"], "integer"),
        (["1,200", "7"], "integer"),
        (["1", "2.6"], "float"),
        (["1.000", "2.000"], "float"),
        (["$1,200.50", "(3)"], "float"),
        (["TRUE", "false"], "boolean"),
        (["2024-01-05", "5 Jan 2024"], "date"),
        (["2024-01-05", "2024-01-05 10:00"], "timestamp"),
        (['[""a""]', "[]"], "list"),
        *(([*["1"] * 300, odd], "text") for odd in ("00123", "12E3", "1" * 20, "1_000", "0x1F")),
        (["1.2.3"], "text"),
        (["18-34", "35-54"], "text"),
        (["F", "T"], "text"),
        (["", "NA"], "text"),
    ],
)
def test_kinds_are_judged_by_every_value(saved, cells, kind):
    assert opened(column(saved, cells))[1].kinds(["v"]) == {"v": kind}


@pytest.mark.parametrize(
    ("cells", "delimiter", "options", "expected"),
    [
        (["1.234", "1e-3", "N/A", "+2", ".5"], ",", {}, [1.234, 0.001, None, 2, 0.5]),
        (["1,234", "12,34,567"], ",", {}, [1234, 1234567]),
        (["1,5", "1,234"], ",", {}, [1.5, 1.234]),
        (["1.234,5", "2 000", "-3,25 €"], ";", {}, [1234.5, 2000, -3.25]),
        (["1.234", "2,5"], ";", {}, [1234, 2.5]),
        (["1.234", "2.5"], ";", {}, [1.234, 2.5]),
        (["1.234"], ";", {"decimal": ","}, [1234]),
        (["1.234"], ";", {"decimal": "."}, [1.234]),
        (
            ["($1,200.50)", "5-", "-$2", "$-2", "\u22123", "1'000"],
            ",",
            {},
            [-1200.5, -5, -2, -2, -3, 1000],
        ),
    ],
)
def test_numbers(saved, cells, delimiter, options, expected):
    assert values(column(saved, cells, delimiter), "v", "float", **options) == expected


@pytest.mark.parametrize(
    ("kind", "cell"),
    [
        ("integer", "7"),
        ("float", "7.5"),
        ("decimal", "7"),
        ("date", "2024-01-05"),
        ("boolean", "true"),
    ],
)
def test_words_for_missing_are_missing(saved, kind, cell):
    words = ["NA", "NaN", "NaT", "null", "None", "-", "?", "#N/A", r"\N", ""]
    for source in (column(saved, [cell, *words]), {"v": [f" {each} " for each in (cell, *words)]}):
        first, *rest = values(source, "v", kind)
        assert first is not None
        assert rest == [None] * len(words)


def test_money_is_exact(saved):
    assert values(column(saved, ["0.10", "19.99"]), "v", "decimal") == [
        Decimal(".1"),
        Decimal("19.99"),
    ]


@pytest.mark.parametrize(
    "cell",
    ["2024-09-21", "2024/9/21", "2024.09.21", "20240921", "21/09/2024", "9/21/24", "21.9.2024",
     "21-Sep-24", "21 Sept 2024", "September 21st, 2024", "Sat, 21 Sep 2024", "2024-09-21 08:00"],
)  # fmt: skip
def test_dates(saved, cell):
    assert values(column(saved, [cell]), "v", "date") == [date(2024, 9, 21)]


@pytest.mark.parametrize(
    "cell",
    ["2024-09-21T15:05:00", "9/21/2024 3:05 PM", "21.09.2024, 15:05:00", "2024-09-21 15:05 UTC",
     "2024-09-21T15:05:00+02:00", "2024-09-21 15:05:00.000Z", "2024-09-21 15:05:00 -0500"],
)  # fmt: skip
def test_times_are_read_as_they_are_written(saved, cell):
    assert values(column(saved, [cell]), "v", "timestamp") == [datetime(2024, 9, 21, 15, 5)]


def test_day_and_month_are_told_apart_by_any_row_or_by_the_option(saved):
    late = column(saved, [*["01/02/2024"] * 500, "02/13/2024"])
    assert values(late, "v", "date")[0] == date(2024, 1, 2)
    assert values(column(saved, ["01/02/2024"]), "v", "date", dayfirst=True) == [date(2024, 2, 1)]
    assert values(column(saved, ["01/02/2024"]), "v", "date", dayfirst=False) == [date(2024, 1, 2)]


@pytest.mark.parametrize(
    ("cells", "kind", "message"),
    [
        (["01/02/2024"], "date", "'01/02/2024'.*dayfirst=True"),
        (["13/02/2024", "02/13/2024"], "date", "conflict"),
        (["31/02/2024"], "date", "'31/02/2024', which is not a date"),
        (["2024-01-05 10:00+02:00", "2024-01-05 10:00"], "timestamp", "conflict"),
        (["1.234", "12"], "float", "'1.234'.*decimal="),
        (["1,234"], "float", "'1,234'.*decimal="),
        (["1.5", "2,5"], "float", "conflict"),
        (["3", "about 5"], "float", "'about 5', which is not a number"),
        (["3", "2.6"], "integer", "'2.6', which is not a whole number"),
    ],
)
def test_doubtful_values_are_refused(saved, cells, kind, message):
    with pytest.raises(bs.InputError, match=message):
        values(column(saved, cells, ";"), "v", kind)


@pytest.mark.parametrize(
    ("where", "ids"),
    [
        ("n > 9", ["007"]),
        ("N between -1 and 2.5 -- small", ["7"]),
        ("n * 2 = 20;", ["007"]),
        ("n > '9'", ["007"]),
        ("id = '7'", ["7"]),
        ("id like '00%'", ["007"]),
        ("n like '1%' and n > 2", ["007"]),
        ("day >= '2024-02-01'", ["7"]),
        ("day = '25/01/2024'", ["007"]),
        ("month(day) = 1 and day < date '2025-01-01'", ["007"]),
        ("paid", ["7"]),
        ("paid = 'true'", ["7"]),
        ("n is null", ["x"]),
    ],
)
def test_where_on_text(saved, where, ids):
    path = saved("id;n;day;paid\n007;10;25/01/2024;FALSE\n7;2,5;03/02/2024;TRUE\nx;;;\n")
    assert values(path, "id", where=where) == ids


@pytest.mark.parametrize(
    ("where", "message"),
    [
        ("amuont > 1", "no column 'amuont'. Did you mean 'amount'"),
        ('id = "x"', "single quotes"),
        ("id > 5", "'x', which is not a number"),
        ("amount >= '2024-01-01'", "not a date"),
        ("amount >", "not a condition"),
        ("id = 'x", "not closed"),
        ("true) or (true", "parentheses"),
        ("true; select 1", "more than one statement"),
    ],
)
def test_bad_where(saved, where, message):
    with pytest.raises(bs.InputError, match=message):
        values(saved("id,amount\nx,45000\n"), "id", where=where)


@pytest.mark.parametrize("lines_before", [0, 400_000])
@pytest.mark.parametrize(
    ("name", "encoding"),
    [("café", "cp1252"), ("masło", "cp1250"), ("şeker", "cp1254"), ("хлеб", "cp1251")],
)
def test_a_code_page_is_never_guessed(saved, name, encoding, lines_before):
    path = saved(("order,item\n" + "1,tea\n" * lines_before + f"2,{name}\n").encode(encoding))
    with pytest.raises(bs.InputError, match=f"encoding=.*{encoding}"):
        counts(path)
    assert counts(path, encoding=encoding)[name] == 1


def test_quotes_and_line_breaks_in_an_irregular_file(saved):
    path = saved('order,item,note\n1,"a\nb",x\n1,5" nail\r\n2,"c, ""d""" ,\n')
    assert counts(path).keys() == {"a\nb", '5" nail', 'c, "d"'}


def test_the_delimiter_is_told_from_the_same_character_in_values(saved):
    assert counts(saved("Sales, May\nBerlin, Mitte\norder;item;price\n" + "1;a;2,50\n" * 9)) == {
        "a": 1
    }
    assert counts(saved("order,item,note\n" + "1,a|b\n1,a|b,x\n" * 9)) == {"a|b": 1}


@pytest.mark.parametrize("seed", range(3))
def test_random_untidy_files_give_their_rows(saved, seed):
    random = Random(seed)
    titles = ["", "Sales", '"Sales" May', 'Sales "May"', '12" range', '"Two\nlines"', "  "]
    cells = ["a", "b c", "é", 'x"y', '"q"', "p,q", "r;s", "1\n2", "3\r\n4", "#", "\\", "NA"]
    for _ in range(15):
        delimiter = random.choice(",;\t")
        ends = random.choice([["\n"], ["\r\n"], ["\r"], ["\n", "\r\n"], ["\r\r\n"]])
        header = ["order", "item", random.choice(["note", "unit\nprice", 'size "EU"'])]
        rows = [[str(n), *random.choices(cells, k=2)] for n in range(random.choice([3, 9, 250]))]
        quoting = random.choice([csv.QUOTE_ALL, csv.QUOTE_MINIMAL])
        lines = random.choices(titles, k=random.randrange(3))
        for row in [header, *rows]:
            csv.writer(line := io.StringIO(), delimiter=delimiter, quoting=quoting).writerow(row)
            lines += [line.getvalue()[:-2], *[""] * (random.random() < 0.1)]
        text = random.choice(["", "\ufeff"]) + "".join(line + random.choice(ends) for line in lines)
        assert values(saved(text), "item") == [row[1] for row in rows], repr(text[:200])


def test_long_ids_in_a_json_list(saved):
    ids = [str(10**20 + 1), str(10**20 + 2)]
    assert counts(saved(f'{{"order": 1, "items": [{", ".join(ids)}]}}', "a.json")).keys() == {*ids}


def test_header_and_skip(saved):
    assert counts(saved("1,a\n2,a\n"), "column1", "column2", header=False) == {"a": 2}
    assert counts(saved("from,to\norder,item\n1,a\n"), skip=1) == {"a": 1}
    assert counts(saved("order item\n1  a\n"), delimiter=" ") == {"a": 1}
    assert list(opened(saved(",a,A,\n1,2,3,\n"))[1].columns) == ["unnamed_1", "a", "A_2"]


@pytest.mark.parametrize(
    ("name", "content", "options", "message"),
    [
        ("a.csv", "order,item\n1,a\n2,b,c\n", {}, "Line 3 .* 3 values.*needs quotes"),
        ("a.csv", 'order,item\n1,"a\n2,b\n3,c\n', {}, "Line 2 .* quote"),
        ("a.csv", 'order,item\n1,"a\n2,b\n3,"c"\n', {}, "Line 2 .* quote"),
        ("a.csv", "", {}, "is empty"),
        ("a.csv", "\n,,\n", {}, "has no rows"),
        ("a.csv", bytes(range(256)) * 9, {}, "not text"),
        ("a.csv", b"order,item\n1,caf\xe9\n", {"encoding": "utf-8"}, "encoding="),
        ("a.csv", "order,item\n", {"encoding": "klingon"}, "encoding="),
        ("a.csv", "order,item\n", {"delimiter": "::"}, "one character"),
        ("a.csv", "order,item\n", {"decimal": "x"}, "decimal="),
        ("a.csv.gz", gzip.compress(b"order,item\n" + b"1,a\n" * 9999)[:-12], {}, "cannot be read"),
        ("a.parquet", b"PAR1 and no more", {}, "cannot be read as Parquet"),
        ("a.xlsx", b"PK\x03\x04 and no more", {}, "cannot be read as a spreadsheet"),
        ("a.json", '{"order": 1, "item": "a"}\n{"order": 2, "it', {}, "not JSON"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_broken_files_are_refused(saved, name, content, options, message):
    with pytest.raises(bs.InputError, match=message):
        counts(saved(content, name), **options)


def test_missing_files(saved, tmp_path):
    saved("order,item\n1,a\n", "orders.csv")
    saved("order,thing\n1,a\n", "others.csv")
    for source, message in [
        ("ordrs.csv", r"no file .* Did you mean .*orders\.csv"),
        ("*.parquet", "No data file matches"),
        ("o*.csv", "others.csv' lacks the column 'item'"),
    ]:
        with pytest.raises(bs.InputError, match=message):
            counts(str(tmp_path / source))


def test_sheets_and_merged_cells(tmp_path):
    workbook = openpyxl.Workbook()
    for name, item in (("May", 85123), ("June", "00123")):
        sheet = workbook.create_sheet(name)
        for row in ([], [None, "order", "item"], [None, 1, item], [None, None, "b"]):
            sheet.append(row)
        sheet.merge_cells("B3:B4")
    workbook.save(path := tmp_path / "orders.xlsx")
    with pytest.raises(bs.InputError, match=r"'May', 'June'. Choose with sheet="):
        counts(path)
    assert counts(path, sheet="may") == {"85123": 1, "b": 1}
    assert counts(path, sheet=3) == {"00123": 1, "b": 1}
