import numpy as np
import pandas as pd
import pytest

from engine.data.attributes import attribute_of, attributes_of, find_attribute
from engine.errors import PalateError


@pytest.mark.parametrize(
    ("column", "label", "unit"),
    [
        ("sodium_mg", "sodium", "mg"),
        ("saturated_fat_g", "saturated fat", "g"),
        ("Price (EUR)", "price", "EUR"),
        ("Price (net) (EUR)", "Price (net)", "EUR"),
        ("Energy KJ", "energy", "kJ"),
        ("CO2 [kg CO2e]", "CO2", "kg CO2e"),
        ("vitamin_c", "vitamin c", ""),
        ("price", "price", ""),
    ],
)
def test_the_unit_is_read_from_the_name(column, label, unit):
    attribute = attribute_of(column, np.ones(1))
    assert (attribute.label, attribute.unit) == (label, unit)


def test_calories_come_first_and_a_label_finds_its_column():
    items = pd.DataFrame({"salt_g": [0.4, 0.2], "calories": [1.0, 2], "blank": np.nan, "name": "x"})
    attributes = attributes_of(items)
    assert list(attributes) == ["calories", "salt_g"]
    assert find_attribute(attributes, "Salt").amount(-0.1234) == "−0.123 g"
    with pytest.raises(PalateError, match="calories, salt_g"):
        find_attribute(attributes, "name")


def test_a_long_tail_counts_and_a_slip_does_not():
    values = np.r_[np.zeros(500), -3, np.random.default_rng(0).lognormal(0, 1.5, 500), 1e6]
    attribute = attribute_of("price", values)
    assert np.flatnonzero(np.isnan(attribute.plausible)).tolist() == [len(values) - 1]
    assert np.array_equal(np.argsort(attribute.compressed, kind="stable"), np.argsort(values, kind="stable"))
