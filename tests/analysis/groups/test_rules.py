from dataclasses import replace

import numpy as np
import pytest

from benchmarks import audit_simulations as simulations
from engine.analysis.groups.rules import group_users, rules
from engine.demo.diners import DinerSettings
from engine.errors import PalateError
from tests.factories import dataset, planted


def names(grouping):
    return [grouping.names[code] for code in grouping.codes]


def with_column(values):
    data = planted(photos=False)
    return replace(data, users=data.users.assign(tag=values).astype("str"))


def test_the_papers_rule_uses_its_own_levels_and_train_rows_only():
    # The paper's levels are 465 kcal wide from 50: these are in levels 0, 1, 2 and none.
    recipes = [{"item_id": str(i), "calories": kcal} for i, kcal in enumerate([100, 520, 990, np.nan])]
    rows = [("a", 0, "train"), ("a", 1, "train"), ("a", 2, "test"), ("b", 0, "train"), ("b", 2, "train")]
    data = dataset([*rows, ("c", 3, "train")], recipes)
    assert names(group_users(data, "paper")) == ["A", "B", "unknown"]
    assert names(group_users(data, "paper", threshold=0)) == ["B", "B", "unknown"]
    assert names(group_users(data, "paper", threshold=2)) == ["A", "A", "unknown"]
    with pytest.raises(PalateError, match="0 to 8"):
        group_users(data, "paper", threshold=-1)


def test_the_checks_tell_real_leans_from_chance():
    leaning = group_users(simulations.kitchen(DinerSettings(diners=500)).data).check
    assert leaning.flagged > 0.3 > 0.055 > leaning.flagged_by_chance > 0.04
    assert leaning.recurs > 0.85 > 0.55 > leaning.recurs_by_chance > 0.45

    data = simulations.kitchen(replace(simulations.POPULARITY_ALONE, diners=1000)).data
    lean, paper = group_users(data).check, group_users(data, "paper").check
    assert lean.recurs == pytest.approx(lean.recurs_by_chance, abs=0.2)
    assert paper.flagged == pytest.approx(paper.flagged_by_chance, abs=0.04)
    assert paper.flagged > 0.2


def test_estimated_calories_can_be_left_out():
    data = planted(photos=False)
    data = replace(data, items=data.items.assign(calories_estimated=np.arange(data.n_items) % 4 == 0))
    assert set(names(group_users(data))[0::4]) == {"light"}
    assert set(names(group_users(data, estimated=False))[0::4]) == {"none"}
    assert set(names(group_users(data, "paper", estimated=False))[0::4]) == {"unknown"}


def test_activity_bands_are_named_by_what_is_in_them():
    data = dataset([(user, item, "train") for user in range(8) for item in range(user + 1)])
    assert list(rules(data)) == ["activity"]
    assert names(group_users(data))[::2] == ["1 to 2", "3 to 4", "5 to 6", "7 to 8"]
    with pytest.raises(PalateError, match="needs calories"):
        group_users(data, "lean")


def test_a_column_keeps_its_values_as_typed():
    data = with_column(["007", "7", "NA", None] * 20)
    assert names(group_users(data, "tag"))[:4] == ["007", "7", "NA", "(blank)"]
    with pytest.raises(PalateError, match="column:tag"):
        group_users(data, "tga")


def test_a_column_of_many_values_makes_few_groups():
    ages = group_users(with_column([*map(str, range(20, 96)), *[None] * 4]), "tag")
    assert ages.names == ["20 to 38", "39 to 57", "58 to 76", "77 to 95", "(blank)"]
    assert np.bincount(ages.codes).tolist() == [19, 19, 19, 19, 4]

    towns = group_users(with_column(["Big"] * 11 + [f"Town {n // 3}" for n in range(69)]), "tag")
    assert len(towns.groups) == 20
    assert names(towns).count("Big") == 11
    assert names(towns).count("(all others)") == 15


@pytest.mark.parametrize(
    "values",
    [
        [f"{n}@example.org" for n in range(80)],
        [f"{n // 2}@example.org" for n in range(10)] + [None] * 70,
        [str(7700900000 + n) for n in range(80)],
    ],
)
def test_a_column_that_tells_individuals_apart_is_no_grouping(values):
    assert "column:tag" not in rules(with_column(values))
    with pytest.raises(PalateError, match="tells individuals apart"):
        group_users(with_column(values), "tag")


def test_a_value_that_points_to_a_person_is_never_a_groups_name():
    grouping = group_users(with_column(["none given"] * 75 + [f"{n}@example.org" for n in range(5)]), "tag")
    assert grouping.names == ["none given", "(all others)"]
