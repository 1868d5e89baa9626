"""Invented rows in the formats of public data sets."""

from tests.data.sources import photo

RATED = "user_id,recipe_id,rating,dateLastModified\n"
ALLRECIPES = {
    "core-data-train_rating.csv": RATED
    + '1,10,5,"2010-05-06T07:08:09.1\n"\n2,11,4,"2011-01-01T00:00:00\n"\n',
    "core-data-valid_rating.csv": RATED + '1,11,3,"2012-05-06T07:08:09.123\n"\n',
    "core-data-test_rating.csv": RATED + '3,99,5,"2014-05-06T07:08:09.12\n"\n',
    "core-data_recipe.csv": (
        "recipe_id,recipe_name,image_url,ingredients,cooking_directions,nutritions\n"
        "10,Leek Gratin,http://localhost/10.jpg,leeks^Topping:^butter^salt,{'directions': u'Bake.'},"
        "\"{u'caloriesFromFat': {u'amount': 9}, u'calories': {u'name': u'Calories', u'amount': 412.125}}\"\n"
        "11,Iced Water,,water; cold,{},\"{u'calories': {u'name': None, u'amount': None}}\"\n"
    ),
    "core-data-images/core-data-images/10.jpg": photo(),
    "raw-data_interaction.csv": "not needed",
}
FOODCOM = {
    "RAW_interactions.csv": (
        'user_id,recipe_id,date,rating,review\n1,5,2003-02-17,4,"A ""keeper"",\nyes"\n2,5,2004-01-01,0,\n'
    ),
    "RAW_recipes.csv": (
        "name,id,contributor_id,nutrition,ingredients\n"
        'quick   bean stew,5,77,"[210.5, 3.0]","[\'beans\', ""baker\'s yeast"", \'salt, coarse\']"\n'
    ),
    "interactions_train.csv": "not needed",
}
MOVIELENS_1M = {
    "ml-1m/ratings.dat": "1::1::5::978300760\n1::2::3::978302109\n",
    "ml-1m/movies.dat": '1::Café: A Story (1999)::Drama\n2::"Quoted", The (2000)::Comedy|War\n'.encode(
        "latin-1"
    ),
    "ml-1m/users.dat": "1::F::25::10::01234\n",
}
FILMTRUST = {
    "ratings.txt": "1 1 0.5\r\n1 2 3.5\r\n2 1 4\r\n1 2 2\r\n",
    "trust.txt": "1 2 1\n",
    "readme.txt": "About",
}
