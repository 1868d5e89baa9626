"""Exports in the shapes that shops, tills and data pipelines give them."""

import numpy as np
import pandas as pd
import pytest

from engine.data.importing import ImportOptions, preview_ingredients, preview_source, read_source
from engine.errors import PalateError
from tests.data.sources import CLEAN, INTERACTIONS, RECIPES, read, refusal, triples, write
from tests.data.test_saved_files import frame

SHOPIFY = """Name,Email,Financial Status,Created at,Lineitem name,Lineitem price,Lineitem sku,Billing Name,Id
#1001,ana@example.com,paid,2024-03-01 12:00:00 -0500,Soup,4.50,S1,Ana A,91
#1001,,,,Pie,6.00,,,
#1002,Ana@Example.com,paid,2024-03-08 12:00:00 -0500,Stew,7.00,S3,Ana A,92
#1003,,paid,2024-03-08 13:00:00 -0500,Soup,4.50,S1,,93
#1004,ben@example.com,voided,2024-03-09 12:00:00 -0500,Stew,7.00,S3,Ben B,94
#1004,ben@example.com,,2024-03-09 12:00:00 -0500,Pie,6.00,,,
#1005,ben@example.com,paid,2024-03-10 12:00:00 -0500,Leek soup,4.50,S1,Ben B,95
"""
WOOCOMMERCE = """501,completed,2024-03-01 12:00,1,ana@example.com,1,70,Soup
501,completed,2024-03-01 12:00,1,ana@example.com,2,71,Pie
502,completed,2024-03-02 12:00,0,guest@example.com,1,70,Soup
503,cancelled,2024-03-03 12:00,2,ben@example.com,1,70,Soup
504,processing,2024-03-04 12:00,2,ben@example.com,1,71,Pie
"""
OWN_HEADERS = """Card,Code,Kind,Called,Energy,Made of,Site
a,81,Staff,Soup,210,leek|salt,North
a,82,Member,Tart,480,2 plums|flour,North
b,81,Customer,Soup,210,leek|salt,South
"""


def pairs(data):
    return set(triples(data, "split"))


def test_shopify(tmp_path):
    source = read(tmp_path, {"orders_export_1.csv": SHOPIFY})
    data, ana, ben = source.data, "ana@example.com", "ben@example.com"
    assert pairs(data) == {(ana, "S1"), (ana, "Pie"), (ana, "S3"), (ben, "S1")}
    assert triples(data, "date")[ana, "Pie"] == pd.Timestamp("2024-03-01 17:00")
    assert data.items["name"].tolist() == ["Leek soup", "Stew", "Pie"]
    assert (
        list(data.attributes) == ["lineitem_price"]
        and "Ana A" not in data.items.to_csv() + data.users.to_csv()
    )
    report = " ".join(source.notes)
    assert "1 row without a customer" in report and "2 rows of cancelled" in report


@pytest.mark.parametrize(
    "header",
    [
        "order_id,status,date,customer_id,billing_email,item_id,item_product_id,item_name",
        "Order Number,Order Status,Order Date,Customer User ID,Email (Billing),Item #,Product Id,Item Name",
    ],
)
def test_woocommerce(tmp_path, header):
    source = read(tmp_path, {"export.csv": f"{header}\n{WOOCOMMERCE}"})
    assert pairs(source.data) == {("1", "70"), ("1", "71"), ("2", "71")}
    assert source.data.items["name"].tolist() == ["Soup", "Pie"] and "1 row of guests" in " ".join(
        source.notes
    )


@pytest.mark.parametrize("guest", ["0", "NULL", "\\N", ""])
@pytest.mark.parametrize("header", ["customer_id", "user_id"])
def test_strangers_are_never_one_diner(tmp_path, guest, header):
    text = f"{header},dish\n" + "".join(f"{guest},{n}\n" for n in range(12)) + "1,1\n2,1\n"
    source = read(tmp_path, {"orders.csv": text})
    assert source.data.users["user_id"].tolist() == ["1", "2"] and "Dropped 12 rows" in source.notes[1]
    assert read(tmp_path, {}, guests=[]).data.n_users == 2 + bool(guest)


