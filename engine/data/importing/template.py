"""A small source in Palate's own format, to be filled in."""

import io
import zipfile

TABLES = {
    "interactions.csv": """user_id,recipe_id,rating,date
ana,1,5,2024-03-01
ana,2,4,2024-03-09
ana,3,4.5,2024-04-20
ben,2,3,2024-02-11
ben,3,5,2024-05-02
""",
    "recipes.csv": """recipe_id,name,calories,ingredients,image
1,Tomato soup,180,tomato|onion|olive oil|basil,
2,Mushroom risotto,520,rice|mushroom|parmesan|butter,
3,Apple pie,410,apple|flour|butter|sugar|cinnamon,
""",
    "users.csv": """user_id,region
ana,North
ben,South
""",
}


def template() -> bytes:
    """As a zip."""
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        for name, text in TABLES.items():
            archive.writestr(name, text)
    return content.getvalue()
