"""Writing sources for the readers' tests."""

import io

import pytest
from PIL import Image

from engine.data.importing import ImportOptions, read_source
from engine.errors import PalateError

INTERACTIONS = """user_id,recipe_id,rating,date
007,1,4.5,2024-03-01
007,2,3,2024-03-14
7,1,5,2024-01-02
7,3,0.5,2023-12-25
NA,2,,2024-02-05
"""
RECIPES = """recipe_id,name,calories,ingredients
1,Crème brûlée,350.5,cream|egg yolk|sugar
2,"Pork, apples and sage",1250,pork loin|apple|sage
3,Mom’s pie®,,flour|butter
"""
CLEAN = {"interactions.csv": INTERACTIONS, "recipes.csv": RECIPES}


def write(folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content.encode() if isinstance(content, str) else content)
    return folder


def read(folder, files, **options):
    return read_source(write(folder, files), ImportOptions(**options))


def refusal(folder, files, **options):
    with pytest.raises(PalateError) as caught:
        read(folder, files, **options)
    return str(caught.value)


def triples(data, column):
    """{(user id, item id): the column's value}"""
    users, items = data.users["user_id"][data.rows["user"]], data.items["item_id"][data.rows["item"]]
    return dict(zip(zip(users, items, strict=True), data.rows[column], strict=True))


def encoded(image, kind="PNG", **options):
    image.save(content := io.BytesIO(), kind, **options)
    return content.getvalue()


def photo(colour="red", kind="JPEG"):
    return encoded(Image.new("RGB", (40, 30), colour), kind)