@pytest.mark.parametrize(
    ("header", "diners", "rows"),
    [("user_id", ["u1", "u2"], 20), ("user_id", [5001, 5002], 20), ("customer_id", [1, 2], 8)],
)
def test_guests_are_told_from_diners_who_are_as_busy(tmp_path, header, diners, rows):
    lines = [f"0,{n}" for n in range(12)] + [f"{diner},{n}" for diner in diners for n in range(rows)]
    data = read(tmp_path, {"orders.csv": "\n".join([f"{header},dish", *lines])}).data
    assert data.users["user_id"].tolist() == list(map(str, diners))


def test_the_guests_of_one_month_are_guests_in_all(tmp_path):
    files = {
        f"2024-0{month}.csv": "user,dish,site\n1,a,North\n" + "".join(f"0,{n},South\n" for n in range(rows))
        for month, rows in ((1, 2), (2, 12))
    }
    source = read(tmp_path, files, group_by=["site"])
    assert source.data.users["user_id"].tolist() == ["1"]
    assert "Dropped 2 rows of guests" in " ".join(source.notes)


@pytest.mark.parametrize(
    ("rating", "date", "values"),
    [
        ("Rating (1-5)", "Order Date (UTC)", (1, 5)),
        ("Customer rating", "ordered_on", (1, 5)),
        ("review_score", "Delivery Date", (1, 5)),
        ("Stars (out of 5)", "Date Ordered", (1, 5)),
        ("liked", "day", ("No", "Yes")),
    ],
)
def test_ratings_and_dates_are_found_under_the_headers_that_people_give_them(tmp_path, rating, date, values):
    text = f"user,dish,{rating},{date},Average rating,Birth date\n" + "".join(
        f"a,{n},{value},2024-01-0{n},3,1990-01-01\n" for n, value in enumerate(values, 1)
    )
    data = read(tmp_path, {"a.csv": text}).data
    assert data.liked.indices.tolist() == [1] and data.rows["date"].dt.day.tolist() == [1, 2]


@pytest.mark.parametrize(("header", "kept"), [("order_id", 1), ("table", 2)])
def test_a_cancelled_order_is_no_choice_in_any_export_of_orders(tmp_path, header, kept):
    text = f"user,dish,{header},status\na,Soup,1,delivered\na,Pie,2,Cancelled\n"
    assert len(read(tmp_path, {"a.csv": text}).data.rows) == kept


def test_what_a_few_orders_say_is_not_kept_as_a_detail_of_their_dishes(tmp_path):
    text = "user,dish,kcal,course,Shipping Street\na,Soup,90,starter,1 Elm St\na,Pie,500,main,9 Oak Rd\n"
    data = read(tmp_path, {"a.csv": text + "b,Soup,90,starter,\nb,Pie,500,main,\n"}).data
    assert list(data.items)[7:] == ["course"]


def test_a_first_user_numbered_0_is_a_diner(tmp_path):
    assert read(tmp_path, {"orders.csv": "customer_id,dish\n0,a\n0,b\n1,a\n2,a\n"}).data.n_users == 3


@pytest.mark.parametrize("header", ["Date", "Visited on"])
def test_a_time_in_its_own_column_tells_a_days_orders_apart(tmp_path, header):
    text = f"{header},Time,Item,Customer\n2024-03-01,08:10,Tea,a\n2024-03-01,1:30 PM,Pie,a\n"
    assert read(tmp_path, {"a.csv": text}).data.rows["date"].dt.hour.tolist() == [13, 8]


@pytest.mark.parametrize(
    "names",
    [
        ("orders-2024-01.csv", "orders-2024-02.csv"),
        ("January.csv", "Feb 24.csv"),
        ("orders.csv", "orders_2023Q4.csv"),
        ("orders/1.csv", "orders/2.csv"),
    ],
)
def test_one_file_for_each_month(tmp_path, names):
    header, *lines = INTERACTIONS.splitlines(keepends=True)
    files = {name: header + "".join(part) for name, part in zip(names, (lines[:2], lines[2:]), strict=True)}
    whole = read(tmp_path / "whole", CLEAN).data
    assert read(tmp_path / "months", {**files, "recipes.csv": RECIPES}).data.digest == whole.digest


