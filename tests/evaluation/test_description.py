"""Table 1, the flow and the missing values."""

import numpy as np
import pandas as pd
import pytest

from viewalign.core.disclosure import HIDDEN
from viewalign.evaluation.characteristics import Characteristics
from viewalign.evaluation.levels import levels
from viewalign.evaluation.results import Exclusion
from viewalign.plan.exclusions import exclusions


def described(values, groups, people=None):
    people = np.arange(len(values)) if people is None else people
    masks = {name: groups == name for name in pd.unique(groups)}
    table = Characteristics(people, np.zeros(len(values), int), masks).table([("x", pd.Series(values))])
    return table.set_index("statistic").drop(columns="variable")


def test_a_measurement_has_its_total_mean_quartiles_and_standardised_difference():
    values = np.r_[np.arange(21.0), np.arange(21.0) + 10] * 1000
    table = described(values, np.repeat(["AD", "NC"], 21))
    assert table.columns.tolist() == ["All (n = 42)", "AD (n = 21)", "NC (n = 21)", "SMD"]
    assert table.loc["mean (SD)"].tolist()[1:] == ["10,000 (6,205)", "20,000 (6,205)", pytest.approx(10 / 38.5**0.5)]
    assert table.loc["median [IQR]"].tolist()[:2] == ["15,000 [10,000 to 20,000]", "10,000 [5,000 to 15,000]"]


def test_a_category_has_counts_and_the_largest_difference_of_any_pair():
    groups = np.repeat(["a", "b", "c"], 20)
    sex = np.where(np.tile(np.arange(20), 3) < np.repeat([5, 10, 15], 20), "f", "m").astype(object)
    assert described(sex, groups).loc["f"].tolist() == [
        "30 (50%)",
        "5 (25%)",
        "10 (50%)",
        "15 (75%)",
        pytest.approx(0.5 / 0.1875**0.5),
    ]


def test_a_person_counts_once_with_the_mean_of_their_visits():
    people = np.r_[np.arange(10), np.zeros(5, int)]
    table = described(np.r_[np.arange(10.0), np.full(5, 12.0)], np.full(15, "a"), people)
    assert table.loc["mean (SD)", "All (n = 10)"].startswith("5.5 ")


def test_a_hidden_group_cannot_be_worked_out_from_the_total():
    values = np.r_[np.arange(43.0), np.full(17, np.nan)]
    means = described(values, np.repeat(["a", "b", "c"], [25, 15, 20])).loc["mean (SD)"]
    assert means.tolist()[:4] == ["21.0 (12.6)", "12.0 (7.4)", HIDDEN, HIDDEN] and np.isnan(means.SMD)


@pytest.mark.parametrize(
    ("values", "order"),
    [
        (np.arange(88.0, 119), ["up to 98", "98 to 108", "over 108"]),
        (np.arange(2000.0, 2013), ["up to 2004", "2004 to 2008", "over 2008"]),
        ([10.0, 2.0, np.nan, -1.0], ["-1", "2", "10", "(unknown)"]),
        (["site10", "site2", "Berlin"], ["Berlin", "site2", "site10"]),
    ],
)
def test_levels_are_in_their_own_order(values, order):
    assert levels(pd.Series(values)).categories.tolist() == order


def test_an_exclusion_names_a_whole_site_but_no_small_one():
    reason = np.repeat(["", "no diagnosis", "no diagnosis", "no diagnosis"], [10, 6, 7, 2])
    sites = pd.Series(np.repeat(["kept", "kept", "gone", "tiny"], [10, 6, 7, 2]))
    assert exclusions(reason, np.arange(25), np.full(25, ""), sites) == [Exclusion("no diagnosis", 15, {}, {"gone": 7})]
