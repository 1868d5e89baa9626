"""Files as people save them give the clean file's data, or a message that says what to do."""

import csv
import gzip
import io
import re
import unicodedata
import zipfile

import numpy as np
import openpyxl
import pandas as pd
import pytest

from engine.data.importing import preview_source, read_source
from engine.data.importing.template import template
from tests.data.sources import CLEAN, INTERACTIONS, RECIPES, read, refusal, write


@pytest.fixture(scope="module")
def clean(tmp_path_factory):
    return read(tmp_path_factory.mktemp("clean"), CLEAN).data


def rewritten(text, cell=str, **dialect):
    out = io.StringIO()
    csv.writer(out, **dialect).writerows(map(cell, row) for row in csv.reader(io.StringIO(text)))
    return out.getvalue()


def frame(text):
    return pd.read_csv(io.StringIO(text), dtype={"user_id": str}, keep_default_na=False, na_values=[""])


def dated(spelling):
    return lambda text: re.sub(r"\d{4}-\d\d-\d\d", lambda day: spelling(pd.Timestamp(day[0])), text)


def joined(join):
    return lambda text: rewritten(text, lambda cell: join(cell.split("|")) if "|" in cell else cell)


SAVED = {
    "semicolons and decimal commas": lambda t: rewritten(t, lambda c: c.replace(".", ","), delimiter=";"),
    "Excel's sep line": lambda t: "sep=;\n" + rewritten(t, delimiter=";"),
    "tabs": lambda t: rewritten(t, delimiter="\t"),
    "pipes": lambda t: rewritten(t, delimiter="|"),
    "all quoted after a byte-order mark": lambda t: "\ufeff" + rewritten(t, quoting=csv.QUOTE_ALL),
    "Windows": lambda t: t.replace("\n", "\r\n"),
    "old Mac line ends": lambda t: t.replace("\n", "\r"),
    "UTF-16": lambda t: t.encode("utf-16"),
    "aligned columns": lambda t: (
        rewritten(t, quoting=csv.QUOTE_ALL).replace('","', '"   ,  "').replace('"\r', '" \r')
    ),
    "RecBole's types": lambda t: t.replace("_id,", "_id:token,").replace("rating", "rating:float"),
    "padded cells": lambda t: rewritten(t, lambda cell: f" {cell} "),
    "other case": lambda t: t.replace("user_id", "User ID").replace("recipe_id", "RECIPE-ID"),
    "synonyms": lambda t: t.replace("user_id", "userId").replace("calories", "kcal").replace("name", "title"),
    "empty rows": lambda t: "\n" + t.replace("\n", "\n\n,,,\n"),
    "a title": lambda t: "Export of users; recipes and ratings\nDate,March\n\n" + t,
    "a total": lambda t: t + "Total,,1600.5,\n",
    "the header again": lambda t: t + t.partition("\n")[0],
    "trailing separators": lambda t: t.replace("\n", ",,\n"),
    "ids as floats": lambda t: rewritten(t) if "user_id" in t else re.sub(r"(?m)^(\d),", r"\1.0,", t),
    "units": lambda t: t.replace("350.5", "350.5 kcal").replace("1250", '"1,250kcal"'),
    "accents as macOS spells them": lambda t: unicodedata.normalize("NFD", t),
    "no-break spaces": lambda t: t.replace(" ", "\xa0"),
    "a name padded with NUL": lambda t: t.replace("brûlée", "brûlée\0\0"),
    "ids guarded for a spreadsheet": lambda t: t.replace("007", '="007"'),
    "several closing rows": lambda t: t + "Total,,1600.5,\nAverage,,800,\n\nPage 1 of 1\n",
    "n/a": lambda t: t.replace(",,", ",n/a,"),
    **{
        f"dates as {pattern}": dated(lambda day, pattern=pattern: day.strftime(pattern))
        for pattern in (
            "%d/%m/%Y",
            "%m/%d/%y",
            "%d.%m.%Y",
            "%Y/%m/%d",
            "%Y%m%d",
            "%Y%m%d%H%M",
            "%Y%m%d%H%M%S",
            "%a %b %d %Y 01:00:00 GMT+0100 (Central European Standard Time)",
            "%d %b %Y",
            '"%B %d, %Y"',
            "%d-%b-%y",
        )
    },
    "dates with a zone": dated(lambda day: f"{day:%Y-%m-%d}T02:00:00+02:00"),
    "Unix seconds": dated(lambda day: str(int(day.timestamp()))),
    "Unix milliseconds": dated(lambda day: str(int(day.timestamp() * 1000))),
    "spreadsheet days": dated(lambda day: str((day - pd.Timestamp("1899-12-30")).days)),
    **{f"joined by {mark!r}": joined(mark.join) for mark in ("^", "; ", ", ", " | ", "\n")},
    "a Python list": joined(repr),
    "a Python tuple": joined(lambda names: repr(tuple(names))),
    "pipes in brackets": joined(lambda names: f"[{'|'.join(names)}]"),
    "commas, wrapped": joined(lambda names: f"{names[0]},\n{', '.join(names[1:])}"),
    "bullets": joined(lambda names: "\n".join(f"- {name}" for name in names)),
    "a JSON list": joined(lambda names: repr(names).replace("'", '"')),
    "a NumPy array": joined(lambda names: str(np.array(names))),
    "an unquoted list": joined(lambda names: f"[{', '.join(names)}]"),
    "a PostgreSQL array": joined(
        lambda names: "{" + ",".join(f'"{n}"' if " " in n else n for n in names) + "}"
    ),
}