def test_monthly_files_that_each_describe_their_dishes(tmp_path):
    files = {f"{n}.csv": f"user,dish,kcal\na,Soup,{90 + n}\nb,Dish {n},50\n" for n in (1, 2)}
    assert read(tmp_path, files).data.calories.tolist() == [92, 50, 50]


def test_a_partitioned_parquet_folder_alone_or_beside_its_recipes(tmp_path):
    table = frame(INTERACTIONS).assign(year=2024)
    table.to_parquet(tmp_path / "log", partition_cols=["year", "date"])
    write(tmp_path, {"log/_SUCCESS": "", "recipes.csv": RECIPES})
    assert read_source(tmp_path).data.digest == read(tmp_path / "whole", CLEAN).data.digest
    assert read_source(tmp_path / "log").data.rows["date"].nunique() == 5
    parts = {f"part-0000{n}.snappy.parquet": table[n::2].to_parquet() for n in (0, 1)}
    assert len(read(tmp_path / "spark", parts).data.rows) == 5


def test_data_frames_give_what_their_files_give(tmp_path):
    interactions = frame(INTERACTIONS).astype({"user_id": "category", "recipe_id": float, "date": "M8[ns]"})
    recipes = frame(RECIPES).assign(ingredients=lambda table: table["ingredients"].str.split("|"))
    source = read_source({"interactions": interactions, "recipes": recipes.set_index("recipe_id")})
    assert source.data.digest == read(tmp_path, CLEAN).data.digest
    assert pairs(read_source(interactions.assign(recipe_id=123456789012345.0)[:1]).data) == {
        ("007", "123456789012345")
    }


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        ({"ratings": pd.DataFrame()}, "Give 'interactions'"),
        ({"interactions": [1]}, "are a list"),
        (pd.DataFrame(), "no column for the user_id"),
        (pd.DataFrame(columns=["user", "item"]), "no rows"),
        (7, "cannot be imported"),
    ],
)
def test_what_is_no_source_says_why(source, cause):
    with pytest.raises(PalateError, match=cause):
        read_source(source)


def test_any_column_of_one_sheet_can_be_any_field(tmp_path):
    previews = preview_source(write(tmp_path, {"visits.csv": "Report,2024,,,,,\n" + OWN_HEADERS}))
    assert {tuple(preview.rows) for preview in previews} == {tuple(OWN_HEADERS.split("\n")[0].split(","))}
    assert [(p.role, p.header_row, p.shared) for p in previews][::2] == [
        ("interactions", 2, False),
        ("users", 2, True),
    ]
    assert preview_ingredients(previews[1], "Made of")["names"].iloc[0] == ["leek", "salt"]
    fields = {
        "user_id": "Card",
        "item_id": "Code",
        "name": "Called",
        "calories": "Energy",
        "ingredients": "Made of",
    }
    data = read(tmp_path, {}, columns=fields, group_by=["Site"]).data
    assert data.items[["name", "calories"]].to_numpy().tolist() == [["Soup", 210], ["Tart", 480]]
    assert data.items["ingredient_lines"][1] == ["2 plums", "flour"]
    assert data.users.to_numpy().tolist() == [["a", "North"], ["b", "South"]]


@pytest.mark.parametrize(
    ("row", "headers"), [(None, ["Week", "Canteen"]), (2, ["Card", "Code"]), (0, ["user_id", "item_id"])]
)
def test_the_header_row_can_be_chosen(tmp_path, row, headers):
    options = ImportOptions(header_rows={} if row is None else {"a.csv": row})
    assert (
        list(preview_source(write(tmp_path, {"a.csv": "Week,Canteen\nCard,Code\na,1\n"}), options)[0].rows)
        == headers
    )


@pytest.mark.parametrize(("text", "rows"), [("0,1,2\n7,1,4\n8,1,5\n", 2), ("0,1,2\n0,2,4\n1,1,4\n", 3)])
def test_the_numbers_that_pandas_writes_for_a_header_are_no_row(tmp_path, text, rows):
    assert len(read(tmp_path, {"a.csv": text}).data.rows) == rows


