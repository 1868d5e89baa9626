from engine.analysis import search
from tests.analysis.test_diners import SMALL


def test_items_are_found_by_id_then_name_then_ingredient():
    assert search.search_items(SMALL, "lime").tolist() == [2, 0, 1]
    assert search.search_items(SMALL, "LIME (").tolist() == [1]
    assert search.search_items(SMALL, "").tolist() == [1, 0, 2]


def test_diners_are_found_by_exact_id_first_or_by_what_they_chose():
    def ids(query):
        return [SMALL.users["user_id"][user] for user, _ in search.search_users(SMALL, query, 5)]

    assert (ids("7"), ids("sugar"), ids("leek")) == (["7", "17"], ["17"], [])