@pytest.mark.parametrize("save", SAVED.values(), ids=SAVED)
def test_gives_the_same_data_as_the_clean_file(tmp_path, clean, save):
    assert read(tmp_path, {name: save(text) for name, text in CLEAN.items()}).data.digest == clean.digest


def test_the_clean_file_is_read_as_typed(clean):
    assert clean.users["user_id"].tolist() == ["7", "NA", "007"]
    assert clean.items["name"].tolist() == ["Crème brûlée", "Pork, apples and sage", "Mom’s pie®"]
    np.testing.assert_array_equal(clean.calories, [350.5, 1250, np.nan])
    np.testing.assert_array_equal(clean.rows["rating"], [5, 0.5, np.nan, 4.5, 3])
    assert clean.rows["date"][1] == pd.Timestamp("2023-12-25")
    assert clean.items["ingredients"][0] == ["cream", "egg yolk", "sugar"]


def test_gzip_parquet_and_workbooks_with_typed_cells(tmp_path, clean):
    interactions, recipes = frame(INTERACTIONS), frame(RECIPES)
    interactions = interactions.assign(date=pd.to_datetime(interactions["date"])).astype({"recipe_id": float})
    lists = recipes.assign(ingredients=recipes["ingredients"].str.split("|"))
    write(tmp_path / "gz", {f"{name}.gz": gzip.compress(text.encode()) for name, text in CLEAN.items()})
    write(
        tmp_path / "pq", {"ratings.parquet": interactions.to_parquet(), "Recipes.parquet": lists.to_parquet()}
    )
    with pd.ExcelWriter(tmp_path / "book.xlsx") as book:
        recipes.to_excel(book, sheet_name="Menu", index=False, startrow=2, startcol=1)
        interactions.to_excel(book, sheet_name="Sheet2", index=False)
    assert {read_source(tmp_path / name).data.digest for name in ("gz", "pq", "book.xlsx")} == {clean.digest}


def test_a_zip_of_a_folder_made_on_a_mac(tmp_path, clean):
    with zipfile.ZipFile(tmp_path / "a.zip", "w") as archive:
        for name, text in CLEAN.items():
            archive.writestr(f"export/{name}", text)
            archive.writestr(f"__MACOSX/export/._{name}", b"\0\5")
    assert read_source(tmp_path / "a.zip").data.digest == clean.digest


def test_the_template_imports(tmp_path):
    data = read_source(write(tmp_path, {"t.zip": template()}) / "t.zip").data
    assert (len(data.rows), data.has_calories, list(data.users)) == (5, True, ["user_id", "region"])


def test_a_comma_inside_an_ingredient_separates_nothing(tmp_path):
    for first, last in (("egg|", "onion, chopped"), ("egg, ", "ham (lean, cut)"), ("egg,", "1,5 l milk")):
        cell = first + last
        data = read(tmp_path, {**CLEAN, "recipes.csv": f'id,ingredients\n1,"{cell}"\n2,EGG\n3,egg\n'}).data
        lines = data.items.get("ingredient_lines", data.items["ingredients"])
        assert lines.tolist() == [["egg", last], ["egg"], ["egg"]]