def test_names_come_from_the_interactions_unless_they_are_the_reviewers(tmp_path):
    rows = "a,1,Chili\na,2,Tart\nb,1,{}\n"
    named = read(tmp_path, {"a.csv": "user,recipe_id,recipe_name\n" + rows.format("Chili")}).data
    assert named.items["name"].tolist() == ["Chili", "Tart"]
    assert (
        read(tmp_path, {"a.csv": "user,recipe_id,name\n" + rows.format("Ben")}).data.items["name"][0] == "1"
    )


def test_calories_that_differ_between_a_dishs_rows_are_refused(tmp_path):
    assert "row 3: kcal '600' differs" in refusal(
        tmp_path, {"a.csv": "user,dish,kcal\na,Soup,300\nb,Soup,600"}
    )


def test_recipes_with_their_authors_are_no_choices(tmp_path):
    files = {"sample.csv": "RecipeId,Name,AuthorId,Calories\n1,Soup,71,210\n2,Tart,71,480\n"}
    assert "author and not a diner" in refusal(tmp_path, files)
    data = read(tmp_path, {"all.csv": "RecipeId,AuthorId,Rating\n1,5,4\n"}).data
    assert pairs(data) == {("5", "1")} and data.calories.tolist() == [210, 480]


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("carte.csv", RECIPES.encode("cp1252"), "code page"),
        ("carte.xlsx", "not a workbook", "cannot be read"),
        ("carte.csv", "", "is empty"),
        ("carte.xls", "x", "does not read .xls"),
        ("recipes.json", "[]", "does not read .json"),
        ("menu.csv", "Nr;Gericht\n1;Suppe", "no column for the item_id"),
    ],
)
def test_a_table_that_cannot_be_read_stops_the_import(tmp_path, name, content, cause):
    message = refusal(tmp_path, {"interactions.csv": INTERACTIONS, name: content})
    assert name in message and cause in message


def test_a_column_that_tells_people_apart_can_be_left_out(tmp_path):
    users = 'id,Name,E-mail,region,restrictions\n7,Ana,a@b.c,North,"No Nuts\nvegan"\n007,Al,,South,no nuts'
    data = read(tmp_path, {**CLEAN, "users.csv": users}, leave_out=["name", "email"]).data
    assert (
        list(data.users) == ["user_id", "restrictions", "region"] and data.items["name"][0] == "Crème brûlée"
    )
    assert data.users["restrictions"].dropna().tolist() == ["No Nuts\nvegan", "no nuts"]
    assert "tell diners apart (--leave-out drops one): Name, E-mail" in read(tmp_path, {}).notes[-1]
    assert "no column 'mail'" in refusal(tmp_path, {}, leave_out=["mail"])


def test_further_columns_of_recipes_become_numbers_with_units_or_groups(tmp_path):
    recipes = """\
,id,Sodium (mg),Price,saturatedFat,co2_g,Cuisine,category_id,sku,vegan,allergens,notes,page,picture,photo
0,1,"1,250.5",€4.50,2 g,-3,Thai,7,901,1,none,Nice,https://example.com/1,,
1,2,n/a,€12,500 mg,0,thai,7,902,0,"1,3",Good,https://example.com/2,a,
2,3,80,ask,1.5g,,Thai,8,903,0,,Fine,https://example.com/3,,
"""
    source = read(tmp_path, {**CLEAN, "recipes.csv": recipes}, columns={"image": "photo"})
    further = source.data.items.iloc[:, 7:]
    numbers = further.select_dtypes("float64")
    assert list(numbers) == ["sodium_mg", "price_eur", "saturated_fat_g", "co2_g"]
    np.testing.assert_array_equal(
        numbers, [[1250.5, 4.5, 2, -3], [np.nan, 12, 0.5, 0], [80, np.nan, 1.5, np.nan]]
    )
    assert further.select_dtypes("str").fillna("").to_dict("list") == {
        "cuisine": ["Thai"] * 3,
        "category_id": ["7", "7", "8"],
        "vegan": ["1", "0", "0"],
        "allergens": ["none", "1,3", ""],
    }
    report = " ".join(source.notes)
    assert "'ask' in row 4" in report and "not used: sku, notes, page, picture." in report
    assert source.data.items["picture"].eq("").all()