@pytest.mark.parametrize(
    ("name", "text", "flag", "options", "found", "expected"),
    [
        (
            "interactions.csv",
            "user,item,date\na,1,03/04/2024",
            "--date-order",
            {"date_order": "day-first"},
            lambda data: data.rows["date"][0].month,
            4,
        ),
        (
            "interactions.csv",
            "user,item,date\na,1,24-03-14",
            "--date-order",
            {"date_order": "year-first"},
            lambda data: data.rows["date"][0],
            pd.Timestamp("2024-03-14"),
        ),
        (
            "recipes.csv",
            "id;kcal\n1;1.250\n2;1.100",
            "--decimal",
            {"decimal": "comma"},
            lambda data: data.calories[0],
            1250,
        ),
        (
            "recipes.csv",
            "id;kcal\n1;1.234\n2;90",
            "--decimal",
            {"decimal": "comma"},
            lambda data: data.calories[0],
            1234,
        ),
        (
            "recipes.csv",
            'id,kcal\n1,"1,234"',
            "--decimal",
            {"decimal": "comma"},
            lambda data: data.calories[0],
            1.234,
        ),
        (
            "recipes.csv",
            "id,ingredients\n1,a;b\n2,c|d",
            "--ingredient-separator",
            {"ingredient_separator": ";"},
            lambda data: list(data.vocabulary),
            ["a", "b", "c|d"],
        ),
        (
            "interactions.csv",
            "user,item,stars,score\na,1,4,9",
            "--column",
            {"columns": {"rating": "score"}},
            lambda data: data.rows["rating"][0],
            9,
        ),
        (
            "interactions.csv",
            "Gast;Gericht\nana;suppe\nana;1",
            "--column",
            {"columns": {"user_id": "Gast", "interactions.item_id": "Gericht"}},
            lambda data: data.users["user_id"][0],
            "ana",
        ),
        (
            "ratings.csv",
            "user,item\nzoe,1",
            "--table",
            {"tables": {"interactions": "ratings.csv"}},
            lambda data: data.users["user_id"].tolist(),
            ["zoe"],
        ),
    ],
)
def test_an_ambiguous_file_names_the_option_that_settles_it(
    tmp_path, name, text, flag, options, found, expected
):
    message = refusal(tmp_path, {**CLEAN, name: text})
    assert name in message and flag in message
    assert found(read(tmp_path, {}, **options).data) == expected


def menu(dishes, plain_rows):
    return "id,name\n" + "".join(
        f"{n},{name}\n" for n, name in enumerate(["Tomato soup"] * plain_rows + dishes)
    )


@pytest.mark.parametrize("plain_rows", [2, 500])
@pytest.mark.parametrize(
    ("encoding", "dishes"),
    [
        ("cp1252", ["Sautéed kale"]),
        ("cp1252", ["Mom’s pie", "Käsespätzle", "½ loaf", "Tea – iced"]),
        ("cp1250", ["Żurek"]),
        ("cp1250", ["Svíčková na smetaně", "Řízek"]),
        ("cp1251", ["Борщ"]),
        ("cp1254", ["Şiş köfte", "Yoğurt"]),
        ("shift_jis", ["寿司", "ラーメン"]),
        ("mac_roman", ["Crème brûlée", "Jalapeño dip"]),
    ],
)
def test_a_code_page_is_asked_for_and_never_misread(tmp_path, encoding, dishes, plain_rows):
    files = {"interactions.csv": "user,item\nZoë,1", "recipes.csv": menu(dishes, plain_rows).encode(encoding)}
    assert "--encoding" in refusal(tmp_path, files)
    data = read(tmp_path, {}, encoding=encoding).data
    assert data.items["name"].tolist()[plain_rows:] == dishes
    assert data.users["user_id"].tolist() == ["Zoë"]  # The UTF-8 file beside it stays UTF-8.


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_unicode_in_any_script_needs_no_option(tmp_path, encoding):
    dishes = ["Süßes Ü", "寿司", "비빔밥", "Борщ", "🍰 cake"] * 200
    source = read(tmp_path, {**CLEAN, "recipes.csv": menu(dishes, 0).encode(encoding)})
    assert source.data.items["name"].tolist() == dishes


def test_a_nul_in_a_cell_does_not_hide_later_accents(tmp_path):
    recipes = menu(["Tea\0", *["Tomato soup"] * 500, "Crème"], 3)
    assert read(tmp_path, {**CLEAN, "recipes.csv": recipes}).data.items["name"].iloc[-1] == "Crème"


def test_a_stray_byte_in_utf_8_garbles_nothing(tmp_path):
    assert "--encoding" in refusal(tmp_path, {**CLEAN, "recipes.csv": RECIPES.encode() + b"4,Caf\xe9,5,"})


@pytest.mark.parametrize(
    ("name", "row", "cause"),
    [
        ("interactions.csv", "a,,4,", "recipe_id is blank"),
        ("interactions.csv", "1.23457E+11,1,4,", "rounded by a spreadsheet"),
        ("interactions.csv", "1e+11,1,4,", "rounded by a spreadsheet"),
        ("interactions.csv", "a,1,good,", "rating 'good' is not a number"),
        ("interactions.csv", "a,1,\uff13,", "is not a number"),
        ("interactions.csv", "a,1,inf,", "rating 'inf' is not a number"),
        ("interactions.csv", "a,1,4,5,2024-01-01", "5 cells where 4"),
        ("interactions.csv", 'a,"1,4,\nb,2,3,', "quotation mark"),
        *(
            ("interactions.csv", f"a,1,4,{day}", "is not a date")
            for day in ("2024-02-30", "today", "March", "May 2020", "12")
        ),
        ("recipes.csv", "4,Tea,-5,", "is negative"),
        ("recipes.csv", "4,Tea,900 kJ,", "is not a number"),
        ("recipes.csv", "4,Tea,200-300,", "is not a number"),
        ("recipes.csv", "4,Tea,5,\"['tea', 3]\"", "is not a list of names"),
        ("recipes.csv", "1,Another,5,", "in an earlier row too"),
    ],
)
def test_a_bad_row_is_named_with_its_file_and_cause(tmp_path, name, row, cause):
    message = refusal(tmp_path, {**CLEAN, name: f"{CLEAN[name]}\n{row}\n"})
    assert message.startswith(f"{name}, row {CLEAN[name].count(chr(10)) + 2}: ") and cause in message


def test_dates_in_both_orders_are_refused(tmp_path):
    text = "user,item,date\na,1,13/01/2024\na,2,14/01/2024\na,3,01/15/2024"
    assert "row 4" in refusal(tmp_path, {"interactions.csv": text})


@pytest.mark.parametrize(
    ("files", "cause"),
    [
        ({"interactions.csv": ""}, "is empty"),
        ({"interactions.csv": "user_id,item_id\n"}, "no rows"),
        ({"recipes.csv": RECIPES}, "no table of who chose what"),
        ({"a.pdf": "x"}, "holds no table"),
        ({"interactions.xlsx": "user,item"}, "cannot be read"),
        ({"interactions.parquet": "user,item"}, "cannot be read"),
        ({"interactions.csv.gz": gzip.compress(INTERACTIONS.encode())[:-9]}, "cannot be read"),
        ({"interactions.csv": "user,item,split\na,1,holdout"}, "is not a split"),
        ({"interactions.csv": INTERACTIONS, "recipes.csv": "id,name\nr1,Tea"}, "None of the item ids"),
        ({"interactions.csv": INTERACTIONS, "users.csv": "id,region\nu7,North"}, "None of the user ids"),
    ],
)
def test_a_source_that_cannot_be_used_says_why(tmp_path, files, cause):
    assert cause in refusal(tmp_path, files)


def test_one_table_that_repeats_each_recipe_in_every_row(tmp_path, clean):
    source = read(tmp_path, {"orders.csv": frame(INTERACTIONS).merge(frame(RECIPES)).to_csv(index=False)})
    assert source.data.digest == clean.digest and not any("not used" in note for note in source.notes)


def test_one_group_of_users_is_not_split_by_its_spelling(tmp_path):
    users = "id,region,age,diet,zip\n007,North,31.0,none,01\n7,north,n/a,,1\nNA,north,31,NA,1.50\n"
    source = read(tmp_path, {**CLEAN, "users.csv": users})
    assert source.data.users.fillna("").to_dict("list") == {
        "user_id": ["7", "NA", "007"],
        "region": ["north"] * 3,
        "age": ["", "31", "31"],
        "diet": ["", "NA", "none"],
        "zip": ["1", "1.50", "01"],
    }
    assert ["region" in note for note in source.notes if "letter case" in note] == [True]


def test_a_row_that_ends_early_is_reported(tmp_path):
    assert any(
        "end early" in note and "row 7" in note
        for note in read(tmp_path, {"a.csv": INTERACTIONS + "a,1,4"}).notes
    )


def test_a_timestamp_in_the_place_of_a_rating_is_not_taken_for_one(tmp_path):
    assert "--column date=rating" in refusal(tmp_path, {"a.txt": "1 2 881250949"})
    data = read(tmp_path, {}, columns={"date": "rating"}).data
    assert data.rows["date"][0].year == 1997 and not data.has_ratings


def test_what_is_not_read_is_reported(tmp_path):
    notes = read(
        tmp_path, {"interactions.csv": "user,item,Sterne\na,1,5", "stock.csv": "sku,left\nx,y"}
    ).notes
    assert "Not read: stock.csv." in notes
    assert "Columns of interactions.csv that are not used: Sterne." in notes


@pytest.mark.parametrize(
    ("files", "note"),
    [
        ({"metadata.json": "x"}, "Not read: metadata.json"),
        ({"recipes.csv": "id,kcal\n1,"}, "The column kcal of recipes.csv is empty"),
        ({"users.csv": "id,region\n7,North"}, "Not in the user table, and kept without details: 2 users"),
    ],
)
def test_details_that_did_not_arrive_are_reported(tmp_path, files, note):
    assert note in " ".join(read(tmp_path, {"interactions.csv": INTERACTIONS, **files}).notes)


@pytest.mark.parametrize(
    "text",
    [
        "1,2,,2024-01-01 10:00:00\n1,3,4.5,2024-01-02 10:00:00",
        "1 2 n/a 20240101100000\n1 3 4,5 20240102100000",
        "1 3 4,5 20240102100000\n1 2 n/a 20240101100000",
    ],
)
def test_a_first_row_of_data_does_not_mislead(tmp_path, text):
    rows = read(tmp_path, {"a.txt": text}).data.rows
    assert rows["rating"][1] == 4.5 and rows["date"][0] == pd.Timestamp("2024-01-01 10:00")


def test_typed_cells_are_read_as_they_are_shown(tmp_path):
    book = openpyxl.Workbook()
    for row in (["user", "item"], [7, 1], [7, 2]):
        book.active.append(row)
    book.active["A2"].number_format = "000"
    book.save(tmp_path / "a.xlsx")
    assert read_source(tmp_path / "a.xlsx").data.users["user_id"].tolist() == ["7", "007"]

    table = pd.DataFrame({"user": [b"ana"], "item": [1], "rating": np.float32([4.1])})
    data = read(tmp_path / "pq", {"a.parquet": table.to_parquet()}).data
    assert (data.users["user_id"][0], data.rows["rating"][0]) == ("ana", 4.1)
    assert "rounded" in refusal(tmp_path / "pq", {"a.parquet": table.assign(item=2.0**60).to_parquet()})


def test_a_missing_photo_does_not_borrow_its_namesake(tmp_path):
    recipes = "id,image\n1,soup/main.jpg\n2,main.jpg\n3,lost/pie.jpg"
    found = read(tmp_path, {**CLEAN, "recipes.csv": recipes, "main.jpg": "x", "pie.jpg": "x"}).photos
    assert [file.exists() for file in found.values()] == [False, True, True]


@pytest.mark.parametrize("option", [{"date_order": "dayfirst"}, {"decimal": ","}, {"encoding": "ansi 1"}])
def test_a_misspelt_option_is_refused(tmp_path, option):
    assert repr(*option.values()) in refusal(tmp_path, CLEAN, **option)


def test_a_lone_file_mentions_the_recipes_beside_it(tmp_path):
    source = read_source(write(tmp_path, CLEAN) / "interactions.csv")
    assert not source.data.has_recipes and any("recipes.csv beside it" in note for note in source.notes)


def test_the_preview_shows_rows_as_typed_and_the_mapping(tmp_path):
    preview, *_ = preview_source(write(tmp_path, {"a.csv": "Gast;dishId\n" + "007;x\n" * 50}))
    assert preview.rows.to_numpy().tolist() == [["007", "x"]] * 6
    assert (preview.columns["user_id"], preview.columns["item_id"]) == ("", "dishId")
